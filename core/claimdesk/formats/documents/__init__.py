"""Transcripts, articles, pictures and chats as posts."""

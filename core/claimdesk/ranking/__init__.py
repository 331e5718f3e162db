"""Vectors to check-worthiness."""

"""Cleaning and language detection."""

"""Bytes to posts or fact-checks, and results to files."""

"""Bytes: unpacking, decoding, limits, and writing atomically."""

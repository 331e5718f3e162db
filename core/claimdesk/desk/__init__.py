"""The front object, batches of results, and imports into the library."""

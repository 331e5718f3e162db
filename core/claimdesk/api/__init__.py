"""The HTTP API, which the dashboard serves under /api/v1."""

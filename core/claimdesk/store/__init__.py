"""Everything that is kept in SQLite, and every line of SQL."""

"""What a collection must never lose, in SQLite. Everything else is derived from it."""

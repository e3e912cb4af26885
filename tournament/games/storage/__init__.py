"""Games in the database: the position now, the history before it, and how both are packed."""

"""Games in the database: reading the position and its history, appending to them, and their packing."""

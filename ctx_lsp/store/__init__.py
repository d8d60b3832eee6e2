"""The SQLite index. All SQL lives here and in schema/."""

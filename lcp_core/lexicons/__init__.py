"""Lexicons: one SQLite file each, filled from a table or a corpus."""

"""Nights in a SQLite file."""

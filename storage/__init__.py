"""Persistence in SQLite."""

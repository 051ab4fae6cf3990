"""Verifying loaded sessions, and recovering from damaged rows or a restored backup."""

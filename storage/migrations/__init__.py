"""Numbered SQL migrations, and the Python data steps that belong to them."""

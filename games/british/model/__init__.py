"""The state of a sitting, which is a stored format, and its events."""

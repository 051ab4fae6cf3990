"""The persisted data of a session. Field names and aliases are a stored format."""

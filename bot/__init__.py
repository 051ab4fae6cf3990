"""The Discord service, independent of any one game."""

"""Slash commands and screens: one package that all games share, and one for each game."""

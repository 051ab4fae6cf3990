"""The content and setup of a game: issues, parties, decks, swings and timing."""

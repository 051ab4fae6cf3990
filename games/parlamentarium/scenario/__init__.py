"""The content and setup of a game: bills, factions, the action deck and timing."""

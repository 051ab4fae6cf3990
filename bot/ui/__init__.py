"""Message specifications, component routes, wizards and text escaping, for any game."""

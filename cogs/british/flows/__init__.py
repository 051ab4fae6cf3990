"""The wizards that build a British move from menu selections."""

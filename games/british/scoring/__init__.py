"""The election, the scores and the result in the game record."""

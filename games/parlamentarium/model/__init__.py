"""The state, moves, events and scores of a game. The state and moves are a stored format."""

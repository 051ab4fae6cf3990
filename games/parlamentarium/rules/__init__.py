"""The state transitions of a game. `dispatch` maps each move type to its rule."""

"""The state transitions of a sitting. `dispatch` maps each move type to its rule."""

"""The interface that each game implements in `cogs`."""

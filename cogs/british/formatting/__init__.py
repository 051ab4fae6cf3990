"""Formatting British cards, motions, promises and events as text."""

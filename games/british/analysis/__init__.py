"""Probability estimates computed from a view: attitudes, vote counts and the election forecast."""

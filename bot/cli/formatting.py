"""Formatting of command-line output, which is for operators and is not translated."""


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, which takes a regular English plural unless `count` is 1."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"

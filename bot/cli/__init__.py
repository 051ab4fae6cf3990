"""The `backbench` command and its subcommands."""

from bot.cli.entry_point import main

__all__ = ["main"]

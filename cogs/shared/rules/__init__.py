"""The `/rules` command, which serves and searches the players' pages in `docs` so that the two cannot diverge."""

from cogs.shared.rules.commands import ACTION_HANDLERS, RulesCommands

__all__ = ["ACTION_HANDLERS", "RulesCommands"]

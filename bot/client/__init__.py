"""The discord.py client, which constructs every service, and its background tasks."""

from bot.client.bot import create_bot

__all__ = ["create_bot"]

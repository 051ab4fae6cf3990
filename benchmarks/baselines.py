"""The two baseline bots: `python -m benchmarks.baselines PORT floor|plain`.

The floor bot commits one row, with Backbench's durability, and responds. The plain bot then also posts the move
in the channel and edits its board there.
"""

import asyncio
import os
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import discord

from tests.support.launch import redirect_to_loopback


class BaselineBot(discord.Client):
    """Store each interaction in `database` and respond. If `is_plain`, also post it and edit a board."""

    def __init__(self, database, *, is_plain):
        super().__init__(intents=discord.Intents(guilds=True), guild_ready_timeout=0.1)
        self.database, self.is_plain = database, is_plain
        self.executor = ThreadPoolExecutor(max_workers=1)
        self.boards, self.move_counts = {}, {}

    async def on_ready(self):
        print('"connected"', flush=True)

    async def on_interaction(self, interaction):
        statement = "INSERT INTO moves VALUES (?, ?)", (interaction.id, str(interaction.data))
        await asyncio.get_running_loop().run_in_executor(self.executor, self.database.execute, *statement)
        await interaction.response.send_message("Done.", ephemeral=True)
        if not self.is_plain:
            return
        channel = self.get_partial_messageable(interaction.channel_id)
        self.move_counts[channel.id] = self.move_counts.get(channel.id, 0) + 1
        if channel.id not in self.boards:
            self.boards[channel.id] = await channel.send("The board")
        await channel.send(f"{interaction.user} gives a move.")
        await self.boards[channel.id].edit(content=f"The board, after {self.move_counts[channel.id]} moves")


async def run_baseline(kind):
    with closing(sqlite3.connect(f"{kind}.db", isolation_level=None, check_same_thread=False)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE IF NOT EXISTS moves (id INTEGER PRIMARY KEY, move TEXT)"
        )
        async with BaselineBot(database, is_plain=kind == "plain") as bot:
            await bot.start(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    redirect_to_loopback(int(sys.argv[1]))
    asyncio.run(run_baseline(sys.argv[2]))

"""`backbench run`: the instance lock, signal handling and interpreter tuning of the bot's process."""

import asyncio
import gc
import signal
import sys
from contextlib import AsyncExitStack, suppress

import aiohttp
import discord
import filelock

from bot.client.bot import create_bot
from bot.runtime import logs
from bot.runtime.configuration import INVALID_TOKEN_TEXT, ConfigurationError, read_token
from bot.settings import Settings
from games.core.game import UserError
from storage.database import ensure_private_file

AUTHENTICATION_FAILED_CLOSE_CODE = 4004


def run_bot(settings: Settings) -> None:
    """Run the bot with `settings` until SIGTERM or SIGINT, holding an exclusive lock on its database."""
    token = read_token(settings)
    ensure_private_file(settings.database)
    lock = filelock.FileLock(f"{settings.database.resolve()}-lock", timeout=0, mode=0o600)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise ConfigurationError(
            f"Another Backbench is already running on {settings.database}. Stop that one first."
        ) from None
    logs.configure_logging(settings.log_level)
    # By default a computer player's thread holds the GIL for 5 ms each time that the event loop needs it.
    sys.setswitchinterval(0.0005)
    try:
        asyncio.run(_run_until_signal(settings, token))
    except discord.LoginFailure:
        raise ConfigurationError(INVALID_TOKEN_TEXT) from None
    except discord.ConnectionClosed as error:
        raise ConfigurationError(
            INVALID_TOKEN_TEXT
            if error.code == AUTHENTICATION_FAILED_CLOSE_CODE
            else f"Discord closed the connection permanently: {error}"
        ) from None
    except discord.PrivilegedIntentsRequired:
        raise ConfigurationError(
            "Discord closed the connection permanently: it does not allow this bot's intents (code 4014)."
        ) from None
    except (aiohttp.ClientError, discord.HTTPException, TimeoutError) as error:
        raise UserError(f"Discord could not be reached ({error}). Check the network, and start me again.") from None
    finally:
        lock.release()


async def _run_until_signal(settings: Settings, token: str) -> None:
    bot, stop_event = create_bot(settings), asyncio.Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        # Windows has no such handlers. There Ctrl-C cancels this task, which closes the bot as well.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal_number, stop_event.set)

    # Objects created at start-up are long-lived, and every full collection would block the loop to traverse them.
    gc.disable()

    @bot.listen()
    async def on_games_resumed() -> None:
        bot.remove_listener(on_games_resumed)
        gc.freeze()
        gc.enable()

    async def start_bot() -> None:
        async with AsyncExitStack() as stack:
            await bot.login(token)
            if settings.health_port:
                from bot.client.health import serve_health_endpoint

                await stack.enter_async_context(serve_health_endpoint(bot, settings.health_host, settings.health_port))
            await bot.connect()

    async with bot:
        bot_task, stop_task = asyncio.create_task(start_bot()), asyncio.create_task(stop_event.wait())
        await asyncio.wait([bot_task, stop_task], return_when=asyncio.FIRST_COMPLETED)
        stop_task.cancel()
        if not bot_task.done():
            await bot.close()
            bot_task.cancel()
        with suppress(asyncio.CancelledError):
            await bot_task

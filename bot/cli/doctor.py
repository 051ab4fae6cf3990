"""`backbench doctor`: checks of the settings, the database, the token and each guild's permissions."""

import asyncio
from collections.abc import AsyncIterator

import aiohttp
import discord

from bot.cli.database_inspection import Finding, inspect_database
from bot.cli.formatting import format_count
from bot.runtime import permissions
from bot.runtime.configuration import INVALID_TOKEN_TEXT, ConfigurationError, read_settings, read_token
from i18n.formatting import format_list
from storage.database import DatabaseUnusableError

GUILD_PAGE_SIZE = 200


def run_doctor() -> int:
    """Print one line for each check, and return the exit code: 1 if any check failed, or else 0."""

    async def print_findings() -> int:
        failure_count = 0
        async for is_ok, line in _iter_findings():
            print("ok  " if is_ok else "FAIL", line)
            failure_count += not is_ok
        return failure_count

    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    return 1 if asyncio.run(print_findings()) else 0


async def _iter_findings() -> AsyncIterator[Finding]:
    try:
        settings = read_settings()
        yield True, "settings"
        try:
            for is_ok, line in await inspect_database(settings.database):
                yield is_ok, f"database: {line}"
        except DatabaseUnusableError as error:
            yield False, f"database: {error}"
        async for finding in _inspect_discord(read_token(settings)):
            yield finding
    except ConfigurationError as error:
        yield False, str(error)
    except discord.LoginFailure:
        yield False, INVALID_TOKEN_TEXT
    except (aiohttp.ClientError, discord.HTTPException, TimeoutError) as error:
        yield False, f"Discord could not be reached: {error}"


async def _inspect_discord(token: str) -> AsyncIterator[Finding]:
    """Check `token` and each guild's permissions. Only the REST API is used, so a running bot is unaffected."""
    async with discord.Client(intents=discord.Intents.none()) as client:
        await client.login(token)
        assert client.application
        yield True, f"token: {client.user}, invited by {permissions.build_invite_url(client.application.id)}"
        if client.application.interactions_endpoint_url:
            yield (
                False,
                "An Interactions Endpoint URL is set, so no command reaches me. Clear it in the portal.",
            )
        guilds = await client.http.get_guilds(GUILD_PAGE_SIZE)
        while (
            guilds
            and len(guilds) % GUILD_PAGE_SIZE == 0
            and (page := await client.http.get_guilds(GUILD_PAGE_SIZE, after=guilds[-1]["id"]))
        ):
            guilds += page
        yield True, f"in {format_count(len(guilds), 'server')}"
        for guild in guilds:
            granted_permissions = discord.Permissions(int(guild.get("permissions", 0)))
            missing_required, missing_voice = (
                permissions.list_missing_permissions(granted_permissions, names)
                for names in (permissions.ROOM_PERMISSIONS, permissions.VOICE_PERMISSIONS)
            )
            notes = (
                [f"lacks {format_list(missing_required)}"]
                if missing_required
                else ["has the permissions that games need"]
            )
            notes += [f"no voice rooms without {format_list(missing_voice)}"] if missing_voice else []
            yield not missing_required, f"{guild['name']!r}: {'; '.join(notes)}"

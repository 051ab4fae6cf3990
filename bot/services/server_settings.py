"""Loading and updating the settings of a guild."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from pydantic import ValidationError

from bot.models.server_settings import ServerSettings
from storage import users
from storage.database import Database

log = logging.getLogger(__name__)


class ServerSettingsStore:
    """Read each guild's settings from `database`, and serialize the updates to them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def load_settings(self, guild_id: int) -> ServerSettings:
        """Return the settings of `guild_id`, or the defaults if none are stored or the row is damaged."""
        try:
            return ServerSettings.model_validate_json(
                await users.read_server_settings(self._database, guild_id) or "{}"
            )
        except ValidationError:
            log.warning("a row of the server_settings table cannot be decoded, so the defaults apply")
            return ServerSettings()

    @asynccontextmanager
    async def edit_settings(self, guild_id: int) -> AsyncIterator[ServerSettings]:
        """Yield the settings of `guild_id`, and store any change on exit. The caller must hold no session lock."""
        async with self._locks.setdefault(guild_id, asyncio.Lock()):
            settings = await self.load_settings(guild_id)
            original_settings = settings.model_copy()
            yield settings
            if settings != original_settings:
                settings_json = settings.model_dump_json(exclude_defaults=True)
                await users.write_server_settings(self._database, guild_id, settings_json)

    async def save_last_time_zone(self, guild_id: int, time_zone: str) -> None:
        async with self.edit_settings(guild_id) as settings:
            settings.last_time_zone = time_zone

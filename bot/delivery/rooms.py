"""Reconciliation of rooms, which are party rooms and conversations, with the game state.

One procedure creates a room, recreates a deleted one, and updates access when its members change.
"""

import asyncio
import logging
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from functools import partial
from typing import Any, ClassVar

import discord

from bot.delivery import access, error_codes, outages
from bot.delivery.access import AccessPolicy, Overwrites, OverwriteTarget, Roster
from bot.delivery.channels import ChannelWorker
from bot.delivery.member_lookup import verify_membership
from bot.delivery.overwrites import OverwriteWriter, Room
from bot.runtime import permissions
from bot.session.outage_notices import OutageCause

log = logging.getLogger(__name__)

MAX_CHANNELS_PER_CATEGORY = 50
CREATION_WINDOW_SECONDS = 120
"""The maximum time between a creation request and the creation of a same-named channel that counts as its result."""


class RoomWorker(ChannelWorker):
    """Create and delete one private channel, and keep its permission overwrites consistent with the game's roster."""

    channel_class: ClassVar[type[Room]]
    granted_permissions: ClassVar[tuple[str, ...]]
    can_admit_outsiders: ClassVar[bool] = True
    """Whether access that a moderator gives to a role or a non-player is kept."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.admitted_targets: list[OverwriteTarget] | None = None
        """The roles and outsiders that a moderator has admitted, or None before the first reconciliation."""
        self._overwrite_writer = OverwriteWriter(self._client, self.throttle_request)
        self._verified_roster: Roster | None = None
        """The roster that the overwrites were last found to match, or None if they must be compared again."""
        self._attempted_state: tuple[Roster, bool] | None = None
        """The roster and `must_be_deleted` at the last attempt."""
        self._game_roster: Roster | None = None
        """The game's roster, read under the session's lock and cached until the next `schedule_delivery`."""
        self.erased_member_ids: set[int] = set()
        """The users whom erasure removed from `delivery_state.member_ids`, and whose grants are not yet revoked."""
        self._access_lock = asyncio.Lock()
        self._invalidation_count = 0
        self._unconfirmed_overwrites: Overwrites | None = None
        """The overwrites that the bot last wrote or fetched, until the gateway cache matches them."""
        self._must_fetch = False
        self._verified_at: datetime = discord.utils.utcnow()
        """A user who joined the guild after this time may have lost their overwrite by leaving it."""

    @property
    def side(self) -> str:
        return self.destination.side

    @property
    @abstractmethod
    def channel_name(self) -> str:
        """The name by which the room is found if its creation is unconfirmed."""

    @property
    @abstractmethod
    def is_required(self) -> bool:
        """Whether the room must be created if it does not exist."""

    @abstractmethod
    def build_roster(self) -> Roster:
        """Return the users whom the game admits to the room, and those whom it excludes."""

    @abstractmethod
    async def report_exposure(self) -> None:
        """Tell the members that the room was accessible to others, and is private again."""

    def handle_outsider_change(self) -> None:
        """Handle a change to `admitted_targets`."""

    @property
    def is_access_verified(self) -> bool:
        return self._verified_roster is not None and self._verified_roster == self.get_game_roster()

    @property
    def must_be_deleted(self) -> bool:
        return self.session.state.are_rooms_cleared or self.is_retention_expired

    def invalidate_access(self) -> None:
        """Require the overwrites to be compared with the roster before anything more is posted."""
        self._verified_roster = None
        self._invalidation_count += 1

    def schedule_delivery(self, *, ignore_backoff: bool = False) -> None:
        """Schedule delivery. A revocation waits neither for a backoff nor for a rate-limited message."""
        self._game_roster = None
        if self.delivery_state.channel_id and self.session.is_verified:
            if self._failure_count and (self.get_game_roster(), self.must_be_deleted) != self._attempted_state:
                ignore_backoff = True
            if self.is_sending and not (self.is_access_verified or self._access_lock.locked()):
                self._clock.scheduler.start_task(self._reconcile_while_sending())
        super().schedule_delivery(ignore_backoff=ignore_backoff)

    async def _reconcile_while_sending(self) -> None:
        try:
            while self.is_sending and self.delivery_state.channel_id and not self.is_access_verified:
                await self.reconcile_access()
        except Exception as error:
            # The delivery loop retries, and reports the cause, when its pending request returns.
            log.warning("a room's access could not be updated", exc_info=error, extra={"game": self.session.id})

    def recheck_channel(self) -> None:
        self.invalidate_access()
        super().recheck_channel()

    def set_channel(self, channel_id: int | None) -> None:
        self.invalidate_access()
        self.admitted_targets = self._unconfirmed_overwrites = None
        super().set_channel(channel_id)

    def handle_interaction(self, interaction: discord.Interaction) -> None:
        """Fetch and reconcile the room's overwrites if `interaction` shows that the cached ones are stale."""
        user = interaction.user
        if self.delivery_state.channel_id and self._verified_roster and isinstance(user, discord.Member):
            has_rejoined = user.id in self._overwrite_writer.absent_user_ids or (
                user.id in self._verified_roster.member_ids | self._verified_roster.opponent_ids
                and user.joined_at is not None
                and user.joined_at > self._verified_at
            )
            is_unauthorized = interaction.channel_id == self.delivery_state.channel_id and not (
                user.id in self._verified_roster.member_ids
                or interaction.permissions.administrator
                or self.is_admitted_outsider(user)
            )
            if has_rejoined or is_unauthorized:
                self._verified_at = max(self._verified_at, user.joined_at or self._verified_at)
                self._overwrite_writer.absent_user_ids.discard(user.id)
                self._must_fetch = True
                self.invalidate_access()
                self.schedule_delivery()
        super().handle_interaction(interaction)

    def is_admitted_outsider(self, member: discord.Member) -> bool:
        """Return whether a moderator has admitted `member`, directly or by role. An opponent is never admitted."""
        is_opponent = member.id in self.get_game_roster().opponent_ids
        return not is_opponent and any(
            target.id == member.id or member.get_role(target.id) for target in self.admitted_targets or ()
        )

    async def reconcile_channel(self) -> bool:
        async with self.session.lock:
            roster = self._game_roster = self.get_game_roster()
            is_required, must_be_deleted = self.is_required, self.must_be_deleted
            self._attempted_state = roster, must_be_deleted
        if not (is_required or self.delivery_state.channel_id or self.delivery_state.channel_requested_at):
            return False
        if roster != self._verified_roster or must_be_deleted:
            await self._adopt_unconfirmed_channel()
        if must_be_deleted:
            await self._remove_room()
        elif self.delivery_state.channel_id is None and is_required:
            await self.create_channel(roster)
        elif self.delivery_state.channel_id and roster != self._verified_roster:
            await self.reconcile_access()
        exists = self.delivery_state.channel_id is not None
        if exists and self.channel_class is discord.TextChannel and self._unconfirmed_overwrites is None:
            self.check_can_write()
        return exists

    async def handle_failure(self, error: Exception) -> bool:
        if error_codes.is_unknown_channel(error) and self.delivery_state.channel_id:
            self.set_channel(None)
            return True
        return await super().handle_failure(error)

    def find_permission_cause(self, guild: discord.Guild) -> str | None:
        kind = OutageCause.MANAGEMENT_PERMISSIONS
        if self.is_access_verified and not self.must_be_deleted:
            return super().find_permission_cause(guild)
        required_permissions = ["manage_channels"] if self.must_be_deleted else ["manage_roles", "manage_channels"]
        granted_permissions = [name for name in self.granted_permissions if name != "attach_files"]
        return (
            outages.find_permission_cause(guild, self.delivery_state.channel_id, required_permissions, kind)
            or outages.find_permission_cause(guild, None, granted_permissions, kind)
            or outages.find_permission_cause(guild, self.delivery_state.channel_id, granted_permissions)
        )

    @asynccontextmanager
    async def throttle_request(self) -> AsyncIterator[None]:
        """Acquire an urgent rate limit slot, then monitor the request in the block for a timeout."""
        await self.rate_limiter.acquire_slot(is_urgent=True)
        with self.monitor_request():
            yield

    async def create_channel(self, roster: Roster) -> None:
        """Create the room with access for `roster`, in the House's category if possible."""
        guild, delivery_state, invalidation_count = self.guild, self.delivery_state, self._invalidation_count
        # Stored first: if the response is lost, the room is found by name and creation time, and not duplicated.
        delivery_state.channel_requested_at = discord.utils.utcnow().timestamp()
        self.mark_dirty()
        await self.flush_state()
        overwrites = self._build_policy({}).build_plan({}, roster).overwrites
        create_guild_channel = (
            guild.create_text_channel if self.channel_class is discord.TextChannel else guild.create_voice_channel
        )
        create_room = partial(
            create_guild_channel, self.channel_name, overwrites=access.convert_overwrites(guild, overwrites)
        )
        category = self._find_category()
        try:
            async with self.throttle_request():
                channel = await create_room(category=category)
        except discord.HTTPException as error:
            if category is None or error.code not in error_codes.CATEGORY_CODES:
                raise
            async with self.throttle_request():
                channel = await create_room(category=None)
        delivery_state.channel_id, delivery_state.member_ids, self.admitted_targets = (
            channel.id,
            sorted(roster.member_ids),
            [],
        )
        self._unconfirmed_overwrites = overwrites
        self.mark_dirty()
        self._mark_verified(roster, invalidation_count)

    async def reconcile_access(self) -> None:
        """Update the room's overwrites to match the roster, and notify its members if the room was exposed."""
        async with self._access_lock:
            async with self.session.lock:
                roster = self.get_game_roster()
            if self.delivery_state.channel_id and roster != self._verified_roster:
                await self._enforce_roster(roster)

    async def _enforce_roster(self, roster: Roster) -> None:
        delivery_state, invalidation_count, self._verified_roster = self.delivery_state, self._invalidation_count, None
        self._overwrite_writer.absent_user_ids &= roster.member_ids | roster.opponent_ids
        channel = await self._get_current_channel()
        current_overwrites = access.read_overwrites(channel)
        policy = self._build_policy(current_overwrites)
        is_synced = channel.category is not None and access.read_overwrites(channel.category) == current_overwrites
        previous_member_ids = {*delivery_state.member_ids, *self.erased_member_ids}
        plan = policy.build_plan(
            current_overwrites,
            roster,
            previous_member_ids,
            should_revoke_outsiders=is_synced or not self.can_admit_outsiders,
        )
        if plan.admitted_targets != self.admitted_targets:
            self.admitted_targets = plan.admitted_targets
            self.handle_outsider_change()
        if plan.is_exposed and not delivery_state.was_exposed:
            delivery_state.was_exposed = True
            self.mark_dirty()
            await self.flush_state()
        if self._overwrite_writer.list_changed_targets(plan):
            self._unconfirmed_overwrites = current_overwrites
        known_absent_user_ids = set(self._overwrite_writer.absent_user_ids)
        await self.apply_plan(channel, current_overwrites, plan, policy.grant, roster)
        self.erased_member_ids -= previous_member_ids
        for user_id in sorted(self._overwrite_writer.absent_user_ids - known_absent_user_ids):
            await verify_membership(self.session, self._client, self.rate_limiter, user_id)
        if delivery_state.was_exposed:
            await self.report_exposure()
        if delivery_state.was_exposed or delivery_state.member_ids != sorted(roster.member_ids):
            delivery_state.was_exposed, delivery_state.member_ids = False, sorted(roster.member_ids)
            self.mark_dirty()
            await self.flush_state()
        if self.delivery_state is delivery_state:
            self._mark_verified(roster, invalidation_count)

    async def apply_plan(
        self, channel: Room, current_overwrites: Overwrites, plan: access.AccessPlan, grant: int, roster: Roster
    ) -> None:
        await self._overwrite_writer.apply_plan(channel, current_overwrites, plan, grant)

    def get_grant(self, current_overwrites: Overwrites) -> int:
        """Return the permission bits that each member is granted in a room that has `current_overwrites`."""
        grant = discord.Permissions(**dict.fromkeys(self.granted_permissions, True)).value
        return grant if self.guild.me.guild_permissions.attach_files else grant & ~access.OPTIONAL_FLAGS

    def _build_policy(self, current_overwrites: Overwrites) -> AccessPolicy:
        guild = self.guild
        bot_role_id = guild.self_role.id if guild.self_role else None
        return AccessPolicy(guild.id, guild.me.id, bot_role_id, self.get_grant(current_overwrites))

    def get_game_roster(self) -> Roster:
        return self._game_roster or self.build_roster()

    def _mark_verified(self, roster: Roster, invalidation_count: int) -> None:
        """Record `roster` as verified, unless access has been invalidated since `invalidation_count` was read."""
        if invalidation_count == self._invalidation_count:
            self._verified_roster = roster

    async def _get_current_channel(self) -> Room:
        """Return the cached channel, or a fetched one if the cache may not show the bot's own last write."""
        assert self.delivery_state.channel_id
        channel = self.guild.get_channel(self.delivery_state.channel_id)
        if (
            isinstance(channel, Room)
            and not self._must_fetch
            and self._unconfirmed_overwrites in (None, access.read_overwrites(channel))
        ):
            self._unconfirmed_overwrites = None
            return channel
        async with self.throttle_request():
            fetched_channel = await self.guild.fetch_channel(self.delivery_state.channel_id)
        assert isinstance(fetched_channel, Room)
        self._must_fetch, self._unconfirmed_overwrites = False, access.read_overwrites(fetched_channel)
        return fetched_channel

    async def _adopt_unconfirmed_channel(self) -> None:
        """Adopt a room whose creation was never confirmed, and delete any duplicate that a retry created."""
        delivery_state = self.delivery_state
        if delivery_state.channel_requested_at is None:
            return
        for channel in self.guild.channels:
            if channel.name != self.channel_name or not isinstance(channel, self.channel_class):
                continue
            delay_seconds = channel.created_at.timestamp() - delivery_state.channel_requested_at
            # A rate limit can delay a creation for any length of time after its request.
            is_late = delay_seconds > 0 and OverwriteTarget(self.guild.me.id) in access.read_overwrites(channel)
            if delivery_state.channel_id is None and (abs(delay_seconds) < CREATION_WINDOW_SECONDS or is_late):
                delivery_state.channel_id = channel.id
                self.mark_dirty()
            elif delivery_state.channel_id not in (None, channel.id) and abs(delay_seconds) < CREATION_WINDOW_SECONDS:
                await self._delete_channel(channel.id)

    async def _remove_room(self) -> None:
        if self.delivery_state.channel_id:
            try:
                await self._delete_channel(self.delivery_state.channel_id)
            except discord.Forbidden:
                # The room remains, so it must still be kept private.
                with suppress(discord.Forbidden):
                    await self.reconcile_access()
                raise
        self.set_channel(None)

    async def _delete_channel(self, channel_id: int) -> None:
        with suppress(discord.NotFound):
            async with self.throttle_request():
                await self._client.http.delete_channel(channel_id)

    def _find_category(self) -> discord.CategoryChannel | None:
        house = self.guild.get_channel(self.session.state.channel_id)
        category = house.category if house else None
        if category is None or len(category.channels) > MAX_CHANNELS_PER_CATEGORY - 4:
            return None
        required_permissions = (*permissions.ROOM_PERMISSIONS, *self.granted_permissions)
        return (
            None
            if permissions.list_missing_permissions(category.permissions_for(self.guild.me), required_permissions)
            else category
        )

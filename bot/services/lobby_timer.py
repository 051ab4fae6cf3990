"""The timer for a lobby's schedule: the mention of the guild's role, and the start time."""

from collections.abc import Callable, Sequence

import discord

from bot.models.quiet_hours import QuietHours
from bot.models.server_settings import ServerSettings
from bot.models.session_state import Stage
from bot.plugin.presenter import ChannelPost
from bot.runtime.clock import TIMER_TOLERANCE_SECONDS, ClockTimer, PausableClock
from bot.services.server_settings import ServerSettingsStore
from bot.session import lobby, notices
from bot.session.digests import may_be_silenced
from bot.session.game_session import GameSession
from bot.session.transaction import SessionTransaction
from games.core.game import UserError
from games.core.pace import DAY, HOUR, MINUTE

PING_COOLDOWN_SECONDS = HOUR
"""The minimum interval between two role mentions in one guild."""
MAX_START_DELAY_SECONDS = 10 * MINUTE
"""The longest delay after which a game that is not by post still starts by itself."""
GUILD_OUTAGE_RETRY_SECONDS = 30


def can_ping_role(role: discord.Role, channel_id: int | None = None) -> bool:
    """Return whether a mention of `role` by the bot notifies its members, in `channel_id` or else by default."""
    guild = role.guild
    channel = guild.get_channel(channel_id or 0)
    permissions = channel.permissions_for(guild.me) if channel else guild.me.guild_permissions
    return role.mentionable or permissions.mention_everyone


def _find_active_time(all_quiet_hours: Sequence[QuietHours], start_time: float) -> float | None:
    """Return the first time from `start_time` that is in none of `all_quiet_hours`, or None if a week has none."""
    active_time = start_time
    while active_time < start_time + 7 * DAY:
        end_times = [
            quiet_hours.find_next_end(active_time)
            for quiet_hours in all_quiet_hours
            if may_be_silenced(quiet_hours, active_time)
        ]
        if not end_times:
            return active_time
        active_time = max(end_times)
    return None


class LobbyTimer:
    """Keep one timer set to the earliest time in the `LobbySchedule` of `session`, and apply what is due.

    Each action is committed together with its removal from the schedule, so a restart cannot repeat it.
    """

    def __init__(
        self,
        session: GameSession,
        clock: PausableClock,
        server_settings: ServerSettingsStore,
        client: discord.Client,
        seed_factory: Callable[[], str],
    ) -> None:
        self._session, self._clock, self._server_settings = session, clock, server_settings
        self._client, self._seed_factory = client, seed_factory
        self._timer = ClockTimer(clock, self._handle_timer)

    def reschedule_timer(self) -> None:
        session_state, schedule = self._session.state, self._session.state.lobby_schedule
        times = [unix_time for unix_time in (schedule.starts_at, schedule.ping_at) if unix_time is not None]
        if session_state.stage is Stage.LOBBY and times:
            # A timer fires slightly early, and a mention sent just before quiet hours end would be silenced.
            margin_seconds = 2 * TIMER_TOLERANCE_SECONDS if min(times) > discord.utils.utcnow().timestamp() else 0
            self._timer.set_deadline(self._session.model.convert_unix_time(min(times)) + margin_seconds)
        else:
            self._timer.set_deadline(None)

    async def _handle_timer(self) -> None:
        guild = self._client.get_guild(self._session.state.guild_id)
        if guild and guild.unavailable:
            self._timer.set_deadline(self._clock.get_time() + GUILD_OUTAGE_RETRY_SECONDS)
            return
        async with (
            self._server_settings.edit_settings(self._session.state.guild_id) as settings,
            self._session.begin_transaction() as transaction,
        ):
            session_state, now = transaction.session_state, transaction.unix_time
            starts_at, ping_at = session_state.lobby_schedule.starts_at, session_state.lobby_schedule.ping_at
            if session_state.stage is Stage.LOBBY and starts_at is not None and starts_at <= now:
                self._start_game(transaction, starts_at)
            if session_state.stage is Stage.LOBBY and ping_at is not None and ping_at <= now:
                self._ping_role(transaction, settings, guild.get_role(settings.ping_role_id or 0) if guild else None)
        async with self._session.lock:
            self.reschedule_timer()

    def _start_game(self, transaction: SessionTransaction, starts_at: float) -> None:
        """Deal, or else tell the host why not and keep the lobby open."""
        session_state = transaction.session_state
        lobby.set_start_time(transaction, None)
        mention_user_ids = [session_state.host_id] if session_state.host_id else []
        if not session_state.players:
            message = notices.describe_start_without_players()
        elif not session_state.is_by_post and transaction.unix_time - starts_at > MAX_START_DELAY_SECONDS:
            message = notices.describe_missed_start(starts_at=round(starts_at))
        else:
            try:
                lobby.check_can_deal(transaction, self._client)
            except UserError as error:
                message = notices.describe_failed_start(reason=str(error))
            else:
                player_ids = [player.user_id for player in session_state.players]
                transaction.queue_message(ChannelPost(notices.describe_scheduled_start(), mention_user_ids=player_ids))
                lobby.deal_game(transaction, self._seed_factory)
                return
        transaction.queue_message(ChannelPost(message, mention_user_ids=mention_user_ids))

    def _ping_role(self, transaction: SessionTransaction, settings: ServerSettings, role: discord.Role | None) -> None:
        """Mention `role`, defer that until quiet hours end, or drop it. A mention is recorded in `settings`."""
        session_state, schedule = transaction.session_state, transaction.session_state.lobby_schedule
        now, schedule.ping_at = transaction.unix_time, None
        all_quiet_hours = [hours for hours in (settings.quiet_hours, session_state.effective_quiet_hours) if hours]
        if (active_time := _find_active_time(all_quiet_hours, now)) != now:
            # The pace is checked when the quiet hours end, since the host can change it until then.
            schedule.ping_at, schedule.is_ping_deferred = active_time, True
        elif (
            role
            and can_ping_role(role, session_state.channel_id)
            and (session_state.is_by_post or not schedule.is_ping_deferred)
            and (settings.last_ping_at is None or now - settings.last_ping_at >= PING_COOLDOWN_SECONDS)
        ):
            settings.last_ping_at = now
            message = notices.describe_new_lobby(role_id=role.id, title=transaction.model.presenter.title)
            transaction.outbox_writer.queue_role_mention(message, role.id)

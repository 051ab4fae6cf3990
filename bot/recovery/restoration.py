"""Comparing a loaded game with its channels, to detect that the database is a restored backup.

The bot commits before it posts. So a message of its own that is newer than the last one stored, and is not in the
outbox either, proves that the database is older than the channel.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import discord

from bot.delivery.rate_limiter import RateLimiter
from bot.models.delivery_state import DeliveryState
from bot.models.session_state import Stage
from bot.plugin.message_registry import MessageContext, define_message
from bot.recovery.channel_history import (
    PendingContent,
    UnreadableChannelError,
    collect_game_ids,
    fetch_bot_messages,
    get_readable_channel,
    has_action,
    is_board,
)
from bot.session import seats
from bot.session.game_session import GameSession
from bot.session.transaction import SessionTransaction
from bot.ui import text
from bot.ui.posted_messages import get_leading_text
from bot.ui.routes import HostActionName, SharedRoute
from i18n import LazyText, gettext, lazy_gettext
from storage import games, watermarks
from storage.database import Database
from storage.destination import HOUSE, Destination, DestinationKind, build_room_destination
from storage.watermarks import Watermark

log = logging.getLogger(__name__)

HEARTBEAT_MARGIN_SECONDS = 15
"""The seconds after the last stored heartbeat in which a process that was stopping may still have posted."""
_BOLD_NAME = r"\*\*(?:\\.|[^\\*])+\*\*"
_TAKEOVER_PATTERN = re.compile(
    rf"\W*?(?P<successor>{_BOLD_NAME})\W*takes over the seat of \W*?(?P<predecessor>{_BOLD_NAME})"
    r"[^<]*(?:<@(?P<user_id>\d+)>)?"
)
"""Matches the English takeover notice of `bot.session.notices`, as earlier processes posted it."""

EndCause = Literal["superseded", "revealed", "unverifiable"]
END_EXPLANATIONS: dict[EndCause, LazyText] = {
    "superseded": lazy_gettext(
        "The game that it had in this channel had already started, ended or moved on, so it ends here, unscored."
    ),
    "revealed": lazy_gettext(
        "The game that it had in this channel had already shown hands that were secret in that backup,"
        " so it ends here, unscored."
    ),
    "unverifiable": lazy_gettext(
        "The game that it had in this channel may have shown its hands since then, which I cannot check,"
        " so it ends here, unscored."
    ),
}


@define_message("restore.game_ended")
def describe_restored_game_ended(context: MessageContext, *, cause: EndCause) -> str:
    return gettext(
        "Use `/play` to open a new game. I am sorry: my data was restored from an earlier backup. {explanation}"
        " Any later game in this channel is lost too.",
        explanation=END_EXPLANATIONS[cause],
    )


@define_message("restore.moves_lost")
def describe_lost_moves(context: MessageContext, *, is_lobby: bool) -> str:
    if is_lobby:
        return gettext(
            "Check that the lobby still lists you. My data was restored from a backup, and any later changes are lost."
        )
    return gettext(
        "Check `/hand` and the board before you move. My data was restored from a backup, so the game has"
        " gone back to that moment, and any later moves are lost."
    )


class SeenHand(NamedTuple):
    """Record that a user has seen the hand of `seat`."""

    user_id: int
    name: str
    seat: int


@dataclass
class RestoreCheckResult:
    """Hold whether a game was restored from a backup, and the `end_cause` if it cannot continue."""

    is_restored: bool = False
    end_cause: EndCause | None = None
    seen_hands: list[SeenHand] = field(default_factory=list)
    """The users who took a seat after the backup."""
    is_house_unread: bool = False


class _MessageIdBounds(NamedTuple):
    read_after_id: int
    """The database accounts for every message up to this id."""
    unexpected_after_id: int
    """Between the two ids, a message may be one that the database sent without storing its id."""


class RestoreDetector:
    """Detect a restore, from a snapshot of the delivery state taken at load, before any worker changed it."""

    def __init__(
        self,
        client: discord.Client,
        database: Database,
        rate_limiter: RateLimiter,
        sessions: Iterable[GameSession],
        stored_watermarks: dict[str, Watermark],
        last_heartbeat_at: float | None,
    ) -> None:
        self._client, self._database = client, database
        self._rate_limiter, self._watermarks = rate_limiter, stored_watermarks
        self._last_heartbeat_at = last_heartbeat_at
        self._load_snowflake = discord.utils.time_snowflake(discord.utils.utcnow(), high=True)
        self._pending_content: defaultdict[int, PendingContent] = defaultdict(PendingContent)
        self._game_ids_by_channel: defaultdict[int, set[str]] = defaultdict(set)
        self._last_sent_message_ids: dict[int, int] = {}
        self._bounds: dict[str, dict[int, _MessageIdBounds]] = {}
        # An ended game may still be posting its results in the channel of a live one.
        for session in sessions:
            for destination, channel_id, delivery_state in _list_channels(session):
                # A DM that cannot be delivered goes to the House instead.
                self._pending_content[channel_id].add_messages(
                    message
                    for message in session.outbox
                    if message.destination == destination
                    or (destination == HOUSE and message.destination.kind is DestinationKind.DIRECT_MESSAGE)
                )
                self._game_ids_by_channel[channel_id].add(session.id)
                self._last_sent_message_ids[channel_id] = max(
                    self._last_sent_message_ids.get(channel_id, 0), delivery_state.last_message_id or 0
                )
                if session.state.is_live:
                    self._bounds.setdefault(session.id, {})[channel_id] = self._compute_bounds(session, delivery_state)

    def list_changed_channels(self, session: GameSession) -> list[discord.TextChannel | discord.VoiceChannel]:
        """Return the readable channels of `session` that have a message newer than the last one stored."""
        guild = self._client.get_guild(session.state.guild_id)
        return [
            channel
            for channel_id, bounds in self._bounds.get(session.id, {}).items()
            if (channel := get_readable_channel(guild, channel_id))
            and (channel.last_message_id or 0) > bounds.read_after_id
        ]

    async def examine_game(self, session: GameSession, *, is_recheck: bool = False) -> RestoreCheckResult:
        """Read the changed channels of the live `session`, and decide whether its game can continue.

        `is_recheck` means that the House was unreadable at start-up, and this process may have posted since.
        """
        session_state, bounds = session.state, self._bounds.get(session.id, {})
        guild = self._client.get_guild(session_state.guild_id)
        if bounds and session_state.channel_id not in bounds:
            return await self._examine_new_house(session)
        check_result = RestoreCheckResult(self._watermarks.get(session.id, Watermark()).is_restored and not is_recheck)
        check_result.is_house_unread = not get_readable_channel(guild, session_state.channel_id)
        house_messages, unexpected_house_messages = None, []
        for channel in self.list_changed_channels(session):
            is_house = channel.id == session_state.channel_id
            if not is_house and (check_result.is_restored or is_recheck):
                continue
            oldest_id = bounds[channel.id].read_after_id
            if is_house:
                oldest_id = min(oldest_id, _get_house_delivery_state(session).board_message_id or oldest_id)
            try:
                messages = await fetch_bot_messages(channel, self._rate_limiter, oldest_id=oldest_id)
            except UnreadableChannelError:
                check_result.is_house_unread |= is_house
                continue
            messages = [message for message in messages if not is_recheck or message.id <= self._load_snowflake]
            unexpected_messages = await self._select_unexpected(session, channel.id, messages)
            check_result.is_restored |= bool(unexpected_messages)
            if is_house:
                house_messages, unexpected_house_messages = messages, unexpected_messages
        if check_result.is_restored and check_result.is_house_unread:
            check_result.end_cause = "unverifiable"
        elif check_result.is_restored and house_messages is not None:
            _analyze_house_messages(
                session, house_messages, unexpected_house_messages, check_result, should_find_board=not is_recheck
            )
        return check_result

    async def _examine_new_house(self, session: GameSession) -> RestoreCheckResult:
        """Check whether `session`, which has changed channel since it was loaded, posted there before the load."""
        guild = self._client.get_guild(session.state.guild_id)
        channel = get_readable_channel(guild, session.state.channel_id)
        known_id = max(bounds.unexpected_after_id for bounds in self._bounds[session.id].values())
        with suppress(UnreadableChannelError):
            messages = await fetch_bot_messages(channel, self._rate_limiter, oldest_id=known_id) if channel else []
            earlier_messages = (message for message in messages if message.id <= self._load_snowflake)
            if any(session.id in collect_game_ids(message) for message in earlier_messages):
                return RestoreCheckResult(is_restored=True, end_cause="superseded")
        return RestoreCheckResult()

    def _compute_bounds(self, session: GameSession, delivery_state: DeliveryState) -> _MessageIdBounds:
        watermark = self._watermarks.get(session.id, Watermark()).message_id
        known_id = max(delivery_state.last_message_id or 0, delivery_state.board_message_id or 0, watermark)
        if delivery_state.last_message_id:
            return _MessageIdBounds(known_id, known_id)
        # The row is from format 1, or was damaged, so only the time of the last heartbeat is known.
        if self._last_heartbeat_at is None:
            return _MessageIdBounds(known_id or self._load_snowflake, self._load_snowflake)
        earliest_id, latest_id = (
            discord.utils.time_snowflake(datetime.fromtimestamp(self._last_heartbeat_at + seconds, UTC))
            for seconds in (0, HEARTBEAT_MARGIN_SECONDS)
        )
        return _MessageIdBounds(known_id or earliest_id, max(known_id, latest_id))

    async def _select_unexpected(
        self, session: GameSession, channel_id: int, messages: list[discord.Message]
    ) -> list[discord.Message]:
        last_idle_game_message_id = await watermarks.find_last_message_id(
            self._database, session.state.guild_id, channel_id, self._game_ids_by_channel[channel_id]
        )
        known_id = max(
            self._bounds[session.id][channel_id].unexpected_after_id,
            self._last_sent_message_ids[channel_id],
            last_idle_game_message_id,
        )
        candidates = [
            message
            for message in messages
            if has_action(message, session.id, SharedRoute.EXPORT)
            or (message.id > known_id and not self._can_account_for(channel_id, message))
        ]
        return [
            message for message in candidates if not await _is_from_other_stored_game(session, self._database, message)
        ]

    def _can_account_for(self, channel_id: int, message: discord.Message) -> bool:
        has_only_known_games = collect_game_ids(message) <= self._game_ids_by_channel[channel_id]
        return has_only_known_games and self._pending_content[channel_id].can_account_for(message)


def apply_restore_check_result(
    transaction: SessionTransaction, check_result: RestoreCheckResult, newest_message_id: int
) -> None:
    """Notify the players if `check_result` shows a restore, and end the game if it has an `end_cause`.

    `newest_message_id` becomes the game's watermark, so that the same restore is not detected again.
    """
    session_state = transaction.session_state
    if not (check_result.is_restored and session_state.is_live):
        return
    transaction.extra_statements.append(watermarks.build_watermark_update(session_state.id, newest_message_id))
    if check_result.end_cause:
        log.warning(
            "a restored game is ended unscored", extra={"game": session_state.id, "cause": check_result.end_cause}
        )
        transaction.queue_message(describe_restored_game_ended(cause=check_result.end_cause))
        transaction.end_game(Stage.ABANDONED)
        return
    log.warning("a restored game continues without its later moves", extra={"game": session_state.id})
    for seen_hand in check_result.seen_hands:
        seats.record_seen_hand(transaction, *seen_hand)
    transaction.queue_message(describe_lost_moves(is_lobby=session_state.stage is Stage.LOBBY))
    transaction.should_refresh_dms = True


def get_newest_message_id(session: GameSession, client: discord.Client) -> int:
    """Return the id of the newest message that the gateway has reported in the channels of `session`, or 0."""
    guild = client.get_guild(session.state.guild_id)
    channels = (guild.get_channel(channel_id) for _, channel_id, _ in _list_channels(session)) if guild else ()
    return max((getattr(channel, "last_message_id", None) or 0 for channel in channels), default=0)


async def _is_from_other_stored_game(session: GameSession, database: Database, message: discord.Message) -> bool:
    """Return whether `message` belongs to a stored game that has ended, other than that of `session`.

    An earlier game can post a request in this channel, and its delivery state may be damaged.
    """
    referenced_game_ids = collect_game_ids(message)
    if len(referenced_game_ids) != 1 or session.id in referenced_game_ids:
        return False
    return await games.has_ended(database, referenced_game_ids.pop())


def _get_house_delivery_state(session: GameSession) -> DeliveryState:
    delivery_state = session.delivery_states.get(HOUSE)
    return (
        delivery_state if delivery_state and delivery_state.channel_id == session.state.channel_id else DeliveryState()
    )


def _list_channels(session: GameSession) -> Iterable[tuple[Destination, int, DeliveryState]]:
    """Yield the destination, channel id and delivery state of the House and of each text room."""
    yield HOUSE, session.state.channel_id, _get_house_delivery_state(session)
    for destination in map(build_room_destination, session.presenter.side_labels):
        if (delivery_state := session.delivery_states.get(destination)) and delivery_state.channel_id:
            yield destination, delivery_state.channel_id, delivery_state


def _analyze_house_messages(
    session: GameSession,
    messages: list[discord.Message],
    unexpected_messages: list[discord.Message],
    check_result: RestoreCheckResult,
    *,
    should_find_board: bool,
) -> None:
    """Complete `check_result` from the House's `messages`, of which `unexpected_messages` are not stored."""
    is_lobby = session.state.stage is Stage.LOBBY
    titles = {embed.title for message in unexpected_messages for embed in message.embeds}
    has_other_game = any(collect_game_ids(message) - {session.id} for message in unexpected_messages)
    # A live game always has a board in its House, and removes it before it posts any result.
    # Just after the deal it can still be the lobby's, since a new board is queued after the outbox messages.
    start_action = SharedRoute.HOST_ACTION.with_arguments(HostActionName.START)
    board_actions = [start_action] if is_lobby else [start_action, SharedRoute.HAND]
    has_board = any(
        is_board(message) and has_action(message, session.id, action)
        for message in messages
        for action in board_actions
    )
    is_board_expected = should_find_board and bool(
        unexpected_messages or _get_house_delivery_state(session).board_message_id
    )
    has_closing_message = any(has_action(message, session.id, SharedRoute.EXPORT) for message in unexpected_messages)
    if not is_lobby and (has_closing_message or titles.intersection(session.presenter.reveal_titles)):
        check_result.end_cause = "revealed"
    elif has_closing_message or has_other_game or (is_board_expected and not has_board):
        check_result.end_cause = "superseded"
    elif not is_lobby:
        _find_seen_hands(session, unexpected_messages, check_result)


def _find_seen_hands(
    session: GameSession, unexpected_messages: list[discord.Message], check_result: RestoreCheckResult
) -> None:
    """Add the takeovers announced in `unexpected_messages` to `check_result`.

    If one names no known seat, any user may have seen any hand.
    """
    seats_by_name = {
        text.normalize_name(entrant.name): seat for seat, entrant in enumerate(session.model.game.state.entrants)
    }
    for line in (line for message in unexpected_messages for line in get_leading_text(message).splitlines()):
        if not (takeover := _TAKEOVER_PATTERN.match(line)):
            continue
        if (seat := seats_by_name.get(_normalize_markdown_name(takeover["predecessor"]))) is not None:
            seats_by_name[_normalize_markdown_name(takeover["successor"])] = seat
        if not takeover["user_id"]:
            continue
        user_id = int(takeover["user_id"])
        seen_seat = session.state.find_seen_seat(user_id)
        if seat is None or seen_seat not in (None, seat):
            check_result.end_cause = "revealed"
        elif seen_seat is None:
            check_result.seen_hands.append(
                SeenHand(user_id, text.make_unique_name(text.strip_markdown(takeover["successor"]), []), seat)
            )


def _normalize_markdown_name(markdown: str) -> str:
    return text.normalize_name(text.strip_markdown(markdown))

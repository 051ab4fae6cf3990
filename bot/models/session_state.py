"""The bot's state for one game, apart from the game state of the rules. This is a stored format."""

import operator
from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from bot.models.conversation import Conversation
from bot.models.lobby_schedule import LobbySchedule
from bot.models.quiet_hours import QuietHours
from bot.models.session_clock import SessionClock
from bot.models.tenure import Participant, Tenure
from games.core.pace import DAY, Pace
from games.core.serialization import ALIASED_FIELDS
from i18n import gettext
from storage.attribution import hash_user_id
from storage.destination import Destination

SettingValue = bool | int | str


class Stage(StrEnum):
    """Enumerate the stages of a session's life cycle."""

    LOBBY = "lobby"
    BRIEFING = "briefing"
    PLAYING = "playing"
    OVER = "over"
    ABANDONED = "abandoned"


class Bluff(BaseModel):
    """Hold the `cards` that a player is shown in place of their real hand until the service time `expires_at`."""

    model_config = ALIASED_FIELDS

    cards: list[int]
    expires_at: Annotated[float, Field(alias="until")]


class ReactionMode(StrEnum):
    """Enumerate the prompts with an automatic answer at which a player is instead mentioned and awaited."""

    AUTOMATIC = "automatic"
    TARGETED = "targeted"
    ALWAYS = "always"


class Preferences(BaseModel):
    """Hold a user's personal settings, other than DMs."""

    reaction_mode: ReactionMode = ReactionMode.AUTOMATIC
    can_take_back: bool = False


class ScheduledMove(BaseModel):
    """Hold a `move`, as JSON, that is applied for a player at the play time `due_at`."""

    move: str
    due_at: float
    prompt_key: str | None = None
    """The prompt that it answers automatically. None for a move that the player can take back."""
    is_chosen: bool = False
    """Whether the player has made the move themselves."""
    release_at: float | None = None
    """The service time at which a held move is applied even if play time is stopped for quiet hours."""

    @property
    def is_held(self) -> bool:
        return self.prompt_key is None


class Visit(BaseModel):
    """Record that a player was up to date at `unix_time`, when the journal had `journal_line_count` lines."""

    model_config = ConfigDict(frozen=True)

    journal_line_count: int
    unix_time: float


NO_VISIT = Visit(journal_line_count=0, unix_time=0)


class Digest(BaseModel):
    """Record that a player was reminded, at the play time `sent_at`, of the pending items with `keys`."""

    sent_at: float
    keys: list[str]


class Note(BaseModel):
    """Hold the `text` that only the participant `recipient_index` may read, while their item `item_key` is open."""

    recipient_index: int
    item_key: str
    text: Annotated[str, Field(repr=False)]


class Player(BaseModel):
    """Represent a user who is in the lobby or holds a seat."""

    model_config = ALIASED_FIELDS

    user_id: Annotated[int, Field(alias="user")]
    name: str
    side: str | None = None
    """The requested side in the lobby, and the assigned side after the deal."""
    seat: int | None = None
    is_admin: bool = False
    accepts_dms: Annotated[bool, Field(alias="takes_dms")] = True
    is_ready: Annotated[bool, Field(alias="has_read")] = False
    move_count: Annotated[int, Field(alias="moves")] = 0
    bluff: Bluff | None = None
    preferences: Preferences = Preferences()
    scheduled_move: ScheduledMove | None = None
    # The whole state is written with each move, so these are omitted while they are unset.
    standing_order: str | None = Field(default=None, exclude_if=operator.not_)
    """The presenter's key for how this player answers prompts in their absence. This is secret."""
    last_visit: Visit = Field(default=NO_VISIT, exclude_if=partial(operator.is_, NO_VISIT))
    last_digest: Digest | None = Field(default=None, exclude_if=operator.not_)
    sent_notes: list[Note] = Field(default=[], exclude_if=operator.not_)

    @property
    def held_move(self) -> ScheduledMove | None:
        """The scheduled move, if it is one that the player can take back."""
        return self.scheduled_move if self.scheduled_move and self.scheduled_move.is_held else None


class Petition(BaseModel):
    """Represent an open request for a host action, and its signatures."""

    model_config = ALIASED_FIELDS

    signer_ids: Annotated[list[int], Field(alias="signed")] = []
    expires_at: Annotated[float, Field(alias="lapses")]
    incoming_player: Annotated[Player | None, Field(alias="newcomer")] = None
    unopposed_at: float | None = None
    """The time from which one signature is enough. None if the petition requires a majority or is opposed."""

    def remove_signer(self, user_id: int) -> None:
        self.signer_ids = [signer_id for signer_id in self.signer_ids if signer_id != user_id]


class SessionState(BaseModel):
    """Hold the persisted state of a session. Times are session times, as read by `clock`, unless stated otherwise."""

    model_config = ALIASED_FIELDS

    id: str
    kind: str
    guild_id: Annotated[int, Field(alias="guild")]
    channel_id: Annotated[int, Field(alias="channel")]
    host_id: Annotated[int, Field(alias="host")]
    """0 while the game has no host."""
    settings: dict[str, SettingValue] = {}
    players: Annotated[list[Player], Field(alias="people")] = []
    participants: list[Participant] = []
    tenures: list[Tenure] = []
    """In order of start, beginning with one for each seat at the deal."""
    stage: Stage = Stage.LOBBY
    expires_at: Annotated[float | None, Field(alias="lapses")] = None
    """The time at which the lobby closes, the briefing ends, or a stopped game is abandoned."""
    briefing_remaining: float | None = None
    """The seconds left in a briefing that is suspended by a pause or an outage."""
    updated_at: Annotated[float, Field(alias="changed")] = 0
    """A service time."""
    lobby_schedule: LobbySchedule = Field(default_factory=LobbySchedule)

    quiet_hours: QuietHours | None = None
    """The lobby's setting. It applies only by post."""
    clock: SessionClock = SessionClock()
    quiet_hours_end_at: float | None = None
    """The Unix time at which the current or next quiet period ends, and digests are due."""
    silenced_participant_indexes: list[int] = []
    """The participants who were mentioned, without a ping, since the last quiet period ended."""
    secretly_silenced_participant_indexes: list[int] = []
    """The same, for mentions whose existence is secret, and which so must not lead to a public reminder."""

    accumulated_play_time: Annotated[float, Field(alias="played")] = 0
    """The play time, in seconds, at which the game's clock last started or stopped."""
    running_since: Annotated[float | None, Field(alias="since")] = None
    """The time at which the game's clock last started, or None while it is stopped."""
    last_step_time: Annotated[float, Field(alias="latest")] = 0
    """The play time of the last step, in seconds."""
    is_paused: Annotated[bool, Field(alias="paused")] = False
    unreachable_destinations: Annotated[list[Destination], Field(alias="cut_off")] = []
    """The destinations to which delivery is failing."""
    outage_causes: Annotated[dict[Destination, str], Field(alias="cut_off_causes")] = {}
    """The cause for each destination in `unreachable_destinations`, where it is known."""

    deal_count: Annotated[int, Field(alias="deals")] = 0
    action_count: int = 0
    """The moves and requests counted against the game's limit."""
    bluffer_seats: Annotated[list[int], Field(alias="bluffers")] = []
    petitions: dict[str, Petition] = {}
    prompt_reminder_times: Annotated[dict[str, float | None], Field(alias="prompts")] = {}
    """For each open and announced prompt, the play time at which its reminder is due, or None."""
    outbox_sequence: Annotated[int, Field(alias="letters")] = 0
    journal_line_count: int = 0
    """The lines journalled since this field was introduced."""
    conversations: list[Conversation] = []
    ended_at: Annotated[float | None, Field(alias="ended")] = None
    """A Unix time."""
    are_rooms_cleared: Annotated[bool, Field(alias="cleared")] = False

    @model_validator(mode="after")
    def _check_tenures(self) -> Self:
        if self.deal_count and not self.tenures:
            raise ValueError(f"tenures is empty, but deal_count={self.deal_count}")
        indexes = {tenure.participant_index for tenure in self.tenures} - {None}
        if not indexes <= set(range(len(self.participants))):
            raise ValueError(f"a tenure's participant_index is out of range for {len(self.participants)} participants")
        return self

    @property
    def is_live(self) -> bool:
        return self.stage not in (Stage.OVER, Stage.ABANDONED)

    @property
    def is_dealt(self) -> bool:
        return self.stage in (Stage.BRIEFING, Stage.PLAYING)

    @property
    def has_ended(self) -> bool:
        """Whether the game was dealt and is now over or abandoned. A closed lobby was never dealt."""
        return not self.is_live and self.deal_count > 0

    @property
    def should_clock_run(self) -> bool:
        return self.stage is Stage.PLAYING and not self.is_paused and not self.unreachable_destinations

    @property
    def is_by_post(self) -> bool:
        return self.settings.get("pace") == Pace.POST

    @property
    def effective_quiet_hours(self) -> QuietHours | None:
        return self.quiet_hours if self.is_by_post else None

    @property
    def day_seconds(self) -> int:
        """The session time that elapses in one weekday."""
        return self.effective_quiet_hours.day_seconds if self.effective_quiet_hours else DAY

    def is_quiet(self, unix_time: float) -> bool:
        return bool(self.effective_quiet_hours and self.effective_quiet_hours.is_quiet(unix_time))

    @property
    def host_name(self) -> str:
        host = self.get_participant(self.host_id)
        return host.name if host else gettext("A former host")

    @property
    def is_host_observing(self) -> bool:
        """Whether the host has seen no hand, and so has access to every room."""
        if (host := self.find_player(self.host_id)) and host.seat is not None:
            return False
        return bool(self.get_participant(self.host_id)) and self.find_seen_seat(self.host_id) is None

    def find_player(self, user_id: int) -> Player | None:
        return next((player for player in self.players if player.user_id == user_id), None)

    def find_player_by_seat(self, seat: int) -> Player | None:
        return next((player for player in self.players if player.seat == seat), None)

    def get_received_notes(self, user_id: int) -> dict[str, str]:
        """Return the text of each note for `user_id`, by item key."""
        index = self.get_participant_index(user_id)
        notes = (note for player in self.players for note in player.sent_notes)
        return {note.item_key: note.text for note in notes if note.recipient_index == index}

    def iter_scheduled_times(self) -> Iterator[tuple[Player, float]]:
        """Yield each player who has a scheduled move, with its play time."""
        return ((player, player.scheduled_move.due_at) for player in self.players if player.scheduled_move)

    def get_participant_index(self, user_id: int) -> int | None:
        return next(
            (index for index, participant in enumerate(self.participants) if participant.user_id == user_id), None
        )

    def get_participant(self, user_id: int) -> Participant | None:
        index = self.get_participant_index(user_id)
        return None if index is None else self.participants[index]

    def list_participant_indexes(self, user_id: int) -> list[int]:
        """Return the index of each participant for `user_id`, including those erased during this game."""
        digest = hash_user_id(self.id, user_id)
        return [
            index
            for index, participant in enumerate(self.participants)
            if participant.user_id == user_id or participant.user_digest == digest
        ]

    def find_seen_seat(self, user_id: int) -> int | None:
        """Return the seat whose hand `user_id` has been shown."""
        if tenure := self.find_last_tenure(user_id):
            return tenure.seat
        seats = (self.participants[index].seen_seat for index in self.list_participant_indexes(user_id))
        return next((seat for seat in seats if seat is not None), None)

    def find_last_tenure(self, user_id: int) -> Tenure | None:
        """Return the latest tenure of `user_id`. All of one user's tenures are in the same seat."""
        participant_indexes = self.list_participant_indexes(user_id)
        return next(
            (tenure for tenure in reversed(self.tenures) if tenure.participant_index in participant_indexes), None
        )

"""The interface through which a game's package in `cogs` provides its lobby options, messages and boards."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from bot.models.message import Message
from bot.models.session_state import Player, SettingValue
from bot.plugin.render_context import RenderContext
from bot.ui.message_spec import ButtonSpec, ButtonStyleName, ContainerSpec, EmbedSpec, MessageSpec
from bot.ui.wizard import Wizard
from games.core.game import AnyGame, Entrant, Event, Setup
from games.core.pace import Pace
from i18n import gettext
from storage.destination import HOUSE, Destination

ViewT = TypeVar("ViewT")
MoveT = TypeVar("MoveT")

Flow = Callable[[Wizard, RenderContext[Any]], Any]
"""Collects input through the wizard, and returns a move, an `AnnotatedMove`, a `MessageSpec` or a `BluffRequest`."""


@dataclass(frozen=True, slots=True)
class ChannelPost:
    """Represent a `message` to post at each of `destinations`. Mentions are added only at the last one."""

    message: Message
    destinations: Sequence[Destination] = (HOUSE,)
    mention_seats: Sequence[int] = ()
    delay_seconds: float = 0
    """The delay after the previous post."""
    mention_user_ids: Sequence[int] = ()
    """Additional users to mention, who may hold no seat."""


@dataclass(frozen=True, slots=True)
class PrivateNotification:
    """Represent a `message` for one `seat`. It falls back from a DM to the House, so it must hold no secret."""

    seat: int
    message: Message


@dataclass(frozen=True, slots=True)
class SecretNotification:
    """Represent a `message` that only the player in `seat` may see. It is sent by DM, and may have containers."""

    seat: int
    message: Message
    fallback: Message | None = None
    """Posted in the House, with a mention, if the player takes no DMs. It must hold no secret and name nobody."""
    prefers_reply: bool = False
    """Whether to send it, where possible, as an ephemeral follow-up to the player's last interaction instead."""
    uses_seat_context: bool = False
    """Whether `message` is rendered with the render context of `seat`. `fallback` always gets the public one."""


Notification = ChannelPost | PrivateNotification | SecretNotification


@dataclass(frozen=True, slots=True)
class AutomaticAnswer:
    """Describe the `move` that is made at play time `due_at` for each prompted player who has not asked to be called.

    Every field must be derived from the public view, so that the timing reveals no hand.
    """

    move: Any
    due_at: float
    targeted_seats: Collection[int]
    called_seats: Collection[int] = ()
    """The seats that get no automatic answer, whatever their settings."""


@dataclass(frozen=True, slots=True)
class Prompt:
    """Represent input that the game publicly awaits. Its `seats` are mentioned, and its board is reposted."""

    key: str
    destination: Destination
    seats: Sequence[int]
    message: Message
    closes_at: float
    automatic_answer: AutomaticAnswer | None = None
    """Used only when the prompt opens, so `due_at` can be relative to the render context's `play_time`."""
    reminder: Message | None = None
    """Replaces `message` in a digest, which is read without the board."""


@dataclass(frozen=True, slots=True)
class PendingItem:
    """Represent something that awaits one player until the play time `closes_at`. `message` is one sentence."""

    key: str
    message: Message
    closes_at: float


@dataclass(frozen=True, slots=True)
class StandingOrder:
    """Describe a way in which a player's prompts are answered in their absence."""

    label: str
    description: str


@dataclass(frozen=True, slots=True)
class Confirmation:
    """Describe the question that precedes a costly or final move. The button with `label` makes the move."""

    title: str
    text: str
    label: str
    style: ButtonStyleName = "danger"


@dataclass(frozen=True, slots=True)
class AnnotatedMove:
    """Represent a flow's `move`, with a `note` for the private item that it gives `recipient_seat`.

    No question can follow typed text, so the flow confirms `move` first, and `build_confirmation` is not called.
    """

    move: Any
    recipient_seat: int
    note: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class BluffRequest:
    """Represent a flow's request to show the player `cards` in place of their real hand."""

    cards: list[int]


@dataclass(frozen=True, slots=True)
class LobbyOption:
    """Describe a setting that the host can change in the lobby. `choices` maps each value to its label."""

    label: str
    choices: Mapping[SettingValue, str]
    default_label: str = ""
    """What applies if the host sets nothing."""
    post_values: Collection[SettingValue] = ()
    """If it is not empty, these choices are offered by post, and the others at every other pace."""


@dataclass(frozen=True, slots=True)
class SeatingPlan:
    """Describe the game that a lobby would start now. `seats` holds None for each computer player."""

    setup: Setup
    seats: Sequence[Player | None]
    sides: Sequence[str | None]
    max_duration_seconds: float
    """The upper bound on the game's play time."""
    notes: Sequence[str] = field(default_factory=list)
    usual_duration_seconds: float = 0
    """An estimate of the play time when players answer promptly."""


class Presenter(ABC, Generic[ViewT, MoveT]):
    """Adapt one game's rules to Discord: its seating, messages, boards and flows."""

    rules: ClassVar[type[AnyGame]]
    computer_names: ClassVar[Sequence[str]]
    """Names for computer players, at least as many as there are seats."""
    flows: ClassVar[Mapping[str, Flow]]
    """The flows that require a seat, by route name."""
    lookup_flows: ClassVar[Mapping[str, Flow]] = {}
    """The flows that any user can run, by route name."""
    image_renderers: ClassVar[Mapping[str, Callable[..., bytes]]] = {}
    should_mask_dm_edits: ClassVar[bool] = False
    """Whether every DM is edited from the start, so that Discord's edited marker does not reveal a bluff."""
    are_answers_secret: ClassVar[bool] = False
    """Whether a prompt's seats still include those who have answered it."""
    headline_keys: ClassVar[Collection[str]] = ()
    """The keys of the messages that a returning player is shown in preference to later ones."""
    offer_flow_name: ClassVar[str | None] = None
    """The flow that makes a private offer, if the game has one. Its first answer is the recipient's seat."""

    @property
    @abstractmethod
    def title(self) -> str:
        """The name of the game."""

    @property
    @abstractmethod
    def description(self) -> str:
        """A summary of the game for a new player."""

    @property
    @abstractmethod
    def lobby_options(self) -> Mapping[str, LobbyOption]:
        """The options that the host can set, by settings key."""

    @property
    def side_labels(self) -> Mapping[str, str]:
        """The label of each side, by key. A side that has a human player gets a private room."""
        return {}

    @property
    def reveal_titles(self) -> Sequence[str]:
        """The titles of embeds that publish hands or dice. A restored game ends if one has been posted."""
        return ()

    @abstractmethod
    def plan_seating(
        self,
        players: Sequence[Player],
        settings: Mapping[str, SettingValue],
        computers: Iterable[Entrant],
        day_seconds: int,
    ) -> SeatingPlan:
        """Seat `players` under `settings`, and fill the other seats from `computers`.

        The clock will run for `day_seconds` a day. Raise `UserError` if `players` do not fit.
        """

    @abstractmethod
    def report_deal(self, context: RenderContext[ViewT]) -> Iterable[ChannelPost]:
        """Return the posts that announce a deal."""

    @abstractmethod
    def report_public_event(self, event: Event, context: RenderContext[ViewT]) -> Iterable[Notification]:
        """Return the posts that announce the public `event`. `context` is the public render context."""

    @abstractmethod
    def list_prompts(self, context: RenderContext[ViewT]) -> Iterable[Prompt]: ...

    @abstractmethod
    def get_board_key(self, view: ViewT, side: str | None) -> str:
        """Return a key for the phase or turn in `view`. The board of `side` is reposted when it changes."""

    @abstractmethod
    def render_board(self, context: RenderContext[ViewT], side: str | None) -> MessageSpec:
        """Render the board for the room of `side`, or for the House if `side` is None. It must fit one message."""

    @abstractmethod
    def render_hand(self, context: RenderContext[ViewT]) -> MessageSpec:
        """Render the cards of `context.seat`, and every move that is available to it."""

    @abstractmethod
    def render_direct_message(self, context: RenderContext[ViewT]) -> MessageSpec:
        """Render the DM of `context.seat`. It must fit one message."""

    @abstractmethod
    def render_score(self, context: RenderContext[ViewT]) -> Sequence[ContainerSpec]:
        """Render the working of the final score of `context.seat`."""

    @abstractmethod
    def render_member_info(self, context: RenderContext[ViewT], seat: int) -> Sequence[EmbedSpec]: ...

    @abstractmethod
    def get_vote_choices(self, context: RenderContext[ViewT]) -> Mapping[str, MoveT]:
        """Return the moves of `context.seat` in the open ballot, by label. Raise `UserError` if none is open."""

    @abstractmethod
    def build_confirmation(self, context: RenderContext[ViewT], move: MoveT) -> Confirmation | None:
        """Return what the player must confirm before `move`, if anything. This may raise `UserError`."""

    @abstractmethod
    def format_receipt(self, context: RenderContext[ViewT], move: MoveT) -> str:
        """Return the reply to the player who makes `move`. `context` is from before the move."""

    @abstractmethod
    def build_score_sheet(self, context: RenderContext[ViewT]) -> Sequence[tuple[int, dict[str, Any]]]:
        """Return a finished game's scores, as the seat and the columns of each CSV row."""

    def report_private_event(self, event: Event, context: RenderContext[ViewT]) -> Iterable[Notification]:
        """Return the notifications for the private `event`. `context` is the public render context."""
        return ()

    def list_private_items(self, context: RenderContext[ViewT]) -> Iterable[PendingItem]:
        """Return what awaits `context.seat` apart from the public prompts."""
        return ()

    def list_standing_orders(self) -> Mapping[str, StandingOrder]:
        """Return the standing orders that a player by post can choose, by stored key."""
        return {}

    def choose_standing_move(self, context: RenderContext[ViewT]) -> MoveT | None:
        """Return the answer of `context.standing_order` to the open prompt, which has an automatic answer."""
        return None

    def has_standing_order_expired(self, context: RenderContext[ViewT]) -> bool:
        return False

    def build_private_call(self, context: RenderContext[ViewT]) -> Message | None:
        """Return the secret call for `context.seat` if it has an alternative to the open prompt's automatic answer."""
        return None

    def get_take_back_deadline(self, context: RenderContext[ViewT], move: MoveT) -> float | None:
        """Return the play time before which `move` must be applied, or None if it cannot be held to be taken back."""
        return None

    def list_receipt_buttons(self, context: RenderContext[ViewT], move: MoveT) -> Sequence[ButtonSpec]:
        """Return the buttons after My hand in the receipt of `move`. `context` is from before the move."""
        return ()

    def should_show_hand_after(self, move: MoveT) -> bool:
        """Return whether the receipt of `move` includes the hand, if the move was made from a private message."""
        return True

    def is_shown_on_board(self, move: MoveT) -> bool:
        """Return whether the updated board shows `move`, so that a click on the board needs no receipt."""
        return False

    def should_refresh_dms(self, event: Event) -> bool:
        """Return whether `event` can change any player's DM."""
        return True

    def get_side(self, view: ViewT, seat: int) -> str | None:
        """Return the side of `seat` in `view`, or None if it has none."""
        return None

    def apply_bluff(self, view: ViewT, cards: Sequence[int]) -> ViewT:
        """Return `view` with `cards` in place of the viewer's real hand."""
        return view

    def count_promise_outcomes(self, view: ViewT, seat: int) -> tuple[int, int]:
        """Return the numbers of promises that `seat` kept and broke, for the standings."""
        return 0, 0

    def get_rematch_settings(self, view: ViewT) -> Mapping[str, SettingValue]:
        """Return the settings that a rematch derives from the finished game in `view`."""
        return {}


AnyPresenter = Presenter[Any, Any]


def format_resize_advice() -> str:
    """Return the sentence that follows an error about a full lobby that can be enlarged."""
    return gettext("The host can allow more seats in Options.")


def build_pace_option(default_label: str = "") -> LobbyOption:
    """Return the lobby option for the `pace` setting."""
    return LobbyOption(
        gettext("Pace"),
        {
            Pace.LIVE: gettext("Live: everyone plays now"),
            Pace.QUICK: gettext("Quick: short timers"),
            Pace.POST: gettext("By post: over days"),
        },
        default_label,
    )


def build_opponents_option() -> LobbyOption:
    """Return the lobby option for the `opponents` setting."""
    return LobbyOption(
        gettext("Computer players"),
        {"computer": gettext("Computer: play to win"), "sincere": gettext("Sincere: follow their cards")},
        gettext("they play to win"),
    )

"""The registry of message renderers.

Everything that is posted is stored as a key with parameters, and rendered when it is read. A parameter
refers to a user by seat or by participant index, never by name or user id, so erasing a user rewrites
no message. Keys and parameter names are a stored format.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, Concatenate, ParamSpec

from pydantic import ConfigDict, validate_call
from pydantic_core import to_jsonable_python

from bot.models.message import Message
from bot.models.session_state import SessionState
from bot.plugin.render_context import RenderContext, format_entrant
from bot.ui.message_spec import MessageSpec
from bot.ui.text import format_bold
from i18n.formatting import format_list

Parameters = ParamSpec("Parameters")


class MessageContext:
    """Resolve the seat, tenure and participant references in a message of `session_state`.

    `get_render_context` returns the public render context. It is called only for a message that needs it, since a
    lobby has none. Seats resolve to their holders among the first `tenure_count` tenures.
    """

    def __init__(
        self, session_state: SessionState, get_render_context: Callable[[], RenderContext[Any]], tenure_count: int
    ) -> None:
        self._session_state, self.get_render_context = session_state, get_render_context
        # The first tenures are in seat order, and a later one replaces a value without moving its key.
        self.entrants = list({tenure.seat: tenure.entrant for tenure in session_state.tenures[:tenure_count]}.values())

    def format_seat(self, seat: int) -> str:
        return format_entrant(self.entrants[seat])

    def format_seats(self, seats: Iterable[int]) -> str:
        return format_list(map(self.format_seat, seats))

    def format_tenure(self, tenure_index: int) -> str:
        return format_entrant(self._session_state.tenures[tenure_index].entrant)

    def format_participant(self, participant_index: int) -> str:
        return format_bold(self._session_state.participants[participant_index].name)


Renderer = Callable[Concatenate[MessageContext, Parameters], str | MessageSpec]
RENDERERS: dict[str, Renderer[...]] = {}


def define_message(key: str) -> Callable[[Renderer[Parameters]], Callable[Parameters, Message]]:
    """Register a renderer under `key`, and replace it with a function that builds its `Message`.

    The renderer takes a `MessageContext`, then annotated keyword-only parameters.
    """

    def register_renderer(renderer: Renderer[Parameters]) -> Callable[Parameters, Message]:
        registered = RENDERERS.setdefault(key, renderer)
        # discord.py unloads an extension's modules with its bot, so they can be imported more than once.
        if (registered.__module__, registered.__name__) != (renderer.__module__, renderer.__name__):
            raise ValueError(f"message key {key!r} is already registered by {registered.__name__}")

        def build_message(*_: Parameters.args, **parameters: Parameters.kwargs) -> Message:
            return Message(key, to_jsonable_python(parameters))

        return build_message

    return register_renderer


def render_message(message: Message, context: MessageContext) -> MessageSpec:
    """Render `message`. Raise `KeyError` for an unknown key, and `ValidationError` for invalid parameters."""
    rendered = _get_validating_renderer(message.key)(context, **message.parameters)
    return MessageSpec(rendered) if isinstance(rendered, str) else rendered


@cache
def _get_validating_renderer(key: str) -> Renderer[...]:
    """Build each validator on first use, to keep schema generation out of start-up."""
    return validate_call(config=ConfigDict(arbitrary_types_allowed=True))(RENDERERS[key])

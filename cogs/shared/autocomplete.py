"""The option types, choices and autocomplete callbacks that commands share."""

from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from discord import app_commands
from pydantic import ValidationError

from bot.plugin.render_context import RenderContext
from bot.session.game_session import GameSession
from bot.ui import text
from cogs.shared.base import Interaction
from games.core.pace import Pace
from i18n import gettext_noop

TextOption = app_commands.Range[str, 1, 100]
AutocompleteChoices = list[app_commands.Choice[str]]
Completer = Callable[[Interaction, str], Coroutine[Any, Any, AutocompleteChoices]]

PACE_CHOICES = [
    app_commands.Choice(name=gettext_noop("live"), value=Pace.LIVE.value),
    app_commands.Choice(name=gettext_noop("quick"), value=Pace.QUICK.value),
    app_commands.Choice(name=gettext_noop("post"), value=Pace.POST.value),
]
OPPONENT_CHOICES = [
    app_commands.Choice(name=gettext_noop("computer"), value="computer"),
    app_commands.Choice(name=gettext_noop("sincere"), value="sincere"),
]


def filter_suggestions(suggestions: Iterable[tuple[str, str]], query: str) -> list[tuple[str, str]]:
    """Return the (label, value) pairs of `suggestions` whose normalized label contains `query`."""
    normalized_query = text.normalize_unquoted_name(query)
    return [(label, value) for label, value in suggestions if normalized_query in text.normalize_name(label)]


def build_completer(
    list_choices: Callable[[RenderContext[Any]], Iterable[tuple[str, str]]],
    game_kind: str | None = None,
    *,
    is_public_lookup: bool = False,
) -> Completer:
    """Return an autocomplete callback for the (label, value) pairs that `list_choices` gives.

    `list_choices` receives the user's own render context, in games of `game_kind`, or of any kind if that is
    None. `is_public_lookup` is passed to `session_lookup.find_sessions`.
    """

    async def complete_option(interaction: Interaction, current: str) -> AutocompleteChoices:
        def list_suggestions(session: GameSession) -> list[tuple[str, str]]:
            if game_kind not in (None, session.state.kind):
                return []
            context = session.model.build_render_context(session.state.find_player(interaction.user.id))
            return filter_suggestions(list_choices(context), current)

        return await interaction.client.router.list_autocomplete_choices(
            interaction, list_suggestions, is_public_lookup=is_public_lookup
        )

    return complete_option


def parse_suggested_move(context: RenderContext[Any], option_value: str) -> Any | None:
    """Return the move that `RenderContext.encode_move` encoded as `option_value`, or None for other text."""
    try:
        return context.move_adapter.validate_json(option_value)
    except ValidationError:
        return None


def get_option_value(context: RenderContext[Any], seat: int) -> str:
    """Return the text that `context.resolve_seat` resolves to `seat`."""
    name = context.entrants[seat].name
    if text.parse_mention(name) is None:
        return name
    # This name would be parsed as a mention of another user.
    return next((f"<@{user_id}>" for user_id, user_seat in context.seats_by_user_id.items() if user_seat == seat), name)


def build_seat_completer(
    list_seats: Callable[[RenderContext[Any]], Iterable[int]],
    game_kind: str | None = None,
    *,
    is_public_lookup: bool = False,
) -> Completer:
    """Return an autocomplete callback for the seats that `list_seats` gives. See `build_completer`."""
    return build_completer(
        lambda context: ((context.seat_labels[seat], get_option_value(context, seat)) for seat in list_seats(context)),
        game_kind,
        is_public_lookup=is_public_lookup,
    )


complete_seat = build_seat_completer(lambda context: range(len(context.entrants)))
complete_lookup_seat = build_seat_completer(lambda context: range(len(context.entrants)), is_public_lookup=True)
complete_other_seat = build_seat_completer(
    lambda context: (seat for seat in range(len(context.entrants)) if seat != context.seat)
)

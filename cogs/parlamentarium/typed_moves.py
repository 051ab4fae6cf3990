"""The options of `/card play`, parsed into a move."""

import re

from bot.ui import text
from bot.ui.message_spec import Route
from cogs.parlamentarium import flows
from cogs.parlamentarium.flows import MoveGroup
from cogs.parlamentarium.formatting import ParlamentariumContext
from cogs.parlamentarium.routes import build_play_route
from cogs.shared.autocomplete import parse_suggested_move
from games.core.game import IllegalMove, UserError
from games.parlamentarium import reasons
from games.parlamentarium.model.moves import Move, Play, React
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import Action
from games.parlamentarium.text import format_action
from i18n import lazy_gettext

_SEPARATOR = re.compile(r",\s*and\s|[,;]|\sand\s|(?<=>)\s*(?=<)", re.IGNORECASE)
_ACTIONS = list(Action)


def parse_move(context: ParlamentariumContext, card: str, target: str | None) -> Move | Route:
    """Return the move that `card` and `target` name, or the route to the menu for a missing target."""
    if unplayable_move := _build_unplayable_move(context, card):
        return unplayable_move
    group = find_move_group(context, card)
    first_move = group.moves[0]
    if target and isinstance(first_move, Play):
        return Play(first_move.prompt, first_move.card, _parse_targets(context, group, target))
    if len(group.moves) == 1:
        return first_move
    return build_play_route(context.view.prompt, flows.list_move_groups(context).index(group))


def find_move_group(context: ParlamentariumContext, input_text: str) -> MoveGroup:
    """Return the legal choice that `input_text` names.

    An autocomplete value ends in the number of its prompt, so that it cannot be played on a later card.
    """
    if suggestion := re.fullmatch(r"(.*) #([0-9]+)", input_text.strip()):
        if int(suggestion[2]) != context.view.prompt:
            raise UserError(str(flows.PROMPT_CLOSED_TEXT))
        input_text = suggestion[1]
    if not (groups := flows.list_move_groups(context)):
        raise flows.build_no_move_error(context)
    labels = [group.label for group in groups]
    return groups[
        text.resolve_name(
            input_text.replace("_", " "),
            labels,
            lazy_gettext("There is no move open to you called {query}. Choose {options}."),
        )
    ]


def _build_unplayable_move(context: ParlamentariumContext, input_text: str) -> Move | None:
    """If `input_text` names an unplayable card in full, return a move whose error names the rule."""
    view = context.view
    indexes = text.find_equal_names(input_text.replace("_", " "), [format_action(action) for action in _ACTIONS])
    if not indexes:
        return None
    card = _ACTIONS[indexes[0]]
    if any(isinstance(move, Play | React) and move.card is card for move in view.choices):
        return None
    return React(view.prompt, card) if view.phase is Phase.WINDOW else Play(view.prompt, card)


def _parse_targets(context: ParlamentariumContext, group: MoveGroup, input_text: str) -> tuple[int, ...]:
    """Return the seats that `input_text` names. The rules check that they are valid for the card."""
    if isinstance(suggested_move := parse_suggested_move(context, input_text), Play):
        return suggested_move.on
    plays = [move for move in group.moves if isinstance(move, Play)]
    if not plays[0].on:
        raise IllegalMove(reasons.TargetNotAllowed(plays[0].card))
    if len(plays[0].on) == 1:
        return (context.resolve_seat(input_text),)
    labels = [flows.format_targets(context, move) for move in plays]
    if indexes := text.find_equal_names(input_text, labels):
        return plays[indexes[0]].on
    return tuple(map(context.resolve_seat, _split_names(context, input_text)))


def _split_names(context: ParlamentariumContext, input_text: str) -> list[str]:
    """Split `input_text` into names, any of which can itself contain a comma or "and"."""

    def score_name(name: str) -> int:
        if text.parse_mention(name) is not None or text.find_equal_names(name, context.seat_labels):
            return 2
        return int(len(text.find_matching_names(name, context.seat_labels)) == 1)

    pairs = [[input_text[: match.start()], input_text[match.end() :]] for match in _SEPARATOR.finditer(input_text)]
    if valid_pairs := [pair for pair in pairs if all(map(score_name, pair))]:
        return max(valid_pairs, key=lambda pair: sum(map(score_name, pair)))
    return [input_text] if score_name(input_text) else [name for name in _SEPARATOR.split(input_text) if name.strip()]

"""Autocomplete for a command that can address several games, where a value must keep its meaning."""

import re
from collections.abc import Iterator, Mapping, Sequence

import discord

from bot.interactions.game_picker import format_game_labels
from bot.session.game_session import GameSession
from bot.ui import text
from games.core.game import UserError
from i18n import gettext

MAX_CHOICE_LENGTH = 100
_GAME_TAG_PATTERN = re.compile(r'\{"game":"([0-9a-f]+)",')


def merge_suggestions(
    interaction: discord.Interaction, suggestions: Mapping[GameSession, Sequence[tuple[str, str]]]
) -> dict[str, str]:
    """Return the values in the `suggestions` of every addressable game, by label.

    With several games, a JSON move gets its game's id, since its seats and numbers have another meaning in the
    others. Its label then names the game, as does a label whose value differs between games.
    """
    if len(suggestions) <= 1:
        return {label: value for pairs in suggestions.values() for label, value in pairs}
    all_pairs, values_by_label = {pair for pairs in suggestions.values() for pair in pairs}, {}
    game_labels = format_game_labels(interaction, list(suggestions), includes_title=False)
    for (session, pairs), game_label in zip(suggestions.items(), game_labels, strict=True):
        for label, value in pairs:
            is_move = value.startswith('{"') and value not in _list_names(session)
            if is_move or sum(other_label == label for other_label, _ in all_pairs) > 1:
                suffix = f" · {game_label}"
                label = text.truncate_text(label, MAX_CHOICE_LENGTH - text.count_utf16_units(suffix)) + suffix
            values_by_label[label] = f'{{"game":"{session.id}",{value[1:]}' if is_move else value
    return values_by_label


def find_tagged_game_id(interaction: discord.Interaction) -> str | None:
    """Return the id that `merge_suggestions` put in an option of the command `interaction`, if any."""
    return next(
        (match[1] for value in _iter_text_options(interaction) if (match := _GAME_TAG_PATTERN.match(value))), None
    )


def check_names_unambiguous(
    interaction: discord.Interaction, chosen_session: GameSession, sessions: Sequence[GameSession]
) -> None:
    """Raise `UserError` if an option is a full name in one of `sessions`, but only part of one in `chosen_session`."""
    names = _list_names(chosen_session)
    all_names = [name for session in sessions for name in _list_names(session)]
    for value in _iter_text_options(interaction):
        indexes = text.find_matching_names(value, names)
        if indexes and not text.find_equal_names(value, names) and text.find_equal_names(value, all_names):
            raise UserError(
                gettext(
                    "{query} plays in another of your games, so nothing was done. If you mean {name}, type the"
                    " command again with that full name.",
                    query=text.quote_text(value),
                    name=names[indexes[0]],
                )
            )


def _list_names(session: GameSession) -> list[str]:
    """Return the name of the current holder of each seat."""
    return list({tenure.seat: tenure.entrant.name for tenure in session.state.tenures}.values())


def _iter_text_options(interaction: discord.Interaction) -> Iterator[str]:
    return (value for _, value in interaction.namespace if isinstance(value, str))

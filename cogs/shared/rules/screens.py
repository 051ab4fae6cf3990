"""The messages of `/rules`."""

from collections.abc import Sequence

from bot.ui import text
from bot.ui.message_spec import (
    MAX_SELECT_OPTIONS,
    ActionRowSpec,
    ButtonSpec,
    EmbedSpec,
    MessageSpec,
    Route,
    SelectOptionSpec,
    SelectSpec,
    build_button_rows,
)
from bot.ui.routes import SharedRoute
from cogs.shared.rules.pages import Passage, load_topics
from i18n import gettext

KEY_SEPARATOR = "-"
MAX_RESULTS, BUTTONS_PER_ROW = 5, 2


def get_first_topic(game_kind: str | None) -> Passage:
    """Return the introduction to `game_kind`, or to the first game if that is None."""
    return next((topic for topic in load_topics() if topic.game_kind == game_kind), load_topics()[0])


def render_topic(topic: Passage) -> MessageSpec:
    """Render `topic` with a menu of its game's other topics."""
    return MessageSpec(
        f"-# {topic.page_title}", [EmbedSpec(topic.title, topic.text)], _build_topic_menus(topic.game_kind, topic)
    )


def render_results(results: Sequence[Passage], passage: Passage, game_kind: str | None) -> MessageSpec:
    """Render `passage` with a button for each other item of `results`, for a reader in a game of `game_kind`."""
    return MessageSpec(
        f"-# {passage.page_title}",
        [EmbedSpec(passage.heading, passage.text)],
        _build_result_rows(results, passage, game_kind or passage.game_kind),
    )


def render_no_results(query: str, suggestions: Sequence[Passage], game_kind: str | None) -> MessageSpec:
    """Report that nothing answers `query`, with a button for each of `suggestions`."""
    explanation = gettext(
        "I found nothing in the rules about {query}. Try one or two words from your screen, such as the name of a "
        "card or a button, or pick a topic below.",
        query=text.escape_markdown(text.quote_text(query)),
    )
    return MessageSpec(explanation, rows=_build_result_rows(suggestions, None, game_kind))


def _build_result_rows(
    results: Sequence[Passage], shown_passage: Passage | None, game_kind: str | None
) -> list[ActionRowSpec]:
    """Return buttons for the first `results` other than `shown_passage`, and then the topic menus."""
    results = results[:MAX_RESULTS]
    action = SharedRoute.RULES.with_arguments(KEY_SEPARATOR.join(result.key for result in results))
    buttons = [
        ButtonSpec(
            result.heading if result.game_kind in (None, game_kind) else result.label,
            Route(action, f"{result_index:02x}"),
        )
        for result_index, result in enumerate(results)
        if result != shown_passage
    ]
    return [
        *build_button_rows(buttons, BUTTONS_PER_ROW),
        *_build_topic_menus(get_first_topic(game_kind).game_kind, shown_passage),
    ]


def _build_topic_menus(game_kind: str | None, selected_passage: Passage | None) -> list[SelectSpec]:
    options = tuple(
        SelectOptionSpec(f"{topic_index:02x}", topic.title, is_default=topic == selected_passage)
        for topic_index, topic in enumerate(load_topics())
        if topic.game_kind == game_kind
    )
    return [
        SelectSpec(
            gettext("Another topic"), Route(SharedRoute.RULES, f".{start}"), options[start : start + MAX_SELECT_OPTIONS]
        )
        for start in range(0, len(options), MAX_SELECT_OPTIONS)
    ]

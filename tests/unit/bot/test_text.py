import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.ui import text
from bot.ui.bidi import isolate_name
from bot.ui.message_spec import ButtonSpec, EmbedSpec, MessageSpec, Route
from bot.ui.options import Option
from bot.ui.wizard import InputRequiredError, Wizard
from games.core.game import UserError
from i18n import lazy_gettext

markup_strategy = st.text(st.sampled_from("\\*_~|`[]()<>@#:/-+.1aZ é😀") | st.characters(), max_size=40)


@given(markup_strategy)
def test_escaped_name_round_trips(display_name):
    name = text.make_unique_name(display_name, [])
    assert text.strip_markdown(text.format_bold(name)) == isolate_name(name)


@given(st.lists(markup_strategy | st.sampled_from(["Sam", "SAM", "sám", "Sam (2)", "\u200b", "Sam 🤖"]), max_size=8))
def test_unique_names_resolve_to_their_own_index(display_names):
    names = []
    for display_name in display_names:
        names.append(text.make_unique_name(display_name, names))
    assert [
        text.resolve_name(name, names, lazy_gettext("There is no player {query}. Choose {options}.")) for name in names
    ] == list(range(len(names)))
    assert all(name == name.strip() and "\n" not in name and "\u202e" not in name for name in names)


def test_ambiguous_or_unknown_name_error_lists_options():
    with pytest.raises(UserError, match="could be Anna or Anne"):
        text.resolve_name(
            "ann", ["Anna", "Anne", "Joanna"], lazy_gettext("There is no player called {query}. Choose {options}.")
        )
    with pytest.raises(UserError, match=r"no player called “zed”\. Choose Anna or Anne"):
        text.resolve_name("zed", ["Anna", "Anne"], lazy_gettext("There is no player called {query}. Choose {options}."))


long_text_strategy = st.lists(
    st.tuples(st.sampled_from(["x", "😀", "ab ", "line\n", "gap\n\n"]), st.integers(0, 2500)), max_size=4
).map(lambda runs: "".join(piece * repeat_count for piece, repeat_count in runs))


@given(long_text_strategy, st.lists(long_text_strategy, max_size=12))
def test_pagination_respects_limits_and_preserves_text(content, bodies):
    def strip_whitespace(texts):
        return "".join("".join(texts).replace("\u200b", "").split())

    rows = [[ButtonSpec("Go", Route("go"))]]
    pages = MessageSpec(content, [EmbedSpec("Title", body) for body in bodies], rows).split_pages()
    for page in pages:
        message_kwargs = page.build_message_kwargs("game")
        assert text.count_utf16_units(message_kwargs["content"] or "") <= 2000
        assert len(message_kwargs["embeds"]) <= 10
        assert all(text.count_utf16_units(embed.description or "") <= 4096 for embed in message_kwargs["embeds"])
        assert (
            sum(
                text.count_utf16_units((embed.title or "") + (embed.description or ""))
                for embed in message_kwargs["embeds"]
            )
            <= 6000
        )
    assert strip_whitespace(page.text for page in pages) == strip_whitespace([content])
    assert strip_whitespace(embed.text for page in pages for embed in page.embeds) == strip_whitespace(bodies)
    assert [page.rows for page in pages] == [()] * (len(pages) - 1) + [rows]


@given(st.integers(1, 96), st.data())
def test_every_option_is_selectable_from_one_message(count, data):
    options = [Option(key, str(key), key) for key in range(count)]
    with pytest.raises(InputRequiredError) as error_info:
        Wizard("flow").ask_choice("Which?", options)
    rows = error_info.value.spec.rows
    assert len(rows) <= 5
    selections = [
        selection
        for row in rows[:-1]
        for selection in (
            [(row.route, [item.value]) for item in row.options]
            if hasattr(row, "options")
            else [(button.route, None) for button in row]
        )
    ]
    expected_key = data.draw(st.integers(0, count - 1))
    route, values = selections[expected_key]
    answers = Wizard.parse_answers(Route.parse_custom_id(route.build_custom_id("game")), values)
    assert Wizard("flow", answers).ask_choice("Which?", options) == expected_key

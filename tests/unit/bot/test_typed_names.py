"""Property-based tests of storing, resolving and rendering player names."""

import re
import sys
import unicodedata

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from bot.ui import text
from bot.ui.bidi import ISOLATE_END, ISOLATE_START, has_right_to_left, isolate_name, isolate_names
from bot.ui.message_spec import MessageSpec
from games.core.game import UserError
from i18n import lazy_gettext

HEBREW, ARABIC = "שלום", "سلام"
TURKISH = "Iş\N{LATIN SMALL LETTER DOTLESS I}k"
FRAGMENTS = [
    *"\\*_~|`[]()<>@#:/-+.,1 \n\"'“”’«»\u0131İßǰΐςﬁ😀🤖\u0301\u200b\u200d\u202e\u2068\u2069\u3164\ud800",
    *(
        "Sam",
        "SAM",
        "sám",
        " (2)",
        " and ",
        "<@1>",
        "@everyone",
        "https://a.b",
        "100. ",
        HEBREW,
        ARABIC,
        "山田",
    ),
]
raw_text = st.lists(st.sampled_from(FRAGMENTS) | st.characters(exclude_categories=()), max_size=12).map("".join)


def assign_names(display_names):
    names = []
    for display_name in display_names:
        names.append(text.make_unique_name(display_name, names))
    return names


name_lists = st.lists(raw_text, min_size=1, max_size=6).map(assign_names)


def assert_isolates_are_balanced(rendered_text):
    assert re.fullmatch(
        f"(?:{ISOLATE_START}{ISOLATE_END})*", re.sub("[^\u2066-\u2069\u202a-\u202e]", "", rendered_text)
    )


def assert_right_to_left_is_isolated(rendered_text):
    assert_isolates_are_balanced(rendered_text)
    assert not has_right_to_left(re.sub(f"{ISOLATE_START}.*?{ISOLATE_END}", "", rendered_text))


def assert_has_no_markup(markup):
    unescaped = re.sub(r"\\.", "x", markup)
    assert not re.search(r"[\\*_~|`\[\]<@\n]|:/|^[#>+-]|^\d+\.", unescaped)


@given(raw_text)
def test_stored_name_is_short_printable_and_stable(display_name):
    name = text.make_unique_name(display_name, [])
    assert 0 < len(name.encode().decode()) <= text.MAX_NAME_LENGTH
    assert text.normalize_name(name)
    assert name == " ".join(name.split())
    assert text.make_unique_name(name, []) == name


@given(raw_text)
@example(TURKISH)
def test_normalization_ignores_case_and_is_idempotent(query):
    normalized = text.normalize_name(query)
    assert {text.normalize_name(variant) for variant in (normalized, query.upper(), query.lower(), query.title())} == {
        normalized
    }


@settings(max_examples=200)
@given(
    name_lists,
    st.sampled_from([str, str.upper, str.lower, str.swapcase]),
    st.sampled_from(["{}", "  {} ", '"{}"', "“{}”", "' {} '", "«{}»", "@{}", '"@{}"']),
    st.sampled_from([" ", "   ", "\N{NO-BREAK SPACE}"]),
)
def test_name_resolves_despite_case_quotes_and_whitespace(names, change_case, template, space):
    for index, name in enumerate(names):
        query = template.format(change_case(name).replace(" ", space))
        resolved_index = text.resolve_name(
            query, names, lazy_gettext("There is no player called {query}. Choose {options}.")
        )
        # With its quotes or @, `query` can be another player's name exactly.
        assert resolved_index == index or text.normalize_name(names[resolved_index]) in (
            text.normalize_name(query),
            text.normalize_name(query)[1:-1].strip(),
        )


@given(name_lists)
def test_name_resolves_from_its_isolated_label(names):
    assert [
        text.resolve_name(isolate_name(name), names, lazy_gettext("There is no player {query}. Choose {options}."))
        for name in names
    ] == list(range(len(names)))


@settings(max_examples=200)
@given(raw_text, name_lists)
def test_query_without_a_unique_match_raises_a_sendable_user_error(query, names):
    assume(len(text.find_matching_names(query, names)) != 1)
    with pytest.raises(UserError, match=r"There is no player called “|could be") as error_info:
        text.resolve_name(query, names, lazy_gettext("There is no player called {query}. Choose {options}."))
    markup = text.format_user_error(str(error_info.value), names)
    assert_has_no_markup(markup)
    assert_right_to_left_is_isolated(markup)
    assert all(
        text.count_utf16_units(page.text.encode().decode()) <= 2000 for page in MessageSpec(markup).split_pages()
    )


@given(name_lists)
def test_name_never_becomes_markup_or_reorders_adjacent_text(names):
    for name in names:
        assert_has_no_markup("x" + text.format_bold(name)[2:-2])
        assert_right_to_left_is_isolated(text.format_bold(name))
        error_text = text.format_user_error(f"{name} is not in your party.", names)
        assert_has_no_markup(error_text)
        assert text.strip_markdown(error_text) == f"{isolate_name(name)} is not in your party."


@given(name_lists, st.integers(2, 40))
def test_truncation_keeps_isolates_balanced(names, limit):
    label = text.truncate_text(" and ".join(map(isolate_name, names)), limit)
    assert text.count_utf16_units(label) <= limit
    assert_right_to_left_is_isolated(label)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("maryann", "Mary Ann"),
        ('"Jones\'"', "Jones'"),
        ("jones", "Jones"),
        ("IŞIK", TURKISH),
        ("o’b", "O'Brien"),
    ],
)
def test_query_resolves_to_the_expected_name(query, expected):
    names = ["Mary Ann", "Jones", "Jones'", TURKISH, "O'Brien"]
    assert (
        names[text.resolve_name(query, names, lazy_gettext("There is no player {query}. Choose {options}."))]
        == expected
    )


@pytest.mark.parametrize("query", ['""', "@", "\u200b", "🤖"])
def test_blank_query_does_not_match_the_only_option(query):
    with pytest.raises(UserError, match="There is no move"):
        text.resolve_name(query, ["Let it pass"], lazy_gettext("There is no move {query}. Choose {options}."))


def test_every_right_to_left_character_is_detected():
    characters = map(chr, range(sys.maxunicode + 1))
    right_to_left = [char for char in characters if unicodedata.bidirectional(char) in ("R", "AL", "AN")]
    assert len(right_to_left) > 2000
    assert all(map(has_right_to_left, right_to_left))


def test_only_right_to_left_names_gain_isolates():
    assert text.format_bold("Zoë 山田") == "**Zoë 山田**"
    assert text.format_bold(f"{HEBREW} 12") == f"**\u2068{HEBREW} 12\u2069**"


def test_adjacent_names_in_a_sentence_are_isolated_separately():
    sentence = isolate_names(f"Name {HEBREW} 2, {ARABIC} or {HEBREW}.", [HEBREW, f"{HEBREW} 2"])
    assert sentence == f"Name \u2068{HEBREW} 2\u2069, \u2068{ARABIC}\u2069 or \u2068{HEBREW}\u2069."

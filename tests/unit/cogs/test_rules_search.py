from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.shared.rules.full_text import FullTextTable
from cogs.shared.rules.pages import PageType, Passage
from cogs.shared.rules.search import RulesIndex, get_index
from tests.support.rules_questions import QUESTION_SET_NAMES, list_misses, load_questions

MIN_HIT_COUNTS = {"development": {1: 74, 3: 92}, "held_out": {1: 84, 3: 93}}
"""By question set and number of results read, out of 100 questions."""
FTS5_OPERATORS = ['"', "*", "^", "-", "+", ":", "(", ")", "{", "}", ",", "\0", "AND", "OR", "NOT", "NEAR"]
PUNCTUATION_STRATEGY = st.text('"*^-+:(){}, ', max_size=4)
QUERY_STRATEGY = st.lists(
    st.sampled_from([*FTS5_OPERATORS, " ", "title", "body", "block", "vote"]) | st.text(st.characters(), max_size=5),
    max_size=12,
).map("".join)


def search_titles(query, game_kind=None, **options):
    return [passage.title for passage in get_index().search_passages(query, game_kind, **options)]


@pytest.mark.parametrize(
    ("query", "game_kind", "expected_title"),
    [
        ("tie", "british", "Ties and the casting vote"),
        ("tie", "parlamentarium", "Ties"),
        ("Share", None, "Share"),
        ("Share", "british", "Share"),
        ("what does reverse do", None, "Reverse"),
        ("what does reverse do", "british", "Reverse"),
        ("what is an infighter", "british", "Party infighter"),
        ("what does not an infighter mean", "british", "Not an infighter"),
        ("lobby", "parlamentarium", "Lobby"),
        ("lobby", "british", "Game lobby"),
        ("tie in the british game", "parlamentarium", "Ties and the casting vote"),
        ("No", "british", "Ballot"),
        ("resigning", "british", "Resign"),
        ("favors", "british", "Favours"),
        ("program", "british", "Programme"),
        ("blcok", None, "Block"),
        ("patronnage", None, "Patronage"),
        ("RÉVERSE?!", None, "Reverse"),
    ],
)
def test_query_finds_expected_passage_first(query, game_kind, expected_title):
    assert search_titles(query, game_kind)[0] == expected_title


def test_word_does_not_match_inside_longer_word():
    passages = [
        Passage(None, PageType.GLOSSARY, "Page", title, (), text)
        for title, text in [("Fines", "Penalties for parties."), ("Votes", "A tie is lost.")]
    ]
    assert RulesIndex(passages, [], []).search_passages("tie") == [passages[1]]
    assert "Blackmail" not in search_titles("tie", "parlamentarium")


def test_synonyms_and_stop_words_come_from_data():
    passages = [
        Passage(None, PageType.GLOSSARY, "Seite", title, (), text)
        for title, text in [("Gleichstand", "Der Minister entscheidet."), ("Sitz", "Was ist sicher?")]
    ]
    index = RulesIndex(passages, ["was", "ist"], [["Gleichstand", "totes Rennen"]])
    assert index.search_passages("was ist totes Rennen") == [passages[0]]


@pytest.mark.parametrize(
    "query", ["", "?!", "what is it", "asdfgh", "pizza recipe", "what is the weather today", "who won the world cup"]
)
def test_irrelevant_query_finds_nothing(query):
    assert search_titles(query) == []


@pytest.mark.parametrize(("query", "expected_title"), [("rev", "Reverse"), ("weak lead", "Weak Leadership")])
def test_partial_query_completes_last_word(query, expected_title):
    assert expected_title in search_titles(query, is_partial=True)[:3]


@given(QUERY_STRATEGY, st.booleans())
def test_any_query_returns_distinct_passages(query, is_partial):
    results = get_index().search_passages(query, "british", is_partial=is_partial)
    assert len(set(results)) == len(results)


@given(st.lists(st.tuples(PUNCTUATION_STRATEGY, st.sampled_from(["block", "vote", "title", "OR", "NOT", "NEAR"]))))
def test_fts5_syntax_in_query_does_not_change_results(parts):
    with_syntax = " ".join(punctuation + word + punctuation for punctuation, word in parts)
    assert search_titles(with_syntax) == search_titles(" ".join(word.lower() for _, word in parts))


@given(st.lists(st.sampled_from([*FTS5_OPERATORS, "alpha", "beta", "alp", "title"]), max_size=6))
def test_phrase_matches_only_its_literal_words(words):
    table = FullTextTable([[("alpha",), (), ()], [(), (), ("beta",)]])
    literal_words = [word for word in words if word.isalpha()]
    expected = [index for index, word in enumerate(["alpha", "beta"]) if literal_words == [word]]
    assert list(table.score_phrase(tuple(words))) == expected


def test_concurrent_searches_equal_serial_searches():
    queries = [question["question"] for question in load_questions("development")]
    with ThreadPoolExecutor(4) as executor:
        assert list(executor.map(search_titles, queries)) == list(map(search_titles, queries))


@pytest.mark.parametrize("result_count", [1, 3])
@pytest.mark.parametrize("set_name", QUESTION_SET_NAMES)
def test_question_set_meets_accuracy_floor(set_name, result_count):
    questions = load_questions(set_name)
    misses = list_misses(questions, result_count)
    assert len(questions) - len(misses) >= MIN_HIT_COUNTS[set_name][result_count], misses

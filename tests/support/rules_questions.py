"""The labelled questions in `tests/data/rules_questions`, whose README describes them."""

import json
from pathlib import Path

from cogs.shared.rules.search import get_index

QUESTIONS_DIRECTORY = Path(__file__).parents[1] / "data" / "rules_questions"
QUESTION_SET_NAMES = ("development", "held_out")


def load_questions(set_name):
    return json.loads((QUESTIONS_DIRECTORY / f"{set_name}.json").read_bytes())


def is_expected_passage(question, passage):
    return passage.heading in question["expected_titles"] and passage.game_kind in (None, question["game"])


def list_misses(questions, result_count):
    """Return the text of each of `questions` whose first `result_count` results include no expected passage."""
    return [
        question["question"]
        for question in questions
        if not any(
            is_expected_passage(question, passage)
            for passage in get_index().search_passages(question["question"], question["game"])[:result_count]
        )
    ]

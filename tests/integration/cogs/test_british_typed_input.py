"""Parsing of issue names and orders of business: each input gives a move, or an error that names the cause."""

import random

import pytest

from cogs.british.commands import parse_issue, parse_issue_list
from games.british import moves
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.core.game import UserError
from tests.support.british_driver import (
    DECOLONIZATION,
    DISARMAMENT,
    MARKET,
    NATIONALIZATION,
    RENT_DECONTROL,
    WELFARE,
    BritishDriver,
)
from tests.support.game_driver import start_british

FRAGMENTS = [
    *RULEBOOK_SCENARIO.issue_names,
    *("wel", "de", "control", "and", "then", "0", "7", "isation", "x" * 150),
    *(",", ";", "\uff0c", "\u3001", " ", "\t", "\n", "_", "'", "“", "@", "*", "\\", "(", ".", ">"),
    *("\x00", "\ud800", "\u200b", "\u202e", "\u0301", "🤖", "İ", "ß", "שלום", "<@1>", "@everyone"),
]
EXPECTED_CAUSES = (
    "There is no issue called",
    "could be",
    "Name one or more issues",
    "named twice",
    "already the order",
)


@pytest.mark.parametrize(
    ("input_text", "expected"),
    [
        ("WELFARE", WELFARE),
        (" “common  market” ", MARKET),
        ("rent_decontrol", RENT_DECONTROL),
        ("rent-decontrol", RENT_DECONTROL),
        ("Nationalisation", NATIONALIZATION),
        ("nationalis", NATIONALIZATION),
        ("decolonis", DECOLONIZATION),
        ("disarm", DISARMAMENT),
        ("Welfare.", WELFARE),
    ],
)
def test_issue_name_is_parsed_from_any_input_form(input_text, expected):
    assert parse_issue(input_text, RULEBOOK_SCENARIO) == expected


@pytest.mark.parametrize(
    "input_text",
    [
        "welfare, rent, market",
        "welfare;rent;market;",
        "welfare\uff0crent\u3001market",
        "Welfare, then Rent decontrol, then Common Market",
        "welfare, rent and market",
        "welfare, rent, and then market.",
    ],
)
def test_order_of_business_is_parsed_with_any_common_separator(input_text):
    assert parse_issue_list(input_text, RULEBOOK_SCENARIO) == (WELFARE, RENT_DECONTROL, MARKET)


@pytest.mark.parametrize(
    ("input_text", "expected"),
    [
        ("welfare, Fox Hunting", "There is no issue called “Fox Hunting”. Choose Common Market,"),
        ("control", "“control” could be Immigration controls or Rent decontrol"),
        ("welfare, rent, WEL", "Welfare is named twice"),
    ],
)
def test_invalid_order_of_business_is_rejected_with_cause(input_text, expected):
    with pytest.raises(UserError, match=expected):
        parse_issue_list(input_text, RULEBOOK_SCENARIO)


def test_random_text_gives_legal_order_or_error_with_cause():
    rng, view, legal_count = random.Random(10), BritishDriver().ben.view, 0
    for _ in range(3000):
        input_text = "".join(rng.choices(FRAGMENTS, k=rng.randint(1, 5)))[:200]
        try:
            view.check_move(moves.MoveOrder(parse_issue_list(input_text, RULEBOOK_SCENARIO)))
        except UserError as error:
            message = str(error)
        else:
            legal_count += 1
            continue
        assert any(cause in message for cause in EXPECTED_CAUSES), (input_text, message)
        assert len(message.encode()) < 1000
    assert 50 < legal_count < 1500


async def test_parsed_order_is_stored_in_ballot_motion(simulator):
    driver = await start_british(simulator, 2)
    assert "named twice" in await driver.host.run_command("motion order", first="rent, rent")
    await driver.host.run_command("motion order", first="rent and welfare")
    assert driver.get_ballot().motion.order[:2] == (RENT_DECONTROL, WELFARE)

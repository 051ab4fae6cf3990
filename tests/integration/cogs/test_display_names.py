"""Display names that are right-to-left, have no glyphs in the font, or resemble other input."""

import re

import pytest

from bot.ui import text
from bot.ui.bidi import has_right_to_left
from cogs.shared.chart_labels import build_chart_labels, format_chart_key
from games.british import Party
from games.british.moves import Choice
from games.core.game import Entrant
from games.parlamentarium import Action
from games.parlamentarium.model.info import PolicyCard
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import Policy
from tests.integration.helpers import for_each_game
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import (
    export_files,
    fetch_autocomplete_choices,
    get_channel_text,
    start_british,
    start_game,
    start_parlamentarium,
)

HEBREW, ARABIC = "שלום 12", "سلام"
LONG_NAME = "Alexander the Great of Macedon"


def create_users(simulator, *nicknames):
    return [simulator.add_user(f"user{index}", nick=nickname) for index, nickname in enumerate(nicknames)]


def set_turn(driver, user, *cards):
    """Make it the turn of `user`, whose action cards become `cards`."""
    state, seat = driver.game.state, driver.get_seat(user)
    state.table.first_seat, state.prompted_seats, state.awaited_seats = seat, (seat,), [seat]
    state.table.members[seat].actions = cards
    driver.override_game()


def remove_isolated_spans(content):
    return re.sub("\u2068[^\u2068\u2069\n]*\u2069", "", content)


@for_each_game
async def test_right_to_left_names_are_isolated_everywhere(simulator, kind):
    host, other_user = users = create_users(simulator, HEBREW, ARABIC)
    driver = await start_game(kind, simulator, 2, users=users, pace="quick")
    responses = [
        await host.run_command("who"),
        await host.run_command("who", member="nobody"),
        await host.run_command("who", member=ARABIC),
        await host.run_command("rules", topic=ARABIC),
        await host.run_command("game substitute", member=HEBREW, **{"with": other_user.member}),
        await (await host.run_command("game status")).click_labels("Pause, extend", "Substitute"),
    ]
    if kind == "british":
        responses += [await other_user.run_command("card patronage", to=HEBREW), await other_user.run_command("deal")]
    else:
        set_turn(driver, host, Action.STEAL_1)
        responses += [await other_user.run_command("card play"), await other_user.run_command("card pass")]
    await driver.finish_game()
    responses += [await host.run_command("standings"), await host.run_command("game status")]
    texts = ["\n".join([response.text, *response.labels]) for response in responses]
    texts += [
        driver.house_text,
        (await export_files(host))["txt"].decode(),
        *await fetch_autocomplete_choices(host, "who", "member", ARABIC),
    ]
    assert sum(map(has_right_to_left, texts)) >= len(texts) - 1
    for content in (*texts, *map(get_channel_text, simulator.list_rooms())):
        assert not has_right_to_left(remove_isolated_spans(content)), content
    assert f"\u2068{HEBREW}\u2069" in driver.house_text


async def test_every_player_is_found_by_their_autocomplete_value_and_label(simulator):
    target = simulator.add_user("Victim")
    nicknames = (f"<@{target.member.id}>", "<@1>", '"Victim"', "@Victim", HEBREW, "😀" * 32, "**x**")
    driver = await start_british(simulator, 8, users=[target, *create_users(simulator, *nicknames)])
    choices = await fetch_autocomplete_choices(target, "who", "member")
    assert len(choices) == len(driver.game.state.entrants)
    for entrant, value in zip(driver.game.state.entrants, choices.values(), strict=True):
        assert (await target.run_command("who", member=value)).text.startswith(text.format_bold(entrant.name))
    for input_text, expected in (
        (target.member.mention, "Victim"),
        ("<@1>", "<@1>"),
        (f"\u2068{HEBREW}\u2069", HEBREW),
    ):
        assert (await target.run_command("who", member=input_text)).text.startswith(text.format_bold(expected))


async def test_vote_in_election_never_matches_similar_name(simulator):
    users = create_users(simulator, "Anna", '{"brace', "Abstain", "Bradford", "Hayes", "Ann")
    driver = await start_british(simulator, 5, 1, users=users)
    longer_name_user, json_name_user, keyword_name_user, voter, leader, non_candidate = users
    driver.game.state.sittings[0].house.caucuses[Party.LABOUR].leader = driver.get_seat(leader)
    driver.override_game()
    await run_and_confirm(leader, "party resign")
    for input_text in ("ann", non_candidate.member.mention):
        assert "Ann is not a choice in this ballot" in await voter.run_command("vote", choice=input_text)
    assert "not a yes or no question" in await voter.run_command("vote", choice="for")
    await voter.run_command("vote", choice='{"brace')
    await longer_name_user.run_command("vote", choice=keyword_name_user.member.mention)
    await json_name_user.run_command("vote", choice="abstain")
    ballot = driver.get_ballot()
    for expected_voter, choice in (
        (voter, driver.get_seat(json_name_user)),
        (longer_name_user, driver.get_seat(keyword_name_user)),
        (json_name_user, Choice.ABSTAIN),
    ):
        assert driver.get_seat(expected_voter) in ballot.list_voters(choice)


@pytest.mark.parametrize(
    "input_text",
    ["Tom and Jerry, Smith, J", '"TOM AND JERRY" AND "smith, j"', "jerry; smith", "tom and j and smith,"],
)
async def test_two_targets_can_be_typed_when_their_names_contain_separators(simulator, input_text):
    users = create_users(simulator, "Actor", "Smith, J", "Tom and Jerry", "Tom")
    driver = await start_parlamentarium(simulator, users=users)
    set_turn(driver, users[0], Action.STEAL_2)
    response = await users[0].run_command("card play", card="steal votes 2", target=input_text)
    assert "on **Tom and Jerry** and **Smith, J**" in response


async def test_every_pair_of_long_names_is_suggested(simulator):
    users = create_users(simulator, "Actor", *("😀" * 31 + suffix for suffix in "abc"))
    driver = await start_parlamentarium(simulator, users=users)
    set_turn(driver, users[0], Action.STEAL_3)
    choices = await users[0].member.autocomplete(simulator.house, "card play", "target", "", card="steal")
    assert len({choice["value"] for choice in choices}) == 3
    await users[0].run_command("card play", card="steal", target=choices[2]["value"])
    assert driver.game.state.pending_action.targets == (2, 3)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"card": "block"}, "Block is only for answering another player's card"),
        ({"card": "Lobby"}, "You do not hold Lobby. You can play Get Info or Steal Votes 2"),
        ({"card": "get info", "target": "Birch"}, "Get Info has no target"),
        ({"card": "steal", "target": "Birch"}, "is played on two different opponents"),
        ({"card": "steal", "target": "Birch, Zed"}, "There is no player called “Zed”"),
    ],
)
async def test_unplayable_card_option_is_rejected_with_rule(simulator, options, expected):
    driver = await start_parlamentarium(simulator, 3)
    set_turn(driver, driver.host, Action.BLOCK, Action.GET_INFO, Action.STEAL_2)
    assert expected in await driver.host.run_command("card play", **options)


async def test_negative_card_can_be_typed_with_a_hyphen(simulator):
    driver = await start_parlamentarium(simulator, legislation="water")
    host, other_user = driver.users
    driver.game.state.table.members[0].face_down = (PolicyCard(Policy.B, -1), PolicyCard(Policy.B, 1))
    set_turn(driver, host, Action.TRADE)
    await host.run_command("card play", card="trade")
    await other_user.run_command("card pass")
    await driver.advance_to_phase(Phase.TRADE)
    assert "Policy B" not in await host.run_command("card pass")
    assert "You give Research −1" in await host.run_command("card play", card="research -1")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Zoë Жук", LONG_NAME], ["Zoë Жук", LONG_NAME]),
        (["山田", "Sam 🎲", HEBREW, "\u2800"], ["Seat 1", "Seat 2: Sam", "Seat 3", "Seat 4"]),
        (["山田", "seat 1"], ["Seat 1", "Seat 2: seat 1"]),
        ([LONG_NAME, f"{LONG_NAME} (2)"], [f"Seat 1: {LONG_NAME}", f"Seat 2: {LONG_NAME} (2)"]),
    ],
)
def test_chart_labels_are_distinct_and_each_seat_number_has_a_key(names, expected):
    assert list(build_chart_labels(dict(enumerate(names))).values()) == expected
    key = format_chart_key([Entrant(name=name) for name in names], names.__getitem__) or ""
    for seat, (name, label) in enumerate(zip(names, expected, strict=True)):
        assert (f"Seat {seat + 1} is {name}" in key) == (label != name)


@pytest.mark.parametrize(("kind", "chart_count"), [("british", 1), ("parlamentarium", 6)])
async def test_each_player_chart_has_key(simulator, kind, chart_count):
    users = create_users(simulator, "山田", "Sam 🎲")
    driver = await start_game(kind, simulator, 2, users=users, pace="quick")
    await driver.finish_game()
    for user, name in zip(users, ("山田", "Sam 🎲"), strict=True):
        assert driver.house_text.count(f"Seat {driver.get_seat(user) + 1} is **{name}**") == chart_count

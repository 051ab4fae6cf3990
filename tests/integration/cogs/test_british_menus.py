"""The British wizards for promises and deals, and the hand's controls."""

import pytest

from bot.demo.simulator import ObservedForm
from games.british import Party, moves
from games.british.moves import Act, Choice, Outcome, Promise, Question, Stand, Topic, VoteOn
from games.core.rng import SeededRandom
from tests.support.british_driver import WELFARE
from tests.support.british_forms import offer_deal
from tests.support.game_driver import click_custom_id, get_custom_id, restart_bot, start_british

AYE_ON_WELFARE = VoteOn(Question(Topic.ISSUE, WELFARE), Choice.AYE)
NAVIGATION_LABELS = ("Cancel", "Back", "Change", "Board", "Rules", "Refresh", "Settings", "Talk")
EXPECTED_REFUSALS = (
    "already has an offer",
    "already the order",
    "offers out",
    "has no vote on the issues",
    "credit left",
    "are linked",
    "already played",
)
"""The refusals that depend on a combination of answers."""


@pytest.fixture
async def driver(simulator):
    return await start_british(simulator, 3, 1)


async def test_promise_with_three_conditions_is_previewed_before_submission(driver, simulator):
    promiser = driver.host
    response = await (await promiser.run_command("promise")).click_labels(
        "A vote on an issue", "Welfare", "To vote Aye", "Only if"
    )
    response = await response.click_labels("What another member does", "Birch", "Favours", "Ash", "48", "Not to give")
    await restart_bot(simulator)
    response = await response.click_labels(
        "Or if", "The Conservative stand", "The Conservative Party comes out for Welfare"
    )
    response = await response.click_labels(
        "Or if", "How a motion to expel goes", "The next ballot on expelling Cedar is lost"
    )
    response = await response.click_labels("Another stake", "37")
    assert (
        "You promise to vote Aye on Welfare, if **Birch** does not give **Ash** 48 favours, the Conservative"
        " Party comes out for Welfare or the next ballot on expelling **Cedar** is lost. You stake 37 points"
        " on it."
    ) in response
    assert driver.get_member(promiser).sheet == ()
    await response.click_labels("Promise")
    clauses = (
        Act(1, moves.GiveFavours(0, 48), False),
        Stand(Party.CONSERVATIVE, WELFARE, True),
        Outcome(Question(Topic.EXPULSION, 2), False),
    )
    assert driver.get_member(promiser).sheet[0].promise == Promise(Act(0, AYE_ON_WELFARE), 37, clauses, any_clause=True)


async def test_back_returns_to_last_displayed_step(driver):
    response = await (await driver.host.run_command("promise")).click_labels("Weak Leadership")
    assert "What is your promise about?" in await response.click_labels("Back")


async def test_duplicate_click_records_promise_once(driver):
    response = await (await driver.host.run_command("promise")).click_labels(
        "Resigning", "Not to resign", "That is all"
    )
    custom_id = get_custom_id(response, "Stake 5")
    await response.click_labels("Stake 5")
    assert "already been counted" in await click_custom_id(driver.host, custom_id)
    await (await driver.host.run_command("promise")).click_labels(
        "Resigning", "Not to resign", "That is all", "Stake 5"
    )
    assert len(driver.get_member(driver.host).sheet) == 2


async def test_any_other_deal_is_private_until_accepted(driver):
    sender, recipient, *_ = driver.users
    house_text_before = driver.house_text
    response = await (await sender.run_command("hand")).click_labels("Any other deal", "Birch")
    await response.click_labels(
        "A vote on an issue", "Welfare", "To vote Aye", "Favours", "Ash", "2", "To give", "Stake 5 each"
    )
    assert driver.house_text == house_text_before
    assert driver.game.view(1).offers[0].deal == moves.OfferDeal(
        Act(0, AYE_ON_WELFARE), 5, Act(1, moves.GiveFavours(0, 2)), 5
    )
    await (await recipient.run_command("offers")).click_labels("Accept", "Accept the deal")
    assert "📜 **Ash** promises to vote Aye on Welfare, if **Birch** gives **Ash** 2 favours" in driver.house_text


@pytest.mark.parametrize(
    ("labels", "expected_stakes"),
    [
        (("Add a note", "Stake 5 each"), (5, 5)),
        (("Another stake", "3", "4", "Add a note"), (3, 4)),
        (("Add a note", "Another stake", "3", "4", "Add a note"), (3, 4)),
    ],
)
async def test_any_other_deal_can_have_a_note(driver, labels, expected_stakes):
    sender, recipient, *_ = driver.users
    response = await (await sender.run_command("hand")).click_labels("Any other deal", "Birch")
    form = await response.click_labels(
        "A vote on an issue", "Welfare", "To vote Aye", "Favours", "Ash", "2", "To give", *labels
    )
    assert driver.game.view(1).offers == ()
    assert "Your note went with it." in await form.submit_form("Think it over")
    [offer] = driver.game.view(1).offers
    assert (offer.deal.my_stake, offer.deal.their_stake) == expected_stakes
    assert "Think it over" in await recipient.run_command("offers")


async def test_stale_accept_button_does_not_accept_replacement_offer(driver):
    sender, recipient, *_ = driver.users
    await offer_deal(sender, "Birch", "4 favours", "Support Welfare")
    stale_responses = [await recipient.run_command("hand"), await recipient.run_command("offers")]
    await (await sender.run_command("offers")).click_labels("Withdraw it")
    await offer_deal(sender, "Birch", "1 favour", "Support Welfare")
    assert "has been replaced" in await stale_responses[0].click_labels("Accept")
    assert "no longer open" in await stale_responses[1].click_labels("Accept")
    assert driver.get_member(recipient).sheet == ()


async def test_breaking_promise_requires_one_confirmation(driver, simulator):
    promiser = driver.host
    await (await promiser.run_command("promise")).click_labels(
        "A vote on an issue", "Common Market", "To vote Aye", "That is all", "Stake 10"
    )
    await driver.open_first_division()
    confirmation = await promiser.get_board(simulator.get_room("labour")).click_labels("No")
    assert "This breaks your promise to vote Aye on Common Market, on which you staked 10" in confirmation
    await confirmation.click_labels("Break my promise")
    await simulator.advance_time(90)
    assert "**Ash** has broken the promise to vote Aye on Common Market, and forfeits 10 points" in driver.house_text


async def test_whips_sheet_shows_ticks_promises_and_votes(driver, simulator):
    promiser = driver.host
    await (await promiser.run_command("promise")).click_labels(
        "A vote on an issue", "Welfare", "To vote No", "That is all", "Stake 2"
    )
    await driver.open_first_division()
    await promiser.run_command("vote", choice="aye")
    sheet = await promiser.run_command("whips")
    assert "Promised: **Ash** No (stake 2)" in sheet
    assert "**Ash**" in next(line for line in sheet.text.splitlines() if line.startswith("Voted Aye"))
    assert "Conservative whips' sheet" in await sheet.click_labels("Conservative sheet")
    assert "Which party's?" in await simulator.add_user("Onlooker").run_command("whips")


async def test_forecast_shows_value_of_each_open_choice(driver):
    lines = (await driver.host.run_command("forecast")).text.splitlines()
    choice_lines = [line for line in lines if line.startswith(("**For ", "**Against ")) or "same either way" in line]
    assert len(choice_lines) == 7
    assert all(line.endswith(("points to you", "either way")) for line in choice_lines)


@pytest.mark.parametrize("seed", range(3))
async def test_random_clicks_offer_only_legal_moves(simulator, seed):
    """Click random components: no handler fails, and no offered move is unconditionally illegal."""
    driver, rng = await start_british(simulator, 6, 6, pace="quick"), SeededRandom(str(seed), "presses")
    for _ in range(45):
        response = await rng.choose_item(driver.users).run_command("hand")
        for _ in range(14):
            if isinstance(response, ObservedForm):
                answers = [
                    rng.choose_item(field["options"])["label"] if "options" in field else "A note"
                    for field in response.fields.values()
                ]
                response = await response.submit_form(*answers)
            else:
                labels = [label for label in response.labels if label not in NAVIGATION_LABELS]
                response = await response.click_labels(rng.choose_item(labels or response.labels))
            if "My hand" in response.labels and not response.text.startswith("You give"):
                assert any(text in response for text in EXPECTED_REFUSALS), response
            if "Your hand" in response or "My hand" in response.labels:
                break
    assert simulator.bot.counters["moves"] > 15

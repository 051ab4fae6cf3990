"""The deal form and the counter-offer form, through the real bot."""

import pytest

from bot.demo.simulator import ObservedForm
from bot.interactions import pipeline
from cogs.british.flows import entry_points, stakes
from games.british import moves
from games.british.moves import Act, OfferDeal
from tests.integration.helpers import run_in_dm
from tests.support.british_driver import AYE, DISARMAMENT, NO, WELFARE, build_vote
from tests.support.british_forms import offer_deal, submit_raw_form
from tests.support.game_driver import click_custom_id, get_custom_id, restart_bot, start_british

ANSWERS = ("Birch", "2 favours", "Support Welfare", "6 points", "8 points")
RAW_VALUES = (["01"], ["42"], ["05"], ["06"], ["08"])
DEAL = OfferDeal(Act(0, moves.GiveFavours(1, 2)), 6, Act(1, build_vote(WELFARE, AYE)), 8)


@pytest.fixture
async def driver(simulator):
    return await start_british(simulator, 3, 1)


def list_deals(driver, seat=0):
    return [offer.deal for offer in driver.game.view(seat).offers]


async def click_route(driver, user, route):
    return await click_custom_id(user, route.build_custom_id(driver.id))


async def accept_offer(user):
    await (await user.run_command("hand")).click_labels("Accept", "Accept the deal")


async def test_read_back_states_both_sides_before_anything_is_sent(driver):
    driver.game.state.sittings[0].hands[0] = (0, 0, -3, 0, 0, 0, 0)
    driver.override_game()
    read_back = await (await driver.host.run_command("deal")).submit_form(*ANSWERS)
    for expected_text in (
        "**You** promise to give **Birch** 2 favours.\n↳ That costs you 4 points.",
        "**Birch** promises to vote Aye on Welfare.\n↳ Disagrees with your card (against, −3).",
        "If this decides the issue, you",
        "break your side and you lose 6 points. If they break theirs, they lose 8 points.",
        "until they accept. Then the deal becomes public. The offer lapses <t:",
        "paid automatically",
    ):
        assert expected_text in read_back
    assert (read_back.labels, list_deals(driver)) == (["Send the offer", "Add a note", "Change", "Cancel"], [])
    await read_back.click_labels("Send the offer")
    assert list_deals(driver) == [DEAL]


async def test_read_back_has_no_forecast_if_the_host_disabled_it(simulator):
    driver = await start_british(simulator, 3, forecast=False)
    read_back = await (await driver.host.run_command("deal")).submit_form(*ANSWERS)
    assert "your card" in read_back.text.lower()
    assert "If this decides" not in read_back


async def test_support_is_a_stand_if_the_partner_is_the_conservative_leader(simulator):
    driver = await start_british(simulator, 1, 6)
    leader = driver.list_party_users("conservative")[0]
    await offer_deal(driver.host, leader.name, "1 favour", "Oppose Welfare")
    assert list_deals(driver)[0].theirs == Act(driver.get_seat(leader), moves.Adopt(WELFARE, False))


async def test_suggested_stake_exceeds_the_value_of_promised_favours(driver):
    await offer_deal(driver.host, "Birch", "4 favours", "Support Welfare")
    assert list_deals(driver)[0].my_stake == 9


async def test_low_stake_gets_a_warning(driver):
    read_back = await (await driver.host.run_command("deal")).submit_form(
        "Birch", "Vote Aye", "4 favours", None, "2 points"
    )
    assert "they may gain by breaking their promise. Suggested: 9 points." in read_back


async def test_offer_has_the_suggested_stakes_that_the_read_back_showed(driver, monkeypatch):
    read_back = await (await driver.host.run_command("deal")).submit_form(*ANSWERS[:3])
    assert "you lose 5 points. If they break theirs, they lose 3 points" in read_back
    monkeypatch.setattr(stakes, "compute_suggested_stakes", lambda *_: [20, 20])
    await read_back.click_labels("Send the offer")
    assert [(deal.my_stake, deal.their_stake) for deal in list_deals(driver)] == [(5, 3)]


async def test_refused_combination_gives_the_reason_and_keeps_every_answer(simulator):
    driver = await start_british(simulator, 1, 6)
    answers = (driver.list_party_users("conservative")[1].name, *ANSWERS[1:])
    refusal = await (await driver.host.run_command("deal")).submit_form(*answers)
    assert "has no vote on the issues" in refusal
    assert (await refusal.click_labels("Change")).defaults == [[answer] for answer in answers]


async def test_something_else_continues_with_any_pledge(driver):
    form = await driver.host.run_command("deal", **{"with": "Birch"})
    assert form.defaults[0] == ["Birch"]
    question = await form.submit_form(None, "1 favour", "Something else")
    await question.click_labels("Resigning", "Not to resign", "Send the offer")
    assert list_deals(driver)[0].theirs == Act(1, moves.Resign(), False)


async def test_form_and_read_back_survive_restarts(driver, simulator):
    form = await driver.host.run_command("deal")
    await restart_bot(simulator)
    read_back = await form.submit_form(*ANSWERS)
    await restart_bot(simulator)
    await read_back.click_labels("Send the offer")
    assert list_deals(driver) == [DEAL]


async def test_second_send_makes_no_offer_even_after_the_first_was_declined(driver):
    read_back = await (await driver.host.run_command("deal")).submit_form(*ANSWERS)
    custom_id = get_custom_id(read_back, "Send the offer")
    await read_back.click_labels("Send the offer")
    await (await driver.users[1].run_command("offers")).click_labels("Decline")
    assert "already been counted" in await click_custom_id(driver.host, custom_id)
    assert list_deals(driver) == []


async def test_issue_decided_while_the_form_was_open_is_refused_with_the_reason(driver):
    form = await driver.host.run_command("deal")
    await driver.open_first_division()
    await driver.simulator.advance_time(90)
    refusal = await form.submit_form("Birch", "2 favours", "Support Common Market")
    assert "Common Market" in refusal and "already" in refusal
    assert (await refusal.click_labels("Change")).defaults[:2] == [["Birch"], ["2 favours"]]
    assert "Vote Aye on Common Market" not in (await driver.host.run_command("deal")).labels


@pytest.mark.parametrize("index", range(5))
@pytest.mark.parametrize("values", [[], ["c8"], ["zz"], ["01", "02"]])
async def test_missing_or_forged_value_reopens_the_form_with_the_others(driver, index, values):
    field_values = [*RAW_VALUES[:index], values, *RAW_VALUES[index + 1 :]]
    response = await submit_raw_form(driver.host, f"bb:{driver.id}:0::trade", *field_values)
    expected = [[answer] for answer in ANSWERS]
    expected[index] = ["Suggested"] if index > 2 else []
    assert (await response.click_labels("Continue")).defaults == expected
    assert list_deals(driver) == []


async def test_form_opens_from_a_dm(driver):
    read_back = await (await run_in_dm(driver.host, "deal")).submit_form(*ANSWERS)
    await read_back.click_labels("Send the offer")
    assert list_deals(driver) == [DEAL]


async def test_form_from_a_board_is_answered_privately(driver, simulator):
    room = simulator.get_room("labour")
    texts_before = [message.text for message in driver.host.read_channel(room)]
    read_back = await (await driver.host.get_board(room).click_labels("Offer a deal")).submit_form(*ANSWERS)
    await read_back.click_labels("Send the offer")
    assert list_deals(driver) == [DEAL]
    assert [message.text for message in driver.host.read_channel(room)] == texts_before


async def test_deferred_response_has_a_button_that_opens_the_form(driver, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "DEFER_AFTER_SECONDS", 0)
        response = await driver.host.run_command("deal", **{"with": "Birch"})
    assert not isinstance(response, ObservedForm)
    assert (await response.click_labels("Continue")).defaults[0] == ["Birch"]


async def test_member_with_an_open_offer_is_not_offered_again(driver):
    await offer_deal(driver.host, *ANSWERS)
    assert "Birch" not in (await driver.host.run_command("deal")).labels
    assert "already has an offer from you" in await driver.host.run_command("deal", **{"with": "Birch"})


async def test_counter_opens_the_offer_from_the_recipients_side(driver):
    await offer_deal(driver.host, *ANSWERS)
    form = await driver.users[1].direct_messages[-1].click_labels("Counter")
    assert form.defaults == [["Vote Aye on Welfare"], ["2 favours"], ["8 points"], ["6 points"]]
    read_back = await form.submit_form(None, "3 favours")
    assert "**Their offer stays open** until they accept yours" in read_back
    await read_back.click_labels("Send the offer")
    assert list_deals(driver) == [DEAL, OfferDeal(DEAL.theirs, 8, Act(0, moves.GiveFavours(1, 3)), 6)]
    await accept_offer(driver.host)
    assert list_deals(driver) == []


async def test_counter_warns_if_both_offers_could_become_deals(driver):
    await offer_deal(driver.host, *ANSWERS)
    read_back = await (await driver.users[1].direct_messages[-1].click_labels("Counter")).submit_form(
        "Vote No on Disarmament"
    )
    assert "would make a second deal" in read_back
    await read_back.click_labels("Send the offer")
    assert list_deals(driver)[1].mine == Act(1, build_vote(DISARMAMENT, NO))
    await accept_offer(driver.host)
    assert list_deals(driver) == [DEAL]


@pytest.mark.parametrize("command", ["hand", "offers"])
async def test_counter_is_beside_the_offer(driver, command):
    await offer_deal(driver.host, *ANSWERS)
    form = await (await driver.users[1].run_command(command)).click_labels("Counter")
    assert form.defaults[1] == ["2 favours"]


async def test_stale_counter_button_is_refused(driver):
    await offer_deal(driver.host, *ANSWERS)
    route = entry_points.build_counter_route(driver.game.view(1).offers[0])
    assert "no longer open" in await click_route(driver, driver.users[2], route)
    await (await driver.host.run_command("offers")).click_labels("Withdraw it")
    await offer_deal(driver.host, *ANSWERS)
    assert "You cannot counter a closed offer" in await click_route(driver, driver.users[1], route)


async def test_counter_is_kept_if_the_offer_closes_while_the_form_is_open(driver):
    await offer_deal(driver.host, *ANSWERS)
    form = await driver.users[1].direct_messages[-1].click_labels("Counter")
    await (await driver.host.run_command("offers")).click_labels("Withdraw it")
    read_back = await form.submit_form()
    assert "this is a new offer" in read_back
    await read_back.click_labels("Send the offer")
    assert list_deals(driver) == [OfferDeal(DEAL.theirs, 8, DEAL.mine, 6)]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("0201021505", OfferDeal(DEAL.mine, 5, DEAL.theirs, 5)),
        ("0201021500060800", DEAL),
        ("0101151802", OfferDeal(Act(0, DEAL.theirs.deed), 2, Act(1, build_vote(DISARMAMENT, NO)), 2)),
        ("030115030a", OfferDeal(Act(0, DEAL.theirs.deed), 10, Act(1, moves.GiveFavours(0, 3)), 10)),
    ],
)
async def test_last_button_of_a_released_menu_sends_its_offer(driver, answers, expected):
    await click_custom_id(driver.host, f"bb:{driver.id}:0:{answers}:bargain")
    assert list_deals(driver) == [expected]


async def test_half_finished_released_menu_opens_the_form_filled_in(driver):
    form = await click_custom_id(driver.host, f"bb:{driver.id}:0:020102.0:bargain", values=["15"])
    assert form.defaults == [["Birch"], ["2 favours"], ["Support Welfare"], ["Suggested"], ["Suggested"]]

"""The forms for a gift, a threat, the programme and a bluff, through the real bot."""

import pytest

from games.british import Party, moves
from games.british.moves import Act, Promise, Stand
from tests.support.british_driver import WELFARE
from tests.support.british_forms import make_threat, submit_raw_form
from tests.support.confirmations import confirm_move
from tests.support.game_driver import click_custom_id, restart_bot, start_british, start_parlamentarium


@pytest.fixture
async def driver(simulator):
    return await start_british(simulator, 6, 6)


@pytest.fixture
def leader(driver):
    return driver.list_party_users("conservative")[0]


@pytest.fixture
def bluffer(driver):
    return next(user for user in driver.list_party_users("labour") if driver.get_member(user).disclosure == "standard")


def get_view(driver, user):
    return driver.game.view(driver.get_seat(user))


def get_bluff(driver, user):
    bluff = driver.session.state.find_player(user.member.id).bluff
    return bluff and tuple(bluff.cards)


async def test_gift_is_one_form_and_a_confirmation(driver):
    confirmation = await (await driver.host.run_command("favour")).submit_form("Birch", "2 favours")
    assert (confirmation.labels[1:], driver.get_member(driver.host).favours) == (["Change", "Cancel"], 4)
    await confirm_move(confirmation)
    assert [driver.get_member(user).favours for user in driver.users[:2]] == [2, 6]


async def test_select_menu_leads_to_a_button_and_not_to_a_modal(driver, simulator):
    response = await driver.host.get_board(simulator.get_room("labour")).click_labels("Give favours")
    assert response.labels == ["Continue", "Back", "Cancel"]
    assert (await response.click_labels("Continue")).title == "Give favours"


async def test_threat_is_one_form_and_a_read_back(driver):
    await make_threat(driver.host, "Comes out for Welfare", "Play Party Disunity")
    expected = Promise(Act(0, moves.PlayDisunity(WELFARE)), 10, (Stand(Party.LABOUR, WELFARE, True),))
    assert [line.promise for line in driver.get_member(driver.host).sheet] == [expected]


@pytest.mark.parametrize(("answers", "expected_stake"), [("04050205", 5), ("040502002500", 37)])
async def test_last_button_of_a_released_menu_makes_its_threat(driver, answers, expected_stake):
    await click_custom_id(driver.host, f"bb:{driver.id}:0:{answers}:bargain")
    expected = Promise(Act(0, moves.Resign()), expected_stake, (Stand(Party.LABOUR, WELFARE, True),))
    assert [line.promise for line in driver.get_member(driver.host).sheet] == [expected]


async def test_programme_defaults_follow_the_draft_and_then_the_cards(driver, leader):
    view = get_view(driver, leader)
    stands = [attitude > 0 for attitude in view.hand]
    stands[WELFARE] = not stands[WELFARE]
    await leader.run_command("programme set", issue="welfare", stand="for" if stands[WELFARE] else "against")
    await (await leader.run_command("programme set")).submit_form()
    assert get_view(driver, leader).draft == tuple(stands)


async def test_programme_read_back_publishes_the_submitted_draft(driver, leader, simulator):
    form = await leader.run_command("programme set")
    await restart_bot(simulator)
    read_back = await form.submit_form(["For Welfare", "For Rent decontrol"])
    assert "**For Welfare**" in read_back and "**Against Disarmament**" in read_back
    assert "You can publish once" in read_back
    assert read_back.labels == ["Change", "Keep as a draft"]
    for user in driver.list_party_users("conservative")[:4]:
        await user.run_command("party ready")
    form = await read_back.click_labels("Change")
    assert form.defaults == [["For Welfare", "For Rent decontrol"]]
    await (await form.submit_form(["For Welfare"])).click_labels("Publish", "Publish the programme")
    assert driver.house.caucuses[Party.CONSERVATIVE].publication.stands == tuple(i == WELFARE for i in range(7))


async def test_programme_submitted_twice_is_one_move(driver, leader, simulator):
    move_count = simulator.bot.counters["moves"]
    for _ in range(2):
        assert "Your draft is saved" in await submit_raw_form(leader, f"bb:{driver.id}:0::draft", [])
    assert (get_view(driver, leader).draft, simulator.bot.counters["moves"]) == ((False,) * 7, move_count + 1)


async def test_programme_from_another_member_is_refused(driver, leader):
    assert "Leader" in await submit_raw_form(driver.host, f"bb:{driver.id}:0::draft", ["00"])
    assert get_view(driver, leader).draft == (None,) * 7


async def test_programme_route_is_refused_in_another_game(simulator):
    driver = await start_parlamentarium(simulator)
    assert "not one of mine" in await click_custom_id(driver.host, f"bb:{driver.id}:::draft")


async def test_released_programme_menu_saves_its_selection(driver, leader):
    await click_custom_id(leader, f"bb:{driver.id}:0:.0:programme", values=["04", "40"])
    assert get_view(driver, leader).draft == (False, False, True, False, False, False, True)


async def test_bluff_is_two_forms_filled_with_the_true_cards(driver, bluffer):
    form = await bluffer.run_command("bluff")
    assert "Your real cards still score" in form
    form = await (await form.submit_form()).click_labels("Continue")
    assert (list(form.fields), get_bluff(driver, bluffer)) == (
        ["Disarmament", "Nationalization", "Rent decontrol"],
        None,
    )
    await form.submit_form()
    assert get_bluff(driver, bluffer) == get_view(driver, bluffer).hand


async def test_bluff_can_end_after_the_first_form(driver, bluffer):
    form, hand = await bluffer.run_command("bluff"), get_view(driver, bluffer).hand
    option = next(option for option in form.fields["Common Market"]["options"] if not option.get("default"))
    await (await form.submit_form(option["label"])).click_labels("Leave the rest alone")
    assert get_bluff(driver, bluffer) == (int(option["value"], 16) - 4, *hand[1:])


async def test_bluff_refuses_a_value_that_contradicts_the_public_ticks(driver, bluffer):
    keys = [f"{value + 4:02x}" for value in get_view(driver, bluffer).hand]
    keys[-1] = "00" if driver.get_member(bluffer).ticks[-1] else "08"
    custom_id = f"bb:{driver.id}:0:{''.join(keys[:4])}:bluff"
    assert "no longer open" in await submit_raw_form(bluffer, custom_id, *([key] for key in keys[4:]))
    assert get_bluff(driver, bluffer) is None


async def test_application_question_shows_the_price_of_each_party(driver):
    await (await driver.host.run_command("party resign")).click_labels("Resign")
    question = await driver.host.run_command("party apply")
    assert question.text.count("**Seat**") == 2
    assert question.text.count("only if a die shows 5 or 6") == 1


async def test_typed_admission_shows_its_effect_first(driver, leader):
    applicant = driver.list_party_users("labour")[1]
    for move in (moves.Resign(), moves.Apply(Party.CONSERVATIVE)):
        driver.game.play(driver.get_seat(applicant), move, driver.play_time)
    driver.override_game()
    read_back = await leader.run_command("party admit", member=applicant.name)
    assert "chance of winning" in read_back
    assert driver.get_member(applicant).party is None
    await read_back.click_labels("Admit")
    assert driver.get_member(applicant).party is Party.CONSERVATIVE

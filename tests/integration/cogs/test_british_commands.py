"""Every British move, by slash command."""

import pytest

from games.british.model.house import Charge
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from tests.support.british_driver import ISSUES, NATIONALIZATION, WELFARE
from tests.support.confirmations import confirm_move, run_and_confirm
from tests.support.game_driver import (
    can_read,
    fetch_autocomplete_choices,
    get_channel_text,
    get_last_mentioned_names,
    start_british,
)


@pytest.fixture
async def driver(simulator):
    return await start_british(simulator, 6, 6)


async def test_favour_is_transferred_and_announced(driver):
    assert "You give **Birch** 2 favours" in await run_and_confirm(driver.host, "favour", to="Birch", count=2)
    assert [driver.get_member(user).favours for user in driver.users[:2]] == [2, 6]
    assert "**Ash** gives **Birch** 2 favours." in driver.house_text


async def test_player_name_is_resolved_from_any_input_form(driver):
    recipient = driver.users[1]
    for sender, input_text in zip(
        driver.users[2:],
        ["birch", " BIRCH ", "@Birch", '"Birch"', "“birch”", "bi", "\ufeffBirch\u00a0", recipient.member.mention],
        strict=False,
    ):
        assert "You give **Birch**" in await run_and_confirm(sender, "favour", to=input_text)
    assert driver.get_member(recipient).favours == 12


async def test_illegal_move_gets_ephemeral_error_and_changes_no_state(driver):
    state_before, house_text_before = driver.game.dump_json(), driver.house_text
    backbencher = driver.list_party_users("labour")[-1]
    for command, options, expected_reason in [
        ("favour", {"to": "Larch", "count": 5}, "you can give 1 to 4"),
        ("favour", {"to": "Nobody"}, "There is no player called"),
        ("favour", {"to": "<@1>"}, "not playing in this game"),
        ("vote", {"choice": "aye"}, "no ballot open"),
        ("card disunity", {"issue": "d"}, "Type more of it"),
        ("card withdraw", {}, "no Weak Leadership card"),
        ("card patronage", {}, "Only your party's Minister"),
        ("card pass", {}, "not part of The British Party Game"),
        ("motion counter", {}, "nothing to counter"),
        ("party expel", {"member": "Larch"}, "Only the Conservative Leader"),
        ("party apply", {"party": "conservative"}, "resign first"),
        ("programme publish", {}, "Only the Conservative Leader"),
    ]:
        response = await backbencher.run_command(command, **options)
        assert expected_reason in response
        assert response.message.ephemeral
    assert (driver.game.dump_json(), driver.house_text) == (state_before, house_text_before)


async def test_costly_card_requires_confirmation_that_shows_cost(driver):
    rebel = driver.list_party_users("labour")[-1]
    confirmation = await rebel.run_command("card weak-leadership")
    assert "Your expected score: from" in confirmation
    assert driver.get_member(rebel).charge is Charge.HELD
    await confirm_move(confirmation)
    await run_and_confirm(rebel, "card withdraw")
    await run_and_confirm(rebel, "card disunity", issue="nationalisation")
    assert (driver.get_member(rebel).charge, driver.get_member(rebel).disunity) == (
        Charge.WITHDRAWN_EARLY,
        (NATIONALIZATION,),
    )
    assert "Charge withdrawn ×1, Disunity on Nationalization ×1" in rebel.get_board()


async def test_patronage_autocomplete_lists_only_aspirants(driver):
    minister = driver.list_party_users("labour")[0]
    aspirant_names = {user.name for user in driver.list_party_users("labour") if driver.get_member(user).is_aspirant}
    assert set(await fetch_autocomplete_choices(minister, "card patronage", "to")) == aspirant_names
    await run_and_confirm(minister, "card patronage", to=min(aspirant_names))
    assert "with Patronage" in await minister.run_command("who", member=min(aspirant_names))


async def test_division_mentions_voters_and_accepts_buttons_and_commands(driver, simulator):
    labour_users, room = driver.list_party_users("labour"), simulator.get_room("labour")
    await driver.open_first_division()
    assert get_last_mentioned_names(room) == {user.name for user in labour_users}
    await labour_users[0].get_board(room).click_labels("Aye")
    assert f"**Aye 1**: **{labour_users[0].name}**" in labour_users[1].get_board(room)
    assert "already voted" in await labour_users[0].get_board(room).click_labels("No")
    assert "Voting on Common Market" in labour_users[0].get_board()
    for user, input_text in zip(labour_users[1:], ["yes", "AYE", "nay", "abs", None], strict=True):
        await user.run_command(
            "vote", choice=input_text or (await fetch_autocomplete_choices(user, "vote", "choice"))["No"]
        )
    assert "Labour is **for Common Market**: Ayes 3, Noes 2" in driver.house_text


async def test_board_vote_sends_no_rate_limited_request(driver, simulator):
    await driver.open_first_division()
    request_count = len(simulator.env.http_requests)
    await driver.list_party_users("labour")[0].get_board(simulator.get_room("labour")).click_labels("Aye")
    assert [request.path.split("/")[1] for request in simulator.env.http_requests[request_count:]] == ["interactions"]


async def test_tied_division_prompts_minister_for_casting_vote(driver, simulator):
    labour_users, room = driver.list_party_users("labour"), simulator.get_room("labour")
    await driver.open_first_division()
    for user, choice in zip(labour_users, ["Aye", "No"] * 3, strict=True):
        await user.get_board(room).click_labels(choice)
    assert get_last_mentioned_names(room) == {labour_users[0].name}
    await labour_users[0].get_board(room).click_labels("No")
    assert "against Common Market**: Ayes 3, Noes 3, on the Minister's casting vote" in driver.house_text


async def test_labour_motion_changes_order_of_business(driver):
    labour_users = driver.list_party_users("labour")
    await run_and_confirm(labour_users[1], "motion order", first="welfare, Rent")
    for user in labour_users:
        await user.run_command("vote", choice="aye")
    assert "Next division: Welfare" in labour_users[0].get_board()


async def test_room_access_follows_party_membership(driver, simulator):
    labour_users, leader = driver.list_party_users("labour"), driver.list_party_users("conservative")[0]
    defector = labour_users.pop()

    def list_room_access():
        return [
            can_read(defector, room)
            for voice in (False, True)
            for side in ("labour", "conservative")
            for room in simulator.list_rooms(side, is_voice=voice)
        ]

    assert list_room_access() == [True, False] * 2
    await run_and_confirm(defector, "party resign")
    assert list_room_access() == [False, False] * 2
    await run_and_confirm(defector, "party apply", party="conservative")
    assert get_last_mentioned_names(simulator.get_room("conservative")) == {leader.name}
    assert "past talk" in get_channel_text(simulator.get_room("conservative"))
    await run_and_confirm(leader, "party admit", member=defector.name)
    assert list_room_access() == [False, True] * 2
    await run_and_confirm(leader, "party expel", member=defector.name)
    await simulator.advance_time(30)
    await run_and_confirm(defector, "party apply", party="labour")
    assert "past talk" in labour_users[0].get_board(simulator.get_room("labour"))
    for user in labour_users:
        await user.run_command("vote", choice="aye")
    assert list_room_access() == [True, False] * 2


async def test_application_can_be_refused_or_withdrawn(driver):
    leader, refused_applicant, withdrawing_applicant = (
        *driver.list_party_users("conservative")[:2],
        driver.list_party_users("labour")[-1],
    )
    for user in (refused_applicant, withdrawing_applicant):
        await run_and_confirm(user, "party resign")
        await run_and_confirm(user, "party apply", party="conservative")
    await run_and_confirm(leader, "party admit", member=refused_applicant.name, refuse=True)
    await run_and_confirm(withdrawing_applicant, "party apply", withdraw=True)
    assert f"turns **{refused_applicant.name}** away" in driver.house_text
    assert "Nobody has applied" in await run_and_confirm(leader, "party admit")


async def test_counter_proposal_expels_leader_and_opens_election(driver, simulator):
    leader, target, successor, *other_users = driver.list_party_users("conservative")
    room = simulator.get_room("conservative")
    await run_and_confirm(leader, "party expel", member=target.name)
    assert "Move to expel the Leader" in target.get_board(room).labels
    await run_and_confirm(target, "motion counter")
    for user in (leader, target, successor, *other_users):
        await user.run_command("vote", choice="aye")
    assert not can_read(leader, room)
    await target.get_board(room).click_labels(successor.name)
    await successor.run_command("vote", choice=successor.member.mention)
    for user in other_users:
        await user.run_command("vote", choice=successor.name.lower())
    assert f"**{successor.name}** is elected Conservative Leader with 5 votes" in driver.house_text


async def test_labour_expels_by_vote(driver):
    labour_users = driver.list_party_users("labour")
    await run_and_confirm(labour_users[0], "motion expel", member=labour_users[-1].name)
    for user in labour_users:
        await user.run_command("vote", choice="aye")
    assert "Your hand: Independent" in await labour_users[-1].run_command("hand")


async def test_programme_draft_is_private_and_publish_warns_of_blanks(driver, simulator):
    conservatives = driver.list_party_users("conservative")
    house_text_before = driver.house_text
    await conservatives[0].run_command("programme set", issue="welfare", stand="for")
    assert driver.house_text == house_text_before
    assert "once most people in your party are ready" in await conservatives[0].run_command("programme publish")
    for user in conservatives[:4]:
        await user.run_command("party ready")
    confirmation = await conservatives[0].run_command("programme publish")
    assert "blank on Common Market" in confirmation
    await confirm_move(confirmation)
    await simulator.advance_time(30)
    assert "programme is settled.**\n> For: Welfare\n" in driver.house_text


async def test_who_shows_only_what_disclosure_card_allows(simulator):
    driver = await start_british(simulator, 12, 0)
    spectator = simulator.add_user("Onlooker")
    for user in driver.users:
        member, hand = driver.get_member(user), driver.game.view(driver.get_seat(user)).hand
        disclosure_line = (await spectator.run_command("who", member=user.name)).text.splitlines()[2]
        if member.disclosure == "standard":
            assert disclosure_line == "**Ticked as for**: " + ", ".join(
                RULEBOOK_SCENARIO.issue_names[issue] for issue in ISSUES if hand[issue] > 0
            )
        elif member.disclosure == "open_book":
            assert f"Welfare {hand[WELFARE]:+}".replace("+0", "0") in disclosure_line
        else:
            assert disclosure_line == "**New Member**: nothing is known of their views."


@pytest.mark.parametrize(
    ("pace", "expected_warnings"),
    [
        ("quick", ["Half time: 15 minutes", "5 minutes", "30 seconds"]),
        ("live", ["Half time: 1 hour", "10 minutes", "1 minute"]),
    ],
)
async def test_clock_posts_warnings_then_forces_settlement(simulator, pace, expected_warnings):
    driver = await start_british(simulator, 1, pace=pace)
    await simulator.advance_time(driver.house.timing.play)
    for channel in (simulator.house, simulator.get_room("labour")):
        warning_lines = [line for line in get_channel_text(channel).splitlines() if line.startswith("⏰")]
        assert warning_lines == [f"⏰ {warning} left to bargain." for warning in expected_warnings]
    assert "The deadline has passed" in driver.house_text
    assert "Aye" in driver.host.get_board(simulator.get_room("labour")).labels


async def test_unexpected_error_returns_reference_id_and_rolls_back_move(driver, monkeypatch, errors_logged):
    with monkeypatch.context() as patch:
        patch.setattr(driver.session.presenter, "report_public_event", lambda *_: 1 / 0)
        response = await run_and_confirm(driver.host, "favour", to="Birch")
    assert "I am sorry" in response
    assert errors_logged.pop().reference in response
    assert driver.get_member(driver.host).favours == 4
    assert "You give" in await run_and_confirm(driver.host, "favour", to="Birch")

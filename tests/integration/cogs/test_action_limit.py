"""The limits on moves and requests keep every game exportable."""

from bot.session.action_limit import AWAITED_ACTION_RESERVE, MAX_ACTIONS_PER_GAME, MAX_ACTIONS_PER_PLAYER
from bot.ui.text import MAX_NAME_LENGTH
from games.british.moves import Act, Choice, OfferDeal, Question, Topic, VoteOn
from games.core.record import TimedMove
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import leave_game, restart_bot, start_british


def test_largest_possible_export_fits_the_upload_limit():
    act = Act(23, VoteOn(Question(Topic.EXPULSION, 23), Choice.ABSTAIN), does=False)
    largest_move = TimedMove(at=99_999_999.999, seat=23, move=OfferDeal(act, 33, act, 33)).model_dump_json()
    name = "\N{GAME DIE}" * MAX_NAME_LENGTH
    longest_line = f"9999:59:59  {name} gives {name} 96 favours.\n".encode()
    action_count = MAX_ACTIONS_PER_GAME + 24 * AWAITED_ACTION_RESERVE
    assert action_count * max(len(largest_move), len(longest_line)) < 9 * 2**20


async def test_player_at_limit_can_still_vote_and_leave(simulator):
    driver = await start_british(simulator)
    _, other_user, limited_user = driver.users
    await driver.open_first_division()
    driver.session.state.get_participant(limited_user.member.id).action_count = MAX_ACTIONS_PER_PLAYER - 1
    await limited_user.run_command("vote", choice="aye")
    await restart_bot(simulator)
    for command, options in [("favour", {"to": "Ash"}), ("game pause", {})]:
        assert f"limit of {MAX_ACTIONS_PER_PLAYER} moves" in await run_and_confirm(limited_user, command, **options)
    assert "You give" in await run_and_confirm(other_user, "favour", to="Ash")
    await simulator.advance_time(90)
    await limited_user.run_command("vote", choice="no")
    assert driver.get_ballot().list_voters(Choice.NO)[-1] == driver.get_seat(limited_user)
    assert "You have left" in await leave_game(limited_user)
    assert "limit" in await limited_user.run_command("game join")


async def test_reserve_for_awaited_moves_is_limited(simulator):
    driver = await start_british(simulator)
    await driver.open_first_division()
    driver.session.state.participants[0].action_count = MAX_ACTIONS_PER_PLAYER + AWAITED_ACTION_RESERVE
    assert "/game leave" in await run_and_confirm(driver.host, "favour", to="Birch")


async def test_game_at_the_limit_finishes(simulator):
    driver = await start_british(simulator, 1, opponents="computer")
    driver.session.state.action_count = MAX_ACTIONS_PER_GAME
    assert "limit of 20,000 moves" in await run_and_confirm(driver.host, "favour", to="Finchley")
    await driver.finish_game()
    assert driver.game.result is not None

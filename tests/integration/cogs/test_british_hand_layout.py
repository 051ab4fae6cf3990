"""Every British hand starts with a step, keeps the controls that it needs, and fits one message."""

from dataclasses import replace

import pytest

from bot.models.session_state import Stage
from bot.plugin.render_context import RenderContext
from bot.ui import layout
from bot.ui.message_spec import SectionSpec, SelectSpec
from cogs.british.presenter import BritishPresenter
from cogs.british.screens.advance_votes import render_advance_votes
from games.british import BritishGame, BritishSetup, Mode, moves
from games.british.moves import Act
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.core.game import HUMAN, Entrant
from games.core.simulation import simulate_game

PRESENTER = BritishPresenter()
CONTROLS_BY_STEP = {
    "**Vote now**": {"Aye", "No", "Abstain"},
    "**Break the tie**": {"Aye", "No"},
    "**Vote for a new leader.**": {"Vote for"},
    "**Challenge the Leader": {"Move to expel the Leader"},
    "**Write and publish": {"Write the programme", "Publish"},
    "**Answer the offer": {"Accept", "Decline"},
    "**Answer ": {"Admit", "Turn away"},
}


def build_context(game, seat=None):
    view = game.view(seat)
    return RenderContext(view, seat, game.state.entrants, {}, game.move_adapter, Stage.PLAYING, view.house.now, 1.8e9)


def list_labels(spec):
    """Return the label of each button in `spec`, and the placeholder of each select menu."""
    labels = []
    for block in (*(block for container in spec.containers for block in container.blocks), *spec.rows):
        if isinstance(block, SelectSpec):
            labels.append(block.placeholder)
        elif isinstance(block, SectionSpec):
            labels.append(block.button.label)
        elif not isinstance(block, str):
            labels += [button.label for button in block]
    return labels


def assert_fits_below_receipt(spec):
    assert layout.fits_one_message(spec.prepend_text("x" * 400))


def deal_largest_game():
    """Deal 24 human seats with 32-character names, and 10 issues with 40-character names."""
    issues = tuple(
        replace(RULEBOOK_SCENARIO.issues[index % 7], name=f"Issue {index} ".ljust(40, "x")) for index in range(10)
    )
    entrants = [Entrant(name=f"Seat {seat} ".ljust(32, "w"), player=HUMAN) for seat in range(24)]
    scenario = replace(RULEBOOK_SCENARIO, issues=issues)
    setup = BritishSetup(entrants=entrants, parties=(LABOUR,) * 12 + (CONSERVATIVE,) * 12, scenario=scenario)
    return BritishGame.deal_game(setup, "busy")


def build_deal(sender, recipient):
    return moves.OfferDeal(Act(sender, moves.PlayDisunity(8)), 1, Act(recipient, moves.PlayDisunity(9)), 1)


def add_offers_and_promises(game, seat, other_seats):
    """Give `seat` 9 promises of favours, 2 sent offers, and an offer from each of `other_seats`."""
    for index in range(9):
        clauses = tuple(Act(other_seat, moves.PlayDisunity(index)) for other_seat in other_seats[:3])
        game.play(seat, moves.Promise(Act(seat, moves.GiveFavours(other_seats[index], 1)), 1, clauses), 0)
    for other_seat in other_seats:
        game.play(other_seat, build_deal(other_seat, seat), 0)
    for other_seat in other_seats[-2:]:
        game.play(seat, build_deal(seat, other_seat), 0)


def assert_boards_fit(game):
    for side in (None, *game.view(None).house.caucuses):
        assert_fits_below_receipt(PRESENTER.render_board(build_context(game), side))


def test_busiest_leaders_hand_keeps_every_needed_control():
    game = deal_largest_game()
    leader = game.view(None).house.caucuses[CONSERVATIVE].leader
    colleagues = [seat for seat in range(12, 24) if seat != leader]
    for seat in range(11):
        game.play(seat, moves.Resign(), 0)
        game.play(seat, moves.Apply(CONSERVATIVE), 0)
    for seat in colleagues[:7]:
        game.play(seat, moves.Ready(), 0)
    game.play(leader, moves.Draft((True, False) * 5), 0)
    add_offers_and_promises(game, leader, colleagues)
    hand = PRESENTER.render_hand(build_context(game, leader))
    assert_fits_below_receipt(hand)
    assert {
        *("Accept", "Counter", "Decline", "All offers (13)", "Admit", "Turn away", "All applications (11)"),
        *("Write the programme", "Publish", "Ready to settle", "Withhold…", "My promises", "Other moves…"),
    } <= set(list_labels(hand))
    assert layout.fits_one_message(PRESENTER.render_direct_message(build_context(game, leader)))
    assert_boards_fit(game)


def test_busiest_voters_hand_keeps_every_needed_control():
    game = deal_largest_game()
    voter = game.view(None).house.caucuses[LABOUR].leader
    add_offers_and_promises(game, voter, [seat for seat in range(24) if seat != voter])
    game.play(voter, moves.MoveOrder((9, 8)), 0)
    hand = PRESENTER.render_hand(build_context(game, voter))
    assert_fits_below_receipt(hand)
    assert {"Aye", "No", "Abstain", "Accept", "Counter", "Decline", "Ready to settle"} <= set(list_labels(hand))
    assert_boards_fit(game)


def test_busiest_screens_by_post_keep_the_advance_votes():
    game = deal_largest_game()
    voter = game.view(None).house.caucuses[LABOUR].leader
    game.play(voter, moves.SetAdvanceVotes(tuple((issue, moves.Choice.ABSTAIN) for issue in range(9))), 0)
    add_offers_and_promises(game, voter, [seat for seat in range(24) if seat != voter])
    game.play(voter, moves.MoveOrder((9, 8)), 0)
    context, public_context = (replace(build_context(game, seat), is_by_post=True) for seat in (voter, None))
    for spec in (PRESENTER.render_hand(context), PRESENTER.render_board(public_context, LABOUR)):
        assert_fits_below_receipt(spec)
        assert {"Aye", "Advance votes"} <= set(list_labels(spec))
    assert_fits_below_receipt(render_advance_votes(context))


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("seed", ["first", "second"])
def test_awaited_seat_has_a_step_and_its_controls_in_random_games(seed, mode):
    parties = (LABOUR,) * 6 + (CONSERVATIVE,) * 6 if mode is Mode.TEAMS else ()
    entrants = [Entrant(name=f"Seat {seat}", player="random") for seat in range(len(parties) or 6)]
    game = BritishGame.deal_game(BritishSetup(entrants=entrants, parties=parties, mode=mode, minutes=5), seed)
    seen_steps = set()
    for index, _ in enumerate(simulate_game(game)):
        if game.result:
            break
        for seat in {*game.awaited_seats[-2:], index % len(entrants)}:
            hand = PRESENTER.render_hand(build_context(game, seat))
            step = hand.containers[0].blocks[0]
            assert step.removeprefix("🔔 ").startswith("**")
            assert_fits_below_receipt(hand)
            prefix = next((prefix for prefix in CONTROLS_BY_STEP if step.startswith(prefix)), None)
            if prefix:
                seen_steps.add(prefix)
                assert CONTROLS_BY_STEP[prefix] <= set(list_labels(hand))
            elif seat in game.awaited_seats:
                pytest.fail(f"seat {seat} is awaited, but its step is {step!r}")
    assert len(seen_steps) >= 4

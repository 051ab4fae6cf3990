"""Properties of Parlamentarium's screens, over seeded random games."""

import re
from dataclasses import replace
from itertools import product

import pytest

from bot.models.session_state import Stage
from bot.plugin.render_context import RenderContext
from bot.ui import layout
from bot.ui.message_spec import SectionSpec, SelectSpec
from bot.ui.wizard import Wizard
from cogs.parlamentarium.flows import list_move_groups
from cogs.parlamentarium.routes import ParlamentariumRoute
from cogs.parlamentarium.screens import board, hand, move_menu
from games.core.game import Entrant
from games.core.rng import SeededRandom
from games.parlamentarium import ParlamentariumGame, ParlamentariumSetup
from games.parlamentarium.model.info import INFO_DECK
from games.parlamentarium.model.moves import Vote
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import MAX_READINGS, Action
from tests.support.parlamentarium_driver import build_largest_scenario_data, deal_game


def build_context(game, seat):
    return RenderContext(game.view(seat), seat, game.state.entrants, {}, game.move_adapter, Stage.PLAYING, 0, 0)


def iter_random_states(game, seed):
    """Yield an awaited seat before each random move. Votes are mostly No, so that later readings occur."""
    rng = SeededRandom(seed, "moves")
    while game.result is None:
        yield (seat := game.awaited_seats[0])
        choices = game.list_choices(seat)
        game.play(seat, rng.choose_item(choices + choices[-1:] * 3 * (game.state.phase is Phase.VOTE)), 0)


def read_vote_scores(game, seat):
    """Return the scores that the hand of `seat` shows, by its vote and by whether the bill passes."""
    scores = {}
    for block in hand.render_hand(build_context(game, seat)).containers[0].blocks:
        if isinstance(block, SectionSpec):
            for result, score in re.findall(r"(passes|fails), you score \*\*(.+?)\*\*", block.text):
                scores[block.button.label == "Yes", result == "passes"] = int(score.replace("−", "-"))
    return scores


def list_reachable_moves(context, spec):
    """Return the moves that the controls of `spec`, and of the screens that they open, can make."""
    moves = []
    for block in (block for container in spec.containers for block in container.blocks if not isinstance(block, str)):
        if isinstance(block, SelectSpec):
            selections = [(block.route, [option.value]) for option in block.options]
        else:
            selections = [
                (button.route, None) for button in ([block.button] if isinstance(block, SectionSpec) else block)
            ]
        for route, values in selections:
            if route.action == ParlamentariumRoute.PLAY:
                result = move_menu.choose_move(Wizard(route.action, Wizard.parse_answers(route, values)), context)
                moves += list_reachable_moves(context, result) if hasattr(result, "containers") else [result]
    return moves


def test_vote_screen_shows_the_score_that_the_game_gives():
    covered_cases = set()
    for seed in map(str, range(12)):
        game = deal_game(2 + int(seed) % 3, seed)
        seats = range(len(game.state.entrants))
        for _ in iter_random_states(game, seed):
            if game.state.phase is not Phase.VOTE or game.state.votes:
                continue
            # Random play seldom blackmails one seat in two readings.
            game.state.table.members[0].blackmail += (Action.BLACKMAIL_YES,)
            shown_scores = [read_vote_scores(game, seat) for seat in seats]
            for votes in product((True, False), repeat=len(seats)):
                copy = game.load_json(game.dump_json())
                for seat in seats:
                    copy.play(seat, Vote(game.state.prompt, votes[seat]), 0)
                tally = copy.state.table.tallies[-1]
                actual_scores = copy.scores if copy.result else [None] * len(seats)
                assert [shown_scores[seat].get((votes[seat], tally.passed)) for seat in seats] == actual_scores
                covered_cases |= {
                    (tally.passed, bool(tally.penalties[seat]), bool(game.state.table.members[seat].penalty))
                    for seat in seats
                    if tally.reading == MAX_READINGS
                }
    assert covered_cases == set(product((True, False), repeat=3))


@pytest.mark.parametrize("seat_count", [2, 3, 4])
@pytest.mark.parametrize("extra_card_count", [0, 3, 18])
def test_largest_screens_fit_and_offer_exactly_the_legal_moves(seat_count, extra_card_count):
    entrants = tuple(Entrant(name="_" * 31 + str(seat)) for seat in range(seat_count))
    setup = ParlamentariumSetup(entrants=entrants, scenario=build_largest_scenario_data())
    game = ParlamentariumGame.deal_game(setup, seed := f"{seat_count}/{extra_card_count}")
    game.state.table.members[0].face_down += tuple(dict.fromkeys(INFO_DECK))[:extra_card_count]
    for seat in iter_random_states(game, seed):
        context = replace(build_context(game, seat), is_by_post=True, standing_order="block")
        for spec in (hand.render_hand(context), hand.render_direct_message(context)):
            assert layout.fits_one_message(spec.prepend_text("r" * hand.RESERVED_TEXT_LENGTH))
            expected_moves = {move for group in list_move_groups(context) for move in group.moves}
            assert set(list_reachable_moves(context, spec)) == expected_moves
        assert layout.fits_one_message(hand.render_hand(build_context(game, 0)))
        assert layout.fits_one_message(board.render_board(build_context(game, None)))

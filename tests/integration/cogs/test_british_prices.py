"""The prices in British confirmations, compared with what each move then does."""

import re
from collections import Counter
from dataclasses import replace
from typing import get_args

import pytest

from bot.models.session_state import Stage
from bot.plugin.render_context import RenderContext
from cogs.british.formatting.odds import format_probability
from cogs.british.formatting.prices import describe_application_price
from cogs.british.screens.confirmations import (
    FREE_MOVE_TYPES,
    PRICED_MOVE_BUILDERS,
    build_confirmation,
    format_receipt,
)
from games.british import Mode, moves
from games.british.analysis.forecast import compute_forecast
from games.british.computer.players import choose_random_move
from games.british.model.house import Phase
from games.british.model.sheets import CANCELLED
from games.british.rules.promise_resolution import get_question
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Constituency, compute_conflict_swing
from games.british.scoring.scores import compute_office_points, compute_result
from games.core.rng import SeededRandom
from i18n.formatting import format_signed
from tests.support.british_driver import ABSTAIN, AYE, MARKET, NO, WELFARE, BritishDriver, build_vote, parse_stands
from tests.support.game_driver import start_british

ELECTION_MOVE_TYPES = (
    moves.Expel,
    moves.MoveExpulsion,
    moves.Resign,
    moves.Apply,
    moves.PlayWeakLeadership,
    moves.WithdrawCharge,
    moves.PlayDisunity,
    moves.Publish,
)


def build_context(player):
    game = player.driver.game
    entrants = game.state.entrants
    return RenderContext(player.view, player.seat, entrants, {}, game.move_adapter, Stage.PLAYING, player.driver.now, 0)


def get_price(player, move):
    return build_confirmation(build_context(player), move).text


def parse_number(text):
    return float(text.replace("−", "-"))


def compute_pool_swing(house, party):
    size = house.caucuses[party].size
    return sum(
        count * compute_conflict_swing(card, party, size) for card, count in house.count_pool_cards(party).items()
    )


def compute_scores(game):
    """Return the scores of an election held now, with each unsettled stand against."""
    return compute_result(game.state.sittings, game.state.initial_lead, "election").totals


def complete_move(player, move):
    """Play the steps by which `move`, already made, takes effect. Return False if other business comes first."""
    driver = player.driver
    match move:
        case moves.Expel() | moves.Publish():
            caucus = driver.conservatives
            if window := caucus.expulsion or caucus.publication:
                if (caucus.expulsion and caucus.publication) or driver.game.deadline < window.until:
                    return False
                driver.advance_time(window.until - driver.now)
        case moves.Apply(party) if party is CONSERVATIVE:
            if driver.conservatives.is_leader_suspended:
                return False
            driver.get_leader(party).play_move(moves.Admit(player.seat))
        case moves.Apply() | moves.MoveExpulsion():
            caucus = driver.house.caucuses[player.party or LABOUR]
            if caucus.waiting or not caucus.ballot or caucus.ballot.motion.mover != player.seat:
                return False
            # A price cannot depend on individual votes, which are unknown when it is shown.
            terms = [term for member in driver.house.members for line in member.sheet for term in line.terms]
            if any(isinstance(term, moves.Act) and get_question(term) == caucus.ballot.question for term in terms):
                return False
            driver.cast_awaited_votes(caucus.party, AYE)
    return True


def assert_election_price_matches(price, view_before, view_after, move):
    party = view_before.me.party or move.party
    if not isinstance(move, moves.PlayDisunity | moves.Publish):
        match = re.search(r"([\d.]+)% of voters swing (away from|to)", price)
        shown_swing = round(100 * float(match[1])) * (1 if match[2] == "to" else -1) if match else 0
        assert shown_swing == compute_pool_swing(view_after.house, party) - compute_pool_swing(view_before.house, party)
    forecast = compute_forecast(view_after, compute_forecast(view_before).assumed_stands)
    shown_probability = re.search(r"chance of winning.*\*\*(.+)\*\*", price)[1]
    assert shown_probability == format_probability(forecast.win_probabilities[party])
    if match := re.search(r"chance of keeping your seat.*\*\*(.+)\*\*", price.partition("challenge")[0]):
        assert match[1] == format_probability(forecast.reelection_probability)
    shown_score = re.search(r"expect(?:ed| to) score.*\*\*(.+)\*\*", price)[1]
    assert parse_number(shown_score) == pytest.approx(forecast.expected_score, abs=0.051)


def play_and_check_price(player, move):
    """Make `move` with its full effect, and return whether its confirmation was compared with that effect."""
    driver, context = player.driver, build_context(player)
    view, confirmation = context.view, build_confirmation(context, move)
    assert format_receipt(context, move).endswith(".")
    player.play_move(move)
    if not (confirmation and complete_move(player, move)):
        return False
    price = confirmation.text
    assert confirmation.title
    if isinstance(move, moves.Resign):
        cancelled_counts = [[line.status for line in me.sheet].count(CANCELLED) for me in (view.me, player.member)]
        assert price.count("is cancelled. You lose no points") == cancelled_counts[1] - cancelled_counts[0]
    if isinstance(move, ELECTION_MOVE_TYPES):
        assert_election_price_matches(price, view, player.view, move)
    elif isinstance(move, moves.GivePatronage):
        expected_points = compute_office_points(driver.house.members[move.to])
        assert tuple(map(parse_number, re.findall(r"\*\*(\S+)\*\* points", price))) == expected_points
    elif isinstance(move, moves.AnswerOffer):
        assert f"you lose **{player.member.sheet[-1].promise.stake} point" in price
    return True


def test_every_move_type_is_either_priced_or_free():
    assert Counter([*PRICED_MOVE_BUILDERS, *FREE_MOVE_TYPES]) == Counter(get_args(get_args(moves.Move)[0]))


def test_prices_match_effects_in_random_games():
    checked_types = set()
    for seed in range(8):
        mode = Mode.SUCCESSION if seed % 4 == 3 else Mode.TEAMS
        driver = BritishDriver(seed=str(seed), mode=mode, minutes=10, revision=1 if seed == 2 else 2)
        rng = SeededRandom(str(seed), "prices")
        for player in driver.seats:
            player.member.constituency = Constituency(10, falls_to=rng.choose_item([None, 1, 2]))
        while driver.house.phase is not Phase.OVER:
            player = driver.seats[rng.choose_item([*driver.game.awaited_seats, *range(len(driver.seats))])]
            if (move := choose_random_move(player.view, rng)) and play_and_check_price(player, move):
                checked_types.add(type(move))
            driver.advance_time(4)
    assert checked_types >= {*ELECTION_MOVE_TYPES, moves.GivePatronage, moves.AnswerOffer}


def test_gift_shows_points_moved_and_promise_kept():
    driver = BritishDriver()
    driver.ben.make_promise(moves.GiveFavours(driver.cat.seat, 3), driver.cat.build_act(moves.Resign()))
    price, scores_before = get_price(driver.ben, moves.GiveFavours(driver.cat.seat, 3)), compute_scores(driver.game)
    driver.ben.give_favours(driver.cat, 3)
    point_count = compute_scores(driver.game)[driver.cat.seat] - scores_before[driver.cat.seat]
    assert f"moves **{point_count:g} points** from your score to **Cat**" in price
    assert "This keeps your promise to give **Cat** 3 favours." in price


def test_expulsion_shows_price_of_successful_challenge():
    driver = BritishDriver()
    baseline = compute_forecast(driver.gus.view)
    challenge_price = get_price(driver.gus, moves.Expel(driver.kim.seat)).partition("If the challenge wins")[2]
    driver.gus.expel_member(driver.kim)
    challenge = build_confirmation(build_context(driver.kim), moves.MoveExpulsion(driver.gus.seat))
    assert (challenge.title, challenge.label) == ("Challenge your Leader?", "Make the challenge")
    assert "**If it fails**, **Kim** is expelled." in challenge.text
    driver.kim.move_expulsion(driver.gus)
    driver.cast_awaited_votes(CONSERVATIVE, AYE)
    expected_score = compute_forecast(driver.gus.view, baseline.assumed_stands).expected_score
    assert challenge_price.endswith(f"to **{format_signed(round(expected_score, 1))}**")


def test_motion_shows_cooldown_after_defeat():
    driver = BritishDriver()
    price = get_price(driver.ben, moves.MoveExpulsion(driver.cat.seat))
    driver.ben.move_expulsion(driver.cat)
    driver.cast_awaited_votes(LABOUR, NO)
    assert "you must wait 2 minutes" in price
    with driver.expect_illegal_move("in 2 minutes"):
        driver.ben.move_expulsion(driver.dan)


def test_resignation_lists_returned_cards_and_cancelled_promises():
    driver = BritishDriver()
    driver.ada.play_move(moves.GivePatronage(driver.ben.seat))
    driver.ben.play_move(moves.PlayDisunity(WELFARE))
    driver.ben.play_move(moves.PlayWeakLeadership())
    driver.ben.make_promise(build_vote(MARKET, AYE))
    price = get_price(driver.ben, moves.Resign())
    assert "you lose your seat and it scores −5 points" in price
    assert "Your office will pay +7.5 at best, down from +25" in price
    assert "stop counting: Disunity on Welfare and Weak Leadership." in price
    assert "You lose your Patronage card." in price
    assert "Your promise to vote Aye on Common Market is cancelled" in price


@pytest.mark.parametrize(
    ("party", "expected_condition", "expected_probability"),
    [(LABOUR, "It is safe", "100%"), (CONSERVATIVE, "only if a die shows 5 or 6", "33%")],
)
def test_application_price_depends_on_party(party, expected_condition, expected_probability):
    driver = BritishDriver()
    driver.ben.resign_from_party()
    price = describe_application_price(build_context(driver.ben), party)
    assert expected_condition in price
    assert f"keeping your seat: **{expected_probability}**" in price
    assert "**Office**: +7.5 points" in price


def test_disunity_says_when_one_card_changes_nothing():
    driver = BritishDriver()
    assert "up from" in get_price(driver.ben, moves.PlayDisunity(WELFARE))
    driver.labour.size = 10
    price = get_price(driver.ben, moves.PlayDisunity(WELFARE))
    assert "up from" not in price
    assert "This card alone changes nothing." in price


def test_prices_show_no_odds_if_forecast_is_disabled():
    driver = BritishDriver(forecast=False)
    driver.mark_party_ready(CONSERVATIVE)
    driver.ben.resign_from_party()
    driver.cat.play_move(moves.PlayWeakLeadership())
    priced_moves = [
        (player, move)
        for player in (driver.ben, driver.cat, driver.gus)
        for move in player.view.list_legal_moves(*ELECTION_MOVE_TYPES)
    ]
    assert {type(move) for _, move in priced_moves} == set(ELECTION_MOVE_TYPES)
    texts = [get_price(player, move) for player, move in priced_moves]
    texts.append(describe_application_price(build_context(driver.ben), CONSERVATIVE))
    assert [text for text in texts if re.search("chance|expect", text)] == []


def test_prices_do_not_depend_on_other_seats_secrets():
    driver = BritishDriver()
    driver.cat.make_promise(moves.GiveFavours(driver.ben.seat, 2), driver.ben.build_act(moves.PlayWeakLeadership()))
    legal_moves = driver.ben.view.list_legal_moves(*PRICED_MOVE_BUILDERS)
    expected_prices = [get_price(driver.ben, move) for move in legal_moves]
    driver.cat.play_move(moves.Withhold(0))
    driver.gus.play_move(moves.Draft(parse_stands("NNNNNNN")))
    driver.game.state.seed = "another seed"
    driver.game.state.sittings[0].hands[driver.ada.seat] = (4,) * 7
    assert [get_price(driver.ben, move) for move in legal_moves] == expected_prices


def test_resignation_that_ends_a_challenge_is_priced_with_the_published_programme():
    driver = BritishDriver()
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.publish_programme("YYYYYYY")
    driver.kim.move_expulsion(driver.gus)
    for player in driver.list_members(CONSERVATIVE)[:-1]:
        player.cast_vote(NO)
    assert driver.lee.view.simulate_move(moves.Resign()).house.caucuses[CONSERVATIVE].stands == (True,) * 7


def test_price_uses_the_hand_in_the_view():
    driver = BritishDriver()
    context = build_context(driver.ben)
    false_hand = tuple(points + (1 if points > 0 else -1) for points in context.view.hand)
    bluff_context = replace(context, view=replace(context.view, hand=false_hand))
    real_price = get_price(driver.ben, moves.Resign())
    driver.ben.set_hand(*false_hand)
    assert build_confirmation(bluff_context, moves.Resign()).text == get_price(driver.ben, moves.Resign()) != real_price


def test_vote_is_confirmed_only_if_it_breaks_a_promise():
    driver = BritishDriver()
    driver.ben.make_promise(build_vote(MARKET, AYE))
    driver.mark_party_ready(LABOUR)
    context, number = build_context(driver.ben), driver.labour.ballot.number
    assert build_confirmation(context, moves.Vote(number, AYE)) is None
    confirmation = build_confirmation(context, moves.Vote(number, NO))
    assert (confirmation.title, confirmation.label) == ("Break your promise?", "Break my promise")
    assert format_receipt(context, moves.Vote(number, NO)) == "You vote No on Common Market."
    assert format_receipt(context, moves.Vote(number, ABSTAIN)) == "You abstain in the ballot on Common Market."


def test_publication_is_final_at_once_only_after_the_deadline():
    driver = BritishDriver()
    driver.mark_party_ready(CONSERVATIVE)
    assert "can challenge you" in get_price(driver.gus, moves.Publish())
    assert "It becomes final <t:30:R>" in format_receipt(build_context(driver.gus), moves.Publish())
    driver.close_bargaining()
    assert "challenge" not in get_price(driver.gus, moves.Publish())
    assert format_receipt(build_context(driver.gus), moves.Publish()) == "Your programme is published, and is final."


@pytest.mark.parametrize(
    ("probability", "expected"),
    [(0, "0%"), (0.004, "under 1%"), (0.68, "68%"), (0.996, "over 99%"), (1 - 1e-15, "100%")],
)
def test_only_a_certainty_is_shown_as_0_or_100_percent(probability, expected):
    assert format_probability(probability) == expected


async def test_expulsion_waits_for_confirmation_and_receipt_mentions_challenge(simulator):
    driver = await start_british(simulator, 0, 6)
    leader, target, *_ = driver.list_party_users("conservative")
    confirmation = await leader.run_command("party expel", member=target.name)
    assert "Expel this member?" in confirmation
    assert driver.house.caucuses[CONSERVATIVE].expulsion is None
    assert "unless a member challenges you first" in await confirmation.click_labels("Order the expulsion")
    assert driver.house.caucuses[CONSERVATIVE].expulsion.member == driver.get_seat(target)


async def test_forecast_never_compares_equal_probabilities(simulator):
    driver = await start_british(simulator, 3, 1)
    driver.game.state.initial_lead = -99
    driver.override_game()
    forecast = await driver.host.run_command("forecast")
    assert "Labour's chance of winning the election: **0%**" in forecast
    assert "points to you" in forecast
    assert "rather than" not in forecast

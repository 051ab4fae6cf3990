"""The British forms at the limits: 24 seats, 32-character names, 10 issues and every kind of pledge."""

import random
from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from bot.models.session_state import Stage
from bot.plugin.presenter import BluffRequest
from bot.plugin.render_context import RenderContext
from bot.ui.forms import MAX_FORM_FIELDS, FormSpec
from bot.ui.message_spec import MAX_SELECT_OPTIONS, Route
from bot.ui.wizard import InputRequiredError, Wizard
from cogs.british.flows import entry_points, menus
from cogs.british.flows.bluff import list_possible_values
from cogs.british.flows.promise_parts import DEED_CATEGORIES, SubjectKind
from cogs.british.flows.stakes import compute_suggested_stakes
from cogs.british.routes import BritishRoute
from games.british import BritishGame, BritishScenario, BritishSetup, Mode, Party, moves
from games.british.moves import Act, OfferDeal
from games.core.game import HUMAN, Entrant, UserError

ISSUE_COUNT = 10


def deal_game(mode=Mode.TEAMS, following_issue=1):
    scenario = TypeAdapter(BritishScenario).validate_python(
        {
            "title": "Town council",
            "parties": {
                "labour": {"name": "Green", "leader_title": "Convener", "colour": 0},
                "conservative": {"name": "Reform", "leader_title": "Chair", "colour": 0},
            },
            "issues": [{"name": f"Issue {index}"} for index in range(ISSUE_COUNT)],
            "faction": {"party": "labour", "leading_issue": 0, "following_issue": following_issue},
        }
    )
    parties = tuple(party for party in Party for _ in range(12)) if mode is Mode.TEAMS else ()
    entrants = [Entrant(name=f"{seat:x>32}", player=HUMAN) for seat in range(len(parties) or 12)]
    return BritishGame.deal_game(
        BritishSetup(entrants=entrants, parties=parties, mode=mode, scenario=scenario), "forms"
    )


def run_route(game, seat, route, form_values=None):
    """Return the result of the flow of `route`, or the form or message that it asks for."""
    context = RenderContext(
        game.view(seat), seat, game.state.setup.entrants, {}, game.move_adapter, Stage.PLAYING, 0, 0
    )
    wizard = Wizard(route.action, Wizard.parse_answers(route, None), "ffff", form_values=form_values)
    try:
        return menus.FLOWS[route.action](wizard, context)
    except InputRequiredError as request:
        return request.spec


def submit_keys(game, seat, form, keys):
    return run_route(game, seat, form.route, {f"{index}": [f"{key:02x}"] for index, key in enumerate(keys)})


def draw_pledge(rng, seat, seat_count):
    category = rng.choice(DEED_CATEGORIES)
    subjects = {SubjectKind.ISSUE: range(ISSUE_COUNT), SubjectKind.PARTY: list(Party)}
    deed = rng.choice(category.list_deeds(rng.choice(subjects.get(category.subject_kind, range(seat_count)))))
    if isinstance(deed, moves.GiveFavours):
        deed = replace(deed, count=rng.randint(1, 48))
    return Act(seat, deed, rng.random() < 0.7)


def assert_lists_every_option(form):
    assert len(form.fields) + bool(form.text) <= MAX_FORM_FIELDS
    for field in form.fields:
        visible_options = field.list_visible_options()
        assert 1 <= len(visible_options) <= MAX_SELECT_OPTIONS
        assert sum(option.is_listed for option in field.options) <= MAX_SELECT_OPTIONS


@pytest.mark.parametrize("route", [BritishRoute.DEAL_FORM, BritishRoute.THREAT, BritishRoute.FAVOUR])
@pytest.mark.parametrize("seat", [0, 23])
def test_form_fits_discords_limits(route, seat):
    assert_lists_every_option(run_route(deal_game(), seat, Route(route)))


@pytest.mark.parametrize("mode", Mode)
def test_unchanged_counter_mirrors_any_legal_offer(mode):
    rng, game, offer_count = random.Random(13), deal_game(mode), 0
    seat_count = len(game.view(None).house.members)
    while offer_count < 60:
        sender, recipient = rng.sample(range(seat_count), 2)
        own_act, partner_act = (draw_pledge(rng, seat, seat_count) for seat in (sender, recipient))
        deal = OfferDeal(own_act, rng.randint(1, 50), partner_act, rng.randint(1, 50))
        if not game.view(sender).is_legal(deal):
            continue
        offer_count += 1
        game.play(sender, deal, 0)
        form = run_route(game, recipient, entry_points.build_counter_route(game.view(recipient).offers[0]))
        assert_lists_every_option(form)
        read_back = submit_keys(game, recipient, form, [field.default_key for field in form.fields])
        expected = OfferDeal(deal.theirs, deal.their_stake, deal.mine, deal.my_stake)
        assert run_route(game, recipient, read_back.rows[0][0].route) == expected
        game.play(sender, moves.WithdrawOffer(recipient), 0)


@pytest.mark.parametrize("following_issue", [1, 9])
def test_bluff_takes_two_forms_and_obeys_the_faction_rule(following_issue):
    rng, game = random.Random(13), deal_game(following_issue=following_issue)
    seat = next(member.seat for member in game.view(None).house.members if member.disclosure == "new_member")
    view, refusal_count = game.view(seat), 0
    for _ in range(40):
        result = run_route(game, seat, Route(BritishRoute.BLUFF))
        assert "Your real cards still score" in result.fields[0].description
        try:
            for _ in range(2):
                assert isinstance(result, FormSpec)
                assert_lists_every_option(result)
                result = submit_keys(game, seat, result, [rng.choice(field.options).key for field in result.fields])
        except UserError as error:
            assert "Issue 0 and Issue 1 are linked" in str(error)
            refusal_count += 1
            continue
        assert isinstance(result, BluffRequest)
        assert result.cards[following_issue] in list_possible_values(
            view.me, following_issue, result.cards[:1], view.scenario
        )
    assert bool(refusal_count) == (following_issue < MAX_FORM_FIELDS)


def test_suggested_stakes_do_not_depend_on_the_senders_hand():
    rng, view, deal_count = random.Random(13), deal_game().view(0), 0
    while deal_count < 25:
        own_act, partner_act = (draw_pledge(rng, seat, 24) for seat in (0, rng.randrange(1, 24)))
        if view.is_legal(OfferDeal(own_act, 1, partner_act, 1)):
            deal_count += 1
            stakes = [
                compute_suggested_stakes(replace(view, hand=(attitude,) * ISSUE_COUNT), own_act, partner_act)
                for attitude in (-4, 4)
            ]
            assert stakes[0] == stakes[1], (own_act, partner_act)

"""A seat's view after a move that needs a ballot, a decision or a window has taken effect."""

from dataclasses import replace
from functools import partial

from games.british import moves
from games.british.analysis import whips
from games.british.analysis.forecast import compute_base_election
from games.british.model.house import Motion
from games.british.model.sitting import RuleContext
from games.british.moves import Question, Topic
from games.british.rules import ballots, dispatch, membership, programme
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Conflict, Party
from games.british.view import View


def simulate_effect(view: View, move: moves.Move) -> View:
    """Return `view` after `move` has taken full effect, or raise IllegalMove.

    A motion is carried, an application is accepted, and an expulsion or a programme is not challenged.
    """
    view_after = view.simulate_move(move)
    match move:
        case moves.Expel():
            return view_after.simulate_rules(partial(dispatch.run_action, action=_complete_expulsion))
        case moves.Publish() if view_after.house.caucuses[CONSERVATIVE].publication:
            return view_after.simulate_rules(partial(dispatch.run_action, action=_adopt_programme))
        case moves.MoveExpulsion(seat):
            return simulate_expulsion_ballot(view_after, seat, view.me.seat, is_carried=True)
        case moves.Apply(party):
            return simulate_admission(view_after, party)
    return view_after


def simulate_expulsion_ballot(view: View, seat: int, mover: int, *, is_carried: bool) -> View:
    """Return `view` after the ballot on the motion by `mover` to expel `seat`."""
    party = view.house.members[seat].party
    assert party
    return _simulate_ballot(view, Motion(party, Question(Topic.EXPULSION, seat), mover), is_carried=is_carried)


def simulate_admission(view: View, party: Party) -> View:
    """Return `view` after `party` has admitted its seat, which is an Independent."""
    seat = view.me.seat
    if party is LABOUR:
        return _simulate_ballot(view, Motion.create_admission(party, seat), is_carried=True)

    def admit_applicant(context: RuleContext) -> None:
        caucus = context.house.get_caucus(party)
        if caucus.leader is not None and dispatch.is_legal(context, caucus.leader, moves.Admit(seat)):
            dispatch.apply_move(context, caucus.leader, moves.Admit(seat))
        else:
            membership.join_party(context, context.house.members[seat], caucus)

    return view.simulate_rules(admit_applicant)


def compute_card_swing(view: View, party: Party) -> int:
    """Return the swing to `party` from the cards in its pool, in hundredths of a percent."""
    election = compute_base_election(whips.get_houses(view), view.initial_lead)
    return sum(swing.amount for swing in election.swings if swing.party is party and isinstance(swing.cause, Conflict))


def _simulate_ballot(view: View, motion: Motion, *, is_carried: bool) -> View:
    """Return `view` after `motion` is decided in place of any open ballot.

    The ballot has no voters, so it breaks no promise of a vote.
    """

    def decide_motion(context: RuleContext) -> None:
        caucus = context.house.get_caucus(motion.party)
        caucus.waiting = tuple(other for other in caucus.waiting if other != motion)
        ballots.open_ballot(context, caucus, motion)
        assert caucus.ballot
        ballots.decide_motion(context, caucus, replace(caucus.ballot, voters=()), is_carried=is_carried)

    return view.simulate_rules(partial(dispatch.run_action, action=decide_motion))


def _complete_expulsion(context: RuleContext) -> None:
    membership.complete_expulsion(context, context.house.caucuses[CONSERVATIVE])


def _adopt_programme(context: RuleContext) -> None:
    programme.adopt_programme(context, context.house.caucuses[CONSERVATIVE])

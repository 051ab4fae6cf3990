"""The mapping from each event to its message, its destinations and the seats that it mentions."""

from collections.abc import Iterator

from bot.plugin.presenter import ChannelPost, Notification, SecretNotification
from cogs.british.formatting import messages
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.screens import advance_votes, calls, election_results, offers, party_status
from games.british import moves
from games.british.model import events
from games.british.model.house import Phase
from games.british.model.sheets import Status
from games.british.moves import Topic
from games.british.scenario.constants import CONSERVATIVE, Party
from games.british.scenario.setup import Mode
from games.core.game import Event
from storage.destination import HOUSE, Destination, build_room_destination

ALL_DESTINATIONS = (HOUSE, *map(build_room_destination, Party))
REPORTED_MOVES = (
    moves.MoveOrder,
    moves.MoveExpulsion,
    moves.WithdrawApplication,
    moves.TurnAway,
    moves.Apply,
    moves.GiveFavours,
    moves.PlayDisunity,
    moves.PlayWeakLeadership,
    moves.WithdrawCharge,
    moves.GivePatronage,
)
"""The move types that get a post. Every other move is shown on the board or reported by another event."""


def _list_destinations(party: Party | None) -> tuple[Destination, ...]:
    """Return the House and, unless `party` is None, the room of `party`."""
    return (HOUSE, build_room_destination(party)) if party else (HOUSE,)


def report_deal(context: BritishContext) -> Iterator[ChannelPost]:
    """Yield the announcement of the deal, and the opening post of each party's room."""
    view = context.view
    half = next(iter(view.house.caucuses)) if view.mode is Mode.SUCCESSION else None
    yield ChannelPost(messages.describe_deal(initial_lead=view.initial_lead, half=half))
    for party in view.house.caucuses:
        seats = [member.seat for member in view.house.list_members(party)]
        yield ChannelPost(messages.describe_room(party=party), [build_room_destination(party)], seats)


def report_public_event(event: Event, context: BritishContext) -> Iterator[Notification]:
    """Yield the posts that report `event`, given the public `context`."""
    match event:
        case events.MoveMade(seat, party, move) if isinstance(move, REPORTED_MOVES):
            is_motion = isinstance(move, moves.MoveExpulsion | moves.MoveOrder)
            message = messages.describe_move(seat=seat, move=move, remark_index=_get_remark_index(context, seat))
            yield ChannelPost(message, _list_destinations(party if is_motion else None))
            if isinstance(move, moves.TurnAway):
                yield from calls.call_refused_applicant(context, move.member, CONSERVATIVE)
        case events.SheetLineChanged(_, line) if line.status in (Status.OPEN, Status.KEPT, Status.FORFEIT):
            remark_index = _get_remark_index(context, line.promise.pledge.seat)
            yield ChannelPost(
                messages.describe_promise(promise=line.promise, status=line.status, remark_index=remark_index)
            )
        case events.SheetLineChanged(_, line) if reason := line.lapse_reason:
            yield ChannelPost(messages.describe_lapsed_promise(promise=line.promise, reason=reason))
        case events.DebtPaid(seat, recipient, count):
            yield ChannelPost(messages.describe_debt_payment(seat=seat, to=recipient, count=count))
        case events.BallotDecided(ballot, is_carried):
            yield ChannelPost(
                messages.describe_ballot_result(ballot=ballot, carried=is_carried),
                _list_destinations(ballot.motion.party),
            )
            if ballot.question.topic is Topic.ADMISSION and not is_carried:
                yield from calls.call_refused_applicant(context, ballot.question.subject, ballot.motion.party)
        case events.LeaderElected(ballot, leader, by_lot):
            party, count = ballot.motion.party, len(ballot.list_voters(leader))
            message = messages.describe_leader_election(seat=leader, party=party, vote_count=count, by_lot=by_lot)
            yield ChannelPost(message, _list_destinations(party))
            yield from calls.call_new_leader(context, leader, party)
        case events.BallotAbandoned(ballot):
            yield ChannelPost(
                messages.describe_abandoned_ballot(motion=ballot.motion), _list_destinations(ballot.motion.party)
            )
        case events.MotionDropped(motion):
            yield ChannelPost(messages.describe_dropped_motion(motion=motion), _list_destinations(motion.party))
        case events.MemberLeft(seat, party, is_expelled):
            message = messages.describe_member_departure(seat=seat, party=party, expelled=is_expelled)
            yield ChannelPost(message, (build_room_destination(party), HOUSE))
            if is_expelled:
                yield from calls.call_expelled_member(context, seat)
        case events.MemberJoined(seat, party, is_returning):
            message = messages.describe_admission(seat=seat, party=party, returning=is_returning)
            yield ChannelPost(message, _list_destinations(party), calls.list_mention_seats(context, seat))
        case events.ApplicationLapsed(seat):
            yield ChannelPost(messages.describe_lapsed_application(seat=seat))
        case events.ExpulsionOrdered(leader, seat, _):
            yield ChannelPost(
                messages.describe_expulsion_order(leader=leader, seat=seat), _list_destinations(CONSERVATIVE)
            )
        case events.ExpulsionLapsed(seat):
            yield ChannelPost(messages.describe_lapsed_expulsion(seat=seat), _list_destinations(CONSERVATIVE))
        case events.ReadinessChanged(party, is_ready):
            yield ChannelPost(messages.describe_readiness(party=party, ready=is_ready), _list_destinations(party))
        case events.ProgrammePublished(leader, stands, _):
            yield ChannelPost(
                messages.describe_publication(leader=leader, stands=stands), _list_destinations(CONSERVATIVE)
            )
        case events.ProgrammeFell():
            yield ChannelPost(messages.describe_fallen_programme(), _list_destinations(CONSERVATIVE))
        case events.ProgrammeSettled(party, stands):
            yield ChannelPost(messages.describe_settlement(party=party, stands=stands), ALL_DESTINATIONS)
        case events.TimeWarning(remaining_seconds):
            house = context.view.house
            message = messages.describe_time_warning(
                seconds=remaining_seconds,
                is_half_time=2 * remaining_seconds == house.timing.play,
                ends_at=house.ends if context.is_by_post and house.phase is Phase.BARGAINING else None,
            )
            yield ChannelPost(message, ALL_DESTINATIONS)
        case events.PhaseBegan(phase, ends_at):
            parties = party_status.list_unsettled_parties(context.view.house)
            message = messages.describe_phase(phase=phase, ends_at=ends_at, unsettled_parties=parties)
            yield ChannelPost(message, ALL_DESTINATIONS)
        case events.ElectionCounted():
            yield from election_results.report_election(context)


def report_private_event(event: Event, context: BritishContext) -> Iterator[Notification]:
    """Yield the notifications that report the private `event`, given the public `context`."""
    if isinstance(event, events.AdvanceVoteSuspended):
        vote = event.vote
        message = advance_votes.describe_suspended_vote(issue=vote.issue, choice=vote.choice, promise=event.promise)
        # A fallback in the House would reveal the vote. The ballot's prompt calls the member, and the hand explains.
        yield SecretNotification(vote.seat, message)
    else:
        yield from offers.report_private_event(event, context)


def _get_remark_index(context: BritishContext, seat: int) -> int:
    """Return the index that selects a remark for `seat`. It is derived from public state only."""
    return seat + len(context.view.house.members[seat].sheet)

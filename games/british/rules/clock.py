"""The timers and phase transitions of a sitting (rulings 8 and 9)."""

from collections.abc import Callable, Iterator
from functools import partial

from games.british.model import events
from games.british.model.house import Caucus, Phase
from games.british.model.sitting import Answer, RuleContext, Sitting
from games.british.moves import Apply, Question, Topic
from games.british.rules import agenda, ballots, membership, programme, promise_resolution, promises
from games.british.scenario.constants import CONSERVATIVE

Timer = tuple[float, Callable[[RuleContext], None]]


def find_next_timer(sitting: Sitting) -> Timer | None:
    """Return the earliest timer of `sitting`. In a tie, a party's timer precedes the House's."""
    if sitting.house.phase is Phase.OVER:
        return None
    return min(_list_timers(sitting), key=lambda timer: timer[0])


def advance_sitting(context: RuleContext) -> None:
    """Perform every automatic step that follows a move or a timer, until the sitting must wait."""
    house = context.house
    house.now = context.now
    caucuses = house.caucuses.values()
    while True:
        if any(agenda.advance_agenda(context, caucus) for caucus in caucuses):
            continue
        if house.phase in (Phase.BARGAINING, Phase.SETTLEMENT) and all(caucus.is_settled for caucus in caucuses):
            _begin_phase(context, Phase.CLOSING, duration_seconds=house.timing.closing)
        elif house.phase is Phase.BELL and not any(caucus.ballot or caucus.expulsion for caucus in caucuses):
            house.phase = Phase.OVER
        else:
            return


def begin_settlement(context: RuleContext) -> None:
    _begin_phase(context, Phase.SETTLEMENT)
    for caucus in context.house.caucuses.values():
        caucus.pause_until = None
        motions = [motion for motion in caucus.waiting if motion.question.topic is not Topic.ADMISSION]
        ballots.drop_motions(context, caucus, motions)


def extend_deadline(context: RuleContext, seconds: int) -> None:
    """Postpone the deadline or the bell by `seconds`.

    Each warning that is now in the future is rescheduled, except a half-time warning that was already given.
    """
    house = context.house
    half_time_warnings = [
        warning_time + seconds for warning_time in house.warnings[: -len(house.timing.warnings) or None]
    ]
    house.ends += seconds
    if house.phase is Phase.BARGAINING:
        other_warnings = (house.ends - remaining_seconds for remaining_seconds in house.timing.warnings)
        house.warnings = (
            *half_time_warnings,
            *(warning_time for warning_time in other_warnings if warning_time > context.now),
        )


def _begin_bell_phase(context: RuleContext) -> None:
    house = context.house
    _begin_phase(context, Phase.BELL)
    for caucus in house.caucuses.values():
        ballots.drop_motions(context, caucus, list(caucus.waiting))
        for member in house.list_applicants(caucus.party):
            if not caucus.ballot or caucus.ballot.question != Question(Topic.ADMISSION, member.seat):
                member.application = None
                context.emit_event(events.ApplicationLapsed(member.seat))
                if caucus.party is CONSERVATIVE:
                    # It counts as delivered, so that the Leader gains nothing by leaving it unanswered.
                    promise_resolution.judge_delivery(context, member.seat, Apply(CONSERVATIVE))
    for offer in context.sitting.offers:
        promises.close_offer(context, offer, Answer.EXPIRED)


def _begin_phase(context: RuleContext, phase: Phase, duration_seconds: float = 0) -> None:
    house = context.house
    house.phase, house.ends, house.warnings = phase, context.now + duration_seconds, ()
    context.emit_event(events.PhaseBegan(phase, house.ends))


def _emit_time_warning(context: RuleContext) -> None:
    context.house.warnings = context.house.warnings[1:]
    context.emit_event(events.TimeWarning(round(context.house.ends - context.now)))


def _end_pause(context: RuleContext, caucus: Caucus) -> None:
    caucus.pause_until = None


def _expire_cooldowns(context: RuleContext) -> None:
    context.house.cooldowns = tuple(cooldown for cooldown in context.house.cooldowns if cooldown.until > context.now)


def _end_opening(context: RuleContext) -> None:
    context.house.opening_until = None


def _end_offer_cooldown(context: RuleContext, seat: int) -> None:
    del context.sitting.offer_cooldowns[seat]


def _list_timers(sitting: Sitting) -> Iterator[Timer]:
    house = sitting.house
    for caucus in house.caucuses.values():
        for time, action in (
            (caucus.ballot.closes if caucus.ballot else None, ballots.close_ballot),
            (caucus.expulsion.until if caucus.expulsion else None, membership.complete_expulsion),
            (caucus.publication.until if caucus.publication else None, programme.adopt_programme),
            (caucus.publish_by, programme.adopt_programme),
            (caucus.pause_until, _end_pause),
        ):
            if time is not None:
                yield time, partial(action, caucus=caucus)
    for offer in sitting.offers:
        yield offer.expires, partial(promises.close_offer, offer=offer, answer=Answer.EXPIRED)
    for seat, until in sitting.offer_cooldowns.items():
        yield until, partial(_end_offer_cooldown, seat=seat)
    if house.opening_until is not None:
        yield house.opening_until, _end_opening
    for cooldown in house.cooldowns:
        yield cooldown.until, _expire_cooldowns
    for warning in house.warnings:
        yield warning, _emit_time_warning
    if house.phase is Phase.BARGAINING:
        yield house.ends, begin_settlement
    elif house.phase is Phase.CLOSING:
        yield house.ends, _begin_bell_phase

"""A test oracle for promise resolution, which checks its invariants against the history of a game.

It reads public events, final statuses and which moves were legal. It imports nothing from the implementation, and
reads none of its bookkeeping.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from games.british import Party, moves
from games.british.model import events
from games.british.moves import Act, Choice, Outcome, Stand, Topic
from tests.support.british_driver import ISSUES

NO_OPPORTUNITY = "forfeit without an opportunity"
NOT_DELIVERED = "owed or kept without delivery"
SETTLED_TWICE = "one act settled two debts"
DEBT_EVADED = "escaped a debt that could have been met"

OBSTRUCTING_MOVES = {
    moves.GivePatronage: (moves.GivePatronage, moves.Expel, moves.MoveExpulsion),
    moves.Admit: (moves.TurnAway,),
    moves.Expel: (moves.Expel,),
    moves.Apply: (moves.Apply, moves.WithdrawApplication),
    moves.MoveExpulsion: (moves.MoveExpulsion, moves.MoveOrder),
    moves.MoveOrder: (moves.MoveExpulsion, moves.Ready),
}


@dataclass
class Frame:
    """Hold one event, and the House after the step that raised it. A step ends with `event` None."""

    time: float
    event: object
    house: object
    legal_acts: frozenset = frozenset()
    withheld_lines: frozenset = frozenset()


@dataclass
class History:
    """Collect the frames of one sitting."""

    frames: list[Frame] = field(default_factory=list)

    def record_step(self, game, time, step_events):
        house = game.view(None).house
        self.frames += [Frame(time, event, house) for event in step_events]
        acts = {
            Act(term.seat, term.deed)
            for member in house.members
            for line in member.sheet
            if line.status == "open"
            for term in (line.promise.pledge, *line.promise.clauses)
            if isinstance(term, Act) and not isinstance(term.deed, moves.VoteOn | moves.Adopt)
        }
        views = {seat: game.view(seat) for seat in {act.seat for act in acts}}
        legal_acts = frozenset(act for act in acts if is_legal(views[act.seat], act.deed))
        withheld = frozenset((seat, index) for seat, view in views.items() for index in view.withheld_indexes)
        self.frames.append(Frame(time, None, house, legal_acts, withheld))


def is_legal(view, deed):
    if isinstance(deed, moves.MoveOrder):
        return any(view.is_legal(moves.MoveOrder((issue,))) for issue in ISSUES)
    return view.is_legal(deed) or (isinstance(deed, moves.Apply) and view.is_legal(moves.Resign()))


def count_favours_given(event, giver, recipient):
    match event:
        case events.MoveMade(seat, _, moves.GiveFavours(to, count)) | events.DebtPaid(seat, to, count):
            return count if (seat, to) == (giver, recipient) else 0
    return 0


def find_attempt_index(frames, seat, deed):
    """Return the index of the frame in which `seat` makes the move `deed`, or None."""
    favour_count = 0
    for index, frame in enumerate(frames):
        if isinstance(deed, moves.GiveFavours):
            favour_count += count_favours_given(frame.event, seat, deed.to)
            if favour_count >= deed.count:
                return index
        elif isinstance(frame.event, events.MoveMade) and frame.event.seat == seat:
            move = frame.event.move
            if move == deed or type(move) is type(deed) is moves.MoveOrder:
                return index
    return None


def has_taken_effect(event, seat, deed):
    match deed, event:
        case moves.MoveExpulsion(target), events.BallotOpened(ballot):
            return ballot.motion.mover == seat and ballot.question == moves.Question(Topic.EXPULSION, target)
        case moves.MoveOrder(), events.BallotOpened(ballot):
            return ballot.motion.mover == seat and ballot.question.topic is Topic.ORDER
        case moves.Expel(target), events.MemberLeft(departed_seat, _, expelled):
            return expelled and departed_seat == target
        case moves.Apply(Party.LABOUR), events.BallotDecided(ballot):
            return ballot.question == moves.Question(Topic.ADMISSION, seat)
        case moves.Apply(Party.CONSERVATIVE), events.MoveMade(move=moves.Admit(applicant) | moves.TurnAway(applicant)):
            return applicant == seat
        case moves.Apply(Party.CONSERVATIVE), events.ApplicationLapsed(applicant):
            return applicant == seat
    return False


def find_ballots(frames, question):
    """Return the index, ballot and outcome of each count on `question`. A tie has outcome None."""
    counts = []
    for index, frame in enumerate(frames):
        match frame.event:
            case events.BallotDecided(ballot, carried) if ballot.question == question:
                counts.append((index, ballot, carried))
            case events.BallotTied(ballot) if ballot.question == question:
                counts.append((index, ballot, None))
            case events.LeaderElected(ballot, leader) if question.topic is Topic.LEADER:
                if question.subject in ballot.voters:
                    counts.append((index, ballot, leader == question.subject))
    return counts


def find_vote(frames, question, seat):
    """Return the index and ballot of the count that fixes the vote of `seat`, and that vote, or None."""
    counts = find_ballots(frames, question)
    if not counts:
        return None
    index, ballot, _ = counts[0]
    if ballot.caster == seat and seat not in dict(ballot.votes):
        # A silent Minister can still deliver a vote, or a contrary one, on the tie.
        index, ballot, _ = [count for count in counts if count[1].number == ballot.number][-1]
        return index, ballot, ballot.casting_vote or Choice.ABSTAIN
    return index, ballot, dict(ballot.votes).get(seat, Choice.ABSTAIN)


def find_programme_index(frames, party):
    settled = (index for index, frame in enumerate(frames) if isinstance(frame.event, events.ProgrammeSettled))
    return next((index for index in settled if frames[index].event.party is party), None)


def find_delivery_index(frames, term):
    """Return the index of the earliest frame by which `term` can be called true, or None if it never is."""
    match term:
        case Stand(Party.LABOUR, issue, adopted):
            return find_delivery_index(frames, Outcome(moves.Question(Topic.ISSUE, issue), adopted))
        case Stand(party, issue, adopted):
            index = find_programme_index(frames, party)
            return index if index is not None and frames[index].event.stands[issue] == adopted else None
        case Outcome(question, carried):
            decided = [count for count in find_ballots(frames, question) if count[2] is not None][:1]
            return next((index for index, _, outcome in decided if outcome == carried), None)
        case Act(seat, moves.VoteOn(question, choice), does):
            if vote := find_vote(frames, question, seat):
                index, ballot, cast = vote
                if isinstance(cast, int):
                    cast = Choice.AYE if cast == question.subject else Choice.NO
                if seat in ballot.voters and (cast == choice) == does:
                    return index
            return None
        case Act(seat, moves.Adopt(issue, stand), does):
            index = find_delivery_index(frames, Stand(Party.CONSERVATIVE, issue, stand == does))
            is_leader = index is not None and frames[index].house.caucuses[Party.CONSERVATIVE].leader == seat
            return index if is_leader else None
    attempt = find_attempt_index(frames, term.seat, term.deed)
    if not term.does:
        had_power = any(Act(term.seat, term.deed) in frame.legal_acts for frame in frames)
        if isinstance(term.deed, moves.GiveFavours):
            favour_count = sum(count_favours_given(frame.event, term.seat, term.deed.to) for frame in frames)
            had_power = had_power or favour_count > 0
        if isinstance(term.deed, moves.MoveOrder):
            return 0 if attempt is None and had_power else None
        return len(frames) - 1 if attempt is None and had_power else None
    if attempt is None or not isinstance(term.deed, moves.Expel | moves.MoveExpulsion | moves.MoveOrder | moves.Apply):
        return attempt
    effects = (
        index for index in range(attempt, len(frames)) if has_taken_effect(frames[index].event, term.seat, term.deed)
    )
    return next(effects, None)


def find_due_index(frames, promise):
    deliveries = [find_delivery_index(frames, clause) for clause in promise.clauses]
    delivery_indexes = [index for index in deliveries if index is not None]
    if promise.any_clause and deliveries:
        return min(delivery_indexes, default=None)
    return max(delivery_indexes, default=0) if len(delivery_indexes) == len(deliveries) else None


def get_delayed_ballot(frame, seat):
    """Return the ballot that awaits only `seat`, who could end it at will, or None."""
    ballot = frame.house.get_open_ballot(frame.house.members[seat])
    return ballot if ballot and ballot.awaited_seats == [seat] else None


def sum_available_seconds(frames, start_index, act):
    """Sum the time in which `act` was legal from `start_index`, or its member alone delayed a ballot."""
    states = [(index, frame) for index, frame in enumerate(frames) if frame.event is None]
    return sum(
        after.time - before.time
        for (index, before), (_, after) in pairwise(states)
        if (index >= start_index and act in before.legal_acts) or get_delayed_ballot(before, act.seat)
    )


def had_opportunity(frames, due_index, pledge, line_index, window_seconds):
    """Return whether the maker of the broken `pledge` could have kept it."""
    seat, deed = pledge.seat, pledge.deed
    own_moves = [
        frame.event.move for frame in frames if isinstance(frame.event, events.MoveMade) and frame.event.seat == seat
    ]
    if isinstance(deed, moves.VoteOn):
        index, ballot, _ = find_vote(frames, deed.question, seat)
        has_voted = any(isinstance(move, moves.Vote) and move.ballot == ballot.number for move in own_moves)
        return seat in ballot.voters and (has_voted or frames[index].time - frames[0].time >= window_seconds)
    if isinstance(deed, moves.Adopt):
        frame = frames[find_programme_index(frames, Party.CONSERVATIVE)]
        had_time = moves.Publish() in own_moves or frame.time - frames[0].time >= window_seconds
        return had_time and frame.house.caucuses[Party.CONSERVATIVE].leader == seat
    if not pledge.does:
        return find_attempt_index(frames, seat, deed) is not None
    if isinstance(deed, moves.GiveFavours):
        is_withheld = (seat, line_index) in [frame for frame in frames[:-1] if frame.event is None][-1].withheld_lines
        return is_withheld or frames[-1].house.members[seat].favours < deed.count
    if any(isinstance(move, OBSTRUCTING_MOVES.get(type(deed), ())) for move in own_moves):
        return any(pledge in frame.legal_acts for frame in frames)
    # The Leader decides when an application is heard, so the time that it waits counts.
    start = 0 if isinstance(deed, moves.Admit) else due_index
    return sum_available_seconds(frames, start, pledge) >= window_seconds - 1e-6


def was_legal_in_last_window(frames, due_index, pledge, window_seconds):
    """Return whether `pledge` was due and legal, with no ballot open, throughout the last window."""
    end_time = next(
        frame.house.ends for frame in reversed(frames) if frame.house.phase == "closing" or frame is frames[0]
    )
    states = [frame for frame in frames[due_index:] if frame.event is None and frame.time < end_time]
    earlier = [frame for frame in states if frame.time <= end_time - window_seconds]
    last_states = earlier[-1:] + states[len(earlier) :]
    has_no_ballot = all(not caucus.ballot for frame in last_states for caucus in frame.house.caucuses.values())
    return bool(earlier) and has_no_ballot and all(pledge in frame.legal_acts for frame in last_states)


def has_evaded_by_delay(frames, promise, window_seconds):
    """Return whether a card was bought with a vote whose count its seller alone delayed for one window."""
    pledge, is_card = (
        promise.pledge,
        isinstance(promise.pledge.deed, moves.PlayDisunity | moves.PlayWeakLeadership),
    )
    match promise.clauses:
        case [Act(voter, moves.VoteOn(question))] if is_card:
            _, counted_ballot, _ = find_vote(frames, question, voter)
            times = [
                (before.time, after.time)
                for before, after in pairwise(frame for frame in frames if frame.event is None)
                if (ballot := get_delayed_ballot(before, pledge.seat))
                and ballot.number == counted_ballot.number
                and pledge in before.legal_acts
            ]
            is_counted_as_cast = pledge.seat not in dict(counted_ballot.votes)
            return is_counted_as_cast and sum(end - start for start, end in times) >= window_seconds
    return False


def find_double_sales(history):
    """Yield each seller and buyer with two deals that one vote, stand or card kept."""
    house, sales = history.frames[-1].house, []
    for start, frame in enumerate(history.frames):
        if isinstance(frame.event, events.OfferClosed) and frame.event.answer == "accepted":
            for line_frame in history.frames[start + 1 : start + 3]:
                promise, frames = line_frame.event.line.promise, history.frames[start:]
                act, status = (
                    promise.pledge,
                    house.members[promise.pledge.seat].sheet[line_frame.event.line_number - 1].status,
                )
                if status == "kept" and not isinstance(act.deed, moves.GiveFavours):
                    index = find_delivery_index(frames, act)
                    # The frame identifies a ballot or a move. A programme or a sitting's end decides several deeds.
                    subject = act.deed.issue if isinstance(act.deed, moves.Adopt) else act.deed
                    subject = None if isinstance(act.deed, moves.VoteOn) else subject
                    if index is not None:
                        sales.append((act.seat, promise.clauses[0].seat, start + index, subject))
    yield from (first[:2] for first, second in combinations(sales, 2) if first == second)


def find_double_purchases(history):
    """Yield each giver and recipient whose favours bought more than they add up to."""
    lines = [line for member in history.frames[-1].house.members for line in member.sheet]
    prices = {}
    for line in lines:
        match line.status, line.promise.pledge, line.promise.clauses:
            case "kept", Act(giver, moves.GiveFavours(recipient, count), True), [clause]:
                prices[giver, recipient, clause] = count
    for line in lines:
        match line.status, line.promise.clauses:
            case "forfeit", [Act(giver, moves.GiveFavours(recipient, count), True)]:
                if recipient == line.promise.pledge.seat:
                    prices.setdefault((giver, recipient, line.promise.pledge), count)
    totals = Counter()
    for (giver, recipient, _), count in prices.items():
        totals[giver, recipient] += count
    for pair, count in totals.items():
        if count > sum(count_favours_given(frame.event, *pair) for frame in history.frames):
            yield pair


def find_violations(history):
    """Yield the kind of each violation, with the promise or the pair of seats concerned."""
    house = history.frames[-1].house
    window, settled_favours = house.timing.window, Counter()
    for start, frame in enumerate(history.frames):
        if not isinstance(frame.event, events.SheetLineChanged) or frame.event.line.status != "open":
            continue
        frames, promise, line_index = history.frames[start:], frame.event.line.promise, frame.event.line_number - 1
        pledge = promise.pledge
        status, due_index = (
            house.members[pledge.seat].sheet[line_index].status,
            find_due_index(frames, promise),
        )
        is_debt = pledge.does and isinstance(pledge.deed, moves.GiveFavours)
        closing_index = next(
            index
            for index, later_frame in enumerate(frames)
            if isinstance(later_frame.event, events.SheetLineChanged)
            and (later_frame.event.line.promise, later_frame.event.line_number) == (promise, line_index + 1)
            and later_frame.event.line.status != "open"
        )
        if status == "forfeit" and due_index is None:
            yield NOT_DELIVERED, promise
        elif status == "forfeit" and not had_opportunity(frames, due_index, pledge, line_index, window):
            yield NO_OPPORTUNITY, promise
        elif status == "kept":
            # A restraint from moving an order of business ends when the order is fixed.
            is_order = not pledge.does and isinstance(pledge.deed, moves.MoveOrder)
            judged_frames = frames[: closing_index + 1] + frames[-1:] if is_order else frames
            if find_delivery_index(judged_frames, pledge) is None:
                yield NOT_DELIVERED, promise
            if is_debt:
                settled_favours[pledge.seat, pledge.deed.to] += pledge.deed.count
                was_automatic = isinstance(frames[closing_index - 1].event, events.DebtPaid)
                if was_automatic and frames[closing_index - 1].event.seat == pledge.seat and due_index is None:
                    yield NOT_DELIVERED, promise
        elif status == "lapsed" and due_index is not None and pledge.does:
            was_payable = is_debt or was_legal_in_last_window(frames, due_index, pledge, window)
            if (was_payable and not has_uncertain_clause(promise)) or has_evaded_by_delay(frames, promise, window):
                yield DEBT_EVADED, promise
    for pair, count in settled_favours.items():
        if count > sum(count_favours_given(frame.event, *pair) for frame in history.frames):
            yield SETTLED_TWICE, pair
    for pair in (*find_double_sales(history), *find_double_purchases(history)):
        yield SETTLED_TWICE, pair


def has_uncertain_clause(promise):
    """Return whether `find_delivery_index` gives only a necessary condition for one of the clauses."""
    return any(
        isinstance(clause, Act)
        and (not clause.does or isinstance(clause.deed, moves.GiveFavours | moves.Expel | moves.Apply | moves.VoteOn))
        for clause in promise.clauses
    )

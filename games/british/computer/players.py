"""The registry of computer players, and the sincere and random policies."""

from games.british import computer, moves
from games.british.model.house import Ballot, Member
from games.british.moves import Act, Choice, Move, Question, Topic
from games.british.scenario.constants import CONSERVATIVE, MAX_CLAUSES, Party
from games.british.view import View
from games.core.game import ComputerPlayer
from games.core.rng import SeededRandom


def _choose_sincere_response(view: View, rng: SeededRandom) -> Move | None:
    """Return a response that follows the hand, admits every applicant, opposes expulsions and declines offers."""
    if ballot := view.ballot:
        return moves.Vote(ballot.number, _choose_sincere_vote(view, ballot))
    for offer in view.received_offers:
        return moves.AnswerOffer(offer.sender, offer.number, accept=False)
    for applicant in view.house.list_applicants(CONSERVATIVE):
        if view.is_legal(moves.Admit(applicant.seat)):
            return moves.Admit(applicant.seat)
    if view.is_legal(moves.Publish()):
        is_blank = view.draft == view.scenario.blank_stands
        return moves.Draft(tuple(points > 0 for points in view.hand)) if is_blank else moves.Publish()
    return None


def _choose_sincere_vote(view: View, ballot: Ballot) -> Choice | int:
    def compute_agreement(member: Member) -> int:
        ticks = member.ticks or ()
        return sum(points if tick else -points for points, tick in zip(view.hand, ticks, strict=False))

    match ballot.question:
        case Question(Topic.LEADER):
            candidates = [view.house.members[seat] for seat in ballot.voters if seat != view.seat]
            return max(candidates, key=compute_agreement, default=view.me).seat
        case Question(Topic.ISSUE, issue) if view.hand[issue]:
            return Choice.AYE if view.hand[issue] > 0 else Choice.NO
        case Question(Topic.ADMISSION):
            return Choice.AYE
        case Question(Topic.EXPULSION):
            return Choice.NO
    return Choice.ABSTAIN if ballot.caster is None else Choice.NO


def _choose_random_response(view: View, rng: SeededRandom) -> Move | None:
    if rng.draw_one_in(8):
        return None
    legal_moves = view.list_legal_moves(moves.Vote, moves.AnswerOffer, moves.Admit, moves.TurnAway, moves.Publish)
    move = rng.choose_item(legal_moves) if legal_moves else None
    if isinstance(move, moves.AnswerOffer) and not rng.draw_one_in(12):
        return None  # Some offers must stay open, to be withdrawn or to expire.
    if isinstance(move, moves.Publish) and view.draft == view.scenario.blank_stands:
        return _build_random_draft(view, rng)
    return move


def _choose_random_initiative(view: View, rng: SeededRandom) -> Move | None:
    return choose_random_move(view, rng) if rng.draw_one_in(4) else None


def choose_random_move(view: View, rng: SeededRandom) -> Move | None:
    """Return a random legal move, or None if there is none. Each available kind of move is equally likely."""
    own_seat, other_seat = view.me.seat, rng.draw_below(len(view.house.members))
    clauses = tuple(_build_random_clause(view, rng) for _ in range(rng.draw_below(MAX_CLAUSES + 1)))
    own_act, other_act = build_random_act(view, own_seat, rng), build_random_act(view, other_seat, rng)
    generated_moves: list[Move] = [
        moves.Promise(own_act, rng.roll_die(), clauses, any_clause=rng.draw_one_in(2)),
        moves.OfferDeal(own_act, rng.roll_die(), other_act, rng.roll_die()),
        _build_random_draft(view, rng),
    ]
    if view.house.timing.skips_idle_windows:
        # Only games by post have advance votes, and no other game draws these values from `rng`.
        vote = rng.choose_item(view.scenario.issue_indexes), rng.choose_item([*Choice, None])
        generated_moves.append(moves.SetAdvanceVotes((vote,), len(view.me.sheet)))
    moves_by_kind: dict[str, list[Move]] = {}
    for move in (*view.list_legal_moves(), *filter(view.is_legal, generated_moves)):
        moves_by_kind.setdefault(move.kind, []).append(move)
    if not moves_by_kind:
        return None
    move = rng.choose_item(rng.choose_item(list(moves_by_kind.values())))
    if isinstance(move, moves.GiveFavours):
        return moves.GiveFavours(move.to, 1 + rng.draw_below(view.me.favours))
    return move


def build_random_act(view: View, seat: int, rng: SeededRandom) -> Act:
    """Return a random act by `seat`, which may not be legal."""
    other_seat, issue = rng.draw_below(len(view.house.members)), rng.choose_item(view.scenario.issue_indexes)
    deeds: list[moves.Deed] = [
        moves.VoteOn(Question(Topic.ISSUE, issue), rng.choose_item(list(Choice))),
        moves.VoteOn(_build_random_question(view, rng), rng.choose_item(list(Choice))),
        moves.Adopt(issue, rng.draw_one_in(2)),
        moves.Expel(other_seat),
        moves.Admit(other_seat),
        moves.MoveExpulsion(other_seat),
        moves.MoveOrder(),
        moves.PlayDisunity(issue),
        moves.PlayWeakLeadership(),
        moves.WithdrawCharge(),
        moves.GivePatronage(other_seat),
        moves.GiveFavours(other_seat, 1 + rng.draw_below(3)),
        moves.Resign(),
        moves.Apply(rng.choose_item(list(Party))),
    ]
    return Act(seat, rng.choose_item(deeds), does=rng.draw_one_in(2))


def _build_random_question(view: View, rng: SeededRandom) -> Question:
    topic = rng.choose_item([Topic.EXPULSION, Topic.ADMISSION, Topic.LEADER, Topic.ORDER])
    return Question(topic, 0 if topic is Topic.ORDER else rng.draw_below(len(view.house.members)))


def _build_random_clause(view: View, rng: SeededRandom) -> moves.Term:
    if rng.draw_one_in(2):
        return build_random_act(view, rng.draw_below(len(view.house.members)), rng)
    if rng.draw_one_in(2):
        return moves.Stand(
            rng.choose_item(list(Party)), rng.choose_item(view.scenario.issue_indexes), rng.draw_one_in(2)
        )
    return moves.Outcome(_build_random_question(view, rng), rng.draw_one_in(2))


def _build_random_draft(view: View, rng: SeededRandom) -> moves.Draft:
    return moves.Draft(tuple(rng.draw_one_in(2) for _ in view.scenario.issue_indexes))


COMPUTER_PLAYERS: dict[str, ComputerPlayer[View, Move]] = {
    "random": ComputerPlayer(_choose_random_response, _choose_random_initiative),
    "sincere": ComputerPlayer(_choose_sincere_response),
    "computer": ComputerPlayer(computer.choose_response, computer.choose_initiative),
}

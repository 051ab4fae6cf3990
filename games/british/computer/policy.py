"""The top-level policy, which orders a computer player's decisions by priority."""

from games.british.computer import bargaining, crossing, dissent, leadership, pledges, voting
from games.british.computer.promise_model import PromiseModel
from games.british.model.house import House, Phase
from games.british.moves import Move
from games.british.view import View
from games.core.rng import SeededRandom

DEAL_SEARCHES_PER_SITTING = 8
"""The mean number of deal searches in one period of play, while no party is about to settle."""
MIN_SEARCH_INTERVAL_TICKS = 4
"""The mean number of ticks between deal searches when a party is about to settle."""
PARTNERS_PER_SEARCH = 2
"""The number of members sampled for one search, in addition to the seat's leader."""


def choose_response(view: View, rng: SeededRandom) -> Move | None:
    """Return the move of a seat that the game awaits, or None to wait."""
    # An offer may be about the open ballot, so it is answered before the vote is cast.
    for offer in view.received_offers:
        return bargaining.choose_answer(view, offer, rng)
    if ballot := view.ballot:
        return voting.choose_vote(PromiseModel(view), ballot)
    return leadership.choose_admission(view) or leadership.choose_programme_move(view)


def choose_initiative(view: View, rng: SeededRandom) -> Move | None:
    """Return an unprompted move for this tick, or None."""
    phase = view.house.phase
    if phase in (Phase.BELL, Phase.OVER):
        return None
    model = PromiseModel(view)
    if move := pledges.choose_promised_move(model) or bargaining.choose_withdrawal(model):
        return move
    if view.me.party is None:
        return crossing.choose_application(model.baseline)
    if move := dissent.choose_expulsion(model):
        return move
    if phase is Phase.CLOSING:
        return crossing.choose_resignation(model) or dissent.choose_card(model)
    if any(offer.sender == view.seat for offer in view.offers) or not (partners := _sample_partners(view, rng)):
        return None
    return bargaining.choose_offer(model, partners) or (dissent.choose_threat(model) if rng.draw_one_in(3) else None)


def _sample_partners(view: View, rng: SeededRandom) -> list[int]:
    """Return the seats to search for a deal on this tick, if any. Humans are sampled more often than computers."""
    house = view.house
    members = [member for member in house.members if member.party]
    if rng.draw_one_in(_compute_search_interval(house)):
        seats = rng.shuffle_items(member.seat for member in members)[:PARTNERS_PER_SEARCH]
        if view.caucus and view.caucus.leader is not None:
            seats.append(view.caucus.leader)
    elif rng.draw_one_in(MIN_SEARCH_INTERVAL_TICKS):
        seats = rng.shuffle_items(member.seat for member in members if member.is_person)[:PARTNERS_PER_SEARCH]
    else:
        return []
    return [seat for seat in dict.fromkeys(seats) if bargaining.can_offer_to(view, seat)]


def _compute_search_interval(house: House) -> int:
    """Return the mean number of ticks between deal searches."""
    is_settling = any(house.is_ready(party) and not caucus.is_settled for party, caucus in house.caucuses.items())
    if is_settling or house.opening_until is not None or house.phase is Phase.SETTLEMENT:
        return MIN_SEARCH_INTERVAL_TICKS
    return max(
        MIN_SEARCH_INTERVAL_TICKS, round(house.timing.play / house.timing.tick_seconds / DEAL_SEARCHES_PER_SITTING)
    )

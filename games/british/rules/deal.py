"""The deal of each member's cards at the start of a sitting."""

from collections.abc import Sequence
from typing import TypeVar

from games.british.model.house import Caucus, House, Member
from games.british.model.sitting import Hand, Sitting
from games.british.scenario import constants
from games.british.scenario.constants import Disclosure, Party
from games.british.scenario.definition import BritishScenario
from games.british.scenario.setup import BritishSetup
from games.core.game import HUMAN, Entrant
from games.core.rng import SeededRandom

T = TypeVar("T")

OPENING_BALLOT_LENGTHS = 3
"""With no human player to declare readiness, the bargaining lasts this many ballot lengths."""


def draw_initial_lead(seed: str) -> int:
    return SeededRandom(seed, "lead").choose_item(constants.INITIAL_LEADS)


def deal_sitting(
    setup: BritishSetup, entrants: Sequence[Entrant], parties: Sequence[Party], seed: str, now: float
) -> Sitting:
    """Deal each of `entrants` into its entry in `parties`, and start the timers at `now`."""
    deals_by_seat: dict[int, tuple[Member, Hand]] = {}
    caucuses = {}
    for party in Party:
        if seats := [seat for seat, seat_party in enumerate(parties) if seat_party is party]:
            deals_by_seat |= _deal_party(setup.scenario, entrants, party, seats, seed)
            leader = next(seat for seat in seats if deals_by_seat[seat][0].has_led)
            caucuses[party] = Caucus.create_unsettled(party, len(seats), leader, setup.scenario)
    timing = setup.build_timing()
    deadline = now + timing.play
    warnings = tuple(deadline - remaining_seconds for remaining_seconds in (timing.play / 2, *timing.warnings))
    members, hands = zip(*(deals_by_seat[seat] for seat in range(len(parties))), strict=True)
    house = House(list(members), caucuses, timing, deadline, warnings, now, scenario=setup.scenario)
    if not any(member.is_person for member in members):
        house.opening_until = now + OPENING_BALLOT_LENGTHS * timing.ballot
    return Sitting(house, list(hands), setup.scenario.blank_stands)


def _deal_party(
    scenario: BritishScenario, entrants: Sequence[Entrant], party: Party, seats: list[int], seed: str
) -> dict[int, tuple[Member, Hand]]:
    def shuffle_deck(name: str, deck: Sequence[T]) -> list[T]:
        return SeededRandom(seed, f"deal/{party}/{name}").shuffle_items(deck)

    issue_decks = [
        shuffle_deck(f"issue/{issue:d}", scenario.issues[issue][party].cards) for issue in scenario.issue_indexes
    ]
    weightings = shuffle_deck("weighting", constants.WEIGHTING_DECK)
    offices = shuffle_deck("office", constants.OFFICE_DECK[: len(seats)])
    constituencies = shuffle_deck("seat", constants.SEAT_DECK)
    disclosures = shuffle_deck("disclosure", constants.DISCLOSURE_DECK)

    deals_by_seat = {}
    for card_index, seat in enumerate(seats):
        hand = [deck[card_index] for deck in issue_decks]
        if faction := scenario.get_faction(party):
            following_issue, leading_issue = faction.following_issue, faction.leading_issue
            hand[following_issue] = faction.apply_pull(hand[following_issue], hand[leading_issue])
        disclosure = disclosures[card_index]
        member = Member(
            seat=seat,
            name=entrants[seat].name,
            is_person=entrants[seat].player == HUMAN,
            history=(party,),
            weighting=weightings[card_index],
            office=offices[card_index],
            constituency=constituencies[card_index],
            disclosure=disclosure,
            ticks=None if disclosure is Disclosure.NEW_MEMBER else tuple(attitude > 0 for attitude in hand),
            open_book=tuple(hand) if disclosure is Disclosure.OPEN_BOOK else None,
            has_led=offices[card_index] == constants.LEADER_OFFICE_VALUE,
        )
        deals_by_seat[seat] = member, tuple(hand)
    return deals_by_seat

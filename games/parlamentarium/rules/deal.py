"""The deal, the later bills, and the drawing of action cards (rulings 1, 6, 9 and 11)."""

from itertools import combinations

from games.core.rng import SeededRandom
from games.parlamentarium.model.events import ActionDrawn
from games.parlamentarium.model.info import INFO_DECK
from games.parlamentarium.model.state import State
from games.parlamentarium.model.table_state import Member, TableState
from games.parlamentarium.scenario.constants import (
    ACTION_DECK,
    BUDGETS,
    FACTIONS,
    INITIAL_ACTION_COUNT,
    INITIAL_INFO_COUNT,
    POLICIES,
    TOTAL_WEIGHT,
    Bill,
    Policy,
)
from games.parlamentarium.scenario.setup import ParlamentariumSetup

_POLICY_PAIRS = tuple(combinations(POLICIES, 2))
_POLICY_TRIPLES = tuple(combinations(POLICIES, 3))


def create_state(setup: ParlamentariumSetup, seed: str) -> State:
    """Deal the first bill, the factions and the cards for `setup` from `seed`."""
    rng, seat_count = SeededRandom(seed, "deal"), len(setup.entrants)
    # Drawn even when the host names one, so that naming it changes no other card.
    drawn_key = rng.choose_item(setup.scenario.bills).key
    bill = Bill(setup.legislation or drawn_key, rng.choose_item(_POLICY_PAIRS), rng.choose_item(BUDGETS))
    action_deck, info_deck = rng.shuffle_items(ACTION_DECK), rng.shuffle_items(INFO_DECK)
    members = [
        Member(
            faction,
            tuple([action_deck.pop() for _ in range(INITIAL_ACTION_COUNT)]),
            tuple([info_deck.pop() for _ in range(INITIAL_INFO_COUNT)]),
        )
        for faction in rng.shuffle_items(FACTIONS)[:seat_count]
    ]
    table = TableState(
        bill, members, [TOTAL_WEIGHT // seat_count] * seat_count, info_deck, first_seat=rng.draw_below(seat_count)
    )
    return State(setup, seed, list(setup.entrants), table, action_deck)


def list_next_policy_sets(bill: Bill) -> list[tuple[Policy, ...]]:
    """Return the policy sets that the reading after `bill` can have."""
    return [policies for policies in _POLICY_TRIPLES if policies != bill.policies]


def draw_next_bill(bill: Bill, rng: SeededRandom) -> Bill:
    """Draw the bill of the next reading, whose policies and budget both differ from those of `bill`."""
    budgets = [budget for budget in BUDGETS if budget != bill.budget]
    return Bill(bill.legislation, rng.choose_item(list_next_policy_sets(bill)), rng.choose_item(budgets))


def draw_action(state: State, seat: int) -> ActionDrawn:
    """Deal one action card to `seat`. Reshuffle the discards first if the deck is empty."""
    if not state.action_deck:
        state.reshuffles += 1
        state.action_deck = SeededRandom(state.seed, f"actions/{state.reshuffles}").shuffle_items(state.action_discards)
        state.action_discards = []
    card = state.action_deck.pop()
    state.table.members[seat].actions += (card,)
    return ActionDrawn(seat, card)

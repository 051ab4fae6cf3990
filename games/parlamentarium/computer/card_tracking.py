"""One hypothesis of each info card's history, built by replaying the action log as one seat saw it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from games.core.rng import SeededRandom
from games.parlamentarium.model.info import INFO_DECK, LEADERSHIP_CARD, InfoCard, ShiftCard
from games.parlamentarium.model.table_state import ActionLogEntry, Observation, VoteTally
from games.parlamentarium.scenario.constants import INITIAL_INFO_COUNT, Action
from games.parlamentarium.view import View

_DECK_COUNTS = dict(Counter(INFO_DECK))


class InconsistentSampleError(Exception):
    """Report that a sampled card movement contradicts a later observation."""


@dataclass(slots=True, eq=False)
class TrackedCard:
    """Represent a card as an observer tracks it. `face` is None until the observer has seen it."""

    face: InfoCard | None = None
    has_moved: bool = False
    was_held_after_vote: bool = False

    def can_have_face(self, face: InfoCard) -> bool:
        """Return whether the card's history is consistent with `face`."""
        if isinstance(face, ShiftCard):
            return not self.was_held_after_vote
        return not (self.has_moved and face == LEADERSHIP_CARD)


class Trace:
    """Represent one hypothesis of which card is in which hand, with its `likelihood`."""

    def __init__(self, hand_sizes: Iterable[int]) -> None:
        self.face_down = [[TrackedCard() for _ in range(size)] for size in hand_sizes]
        self.face_up: list[list[TrackedCard]] = [[] for _ in self.face_down]
        self.hands_at_votes: list[tuple[VoteTally, list[list[TrackedCard]]]] = []
        """What each seat held at each vote."""
        self.unseen_counts = _DECK_COUNTS.copy()
        self.likelihood = 1.0

    @classmethod
    def from_action_log(cls, view: View, rng: SeededRandom) -> "Trace":
        """Sample a trace from the log in `view`. Raise `InconsistentSampleError` on a contradiction."""
        assert view.hand
        trace = cls([INITIAL_INFO_COUNT] * len(view.members))
        observations = {observation.log_index: observation for observation in view.hand.observations}
        for reading in range(1, view.reading + 1):
            for log_index, entry in enumerate(view.action_log):
                if entry.reading != reading:
                    continue
                if observation := observations.get(log_index):
                    trace._apply_observation(view, observation)
                else:
                    trace._apply_log_entry(entry, rng)
            if reading <= len(view.tallies):
                trace._apply_tally(view.tallies[reading - 1])
        if [len(hand) for hand in trace.face_down] != [member.face_down_count for member in view.members]:
            raise InconsistentSampleError
        trace._match_faces(view.own_member.seat, view.hand.face_down)
        return trace

    @classmethod
    def from_current_state(cls, view: View) -> "Trace":
        """Build a trace from the cards that are visible in `view`, ignoring their history."""
        assert view.hand
        trace = cls(member.face_down_count for member in view.members)
        spent_cards: list[InfoCard] = [shift.card for tally in view.tallies for shift in tally.shifts]
        for face in spent_cards + [face for member in view.members for face in member.face_up]:
            trace.unseen_counts[face] -= 1
        trace._match_faces(view.own_member.seat, view.hand.face_down)
        return trace

    def _apply_observation(self, view: View, observation: Observation) -> None:
        own_seat, other_seat = view.own_member.seat, observation.other
        if observation.action is Action.SHARE:
            self._match_faces(other_seat, observation.held)
        elif observation.held or observation.received:
            given = self._match_faces(own_seat, observation.held)
            received = self._match_faces(other_seat, [observation.received] if observation.received else [])
            self._move_cards(given, own_seat, other_seat)
            self._move_cards(received, other_seat, own_seat)
        else:
            # The trade exchanged nothing. The leadership card never moves, so its holder still has it.
            assert view.hand
            holds_leadership_card = LEADERSHIP_CARD in view.hand.face_down + view.own_member.face_up
            self._match_faces(own_seat if holds_leadership_card else other_seat, [LEADERSHIP_CARD])

    def _apply_log_entry(self, entry: ActionLogEntry, rng: SeededRandom) -> None:
        actor, target = entry.actor, entry.target
        if target is None:
            self.face_down[actor].append(TrackedCard())
        elif entry.revealed:
            self.face_up[target] += self._remove_card(target, entry.revealed)
        elif entry.found_no_card:
            self._match_faces(target, [LEADERSHIP_CARD] * len(self.face_down[target]))
        elif entry.action is Action.LOBBY:
            if not (cards := self._list_movable_cards(target)):
                raise InconsistentSampleError
            self._move_cards([rng.choose_item(cards)], target, actor)
        elif entry.action is Action.TRADE:
            actor_cards, target_cards = self._list_movable_cards(actor), self._list_movable_cards(target)
            if actor_cards and target_cards:
                self._move_cards([rng.choose_item(actor_cards)], actor, target)
                self._move_cards([rng.choose_item(target_cards)], target, actor)

    def _apply_tally(self, tally: VoteTally) -> None:
        for shift in tally.shifts:
            if not shift.was_face_up:
                self._remove_card(shift.seat, shift.card)
        for hand in self.face_down:
            for card in hand:
                if isinstance(card.face, ShiftCard):
                    raise InconsistentSampleError
                card.was_held_after_vote = True
        self.hands_at_votes.append(
            (tally, [face_up + face_down for face_up, face_down in zip(self.face_up, self.face_down, strict=True)])
        )

    def _match_faces(self, seat: int, faces: Iterable[InfoCard]) -> list[TrackedCard]:
        """Return a distinct face-down card of `seat` for each of `faces`."""
        unmatched_cards, matches = self.face_down[seat].copy(), []
        for face in faces:
            card = next((card for card in unmatched_cards if card.face == face), None) or self._assign_face(
                unmatched_cards, face
            )
            unmatched_cards.remove(card)
            matches.append(card)
        return matches

    def _assign_face(self, cards: list[TrackedCard], face: InfoCard) -> TrackedCard:
        unknown_cards = [card for card in cards if card.face is None and card.can_have_face(face)]
        if not unknown_cards or not self.unseen_counts[face]:
            raise InconsistentSampleError
        # A trace that requires a second copy is less likely than one that tracked the first.
        self.likelihood *= len(unknown_cards) * self.unseen_counts[face] / len(INFO_DECK)
        self.unseen_counts[face] -= 1
        # Take the most constrained card, which leaves the others for later observations.
        card = max(unknown_cards, key=lambda card: (card.was_held_after_vote, card.has_moved))
        card.face = face
        return card

    def _remove_card(self, seat: int, face: InfoCard) -> list[TrackedCard]:
        cards = self._match_faces(seat, [face])
        self.face_down[seat].remove(cards[0])
        return cards

    def _list_movable_cards(self, seat: int) -> list[TrackedCard]:
        return [card for card in self.face_down[seat] if card.face != LEADERSHIP_CARD]

    def _move_cards(self, cards: list[TrackedCard], source: int, destination: int) -> None:
        for card in cards:
            card.has_moved = True
            self.face_down[source].remove(card)
            self.face_down[destination].append(card)

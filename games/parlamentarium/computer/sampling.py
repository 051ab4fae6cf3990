"""Sampling of the deals that are consistent with a seat's view, in proportion to their likelihood."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from games.core.rng import SeededRandom
from games.parlamentarium.computer.card_tracking import InconsistentSampleError, Trace, TrackedCard
from games.parlamentarium.computer.opponent_model import get_voter_model
from games.parlamentarium.model.info import InfoCard
from games.parlamentarium.model.scoring import compute_interest
from games.parlamentarium.model.table_state import Member, TableState
from games.parlamentarium.scenario.constants import ROUNDS_PER_READING
from games.parlamentarium.view import View

TRACES_PER_BATCH = 24
MAX_BATCHES = 4
"""If no trace in this many batches is consistent, the action log is ignored."""
CANDIDATES_PER_SAMPLE = 2
"""The candidate deals for each sample, once there are past votes to weight them by."""
_MIN_VOTE_LIKELIHOOD = 0.02
"""No vote has zero likelihood, since a seat's player can be substituted."""

Faces = dict[TrackedCard, InfoCard]


def sample_deals(view: View, rng: SeededRandom, sample_count: int) -> list[tuple[TableState, int]]:
    """Return tables with every info card assigned, each with its share of `sample_count`."""
    traces = _sample_traces(view, rng)
    candidates: list[tuple[Trace, Faces, InfoCard | None]] = []
    likelihoods = []
    candidate_count = sample_count * (CANDIDATES_PER_SAMPLE if view.tallies else 1)
    for index, copies in _resample_indexes([trace.likelihood for trace in traces], candidate_count).items():
        for faces, top_card in _sample_faces(traces[index], rng, copies):
            candidates.append((traces[index], faces, top_card))
            likelihoods.append(_compute_vote_likelihood(view, traces[index], faces))
    return [
        (_build_table(view, *candidates[index]), copies)
        for index, copies in _resample_indexes(likelihoods, sample_count).items()
    ]


def _sample_traces(view: View, rng: SeededRandom) -> list[Trace]:
    traces = []
    for _ in range(MAX_BATCHES):
        for _ in range(TRACES_PER_BATCH):
            with suppress(InconsistentSampleError):
                traces.append(Trace.from_action_log(view, rng))
        if traces:
            return traces
    return [Trace.from_current_state(view)]


def _resample_indexes(likelihoods: Sequence[float], sample_count: int) -> Counter[int]:
    """Count each index in `sample_count` draws from `likelihoods`, by systematic resampling."""
    totals = list(accumulate(likelihoods))
    return Counter(bisect_left(totals, (step + 0.5) * totals[-1] / sample_count) for step in range(sample_count))


def _sample_faces(trace: Trace, rng: SeededRandom, sample_count: int) -> Iterator[tuple[Faces, InfoCard | None]]:
    """Yield `sample_count` assignments of a face to every held card and to the top of the deck."""
    unseen_faces = [face for face, copies in trace.unseen_counts.items() for _ in range(copies)]
    cards = [card for hand in trace.face_down + trace.face_up for card in hand]
    known_faces = {card: card.face for card in cards if card.face}
    unknown_cards = [card for card in cards if not card.face]
    for _ in range(sample_count):
        pool, faces = unseen_faces.copy(), known_faces.copy()
        for card in unknown_cards:
            index = rng.draw_below(len(pool))
            if not card.can_have_face(pool[index]):
                index = rng.choose_item(
                    [pool_index for pool_index, face in enumerate(pool) if card.can_have_face(face)] or [index]
                )
            faces[card] = pool.pop(index)
        yield faces, rng.choose_item(pool) if pool else None


def _compute_vote_likelihood(view: View, trace: Trace, faces: Faces) -> float:
    likelihood = 1.0
    for tally, hands in trace.hands_at_votes:
        for member, hand in zip(view.members, hands, strict=True):
            if member.seat == view.seat or member.seat in tally.silent:
                continue
            interest = compute_interest(
                view.scenario, member.faction, [card.face or faces[card] for card in hand], tally.bill
            )
            yes_probability = get_voter_model(member.player).estimate_yes_probability(
                interest, tally.blackmail[member.seat]
            )
            likelihood *= _MIN_VOTE_LIKELIHOOD + (yes_probability if tally.votes[member.seat] else 1 - yes_probability)
    return likelihood


def _build_table(view: View, trace: Trace, faces: Faces, top_card: InfoCard | None) -> TableState:
    assert view.hand
    members = [
        Member(
            member.faction,
            (),
            view.hand.face_down if member.seat == view.seat else tuple([faces[card] for card in hand]),
            member.face_up,
            member.blackmail,
            member.penalty,
        )
        for member, hand in zip(view.members, trace.face_down, strict=True)
    ]
    weights = [member.weight for member in view.members]
    turns_taken = ROUNDS_PER_READING * len(members) - view.remaining_turns
    return TableState(
        view.bill, members, weights, [top_card] if top_card else [], view.first_seat, view.reading, turns_taken
    )

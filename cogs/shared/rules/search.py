"""Ranking of passages for a player's question."""

import itertools
import math
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from cogs.shared.rules.full_text import FullTextTable, Words, split_words
from cogs.shared.rules.pages import PageType, Passage, load_passages, load_search_words
from cogs.shared.rules.query import Term, Vocabulary

MAX_QUERY_WORDS = 50
"""Bounds the cost of a query, since normalization can expand one character to several words."""
ALTERNATIVE_WEIGHT = 0.8
"""Scales the score of a synonym or a completion."""
ADJACENCY_WEIGHT = 0.3
"""Scales the score of two adjacent query words that are also adjacent in a passage."""
EXACT_TITLE_WEIGHT, EXACT_ALIAS_WEIGHT = 4.0, 2.5
"""Multiples of the best score, for a passage whose title or alias is the query, apart from stop words."""
OTHER_GAME_WEIGHT = 0.3
PAGE_TYPE_WEIGHTS = {PageType.GLOSSARY: 1.0, PageType.GUIDE: 0.9, PageType.RULINGS: 0.8}
MIN_RELATIVE_SCORE = 0.1
"""The fraction of the best score below which a passage is omitted."""
MIN_KNOWN_TERM_FRACTION = 0.5
"""A query with an unknown term is irrelevant unless this fraction of its terms is known without correction."""

Scores = dict[int, float]
"""Scores by index into the passages."""

_build_lock = threading.Lock()


class RulesIndex:
    """Search `passages` by stems, with `synonym_groups` and spelling correction, and without `stop_words`."""

    def __init__(
        self, passages: Sequence[Passage], stop_words: Iterable[str], synonym_groups: Sequence[Sequence[str]]
    ) -> None:
        self._passages = passages
        self._game_kinds = {passage.game_kind for passage in passages if passage.game_kind}
        names = [[split_words(name) for name in (passage.title, *passage.aliases)] for passage in passages]
        rows = [
            (title, tuple(itertools.chain(*aliases)), split_words(passage.text))
            for (title, *aliases), passage in zip(names, passages, strict=True)
        ]
        self._table = FullTextTable(rows)
        self._vocabulary = Vocabulary(
            itertools.chain(self._game_kinds, *itertools.chain(*rows)),
            itertools.chain(*itertools.chain(*names)),
            stop_words,
            synonym_groups,
            self._table.stem_words,
        )
        self._names: defaultdict[Words, list[tuple[int, float]]] = defaultdict(list)
        for passage_index, passage_names in enumerate(names):
            for name_index, name in enumerate(passage_names):
                weight = EXACT_ALIAS_WEIGHT if name_index else EXACT_TITLE_WEIGHT
                self._names[self._vocabulary.stem_words(name)].append((passage_index, weight))

    def search_passages(
        self, query: str, game_kind: str | None = None, *, is_partial: bool = False, is_lenient: bool = False
    ) -> list[Passage]:
        """Return the passages that are relevant to `query`, best first.

        Those of `game_kind` are preferred, unless `query` names another game. If `is_partial`, the last word of
        `query` may be incomplete. If `is_lenient`, `MIN_KNOWN_TERM_FRACTION` does not apply.
        """
        typed_words = split_words(query)[:MAX_QUERY_WORDS]
        words = tuple(map(self._vocabulary.correct_spelling, typed_words))
        completions = self._vocabulary.list_completions(typed_words[-1]) if is_partial and words else []
        if completions:
            words = (*words[:-1], typed_words[-1])
        correction_count = sum(word not in typed_words for word in words)
        game_kind = next((word for word in words if word in self._game_kinds), game_kind)
        if not completions:
            words = tuple(word for word in words if word not in self._game_kinds) or words
        terms = list(self._vocabulary.iter_terms(words[:-1] if completions else words))
        if completions:
            terms.append(Term(words[-1:], completions))

        scores = self._score_terms(terms, correction_count, is_lenient=is_lenient)
        self._add_adjacency_scores(scores, words)
        self._promote_named_passages(scores, words)
        for passage_index in scores:
            passage = self._passages[passage_index]
            scores[passage_index] *= PAGE_TYPE_WEIGHTS[passage.page_type]
            if game_kind and passage.game_kind not in (None, game_kind):
                scores[passage_index] *= OTHER_GAME_WEIGHT
        min_score = MIN_RELATIVE_SCORE * max(scores.values(), default=0)
        ranking = sorted(scores, key=lambda passage_index: (-scores[passage_index], passage_index))
        return [self._passages[passage_index] for passage_index in ranking if scores[passage_index] >= min_score]

    def _score_terms(self, terms: Sequence[Term], correction_count: int, *, is_lenient: bool) -> Scores:
        term_scores = [scores for term in terms if (scores := self._score_term(term))]
        is_mostly_known = len(term_scores) - correction_count >= MIN_KNOWN_TERM_FRACTION * len(terms)
        if not (is_lenient or is_mostly_known or len(term_scores) == len(terms)):
            return {}
        return {
            passage_index: sum(scores.get(passage_index, 0) for scores in term_scores)
            for passage_index in set().union(*term_scores)
        }

    def _score_term(self, term: Term) -> Scores:
        scores = self._table.score_phrase(term.phrase)
        alternative_scores = [self._table.score_phrase(phrase) for phrase in term.alternatives]
        term_idf = self._compute_idf(len(set(scores).union(*alternative_scores)))
        for phrase_scores in alternative_scores:
            # BM25 favours a rare phrase, but an alternative is only as specific as the whole term.
            weight = ALTERNATIVE_WEIGHT * term_idf / self._compute_idf(len(phrase_scores))
            for passage_index, score in phrase_scores.items():
                scores[passage_index] = max(scores.get(passage_index, 0), weight * score)
        return scores

    def _compute_idf(self, match_count: int) -> float:
        return math.log((len(self._passages) + 1) / (match_count + 0.5))

    def _add_adjacency_scores(self, scores: Scores, words: Words) -> None:
        for word_pair in itertools.pairwise(words):
            if not self._vocabulary.stop_words.issuperset(word_pair):
                for passage_index, score in self._table.score_phrase(word_pair).items():
                    if passage_index in scores:
                        scores[passage_index] += ADJACENCY_WEIGHT * score

    def _promote_named_passages(self, scores: Scores, words: Words) -> None:
        """Raise above the rest each passage whose title or alias is `words`, apart from surrounding stop words."""
        stems = self._vocabulary.stem_words(words)
        content_indexes = [index for index, word in enumerate(words) if word not in self._vocabulary.stop_words]
        max_start, min_end = (content_indexes[0], content_indexes[-1] + 1) if content_indexes else (0, len(words))
        weights: dict[int, float] = {}
        for start, end in itertools.product(range(max_start + 1), range(min_end, len(words) + 1)):
            for passage_index, weight in self._names.get(stems[start:end], ()):
                weights[passage_index] = max(weights.get(passage_index, 0), weight)
        best_score = max(scores.values(), default=1)
        for passage_index, weight in weights.items():
            scores[passage_index] = weight * best_score + scores.get(passage_index, 0) / 2


def build_index() -> RulesIndex:
    return RulesIndex(load_passages(), *load_search_words())


_build_cached_index = cache(build_index)


def get_index() -> RulesIndex:
    """Return the process's index. The first call builds it, so call this in a worker thread."""
    with _build_lock:
        return _build_cached_index()

"""Interpretation of a query: spelling correction, completion, stop words and synonyms."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from cogs.shared.rules.full_text import Words, split_words

MIN_CORRECTABLE_LENGTH, MIN_SIMILARITY, MAX_LENGTH_DIFFERENCE = 4, 0.8, 1
MAX_COMPLETIONS = 20


@dataclass(frozen=True, slots=True)
class Term:
    """Hold one `phrase` of a query, and the `alternatives` that also match it."""

    phrase: Words
    alternatives: Sequence[Words]


class Vocabulary:
    """Convert a query to terms, given the `indexed_words` and the `name_words` that occur in titles and aliases."""

    def __init__(
        self,
        indexed_words: Iterable[str],
        name_words: Iterable[str],
        stop_words: Iterable[str],
        synonym_groups: Sequence[Sequence[str]],
        stem_words: Callable[[Sequence[str]], Words],
    ) -> None:
        self._stem_unknown_words = stem_words
        self._name_words = sorted(set(name_words), key=lambda word: (len(word), word))
        self.stop_words = frozenset(split_words(" ".join(stop_words)))
        phrase_groups = [[split_words(synonym) for synonym in group] for group in synonym_groups]
        words = sorted({*indexed_words, *(word for group in phrase_groups for phrase in group for word in phrase)})
        self._stems_by_word = dict(zip(words, stem_words(words), strict=True))
        self._known_stems = set(self._stems_by_word.values())
        self._synonyms: defaultdict[Words, list[Words]] = defaultdict(list)
        for group in phrase_groups:
            for stems in {self.stem_words(phrase) for phrase in group}:
                self._synonyms[stems] += group
        self._max_synonym_length = max(map(len, self._synonyms), default=1)

    def stem_words(self, words: Iterable[str]) -> Words:
        return tuple(self._stems_by_word.get(word) or self._stem_unknown_words([word])[0] for word in words)

    def list_completions(self, prefix: str) -> Sequence[Words]:
        """Return the shortest words of titles and aliases that start with `prefix`, each as a phrase."""
        return [(word,) for word in self._name_words if word.startswith(prefix)][:MAX_COMPLETIONS]

    def correct_spelling(self, word: str) -> str:
        """Return `word`, or if its stem is unknown, a similar known word with the same initial."""
        if (
            len(word) < MIN_CORRECTABLE_LENGTH
            or word in self.stop_words
            or self.stem_words([word])[0] in self._known_stems
        ):
            return word
        candidates = [
            candidate
            for candidate in self._stems_by_word
            if candidate[0] == word[0] and abs(len(candidate) - len(word)) <= MAX_LENGTH_DIFFERENCE
        ]
        return next(iter(difflib.get_close_matches(word, candidates, 1, MIN_SIMILARITY)), word)

    def iter_terms(self, words: Words) -> Iterator[Term]:
        """Yield a term for each of `words` except the stop words. A synonym of several words is one term."""
        stems, start = self.stem_words(words), 0
        while start < len(words):
            max_end = min(len(words), start + self._max_synonym_length)
            end = next((end for end in range(max_end, start, -1) if stems[start:end] in self._synonyms), start + 1)
            if end > start + 1 or words[start] not in self.stop_words:
                yield Term(words[start:end], self._synonyms.get(stems[start:end], ()))
            start = end

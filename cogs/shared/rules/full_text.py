"""A thin wrapper of SQLite's FTS5, which provides stemming and BM25 ranking."""

import re
import sqlite3
import threading
from collections.abc import Iterable, Sequence

from bot.ui.text import normalize_name

Words = tuple[str, ...]

TITLE_WEIGHT, ALIAS_WEIGHT, BODY_WEIGHT = 6.0, 4.0, 1.0

# SQLite numbers the rows of an empty table from 1, so a row index is its rowid minus 1.
_SCHEMA = """
CREATE VIRTUAL TABLE passages USING fts5(
    title,
    aliases,
    body,
    tokenize='porter unicode61'
);
CREATE VIRTUAL TABLE words USING fts5(
    word,
    tokenize='porter unicode61'
);
CREATE VIRTUAL TABLE stems USING fts5vocab('words', 'instance');
"""


def split_words(text: str) -> Words:
    """Return the runs of letters and digits in `text`, without case, accents or apostrophes."""
    return tuple(re.findall(r"[^\W_]+", normalize_name(text).replace("'", "")))


class FullTextTable:
    """Index `rows`, each the words of a title, its aliases and a body, in memory. This class is thread-safe."""

    def __init__(self, rows: Iterable[Sequence[Words]]) -> None:
        self._lock = threading.Lock()
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._connection.executescript(_SCHEMA)
        with self._connection:
            self._connection.executemany(
                "INSERT INTO passages VALUES (?, ?, ?)", ([" ".join(words) for words in row] for row in rows)
            )

    def stem_words(self, words: Sequence[str]) -> Words:
        """Return the stem of each of `words`, as the index stores it."""
        # FTS5 exposes its tokenizer only through a table, so the words are inserted and then rolled back.
        with self._lock:
            try:
                self._connection.executemany("INSERT INTO words VALUES (?)", ((word,) for word in words))
                stems = dict(self._connection.execute("SELECT doc - 1, term FROM stems"))
            finally:
                self._connection.rollback()
        return tuple(stems.get(word_index, word) for word_index, word in enumerate(words))

    def score_phrase(self, words: Words) -> dict[int, float]:
        """Return the BM25 score, by row index, of each row that has the stems of `words` in sequence.

        `words` becomes one FTS5 string, so no part of it is parsed as an operator, a column filter or a prefix.
        """
        phrase = " ".join(words).replace('"', '""').replace("\0", " ")
        with self._lock:
            return dict(
                self._connection.execute(
                    "SELECT rowid - 1, -bm25(passages, ?, ?, ?) FROM passages WHERE passages MATCH ?",
                    (TITLE_WEIGHT, ALIAS_WEIGHT, BODY_WEIGHT, f'"{phrase}"'),
                )
            )

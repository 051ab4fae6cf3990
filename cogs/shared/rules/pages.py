"""Parsing of the players' pages in `docs` into passages, stop words and synonyms.

The parser depends on Markdown structure and not on English words, so a translated page needs no code.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from pathlib import Path

from cogs.shared.rules.markdown import convert_to_discord_markdown
from games.catalogue import GAMES

DOCS_DIRECTORY = Path(__file__).parents[3] / "docs"
KEY_LENGTH = 6
MAX_MERGED_EXCERPT_LENGTH = 600

_ALIAS_LINE_PATTERN = re.compile(r"\s*\*[^*:]+:([^*]+)\*\n\n")
"""An italic first paragraph, such as `*Also: swap, exchange*`."""


class PageType(Enum):
    """Enumerate the types of players' page."""

    GLOSSARY = auto()
    GUIDE = auto()
    RULINGS = auto()


@dataclass(frozen=True, slots=True)
class Passage:
    """Hold a part of a players' page that `/rules` displays alone."""

    game_kind: str | None
    """None if the passage applies to every game."""
    page_type: PageType
    page_title: str
    title: str
    aliases: tuple[str, ...]
    """Other names, which are searched but not displayed."""
    text: str
    part: str = ""
    """The position of an excerpt in its section, such as "2/6"."""

    @property
    def heading(self) -> str:
        return f"{self.title} {self.part}".strip()

    @property
    def label(self) -> str:
        """A name that is unique among all passages."""
        return f"{self.heading} ({self.page_title})"

    @property
    def key(self) -> str:
        """An identifier for component ids, which does not change when other passages are added or removed."""
        return hashlib.sha256(self.label.encode()).hexdigest()[:KEY_LENGTH]


@cache
def load_topics() -> list[Passage]:
    """Return the sections of every game's guide and rulings. Component ids store indexes into the result."""
    topics: list[Passage] = []
    for kind in GAMES:
        topics += _parse_page(f"{kind}.md", kind, PageType.GUIDE)
        topics += (
            replace(section, title="Rulings: " + section.title)
            for section in _parse_page(f"{kind}-rulings.md", kind, PageType.RULINGS)
        )
    return topics


@cache
def load_passages() -> list[Passage]:
    """Return the searchable passages: glossary entries, guide sections and excerpts of the rulings."""
    passages = [*_parse_page("glossary.md", None, PageType.GLOSSARY)]
    for kind in GAMES:
        passages += _parse_page(f"{kind}-glossary.md", kind, PageType.GLOSSARY)
    for topic in load_topics():
        passages += _split_into_excerpts(topic) if topic.page_type is PageType.RULINGS else [topic]
    return passages


@cache
def load_passages_by_key() -> dict[str, Passage]:
    """Return every topic and searchable passage, by `Passage.key`."""
    return {passage.key: passage for passage in (*load_topics(), *load_passages())}


def load_search_words() -> tuple[list[str], list[list[str]]]:
    """Return the stop words and the synonym groups, which are the block quote and the list of their page."""
    lines = (DOCS_DIRECTORY / "search-words.md").read_text("utf-8").splitlines()
    stop_words = [word for line in lines if line.startswith("> ") for word in line[2:].split()]
    return stop_words, [_split_names(line[2:]) for line in lines if line.startswith("- ")]


def _parse_page(filename: str, game_kind: str | None, page_type: PageType) -> Iterator[Passage]:
    """Yield a passage for each third-level heading of a glossary, or each second-level heading of another page."""
    markdown = (DOCS_DIRECTORY / filename).read_text("utf-8")
    page_title = markdown.splitlines()[0].removeprefix("# ").partition(":")[0]
    marker = "###" if page_type is PageType.GLOSSARY else "##"
    for title, body in re.findall(rf"^{marker} ([^\n]+)\n(.*?)(?=^(?:##|{marker}) |\Z)", markdown, re.M | re.S):
        alias_line = _ALIAS_LINE_PATTERN.match(body)
        aliases = tuple(_split_names(alias_line[1])) if alias_line else ()
        text = convert_to_discord_markdown(body[alias_line.end() if alias_line else 0 :])
        yield Passage(game_kind, page_type, page_title, title, aliases, text)


def _split_names(comma_separated_names: str) -> list[str]:
    return [" ".join(name.split()) for name in comma_separated_names.split(",")]


def _split_into_excerpts(section: Passage) -> list[Passage]:
    """Split `section` at each paragraph that starts in bold or would exceed the length limit, but not before a list."""
    texts: list[str] = []
    for paragraph in section.text.split("\n\n"):
        is_short = bool(texts) and len(texts[-1] + paragraph) <= MAX_MERGED_EXCERPT_LENGTH
        if texts and (paragraph.startswith("- ") or (is_short and not paragraph.startswith("**"))):
            texts[-1] += f"\n\n{paragraph}"
        else:
            texts.append(paragraph)
    if len(texts) == 1:
        return [section]
    return [replace(section, part=f"{number}/{len(texts)}", text=text) for number, text in enumerate(texts, 1)]

"""Escaping, sanitizing and matching of text that users supply."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from bot.ui.bidi import ISOLATE_END, ISOLATE_START, isolate_name, isolate_names
from games.core.game import UserError
from i18n import LazyText, gettext, pgettext
from i18n.formatting import format_list

MAX_NAME_LENGTH = 32
COMPUTER_MARK = "🤖"

_MARKDOWN_PATTERN = re.compile(r"[\\*_~|`\[\]<@]|:(?=\S)|(?<=\w)/|^[#>+-]|(?<=^\d)\.|(?<=^\d\d)\.", re.MULTILINE)
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_EMOJI_TAGS = "".join(map(chr, [*range(0xE0061, 0xE007B), 0xE007F]))
_QUOTES = "\"'`«»「」"
_ASCII_PUNCTUATION = str.maketrans("‘’“”„−–", '\'\'"""--')
_MENTION_PATTERN = re.compile(r"<@!?([0-9]{1,20})>")


def escape_markdown(text: str) -> str:
    """Escape `text` so that Discord shows it literally. discord.py's escaper misses links, mentions and lists."""
    return _MARKDOWN_PATTERN.sub(r"\\\g<0>", text)


@lru_cache(maxsize=4096)
def format_bold(name: str) -> str:
    return f"**{isolate_name(escape_markdown(name))}**"


def format_user_error(message: str, names: Iterable[str]) -> str:
    """Convert the plain-text `message` of a `UserError` to Markdown, and isolate any of `names` in it."""
    markup = escape_markdown(isolate_names(message, names))
    # `escape_markdown` covers list numbers of up to two digits, and `message` can begin with a numeric name.
    return re.sub(r"^(\d+)\.", r"\1\\.", markup)


def sanitize_text(text: str, *, keeps_emoji_tags: bool = False) -> str:
    """Return `text` on one line, without control characters, directional marks or lone surrogates.

    With `keeps_emoji_tags`, the tag characters of a flag such as Scotland's are kept.
    """
    allowed_chars = _JOINERS + _EMOJI_TAGS * keeps_emoji_tags
    visible_chars = (
        char
        for char in text
        if char.isspace() or char in allowed_chars or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(visible_chars).split())


def quote_text(text: str) -> str:
    """Return `text` in quotation marks, as plain text that can be echoed in a sentence."""
    return f"“{isolate_name(sanitize_text(text))}”"


def parse_mention(text: str) -> int | None:
    """Return the user id if `text` is exactly one mention."""
    match = _MENTION_PATTERN.fullmatch(text.strip())
    return int(match[1]) if match else None


def strip_markdown(markdown: str) -> str:
    """Convert the bot's own `markdown` to the plain text that Discord would display."""
    return re.sub(r"\\(.)|\*|__|`|^-# |\u200b", lambda match: match[1] or "", markdown, flags=re.MULTILINE)


def count_utf16_units(text: str) -> int:
    """Return the length of `text` in UTF-16 code units, the stricter of the two lengths that Discord might use."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def truncate_text(text: str, max_length: int) -> str:
    """Return `text`, shortened with an ellipsis if it exceeds `max_length` UTF-16 code units."""
    if count_utf16_units(text) <= max_length:
        return text
    prefix = text.encode("utf-16-le", "ignore")[: 2 * (max_length - 1)].decode("utf-16-le", "ignore")
    if prefix.rfind(ISOLATE_START) > prefix.rfind(ISOLATE_END):
        # The truncation is inside an isolated name, so the closing isolate replaces its last character.
        prefix = prefix[:-1] + ("" if prefix.endswith(ISOLATE_START) else ISOLATE_END)
    return prefix + "…"


@lru_cache(maxsize=4096)
def normalize_name(name: str) -> str:
    """Return the comparison form of `name`, which ignores case, accents, repeated spaces and punctuation variants."""
    # Upper case first, so that a dotless i matches its own capital.
    caseless = unicodedata.normalize("NFKD", name.replace(COMPUTER_MARK, "")).upper().casefold()
    decomposed = unicodedata.normalize("NFKD", caseless)
    unmarked = "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Cf"))
    return " ".join(unmarked.translate(_ASCII_PUNCTUATION).split())


def normalize_unquoted_name(name: str) -> str:
    """Return `normalize_name(name)` without surrounding quotation marks or a leading @."""
    return normalize_name(name).strip(_QUOTES + " ").removeprefix("@").strip()


def make_unique_name(display_name: str, used_names: Collection[str]) -> str:
    """Return `display_name` sanitized, and without the `COMPUTER_MARK` that would imitate a computer player.

    Add a numeric suffix if the result is reserved or is in `used_names`.
    """
    sanitized_name = sanitize_text(display_name.replace(COMPUTER_MARK, ""))[:MAX_NAME_LENGTH].strip()
    name = base_name = sanitized_name if normalize_name(sanitized_name) else pgettext("default player name", "Member")
    # A ballot lists this choice beside the players' names.
    reserved_name = pgettext("ballot choice", "Abstain")
    normalized_names, suffix_number = {normalize_name(used_name) for used_name in (*used_names, reserved_name)}, 1
    while normalize_name(name) in normalized_names:
        suffix_number += 1
        name = f"{base_name} ({suffix_number})"
    return name


def find_equal_names(query: str, names: Sequence[str]) -> list[int]:
    """Return the indexes of the `names` that equal `query`, under the strictest normalization that matches any."""
    if query in names:
        return [index for index, name in enumerate(names) if name == query]
    normalized_query = normalize_name(query)
    # A name can have quotation marks of its own, so one pair is removed before all are.
    unquoted_query = (
        normalized_query[1:-1].strip()
        if normalized_query[:1] in _QUOTES and normalized_query[-1:] in _QUOTES
        else normalized_query
    )
    spellings = [
        normalized_query,
        unquoted_query,
        unquoted_query.removeprefix("@").strip(),
        normalize_unquoted_name(query),
    ]
    normalized_names = [normalize_name(name) for name in names]
    for space in (" ", ""):
        for spelling in filter(None, spellings):
            expected = spelling.replace(" ", space)
            if indexes := [
                index for index, name in enumerate(normalized_names) if name.replace(" ", space) == expected
            ]:
                return indexes
    return []


def find_matching_names(query: str, names: Sequence[str]) -> list[int]:
    """Return the indexes of the `names` that equal `query`, or else that start with it, or else that contain it."""
    if indexes := find_equal_names(query, names):
        return indexes
    if not (normalized_query := normalize_unquoted_name(query)):
        return []
    prefix_matches = [index for index, name in enumerate(names) if normalize_name(name).startswith(normalized_query)]
    return prefix_matches or [index for index, name in enumerate(names) if normalized_query in normalize_name(name)]


def resolve_name(query: str, names: Sequence[str], not_found: LazyText) -> int:
    """Return the index of the one item of `names` that `query` matches, or raise `UserError`.

    `not_found` is the error message if none matches. It has the fields `query` and `options`.
    """
    indexes = find_matching_names(query, names)
    if len(indexes) == 1:
        return indexes[0]
    # A label from `RenderContext.seat_labels` is already isolated, and `sanitize_text` undoes that.
    display_names = [isolate_name(sanitize_text(name)) for name in names]
    if indexes:
        options = format_list((display_names[index] for index in indexes), "or")
        raise UserError(
            gettext("{query} could be {options}. Type more of it.", query=quote_text(query), options=options)
        )
    raise UserError(not_found.format(query=quote_text(query), options=format_list(display_names, "or")))

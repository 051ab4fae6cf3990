"""Unicode isolates, which keep a right-to-left name from reordering the text around it."""

import re
from collections.abc import Iterable

ISOLATE_START, ISOLATE_END = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"

# Whole blocks, so that letters newer than the interpreter's Unicode tables are covered.
_RIGHT_TO_LEFT = "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT_PATTERN = re.compile(_RIGHT_TO_LEFT)
_RIGHT_TO_LEFT_WORDS = f"{_RIGHT_TO_LEFT}(?:[ \u200c\u200d]*{_RIGHT_TO_LEFT})*"
_ISOLATED_SPAN = f"{ISOLATE_START}[^{ISOLATE_END}]*{ISOLATE_END}"
_OVERRIDES = re.compile("[\u202a-\u202e\u2066\u2067]")


def has_right_to_left(text: str) -> bool:
    return bool(_RIGHT_TO_LEFT_PATTERN.search(text))


def isolate_name(name: str) -> str:
    """Wrap `name` in isolates if it has a right-to-left character. Any other name is returned unchanged."""
    return f"{ISOLATE_START}{name}{ISOLATE_END}" if has_right_to_left(name) else name


def isolate_names(sentence: str, names: Iterable[str]) -> str:
    """Isolate each of `names` in an English `sentence`, and any other run of right-to-left words.

    This is for text that was assembled from bare names, such as the text of a `UserError`. Spans that are
    already isolated are kept, and directional overrides are removed.
    """
    sentence = _OVERRIDES.sub("", sentence)
    if not has_right_to_left(sentence):
        return sentence
    longest_first = sorted(filter(has_right_to_left, names), key=len, reverse=True)
    name_patterns = [rf"(?<!\w){re.escape(name)}(?!\w)" for name in longest_first]
    pattern = "|".join([f"({_ISOLATED_SPAN})", *name_patterns, _RIGHT_TO_LEFT_WORDS])
    return re.sub(pattern, lambda match: match[1] or isolate_name(match[0]), sentence)

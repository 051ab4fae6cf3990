"""The limits and validation that every game's scenario shares."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import ConfigDict, StringConstraints

MAX_NAME_LENGTH, MAX_DESCRIPTION_LENGTH = 40, 300
SCENARIO_CONFIG = ConfigDict(extra="forbid")
_SINGLE_LINE = r"^[^\x00-\x1f\x7f-\x9f\u2028\u2029]*$"

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH, pattern=_SINGLE_LINE)
]


def find_repeated_name(names: Iterable[str]) -> str | None:
    """Return the first of `names` that equals an earlier one, ignoring case, or None."""
    folded_names = set()
    for name in names:
        if name.casefold() in folded_names:
            return name
        folded_names.add(name.casefold())
    return None

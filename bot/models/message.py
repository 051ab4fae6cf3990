"""A message before it is rendered, as the journal and the outbox hold it. This is a stored format."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Message:
    """Represent text for players as the `key` of its renderer and that renderer's JSON `parameters`."""

    key: str
    parameters: dict[str, Any]
    tenure_count: int = 0
    """The length of `SessionState.tenures` when it was posted, which determines who held each seat."""

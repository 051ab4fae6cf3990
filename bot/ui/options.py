"""The answers that a wizard's questions and forms offer."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.ui.message_spec import ButtonStyleName

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Option(Generic[T]):
    """Represent one answer to a question: the `key` that is encoded, and the `value` that the flow receives."""

    key: int
    """From 0 to 255. It must identify the same option in every game state."""
    label: str
    value: T
    description: str = ""
    style: ButtonStyleName = "secondary"
    is_listed: bool = True
    """If false, the key is accepted but not offered. A form shows such an option only as its field's default."""

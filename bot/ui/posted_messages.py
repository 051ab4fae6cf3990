"""Reading the text and components of a posted message, whether it is classic or uses Components V2."""

from collections.abc import Iterable, Iterator
from typing import Any

import discord

Payload = dict[str, Any]


def walk_components(components: Iterable[Any]) -> Iterator[Payload]:
    """Yield the payload of each of `components` and of their descendants, in reading order."""
    for component in components:
        payload = component if isinstance(component, dict) else component.to_dict()
        yield payload
        children = [*payload.get("components", ()), payload.get("accessory"), payload.get("component")]
        yield from walk_components(filter(None, children))


def list_texts(content: str | None, embeds: Iterable[discord.Embed], components: Iterable[Any]) -> list[str]:
    """Return the non-empty texts of a message with these fields, in reading order."""
    embed_texts = (text for embed in embeds for text in (embed.title, embed.description))
    component_texts = (payload.get("content") for payload in walk_components(components))
    return [text for text in (content, *embed_texts, *component_texts) if text]


def get_leading_text(message: discord.Message) -> str:
    """Return the text of `message` that came from `MessageSpec.text`."""
    first_component = next(iter(message.components), None)
    return first_component.content if isinstance(first_component, discord.TextDisplay) else message.content


def has_boxes(message: Any) -> bool:
    """Return whether `message` has an embed or a container."""
    types = (payload["type"] for payload in walk_components(message.components))
    return bool(message.embeds) or discord.ComponentType.container.value in types

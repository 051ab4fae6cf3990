"""Rendering of a `MessageSpec` with Components V2, which has no content or embeds and has its own limits."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import discord
from discord import ui

from bot.ui.message_spec import (
    ActionRowSpec,
    BlockSpec,
    ButtonSpec,
    ContainerSpec,
    MessageSpec,
    RoleSelectSpec,
    Route,
    SectionSpec,
    SelectSpec,
    build_button,
    build_select,
    split_text,
)
from bot.ui.text import count_utf16_units, truncate_text

MAX_LAYOUT_TEXT_LENGTH, MAX_LAYOUT_COMPONENTS = 4000, 40


def list_containers(spec: MessageSpec) -> list[ContainerSpec]:
    """Return the non-empty containers of `spec`, then one for each embed, with titles and adjacent text merged."""
    containers = []
    for container in (*spec.containers, *(ContainerSpec(box.title, [box.text], box.colour) for box in spec.embeds)):
        blocks: list[BlockSpec] = [f"### {container.title}"] if container.title else []
        for block in filter(None, container.blocks):
            if isinstance(block, str) and blocks and isinstance(blocks[-1], str):
                blocks[-1] += f"\n{block}"
            else:
                blocks.append(block)
        if blocks:
            containers.append(ContainerSpec("", blocks, container.colour))
    return containers


def remove_controls(spec: MessageSpec) -> MessageSpec:
    """Return `spec` with only its text."""
    containers = [replace(container, blocks=[*map(_get_text, container.blocks)]) for container in spec.containers]
    return replace(spec, containers=containers, rows=())


def list_control_rows(spec: MessageSpec) -> list[ActionRowSpec]:
    """Return the controls of `spec` without its text or any role select, as the last five action rows."""
    blocks = (block for container in spec.containers for block in container.blocks if block)
    rows = [
        [block.button] if isinstance(block, SectionSpec) else block
        for block in blocks
        if not isinstance(block, str | RoleSelectSpec)
    ]
    return [*rows, *spec.rows][-5:]


def measure_text(spec: MessageSpec) -> int:
    """Return the length of the text of `spec` that counts against `MAX_LAYOUT_TEXT_LENGTH`."""
    blocks = (block for container in list_containers(spec) for block in container.blocks)
    return count_utf16_units(spec.text + "".join(map(_get_text, blocks)))


def count_components(spec: MessageSpec) -> int:
    """Return the number of components in `spec`, including nested ones."""
    containers = list_containers(spec)
    blocks = [*(block for container in containers for block in container.blocks), *spec.rows]
    return bool(spec.text) + len(containers) + len(spec.files) + sum(map(_count_block_components, blocks))


def fits_one_message(spec: MessageSpec) -> bool:
    return measure_text(spec) <= MAX_LAYOUT_TEXT_LENGTH and count_components(spec) <= MAX_LAYOUT_COMPONENTS


def split_pages(spec: MessageSpec) -> list[MessageSpec]:
    """Split `spec` into pages that fit the limits, with its top-level rows and files on the last."""
    if fits_one_message(spec):
        return [spec]
    pages = [MessageSpec(text) for text in split_text(spec.text, MAX_LAYOUT_TEXT_LENGTH)] or [MessageSpec()]
    for container in list_containers(spec):
        is_open = False
        for block in chain.from_iterable(map(_split_block, container.blocks)):
            closed_containers = pages[-1].containers[:-1] if is_open else pages[-1].containers
            blocks = [*(pages[-1].containers[-1].blocks if is_open else ()), block]
            page = replace(pages[-1], containers=[*closed_containers, replace(container, blocks=blocks)])
            if fits_one_message(page):
                pages[-1] = page
            else:
                pages.append(MessageSpec(containers=[replace(container, blocks=[block])]))
            is_open = True
    if fits_one_message(last_page := replace(pages[-1], rows=spec.rows, files=spec.files)):
        return [*pages[:-1], last_page]
    return [*pages, MessageSpec(rows=spec.rows, files=spec.files)]


def truncate_to_one_message(spec: MessageSpec) -> MessageSpec:
    """Return `spec`, with its longest text blocks shortened if it exceeds `MAX_LAYOUT_TEXT_LENGTH`."""
    while (excess_length := measure_text(spec) - MAX_LAYOUT_TEXT_LENGTH) > 0:
        containers = list_containers(spec)
        longest_block = max((block for container in containers for block in container.blocks), key=_measure_block)
        length = _measure_block(longest_block)
        text = truncate_text(_get_text(longest_block), max(length - excess_length, length // 2))
        shortened_block = replace(longest_block, text=text) if isinstance(longest_block, SectionSpec) else text
        containers = [
            replace(box, blocks=[shortened_block if block is longest_block else block for block in box.blocks])
            for box in containers
        ]
        spec = replace(spec, embeds=(), containers=containers)
    return spec


def build_message_kwargs_and_files(
    spec: MessageSpec, game_id: str, *, is_edit: bool = False
) -> tuple[dict[str, Any], list[discord.File]]:
    """Return the keyword arguments that send the page `spec`, or edit it if `is_edit`, and its attachments."""
    view, builder = ui.LayoutView(timeout=None), _ItemBuilder(game_id)
    if spec.text:
        view.add_item(ui.TextDisplay(spec.text))
    for container in list_containers(spec):
        view.add_item(ui.Container(*map(builder.build_block, container.blocks), accent_colour=container.colour))
    for filename in spec.files:
        view.add_item(ui.File(f"attachment://{filename}"))
    for row in filter(None, spec.rows):
        view.add_item(builder.build_block(row))
    # discord.py does not store a stopped view, so component interactions reach `on_interaction` instead.
    view.stop()
    files = [discord.File(io.BytesIO(text.encode()), filename) for filename, text in spec.files.items()]
    # An edit that converts a classic message must clear these two fields.
    return {"view": view, **({"content": None, "embeds": []} if is_edit else {})}, files


class _ItemBuilder:
    """Build the discord.py items of one message, in which each `custom_id` must be unique."""

    def __init__(self, game_id: str) -> None:
        self._game_id = game_id
        self._route_counts: Counter[Route] = Counter()

    def build_block(self, block: BlockSpec) -> ui.Item[Any]:
        if isinstance(block, str):
            return ui.TextDisplay(block)
        if isinstance(block, SectionSpec):
            return ui.Section(block.text, accessory=self._build_button(block.button))
        if isinstance(block, SelectSpec):
            return ui.ActionRow(build_select(replace(block, route=self._make_unique(block.route)), self._game_id))
        if isinstance(block, RoleSelectSpec):
            return ui.ActionRow(self._build_role_select(block))
        return ui.ActionRow(*map(self._build_button, block))

    def _build_button(self, button: ButtonSpec) -> ui.Item[Any]:
        return build_button(replace(button, route=self._make_unique(button.route)), self._game_id)

    def _build_role_select(self, select: RoleSelectSpec) -> ui.Item[Any]:
        return ui.RoleSelect(
            custom_id=self._make_unique(select.route).build_custom_id(self._game_id),
            placeholder=truncate_text(select.placeholder, 150),
            default_values=[discord.Object(select.default_role_id)] if select.default_role_id else [],
            required=True,
        )

    def _make_unique(self, route: Route) -> Route:
        repeat_count = self._route_counts[route]
        self._route_counts[route] += 1
        return replace(route, answers=f"{route.answers}.{repeat_count}") if repeat_count else route


def _get_text(block: BlockSpec) -> str:
    return block if isinstance(block, str) else block.text if isinstance(block, SectionSpec) else ""


def _measure_block(block: BlockSpec) -> int:
    return count_utf16_units(_get_text(block))


def _count_block_components(block: BlockSpec | ActionRowSpec) -> int:
    if isinstance(block, str):
        return 1
    if isinstance(block, SectionSpec):
        return 3
    return 1 + len(block) if isinstance(block, Sequence) else 2


def _split_block(block: BlockSpec) -> Iterator[BlockSpec]:
    if isinstance(block, str):
        yield from split_text(block, MAX_LAYOUT_TEXT_LENGTH)
    elif isinstance(block, SectionSpec):
        *leading_texts, last_text = split_text(block.text, MAX_LAYOUT_TEXT_LENGTH)
        yield from leading_texts
        yield replace(block, text=last_text)
    else:
        yield block

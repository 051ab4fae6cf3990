"""Forms as data, their conversion to discord.py modals, and the encoding of their answers as bytes."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord
from discord import ui

from bot.ui.message_spec import MAX_SELECT_OPTIONS, MessageSpec, Route
from bot.ui.options import Option
from bot.ui.text import truncate_text

MAX_FORM_FIELDS, MAX_GROUP_OPTIONS = 5, 10
UNANSWERED_KEY = 0xFF

FormValues = Mapping[str, Sequence[str]]
"""The submitted values of each field, by its `custom_id`, which is its index."""


@dataclass(frozen=True, slots=True)
class ChoiceField:
    """Describe a field that takes exactly one of `options`. Its answer is the option's key."""

    label: str
    options: Sequence[Option[Any]]
    default_key: int | None = None
    description: str = ""
    is_radio_group: bool = False
    """Whether to show every option at once, which Discord allows for 2 to `MAX_GROUP_OPTIONS`."""

    @property
    def answer_length(self) -> int:
        return 1

    def encode_values(self, keys: Sequence[int]) -> list[int]:
        return list(keys) if len(keys) == 1 else [UNANSWERED_KEY]

    def apply_answer(self, answer: Sequence[int]) -> "ChoiceField | None":
        """Return this field with `answer` as its default, or None if `answer` is not the key of an option."""
        is_valid = any([option.key] == list(answer) for option in self.options)
        return replace(self, default_key=answer[0]) if is_valid else None

    def get_value(self) -> Any:
        """Return the value of the default option."""
        return next(option.value for option in self.options if option.key == self.default_key)

    def list_visible_options(self) -> list[Option[Any]]:
        """Return the default option and the first listed options, at most `MAX_SELECT_OPTIONS` in total."""
        other_keys = [option.key for option in self.options if option.is_listed and option.key != self.default_key]
        default_keys = [] if self.default_key is None else [self.default_key]
        visible_keys = [*default_keys, *other_keys][:MAX_SELECT_OPTIONS]
        return [option for option in self.options if option.key in visible_keys]

    def build_input(self, custom_id: str) -> ui.Item[Any]:
        options = self.list_visible_options()
        option_kwargs = [_build_option_kwargs(option, option.key == self.default_key) for option in options]
        if self.is_radio_group and 1 < len(options) <= MAX_GROUP_OPTIONS:
            return ui.RadioGroup(custom_id=custom_id, options=[discord.RadioGroupOption(**kw) for kw in option_kwargs])
        return ui.Select(custom_id=custom_id, options=[discord.SelectOption(**kw) for kw in option_kwargs])


@dataclass(frozen=True, slots=True)
class CheckboxField:
    """Describe a field that takes any subset of at most `MAX_GROUP_OPTIONS` `options`, whose keys are indexes.

    Its answer is a little-endian bit mask.
    """

    label: str
    options: Sequence[Option[Any]]
    default_keys: Collection[int] = ()
    description: str = ""

    @property
    def answer_length(self) -> int:
        return -(-len(self.options) // 8)

    def encode_values(self, keys: Sequence[int]) -> list[int]:
        mask = sum(1 << option.key for option in self.options if option.key in keys)
        return [*mask.to_bytes(self.answer_length, "little")]

    def apply_answer(self, answer: Sequence[int]) -> "CheckboxField | None":
        """Return this field with `answer` as its default, or None if `answer` is incomplete."""
        if len(answer) < self.answer_length:
            return None
        mask = int.from_bytes([key % 256 for key in answer], "little")
        return replace(self, default_keys=[option.key for option in self.options if mask >> option.key & 1])

    def get_value(self) -> list[Any]:
        """Return the values of the default options."""
        return [option.value for option in self.options if option.key in self.default_keys]

    def build_input(self, custom_id: str) -> ui.Item[Any]:
        options = [
            discord.CheckboxGroupOption(**_build_option_kwargs(option, option.key in self.default_keys))
            for option in self.options
        ]
        return ui.CheckboxGroup(
            custom_id=custom_id, options=options, required=False, min_values=0, max_values=len(options)
        )


@dataclass(frozen=True, slots=True)
class TextField:
    """Describe a field that takes typed text. It has no answer bytes, so its form must be a flow's last question."""

    label: str
    max_length: int
    default_text: str = ""
    description: str = ""
    is_required: bool = True
    is_multiline: bool = False
    submitted_text: str | None = None

    @property
    def answer_length(self) -> int:
        return 0

    def encode_values(self, keys: Sequence[int]) -> list[int]:
        return []

    def apply_answer(self, answer: Sequence[int]) -> "TextField | None":
        """Return this field if it has been submitted in the current interaction."""
        return None if self.submitted_text is None else self

    def get_value(self) -> str:
        """Return the submitted text, which is not validated or escaped."""
        return self.submitted_text or ""

    def build_input(self, custom_id: str) -> ui.Item[Any]:
        return ui.TextInput(
            custom_id=custom_id,
            style=discord.TextStyle.paragraph if self.is_multiline else discord.TextStyle.short,
            default=self.default_text or None,
            required=self.is_required,
            max_length=self.max_length,
        )


FieldSpec = ChoiceField | CheckboxField | TextField


@dataclass(frozen=True, slots=True)
class FormSpec:
    """Describe a modal, which is submitted to `route`. `text` counts as one of the `MAX_FORM_FIELDS`."""

    title: str
    text: str
    fields: Sequence[FieldSpec]
    route: Route
    fallback: MessageSpec
    """A message with a button that opens the form, for an interaction that a modal cannot answer."""

    def build_modal(self, game_id: str) -> ui.Modal:
        modal = ui.Modal(title=truncate_text(self.title, 45), custom_id=self.route.build_custom_id(game_id))
        if self.text:
            modal.add_item(ui.TextDisplay(self.text))
        for index, field in enumerate(self.fields):
            label, description = truncate_text(field.label, 45), truncate_text(field.description, 100)
            modal.add_item(
                ui.Label(text=label, description=description or None, component=field.build_input(f"{index}"))
            )
        # discord.py does not store a stopped modal, so its submission reaches `on_interaction`, even after a restart.
        modal.stop()
        return modal


def parse_form_values(components: Sequence[Any]) -> FormValues:
    """Return the values in the `components` of a modal submission."""
    inputs = (label["component"] for label in components if "component" in label)
    return {
        str(item.get("custom_id")): [str(value) for value in item.get("values") or [item.get("value")] if value]
        for item in inputs
    }


def list_text_input_ids(components: Sequence[Any]) -> list[str]:
    """Return the `custom_id` of each input for typed text in the `components` of a modal submission."""
    inputs = (label["component"] for label in components if "component" in label)
    return [str(item.get("custom_id")) for item in inputs if item.get("type") == discord.ComponentType.text_input.value]


def encode_form_values(fields: Sequence[FieldSpec], form_values: FormValues) -> Iterator[int]:
    """Yield the answer bytes for the `form_values` of `fields`. A value that is not an option key is ignored."""
    for index, field in enumerate(fields):
        values = form_values.get(f"{index}", ())
        yield from field.encode_values([int(value, 16) for value in values if re.fullmatch("[0-9a-f]{2}", value)])


def apply_submitted_texts(fields: Sequence[FieldSpec], form_values: FormValues) -> list[FieldSpec]:
    """Return `fields`, with the text in `form_values` set on each `TextField`."""
    return [
        replace(field, submitted_text="".join(form_values.get(f"{index}", ())))
        if isinstance(field, TextField)
        else field
        for index, field in enumerate(fields)
    ]


def _build_option_kwargs(option: Option[Any], is_default: bool) -> dict[str, Any]:
    return {
        "label": truncate_text(option.label, 100),
        "value": f"{option.key:02x}",
        "description": truncate_text(option.description, 100) or None,
        "default": is_default,
    }

"""One model of the inputs of selects, modals and slash commands, and the parsing of their submitted values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from discord import AppCommandOptionType, ComponentType, TextStyle
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from bot.demo.browser.directory import Directory
from bot.ui.text import find_equal_names, quote_text
from games.core.game import UserError
from i18n import LazyText, gettext, lazy_gettext

Payload = Mapping[str, Any]
Upload = tuple[str, bytes]
"""A file's name and content."""
FormValues = Mapping[str, Sequence[str | Upload]]
"""The submitted values, by field name."""
FieldKind = Literal["text", "paragraph", "integer", "number", "select", "radio", "checkboxes", "checkbox", "file"]

MAX_OPTION_LENGTH, MAX_TEXT_INPUT_LENGTH = 6000, 4000
MAX_NUMBER = 2**53 - 1
_NUMBER_ADAPTERS: dict[str, TypeAdapter[Any]] = {"integer": TypeAdapter(int), "number": TypeAdapter(FiniteFloat)}


@dataclass(frozen=True, slots=True)
class Choice:
    """Describe an option of a field. The page submits `value`, and simcord is given `argument`."""

    value: str
    label: str
    argument: object
    description: str = ""
    is_default: bool = False


@dataclass(frozen=True, slots=True)
class Field:
    """Describe one input."""

    name: str
    kind: FieldKind
    label: str = ""
    description: str = ""
    is_required: bool = False
    placeholder: str = ""
    default: str = ""
    minimum: float = 0
    maximum: float = 1
    """With `minimum`, the bounds of a text's length, of a number, or of the count of choices or files."""
    choices: tuple[Choice, ...] = ()
    is_list: bool = False
    """Whether simcord takes a list of values."""
    has_autocomplete: bool = False

    def parse_values(self, values: Sequence[str | Upload]) -> Any:
        """Return simcord's argument for the submitted `values`, or None if there are none. Raise `UserError`."""
        if self.kind == "checkbox":
            return bool(values)
        arguments = [self._parse_value(value) for value in values if value]
        if not arguments and self.is_required:
            raise UserError(gettext("{field} needs an answer.", field=quote_text(self.label)))
        if arguments and self.is_list:
            self._check_bounds(len(arguments), lazy_gettext("{field}: choose from {minimum} to {maximum}."))
            return arguments
        return arguments[0] if arguments else None

    def _parse_value(self, value: str | Upload) -> object:
        label = quote_text(self.label)
        if self.kind == "file":
            if isinstance(value, str):
                raise UserError(gettext("{field}: choose a file.", field=label))
            return value
        if not isinstance(value, str):
            raise UserError(gettext("{field} does not take a file.", field=label))
        if self.kind in ("select", "radio", "checkboxes"):
            if choice := self.find_choice(value):
                return choice.argument
            raise UserError(gettext("{field}: pick an entry from the list.", field=label))
        if self.kind in ("integer", "number"):
            return self._parse_number(value)
        self._check_bounds(len(value), lazy_gettext("{field}: type {minimum} to {maximum} characters."))
        return value

    def _parse_number(self, text: str) -> float:
        try:
            number: float = _NUMBER_ADAPTERS[self.kind].validate_strings(text)
        except ValidationError:
            if self.kind == "integer":
                raise UserError(gettext("{field}: type a whole number.", field=quote_text(self.label))) from None
            raise UserError(gettext("{field}: type a number.", field=quote_text(self.label))) from None
        self._check_bounds(number, lazy_gettext("{field}: type a number from {minimum} to {maximum}."))
        return number

    def find_choice(self, text: str) -> Choice | None:
        """Return the choice whose value is `text`, or else whose label or value is `text` as a user would type it."""
        values, labels = [choice.value for choice in self.choices], [choice.label for choice in self.choices]
        indexes = [values.index(text)] if text in values else find_equal_names(text, [*labels, *values])
        return self.choices[indexes[0] % len(values)] if indexes else None

    def _check_bounds(self, amount: float, error_text: LazyText) -> None:
        if not self.minimum <= amount <= self.maximum:
            raise UserError(error_text.format(field=quote_text(self.label), minimum=self.minimum, maximum=self.maximum))


def parse_form(fields: Sequence[Field], values: FormValues) -> dict[str, Any]:
    """Return simcord's argument for each of `fields` that has a value in `values`."""
    arguments = {field.name: field.parse_values(values.get(field.name, ())) for field in fields}
    return {name: argument for name, argument in arguments.items() if argument is not None}


def build_component_field(component: Payload, directory: Directory, label: str = "", description: str = "") -> Field:
    """Return the field for the select or modal input `component`."""
    component_type = ComponentType(component["type"])
    common: dict[str, Any] = {
        "name": component["custom_id"],
        "label": label or component.get("label") or component.get("placeholder") or gettext("Make a selection"),
        "description": description,
        "is_required": component.get("required", True),
        "placeholder": component.get("placeholder") or "",
    }
    if component_type is ComponentType.checkbox:
        return Field(kind="checkbox", default="on" if component.get("default") else "", **common)
    if component_type is ComponentType.text_input:
        return Field(
            kind="paragraph" if component["style"] == TextStyle.paragraph.value else "text",
            default=component.get("value") or "",
            minimum=component.get("min_length") or 0,
            maximum=component.get("max_length") or MAX_TEXT_INPUT_LENGTH,
            **common,
        )
    choices = _list_component_choices(component, directory)
    if component_type is ComponentType.radio_group:
        return Field(kind="radio", choices=choices, **common)
    is_checkbox_group = component_type is ComponentType.checkbox_group
    minimum = 1 if component.get("min_values") is None else component["min_values"]
    maximum = component.get("max_values") or (len(choices) if is_checkbox_group else 1)
    kind: FieldKind = "checkboxes" if is_checkbox_group or maximum > 1 or minimum == 0 else "select"
    if component_type is ComponentType.file_upload:
        kind = "file"
    return Field(kind=kind, minimum=minimum, maximum=maximum, choices=choices, is_list=True, **common)


def build_option_field(option: Payload, directory: Directory) -> Field:
    """Return the field for the slash command option `option`."""
    option_type = AppCommandOptionType(option["type"])
    common: dict[str, Any] = {
        "name": option["name"],
        "label": option["name"],
        "description": option["description"],
        "is_required": option.get("required", False),
        "has_autocomplete": option.get("autocomplete", False),
    }
    choices = tuple(Choice(str(item["value"]), item["name"], item["value"]) for item in option.get("choices", ()))
    match option_type.name:
        case "string" if not choices:
            maximum = option.get("max_length", MAX_OPTION_LENGTH)
            return Field(kind="text", minimum=option.get("min_length", 0), maximum=maximum, **common)
        case "integer" | "number" if not choices:
            kind: FieldKind = "integer" if option_type is AppCommandOptionType.integer else "number"
            minimum, maximum = option.get("min_value", -MAX_NUMBER), option.get("max_value", MAX_NUMBER)
            return Field(kind=kind, minimum=minimum, maximum=maximum, **common)
        case "attachment":
            return Field(kind="file", **common)
        case "boolean":
            choices = Choice("true", gettext("Yes"), True), Choice("false", gettext("No"), False)
    return Field(kind="select", choices=choices or _list_entity_choices(option_type.name, directory), **common)


def format_with_emoji(item: Payload) -> str:
    """Return the label of the button or option `item`, after its emoji."""
    return " ".join(filter(None, [(item.get("emoji") or {}).get("name"), item.get("label")]))


def _list_component_choices(component: Payload, directory: Directory) -> tuple[Choice, ...]:
    if "options" in component:
        return tuple(
            Choice(
                value=option["value"],
                label=format_with_emoji(option),
                argument=option["value"],
                description=option.get("description") or "",
                is_default=option.get("default", False),
            )
            for option in component["options"]
        )
    default_ids = [int(default["id"]) for default in component.get("default_values", ())]
    return _list_entity_choices(ComponentType(component["type"]).name.removesuffix("_select"), directory, default_ids)


def _list_entity_choices(entity_type: str, directory: Directory, default_ids: Sequence[int] = ()) -> tuple[Choice, ...]:
    handles_by_type: dict[str, Mapping[int, Any]] = {
        "user": directory.members,
        "role": directory.roles,
        "mentionable": {**directory.members, **directory.roles},
        "channel": directory.channels,
    }
    sigil = "#" if entity_type == "channel" else ""
    return tuple(
        Choice(str(entity_id), f"{sigil}{handle.name}", handle, is_default=entity_id in default_ids)
        for entity_id, handle in handles_by_type.get(entity_type, {}).items()
    )

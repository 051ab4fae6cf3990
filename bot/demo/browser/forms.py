"""The forms that a page shows in a dialog: the bot's modals, and the options of slash commands."""

import difflib
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from discord import ComponentType, app_commands
from simcord import InteractionResult

from bot.client.bot import Backbench
from bot.demo.browser.directory import Directory
from bot.demo.browser.fields import Field, Payload, build_component_field, build_option_field
from bot.ui.text import quote_text
from games.core.game import UserError
from i18n import gettext
from i18n.formatting import format_list


@dataclass(frozen=True, slots=True)
class Form:
    """Describe a form that was opened in the channel `channel_id`."""

    title: str
    channel_id: int
    items: tuple[Field | str, ...]
    """The fields, and the Markdown text between them."""
    target: InteractionResult | str
    """The interaction whose response is this modal, or the name of the slash command."""
    initial_values: Mapping[str, str] = field(default_factory=dict)
    error_text: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def fields(self) -> list[Field]:
        return [item for item in self.items if isinstance(item, Field)]


def list_commands(bot: Backbench) -> dict[str, Payload]:
    """Return the definition of each slash command that can be invoked, by qualified name."""
    return {
        command.qualified_name: command.to_dict(bot.tree)
        for command in bot.tree.walk_commands()
        if isinstance(command, app_commands.Command)
    }


def build_modal_form(result: InteractionResult, modal: Payload, channel_id: int, directory: Directory) -> Form:
    """Return the form for `modal`, which is the response to `result`."""
    items: list[Field | str] = []
    for node in modal["components"]:
        match ComponentType(node["type"]):
            case ComponentType.text_display:
                items.append(node["content"])
            case ComponentType.label:
                description = node.get("description") or ""
                items.append(build_component_field(node["component"], directory, node["label"], description))
            case _:
                items.extend(build_component_field(child, directory) for child in node["components"])
    return Form(modal["title"], channel_id, tuple(items), result)


def parse_command_line(text: str, commands: Mapping[str, Payload], channel_id: int, directory: Directory) -> Form:
    """Return the form of the command in `text`, such as "/favour to:Ash count:2", with the typed values.

    Text before the first option name is the value of the first option that is not named.
    """
    line = " ".join(text.strip().removeprefix("/").split())
    name = next((name for name in commands if f"{line.lower()} ".startswith(f"{name} ")), None)
    if name is None:
        raise UserError(gettext("There is no command {text} here. Type / for the list.", text=quote_text(text[:100])))
    fields = {option["name"]: build_option_field(option, directory) for option in commands[name]["options"]}
    option_pattern = "|".join(map(re.escape, fields)) or "(?!)"
    unnamed_value, *pairs = re.split(f" ({option_pattern}):", line[len(name) :], flags=re.IGNORECASE | re.ASCII)
    values = {key.lower(): value.strip() for key, value in zip(pairs[::2], pairs[1::2], strict=True)}
    if fields and (unknown := _find_unknown_option(line[len(name) :], list(fields))):
        raise UserError(
            gettext(
                "/{name} has no option {text}. It has {options}.",
                name=name,
                text=quote_text(unknown),
                options=format_list(fields),
            )
        )
    if unnamed_value:
        if not (key := next((key for key in fields if key not in values), None)):
            raise UserError(gettext("/{name} has no option for {text}.", name=name, text=quote_text(unnamed_value)))
        values[key] = unnamed_value.strip()
    values |= {key: choice.value for key, value in values.items() if (choice := fields[key].find_choice(value))}
    return Form(f"/{name}", channel_id, (commands[name]["description"], *fields.values()), name, values)


def _find_unknown_option(text: str, option_names: Sequence[str]) -> str | None:
    """Return a word before a colon that is none of `option_names`, if it starts `text` or resembles one of them."""
    for match in re.finditer(r" (\w+):(?!/)", text):
        word = match[1].lower()
        if word not in option_names and (match.start() == 0 or difflib.get_close_matches(word, option_names)):
            return match[1]
    return None

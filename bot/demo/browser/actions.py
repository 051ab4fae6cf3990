"""A player's actions, each translated into one operation of simcord."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from discord import ComponentType
from simcord import InteractionResult, MemberActor, UserHandle

from bot.demo.browser.fields import FormValues, Payload, build_component_field, parse_form
from bot.demo.browser.forms import Form, build_modal_form, parse_command_line
from bot.demo.browser.player import ChannelView, Player
from bot.demo.browser.rendering import RenderedMessage
from bot.demo.browser.simulation import LiveSimulation
from bot.ui.message_spec import MAX_CONTENT_LENGTH
from bot.ui.text import count_utf16_units
from games.core.game import UserError
from i18n import gettext


class PlayerActions:
    """Act as `player` in the channel `channel_id`. The caller has exclusive use of `simulation`."""

    def __init__(self, simulation: LiveSimulation, player: Player, channel_id: int) -> None:
        view = simulation.get_view(player)
        if channel_id not in view.channels:
            raise UserError(gettext("You no longer have access to that channel."))
        self._player, self._directory, self._commands = player, view.directory, simulation.commands
        self._channel: ChannelView = view.channels[channel_id]
        handle = self._channel.handle
        self._actor: MemberActor | UserHandle = player.member if handle.guild else player.member.user
        self._channel_arguments = (handle,) if handle.guild else ()
        """The leading arguments of the actor's methods. Those of a DM's actor take no channel."""

    async def send_text(self, text: str, *, should_show_options: bool) -> None:
        """Post `text`, or run it if it is a slash command. `should_show_options` opens its form first."""
        if text.lstrip().startswith("/"):
            return await self._enter_command(text, should_show_options)
        if not 0 < count_utf16_units(content := self._resolve_mentions(text.strip())) <= MAX_CONTENT_LENGTH:
            raise UserError(gettext("A message has 1 to {count} characters.", count=MAX_CONTENT_LENGTH))
        member, handle = self._player.member, self._channel.handle
        message = await (member.send(handle, content) if handle.guild else member.send_dm(content))
        return self._player.set_answer(message.id)

    async def use_component(self, message_id: int, custom_id: str, values: FormValues) -> None:
        """Click the button `custom_id` of the message `message_id`, or submit `values` to that select."""
        rendered, component = self._find_component(message_id, custom_id)
        if component["type"] == ComponentType.button.value:
            result = await self._actor.click(rendered.message, custom_id=custom_id)
        else:
            field = build_component_field(component, self._directory)
            chosen = replace(field, is_required=bool(field.minimum)).parse_values(values.get("values", ()))
            result = await self._actor.select(rendered.message, chosen or [], custom_id=custom_id)
        self._show_result(result)

    def dismiss_message(self, message_id: int) -> None:
        """Hide the message `message_id` if it is ephemeral."""
        if (rendered := self._channel.messages.get(message_id)) and rendered.message.flags.ephemeral:
            self._player.dismissed_message_ids.add(message_id)

    async def submit_form(self, form: Form, values: FormValues) -> None:
        """Submit `values` to `form`, which stays open if they are rejected."""
        arguments = parse_form(form.fields, values)
        if isinstance(form.target, str):
            result = await self._bind_channel(self._actor.slash)(form.target, **arguments)
        else:
            result = await self._actor.submit_modal(form.target, arguments)
        self._player.form = None
        self._show_result(result)

    async def fetch_suggestions(self, form: Form, option_name: str, values: FormValues) -> list[Payload]:
        """Return the bot's autocomplete choices for the option `option_name` of the command in `form`."""
        if not isinstance(form.target, str):
            return []
        arguments: dict[str, Any] = {}
        for field in form.fields:
            # An option that is not valid yet is omitted.
            with suppress(UserError):
                arguments |= parse_form([field], values)
        arguments.pop(option_name, None)
        typed_text = next((value for value in values.get(option_name, ()) if isinstance(value, str)), "")
        choices = await self._bind_channel(self._actor.autocomplete)(form.target, option_name, typed_text, **arguments)
        return [{"label": choice["name"], "value": str(choice["value"])} for choice in choices]

    async def _enter_command(self, text: str, should_show_options: bool) -> None:
        names = self._bind_channel(self._actor.available_commands)()
        commands = {name: self._commands[name] for name in names}
        form = parse_command_line(text, commands, self._channel.handle.id, self._directory)
        is_incomplete = any(field.is_required and not form.initial_values.get(field.name) for field in form.fields)
        if is_incomplete or (should_show_options and form.fields):
            self._player.form = form
            return
        values = {name: [value] for name, value in form.initial_values.items()}
        try:
            parse_form(form.fields, values)
        except UserError as error:
            self._player.form = replace(form, error_text=str(error))
        else:
            await self.submit_form(form, values)

    def _bind_channel(self, method: Any) -> Any:
        return partial(method, *self._channel_arguments)

    def _resolve_mentions(self, text: str) -> str:
        """Replace each @name and #name in `text` with Discord's markup for that member or channel."""
        mentions = {f"@{member.name}".lower(): member.mention for member in self._directory.members.values()}
        mentions |= {f"#{channel.name}".lower(): channel.mention for channel in self._directory.channels.values()}
        return re.sub(r"(?<![\w\\])[@#]\w+(-\w+)*", lambda match: mentions.get(match[0].lower(), match[0]), text)

    def _find_component(self, message_id: int, custom_id: str) -> tuple[RenderedMessage, Payload]:
        """Return the component `custom_id` and its message, which is `message_id` unless that has been reposted."""
        messages = self._channel.messages
        for candidate_id in (message_id, *reversed(messages)):
            rendered = messages.get(candidate_id)
            if rendered and (candidate_id == message_id or not rendered.message.flags.ephemeral):
                for component in _iter_components(rendered.payload):
                    if component.get("custom_id") == custom_id:
                        return rendered, component
        raise UserError(gettext("The game moved on before that arrived, so it did nothing."))

    def _show_result(self, result: InteractionResult) -> None:
        if not result.acknowledged:
            raise UserError(gettext("The application did not respond."))
        if modal := result.modal:
            self._player.form = build_modal_form(result, modal, self._channel.handle.id, self._directory)
        elif messages := [message for message in (result.response, *result.followups) if message]:
            self._player.set_answer(next((message for message in messages if message.components), messages[0]).id)


def _iter_components(parent: Payload) -> Iterator[Payload]:
    for component in filter(None, [*parent.get("components", ()), parent.get("accessory")]):
        yield component
        yield from _iter_components(component)

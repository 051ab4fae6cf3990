"""The secret message that shows a player what a card gave, took or showed. Keys and parameters are a stored format."""

from collections.abc import Iterable, Iterator

from bot.plugin.message_registry import MessageContext, define_message
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import MessageSpec, join_lines
from cogs.parlamentarium import formatting
from cogs.parlamentarium.messages import describe_card_effect, describe_held_card, format_story_line, get_view
from games.parlamentarium.model.info import InfoCard
from games.parlamentarium.model.table_state import Observation
from games.parlamentarium.scenario.constants import Action, Bill
from i18n import gettext, ngettext


@define_message("parlamentarium.card_result_waiting")
def describe_waiting_result(context: MessageContext) -> str:
    return gettext("That card has a result that only you may see. Press **My hand**.")


@define_message("parlamentarium.own_draw")
def describe_draw(context: MessageContext, *, seat: int, card: InfoCard, bill: Bill) -> MessageSpec:
    return _build_message(
        gettext("🔒 You drew {card}.", card=_format_card(context, card)),
        _iter_card_lines(context, bill, card, seat),
        _describe_own_change(card.get_value(bill)),
    )


@define_message("parlamentarium.own_observation")
def describe_observation(context: MessageContext, *, seat: int, observation: Observation, bill: Bill) -> MessageSpec:
    if observation.action is Action.SHARE:
        return _describe_share(context, observation, bill)
    name, received_card = context.format_seat(observation.other), observation.received
    if received_card is None and not observation.held:
        return _build_message(
            gettext("🔒 Your trade with {name} moved no cards: one of you had none that can be traded.", name=name),
            _describe_own_change(0),
        )
    lines: list[str] = []
    change = 0
    for card in observation.held:
        if observation.action is Action.TRADE:
            lines.append(gettext("🔒 You gave {card} to {name}.", card=_format_card(context, card), name=name))
        else:
            lines.append(gettext("🔒 {name} took your {card}.", card=_format_card(context, card), name=name))
        lines.append(describe_held_card(context, bill, card, observation.other))
        change -= card.get_value(bill)
    if received_card:
        card_name = _format_card(context, received_card)
        if observation.action is Action.TRADE:
            lines.append(gettext("You received {card}.", card=card_name))
        else:
            lines.append(gettext("🔒 You took {card} from {name}.", card=card_name, name=name))
        lines += _iter_card_lines(context, bill, received_card, seat)
        change += received_card.get_value(bill)
    return _build_message(lines, _describe_own_change(change))


def _describe_share(context: MessageContext, observation: Observation, bill: Bill) -> MessageSpec:
    name = context.format_seat(observation.other)
    heading = ngettext(
        "🔒 You saw {count} info card that {name} holds.",
        "🔒 You saw {count} info cards that {name} holds.",
        len(observation.held),
        name=name,
    )
    return _build_message(
        heading,
        (
            f"{_format_card(context, card)}. {describe_held_card(context, bill, card, observation.other)}"
            for card in observation.held
        ),
        _describe_own_change(0),
    )


def _build_message(*lines: str | Iterable[str]) -> MessageSpec:
    return MessageSpec(join_lines(*lines), rows=[[build_hand_button()]])


def _format_card(context: MessageContext, card: InfoCard) -> str:
    return f"**{formatting.format_info_cards(get_view(context), card)}**"


def _iter_card_lines(context: MessageContext, bill: Bill, card: InfoCard, holder_seat: int) -> Iterator[str]:
    if story_line := format_story_line(context, card):
        yield story_line
    yield describe_card_effect(context, bill, card, holder_seat)


def _describe_own_change(change: int) -> str:
    if change > 0:
        return ngettext(
            "The bill is now worth **{count} point more** to you.",
            "The bill is now worth **{count} points more** to you.",
            change,
        )
    if change < 0:
        return ngettext(
            "The bill is now worth **{count} point less** to you.",
            "The bill is now worth **{count} points less** to you.",
            -change,
        )
    return gettext("The bill is worth the same to you as before.")

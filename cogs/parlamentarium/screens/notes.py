"""What a seat has learned of other hands."""

from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, Route, SectionSpec, join_lines
from bot.ui.wizard import Wizard
from cogs.parlamentarium.formatting import EMBED_COLOUR, ParlamentariumContext, format_info_cards
from cogs.parlamentarium.routes import ParlamentariumRoute
from games.core.game import UserError
from games.parlamentarium.model.table_state import Observation
from games.parlamentarium.scenario.constants import Action
from i18n import gettext


def render_notes(wizard: Wizard, context: ParlamentariumContext) -> MessageSpec:
    """Render every observation of `context.seat`, oldest first."""
    if not (hand := context.view.hand):
        raise UserError(gettext("You are not playing in this game, so you have no notes."))
    text = join_lines(
        gettext("-# Cards may have moved since. Trade, Share and Lobby add to this list."),
        (_describe_observation(context, observation) for observation in hand.observations),
    )
    return MessageSpec(
        containers=[ContainerSpec(gettext("What you have learned"), [text], EMBED_COLOUR)], rows=[[build_hand_button()]]
    )


def list_latest_note_blocks(context: ParlamentariumContext) -> list[BlockSpec]:
    """Return the last observation of `context.seat`, if any, below a button that opens all of them."""
    assert context.view.hand
    if not (observations := context.view.hand.observations):
        return []
    button = ButtonSpec(gettext("All notes"), Route(ParlamentariumRoute.NOTES))
    return [
        SectionSpec(gettext("__What you have learned most recently__"), button),
        _describe_observation(context, observations[-1]),
    ]


def _describe_observation(context: ParlamentariumContext, observation: Observation) -> str:
    name = context.format_seat(observation.other)
    held = format_info_cards(context.view, *observation.held)
    received = observation.received and format_info_cards(context.view, observation.received)
    if observation.action is Action.SHARE and held:
        clause = gettext("{name} held {cards}", name=name, cards=held)
    elif observation.action is Action.SHARE:
        clause = gettext("{name} held nothing face down", name=name)
    elif observation.action is Action.LOBBY and received:
        clause = gettext("you took {card} from {name}", card=received, name=name)
    elif observation.action is Action.LOBBY:
        clause = gettext("{name} took your {card}", name=name, card=held)
    elif received:
        clause = gettext("you gave {name} {given} for {received}", name=name, given=held, received=received)
    else:
        clause = gettext("your trade with {name} fell through", name=name)
    return gettext(
        "Reading {reading}, round {round}: {clause}.",
        reading=observation.reading,
        round=observation.round,
        clause=clause,
    )

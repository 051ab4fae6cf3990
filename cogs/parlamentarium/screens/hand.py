"""A player's private screen. The DM has the same content, and is edited as the game moves."""

from collections import Counter
from collections.abc import Iterator

from bot.ui import layout
from bot.ui.buttons import build_hand_button, build_rules_button, build_settings_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, Route, join_lines
from bot.ui.routes import SharedRoute
from cogs.parlamentarium import formatting
from cogs.parlamentarium.formatting import EMBED_COLOUR, ParlamentariumContext
from cogs.parlamentarium.screens import board, cards, next_step, notes, standing_reactions
from games.parlamentarium.model.scoring import compute_penalty
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import MAX_READINGS
from games.parlamentarium.text import format_action
from games.parlamentarium.view import View
from i18n import gettext, ngettext
from i18n.formatting import format_list, format_signed

RESERVED_TEXT_LENGTH = 600
"""For the receipt and the stage notice that can precede a hand."""


def render_hand(context: ParlamentariumContext) -> MessageSpec:
    """Render the seat's next step with a control for each legal move, then its cards."""
    buttons = [
        ButtonSpec(gettext("Refresh"), Route(SharedRoute.HAND)),
        ButtonSpec(gettext("Board"), Route(SharedRoute.STATUS)),
        *standing_reactions.list_menu_buttons(context),
        build_settings_button(),
        build_rules_button(),
    ]
    return _render_to_fit(context, buttons, shows_prompt=True)


def render_direct_message(context: ParlamentariumContext) -> MessageSpec:
    """Render the DM. It omits a window that has an automatic pass, so that whether it is edited reveals no card."""
    shows_prompt = context.view.phase is not Phase.WINDOW or (
        bool(context.view.choices) and context.seat not in context.automatic_answer_times
    )
    buttons = [
        build_hand_button(),
        board.build_bill_button(),
        *standing_reactions.list_menu_buttons(context),
        build_settings_button(),
    ]
    return _render_to_fit(context, buttons, shows_prompt=shows_prompt)


def _render_to_fit(context: ParlamentariumContext, buttons: list[ButtonSpec], *, shows_prompt: bool) -> MessageSpec:
    """Render the hand above `buttons`, with less detail if it would otherwise exceed one message."""
    for has_stories, has_card_effects in ((True, True), (False, True), (False, False)):
        if shows_prompt:
            step = next_step.render_next_step(context, has_stories=has_stories)
        else:
            step = next_step.render_waiting(context)
        # A step of several blocks is tall, so the cards below it are abridged.
        is_abridged = len(step.blocks) > 1 or not has_card_effects
        position = _render_position(context, is_abridged=is_abridged, has_stories=has_stories)
        spec = MessageSpec(containers=[step, position], rows=[buttons])
        if layout.measure_text(spec) + RESERVED_TEXT_LENGTH <= layout.MAX_LAYOUT_TEXT_LENGTH:
            break
    return spec


def _render_position(context: ParlamentariumContext, *, is_abridged: bool, has_stories: bool) -> ContainerSpec:
    view = context.view
    assert view.hand
    text = join_lines(
        _list_score_lines(view),
        _list_info_lines(view, is_abridged=is_abridged, has_stories=has_stories),
        _list_action_lines(view, is_abridged=is_abridged, has_stories=has_stories),
        standing_reactions.describe_status(context),
    )
    blocks: list[BlockSpec] = [text, *notes.list_latest_note_blocks(context)]
    faction = formatting.format_faction(view.scenario, view.own_member.faction)
    return ContainerSpec(gettext("Your hand: {faction}", faction=faction), blocks, EMBED_COLOUR)


def _list_score_lines(view: View) -> Iterator[str]:
    assert view.hand
    member = view.own_member
    faction_value = sum(view.scenario.list_values(view.bill, member.faction))
    yield gettext("The bill is worth **{interest}** to you.", interest=format_signed(view.hand.interest))
    yield gettext(
        "-# {faction_value} from your faction, and {card_value} from your info cards. You have {weight} of the vote.",
        faction_value=format_signed(faction_value),
        card_value=format_signed(view.hand.interest - faction_value),
        weight=formatting.format_weight(member.weight),
    )
    if member.penalty:
        yield ngettext(
            "You have lost {count} point from your final score, for defying blackmail.",
            "You have lost {count} points from your final score, for defying blackmail.",
            member.penalty,
        )
    if view.turn_seat is None:
        return
    for is_yes in (True, False):
        if penalty := compute_penalty(is_yes, member.blackmail):
            yield ngettext(
                "You are blackmailed: voting {vote} will cost you {count} point.",
                "You are blackmailed: voting {vote} will cost you {count} points.",
                penalty,
                vote=formatting.format_vote(is_yes),
            )
    if view.reading == MAX_READINGS:
        yield gettext("This is the last bill. If it fails, you score the opposite of its worth.")


def _list_info_lines(view: View, *, is_abridged: bool, has_stories: bool) -> Iterator[str]:
    assert view.hand
    face_down, face_up = view.hand.face_down, view.own_member.face_up
    if not face_down + face_up:
        yield gettext("You hold no info cards.")
    elif is_abridged:
        yield gettext("-# Your info cards: {cards}.", cards=cards.summarize_info_cards(view, face_down + face_up))
    else:
        yield gettext("__Your info cards__") if face_up else gettext("__Your secret info cards__")
        for index, card in enumerate(face_down + face_up):
            yield cards.describe_info_card(view, card, has_story=has_stories, is_face_up=index >= len(face_down))


def _list_action_lines(view: View, *, is_abridged: bool, has_stories: bool) -> Iterator[str]:
    assert view.hand
    if not view.hand.actions:
        yield gettext("You hold no action cards. You draw one in each of your turns.")
    elif not is_abridged:
        yield gettext("__Your action cards__")
        for card, count in Counter(view.hand.actions).items():
            yield cards.describe_action_card(view, card, count, has_story=has_stories)
    elif not (view.phase is Phase.TURN and view.choices):
        yield gettext("-# Your action cards: {cards}.", cards=format_list(map(format_action, view.hand.actions)))

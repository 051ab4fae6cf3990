"""The flow that builds a move from a hand: a card, then its targets."""

from dataclasses import replace

from bot.plugin.presenter import Confirmation
from bot.ui.message_spec import ButtonSpec, ContainerSpec, MessageSpec, Route, SectionSpec, join_lines
from bot.ui.routes import SharedRoute
from bot.ui.wizard import Wizard
from cogs.parlamentarium import flows
from cogs.parlamentarium.flows import MoveGroup
from cogs.parlamentarium.formatting import EMBED_COLOUR, ParlamentariumContext, format_vote
from cogs.parlamentarium.routes import build_play_route
from cogs.parlamentarium.screens import board, hand, previews, vote
from games.parlamentarium.model.moves import Move, Play, Vote
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.scoring import compute_penalty
from i18n import gettext, pgettext

MAX_TARGET_LABEL_LENGTH = 16
"""A longer label would squeeze the text beside it on a phone."""


def choose_move(wizard: Wizard, context: ParlamentariumContext) -> Move | MessageSpec:
    """Return the move that the answers in `wizard` select, or the screen that asks for the next answer."""
    wizard.require_sequence_number(context.view.prompt, str(flows.PROMPT_CLOSED_TEXT))
    if not (groups := flows.list_move_groups(context)):
        raise flows.build_no_move_error(context)
    if (group_key := wizard.consume_answer()) is None or group_key >= len(groups):
        return hand.render_hand(context)
    group = groups[group_key]
    target_key = wizard.consume_answer() if len(group.moves) > 1 else 0
    if target_key is None or target_key >= len(group.moves):
        return _render_targets(context, group, group_key, wizard.idempotency_token)
    return group.moves[target_key]


def build_confirmation(context: ParlamentariumContext, move: Move) -> Confirmation | None:
    """Return a confirmation if `move` defies blackmail, the only move with a direct cost."""
    view = context.view
    if not (isinstance(move, Vote) and move in view.choices and compute_penalty(move.yes, view.own_member.blackmail)):
        return None
    return Confirmation(
        gettext("Defy the blackmail?"),
        vote.describe_vote_scores(view, move.yes),
        gettext("Vote {vote} anyway", vote=format_vote(move.yes)),
    )


def _render_targets(
    context: ParlamentariumContext, group: MoveGroup, group_key: int, idempotency_token: str
) -> MessageSpec:
    """Render the outcome of each move in `group`, beside the button that makes it."""
    view = context.view
    assert context.seat is not None and view.deadline is not None
    labels = [flows.format_targets(context, move) for move in group.moves]
    if max(map(len, labels)) > MAX_TARGET_LABEL_LENGTH:
        labels = [pgettext("button", "Choose")] * len(labels)
    sections = []
    for key, (move, label) in enumerate(zip(group.moves, labels, strict=True)):
        assert isinstance(move, Play)
        text = join_lines(
            previews.describe_outcome(context, PendingAction(context.seat, move.card, move.on)),
            f"-# {board.describe_public_cards(view, view.members[move.on[0]])}" if len(move.on) == 1 else None,
        )
        route = replace(build_play_route(view.prompt, group_key, key), idempotency_token=idempotency_token)
        sections.append(SectionSpec(text, ButtonSpec(label, route, "primary")))
    instruction = gettext(
        "Choose one to play the card. Others may then block it, or turn it against you. Your turn ends {time}.",
        time=context.format_relative_time(view.deadline),
    )
    title = gettext("{card}: on whom?", card=group.label)
    return MessageSpec(
        containers=[ContainerSpec(title, [instruction, *sections], EMBED_COLOUR)],
        rows=[[ButtonSpec(gettext("Cancel"), Route(SharedRoute.HAND))]],
    )

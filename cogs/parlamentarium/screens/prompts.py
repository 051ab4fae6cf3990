"""The calls to act, and the automatic pass in a reaction window."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.models.message import Message
from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import AutomaticAnswer, Prompt
from bot.ui.buttons import build_more_time_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, SectionSpec
from cogs.parlamentarium import messages
from cogs.parlamentarium.formatting import EMBED_COLOUR, ParlamentariumContext
from cogs.parlamentarium.screens import previews, standing_reactions
from games.core.pace import HOUR, Pace
from games.parlamentarium.model.moves import Pass, React
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import Action
from games.parlamentarium.scenario.setup import TIMINGS
from games.parlamentarium.text import format_action
from i18n import gettext
from storage.destination import HOUSE


class PassDelays(NamedTuple):
    """Hold the times from the opening of a reaction window to the automatic pass."""

    default_seconds: int
    harmful_seconds: int | None
    """For a card that harms a prompted human. If it is None, a targeted player is awaited whatever they hold."""


PASS_DELAYS = {
    Pace.LIVE: PassDelays(6, 10),
    Pace.QUICK: PassDelays(6, 8),
    Pace.POST: PassDelays(HOUR, None),
}
"""For each pace's default window."""


def compute_pass_delays(pace: Pace, window_seconds: int) -> PassDelays:
    """Return the delays of `pace`, limited to `window_seconds`. Except by post, a longer window scales them up."""
    scale = 1 if pace is Pace.POST else max(window_seconds / TIMINGS[pace].window_seconds, 1)
    default_seconds, harmful_seconds = PASS_DELAYS[pace]
    return PassDelays(
        min(round(scale * default_seconds), window_seconds),
        harmful_seconds and min(round(scale * harmful_seconds), window_seconds),
    )


def list_prompts(context: ParlamentariumContext) -> Iterator[Prompt]:
    """Yield the open prompt, unless the game is over."""
    view = context.view
    if view.deadline is not None:
        message = messages.describe_prompt(phase=view.phase)
        answer = _build_automatic_pass(context) if view.phase is Phase.WINDOW else None
        reminder = (
            describe_reminder(action=view.pending_action)
            if answer and context.is_by_post and view.pending_action
            else None
        )
        yield Prompt(str(view.prompt), HOUSE, view.prompted_seats, message, view.deadline, answer, reminder)


@define_message("parlamentarium.window_reminder")
def describe_reminder(context: MessageContext, *, action: PendingAction) -> str:
    chain = previews.describe_chain(context.get_render_context(), action)
    return " ".join([*chain.splitlines(), gettext("Answer it, or let it pass.")])


def build_private_call(context: ParlamentariumContext) -> Message | None:
    """Return the secret call for `context.seat` if it holds a legal reaction, or the report of its standing Block."""
    view = context.view
    if context.standing_order:
        return standing_reactions.build_block_report(context) if standing_reactions.choose_block(context) else None
    if not (cards := [move.card for move in view.choices if isinstance(move, React)]):
        return None
    assert view.pending_action
    assert context.seat is not None
    return describe_private_call(
        prompt=view.prompt,
        action=view.pending_action,
        seat=context.seat,
        cards=cards,
        due_at=context.automatic_answer_times[context.seat],
    )


@define_message("parlamentarium.reaction_call")
def describe_private_call(
    context: MessageContext, *, prompt: int, action: PendingAction, seat: int, cards: list[Action], due_at: float
) -> MessageSpec:
    public_context = context.get_render_context()
    blocks: list[BlockSpec] = [
        SectionSpec(
            gettext("If you do nothing, you let it pass {time}.", time=public_context.format_relative_time(due_at)),
            build_more_time_button(str(prompt)),
        ),
        previews.describe_window(public_context, action),
        *(
            SectionSpec(
                previews.describe_reaction(public_context, action, seat, card),
                public_context.build_move_button(format_action(card), React(prompt, card), "primary"),
            )
            for card in cards
        ),
        SectionSpec(format_reaction_cost(), build_pass_button(public_context, prompt)),
        *(
            SectionSpec(gettext("-# I can answer cards for you until your turn."), button)
            for button in standing_reactions.list_menu_buttons(public_context)
        ),
    ]
    return MessageSpec(containers=[ContainerSpec(gettext("You can answer this card"), blocks, EMBED_COLOUR)])


def format_reaction_cost() -> str:
    return gettext("-# You draw no card to replace one that you play now.")


def get_closing_time(context: ParlamentariumContext) -> float:
    """Return the play time by which the open window closes if no seat reacts or asks for more time."""
    view, times = context.view, context.automatic_answer_times
    assert view.deadline is not None
    human_seats = filter(context.is_human, view.prompted_seats)
    return max((times.get(seat, view.deadline) for seat in human_seats), default=view.deadline)


def build_pass_button(context: ParlamentariumContext, prompt: int) -> ButtonSpec:
    return context.build_move_button(gettext("Let it pass"), Pass(prompt), "success")


def _build_automatic_pass(context: ParlamentariumContext) -> AutomaticAnswer:
    """Return the automatic answer to the open window. It must depend only on public state."""
    view, action = context.view, context.view.pending_action
    assert action
    assert view.deadline is not None
    human_seats = list(filter(context.is_human, view.prompted_seats))
    harmed_seats = set(action.list_harmed_seats(len(view.members)))
    window_seconds = view.timing.window_seconds
    delays = compute_pass_delays(view.pace, window_seconds)
    if not any(view.members[seat].action_count for seat in human_seats):
        delay_seconds = 0
    else:
        harms_human = not harmed_seats.isdisjoint(human_seats)
        delay_seconds = delays.harmful_seconds if harms_human and delays.harmful_seconds else delays.default_seconds
    due_at = view.deadline - window_seconds + delay_seconds
    targeted_seats = set(action.list_targeted_seats(len(view.members)))
    called_seats = {seat for seat in targeted_seats if view.members[seat].action_count and not delays.harmful_seconds}
    return AutomaticAnswer(Pass(view.prompt), due_at, targeted_seats.intersection(view.prompted_seats), called_seats)

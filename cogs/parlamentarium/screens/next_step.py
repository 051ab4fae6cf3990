"""The first part of a hand: what the seat must do now, with a control for each legal move, or what comes next."""

from collections import Counter

from bot.models.session_state import Stage
from bot.ui.buttons import build_more_time_button
from bot.ui.message_spec import (
    MAX_SELECT_OPTIONS,
    BlockSpec,
    ButtonSpec,
    ButtonStyleName,
    ContainerSpec,
    SectionSpec,
    SelectOptionSpec,
    SelectSpec,
    join_lines,
)
from cogs.parlamentarium import flows, formatting
from cogs.parlamentarium.formatting import EMBED_COLOUR, ParlamentariumContext, format_vote
from cogs.parlamentarium.routes import build_play_route
from cogs.parlamentarium.screens import cards, previews, prompts, vote
from games.parlamentarium.model.moves import Discard, Give, Move, Pass, Play, React, Vote
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.state import Phase
from games.parlamentarium.text import format_action
from i18n import gettext, ngettext, pgettext

MAX_GIVE_SECTIONS = 6
"""With more cards than this, a trade uses a select menu, to stay under the component limit."""
CONFIRMED_ANSWER = 0
"""The wizard's answer to a `Confirmation`. A button beside the price includes it, so that it does not ask again."""


def render_next_step(context: ParlamentariumContext, *, has_stories: bool) -> ContainerSpec:
    """Render the open prompt for `context.seat`. Cards have their stories if `has_stories`."""
    view = context.view
    if context.stage is not Stage.PLAYING:
        return render_waiting(context)
    if view.phase is Phase.WINDOW and view.pending_action:
        return _render_window(context, view.pending_action)
    if view.phase is Phase.VOTE:
        return _render_vote(context)
    if view.phase is Phase.TRADE and context.seat in view.prompted_seats:
        return _render_trade(context, has_stories=has_stories)
    return _render_turn(context, has_stories=has_stories) if view.choices else render_waiting(context)


def render_waiting(context: ParlamentariumContext) -> ContainerSpec:
    """Render whose turn it is and what follows. The result is constant through that turn."""
    turn_seat = context.view.turn_seat
    if turn_seat is None or context.stage not in (Stage.BRIEFING, Stage.PLAYING):
        return ContainerSpec(gettext("The game is over"), [], EMBED_COLOUR)
    if context.stage is Stage.BRIEFING:
        return ContainerSpec(gettext("How to win"), [_describe_goal(context, turn_seat)], EMBED_COLOUR)
    if turn_seat == context.seat:
        status = gettext("You have played your card.")
    else:
        status = gettext("It is the turn of {name}.", name=context.format_seat(turn_seat))
    return ContainerSpec(gettext("Nothing to do now"), [f"{status} {_describe_schedule(context)}"], EMBED_COLOUR)


def _describe_goal(context: ParlamentariumContext, first_seat: int) -> str:
    return join_lines(
        gettext(
            "Everyone takes three turns, then votes on a bill. If it passes, whoever it is worth most to wins."
            " If it fails, you play again on a changed bill."
            " If the third bill fails, whoever it is worth least to wins."
        ),
        gettext("-# Some secret cards, called Shift, also move votes between neighbours just before the count."),
        gettext("You have the first turn.")
        if first_seat == context.seat
        else gettext("{name} has the first turn.", name=context.format_seat(first_seat)),
    )


def _describe_schedule(context: ParlamentariumContext) -> str:
    """Return the number of turns until the seat's next turn, and until the vote."""
    view = context.view
    assert context.seat is not None and view.turn_seat is not None
    turns_between = (context.seat - view.turn_seat - 1) % len(view.members)
    if not (later_turns := view.remaining_turns - 1):
        return gettext("The vote is next.")
    if turns_between >= later_turns:
        own_turn = gettext("You have no more turns before the vote.")
    elif turns_between:
        own_turn = ngettext(
            "After this turn, {count} player goes before you.",
            "After this turn, {count} players go before you.",
            turns_between,
        )
    else:
        own_turn = gettext("You are next.")
    vote_time = ngettext("The vote is after {count} more turn.", "The vote is after {count} more turns.", later_turns)
    return f"{own_turn} {vote_time}"


def _render_turn(context: ParlamentariumContext, *, has_stories: bool) -> ContainerSpec:
    view = context.view
    assert view.hand and context.seat is not None
    time = _format_deadline(context)
    if isinstance(view.choices[0], Discard):
        instruction = gettext("None of your cards can be played now, so discard one. Your turn ends {time}.", time=time)
    else:
        instruction = gettext("Play one action card. Your turn ends {time}.", time=time)
    blocks: list[BlockSpec] = [instruction]
    for card, count in Counter(view.hand.actions).items():
        moves = [
            move
            for move in view.choices
            if (isinstance(move, Play) and move.card is card)
            or (isinstance(move, Discard) and view.hand.actions[move.slot] is card)
        ]
        outcome = None
        if len(moves) == 1 and isinstance(move := moves[0], Play) and move.on:
            # No target question follows, so the outcome is shown here.
            outcome = previews.describe_outcome(context, PendingAction(context.seat, card, move.on))
        text = cards.describe_action_card(view, card, count, outcome, has_story=has_stories)
        if not moves:
            blocks.append(join_lines(text, gettext("-# You cannot play it now.")))
        else:
            label = gettext("Discard") if isinstance(moves[0], Discard) else pgettext("button", "Play")
            blocks.append(SectionSpec(text, _build_button(context, label, moves[0])))
    return ContainerSpec(gettext("Your turn"), blocks, EMBED_COLOUR)


def _render_window(context: ParlamentariumContext, action: PendingAction) -> ContainerSpec:
    view = context.view
    assert context.seat is not None
    reactions = [move for move in view.choices if isinstance(move, React)]
    can_pass = bool(view.choices) and context.held_move is None
    automatic_time = context.automatic_answer_times.get(context.seat)
    title = gettext("Nothing to do now")
    if not any(map(context.is_human, view.prompted_seats)):
        instruction = gettext("The computer players are deciding whether to answer.")
    elif not can_pass:
        time = context.format_relative_time(prompts.get_closing_time(context))
        instruction = gettext("The others can still answer. If nobody does, it is settled {time}.", time=time)
    else:
        time = _format_deadline(context) if automatic_time is None else context.format_relative_time(automatic_time)
        instruction = gettext("If you do nothing, you let it pass {time}.", time=time)
        if context.standing_order and automatic_time is not None:
            instruction = gettext(
                "Your standing reaction lets it pass when the others have answered, {time} at the latest.", time=time
            )
        if reactions:
            title = gettext("You can answer this card")
        elif automatic_time is None:
            title = gettext("Let this card pass")
        if not reactions:
            instruction = f"{gettext('You hold no card that can answer it.')} {instruction}"
    buttons = [_build_button(context, gettext("Let it pass"), Pass(view.prompt), "success")] if can_pass else []
    if reactions and can_pass and automatic_time is not None:
        buttons.append(build_more_time_button(str(view.prompt)))
    blocks: list[BlockSpec] = [
        instruction,
        previews.describe_window(context, action),
        *(
            SectionSpec(
                previews.describe_reaction(context, action, context.seat, move.card),
                _build_button(context, format_action(move.card), move),
            )
            for move in reactions
        ),
        prompts.format_reaction_cost() if reactions else "",
        buttons,
        f"-# {_describe_schedule(context)}",
    ]
    return ContainerSpec(title, blocks, EMBED_COLOUR)


def _render_trade(context: ParlamentariumContext, *, has_stories: bool) -> ContainerSpec:
    view = context.view
    assert view.hand
    partner = context.format_seats(seat for seat in view.prompted_seats if seat != context.seat)
    time = _format_deadline(context)
    if not view.choices:
        gift = formatting.format_info_cards(view, view.hand.trade_card) if view.hand.trade_card else None
        text = join_lines(
            gift and gettext("You are giving **{card}**.", card=gift),
            gettext("{name} is still choosing. The trade ends {time} at the latest.", name=partner, time=time),
        )
        return ContainerSpec(gettext("Nothing to do now"), [text], EMBED_COLOUR)
    groups = flows.list_move_groups(context)
    gifts = [move for group in groups for move in group.moves if isinstance(move, Give)]
    blocks: list[BlockSpec] = [
        gettext(
            "Give {name} one info card, and get one back. If you do nothing, a random one is given {time}.",
            name=partner,
            time=time,
        )
    ]
    if not gifts:
        text = gettext(
            "You have no card that can be traded, so your trade with {name} ends {time}.", name=partner, time=time
        )
        blocks = [SectionSpec(text, _build_button(context, groups[0].label, groups[0].moves[0]))]
    elif len(gifts) <= MAX_GIVE_SECTIONS:
        blocks += [
            SectionSpec(
                cards.describe_info_card(view, view.hand.face_down[move.slot], has_story=has_stories),
                _build_button(context, pgettext("button", "Give"), move),
            )
            for move in gifts
        ]
    else:
        options = [SelectOptionSpec(f"{key:02x}", group.label) for key, group in enumerate(groups)]
        blocks += [
            SelectSpec(
                gettext("Choose a card to give"),
                build_play_route(view.prompt),
                tuple(options[start : start + MAX_SELECT_OPTIONS]),
            )
            for start in range(0, len(options), MAX_SELECT_OPTIONS)
        ]
    return ContainerSpec(gettext("Your trade"), blocks, EMBED_COLOUR)


def _render_vote(context: ParlamentariumContext) -> ContainerSpec:
    view = context.view
    assert view.hand
    time = _format_deadline(context)
    if view.hand.vote is None:
        title = gettext("Vote Yes or No")
        instruction = gettext("The secret vote closes {time}. Not voting counts as No.", time=time)
    else:
        title = gettext("You have voted {vote}", vote=format_vote(view.hand.vote))
        instruction = gettext("You can change it until everyone has voted. The vote closes {time}.", time=time)
    blocks: list[BlockSpec] = [instruction, f"-# {vote.describe_vote_rule(view)}"]
    for move in view.choices:
        assert isinstance(move, Vote)
        label = format_vote(move.yes)
        text = join_lines(gettext("__If you vote {vote}__", vote=label), vote.describe_vote_scores(view, move.yes))
        button = _build_button(context, label, move, "success" if move.yes else "danger", CONFIRMED_ANSWER)
        blocks.append(text if move.yes is view.hand.vote else SectionSpec(text, button))
    return ContainerSpec(title, blocks, EMBED_COLOUR)


def _build_button(
    context: ParlamentariumContext, label: str, move: Move, style: ButtonStyleName = "primary", *later_answers: int
) -> ButtonSpec:
    """Return a button that selects the group of `move`, then gives the flow `later_answers`."""
    key = next(key for key, group in enumerate(flows.list_move_groups(context)) if move in group.moves)
    return ButtonSpec(label, build_play_route(context.view.prompt, key, *later_answers), style)


def _format_deadline(context: ParlamentariumContext) -> str:
    assert context.view.deadline is not None
    return context.format_relative_time(context.view.deadline)

"""The board in the channel, which ends with the open prompt and its controls."""

from bot.models.session_state import Stage
from bot.ui.buttons import build_hand_button, build_more_time_button, build_rules_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, EmbedSpec, MessageSpec, Route, join_lines
from bot.ui.text import escape_markdown
from bot.ui.wizard import Wizard
from cogs.parlamentarium import formatting
from cogs.parlamentarium.formatting import EMBED_COLOUR, ParlamentariumContext, format_vote
from cogs.parlamentarium.routes import ParlamentariumRoute, build_play_route
from cogs.parlamentarium.screens import cards, previews, prompts, standing_reactions, vote
from games.parlamentarium.model.moves import React
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.scoring import compute_interest
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import BLACKMAIL_VOTES, ROUNDS_PER_READING
from games.parlamentarium.text import format_action
from games.parlamentarium.view import SeatView, View
from i18n import gettext, ngettext, pgettext
from i18n.formatting import format_list, format_signed


def render_board(context: ParlamentariumContext) -> MessageSpec:
    """Render the bill, every seat and the open prompt. No part depends on a hand."""
    view = context.view
    reading = formatting.READING_TITLES[view.reading]
    if view.turn_seat is None:
        title = gettext("{reading}, the vote", reading=reading)
    else:
        title = gettext(
            "{reading}, round {round} of {round_count}",
            reading=reading,
            round=view.round,
            round_count=ROUNDS_PER_READING,
        )
    text = join_lines(_describe_contents(view), (describe_seat(context, member) for member in view.members))
    buttons = [build_hand_button(), build_bill_button(), build_rules_button()]
    return MessageSpec(
        containers=[
            ContainerSpec(title, [text, buttons], EMBED_COLOUR),
            ContainerSpec("", _list_prompt_blocks(context), EMBED_COLOUR),
        ]
    )


def render_bill(wizard: Wizard, context: ParlamentariumContext) -> MessageSpec:
    """Render what the bill proposes, and the value of each of its policies to each faction."""
    view, scenario = context.view, context.view.scenario
    text = join_lines(
        formatting.describe_bill(view),
        gettext("Its budget is **€{budget}m**.", budget=view.bill.budget),
        "",
        gettext("__Points for each faction, before secret cards__"),
        (
            gettext(
                "{name} ({faction}): {values}",
                name=context.format_seat(member.seat),
                faction=formatting.format_faction(scenario, member.faction),
                values=formatting.format_policy_values(
                    scenario, view.bill, scenario.list_values(view.bill, member.faction)
                ),
            )
            for member in view.members
        ),
        "",
        vote.describe_vote_rule(view),
    )
    return MessageSpec(
        containers=[ContainerSpec(escape_markdown(view.bill_definition.name), [text], EMBED_COLOUR)],
        rows=[] if context.seat is None else [[build_hand_button()]],
    )


def render_profile(context: ParlamentariumContext, seat: int) -> list[EmbedSpec]:
    """Render the public state and past votes of `seat`."""
    member = context.view.members[seat]
    text = join_lines(
        describe_seat(context, member),
        ngettext("Holds {count} action card.", "Holds {count} action cards.", member.action_count),
        (
            gettext(
                "{reading}: voted {vote}",
                reading=formatting.READING_TITLES[tally.reading],
                vote=format_vote(tally.votes[seat]),
            )
            for tally in context.view.tallies
        ),
    )
    return [EmbedSpec("", text, EMBED_COLOUR)]


def build_bill_button() -> ButtonSpec:
    return ButtonSpec(gettext("The bill"), Route(ParlamentariumRoute.BILL))


def describe_seat(context: ParlamentariumContext, member: SeatView) -> str:
    """Return two lines with the public state of `member`."""
    heading = gettext(
        "{name} · **{weight}** of the vote",
        name=context.format_seat(member.seat),
        weight=formatting.format_weight(member.weight),
    )
    return f"{heading}\n-# {describe_public_cards(context.view, member)}"


def describe_public_cards(view: View, member: SeatView) -> str:
    """Return one line with the visible part of the bill's worth to `member`, and their visible cards and penalties."""
    fields = {
        "faction": formatting.format_faction(view.scenario, member.faction),
        "value": format_signed(compute_interest(view.scenario, member.faction, member.face_up, view.bill)),
    }
    details = [
        ngettext(
            "Bill worth {value} to {faction}, before {count} secret card",
            "Bill worth {value} to {faction}, before {count} secret cards",
            member.face_down_count,
            **fields,
        )
        if member.face_down_count
        else gettext("Bill worth {value} to {faction}, with no secret cards", **fields)
    ]
    if member.face_up:
        details.append(gettext("including face up: {cards}", cards=cards.summarize_info_cards(view, member.face_up)))
    details += [
        gettext("blackmailed to vote {vote}", vote=format_vote(BLACKMAIL_VOTES[card])) for card in member.blackmail
    ]
    if member.penalty:
        details.append(gettext("{points} for defying blackmail", points=format_signed(-member.penalty)))
    return " · ".join(details)


def _describe_contents(view: View) -> str:
    return gettext(
        "The {name} bill: {contents}.",
        name=escape_markdown(view.bill_definition.name),
        contents=formatting.format_bill_contents(view.scenario, view.bill),
    )


def _list_prompt_blocks(context: ParlamentariumContext) -> list[BlockSpec]:
    view = context.view
    if view.deadline is None:
        return []
    names, time = context.format_seats(view.prompted_seats), context.format_relative_time(view.deadline)
    if context.stage is Stage.BRIEFING:
        return [gettext("{name} has the first turn.", name=names)]
    if view.phase is Phase.WINDOW and view.pending_action:
        return _list_window_blocks(context, view.pending_action)
    human_names = [context.seat_labels[seat] for seat in view.prompted_seats if context.is_human(seat)]
    if view.phase is Phase.VOTE:
        text = join_lines(
            gettext("**Everyone votes now**, in secret. The vote closes {time}. Not voting counts as No.", time=time),
            gettext("Press **Vote** to see what you would score, then choose."),
        )
        label = pgettext("button", "Vote")
    elif view.phase is Phase.TRADE:
        text = gettext(
            "{names} each choose a secret card to swap. For anyone who does not, one is picked {time}.",
            names=names,
            time=time,
        )
        label = gettext("Choose a card ({names} only)", names=format_list(human_names))
    else:
        text = gettext("It is the turn of {name}, which ends {time}.", name=names, time=time)
        label = gettext("Play a card ({name} only)", name=format_list(human_names))
    return [text, [ButtonSpec(label, build_play_route(view.prompt), "success")] if human_names else []]


def _list_window_blocks(context: ParlamentariumContext, action: PendingAction) -> list[BlockSpec]:
    view, summary = context.view, previews.describe_window(context, action)
    if not any(map(context.is_human, view.prompted_seats)):
        return [summary, gettext("The computer players are deciding whether to answer.")]
    buttons = [
        *(
            context.build_move_button(format_action(card), React(view.prompt, card))
            for card in action.allowed_reactions
        ),
        prompts.build_pass_button(context, view.prompt),
        build_more_time_button(str(view.prompt)),
        *standing_reactions.list_menu_buttons(context),
    ]
    return [f"{summary}\n\n{_describe_window_instruction(context, action)}", buttons]


def _describe_window_instruction(context: ParlamentariumContext, action: PendingAction) -> str:
    closing_time = prompts.get_closing_time(context)
    fields = {
        "name": context.format_seat(action.latest_play.seat),
        "cards": format_list(map(format_action, action.allowed_reactions), "or"),
        "time": context.format_relative_time(closing_time),
    }
    if not context.is_by_post or closing_time != context.view.deadline:
        return gettext(
            "Anyone but {name} who holds {cards} can answer. Otherwise, do nothing: it is settled {time}.", **fields
        )
    pass_time = min(context.automatic_answer_times.values(), default=closing_time)
    return join_lines(
        gettext(
            "Anyone but {name} who holds {cards} can answer. Otherwise, press **Let it pass** to move the game on."
            " It is settled {time} at the latest.",
            **fields,
        ),
        gettext("-# If you were not pinged, I pass for you {time}.", time=context.format_relative_time(pass_time))
        if pass_time < closing_time
        else None,
    )

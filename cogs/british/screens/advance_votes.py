"""The screen of a member's advance votes, the controls that open it, and the notice of one that was not cast."""

from collections.abc import Iterator

from bot.plugin.message_registry import MessageContext, define_message
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, Route, SectionSpec, join_lines
from bot.ui.text import escape_markdown
from cogs.british.flows import advance_votes as flows
from cogs.british.formatting import advance_vote_texts, descriptions, messages
from cogs.british.formatting.clauses import format_choice
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.quantities import format_points
from cogs.british.routes import BritishHandlerRoute
from games.british.model.house import Caucus
from games.british.moves import Act, Choice, Promise
from games.british.rules import advance_votes
from games.british.scenario.constants import LABOUR, Issue
from i18n import gettext, pgettext


def render_advance_votes(context: BritishContext) -> MessageSpec:
    """Render each coming issue with the card and the advance vote of `context.seat`."""
    view, issues = context.view, advance_vote_texts.list_available_issues(context)
    blocks: list[BlockSpec] = [join_lines(_iter_introduction_lines(context))]
    if unset_issues := advance_vote_texts.list_unset_issues(context):
        label = (
            gettext("Set all as my cards say") if unset_issues == issues else gettext("Set the rest as my cards say")
        )
        choices = {issue: _convert_to_choice(view.hand[issue]) for issue in unset_issues}
        blocks.append([ButtonSpec(label, flows.build_batch_route(view, choices), "primary")])
        if any(
            choice not in advance_votes.list_permitted_choices(view.house, view.me, issue)
            for issue, choice in choices.items()
        ):
            blocks.append(gettext("-# Where a card and a promise disagree, this button keeps the promise."))
    for issue in issues:
        text = join_lines(
            advance_vote_texts.describe_issue(view, issue),
            f"-# {descriptions.describe_card(view, issue)}",
        )
        label = gettext("Change") if view.find_advance_vote(issue) else pgettext("advance vote", "Set")
        blocks.append(SectionSpec(text, ButtonSpec(label, flows.build_issue_route(issue))))
    buttons = []
    if unset_issues != issues:
        buttons.append(ButtonSpec(gettext("Remove all"), flows.build_batch_route(view, dict.fromkeys(issues))))
    container = ContainerSpec(gettext("Advance votes"), blocks, descriptions.get_colour(LABOUR, view.scenario))
    return MessageSpec(containers=[container], rows=[[*buttons, build_hand_button()]])


def build_open_button(context: BritishContext) -> ButtonSpec:
    """Return the button that opens the screen. It is highlighted if `context.seat` has a vote to set or check."""
    is_due = context.seat is not None and bool(
        advance_vote_texts.list_unset_issues(context) or context.view.list_suspended_votes()
    )
    route = Route(BritishHandlerRoute.ADVANCE_VOTES)
    return ButtonSpec(gettext("Advance votes"), route, "primary" if is_due else "secondary")


def list_hand_blocks(context: BritishContext) -> list[BlockSpec]:
    """Return the number of advance votes that `context.seat` has set, beside the button for them."""
    if not (issues := advance_vote_texts.list_available_issues(context)):
        return []
    suspended_count = len(context.view.list_suspended_votes())
    set_count = len(issues) - len(advance_vote_texts.list_unset_issues(context)) - suspended_count
    if suspended_count:
        text = gettext(
            "Advance votes: {set_count} set, {suspended_count} on hold.\n-# A vote on hold is not cast for you.",
            set_count=set_count,
            suspended_count=suspended_count,
        )
    else:
        text = gettext(
            "Advance votes: {set_count} of {issue_count} set.\n-# They are cast while you are away.",
            set_count=set_count,
            issue_count=len(issues),
        )
    return [SectionSpec(text, build_open_button(context))]


def list_suspension_blocks(context: BritishContext, pledge: Act) -> list[BlockSpec]:
    """Return a notice for each advance vote of `context.seat` that their promise of `pledge` has suspended."""
    view = context.view
    return [
        SectionSpec(f"⚠️ {advance_vote_texts.describe_suspension(view, vote)}", build_open_button(context))
        for vote in view.list_suspended_votes()
        if advance_votes.is_in_conflict(vote, pledge)
    ]


def list_board_blocks(context: BritishContext, caucus: Caucus) -> list[BlockSpec]:
    """Return the invitation to vote in advance, for the board of `caucus`. It reads only public state."""
    if not (context.is_by_post and caucus.party is LABOUR and advance_votes.list_coming_issues(context.view.house)):
        return []
    text = gettext("Vote now, in private, on the coming issues.")
    return [SectionSpec(text, build_open_button(context))]


@define_message("british.secret.advance_vote_suspended")
def describe_suspended_vote(context: MessageContext, *, issue: Issue, choice: Choice, promise: Promise) -> MessageSpec:
    """Tell a member that their advance vote of `choice` on `issue` was not cast, because it would break `promise`."""
    scenario = messages.get_scenario(context)
    text = gettext(
        "**Vote on {issue} yourself.** Your advance vote ({choice}) was not cast. It would break your later promise"
        " {terms}, on which you staked {points}.",
        issue=escape_markdown(scenario.issue_names[issue]),
        choice=format_choice(choice),
        terms=descriptions.describe_terms(promise, context.format_seat, scenario),
        points=format_points(promise.stake),
    )
    return MessageSpec(text, rows=[[build_hand_button()]])


def _iter_introduction_lines(context: BritishContext) -> Iterator[str]:
    view, house = context.view, context.view.house
    caucus = house.caucuses[LABOUR]
    if view.ballot:
        yield gettext(
            "**A ballot is waiting for you**, and closes {time}. Press **My hand** to vote in it.",
            time=context.format_relative_time(view.ballot.closes),
        )
    yield gettext(
        "Choose Aye (for) or No (against) on each issue. Your choice is **private** until that vote opens. Then it is"
        " cast in public, and you **cannot change it**."
    )
    if house.is_leader(view.me):
        yield gettext(
            "You are the {leader_title}. If a vote is tied, your Aye or No from here also **breaks the tie**, at once.",
            leader_title=view.scenario.parties.labour.leader_title,
        )
    if caucus.has_divided:
        yield gettext("-# Your party has started voting, so these may be cast at any moment.")
    else:
        yield gettext(
            "-# Voting starts when your party is ready to settle, or at the latest {time}.",
            time=context.format_relative_time(house.ends),
        )


def _convert_to_choice(attitude: int) -> Choice:
    return Choice.AYE if attitude > 0 else Choice.NO if attitude else Choice.ABSTAIN

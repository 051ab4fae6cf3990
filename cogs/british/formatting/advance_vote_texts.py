"""The sentences about a member's own advance votes."""

from collections.abc import Iterator

from bot.ui.message_spec import join_lines
from bot.ui.text import escape_markdown
from cogs.british.formatting.clauses import format_choice
from cogs.british.formatting.descriptions import BritishContext
from games.british import moves
from games.british.model.sitting import AdvanceVote
from games.british.rules import advance_votes
from games.british.scenario.constants import LABOUR, Issue
from games.british.view import View
from i18n import gettext


def list_available_issues(context: BritishContext) -> list[Issue]:
    """Return the issues on which `context.seat` is offered an advance vote."""
    is_offered = context.is_by_post and context.view.me.party is LABOUR
    return advance_votes.list_coming_issues(context.view.house) if is_offered else []


def list_unset_issues(context: BritishContext) -> list[Issue]:
    return [issue for issue in list_available_issues(context) if not context.view.find_advance_vote(issue)]


def describe_issue(view: View, issue: Issue) -> str:
    """Return the name of `issue` with the advance vote on it, and whether that breaks a promise."""
    issue_name = escape_markdown(view.scenario.issue_names[issue])
    if not (vote := view.find_advance_vote(issue)):
        if not advance_votes.list_permitted_choices(view.house, view.me, issue):
            return gettext("⚠️ {issue}: not set. Any vote would break one of your promises", issue=issue_name)
        return gettext("▫️ {issue}: not set", issue=issue_name)
    fields = {"issue": issue_name, "choice": format_choice(vote.choice)}
    if vote in view.list_suspended_votes():
        return gettext("⚠️ {issue}: {choice} is **on hold**. It would break a new promise", **fields)
    if view.list_broken_lines(moves.SetAdvanceVotes(((issue, vote.choice),))):
        return gettext("⚠️ {issue}: **{choice}**, which breaks your promise", **fields)
    return gettext("🗳️ {issue}: **{choice}**", **fields)


def describe_suspension(view: View, vote: AdvanceVote) -> str:
    return gettext(
        "**Check your advance vote** on {issue}. {choice} would break a new promise, so it is on hold until you"
        " change it, or choose it again.",
        issue=escape_markdown(view.scenario.issue_names[vote.issue]),
        choice=format_choice(vote.choice),
    )


def iter_conflict_warnings(view: View, pledge: moves.Act) -> Iterator[str]:
    """Yield a warning for each advance vote in `view` that a promise of `pledge` would suspend."""
    for vote in view.advance_votes:
        if advance_votes.is_in_conflict(vote, pledge) and vote.issue in advance_votes.list_coming_issues(view.house):
            yield gettext(
                "⚠️ Your advance vote on {issue} is {choice}, which would break this promise. Once the promise is made,"
                " that vote is **on hold** until you change it, or choose it again.",
                issue=escape_markdown(view.scenario.issue_names[vote.issue]),
                choice=format_choice(vote.choice),
            )


def describe_receipt(view: View, move: moves.SetAdvanceVotes) -> str:
    return join_lines(_describe_change(view, move), _iter_promised_vote_lines(view, move))


def _iter_promised_vote_lines(view: View, move: moves.SetAdvanceVotes) -> Iterator[str]:
    for issue, choice in move.votes:
        permitted_choices = advance_votes.list_permitted_choices(view.house, view.me, issue)
        if choice and choice in permitted_choices and len(permitted_choices) < len(moves.Choice):
            yield gettext(
                "{issue} is set to {choice}, to keep your promise.",
                issue=escape_markdown(view.scenario.issue_names[issue]),
                choice=format_choice(choice),
            )


def _describe_change(view: View, move: moves.SetAdvanceVotes) -> str:
    if len(move.votes) > 1:
        is_set = any(choice for _, choice in move.votes)
        return gettext("Your advance votes are saved.") if is_set else gettext("Your advance votes are removed.")
    [(issue, choice)] = move.votes
    issue_name = escape_markdown(view.scenario.issue_names[issue])
    if choice is None:
        return gettext("Your advance vote on {issue} is removed.", issue=issue_name)
    return gettext("Your advance vote on {issue} is saved: {choice}.", issue=issue_name, choice=format_choice(choice))


def iter_receipt_notes(context: BritishContext, move: moves.Move) -> Iterator[str]:
    """Yield a line for each advance vote that `move` suspends, or a suggestion to set those that are missing."""
    view = context.view
    if (isinstance(move, moves.Vote) or move == moves.Ready()) and list_unset_issues(context):
        yield gettext("-# To vote on the coming issues now, use `/party advance`.")
    if view.advance_votes and isinstance(move, moves.Promise | moves.AnswerOffer) and view.is_legal(move):
        suspended_votes = view.list_suspended_votes()
        for vote in view.simulate_move(move).list_suspended_votes():
            if vote not in suspended_votes:
                yield f"⚠️ {describe_suspension(view, vote)}"

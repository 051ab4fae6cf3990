"""The flows that set or revoke advance votes, and the routes that start them."""

from collections.abc import Mapping

from bot.ui.message_spec import Route, join_lines
from bot.ui.options import Option
from bot.ui.wizard import UnknownComponentError, Wizard
from cogs.british.formatting import advance_vote_texts, descriptions
from cogs.british.formatting.clauses import format_choice
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishHandlerRoute
from games.british import moves
from games.british.moves import Choice
from games.british.rules import advance_votes
from games.british.scenario.constants import Issue
from games.british.view import View
from games.core.game import UserError
from i18n import gettext

Choices = Mapping[Issue, Choice | None]
"""The new advance vote on each issue. None revokes one."""

# An index into this is an option key, which posted components store.
_CHOICES = (*Choice, None)
_UNCHANGED_KEY = len(_CHOICES)


def check_available(context: BritishContext) -> None:
    """Raise `UserError` unless `context.seat` is offered advance votes."""
    if not context.is_by_post:
        raise UserError(gettext("Advance votes are for games by post. In this game, vote when the ballot opens."))
    advance_votes.check_can_vote_in_advance(context.view.house, context.view.me)


def build_issue_route(issue: Issue, *choice: Choice | None) -> Route:
    """Return the route that asks for the vote on `issue`, or that sets it to `choice` if that is given."""
    return Route(BritishHandlerRoute.SET_ADVANCE_VOTE, bytes([issue, *map(_CHOICES.index, choice)]).hex())


def build_batch_route(view: View, choices: Choices) -> Route:
    """Return the route that applies `choices`. It holds each choice, so that it never reads a hand (ruling 28)."""
    keys = (
        _CHOICES.index(choices[issue]) if issue in choices else _UNCHANGED_KEY for issue in view.scenario.issue_indexes
    )
    return Route(BritishHandlerRoute.SET_ADVANCE_VOTES, bytes(keys).hex())


def ask_issue_choice(wizard: Wizard, context: BritishContext) -> Choices:
    """Ask for the advance vote on the issue in the route."""
    view, issue = context.view, wizard.consume_answer()
    if issue is None:
        raise UnknownComponentError
    view.check_move(moves.SetAdvanceVotes(((issue, None),)))
    wizard.title = gettext("Advance vote: {issue}", issue=view.scenario.issue_names[issue])
    is_set = view.find_advance_vote(issue) is not None
    options = [
        Option(
            key,
            format_choice(choice) if choice else gettext("Remove my vote"),
            choice,
            is_listed=is_set or bool(choice),
        )
        for key, choice in enumerate(_CHOICES)
    ]
    question = join_lines(
        gettext("How will you vote? Aye is for it, and No is against."),
        descriptions.describe_card(view, issue),
        advance_vote_texts.describe_issue(view, issue) if is_set else None,
    )
    return {issue: wizard.ask_choice(question, options)}


def read_batch_choices(wizard: Wizard, context: BritishContext) -> Choices:
    """Return the choices in the route, without those whose division has opened since it was built.

    A choice that would break a promise is replaced by one that breaks none, or omitted if there is no such choice.
    """
    view, coming_issues = context.view, advance_votes.list_coming_issues(context.view.house)
    keys = [wizard.consume_answer() for _ in view.scenario.issue_indexes]
    if any(key is None or key > _UNCHANGED_KEY for key in keys):
        raise UnknownComponentError
    choices: dict[Issue, Choice | None] = {}
    for issue, key in enumerate(keys):
        if issue not in coming_issues or key is None or key == _UNCHANGED_KEY:
            continue
        permitted_choices = advance_votes.list_permitted_choices(view.house, view.me, issue)
        if (choice := _CHOICES[key]) is None or choice in permitted_choices:
            choices[issue] = choice
        elif permitted_choices:
            choices[issue] = Choice.ABSTAIN if Choice.ABSTAIN in permitted_choices else permitted_choices[0]
    return choices


def build_move(wizard: Wizard, view: View, choices: Choices) -> moves.SetAdvanceVotes | None:
    """Return the move that applies `choices`, or None if they change nothing."""
    effective_choices = {vote.issue: vote.choice for vote in view.advance_votes}
    suspended_issues = [vote.issue for vote in view.list_suspended_votes()]
    votes = tuple(
        (issue, choice)
        for issue, choice in choices.items()
        if choice is not effective_choices.get(issue) or issue in suspended_issues
    )
    # A deal can be accepted while a warning is displayed, and confirming that warning must not cover its promise.
    warned_line_count = wizard.pin_value(len(view.me.sheet))
    return moves.SetAdvanceVotes(votes, warned_line_count) if votes else None

"""The flows for moves that concern a party's membership or business."""

from collections.abc import Callable

from bot.plugin.presenter import Flow
from bot.ui.message_spec import join_lines
from bot.ui.options import Option
from bot.ui.text import format_bold
from bot.ui.wizard import Wizard
from cogs.british.formatting import descriptions, prices, read_backs, refusals
from cogs.british.formatting.descriptions import BritishContext
from games.british import moves
from games.british.moves import Move
from games.british.scenario.constants import CONSERVATIVE, Issue, Party
from games.british.scenario.definition import BritishScenario
from games.core.game import UserError
from i18n import LazyText, gettext


def build_target_flow(title: LazyText, question: LazyText, build_move: Callable[[int], Move]) -> Flow:
    """Return a flow that asks `question`, and offers each other seat for which `build_move` gives a legal move."""

    def ask_target(wizard: Wizard, context: BritishContext) -> Move:
        view, wizard.title = context.view, str(title)
        members = sorted(
            view.house.members, key=lambda member: (member.party is not view.me.party, not view.house.is_leader(member))
        )
        options = [
            Option(member.seat, context.seat_labels[member.seat], build_move(member.seat))
            for member in members
            if member is not view.me
        ]
        return wizard.ask_choice(str(question), _require_legal_options(context, options))

    return ask_target


def ask_disunity(wizard: Wizard, context: BritishContext) -> Move:
    """Ask for the issue on which to play Party Disunity."""
    view, wizard.title = context.view, gettext("Party Disunity")
    options: list[Option[Move]] = [
        Option(issue, name, moves.PlayDisunity(issue)) for issue, name in enumerate(view.scenario.issue_names)
    ]
    question = gettext(
        "Party Disunity makes your party's conference likelier to reject its stand on one issue.\nWhich issue?"
    )
    return wizard.ask_choice(question, _require_legal_options(context, options))


def ask_application(wizard: Wizard, context: BritishContext) -> Move:
    """Ask for the party to apply to."""
    view, wizard.title = context.view, gettext("Apply to a party")
    options: list[Option[Move]] = [
        Option(key, view.scenario.parties[party].name, moves.Apply(party)) for key, party in enumerate(Party)
    ]
    options = _require_legal_options(context, options)
    question = join_lines(
        gettext("Which party do you ask to join? If it takes you:"),
        *(
            ["", format_bold(view.scenario.parties[party].name), prices.describe_application_price(context, party)]
            for party in Party
            if view.is_legal(moves.Apply(party))
        ),
    )
    return wizard.ask_choice(question, options)


def ask_admission(wizard: Wizard, context: BritishContext) -> Move:
    """Ask for an applicant, and whether to admit or reject them."""
    view, wizard.title = context.view, gettext("Applications")
    options: list[Option[Move]] = [
        Option(applicant.seat, context.seat_labels[applicant.seat], moves.Admit(applicant.seat))
        for applicant in view.house.list_applicants(CONSERVATIVE)
    ]
    if not options:
        raise UserError(_describe_no_applicants(view.scenario))
    move = wizard.ask_choice_if_ambiguous(
        gettext("Whose application will you decide?"), _require_legal_options(context, options)
    )
    assert isinstance(move, moves.Admit)
    question = read_backs.describe_admission(context, move)
    is_rejected = wizard.ask_confirmation(question, gettext("Admit"), "success", Option(1, gettext("Turn away"), 1))
    return moves.TurnAway(move.member) if is_rejected else move


def ask_issue_order(wizard: Wizard, context: BritishContext) -> Move:
    """Ask for the issues to take first, one per question."""
    scenario = context.view.scenario
    wizard.title = gettext("Order of business")
    _require_legal_options(
        context, [Option(issue, "", moves.MoveOrder((issue,))) for issue in reversed(scenario.issue_indexes)]
    )
    first_issues: list[Issue] = []
    while True:
        question = gettext("Propose a new order for the votes. Which issue should come first?")
        options: list[Option[Issue | None]] = [
            Option(issue, name, issue) for issue, name in enumerate(scenario.issue_names) if issue not in first_issues
        ]
        if first_issues:
            question = gettext(
                "Your order so far: {issues}. The other issues follow in their standard order.\n"
                "Pick the next issue, or propose this order.",
                issues=descriptions.format_issue_sequence(first_issues, scenario),
            )
            options.insert(0, Option(255, gettext("Propose this order"), None))
        if (issue := wizard.ask_choice(question, options)) is None:
            return moves.MoveOrder(tuple(first_issues))
        first_issues.append(issue)


def _require_legal_options(context: BritishContext, options: list[Option[Move]]) -> list[Option[Move]]:
    """Return the `options` whose moves are legal. If there is none, raise the `IllegalMove` of the first."""
    legal_options = [option for option in options if context.view.is_legal(option.value)]
    if not legal_options:
        for option in options:
            refusals.check_move(context, option.value)
    return legal_options


def _describe_no_applicants(scenario: BritishScenario) -> str:
    labour = scenario.parties.labour
    fields = {"party": scenario.parties.conservative.full_name, "other_party": labour.capitalized_name}
    if labour.plural_name:
        return gettext("Nobody has applied to {party}. {other_party} vote on their own applicants.", **fields)
    return gettext("Nobody has applied to {party}. {other_party} votes on its own applicants.", **fields)

"""The briefing derived from a member's hand: their goal, their main risk and a suggested first move."""

from cogs.british.formatting.descriptions import BritishContext
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Issue
from games.british.scoring.scores import compute_office_points
from games.british.view import View
from i18n import gettext, pgettext
from i18n.formatting import format_list


def build_briefing(context: BritishContext) -> list[str]:
    """Return the lines of the briefing for `context.seat`."""
    view = context.view
    ranked_issues = sorted(view.scenario.issue_indexes, key=lambda issue: -abs(view.hand[issue]))
    return [
        f"🎯 {_describe_goal(view, ranked_issues[:2])}",
        f"⚠️ {_describe_main_risk(view, ranked_issues[0])}",
        f"💡 {_suggest_first_move(context, ranked_issues[0], ranked_issues[-1])}",
        gettext(
            "-# You gain an issue's figure when a party takes your side, and lose it when it does not. It counts for"
            " your own party and again for the winner, and your cards can multiply it."
        ),
    ]


def _describe_goal(view: View, top_issues: list[Issue]) -> str:
    scenario = view.scenario
    stands = format_list(
        pgettext("stand", "for **{issue}**", issue=scenario.issue_names[issue])
        if view.hand[issue] > 0
        else pgettext("stand", "against **{issue}**", issue=scenario.issue_names[issue])
        for issue in top_issues
    )
    if view.me.party is None:
        return gettext("You most want the winner to be {stands}.", stands=stands)
    return gettext(
        "You most want {party} to be {stands}.", party=scenario.parties[view.me.party].full_name, stands=stands
    )


def _describe_main_risk(view: View, top_issue: Issue) -> str:
    member, issue = view.me, view.scenario.issues[top_issue]
    if member.party is None:
        return gettext("As an Independent you will lose your seat, and any hope of office.")
    if member.has_crossed_floor:
        return gettext("You have changed party, so you keep your seat only if a die shows 5 or 6.")
    if member.office_value >= 15:
        gain, loss = compute_office_points(member)
        return gettext(
            "Losing the election would cost you {points} points in office. Rebels can bring that about.",
            points=format(gain - loss, "g"),
        )
    if member.constituency.falls_to:
        return gettext(
            "A swing of {swing}% against your party would cost you your seat.", swing=member.constituency.falls_to
        )
    if issue.swing and issue.popular != (view.hand[top_issue] > 0):
        return gettext(
            "The voters disagree with you on {issue}, so colleagues who want to win will resist.", issue=issue.name
        )
    return gettext("You have little to fear: a safe seat, and no great hope of office. Your threats will be believed.")


def _suggest_first_move(context: BritishContext, top_issue: Issue, bottom_issue: Issue) -> str:
    view, scenario = context.view, context.view.scenario
    top_name, bottom_name = scenario.issue_names[top_issue], scenario.issue_names[bottom_issue]
    if view.me.party is LABOUR:
        opposed_seats = [
            member.seat
            for member in view.house.list_members(LABOUR)
            if member.seat != view.seat and member.ticks and member.ticks[top_issue] != (view.hand[top_issue] > 0)
        ]
        if not opposed_seats:
            return gettext(
                "The party seems with you on {top_issue}. Sell your vote on {bottom_issue} for favours.",
                top_issue=top_name,
                bottom_issue=bottom_name,
            )
        return gettext(
            "Offer {name} your vote on {bottom_issue} for theirs on {top_issue}: press **Offer a deal**.",
            name=context.format_seat(opposed_seats[0]),
            top_issue=top_name,
            bottom_issue=bottom_name,
        )
    if view.me.party is None:
        return gettext("Apply to a party, and offer favours to those who decide.")
    leader = view.house.caucuses[CONSERVATIVE].leader
    if leader == view.seat:
        return gettext("You alone write the programme. The whips' sheet shows who is for what.")
    if leader is None:
        return gettext(
            "The {leader_title} writes the programme. Offer favours for your way on {issue}, or threaten to rebel.",
            leader_title=scenario.parties.conservative.leader_title,
            issue=top_name,
        )
    return gettext(
        "{name} writes the programme. Offer favours for your way on {issue}, or threaten to rebel.",
        name=context.format_seat(leader),
        issue=top_name,
    )

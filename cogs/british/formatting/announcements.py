"""The sentences that announce a move or the result of a ballot."""

from cogs.british.formatting import descriptions
from cogs.british.formatting.clauses import SeatFormatter
from cogs.british.formatting.quantities import format_favours
from games.british import moves
from games.british.model.house import Ballot, Motion
from games.british.moves import Choice, Topic
from games.british.scenario.definition import BritishScenario
from i18n import gettext


def format_move(seat: int, move: moves.Move, format_seat: SeatFormatter, scenario: BritishScenario) -> str:
    """Return the announcement that `seat` made `move`. Raise `ValueError` for a kind that is never announced."""
    actor = format_seat(seat)
    match move:
        case moves.MoveOrder(first_issues):
            return gettext(
                "{actor} proposes that {party} vote first on {issues}.",
                actor=actor,
                party=scenario.parties.labour.collective_name,
                issues=descriptions.format_issue_sequence(first_issues, scenario),
            )
        case moves.MoveExpulsion(target):
            return gettext(
                "{actor} moves the expulsion of {member}. The party will vote on it.",
                actor=actor,
                member=format_seat(target),
            )
        case moves.Apply(party):
            return gettext(
                "{actor} applies to {party}. Anyone admitted can read the party room's past talk.",
                actor=actor,
                party=scenario.parties[party].full_name,
            )
        case moves.WithdrawApplication():
            return gettext("{actor} withdraws the application.", actor=actor)
        case moves.TurnAway(applicant):
            return gettext(
                "{actor} turns {member} away from {party}.",
                actor=actor,
                member=format_seat(applicant),
                party=scenario.parties.conservative.full_name,
            )
        case moves.GiveFavours(recipient, count):
            return gettext(
                "{actor} gives {member} {favours}.",
                actor=actor,
                member=format_seat(recipient),
                favours=format_favours(count),
            )
        case moves.GivePatronage(recipient):
            return gettext(
                "{actor} gives Patronage to {member}: a higher office if the party wins.",
                actor=actor,
                member=format_seat(recipient),
            )
        case moves.PlayDisunity(issue):
            return gettext(
                "{actor} plays Party Disunity on {issue}. The party conference is likelier to reject that stand.",
                actor=actor,
                issue=scenario.issue_names[issue],
            )
        case moves.PlayWeakLeadership():
            return gettext("{actor} plays Weak Leadership. It costs their own party votes.", actor=actor)
        case moves.WithdrawCharge():
            return gettext("{actor} withdraws the charge of Weak Leadership.", actor=actor)
    raise ValueError(f"move of kind {move.kind!r} has no announcement")


def format_ballot_result(
    ballot: Ballot, format_seat: SeatFormatter, scenario: BritishScenario, *, is_carried: bool
) -> str:
    """Return the outcome of `ballot` with its vote counts and any casting vote."""
    if ballot.question.topic is Topic.ISSUE:
        outcome = _describe_issue_outcome(ballot.motion, scenario, is_carried=is_carried)
    else:
        outcome = _describe_motion_outcome(ballot.motion, format_seat, scenario, is_carried=is_carried)
    fields = {
        "outcome": outcome,
        "aye_count": len(ballot.list_voters(Choice.AYE)),
        "no_count": len(ballot.list_voters(Choice.NO)),
    }
    if ballot.caster is None:
        return gettext("{outcome}: Ayes {aye_count}, Noes {no_count}.", **fields)
    if not ballot.casting_vote:
        return gettext("{outcome}: Ayes {aye_count}, Noes {no_count}, with no casting vote.", **fields)
    return gettext(
        "{outcome}: Ayes {aye_count}, Noes {no_count}, on the {leader_title}'s casting vote.",
        leader_title=scenario.parties.labour.leader_title,
        **fields,
    )


def _describe_issue_outcome(motion: Motion, scenario: BritishScenario, *, is_carried: bool) -> str:
    labour = scenario.parties.labour
    fields = {"party": labour.capitalized_name, "issue": scenario.issue_names[motion.question.subject]}
    if labour.plural_name:
        if is_carried:
            return gettext("{party} are **for {issue}**", **fields)
        return gettext("{party} are **against {issue}**", **fields)
    if is_carried:
        return gettext("{party} is **for {issue}**", **fields)
    return gettext("{party} is **against {issue}**", **fields)


def _describe_motion_outcome(
    motion: Motion, format_seat: SeatFormatter, scenario: BritishScenario, *, is_carried: bool
) -> str:
    party, subject = scenario.parties[motion.party].name, descriptions.describe_motion(motion, format_seat, scenario)
    if is_carried:
        return gettext("The {party} motion on {subject} is **carried**", party=party, subject=subject)
    return gettext("The {party} motion on {subject} is **lost**", party=party, subject=subject)

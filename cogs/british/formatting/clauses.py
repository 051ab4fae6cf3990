"""The pledge and the conditions of a promise, each as a complete clause."""

from collections.abc import Callable

from cogs.british.formatting import deed_texts
from cogs.british.formatting.deed_texts import DeedTexts
from cogs.british.formatting.quantities import format_favours
from games.british import moves
from games.british.moves import Act, Choice, Deed, Outcome, Question, Stand, Term, Topic
from games.british.scenario.definition import BritishScenario
from i18n import gettext, lazy_gettext, pgettext

SeatFormatter = Callable[[int], str]

_VOTE_TEXTS = {
    Topic.ISSUE: deed_texts.VOTE_ON_ISSUE,
    Topic.EXPULSION: deed_texts.VOTE_ON_EXPULSION,
    Topic.ADMISSION: deed_texts.VOTE_ON_ADMISSION,
    Topic.ORDER: deed_texts.VOTE_ON_ORDER,
}
_ABSTENTION_TEXTS = {
    Topic.ISSUE: deed_texts.ABSTAIN_ON_ISSUE,
    Topic.EXPULSION: deed_texts.ABSTAIN_ON_EXPULSION,
    Topic.ADMISSION: deed_texts.ABSTAIN_ON_ADMISSION,
    Topic.ORDER: deed_texts.ABSTAIN_ON_ORDER,
}
_ELECTION_TEXTS = {
    Choice.AYE: deed_texts.VOTE_FOR_CANDIDATE,
    Choice.NO: deed_texts.VOTE_AGAINST_CANDIDATE,
    Choice.ABSTAIN: deed_texts.ABSTAIN_IN_ELECTION,
}
_CARRIED_TEXTS = {
    Topic.ISSUE: lazy_gettext("the next ballot on {issue} is carried"),
    Topic.EXPULSION: lazy_gettext("the next ballot on expelling {member} is carried"),
    Topic.ADMISSION: lazy_gettext("the next ballot on admitting {member} is carried"),
    Topic.ORDER: lazy_gettext("the next ballot on the order of business is carried"),
    Topic.LEADER: lazy_gettext("the next ballot on electing {member} is carried"),
}
_LOST_TEXTS = {
    Topic.ISSUE: lazy_gettext("the next ballot on {issue} is lost"),
    Topic.EXPULSION: lazy_gettext("the next ballot on expelling {member} is lost"),
    Topic.ADMISSION: lazy_gettext("the next ballot on admitting {member} is lost"),
    Topic.ORDER: lazy_gettext("the next ballot on the order of business is lost"),
    Topic.LEADER: lazy_gettext("the next ballot on electing {member} is lost"),
}


def format_choice(choice: Choice) -> str:
    """Return the label of `choice` in a ballot."""
    match choice:
        case Choice.AYE:
            return pgettext("ballot choice", "Aye")
        case Choice.NO:
            return pgettext("ballot choice", "No")
        case Choice.ABSTAIN:
            return pgettext("ballot choice", "Abstain")


def describe_pledge(act: Act, format_seat: SeatFormatter, scenario: BritishScenario) -> str:
    """Return `act` as the infinitive clause that follows "promises"."""
    texts, fields = get_deed_texts(act.deed, format_seat, scenario)
    return (texts.pledge if act.does else texts.negated_pledge).format(**fields)


def describe_condition(term: Term, format_seat: SeatFormatter, scenario: BritishScenario) -> str:
    """Return `term` as the subordinate clause that follows "if"."""
    match term:
        case Act():
            texts, fields = get_deed_texts(term.deed, format_seat, scenario)
            text = texts.condition if term.does else texts.negated_condition
            return text.format(actor=format_seat(term.seat), **fields)
        case Stand():
            party, issue = scenario.parties[term.party].full_name, scenario.issue_names[term.issue]
            if term.adopted:
                return gettext("{party} comes out for {issue}", party=party, issue=issue)
            return gettext("{party} comes out against {issue}", party=party, issue=issue)
        case Outcome(question, is_carried):
            text = (_CARRIED_TEXTS if is_carried else _LOST_TEXTS)[question.topic]
            return text.format(**_build_question_fields(question, format_seat, scenario))


def get_deed_texts(
    deed: Deed, format_seat: SeatFormatter, scenario: BritishScenario
) -> tuple[DeedTexts, dict[str, str]]:
    """Return the messages for `deed`, and the values of all their fields except `actor`."""
    match deed:
        case moves.VoteOn(question, choice):
            fields = _build_question_fields(question, format_seat, scenario)
            if question.topic is Topic.LEADER:
                return _ELECTION_TEXTS[choice], fields
            if choice is Choice.ABSTAIN:
                return _ABSTENTION_TEXTS[question.topic], fields
            return _VOTE_TEXTS[question.topic], {**fields, "choice": format_choice(choice)}
        case moves.Adopt(issue, stand):
            fields = {"party": scenario.parties.conservative.collective_name, "issue": scenario.issue_names[issue]}
            return (deed_texts.ADOPT_ISSUE if stand else deed_texts.REJECT_ISSUE), fields
        case moves.Expel(seat):
            return deed_texts.EXPEL, {"member": format_seat(seat)}
        case moves.Admit(seat):
            return deed_texts.ADMIT, {"member": format_seat(seat), "party": scenario.parties.conservative.full_name}
        case moves.MoveExpulsion(seat):
            return deed_texts.MOVE_EXPULSION, {"member": format_seat(seat)}
        case moves.MoveOrder():
            return deed_texts.MOVE_ORDER, {}
        case moves.PlayDisunity(issue):
            return deed_texts.PLAY_DISUNITY, {"issue": scenario.issue_names[issue]}
        case moves.PlayWeakLeadership():
            return deed_texts.PLAY_WEAK_LEADERSHIP, {}
        case moves.WithdrawCharge():
            return deed_texts.WITHDRAW_CHARGE, {}
        case moves.GivePatronage(seat):
            return deed_texts.GIVE_PATRONAGE, {"member": format_seat(seat)}
        case moves.GiveFavours(seat, count):
            return deed_texts.GIVE_FAVOURS, {"member": format_seat(seat), "favours": format_favours(count)}
        case moves.Resign():
            return deed_texts.RESIGN, {}
        case moves.Apply(party):
            return deed_texts.APPLY, {"party": scenario.parties[party].full_name}


def _build_question_fields(question: Question, format_seat: SeatFormatter, scenario: BritishScenario) -> dict[str, str]:
    match question.topic:
        case Topic.ISSUE:
            return {"issue": scenario.issue_names[question.subject]}
        case Topic.ORDER:
            return {}
    return {"member": format_seat(question.subject)}

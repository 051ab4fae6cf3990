"""The questions that build a pledge or a condition. Only parts that the rules accept are offered."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Any

from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.formatting import clauses
from cogs.british.formatting.descriptions import BritishContext, to_sentence_case
from games.british import moves
from games.british.model.house import House
from games.british.moves import Act, Choice, Deed, Outcome, Question, Stand, Term, Topic, VoteOn
from games.british.rules import terms
from games.british.scenario.constants import FAVOURS_PER_MEMBER, Party
from games.british.scenario.definition import BritishScenario
from games.british.view import View
from games.core.game import IllegalMove
from i18n import LazyText, gettext, lazy_gettext


class SubjectKind(Enum):
    """Identify the type of the argument that a category of deeds takes."""

    ISSUE = auto()
    MEMBER = auto()
    PARTY = auto()
    NONE = auto()


@dataclass(frozen=True)
class DeedCategory:
    """Represent a menu option for related deeds, which `list_deeds` builds from a subject of `subject_kind`."""

    label: LazyText
    subject_kind: SubjectKind
    list_deeds: Callable[[Any], Sequence[Deed]]
    subject_question: LazyText | None = None
    """None if `subject_kind` is `SubjectKind.NONE`."""

    def format_label(self, scenario: BritishScenario) -> str:
        """Return `label` with the Conservative leader's title in `scenario` substituted."""
        return self.label.format(leader_title=scenario.parties.conservative.full_leader_title)


def _build_vote_factory(topic: Topic) -> Callable[[int], Sequence[Deed]]:
    return lambda subject: [VoteOn(Question(topic, subject), choice) for choice in Choice]


# A category's index is its option key, which posted components store.
DEED_CATEGORIES = (
    DeedCategory(
        lazy_gettext("A vote on an issue"),
        SubjectKind.ISSUE,
        _build_vote_factory(Topic.ISSUE),
        lazy_gettext("Which issue is the vote on?"),
    ),
    DeedCategory(
        lazy_gettext("A stand, as {leader_title}"),
        SubjectKind.ISSUE,
        lambda issue: [moves.Adopt(issue, stand) for stand in (True, False)],
        lazy_gettext("Which issue is the stand on?"),
    ),
    DeedCategory(
        lazy_gettext("Favours"),
        SubjectKind.MEMBER,
        lambda seat: [moves.GiveFavours(seat)],
        lazy_gettext("Who gets the favours?"),
    ),
    DeedCategory(
        lazy_gettext("Party Disunity"),
        SubjectKind.ISSUE,
        lambda issue: [moves.PlayDisunity(issue)],
        lazy_gettext("Which issue is the card played on?"),
    ),
    DeedCategory(lazy_gettext("Weak Leadership"), SubjectKind.NONE, lambda _: [moves.PlayWeakLeadership()]),
    DeedCategory(lazy_gettext("Withdrawing that charge"), SubjectKind.NONE, lambda _: [moves.WithdrawCharge()]),
    DeedCategory(
        lazy_gettext("Patronage"),
        SubjectKind.MEMBER,
        lambda seat: [moves.GivePatronage(seat)],
        lazy_gettext("Who gets the Patronage card?"),
    ),
    DeedCategory(lazy_gettext("Resigning"), SubjectKind.NONE, lambda _: [moves.Resign()]),
    DeedCategory(
        lazy_gettext("Applying to a party"),
        SubjectKind.PARTY,
        lambda party: [moves.Apply(party)],
        lazy_gettext("Which party is the application to?"),
    ),
    DeedCategory(
        lazy_gettext("Moving an expulsion"),
        SubjectKind.MEMBER,
        lambda seat: [moves.MoveExpulsion(seat)],
        lazy_gettext("Who would be expelled?"),
    ),
    DeedCategory(
        lazy_gettext("A vote on an expulsion"),
        SubjectKind.MEMBER,
        _build_vote_factory(Topic.EXPULSION),
        lazy_gettext("Who would be expelled?"),
    ),
    DeedCategory(
        lazy_gettext("A vote on an admission"),
        SubjectKind.MEMBER,
        _build_vote_factory(Topic.ADMISSION),
        lazy_gettext("Who would join the party?"),
    ),
    DeedCategory(
        lazy_gettext("A vote for a leader"),
        SubjectKind.MEMBER,
        _build_vote_factory(Topic.LEADER),
        lazy_gettext("Which candidate for leader?"),
    ),
    DeedCategory(
        lazy_gettext("Expelling, as {leader_title}"),
        SubjectKind.MEMBER,
        lambda seat: [moves.Expel(seat)],
        lazy_gettext("Who would be expelled?"),
    ),
    DeedCategory(
        lazy_gettext("Admitting, as {leader_title}"),
        SubjectKind.MEMBER,
        lambda seat: [moves.Admit(seat)],
        lazy_gettext("Who would join the party?"),
    ),
    DeedCategory(lazy_gettext("Moving an order of business"), SubjectKind.NONE, lambda _: [moves.MoveOrder()]),
    DeedCategory(lazy_gettext("A vote on the order of business"), SubjectKind.NONE, _build_vote_factory(Topic.ORDER)),
)


def is_allowed(check: Callable[[], None]) -> bool:
    """Return whether `check` completes without raising `IllegalMove`."""
    try:
        check()
    except IllegalMove:
        return False
    return True


def can_pledge(house: House, seat: int, deed: Deed) -> bool:
    """Return whether `seat` may pledge `deed` in `house`."""
    return is_allowed(partial(terms.check_pledge, house, Act(seat, deed)))


def can_use_condition(view: View, term: Term) -> bool:
    """Return whether the seat of `view` may make `term` a condition of a promise."""
    return is_allowed(partial(terms.check_clause, view.house, view.me.seat, term))


def enumerate_stands(party: Party, scenario: BritishScenario) -> Iterator[tuple[int, Stand]]:
    """Yield the option key and the term for both stands of `party` on each issue of `scenario`."""
    for issue in scenario.issue_indexes:
        for is_adopted in (True, False):
            yield 2 * issue + is_adopted, Stand(party, issue, is_adopted)


def ask_act(wizard: Wizard, context: BritishContext, seat: int, question: str) -> Act:
    """Ask for an act by `seat`: its category with `question`, then its subject, then its deed and polarity."""
    house, scenario = context.view.house, context.view.scenario

    def iter_legal_subjects(category: DeedCategory) -> Iterator[Option[Any]]:
        for option in _list_subject_options(context, category.subject_kind):
            if can_pledge(house, seat, category.list_deeds(option.value)[0]):
                yield option

    category_options = [
        Option(key, category.format_label(scenario), category)
        for key, category in enumerate(DEED_CATEGORIES)
        if any(iter_legal_subjects(category))
    ]
    category = wizard.ask_choice(question, category_options)
    subject = wizard.ask_choice_if_ambiguous(
        str(category.subject_question or category.format_label(scenario)), list(iter_legal_subjects(category))
    )
    deeds = category.list_deeds(subject)
    if isinstance(deeds[0], moves.GiveFavours):
        count = ask_number(wizard, gettext("How many favours are given?"), FAVOURS_PER_MEMBER * len(house.members))
        deeds = [replace(deeds[0], count=count)]
    acts = [Act(seat, deed, is_affirmed) for is_affirmed in (True, False) for deed in deeds]
    act_options = [
        Option(key, to_sentence_case(clauses.describe_pledge(act, context.seat_labels.__getitem__, scenario)), act)
        for key, act in enumerate(acts)
    ]
    return wizard.ask_choice(gettext("Will it be done, or not? Pick the exact words."), act_options)


def ask_condition(wizard: Wizard, context: BritishContext) -> Term:
    """Ask for one condition of a promise by `context.seat`."""
    category_options: list[Option[list[Option[Term]]]] = [Option(0, gettext("What another member does"), [])]
    for key, (label, keyed_terms) in enumerate(_list_condition_categories(context.view), 1):
        if options := _list_legal_conditions(context, keyed_terms):
            category_options.append(Option(key, label, options))
    if options := wizard.ask_choice(gettext("What does your promise depend on?"), category_options):
        return wizard.ask_choice(gettext("Your promise counts only if…"), options)
    seat_options = [
        Option(seat, label, seat) for seat, label in enumerate(context.seat_labels) if seat != context.view.me.seat
    ]
    seat = wizard.ask_choice(gettext("Whose move does your promise depend on?"), seat_options)
    return ask_act(
        wizard, context, seat, gettext("Which move by {name} does it depend on?", name=context.format_seat(seat))
    )


def ask_number(wizard: Wizard, question: str, maximum: int, format_label: Callable[[int], str] = str) -> int:
    """Ask `question`, and offer each integer from 1 to `maximum`, labelled by `format_label`."""
    options = [Option(number, format_label(number), number) for number in range(1, maximum + 1)]
    return wizard.ask_choice(question, options)


def _list_subject_options(context: BritishContext, subject_kind: SubjectKind) -> list[Option[Any]]:
    scenario = context.view.scenario
    match subject_kind:
        case SubjectKind.ISSUE:
            return [Option(issue, name, issue) for issue, name in enumerate(scenario.issue_names)]
        case SubjectKind.MEMBER:
            return [Option(seat, label, seat) for seat, label in enumerate(context.seat_labels)]
        case SubjectKind.PARTY:
            return [Option(key, scenario.parties[party].name, party) for key, party in enumerate(Party)]
        case SubjectKind.NONE:
            return [Option(0, gettext("Continue"), 0)]


def _list_condition_categories(view: View) -> list[tuple[str, Iterable[tuple[int, Term]]]]:
    """Return the label and the keyed terms of each category of stand or outcome, in option key order."""
    scenario, seats = view.scenario, range(len(view.house.members))
    return [
        *(
            (
                gettext("The {party} stand on an issue", party=scenario.parties[party].name),
                enumerate_stands(party, scenario),
            )
            for party in Party
        ),
        (gettext("How a motion to expel goes"), _enumerate_outcomes(Topic.EXPULSION, seats)),
        (
            gettext(
                "How {party_possessive} vote on an application goes",
                party_possessive=scenario.parties.labour.possessive_name,
            ),
            _enumerate_outcomes(Topic.ADMISSION, seats),
        ),
        (gettext("Who is elected leader"), _enumerate_outcomes(Topic.LEADER, seats)),
        (gettext("How a motion on the order of business goes"), _enumerate_outcomes(Topic.ORDER, [0])),
    ]


def _enumerate_outcomes(topic: Topic, subjects: Iterable[int]) -> Iterator[tuple[int, Outcome]]:
    for subject in subjects:
        for is_carried in (True, False):
            yield 2 * subject + is_carried, Outcome(Question(topic, subject), is_carried)


def _list_legal_conditions(context: BritishContext, keyed_terms: Iterable[tuple[int, Term]]) -> list[Option[Term]]:
    view, format_seat = context.view, context.seat_labels.__getitem__
    return [
        Option(key, to_sentence_case(clauses.describe_condition(term, format_seat, view.scenario)), term)
        for key, term in keyed_terms
        if can_use_condition(view, term)
    ]

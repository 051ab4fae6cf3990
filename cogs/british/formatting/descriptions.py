"""Descriptions of parties, cards, motions and promises, which screens, flows and messages share."""

from collections.abc import Iterable, Sequence
from functools import reduce

from bot.plugin.render_context import RenderContext
from cogs.british.formatting import clauses
from cogs.british.formatting.clauses import SeatFormatter
from cogs.british.formatting.quantities import format_points
from games.british import moves
from games.british.model.house import Member, Motion
from games.british.model.sheets import LapseReason, Line, Status
from games.british.moves import Act, Deed, Promise, Question, Topic
from games.british.scenario.constants import FAVOUR_VALUE, Conflict, Issue, Party, Weighting
from games.british.scenario.definition import BritishScenario
from games.british.scoring import scores
from games.british.view import View
from i18n import gettext, lazy_gettext, pgettext
from i18n.formatting import format_list, format_signed

BritishContext = RenderContext[View]


INDEPENDENT_COLOUR = 0x8A8F98
CONFLICT_LABELS = {
    Conflict.WEAK_LEADERSHIP: lazy_gettext("Weak Leadership"),
    Conflict.WITHDRAWN: lazy_gettext("Charge withdrawn"),
    Conflict.LEFT: lazy_gettext("Member left"),
    Conflict.READMITTED: lazy_gettext("Member readmitted"),
    Conflict.ADMITTED: lazy_gettext("Member won over"),
    Conflict.DEFEAT: lazy_gettext("Conference defeat"),
}
LAPSE_REASON_TEXTS = {
    LapseReason.NO_OPPORTUNITY: lazy_gettext("there was no fair chance to keep it"),
    LapseReason.NOT_IN_POWER: lazy_gettext("the occasion for it never came"),
    LapseReason.CONDITION_MOOT: lazy_gettext("its condition was never put to the test"),
}
_NUMBER_WORDS = (
    lazy_gettext("zero"),
    lazy_gettext("one"),
    lazy_gettext("two"),
    lazy_gettext("three"),
    lazy_gettext("four"),
    lazy_gettext("five"),
    lazy_gettext("six"),
    lazy_gettext("seven"),
    lazy_gettext("eight"),
    lazy_gettext("nine"),
    lazy_gettext("ten"),
)
_WEIGHTING_LABELS = {
    Weighting.INFIGHTER: lazy_gettext("Party infighter"),
    Weighting.NOT_INFIGHTER: lazy_gettext("Not an infighter"),
    Weighting.WEAK: lazy_gettext("Weak on policy"),
    Weighting.STRONG: lazy_gettext("Strong on policy"),
}
_LINE_TEXTS = {
    Status.OPEN: lazy_gettext("⏳ {terms}. Stake {stake}, open."),
    Status.KEPT: lazy_gettext("✅ {terms}. Stake {stake}, kept."),
    Status.FORFEIT: lazy_gettext("❌ {terms}. Stake {stake}, forfeit."),
    Status.CANCELLED: lazy_gettext("▫️ {terms}. Stake {stake}, cancelled."),
    Status.LAPSED: lazy_gettext("▫️ {terms}. Stake {stake}, lapsed."),
}


def get_colour(party: Party | None, scenario: BritishScenario) -> int:
    """Return the colour of `party`, or of the Independents if it is None."""
    return scenario.parties[party].colour if party else INDEPENDENT_COLOUR


def format_party(party: Party | None, scenario: BritishScenario) -> str:
    """Return the full name of `party`, or of the Independents if it is None."""
    return scenario.parties[party].full_name if party else gettext("the Independents")


def to_sentence_case(text: str) -> str:
    """Return `text` with its first character in upper case, and the rest unchanged."""
    return text[0].upper() + text[1:]


def format_issue_count(scenario: BritishScenario) -> str:
    """Return the number of issues in `scenario` as a word."""
    return str(_NUMBER_WORDS[len(scenario.issues)])


def format_sequence(items: Iterable[str]) -> str:
    """Join `items`, of which there is at least one, as "A, then B, then C"."""
    return reduce(lambda earlier, later: gettext("{earlier}, then {later}", earlier=earlier, later=later), items)


def format_issue_sequence(issues: Iterable[Issue], scenario: BritishScenario) -> str:
    """Return the names of `issues`, of which there is at least one, as "A, then B, then C"."""
    return format_sequence(scenario.issue_names[issue] for issue in issues)


def format_stand(stand: bool) -> str:
    """Return `stand` as the single word "for" or "against"."""
    return pgettext("stand on an issue", "for") if stand else pgettext("stand on an issue", "against")


def describe_lead(points: int, scenario: BritishScenario) -> str:
    """Return a clause that says which party leads by `points` percent. A positive value is a Labour lead."""
    party = scenario.parties.labour if points > 0 else scenario.parties.conservative
    if party.plural_name:
        return gettext("{party} lead by {percent}%", party=party.capitalized_name, percent=abs(points))
    return gettext("{party} leads by {percent}%", party=party.capitalized_name, percent=abs(points))


def format_percent(hundredths: int) -> str:
    """Return `hundredths` of a percent as a signed percentage."""
    return gettext("{percent}%", percent=format_signed(hundredths / 100))


def describe_card(view: View, issue: Issue) -> str:
    return gettext("Your card: {attitude}", attitude=describe_attitude(view.hand[issue]))


def describe_attitude(points: int) -> str:
    """Return the direction and value of an issue card worth `points`."""
    if points > 0:
        return gettext("for, {points}", points=format_signed(points))
    if points < 0:
        return gettext("against, {points}", points=format_signed(points))
    return gettext("indifferent")


def describe_stands(
    programme: Sequence[bool | None], scenario: BritishScenario, blank_heading: str | None = None
) -> list[str]:
    """Return a line of issues for each stand in `programme`. `blank_heading` replaces the heading "Undecided"."""
    headings = {
        True: pgettext("stand on an issue", "For"),
        False: pgettext("stand on an issue", "Against"),
        None: blank_heading or pgettext("stand on an issue", "Undecided"),
    }
    return [
        f"{heading}: {', '.join(names)}"
        for stand, heading in headings.items()
        if (names := [scenario.issue_names[issue] for issue in scenario.issue_indexes if programme[issue] is stand])
    ]


def describe_role(member: Member, scenario: BritishScenario, *, is_leader: bool) -> str:
    """Return the party and rank of `member`, as in "Labour backbencher"."""
    if member.party is None:
        return gettext("Independent")
    party = scenario.parties[member.party]
    if is_leader:
        return party.full_leader_title
    if member.is_aspirant:
        return gettext("{party} hopeful", party=party.name)
    return gettext("{party} backbencher", party=party.name)


def describe_face_up_cards(member: Member, *, is_leader: bool) -> list[str]:
    """Return one text each for the weighting, seat, office and favours of `member`."""
    party_weight, winner_weight = scores.get_weights(member)
    office = _describe_office(member)
    return [
        gettext(
            "**{weighting}**: issues score ×{party_weight} on the party's stand, ×{winner_weight} on the election"
            " winner's",
            weighting=_WEIGHTING_LABELS[member.weighting],
            party_weight=party_weight,
            winner_weight=winner_weight,
        ),
        _describe_constituency(member, is_leader=is_leader),
        gettext("{office}, with Patronage", office=office) if member.patronage else office,
        gettext(
            "**Favours** {favour_count}, worth {value} each\n**Credit** {credit} to stake on promises",
            value=format_points(FAVOUR_VALUE),
            favour_count=member.favours,
            credit=member.remaining_credit,
        ),
    ]


def _describe_constituency(member: Member, *, is_leader: bool) -> str:
    points, swing = member.constituency.value, member.constituency.falls_to
    if member.party is None:
        return gettext("**Seat** −{points}: lost, as an Independent", points=points)
    if member.has_crossed_floor:
        return gettext("**Seat** +{points} if a die shows 5 or 6, otherwise −{points}", points=points)
    if not swing:
        return gettext("**Seat** +{points}: safe at the election", points=points)
    if scores.has_protected_seat(member, is_leader=is_leader):
        return gettext(
            "**Seat** +{points}, or −{points} if {swing}% of voters swing against the party and it loses",
            points=points,
            swing=swing,
        )
    return gettext(
        "**Seat** +{points}, or −{points} if {swing}% of voters swing against the party", points=points, swing=swing
    )


def _describe_office(member: Member) -> str:
    """Return what the office of `member` can score, as the scoring rule computes it."""
    gain_points, loss_points = scores.compute_office_points(member)
    if not loss_points:
        return gettext("**Office** 0: no hope of it")
    gain, loss = format_signed(gain_points), format_signed(loss_points)
    if member.party is None:
        return gettext("**Office** {loss} as an Independent. Back in a party, {gain} at best", gain=gain, loss=loss)
    return gettext("**Office** {gain} if the party wins and the seat is kept, otherwise {loss}", gain=gain, loss=loss)


def describe_question(question: Question, format_seat: SeatFormatter, scenario: BritishScenario) -> str:
    """Return `question` as the noun phrase that follows "a ballot on"."""
    match question.topic:
        case Topic.ISSUE:
            return scenario.issue_names[question.subject]
        case Topic.EXPULSION:
            return gettext("expelling {member}", member=format_seat(question.subject))
        case Topic.ADMISSION:
            return gettext("admitting {member}", member=format_seat(question.subject))
        case Topic.ORDER:
            return gettext("the order of business")
        case Topic.LEADER:
            return gettext("electing {member}", member=format_seat(question.subject))


def describe_motion(motion: Motion, format_seat: SeatFormatter, scenario: BritishScenario) -> str:
    """Return `motion` as the noun phrase that follows "a ballot on"."""
    if motion.question.topic is Topic.LEADER:
        return gettext("a new {leader_title}", leader_title=scenario.parties[motion.party].leader_title)
    if motion.order:
        issue_names = ", ".join(scenario.issue_names[issue] for issue in motion.order)
        return gettext("taking the issues in the order {issues}", issues=issue_names)
    return describe_question(motion.question, format_seat, scenario)


def describe_deed(deed: Deed, format_seat: SeatFormatter, scenario: BritishScenario) -> str:
    """Return `deed` as a bare verb phrase, as in "play Weak Leadership"."""
    texts, fields = clauses.get_deed_texts(deed, format_seat, scenario)
    return texts.action.format(**fields)


def describe_terms(promise: Promise, format_seat: SeatFormatter, scenario: BritishScenario) -> str:
    """Return the pledge and conditions of `promise` as the infinitive clause that follows "promises"."""
    pledge = clauses.describe_pledge(promise.pledge, format_seat, scenario)
    if not promise.clauses:
        return pledge
    conditions = format_list(
        (clauses.describe_condition(term, format_seat, scenario) for term in promise.clauses),
        "or" if promise.any_clause else "standard",
    )
    return gettext("{pledge}, if {conditions}", pledge=pledge, conditions=conditions)


def describe_line(line: Line, format_seat: SeatFormatter, scenario: BritishScenario) -> str:
    """Return the terms, stake and status of `line` of a credit sheet."""
    terms, stake = to_sentence_case(describe_terms(line.promise, format_seat, scenario)), line.promise.stake
    if reason := line.lapse_reason:
        return gettext(
            "▫️ {terms}. Stake {stake}, lapsed: {reason}.", terms=terms, stake=stake, reason=LAPSE_REASON_TEXTS[reason]
        )
    return _LINE_TEXTS[line.status].format(terms=terms, stake=stake)


def describe_sheet(member: Member, format_seat: SeatFormatter, scenario: BritishScenario) -> list[str]:
    """Return each line of the credit sheet of `member`."""
    return [describe_line(line, format_seat, scenario) for line in member.sheet]


def describe_offer(offer: moves.OfferDeal, context: BritishContext, separator: str = " ") -> str:
    """Return a sentence for each pledge of `offer`, addressed to `context.seat`. A stake of 0 is omitted."""
    sides = ((offer.mine, offer.my_stake), (offer.theirs, offer.their_stake))
    return separator.join(_describe_offered_pledge(act, stake, context) for act, stake in sides)


def _describe_offered_pledge(act: Act, stake: int, context: BritishContext) -> str:
    pledge = clauses.describe_pledge(act, context.format_seat, context.view.scenario)
    if act.seat == context.seat:
        if stake:
            return gettext("You promise {terms}, staking {stake}.", terms=pledge, stake=stake)
        return gettext("You promise {terms}.", terms=pledge)
    name = context.format_seat(act.seat)
    if stake:
        return gettext("{name} promises {terms}, staking {stake}.", name=name, terms=pledge, stake=stake)
    return gettext("{name} promises {terms}.", name=name, terms=pledge)

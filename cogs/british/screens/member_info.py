"""A member's public profile, and a party's whips' sheet. Neither reads a hand."""

from collections.abc import Iterator

from bot.ui.message_spec import ButtonSpec, EmbedSpec, MessageSpec, Route, join_lines
from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.formatting import descriptions
from cogs.british.formatting.clauses import format_choice
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.labels import format_disunity_card
from cogs.british.routes import BritishRoute
from cogs.british.screens.scores import render_member_score
from games.british import moves
from games.british.model.house import Member
from games.british.model.sheets import OPEN
from games.british.moves import Choice, Question, Topic
from games.british.scenario.constants import Conflict, Issue, Party
from games.british.scenario.definition import BritishScenario, IssueDefinition
from i18n import gettext, pgettext
from i18n.formatting import format_list, format_signed


def render_member_info(context: BritishContext, seat: int) -> list[EmbedSpec]:
    """Render the public profile and the credit sheet of the member in `seat`."""
    scenario, house = context.view.scenario, context.view.house
    member = house.members[seat]
    is_leader = house.is_leader(member)
    text = join_lines(
        f"{context.format_seat(seat)}, {descriptions.describe_role(member, scenario, is_leader=is_leader)}",
        _describe_party_history(member, scenario) if member.has_left else None,
        "",
        _describe_known_attitudes(member, scenario),
        "",
        descriptions.describe_face_up_cards(member, is_leader=is_leader),
        _describe_played_cards(member, scenario),
    )
    sheet_text = join_lines(descriptions.describe_sheet(member, context.format_seat, scenario))
    colour = descriptions.get_colour(member.party, scenario)
    return [
        EmbedSpec("", text, colour),
        EmbedSpec(gettext("Promises"), sheet_text or gettext("No promises yet."), colour),
        *render_member_score(context, seat),
    ]


def _describe_party_history(member: Member, scenario: BritishScenario) -> str:
    party_names = descriptions.format_sequence(descriptions.format_party(party, scenario) for party in member.history)
    return gettext("Has been in {parties}.", parties=party_names)


def _describe_known_attitudes(member: Member, scenario: BritishScenario) -> str:
    if member.open_book:
        attitudes = ", ".join(
            f"{issue_name} {format_signed(attitude)}"
            for issue_name, attitude in zip(scenario.issue_names, member.open_book, strict=True)
        )
        return gettext("**Open Book** (all cards public): {attitudes}", attitudes=attitudes)
    if member.ticks:
        issue_names = ", ".join(scenario.issue_names[issue] for issue in scenario.issue_indexes if member.ticks[issue])
        return gettext(
            "**Ticked as for**: {issues}\nNo tick means against, or indifferent.",
            issues=issue_names or pgettext("issue list", "nothing"),
        )
    return gettext("**New Member**: nothing is known of their views.")


def _describe_played_cards(member: Member, scenario: BritishScenario) -> str | None:
    labels = [format_disunity_card(scenario.issue_names[issue]) for issue in member.disunity]
    if member.charge.is_active:
        labels.append(str(descriptions.CONFLICT_LABELS[Conflict.WEAK_LEADERSHIP]))
    if member.charge.was_withdrawn:
        labels.append(str(descriptions.CONFLICT_LABELS[Conflict.WITHDRAWN]))
    return gettext("**Played against the party**: {cards}", cards=format_list(labels)) if labels else None


def render_whips_sheet(wizard: Wizard, context: BritishContext) -> MessageSpec:
    """Render the whips' sheet of the party that `wizard` selects, which defaults to the viewer's own."""
    scenario, house = context.view.scenario, context.view.house
    wizard.title = gettext("Whips' sheet")
    own_party = house.members[context.seat].party if context.seat is not None else None
    options = [
        Option(key, scenario.parties[party].name, party) for key, party in enumerate(Party) if party in house.caucuses
    ]
    if own_party:
        selected_key = wizard.consume_answer()
        party = next((option.value for option in options if option.key == selected_key), own_party)
    else:
        party = wizard.ask_choice_if_ambiguous(gettext("Which party's?"), options)
    title = gettext("{party} whips' sheet", party=scenario.parties[party].name)
    key_text = gettext("-# What is public about each member's views.")
    text = "\n\n".join([key_text, *(_describe_issue(context, party, issue) for issue in scenario.issue_indexes)])
    party_buttons = [
        ButtonSpec(gettext("{party} sheet", party=option.label), Route(BritishRoute.WHIPS, f"{option.key:02x}"))
        for option in options
        if option.value is not party
    ]
    return MessageSpec(
        embeds=[EmbedSpec(title, text, descriptions.get_colour(party, scenario))],
        rows=[[*party_buttons, ButtonSpec(gettext("Back"), Route(wizard.cancel_action))]],
    )


def _describe_issue_status(issue: IssueDefinition, stand: bool | None) -> str:
    """Return the party's `stand` on `issue` or, if it is None, the voters' preference."""
    if stand is not None:
        return gettext("settled for") if stand else gettext("settled against")
    if not issue.swing:
        return gettext("voters do not care")
    swing = f"{issue.swing / 100:g}"
    if issue.popular:
        return gettext("voters are for it, worth a {swing}% swing", swing=swing)
    return gettext("voters are against it, worth a {swing}% swing", swing=swing)


def _describe_issue(context: BritishContext, party: Party, issue: Issue) -> str:
    house, definition = context.view.house, context.view.scenario.issues[issue]
    members, caucus = house.list_members(party), house.caucuses[party]

    def format_member(member: Member) -> str:
        attitude = f" ({format_signed(member.open_book[issue])})" if member.open_book else ""
        return context.format_seat(member.seat) + attitude

    groups = [
        (
            pgettext("stand", "For"),
            [format_member(member) for member in members if member.ticks and member.ticks[issue]],
        ),
        (
            pgettext("stand", "Not for"),
            [format_member(member) for member in members if member.ticks and not member.ticks[issue]],
        ),
        (pgettext("stand", "Unknown"), [format_member(member) for member in members if not member.ticks]),
        (gettext("Promised"), [entry for member in members for entry in _iter_issue_promises(context, member, issue)]),
    ]
    divisions = [
        ballot
        for ballot in (*house.divisions, caucus.ballot)
        if ballot and ballot.motion.party is party and ballot.question == Question(Topic.ISSUE, issue)
    ]
    if divisions:
        groups += [
            (label, [context.format_seat(seat) for seat in divisions[-1].list_voters(choice)])
            for label, choice in ((gettext("Voted Aye"), Choice.AYE), (gettext("Voted No"), Choice.NO))
        ]
    return join_lines(
        f"__**{definition.name}**__ · {_describe_issue_status(definition, caucus.stands[issue])}",
        (f"{label}: {', '.join(entries)}" for label, entries in groups if entries),
    )


def _iter_issue_promises(context: BritishContext, member: Member, issue: Issue) -> Iterator[str]:
    """Yield a summary of each open promise of `member` to vote or take a stand on `issue`."""
    for line in member.sheet:
        if line.status is not OPEN:
            continue
        promise = line.promise
        match promise.pledge.deed:
            case moves.VoteOn(Question(Topic.ISSUE, subject), choice) if subject == issue:
                position = format_choice(choice)
            case moves.Adopt(subject, stand) if subject == issue:
                position = descriptions.format_stand(stand)
            case _:
                continue
        stake = (
            gettext("stake {stake}, with a condition", stake=promise.stake)
            if promise.clauses
            else gettext("stake {stake}", stake=promise.stake)
        )
        name = context.format_seat(member.seat)
        if promise.pledge.does:
            yield gettext("{name} {position} ({stake})", name=name, position=position, stake=stake)
        else:
            yield gettext("{name} not {position} ({stake})", name=name, position=position, stake=stake)

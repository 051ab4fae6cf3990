"""The blocks that show a party's open business beside its controls. They read only public state."""

from collections.abc import Iterator
from dataclasses import replace

from bot.ui.message_spec import (
    ActionRowSpec,
    BlockSpec,
    ButtonSpec,
    ButtonStyleName,
    Route,
    SectionSpec,
    SelectOptionSpec,
    SelectSpec,
    join_lines,
)
from cogs.british.flows.ballots import list_candidates
from cogs.british.formatting import descriptions
from cogs.british.formatting.clauses import format_choice
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from games.british import moves
from games.british.model.house import Ballot, Caucus, House, Member, Phase
from games.british.model.sheets import OPEN
from games.british.moves import Choice, Topic
from games.british.rules import ballots
from games.british.scenario.constants import CONSERVATIVE
from games.british.scoring.scores import compute_office_points
from i18n import gettext
from i18n.formatting import format_signed

_CHOICE_STYLES: dict[Choice, ButtonStyleName] = {
    Choice.AYE: "success",
    Choice.NO: "danger",
    Choice.ABSTAIN: "secondary",
}


def describe_ballot(context: BritishContext, ballot: Ballot) -> str:
    """Return the heading of `ballot`, and what each choice in it means."""
    scenario, topic = context.view.scenario, ballot.question.topic
    subject = descriptions.describe_motion(ballot.motion, context.format_seat, scenario)
    if topic is Topic.ISSUE:
        heading = gettext(
            "🗳️ **Division: {issue}**\nThis vote fixes the party's stand. Aye is for it, and No is against.",
            issue=subject,
        )
    elif ballot.is_election:
        heading = gettext("🗳️ **Ballot**\nThe party is choosing {subject}.", subject=subject)
    else:
        heading = gettext("🗳️ **Ballot**\nAye is for {subject}, and No is against.", subject=subject)
    return join_lines(
        heading,
        _format_room_warning() if topic is Topic.ADMISSION else None,
        _describe_leader_office(context.view.house.members[ballot.voters[0]]) if ballot.is_election else None,
        _iter_promised_vote_lines(context, ballot),
    )


def _describe_leader_office(member: Member) -> str:
    _, loss = compute_office_points(replace(member, has_led=True))
    return gettext(
        "-# The leader's office scores up to {gain} if the party wins and its leader keeps their seat,"
        " and otherwise {loss}.",
        gain=format_signed(-loss),
        loss=format_signed(loss),
    )


def _iter_promised_vote_lines(context: BritishContext, ballot: Ballot) -> Iterator[str]:
    """Yield, for each choice, the seats that have yet to vote in `ballot` and have an open promise to make it."""
    members = context.view.house.members
    for choice in Choice:
        deed = moves.VoteOn(ballot.question, choice)
        seats = [
            seat
            for seat in ballot.awaited_seats
            if any(line.status is OPEN and line.promise.pledge == moves.Act(seat, deed) for line in members[seat].sheet)
        ]
        if seats:
            yield gettext(
                "🤝 Promised to vote {choice}: {names}", choice=format_choice(choice), names=context.format_seats(seats)
            )


def build_ballot_row(context: BritishContext, ballot: Ballot) -> ActionRowSpec:
    """Build the voting controls for `ballot`: a select menu for an election, and otherwise buttons."""
    if ballot.is_election:
        options = tuple(SelectOptionSpec(f"{key:02x}", label) for key, label, _ in list_candidates(context, ballot))
        return SelectSpec(gettext("Vote for"), Route(BritishRoute.LEADER_VOTE, f"{ballot.number % 256:02x}.0"), options)
    return [
        context.build_move_button(format_choice(choice), moves.Vote(ballot.number, choice), style)
        for choice, style in _CHOICE_STYLES.items()
        if choice in ballots.list_choices(ballot)
    ]


def iter_challenge_lines(context: BritishContext, caucus: Caucus) -> Iterator[str]:
    """Yield the expulsion order and the published programme of `caucus` that can be challenged."""
    scenario, format_time = context.view.scenario, context.format_relative_time
    leader_title = scenario.parties[caucus.party].leader_title
    if (expulsion := caucus.expulsion) and expulsion.until is not None:
        yield gettext(
            "{name} is expelled {time}, unless the {leader_title} is challenged.",
            name=context.format_seat(expulsion.member),
            time=format_time(expulsion.until),
            leader_title=leader_title,
        )
    if (publication := caucus.publication) and publication.until is not None:
        yield gettext(
            "Published, and final {time} unless the {leader_title} is challenged:",
            time=format_time(publication.until),
            leader_title=leader_title,
        )
        yield from (f"> {line}" for line in descriptions.describe_stands(publication.stands, scenario))


def list_challenge_blocks(context: BritishContext, caucus: Caucus) -> list[BlockSpec]:
    """Return what can be challenged in `caucus`, with the button for it unless `context.seat` is the leader."""
    if not caucus.is_open_to_challenge or caucus.leader is None:
        return []
    text = join_lines(iter_challenge_lines(context, caucus))
    if caucus.leader == context.seat:
        return [text]
    leader_title = context.view.scenario.parties[caucus.party].leader_title
    label = gettext("Move to expel the {leader_title}", leader_title=leader_title)
    return [
        text,
        gettext("-# A challenge makes the party vote on expelling its {leader_title}.", leader_title=leader_title),
        [context.build_move_button(label, moves.MoveExpulsion(caucus.leader), "danger")],
    ]


def list_decidable_applicants(house: House, caucus: Caucus) -> list[Member]:
    """Return the applicants whom the leader of `caucus` can admit or turn away now."""
    can_decide = (
        caucus.party is CONSERVATIVE
        and caucus.leader is not None
        and not caucus.is_leader_suspended
        and house.phase in (Phase.BARGAINING, Phase.CLOSING)
    )
    return house.list_applicants(caucus.party) if can_decide else []


def list_application_blocks(context: BritishContext, caucus: Caucus, max_count: int) -> list[BlockSpec]:
    """Return at most `max_count` applications to `caucus` with their buttons, and one button for the rest."""
    applicants = list_decidable_applicants(context.view.house, caucus)
    blocks: list[BlockSpec] = []
    for index, applicant in enumerate(applicants[:max_count], start=1):
        text = gettext("🚪 {name} asks to join the party.", name=context.format_seat(applicant.seat))
        buttons = [
            ButtonSpec(gettext("Admit"), Route(BritishRoute.APPLICATIONS, f"{applicant.seat:02x}"), "success"),
            context.build_move_button(gettext("Turn away"), moves.TurnAway(applicant.seat), "danger"),
        ]
        if index == max_count < len(applicants):
            label = gettext("All applications ({count})", count=len(applicants))
            buttons.append(ButtonSpec(label, Route(BritishRoute.APPLICATIONS)))
        blocks += [join_lines(text, _format_room_warning() if index == 1 else None), buttons]
    return blocks


def build_write_button() -> ButtonSpec:
    return ButtonSpec(gettext("Write the programme"), Route(BritishRoute.PROGRAMME), "primary")


def build_publish_button(context: BritishContext) -> ButtonSpec:
    return context.build_move_button(gettext("Publish"), moves.Publish(), "success")


def build_apply_button() -> ButtonSpec:
    return ButtonSpec(gettext("Apply to a party"), Route(BritishRoute.APPLY), "primary")


def build_ready_section(context: BritishContext, text: str, *, is_ready: bool = False) -> SectionSpec:
    """Return `text` beside the button that declares readiness, or that retracts it if `is_ready`."""
    if is_ready:
        return SectionSpec(text, context.build_move_button(gettext("Not ready after all"), moves.Ready(False)))
    return SectionSpec(text, context.build_move_button(gettext("Ready to settle"), moves.Ready(), "success"))


def _format_room_warning() -> str:
    return gettext("-# Anyone admitted can read the party room's past talk.")

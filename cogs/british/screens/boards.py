"""The boards of the House and the party rooms."""

from collections.abc import Iterator

from bot.models.session_state import Stage
from bot.ui.buttons import build_hand_button, build_member_info_button, build_rules_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, Route, SectionSpec, join_lines
from cogs.british.flows import bargains, entry_points
from cogs.british.formatting import descriptions
from cogs.british.formatting.clauses import format_choice
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.labels import format_disunity_card
from cogs.british.routes import BritishRoute
from cogs.british.screens import advance_votes, business, party_status
from games.british.model.house import Ballot, Caucus, Phase
from games.british.moves import Choice
from games.british.rules import programme
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Party
from i18n import gettext, ngettext
from i18n.formatting import format_list

_MAX_LISTED_MOTIONS = 2
_MAX_LISTED_APPLICANTS = 3


def build_whips_button() -> ButtonSpec:
    return ButtonSpec(gettext("Whips' sheet"), Route(BritishRoute.WHIPS))


def render_board(context: BritishContext, party: Party | None) -> MessageSpec:
    """Render the board for the room of `party`, or for the House if `party` is None."""
    return _render_house_board(context) if party is None else _render_room_board(context, party)


def _render_house_board(context: BritishContext) -> MessageSpec:
    view, scenario, house = context.view, context.view.scenario, context.view.house
    containers = [ContainerSpec("", [party_status.describe_phase(context), _describe_polls(context)])]
    if view.first_half:
        containers.append(
            ContainerSpec(
                gettext("{party}, as settled", party=scenario.parties.labour.capitalized_name),
                descriptions.describe_stands(view.first_half.caucuses[LABOUR].stands, scenario),
                descriptions.get_colour(LABOUR, scenario),
            )
        )
    for caucus in house.caucuses.values():
        lines = [*_iter_party_lines(context, caucus, include_members=True), *_iter_summary_lines(context, caucus)]
        containers.append(_build_party_container(context, caucus.party, [*lines]))
    if independents := house.list_members(None):
        text = gettext("In no party: {members}", members=context.format_seats(member.seat for member in independents))
        can_apply = house.phase in (Phase.BARGAINING, Phase.CLOSING) and any(
            member.is_person and not member.application for member in independents
        )
        block = SectionSpec(text, business.build_apply_button()) if can_apply else text
        containers.append(ContainerSpec(gettext("Independents"), [block], descriptions.get_colour(None, scenario)))
    if house.phase is not Phase.OVER:
        guide = gettext(
            "**Playing?** Press **My hand** for your next step, and for the link to your party's room, where you"
            " talk and vote.\n-# The whips' sheet shows who is for what."
        )
        containers.append(ContainerSpec("", [guide]))
    return MessageSpec(
        containers=containers,
        rows=[[build_hand_button(), build_member_info_button(), build_whips_button(), build_rules_button()]],
    )


def _render_room_board(context: BritishContext, party: Party) -> MessageSpec:
    house = context.view.house
    caucus, is_briefing = house.caucuses[party], context.stage is Stage.BRIEFING
    buttons = [build_hand_button(), entry_points.build_party_deal_button(house, party), build_whips_button()]
    blocks: list[BlockSpec] = [
        party_status.describe_phase(context) if is_briefing else party_status.describe_party_status(context, caucus),
        _describe_polls(context),
        *_iter_party_lines(context, caucus, include_members=False),
        *_iter_queue_lines(context, caucus),
        [*filter(None, buttons)],
    ]
    if house.phase is not Phase.BELL and not caucus.ballot:
        blocks.append(bargains.build_select(bargains.list_keys_for_party(house, party)))
    business_blocks = [] if is_briefing else list(_iter_business_blocks(context, caucus))
    return MessageSpec(containers=[_build_party_container(context, party, blocks), ContainerSpec("", business_blocks)])


def _build_party_container(context: BritishContext, party: Party, blocks: list[BlockSpec]) -> ContainerSpec:
    scenario = context.view.scenario
    title = gettext("The {party} Party", party=scenario.parties[party].name)
    return ContainerSpec(title, blocks, descriptions.get_colour(party, scenario))


def _describe_polls(context: BritishContext) -> str:
    view = context.view
    return gettext(
        "{lead} in the polls that opened the game.", lead=descriptions.describe_lead(view.initial_lead, view.scenario)
    )


def _iter_business_blocks(context: BritishContext, caucus: Caucus) -> Iterator[BlockSpec]:
    """Yield the open business of `caucus`, with the control that answers each of its prompts."""
    house = context.view.house
    if party_status.is_bargaining(context, caucus):
        ready_seats = [member.seat for member in house.list_members(caucus.party) if member.is_person and member.ready]
        readiness = party_status.describe_readiness(context, caucus)
        if ready_seats and not caucus.ballot:
            readiness += " " + gettext("Ready: {members}.", members=context.format_seats(ready_seats))
        yield business.build_ready_section(context, f"{readiness}\n-# {party_status.explain_settling(context, caucus)}")
    yield from advance_votes.list_board_blocks(context, caucus)
    can_publish = caucus.party is CONSERVATIVE and programme.can_publish(house, caucus)
    application_blocks = business.list_application_blocks(context, caucus, _MAX_LISTED_APPLICANTS)
    if caucus.leader is not None and (can_publish or application_blocks):
        yield gettext("For {name} to decide:", name=context.format_seat(caucus.leader))
    yield from application_blocks
    if can_publish:
        yield gettext("📝 The programme: the party's stand on each issue.")
        yield [business.build_write_button(), business.build_publish_button(context)]
    yield from business.list_challenge_blocks(context, caucus)
    if ballot := caucus.ballot:
        yield join_lines(business.describe_ballot(context, ballot), _iter_tally_lines(context, ballot))
        yield business.build_ballot_row(context, ballot)


def _iter_tally_lines(context: BritishContext, ballot: Ballot) -> Iterator[str]:
    """Yield the votes cast in `ballot`, and then the seats that it awaits."""
    if ballot.is_election:
        for seat in ballot.voters:
            if voters := ballot.list_voters(seat):
                yield gettext(
                    "For {candidate}: {voters}",
                    candidate=context.format_seat(seat),
                    voters=context.format_seats(voters),
                )
    else:
        for choice in Choice:
            if voters := ballot.list_voters(choice):
                yield f"**{format_choice(choice)} {len(voters)}**: {context.format_seats(voters)}"
    closing_time = context.format_relative_time(ballot.closes)
    if ballot.caster is None:
        yield gettext(
            "Yet to vote: {voters}. It closes {time}. Once shown, a vote is final.",
            voters=context.format_seats(ballot.awaited_seats),
            time=closing_time,
        )
    else:
        yield gettext(
            "A tie. {name} has the casting vote, which lapses {time}.",
            name=context.format_seat(ballot.caster),
            time=closing_time,
        )


def _iter_party_lines(context: BritishContext, caucus: Caucus, *, include_members: bool) -> Iterator[str]:
    """Yield the leader, stands and pool of `caucus`, and its other members if `include_members`."""
    scenario, house, party = context.view.scenario, context.view.house, caucus.party
    leader_title = scenario.parties[party].leader_title
    if caucus.leader is None:
        yield gettext("{leader_title}: being elected", leader_title=leader_title)
    else:
        yield f"{leader_title}: {context.format_seat(caucus.leader)}"
    other_seats = [member.seat for member in house.list_members(party) if member.seat != caucus.leader]
    if include_members and other_seats:
        yield gettext("Members: {members}", members=context.format_seats(other_seats))
    if caucus.stands.count(None) < len(scenario.issues):
        yield from descriptions.describe_stands(caucus.stands, scenario)
    elif not caucus.publication:
        yield gettext("No stand taken yet.")
    pool_labels = [
        f"{descriptions.CONFLICT_LABELS[card]} ×{count}" for card, count in house.count_pool_cards(party).items()
    ]
    pool_labels += [
        f"{format_disunity_card(issue_name)} ×{count}"
        for issue_name, count in zip(scenario.issue_names, house.count_disunity(party), strict=True)
        if count
    ]
    if pool_labels:
        yield gettext("Pool (cards that sway the election): {cards}", cards=", ".join(pool_labels))


def _iter_summary_lines(context: BritishContext, caucus: Caucus) -> Iterator[str]:
    """Yield the business of `caucus` for the House, whose board has no controls for it."""
    scenario, house, format_time = context.view.scenario, context.view.house, context.format_relative_time
    has_humans = any(member.is_person for member in house.list_members(caucus.party))
    if has_humans and context.stage is not Stage.BRIEFING and party_status.is_bargaining(context, caucus):
        yield party_status.describe_readiness(context, caucus)
    if ballot := caucus.ballot:
        subject = descriptions.describe_motion(ballot.motion, context.format_seat, scenario)
        yield gettext("🗳️ Voting on {subject}. It closes {time}.", subject=subject, time=format_time(ballot.closes))
    yield from business.iter_challenge_lines(context, caucus)
    if caucus.publish_by is not None:
        yield gettext(
            "The {leader_title}'s draft becomes the programme {time}.",
            leader_title=scenario.parties[caucus.party].leader_title,
            time=format_time(caucus.publish_by),
        )
    yield from _iter_queue_lines(context, caucus)
    if caucus.party is CONSERVATIVE and (applicants := house.list_applicants(CONSERVATIVE)):
        names = context.format_seats(member.seat for member in applicants[:_MAX_LISTED_APPLICANTS])
        if len(applicants) > _MAX_LISTED_APPLICANTS:
            yield gettext("Applying: {applicants} and more", applicants=names)
        else:
            yield gettext("Applying: {applicants}", applicants=names)


def _iter_queue_lines(context: BritishContext, caucus: Caucus) -> Iterator[str]:
    """Yield the next division and the queued motions of `caucus`."""
    scenario = context.view.scenario
    if caucus.party is LABOUR and not caucus.is_settled and not caucus.ballot:
        yield gettext("Next division: {issue} (a vote of the party)", issue=scenario.issue_names[caucus.next_issue])
    if caucus.waiting:
        subjects = [
            descriptions.describe_question(motion.question, context.format_seat, scenario)
            for motion in caucus.waiting[:_MAX_LISTED_MOTIONS]
        ]
        if omitted_count := len(caucus.waiting) - len(subjects):
            subjects.append(ngettext("{count} more", "{count} more", omitted_count))
        yield gettext("Waiting for a vote: {motions}", motions=format_list(subjects))

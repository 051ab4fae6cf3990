"""The renderers of the British game's posted messages. Their keys and parameter names are a stored format."""

from collections.abc import Collection

from bot.plugin.message_registry import MessageContext, define_message
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import EmbedSpec, MessageSpec, join_lines
from cogs.british.formatting import announcements, descriptions, remarks
from cogs.british.formatting.quantities import format_favours, format_points
from games.british import moves
from games.british.model.house import Ballot, Motion, Phase
from games.british.model.sheets import LapseReason, Status
from games.british.moves import Choice, Promise
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Party
from games.british.scenario.definition import BritishScenario
from i18n import gettext, lazy_gettext, ngettext
from i18n.formatting import format_duration

_PROMISE_TEXTS = {
    Status.OPEN: lazy_gettext("📜 {name} promises {terms}, and stakes {points} on it."),
    Status.KEPT: lazy_gettext("✅ {name} has kept the promise {terms}."),
    Status.FORFEIT: lazy_gettext("❌ {name} has broken the promise {terms}, and forfeits {points}."),
}


def format_phase_line(
    phase: Phase, end_time_text: str, scenario: BritishScenario, unsettled_parties: Collection[Party]
) -> str:
    """Return what happens in `phase`. `end_time_text` is the relative time at which it ends."""
    match phase:
        case Phase.BARGAINING:
            return gettext(
                "**Bargaining** ends {time}. A party settles (fixes its policy) sooner once most of its people are"
                " ready.",
                time=end_time_text,
            )
        case Phase.SETTLEMENT:
            sentences = [gettext("**The deadline has passed.**")]
            if LABOUR in unsettled_parties:
                party_name = scenario.parties.labour.name
                sentences.append(gettext("The {party} Party now votes on each issue left.", party=party_name))
            if CONSERVATIVE in unsettled_parties:
                leader_title = scenario.parties.conservative.full_leader_title
                sentences.append(gettext("The {leader_title} must publish a programme.", leader_title=leader_title))
            return " ".join(sentences)
        case Phase.CLOSING:
            return gettext(
                "**The closing period** ends {time}, at the bell. Policy is fixed. It is the last chance to keep a"
                " promise or play a card.",
                time=end_time_text,
            )
        case Phase.BELL:
            return gettext("🔔 **The bell.** Time is up. Only an open ballot or challenge can still finish.")
        case Phase.OVER:
            return gettext("The sitting is over.")


@define_message("british.dealt")
def describe_deal(context: MessageContext, *, initial_lead: int, half: Party | None) -> MessageSpec:
    """Introduce a sitting. `half` is the party being played in succession mode, and otherwise None."""
    scenario = get_scenario(context)
    opening = gettext(
        "An election is coming. {lead} in the polls.", lead=descriptions.describe_lead(initial_lead, scenario)
    )
    if half:
        opening += " " + gettext("This is the {party} half.", party=scenario.parties[half].name)
    text = join_lines(
        opening,
        gettext(
            "Each party must settle its stand, for or against, on {issue_count} issues. You score for getting your"
            " way, for keeping your seat and for winning office, so bargain with your colleagues, and try not to"
            " wreck the party.",
            issue_count=descriptions.format_issue_count(scenario),
        ),
        "",
        gettext("Never show your issue cards. A screenshot proves nothing: `/bluff` lets anyone forge one."),
    )
    return MessageSpec(embeds=[EmbedSpec(gettext("The cards are dealt"), text)], rows=[[build_hand_button()]])


@define_message("british.room_opened")
def describe_room(context: MessageContext, *, party: Party) -> str:
    """Introduce the room of `party`."""
    party_name = get_scenario(context).parties[party].name
    return gettext(
        "This is the {party} room. Your party talks and votes here, and you are pinged here"
        " when you must act. Press **My hand** to begin.",
        party=party_name,
    )


@define_message("british.move")
def describe_move(context: MessageContext, *, seat: int, move: moves.Move, remark_index: int) -> str:
    """Announce `move` by `seat`, with remark `remark_index` if a computer holds the seat."""
    text = announcements.format_move(seat, move, context.format_seat, get_scenario(context))
    return text + remarks.format_remark(move.kind, context.entrants[seat], remark_index)


@define_message("british.promise")
def describe_promise(context: MessageContext, *, promise: Promise, status: Status, remark_index: int) -> str:
    """Announce that `promise` is made, kept or broken, according to `status`."""
    seat = promise.pledge.seat
    text = _PROMISE_TEXTS[status].format(
        name=context.format_seat(seat),
        terms=descriptions.describe_terms(promise, context.format_seat, get_scenario(context)),
        points=format_points(promise.stake),
    )
    return text + remarks.format_remark(status, context.entrants[seat], remark_index)


@define_message("british.promise_lapsed")
def describe_lapsed_promise(context: MessageContext, *, promise: Promise, reason: LapseReason) -> str:
    """Announce that `promise` has lapsed for `reason`."""
    return gettext(
        "▫️ {name} owes nothing on the promise {terms}. It lapses: {reason}.",
        name=context.format_seat(promise.pledge.seat),
        terms=descriptions.describe_terms(promise, context.format_seat, get_scenario(context)),
        reason=descriptions.LAPSE_REASON_TEXTS[reason],
    )


@define_message("british.debt_paid")
def describe_debt_payment(context: MessageContext, *, seat: int, to: int, count: int) -> str:
    """Announce the automatic payment of `count` favours from `seat` to the seat `to`."""
    return gettext(
        "{name} pays {recipient} {favours}, as promised.",
        name=context.format_seat(seat),
        recipient=context.format_seat(to),
        favours=format_favours(count),
    )


@define_message("british.ballot_decided")
def describe_ballot_result(context: MessageContext, *, ballot: Ballot, carried: bool) -> str:
    """Announce the result of `ballot`, and list its voters."""
    result = announcements.format_ballot_result(ballot, context.format_seat, get_scenario(context), is_carried=carried)
    voters = gettext(
        "Aye: {aye_voters}. No: {no_voters}.",
        aye_voters=context.format_seats(ballot.list_voters(Choice.AYE)),
        no_voters=context.format_seats(ballot.list_voters(Choice.NO)),
    )
    return f"🗳️ {result}\n-# {voters}"


@define_message("british.leader_elected")
def describe_leader_election(context: MessageContext, *, seat: int, party: Party, vote_count: int, by_lot: bool) -> str:
    """Announce that `seat` is elected leader of `party`. `by_lot` is whether a lot broke a tie."""
    fields = {"name": context.format_seat(seat), "leader_title": get_scenario(context).parties[party].full_leader_title}
    if by_lot:
        return ngettext(
            "{name} is elected {leader_title} by lot, after a tie on {count} vote.",
            "{name} is elected {leader_title} by lot, after a tie on {count} votes.",
            vote_count,
            **fields,
        )
    return ngettext(
        "{name} is elected {leader_title} with {count} vote.",
        "{name} is elected {leader_title} with {count} votes.",
        vote_count,
        **fields,
    )


@define_message("british.ballot_abandoned")
def describe_abandoned_ballot(context: MessageContext, *, motion: Motion) -> str:
    """Announce that the open ballot on `motion` has ended without a result."""
    return gettext(
        "The ballot on {subject} is called off, since it can no longer change anything.",
        subject=_describe_motion(context, motion),
    )


@define_message("british.motion_dropped")
def describe_dropped_motion(context: MessageContext, *, motion: Motion) -> str:
    """Announce that `motion` has lapsed before its ballot opened."""
    return gettext("The motion on {subject} is dropped without a vote.", subject=_describe_motion(context, motion))


@define_message("british.member_left")
def describe_member_departure(context: MessageContext, *, seat: int, party: Party, expelled: bool) -> str:
    """Announce that `seat` has been expelled from `party`, or has resigned."""
    fields = {"name": context.format_seat(seat), "party": get_scenario(context).parties[party].full_name}
    if expelled:
        return gettext(
            "🚪 {name} is expelled from {party}, and sits as an Independent. Their own open promises are cancelled.",
            **fields,
        )
    return gettext(
        "🚪 {name} resigns from {party}, and sits as an Independent. Their own open promises are cancelled.", **fields
    )


@define_message("british.member_joined")
def describe_admission(context: MessageContext, *, seat: int, party: Party, returning: bool) -> str:
    """Announce that `seat` has joined `party`, or rejoined it if `returning`."""
    fields = {"name": context.format_seat(seat), "party": get_scenario(context).parties[party].full_name}
    if returning:
        return gettext("{name} is readmitted to {party}.", **fields)
    return gettext("{name} is admitted to {party}.", **fields)


@define_message("british.application_lapsed")
def describe_lapsed_application(context: MessageContext, *, seat: int) -> str:
    """Announce that the application of `seat` has lapsed."""
    return gettext(
        "The application of {name} lapses: it was not answered before the bell.", name=context.format_seat(seat)
    )


@define_message("british.expulsion_ordered")
def describe_expulsion_order(context: MessageContext, *, leader: int, seat: int) -> str:
    """Announce that `leader` has ordered the expulsion of `seat`."""
    return gettext(
        "{actor} orders the expulsion of {member}. The order is not final: the party can still challenge it.",
        actor=context.format_seat(leader),
        member=context.format_seat(seat),
    )


@define_message("british.expulsion_lapsed")
def describe_lapsed_expulsion(context: MessageContext, *, seat: int) -> str:
    """Announce that the order to expel `seat` has lapsed."""
    return gettext("The order to expel {name} is cancelled.", name=context.format_seat(seat))


@define_message("british.readiness_changed")
def describe_readiness(context: MessageContext, *, party: Party, ready: bool) -> str:
    """Announce whether `party` is `ready` to settle."""
    definition = get_scenario(context).parties[party]
    if not ready:
        return gettext("The {party} Party is no longer ready to settle.", party=definition.name)
    if party is LABOUR:
        return gettext(
            "The {party} Party is ready to settle. Its divisions begin: one vote on each issue.", party=definition.name
        )
    return gettext(
        "The {party} Party is ready to settle. Its {leader_title} may publish a programme.",
        party=definition.name,
        leader_title=definition.leader_title,
    )


@define_message("british.programme_published")
def describe_publication(context: MessageContext, *, leader: int, stands: tuple[bool, ...]) -> str:
    """Announce that `leader` has published a programme of `stands`."""
    scenario = get_scenario(context)
    heading = gettext(
        "{name} publishes the {party} programme. The party can still challenge it.",
        name=context.format_seat(leader),
        party=scenario.parties.conservative.name,
    )
    return join_lines(heading, _quote_stands(stands, scenario))


@define_message("british.programme_fell")
def describe_fallen_programme(context: MessageContext) -> str:
    """Announce that the published programme is void, because its author no longer leads the party."""
    party_name = get_scenario(context).parties.conservative.name
    return gettext(
        "The {party} programme is cancelled, because its author no longer leads the party.", party=party_name
    )


@define_message("british.programme_settled")
def describe_settlement(context: MessageContext, *, party: Party, stands: tuple[bool, ...]) -> str:
    """Announce the final `stands` of `party`."""
    scenario = get_scenario(context)
    heading = gettext("**The {party} programme is settled.**", party=scenario.parties[party].name)
    return join_lines(heading, _quote_stands(stands, scenario))


@define_message("british.time_warning")
def describe_time_warning(
    context: MessageContext, *, seconds: float, is_half_time: bool, ends_at: float | None = None
) -> str:
    """Warn that `seconds` of bargaining remain. With the play time `ends_at`, give the real deadline instead."""
    if ends_at is not None and (render_context := context.get_render_context()).epoch is not None:
        house = render_context.view.house
        if house.phase is not Phase.BARGAINING or house.ends != ends_at:
            # The line is being read in the journal, and its deadline no longer applies.
            return gettext("⏰ Half time in the bargaining.") if is_half_time else gettext("⏰ Little time to bargain.")
        end_time = render_context.format_relative_time(ends_at)
        if is_half_time:
            return gettext("⏰ Half time. Bargaining ends {time}.", time=end_time)
        return gettext("⏰ Bargaining ends {time}.", time=end_time)
    if is_half_time:
        return gettext("⏰ Half time: {duration} left to bargain.", duration=format_duration(seconds))
    return gettext("⏰ {duration} left to bargain.", duration=format_duration(seconds))


@define_message("british.phase_began")
def describe_phase(
    context: MessageContext, *, phase: Phase, ends_at: float, unsettled_parties: tuple[Party, ...] = tuple(Party)
) -> str:
    """Announce `phase`, which ends at the play time `ends_at`."""
    end_time = context.get_render_context().format_relative_time(ends_at)
    return format_phase_line(phase, end_time, get_scenario(context), unsettled_parties)


@define_message("british.offer_received")
def describe_received_offer(context: MessageContext) -> str:
    """Notify the recipient of an offer, without its terms."""
    return gettext("There is an offer in your hand. Press **My hand** to answer it.")


@define_message("british.offer_declined")
def describe_declined_offer(context: MessageContext) -> str:
    """Notify the sender of a declined offer, without the answer."""
    return gettext("You have a private message about a deal. Press **My hand** to read it.")


@define_message("british.prompt.vote")
def describe_vote_prompt(context: MessageContext, *, motion: Motion) -> str:
    """Prompt for a vote on `motion`."""
    return gettext("Your vote, please, on {subject}.", subject=_describe_motion(context, motion))


@define_message("british.prompt.casting_vote")
def describe_casting_vote_prompt(context: MessageContext, *, motion: Motion | None = None) -> str:
    """Prompt for a casting vote. It names `motion`, if given, since it can follow the result of another ballot."""
    if motion:
        subject = _describe_motion(context, motion)
        return gettext("The vote on {subject} is tied. Your casting vote decides it.", subject=subject)
    return gettext("The vote is tied. Your casting vote decides it.")


@define_message("british.prompt.expulsion")
def describe_expulsion_prompt(context: MessageContext) -> str:
    """Prompt the party to challenge its leader's order of expulsion."""
    leader_title = get_scenario(context).parties.conservative.leader_title
    return gettext(
        "To challenge the order, move to expel the {leader_title}. To agree, do nothing.", leader_title=leader_title
    )


@define_message("british.prompt.publication")
def describe_publication_prompt(context: MessageContext) -> str:
    """Prompt the party to challenge its leader's published programme."""
    leader_title = get_scenario(context).parties.conservative.leader_title
    return gettext(
        "To challenge the programme, move to expel the {leader_title}. To agree, do nothing.", leader_title=leader_title
    )


@define_message("british.prompt.programme")
def describe_programme_prompt(context: MessageContext) -> str:
    """Prompt the leader to publish a programme."""
    return gettext("Your programme, please. Write it, then publish it.")


@define_message("british.prompt.application")
def describe_application_prompt(context: MessageContext, *, seat: int) -> str:
    """Prompt the leader to decide the application of `seat`."""
    return gettext(
        "Your answer, please, to the application of {name}.",
        name=context.format_seat(seat),
    )


def get_scenario(context: MessageContext) -> BritishScenario:
    """Return the scenario of the game that `context` resolves references in."""
    render_context: descriptions.BritishContext = context.get_render_context()
    return render_context.view.scenario


def _describe_motion(context: MessageContext, motion: Motion) -> str:
    return descriptions.describe_motion(motion, context.format_seat, get_scenario(context))


def _quote_stands(stands: tuple[bool, ...], scenario: BritishScenario) -> list[str]:
    return [f"> {line}" for line in descriptions.describe_stands(stands, scenario)]

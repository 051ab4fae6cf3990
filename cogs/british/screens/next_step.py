"""The first lines of a hand: what its member should do now and by when, or what comes next."""

from collections.abc import Iterator

from cogs.british.formatting import advance_vote_texts, clauses, descriptions, offer_texts
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.quantities import format_points
from cogs.british.screens import business, offers, party_status
from games.british import moves
from games.british.model.house import Caucus, House, Motion, Phase
from games.british.model.sheets import OPEN, Line
from games.british.rules import opportunities, preconditions
from games.british.scenario.constants import LABOUR
from i18n import gettext, ngettext


def describe_next_step(context: BritishContext) -> str:
    """Return the most urgent decision of `context.seat`, or else what that seat is waiting for."""
    if decision := next(_iter_decisions(context), None):
        return decision
    caucus = context.view.caucus
    if caucus is None:
        return _describe_independent_step(context)
    step = _describe_member_step(context, caucus)
    if not advance_vote_texts.list_unset_issues(context):
        return step
    suggestion = gettext("**Set your advance votes**, so that you miss no vote of your party.")
    is_waiting = context.view.me.ready or caucus.ballot or not party_status.is_bargaining(context, caucus)
    return f"{suggestion}\n{step}" if is_waiting else f"{step}\n{suggestion}"


def _iter_decisions(context: BritishContext) -> Iterator[str]:
    """Yield the decisions that the game awaits from `context.seat`, most urgent first."""
    view, house, caucus, format_time = (
        context.view,
        context.view.house,
        context.view.caucus,
        context.format_relative_time,
    )
    if ballot := view.ballot:
        fields = {
            "subject": descriptions.describe_question(ballot.question, context.format_seat, view.scenario),
            "time": format_time(ballot.closes),
        }
        if context.held_move:
            yield gettext("**Your vote counts in a few seconds.** Until then you can take it back.")
        elif ballot.is_election:
            yield gettext("**Vote for a new leader.** The ballot closes {time}.", time=fields["time"])
        elif ballot.caster is None:
            yield gettext("**Vote now** on {subject}. The ballot closes {time}.", **fields)
        else:
            yield gettext("**Break the tie** on {subject}. Your casting vote lapses {time}.", **fields)
    is_leader = house.is_leader(view.me)
    if caucus and caucus.is_open_to_challenge and not is_leader:
        windows = (caucus.expulsion, caucus.publication)
        yield gettext(
            "**Challenge the {leader_title}, or do nothing to agree.** The chance ends {time}.",
            leader_title=view.scenario.parties[caucus.party].leader_title,
            time=format_time(min(window.until for window in windows if window and window.until is not None)),
        )
    if caucus and view.is_legal(moves.Publish()):
        if caucus.publish_by is None:
            yield gettext(
                "**Write and publish the programme.** Your party is ready. Bargaining ends {time}.",
                time=format_time(house.ends),
            )
        else:
            yield gettext(
                "**Write and publish the programme.** Your draft becomes final {time}, as it stands.",
                time=format_time(caucus.publish_by),
            )
    if received_offers := offers.list_received_offers(view):
        yield ngettext(
            "**Answer the offer** below. It lapses {time}.",
            "**Answer the offers** below. The first lapses {time}.",
            len(received_offers),
            time=offer_texts.format_expiry_time(context, received_offers[0].expires),
        )
    if caucus and is_leader and (applicants := business.list_decidable_applicants(house, caucus)):
        request = ngettext(
            "**Answer {count} application** to join your party.",
            "**Answer {count} applications** to join your party.",
            len(applicants),
        )
        yield f"{request} {_describe_time_left(context)}"
    for vote in view.list_suspended_votes():
        yield advance_vote_texts.describe_suspension(view, vote)
    for line in view.me.sheet:
        if line.status is OPEN and _is_owed_now(house, line):
            yield (
                gettext(
                    "**Keep your promise** {terms}, or lose {points}.",
                    terms=clauses.describe_pledge(line.promise.pledge, context.format_seat, view.scenario),
                    points=format_points(line.promise.stake),
                )
                + f" {_describe_time_left(context)}"
            )


def _is_owed_now(house: House, line: Line) -> bool:
    """Return whether the pledge of `line` is a move that is due, possible and not yet started."""
    pledge = line.promise.pledge
    return (
        house.phase is not Phase.BELL
        and opportunities.is_timed(pledge)
        and line.opportunity.since is not None
        and not opportunities.is_in_progress(house, pledge)
    )


def _describe_member_step(context: BritishContext, caucus: Caucus) -> str:
    view = context.view
    if caucus.ballot:
        closing_time = context.format_relative_time(caucus.ballot.closes)
        if caucus.ballot.caster is not None:
            return gettext(
                "**The vote is tied.** Wait for the casting vote of {name}, which lapses {time}.",
                name=context.format_seat(caucus.ballot.caster),
                time=closing_time,
            )
        return gettext(
            "**Wait for the others to vote** on {subject}. The ballot closes {time}.",
            subject=descriptions.describe_motion(caucus.ballot.motion, context.format_seat, view.scenario),
            time=closing_time,
        )
    if party_status.is_bargaining(context, caucus):
        if view.is_legal(moves.Draft(view.scenario.blank_stands)) and None in view.draft:
            step = gettext("**Write the programme**: your party's stand on each issue.")
            return f"{step} {_describe_time_left(context)}"
        if view.me.ready:
            step = gettext("**Wait for more of your party to be ready.** You can still make deals.")
            return f"{step} {_describe_time_left(context)}"
    return party_status.describe_party_status(context, caucus)


def _describe_independent_step(context: BritishContext) -> str:
    view, house = context.view, context.view.house
    if party := view.me.application:
        party_name = view.scenario.parties[party].full_name
        step = gettext("**Wait for an answer.** You have applied to {party}.", party=party_name)
        ballot = house.caucuses[party].ballot
        if ballot and ballot.motion == Motion.create_admission(party, view.me.seat):
            return step + " " + gettext("Its ballot closes {time}.", time=context.format_relative_time(ballot.closes))
        decider = gettext("Its members will vote.") if party is LABOUR else gettext("Its leader decides.")
        return f"{step} {decider} {_describe_time_left(context)}"
    if view.list_legal_moves(moves.Apply):
        return gettext("**Apply to a party**, or you will lose your seat.") + " " + _describe_time_left(context)
    if house.phase is Phase.SETTLEMENT:
        return gettext("**Wait until policy is settled.** Then apply to a party, or you will lose your seat.")
    cooldowns = [
        preconditions.find_cooldown(house, Motion.create_admission(party, view.me.seat), house.now)
        for party in house.caucuses
    ]
    end_time = min((cooldown.until for cooldown in cooldowns if cooldown), default=None)
    if end_time is None or house.phase is Phase.BELL or (house.phase is Phase.CLOSING and end_time >= house.ends):
        return party_status.describe_phase(context)
    return gettext(
        "**Wait to apply again.** Your last application failed, so you can next apply {time}.",
        time=context.format_relative_time(end_time),
    )


def _describe_time_left(context: BritishContext) -> str:
    house = context.view.house
    if house.phase is Phase.SETTLEMENT:
        return gettext("Policy must be settled first.")
    end_time = context.format_relative_time(house.ends)
    if house.phase is Phase.BARGAINING:
        return gettext("Bargaining ends {time}.", time=end_time)
    return gettext("The closing period ends {time}.", time=end_time)

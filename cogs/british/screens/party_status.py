"""The public sentences that say what a party is doing and what comes next. Boards and hands share them."""

from cogs.british.formatting import descriptions
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.messages import format_phase_line
from games.british.model.house import Caucus, House, Phase
from games.british.rules import programme
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Party
from games.british.scenario.setup import Mode
from i18n import gettext


def list_unsettled_parties(house: House) -> tuple[Party, ...]:
    return tuple(party for party, caucus in house.caucuses.items() if not caucus.is_settled)


def describe_phase(context: BritishContext) -> str:
    """Return the current phase and its end. From the closing period on, also return what follows it."""
    view, house = context.view, context.view.house
    end_time = context.format_relative_time(house.ends)
    text = format_phase_line(house.phase, end_time, view.scenario, list_unsettled_parties(house))
    if house.phase not in (Phase.CLOSING, Phase.BELL):
        return text
    if view.mode is Mode.SUCCESSION and not view.first_half:
        party_name = view.scenario.parties.conservative.full_name
        return text + " " + gettext("Next, everyone gets new cards and plays {party}.", party=party_name)
    return text + " " + gettext("Next comes the election.")


def describe_party_status(context: BritishContext, caucus: Caucus) -> str:
    """Return what `caucus` is waiting for, and until when."""
    house, scenario, format_time = context.view.house, context.view.scenario, context.format_relative_time
    if ballot := caucus.ballot:
        return gettext("**The party is voting.** The ballot closes {time}.", time=format_time(ballot.closes))
    if house.phase not in (Phase.BARGAINING, Phase.SETTLEMENT):
        return describe_phase(context)
    if caucus.is_settled:
        return _describe_settled_party(context, caucus)
    if caucus.party is LABOUR and caucus.pause_until is not None and house.is_ready(LABOUR):
        fields = {"issue": scenario.issue_names[caucus.next_issue], "time": format_time(caucus.pause_until)}
        if house.timing.skips_idle_windows:
            return gettext(
                "**The next vote is on {issue}.** It opens {time}, or as soon as every person in the party has an"
                " advance vote on it.",
                **fields,
            )
        return gettext("**The next vote is on {issue}.** It opens {time}.", **fields)
    leader_title = scenario.parties[caucus.party].leader_title
    if (publication := caucus.publication) and publication.until is not None:
        return gettext(
            "**The programme is published.** It is final {time}, unless the {leader_title} is challenged.",
            time=format_time(publication.until),
            leader_title=leader_title,
        )
    if caucus.party is CONSERVATIVE and programme.can_publish(house, caucus):
        return gettext(
            "**The party is waiting for its {leader_title} to publish the programme.** It is due {time}.",
            leader_title=leader_title,
            time=format_time(caucus.publish_by or house.ends),
        )
    if house.phase is Phase.SETTLEMENT:
        return describe_phase(context)
    return gettext("**Make deals, then press Ready to settle.** Bargaining ends {time}.", time=format_time(house.ends))


def is_bargaining(context: BritishContext, caucus: Caucus) -> bool:
    """Return whether `caucus` has yet to become ready to settle, and still has time to."""
    house = context.view.house
    return house.phase is Phase.BARGAINING and not caucus.is_settled and not house.is_ready(caucus.party)


def describe_readiness(context: BritishContext, caucus: Caucus) -> str:
    """Return how many human members of `caucus` are ready to settle, and how many must be."""
    human_members = [member for member in context.view.house.list_members(caucus.party) if member.is_person]
    return gettext(
        "Ready to settle: {ready_count} of the {required_count} needed.",
        ready_count=sum(member.ready for member in human_members),
        required_count=len(human_members) // 2 + 1,
    )


def explain_settling(context: BritishContext, caucus: Caucus) -> str:
    """Return what follows once `caucus` is ready to settle."""
    if caucus.party is LABOUR:
        return gettext("To settle is to fix the party's policy: it votes on each issue in turn.")
    return gettext(
        "To settle is to fix the party's policy: the {leader_title} publishes a stand on every issue.",
        leader_title=context.view.scenario.parties[caucus.party].leader_title,
    )


def _describe_settled_party(context: BritishContext, caucus: Caucus) -> str:
    house = context.view.house
    other_party = descriptions.format_party(caucus.party.opponent, context.view.scenario)
    if house.phase is Phase.SETTLEMENT:
        return gettext("**Your party's policy is fixed.** Wait for {party}, which is settling now.", party=other_party)
    return gettext(
        "**Your party's policy is fixed.** Wait for {party}, which can settle at any moment, and must start {time}."
        " You can still make deals and play cards.",
        party=other_party,
        time=context.format_relative_time(house.ends),
    )

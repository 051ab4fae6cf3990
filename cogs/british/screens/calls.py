"""The calls to those who must act: prompts, whose controls are on the board, and posts that carry their own."""

from collections.abc import Iterator

from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import ChannelPost, Prompt
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import MessageSpec
from cogs.british.formatting import messages
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.screens import business
from games.british.model.house import Phase
from games.british.rules import programme
from games.british.scenario.constants import CONSERVATIVE, Party
from i18n import gettext
from storage.destination import HOUSE, build_room_destination


def list_prompts(context: BritishContext) -> Iterator[Prompt]:
    """Yield the prompts for each party's business and, by post, the prompt for the closing period."""
    yield from _list_business_prompts(context)
    house = context.view.house
    if context.is_by_post and house.phase is Phase.CLOSING:
        yield Prompt("closing", HOUSE, [member.seat for member in house.members], describe_closing_prompt(), house.ends)


def _list_business_prompts(context: BritishContext) -> Iterator[Prompt]:
    """Yield a prompt for each open ballot, challenge window, publishable programme and decidable application."""
    house = context.view.house
    for party, caucus in house.caucuses.items():
        destination = build_room_destination(party)
        leader_seats = [] if caucus.leader is None else [caucus.leader]
        if ballot := caucus.ballot:
            message = (
                messages.describe_vote_prompt(motion=ballot.motion)
                if ballot.caster is None
                else messages.describe_casting_vote_prompt(motion=ballot.motion)
            )
            key = f"ballot/{ballot.number}/{ballot.caster}"
            yield Prompt(key, destination, ballot.awaited_seats, message, ballot.closes)
        other_seats = [member.seat for member in house.list_members(party) if member.seat != caucus.leader]
        for prefix, window, describe_prompt in (
            ("expulsion", caucus.expulsion, messages.describe_expulsion_prompt),
            ("publication", caucus.publication, messages.describe_publication_prompt),
        ):
            if window and window.until is not None:
                yield Prompt(f"{prefix}/{window.until:.0f}", destination, other_seats, describe_prompt(), window.until)
        if party is CONSERVATIVE and programme.can_publish(house, caucus):
            key = f"publish/{leader_seats}/{caucus.publish_by is None}"
            message = messages.describe_programme_prompt()
            yield Prompt(key, destination, leader_seats, message, caucus.publish_by or house.ends)
        for applicant in business.list_decidable_applicants(house, caucus):
            message = messages.describe_application_prompt(seat=applicant.seat)
            yield Prompt(f"applicant/{applicant.seat}/{leader_seats}", destination, leader_seats, message, house.ends)


def list_mention_seats(context: BritishContext, seat: int) -> list[int]:
    """Return `[seat]`, or an empty list if a prompt for party business mentions `seat`."""
    return [] if any(seat in prompt.seats for prompt in _list_business_prompts(context)) else [seat]


def call_new_leader(context: BritishContext, seat: int, party: Party) -> Iterator[ChannelPost]:
    """Yield the call to the human in `seat`, just elected to lead `party`, unless no move is left to them."""
    house = context.view.house
    caucus = house.caucuses.get(party)
    if caucus and caucus.leader == seat and context.is_human(seat) and house.phase not in (Phase.BELL, Phase.OVER):
        message = describe_leader_call(seat=seat, must_write=party is CONSERVATIVE and not caucus.is_settled)
        yield ChannelPost(message, [build_room_destination(party)], list_mention_seats(context, seat))


def call_expelled_member(context: BritishContext, seat: int) -> Iterator[ChannelPost]:
    """Yield the call to the human in `seat`, just expelled, unless it is too late to apply."""
    house = context.view.house
    if context.is_human(seat) and house.members[seat].party is None and house.phase not in (Phase.BELL, Phase.OVER):
        message = describe_expelled_call(seat=seat, is_frozen=house.phase is Phase.SETTLEMENT)
        yield ChannelPost(message, mention_seats=[seat])


def call_refused_applicant(context: BritishContext, seat: int, party: Party) -> Iterator[ChannelPost]:
    """Yield the post that tells the human in `seat` that `party` has refused their application."""
    house = context.view.house
    if context.is_human(seat):
        can_apply = party.opponent in house.caucuses and house.phase in (Phase.BARGAINING, Phase.CLOSING)
        yield ChannelPost(describe_refusal_call(seat=seat, party=party, can_apply=can_apply), mention_seats=[seat])


@define_message("british.prompt.closing")
def describe_closing_prompt(context: MessageContext) -> str:
    return gettext("The closing period is your last chance to keep a promise or play a card.")


@define_message("british.call.leader")
def describe_leader_call(context: MessageContext, *, seat: int, must_write: bool) -> MessageSpec:
    """Call the new leader in `seat`. `must_write` is whether the party awaits their programme."""
    name = context.format_seat(seat)
    if must_write:
        text = gettext("{name}, you now lead the party. Write its programme. No earlier draft is kept.", name=name)
        return MessageSpec(text, rows=[[business.build_write_button(), build_hand_button()]])
    text = gettext("{name}, you now lead the party. Your hand shows your new office and powers.", name=name)
    return MessageSpec(text, rows=[[build_hand_button()]])


@define_message("british.call.expelled")
def describe_expelled_call(context: MessageContext, *, seat: int, is_frozen: bool) -> MessageSpec:
    """Call the expelled member in `seat` to apply. `is_frozen` is whether applications must await the settlement."""
    text = gettext("{name}, you lose your seat unless a party takes you in.", name=context.format_seat(seat))
    if is_frozen:
        text += " " + gettext("You can apply as soon as policy is settled.")
    return MessageSpec(text, rows=[[business.build_apply_button(), build_hand_button()]])


@define_message("british.call.refused")
def describe_refusal_call(context: MessageContext, *, seat: int, party: Party, can_apply: bool) -> MessageSpec:
    """Tell `seat` that `party` has refused them. `can_apply` is whether the other party takes applications."""
    text = gettext(
        "{name}, {party} has refused your application. You are still an Independent.",
        name=context.format_seat(seat),
        party=messages.get_scenario(context).parties[party].full_name,
    )
    return MessageSpec(text, rows=[[*[business.build_apply_button()] * can_apply, build_hand_button()]])

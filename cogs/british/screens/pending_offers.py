"""The offers and the suspended advance votes that await a member, as items of their digest."""

from collections.abc import Iterator

from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import PendingItem
from bot.ui.text import escape_markdown
from cogs.british.formatting import messages
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.offer_texts import compute_closing_time, get_item_key
from games.british.scenario.constants import LABOUR, Issue
from i18n import gettext


def list_private_items(context: BritishContext) -> Iterator[PendingItem]:
    house = context.view.house
    for offer in context.view.received_offers:
        closes_at = compute_closing_time(house, offer.expires)
        yield PendingItem(get_item_key(offer), describe_pending_offer(seat=offer.sender), closes_at)
    for vote in context.view.list_suspended_votes():
        # The time at which its division opens is unknown, so this is the party's next deadline.
        caucus = house.caucuses[LABOUR]
        closes_at = caucus.ballot.closes if caucus.ballot else caucus.pause_until or house.ends
        yield PendingItem(f"advance_vote/{vote.issue}", describe_pending_advance_vote(issue=vote.issue), closes_at)


@define_message("british.pending.offer")
def describe_pending_offer(context: MessageContext, *, seat: int) -> str:
    return gettext("Your answer, please, to the offer from {name}.", name=context.format_seat(seat))


@define_message("british.pending.advance_vote")
def describe_pending_advance_vote(context: MessageContext, *, issue: Issue) -> str:
    return gettext(
        "Change or confirm your advance vote on {issue}. It is on hold, because it would break a new promise.",
        issue=escape_markdown(messages.get_scenario(context).issue_names[issue]),
    )

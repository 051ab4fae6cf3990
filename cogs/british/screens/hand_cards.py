"""The part of a hand that shows what its member holds: issue cards, face-up cards, promises and playable cards."""

from collections.abc import Iterator

from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, Route, SectionSpec, join_lines
from bot.ui.routes import SharedRoute
from cogs.british.formatting import descriptions, obligations
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from games.british import moves
from games.british.model.sheets import OPEN
from games.british.scenario.constants import Disclosure
from i18n import gettext, lazy_gettext, ngettext, pgettext

_DISCLOSURE_TEXTS = {
    Disclosure.OPEN_BOOK: lazy_gettext("You are an Open Book: everyone can see these figures."),
    Disclosure.STANDARD: lazy_gettext("Others see which issues you are for, and no figures."),
    Disclosure.NEW_MEMBER: lazy_gettext("You are a New Member: others see nothing of these."),
}


def build_card_container(context: BritishContext, *blocks: BlockSpec, is_in_play: bool) -> ContainerSpec:
    """Build the container of the member's cards, followed by `blocks`.

    With `is_in_play`, the party's stands, favours and credit replace the cards that never change.
    """
    view, scenario, member = context.view, context.view.scenario, context.view.me
    is_leader = view.house.is_leader(member)
    issue_lines = []
    for issue, attitude in zip(scenario.issue_indexes, view.hand, strict=True):
        emoji = "👍" if attitude > 0 else "👎" if attitude else "🤷"
        line = f"{emoji} **{scenario.issue_names[issue]}**: {descriptions.describe_attitude(attitude)}"
        if is_in_play and view.caucus and (stand := view.caucus.stands[issue]) is not None:
            line += " · " + (gettext("party for") if stand else gettext("party against"))
        issue_lines.append(line)
    weighting, constituency, office, favours = descriptions.describe_face_up_cards(member, is_leader=is_leader)
    text = join_lines(
        issue_lines,
        None if is_in_play else [f"-# {_DISCLOSURE_TEXTS[member.disclosure]}", weighting],
        constituency,
        office,
        favours if is_in_play else None,
    )
    title = gettext("Your hand: {role}", role=descriptions.describe_role(member, scenario, is_leader=is_leader))
    return ContainerSpec(title, [text, *blocks], descriptions.get_colour(member.party, scenario))


def list_promise_blocks(context: BritishContext, *, is_compact: bool) -> list[BlockSpec]:
    """Return the member's promises with Withhold. With `is_compact`, a count and a button replace the promises."""
    member = context.view.me
    if not member.sheet:
        return []
    buttons = [*filter(None, [obligations.build_withhold_button(context)])]
    if not is_compact:
        return [join_lines(gettext("**Your promises**"), obligations.describe_own_sheet(context)), buttons]
    open_count = sum(line.status is OPEN for line in member.sheet)
    return [
        ngettext("You have {count} open promise.", "You have {count} open promises.", open_count),
        [ButtonSpec(gettext("My promises"), Route(SharedRoute.MEMBER_INFO, f"{member.seat:02x}")), *buttons],
    ]


def list_playable_blocks(context: BritishContext, *, is_compact: bool) -> list[BlockSpec]:
    """Return each card that the member can play beside its button or, with `is_compact`, one row of buttons."""
    cards = list(_iter_playable_cards(context))
    if is_compact:
        return [[ButtonSpec(long_label, section.button.route) for section, long_label in cards]]
    return [section for section, _ in cards]


def _iter_playable_cards(context: BritishContext) -> Iterator[tuple[SectionSpec, str]]:
    """Yield the section of each playable card, and a label for its button that also names the card."""
    view, play_label = context.view, pgettext("card", "Play")
    if view.list_legal_moves(moves.PlayDisunity):
        text = gettext("**Party Disunity**\n-# May turn your party's conference against a stand.")
        yield SectionSpec(text, ButtonSpec(play_label, Route(BritishRoute.DISUNITY))), gettext("Play Party Disunity")
    if view.is_legal(moves.PlayWeakLeadership()):
        text = gettext("**Weak Leadership**\n-# A threat: it costs your party votes.")
        button = ButtonSpec(play_label, Route(BritishRoute.WEAK_LEADERSHIP))
        yield SectionSpec(text, button), gettext("Play Weak Leadership")
    if view.is_legal(moves.WithdrawCharge()):
        text = gettext("**Weak Leadership**, played\n-# Withdrawing it halves the harm.")
        button = ButtonSpec(pgettext("card", "Withdraw it"), Route(BritishRoute.WITHDRAW_CHARGE))
        yield SectionSpec(text, button), gettext("Withdraw the charge")
    if view.list_legal_moves(moves.GivePatronage):
        text = gettext("**Patronage**\n-# Gives a colleague a higher office.")
        yield SectionSpec(text, ButtonSpec(play_label, Route(BritishRoute.PATRONAGE))), gettext("Give Patronage")

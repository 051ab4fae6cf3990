"""The "Other moves" menu, and the flow for each route."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.plugin.presenter import Flow
from bot.ui.message_spec import Route, SelectOptionSpec, SelectSpec
from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.flows import (
    ballots,
    bargains,
    bluff,
    deals,
    debts,
    entry_points,
    favours,
    offers,
    party_moves,
    programme,
    promises,
    threats,
)
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from games.british import moves
from games.british.moves import Move
from games.british.scenario.constants import LABOUR
from games.british.scenario.definition import BritishScenario
from games.british.view import View
from i18n import LazyText, gettext, lazy_gettext


@dataclass(frozen=True)
class MenuEntry:
    """Represent one option of the menu, whose `flow` is also reachable through `route`."""

    route: BritishRoute
    label: LazyText
    description: LazyText
    """Its field `party`, if any, is the Labour party's collective name."""
    flow: Flow
    is_available: Callable[[View], Any]
    plural_description: LazyText | None = None
    """Replaces `description` if that name is plural."""

    def format_description(self, scenario: BritishScenario) -> str:
        """Return the description for the parties of `scenario`."""
        labour = scenario.parties.labour
        text = self.plural_description if self.plural_description and labour.plural_name else self.description
        return text.format(party=labour.collective_name)


def _build_immediate_flow(build_move: Callable[[View], Move]) -> Flow:
    return lambda _, context: build_move(context.view)


def _build_legal_move_check(*move_types: type) -> Callable[[View], Any]:
    return lambda view: view.list_legal_moves(*move_types)


# An entry's index is its option key, which posted components store.
MENU_ENTRIES = (
    MenuEntry(
        BritishRoute.DISUNITY,
        lazy_gettext("Play Party Disunity"),
        lazy_gettext("Makes the party conference likelier to reject a stand, which costs votes"),
        party_moves.ask_disunity,
        _build_legal_move_check(moves.PlayDisunity),
    ),
    MenuEntry(
        BritishRoute.WEAK_LEADERSHIP,
        lazy_gettext("Play Weak Leadership"),
        lazy_gettext("Costs your party votes"),
        _build_immediate_flow(lambda _: moves.PlayWeakLeadership()),
        _build_legal_move_check(moves.PlayWeakLeadership),
    ),
    MenuEntry(
        BritishRoute.WITHDRAW_CHARGE,
        lazy_gettext("Withdraw the charge"),
        lazy_gettext("Halves the harm of your Weak Leadership card"),
        _build_immediate_flow(lambda _: moves.WithdrawCharge()),
        _build_legal_move_check(moves.WithdrawCharge),
    ),
    MenuEntry(
        BritishRoute.PATRONAGE,
        lazy_gettext("Give Patronage"),
        lazy_gettext("Gives a member more to gain if the party wins, and more to lose if not"),
        party_moves.build_target_flow(
            lazy_gettext("Patronage"), lazy_gettext("Who gets the Patronage card?"), moves.GivePatronage
        ),
        _build_legal_move_check(moves.GivePatronage),
    ),
    MenuEntry(
        BritishRoute.MOTION,
        lazy_gettext("Move an expulsion"),
        lazy_gettext("The party votes. Losing a member costs it votes"),
        party_moves.build_target_flow(
            lazy_gettext("A motion to expel"),
            lazy_gettext("Whose expulsion should the party vote on?"),
            moves.MoveExpulsion,
        ),
        _build_legal_move_check(moves.MoveExpulsion),
    ),
    MenuEntry(
        BritishRoute.EXPEL,
        lazy_gettext("Expel a member"),
        lazy_gettext("Costs the party votes, and they may challenge you"),
        party_moves.build_target_flow(
            lazy_gettext("Expel"), lazy_gettext("Who should be expelled from the party?"), moves.Expel
        ),
        _build_legal_move_check(moves.Expel),
    ),
    MenuEntry(
        BritishRoute.ORDER,
        lazy_gettext("Move an order of business"),
        lazy_gettext("Which issues {party} votes on first"),
        party_moves.ask_issue_order,
        lambda view: view.me.party is LABOUR and view.list_legal_moves(moves.MoveOrder),
        plural_description=lazy_gettext("Which issues {party} vote on first"),
    ),
    MenuEntry(
        BritishRoute.PROGRAMME,
        lazy_gettext("Write the programme"),
        lazy_gettext("Choose the party's stand on each issue. Private until you publish it"),
        programme.ask_programme,
        entry_points.build_programme_button,
    ),
    MenuEntry(
        BritishRoute.APPLICATIONS,
        lazy_gettext("Decide an application"),
        lazy_gettext("Let someone join your party, or turn them away"),
        party_moves.ask_admission,
        _build_legal_move_check(moves.Admit),
    ),
    MenuEntry(
        BritishRoute.OFFERS,
        lazy_gettext("See your offers"),
        lazy_gettext("Answer or withdraw them"),
        offers.ask_offer_response,
        lambda view: view.offers,
    ),
    MenuEntry(
        BritishRoute.RESIGN,
        lazy_gettext("Resign from the party"),
        lazy_gettext("Costs it votes, and you your seat unless a party takes you"),
        _build_immediate_flow(lambda _: moves.Resign()),
        _build_legal_move_check(moves.Resign),
    ),
    MenuEntry(
        BritishRoute.APPLY,
        lazy_gettext("Apply to a party"),
        lazy_gettext("Without a party you lose your seat"),
        party_moves.ask_application,
        _build_legal_move_check(moves.Apply),
    ),
    MenuEntry(
        BritishRoute.WITHDRAW_APPLICATION,
        lazy_gettext("Withdraw your application"),
        lazy_gettext("You stay an Independent, and can apply again"),
        _build_immediate_flow(lambda _: moves.WithdrawApplication()),
        _build_legal_move_check(moves.WithdrawApplication),
    ),
    MenuEntry(
        BritishRoute.READY,
        lazy_gettext("Change whether you are ready to settle"),
        lazy_gettext("When enough members are ready, the party decides its programme"),
        _build_immediate_flow(lambda view: moves.Ready(not view.me.ready)),
        _build_legal_move_check(moves.Ready),
    ),
    MenuEntry(
        BritishRoute.MUTE_OFFERS,
        lazy_gettext("Stop offers from computer members"),
        lazy_gettext("People can still make you offers"),
        _build_immediate_flow(lambda _: moves.MuteOffers(True)),
        lambda view: not view.is_muted and _has_computers(view),
    ),
    MenuEntry(
        BritishRoute.UNMUTE_OFFERS,
        lazy_gettext("Take offers from computer members again"),
        lazy_gettext("They are blocked at the moment"),
        _build_immediate_flow(lambda _: moves.MuteOffers(False)),
        lambda view: view.is_muted,
    ),
    MenuEntry(
        BritishRoute.BLUFF,
        lazy_gettext("Bluff"),
        lazy_gettext("Shows you a false hand for two minutes"),
        bluff.ask_bluff,
        entry_points.build_bluff_button,
    ),
    MenuEntry(
        BritishRoute.WITHHOLD,
        lazy_gettext("Withhold promised favours, or pay after all"),
        lazy_gettext("They are paid automatically unless you withhold them"),
        debts.ask_withholding,
        _build_legal_move_check(moves.Withhold),
    ),
)


def _has_computers(view: View) -> bool:
    return not all(member.is_person for member in view.house.members) and view.is_legal(moves.MuteOffers(True))


def _list_available_options(view: View) -> list[Option[MenuEntry]]:
    return [
        Option(key, str(entry.label), entry, entry.format_description(view.scenario))
        for key, entry in enumerate(MENU_ENTRIES)
        if entry.is_available(view)
    ]


def build_select(view: View) -> SelectSpec | None:
    """Return a select menu of the entries that are available in `view`, or None if there is none."""
    options = tuple(
        SelectOptionSpec(f"{option.key:02x}", option.label, option.description)
        for option in _list_available_options(view)
    )
    return SelectSpec(gettext("Other moves…"), Route(BritishRoute.OTHER_MOVES, ".0"), options) if options else None


def _ask_other_move(wizard: Wizard, context: BritishContext) -> Any:
    wizard.title = gettext("Other moves")
    entry = wizard.ask_choice(gettext("What do you want to do?"), _list_available_options(context.view))
    wizard.title = str(entry.label)
    wizard.require_button_before_form()
    return entry.flow(wizard, context)


FLOWS: dict[str, Flow] = {
    **{entry.route: entry.flow for entry in MENU_ENTRIES},
    BritishRoute.OTHER_MOVES: _ask_other_move,
    BritishRoute.LEADER_VOTE: ballots.ask_leader_vote,
    BritishRoute.BARGAIN: bargains.ask_bargain,
    BritishRoute.FAVOUR: favours.ask_favour_gift,
    BritishRoute.PROMISE: promises.ask_promise,
    BritishRoute.DEAL: promises.ask_deal,
    BritishRoute.DEAL_FORM: deals.ask_deal,
    BritishRoute.COUNTER_OFFER: deals.ask_counter_offer,
    BritishRoute.THREAT: threats.ask_threat,
}

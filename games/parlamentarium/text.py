"""Players' text for Parlamentarium's cards and reasons. All of it is plain text, not Markdown."""

from collections.abc import Sequence

from games.core.reasons import format_reason
from games.parlamentarium import reasons
from games.parlamentarium.model.info import BudgetCard, InfoCard, PolicyCard, Shift
from games.parlamentarium.scenario.constants import Action
from games.parlamentarium.scenario.definition import BillDefinition
from i18n import gettext, lazy_gettext, pgettext
from i18n.formatting import format_list, format_signed

_SHIFT_LABELS = {
    Shift.FROM_LEFT: lazy_gettext("Shift: 5% from the next player"),
    Shift.FROM_RIGHT: lazy_gettext("Shift: 5% from the previous player"),
    Shift.FROM_BOTH: lazy_gettext("Shift: 5% from each neighbour"),
    Shift.TO_LEFT: lazy_gettext("Shift: 5% to the next player"),
    Shift.TO_RIGHT: lazy_gettext("Shift: 5% to the previous player"),
}


def format_action(card: Action) -> str:
    """Return the name of the action `card`."""
    match card:
        case Action.TRADE:
            return pgettext("action card", "Trade")
        case Action.LOBBY:
            return pgettext("action card", "Lobby")
        case Action.REVEAL:
            return pgettext("action card", "Reveal")
        case Action.STEAL_1:
            return pgettext("action card", "Steal Votes 1")
        case Action.STEAL_2:
            return pgettext("action card", "Steal Votes 2")
        case Action.STEAL_3:
            return pgettext("action card", "Steal Votes 3")
        case Action.BLACKMAIL_YES:
            return pgettext("action card", "Blackmail (vote Yes)")
        case Action.BLACKMAIL_NO:
            return pgettext("action card", "Blackmail (vote No)")
        case Action.SHARE:
            return pgettext("action card", "Share")
        case Action.BLOCK:
            return pgettext("action card", "Block")
        case Action.GET_INFO:
            return pgettext("action card", "Get Info")
        case Action.REVERSE:
            return pgettext("action card", "Reverse")


def format_info_card(card: InfoCard, definition: BillDefinition) -> str:
    """Return the name of the info `card`, with the policy names of `definition`."""
    if isinstance(card, PolicyCard):
        return f"{definition.get_policy_name(card.policy)} {format_signed(card.value)}"
    if isinstance(card, BudgetCard):
        return gettext("Budget over €{budget}m {value}", budget=card.budget_over, value=format_signed(card.value))
    return str(_SHIFT_LABELS[card.shift])


@format_reason.register
def _format_reason(reason: reasons.ParlamentariumReason) -> str:
    violation = _format_violation(reason)
    match reason:
        case reasons.PromptClosed(status) | reasons.WrongPhase(status):
            return f"{violation} {status}"
        case reasons.InvalidTurn(playable_cards):
            return f"{violation} {_format_turn_hint(playable_cards)}"
        case reasons.InvalidReaction(legal_reactions):
            return f"{violation} {_format_reaction_hint(legal_reactions)}"
        case reasons.InvalidTradeChoice(can_give):
            hint = gettext("Choose a card to give.") if can_give else gettext("You have nothing to give, so pass.")
            return f"{violation} {hint}"
    return violation


def _format_violation(reason: reasons.ParlamentariumReason) -> str:
    match reason:
        case reasons.UnknownMove():
            return gettext("That is not a move in Parlamentarium.")
        case reasons.VoteOpen():
            return gettext("The vote is open: vote Yes or No.")
        case reasons.YourTurn():
            return gettext("It is your turn: play an action card.")
        case reasons.NotYourTurn(name):
            return gettext("It is {name}'s turn, so wait for their card.", name=name)
        case reasons.TradeChoiceRequired():
            return gettext("You are in a trade: choose a card to give.")
        case reasons.TradeChoiceMade():
            return gettext("You have made your choice in this trade, so wait for it to finish.")
        case reasons.NotInTrade(names):
            return gettext("{names} are trading, so wait for them to finish.", names=format_list(names))
        case reasons.OwnCard(card):
            return gettext(
                "Nobody answers their own card, so wait while the others consider your {card}.",
                card=format_action(card),
            )
        case reasons.ReactionRequired(name, card):
            return gettext(
                "{name}'s {card} is on the table: answer it or let it pass.", name=name, card=format_action(card)
            )
        case reasons.AlreadyPassed(name, card):
            return gettext(
                "You have let {name}'s {card} pass, so wait while the others decide.",
                name=name,
                card=format_action(card),
            )
        case reasons.PromptClosed():
            return gettext("That moment has passed.")
        case reasons.WrongPhase():
            return gettext("This is not the time for that.")
        case reasons.CardNotHeld(card=card) | reasons.ReactionNotHeld(card=card):
            return gettext("You do not hold {card}.", card=format_action(card))
        case reasons.NoSuchActionCard() | reasons.NoSuchInfoCard():
            return gettext("You hold no such card.")
        case reasons.DiscardNotAllowed():
            return gettext("You may discard only when nothing can be played.")
        case reasons.ReactionOnly(card=card):
            return gettext("{card} is only for answering another player's card.", card=format_action(card))
        case reasons.NoOwnFaceDownCard(card=card):
            return gettext("{card} needs a face-down info card, and you do not have one.", card=format_action(card))
        case reasons.NoOpponentFaceDownCard(card=card):
            return gettext("{card} needs a face-down info card, and no opponent has one.", card=format_action(card))
        case reasons.TargetNotAllowed(card):
            return gettext("{card} has no target. Play it without naming anyone.", card=format_action(card))
        case reasons.OneTargetRequired(card, valid_names):
            return gettext(
                "{card} is played on one opponent. Name {names}.",
                card=format_action(card),
                names=format_list(valid_names, "or"),
            )
        case reasons.TwoTargetsRequired(card, valid_names):
            return gettext(
                "{card} is played on two different opponents. Choose from {names}.",
                card=format_action(card),
                names=format_list(valid_names),
            )
        case reasons.NoTargetFaceDownCard(card, valid_names, target_name):
            return gettext(
                "{target} has no face-down info card for {card} to find. Name {names}.",
                target=target_name,
                card=format_action(card),
                names=format_list(valid_names, "or"),
            )
        case reasons.NotAReaction(card=card):
            return gettext("Only Block and Reverse can answer a card, not {card}.", card=format_action(card))
        case reasons.NotReversible(card=card):
            return gettext("{card} cannot be reversed.", card=format_action(card))
        case reasons.LeadershipCardNotTradable():
            return gettext("The party leadership's card cannot be traded.")
        case reasons.PassNotAllowed():
            return gettext("A trade cannot be refused.")
    raise NotImplementedError(f"no message for {reason!r}")


def _format_turn_hint(playable_cards: Sequence[Action]) -> str:
    if playable_cards:
        return gettext("You can play {cards}.", cards=format_list(map(format_action, playable_cards), "or"))
    return gettext("None of your cards can be played now, so discard one.")


def _format_reaction_hint(legal_reactions: Sequence[Action]) -> str:
    match [format_action(card) for card in legal_reactions]:
        case [card]:
            return gettext("You can play {card}, or let it pass.", card=card)
        case [card, other_card]:
            return gettext(
                "You can play {card}, or play {other_card}, or let it pass.", card=card, other_card=other_card
            )
    return gettext("You can let it pass.")

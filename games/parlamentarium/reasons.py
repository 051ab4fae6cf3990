"""Why a move in Parlamentarium was rejected. `text` formats each reason."""

from games.core.reasons import Reason
from games.parlamentarium.scenario.constants import Action


class ParlamentariumReason(Reason):
    """Serve as the base class of this game's reasons."""


class UnknownMove(ParlamentariumReason):
    """Report that the move's type belongs to another game."""


class PromptStatus(ParlamentariumReason):
    """Report what the open prompt requires of a seat. It never reveals which other seats have answered."""


class VoteOpen(PromptStatus):
    """Report that the seat must vote."""


class YourTurn(PromptStatus):
    """Report that the seat must play an action card."""


class NotYourTurn(PromptStatus):
    """Report that the turn belongs to the player `name`."""

    name: str


class TradeChoiceRequired(PromptStatus):
    """Report that the seat must choose a card to give."""


class TradeChoiceMade(PromptStatus):
    """Report that the seat has already chosen its card in this trade."""


class NotInTrade(PromptStatus):
    """Report that the trade is between the players `names`."""

    names: tuple[str, ...]


class OwnCard(PromptStatus):
    """Report that the reaction window is for the seat's own `card`."""

    card: Action


class ReactionRequired(PromptStatus):
    """Report that the seat must react to, or pass on, the `card` of the player `name`."""

    name: str
    card: Action


class AlreadyPassed(PromptStatus):
    """Report that the seat has passed on the `card` of the player `name`."""

    name: str
    card: Action


class PromptClosed(ParlamentariumReason):
    """Report that the move answers an earlier prompt. `status` describes the open one."""

    status: PromptStatus


class WrongPhase(ParlamentariumReason):
    """Report that the move belongs to another phase, or to a later prompt. `status` describes the open one."""

    status: PromptStatus


class InvalidTurn(ParlamentariumReason):
    """Serve as the base class of the reasons that go on to list the seat's `playable_cards`."""

    playable_cards: tuple[Action, ...]


class CardNotHeld(InvalidTurn):
    """Report that the seat does not hold `card`."""

    card: Action


class NoSuchActionCard(InvalidTurn):
    """Report that the slot is not an index into the seat's action cards."""


class DiscardNotAllowed(InvalidTurn):
    """Report that the seat has a playable card."""


class ReactionOnly(InvalidTurn):
    """Report that `card` can be played only in a reaction window."""

    card: Action


class NoOwnFaceDownCard(InvalidTurn):
    """Report that `card` requires the seat to hold a face-down info card."""

    card: Action


class NoOpponentFaceDownCard(InvalidTurn):
    """Report that `card` requires an opponent to hold a face-down info card."""

    card: Action


class TargetNotAllowed(ParlamentariumReason):
    """Report that `card` takes no target."""

    card: Action


class OneTargetRequired(ParlamentariumReason):
    """Report that `card` takes one target among `valid_names`."""

    card: Action
    valid_names: tuple[str, ...]


class TwoTargetsRequired(ParlamentariumReason):
    """Report that `card` takes two different targets among `valid_names`."""

    card: Action
    valid_names: tuple[str, ...]


class NoTargetFaceDownCard(ParlamentariumReason):
    """Report that `card` requires a face-down info card, which `valid_names` hold and `target_name` does not."""

    card: Action
    valid_names: tuple[str, ...]
    target_name: str


class InvalidReaction(ParlamentariumReason):
    """Serve as the base class of the reasons that go on to list the seat's `legal_reactions`."""

    legal_reactions: tuple[Action, ...]


class NotAReaction(InvalidReaction):
    """Report that `card` is neither Block nor Reverse."""

    card: Action


class ReactionNotHeld(InvalidReaction):
    """Report that the seat does not hold `card`."""

    card: Action


class NotReversible(InvalidReaction):
    """Reverse cannot answer `card`."""

    card: Action


class InvalidTradeChoice(ParlamentariumReason):
    """Serve as the base class of the reasons that go on to say whether the seat `can_give` a card."""

    can_give: bool


class LeadershipCardNotTradable(InvalidTradeChoice):
    """Report that the slot holds the leadership card."""


class NoSuchInfoCard(InvalidTradeChoice):
    """Report that the slot is not an index into the seat's face-down cards."""


class PassNotAllowed(InvalidTradeChoice):
    """Report that the seat has a card that it can give."""

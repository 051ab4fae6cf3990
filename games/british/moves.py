"""The moves that a member can make, and the parts from which promises are built."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from games.british.scenario.constants import Issue, Party


class Choice(StrEnum):
    """Enumerate the votes on a motion."""

    AYE = "aye"
    NO = "no"
    ABSTAIN = "abstain"


class Topic(StrEnum):
    """Enumerate the kinds of question that a ballot can decide."""

    ISSUE = "issue"
    EXPULSION = "expulsion"
    ADMISSION = "admission"
    ORDER = "order"
    LEADER = "leader"


@dataclass(frozen=True, slots=True)
class Question:
    """Identify what a ballot decides."""

    topic: Topic
    subject: int = 0
    """An issue or a seat. An election has none, but a promise about one names its candidate."""


@dataclass(frozen=True, slots=True)
class Vote:
    """Cast a vote or a casting vote in the ballot numbered `ballot`. In an election, `choice` is a seat or ABSTAIN."""

    ballot: int
    choice: Choice | int
    kind: Literal["vote"] = "vote"


@dataclass(frozen=True, slots=True)
class SetAdvanceVotes:
    """Set the member's private vote on each issue in `votes`, or revoke it where the choice is None."""

    votes: tuple[tuple[Issue, Choice | None], ...]
    warned_line_count: int = 0
    """The length of the member's credit sheet when they were warned of the promises that `votes` would break."""
    kind: Literal["advance_votes"] = "advance_votes"


@dataclass(frozen=True, slots=True)
class Ready:
    """Set whether the member is `ready` for the party to settle its programme."""

    ready: bool = True
    kind: Literal["ready"] = "ready"


@dataclass(frozen=True, slots=True)
class GiveFavours:
    """Give `count` favours to the seat `to`."""

    to: int
    count: int = 1
    kind: Literal["favours"] = "favours"


@dataclass(frozen=True, slots=True)
class PlayDisunity:
    """Play the member's Party Disunity card on `issue`."""

    issue: Issue
    kind: Literal["disunity"] = "disunity"


@dataclass(frozen=True, slots=True)
class PlayWeakLeadership:
    """Play the member's Weak Leadership card."""

    kind: Literal["weak_leadership"] = "weak_leadership"


@dataclass(frozen=True, slots=True)
class WithdrawCharge:
    """Replace the member's Weak Leadership card with Charge Withdrawn."""

    kind: Literal["withdraw_charge"] = "withdraw_charge"


@dataclass(frozen=True, slots=True)
class GivePatronage:
    """Give a Patronage card to the seat `to`, as leader."""

    to: int
    kind: Literal["patronage"] = "patronage"


@dataclass(frozen=True, slots=True)
class MoveExpulsion:
    """Move to expel `member`. Against the Conservative Leader, this is also the counter-proposal and the challenge."""

    member: int
    kind: Literal["move_expulsion"] = "move_expulsion"


@dataclass(frozen=True, slots=True)
class MoveOrder:
    """Move to take the issues in `first` before the rest. In a promise, `first` is empty and matches any order."""

    first: tuple[Issue, ...] = ()
    kind: Literal["move_order"] = "move_order"


@dataclass(frozen=True, slots=True)
class Resign:
    """Leave the party and become an Independent."""

    kind: Literal["resign"] = "resign"


@dataclass(frozen=True, slots=True)
class Apply:
    """Apply to join `party`, as an Independent."""

    party: Party
    kind: Literal["apply"] = "apply"


@dataclass(frozen=True, slots=True)
class WithdrawApplication:
    """Withdraw the member's open application."""

    kind: Literal["withdraw_application"] = "withdraw_application"


@dataclass(frozen=True, slots=True)
class Admit:
    """Accept the application of `member`, as Conservative Leader."""

    member: int
    kind: Literal["admit"] = "admit"


@dataclass(frozen=True, slots=True)
class TurnAway:
    """Reject the application of `member`, as Conservative Leader."""

    member: int
    kind: Literal["turn_away"] = "turn_away"


@dataclass(frozen=True, slots=True)
class Expel:
    """Order the expulsion of `member`, as Conservative Leader."""

    member: int
    kind: Literal["expel"] = "expel"


Stands = tuple[bool | None, ...]
"""For, against or blank on each of the scenario's issues."""


@dataclass(frozen=True, slots=True)
class Draft:
    """Update the Leader's private draft. A None in `stands` leaves that issue unchanged."""

    stands: Stands
    kind: Literal["draft"] = "draft"


@dataclass(frozen=True, slots=True)
class Publish:
    """Publish the draft as the programme, as Conservative Leader."""

    kind: Literal["publish"] = "publish"


@dataclass(frozen=True, slots=True)
class VoteOn:
    """Vote `choice` in the next ballot on `question`. In an election, Aye is a vote for the question's subject."""

    question: Question
    choice: Choice
    kind: Literal["vote_on"] = "vote_on"


@dataclass(frozen=True, slots=True)
class Adopt:
    """Take `stand` on `issue` in the final programme, as Conservative Leader."""

    issue: Issue
    stand: bool
    kind: Literal["adopt"] = "adopt"


Deed = Annotated[
    VoteOn
    | Adopt
    | Expel
    | Admit
    | MoveExpulsion
    | MoveOrder
    | PlayDisunity
    | PlayWeakLeadership
    | WithdrawCharge
    | GivePatronage
    | GiveFavours
    | Resign
    | Apply,
    Field(discriminator="kind"),
]


@dataclass(frozen=True, slots=True)
class Act:
    """State that `seat` does `deed`, or does not do it if `does` is false."""

    seat: int
    deed: Deed
    does: bool = True
    kind: Literal["act"] = "act"


@dataclass(frozen=True, slots=True)
class Stand:
    """State that `party` adopts `issue`, or rejects it if `adopted` is false."""

    party: Party
    issue: Issue
    adopted: bool
    kind: Literal["stand"] = "stand"


@dataclass(frozen=True, slots=True)
class Outcome:
    """State that the next ballot on `question` is carried, or lost if `carried` is false."""

    question: Question
    carried: bool
    kind: Literal["outcome"] = "outcome"


Term = Annotated[Act | Stand | Outcome, Field(discriminator="kind")]


@dataclass(frozen=True, slots=True)
class Promise:
    """Stake `stake` points on `pledge`, conditional on all of `clauses`, or on any one if `any_clause` is true."""

    pledge: Act
    stake: int
    clauses: tuple[Term, ...] = ()
    any_clause: bool = False
    kind: Literal["promise"] = "promise"


@dataclass(frozen=True, slots=True)
class OfferDeal:
    """Offer a deal of two promises, `mine` and `theirs`, each conditional on the other."""

    mine: Act
    my_stake: int
    theirs: Act
    their_stake: int
    kind: Literal["offer"] = "offer"

    @property
    def promises(self) -> tuple[Promise, Promise]:
        return (
            Promise(self.mine, self.my_stake, (self.theirs,)),
            Promise(self.theirs, self.their_stake, (self.mine,)),
        )


@dataclass(frozen=True, slots=True)
class AnswerOffer:
    """Accept or decline the offer from `sender` that is numbered `number`."""

    sender: int
    number: int
    accept: bool
    kind: Literal["answer_offer"] = "answer_offer"


@dataclass(frozen=True, slots=True)
class WithdrawOffer:
    """Withdraw the member's open offer to the seat `to`."""

    to: int
    kind: Literal["withdraw_offer"] = "withdraw_offer"


@dataclass(frozen=True, slots=True)
class MuteOffers:
    """Block offers from computer members, or unblock them if `muted` is false."""

    muted: bool = True
    kind: Literal["mute_offers"] = "mute_offers"


@dataclass(frozen=True, slots=True)
class Withhold:
    """Suspend the automatic payment of the member's promise of favours, or resume it if `withheld` is false."""

    line: int
    """An index into the member's credit sheet."""
    withheld: bool = True
    kind: Literal["withhold"] = "withhold"


Move = Annotated[
    Vote
    | Ready
    | GiveFavours
    | PlayDisunity
    | PlayWeakLeadership
    | WithdrawCharge
    | GivePatronage
    | MoveExpulsion
    | MoveOrder
    | Resign
    | Apply
    | WithdrawApplication
    | Admit
    | TurnAway
    | Expel
    | Draft
    | Publish
    | Promise
    | OfferDeal
    | AnswerOffer
    | WithdrawOffer
    | MuteOffers
    | Withhold
    | SetAdvanceVotes,
    Field(discriminator="kind"),
]

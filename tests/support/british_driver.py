"""Drive the British rules directly, in a game of twelve with fixed cards.

Labour: Ada (Minister), Ben (office 15), Cat and Dan (5), Eve and Fay (0).
Conservative: Gus (Leader), Hal (15), Ivy and Jon (5), Kim and Lee (0).
Everyone has a safe seat worth 5, a Standard disclosure card and a Weak policy orientation.
"""

from collections.abc import Iterable
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from games.british import BritishGame, BritishSetup, Mode, Party, moves
from games.british.model.house import Phase
from games.british.moves import Act, Choice, Question, Topic, VoteOn
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Constituency, Disclosure, Weighting
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.core.game import HUMAN, Close, Entrant, IllegalMove
from games.core.revisions import LATEST_REVISION

AYE, NO, ABSTAIN = Choice
ISSUES = RULEBOOK_SCENARIO.issue_indexes
MARKET, IMMIGRATION, WELFARE, DECOLONIZATION, DISARMAMENT, NATIONALIZATION, RENT_DECONTROL = ISSUES
SEAT_NAMES = ("ada", "ben", "cat", "dan", "eve", "fay", "gus", "hal", "ivy", "jon", "kim", "lee")
OFFICE_VALUES = (30, 15, 5, 5, 0, 0)
BALLOT_SECONDS, WINDOW_SECONDS, PLAY_SECONDS, CLOSING_SECONDS = 60, 30, 7200, 120


def build_vote(issue: int, choice: Choice) -> VoteOn:
    return VoteOn(Question(Topic.ISSUE, issue), choice)


def parse_stands(stand_codes: str) -> tuple[bool | None, ...]:
    """Parse `stand_codes`, which has one character for each issue: Y for, N against, or - for blank."""
    return tuple({"Y": True, "N": False, "-": None}[code] for code in stand_codes)


@dataclass
class Seat:
    """Play moves for one `seat` of `driver`."""

    driver: "BritishDriver"
    seat: int

    @property
    def view(self):
        return self.driver.game.view(self.seat)

    @property
    def member(self):
        return self.driver.house.members[self.seat]

    @property
    def party(self):
        return self.member.party

    @property
    def statuses(self):
        return [line.status for line in self.member.sheet]

    def set_hand(self, *hand: int) -> None:
        self.driver.game.state.sittings[-1].hands[self.seat] = hand
        self.member.ticks = tuple(points > 0 for points in hand)

    def play_move(self, move):
        events = self.driver.game.play(self.seat, move, self.driver.now)
        self.driver.events += events
        return events

    def cast_vote(self, choice):
        choice = choice.seat if isinstance(choice, Seat) else choice
        return self.play_move(moves.Vote(self.driver.house.get_open_ballot(self.member).number, choice))

    def resign_from_party(self):
        return self.play_move(moves.Resign())

    def apply_to_party(self, party: Party):
        return self.play_move(moves.Apply(party))

    def move_expulsion(self, target: "Seat"):
        return self.play_move(moves.MoveExpulsion(target.seat))

    def expel_member(self, target: "Seat"):
        return self.play_move(moves.Expel(target.seat))

    def give_favours(self, recipient: "Seat", count: int = 1):
        return self.play_move(moves.GiveFavours(recipient.seat, count))

    def publish_programme(self, stand_codes: str = "YYYNNNY"):
        self.play_move(moves.Draft(parse_stands(stand_codes)))
        return self.play_move(moves.Publish())

    def build_act(self, deed) -> Act:
        return Act(self.seat, deed)

    def build_negated_act(self, deed) -> Act:
        return Act(self.seat, deed, does=False)

    def make_promise(self, pledge, *clauses, stake: int = 5, any_clause: bool = False):
        pledge = pledge if isinstance(pledge, Act) else self.build_act(pledge)
        return self.play_move(moves.Promise(pledge, stake, clauses, any_clause))

    def offer_deal(self, deed, partner_act: Act, stake: int = 5, partner_stake: int = 5):
        own_act = deed if isinstance(deed, Act) else self.build_act(deed)
        return self.play_move(moves.OfferDeal(own_act, stake, partner_act, partner_stake))

    def answer_offer(self, accept: bool):
        offer = self.view.received_offers[0]
        return self.play_move(moves.AnswerOffer(offer.sender, offer.number, accept))

    def join_party(self, party: Party) -> None:
        self.apply_to_party(party)
        if party is LABOUR:
            self.driver.cast_awaited_votes(LABOUR, AYE)
        else:
            self.driver.get_leader(CONSERVATIVE).play_move(moves.Admit(self.seat))


def make_deal(sender: Seat, sender_pledge, recipient: Seat, recipient_pledge) -> None:
    """Offer and accept a deal with a stake of 5 on each side. A pledge is a deed or an Act."""
    is_act = isinstance(recipient_pledge, Act)
    sender.offer_deal(sender_pledge, recipient_pledge if is_act else recipient.build_act(recipient_pledge))
    recipient.answer_offer(True)


class BritishDriver:
    """Deal a British game with the fixed cards above. `computers` names the seats that computers play."""

    def __init__(
        self,
        computers: Iterable[str] = (),
        computer_kind: str = "computer",
        seed: str = "table",
        revision: int = LATEST_REVISION,
        **options,
    ):
        is_succession = options.get("mode") is Mode.SUCCESSION
        entrants = tuple(
            Entrant(name=name.title(), player=computer_kind if name in computers else HUMAN)
            for name in (SEAT_NAMES[:6] if is_succession else SEAT_NAMES)
        )
        parties = () if is_succession else (LABOUR,) * 6 + (CONSERVATIVE,) * 6
        self.game = BritishGame.deal_game(BritishSetup(entrants=entrants, parties=parties, **options), seed, revision)
        self.now, self.events = 0.0, []
        self.seats = [Seat(self, seat) for seat in range(len(entrants))]
        for name, seat in zip(SEAT_NAMES, self.seats, strict=False):
            setattr(self, name, seat)
            member = seat.member
            member.office = OFFICE_VALUES[seat.seat % 6]
            member.has_led = member.office == 30
            member.constituency, member.weighting = Constituency(5), Weighting.WEAK
            member.disclosure, member.open_book = Disclosure.STANDARD, None
            seat.set_hand(*seat.view.hand)
            if member.has_led:
                self.house.caucuses[member.party].leader = seat.seat

    @property
    def house(self):
        return self.game.state.sittings[-1].house

    @property
    def labour(self):
        return self.house.caucuses[LABOUR]

    @property
    def conservatives(self):
        return self.house.caucuses[CONSERVATIVE]

    def get_leader(self, party: Party) -> Seat:
        return self.seats[self.house.caucuses[party].leader]

    def list_members(self, party: Party) -> list[Seat]:
        return [seat for seat in self.seats if seat.party is party]

    def list_events(self, event_type: type) -> list:
        return [event for event in self.events if type(event) is event_type]

    def advance_time(self, seconds: float) -> None:
        self.now += seconds
        self.events += self.game.expire(self.now)

    def apply_host_move(self, host_move) -> None:
        self.events += self.game.apply_host_move(host_move, self.now)

    def mark_party_ready(self, party: Party) -> None:
        for seat in self.list_members(party):
            if seat.member.is_person and not seat.member.ready:
                seat.play_move(moves.Ready())

    def cast_awaited_votes(self, party: Party, choice) -> None:
        for seat in self.house.caucuses[party].ballot.awaited_seats:
            self.seats[seat].cast_vote(choice)

    def cast_labour_votes(self, vote_codes: str) -> None:
        """Cast `vote_codes`, which has one character for each member: Y, N, A to abstain, or - for no vote."""
        for seat, code in zip(self.list_members(LABOUR), vote_codes, strict=True):
            if code != "-":
                seat.cast_vote({"Y": AYE, "N": NO, "A": ABSTAIN}[code])

    def settle_labour(self, stand_codes: str = "NNYYNYN") -> None:
        if self.house.phase is Phase.BARGAINING:
            self.mark_party_ready(LABOUR)
        while not self.labour.is_settled:
            if self.labour.ballot:
                self.cast_awaited_votes(LABOUR, AYE if stand_codes[self.labour.ballot.question.subject] == "Y" else NO)
            else:
                self.advance_time(self.house.timing.window)

    def settle_conservatives(self, stand_codes: str = "YYYNNNY") -> None:
        self.mark_party_ready(CONSERVATIVE)
        self.get_leader(CONSERVATIVE).publish_programme(stand_codes)
        self.advance_time(self.house.timing.window)

    def settle_parties(self, labour_stands: str = "NNYYNYN", conservative_stands: str = "YYYNNNY") -> None:
        self.settle_labour(labour_stands)
        self.settle_conservatives(conservative_stands)

    def close_bargaining(self) -> None:
        self.apply_host_move(Close())

    def finish_game(self):
        self.advance_time(2 * self.house.timing.compute_max_sitting_seconds(len(self.house.scenario.issues)))
        return self.game.result

    @contextmanager
    def expect_illegal_move(self, message_pattern: str):
        state_before = self.game.dump_json()
        with pytest.raises(IllegalMove, match=message_pattern):
            yield
        assert self.game.dump_json() == state_before

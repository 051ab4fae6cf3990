"""A driver with which a test sets up hands and plays moves."""

from games.core.game import Entrant, Event
from games.core.pace import Pace
from games.parlamentarium import Action, Faction, ParlamentariumGame, ParlamentariumSetup, Policy
from games.parlamentarium.model.info import BudgetCard, InfoCard, PolicyCard, Shift, ShiftCard
from games.parlamentarium.model.moves import Discard, Give, Move, Pass, Play, React, Vote
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import WEIGHT_PER_PERCENT, Bill

NAMES = ("Ada", "Bo", "Cy", "Di")


def parse_card(text: str) -> InfoCard:
    """Parse the info card in `text`: "A+2", "100-1" or "from_left"."""
    if text[0] in "ABCD":
        return PolicyCard(Policy(text[0]), int(text[1:]))
    return BudgetCard(int(text[:-2]), int(text[-2:])) if text[0].isdigit() else ShiftCard(Shift(text))


def parse_cards(text: str) -> tuple[InfoCard, ...]:
    return tuple(map(parse_card, text.split()))


def deal_game(seat_count: int = 4, seed: str = "test", **setup) -> ParlamentariumGame:
    entrants = tuple(Entrant(name=name) for name in NAMES[:seat_count])
    return ParlamentariumGame.deal_game(ParlamentariumSetup(entrants=entrants, **setup), seed)


def build_school_scenario_data() -> dict:
    """Return a one-bill scenario that has Markdown in a name, repeated initials and no card stories."""
    faction_names = ("Parents", "Teachers", "Pupils", "*Governors*")
    values = ([1, -1, -2, 3], [3, -2, 1, -1], [-2, 1, 3, -1], [-1, 3, 1, -2])
    bill = {
        "key": "phones",
        "name": "School Phones Bill",
        "description": "The ministry wants one rule on phones for every school.",
        "policies": ["Lockers at the gate", "Phones in lessons", "Free breaks", "School tablets"],
        "values": dict(zip(Faction, values, strict=True)),
    }
    factions = {faction: {"name": name} for faction, name in zip(Faction, faction_names, strict=True)}
    return {"title": "Phones in schools", "factions": factions, "bills": [bill]}


def build_largest_scenario_data() -> dict:
    """Return a scenario with the maximum bill count, text lengths and policy values."""
    bills = [
        {
            "key": f"bill {index}",
            "name": str(index) * 40,
            "description": "d" * 300,
            "policies": [policy * 40 for policy in Policy],
            "values": {faction: [9, -9, index, -offset] for offset, faction in enumerate(Faction)},
            "stories": dict.fromkeys(("strongly_for", "mildly_for", "mildly_against", "strongly_against"), "s" * 300),
        }
        for index in range(10)
    ]
    factions = {faction: {"name": initial * 40} for faction, initial in zip(Faction, "WXYZ", strict=True)}
    return {"title": "t" * 40, "factions": factions, "bills": bills}


class SeatDriver:
    """Sets the cards of `seat`, and submits its moves to `driver`."""

    def __init__(self, driver: "ParlamentariumDriver", seat: int) -> None:
        self.driver, self.seat = driver, seat

    @property
    def member(self):
        return self.driver.table.members[self.seat]

    @property
    def view(self):
        return self.driver.game.view(self.seat)

    @property
    def face_down(self) -> tuple[InfoCard, ...]:
        return self.view.hand.face_down

    @property
    def score(self) -> int:
        return self.driver.game.scores[self.seat]

    def set_actions(self, *actions: Action) -> "SeatDriver":
        self.member.actions = actions
        return self

    def set_info_cards(self, face_down: str = "", face_up: str = "") -> "SeatDriver":
        self.member.face_down, self.member.face_up = parse_cards(face_down), parse_cards(face_up)
        return self

    def submit_move(self, move: Move) -> None:
        self.driver.events += self.driver.game.play(self.seat, move, self.driver.now)

    def play_from_hand(self, action: Action, *targets: "SeatDriver") -> None:
        """Play `action` on `targets`, without adding it to the hand."""
        self.submit_move(Play(self.driver.prompt, action, tuple(target.seat for target in targets)))

    def play_card(self, action: Action, *targets: "SeatDriver") -> None:
        """Advance to this seat's turn, add `action` to its hand, and play it on `targets`."""
        while self.driver.public_view.turn_seat != self.seat:
            self.driver.expire_prompt()
        self.member.actions += (action,)
        self.play_from_hand(action, *targets)

    def resolve_card(self, action: Action, *targets: "SeatDriver") -> None:
        """Play `action` on `targets`, and pass for every other seat."""
        self.play_card(action, *targets)
        self.driver.pass_all()

    def play_reaction(self, action: Action) -> None:
        self.member.actions += (action,)
        self.submit_move(React(self.driver.prompt, action))

    def submit_pass(self) -> None:
        self.submit_move(Pass(self.driver.prompt))

    def discard_card(self, slot: int) -> None:
        self.submit_move(Discard(self.driver.prompt, slot))

    def give_card(self, text: str) -> None:
        self.submit_move(Give(self.driver.prompt, self.face_down.index(parse_card(text))))

    def cast_vote(self, is_yes: bool) -> None:
        self.submit_move(Vote(self.driver.prompt, is_yes))


class ParlamentariumDriver:
    """Play a game in a fixed initial state.

    Ada (Solidarity) is to play, then Bo (Ecology), Cy (Liberty) and Di (Tradition). The water bill has policies A
    and C and a budget of 100, and no card in any hand counts for it.
    """

    def __init__(self, seat_count: int = 4, seed: str = "test", pace: Pace = Pace.LIVE) -> None:
        self.game = deal_game(seat_count, seed, pace=pace)
        self.now = 0.0
        self.events: list[Event] = []
        self.ada, self.bo, self.cy, self.di = (SeatDriver(self, seat) for seat in range(4))
        self.seats = [self.ada, self.bo, self.cy, self.di][:seat_count]
        self.table.bill = Bill("water", (Policy.A, Policy.C), 100)
        self.table.first_seat, self.game.state.prompted_seats, self.game.state.awaited_seats = 0, (0,), [0]
        hands = ("B+1 B+2 D+1", "B-1 B-2 D-1", "D+2 D+1 B+1", "D-2 D-1 B-1")
        for seat, faction, hand in zip(self.seats, Faction, hands, strict=False):
            seat.set_info_cards(hand).set_actions(Action.SHARE, Action.TRADE).member.faction = faction

    @property
    def table(self):
        return self.game.state.table

    @property
    def public_view(self):
        return self.game.view(None)

    @property
    def prompt(self) -> int:
        return self.public_view.prompt

    @property
    def percentages(self) -> list[float]:
        return [member.weight / WEIGHT_PER_PERCENT for member in self.public_view.members]

    def list_visible_events(self, seat: SeatDriver | None) -> list[Event]:
        return [event for event in self.events if event.audience is None or (seat and seat.seat in event.audience)]

    def list_events(self, event_class: type) -> list:
        return [event for event in self.events if isinstance(event, event_class)]

    def pass_all(self) -> None:
        assert self.public_view.phase is Phase.WINDOW
        for seat in self.game.awaited_seats:
            self.seats[seat].submit_pass()

    def expire_prompt(self) -> None:
        self.now = self.game.deadline
        self.events += self.game.expire(self.now)

    def advance_to_vote(self) -> None:
        while self.public_view.phase is not Phase.VOTE:
            self.expire_prompt()

    def cast_votes(self, ballots: str) -> None:
        """Advance to the vote and cast `ballots`, which has a Y or an N for each seat."""
        self.advance_to_vote()
        for seat, ballot in zip(self.seats, ballots, strict=True):
            seat.cast_vote(ballot == "Y")

"""A driver that requests computer players' moves in the same way as the bot."""

from games.british.computer import choose_initiative, choose_response
from games.british.scenario.constants import CONSERVATIVE
from games.core.rng import SeededRandom
from games.core.steps import play_computer_responses
from tests.support.british_driver import BritishDriver, Seat


class ComputerDriver(BritishDriver):
    """Drive a game in which, by default, every member is an Open Book with strong and popular attitudes."""

    def __init__(self, computers, initial_lead: int = 1, **options):
        super().__init__(computers, initial_lead=initial_lead, **options)
        self.rng = SeededRandom("mixed", "computers")
        for seat in self.seats:
            self.set_open_hand(seat, -4, 4, 4, 4 if seat.party is not CONSERVATIVE else -4, -4, -4, -4)

    def set_open_hand(self, seat: Seat, *hand: int) -> None:
        """Give `seat` the attitudes in `hand`, and make them public."""
        seat.set_hand(*hand)
        seat.member.open_book = hand

    def set_issue_points(self, seat: Seat, issue: int, points: int) -> None:
        hand = seat.view.hand
        self.set_open_hand(seat, *hand[:issue], points, *hand[issue + 1 :])

    def play_responses(self) -> list:
        steps = list(play_computer_responses(self.game, self.now, self.rng))
        self.events += [event for step in steps for event in step.events]
        return [step.move for step in steps]

    def get_response(self, seat: Seat):
        return choose_response(seat.view, self.rng)

    def sample_initiatives(self, seat: Seat, sample_count: int = 40) -> list:
        """Return the distinct moves from `sample_count` calls to `choose_initiative`, without playing them."""
        sampled_moves = (choose_initiative(seat.view, self.rng) for _ in range(sample_count))
        return list(dict.fromkeys(move for move in sampled_moves if move))

    def run_computers(self, seconds: float) -> None:
        """Play every computer seat's initiatives and responses on each tick for `seconds`."""
        end_time = self.now + seconds
        while self.now < end_time and not self.game.result:
            for seat in self.seats:
                if not seat.member.is_person and (move := choose_initiative(seat.view, self.rng)):
                    seat.play_move(move)
            self.play_responses()
            self.advance_time(self.game.tick_seconds)

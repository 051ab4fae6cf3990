"""Simulated people in three time zones who play a game by post through the bot, looking in twice a day.

They ignore pings. At each visit they open their hand, may offer a random deal, and answer what awaits them as the
computer player would.
"""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple
from unittest.mock import patch
from zoneinfo import ZoneInfo

from bot.demo.simulator import ObservedForm, open_simulator
from games.british import moves
from games.core.game import Game
from games.core.pace import DAY, HOUR
from games.core.rng import SeededRandom
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import Action
from tests.support.british_forms import choose_random_answers
from tests.support.confirmations import confirm_move
from tests.support.game_driver import GameDriver
from tests.support.notifications import record_notifications
from tests.support.quiet_hours import open_quiet_lobby
from tests.support.reaction_driver import set_standing_reaction, submit_move

TIME_ZONES = ("Europe/London", "Asia/Singapore", "America/Los_Angeles")
"""Eight hours apart in winter."""
VISIT_HOUR_RANGES = ((7, 9), (18, 22))
"""Each visit is at a uniformly random local time in one of these ranges."""
START_TIME = datetime(2027, 1, 11, 12, tzinfo=UTC)
MAX_MOVES_PER_VISIT, MAX_DAYS = 12, 60
MOVE_SECONDS, OFFER_PROBABILITY = 20, 0.5


def iter_visits(user_count, seed, start_time):
    """Yield the Unix time and the user index of each visit after `start_time`, in order."""
    rng, visits = random.Random(seed), []
    for day_offset in range(-1, MAX_DAYS):
        for index in range(user_count):
            zone = ZoneInfo(TIME_ZONES[index % len(TIME_ZONES)])
            midnight = datetime.combine(start_time.date() + timedelta(day_offset), time(), zone)
            visits += [
                ((midnight + timedelta(hours=rng.uniform(*hours))).timestamp(), index) for hours in VISIT_HOUR_RANGES
            ]
    yield from sorted(visit for visit in visits if visit[0] > start_time.timestamp())


@dataclass
class PostalPlayers:
    """Play every human seat of the newly dealt game of `driver` to its end."""

    driver: GameDriver
    seed: str
    uses_orders: bool = True
    """Whether people set advance votes or standing reactions."""
    ready_after_days: float | None = None
    """When British members declare that they are ready to settle. If None, they use all the time to bargain."""

    async def play_game(self):
        """Return the days from the deal to the end."""
        driver, env = self.driver, self.driver.simulator.env
        start_time = env.now()
        for visit_index, (unix_time, user_index) in enumerate(iter_visits(len(driver.users), self.seed, start_time)):
            while driver.session.state.is_live and (seconds := unix_time - env.now().timestamp()) > 0.001:
                await env.advance_time(min(seconds, HOUR))
            if not driver.session.state.is_live:
                return (driver.session.state.ended_at - start_time.timestamp()) / DAY
            elapsed_days = (unix_time - start_time.timestamp()) / DAY
            await self._visit_game(driver.users[user_index], f"visit/{visit_index}", elapsed_days)
        raise TimeoutError(f"the game has not ended after MAX_DAYS={MAX_DAYS}")

    async def _visit_game(self, user, label, elapsed_days):
        driver = self.driver
        if "I'm ready" in (hand := await user.run_command("hand")).labels:
            await hand.click_labels("I'm ready")
        if not driver.session.state.should_clock_run:
            return
        policies, seat = driver.game.computer_players, driver.get_seat(user)
        if driver.session.state.kind == "british":
            await self._offer_random_deal(user, random.Random(f"{self.seed}/{label}"))
            is_due = self.ready_after_days is not None and elapsed_days >= self.ready_after_days
            await self._submit_move(
                user, moves.Ready() if is_due and driver.game.view(seat).is_legal(moves.Ready()) else None
            )
        for move_index in range(MAX_MOVES_PER_VISIT):
            if seat not in driver.game.awaited_seats:
                break
            rng = SeededRandom(self.seed, f"{label}/{move_index}")
            view = driver.game.view(seat)
            if isinstance(move := policies["computer"].choose_response(view, rng), moves.OfferDeal | moves.Promise):
                # No button can hold such a move.
                move = policies["sincere"].choose_response(view, rng)
            await self._submit_move(user, move)
        if self.uses_orders and driver.session.state.is_live:
            await self._set_orders(user)

    async def _offer_random_deal(self, user, rng):
        if rng.random() < OFFER_PROBABILITY and isinstance(form := await user.run_command("deal"), ObservedForm):
            read_back = await form.submit_form(*choose_random_answers(form, rng))
            if "Send the offer" in read_back.labels:
                await confirm_move(await read_back.click_labels("Send the offer"))

    async def _submit_move(self, user, move):
        if move is not None:
            await submit_move(self.driver, user, move)
            await self.driver.simulator.env.advance_time(MOVE_SECONDS)

    async def _set_orders(self, user):
        """Set each missing advance vote from the cards, or a standing reaction that uses a Block if one is held."""
        driver = self.driver
        view = driver.game.view(driver.get_seat(user))
        if driver.session.state.kind != "british":
            await set_standing_reaction(driver, user, "block" if Action.BLOCK in view.hand.actions else "pass")
        elif "Advance votes" in (hand := await user.run_command("hand")).labels:
            screen = await hand.click_labels("Advance votes")
            if label := next((label for label in screen.labels if label.endswith("as my cards say")), None):
                await confirm_move(await screen.click_labels(label))


class Outcome(NamedTuple):
    """Hold the measurements of one game."""

    day_count: float
    missed_count: int
    """The votes and casting votes not given in British divisions, or Parlamentarium's timeouts outside windows."""
    notification_count: int
    quiet_notification_count: int
    quiet_deadline_count: int


def is_night_in_london(unix_time):
    return not 7 <= datetime.fromtimestamp(unix_time, ZoneInfo("Europe/London")).hour < 23


async def simulate_game(database_path, kind, seed, **player_options):
    """Play a game of `kind` with the default lengths and a full table of people, and return its `Outcome`."""
    async with open_simulator(database_path, seed, start_time=START_TIME, heartbeat_seconds=HOUR) as simulator:
        is_british, deadlines, expire = kind == "british", [], Game.expire

        def record_deadline(game, now):
            deadlines.append((simulator.env.now().timestamp(), None if is_british else game.view(None).phase))
            return expire(game, now)

        with record_notifications(simulator) as notifications, patch.object(Game, "expire", record_deadline):
            sides = ["labour"] * 6 + ["conservative"] * 6 if is_british else []
            driver = await open_quiet_lobby(simulator, kind, simulator.add_users(len(sides) or 4), sides=sides)
            await driver.host.run_command("game start")
            day_count = await PostalPlayers(driver, seed, **player_options).play_game()
        if is_british:
            missed_count = sum(len(ballot.voters) - len(ballot.votes) for ballot in driver.house.divisions)
            missed_count += sum(
                ballot.caster is not None and not ballot.casting_vote for ballot in driver.house.divisions
            )
        else:
            missed_count = sum(phase is not Phase.WINDOW for _, phase in deadlines)
        return Outcome(
            day_count,
            missed_count,
            len(notifications),
            sum(is_night_in_london(notification.unix_time) for notification in notifications),
            # A timer that ends exactly when quiet hours begin can fire a moment after.
            sum(is_night_in_london(unix_time) and is_night_in_london(unix_time - 1) for unix_time, _ in deadlines),
        )

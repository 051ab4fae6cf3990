"""Simulated people who play Parlamentarium through the bot, and answer only when they are called."""

from collections import Counter
from dataclasses import dataclass, field

from games.core.rng import SeededRandom
from games.parlamentarium.model.moves import React
from games.parlamentarium.model.state import Phase
from tests.support.confirmations import confirm_move
from tests.support.game_driver import GameDriver, click_custom_id

MIN_STEP_SECONDS = 0.05


async def set_reaction_mode(user, label):
    assert "Saved" in await (await user.run_command("settings")).click_labels(label)


async def set_standing_reaction(driver, user, order_key):
    """Press the button for the standing reaction `order_key` as `user`: "block", "pass", or "off" to revoke it."""
    return await click_custom_id(user, f"bb:{driver.id}:::standing/{order_key}")


async def submit_move(driver, user, move):
    """Press the button for `move` as `user`, and confirm it if asked."""
    move_json = driver.game.move_adapter.dump_json(move).decode()
    return await confirm_move(await click_custom_id(user, f"bb:{driver.id}:::{move_json}"))


@dataclass
class CalledPlayers:
    """Play the human seats of `driver` with the computer `policy_name`, after random response times.

    A response time is uniform between half and one and a half times `turn_seconds` or `window_seconds`.
    """

    driver: GameDriver
    seed: str
    policy_name: str = "sincere"
    turn_seconds: float = 20
    window_seconds: float = 6
    move_counts: Counter = field(default_factory=Counter)
    """By seat, including each press of More time."""

    async def play_game(self):
        driver, answered_prompts = self.driver, set()
        while driver.game.result is None:
            view = driver.game.view(None)
            if view.prompt not in answered_prompts:
                answered_prompts.add(view.prompt)
                await self._answer_prompt(view)
                continue
            due_times = [due_at for _, due_at in driver.session.state.iter_scheduled_times()]
            await self._advance_to(min([*due_times, view.deadline]))

    async def _answer_prompt(self, view):
        driver, rng = self.driver, SeededRandom(self.seed, f"response/{view.prompt}")
        mean_seconds = self.window_seconds if view.phase is Phase.WINDOW else self.turn_seconds
        response_times = {
            seat: driver.play_time + mean_seconds * rng.choose_item(range(50, 151)) / 100
            for seat in view.prompted_seats
        }
        called_seats = sorted(filter(self._is_called, view.prompted_seats), key=response_times.get)
        for seat in called_seats:
            scheduled_move = driver.session.state.find_player_by_seat(seat).scheduled_move
            if scheduled_move and scheduled_move.due_at <= response_times[seat]:
                self.move_counts[seat] += 1
                await click_custom_id(
                    driver.get_user_at_seat(seat), f"bb:{driver.id}:::wait/{scheduled_move.prompt_key}"
                )
        for seat in called_seats:
            while driver.play_time < response_times[seat] and driver.game.state.prompt == view.prompt:
                await self._advance_to(response_times[seat])
            if driver.game.state.prompt != view.prompt or driver.game.result:
                return
            policy = driver.game.computer_players[self.policy_name].choose_response
            move = policy(driver.game.view(seat), SeededRandom(self.seed, f"move/{view.prompt}/{seat}"))
            self.move_counts[seat] += 1
            await submit_move(driver, driver.get_user_at_seat(seat), move)

    def _is_called(self, seat):
        if not (player := self.driver.session.state.find_player_by_seat(seat)):
            return False
        choices = self.driver.game.list_choices(seat)
        return player.scheduled_move is None or any(isinstance(move, React) for move in choices)

    async def _advance_to(self, play_time):
        """Advance to `play_time`, or by one second while a computer player may open another prompt."""
        if not all(map(self.driver.session.state.find_player_by_seat, self.driver.game.awaited_seats)):
            play_time = min(play_time, self.driver.play_time + 1)
        await self.driver.simulator.advance_time(max(play_time - self.driver.play_time, MIN_STEP_SECONDS))

"""The demo's simulated players. They read only their own screens."""

from bot.demo.simulator import ObservedMessage, SimulatedGuild, SimulatedUser
from games.core.rng import SeededRandom

MOVE_LABELS = ("Play", "Discard", "Give", "Block", "Reverse")
POLL_SECONDS = 4


async def play_demo(guild: SimulatedGuild, rng: SeededRandom) -> None:
    """Play one game in `guild`, with three simulated users and one computer player."""
    users = guild.add_users(3)
    await users[0].run_command("play parlamentarium", seats=4)
    for user in users[1:]:
        await user.run_command("game join")
    guild.show_message(await users[0].run_command("game start"))
    for user in users[:2]:
        await user.get_board().click_labels("I'm ready")
    while "The game is over" not in users[0].direct_messages[0]:
        for user in users:
            await _answer_prompt(user, rng)
        await guild.advance_time(POLL_SECONDS)
    await guild.wait_for_text("adjourned", timeout=60)


async def _answer_prompt(user: SimulatedUser, rng: SeededRandom) -> None:
    """Make a move for `user` if their DM offers one. A pass is left to the bot."""
    direct_message = user.direct_messages[0]
    if "Vote Yes or No" in direct_message:
        hand = await user.get_board().click_labels("Vote")
        await hand.click_labels("Yes" if "worth **+" in hand else "No")
    elif _list_move_labels(direct_message) and (labels := _list_move_labels(hand := await user.run_command("hand"))):
        response = await _click_random_control(hand, labels, rng)
        if "on whom?" in response:
            await _click_random_control(response, [label for label in response.labels if label != "Cancel"], rng)


def _list_move_labels(message: ObservedMessage) -> list[str]:
    return [label for label in message.labels if label.startswith(MOVE_LABELS)]


async def _click_random_control(message: ObservedMessage, labels: list[str], rng: SeededRandom) -> ObservedMessage:
    """Use one of the controls in `message` that have one of `labels`. Several can have the same label."""
    label, custom_id, value = rng.choose_item([control for control in message.components if control[0] in labels])
    return await message.use_component(custom_id, None if value is None else [value], f"presses [{label}]")

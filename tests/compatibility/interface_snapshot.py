"""Scripted games on the real bot, which reach the states at which the release's controls were recorded."""

from dataclasses import dataclass

from games.parlamentarium import Action
from tests.support.british_forms import offer_deal
from tests.support.game_driver import GameDriver, create_driver, start_british, start_parlamentarium


@dataclass
class Checkpoint:
    """Identify a game state at which the screens of `user` are compared with the snapshot."""

    name: str
    driver: GameDriver
    user: object


async def run_confirmed_command(user, command, **options):
    confirmation = await user.run_command(command, **options)
    await confirmation.click_labels(confirmation.labels[0])


async def generate_british_checkpoints(simulator):
    users = simulator.add_users(12)
    await users[0].run_command("play british", opponents="sincere")
    driver = create_driver(simulator, users)
    yield Checkpoint("lobby", driver, users[0])
    await users[0].run_command("game end")
    driver = await start_british(simulator, 6, 6, users=users, skip_briefing=False)
    yield Checkpoint("briefing", driver, users[0])
    await driver.end_briefing()
    minister, applicant, *labour = driver.list_party_users("labour")
    leader, target, *conservatives = driver.list_party_users("conservative")
    yield Checkpoint("minister", driver, minister)
    yield Checkpoint("leader", driver, leader)

    await run_confirmed_command(applicant, "party resign")
    yield Checkpoint("independent", driver, applicant)
    await run_confirmed_command(applicant, "party apply", party="conservative")
    yield Checkpoint("applicant", driver, applicant)
    yield Checkpoint("leader with an application", driver, leader)

    await run_confirmed_command(labour[0], "card weak-leadership")
    for sender, recipient in [(minister, labour[0]), (labour[0], labour[1])]:
        await offer_deal(sender, recipient.name, "1 favour", "Support Welfare", "2 points", "2 points")
    await driver.open_first_division()
    await labour[0].run_command("game pause")
    yield Checkpoint("voter with offers", driver, labour[0])

    await run_confirmed_command(leader, "party expel", member=target.name)
    yield Checkpoint("expulsion target", driver, target)
    await run_confirmed_command(target, "motion counter")
    for user in (leader, target, *conservatives):
        await user.run_command("vote", choice="aye")
    yield Checkpoint("leadership election", driver, target)
    await driver.host.run_command("game pause")
    yield Checkpoint("paused", driver, target)
    await driver.finish_game()
    yield Checkpoint("finished", driver, driver.host)


async def generate_parlamentarium_checkpoints(simulator):
    users = simulator.add_users(4)
    await users[0].run_command("play parlamentarium")
    yield Checkpoint("lobby", create_driver(simulator, users), users[0])
    await users[0].run_command("game end")
    driver = await start_parlamentarium(simulator, users=users)
    table = driver.game.state.table
    actor, target, *others = map(driver.get_user_at_seat, table.turn_order)
    table.members[driver.get_seat(actor)].actions = (Action.STEAL_2, Action.TRADE, Action.BLACKMAIL_NO)
    table.members[driver.get_seat(target)].actions = (Action.BLOCK, Action.REVERSE)
    driver.override_game()
    yield Checkpoint("turn", driver, actor)
    await actor.run_command("card play", card="trade", target=target.name)
    yield Checkpoint("reaction window", driver, target)
    for user in (target, *others):
        await user.run_command("card pass")
    while driver.game.state.phase.name != "TRADE":
        await simulator.advance_time(1)
    yield Checkpoint("trade", driver, actor)
    while driver.game.state.phase.name != "VOTE":
        await simulator.advance_time(90)
    yield Checkpoint("vote", driver, actor)
    await driver.finish_game()
    yield Checkpoint("finished", driver, driver.host)


CHECKPOINT_GENERATORS = {
    "british": generate_british_checkpoints,
    "parlamentarium": generate_parlamentarium_checkpoints,
}


def collect_commands(bot):
    """Return each command's options by name, with all but their descriptions."""
    commands = {}
    for command in bot.tree.walk_commands():
        if hasattr(command, "parameters"):
            commands[command.qualified_name] = {
                option["name"]: {
                    **{key: value for key, value in option.items() if key not in ("name", "description")},
                    "choices": {str(choice["value"]): choice["name"] for choice in option.get("choices", [])},
                }
                for option in command.to_dict(bot.tree)["options"]
            }
    return commands

"""Start a game by post that has quiet hours, and move through its days."""

from datetime import UTC, datetime

from games.core.pace import HOUR
from tests.support.game_driver import create_driver
from tests.support.lobby_driver import add_manager, set_server_quiet_hours


def parse_time(text):
    """Return the Unix time of `text`, an ISO date and time in UTC."""
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


async def advance_to(simulator, text):
    """Advance the simulated time to `text`, an ISO date and time in UTC."""
    while (seconds := parse_time(text) - simulator.env.now().timestamp()) > 0.001:
        await simulator.env.advance_time(min(seconds, HOUR))


async def open_quiet_lobby(simulator, kind, users, *, sides=(), includes_weekends=False, **options):
    """Open a lobby by post of `kind`, quiet from 23:00 to 07:00 in London, with each of `users` on one of `sides`."""
    manager = add_manager(simulator)
    await set_server_quiet_hours(manager, "London", "23:00", "07:00", includes_weekends=includes_weekends)
    await users[0].run_command(f"play {kind}", **{"opponents": "sincere", "pace": "post"} | options)
    driver = create_driver(simulator, users)
    for index, user in enumerate(users):
        await user.run_command("game join", **({"party": sides[index]} if sides else {}))
    return driver


async def start_quiet_game(simulator, kind, users, **options):
    driver = await open_quiet_lobby(simulator, kind, users, **options)
    await driver.host.run_command("game start")
    return driver

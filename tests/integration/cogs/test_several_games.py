"""One user in two British games and one of Parlamentarium on the same server."""

from typing import NamedTuple

import pytest

from bot.demo.simulator import SimulatedGuild, SimulatedUser
from tests.integration.helpers import abandon_game, run_in_dm
from tests.support.british_driver import AYE
from tests.support.british_forms import offer_deal
from tests.support.confirmations import confirm_move
from tests.support.game_driver import (
    GameDriver,
    click_custom_id,
    fetch_autocomplete_choices,
    get_custom_id,
    leave_game,
    restart_bot,
    start_british,
    start_parlamentarium,
)
from tests.support.recovery import erase_user

NORTH, SOUTH, WEST = "The British Party Game, #north", "The British Party Game, #south", "Parlamentarium, #west"


class Games(NamedTuple):
    user: SimulatedUser
    """Types commands in a channel that has no game."""
    north: GameDriver
    south: GameDriver
    west: GameDriver

    @property
    def drivers(self):
        return [self.north, self.south, self.west]


@pytest.fixture
async def games(simulator):
    user = simulator.add_user("Ash")

    def create_table(channel_name, *names):
        table = SimulatedGuild(simulator.env, simulator.guild, channel_name)
        return table, [SimulatedUser(table, user.member, user.name), *map(table.add_user, names)]

    north, north_users = create_table("north", "Rob", "Cedar")
    south, south_users = create_table("south", "Robin", "Elm")
    west, west_users = create_table("west", "Fir")
    return Games(
        user,
        await start_british(north, 3, users=north_users, pace="post"),
        await start_british(south, 3, users=south_users),
        await start_parlamentarium(west, users=west_users, pace="post"),
    )


def count_favours(games):
    return [driver.get_member(driver.users[1]).favours for driver in (games.north, games.south)]


async def click_game(picker, label):
    return await picker.click_labels(next(full_label for full_label in picker.labels if label in full_label))


async def test_command_in_a_channel_or_room_means_that_game(games, simulator):
    await confirm_move(await games.north.host.run_command("favour", to="rob"))
    assert count_favours(games) == [5, 4]
    await confirm_move(await games.user.run_command("favour", simulator.list_rooms("labour")[1], to="rob"))
    assert count_favours(games) == [5, 5]
    assert "not part of Parlamentarium" in await games.west.host.run_command("favour", to="rob")


async def test_picker_lists_first_the_games_that_await_the_user(games):
    assert games.west.get_seat(games.west.host) in games.west.game.awaited_seats
    assert (await games.user.run_command("hand")).labels == [f"🔔 {WEST}", NORTH, SOUTH]
    await games.west.host.run_command("game pause")
    await offer_deal(games.south.users[1], "Ash", "1 favour", "1 favour")
    picker = await run_in_dm(games.user, "hand")
    assert picker.labels == [f"{label}, Westminster" for label in (f"🔔 {SOUTH}", NORTH, WEST)]
    assert f"<#{games.south.simulator.house.id}> 🔔 **is waiting for you**" in picker
    assert "from **Robin**" in await click_game(picker, SOUTH)
    await games.north.open_first_division()
    assert (await games.user.run_command("hand")).labels == [f"🔔 {NORTH}", f"🔔 {SOUTH}", WEST]
    await games.north.host.run_command("vote", choice="aye")
    assert NORTH in (await games.user.run_command("hand")).labels


async def test_command_of_one_kind_addresses_only_games_of_that_kind(games):
    assert (await games.user.run_command("favour", to="Rob")).labels == [NORTH, SOUTH]
    assert "Which do you mean" not in await games.user.run_command("card play")
    assert "Fir" not in await fetch_autocomplete_choices(games.user, "favour", "to")
    await leave_game(games.north.host)
    await confirm_move(await games.user.run_command("favour", to="Robin"))
    assert count_favours(games)[1] == 5


async def test_name_from_one_game_does_not_match_a_longer_name_in_another(games):
    name = (await fetch_autocomplete_choices(games.user, "favour", "to", "rob"))["Rob"]
    refusal = await click_game(await games.user.run_command("favour", to=name), SOUTH)
    assert "“Rob” plays in another of your games, so nothing was done. If you mean Robin" in refusal
    await confirm_move(await click_game(await games.user.run_command("favour", to=name), NORTH))
    assert count_favours(games) == [5, 4]


async def test_suggested_vote_counts_only_in_its_own_game(games):
    for driver in (games.north, games.south):
        await driver.open_first_division()
    choices = await fetch_autocomplete_choices(games.user, "vote", "choice", "aye")
    assert list(choices) == ["Aye · #north", "Aye · #south"]
    assert "from another game" in await games.north.host.run_command("vote", choice=choices["Aye · #south"])
    assert "You vote" in await games.user.run_command("vote", choice=choices["Aye · #south"])
    has_voted = [
        driver.get_seat(driver.host) in driver.get_ballot().list_voters(AYE) for driver in (games.north, games.south)
    ]
    assert has_voted == [False, True]


async def test_typed_command_outlasts_another_picker_and_a_cleanup_but_expires(games, simulator):
    first_picker = await games.user.run_command("favour", to="Rob")
    second_picker = await games.user.run_command("favour", to="Rob")
    with games.north.use_bot_clock():
        simulator.bot.router.prune_expired()
    await confirm_move(await click_game(first_picker, NORTH))
    await simulator.advance_time(16 * 60)
    assert "nothing was done" in await click_game(second_picker, NORTH)
    assert count_favours(games)[0] == 5


async def test_command_without_typed_options_outlasts_a_restart_and_applies_once(games, simulator):
    custom_id = get_custom_id(await games.user.run_command("game extend"), NORTH)
    end_time = games.north.house.ends
    await restart_bot(simulator)
    await click_custom_id(games.user, custom_id)
    assert "already been counted" in await click_custom_id(games.user, custom_id)
    assert games.north.house.ends == end_time + 15 * 60


async def test_command_in_the_channel_of_a_just_ended_game_does_not_reach_another(games):
    await abandon_game(games.south.host)
    assert "That game is over" in await games.south.host.run_command("favour", to="Rob")
    assert count_favours(games)[0] == 4


async def test_each_dm_of_a_game_by_post_names_it_once(games):
    driver = games.north
    await offer_deal(driver.users[1], "Ash", "1 favour", "1 favour")
    await offer_deal(driver.host, "Cedar", "1 favour", "1 favour")
    await driver.users[2].direct_messages[-1].click_labels("Decline")
    north_header = f"-# In <#{driver.simulator.house.id}>"
    west_header = f"-# In <#{games.west.simulator.house.id}>"
    counts = [
        (message.text.count(north_header), message.text.count(west_header)) for message in games.user.direct_messages
    ]
    assert counts == [(1, 0), (0, 0), (0, 1), (1, 0), (1, 0)]


async def test_settings_and_erasure_reach_every_game(games):
    user_id = games.user.member.id
    await (await games.user.run_command("settings")).click_labels("Turn off", "Always ask me")
    players = [driver.session.state.find_player(user_id) for driver in games.drivers]
    assert [(player.accepts_dms, player.preferences.reaction_mode) for player in players] == [(False, "always")] * 3
    for driver in games.drivers:
        assert "Leave it with /game leave first" in await erase_user(games.user)
        await leave_game(driver.host)
    assert "from 3 games" in await erase_user(games.user)
    assert [driver.session.state.get_participant(user_id) for driver in games.drivers] == [None] * 3

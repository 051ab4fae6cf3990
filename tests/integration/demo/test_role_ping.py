"""A role mention in the browser demo."""

from bot.demo.simulator import SimulatedUser


async def test_role_mention_pings_only_members_of_the_role(demo):
    simulator, other_player = demo.simulator, await demo.simulation.create_player()
    role = simulator.guild.roles["Manager"]
    async with demo.simulation.begin_change():
        simulator.env.backend.edit_role(simulator.guild.id, role.id, {"mentionable": True})
        visitor = SimulatedUser(simulator, demo.visitor.member, "Visitor")
        await (await visitor.run_command("settings")).select_role(role)
    await demo.run_commands(other_player, "play british")
    for player, is_ping_expected in ((demo.visitor, True), (other_player, False)):
        messages = demo.simulation.get_view(player).channels[simulator.house.id].messages.values()
        [rendered] = [rendered for rendered in messages if "looking for players" in rendered.html]
        assert "@Manager" in rendered.html
        assert [other for other in messages if other.is_ping] == [rendered] * is_ping_expected

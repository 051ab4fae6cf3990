"""The demo's simulated players, which read only the messages that the bot shows them."""

import re
from dataclasses import dataclass

from bot.demo.simulator import ObservedMessage, SimulatedGuild, SimulatedUser
from games.british.scenario.setup import get_default_scenario
from games.core.rng import SeededRandom


@dataclass
class DemoPlayer:
    """Hold a simulated `user` and the hand that was parsed from their `/hand` response."""

    user: SimulatedUser
    issue_points: dict[str, int]
    is_leader: bool

    @property
    def top_issue(self) -> str:
        """The issue with the largest absolute points."""
        return max(self.issue_points, key=lambda issue: abs(self.issue_points[issue]))

    def get_vote_label(self, issue: str) -> str:
        return "Aye" if self.issue_points[issue] > 0 else "No"

    def get_stand_label(self, issue: str, *, is_preferred: bool = True) -> str:
        """Return the label of the preferred stand on `issue`, or of the opposite one unless `is_preferred`."""
        return "for" if (self.issue_points[issue] > 0) == is_preferred else "against"


async def play_demo(simulator: SimulatedGuild, rng: SeededRandom) -> None:
    """Play one game with seven users in `simulator`, drawing their choices from `rng`."""
    users = simulator.add_users(7)
    await users[0].run_command("play british", pace="quick", minutes=10)
    for user, party in zip(users, ["Labour"] * 4 + ["Conservative"] * 3, strict=True):
        await user.run_command("game join", party=party)
    simulator.show_message(await users[0].run_command("game start"))
    players = [await _read_hand(user) for user in users]
    for user in users[:4]:
        await user.get_board().click_labels("I'm ready")
    labour_players, conservative_players = rng.shuffle_items(players[:4]), rng.shuffle_items(players[4:])
    rebel = next(player for player in conservative_players if not player.is_leader)
    resigning_player = next(player for player in labour_players[2:] if not player.is_leader)

    await simulator.advance_time(40)
    promised_votes = await _make_deal_and_threat(simulator, labour_players[0], labour_players[1], rebel)
    resigning_user = resigning_player.user
    await _confirm_move(
        await resigning_user.run_command("favour", to=labour_players[0].user.name, count=1 + rng.draw_below(2))
    )
    await simulator.advance_time(40)
    await _confirm_move(simulator.show_message(await resigning_user.run_command("party resign")))
    await _confirm_move(
        await resigning_user.run_command("party apply", party=rng.choose_item(["labour", "conservative"]))
    )
    await _play_rounds(simulator, players, promised_votes, max_rounds=3)

    for player in players:
        await player.user.run_command("party ready")
    await _play_rounds(simulator, players, promised_votes, max_rounds=60)
    await _confirm_move(simulator.show_message(await rebel.user.run_command("card weak-leadership")))
    await _confirm_move(await rebel.user.run_command("card disunity", issue=rebel.top_issue))
    await simulator.wait_for_text("adjourned", timeout=600, poll_interval=30)


async def _confirm_move(response: ObservedMessage) -> None:
    """Press the first button of `response` if it asks for confirmation."""
    if "Cancel" in response.labels:
        await response.click_labels(response.labels[0])


async def _read_hand(user: SimulatedUser) -> DemoPlayer:
    text = (await user.run_command("hand")).text
    matches = {name: re.search(rf"{name}\*\*: \w+, (\S\d)", text) for name in get_default_scenario().issue_names}
    issue_points = {issue: int(match[1].replace("−", "-")) if match else 0 for issue, match in matches.items()}
    return DemoPlayer(user, issue_points, is_leader=bool(re.search("Your hand: .* (Leader|Minister)", text)))


async def _make_deal_and_threat(
    simulator: SimulatedGuild, sender: DemoPlayer, recipient: DemoPlayer, rebel: DemoPlayer
) -> dict[tuple[str, str], str]:
    """Trade votes between `sender` and `recipient`, and have `rebel` make a threat.

    Return the label of each promised vote, by user name and issue.
    """
    requested_issue = sender.top_issue
    offered_issue = max(
        (issue for issue in recipient.issue_points if issue != requested_issue),
        key=lambda issue: abs(recipient.issue_points[issue]),
    )
    form = await sender.user.run_command("deal")
    read_back = await form.submit_form(
        recipient.user.name,
        f"Vote {recipient.get_vote_label(offered_issue)} on {offered_issue}",
        f"{'Support' if sender.issue_points[requested_issue] > 0 else 'Oppose'} {requested_issue}",
    )
    await simulator.show_message(read_back).click_labels("Send the offer")
    await _confirm_move(await recipient.user.direct_messages[-1].click_labels("Accept"))

    condition_label = f"Comes out {rebel.get_stand_label(rebel.top_issue, is_preferred=False)} {rebel.top_issue}"
    form = await (await rebel.user.run_command("hand")).click_labels("Threaten to rebel", "Continue")
    await (await form.submit_form(condition_label, "Play Weak Leadership")).click_labels("Promise")
    return {
        (sender.user.name, offered_issue): recipient.get_vote_label(offered_issue),
        (recipient.user.name, requested_issue): sender.get_vote_label(requested_issue),
    }


async def _play_rounds(
    simulator: SimulatedGuild, players: list[DemoPlayer], promised_votes: dict[tuple[str, str], str], max_rounds: int
) -> None:
    """Make each player's pending move, for `max_rounds` rounds or until the closing period."""
    for _ in range(max_rounds):
        for player in players:
            hand = await player.user.run_command("hand")
            if "closing period" in hand:
                return
            if "Aye" in hand.labels:
                issue = next((issue for issue in player.issue_points if f"Division: {issue}" in hand), None)
                default_label = player.get_vote_label(issue) if issue else "No" if "for expelling" in hand else "Aye"
                hand = await hand.click_labels(promised_votes.get((player.user.name, issue or ""), default_label))
            elif "Admit" in hand.labels:
                hand = await hand.click_labels("Admit")
            elif "Publish" in hand.labels:
                form = await hand.click_labels("Write the programme")
                hand = await (await form.submit_form()).click_labels("Publish")
            await _confirm_move(hand)
        await simulator.advance_time(20)

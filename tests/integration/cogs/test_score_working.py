"""The working of final scores: that its lines sum to the score, and when each player gets it."""

import re

import pytest

from bot.models.session_state import Stage
from bot.plugin.render_context import RenderContext
from bot.ui import layout
from bot.ui.message_spec import MessageSpec
from cogs.british.screens import scores as british_scores
from cogs.parlamentarium.screens import scores as parlamentarium_scores
from games.british import BritishGame, Party
from games.british.scenario.setup import BritishSetup, Mode
from games.core.game import Entrant
from games.core.simulation import deal_among, simulate_game
from games.parlamentarium import ParlamentariumGame
from i18n.formatting import format_signed
from tests.support.game_driver import start_game

TERM_PATTERN = re.compile(r"^\*\*([+−]?[\d.]+)\*\* · (.*)$", re.MULTILINE)
STAND_PATTERN = re.compile(r"(own party|government) (for|against) \(([+−]?\d+)\)")


def parse_points(text):
    return float(text.replace("−", "-"))


def build_context(game, seat):
    return RenderContext(game.view(seat), seat, game.state.entrants, {}, game.move_adapter, Stage.OVER, 0, None)


def render_checked_working(render_score, game, seat):
    """Return the working of `seat`, after asserting that it fits one message and sums to the seat's score."""
    containers = render_score(build_context(game, seat))
    assert layout.fits_one_message(MessageSpec(containers=containers))
    [text] = containers[0].blocks
    assert sum(parse_points(points) for points, _ in TERM_PATTERN.findall(text)) == game.scores[seat]
    assert text.endswith(f"**Total: {format_signed(game.scores[seat])}**")
    return text


def play_british(mode, seed):
    parties = tuple(party for party in Party for _ in range(6)) if mode is Mode.TEAMS else ()
    entrants = [Entrant(name=f"Seat {seat}", player="random") for seat in range(len(parties) or 6)]
    game = BritishGame.deal_game(BritishSetup(entrants=entrants, parties=parties, mode=mode, minutes=10), seed)
    list(simulate_game(game))
    return game


def assert_issue_lines_match_election(text, result, seat):
    expected_lines = [
        (score, issue)
        for score in result.scores
        if score.member.seat == seat
        for issue in range(len(score.issue_points))
    ]
    lines = [(points, reason) for points, reason in TERM_PATTERN.findall(text) if ", attitude " in reason]
    for (points, reason), (score, issue) in zip(lines, expected_lines, strict=True):
        stands = STAND_PATTERN.findall(reason)
        parties = filter(None, (score.member.party, result.election.winner))
        assert [stand == "for" for _, stand, _ in stands] == [
            result.election.get_stand(item, issue) for item in parties
        ]
        assert sum(parse_points(stand_points) for *_, stand_points in stands) == parse_points(points)


@pytest.mark.parametrize(
    ("mode", "expected_reasons"),
    [
        (
            Mode.TEAMS,
            [
                "an Independent is never re-elected",
                "Seat kept: changing party",
                "Seat lost: changing party",
                "Seat lost: the swing",
                "Patronage raised",
                "halves the",
                "the party lost the election",
                "Stake forfeited",
            ],
        ),
        (Mode.SUCCESSION, ["in this half", "an Independent is never re-elected"]),
    ],
)
def test_british_lines_sum_to_each_score(mode, expected_reasons):
    texts = []
    for seed in range(20):
        game = play_british(mode, str(seed))
        for seat in range(len(game.scores)):
            texts.append(text := render_checked_working(british_scores.render_score, game, seat))
            assert_issue_lines_match_election(text, game.result, seat)
            assert [embed.text for embed in british_scores.render_member_score(build_context(game, None), seat)] == [
                text
            ]
    assert [reason for reason in expected_reasons if not any(reason in text for text in texts)] == []


def test_member_score_is_not_shown_before_the_result():
    game = deal_among(BritishGame, ["random"] * 12, "unfinished")
    assert british_scores.render_member_score(build_context(game, None), 0) == []


def test_parlamentarium_lines_sum_to_each_score():
    texts = []
    for seed in range(60):
        game = deal_among(ParlamentariumGame, ["random"] * (2 + seed % 3), str(seed))
        list(simulate_game(game))
        texts += [
            render_checked_working(parlamentarium_scores.render_score, game, seat) for seat in range(len(game.scores))
        ]
    expected_reasons = ["The last reading failed", "First reading: blackmailed", "is not on the bill", "budget is only"]
    assert [reason for reason in expected_reasons if not any(reason in text for text in texts)] == []


@pytest.mark.parametrize(
    ("kind", "result_text"), [("british", "The winner forms the government"), ("parlamentarium", "The game is over.")]
)
async def test_own_working_arrives_between_the_result_and_the_scores(simulator, kind, result_text):
    driver = await start_game(kind, simulator, 2)

    def list_workings(user):
        return [item for item in (*user.list_ephemeral_messages(), *user.direct_messages) if "Your score: " in item]

    if kind == "british":
        await driver.host.run_command("game close")
    while driver.game.result is None:
        await simulator.advance_time(max(driver.game.deadline - driver.play_time, 1))
    while result_text not in driver.house_text:
        assert list_workings(driver.host) == []
        await simulator.advance_time(1)
    await simulator.advance_time(2)
    assert "The scores" not in driver.house_text
    expected_titles = [
        f"Your score: {format_signed(driver.game.scores[driver.get_seat(user)])}" for user in driver.users
    ]
    for user, expected_title in zip(driver.users, expected_titles, strict=True):
        assert [expected_title in working for working in list_workings(user)] == [True]
    await simulator.wait_for_text("adjourned", timeout=60)
    for user, expected_title in zip(driver.users, expected_titles, strict=True):
        [scores_post] = [post for post in user.read_channel() if "The scores" in post]
        assert scores_post.labels == ["My score"]
        assert expected_title in await scores_post.click_labels("My score")
    assert "Your score: " not in driver.house_text

"""Ratings follow scores, and equal ratings share a rank."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.shared.ratings import Skill, compute_rating, create_skill, update_skills
from cogs.shared.standings import _render_standings, compute_player_stats
from games.core.ranking import compute_ranks
from storage.users import SeatResult

# A narrow range makes ties and zeros common. British scores come in halves.
score_values = st.integers(-2, 2) | st.integers(-200, 200).map(lambda halves: halves / 2)
score_lists = st.integers(2, 24).flatmap(lambda size: st.lists(score_values, min_size=size, max_size=size))
skill_values = st.builds(Skill, st.floats(0, 50), st.floats(1, 25 / 3))


def build_seat_results(scores, game_id="game", first_user_id=1):
    return [
        SeatResult(game_id, seat, "british", first_user_id + seat, f"Player {first_user_id + seat:03}", score, 0, 0)
        for seat, score in enumerate(scores)
    ]


def format_rows(seat_results, reader_id=0):
    return _render_standings({"Title": seat_results}, reader_id).embeds[0].text.splitlines()[1:]


def assert_order_follows_score(scored_skills):
    """Assert that ratings follow scores in `scored_skills`, the (score, skill) pairs of initially equal seats."""
    for (low_score, low_skill), (high_score, high_skill) in combinations(
        sorted(scored_skills, key=lambda pair: pair[0]), 2
    ):
        assert high_skill.sigma == pytest.approx(low_skill.sigma)
        if low_score == high_score:
            assert high_skill.mu == pytest.approx(low_skill.mu)
            assert compute_rating(high_skill) == compute_rating(low_skill)
        else:
            assert high_skill.mu > low_skill.mu
            assert compute_rating(high_skill) >= compute_rating(low_skill)


@given(score_lists, skill_values)
def test_from_equal_ratings_order_follows_score_and_ties_stay_tied(scores, skill):
    assert_order_follows_score(zip(scores, update_skills([skill] * len(scores), scores), strict=True))


@given(score_lists, st.lists(skill_values, min_size=3, max_size=3))
def test_order_follows_score_among_equal_skills_in_mixed_game(scores, skills):
    updated_skills = update_skills([skills[seat % 3] for seat in range(len(scores))], scores)
    for offset in range(3):
        assert_order_follows_score(zip(scores[offset::3], updated_skills[offset::3], strict=True))


@given(score_lists)
def test_first_game_displays_a_higher_rating_for_each_higher_score(scores):
    ratings = {stats.user_id: stats.rating for stats in compute_player_stats(build_seat_results(scores))}
    assert compute_ranks([ratings[seat + 1] for seat in range(len(scores))]) == compute_ranks(scores)


@given(score_lists, st.data())
def test_seat_order_does_not_change_ratings(scores, data):
    skills = [Skill(20 + seat % 7, 3 + seat % 5) for seat in range(len(scores))]
    order = data.draw(st.permutations(range(len(scores))))
    expected = update_skills(skills, scores)
    actual = update_skills([skills[seat] for seat in order], [scores[seat] for seat in order])
    for seat, skill in zip(order, actual, strict=True):
        assert (skill.mu, skill.sigma) == pytest.approx((expected[seat].mu, expected[seat].sigma))


@pytest.mark.parametrize("seat_count", [2, 4, 12, 24])
def test_one_game_of_any_size_reduces_sigma_by_under_ten_percent(seat_count):
    initial_skill = create_skill()
    winner_skill = update_skills([initial_skill] * seat_count, range(seat_count))[-1]
    assert 0.9 * initial_skill.sigma < winner_skill.sigma < initial_skill.sigma
    assert initial_skill.mu < winner_skill.mu < initial_skill.mu + initial_skill.sigma


def test_joint_winners_share_the_first_rank():
    rows = format_rows(build_seat_results([3, 5, 1, 5]))
    assert [row.split(",")[0] for row in rows] == [
        "1\\. **Player 002**",
        "1\\. **Player 004**",
        "3\\. **Player 001**",
        "4\\. **Player 003**",
    ]


def test_tie_at_last_displayed_rank_is_listed_in_full():
    rows = format_rows(build_seat_results([*range(20, 7, -1), 1, 1, 1, 1, 0]))
    assert [row.split("\\")[0] for row in rows[12:]] == ["13", "14", "14", "14", "14"]


def test_tie_too_long_to_list_is_counted_and_keeps_the_readers_row():
    seat_results = [*build_seat_results([0] * 24), *build_seat_results([0] * 24, "second", 25)]
    rows = format_rows(seat_results, reader_id=48)
    assert len(rows) == 32
    assert rows[-2].startswith("1\\. **Player 048**")
    assert rows[-1] == "Not shown: 17 more at rank 1."


def test_standings_report_when_older_games_are_excluded():
    seat_results = [
        seat_result for game_index in range(500) for seat_result in build_seat_results([1, 0], str(game_index))
    ]
    assert "last 500 games" in _render_standings({"Title": seat_results}, 0).text
    assert _render_standings({"Title": seat_results[2:]}, 0).text == ""

import pytest

from cogs.parlamentarium.formatting import describe_bill, describe_story
from games.parlamentarium.model.info import INFO_DECK, PolicyCard
from games.parlamentarium.scenario.constants import Action, Policy
from games.parlamentarium.scenario.rulebook import RULEBOOK_SCENARIO
from tests.support.parlamentarium_driver import build_school_scenario_data, deal_game

CARDS = [*Action, *dict.fromkeys(INFO_DECK)]
MAX_STORY_LENGTH = 90


@pytest.mark.parametrize("legislation", RULEBOOK_SCENARIO.bills_by_key)
def test_every_rulebook_card_has_its_own_short_story(legislation):
    view = deal_game(legislation=legislation).view(None)
    stories = [describe_story(view, card) for card in CARDS]
    assert len(set(stories)) == len(CARDS)
    assert all(0 < len(story) <= MAX_STORY_LENGTH for story in stories)
    descriptions = view.bill_definition.policy_descriptions
    assert [policy for policy in Policy if descriptions[policy] in describe_bill(view)] == list(view.bill.policies)


def test_scenario_without_stories_names_its_policies():
    view = deal_game(scenario=build_school_scenario_data()).view(None)
    assert {describe_story(view, card) for card in CARDS} == {""}
    expected_lines = [f"**{view.bill_definition.get_policy_name(policy)}**" for policy in view.bill.policies]
    assert describe_bill(view).splitlines()[1:] == expected_lines


def test_story_is_escaped_on_one_line_and_falls_back_to_the_bill():
    data = build_school_scenario_data()
    data["bills"][0] |= {"stories": {"mildly_for": "Any"}, "policy_stories": {"A": {"strongly_for": "*a*\n@b"}}}
    view = deal_game(scenario=data).view(None)
    assert describe_story(view, PolicyCard(Policy.A, 2)) == r"*\*a\* \@b*"
    assert [describe_story(view, PolicyCard(policy, 1)) for policy in Policy] == ["*Any*"] * 4

import pytest

from cogs.shared.rules.commands import find_passages
from cogs.shared.rules.pages import load_passages_by_key, load_topics
from tests.support.game_driver import (
    click_custom_id,
    fetch_autocomplete_choices,
    get_custom_id,
    restart_bot,
    start_game,
    start_parlamentarium,
)


def get_title(response):
    [page] = response.pages
    return page.embeds[0].title


def list_button_labels(response):
    return [label for label, _, value in response.components if value is None]


async def test_question_shows_best_passage_and_buttons_for_next_best(simulator):
    response = await simulator.add_user("Ash").run_command("rules", topic="what does reverse do")
    assert get_title(response) == "Reverse"
    assert "back on its player" in response
    labels = list_button_labels(response)
    assert len(labels) == 4

    next_response = await response.click_labels("Block and Reverse")
    assert get_title(next_response) == "Block and Reverse"
    assert set(list_button_labels(next_response)) == {"Reverse", *labels} - {"Block and Reverse"}
    assert get_title(await next_response.click_labels("Your turn")) == "Your turn"


@pytest.mark.parametrize(
    ("kind", "expected_title", "other_game_label"),
    [
        ("british", "Ties and the casting vote", "Ties (Parlamentarium)"),
        ("parlamentarium", "Ties", "Ties and the casting vote (The British Party Game)"),
    ],
)
async def test_current_game_ranks_first_and_other_game_is_labelled(simulator, kind, expected_title, other_game_label):
    driver = await start_game(kind, simulator)
    response = await driver.host.run_command("rules", topic="tie")
    assert get_title(response) == expected_title
    assert other_game_label in response.labels


async def test_general_entry_keeps_topic_menu_of_current_game(simulator):
    driver = await start_parlamentarium(simulator)
    response = await driver.host.run_command("rules", topic="settings")
    assert "Your turn" in response.labels
    assert "Your turn" in (await response.click_labels("DMs")).labels


async def test_irrelevant_query_suggests_next_step(simulator):
    response = await simulator.add_user("Ash").run_command("rules", topic="**pizza** recipe")
    assert r"nothing in the rules about “\*\*pizza\*\* recipe”" in response.message.content
    assert get_title(await response.click_labels("Rebelling")) == "Rebelling"


async def test_mostly_unknown_query_suggests_closest_passages(simulator):
    response = await simulator.add_user("Ash").run_command("rules", topic="pizza recipe with patronage")
    assert "nothing in the rules" in response
    assert get_title(await response.click_labels("Patronage")) == "Patronage"


async def test_autocomplete_choice_opens_its_passage(simulator):
    user = simulator.add_user("Ash")
    [value, *_] = (await fetch_autocomplete_choices(user, "rules", "topic", "what is patron")).values()
    assert get_title(await user.run_command("rules", topic=value)) == "Patronage"


async def test_empty_autocomplete_lists_topics_of_current_game_first(simulator):
    driver = await start_parlamentarium(simulator)
    [label, *_] = await fetch_autocomplete_choices(driver.host, "rules", "topic")
    assert label == "The game in a minute (Parlamentarium)"


def test_each_label_finds_its_passage_first():
    for passage in load_passages_by_key().values():
        assert find_passages(passage.label, "british")[0] == passage


async def test_topic_menu_opens_each_topic_of_game(simulator):
    response = await simulator.add_user("Ash").run_command("rules")
    expected_titles = [topic.title for topic in load_topics() if topic.game_kind == "british"]
    assert response.labels == expected_titles
    assert get_title(await response.click_labels(expected_titles[-1])) == expected_titles[-1]


async def test_result_button_works_after_restart(simulator):
    user = simulator.add_user("Ash")
    custom_id = get_custom_id(await user.run_command("rules", topic="reverse"), "Block and Reverse")
    await restart_bot(simulator)
    assert get_title(await click_custom_id(user, custom_id)) == "Block and Reverse"


@pytest.mark.parametrize(
    "custom_id", ["bb:::00:rules/ffffff", "bb:::09:rules/ffffff", "bb::::rules/-", "bb:::ff:rules"]
)
async def test_button_of_unknown_passage_shows_introduction(simulator, custom_id):
    assert get_title(await click_custom_id(simulator.add_user("Ash"), custom_id)) == "The game in a minute"

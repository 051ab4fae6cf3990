"""The loopback server's own checks, which every other test here relies on."""

import pytest

from bot.ui.message_spec import MessageSpec, Route, SelectOptionSpec, SelectSpec
from tests.support.fake_discord.validation import list_violations

OPTION = {"label": "One", "value": "1"}
BUTTON = {"type": 2, "style": 1, "label": "Press", "custom_id": "id"}


def build_row(*components):
    return {"components": [{"type": 1, "components": list(components)}]}


def build_select(**fields):
    return build_row({"type": 3, "custom_id": "id", "options": [OPTION]} | fields)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (build_select(min_values=0), "min_values of a required select is 0"),
        (build_select(min_values=0, required=True), "min_values of a required select is 0"),
        (build_select(max_values=2), "max_values is 2"),
        (build_select(options=[OPTION, OPTION]), "option value '1' is repeated"),
        (build_select(options=[{"label": "x", "value": str(n)} for n in range(26)]), "option count is 26"),
        (build_row(BUTTON, BUTTON), "custom_id 'id' is repeated"),
        (build_row(BUTTON | {"custom_id": "x" * 101}), "length of custom_id is 101"),
        (build_row(BUTTON | {"label": ""}), "length of button label is 0"),
        ({"content": "🎲" * 1001}, "length of content is 2002"),
        ({"content": " "}, "the message is empty"),
        ({"embeds": [{"description": "x" * 3001}] * 2}, "length of all embeds is 6002"),
    ],
)
def test_invalid_message_is_reported(body, expected):
    [violation] = list_violations("POST", "/channels/1/messages", body)
    assert violation.startswith(expected)


@pytest.mark.parametrize("is_multi_select", [False, True])
async def test_menu_is_a_valid_select(is_multi_select):
    menu = SelectSpec(
        "Pick", Route("pick"), (SelectOptionSpec("00", "One"), SelectOptionSpec("01", "Two")), is_multi_select
    )
    components = MessageSpec(rows=[menu]).build_message_kwargs("game")["view"].to_components()
    assert list_violations("POST", "/channels/1/messages", {"components": components}) == []

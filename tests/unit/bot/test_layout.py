"""Components V2 pages fit Discord's limits and lose nothing."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.delivery.batching import build_batch
from bot.models.outbox import OutboxMessage
from bot.screens import build_board
from bot.ui import layout
from bot.ui.message_spec import (
    ButtonSpec,
    ContainerSpec,
    EmbedSpec,
    MessageSpec,
    Route,
    SectionSpec,
    SelectOptionSpec,
    SelectSpec,
)
from bot.ui.wizard import Wizard
from storage.destination import HOUSE
from tests.support.fake_discord import validation

TEXTS = st.builds(
    lambda word, count: (word * count).strip(), st.sampled_from(["a ", "🤖", "b\n"]), st.integers(1, 2500)
)
BUTTONS = st.builds(ButtonSpec, st.just("Press"), st.sampled_from([Route("hand"), Route("play", "0102")]))
ROWS = st.lists(BUTTONS, min_size=1, max_size=5) | st.just(
    SelectSpec("Pick", Route("more", ".0"), (SelectOptionSpec("00", "One"),))
)
BLOCKS = TEXTS | ROWS | st.builds(SectionSpec, TEXTS, BUTTONS)
SPECS = st.builds(
    MessageSpec,
    text=st.just("") | TEXTS,
    embeds=st.lists(st.builds(EmbedSpec, st.just(""), TEXTS), max_size=1),
    rows=st.lists(ROWS, max_size=3),
    containers=st.lists(
        st.builds(ContainerSpec, st.just(""), st.lists(BLOCKS, min_size=1, max_size=9)), min_size=1, max_size=3
    ),
)


def build_body(page):
    view = layout.build_message_kwargs_and_files(page, "game")[0]["view"]
    return {"components": view.to_components(), "flags": validation.COMPONENTS_V2_FLAG}


def count_controls(spec):
    blocks = [*(block for container in spec.containers for block in container.blocks), *spec.rows]
    return sum(len(block) if isinstance(block, list) else not isinstance(block, str) for block in blocks)


def join_visible_text(spec):
    blocks = [block for container in spec.containers for block in container.blocks]
    texts = [block if isinstance(block, str) else getattr(block, "text", "") for block in blocks]
    return "".join("".join([spec.text, *texts, *(embed.text for embed in spec.embeds)]).split())


@settings(derandomize=True, database=None, max_examples=60, deadline=None)
@given(SPECS)
def test_pages_fit_the_limits_and_keep_all_text_and_controls(spec):
    pages = layout.split_pages(spec)
    for page in pages:
        body = build_body(page)
        assert list(validation.check_message(body)) == []
        assert layout.count_components(page) == len([*validation.walk_components(body["components"])])
    assert "".join(map(join_visible_text, pages)) == join_visible_text(spec)
    assert sum(map(count_controls, pages)) == count_controls(spec)


@settings(derandomize=True, database=None, max_examples=40, deadline=None)
@given(st.lists(BLOCKS, min_size=1, max_size=6))
def test_board_with_too_much_text_keeps_its_controls(blocks):
    spec = MessageSpec(containers=[ContainerSpec("Title", blocks)])
    board = build_board("key", spec)
    assert list(validation.check_message(build_body(board.spec))) == []
    assert count_controls(board.spec) == count_controls(spec)


def test_repeated_route_has_a_unique_id_and_the_same_answers():
    button = ButtonSpec("Press", Route("play", "0102"))
    [row] = build_body(MessageSpec(rows=[[button, button]]))["components"]
    custom_ids = [component["custom_id"] for component in row["components"]]
    assert len(set(custom_ids)) == 2
    assert [Wizard.parse_answers(Route.parse_custom_id(custom_id), None) for custom_id in custom_ids] == [[1, 2]] * 2


def test_call_stays_with_a_board_that_cannot_hold_the_earlier_lines():
    board = build_board("key", MessageSpec(containers=[ContainerSpec("", ["b" * 3000])]))
    messages = [OutboxMessage(index, HOUSE, MessageSpec(text)) for index, text in enumerate(["a" * 1500, "Vote now."])]
    first_batch, second_batch = build_batch(messages, board), build_batch(messages[1:], board)
    assert (first_batch.outbox_messages, first_batch.board) == (messages[:1], None)
    assert (second_batch.spec.text, second_batch.board) == ("Vote now.", board)
    assert build_batch(messages[:1], board).board is None

"""Press the release's controls through the real router, and roll back each transaction to stay at one game state."""

import json
import re
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

from bot.demo.simulator import ObservedForm, ObservedMessage
from bot.interactions.context import InteractionContext
from bot.plugin.presenter import BluffRequest
from bot.session import lobby
from bot.session.lobby import deal_game
from bot.ui.message_spec import MessageSpec, Route
from games.core.game import UserError
from tests.support.game_driver import click_custom_id

BIDI_ISOLATE_PATTERN = re.compile("[\u2066-\u2069]")
STALE_ANSWER_PATTERN = re.compile("no longer open|choice is missing")


@dataclass
class Outcome:
    """Describe the effect of one released control."""

    response: ObservedMessage | None = None
    result: dict = field(default_factory=dict)
    """The flow's move or bluff, in the snapshot's format."""
    changed_state: dict | None = None
    """The fields of the session state that the transaction changed, or None if no transaction succeeded."""
    is_refused: bool = False

    @property
    def is_accepted(self):
        return not (self.is_refused or STALE_ANSWER_PATTERN.search(self.response.text))

    @property
    def labels_by_path(self):
        """The label of each control in `response`, by the "action:answers" that it sends."""
        if isinstance(self.response, ObservedForm):
            return {}
        return {
            build_path(custom_id, value): BIDI_ISOLATE_PATTERN.sub("", label)
            for label, custom_id, value in reversed([*self.response.components])
        }


def build_path(custom_id, value=None):
    route = Route.parse_custom_id(custom_id)
    return f"{route.action}:{route.answers.partition('.')[0]}{value or ''}"


@contextmanager
def record_and_roll_back(outcome):
    """Record flow results in `outcome`, and roll back each interaction's transaction once its body has succeeded."""
    apply_flow_result, begin_transaction = InteractionContext.apply_flow_result, InteractionContext.begin_transaction

    async def record_flow_result(context, result, wizard, render_context):
        if isinstance(result, BluffRequest):
            outcome.result = {"bluff": result.cards}
        elif not isinstance(result, MessageSpec):
            outcome.result = {"move": json.loads(render_context.encode_move(result))}
        return await apply_flow_result(context, result, wizard, render_context)

    @asynccontextmanager
    async def begin_failing_transaction(context):
        async with begin_transaction(context) as transaction:
            old_state = transaction.session_state.model_dump(mode="json")
            yield transaction
            new_state = transaction.session_state.model_dump(mode="json")
            outcome.changed_state = {key: value for key, value in new_state.items() if value != old_state[key]}
            raise UserError("The test rolled back the transaction.")

    with (
        patch.object(InteractionContext, "apply_flow_result", record_flow_result),
        patch.object(InteractionContext, "begin_transaction", begin_failing_transaction),
        # A deal that is rolled back must not consume the seed with which the snapshot was recorded.
        patch.object(lobby, "deal_game", lambda transaction, _: deal_game(transaction, lambda: "rolled-back")),
    ):
        yield


async def press_control(checkpoint, custom_id, value=None):
    """Press `custom_id`, then Continue if it precedes a form, or the first button of a move's confirmation."""
    outcome, counters = Outcome(), checkpoint.driver.simulator.bot.counters
    refusal_count = counters["refusals"] + counters["errors"]
    with record_and_roll_back(outcome):
        custom_id = custom_id.replace("GAME", checkpoint.driver.id)
        response = outcome.response = await click_custom_id(checkpoint.user, custom_id, values=value and [value])
        if outcome.is_accepted and (
            response.labels[:1] == ["Continue"] or (outcome.result and "Cancel" in response.labels)
        ):
            outcome.response = await response.click_labels(response.labels[0])
    outcome.is_refused = outcome.changed_state is None and counters["refusals"] + counters["errors"] > refusal_count
    return outcome


async def run_flow(checkpoint, path):
    """Press the button that sends `path`, "action:answers"."""
    action, answers = path.rsplit(":", 1)
    return await press_control(checkpoint, f"bb:GAME::{answers}:{action}")


async def list_selected_labels(outcome):
    """Return the preselected labels in the form of `outcome`, which is reopened if all its fields were answered."""
    response = outcome.response
    if not isinstance(response, ObservedForm) and "Change" in response.labels:
        response = await response.click_labels("Change")
    return [label for labels in response.defaults for label in labels] if isinstance(response, ObservedForm) else []

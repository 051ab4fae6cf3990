"""Compare the effect of each released control with the snapshot. Each check yields one string for each failure."""

import json
import re
from collections import Counter
from dataclasses import replace

from bot.demo.simulator import USER_NAMES, ObservedForm
from bot.models.session_state import Stage
from bot.ui.message_spec import Route
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from tests.compatibility.released_controls import build_path, list_selected_labels, press_control, run_flow
from tests.support.game_driver import click_custom_id, create_driver

SUBJECT_PATTERN = re.compile(rf"\b(?:{'|'.join([*USER_NAMES, *RULEBOOK_SCENARIO.issue_names])}|Aye|No|\d+)\b")
"""Matches the parts of a label that survive any rewording: a member, an issue, a vote or a number."""
ILLEGAL_MOVE_PATHS = {"withdraw:", "unapply:", "unmute:", "order:00ff", "more:0600ff"}
"""The paths whose move the rules reject at its checkpoint. The snapshot recorded each move without applying it."""
REMATCH_ID = "bb:GAME:::power/rematch"
SHARED_EFFECTS = {
    "agree/pause:": '"petitions": {"pause"',
    "chair:": "Pause, extend or end",
    "chair:0500": '"end": {"signed"',
    "export:": "The record",
    "forecast:": "Forecast",
    "hand:": "Your",
    "join:": '"name": "Visitor"',
    "join/conservative:": '"side": "conservative"',
    "join/labour:": '"side": "labour"',
    "leave:": '"people": []',
    "leave:00": '"tenures"',
    "options:": "Options",
    "power/clear:": "This deletes the party rooms",
    "power/clear:00": '"cleared": true',
    "power/end:00": '"end": {"signed"',
    "power/resume:": '"resume": {"signed"',
    "power/start:": '"stage": "briefing"',
    "privacy/forget:": "will go from every game",
    "privacy/forget:00": "forgot",
    "privacy/quiet:": "DM",
    "read:": '"has_read": true',
    "rules:": "The game in a minute",
    "who:": "Who's who",
    "whips:": "whips' sheet",
}
"""By path, a part of the response or, if the control opens a transaction, of the JSON of the fields that it changes."""


async def check_checkpoint(checkpoint, released):
    """Press every control in `released`, the snapshot of `checkpoint`."""
    for path, released_flow in released["flows"].items():
        async for failure in check_flow(checkpoint, path, released_flow):
            yield failure
    for shared_path, labels_by_id in released["shared"].items():
        question = await press_control(checkpoint, f"bb:GAME::{shared_path}")
        for control_id, label in labels_by_id.items():
            path = build_path(*_split_control_id(control_id))
            if label not in ("Back", "Cancel"):
                for failure in _check_listed_label(path, label, question.labels_by_path):
                    yield failure
    control_ids = dict.fromkeys(
        control_id
        for labels_by_id in (*released["shared"].values(), released["components"])
        for control_id in labels_by_id
    )
    for control_id in (control_id for control_id in control_ids if control_id != REMATCH_ID):
        async for failure in _check_component(checkpoint, control_id, released):
            yield failure
    if REMATCH_ID in control_ids:
        # It creates another game, which a rollback would prevent, so it is pressed last.
        driver = checkpoint.driver
        await click_custom_id(checkpoint.user, REMATCH_ID.replace("GAME", driver.id))
        if create_driver(driver.simulator, driver.users).session.state.stage is not Stage.LOBBY:
            yield f"{REMATCH_ID} opened no lobby"


async def check_flow(checkpoint, path, released):
    """Press `path` and, if `released` is a question, each of its option keys."""
    outcome = await run_flow(checkpoint, path)
    for failure in _check_outcome(path, outcome, released):
        yield failure
    default_labels = await list_selected_labels(outcome) if isinstance(outcome.response, ObservedForm) else None
    for key, label in released.get("options", {}).items():
        answer, labels_by_path = await run_flow(checkpoint, path + key), outcome.labels_by_path
        failures = [*_check_outcome(path + key, answer)]
        if default_labels is None:
            failures += _check_listed_label(path + key, label, labels_by_path)
        elif selected_labels := await list_selected_labels(answer):
            new_labels = [*(Counter(selected_labels) - Counter(default_labels))] or selected_labels
            failures += _check_labels(path + key, label, new_labels, outcome.response.labels)
        for failure in failures:
            yield failure


async def _check_component(checkpoint, control_id, released):
    custom_id, value = _split_control_id(control_id)
    path, action = build_path(custom_id, value), Route.parse_custom_id(custom_id).action
    if action.startswith(("join", "privacy/")):
        checkpoint = replace(checkpoint, user=checkpoint.driver.simulator.add_user("Visitor"))
    elif action.startswith("agree"):
        checkpoint = replace(checkpoint, user=checkpoint.driver.users[-1])
    outcome = await press_control(checkpoint, custom_id, value)
    released_flow = {"move": json.loads(action)} if action.startswith("{") else released["flows"].get(path)
    for failure in _check_outcome(path, outcome, released_flow):
        yield failure
    effect = outcome.response.text if outcome.changed_state is None else json.dumps(outcome.changed_state)
    if path in SHARED_EFFECTS and SHARED_EFFECTS[path] not in effect:
        yield f"{path} lacks {SHARED_EFFECTS[path]!r} in its effect: {effect}"


def _split_control_id(control_id):
    """Return the custom id, and the value that follows "=" for a select option."""
    custom_id, _, value = control_id.partition("=")
    return custom_id, value or None


def _check_outcome(path, outcome, released=None):
    """Check that `outcome` is no rejection, and is the move, bluff, screen or question that `released` records."""
    if not (outcome.is_accepted or path in ILLEGAL_MOVE_PATHS):
        yield f"{path} is rejected: {outcome.response.text}"
    elif outcome.result and outcome.changed_state is None and path not in ILLEGAL_MOVE_PATHS:
        yield f"{path} does not apply {outcome.result}"
    if released is None:
        return
    if "title" in released:
        if released["title"] not in outcome.response:
            yield f"{path} showed {released['title']!r}, and now shows {outcome.response.text!r}"
    elif outcome.result != ({} if "options" in released else released):
        yield f"{path} gave {released}, and now gives {outcome.result}"


def _check_listed_label(path, released_label, labels_by_path):
    """Check the label of the control for `path`, if it is still listed."""
    if path in labels_by_path:
        yield from _check_labels(path, released_label, [labels_by_path[path]], labels_by_path.values())


def _check_labels(path, released_label, selected_labels, all_labels):
    """Check that `path` selects `released_label`, or that this label is gone and no other subject replaces its own."""
    released_subjects = set(SUBJECT_PATTERN.findall(released_label))
    subject_sets = [subjects for label in selected_labels if (subjects := set(SUBJECT_PATTERN.findall(label)))]
    has_other_subject = subject_sets and not any(released_subjects <= subjects for subjects in subject_sets)
    if released_label not in selected_labels and (released_label in all_labels or has_other_subject):
        yield f"{path} meant {released_label!r}, and now selects {selected_labels}"

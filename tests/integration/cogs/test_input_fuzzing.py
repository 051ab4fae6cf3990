"""Fuzzing of component ids, selections, form submissions and typed options, alone and through the real bot.

The `simulator` fixture fails a test in which the bot logs an error, and the simulator rejects a response that
exceeds Discord's limits.
"""

import json
import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from simcord.actors import _component_interaction

from bot.demo.simulator import ObservedForm, ObservedMessage
from bot.ui.forms import CheckboxField, ChoiceField, FormSpec
from bot.ui.message_spec import Route
from bot.ui.options import Option
from bot.ui.wizard import InputRequiredError, Wizard
from games.core.game import UserError
from games.parlamentarium import Action
from tests.integration.helpers import for_each_game
from tests.support.british_forms import get_form_custom_id, submit_raw_form
from tests.support.confirmations import confirm_move
from tests.support.game_driver import start_british, start_game, start_parlamentarium

edge_case_integers = st.integers(-1, 4) | st.sampled_from([-(2**63), -12, 12, 255, 256, 10081, 2**63, 10**30])
edge_case_text = st.text(st.sampled_from('0af:/.-{}"\\ ,#<@>*\n\0٣²😀\ud800\u202e') | st.characters(), max_size=8)
hex_answers = st.lists(st.integers(0, 3) | st.integers(0, 255), max_size=6).map(lambda keys: bytes(keys).hex())
answer_fields = st.one_of(hex_answers, hex_answers.map("{}.0".format), hex_answers.map("{}.e".format), edge_case_text)
selections = st.none() | st.lists(hex_answers.map(lambda text: text[:2]) | edge_case_text, max_size=3)
option_keys = (st.integers(0, 12) | st.integers(0, 255)).map("{:02x}".format)
field_values = st.one_of(option_keys.map(lambda key: [key]), st.lists(option_keys | edge_case_text, max_size=3))
form_submissions = st.lists(field_values, max_size=6)

MOVE_FIELDS = {
    "british": {
        "vote": ("ballot", "choice"),
        "favours": ("to", "count"),
        "disunity": ("issue",),
        "patronage": ("to",),
        "move_expulsion": ("member",),
        "move_order": ("first",),
        "admit": ("member",),
        "turn_away": ("member",),
        "expel": ("member",),
        "draft": ("stands",),
        "answer_offer": ("sender", "number", "accept"),
        "withdraw_offer": ("to",),
        "resign": (),
    },
    "parlamentarium": {
        "play": ("prompt", "card", "on"),
        "discard": ("prompt", "slot"),
        "react": ("prompt", "card"),
        "pass": ("prompt",),
        "give": ("prompt", "slot"),
        "vote": ("prompt", "yes"),
    },
}
FIELD_VALUES = {
    "card": st.sampled_from(Action),
    "on": st.lists(edge_case_integers, max_size=3),
    "first": st.lists(edge_case_integers, max_size=3),
    "stands": st.lists(st.none() | st.booleans(), max_size=9),
    "accept": st.booleans(),
    "yes": st.booleans(),
}
HOST_ACTIONS = ("start", "extend", "substitute", "resume", "rematch", "clear")
CHECKBOX_FIELD = CheckboxField("Which?", [Option(index, f"Option {index}", index) for index in range(3)], [0])
SHARED_ACTIONS = (
    *("who", "rules", "this", "join", "options", "export", "undo", "wait", "wait/1", "wait/2"),
    *("settings", "settings/dms", "settings/undo", "settings/reactions"),
)


def build_move_strategy(kind):
    moves = [
        st.fixed_dictionaries(
            {"kind": st.just(name)} | {key: FIELD_VALUES.get(key, edge_case_integers) for key in fields}
        )
        for name, fields in MOVE_FIELDS[kind].items()
    ]
    return st.one_of(moves).map(lambda move: json.dumps(move, separators=(",", ":")))


def build_action_strategy(kind, action_names):
    arguments = st.lists(edge_case_integers.map(str) | edge_case_text, max_size=2)
    host_actions = st.tuples(st.sampled_from(["power", "agree"]), st.sampled_from(HOST_ACTIONS), arguments)
    plain_actions = st.sampled_from(action_names) | build_move_strategy(kind)
    return st.one_of(
        plain_actions,
        host_actions.map(lambda parts: "/".join([*parts[:2], *parts[2]])),
        st.tuples(st.sampled_from(action_names), edge_case_text).map("/".join),
        plain_actions.map(lambda action: action.replace("who", "who/").ljust(82)),
    )


def draw_examples(strategy, count):
    """Return seeded examples of `strategy`, for an asynchronous test to send to one running bot."""
    examples = []

    @settings(max_examples=count, phases=[Phase.generate])
    @given(strategy)
    def collect_example(example):
        examples.append(example)

    collect_example()
    return examples


async def send_unchecked_interaction(user, custom_id, values=None):
    """Send a component interaction with any `custom_id` and `values`, which simcord's `click` and `select` reject."""
    backend = user.simulator.env.backend
    message = backend.create_message(user.simulator.house.id, backend.bot_user.id, "An old message")
    data = {"custom_id": custom_id, "component_type": 2}
    if values is not None:
        data |= {"component_type": 3, "values": values}
    result = await _component_interaction(user.member, message, data)
    backend.delete_message(user.simulator.house.id, message.id)
    if result.modal:
        return ObservedForm(user, result)
    assert result.response, f"No response to custom_id={custom_id!r}, values={values!r}"
    return ObservedMessage(user, result.response, *result.followups)


def assert_response_is_valid(response, sent_input):
    assert response.text.encode(), sent_input
    assert not re.search("went wrong|failed to show|[\0\u202e]", response.text), sent_input


@given(st.lists(edge_case_text | st.just("bb"), max_size=7).map(":".join))
def test_route_round_trips_custom_id(custom_id):
    route = Route.parse_custom_id(custom_id)
    if custom_id.startswith("bb:") and custom_id.count(":") >= 4:
        assert route.build_custom_id("") == custom_id
    else:
        assert route is None


@settings(max_examples=300)
@given(answer_fields, selections, st.none() | form_submissions, st.integers(1, 90))
def test_wizard_returns_offered_values_or_prompts_or_raises_user_error(
    answers, selected_values, submission, action_length
):
    options = [Option(key, f"Option {key}", f"value {key}") for key in range(1, 4)]
    form_values = None if submission is None else {f"{index}": values for index, values in enumerate(submission)}
    try:
        parsed_answers = Wizard.parse_answers(Route("", answers), selected_values)
        wizard = Wizard("a" * action_length, parsed_answers, "ff", form_values=form_values)
        choice = wizard.ask_choice("First?", options)
        form_choice, checked_values = wizard.ask_form("Form", [ChoiceField("Second?", options), CHECKBOX_FIELD])
    except InputRequiredError as prompt:
        message = prompt.spec
        if isinstance(message, FormSpec):
            assert len(message.route.build_custom_id("0123456789ab")) <= 100
            message = message.fallback
        components = message.build_message_kwargs("0123456789ab")["view"].children
        assert all(len(component.custom_id) <= 100 for component in components)
    except UserError as error:
        assert re.search("not one of mine|not an option|exactly one option|no longer open", str(error))
    else:
        assert {choice, form_choice} <= {option.value for option in options}
        assert set(checked_values) <= {0, 1, 2}


@pytest.mark.parametrize("selected_values", [[], ["00", "01"]])
def test_single_choice_rejects_empty_or_multiple_selection(selected_values):
    options = [Option(key, str(key), key) for key in range(3)]
    with pytest.raises(UserError, match="exactly one option"):
        Wizard("flow", Wizard.parse_answers(Route("flow"), selected_values)).ask_choice("Which?", options)


@pytest.mark.parametrize(("selected_values", "expected"), [([], []), (["02"], [1]), (["01", "04", "04"], [0, 2])])
def test_released_multiple_choice_menu_answers_checkbox_field(selected_values, expected):
    wizard = Wizard("flow", Wizard.parse_answers(Route("flow"), selected_values))
    assert wizard.ask_form("Form", [CHECKBOX_FIELD]) == [expected]


@for_each_game
async def test_any_component_interaction_gets_valid_response(simulator, kind):
    driver = await (start_british(simulator, 2, 1) if kind == "british" else start_parlamentarium(simulator, 3))
    presenter = driver.session.presenter
    action_names = [*presenter.flows, *presenter.lookup_flows, *SHARED_ACTIONS, "draft"]
    interactions = st.tuples(
        st.sampled_from([*driver.users, simulator.add_user("Onlooker")]),
        st.sampled_from(["", "", "", "0", "f" * 12, "-1", "\ud800"]),
        hex_answers | st.just("") | answer_fields,
        build_action_strategy(kind, action_names),
        st.none() | selections,
    )
    for user, idempotency_token, answers, action, values in draw_examples(interactions, 300):
        custom_id = f"bb:{driver.id}:{idempotency_token}:{answers}:{action}"
        response = await send_unchecked_interaction(user, custom_id, values)
        assert_response_is_valid(response, (custom_id, values))


@for_each_game
async def test_form_submission_to_any_route_gets_valid_response(simulator, kind):
    driver = await (start_british(simulator, 2, 1) if kind == "british" else start_parlamentarium(simulator, 3))
    action_names = [*driver.session.presenter.flows, *SHARED_ACTIONS, "draft"]
    submissions = st.tuples(
        st.sampled_from([*driver.users, simulator.add_user("Onlooker")]),
        st.just("") | answer_fields,
        build_action_strategy(kind, action_names),
        form_submissions,
    )
    for user, answers, action, values in draw_examples(submissions, 80):
        custom_id = f"bb:{driver.id}::{answers}:{action}"
        assert_response_is_valid(await submit_raw_form(user, custom_id, *values), (custom_id, values))


@pytest.mark.parametrize("command", ["deal", "favour", "bluff", "programme set"])
async def test_form_with_one_forged_field_gets_valid_response_and_confirmation(simulator, command):
    driver = await start_british(simulator, 0, 6)
    leader, *members = driver.list_party_users("conservative")
    bluffer = next(user for user in members if not driver.get_member(user).open_book)
    form = await (bluffer if command == "bluff" else leader).run_command(command)
    custom_id, fields = get_form_custom_id(form), [*form.fields.values()]
    valid_values = st.tuples(*(st.sampled_from([[item["value"]] for item in field["options"]]) for field in fields))
    submissions = st.tuples(valid_values, st.integers(0, len(fields)), field_values)
    for values, forged_index, forged_values in draw_examples(submissions, 30):
        submitted_values = [*values[:forged_index], forged_values, *values[forged_index + 1 :]]
        response = await submit_raw_form(form.user, custom_id, *submitted_values)
        assert_response_is_valid(response, submitted_values)
        assert_response_is_valid(await confirm_move(response), submitted_values)


async def test_malformed_interaction_is_rejected_with_cause_and_changes_no_state(simulator):
    driver = await start_british(simulator, 2)
    state_before = driver.game.dump_json()
    for custom_id, values, expected in [
        ("bb:", None, "not one of mine"),
        ("bb:\ud800:::hand", None, "not one of mine"),
        ("bb:unknown:::hand", None, "no longer have"),
        ("bb:GAME:zz::resign", None, "not one of mine"),
        ("bb:GAME::0:who", None, "not one of mine"),
        ("bb:GAME:::who/" + "x" * 78, None, "not one of mine"),
        ("bb:GAME::.0:who", [], "exactly one option"),
        ("bb:GAME::.0:who", ["0100"], "not an option"),
        ("bb:GAME::.e:who", None, "form is no longer open"),
        ("bb:GAME:::undo", None, "can no longer be taken back"),
        ("bb:GAME:::wait/99", None, "moment has passed"),
        ("bb:::01:settings/unknown", None, "not one of mine"),
        ("bb:::.0:settings/reactions", ["00", "01"], "exactly one option"),
        ("bb:GAME:::power/extend/10081", None, "1 minute to 7 days"),
        ("bb:GAME:::power/extend/" + "9" * 60, None, "not something that a host can do"),
        ("bb:GAME:::power/substitute/999", None, "no such seat"),
        ('bb:GAME:::{"kind":"favours","to":1,"count":-5}', None, "you can give"),
        ('bb:GAME:::{"kind":"favours","to":"\\ud800"}', None, "not one of mine"),
    ]:
        response = await send_unchecked_interaction(driver.host, custom_id.replace("GAME", driver.id), values)
        assert expected in response, custom_id
    assert driver.game.dump_json() == state_before


@for_each_game
async def test_any_text_option_gets_valid_response_and_autocomplete_choices(simulator, kind):
    driver = await start_game(kind, simulator, 3)
    commands = [("who", "member"), ("rules", "topic"), ("game join", "party"), ("vote", "choice")]
    if kind == "british":
        await driver.open_first_division()
        user = driver.host
        commands += [("favour", "to"), ("card disunity", "issue"), ("motion order", "first")]
    else:
        user = driver.get_user_at_seat(driver.game.awaited_seats[0])
        driver.game.state.table.members[driver.get_seat(user)].actions = (Action.STEAL_2, Action.BLOCK)
        driver.override_game()
        commands += [("card play", "card"), ("card play", "target")]
    words = st.sampled_from(["Ash", " and ", ",", " #1", "<@1>", '{"', "Block", "שלום", "*" * 60, "9" * 40])
    input_texts = st.lists(edge_case_text | words, max_size=4).map(lambda parts: "".join(parts)[:100]).filter(str.strip)
    for (command, option), input_text in draw_examples(st.tuples(st.sampled_from(commands), input_texts), 100):
        other_options = {"card": "steal votes 2"} if option == "target" else {}
        choices = await user.member.autocomplete(simulator.house, command, option, input_text, **other_options)
        assert all(0 < len(choice[key]) <= 100 for choice in choices for key in ("name", "value"))
        response = await user.run_command(command, **other_options, **{option: input_text})
        assert_response_is_valid(response, (command, input_text))
        assert_response_is_valid(await confirm_move(response), (command, input_text))

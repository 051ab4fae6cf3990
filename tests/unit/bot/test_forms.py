"""The encoding of a form's values as the answers in a custom id."""

import random

import pytest

from bot.ui.forms import MAX_FORM_FIELDS, MAX_GROUP_OPTIONS, CheckboxField, ChoiceField, FormSpec
from bot.ui.message_spec import MAX_SELECT_OPTIONS, Route
from bot.ui.options import Option
from bot.ui.wizard import InputRequiredError, Wizard


def draw_field(rng):
    """Return a random field, and the keys of a valid selection."""
    if rng.random() < 0.5:
        keys = rng.sample(range(255), rng.randint(1, 60))
        options = [Option(key, f"Option {key}", key, is_listed=rng.random() < 0.7) for key in keys]
        return ChoiceField("Choice", options), [rng.choice(keys)]
    keys = range(rng.randint(1, MAX_GROUP_OPTIONS))
    field = CheckboxField("Checkboxes", [Option(key, f"Option {key}", key) for key in keys])
    return field, [key for key in keys if rng.random() < 0.5]


def run_forms(route, forms, form_values=None):
    """Ask each of `forms` and a confirmation from `route`. Return the values, or the next form or message."""
    wizard = Wizard("flow", Wizard.parse_answers(route, None) if route else (), form_values=form_values)
    try:
        values = [wizard.ask_form("Title", fields) for fields in forms]
        wizard.ask_confirmation("Confirm?", "Confirm")
    except InputRequiredError as request:
        return request.spec
    return values


def find_route(spec, label):
    message = spec.fallback if isinstance(spec, FormSpec) else spec
    return next(button.route for row in message.rows for button in row if button.label == label)


@pytest.mark.parametrize("seed", range(5))
def test_submitted_values_round_trip_through_custom_ids(seed):
    rng = random.Random(seed)
    for _ in range(60):
        drawn_forms = [[draw_field(rng) for _ in range(rng.randint(1, MAX_FORM_FIELDS))] for _ in range(2)]
        forms = [[field for field, _ in drawn_fields] for drawn_fields in drawn_forms]
        spec, expected = run_forms(None, forms), []
        for fields, drawn_fields in zip(forms, drawn_forms, strict=True):
            spec = run_forms(find_route(spec, "Continue"), forms)
            assert spec.fields == fields
            form_values = {f"{index}": [f"{key:02x}" for key in keys] for index, (_, keys) in enumerate(drawn_fields)}
            spec = run_forms(spec.route, forms, form_values)
            expected.append([keys[0] if isinstance(field, ChoiceField) else keys for field, keys in drawn_fields])
            reopened_fields = run_forms(find_route(spec, "Change"), forms).fields
            assert [field.get_value() for field in reopened_fields] == expected[-1]
            for field in reopened_fields:
                if isinstance(field, ChoiceField):
                    visible_keys = [option.key for option in field.list_visible_options()]
                    assert field.default_key in visible_keys and len(visible_keys) <= MAX_SELECT_OPTIONS
        assert run_forms(find_route(spec, "Confirm"), forms) == expected


def test_several_values_from_a_select_menu_do_not_answer_a_choice_field():
    field = ChoiceField("Choice", [Option(key, f"Option {key}", key) for key in range(4)])
    with pytest.raises(InputRequiredError):
        Wizard("flow", Wizard.parse_answers(Route("flow"), ["01", "02"])).ask_form("Title", [field])

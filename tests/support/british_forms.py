"""Complete the British game's forms as a simulated user."""

from discord import ComponentType
from simcord.actors import InteractionType, _dispatch_actor_interaction

TYPED_TEXTS = ("London", "in 2 hours", "friday 7pm", "**@everyone** <@1>", "🎲")
"""Answers for a text field, which asks for a time zone, a time or a note."""


async def offer_deal(sender, *answers):
    """Submit `answers` in the deal form, send the offer, and return the response."""
    read_back = await (await sender.run_command("deal")).submit_form(*answers)
    return await read_back.click_labels("Send the offer")


async def make_threat(user, *answers):
    """Submit `answers` in the threat form, make the promise, and return the response."""
    form = await (await user.run_command("hand")).click_labels("Threaten to rebel", "Continue")
    return await (await form.submit_form(*answers)).click_labels("Promise")


def get_form_custom_id(form):
    return form._result.modal["custom_id"]


def choose_first_answers(form):
    """Return the label of the first option of each field of `form`."""
    return [field["options"][0]["label"] if "options" in field else TYPED_TEXTS[0] for field in form.fields.values()]


def choose_random_answers(form, rng):
    """Return one answer for each field of `form`, as a client allows: one label, or any subset for checkboxes."""
    answers = []
    for field in form.fields.values():
        if "options" not in field:
            answers.append(rng.choice(TYPED_TEXTS))
            continue
        labels = [option["label"] for option in field["options"]]
        is_checkbox_group = field["type"] == ComponentType.checkbox_group.value
        answers.append(rng.sample(labels, rng.randint(0, len(labels)) if is_checkbox_group else 1))
    return answers


def choose_raw_values(form, rng):
    """Return the raw value of one random option for each field of `form`, for `submit_raw_form`."""
    return [
        [rng.choice(field["options"])["value"] if "options" in field else rng.choice(TYPED_TEXTS)]
        for field in form.fields.values()
    ]


async def submit_raw_form(user, custom_id, *field_values):
    """Submit the modal `custom_id` with one list of raw values for each field, whether or not it is open."""
    components = [
        {"type": 18, "component": {"type": 3, "custom_id": f"{index}", "values": values}}
        for index, values in enumerate(field_values)
    ]
    data = {"custom_id": custom_id, "components": components}
    submission = _dispatch_actor_interaction(user.member, InteractionType.MODAL_SUBMIT, user.simulator.house, data)
    return await user.perform_action("", submission)

"""The limits that Discord documents for request bodies. Each function yields one string for each violation.

The limits are written out here, not imported from `bot`, so that a wrong constant there is caught.
"""

from collections import Counter

ACTION_ROW, BUTTON, STRING_SELECT, SECTION, TEXT_DISPLAY, CONTAINER, LABEL, RADIO_GROUP = 1, 2, 3, 9, 10, 17, 18, 21
TEXT_INPUT, ROLE_SELECT = 4, 6
COMPONENTS_V2_FLAG = 1 << 15
MESSAGE_CALLBACK, UPDATE_CALLBACK, AUTOCOMPLETE_CALLBACK, MODAL_CALLBACK = 4, 7, 8, 9


def count_characters(text):
    """Count UTF-16 code units, the stricter of the two ways in which Discord might count."""
    return len((text or "").encode("utf-16-le", "surrogatepass")) // 2


def check_range(field, value, minimum, maximum):
    if not minimum <= value <= maximum:
        yield f"{field} is {value}, expected {minimum} to {maximum}"


def check_length(field, text, minimum, maximum):
    yield from check_range(f"length of {field}", count_characters(text), minimum, maximum)


def check_message(body, *, is_edit=False):
    embeds, rows = body.get("embeds") or [], body.get("components") or []
    attachments = body.get("attachments") or []
    if not (is_edit or (body.get("content") or "").strip() or embeds or rows or attachments):
        yield "the message is empty"
    yield from check_length("content", body.get("content"), 0, 2000)
    yield from check_length("nonce", str(body.get("nonce") or ""), 0, 25)
    yield from check_range("attachment count", len(attachments), 0, 10)
    for attachment in attachments:
        yield from check_length("attachment description", attachment.get("description"), 0, 1024)
    mentioned_users = (body.get("allowed_mentions") or {}).get("users") or []
    yield from check_range("allowed_mentions user count", len(mentioned_users), 0, 100)
    yield from check_embeds(embeds)
    if (body.get("flags") or 0) & COMPONENTS_V2_FLAG:
        yield from check_layout(body)
    else:
        yield from check_range("row count", len(rows), 0, 5)
        yield from ("a classic message has a Components V2 component" for row in rows if row["type"] != ACTION_ROW)
    yield from check_controls([*walk_components(rows)])


def walk_components(components):
    for component in components:
        yield component
        children = [*component.get("components", ()), component.get("accessory"), component.get("component")]
        yield from walk_components(filter(None, children))


def check_layout(body):
    if body.get("content") or body.get("embeds"):
        yield "a Components V2 message has content or embeds"
    components = [*walk_components(body.get("components") or ())]
    texts = [component["content"] for component in components if component["type"] == TEXT_DISPLAY]
    yield from check_range("component count", len(components), 1, 40)
    yield from check_length("all text displays", "".join(texts), 0, 4000)
    yield from ("a text display is empty" for text in texts if not text.strip())
    for component in components:
        if component["type"] in (SECTION, CONTAINER):
            yield from check_range(
                "child count", len(component["components"]), 1, 3 if component["type"] == SECTION else 40
            )


def check_edit(stored_body, body):
    """Check the message that results from applying the edit `body` to `stored_body`."""
    flags = (stored_body.get("flags") or 0) | (body.get("flags") or 0)
    return list(check_message(stored_body | body | {"flags": flags}, is_edit=True))


def check_modal(modal):
    yield from check_length("modal title", modal["title"], 1, 45)
    yield from check_length("custom_id", modal["custom_id"], 1, 100)
    yield from check_range("modal component count", len(modal["components"]), 1, 5)
    for label in (component for component in modal["components"] if component["type"] == LABEL):
        field = label["component"]
        yield from check_length("label", label["label"], 1, 45)
        yield from check_length("label description", label.get("description"), 0, 100)
        if field["type"] == TEXT_INPUT:
            yield from check_range("text input max_length", field["max_length"], 1, 4000)
            yield from check_length("text input value", field.get("value"), 0, field["max_length"])
            continue
        yield from check_select(field)
        if field["type"] != STRING_SELECT:
            yield from check_range("group option count", len(field["options"]), 1 + (field["type"] == RADIO_GROUP), 10)


def check_embeds(embeds):
    yield from check_range("embed count", len(embeds), 0, 10)
    for embed in embeds:
        if not (embed.get("title") or embed.get("description") or embed.get("image")):
            yield "an embed is empty"
        yield from check_length("embed title", embed.get("title"), 0, 256)
        yield from check_length("embed description", embed.get("description"), 0, 4096)
    text = "".join(embed.get(field) or "" for embed in embeds for field in ("title", "description"))
    yield from check_length("all embeds", text, 0, 6000)


def check_controls(all_components):
    for row in (component for component in all_components if component["type"] == ACTION_ROW):
        is_select_row = any(component["type"] != BUTTON for component in row["components"])
        yield from check_range("row width", len(row["components"]), 1, 1 if is_select_row else 5)
    components = [component for component in all_components if "custom_id" in component]
    yield from check_unique("custom_id", [component["custom_id"] for component in components])
    for component in components:
        yield from check_length("custom_id", component["custom_id"], 1, 100)
        if component["type"] == BUTTON:
            yield from check_length("button label", component.get("label"), 1, 80)
        elif component["type"] == ROLE_SELECT:
            yield from check_length("placeholder", component.get("placeholder"), 0, 150)
        else:
            yield from check_select(component)


def check_select(select):
    options, max_values = select["options"], select.get("max_values", 1)
    yield from check_range("option count", len(options), 1, 25)
    yield from check_range("max_values", max_values, 1, len(options))
    is_required = select.get("required", True)
    field = "min_values of a required select" if is_required else "min_values"
    yield from check_range(field, select.get("min_values", 1), int(is_required), max_values)
    yield from check_range("default count", sum(bool(option.get("default")) for option in options), 0, max_values)
    yield from check_length("placeholder", select.get("placeholder"), 0, 150)
    yield from check_unique("option value", [option["value"] for option in options])
    for option in options:
        yield from check_length("option label", option["label"], 1, 100)
        yield from check_length("option value", option["value"], 1, 100)
        yield from check_length("option description", option.get("description"), 0, 100)


def check_unique(field, values):
    yield from (f"{field} {value!r} is repeated" for value, count in Counter(values).items() if count > 1)


def check_callback(body):
    if body["type"] in (MESSAGE_CALLBACK, UPDATE_CALLBACK):
        yield from check_message(body["data"], is_edit=body["type"] == UPDATE_CALLBACK)
    elif body["type"] == MODAL_CALLBACK:
        yield from check_modal(body["data"])
    elif body["type"] == AUTOCOMPLETE_CALLBACK:
        yield from check_choices(body["data"]["choices"])


def check_choices(choices):
    yield from check_range("choice count", len(choices), 0, 25)
    for choice in choices:
        yield from check_length("choice name", choice["name"], 1, 100)
        yield from check_length("choice value", str(choice["value"]), 0, 100)


def check_commands(commands):
    """Check a list of commands, or the options of one."""
    yield from check_unique("name", [command["name"] for command in commands])
    for command in commands:
        options = command.get("options") or []
        yield from check_length("command name", command["name"], 1, 32)
        yield from check_length(f"description of {command['name']}", command["description"], 1, 100)
        yield from check_range(f"option count of {command['name']}", len(options), 0, 25)
        yield from check_choices(command.get("choices") or [])
        yield from check_commands(options)


def check_channel(body):
    if "name" in body:
        yield from check_length("channel name", body["name"], 1, 100)
    overwrites = body.get("permission_overwrites") or []
    yield from check_range("overwrite count", len(overwrites), 0, 100)
    yield from check_unique("overwrite id", [int(overwrite["id"]) for overwrite in overwrites])


def list_violations(method, path, body):
    """Return the limits that a request breaks. `path` may have the API's prefix."""
    segments = path.split("/")
    if method in ("GET", "DELETE") or not body:
        return []
    if segments[-1] == "callback":
        return list(check_callback(body))
    if segments[-1] == "commands":
        return list(check_commands(body))
    if "messages" in segments or "webhooks" in segments:
        return list(check_message(body, is_edit=method == "PATCH"))
    return list(check_channel(body))

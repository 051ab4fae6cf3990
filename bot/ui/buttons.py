"""The buttons that appear on several screens."""

from bot.ui.message_spec import ButtonSpec, Route
from bot.ui.routes import SharedRoute
from i18n import gettext, ngettext


def build_rules_button() -> ButtonSpec:
    return ButtonSpec(gettext("How to play"), Route(SharedRoute.RULES))


def build_member_info_button() -> ButtonSpec:
    return ButtonSpec(gettext("Who's who"), Route(SharedRoute.MEMBER_INFO))


def build_hand_button() -> ButtonSpec:
    """Return the button that shows the user their hand."""
    return ButtonSpec(gettext("My hand"), Route(SharedRoute.HAND), "primary")


def build_settings_button() -> ButtonSpec:
    return ButtonSpec(gettext("Settings"), Route(SharedRoute.SETTINGS))


def build_catch_up_button(first_index: int, line_count: int) -> ButtonSpec:
    """Return the button that shows the journal from `first_index`, after which it has `line_count` lines."""
    label = ngettext("Read it", "Read all {count}", line_count)
    return ButtonSpec(label, Route(SharedRoute.CATCH_UP.with_arguments(first_index)))


def build_talk_button(seat: int | None = None) -> ButtonSpec:
    """Return the button that opens the user's conversation with `seat`, or that asks with whom if it is None."""
    return ButtonSpec(gettext("Talk"), Route(SharedRoute.TALK, "" if seat is None else f"{seat:02x}"))


def build_take_back_button(move_json: str) -> ButtonSpec:
    """Return the button that cancels the user's held move, if that is `move_json`."""
    return ButtonSpec(gettext("Take it back"), Route(SharedRoute.TAKE_BACK.with_arguments(move_json)), "danger")


def build_more_time_button(prompt_key: str) -> ButtonSpec:
    """Return the button that cancels the user's automatic answer to the prompt `prompt_key`."""
    return ButtonSpec(gettext("More time"), Route(SharedRoute.MORE_TIME.with_arguments(prompt_key)))

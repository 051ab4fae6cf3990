"""Stateless multi-step menus that build a move.

A flow is a plain function that asks its questions in order. Each component's `custom_id` holds the answers so
far, and every interaction runs the flow again from the start, against the current game state.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile
from typing import Any, TypeVar

from bot.ui.forms import UNANSWERED_KEY, FieldSpec, FormSpec, FormValues, apply_submitted_texts, encode_form_values
from bot.ui.message_spec import (
    MAX_SELECT_OPTIONS,
    ActionRowSpec,
    ButtonSpec,
    ButtonStyleName,
    EmbedSpec,
    MessageSpec,
    Route,
    SelectOptionSpec,
    SelectSpec,
    build_button_rows,
    join_lines,
)
from bot.ui.options import Option
from bot.ui.routes import SharedRoute
from bot.ui.text import strip_markdown
from games.core.game import UserError
from i18n import gettext, pgettext

T = TypeVar("T")

MAX_BUTTONS, MAX_BUTTON_LABEL_LENGTH = 8, 28
NOT_SINGLE_SELECTION_FLAG = 0x100
"""Set in the answer of a select menu with zero or several values. Only a bit mask may have it."""
REOPEN_FORM_ANSWER, REOPEN_FORM_SUFFIX = 0x200, ".e"
"""Follows a form's answers, to open that form again with them filled in."""
MAX_PLACEHOLDER_QUESTION_LENGTH = 60
MAX_CUSTOM_ID_LENGTH, GAME_ID_LENGTH = 100, 12


class UnknownComponentError(UserError):
    """Signal a `custom_id` that the bot cannot have generated."""

    def __init__(self) -> None:
        super().__init__(gettext("That button is not one of mine. Use /hand for fresh ones."))


class InputRequiredError(Exception):
    """Signal that a flow has reached an unanswered question, which `spec` displays."""

    def __init__(self, spec: MessageSpec | FormSpec) -> None:
        self.spec = spec


class Wizard:
    """Replay `answers` to the questions of a flow, and raise `InputRequiredError` at the first unanswered one."""

    def __init__(
        self,
        action: str,
        answers: Iterable[int] = (),
        idempotency_token: str = "",
        cancel_action: str = SharedRoute.HAND,
        form_values: FormValues | None = None,
    ) -> None:
        """`form_values` is a submission of the first form that `answers` does not answer."""
        self.action, self.idempotency_token, self.cancel_action = action, idempotency_token, cancel_action
        self.title = ""
        self.draft_text = ""
        """The text that the user last typed in a form of `action`, if that submission was not committed."""
        self._pending_answers = list(answers)
        self._consumed_answers: list[int] = []
        self._form_values = form_values
        self._back_button: ButtonSpec | None = None
        self.reopen_form_button: ButtonSpec | None = None
        """Opens the last answered form again, filled in."""
        self._can_open_modal = True

    @staticmethod
    def parse_answers(route: Route, selected_values: Sequence[str] | None) -> list[int]:
        """Return the answers in `route`, followed by one for `selected_values` if the component is a select menu.

        A select menu's answers end in a `.N` suffix, which only makes its `custom_id` unique.
        """
        answers = route.answers.partition(".")[0]
        if not re.fullmatch("(?:[0-9a-f]{2})*", answers):
            raise UnknownComponentError
        if selected_values is None:
            return [*bytes.fromhex(answers), *[REOPEN_FORM_ANSWER] * (REOPEN_FORM_SUFFIX in route.answers)]
        mask = 0 if len(selected_values) == 1 else NOT_SINGLE_SELECTION_FLAG
        for value in selected_values:
            if not re.fullmatch("[0-9a-f]{2}", value):
                raise UserError(gettext("That is not an option in this menu. Use /hand for a fresh one."))
            mask |= int(value, 16)
        return [*bytes.fromhex(answers), mask]

    def consume_answer(self) -> int | None:
        """Return the next answer, or None if there is none. This is for a flow that renders its own menu."""
        if not self._pending_answers:
            return None
        self._consumed_answers.append(self._pop_single_answer())
        return self._consumed_answers[-1]

    @property
    def has_pending_input(self) -> bool:
        """Whether any answer or form submission has yet to be consumed."""
        return bool(self._pending_answers) or self._form_values is not None

    def peek_answers(self) -> list[int]:
        """Return the answers that have yet to be consumed."""
        return list(self._pending_answers)

    def pin_value(self, value: int) -> int:
        """Store `value` as an answer, and return it. On a replay, return the stored value instead."""
        self._pending_answers = self._pending_answers or [value]
        self._consumed_answers.append(self._pop_single_answer())
        return self._consumed_answers[-1]

    def require_button_before_form(self) -> None:
        """If the last answer is the current input, show a button in place of the next form.

        Call this after a question in a select menu, which Discord leaves selected if its modal is dismissed.
        """
        self._can_open_modal = self.has_pending_input

    def redirect_flow(self, action: str) -> None:
        """Continue as the flow of `action`, and discard the consumed answers."""
        self.action, self._consumed_answers, self._back_button = action, [], None

    def convert_answers(self, convert: Callable[[list[int]], list[int]]) -> None:
        """Replace the pending answers with the result of `convert`."""
        self._pending_answers = convert(self._pending_answers)

    def require_sequence_number(self, sequence_number: int, stale_error_text: str) -> None:
        """Bind the rest of the flow to the ballot or turn `sequence_number`.

        Raise `UserError(stale_error_text)` if the component was rendered for a different one.
        """
        if self.pin_value(sequence_number % 256) != sequence_number % 256:
            raise UserError(stale_error_text)

    def ask_choice(
        self, question: str, options: Sequence[Option[T]], empty_error_text: str = "", *, as_buttons: bool = False
    ) -> T:
        """Return the value of the chosen option. Raise `UserError(empty_error_text)` if none is listed."""
        if not any(option.is_listed for option in options):
            raise UserError(empty_error_text or gettext("There is nothing to choose from now."))
        return self._resolve_choice(question, options, as_buttons=as_buttons)

    def ask_choice_or_navigate(self, question: str, options: Sequence[Option[T]], buttons: Sequence[ButtonSpec]) -> T:
        """Call `ask_choice` with buttons, and also show `buttons`, which leave this flow."""
        return self._resolve_choice(question, options, as_buttons=True, extra_buttons=buttons)

    def ask_choice_if_ambiguous(self, question: str, options: Sequence[Option[T]], empty_error_text: str = "") -> T:
        """Call `ask_choice`, but select a sole option automatically.

        This must not be the last question before a move.
        """
        back_button = self._back_button
        if len(options) == 1 and not self._pending_answers:
            self._pending_answers.append(options[0].key)
        value = self.ask_choice(question, options, empty_error_text)
        if len(options) == 1:
            self._back_button = back_button
        return value

    def ask_confirmation(
        self, question: str, label: str, style: ButtonStyleName = "primary", *other_options: Option[int]
    ) -> int:
        """Return 0 if the button with `label` is chosen, or else the value of the chosen item of `other_options`."""
        return self._resolve_choice(question, [Option(0, label, 0, style=style), *other_options], as_buttons=True)

    def ask_form(
        self, title: str, fields: Sequence[FieldSpec], text: str = "", *, skip_option: Option[None] | None = None
    ) -> list[Any]:
        """Return the value of each of `fields`, which are asked together in a modal with `title` and `text`.

        The answers have the same encoding as those of consecutive questions. If some are missing or are no longer
        valid, the form opens with the others filled in. After a previous form, `skip_option` is offered beside
        Continue, and the caller must replace its key with `convert_answers`.
        """
        if not self._pending_answers and self._form_values is not None:
            fields = apply_submitted_texts(fields, self._form_values)
            self._pending_answers, self._form_values = [*encode_form_values(fields, self._form_values)], None
        submit_route, answered_fields, invalid_keys = self._build_route(), [], []
        for field in fields:
            answer = [*takewhile(REOPEN_FORM_ANSWER.__ne__, self._pending_answers[: field.answer_length])]
            del self._pending_answers[: len(answer)]
            self._consumed_answers += [key % 256 for key in answer]
            answered_fields.append(field.apply_answer(answer))
            invalid_keys += [] if answered_fields[-1] else answer
        # Directly after the answers to a previous form, the suffix would reopen that one.
        follows_form = self.reopen_form_button is not None and self._build_route() == submit_route
        open_route = self._build_route(suffix="" if follows_form else REOPEN_FORM_SUFFIX)
        fields = [answered_field or field for answered_field, field in zip(answered_fields, fields, strict=True)]
        if all(answered_fields) and self._pending_answers[:1] != [REOPEN_FORM_ANSWER]:
            self._back_button = self.reopen_form_button = ButtonSpec(gettext("Change"), open_route)
            return [field.get_value() for field in fields]
        buttons = [ButtonSpec(gettext("Continue"), open_route, "primary")]
        if skip_option and follows_form:
            buttons.append(ButtonSpec(skip_option.label, self._build_route(skip_option.key)))
        fallback = self._build_question(_describe_unfinished_form(title, text, invalid_keys), [buttons])
        form = FormSpec(title, text, fields, submit_route, fallback)
        raise InputRequiredError(form if self._can_open_modal else fallback)

    def _pop_single_answer(self) -> int:
        answer = self._pending_answers.pop(0)
        if answer == REOPEN_FORM_ANSWER:
            raise UserError(gettext("That form is no longer open. Use /hand to start again."))
        if answer & NOT_SINGLE_SELECTION_FLAG:
            raise UserError(gettext("Pick exactly one option from that menu."))
        return answer

    def _resolve_choice(
        self,
        question: str,
        options: Sequence[Option[T]],
        *,
        as_buttons: bool = False,
        extra_buttons: Sequence[ButtonSpec] = (),
    ) -> T:
        if self._pending_answers:
            key = self._pop_single_answer()
            for option in options:
                if option.key == key:
                    self._back_button = ButtonSpec(gettext("Back"), self._build_route())
                    self._consumed_answers.append(key)
                    return option.value
            question = gettext("That choice is no longer open.") + f"\n{question}"
        options = [option for option in options if option.is_listed]
        can_use_buttons = all(
            len(option.label) <= MAX_BUTTON_LABEL_LENGTH and not option.description for option in options
        )
        if as_buttons or (can_use_buttons and len(options) <= MAX_BUTTONS):
            buttons = [ButtonSpec(option.label, self._build_route(option.key), option.style) for option in options]
            buttons += extra_buttons
            raise self._build_input_request(question, build_button_rows(buttons, max(3, -(-len(buttons) // 4))))
        select_options = [SelectOptionSpec(f"{option.key:02x}", option.label, option.description) for option in options]
        option_groups = [
            select_options[start : start + MAX_SELECT_OPTIONS]
            for start in range(0, len(select_options), MAX_SELECT_OPTIONS)
        ]
        menus = [
            SelectSpec(
                pgettext("range of menu options", "{first} to {last}", first=group[0].label, last=group[-1].label)
                if len(option_groups) > 1
                else _format_placeholder(question),
                self._build_route(suffix=f".{group_index}"),
                tuple(group),
            )
            for group_index, group in enumerate(option_groups)
        ]
        raise self._build_input_request(question, menus)

    def _build_route(self, *extra_answers: int, suffix: str = "") -> Route:
        route = Route(
            self.action, bytes([*self._consumed_answers, *extra_answers]).hex() + suffix, self.idempotency_token
        )
        # `action` comes from the received `custom_id`, so a padded one could make the next exceed the limit.
        if len(route.build_custom_id("")) + GAME_ID_LENGTH > MAX_CUSTOM_ID_LENGTH:
            raise UnknownComponentError
        return route

    def _build_input_request(self, question: str, rows: Sequence[ActionRowSpec]) -> InputRequiredError:
        return InputRequiredError(self._build_question(question, rows))

    def _build_question(self, question: str, rows: Sequence[ActionRowSpec]) -> MessageSpec:
        navigation_buttons = [ButtonSpec(gettext("Cancel"), Route(self.cancel_action))]
        if self._back_button:
            navigation_buttons.insert(0, self._back_button)
        return MessageSpec(embeds=[EmbedSpec(self.title, question)], rows=[*rows, navigation_buttons])


def _describe_unfinished_form(title: str, text: str, invalid_keys: Collection[int]) -> str:
    if UNANSWERED_KEY in invalid_keys:
        return gettext("A choice is missing. Press Continue to make it.")
    if invalid_keys:
        return gettext("One of those choices is no longer open. Press Continue, and pick another.")
    return join_lines(text, "", gettext("Press Continue to open the form: {title}.", title=title))


def _format_placeholder(question: str) -> str:
    """Return the last line of `question` if it is short, since an open menu hides the question on a phone."""
    line = strip_markdown(question).rpartition("\n")[2]
    return line if 0 < len(line) <= MAX_PLACEHOLDER_QUESTION_LENGTH else gettext("Choose")

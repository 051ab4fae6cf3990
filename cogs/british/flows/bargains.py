"""The Bargain menu, which leads to gifts, threats and the general flows for a promise or a deal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from bot.plugin.presenter import AnnotatedMove
from bot.ui.message_spec import Route, SelectOptionSpec, SelectSpec
from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.flows import favours, promises, released_answers
from cogs.british.flows.promise_parts import can_use_condition
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from games.british.model.house import House, Phase
from games.british.moves import Move, Stand
from games.british.scenario.constants import Party
from games.british.view import View
from i18n import LazyText, gettext, lazy_gettext

BargainFlow = Callable[[Wizard, BritishContext], Move | AnnotatedMove]


class Precondition(Enum):
    """Identify a fact about a seat that a bargain template requires."""

    HAS_FAVOURS = auto()
    CAN_PROMISE = auto()
    HAS_UNSETTLED_ISSUE = auto()


@dataclass(frozen=True)
class BargainTemplate:
    """Represent one option of the menu, which is offered when all its `preconditions` hold."""

    label: LazyText
    description: LazyText
    flow: BargainFlow
    preconditions: tuple[Precondition, ...]


# Posted components store the keys of both mappings.
BARGAIN_TEMPLATES = {
    0: BargainTemplate(
        lazy_gettext("Give favours"),
        lazy_gettext("A gift of points to another member"),
        favours.ask_favour_gift,
        (Precondition.HAS_FAVOURS,),
    ),
    4: BargainTemplate(
        lazy_gettext("Threaten to rebel"),
        lazy_gettext("Promise to harm your party if it takes a stand that you do not want"),
        released_answers.resume_threat,
        (Precondition.CAN_PROMISE, Precondition.HAS_UNSETTLED_ISSUE),
    ),
    5: BargainTemplate(
        lazy_gettext("Any other promise"),
        lazy_gettext("Promise any move in public, with conditions if you like"),
        promises.ask_promise,
        (Precondition.CAN_PROMISE,),
    ),
    6: BargainTemplate(
        lazy_gettext("Any other deal"),
        lazy_gettext("Trade any move of yours for any move of theirs, step by step"),
        promises.ask_deal,
        (Precondition.CAN_PROMISE,),
    ),
}
_UNLISTED_FLOWS: dict[int, BargainFlow] = {
    1: released_answers.resume_exchange,
    2: partial(released_answers.resume_exchange, is_sender_paying=True),
    3: partial(released_answers.resume_exchange, is_recipient_paying=True),
}


def _list_available_keys(precondition_results: dict[Precondition, bool]) -> list[int]:
    return [
        key
        for key, template in BARGAIN_TEMPLATES.items()
        if all(precondition_results[precondition] for precondition in template.preconditions)
    ]


def list_keys_for_seat(view: View) -> list[int]:
    """Return the keys of the templates that the seat of `view` can use now."""
    house, me = view.house, view.me
    if house.phase is Phase.BELL:
        return []
    return _list_available_keys(
        {
            Precondition.HAS_FAVOURS: me.favours > 0,
            Precondition.CAN_PROMISE: promises.can_promise(me),
            Precondition.HAS_UNSETTLED_ISSUE: any(
                me.party and can_use_condition(view, Stand(me.party, issue, True))
                for issue in view.scenario.issue_indexes
            ),
        }
    )


def list_keys_for_party(house: House, party: Party) -> list[int]:
    """Return the keys of the templates for the board of `party`, which is the same for every reader."""
    return _list_available_keys(
        {
            Precondition.HAS_FAVOURS: True,
            Precondition.CAN_PROMISE: True,
            Precondition.HAS_UNSETTLED_ISSUE: not house.caucuses[party].is_settled,
        }
    )


def build_select(keys: Sequence[int]) -> SelectSpec:
    """Return a select menu of the templates at `keys`."""
    options = tuple(
        SelectOptionSpec(f"{key:02x}", str(BARGAIN_TEMPLATES[key].label), str(BARGAIN_TEMPLATES[key].description))
        for key in keys
    )
    return SelectSpec(gettext("Bargain: favours, threats, promises…"), Route(BritishRoute.BARGAIN, ".0"), options)


def ask_bargain(wizard: Wizard, context: BritishContext) -> Move | AnnotatedMove:
    """Ask for a template, and run its flow."""
    wizard.title = gettext("Bargain")
    templates = {key: BARGAIN_TEMPLATES[key] for key in list_keys_for_seat(context.view)}
    options = [
        *(
            Option(key, str(template.label), template.flow, str(template.description))
            for key, template in templates.items()
        ),
        *(Option(key, "", flow, is_listed=False) for key, flow in _UNLISTED_FLOWS.items()),
    ]
    flow = wizard.ask_choice(
        gettext("What do you want to do?"),
        options,
        gettext("You have no favours to give, and cannot make a promise now."),
    )
    wizard.require_button_before_form()
    return flow(wizard, context)

"""The form for a threat: a promise to harm the seat's own party if it takes a given stand."""

from bot.ui.forms import ChoiceField
from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.flows import promises, stakes
from cogs.british.flows.promise_parts import can_pledge, can_use_condition, enumerate_stands
from cogs.british.formatting import read_backs
from cogs.british.formatting.descriptions import BritishContext
from games.british import moves
from games.british.moves import Act, Deed, Promise, Stand
from games.british.rules.promises import check_can_promise
from games.british.scenario.constants import Issue
from games.british.scenario.definition import BritishScenario
from games.british.view import View
from games.core.game import UserError
from i18n import gettext

_DEFAULT_STAKE = 10


def ask_threat(wizard: Wizard, context: BritishContext) -> Promise:
    """Ask for a stand, a rebellion and a stake in one form, and then for confirmation."""
    view, wizard.title = context.view, gettext("Threaten to rebel")
    check_can_promise(view.me)
    assert view.me.party
    stand_options = [
        Option(
            key,
            _format_stand_label(stand, view.scenario),
            stand,
            read_backs.describe_own_attitude(view, stand),
            is_listed=can_use_condition(view, stand),
        )
        for key, stand in enumerate_stands(view.me.party, view.scenario)
    ]
    if not any(option.is_listed for option in stand_options):
        raise UserError(gettext("Your party's stands are already decided, so a threat cannot change them."))
    credit = view.me.remaining_credit
    fields = [
        ChoiceField(gettext("You will rebel if your party…"), stand_options),
        ChoiceField(gettext("What will you do then?"), _list_rebellion_options(view), is_radio_group=True),
        stakes.build_stake_field(
            gettext("Your stake"),
            gettext("The points that you lose if you do not carry out the threat."),
            credit,
            min(_DEFAULT_STAKE, credit),
            has_suggestion=False,
        ),
    ]
    text = gettext("A threat is a public promise to harm your own party if it takes a stand that you do not want.")
    condition, rebellion_index, stake = wizard.ask_form(wizard.title, fields, text)
    promise = Promise(Act(view.me.seat, _list_rebellions(condition.issue)[rebellion_index]), stake, (condition,))
    promises.confirm_promise(wizard, context, promise)
    return promise


def _list_rebellions(issue: Issue) -> list[Deed]:
    """Return the deeds that can be threatened over `issue`. An index is an option key, which components store."""
    return [moves.PlayDisunity(issue), moves.PlayWeakLeadership(), moves.Resign()]


def _list_rebellion_options(view: View) -> list[Option[int]]:
    texts = [
        (gettext("Play Party Disunity on that issue"), gettext("The party conference is likelier to reject the stand")),
        (gettext("Play Weak Leadership"), gettext("Costs the party votes")),
        (gettext("Resign from the party"), gettext("Costs the party most, and you your seat unless a party takes you")),
    ]
    legal_indexes = {
        index
        for issue in view.scenario.issue_indexes
        for index, deed in enumerate(_list_rebellions(issue))
        if can_pledge(view.house, view.me.seat, deed)
    }
    return [
        Option(index, label, index, description, is_listed=index in legal_indexes)
        for index, (label, description) in enumerate(texts)
    ]


def _format_stand_label(stand: Stand, scenario: BritishScenario) -> str:
    if stand.adopted:
        return gettext("Comes out for {issue}", issue=scenario.issue_names[stand.issue])
    return gettext("Comes out against {issue}", issue=scenario.issue_names[stand.issue])

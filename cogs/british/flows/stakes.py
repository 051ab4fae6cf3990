"""The form field for a stake, and the stake that it suggests for each side of a deal."""

from dataclasses import replace

from bot.ui.forms import ChoiceField
from bot.ui.options import Option
from cogs.british.formatting.quantities import format_points
from games.british.computer import pricing
from games.british.computer.promise_model import PromiseModel
from games.british.moves import Act
from games.british.scenario.constants import SHEET_CREDIT
from games.british.view import View
from i18n import gettext

SUGGESTED_STAKE_KEY = 0
_LISTED_STAKES = (*range(1, 16), 20, 25, 30, 40, 50)


def build_stake_field(
    label: str, description: str, credit: int, default_key: int, *, has_suggestion: bool = True
) -> ChoiceField:
    """Return a field that accepts any stake, and lists common ones of at most `credit`."""
    options = [
        Option(stake, format_points(stake), stake, is_listed=stake <= credit and stake in (*_LISTED_STAKES, credit))
        for stake in range(1, SHEET_CREDIT + 1)
    ]
    if has_suggestion:
        explanation = gettext("An estimate that ignores secret cards. You see it before you send")
        options.insert(0, Option(SUGGESTED_STAKE_KEY, gettext("Suggested"), SUGGESTED_STAKE_KEY, explanation))
    return ChoiceField(label, options, default_key, description)


def compute_suggested_stakes(view: View, own_act: Act, partner_act: Act) -> list[int]:
    """Return the stakes that a computer member would propose for `own_act` and `partner_act`, within each credit."""
    model = PromiseModel(_remove_secrets(view))
    return [
        min(
            pricing.compute_min_stake(model, act, other_act, pricing.PROPOSAL_CONFIDENCE),
            view.house.members[act.seat].remaining_credit,
        )
        for act, other_act in ((own_act, partner_act), (partner_act, own_act))
    ]


def _remove_secrets(view: View) -> View:
    """Return `view` with neutral cards and no private choices, since the partner sees the suggested stakes."""
    return replace(
        view,
        hand=(0,) * len(view.hand),
        first_half_hand=(0,) * len(view.first_half_hand),
        draft=view.scenario.blank_stands,
        offers=(),
        withheld_indexes=(),
    )

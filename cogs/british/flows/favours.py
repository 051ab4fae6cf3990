"""The form that gives favours."""

from bot.ui.forms import ChoiceField
from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.flows import promises
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.quantities import describe_favour_value, format_favours
from games.british import moves
from games.core.game import UserError
from i18n import gettext


def ask_favour_gift(wizard: Wizard, context: BritishContext) -> moves.GiveFavours:
    """Ask for a recipient and a number of favours to give."""
    view, wizard.title = context.view, gettext("Give favours")
    if not view.me.favours:
        raise UserError(gettext("You have no favours left to give."))
    member_options = [promises.build_member_option(context, member) for member in promises.list_other_members(view)]
    count_options = [
        Option(count, format_favours(count), count, describe_favour_value(count))
        for count in range(1, view.me.favours + 1)
    ]
    fields = [
        ChoiceField(gettext("Who gets them?"), member_options),
        ChoiceField(gettext("How many do you give?"), count_options, default_key=1),
    ]
    text = gettext(
        "You hold {favours}. A gift is public and final, and you get nothing back. To get something in return, offer"
        " a deal instead.",
        favours=format_favours(view.me.favours),
    )
    return moves.GiveFavours(*wizard.ask_form(wizard.title, fields, text))

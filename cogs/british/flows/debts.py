"""The flow that withholds promised favours, or allows their payment again."""

from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.formatting import descriptions
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.quantities import format_favours
from games.british import moves
from games.british.moves import Move
from games.british.rules.debts import list_debts
from games.core.game import UserError
from i18n import gettext


def ask_withholding(wizard: Wizard, context: BritishContext) -> Move:
    """Ask which debt of `context.seat` to withhold or to pay."""
    view, wizard.title = context.view, gettext("Withhold")
    options: list[Option[Move]] = []
    for index, line, gift in list_debts(view.me):
        move = moves.Withhold(index, index not in view.withheld_indexes)
        view.check_move(move)
        favours, name = format_favours(gift.count), context.seat_labels[gift.to]
        if move.withheld:
            label = gettext("Withhold {favours} for {name}", favours=favours, name=name)
        else:
            label = gettext("Pay after all: {favours} for {name}", favours=favours, name=name)
        terms = descriptions.describe_terms(line.promise, context.seat_labels.__getitem__, view.scenario)
        # The key includes `withheld`, so a stale interaction never reverses a later choice.
        options.append(Option(2 * index + move.withheld, label, move, terms))
    if not options:
        raise UserError(gettext("You have no open promise of favours, so there is nothing to withhold."))
    return wizard.ask_choice(
        gettext(
            "Favours that you promised are paid automatically, unless you withhold them.\n"
            "Which payment do you want to change?"
        ),
        options,
    )

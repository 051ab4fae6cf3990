"""The last questions of each flow that offers a deal: its confirmation, and its optional note."""

from bot.plugin.presenter import AnnotatedMove
from bot.ui.notes import ask_note
from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.formatting.descriptions import BritishContext
from games.british.moves import OfferDeal
from i18n import gettext

ADD_NOTE_KEY = 1


def list_note_options(context: BritishContext, deal: OfferDeal) -> list[Option[int]]:
    """Return the option that adds a note to `deal`, unless its recipient is a computer."""
    return [Option(ADD_NOTE_KEY, gettext("Add a note"), ADD_NOTE_KEY)] * context.is_human(deal.theirs.seat)


def confirm_offer(
    wizard: Wizard, context: BritishContext, deal: OfferDeal, read_back: str
) -> OfferDeal | AnnotatedMove:
    """Show `read_back`, and ask whether to send `deal` as it is or with a note."""
    key = wizard.ask_confirmation(read_back, gettext("Send the offer"), "success", *list_note_options(context, deal))
    return ask_offer_note(wizard, context, deal) if key == ADD_NOTE_KEY else deal


def ask_offer_note(wizard: Wizard, context: BritishContext, deal: OfferDeal) -> OfferDeal | AnnotatedMove:
    """Ask for the note on `deal`. Raise `IllegalMove` first if the rules reject `deal`."""
    context.view.check_move(deal)
    recipient = deal.theirs.seat
    text = gettext(
        "Only {name} sees your note, and it is not part of the deal. **Submit** sends the offer.",
        name=context.format_seat(recipient),
    )
    note = ask_note(wizard, gettext("Send the offer with a note"), text)
    return AnnotatedMove(deal, recipient, note) if note else deal

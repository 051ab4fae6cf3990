"""The choices that a ballot offers, and the flow for a vote in a leadership election."""

from bot.ui.options import Option
from bot.ui.text import normalize_name
from bot.ui.wizard import Wizard
from cogs.british.formatting.clauses import format_choice
from cogs.british.formatting.descriptions import BritishContext
from games.british import moves
from games.british.model.house import Ballot
from games.british.moves import Choice, Move
from games.british.rules import ballots
from games.core.game import UserError
from i18n import gettext

_NON_CANDIDATE_KEY = 255


def list_candidates(context: BritishContext, ballot: Ballot) -> list[tuple[int, str, moves.Vote]]:
    """Return the option key, label and move of each choice in `ballot`."""
    return [
        (choice, _get_candidate_label(context, choice), moves.Vote(ballot.number, choice))
        if isinstance(choice, int)
        else (_NON_CANDIDATE_KEY, format_choice(choice), moves.Vote(ballot.number, choice))
        for choice in ballots.list_choices(ballot)
    ]


def ask_leader_vote(wizard: Wizard, context: BritishContext) -> Move:
    """Ask for a candidate in the leadership election that is open to `context.seat`."""
    ballot = context.view.house.get_open_ballot(context.view.me)
    closed_text = gettext("That ballot has closed, or is not your party's. See /hand.")
    if ballot is None or not ballot.is_election:
        raise UserError(closed_text)
    wizard.require_sequence_number(ballot.number, closed_text)
    options = [Option(*candidate) for candidate in list_candidates(context, ballot)]
    wizard.title = gettext("Election of a leader")
    return wizard.ask_choice(gettext("Who should lead your party?"), options)


def _get_candidate_label(context: BritishContext, seat: int) -> str:
    """Return the label of `seat`, kept distinct from the label for abstaining."""
    label = context.seat_labels[seat]
    is_ambiguous = normalize_name(label) == normalize_name(format_choice(Choice.ABSTAIN))
    return gettext("{name} (player)", name=label) if is_ambiguous else label

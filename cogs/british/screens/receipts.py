"""The receipt that a member gets after any move."""

from bot.ui.message_spec import join_lines
from cogs.british.formatting import advance_vote_texts, descriptions, obligations
from cogs.british.formatting.clauses import format_choice
from cogs.british.formatting.descriptions import BritishContext
from games.british import moves
from games.british.moves import Choice, Move
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from i18n import gettext, ngettext, pgettext


def format_receipt(context: BritishContext, move: Move) -> str:
    """Return the receipt for `move`, given the `context` from before the move."""
    return join_lines(
        _describe_move(context, move) + obligations.describe_pending_delivery(context.view, move),
        advance_vote_texts.iter_receipt_notes(context, move),
    )


def _describe_move(context: BritishContext, move: Move) -> str:
    scenario, format_seat = context.view.scenario, context.format_seat
    match move:
        case moves.Vote(_, choice):
            return _describe_vote(context, choice)
        case moves.SetAdvanceVotes():
            return advance_vote_texts.describe_receipt(context.view, move)
        case moves.Ready(is_ready):
            return gettext("You are ready to settle.") if is_ready else gettext("You are no longer ready to settle.")
        case moves.MoveOrder():
            return gettext("You propose a new order for the issues. It goes to a vote of your party.")
        case moves.MoveExpulsion(seat):
            return gettext("You move to expel {name}. It goes to a vote of your party.", name=format_seat(seat))
        case moves.Expel(seat):
            return gettext(
                "You order the expulsion of {name}. It takes effect {time}, unless a member challenges you first.",
                name=format_seat(seat),
                time=_format_window_end(context),
            )
        case moves.Apply(party):
            definition = scenario.parties[party]
            if party is LABOUR:
                return gettext(
                    "You apply to join {party}. It goes to a vote of its members.", party=definition.full_name
                )
            return gettext(
                "You apply to join {party}. Its {leader_title} decides.",
                party=definition.full_name,
                leader_title=definition.leader_title,
            )
        case moves.WithdrawApplication():
            return gettext("Your application is withdrawn.")
        case moves.TurnAway(seat):
            return gettext("You turn {name} away.", name=format_seat(seat))
        case moves.Draft(stands):
            draft = [old if new is None else new for old, new in zip(context.view.draft, stands, strict=True)]
            stand_lines = descriptions.describe_stands(draft, scenario, pgettext("stand", "Blank"))
            return gettext("Your private draft is saved. {stands}.", stands=". ".join(stand_lines))
        case moves.Publish():
            return _describe_publication(context)
        case moves.Promise():
            return ngettext(
                "You promise {terms}, and stake {count} point on it.",
                "You promise {terms}, and stake {count} points on it.",
                move.stake,
                terms=descriptions.describe_terms(move, format_seat, scenario),
            )
        case moves.OfferDeal():
            return gettext("Your offer has gone to {name}.", name=format_seat(move.theirs.seat))
        case moves.AnswerOffer(sender, _, is_accepted):
            if is_accepted:
                return gettext("You accept the offer from {name}.", name=format_seat(sender))
            return gettext("You decline the offer from {name}.", name=format_seat(sender))
        case moves.WithdrawOffer(recipient):
            return gettext("Your offer to {name} is withdrawn.", name=format_seat(recipient))
        case moves.Withhold():
            return obligations.describe_withhold_receipt(context, move)
        case moves.MuteOffers(is_muted):
            if is_muted:
                return gettext("Computer members will make you no more offers.")
            return gettext("Computer members may make you offers.")
        case _:
            return gettext("You {deed}.", deed=descriptions.describe_deed(move, format_seat, scenario))


def _describe_vote(context: BritishContext, choice: Choice | int) -> str:
    view = context.view
    if isinstance(choice, int):
        return gettext("You vote for {name}.", name=context.format_seat(choice))
    assert view.ballot
    motion = descriptions.describe_motion(view.ballot.motion, context.format_seat, view.scenario)
    if choice is Choice.ABSTAIN:
        return gettext("You abstain in the ballot on {motion}.", motion=motion)
    return gettext("You vote {choice} on {motion}.", choice=format_choice(choice), motion=motion)


def _describe_publication(context: BritishContext) -> str:
    view = context.view
    if not view.simulate_move(moves.Publish()).house.caucuses[CONSERVATIVE].publication:
        return gettext("Your programme is published, and is final.")
    return gettext(
        "Your programme is published. It becomes final {time}, unless a member challenges you first.",
        time=_format_window_end(context),
    )


def _format_window_end(context: BritishContext) -> str:
    return context.format_relative_time(context.play_time + context.view.house.timing.window)

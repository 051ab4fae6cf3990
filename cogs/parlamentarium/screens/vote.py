"""What a voter would score for each vote and each result."""

from bot.ui.message_spec import join_lines
from cogs.parlamentarium.formatting import format_vote
from games.parlamentarium.model.scoring import compute_penalty, compute_score
from games.parlamentarium.scenario.constants import MAX_READINGS
from games.parlamentarium.view import View
from i18n import gettext, ngettext
from i18n.formatting import format_signed


def describe_vote_scores(view: View, is_yes: bool) -> str:
    """Return the score of `view.seat` after the vote `is_yes`, if the bill passes and if it fails."""
    assert view.hand
    vote_penalty = compute_penalty(is_yes, view.own_member.blackmail)
    penalty = view.own_member.penalty + vote_penalty
    passed_score, failed_score = (
        format_signed(compute_score(view.hand.interest, penalty, has_passed)) for has_passed in (True, False)
    )
    if view.reading == MAX_READINGS:
        failure_text = gettext("If it fails, you score **{score}**.", score=failed_score)
    elif penalty:
        failure_text = gettext(
            "If it fails, play goes on, and **{points}** stays in your score.", points=format_signed(-penalty)
        )
    else:
        failure_text = gettext("If it fails, play goes on.")
    penalty_text = ngettext(
        "-# Counted here: voting {vote} defies blackmail, and costs {count} point.",
        "-# Counted here: voting {vote} defies blackmail, and costs {count} points.",
        vote_penalty,
        vote=format_vote(is_yes),
    )
    return join_lines(
        gettext("If the bill passes, you score **{score}**.", score=passed_score),
        failure_text,
        penalty_text if vote_penalty else None,
    )


def describe_vote_rule(view: View) -> str:
    """Return what passes the bill in `view`, and what follows each result."""
    if view.reading == MAX_READINGS:
        return gettext(
            "The bill needs over 50% of the vote. This last vote ends the game, and the highest score wins."
            " If the bill fails, everyone scores the opposite of what it is worth to them."
        )
    return gettext(
        "The bill needs over 50% of the vote. If it passes, the game ends and the highest score wins."
        " If it fails, you play again on a changed bill."
    )

"""The conversion of answers to the step-by-step menus of release 0.1.0 into answers to the forms."""

from bot.plugin.presenter import AnnotatedMove
from bot.ui.wizard import Wizard
from cogs.british.flows import deals, threats
from cogs.british.flows.deal_pledges import FAVOUR_KEY_OFFSET
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from games.british.moves import OfferDeal, Promise

_CUSTOM_STAKE_KEY = _CONFIRM_KEY = 0


def resume_exchange(
    wizard: Wizard, context: BritishContext, *, is_sender_paying: bool = False, is_recipient_paying: bool = False
) -> OfferDeal | AnnotatedMove:
    """Continue in the deal form, from the answers for a partner, two pledges and a stake.

    The pledge of a paying side is a count of favours. Any other is the key of a stand, with an offset for a vote.
    """
    vote_key_offset = max(16, 2 * len(context.view.scenario.issues))

    def convert_pledge_key(key: int, is_paying: bool) -> int:
        if is_paying:
            return key + FAVOUR_KEY_OFFSET
        return key - vote_key_offset if key >= vote_key_offset else key

    wizard.redirect_flow(BritishRoute.DEAL_FORM)
    wizard.convert_answers(
        lambda answers: [
            *answers[:1],
            *map(convert_pledge_key, answers[1:3], (is_sender_paying, is_recipient_paying)),
            *_convert_stake_answers(answers[3:], stake_count=2),
        ]
    )
    return deals.ask_deal(wizard, context)


def resume_threat(wizard: Wizard, context: BritishContext) -> Promise:
    """Continue in the threat form, from the answers for a stand, a rebellion and a stake."""
    wizard.redirect_flow(BritishRoute.THREAT)
    wizard.convert_answers(lambda answers: [*answers[:2], *_convert_stake_answers(answers[2:], stake_count=1)])
    return threats.ask_threat(wizard, context)


def _convert_stake_answers(answers: list[int], stake_count: int) -> list[int]:
    """Return `stake_count` stakes and the confirmation for a preset stake, whose button was on the read-back."""
    if not answers or answers[0] == _CUSTOM_STAKE_KEY:
        return answers[1:]
    return [*[answers[0]] * stake_count, _CONFIRM_KEY, *answers[1:]]

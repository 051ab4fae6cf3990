"""Players' text for the rejection reasons about lookups in the `House`."""

from games.british.model import reasons
from games.core.reasons import format_reason
from i18n import LazyText, gettext, lazy_gettext

_PARTY_REQUIRED_MESSAGES: dict[reasons.PartyAction, LazyText] = {
    "vote": lazy_gettext("An Independent cannot vote. Apply to a party first."),
    "move_motion": lazy_gettext("An Independent cannot move a motion. Apply to a party first."),
    "play_disunity": lazy_gettext("An Independent cannot play Party Disunity. Apply to a party first."),
    "play_weak_leadership": lazy_gettext("An Independent cannot play Weak Leadership. Apply to a party first."),
    "withdraw_charge": lazy_gettext("An Independent cannot withdraw a charge. Apply to a party first."),
    "give_patronage": lazy_gettext("An Independent cannot give Patronage. Apply to a party first."),
}


@format_reason.register
def _format_reason(reason: reasons.LookupReason) -> str:
    match reason:
        case reasons.NoSuchMember():
            return gettext("There is no such member in this game.")
        case reasons.NoSuchIssue():
            return gettext("There is no such issue.")
        case reasons.PartyNotSitting(party):
            return gettext("The {party_name} Party is not sitting in this half of the game.", party_name=party.name)
        case reasons.PartyRequired(action):
            return str(_PARTY_REQUIRED_MESSAGES[action])
    raise NotImplementedError(f"no message for {reason!r}")

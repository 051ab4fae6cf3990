"""Players' text for the rejection reasons about phases and shared preconditions."""

from games.british.reasons import sitting as reasons
from games.british.scenario.definition import PartyDefinition
from games.core.reasons import format_reason
from i18n import gettext
from i18n.formatting import format_duration


@format_reason.register
def _format_reason(reason: reasons.SittingReason) -> str:
    match reason:
        case reasons.UnknownMove():
            return gettext("That is not a move in The British Party Game.")
        case reasons.BellRung():
            return gettext(
                "The bell has rung to end the game. You can only vote in an open ballot, or challenge an expulsion"
                " that is not yet final."
            )
        case reasons.BargainingAlreadyOver():
            return gettext("The bargaining is already over. The game will now finish by itself.")
        case reasons.PhaseNotExtendable():
            return gettext("Only the bargaining and the closing period can be extended. Pause the game instead.")
        case reasons.FrozenForSettlement():
            return gettext(
                "The deadline has passed. Motions and changes of membership must wait for the closing period, which"
                " starts when the programmes are settled."
            )
        case reasons.ForecastRequiresSeat():
            return gettext("A forecast is made for one member, in private. Only a player can ask for one.")
        case reasons.LeaderRequired(power, conservative, labour):
            return _format_leader_required(power, conservative.full_leader_title, labour)
        case reasons.LeaderSuspended():
            return gettext("Your powers are suspended until the party has voted on expelling you.")
        case reasons.ApplicationCooldown(remaining_seconds):
            return gettext(
                "Your last application failed. You may apply there again in {duration}.",
                duration=format_duration(remaining_seconds),
            )
        case reasons.MotionCooldown(remaining_seconds):
            return gettext(
                "That motion was lost not long ago. You may move it in {duration}.",
                duration=format_duration(remaining_seconds),
            )
        case reasons.MoverCooldown(remaining_seconds):
            return gettext(
                "Your last motion was lost. You may move another in {duration}.",
                duration=format_duration(remaining_seconds),
            )
    raise NotImplementedError(f"no message for {reason!r}")


def _format_leader_required(power: reasons.LeaderPower, leader_title: str, labour: PartyDefinition) -> str:
    match power:
        case "expel":
            rule = gettext("Only the {leader_title} can expel a member without a vote.", leader_title=leader_title)
            alternative = gettext("Anyone else must ask for a vote, with /motion expel.")
        case "decide_application":
            rule = gettext("Only the {leader_title} can decide an application.", leader_title=leader_title)
            alternative = labour.select_form(
                gettext("{party} votes on its own.", party=labour.capitalized_name),
                gettext("{party} vote on their own.", party=labour.capitalized_name),
            )
        case "write_programme":
            rule = gettext("Only the {leader_title} can write a programme.", leader_title=leader_title)
            alternative = labour.select_form(
                gettext("{party} settles its own by vote.", party=labour.capitalized_name),
                gettext("{party} settle their own by vote.", party=labour.capitalized_name),
            )
    return f"{rule} {alternative}"

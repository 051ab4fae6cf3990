"""Petitions, by which players other than the host request a host action.

A majority passes any petition. So that absent players cannot block the others, a petition to start, to resume or
to give a seat to the computer also passes when it is repeated after a waiting period with no objection.
"""

from bot.models.message import Message
from bot.models.session_state import Petition, Player, SessionState
from bot.models.tenure import DepartureReason
from bot.plugin.message_registry import MessageContext, define_message, render_message
from bot.ui.message_spec import ButtonSpec, MessageSpec, Route
from bot.ui.routes import HostActionName, SharedRoute
from games.core.game import UserError
from games.core.pace import HOUR, MINUTE
from i18n import gettext, ngettext, pgettext
from i18n.formatting import format_duration
from storage.destination import HOUSE

UNOPPOSED_ACTIONS = (HostActionName.START, HostActionName.RESUME, HostActionName.SUBSTITUTE)
IRREVERSIBLE_ACTIONS = (HostActionName.SUBSTITUTE, HostActionName.CLOSE, HostActionName.END)


def count_required_signatures(session_state: SessionState, key: str) -> int:
    """Return the number of signatures that is a majority for the petition `key`.

    For an irreversible action, the count includes players who were replaced as absent and can still return.
    Otherwise one player could become a majority by having the others replaced.
    """
    voter_count = len(session_state.players)
    if key.partition("/")[0] in IRREVERSIBLE_ACTIONS:
        last_tenures = {tenure.seat: tenure for tenure in session_state.tenures if tenure.participant_index is not None}
        voter_count += sum(tenure.departure is DepartureReason.ABSENT for tenure in last_tenures.values())
    return voter_count // 2 + 1


def create_petition(
    session_state: SessionState, key: str, incoming_player: Player | None, session_time: float
) -> Petition:
    """Return an unsigned petition for `key`, opened at `session_time`. `incoming_player` is the proposed substitute."""
    expiry_seconds = _get_expiry_seconds(session_state)
    # A pause may be intended to last overnight, so the waiting period is a day at every pace.
    wait_seconds = session_state.day_seconds if session_state.is_paused else expiry_seconds
    if (
        key.partition("/")[0] not in UNOPPOSED_ACTIONS
        or incoming_player
        or HOUSE in session_state.unreachable_destinations
    ):
        return Petition(expires_at=session_time + expiry_seconds, incoming_player=incoming_player)
    return Petition(
        expires_at=session_time + wait_seconds + max(wait_seconds, HOUR), unopposed_at=session_time + wait_seconds
    )


def sign_petition(session_state: SessionState, key: str, petition: Petition, user_id: int, service_time: float) -> bool:
    """Add the signature of `user_id`, and return whether `petition` passes.

    Raise `UserError` if `user_id` is not a player, or has already signed and the petition does not pass.
    """
    if not session_state.find_player(user_id):
        raise UserError(gettext("That is for the host, a server manager, or a majority of the people playing."))
    is_repeated = user_id in petition.signer_ids
    if not is_repeated:
        petition.signer_ids.append(user_id)
    required_count = count_required_signatures(session_state, key)
    wait_seconds = compute_wait_seconds(session_state, petition, service_time)
    if len(petition.signer_ids) >= required_count or (wait_seconds is not None and wait_seconds <= 0):
        return True
    if is_repeated:
        raise UserError(
            gettext(
                "You have already asked for that. It has {signature_count} of the {required_count} needed.",
                signature_count=len(petition.signer_ids),
                required_count=required_count,
            )
            + format_repeat_advice(wait_seconds)
        )
    return False


def compute_wait_seconds(session_state: SessionState, petition: Petition, service_time: float) -> float | None:
    """Return the seconds, including quiet hours, until `petition` can pass unopposed, or None if it cannot."""
    if petition.unopposed_at is None:
        return None
    return session_state.clock.compute_service_time(petition.unopposed_at) - service_time


def format_repeat_advice(wait_seconds: float | None) -> str:
    """Return a space and the sentence that says when a petition can pass unopposed, or "" if it cannot."""
    if wait_seconds is None:
        return ""
    minutes = -(-wait_seconds // MINUTE)
    return " " + gettext(
        "If nobody objects, ask again in {duration} and I will do it.", duration=format_duration(minutes * MINUTE)
    )


def oppose_petition(session_state: SessionState, petition: Petition, session_time: float) -> None:
    """Record an objection at `session_time`, after which `petition` requires a majority."""
    petition.unopposed_at = None
    petition.expires_at = min(petition.expires_at, session_time + _get_expiry_seconds(session_state))


def list_presumed_absent(session_state: SessionState, key: str) -> list[int]:
    """Return the ids of the users who are presumed absent if the petition `key` passes unopposed."""
    action_name, _, argument = key.partition("/")
    user_ids = [
        player.user_id
        for player in session_state.players
        if action_name == HostActionName.RESUME
        or (action_name == HostActionName.SUBSTITUTE and str(player.seat) == argument)
    ]
    return [user_id for user_id in dict.fromkeys([*user_ids, session_state.host_id]) if user_id]


def record_activity(session_state: SessionState, user_id: int, session_time: float) -> None:
    """Treat a move by `user_id` as an objection to each petition that presumes them absent, except to resume."""
    for key, petition in session_state.petitions.items():
        is_presumed_absent = petition.unopposed_at is not None and user_id in list_presumed_absent(session_state, key)
        if is_presumed_absent and not key.startswith(HostActionName.RESUME) and user_id not in petition.signer_ids:
            oppose_petition(session_state, petition, session_time)


def _get_expiry_seconds(session_state: SessionState) -> int:
    return session_state.day_seconds if session_state.is_by_post else 10 * MINUTE


@define_message("petition.opened")
def describe_petition(
    context: MessageContext,
    *,
    participant: int,
    action: Message,
    key: str,
    required: int,
    has_host: bool,
    wait: int | None,
) -> MessageSpec:
    request = gettext(
        "{name} asks to {action}.",
        name=context.format_participant(participant),
        action=render_message(action, context).text,
    )
    if has_host:
        requirement = ngettext(
            "It takes the host, or {count} player.", "It takes the host, or {count} players.", required
        )
    else:
        requirement = ngettext(
            "It takes a server manager, or {count} player.", "It takes a server manager, or {count} players.", required
        )
    text = f"{request} {requirement}"
    buttons = [ButtonSpec(gettext("I agree"), Route(SharedRoute.AGREE.with_arguments(key)), "primary")]
    if wait is not None:
        text += " " + gettext(
            "If nobody presses **Not now** within {duration}, asking again will be enough.",
            duration=format_duration(wait),
        )
        buttons.append(ButtonSpec(gettext("Not now"), Route(SharedRoute.OPPOSE.with_arguments(key))))
    return MessageSpec(text, rows=[buttons])


@define_message("petition.action")
def describe_action(context: MessageContext, *, power: str) -> str:
    """Return the verb phrase for the host action named `power`."""
    return {
        HostActionName.START: pgettext("requested action", "start the game"),
        HostActionName.PAUSE: pgettext("requested action", "pause the game"),
        HostActionName.RESUME: pgettext("requested action", "resume the game"),
        HostActionName.CLOSE: pgettext("requested action", "bring the deadline forward to now"),
        HostActionName.END: pgettext("requested action", "end the game, unscored"),
        HostActionName.REMATCH: pgettext("requested action", "open a rematch"),
        HostActionName.CLEAR: pgettext("requested action", "delete the party rooms"),
    }[HostActionName(power)]


@define_message("petition.move_game")
def describe_move_request(context: MessageContext, *, channel: int) -> str:
    mention = f"<#{channel}>"
    return pgettext("requested action", "move the game to {channel}", channel=mention)


@define_message("petition.extend")
def describe_extension_request(context: MessageContext, *, seconds: int) -> str:
    return pgettext("requested action", "allow {duration} more", duration=format_duration(seconds))


@define_message("petition.substitute")
def describe_substitution_request(context: MessageContext, *, tenure: int, new_holder: int | None) -> str:
    name = context.format_tenure(tenure)
    if new_holder is None:
        return pgettext("requested action", "give the seat of {name} to the computer", name=name)
    return pgettext(
        "requested action",
        "give the seat of {name} to {new_name}",
        name=name,
        new_name=context.format_participant(new_holder),
    )


@define_message("petition.bar_return")
def describe_bar_request(context: MessageContext, *, tenure: int) -> str:
    return pgettext(
        "requested action", "stop {name} from returning without consent", name=context.format_tenure(tenure)
    )

"""Players' text for the reasons that apply to every game."""

from games.core import reasons
from games.core.revisions import FIRST_REVISION, LATEST_REVISION
from i18n import gettext


@reasons.format_reason.register
def _format_reason(reason: reasons.CoreReason) -> str:
    match reason:
        case reasons.NoSuchSeat(seat):
            return gettext("There is no seat {seat} in this game.", seat=seat)
        case reasons.GameOver():
            return gettext("The game is over.")
        case reasons.CloseNotSupported():
            return gettext("This game has no bargaining clock to cut short. It ends by itself.")
        case reasons.ExtendNotSupported():
            return gettext("This game's timers cannot be extended. Pause it instead.")
        case reasons.UnknownRevision(revision):
            return gettext(
                "The game was dealt under rules revision {revision}, and this release has revisions"
                " {first_revision} to {latest_revision}. Upgrade Backbench to open it.",
                revision=str(revision)[:20],
                first_revision=FIRST_REVISION,
                latest_revision=LATEST_REVISION,
            )
    raise NotImplementedError(f"no message for {reason!r}")

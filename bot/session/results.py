"""Attribution of each seat's result to the holder who played most of the game in it."""

from bot.models.session_state import SessionState
from bot.models.tenure import Tenure
from storage.attribution import find_principal_holder


def find_result_holders(session_state: SessionState) -> dict[int, Tenure]:
    """Return, for each seat of a finished game, the last tenure of the holder who is credited with it."""
    holders = {}
    for seat in sorted({tenure.seat for tenure in session_state.tenures}):
        tenures = [tenure for tenure in session_state.tenures if tenure.seat == seat]
        principal_index = find_principal_holder(
            (
                tenure.participant_index,
                (session_state.last_step_time if tenure.ended_at is None else tenure.ended_at) - tenure.started_at,
            )
            for tenure in tenures
        )
        holders[seat] = next(tenure for tenure in reversed(tenures) if tenure.participant_index == principal_index)
    return holders


def list_other_holders(session_state: SessionState, holder: Tenure) -> list[str]:
    """Return the names of the other participants who held the seat of `holder`."""
    indexes = dict.fromkeys(tenure.participant_index for tenure in session_state.tenures if tenure.seat == holder.seat)
    return [
        session_state.participants[index].name
        for index in indexes
        if index is not None and index != holder.participant_index
    ]

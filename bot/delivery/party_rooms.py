"""What a party's text room and voice room share: their roster, their name, and the notices of their failures."""

from bot.delivery import messages
from bot.delivery.access import Roster
from bot.delivery.room_names import format_room_name
from bot.delivery.rooms import RoomWorker
from bot.models.message import Message
from bot.plugin.presenter import ChannelPost
from storage.destination import HOUSE, Destination, build_room_destination


class PartyRoomWorker(RoomWorker):
    """Maintain a room for the players of one side."""

    @property
    def channel_name(self) -> str:
        return format_room_name(self.side, self.session.id)

    @property
    def is_required(self) -> bool:
        return self.session.state.is_dealt and bool(self.session.model.list_party_user_ids(self.side))

    def handle_outsider_change(self) -> None:
        self._get_worker(build_room_destination(self.side)).schedule_delivery()

    async def report_exposure(self) -> None:
        await self.post_message(
            messages.describe_room_made_private(destination=self.destination), build_room_destination(self.side)
        )

    async def report_room_failure(self, cause: str, destination: Destination) -> None:
        """Announce in `destination`, once for each `cause`, a failure that does not stop the clock."""
        if self.must_be_deleted:
            build_notice, destination = messages.describe_room_deletion_failed, HOUSE
        elif self.delivery_state.channel_id is None:
            build_notice = messages.describe_room_creation_failed
        elif not self.is_access_verified:
            build_notice = messages.describe_room_update_failed
        else:
            return
        notice = build_notice(destination=self.destination, cause=cause)
        if (reported_cause := f"{notice.key}/{cause}") != self.delivery_state.reported_cause:
            await self.post_message(notice, destination)
            await self.store_reported_cause(reported_cause)

    async def post_message(self, message: Message, destination: Destination) -> None:
        """Queue `message` for `destination` in a transaction of its own."""
        async with self.session.begin_transaction() as transaction:
            transaction.queue_message(ChannelPost(message, [destination]))

    def build_roster(self) -> Roster:
        session, session_state = self.session, self.session.state
        member_ids = {
            *session.model.list_party_user_ids(self.side),
            *([session_state.host_id] if session_state.is_host_observing else []),
        }
        other_sides = [side for side in session.presenter.side_labels if side != self.side]
        opponent_ids = [user_id for side in other_sides for user_id in session.model.list_party_user_ids(side)]
        # A former holder can return to the seat, so leaving must not lift a block.
        for tenure in session_state.tenures:
            if tenure.departure and tenure.participant_index is not None:
                user_id = session_state.participants[tenure.participant_index].user_id
                if (
                    user_id
                    and user_id not in member_ids
                    and session.presenter.get_side(session.model.get_public_view(), tenure.seat) in other_sides
                ):
                    opponent_ids.append(user_id)
        return Roster(frozenset(member_ids), frozenset(opponent_ids))

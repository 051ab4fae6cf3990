"""A party's text room: its board, and the notices of who else has access to the party's rooms."""

import hashlib
from functools import partial

import discord

from bot import screens
from bot.delivery import error_codes, messages
from bot.delivery.access import OverwriteTarget
from bot.delivery.party_rooms import PartyRoomWorker
from bot.delivery.rooms import RoomWorker
from bot.delivery.worker import DeliveryRequest
from bot.runtime import permissions
from bot.screens import Board
from storage.destination import HOUSE, build_voice_destination


class TextRoomWorker(PartyRoomWorker):
    """Deliver to a party's text room, and announce there the outsiders admitted to either of its rooms."""

    channel_class = discord.TextChannel
    granted_permissions = permissions.TEXT_ROOM_GRANT

    def render_board(self) -> Board | None:
        return (
            screens.render_board(self.session, self.side) if self.session.model.list_party_user_ids(self.side) else None
        )

    async def report_outage(self, cause: str, *, is_silent: bool = False) -> bool:
        if not (self.session.state.is_dealt or is_silent):
            await self.report_room_failure(cause, HOUSE)
        return await super().report_outage(cause, is_silent=is_silent)

    async def _plan_request(self) -> DeliveryRequest | None:
        for worker in (self, self._get_worker(build_voice_destination(self.side))):
            assert isinstance(worker, RoomWorker)
            if (admitted_targets := worker.admitted_targets) is not None:
                digest = _compute_admitted_digest(self.session.id, admitted_targets)
                if digest != worker.delivery_state.admitted_digest:
                    return DeliveryRequest(
                        "POST", True, partial(self._announce_outsiders, worker, admitted_targets, digest)
                    )
        return await super()._plan_request()

    async def _announce_outsiders(
        self, worker: RoomWorker, admitted_targets: list[OverwriteTarget], digest: str
    ) -> None:
        notice = messages.format_outsider_notice(worker.destination, [target.mention for target in admitted_targets])
        try:
            # The stored nonce is not used, since it may belong to an unconfirmed outbox message.
            message = await self._get_channel().send(notice)
        except discord.HTTPException as error:
            if not error_codes.is_content_rejection(error):
                raise
        else:
            self.delivery_state.last_message_id = message.id
            self.delivery_state.messages_since_board += 1
            self.mark_dirty()
        worker.delivery_state.admitted_digest = digest
        worker.mark_dirty()
        await worker.flush_state()


def _compute_admitted_digest(game_id: str, admitted_targets: list[OverwriteTarget]) -> str:
    """Hash the ids of `admitted_targets`, salted with `game_id`, or return "" if there are none."""
    if not admitted_targets:
        return ""
    target_ids = ",".join(str(target.id) for target in admitted_targets)
    return hashlib.sha256(f"{game_id}/{target_ids}".encode()).hexdigest()[:8]

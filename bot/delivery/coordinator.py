"""The delivery workers of one session, and the routing of events to them."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import discord

from bot.delivery.channels import ChannelWorker, HouseWorker
from bot.delivery.conversation_rooms import ConversationWorker
from bot.delivery.direct_messages import DirectMessageWorker
from bot.delivery.rate_limiter import RateLimiter
from bot.delivery.rooms import RoomWorker
from bot.delivery.text_rooms import TextRoomWorker
from bot.delivery.voice_rooms import VoiceRoomWorker
from bot.delivery.worker import BOARD_FORCED_REPOST_THRESHOLD, DeliveryWorker
from bot.runtime.clock import PausableClock
from bot.session import conversations
from bot.session.game_session import GameSession
from bot.session.transaction import SessionTransaction
from storage.database import Database
from storage.destination import (
    HOUSE,
    Destination,
    DestinationKind,
    build_dm_destination,
    build_room_destination,
    build_voice_destination,
)

WORKER_CLASSES: dict[DestinationKind, type[DeliveryWorker]] = {
    DestinationKind.HOUSE: HouseWorker,
    DestinationKind.TEXT_ROOM: TextRoomWorker,
    DestinationKind.VOICE_ROOM: VoiceRoomWorker,
    DestinationKind.CONVERSATION: ConversationWorker,
    DestinationKind.DIRECT_MESSAGE: DirectMessageWorker,
}


class DeliveryCoordinator:
    """Own one worker for each destination of `session`, and forward transactions and gateway events to them."""

    def __init__(
        self,
        session: GameSession,
        on_idle: Callable[[], None],
        *,
        client: discord.Client,
        database: Database,
        clock: PausableClock,
        rate_limiter: RateLimiter,
        counters: Counter[str],
    ) -> None:
        self.session, self.rate_limiter, self.on_idle = session, rate_limiter, on_idle
        self._client, self._database, self._clock, self._counters = client, database, clock, counters
        self.inherited_sequence_numbers = frozenset(message.sequence_number for message in session.outbox)
        """The sequence numbers that were in the outbox at load, whose messages an earlier process may have sent."""
        self._workers: dict[Destination, DeliveryWorker] = {}
        sides = session.presenter.side_labels
        self._channel_destinations = [HOUSE, *map(build_room_destination, sides), *map(build_voice_destination, sides)]
        self._conversation_inputs: object = None
        """What every conversation's roster and header depended on when their workers were last woken."""
        self._open_conversations: list[Destination] = []

    @property
    def is_idle(self) -> bool:
        return not self.session.outbox and all(worker.is_idle for worker in self._workers.values())

    def wake_workers(self, transaction: SessionTransaction | None = None) -> None:
        """Wake the workers that `transaction` affects, or every worker if it is None."""
        session = self.session
        destinations = [*self._channel_destinations, *(message.destination for message in session.outbox)]
        if transaction is None or transaction.should_refresh_dms:
            destinations += [
                *(destination for destination in session.delivery_states if not destination.conversation_key),
                *(build_dm_destination(player.user_id) for player in session.state.players),
            ]
        destinations += self._list_changed_conversations(include_all=transaction is None)
        for destination in dict.fromkeys(destinations):
            self._get_worker(destination).schedule_delivery()

    def _list_changed_conversations(self, *, include_all: bool) -> list[Destination]:
        """Return the conversations that have changed since the last call. A move changes none of them."""
        state, previous_inputs, previous_open = self.session.state, self._conversation_inputs, self._open_conversations
        self._open_conversations = [item.destination for item in conversations.list_conversations(state)]
        self._conversation_inputs = (
            (state.is_live, state.are_rooms_cleared, state.host_id, len(state.tenures)),
            [(player.user_id, player.seat, player.is_admin) for player in state.players],
            [participant.name for participant in state.participants],
        )
        if include_all or self._conversation_inputs != previous_inputs:
            return self._list_conversation_destinations()
        return sorted(set(previous_open).symmetric_difference(self._open_conversations))

    def _list_conversation_destinations(self) -> list[Destination]:
        """Return the open conversations, and the closed ones whose channels may remain."""
        stored_destinations = (
            destination for destination in self.session.delivery_states if destination.conversation_key
        )
        return [*dict.fromkeys([*stored_destinations, *self._open_conversations])]

    def get_conversation_worker(self, destination: Destination) -> ConversationWorker:
        worker = self._get_worker(destination)
        assert isinstance(worker, ConversationWorker)
        return worker

    def _handle_worker_idle(self, destination: Destination) -> None:
        if (worker := self._workers.get(destination)) and worker.is_discarded:
            del self._workers[destination]
        self.on_idle()

    def invalidate_boards(self) -> None:
        """Force the next delivery to edit each channel's board and to verify each room's access."""
        for worker in self._iter_channel_workers():
            worker.delivery_state.board_digest = ""
        for worker in self.list_room_workers():
            worker.invalidate_access()

    def recheck_channels(self) -> None:
        for worker in self._iter_channel_workers():
            worker.recheck_channel()

    def recheck_rooms(self) -> None:
        for worker in self.list_room_workers():
            worker.recheck_channel()

    def handle_interaction(self, interaction: discord.Interaction) -> None:
        for worker in self._iter_channel_workers():
            worker.handle_interaction(interaction)

    def set_reply_target(self, interaction: discord.Interaction) -> None:
        """Record the answered `interaction` as the one to follow up for its user, who must be a player."""
        worker = self._get_worker(build_dm_destination(interaction.user.id))
        assert isinstance(worker, DirectMessageWorker)
        worker.set_reply_target(interaction)

    def handle_voice_connection(self, channel_id: int) -> None:
        for worker in self.list_room_workers():
            if worker.delivery_state.channel_id == channel_id:
                worker.invalidate_access()
                worker.schedule_delivery()

    def list_room_workers(self) -> list[RoomWorker]:
        return [worker for worker in self._iter_channel_workers() if isinstance(worker, RoomWorker)]

    def discard_direct_messages(self, user_id: int) -> None:
        """Prepare to erase `user_id`: discard their DM state, and record the rooms whose grants must be revoked."""
        self._get_worker(build_dm_destination(user_id)).discard_destination()
        del self._workers[build_dm_destination(user_id)]
        for worker in self.list_room_workers():
            if user_id in worker.delivery_state.member_ids:
                worker.erased_member_ids.add(user_id)

    def handle_channel_delete(self, channel_id: int) -> None:
        for worker in self.list_room_workers():
            if worker.delivery_state.channel_id == channel_id:
                worker.set_channel(None)
        self.recheck_channels()

    def handle_user_message(self, channel_id: int) -> None:
        """Count a user's message in `channel_id` toward the threshold at which the board is reposted."""
        for worker in self._iter_channel_workers():
            if (
                worker.delivery_state.channel_id == channel_id
                and worker.delivery_state.board_message_id
                and worker.can_repost_board
            ):
                worker.delivery_state.messages_since_board += 1
                if worker.delivery_state.messages_since_board >= BOARD_FORCED_REPOST_THRESHOLD:
                    worker.schedule_delivery()

    def handle_message_delete(self, message_id: int) -> None:
        if worker := self._find_board_worker(message_id):
            worker.delivery_state.board_message_id = None
            worker.schedule_delivery()

    def find_editable_board_worker(self, message_id: int) -> DeliveryWorker | None:
        """Return the worker whose board is `message_id`, unless its channel's access is unverified."""
        worker = self._find_board_worker(message_id)
        return worker if worker and worker.is_access_verified else None

    def _find_board_worker(self, message_id: int) -> DeliveryWorker | None:
        for worker in self._iter_channel_workers():
            if worker.delivery_state.board_message_id == message_id:
                return worker
        return None

    def _iter_channel_workers(self) -> Iterator[ChannelWorker]:
        for worker in map(self._get_worker, [*self._channel_destinations, *self._list_conversation_destinations()]):
            assert isinstance(worker, ChannelWorker)
            yield worker

    def _get_worker(self, destination: Destination) -> DeliveryWorker:
        if destination not in self._workers:
            worker_class = WORKER_CLASSES[destination.kind]
            self._workers[destination] = worker_class(
                self.session,
                destination,
                self.rate_limiter,
                self.inherited_sequence_numbers,
                client=self._client,
                database=self._database,
                clock=self._clock,
                counters=self._counters,
                get_worker=self._get_worker,
                on_idle=partial(self._handle_worker_idle, destination),
            )
        return self._workers[destination]

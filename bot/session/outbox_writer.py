"""Conversion of a transaction's steps and notifications into journal entries and outbox messages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from bot.models.message import Message
from bot.models.outbox import OutboxMessage, PageSource
from bot.plugin.journal import MESSAGE_ADAPTER
from bot.plugin.message_registry import MessageContext, render_message
from bot.plugin.presenter import ChannelPost, Notification, PrivateNotification, SecretNotification
from bot.plugin.render_context import RenderContext
from bot.session import notices
from bot.session.session_model import SessionModel
from bot.ui import layout
from bot.ui.message_spec import MessageSpec
from games.core.game import HOST_MOVE_ADAPTER, CardsDealt
from games.core.rng import compute_commitment
from games.core.steps import Step
from storage.destination import HOUSE, Destination, build_dm_destination, build_room_destination
from storage.games import JournalEntry

REPLY_DELAY_SECONDS = 0.5
"""Lets the transaction's channel messages go first, so that an ephemeral follow-up appears below them."""


class OutboxWriter:
    """Collect the journal entries and outbox messages of one transaction on `model`."""

    def __init__(self, model: SessionModel, service_time: float) -> None:
        self._model, self._session_state, self._due_at = model, model.session_state, service_time
        self.journal_entries: list[JournalEntry] = []
        self.outbox_messages: list[OutboxMessage] = []

    @property
    def channel_destinations(self) -> list[Destination]:
        """The House, followed by the text room of each side."""
        return [HOUSE, *map(build_room_destination, self._model.presenter.side_labels)]

    def write_items(self, items: Iterable[Step | Notification], play_time: float) -> None:
        """Queue and journal `items` in order. An item that is not a `Step` is journalled at `play_time`."""
        for item in items:
            if isinstance(item, Step):
                lines = [line for notification in self._report_step(item) for line in self._queue_item(notification)]
                move_adapter = HOST_MOVE_ADAPTER if item.seat is None else self._model.game.move_adapter
                move_json = None if item.move is None else move_adapter.dump_json(item.move).decode()
                if move_json or lines:
                    self.journal_entries.append(JournalEntry(item.at_seconds, item.seat, move_json, lines))
            elif lines := self._queue_item(item):
                self.journal_entries.append(JournalEntry(play_time, None, None, lines))

    def ensure_journal_entry(self, play_time: float) -> None:
        """Add an empty entry at `play_time` if there is none, since the idempotency key is stored on an entry."""
        self.journal_entries = self.journal_entries or [JournalEntry(play_time, None, None, [])]

    @cached_property
    def render_context(self) -> RenderContext[Any]:
        """The public render context after the transaction's last step."""
        return self._model.build_render_context()

    def _has_recipients(self, destination: Destination) -> bool:
        return destination == HOUSE or bool(self._model.list_party_user_ids(destination.side))

    def _report_step(self, step: Step) -> Iterator[Notification]:
        presenter = self._model.presenter
        for event in step.events:
            if isinstance(event, CardsDealt):
                yield from presenter.report_deal(self.render_context)
                if self._session_state.deal_count == 1:
                    yield ChannelPost(
                        notices.describe_commitment(digest=compute_commitment(self._model.game.state.seed))
                    )
            elif event.audience is None:
                yield from presenter.report_public_event(event, self.render_context)
            else:
                yield from presenter.report_private_event(event, self.render_context)

    def _queue_item(self, item: Notification) -> list[dict[str, Any]]:
        """Queue `item` for its destinations, and return its journal line if it is a post to the House."""
        if isinstance(item, SecretNotification):
            self.queue_secret(item)
            return []
        message = self._set_tenure_count(item.message)
        if isinstance(item, PrivateNotification):
            if player := self._session_state.find_player_by_seat(item.seat):
                destination = build_dm_destination(player.user_id) if player.accepts_dms else HOUSE
                self._queue_pages([destination], notices.add_hand_button(message=message), [player.user_id])
            return []
        self._due_at += item.delay_seconds
        if destinations := list(filter(self._has_recipients, item.destinations)):
            user_ids = [*self._list_user_ids(item.mention_seats), *item.mention_user_ids]
            self._queue_pages(destinations, message, user_ids)
        if HOUSE not in destinations:
            return []
        self._session_state.journal_line_count += 1
        return [MESSAGE_ADAPTER.dump_python(message)]

    def queue_secret(self, notification: SecretNotification) -> None:
        if not (player := self._session_state.find_player_by_seat(notification.seat)):
            return
        first_index, user_ids = len(self.outbox_messages), [player.user_id]
        viewer_index = (
            self._session_state.get_participant_index(player.user_id) if notification.uses_seat_context else None
        )
        self._queue_pages([build_dm_destination(player.user_id)], notification.message, user_ids, viewer_index)
        fallback = notification.fallback and notices.add_hand_button(message=notification.fallback)
        self.outbox_messages[first_index:] = [
            replace(
                page,
                is_secret=True,
                fallback_spec=self.render_pages(fallback, user_ids)[0] if fallback and not index else None,
                prefers_reply=notification.prefers_reply,
                due_at=page.due_at + REPLY_DELAY_SECONDS * notification.prefers_reply,
            )
            for index, page in enumerate(self.outbox_messages[first_index:])
        ]

    def _set_tenure_count(self, message: Message) -> Message:
        return replace(message, tenure_count=len(self._session_state.tenures))

    def _list_user_ids(self, seats: Iterable[int]) -> list[int]:
        return [player.user_id for seat in seats if (player := self._session_state.find_player_by_seat(seat))]

    def render_pages(
        self, message: Message, user_ids: Sequence[int], viewer_index: int | None = None
    ) -> list[MessageSpec]:
        """Render `message`, with a mention of each of `user_ids`, as pages that fit Discord's limits."""
        return _split_with_mentions(self._render_message(message, viewer_index), user_ids)

    def _render_message(self, message: Message, viewer_index: int | None) -> MessageSpec:
        """Render `message` for the participant `viewer_index`, or publicly if that is None or is not a player."""
        session_state = self._session_state
        viewer_id = None if viewer_index is None else session_state.participants[viewer_index].user_id
        viewer = session_state.find_player(viewer_id) if viewer_id else None
        context = MessageContext(
            session_state,
            lambda: self._model.build_render_context(viewer) if viewer else self.render_context,
            message.tenure_count,
        )
        return render_message(message, context)

    def _queue_pages(
        self,
        destinations: Sequence[Destination],
        message: Message,
        user_ids: Sequence[int],
        viewer_index: int | None = None,
    ) -> None:
        """Render `message` once, and queue its pages for each of `destinations`."""
        message = self._set_tenure_count(message)
        spec = self._render_message(message, viewer_index)
        for destination in destinations:
            # One mention is enough, and callers list the preferred destination last.
            mentioned_ids = user_ids if destination == destinations[-1] else ()
            pages = _split_with_mentions(spec, mentioned_ids)
            for index, page in enumerate(pages):
                self.queue_page(destination, page, mentioned_ids, PageSource(message, index, len(pages), viewer_index))

    def queue_page(
        self,
        destination: Destination,
        page: MessageSpec,
        user_ids: Sequence[int],
        source: PageSource | None,
        *,
        is_secret: bool = False,
    ) -> None:
        """Append `page` to the outbox under the next sequence number."""
        self._session_state.outbox_sequence += 1
        self.outbox_messages.append(
            OutboxMessage(
                self._session_state.outbox_sequence, destination, page, tuple(user_ids), self._due_at, source, is_secret
            )
        )

    def queue_mention(self, message: Message, user_ids: list[int], destination: Destination = HOUSE) -> None:
        """Queue `message` for `destination` and mention `user_ids`. Unlike a `ChannelPost`, it is not journalled."""
        self._queue_pages([destination], message, user_ids)

    def queue_role_mention(self, message: Message, role_id: int) -> None:
        """Queue the one-page `message` for the House, and let it ping `role_id`, which its text must mention."""
        self._queue_pages([HOUSE], message, ())
        self.outbox_messages[-1] = replace(self.outbox_messages[-1], mention_role_id=role_id)


def _split_with_mentions(spec: MessageSpec, user_ids: Sequence[int]) -> list[MessageSpec]:
    mentions = " ".join(f"<@{user_id}>" for user_id in user_ids)
    spec = replace(spec, text=f"{spec.text} {mentions}".strip())
    return layout.split_pages(spec) if spec.containers else spec.split_pages()

"""One atomic update of a session: its game steps, and their effects on the stage and the clock."""

from contextlib import suppress
from typing import Any

import discord

from bot.models.message import Message
from bot.models.session_state import Player, SessionState, Stage
from bot.models.tenure import Participant
from bot.plugin.lengths import compute_briefing_seconds
from bot.plugin.presenter import ChannelPost, Notification
from bot.runtime.clock import TIMER_TOLERANCE_SECONDS
from bot.session import digests, notes, notices, prompts, visits
from bot.session.action_limit import check_action_limit, record_action
from bot.session.decoding import OUTBOX_MESSAGE_ADAPTER
from bot.session.outbox_writer import OutboxWriter
from bot.session.results import find_result_holders
from bot.session.session_model import SessionModel
from games.core.game import CardsDealt, Close, Extend, HostMove, IllegalMove, UserError
from games.core.ranking import compute_ranks
from games.core.steps import Step
from storage.database import Statement
from storage.destination import HOUSE
from storage.games import GameUpdate
from storage.users import SeatResult

ABANDON_AFTER_DAYS = 14


def get_briefing_seconds(session_state: SessionState) -> int:
    return compute_briefing_seconds(is_by_post=session_state.is_by_post, day_seconds=session_state.day_seconds)


class SessionTransaction:
    """Apply changes to `model`, and collect the rows that commit them. See `GameSession.begin_transaction`."""

    def __init__(self, model: SessionModel, idempotency_key: str | None, service_time: float) -> None:
        self.model, self.session_state, self.idempotency_key = model, model.session_state, idempotency_key
        self.service_time, self.unix_time = service_time, discord.utils.utcnow().timestamp()
        self.session_time, self.play_time = (
            self.session_state.clock.compute_session_time(service_time),
            model.get_play_time(),
        )
        self.outbox_writer = OutboxWriter(model, service_time)
        self.acting_user_id: int | None = None
        """The user whose interaction opened this transaction, if any."""
        self.has_game_changed = False
        """Whether the game state has changed, and so must be serialized."""
        self.should_refresh_dms = self._is_extended = False
        self.new_user_ids: list[int] = []
        self.extra_statements: list[Statement] = []
        self._pending_items: list[Step | Notification] = []

    def queue_message(self, message: Message | Notification) -> None:
        """Queue `message` to be rendered at commit. A bare `Message` goes to the House."""
        self._pending_items.append(ChannelPost(message) if isinstance(message, Message) else message)

    def broadcast_message(self, message: Message) -> None:
        """Queue `message` for the House and every text room."""
        self.queue_message(ChannelPost(message, self.outbox_writer.channel_destinations))

    def register_participant(self, user_id: int, name: str) -> int:
        """Record that `user_id` appears in this game as `name`, and return their participant index."""
        participants = self.session_state.participants
        if (index := self.session_state.get_participant_index(user_id)) is None:
            index = len(participants)
            participants.append(Participant(user_id=user_id, names=[name]))
            self.new_user_ids.append(user_id)
        participants[index].names = [
            *(previous_name for previous_name in participants[index].names if previous_name != name),
            name,
        ]
        return index

    def play_move(self, seat: int, move: Any) -> None:
        """Process due deadlines, then apply `move` for `seat`. Raise `UserError` if it is not allowed."""
        self.process_deadlines()
        self.check_playing()
        game, player = self.model.game, self.session_state.find_player_by_seat(seat)
        user_id = player.user_id if player else None
        check_action_limit(self.session_state, user_id, lambda: seat in game.awaited_seats)
        self.record_step(Step(self.play_time, seat, move, game.play(seat, move, self.play_time)))
        record_action(self.session_state, user_id)

    def apply_scheduled_move(self, player: Player, play_time: float) -> None:
        """Apply the scheduled move of `player`, if any, at `play_time`. Drop it if it has become illegal."""
        scheduled_move, player.scheduled_move, game = player.scheduled_move, None, self.model.game
        if scheduled_move and player.seat is not None:
            move = game.move_adapter.validate_json(scheduled_move.move)
            with suppress(IllegalMove):
                self.record_step(Step(play_time, player.seat, move, game.play(player.seat, move, play_time)))

    def apply_held_move(self, player: Player) -> None:
        """Apply at once any move of `player` that they could still take back."""
        if player.held_move:
            self.apply_scheduled_move(player, self.play_time)

    def apply_host_move(self, move: HostMove) -> None:
        """Apply a host move at the current play time, and record it as a step."""
        if isinstance(move, Close):
            for player in self.session_state.players:
                self.apply_held_move(player)
        self.record_step(Step(self.play_time, None, move, self.model.game.apply_host_move(move, self.play_time)))
        if isinstance(move, Extend):
            self._is_extended = self.should_refresh_dms = True
            for player in self.session_state.players:
                if player.scheduled_move and player.scheduled_move.prompt_key:
                    player.scheduled_move.due_at += move.seconds

    def check_playing(self) -> None:
        """Raise `UserError` unless the game is in the playing stage and is not paused."""
        if self.session_state.stage is not Stage.PLAYING or self.session_state.is_paused:
            raise UserError(notices.explain_moves_unavailable(self.session_state))

    def process_deadlines(self) -> None:
        """Apply due scheduled moves and deadlines in order, one at a time, since a new deal stops the clock."""
        session_state = self.session_state
        while session_state.should_clock_run and (deadline := self.model.game.deadline) is not None:
            due_at, player = min(
                [(deadline, None), *((due_at, player) for player, due_at in session_state.iter_scheduled_times())],
                key=lambda item: item[0],
            )
            if due_at > self.play_time + 2 * TIMER_TOLERANCE_SECONDS:
                break
            self.play_time = max(self.play_time, due_at)
            if player:
                self.apply_scheduled_move(player, max(due_at, session_state.last_step_time))
            else:
                self.record_step(Step(deadline, None, None, self.model.game.expire(deadline)))

    def record_step(self, step: Step) -> None:
        """Queue `step`, which the game has applied, and update the stage if it dealt cards or ended the game."""
        session_state, presenter = self.session_state, self.model.presenter
        self.has_game_changed = True
        self.model.invalidate_view()
        self._pending_items.append(step)
        session_state.last_step_time = step.at_seconds
        self.should_refresh_dms |= any(map(presenter.should_refresh_dms, step.events))
        if any(isinstance(event, CardsDealt) for event in step.events):
            self.play_time, self.should_refresh_dms = step.at_seconds, True
            session_state.stage, session_state.expires_at = (
                Stage.BRIEFING,
                self.session_time + get_briefing_seconds(session_state),
            )
            session_state.briefing_remaining = None
            session_state.deal_count += 1
            for player in session_state.players:
                player.is_ready, player.bluff, player.scheduled_move = False, None, None
        elif self.model.game.result is not None:
            self.end_game(Stage.OVER)
            self._record_outcomes()
            ranks = compute_ranks(self.model.game.scores)
            message = notices.describe_game_finished(
                seed=self.model.game.state.seed,
                has_rooms=bool(presenter.side_labels),
                winner_seats=[seat for seat, rank in enumerate(ranks) if rank == 1],
            )
            self.queue_message(ChannelPost(message, delay_seconds=6))

    def end_briefing(self) -> None:
        """Enter the playing stage, and announce it if the clock starts."""
        self.session_state.stage, self.session_state.expires_at, self.session_state.briefing_remaining = (
            Stage.PLAYING,
            None,
            None,
        )
        self.should_refresh_dms = True
        if self.session_state.should_clock_run:
            self.broadcast_message(notices.describe_clock_started())

    def end_game(self, stage: Stage) -> None:
        """Enter the final `stage`, and clear the state that only a live game needs."""
        session_state = self.session_state
        session_state.stage, session_state.expires_at, session_state.ended_at = (
            stage,
            None,
            self.unix_time,
        )
        (
            session_state.petitions,
            session_state.is_paused,
            session_state.unreachable_destinations,
            session_state.outage_causes,
        ) = {}, False, [], {}
        for player in session_state.players:
            player.bluff = player.scheduled_move = None
            player.sent_notes = []
        for participant in session_state.participants:
            participant.user_digest = None
        self.should_refresh_dms = True
        self.queue_message(
            ChannelPost(
                notices.describe_room_retention(days=notices.ROOM_RETENTION_DAYS),
                self.outbox_writer.channel_destinations[1:],
            )
        )

    def prepare_commit(self) -> None:
        """Update the play clock and the expiry time, and render the queued items and prompts."""
        session_state = self.session_state
        self.model.synchronize_clock(self.service_time)
        if session_state.should_clock_run != (session_state.running_since is not None):
            self.should_refresh_dms = True
            session_state.accumulated_play_time, session_state.running_since = (
                self.play_time,
                self.session_time if session_state.should_clock_run else None,
            )
        if session_state.stage is Stage.PLAYING:
            session_state.expires_at = (
                None
                if session_state.should_clock_run
                else session_state.expires_at or self.session_time + ABANDON_AFTER_DAYS * session_state.day_seconds
            )
        elif session_state.stage is Stage.BRIEFING:
            self._update_briefing_timer()
        if HOUSE in session_state.unreachable_destinations:
            # A petition that may not have been delivered cannot count as unopposed.
            for petition in session_state.petitions.values():
                petition.unopposed_at = None
        if self.has_game_changed:
            notes.delete_stale_notes(self.model)
        self.outbox_writer.write_items(self._pending_items, self.play_time)
        if session_state.stage is Stage.PLAYING:
            due_prompts = prompts.update_prompts(
                self.model, self.outbox_writer, self.play_time, is_extended=self._is_extended
            )
        else:
            due_prompts, session_state.prompt_reminder_times = [], {}
        if self.acting_user_id:
            visits.extend_visit(session_state, self.acting_user_id, self.unix_time)
        digests.queue_digests(self.model, self.outbox_writer, due_prompts, self.play_time, self.unix_time)
        if self.idempotency_key:
            self.outbox_writer.ensure_journal_entry(self.play_time)

    def build_commit(self, stored_session_state: Any) -> GameUpdate | None:
        """Return the rows to write after `prepare_commit`, or None if there is nothing to write.

        `stored_session_state` is the last committed `games.ledger`.
        """
        session_state, writer = self.session_state, self.outbox_writer
        if (
            not (self.has_game_changed or self.extra_statements or writer.journal_entries)
            and session_state.model_dump_json() == stored_session_state
        ):
            return None
        session_state.updated_at = self.service_time
        return GameUpdate(
            game_id=session_state.id,
            guild_id=session_state.guild_id,
            channel_id=session_state.channel_id,
            session_state=session_state.model_dump_json(),
            game_state=self.model.game.dump_json().decode() if self.has_game_changed else None,
            ended_at=session_state.ended_at,
            idempotency_key=self.idempotency_key,
            journal_entries=writer.journal_entries,
            outbox_messages={
                message.sequence_number: OUTBOX_MESSAGE_ADAPTER.dump_json(message).decode()
                for message in writer.outbox_messages
            },
            new_user_ids=self.new_user_ids,
            extra_statements=self.extra_statements,
        )

    def _update_briefing_timer(self) -> None:
        """Suspend the briefing during a pause or an outage, and continue it afterwards."""
        session_state = self.session_state
        is_suspended = session_state.is_paused or bool(session_state.unreachable_destinations)
        if is_suspended and session_state.briefing_remaining is None:
            session_state.briefing_remaining = max((session_state.expires_at or 0) - self.session_time, 0)
            session_state.expires_at = self.session_time + ABANDON_AFTER_DAYS * session_state.day_seconds
        elif not is_suspended and session_state.briefing_remaining is not None:
            session_state.expires_at, session_state.briefing_remaining = (
                self.session_time + session_state.briefing_remaining,
                None,
            )

    def _record_outcomes(self) -> None:
        model, session_state = self.model, self.session_state
        view, holders = model.get_public_view(), find_result_holders(session_state)
        for seat, score in enumerate(model.game.scores):
            holder = holders[seat]
            user_id = name = None
            if holder.participant_index is not None:
                participant = session_state.participants[holder.participant_index]
                user_id, name = (
                    (participant.user_id, participant.name) if participant.user_id else (participant.pseudonym, None)
                )
            promise_counts = model.presenter.count_promise_outcomes(view, seat)
            self.extra_statements.append(
                SeatResult(
                    session_state.id, seat, session_state.kind, user_id, name, score, *promise_counts
                ).insert_statement
            )
            if holder.ended_at is not None:
                index = next(index for index, tenure in enumerate(session_state.tenures) if tenure is holder)
                self.queue_message(notices.describe_result_credit(seat=seat, tenure=index))

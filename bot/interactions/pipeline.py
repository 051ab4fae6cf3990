"""The steps common to every interaction: rate limiting, deferral, the error boundary and the response."""

import logging
import secrets
import sqlite3
from collections import Counter
from collections.abc import Awaitable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

import discord
from discord.app_commands import Cooldown

from bot.delivery.batching import compute_digest
from bot.delivery.error_codes import ErrorCode
from bot.delivery.worker import DeliveryWorker
from bot.interactions.context import InteractionContext, InteractionHandler
from bot.interactions.responder import InteractionResponder
from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import PrivateNotification
from bot.runtime.scheduler import TaskScheduler
from bot.services.session_manager import SessionManager
from bot.ui import text
from bot.ui.buttons import build_hand_button
from bot.ui.forms import FormSpec
from bot.ui.message_spec import MessageSpec
from bot.ui.wizard import InputRequiredError
from games.core.game import UserError
from i18n import LazyText, gettext, lazy_gettext
from i18n.formatting import format_duration
from storage.games import DuplicateJournalKeyError

log = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 2
"""Discord requires the initial response within 3 seconds."""


@dataclass(frozen=True, slots=True, eq=False)
class RateLimitBucket:
    """Define a per-user limit of `moves_per_minute` tokens in each `window_seconds`, reported with `error_text`."""

    window_seconds: int
    error_text: LazyText


MOVE_BUCKET = RateLimitBucket(60, lazy_gettext("The limit is {rate} moves a minute. Try again in {duration}."))
INTERACTION_BUCKET = RateLimitBucket(
    10, lazy_gettext("The limit is {rate} commands and presses in ten seconds. Try again in {duration}.")
)


@define_message("interaction.answer_lost")
def describe_lost_response(context: MessageContext) -> str:
    return gettext("Discord lost my answer, but what you last did has counted.")


def _list_player_names(context: InteractionContext) -> list[str]:
    """Return the names of the host and the players of the session of `context`, if it has one."""
    if not context.game_id:
        return []
    return [context.session.state.host_name, *(player.name for player in context.session.state.players)]


class InteractionPipeline:
    """Run interaction handlers under per-user rate limits, and send exactly one response for each."""

    def __init__(
        self, session_manager: SessionManager, scheduler: TaskScheduler, counters: Counter[str], moves_per_minute: int
    ) -> None:
        self.session_manager = session_manager
        self._scheduler, self._counters, self._moves_per_minute = scheduler, counters, moves_per_minute
        self._cooldowns: dict[tuple[int, RateLimitBucket], Cooldown] = {}

    async def handle_interaction(
        self, interaction: discord.Interaction, handler: InteractionHandler, worker: DeliveryWorker | None = None
    ) -> None:
        """Run `handler`, and respond to `interaction` with its result or an error message.

        `worker` is the delivery worker of the board that holds the pressed component, if any.
        """
        responder = InteractionResponder(interaction)
        self._counters["interactions"] += 1
        seconds_until_defer = DEFER_AFTER_SECONDS - (discord.utils.utcnow() - interaction.created_at).total_seconds()
        # An expired interaction is dropped, since Discord has told its user that it failed.
        if seconds_until_defer <= 0 and not await self._try_respond(responder.defer_response()):
            return
        defer_timer = self._scheduler.call_later(
            min(max(seconds_until_defer, 0), DEFER_AFTER_SECONDS),
            lambda: self._scheduler.start_task(self._defer_response(responder)),
        )
        context = InteractionContext(
            self.session_manager,
            interaction,
            str(interaction.id),
            responder.edits_original,
            partial(self._consume_rate_limit, interaction.user.id, MOVE_BUCKET),
            self._counters,
        )
        with worker.suspend_board_updates() if worker else nullcontext():
            try:
                async with self._scheduler.prioritize_interaction(interaction.guild_id):
                    spec = await self._run_handler(handler, context)
            finally:
                defer_timer.cancel()
            if not await self._try_respond(self._send_response(context, responder, spec, worker)):
                if context.is_committed:
                    await self._notify_response_lost(context)
            elif isinstance(spec, MessageSpec) and context.is_seated:
                session_state = context.session.state
                if runner := self.session_manager.find_active_runner(session_state.guild_id, session_state.id):
                    runner.coordinator.set_reply_target(interaction)

    def prune_expired(self) -> None:
        """Delete the cooldowns that have regained all their tokens."""
        now = discord.utils.utcnow().timestamp()
        self._cooldowns = {
            key: cooldown for key, cooldown in self._cooldowns.items() if cooldown.get_tokens(now) < cooldown.rate
        }

    async def _run_handler(self, handler: InteractionHandler, context: InteractionContext) -> MessageSpec | FormSpec:
        """Return the result of `handler`, or the message for the exception that it raises."""
        try:
            self._consume_rate_limit(context.user_id, INTERACTION_BUCKET, 1)
            return await handler(context)
        except InputRequiredError as input_request:
            return input_request.spec
        except UserError as user_error:
            self._counters["refusals"] += 1
            message = text.format_user_error(str(user_error), _list_player_names(context))
        except DuplicateJournalKeyError:
            message = gettext("That has already been counted, once.")
        except Exception as error:
            reference = secrets.token_hex(4)
            self._counters["errors"] += 1
            log.exception(
                "interaction handler raised an exception", extra={"reference": reference, "game": context.game_id}
            )
            if context.is_committed:
                message = gettext("That counted, but I failed to show you the result.")
            elif isinstance(error, sqlite3.Error):
                message = gettext(
                    "I could not save that, so it has not happened. The clock is stopped until I can. Try"
                    " again shortly."
                )
            else:
                message = gettext(
                    "I am sorry: something went wrong on my side. Nothing has changed, and the game goes on."
                )
            message += "\n-# " + gettext(
                "Whoever runs this bot can find `{reference}` in its log.", reference=reference
            )
        buttons = [build_hand_button()] if context.is_seated else []
        if context.wizard and context.wizard.reopen_form_button and not context.is_committed:
            buttons.insert(0, context.wizard.reopen_form_button)
        return MessageSpec(message, rows=[buttons] if buttons else [])

    async def _send_response(
        self,
        context: InteractionContext,
        responder: InteractionResponder,
        spec: MessageSpec | FormSpec,
        worker: DeliveryWorker | None,
    ) -> None:
        """Send `spec`, or respond by editing the pressed board, which counts against no Discord rate limit."""
        if isinstance(spec, FormSpec):
            await responder.send_form(spec, context.game_id or "")
            return
        if worker and context.is_result_on_board:
            async with context.session.lock:
                board = worker.render_board()
            source_message = context.interaction.message
            is_current_board = (
                source_message
                and board
                and (source_message.id, board.key)
                == (worker.delivery_state.board_message_id, worker.delivery_state.board_key)
            )
            if (
                board
                and is_current_board
                and worker.can_edit_board(board)
                and compute_digest(board.spec) != worker.delivery_state.board_digest
                and not responder.is_deferred
            ):
                await worker.apply_board_edit(board, responder.edit_message)
                return
        await responder.send_message(spec, context.game_id or "")

    async def _defer_response(self, responder: InteractionResponder) -> None:
        await self._try_respond(responder.defer_response())

    async def _try_respond(self, request: Awaitable[None]) -> bool:
        """Await `request`, and return whether it succeeded."""
        try:
            await request
        except Exception as error:
            if isinstance(error, discord.HTTPException) and error.code == ErrorCode.ALREADY_ACKNOWLEDGED:
                return False
            self._counters["answers_lost"] += 1
            log.warning("interaction could not be answered: the response request failed", exc_info=error)
            return False
        return True

    async def _notify_response_lost(self, context: InteractionContext) -> None:
        """Queue a DM that confirms the commit, so that the user does not retry after a failed response."""
        async with context.session.begin_transaction() as transaction:
            player = transaction.session_state.find_player(context.user_id)
            if player and player.accepts_dms and player.seat is not None:
                transaction.queue_message(PrivateNotification(player.seat, describe_lost_response()))

    def _consume_rate_limit(self, user_id: int, bucket: RateLimitBucket, token_count: int) -> None:
        rate = self._moves_per_minute
        cooldown = self._cooldowns.setdefault((user_id, bucket), Cooldown(rate, bucket.window_seconds))
        if retry_after_seconds := cooldown.update_rate_limit(
            discord.utils.utcnow().timestamp(), tokens=min(token_count, rate)
        ):
            raise UserError(bucket.error_text.format(rate=rate, duration=format_duration(retry_after_seconds)))

"""The context of one slash command or component interaction, and the types of its handlers."""

from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any

import discord

from bot import screens
from bot.models.session_state import Bluff, Player, Stage
from bot.plugin.presenter import AnnotatedMove, BluffRequest
from bot.plugin.render_context import RenderContext
from bot.services.session_manager import SessionManager
from bot.session import lobby, notices, petitions, player_moves
from bot.session.game_session import GameSession
from bot.session.transaction import SessionTransaction
from bot.ui.buttons import build_hand_button, build_take_back_button
from bot.ui.forms import FormValues
from bot.ui.message_spec import ButtonSpec, MessageSpec, Route
from bot.ui.routes import SharedRoute
from bot.ui.wizard import Wizard
from games.core.game import UserError
from i18n import gettext
from i18n.formatting import format_duration

BLUFF_DURATION_SECONDS = 120


@dataclass
class InteractionContext:
    """Hold one `interaction` and the session that it addresses, and apply its effects to that session."""

    session_manager: SessionManager
    interaction: discord.Interaction
    idempotency_key: str
    """Stored with the interaction's transaction, so that a duplicate interaction is applied only once."""
    edits_original: bool
    consume_rate_limit: Callable[[int], None]
    """Consumes the given number of tokens from the user's move rate limit, or raises `UserError`."""
    counters: Counter[str]
    _session: GameSession | None = None
    is_committed: bool = False
    is_result_on_board: bool = False
    fetched_permissions: discord.Permissions | None = None
    """The user's permissions in the game's guild, fetched for a DM interaction, which carries none."""
    form_values: FormValues | None = None
    wizard: Wizard | None = None
    """The wizard that `create_wizard` last returned."""

    @property
    def session(self) -> GameSession:
        assert self._session
        return self._session

    @property
    def game_id(self) -> str | None:
        return self._session.id if self._session else None

    @property
    def is_seated(self) -> bool:
        return bool(self._session and self._session.state.is_dealt and self._session.state.find_player(self.user_id))

    def attach_session(self, session: GameSession) -> None:
        self._session = session

    @property
    def user_id(self) -> int:
        return self.interaction.user.id

    @property
    def is_in_game_guild(self) -> bool:
        return self.interaction.guild_id == self.session.state.guild_id

    @property
    def is_guild_manager(self) -> bool:
        permissions = self.interaction.permissions
        return self.is_in_game_guild and (permissions.manage_guild or permissions.administrator)

    def require_player(self) -> Player:
        """Return the user's `Player`, or raise `UserError`.

        The result is part of the session state, so it must be mutated only inside a transaction.
        """
        if player := self.session.state.find_player(self.user_id):
            return player
        if not self.session.state.is_live:
            raise UserError(notices.explain_moves_unavailable(self.session.state))
        raise UserError(gettext("You are not playing in this game. /game join takes a seat, if there is one."))

    @asynccontextmanager
    async def begin_transaction(self) -> AsyncIterator[SessionTransaction]:
        """Open a session transaction under `idempotency_key`, at the cost of one rate limit token."""
        self.consume_rate_limit(1)
        async with self.session.begin_transaction(self.idempotency_key) as transaction:
            transaction.acting_user_id = self.user_id
            petitions.record_activity(transaction.session_state, self.user_id, transaction.session_time)
            yield transaction
            self._update_administrator_flag(transaction)
        self.is_committed = True

    def _update_administrator_flag(self, transaction: SessionTransaction) -> None:
        """Update the player's `is_admin`, and announce a change, since an administrator can read every room."""
        permissions = self.interaction.permissions if self.is_in_game_guild else self.fetched_permissions
        player = transaction.session_state.find_player(self.user_id)
        if player and permissions is not None and player.is_admin != permissions.administrator:
            player.is_admin = permissions.administrator
            if transaction.session_state.is_dealt:
                lobby.announce_administrator(transaction, player)

    async def build_render_context(self, *, is_for_move: bool = False, allow_ended: bool = False) -> RenderContext[Any]:
        """Return the render context of the user's seat, or the public one if the user is not a player.

        With `is_for_move`, raise `UserError` unless the user is a player and the game accepts moves. With
        `allow_ended`, a game that has ended can still be viewed.
        """
        async with self.session.lock:
            session_state = self.session.state
            player = self.require_player() if is_for_move else session_state.find_player(self.user_id)
            is_viewable = session_state.is_dealt or (allow_ended and session_state.has_ended)
            if not is_viewable or (
                is_for_move and (session_state.is_paused or session_state.stage is not Stage.PLAYING)
            ):
                raise UserError(notices.explain_moves_unavailable(session_state))
            return self.session.model.build_render_context(player)

    async def render_hand(self) -> MessageSpec:
        async with self.session.lock:
            return screens.render_hand(self.session, self.require_player())

    @contextmanager
    def keep_draft(self, action: str, typed_text: str) -> Iterator[None]:
        """Keep `typed_text` in memory as the next `Wizard.draft_text` of `action`, unless the block commits."""
        try:
            yield
        finally:
            if self._session and typed_text and not self.is_committed:
                self._session.model.drafts[self.user_id] = action, typed_text
            elif self._session and self.is_committed and self.wizard and self.wizard.draft_text:
                self._session.model.drafts.pop(self.user_id, None)

    async def create_wizard(self, action: str, answers: list[int] | None = None) -> Wizard:
        """Return a wizard for `action` that replays `answers`, with the player's move count as its token."""
        idempotency_token, cancel_action, draft = "", SharedRoute.RULES, None
        if self._session:
            async with self._session.lock:
                player = self._session.state.find_player(self.user_id)
                idempotency_token = f"{player.move_count:x}" if player else ""
                cancel_action = SharedRoute.HAND if self.is_seated else SharedRoute.STATUS
                draft = self._session.model.drafts.get(self.user_id)
        self.wizard = Wizard(action, answers or (), idempotency_token, cancel_action, self.form_values)
        self.wizard.draft_text = draft[1] if draft and draft[0] == action else ""
        return self.wizard

    async def apply_flow_result(
        self, flow_result: Any, wizard: Wizard, render_context: RenderContext[Any]
    ) -> MessageSpec:
        """Apply `flow_result`, which is any result of a `Flow`, and return the response."""
        if isinstance(flow_result, MessageSpec):
            return flow_result
        if isinstance(flow_result, BluffRequest):
            return await self._apply_bluff(flow_result)
        presenter = self.session.presenter
        is_annotated = isinstance(flow_result, AnnotatedMove)
        move = flow_result.move if is_annotated else flow_result
        if not is_annotated and (confirmation := presenter.build_confirmation(render_context, move)):
            wizard.title = confirmation.title
            wizard.ask_confirmation(confirmation.text, confirmation.label, confirmation.style)
        async with self.begin_transaction() as transaction:
            player = self.require_player()
            if player.seat is None or player.seat != render_context.seat:
                raise UserError(gettext("That seat is no longer yours."))
            if is_annotated:
                player_moves.submit_annotated_move(transaction, player, flow_result)
            else:
                player_moves.submit_move(transaction, player, move)
            player.move_count += 1
            is_held = player.held_move is not None
        self.counters["moves"] += 1
        receipt = presenter.format_receipt(render_context, move)
        if is_annotated:
            receipt += " " + gettext("Your note went with it.")
        if is_held:
            return _render_take_back_offer(receipt, render_context.encode_move(move))
        self.is_result_on_board = presenter.is_shown_on_board(move)
        return await self.render_receipt(
            receipt,
            can_show_hand=presenter.should_show_hand_after(move),
            buttons=presenter.list_receipt_buttons(render_context, move),
        )

    async def render_receipt(
        self, text: str, *, can_show_hand: bool = True, buttons: Sequence[ButtonSpec] = ()
    ) -> MessageSpec:
        """Return `text` above the user's hand if that may replace the pressed message, or else with My hand."""
        async with self.session.lock:
            player = self.session.state.find_player(self.user_id)
            if not (player and self.session.state.is_dealt):
                return MessageSpec(text)
            return (
                screens.render_hand(self.session, player).prepend_text(text)
                if self.edits_original and can_show_hand
                else MessageSpec(text, rows=[[build_hand_button(), *buttons]])
            )

    async def _apply_bluff(self, request: BluffRequest) -> MessageSpec:
        async with self.begin_transaction() as transaction:
            player = self.require_player()
            if not transaction.session_state.is_dealt or player.seat is None:
                raise UserError(notices.explain_moves_unavailable(transaction.session_state))
            player.bluff = Bluff(cards=request.cards, expires_at=transaction.service_time + BLUFF_DURATION_SECONDS)
            player.move_count += 1
            transaction.session_state.bluffer_seats = sorted({*transaction.session_state.bluffer_seats, player.seat})
            transaction.should_refresh_dms = True
        return await self.render_hand()


def _render_take_back_offer(receipt: str, move_json: str) -> MessageSpec:
    explanation = gettext(
        "You have {duration} to take it back.",
        duration=format_duration(player_moves.TAKE_BACK_SECONDS),
    )
    return MessageSpec(f"{receipt}\n{explanation}", rows=[[build_take_back_button(move_json), build_hand_button()]])


ActionHandler = Callable[[InteractionContext, Wizard, str], Awaitable[MessageSpec]]
"""Handles a shared route. The last argument is the part of the action after the first slash."""
InteractionHandler = Callable[[InteractionContext], Awaitable[MessageSpec]]
MoveBuilder = Callable[[RenderContext[Any]], Any | Route]
"""Converts a command's options to a move, or to the route of the flow that prompts for the missing ones."""

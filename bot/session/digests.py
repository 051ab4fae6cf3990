"""The digest of a game by post: one message with all that awaits a player, before a deadline or after quiet hours."""

from collections.abc import Sequence

from bot.models.quiet_hours import QuietHours
from bot.models.session_state import Digest, Player, SessionState
from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import PendingItem, Prompt, SecretNotification
from bot.session.outbox_writer import OutboxWriter
from bot.session.pending_items import format_pending_items, list_pending_items
from bot.session.prompts import REMINDER_LEAD_SECONDS
from bot.session.session_model import SessionModel
from bot.ui.buttons import build_catch_up_button, build_hand_button
from bot.ui.message_spec import ContainerSpec, MessageSpec, join_lines
from i18n import gettext, ngettext
from storage.destination import DestinationKind

DELIVERY_MARGIN_SECONDS = 5
"""A mention that is queued this shortly before quiet hours can be delivered in them."""


def may_be_silenced(quiet_hours: QuietHours, unix_time: float) -> bool:
    """Return whether a mention that is queued at `unix_time` can be delivered in `quiet_hours`."""
    return quiet_hours.is_quiet(unix_time) or quiet_hours.is_quiet(unix_time + DELIVERY_MARGIN_SECONDS)


def queue_digests(
    model: SessionModel, writer: OutboxWriter, due_prompts: Sequence[Prompt], play_time: float, unix_time: float
) -> None:
    """Queue a digest for each player whom `due_prompts` await, or for whom anything waits when quiet hours end."""
    session_state = model.session_state
    quiet_hours = session_state.effective_quiet_hours if session_state.is_live else None
    previous_end = session_state.quiet_hours_end_at
    session_state.quiet_hours_end_at = quiet_hours.find_next_end(unix_time) if quiet_hours else None
    has_quiet_ended = bool(quiet_hours and previous_end and previous_end <= unix_time)
    if (due_prompts or has_quiet_ended) and not session_state.is_quiet(unix_time):
        _queue_due_digests(model, writer, due_prompts, play_time, has_quiet_ended=has_quiet_ended)
    if quiet_hours and may_be_silenced(quiet_hours, unix_time):
        _record_silenced_mentions(session_state, writer)


def _record_silenced_mentions(session_state: SessionState, writer: OutboxWriter) -> None:
    for message in writer.outbox_messages:
        if message.destination.kind is DestinationKind.CONVERSATION:
            # Its delivery waits until quiet hours end.
            continue
        indexes = (
            session_state.secretly_silenced_participant_indexes
            if message.is_secret and not message.fallback_spec
            else session_state.silenced_participant_indexes
        )
        for index in map(session_state.get_participant_index, message.mention_user_ids):
            if index is not None and index not in indexes:
                indexes.append(index)


def _queue_due_digests(
    model: SessionModel, writer: OutboxWriter, due_prompts: Sequence[Prompt], play_time: float, *, has_quiet_ended: bool
) -> None:
    state = model.session_state
    silenced_indexes = state.silenced_participant_indexes if has_quiet_ended else []
    secretly_silenced_indexes = state.secretly_silenced_participant_indexes if has_quiet_ended else []
    is_host_silenced = state.get_participant_index(state.host_id) in silenced_indexes
    mention_user_ids = [state.host_id] if is_host_silenced and not state.find_player(state.host_id) else []
    for player in state.players:
        # Without DMs, the digest is a public mention.
        index, items = (
            state.get_participant_index(player.user_id),
            list_pending_items(model, player, is_private=player.accepts_dms),
        )
        is_due = (
            index in silenced_indexes
            or bool(has_quiet_ended and items)
            or any(_needs_reminder(player, items, prompt, play_time) for prompt in due_prompts)
        )
        if is_due:
            player.last_digest = Digest(sent_at=play_time, keys=[item.key for item in items])
        if not player.accepts_dms or player.seat is None:
            mention_user_ids += [player.user_id] * is_due
        elif is_due or index in secretly_silenced_indexes:
            digest = describe_digest(
                items=items,
                first_unseen_index=player.last_visit.journal_line_count,
                unseen_count=state.journal_line_count - player.last_visit.journal_line_count,
            )
            has_fallback = is_due and not model.presenter.are_answers_secret
            fallback = describe_public_digest(is_dealt=False) if has_fallback else None
            writer.queue_secret(SecretNotification(player.seat, digest, fallback))
    if mention_user_ids:
        writer.queue_mention(describe_public_digest(is_dealt=state.is_dealt), mention_user_ids)
    silenced_indexes.clear()
    secretly_silenced_indexes.clear()


def _needs_reminder(player: Player, items: Sequence[PendingItem], prompt: Prompt, play_time: float) -> bool:
    digest = player.last_digest
    is_reminded = digest and prompt.key in digest.keys and play_time - digest.sent_at < REMINDER_LEAD_SECONDS
    return not is_reminded and any(item.key == prompt.key for item in items)


@define_message("digest")
def describe_digest(
    context: MessageContext, *, items: list[PendingItem], first_unseen_index: int, unseen_count: int
) -> MessageSpec:
    """List `items`, and say that `unseen_count` journal lines, from `first_unseen_index`, are new."""
    lines = format_pending_items(context, items)
    news = ngettext(
        "{count} thing has happened since you last looked.",
        "{count} things have happened since you last looked.",
        unseen_count,
    )
    text = join_lines(
        lines or gettext("I wrote to you silently in the quiet hours. See above, or the game's channels."),
        news if unseen_count else None,
    )
    buttons = [build_hand_button(), *[build_catch_up_button(first_unseen_index, unseen_count)] * bool(unseen_count)]
    title = gettext("A reminder") if items else gettext("While you were away")
    return MessageSpec(containers=[ContainerSpec(title, [text, buttons])])


@define_message("digest.public")
def describe_public_digest(context: MessageContext, *, is_dealt: bool) -> MessageSpec:
    """Return the digest of users who take no DMs. It is posted in the House, so it has no details."""
    text = gettext("A reminder: something in this game may be waiting for you.")
    return MessageSpec(text, rows=[[build_hand_button()]] * is_dealt)

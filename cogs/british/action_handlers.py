"""The handlers of the routes that answer their move with a screen of their own, and not with a receipt."""

from collections.abc import Callable
from functools import partial

from bot.interactions.context import ActionHandler, InteractionContext
from bot.ui.message_spec import MessageSpec
from bot.ui.wizard import UnknownComponentError, Wizard
from cogs.british.flows import advance_votes, programme
from cogs.british.formatting import advance_vote_texts
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishHandlerRoute
from cogs.british.screens.advance_votes import render_advance_votes
from games.british import BritishGame


async def _build_move_context(context: InteractionContext) -> BritishContext:
    if context.session.state.kind != BritishGame.name:
        raise UnknownComponentError
    return await context.build_render_context(is_for_move=True, allow_ended=True)


async def _show_advance_votes(context: InteractionContext, wizard: Wizard, argument: str) -> MessageSpec:
    render_context = await _build_move_context(context)
    advance_votes.check_available(render_context)
    return render_advance_votes(render_context)


async def _set_advance_votes(
    get_choices: Callable[[Wizard, BritishContext], advance_votes.Choices],
    context: InteractionContext,
    wizard: Wizard,
    argument: str,
) -> MessageSpec:
    """Apply the result of `get_choices`, and return the receipt above the advance votes that remain."""
    render_context = await _build_move_context(context)
    advance_votes.check_available(render_context)
    wizard.cancel_action = BritishHandlerRoute.ADVANCE_VOTES
    if not (move := advance_votes.build_move(wizard, render_context.view, get_choices(wizard, render_context))):
        return render_advance_votes(render_context)
    receipt = await context.apply_flow_result(move, wizard, render_context)
    render_context = await context.build_render_context(allow_ended=True)
    if not advance_vote_texts.list_available_issues(render_context):
        return await context.render_receipt(receipt.text)
    return render_advance_votes(render_context).prepend_text(receipt.text)


async def _save_draft(context: InteractionContext, wizard: Wizard, argument: str) -> MessageSpec:
    """Save the draft from the programme form, and return its read-back."""
    render_context = await _build_move_context(context)
    draft = programme.ask_programme(wizard, render_context)
    if draft.stands != render_context.view.draft:
        await context.apply_flow_result(draft, wizard, render_context)
    return programme.render_draft(await context.build_render_context())


ACTION_HANDLERS: dict[str, ActionHandler] = {
    BritishHandlerRoute.SAVE_DRAFT: _save_draft,
    BritishHandlerRoute.ADVANCE_VOTES: _show_advance_votes,
    BritishHandlerRoute.SET_ADVANCE_VOTE: partial(_set_advance_votes, advance_votes.ask_issue_choice),
    BritishHandlerRoute.SET_ADVANCE_VOTES: partial(_set_advance_votes, advance_votes.read_batch_choices),
}

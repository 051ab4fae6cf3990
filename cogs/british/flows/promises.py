"""The flows that build any promise or deal, and the questions about partners and stakes."""

from dataclasses import replace
from functools import partial

from bot.plugin.presenter import AnnotatedMove
from bot.ui.message_spec import join_lines
from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.flows import offer_notes
from cogs.british.flows.promise_parts import ask_act, ask_condition, ask_number, is_allowed
from cogs.british.formatting import clauses, descriptions, read_backs
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.quantities import format_favours
from games.british.model.house import Member
from games.british.moves import Act, OfferDeal, Promise
from games.british.rules import promises, sales
from games.british.scenario.constants import MAX_CLAUSES
from games.british.view import View
from i18n import LazyText, gettext, lazy_gettext, pgettext

PRESET_STAKES = (2, 5, 10)
"""Each is also its option key, so none can equal `offer_notes.ADD_NOTE_KEY`."""
_DONE_KEY, _AND_KEY, _OR_KEY = 0, 1, 2


def ask_promise(wizard: Wizard, context: BritishContext) -> Promise:
    """Ask for a pledge, up to `MAX_CLAUSES` conditions and a stake."""
    view, wizard.title = context.view, gettext("A promise")
    promises.check_can_promise(view.me)
    draft = Promise(ask_act(wizard, context, view.me.seat, gettext("What is your promise about?")), 0)
    while len(draft.clauses) < MAX_CLAUSES:
        terms = descriptions.describe_terms(draft, context.format_seat, view.scenario)
        key = wizard.ask_choice(
            gettext("You promise {terms}. Is there a condition?", terms=terms),
            [Option(_DONE_KEY, gettext("That is all"), _DONE_KEY, style="primary"), *_list_operator_options(draft)],
        )
        if key == _DONE_KEY:
            break
        draft = replace(draft, clauses=(*draft.clauses, ask_condition(wizard, context)), any_clause=key == _OR_KEY)
    return _ask_promise_stake(wizard, context, draft)


def ask_deal(wizard: Wizard, context: BritishContext) -> OfferDeal | AnnotatedMove:
    """Ask for a partner, a pledge by each side and their stakes."""
    view, wizard.title = context.view, gettext("A deal")
    partner_seat = _ask_partner(wizard, context)
    own_act = ask_act(wizard, context, view.me.seat, gettext("What kind of thing do you offer?"))
    question = gettext(
        "You offer {pledge}. What do you want in return?",
        pledge=clauses.describe_pledge(own_act, context.format_seat, view.scenario),
    )
    return _ask_deal_stakes(wizard, context, own_act, ask_act(wizard, context, partner_seat, question))


def _ask_partner(wizard: Wizard, context: BritishContext) -> int:
    view = context.view
    promises.check_can_promise(view.me)
    options = [build_member_option(context, member) for member in list_other_members(view) if can_promise(member)]
    return wizard.ask_choice(
        gettext("Who is the deal with?"),
        options,
        gettext("Nobody else can make a promise now, so no deal is possible."),
    )


def _ask_promise_stake(wizard: Wizard, context: BritishContext, draft: Promise) -> Promise:
    """Show `draft` and ask for its stake. A preset stake completes the flow without a confirmation."""
    view = context.view
    sales.check_promise_not_sold(view.house, draft)
    read_back, credit = read_backs.describe_promise(context, draft), view.me.remaining_credit
    question = join_lines(read_back, "", gettext("Press a stake to make the promise."))
    if stake := _ask_preset_stake(wizard, question, lazy_gettext("Stake {stake}"), credit):
        return replace(draft, stake=stake)
    promise = replace(draft, stake=_ask_own_stake(wizard, read_back, credit))
    confirm_promise(wizard, context, promise)
    return promise


def _ask_deal_stakes(
    wizard: Wizard, context: BritishContext, own_act: Act, partner_act: Act
) -> OfferDeal | AnnotatedMove:
    """Show the deal of `own_act` for `partner_act`, and ask for both stakes and an optional note."""
    house = context.view.house
    own_credit, partner_credit = (house.members[act.seat].remaining_credit for act in (own_act, partner_act))
    draft = OfferDeal(own_act, 0, partner_act, 0)
    sales.check_deal_not_sold(house, draft)
    read_back, label = read_backs.describe_deal(context, draft), lazy_gettext("Stake {stake} each")
    question = join_lines(read_back, "", gettext("Press a stake to send the offer."))
    credit = min(own_credit, partner_credit)
    key = _ask_preset_stake(wizard, question, label, credit, *offer_notes.list_note_options(context, draft))
    if key == offer_notes.ADD_NOTE_KEY:
        question = join_lines(read_back, "", gettext("Press a stake. Then write your note."))
        if stake := _ask_preset_stake(wizard, question, label, credit):
            return offer_notes.ask_offer_note(wizard, context, OfferDeal(own_act, stake, partner_act, stake))
    elif key:
        return OfferDeal(own_act, key, partner_act, key)
    summary = descriptions.describe_offer(draft, context)
    own_stake = _ask_own_stake(wizard, summary, own_credit)
    question = join_lines(summary, "", gettext("How many points do they lose if they break it?"))
    offer = OfferDeal(own_act, own_stake, partner_act, ask_number(wizard, question, partner_credit))
    return offer_notes.confirm_offer(wizard, context, offer, read_backs.describe_deal(context, offer))


def confirm_promise(wizard: Wizard, context: BritishContext, promise: Promise) -> None:
    """Show `promise` and ask for confirmation. Raise `IllegalMove` if the rules reject it."""
    context.view.check_move(promise)
    wizard.ask_confirmation(read_backs.describe_promise(context, promise), pgettext("verb", "Promise"))


def build_member_option(context: BritishContext, member: Member) -> Option[int]:
    """Return the option for the seat of `member`, described by their role and favours."""
    view = context.view
    description = gettext(
        "{role}, holds {favours}",
        role=descriptions.describe_role(member, view.scenario, is_leader=view.house.is_leader(member)),
        favours=format_favours(member.favours),
    )
    return Option(member.seat, context.seat_labels[member.seat], member.seat, description)


def can_promise(member: Member) -> bool:
    """Return whether the rules allow `member` to make a promise now."""
    return is_allowed(partial(promises.check_can_promise, member))


def list_other_members(view: View) -> list[Member]:
    """Return every member except the seat of `view`, with those of its party first."""
    members = (member for member in view.house.members if member is not view.me)
    return sorted(members, key=lambda member: member.party is not view.me.party)


def _list_operator_options(draft: Promise) -> list[Option[int]]:
    """Return the options that add a condition to `draft`. The second condition fixes the operator."""
    if not draft.clauses:
        return [Option(_AND_KEY, gettext("Only if…"), _AND_KEY)]
    and_option = Option(_AND_KEY, gettext("And if…"), _AND_KEY)
    or_option = Option(_OR_KEY, gettext("Or if…"), _OR_KEY)
    if len(draft.clauses) == 1:
        return [and_option, or_option]
    return [or_option if draft.any_clause else and_option]


def _ask_preset_stake(wizard: Wizard, question: str, label: LazyText, credit: int, *other_options: Option[int]) -> int:
    """Ask for a preset stake of at most `credit`, or one of `other_options`. Return 0 for another stake."""
    options = [
        Option(stake, label.format(stake=stake), stake, style="primary") for stake in PRESET_STAKES if stake <= credit
    ]
    return wizard.ask_choice(question, [*options, Option(0, gettext("Another stake…"), 0), *other_options])


def _ask_own_stake(wizard: Wizard, summary: str, credit: int) -> int:
    return ask_number(wizard, join_lines(summary, "", gettext("How many points do you lose if you break it?")), credit)

"""A member's private screens: the response to `/hand`, and the direct message."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache, partial

from bot.models.session_state import Stage
from bot.ui import layout
from bot.ui.buttons import build_hand_button, build_member_info_button, build_settings_button, build_take_back_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, Route, SelectSpec, join_lines
from bot.ui.routes import SharedRoute
from cogs.british.flows import bargains, entry_points, menus
from cogs.british.formatting import advance_vote_texts, descriptions, prices
from cogs.british.formatting.clauses import format_choice
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from cogs.british.screens import advance_votes, boards, business, hand_cards, offers, party_status
from cogs.british.screens.briefing import build_briefing
from cogs.british.screens.next_step import describe_next_step
from games.british import moves
from games.british.model.house import Ballot
from games.british.moves import Choice, Topic
from games.british.view import View
from i18n import gettext

RESERVED_TEXT_LENGTH, RESERVED_COMPONENT_COUNT = 500, 3
"""The share of a message that is left for a receipt, the link to the room and a notice above the hand."""


class Compaction(IntEnum):
    """Enumerate the steps by which a hand is shortened to fit one message. Each includes those before it."""

    NONE = 0
    CARDS_IN_ROW = 1
    TWO_OF_EACH = 2
    ONE_OF_EACH = 3
    SENT_OFFERS_COUNTED = 4
    NO_LOOKUPS = 5
    PROMISES_COUNTED = 6
    CARDS_IN_MENU = 7

    @property
    def max_item_count(self) -> int:
        """The number of received offers, and of applications, that are shown in full."""
        return 1 if self >= Compaction.ONE_OF_EACH else 2 if self >= Compaction.TWO_OF_EACH else 3


def render_direct_message(context: BritishContext) -> MessageSpec:
    """Render the hand and briefing of `context.seat`, without the state that changes during play."""
    step = gettext("**Read your cards, then press My hand.** It always shows what to do next.")
    return MessageSpec(
        containers=[
            ContainerSpec("", [step]),
            hand_cards.build_card_container(context, is_in_play=False),
            _build_briefing_container(context),
        ],
        rows=[[build_hand_button()]],
    )


def render_hand(context: BritishContext) -> MessageSpec:
    """Render the next step of `context.seat`, its cards and its open business, in as much detail as fits."""
    if context.stage is Stage.BRIEFING:
        return MessageSpec(
            containers=[hand_cards.build_card_container(context, is_in_play=False), _build_briefing_container(context)]
        )
    # These parts try every legal move or judge every promise, so they are rendered once for all compactions.
    step, selects = describe_next_step(context), _list_selects(context.view)
    list_promise_blocks = cache(partial(hand_cards.list_promise_blocks, context))
    list_playable_blocks = cache(partial(hand_cards.list_playable_blocks, context))
    for compaction in Compaction:
        card_blocks = [*list_promise_blocks(is_compact=compaction >= Compaction.PROMISES_COUNTED)]
        if compaction < Compaction.CARDS_IN_MENU:
            card_blocks += list_playable_blocks(is_compact=compaction >= Compaction.CARDS_IN_ROW)
        step_blocks: list[BlockSpec] = [
            step,
            *_iter_business_blocks(context, compaction),
            _list_main_buttons(context, compaction),
        ]
        spec = MessageSpec(
            containers=[
                ContainerSpec("", step_blocks),
                hand_cards.build_card_container(context, *card_blocks, is_in_play=True),
            ],
            rows=[*selects, *([_list_lookup_buttons()] if compaction < Compaction.NO_LOOKUPS else ())],
        )
        if (
            layout.measure_text(spec) + RESERVED_TEXT_LENGTH <= layout.MAX_LAYOUT_TEXT_LENGTH
            and layout.count_components(spec) + RESERVED_COMPONENT_COUNT <= layout.MAX_LAYOUT_COMPONENTS
        ):
            break
    return spec


def _build_briefing_container(context: BritishContext) -> ContainerSpec:
    return ContainerSpec(gettext("Your briefing"), [join_lines(build_briefing(context))])


def _iter_business_blocks(context: BritishContext, compaction: Compaction) -> Iterator[BlockSpec]:
    """Yield everything that `context.seat` can decide with its controls, in the order of `describe_next_step`."""
    view, caucus = context.view, context.view.caucus
    if view.ballot:
        yield from _iter_ballot_blocks(context, view.ballot)
    if caucus:
        yield from business.list_challenge_blocks(context, caucus)
    if can_publish := view.is_legal(moves.Publish()):
        yield from _iter_draft_blocks(context, can_publish=True)
    yield from offers.list_received_blocks(context, compaction.max_item_count)
    if caucus is None:
        yield from _iter_independent_blocks(context)
    elif caucus.leader == view.seat:
        yield from business.list_application_blocks(context, caucus, compaction.max_item_count)
    if not can_publish:
        yield from _iter_draft_blocks(context, can_publish=False)
    if compaction < Compaction.TWO_OF_EACH:
        yield from advance_votes.list_hand_blocks(context)
    yield from _iter_readiness_blocks(context)
    yield from offers.list_sent_blocks(context, is_compact=compaction >= Compaction.SENT_OFFERS_COUNTED)


def _iter_readiness_blocks(context: BritishContext) -> Iterator[BlockSpec]:
    view, house = context.view, context.view.house
    if not view.is_legal(moves.Ready(not view.me.ready)):
        return
    if view.me.ready and view.caucus and not party_status.is_bargaining(context, view.caucus):
        # The party is already settling. The move stays in the menu.
        return
    if caucus := view.caucus:
        text = party_status.describe_readiness(context, caucus)
        if party_status.is_bargaining(context, caucus):
            text += f"\n-# {party_status.explain_settling(context, caucus)}"
    elif any(not any(member.is_person for member in house.list_members(party)) for party in house.caucuses):
        text = gettext("Finished bargaining? Once half of the people are, the party that has only computers settles.")
    else:
        return
    yield business.build_ready_section(context, text, is_ready=view.me.ready)


def _iter_independent_blocks(context: BritishContext) -> Iterator[BlockSpec]:
    view = context.view
    if view.me.application and view.is_legal(move := moves.WithdrawApplication()):
        party_name = view.scenario.parties[view.me.application].full_name
        yield gettext("Your application to {party} is open.", party=party_name)
        yield [context.build_move_button(gettext("Withdraw your application"), move)]
    elif applications := view.list_legal_moves(moves.Apply):
        yield gettext("You are in no party, so you cannot vote, make promises or win office.")
        for application in applications:
            assert isinstance(application, moves.Apply)
            party_name = view.scenario.parties[application.party].full_name
            yield gettext("**If {party} admits you**", party=party_name)
            yield prices.describe_application_price(context, application.party)
        yield [business.build_apply_button()]


def _iter_draft_blocks(context: BritishContext, *, can_publish: bool) -> Iterator[BlockSpec]:
    view = context.view
    if not (write_button := entry_points.build_programme_button(view)):
        return
    yield gettext("📝 **Your private draft** of the programme")
    if view.draft == view.scenario.blank_stands:
        yield gettext("It is blank, which counts as against every issue.")
    else:
        yield from descriptions.describe_stands(view.draft, view.scenario, gettext("Blank, so against"))
    if can_publish:
        yield [write_button, business.build_publish_button(context)]
        return
    if view.caucus and party_status.is_bargaining(context, view.caucus):
        yield gettext("-# You can publish it once your party is ready to settle.")
    yield [write_button]


def _iter_ballot_blocks(context: BritishContext, ballot: Ballot) -> Iterator[BlockSpec]:
    yield business.describe_ballot(context, ballot)
    if ballot.question.topic is Topic.ISSUE:
        attitude = descriptions.describe_attitude(context.view.hand[ballot.question.subject])
        yield gettext("Your card says: **{attitude}**.", attitude=attitude)
        if ballot.caster is None and (advance_vote := context.view.find_advance_vote(ballot.question.subject)):
            yield gettext(
                "⚠️ Your advance vote ({choice}) was not cast, because it would break a later promise.",
                choice=format_choice(advance_vote.choice),
            )
    if isinstance(vote := context.held_move, moves.Vote):
        choice = context.format_seat(vote.choice) if isinstance(vote.choice, int) else format_choice(vote.choice)
        yield gettext("Your vote: {choice}. Nobody can see it yet.", choice=choice)
        yield [build_take_back_button(context.encode_move(vote))]
        return
    if ballot.votes and not ballot.is_election:
        aye_count, no_count = (len(ballot.list_voters(choice)) for choice in (Choice.AYE, Choice.NO))
        yield gettext("So far: Ayes {aye_count}, Noes {no_count}.", aye_count=aye_count, no_count=no_count)
    yield gettext("-# Votes are public.")
    yield business.build_ballot_row(context, ballot)


def _list_main_buttons(context: BritishContext, compaction: Compaction) -> list[ButtonSpec]:
    view = context.view
    has_advance_button = compaction >= Compaction.TWO_OF_EACH and advance_vote_texts.list_available_issues(context)
    buttons = [
        advance_votes.build_open_button(context) if has_advance_button else None,
        entry_points.build_deal_button(view),
        ButtonSpec(gettext("Forecast"), Route(BritishRoute.FORECAST)) if view.is_forecast_enabled else None,
        entry_points.build_bluff_button(view) if compaction < Compaction.NO_LOOKUPS else None,
        ButtonSpec(gettext("Refresh"), Route(SharedRoute.HAND)),
    ]
    return [*filter(None, buttons)]


def _list_selects(view: View) -> list[SelectSpec]:
    bargain_keys = bargains.list_keys_for_seat(view)
    return [*filter(None, [bargains.build_select(bargain_keys) if bargain_keys else None, menus.build_select(view)])]


def _list_lookup_buttons() -> list[ButtonSpec]:
    return [
        build_member_info_button(),
        boards.build_whips_button(),
        ButtonSpec(gettext("Board"), Route(SharedRoute.STATUS)),
        ButtonSpec(gettext("Rules"), Route(SharedRoute.RULES)),
        build_settings_button(),
    ]

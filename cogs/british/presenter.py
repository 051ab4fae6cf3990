"""The `Presenter` that connects the British Party Game to the bot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.models.session_state import SettingValue
from bot.plugin.presenter import LobbyOption, Presenter
from bot.ui.message_spec import MessageSpec
from cogs.british import lobby
from cogs.british.flows import bluff, menus
from cogs.british.flows.ballots import list_candidates
from cogs.british.formatting import advance_vote_texts
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from cogs.british.screens import (
    boards,
    calls,
    charts,
    confirmations,
    election_results,
    forecast,
    hand,
    member_info,
    pending_offers,
    report,
    scores,
)
from games.british import BritishGame, Party, moves
from games.british.model import events
from games.british.model.sheets import FORFEIT, KEPT
from games.british.moves import Move
from games.british.scenario.setup import get_default_scenario
from games.british.view import View
from games.core.game import Event, UserError
from i18n import gettext


class BritishPresenter(Presenter[View, Move]):
    """Provide the British game's lobby options, screens and messages."""

    rules = BritishGame
    computer_names = lobby.CONSTITUENCY_NAMES
    flows = menus.FLOWS
    lookup_flows = {  # noqa: RUF012
        BritishRoute.WHIPS: member_info.render_whips_sheet,
        BritishRoute.FORECAST: forecast.render_forecast,
        BritishRoute.BLUFF: bluff.ask_bluff,
    }
    image_renderers = charts.IMAGE_RENDERERS
    should_mask_dm_edits = True
    headline_keys = (
        "british.ballot_decided",
        "british.expulsion_ordered",
        "british.leader_elected",
        "british.member_joined",
        "british.member_left",
        "british.phase_began",
        "british.programme_published",
        "british.programme_settled",
    )
    offer_flow_name = BritishRoute.DEAL_FORM

    plan_seating = staticmethod(lobby.plan_seating)
    report_deal = staticmethod(report.report_deal)
    report_private_event = staticmethod(report.report_private_event)
    report_public_event = staticmethod(report.report_public_event)
    list_prompts = staticmethod(calls.list_prompts)
    list_private_items = staticmethod(pending_offers.list_private_items)
    render_direct_message = staticmethod(hand.render_direct_message)
    render_hand = staticmethod(hand.render_hand)
    render_member_info = staticmethod(member_info.render_member_info)
    build_confirmation = staticmethod(confirmations.build_confirmation)
    render_score = staticmethod(scores.render_score)
    format_receipt = staticmethod(confirmations.format_receipt)
    build_score_sheet = staticmethod(election_results.build_score_sheet)

    @property
    def title(self) -> str:
        return gettext("The British Party Game")

    @property
    def description(self) -> str:
        return gettext(
            "You are an MP with secret views on seven issues. Trade votes, favours and threats to shape your"
            " party's programme, then face the voters. The highest score wins. You need read no rules."
        )

    @property
    def lobby_options(self) -> Mapping[str, LobbyOption]:
        return lobby.build_lobby_options()

    @property
    def side_labels(self) -> Mapping[str, str]:
        parties = get_default_scenario().parties
        return {party.value: parties[party].name for party in Party}

    @property
    def reveal_titles(self) -> Sequence[str]:
        return election_results.list_reveal_titles(get_default_scenario())

    def render_board(self, context: BritishContext, side: str | None) -> MessageSpec:
        return boards.render_board(context, Party(side) if side else None)

    def get_board_key(self, view: View, side: str | None) -> str:
        """Return a key that changes with the phase and half and, for the House, with each ballot that has a human."""
        house = view.house
        ballots = [caucus.ballot for caucus in house.caucuses.values() if caucus.ballot and not side]
        ballot_numbers = [
            ballot.number for ballot in ballots if any(house.members[seat].is_person for seat in ballot.voters)
        ]
        return f"{house.phase}/{bool(view.first_half)}/{ballot_numbers}"

    def get_vote_choices(self, context: BritishContext) -> Mapping[str, Move]:
        view = context.view
        if not (ballot := view.house.require_caucus(view.me, "vote").ballot):
            if advance_vote_texts.list_available_issues(context):
                raise UserError(
                    gettext("Your party has no ballot open. To vote now on the coming issues, use /party advance.")
                )
            raise UserError(gettext("Your party has no ballot open. You will be pinged when it has."))
        return {label: vote for _, label, vote in list_candidates(context, ballot)}

    def get_take_back_deadline(self, context: BritishContext, move: Move) -> float | None:
        """Return the next play time at which the ballot of a `Vote` or the phase ends, and None for other moves."""
        ballot = context.view.ballot
        if not isinstance(move, moves.Vote) or ballot is None or ballot.number != move.ballot:
            return None
        if context.view.simulate_move(move).offers != context.view.offers:
            # An offer that the vote closes could otherwise be accepted meanwhile, and then broken by it.
            return None
        end_times = (ballot.closes, context.view.house.ends)
        return min((end_time for end_time in end_times if end_time > context.play_time), default=None)

    def should_show_hand_after(self, move: Move) -> bool:
        """Return False for a gift, which changes no next step and is the most frequent move.

        Advance votes are followed by their own screen.
        """
        return not isinstance(move, moves.GiveFavours | moves.SetAdvanceVotes)

    def is_shown_on_board(self, move: Move) -> bool:
        return isinstance(move, moves.Vote | moves.Ready)

    def should_refresh_dms(self, event: Event) -> bool:
        if isinstance(event, events.MoveMade):
            return isinstance(event.move, moves.GivePatronage)
        return isinstance(event, events.MemberLeft | events.MemberJoined | events.LeaderElected)

    def get_side(self, view: View, seat: int) -> str | None:
        return view.house.members[seat].party

    def apply_bluff(self, view: View, cards: Sequence[int]) -> View:
        return replace(view, hand=tuple(cards))

    def count_promise_outcomes(self, view: View, seat: int) -> tuple[int, int]:
        assert view.result
        sheets = (score.member.sheet for score in view.result.scores if score.member.seat == seat)
        statuses = [line.status for sheet in sheets for line in sheet]
        return statuses.count(KEPT), statuses.count(FORFEIT)

    def get_rematch_settings(self, view: View) -> Mapping[str, SettingValue]:
        assert view.result
        return {"initial_lead": view.result.election.final_lead}

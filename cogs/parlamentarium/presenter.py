"""The `Presenter` that connects Parlamentarium to the bot."""

from collections.abc import Iterable, Mapping, Sequence

from bot.models.session_state import Player, SettingValue
from bot.plugin.presenter import (
    LobbyOption,
    Presenter,
    SeatingPlan,
    build_opponents_option,
    build_pace_option,
    format_resize_advice,
)
from bot.ui.message_spec import MessageSpec, join_lines
from bot.ui.text import escape_markdown
from cogs.parlamentarium import flows as move_flows
from cogs.parlamentarium.formatting import ParlamentariumContext
from cogs.parlamentarium.messages import HANDS_TITLE
from cogs.parlamentarium.routes import ParlamentariumRoute
from cogs.parlamentarium.screens import (
    board,
    charts,
    hand,
    lengths,
    move_menu,
    notes,
    prompts,
    report,
    scores,
    standing_reactions,
)
from games.core.game import Entrant, UserError
from games.core.pace import Pace
from games.parlamentarium import ParlamentariumGame, ParlamentariumSetup
from games.parlamentarium.model.moves import Move
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import SEAT_COUNTS
from games.parlamentarium.scenario.rulebook import RULEBOOK_SCENARIO
from games.parlamentarium.view import View
from i18n import gettext, ngettext

MIN_SEATS, MAX_SEATS = SEAT_COUNTS[0], SEAT_COUNTS[-1]


class ParlamentariumPresenter(Presenter[View, Move]):
    """Provide Parlamentarium's lobby options, screens and messages."""

    rules = ParlamentariumGame
    title = "Parlamentarium"
    computer_names = ("Brabant", "Tuscany", "Silesia", "Algarve", "Savoy", "Lapland", "Thrace", "Leinster")
    flows = {ParlamentariumRoute.PLAY: move_menu.choose_move}  # noqa: RUF012
    lookup_flows = {  # noqa: RUF012
        ParlamentariumRoute.BILL: board.render_bill,
        ParlamentariumRoute.NOTES: notes.render_notes,
        ParlamentariumRoute.STANDING: standing_reactions.render_menu,
    }
    image_renderers = charts.IMAGE_RENDERERS
    are_answers_secret = True

    report_deal = staticmethod(report.report_deal)
    build_score_sheet = staticmethod(report.list_score_rows)
    report_private_event = staticmethod(report.report_private_event)
    report_public_event = staticmethod(report.report_event)
    list_prompts = staticmethod(prompts.list_prompts)
    build_private_call = staticmethod(prompts.build_private_call)
    list_standing_orders = staticmethod(standing_reactions.list_orders)
    choose_standing_move = staticmethod(standing_reactions.choose_block)
    has_standing_order_expired = staticmethod(standing_reactions.has_expired)
    list_receipt_buttons = staticmethod(standing_reactions.list_receipt_buttons)
    render_direct_message = staticmethod(hand.render_direct_message)
    render_member_info = staticmethod(board.render_profile)
    render_hand = staticmethod(hand.render_hand)
    build_confirmation = staticmethod(move_menu.build_confirmation)
    render_score = staticmethod(scores.render_score)

    @property
    def description(self) -> str:
        return gettext(
            "You lead a faction, with secret reasons to like or hate a bill. Spy, trade, blackmail and steal"
            " votes, then vote in secret. You need not read any rules."
        )

    @property
    def lobby_options(self) -> Mapping[str, LobbyOption]:
        return {
            "legislation": LobbyOption(
                gettext("Legislation"),
                {bill.key: bill.name for bill in RULEBOOK_SCENARIO.bills},
                gettext("drawn at random"),
            ),
            "pace": build_pace_option(gettext("live")),
            "seats": LobbyOption(
                gettext("Players, counting computers"),
                {size: ngettext("{count} player", "{count} players", size) for size in SEAT_COUNTS},
                gettext("those who join, or 4 if you are alone"),
            ),
            "opponents": build_opponents_option(),
            **lengths.build_length_options(),
        }

    @property
    def reveal_titles(self) -> Sequence[str]:
        return (str(HANDS_TITLE),)

    def plan_seating(
        self,
        players: Sequence[Player],
        settings: Mapping[str, SettingValue],
        computers: Iterable[Entrant],
        day_seconds: int,
    ) -> SeatingPlan:
        if len(players) > (capacity := int(settings.get("seats", MAX_SEATS))):
            error_text = gettext("The table is full, at {capacity}.", capacity=capacity)
            if capacity < MAX_SEATS:
                raise UserError(f"{error_text} {format_resize_advice()}")
            raise UserError(error_text + " " + gettext("You can watch, or open a game in another channel."))
        seat_count = max(len(players), int(settings.get("seats", MAX_SEATS if len(players) < MIN_SEATS else MIN_SEATS)))
        seats: list[Player | None] = [*players, *[None] * (seat_count - len(players))]
        computer_entrants = iter(computers)
        pace = Pace(str(settings.get("pace", Pace.LIVE)))
        chosen_timing = lengths.read_chosen_timing(pace, settings)
        setup = ParlamentariumSetup.model_validate(
            {"entrants": [Entrant(name=player.name) if player else next(computer_entrants) for player in seats]}
            | {name: value for name, value in settings.items() if name in ParlamentariumSetup.model_fields}
            | lengths.build_setup_lengths(pace, chosen_timing, day_seconds)
        )
        plan_notes = [lengths.describe_pace(pace, chosen_timing)]
        if setup.legislation:
            bill_name = setup.scenario.bills_by_key[setup.legislation].name
            plan_notes.append(gettext("The bill is on {bill}.", bill=escape_markdown(bill_name)))
        max_seconds = lengths.compute_max_duration(setup)
        usual_seconds = lengths.estimate_duration(setup, len(players), day_seconds)
        return SeatingPlan(setup, seats, [None] * seat_count, max_seconds, plan_notes, usual_seconds)

    def render_board(self, context: ParlamentariumContext, side: str | None) -> MessageSpec:
        return board.render_board(context)

    def format_receipt(self, context: ParlamentariumContext, move: Move) -> str:
        return join_lines(move_flows.format_receipt(context, move), standing_reactions.describe_advice(context, move))

    def should_show_hand_after(self, move: Move) -> bool:
        """Return False: every move's result is posted in the channel, and a hand would push it off a phone's screen."""
        return False

    def get_board_key(self, view: View, side: str | None) -> str:
        return str(view.reading)

    def get_vote_choices(self, context: ParlamentariumContext) -> Mapping[str, Move]:
        if context.view.phase is not Phase.VOTE:
            raise UserError(gettext("The vote comes after everyone has had three turns. You will be pinged for it."))
        return {group.label: group.moves[0] for group in move_flows.list_move_groups(context)}

"""The British game's slash commands. A command whose options are omitted opens the corresponding form or menu."""

import re
from collections.abc import Callable

from discord import app_commands
from discord.app_commands import Choice, Range, autocomplete, choices, describe, rename

from bot.interactions.context import MoveBuilder
from bot.models.session_state import Stage
from bot.ui import text
from bot.ui.message_spec import Route
from bot.ui.routes import SharedRoute
from cogs.british.flows import advance_votes, deals
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishHandlerRoute, BritishRoute
from cogs.shared.autocomplete import (
    OPPONENT_CHOICES,
    PACE_CHOICES,
    Completer,
    TextOption,
    build_completer,
    build_seat_completer,
    complete_other_seat,
)
from cogs.shared.base import BaseCog, Interaction
from cogs.shared.lobby import START_DESCRIPTION, open_lobby
from games.british import BritishGame, Party, moves
from games.british.rules.advance_votes import list_coming_issues
from games.british.scenario.constants import CONSERVATIVE, Issue
from games.british.scenario.definition import BritishScenario
from games.british.scenario.setup import MAX_MINUTES
from games.core.game import UserError
from i18n import gettext, gettext_noop, lazy_gettext

GAME_KIND = BritishGame.name
PartySizeOption = Range[int, 6, 12]
MODE_CHOICES = [
    Choice(name=gettext_noop("teams"), value="teams"),
    Choice(name=gettext_noop("succession"), value="succession"),
]
PARTY_CHOICES = [
    Choice(name=gettext_noop("labour"), value="labour"),
    Choice(name=gettext_noop("conservative"), value="conservative"),
]
STAND_CHOICES = [Choice(name=gettext_noop("for"), value="for"), Choice(name=gettext_noop("against"), value="against")]
ADVANCE_VOTE_CHOICES = [
    Choice(name=gettext_noop("aye"), value="aye"),
    Choice(name=gettext_noop("no"), value="no"),
    Choice(name=gettext_noop("abstain"), value="abstain"),
    Choice(name=gettext_noop("remove my vote"), value="remove"),
]
_ISSUE_SEPARATOR = re.compile(r"[,;\uff0c\uff1b\u3001]|\b(?:and|then)\b", re.IGNORECASE)


async def _submit_move(interaction: Interaction, build_move: MoveBuilder) -> None:
    await interaction.client.router.submit_move(interaction, GAME_KIND, build_move)


async def _submit_targeted_move(
    interaction: Interaction, target_name: str | None, build_move: Callable[[int], moves.Move], route: BritishRoute
) -> None:
    """Submit `build_move` of the seat that `target_name` names, or open `route` if `target_name` is omitted."""
    await _submit_move(
        interaction, lambda context: build_move(context.resolve_seat(target_name)) if target_name else Route(route)
    )


def parse_issue(issue_name: str, scenario: BritishScenario) -> Issue:
    """Return the issue of `scenario` that `issue_name` matches, or raise `UserError`."""
    labels = scenario.issue_names
    normalized_name = re.sub("(?<=al|on)is", "iz", re.sub("[_.-]", " ", text.normalize_name(issue_name)))
    # If nothing matches, the error must quote `issue_name` and not `normalized_name`.
    should_normalize = not text.find_equal_names(issue_name, labels) and text.find_matching_names(
        normalized_name, labels
    )
    return text.resolve_name(
        normalized_name if should_normalize else issue_name,
        labels,
        lazy_gettext("There is no issue called {query}. Choose {options}."),
    )


def parse_issue_list(issue_names: str, scenario: BritishScenario) -> tuple[Issue, ...]:
    """Return the issues that `issue_names` lists, in order. Raise `UserError` if one is unknown or repeated."""
    issues = tuple(parse_issue(name, scenario) for name in _ISSUE_SEPARATOR.split(issue_names) if name.strip())
    for index, issue in enumerate(issues):
        if issue in issues[:index]:
            raise UserError(gettext("{issue} is named twice. Name each issue once.", issue=scenario.issue_names[issue]))
    return issues


def _build_target_completer(move_type: type, field_name: str) -> Completer:
    """Build a completer for the seats that `field_name` holds in the user's legal moves of `move_type`."""
    return build_seat_completer(
        lambda context: (
            [getattr(move, field_name) for move in context.view.list_legal_moves(move_type)]
            if context.seat is not None
            else []
        ),
        GAME_KIND,
    )


_complete_issue = build_completer(
    lambda context: [(name, name) for name in context.view.scenario.issue_names], GAME_KIND
)
_complete_coming_issue = build_completer(
    lambda context: [
        (context.view.scenario.issue_names[issue],) * 2 for issue in list_coming_issues(context.view.house)
    ],
    GAME_KIND,
)
_complete_applicant = build_seat_completer(
    lambda context: [member.seat for member in context.view.house.list_applicants(CONSERVATIVE)], GAME_KIND
)


@app_commands.command(
    name="british",
    description=gettext_noop(
        "The British Party Game: bargain over a programme, then face the voters. For 1 to 24 people."
    ),
)
@rename(labour_size="labour", conservative_size="conservatives", is_forecast_enabled="forecast")
@describe(
    mode=gettext_noop("Two teams at once (the default), or one group playing each party in succession"),
    pace=gettext_noop("Live is 2 hours, quick 30 minutes, post 4 days. Quick for fewer than six people"),
    minutes=gettext_noop("Time to bargain, in place of the pace's own"),
    labour_size=gettext_noop("Labour's size. Computer members fill the seats that people do not"),
    conservative_size=gettext_noop("The Conservatives' size"),
    opponents=gettext_noop("Computer members bargain. Sincere ones only follow their cards"),
    is_forecast_enabled=gettext_noop("Whether players may use /forecast. They may, unless you say"),
    start=START_DESCRIPTION,
)
@choices(mode=MODE_CHOICES, pace=PACE_CHOICES, opponents=OPPONENT_CHOICES)
async def create_game(
    interaction: Interaction,
    mode: str | None = None,
    pace: str | None = None,
    minutes: Range[int, 1, MAX_MINUTES] | None = None,
    labour_size: PartySizeOption | None = None,
    conservative_size: PartySizeOption | None = None,
    opponents: str | None = None,
    is_forecast_enabled: bool | None = None,
    start: TextOption | None = None,
) -> None:
    """Open a lobby with the given settings."""
    settings = {
        "mode": mode,
        "pace": pace,
        "minutes": minutes,
        "opponents": opponents,
        "forecast": is_forecast_enabled,
        "labour": labour_size,
        "conservative": conservative_size,
    }
    await open_lobby(interaction, GAME_KIND, settings, start)


@app_commands.command(
    name="disunity",
    description=gettext_noop(
        "Play Party Disunity, making conference likelier to reject your party's stand on an issue."
    ),
)
@rename(issue_name="issue")
@autocomplete(issue_name=_complete_issue)
@describe(issue_name=gettext_noop("The issue to split the party on"))
async def play_disunity(interaction: Interaction, issue_name: TextOption | None = None) -> None:
    await _submit_move(
        interaction,
        lambda context: (
            moves.PlayDisunity(parse_issue(issue_name, context.view.scenario))
            if issue_name
            else Route(BritishRoute.DISUNITY)
        ),
    )


@app_commands.command(
    name="weak-leadership", description=gettext_noop("Charge your party with Weak Leadership, which costs it votes.")
)
async def play_weak_leadership(interaction: Interaction) -> None:
    await _submit_move(interaction, lambda context: moves.PlayWeakLeadership())


@app_commands.command(
    name="withdraw", description=gettext_noop("Withdraw your charge of Weak Leadership, which halves the harm.")
)
async def withdraw_charge(interaction: Interaction) -> None:
    await _submit_move(interaction, lambda context: moves.WithdrawCharge())


@app_commands.command(
    name="patronage",
    description=gettext_noop("As your party's leader, raise a hopeful's stake in winning the election."),
)
@rename(recipient_name="to")
@autocomplete(recipient_name=_build_target_completer(moves.GivePatronage, "to"))
@describe(recipient_name=gettext_noop("A ministerial hopeful in your party"))
async def give_patronage(interaction: Interaction, recipient_name: TextOption | None = None) -> None:
    await _submit_targeted_move(interaction, recipient_name, moves.GivePatronage, BritishRoute.PATRONAGE)


def _build_counter_motion(context: BritishContext) -> moves.Move:
    caucus = context.view.caucus
    if not caucus or not caucus.is_open_to_challenge or caucus.leader is None:
        raise UserError(
            gettext(
                "There is nothing to counter. That answers the {leader_title}'s expelling someone or"
                " publishing. At other times use /motion expel.",
                leader_title=context.view.scenario.parties.conservative.full_leader_title,
            )
        )
    return moves.MoveExpulsion(caucus.leader)


def _build_deal_route(context: BritishContext, recipient_name: str | None) -> Route:
    """Return the route to the deal form. Raise `UserError` if `recipient_name` cannot receive an offer."""
    if recipient_name:
        deals.check_can_offer_deal(context.view, context.resolve_seat(recipient_name))
    return context.build_route(BritishRoute.DEAL_FORM, recipient_name)


class BritishCommands(BaseCog):
    """Hold the commands that are outside the shared `/play` and `/card` groups."""

    motion_group = app_commands.Group(name="motion", description=gettext_noop("Put a motion to your party."))
    party_group = app_commands.Group(name="party", description=gettext_noop("Your place in a party."))
    programme_group = app_commands.Group(
        name="programme", description=gettext_noop("The Conservative Leader's programme.")
    )

    @app_commands.command(
        name="favour", description=gettext_noop("Give favours, worth 2 points each, to any other member.")
    )
    @rename(recipient_name="to")
    @autocomplete(recipient_name=complete_other_seat)
    @describe(
        recipient_name=gettext_noop("Any other member"), count=gettext_noop("How many to give. 1 if you leave it out")
    )
    async def give_favours(
        self, interaction: Interaction, recipient_name: TextOption | None = None, count: Range[int, 1, 96] = 1
    ) -> None:
        await _submit_targeted_move(
            interaction, recipient_name, lambda seat: moves.GiveFavours(seat, count), BritishRoute.FAVOUR
        )

    @app_commands.command(
        name="promise", description=gettext_noop("Make a public promise or threat, and stake points on it.")
    )
    async def make_promise(self, interaction: Interaction) -> None:
        await _submit_move(interaction, lambda context: Route(BritishRoute.PROMISE))

    @app_commands.command(
        name="deal", description=gettext_noop("Privately offer a promise of yours for a promise of theirs.")
    )
    @rename(recipient_name="with")
    @autocomplete(recipient_name=complete_other_seat)
    @describe(recipient_name=gettext_noop("The member to make the offer to"))
    async def offer_deal(self, interaction: Interaction, recipient_name: TextOption | None = None) -> None:
        await _submit_move(interaction, lambda context: _build_deal_route(context, recipient_name))

    @app_commands.command(
        name="offers", description=gettext_noop("Answer the offers made to you, or withdraw your own.")
    )
    @rename(allows_computer_offers="computers")
    @describe(allows_computer_offers=gettext_noop("Whether computer members may make you offers"))
    async def manage_offers(self, interaction: Interaction, allows_computer_offers: bool | None = None) -> None:
        await _submit_move(
            interaction,
            lambda context: (
                Route(BritishRoute.OFFERS)
                if allows_computer_offers is None
                else moves.MuteOffers(not allows_computer_offers)
            ),
        )

    @app_commands.command(
        name="forecast",
        description=gettext_noop("See the odds of the election, and what each open choice is worth to you."),
    )
    async def show_forecast(self, interaction: Interaction) -> None:
        await self.router.submit_move(
            interaction, GAME_KIND, lambda context: Route(BritishRoute.FORECAST), is_for_move=False
        )

    @app_commands.command(
        name="whips", description=gettext_noop("See what is publicly known of each member's mind, issue by issue.")
    )
    async def show_whips_sheet(self, interaction: Interaction) -> None:
        await self.router.submit_move(
            interaction, GAME_KIND, lambda context: Route(BritishRoute.WHIPS), is_for_move=False, is_public_lookup=True
        )

    @app_commands.command(
        name="bluff",
        description=gettext_noop("Show yourself a false hand for two minutes, so that no screenshot proves anything."),
    )
    async def start_bluff(self, interaction: Interaction) -> None:
        await self.router.submit_move(
            interaction, GAME_KIND, lambda context: Route(BritishRoute.BLUFF), is_for_move=False
        )

    @motion_group.command(name="expel", description=gettext_noop("Move that a member be expelled from your party."))
    @rename(member_name="member")
    @autocomplete(member_name=_build_target_completer(moves.MoveExpulsion, "member"))
    @describe(member_name=gettext_noop("Anyone in Labour. Among the Conservatives, only the Leader"))
    async def move_expulsion(self, interaction: Interaction, member_name: TextOption | None = None) -> None:
        await _submit_targeted_move(interaction, member_name, moves.MoveExpulsion, BritishRoute.MOTION)

    @motion_group.command(
        name="counter",
        description=gettext_noop(
            "Answer an expulsion or a programme by moving that the Conservative Leader go instead."
        ),
    )
    async def challenge_leader(self, interaction: Interaction) -> None:
        await _submit_move(interaction, _build_counter_motion)

    @motion_group.command(
        name="order", description=gettext_noop("Move that Labour vote on the issues in another order.")
    )
    @rename(issue_names="first")
    @autocomplete(issue_names=_complete_issue)
    @describe(issue_names=gettext_noop("One issue, or several with commas between"))
    async def move_order(self, interaction: Interaction, issue_names: Range[str, 1, 200] | None = None) -> None:
        def build_move(context: BritishContext) -> moves.Move | Route:
            issues = parse_issue_list(issue_names or "", context.view.scenario)
            return moves.MoveOrder(issues) if issues else Route(BritishRoute.ORDER)

        await _submit_move(interaction, build_move)

    @party_group.command(
        name="ready", description=gettext_noop("Say that you are ready for your party to settle its programme.")
    )
    @rename(is_ready="ready")
    @describe(is_ready=gettext_noop("False takes it back"))
    async def set_readiness(self, interaction: Interaction, is_ready: bool = True) -> None:
        await self.router.submit_move(
            interaction,
            GAME_KIND,
            lambda context: (
                Route(SharedRoute.READY)
                if context.stage is Stage.BRIEFING and is_ready
                else Route(context.encode_move(moves.Ready(is_ready)))
            ),
            is_for_move=False,
        )

    @party_group.command(
        name="advance", description=gettext_noop("By post, choose in private how you will vote on the coming issues.")
    )
    @rename(issue_name="issue")
    @autocomplete(issue_name=_complete_coming_issue)
    @describe(
        issue_name=gettext_noop("Leave both out to see every issue"),
        choice=gettext_noop("It is cast when the vote opens, and is then final"),
    )
    @choices(choice=ADVANCE_VOTE_CHOICES)
    async def set_advance_vote(
        self, interaction: Interaction, issue_name: TextOption | None = None, choice: str | None = None
    ) -> None:
        def build_route(context: BritishContext) -> Route:
            advance_votes.check_available(context)
            if not issue_name:
                if choice:
                    raise UserError(gettext("Name the issue too, or leave both out to see every issue."))
                return Route(BritishHandlerRoute.ADVANCE_VOTES)
            issue = parse_issue(issue_name, context.view.scenario)
            if not choice:
                return advance_votes.build_issue_route(issue)
            return advance_votes.build_issue_route(issue, None if choice == "remove" else moves.Choice(choice))

        await _submit_move(interaction, build_route)

    @party_group.command(name="resign", description=gettext_noop("Leave your party, and sit as an Independent."))
    async def resign_from_party(self, interaction: Interaction) -> None:
        await _submit_move(interaction, lambda context: moves.Resign())

    @party_group.command(name="apply", description=gettext_noop("As an Independent, ask to join a party."))
    @rename(should_withdraw="withdraw")
    @describe(
        party=gettext_noop("The party to join"), should_withdraw=gettext_noop("True withdraws your open application")
    )
    @choices(party=PARTY_CHOICES)
    async def apply_to_party(
        self, interaction: Interaction, party: str | None = None, should_withdraw: bool = False
    ) -> None:
        def build_move(context: BritishContext) -> moves.Move | Route:
            if should_withdraw:
                return moves.WithdrawApplication()
            return moves.Apply(Party(party)) if party else Route(BritishRoute.APPLY)

        await _submit_move(interaction, build_move)

    @party_group.command(name="admit", description=gettext_noop("As Conservative Leader, decide an application."))
    @rename(member_name="member", should_refuse="refuse")
    @autocomplete(member_name=_complete_applicant)
    @describe(member_name=gettext_noop("Someone who has applied"), should_refuse=gettext_noop("True turns them away"))
    async def decide_application(
        self, interaction: Interaction, member_name: TextOption | None = None, should_refuse: bool = False
    ) -> None:
        def build_move(context: BritishContext) -> moves.Move | Route:
            if member_name and should_refuse:
                return moves.TurnAway(context.resolve_seat(member_name))
            if member_name:
                context.view.check_move(moves.Admit(context.resolve_seat(member_name)))
            return context.build_route(BritishRoute.APPLICATIONS, member_name)

        await _submit_move(interaction, build_move)

    @party_group.command(
        name="expel",
        description=gettext_noop("As Conservative Leader, expel a member. The party may move to expel you instead."),
    )
    @rename(member_name="member")
    @autocomplete(member_name=_build_target_completer(moves.Expel, "member"))
    @describe(member_name=gettext_noop("A member of your party"))
    async def expel_member(self, interaction: Interaction, member_name: TextOption | None = None) -> None:
        await _submit_targeted_move(interaction, member_name, moves.Expel, BritishRoute.EXPEL)

    @programme_group.command(name="set", description=gettext_noop("Change your private draft."))
    @rename(issue_name="issue")
    @autocomplete(issue_name=_complete_issue)
    @describe(
        issue_name=gettext_noop("Leave both out to set every issue in one form"),
        stand=gettext_noop("The party's stand on it"),
    )
    @choices(stand=STAND_CHOICES)
    async def edit_draft(
        self, interaction: Interaction, issue_name: TextOption | None = None, stand: str | None = None
    ) -> None:
        def build_move(context: BritishContext) -> moves.Move | Route:
            if not (issue_name or stand):
                return Route(BritishRoute.PROGRAMME)
            if not (issue_name and stand):
                raise UserError(gettext("Give both an issue and a stand, or neither to use the form."))
            scenario = context.view.scenario
            issue = parse_issue(issue_name, scenario)
            return moves.Draft(tuple(stand == "for" if index == issue else None for index in scenario.issue_indexes))

        await _submit_move(interaction, build_move)

    @programme_group.command(name="publish", description=gettext_noop("Publish all seven stands. A blank is against."))
    async def publish_programme(self, interaction: Interaction) -> None:
        await _submit_move(interaction, lambda context: moves.Publish())

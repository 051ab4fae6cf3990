"""Parlamentarium's slash commands."""

from discord import app_commands
from discord.app_commands import Choice, Range, autocomplete, describe

from bot.ui.message_spec import Route
from cogs.parlamentarium import flows
from cogs.parlamentarium.formatting import ParlamentariumContext
from cogs.parlamentarium.routes import ParlamentariumRoute
from cogs.parlamentarium.typed_moves import find_move_group, parse_move
from cogs.shared.autocomplete import OPPONENT_CHOICES, PACE_CHOICES, AutocompleteChoices, TextOption, build_completer
from cogs.shared.base import Interaction
from cogs.shared.lobby import START_DESCRIPTION, open_lobby
from games.parlamentarium import ParlamentariumGame
from games.parlamentarium.model.moves import Pass, Play
from i18n import gettext_noop

GAME_KIND = ParlamentariumGame.name
LEGISLATION_CHOICES = [
    Choice(name=gettext_noop("water"), value="water"),
    Choice(name=gettext_noop("chips"), value="chips"),
]


@app_commands.command(
    name="parlamentarium",
    description=gettext_noop("Parlamentarium: hidden cards and a secret, weighted vote. For 1 to 4 people."),
)
@describe(
    legislation=gettext_noop("Drawn at random, unless you say"),
    pace=gettext_noop("Live is 90 seconds a turn, quick 45, post a day"),
    seats=gettext_noop("Players in all. Computers fill the seats that people do not"),
    opponents=gettext_noop("Computer players play to win. Sincere ones only follow their cards"),
    start=START_DESCRIPTION,
)
@app_commands.choices(legislation=LEGISLATION_CHOICES, pace=PACE_CHOICES, opponents=OPPONENT_CHOICES)
async def create_game(
    interaction: Interaction,
    legislation: str | None = None,
    pace: str | None = None,
    seats: Range[int, 2, 4] | None = None,
    opponents: str | None = None,
    start: TextOption | None = None,
) -> None:
    """Open a lobby with the given settings."""
    await open_lobby(
        interaction,
        GAME_KIND,
        {"legislation": legislation, "pace": pace, "seats": seats, "opponents": opponents},
        start,
    )


def _list_card_suggestions(context: ParlamentariumContext) -> list[tuple[str, str]]:
    return [(group.label, f"{group.label} #{context.view.prompt}") for group in flows.list_move_groups(context)]


async def _complete_target(interaction: Interaction, current: str) -> AutocompleteChoices:
    def list_suggestions(context: ParlamentariumContext) -> list[tuple[str, str]]:
        # Each value is the move itself, because three names can exceed the 100 characters of a value.
        return [
            (flows.format_targets(context, move), context.encode_move(move))
            for move in find_move_group(context, interaction.namespace.card or "").moves
            if isinstance(move, Play) and move.on
        ]

    return await build_completer(list_suggestions, GAME_KIND)(interaction, current)


@app_commands.command(
    name="play",
    description=gettext_noop(
        "Parlamentarium: take your turn, answer a card with Block or Reverse, or give a card in a trade."
    ),
)
@autocomplete(card=build_completer(_list_card_suggestions, GAME_KIND), target=_complete_target)
@describe(
    card=gettext_noop("One of your cards. Leave it out for buttons"),
    target=gettext_noop("The player, or two players, to play it on"),
)
async def play_card(interaction: Interaction, card: TextOption | None = None, target: TextOption | None = None) -> None:
    """Play `card` on `target`, or open the hand if `card` is omitted."""
    await interaction.client.router.submit_move(
        interaction,
        GAME_KIND,
        lambda context: parse_move(context, card, target) if card else Route(ParlamentariumRoute.PLAY),
    )


@app_commands.command(name="pass", description=gettext_noop("Parlamentarium: let the card just played go unanswered."))
async def pass_reaction(interaction: Interaction) -> None:
    """Submit a `Pass` for the open prompt."""
    await interaction.client.router.submit_move(interaction, GAME_KIND, lambda context: Pass(context.view.prompt))


@app_commands.command(
    name="standing", description=gettext_noop("Parlamentarium by post: have cards blocked or passed for you.")
)
async def show_standing_reactions(interaction: Interaction) -> None:
    """Open the menu of standing reactions."""
    await interaction.client.router.submit_move(
        interaction, GAME_KIND, lambda _: Route(ParlamentariumRoute.STANDING), is_for_move=False
    )

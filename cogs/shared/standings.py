"""The `/standings` command: a guild's games, wins, ratings and promises kept."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from discord import app_commands

from bot.interactions.context import InteractionContext
from bot.ui.message_spec import EmbedSpec, MessageSpec, join_lines
from bot.ui.text import format_bold, normalize_name
from cogs.shared.base import BaseCog, Interaction
from cogs.shared.ratings import Skill, compute_rating, create_skill, update_skills
from games.core.game import UserError
from games.core.ranking import compute_ranks
from i18n import gettext, gettext_noop, ngettext
from storage import users
from storage.users import SeatResult

MAX_RATED_GAMES, MAX_SHOWN_RANK = 500, 15
MAX_ROWS = 30
"""Everyone tied at the last rank shown is listed, up to this many rows in all."""


@dataclass
class PlayerStats:
    """Accumulate one user's results in one kind of game."""

    user_id: int
    name: str
    skill: Skill
    game_count: int = 0
    win_count: int = 0
    kept_promise_count: int = 0
    broken_promise_count: int = 0

    @property
    def rating(self) -> int:
        """A conservative estimate of skill, so that a single win does not rank a player first."""
        return compute_rating(self.skill)


def compute_player_stats(results: Iterable[SeatResult]) -> list[PlayerStats]:
    """Return each user's totals over `results`, highest rating first.

    A computer player always has the initial skill. An erased user is rated, but not listed.
    """
    stats_by_user_id: dict[int, PlayerStats] = {}
    initial_skill = create_skill()
    for _, group in groupby(results, key=lambda result: result.game_id):
        seats = list(group)
        scores = [seat.score for seat in seats]
        prior_skills = [
            stats_by_user_id[seat.user_id].skill if seat.user_id in stats_by_user_id else initial_skill
            for seat in seats
        ]
        for seat, skill in zip(seats, update_skills(prior_skills, scores), strict=True):
            if seat.user_id is not None:
                stats = stats_by_user_id.setdefault(seat.user_id, PlayerStats(seat.user_id, "", skill))
                stats.name, stats.skill = seat.name or "", skill
                stats.game_count += 1
                stats.win_count += seat.score == max(scores)
                stats.kept_promise_count += seat.kept_count
                stats.broken_promise_count += seat.broken_count
    return sorted(
        (stats for stats in stats_by_user_id.values() if stats.name),
        key=lambda stats: (-stats.rating, normalize_name(stats.name), stats.user_id),
    )


def _format_row(rank: int, stats: PlayerStats) -> str:
    wins = ngettext("{count} win", "{count} wins", stats.win_count)
    games = ngettext("{count} game", "{count} games", stats.game_count)
    if promise_count := stats.kept_promise_count + stats.broken_promise_count:
        record = ngettext(
            "{wins} in {games}, kept {kept_count} of {count} promise",
            "{wins} in {games}, kept {kept_count} of {count} promises",
            promise_count,
            wins=wins,
            games=games,
            kept_count=stats.kept_promise_count,
        )
    else:
        record = gettext("{wins} in {games}", wins=wins, games=games)
    row = gettext("{name}, rated {rating}: {record}", name=format_bold(stats.name), rating=stats.rating, record=record)
    return f"{rank}\\. {row}"


def _build_standings_embed(title: str, results: Sequence[SeatResult], viewer_id: int) -> EmbedSpec:
    ranked_stats = compute_player_stats(results)
    ranks = compute_ranks([stats.rating for stats in ranked_stats])
    rows, omitted_tie_count = [], 0
    for index, (rank, stats) in enumerate(zip(ranks, ranked_stats, strict=True)):
        if (rank <= MAX_SHOWN_RANK and index < MAX_ROWS) or stats.user_id == viewer_id:
            rows.append(_format_row(rank, stats))
        elif rank <= MAX_SHOWN_RANK:
            omitted_tie_count += 1
    if omitted_tie_count:
        rows.append(
            gettext("Not shown: {count} more at rank {rank}.", count=omitted_tie_count, rank=ranks[MAX_SHOWN_RANK - 1])
        )
    game_count = len({result.game_id for result in results})
    return EmbedSpec(title, join_lines(ngettext("{count} game played.", "{count} games played.", game_count), rows))


def _render_standings(results_by_title: Mapping[str, Sequence[SeatResult]], viewer_id: int) -> MessageSpec:
    game_count = len({result.game_id for results in results_by_title.values() for result in results})
    note = ""
    if game_count >= MAX_RATED_GAMES:
        note = "-# " + gettext("Only this server's last {count} games count.", count=MAX_RATED_GAMES)
    return MessageSpec(
        note, [_build_standings_embed(title, results, viewer_id) for title, results in results_by_title.items()]
    )


class StandingsCommands(BaseCog):
    """Define `/standings`."""

    @app_commands.command(
        name="standings",
        description=gettext_noop("See this server's games, wins and ratings, and who keeps their promises."),
    )
    async def show_standings(self, interaction: Interaction) -> None:
        async def handle_command(context: InteractionContext) -> MessageSpec:
            if interaction.guild_id is None:
                raise UserError(gettext("Standings belong to a server. Use /standings there."))
            context.consume_rate_limit(5)
            results_by_title = defaultdict(list)
            for result in await users.list_seat_results(self.bot.database, interaction.guild_id, MAX_RATED_GAMES):
                results_by_title[self.bot.presenters[result.kind].title].append(result)
            if not results_by_title:
                raise UserError(gettext("No game has been finished on this server yet. /play opens one."))
            return await self.bot.clock.scheduler.run_in_thread(
                "reports", lambda: _render_standings(results_by_title, context.user_id)
            )

        await self.router.handle_interaction(interaction, handle_command)

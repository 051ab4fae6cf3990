"""The permission overwrites that a room should have, computed from its current overwrites.

No stored list is needed to distinguish the bot's overwrites from a moderator's. A grant is recognised by its
exact set of permissions. A block, which keeps a player of the other party out of a room that admits a role, is
recognised by `BLOCK_FLAGS`. Blocks are set regardless of who holds the role, since no event reports a role
assignment.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import discord

VIEW_FLAG = discord.Permissions.view_channel.flag
MARKER_FLAG = discord.Permissions.use_application_commands.flag
"""Part of every grant and block, since a moderator who admits or excludes one user does not set it."""
BLOCK_FLAGS = VIEW_FLAG | MARKER_FLAG
READ_HISTORY_FLAG = discord.Permissions.read_message_history.flag
OPTIONAL_FLAGS = discord.Permissions.attach_files.flag
"""Left out of a grant while the bot lacks it, since Discord lets a bot grant only what it holds."""


class OverwriteTarget(NamedTuple):
    """Identify the user or role to which a permission overwrite applies."""

    id: int
    is_role: bool = False

    @property
    def mention(self) -> str:
        return f"<@&{self.id}>" if self.is_role else f"<@{self.id}>"


class Overwrite(NamedTuple):
    """Hold the allowed and the denied permission bits of one overwrite."""

    allow: int = 0
    deny: int = 0


EMPTY_OVERWRITE = Overwrite()
Overwrites = dict[OverwriteTarget, Overwrite]


@dataclass(frozen=True)
class Roster:
    """Hold the user ids that the game admits to a room, and those of the other parties' players."""

    member_ids: frozenset[int]
    opponent_ids: frozenset[int]


@dataclass(frozen=True)
class AccessPlan:
    """Hold the `overwrites` that a room should have, and how they differ from its current ones."""

    overwrites: Overwrites
    changed_targets: list[OverwriteTarget]
    """The targets whose overwrites differ, in a safe order: the bot's own, revocations, then the rest."""
    is_exposed: bool
    """Whether non-members have access for any reason other than having just left the party."""
    admitted_targets: list[OverwriteTarget]
    """The roles and outsiders that a moderator has admitted."""


@dataclass(frozen=True)
class AccessPolicy:
    """Compute the overwrites of a room from its roster."""

    guild_id: int
    bot_id: int
    bot_role_id: int | None
    grant: int
    """The permissions that the bot gives to each member and to itself."""

    def build_plan(
        self,
        current_overwrites: Overwrites,
        roster: Roster,
        previous_member_ids: Collection[int] = (),
        *,
        should_revoke_outsiders: bool = False,
    ) -> AccessPlan:
        """Return the smallest change to `current_overwrites` that makes access match `roster`.

        `previous_member_ids` only adds revocations, so a list from a restored backup grants no access.
        With `should_revoke_outsiders`, no role or non-member counts as admitted, as when `current_overwrites` was
        copied from a category.
        """
        everyone, bot = OverwriteTarget(self.guild_id, is_role=True), OverwriteTarget(self.bot_id)
        authorized_targets = {bot, *map(OverwriteTarget, roster.member_ids)}
        expected, admitted_targets, is_exposed = dict(current_overwrites), [], False
        for target, overwrite in current_overwrites.items():
            if target in authorized_targets or target.id in (self.guild_id, self.bot_role_id):
                continue
            has_left = target.id in previous_member_ids
            if has_left or target.id in roster.opponent_ids or self._is_grant(target, overwrite):
                expected[target] = overwrite._replace(allow=overwrite.allow & ~(self.grant | OPTIONAL_FLAGS))
                is_exposed |= bool(overwrite.allow & VIEW_FLAG) and not has_left
            elif overwrite.allow & VIEW_FLAG and should_revoke_outsiders:
                expected[target], is_exposed = overwrite._replace(allow=overwrite.allow & ~VIEW_FLAG), True
            elif overwrite.allow & VIEW_FLAG:
                admitted_targets.append(target)

        allow, deny = current_overwrites.get(everyone, EMPTY_OVERWRITE)
        expected[everyone] = Overwrite(allow & ~VIEW_FLAG, deny | VIEW_FLAG)
        is_exposed |= bool(allow & VIEW_FLAG or not deny & VIEW_FLAG)

        blocked_targets = (
            set(map(OverwriteTarget, roster.opponent_ids))
            if any(admitted.is_role for admitted in admitted_targets)
            else set()
        )
        for target in {*expected, *blocked_targets}:
            allow, deny = expected.get(target, EMPTY_OVERWRITE)
            if target in blocked_targets and not deny & VIEW_FLAG:
                expected[target] = Overwrite(allow & ~BLOCK_FLAGS, deny | BLOCK_FLAGS)
            elif (
                target not in blocked_targets
                and not target.is_role
                and deny & (BLOCK_FLAGS | READ_HISTORY_FLAG) == BLOCK_FLAGS
            ):
                expected[target] = Overwrite(allow, deny & ~BLOCK_FLAGS)

        for target in authorized_targets:
            allow, deny = expected.get(target, EMPTY_OVERWRITE)
            is_admitted = allow & VIEW_FLAG and target.id in previous_member_ids
            if not (is_admitted or deny & VIEW_FLAG):
                expected[target] = Overwrite(allow | self.grant & ~deny, deny)

        changed_targets = [
            target for target in expected if expected[target] != current_overwrites.get(target, EMPTY_OVERWRITE)
        ]
        changed_targets.sort(
            key=lambda target: (
                target != bot,
                target != everyone,
                target in authorized_targets,
                not current_overwrites.get(target, EMPTY_OVERWRITE).allow & VIEW_FLAG,
                target,
            )
        )
        planned_overwrites = {
            target: overwrite
            for target, overwrite in expected.items()
            if overwrite != EMPTY_OVERWRITE or target not in changed_targets
        }
        return AccessPlan(planned_overwrites, changed_targets, is_exposed, sorted(admitted_targets))

    def _is_grant(self, target: OverwriteTarget, overwrite: Overwrite) -> bool:
        """Return whether `overwrite` is the bot's grant, perhaps with a part that a moderator has denied."""
        covered_flags = overwrite.allow | overwrite.deny & self.grant
        return not target.is_role and covered_flags | OPTIONAL_FLAGS == self.grant | OPTIONAL_FLAGS


def read_overwrites(channel: discord.abc.GuildChannel) -> Overwrites:
    """Return the raw overwrites of `channel`, since `channel.overwrites` drops bits unknown to discord.py."""
    return {
        OverwriteTarget(overwrite.id, overwrite.is_role()): Overwrite(overwrite.allow, overwrite.deny)
        for overwrite in channel._overwrites
    }


def convert_overwrites(
    guild: discord.Guild, overwrites: Mapping[OverwriteTarget, Overwrite]
) -> dict[discord.Role | discord.Member | discord.Object, discord.PermissionOverwrite]:
    """Convert `overwrites` to discord.py's types. On channel creation it sends any bare id as a member's."""
    return {
        guild.get_role(target.id) or discord.Object(target.id, type=discord.Role if target.is_role else discord.User): (
            discord.PermissionOverwrite.from_pair(discord.Permissions(allow), discord.Permissions(deny))
        )
        for target, (allow, deny) in overwrites.items()
    }

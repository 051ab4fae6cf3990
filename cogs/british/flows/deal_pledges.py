"""The deal form's options for what one side gives, and the pledge that each option key means."""

from collections.abc import Sequence

from bot.ui.message_spec import MAX_SELECT_OPTIONS
from bot.ui.options import Option
from cogs.british.flows.promise_parts import can_pledge, enumerate_stands
from cogs.british.formatting import clauses, descriptions, read_backs
from cogs.british.formatting.descriptions import BritishContext, to_sentence_case
from cogs.british.formatting.quantities import describe_favour_value, format_favours
from games.british import moves
from games.british.analysis.stances import PartyIssue, build_stance_act
from games.british.model.house import House
from games.british.moves import Act, Stand
from games.british.scenario.constants import FAVOURS_PER_MEMBER, LABOUR
from i18n import gettext

# The keys below `FAVOUR_KEY_OFFSET` are those of `enumerate_stands`. Posted components store all of them.
FAVOUR_KEY_OFFSET, ORIGINAL_PLEDGE_KEY, OTHER_PLEDGE_KEY = 64, 253, 254


def build_common_pledge(house: House, key: int, seat: int, other_seat: int) -> Act | None:
    """Return the pledge by `seat` to `other_seat` for an issue or favour `key`, or None if `seat` decides no issue."""
    if key > FAVOUR_KEY_OFFSET:
        return Act(seat, moves.GiveFavours(other_seat, key - FAVOUR_KEY_OFFSET))
    return _build_issue_pledge(house, key, seat)


def find_pledge_key(house: House, pledge: Act, other_seat: int) -> int:
    """Return the key of `pledge`, which is made to `other_seat`, or `ORIGINAL_PLEDGE_KEY` if it is not common."""
    keys = [*range(2 * len(house.scenario.issues)), *(FAVOUR_KEY_OFFSET + count for count in _list_counts(house))]
    return next(
        (key for key in keys if build_common_pledge(house, key, pledge.seat, other_seat) == pledge), ORIGINAL_PLEDGE_KEY
    )


def list_pledge_options(
    context: BritishContext, seats: Sequence[int], uncommon_pledge: Act | None = None
) -> list[Option[int]]:
    """Return an option for every key, listing what any of `seats` can give. Each option's value is its key."""
    house = context.view.house
    options = [
        _build_issue_option(context, key, stand, seats) for key, stand in enumerate_stands(LABOUR, house.scenario)
    ]
    if uncommon_pledge:
        label = clauses.describe_pledge(uncommon_pledge, context.seat_labels.__getitem__, house.scenario)
        description = gettext("As in their offer")
        options.insert(0, Option(ORIGINAL_PLEDGE_KEY, to_sentence_case(label), ORIGINAL_PLEDGE_KEY, description))
    free_option_count = MAX_SELECT_OPTIONS - sum(option.is_listed for option in options) - 1
    max_listed_count = min(free_option_count, max((house.members[seat].favours for seat in seats), default=0))
    for count in _list_counts(house):
        key, description = FAVOUR_KEY_OFFSET + count, describe_favour_value(count)
        options.append(Option(key, format_favours(count), key, description, is_listed=count <= max_listed_count))
    description = gettext("A card, a motion or any other move. You pick it after this form")
    return [*options, Option(OTHER_PLEDGE_KEY, gettext("Something else…"), OTHER_PLEDGE_KEY, description)]


def _list_counts(house: House) -> range:
    return range(1, FAVOURS_PER_MEMBER * len(house.members) + 1)


def _build_issue_pledge(house: House, key: int, seat: int) -> Act | None:
    """Return a vote for a Labour member, an `Adopt` for the Conservative leader, and None for any other `seat`."""
    member, (issue, is_adopted) = house.members[seat], divmod(key, 2)
    if member.party is None or not (member.party is LABOUR or house.is_leader(member)):
        return None
    return build_stance_act(seat, PartyIssue(member.party, issue), bool(is_adopted))


def _build_issue_option(context: BritishContext, key: int, stand: Stand, seats: Sequence[int]) -> Option[int]:
    """Return the option for `stand`. Its label names the deed only if `seats` has one item."""
    house, scenario = context.view.house, context.view.scenario
    deeds = {seat: pledge.deed for seat in seats if (pledge := _build_issue_pledge(house, key, seat))}
    if len(seats) == 1 and deeds:
        label = to_sentence_case(descriptions.describe_deed(deeds[seats[0]], context.seat_labels.__getitem__, scenario))
    elif stand.adopted:
        label = gettext("Support {issue}", issue=scenario.issue_names[stand.issue])
    else:
        label = gettext("Oppose {issue}", issue=scenario.issue_names[stand.issue])
    is_listed = any(can_pledge(house, seat, deed) for seat, deed in deeds.items())
    return Option(key, label, key, read_backs.describe_own_attitude(context.view, stand), is_listed=is_listed)

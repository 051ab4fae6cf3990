"""The confirmations of the moves that change who is in a party."""

from collections.abc import Iterator

from bot.plugin.presenter import Confirmation
from bot.ui.message_spec import join_lines
from cogs.british.formatting import clauses, prices
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.labels import format_disunity_card
from games.british import moves
from games.british.analysis import previews
from games.british.model.house import Caucus
from games.british.model.sheets import CANCELLED, OPEN
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.british.scoring.scores import compute_office_points
from games.british.view import View
from i18n import gettext, pgettext
from i18n.formatting import format_duration, format_list, format_signed


def build_expulsion_confirmation(context: BritishContext, move: moves.Expel) -> Confirmation:
    """Return the price of an expulsion by the Leader, both if it stands and if a challenge succeeds."""
    view, name = context.view, context.format_seat(move.member)
    view_after = previews.simulate_effect(view, move)
    view_after_challenge = previews.simulate_expulsion_ballot(
        view.simulate_move(move), view.me.seat, move.member, is_carried=True
    )
    baseline = prices.compute_allowed_forecast(view)
    text = join_lines(
        gettext("{name} leaves your party and becomes an Independent. You cannot take the order back.", name=name),
        prices.describe_swing_change(CONSERVATIVE, view, view_after),
        prices.describe_forecast_change(CONSERVATIVE, baseline, view_after),
        "",
        describe_challenge_window(context),
        gettext(
            "**If the challenge wins**, {name} stays and you are expelled. You lose your seat unless a party"
            " admits you.",
            name=name,
        ),
        prices.describe_forecast_change(CONSERVATIVE, baseline, view_after_challenge),
    )
    return Confirmation(gettext("Expel this member?"), text, gettext("Order the expulsion"))


def describe_challenge_window(context: BritishContext) -> str:
    """Return a sentence that explains the challenge to which the Leader's move is open."""
    window_seconds = context.view.house.timing.window
    if context.quiet_hours:
        return gettext(
            "Any member of your party can challenge you, and that chance ends {time}. The party then votes on"
            " expelling you.",
            time=context.format_relative_time(context.play_time + window_seconds),
        )
    return gettext(
        "For {duration}, any member of your party can challenge you. The party then votes on expelling you.",
        duration=format_duration(window_seconds),
    )


def build_motion_confirmation(context: BritishContext, move: moves.MoveExpulsion) -> Confirmation:
    """Return the price of a motion to expel a member, or of a challenge to the Leader."""
    view, name, caucus = context.view, context.format_seat(move.member), context.view.caucus
    assert caucus
    view_after = previews.simulate_effect(view, move)
    text = join_lines(
        gettext("Your party votes on expelling {name}. You cannot take the motion back.", name=name),
        "",
        gettext("**If it passes**, {name} becomes an Independent.", name=name),
        _describe_leader_departure(context, caucus) if caucus.leader == move.member else None,
        prices.describe_election_price(caucus.party, view, view_after),
        "",
        _describe_lost_motion(context, caucus, move),
    )
    if caucus.is_open_to_challenge:
        leader_title = view.scenario.parties[caucus.party].leader_title
        title = gettext("Challenge your {leader_title}?", leader_title=leader_title)
        return Confirmation(title, text, gettext("Make the challenge"))
    return Confirmation(gettext("Move to expel this member?"), text, gettext("Move to expel"))


def build_resignation_confirmation(context: BritishContext, move: moves.Resign) -> Confirmation:
    """Return everything that the member and the party lose by a resignation."""
    view, caucus = context.view, context.view.caucus
    assert caucus
    view_after = view.simulate_move(move)
    text = join_lines(
        gettext(
            "You become an Independent, with no vote. Unless a party admits you, you lose your seat and it scores"
            " {points} points.",
            points=format_signed(prices.compute_seat_points(view_after, is_seat_kept=False)),
        ),
        _describe_office_loss(view, view_after),
        _describe_leader_departure(context, caucus) if view.house.is_leader(view.me) else None,
        _describe_returned_cards(view, view_after),
        _describe_cancelled_promises(context, view_after),
        "",
        gettext("**If you stay an Independent**"),
        prices.describe_election_price(caucus.party, view, view_after),
    )
    return Confirmation(gettext("Resign from your party?"), text, pgettext("verb", "Resign"))


def build_application_confirmation(context: BritishContext, move: moves.Apply) -> Confirmation:
    """Return who decides an application, and what its acceptance is worth."""
    view, party = context.view, context.view.scenario.parties[move.party]
    view_after = previews.simulate_effect(view, move)
    if move.party is LABOUR:
        procedure = gettext("The members of {party} vote on admitting you.", party=party.full_name)
    else:
        procedure = gettext("The {leader_title} decides whether to admit you.", leader_title=party.full_leader_title)
    text = join_lines(
        procedure,
        "",
        gettext("**If you are admitted**"),
        prices.describe_seat_and_office(view_after),
        prices.describe_election_price(move.party, view, view_after),
    )
    title = gettext("Apply to {party}?", party=party.full_name)
    return Confirmation(title, text, gettext("Send my application"), "primary")


def _describe_leader_departure(context: BritishContext, caucus: Caucus) -> Iterator[str]:
    leader_title = context.view.scenario.parties[caucus.party].leader_title
    yield gettext("The party elects a new {leader_title}.", leader_title=leader_title)
    if caucus.expulsion:
        yield gettext("The order to expel {name} is cancelled.", name=context.format_seat(caucus.expulsion.member))
    if caucus.publication:
        yield gettext("The published programme is cancelled.")


def _describe_lost_motion(context: BritishContext, caucus: Caucus, move: moves.MoveExpulsion) -> Iterator[str]:
    view = context.view
    if caucus.expulsion:
        yield gettext("**If it fails**, {name} is expelled.", name=context.format_seat(caucus.expulsion.member))
    if caucus.publication:
        yield gettext("**If it fails**, the published programme is final.")
    if not (caucus.expulsion or caucus.publication):
        house = previews.simulate_expulsion_ballot(view, move.member, view.me.seat, is_carried=False).house
        end_time = max(
            cooldown.until for cooldown in house.cooldowns if cooldown.mover == view.seat and not cooldown.motion
        )
        # The wait starts when the ballot closes, so it has no timestamp yet.
        duration = format_duration(end_time - house.now)
        if context.quiet_hours:
            yield gettext(
                "**If it fails**, you must wait {duration}, plus any quiet hours, before your next motion.",
                duration=duration,
            )
        else:
            yield gettext("**If it fails**, you must wait {duration} before your next motion.", duration=duration)


def _describe_office_loss(view: View, view_after: View) -> str | None:
    """Return what the member's office can score in `view_after`, or None if it can lose no points."""
    best_before, _ = compute_office_points(view.me)
    best_after, worst_after = compute_office_points(view_after.me)
    if not worst_after:
        return None
    fields = {
        "best": format_signed(best_after),
        "previous_best": format_signed(best_before),
        "worst": format_signed(worst_after),
    }
    if best_after == best_before:
        return gettext("Your office will pay {best} at best, even if you come back, and otherwise {worst}.", **fields)
    return gettext(
        "Your office will pay {best} at best, down from {previous_best}, even if you come back, and otherwise {worst}.",
        **fields,
    )


def _describe_returned_cards(view: View, view_after: View) -> Iterator[str]:
    member, member_after = view.me, view_after.me
    card_names = [
        format_disunity_card(view.scenario.issue_names[issue])
        for issue in member.disunity
        if issue not in member_after.disunity
    ]
    if member.charge.is_active and not member_after.charge.is_active:
        card_names.append(gettext("Weak Leadership"))
    if member.charge.was_withdrawn and not member_after.charge.was_withdrawn:
        card_names.append(gettext("Charge withdrawn"))
    if card_names:
        yield gettext("These cards return to you and stop counting: {cards}.", cards=format_list(card_names))
    if member.patronage and not member_after.patronage:
        yield gettext("You lose your Patronage card.")


def _describe_cancelled_promises(context: BritishContext, view_after: View) -> Iterator[str]:
    view = context.view
    for line, line_after in zip(view.me.sheet, view_after.me.sheet, strict=True):
        if line.status is OPEN and line_after.status is CANCELLED:
            pledge = clauses.describe_pledge(line.promise.pledge, context.format_seat, view.scenario)
            yield gettext(
                "Your promise {terms} is cancelled. You lose no points, but its stake stays used.", terms=pledge
            )

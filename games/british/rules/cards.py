"""Favours, Party Disunity, Weak Leadership and Patronage (rulings 18 to 20)."""

from games.british import moves
from games.british.model.house import Charge, Member, Phase
from games.british.model.sitting import RuleContext, RuleGenerator
from games.british.reasons import cards as reasons
from games.british.rules import preconditions
from games.core.game import IllegalMove


def give_favours(context: RuleContext, member: Member, move: moves.GiveFavours) -> RuleGenerator:
    recipient = context.house.get_member(move.to)
    if recipient is member:
        raise IllegalMove(reasons.FavourToSelf())
    if not member.favours:
        raise IllegalMove(reasons.NoFavoursLeft())
    if not 1 <= move.count <= member.favours:
        raise IllegalMove(reasons.InvalidFavourCount(member.favours))
    yield
    context.house.transfer_favours(member, move)


def play_disunity(context: RuleContext, member: Member, move: moves.PlayDisunity) -> RuleGenerator:
    context.house.require_caucus(member, "play_disunity")
    context.house.check_issue(move.issue)
    if move.issue in member.disunity:
        raise IllegalMove(reasons.DisunityAlreadyPlayed(context.house.scenario.issue_names[move.issue]))
    yield
    member.disunity = tuple(sorted((*member.disunity, move.issue)))


def play_weak_leadership(context: RuleContext, member: Member, move: moves.PlayWeakLeadership) -> RuleGenerator:
    context.house.require_caucus(member, "play_weak_leadership")
    if member.charge.is_active:
        raise IllegalMove(reasons.ChargeAlreadyActive())
    if member.charge is Charge.WITHDRAWN_LATE:
        raise IllegalMove(reasons.ChargeWithdrawnLate())
    if member.charge is Charge.WITHDRAWN_EARLY and context.house.phase is not Phase.CLOSING:
        raise IllegalMove(reasons.RenewalOutsideClosing())
    yield
    member.charge = Charge.PLAYED if member.charge is Charge.HELD else Charge.RENEWED


def withdraw_charge(context: RuleContext, member: Member, move: moves.WithdrawCharge) -> RuleGenerator:
    caucus = context.house.require_caucus(member, "withdraw_charge")
    if member.charge is Charge.RENEWED:
        raise IllegalMove(reasons.RenewedChargeFinal())
    if member.charge is not Charge.PLAYED:
        raise IllegalMove(reasons.NoActiveCharge())
    yield
    member.charge = Charge.WITHDRAWN_LATE if caucus.is_settled else Charge.WITHDRAWN_EARLY


def give_patronage(context: RuleContext, member: Member, move: moves.GivePatronage) -> RuleGenerator:
    house = context.house
    caucus = house.require_caucus(member, "give_patronage")
    if caucus.leader != member.seat:
        raise IllegalMove(reasons.PatronageRequiresLeader(house.scenario.parties[caucus.party].leader_title))
    preconditions.check_not_suspended(caucus)
    recipient = house.get_member(move.to)
    if recipient.party is not caucus.party or not recipient.is_aspirant:
        raise IllegalMove(reasons.IneligibleForPatronage(recipient.name))
    if recipient.patronage:
        raise IllegalMove(reasons.PatronageAlreadyHeld(recipient.name))
    if not house.count_remaining_patronage(caucus.party):
        raise IllegalMove(reasons.NoPatronageLeft())
    yield
    recipient.patronage = True

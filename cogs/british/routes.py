"""The route names of the British game. Posted messages contain these values, so none can change."""

from bot.ui.routes import RouteName


class BritishRoute(RouteName):
    """Name a route that `BritishPresenter.flows` or `lookup_flows` handles."""

    DISUNITY = "disunity"
    WEAK_LEADERSHIP = "weak"
    WITHDRAW_CHARGE = "withdraw"
    PATRONAGE = "patronage"
    MOTION = "motion"
    EXPEL = "expel"
    ORDER = "order"
    PROGRAMME = "programme"
    APPLICATIONS = "applications"
    OFFERS = "offers"
    RESIGN = "resign"
    APPLY = "apply"
    WITHDRAW_APPLICATION = "unapply"
    READY = "ready"
    MUTE_OFFERS = "mute"
    UNMUTE_OFFERS = "unmute"
    BLUFF = "bluff"
    WITHHOLD = "withhold"
    OTHER_MOVES = "more"
    LEADER_VOTE = "elect"
    BARGAIN = "bargain"
    FAVOUR = "favour"
    PROMISE = "promise"
    DEAL = "deal"
    DEAL_FORM = "trade"
    COUNTER_OFFER = "counter"
    THREAT = "threat"
    WHIPS = "whips"
    FORECAST = "forecast"


class BritishHandlerRoute(RouteName):
    """Name a route that `action_handlers` handles, since it responds to its move with a screen of its own."""

    SAVE_DRAFT = "draft"
    ADVANCE_VOTES = "advance"
    SET_ADVANCE_VOTE = "advance1"
    SET_ADVANCE_VOTES = "advances"

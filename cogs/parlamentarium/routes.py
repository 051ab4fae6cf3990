"""The route names of Parlamentarium. Posted messages contain these values, so none can change."""

from bot.ui.message_spec import Route
from bot.ui.routes import RouteName


class ParlamentariumRoute(RouteName):
    """Identify a route that `ParlamentariumPresenter` handles."""

    PLAY = "play"
    BILL = "bill"
    NOTES = "notes"
    STANDING = "reactions"


def build_play_route(prompt: int, *answers: int) -> Route:
    """Return the route that gives `answers` to the move flow, and is valid only for the prompt number `prompt`."""
    return Route(ParlamentariumRoute.PLAY, bytes([prompt % 256, *answers]).hex())

"""The route names that every game has. Posted messages contain these values, so none can change."""

from enum import StrEnum


class RouteName(StrEnum):
    """Enumerate the names that start a `Route.action`. Each game declares a subclass for its own flows."""

    def with_arguments(self, *arguments: str | int) -> str:
        """Return the action that passes `arguments` to the handler of this route."""
        return "/".join(map(str, (self, *arguments)))


class SharedRoute(RouteName):
    """Enumerate the routes that `cogs.shared` or the router itself handles."""

    JOIN = "join"
    LEAVE = "leave"
    READY = "read"
    LOBBY_OPTIONS = "options"
    HAND = "hand"
    MEMBER_INFO = "who"
    RULES = "rules"
    STATUS = "status"
    EXPORT = "export"
    PRIVACY = "privacy"
    SELECT_GAME = "this"
    HOST_MENU = "chair"
    HOST_ACTION = "power"
    AGREE = "agree"
    OPPOSE = "oppose"
    SETTINGS = "settings"
    TAKE_BACK = "undo"
    MORE_TIME = "wait"
    TALK = "talk"
    STANDING_ORDER = "standing"
    CATCH_UP = "news"
    QUIET_HOURS = "quiet"
    START_TIME = "when"


class HostActionName(StrEnum):
    """Enumerate the host actions.

    A name is the first argument of `HOST_ACTION`, `AGREE` and `OPPOSE`, and the start of a stored petition key.
    """

    START = "start"
    PAUSE = "pause"
    RESUME = "resume"
    EXTEND = "extend"
    CLOSE = "close"
    SUBSTITUTE = "substitute"
    END = "end"
    REMATCH = "rematch"
    CLEAR = "clear"

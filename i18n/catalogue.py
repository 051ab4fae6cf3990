"""Message lookup in the active gettext catalogue."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from gettext import NullTranslations


@dataclass(frozen=True, slots=True)
class Catalogue:
    """Hold the `translations` of one language, and the `locale` identifier that selects its CLDR data."""

    locale: str
    translations: NullTranslations


ENGLISH = Catalogue("en_GB", NullTranslations())
_active_catalogue = ContextVar("active_catalogue", default=ENGLISH)


def get_catalogue() -> Catalogue:
    """Return the catalogue that is active in the current context."""
    return _active_catalogue.get()


@contextmanager
def use_catalogue(catalogue: Catalogue) -> Iterator[None]:
    """Activate `catalogue` in the current context, and in the tasks that it creates."""
    token = _active_catalogue.set(catalogue)
    try:
        yield
    finally:
        _active_catalogue.reset(token)


def gettext(message: str, /, **parameters: object) -> str:
    """Translate `message`, and substitute `parameters` for its named fields."""
    return get_catalogue().translations.gettext(message).format_map(parameters)


def ngettext(singular: str, plural: str, count: int, /, **parameters: object) -> str:
    """Translate the form of `singular` and `plural` that `count` selects, and substitute `count` and `parameters`."""
    return get_catalogue().translations.ngettext(singular, plural, count).format(count=count, **parameters)


def pgettext(context: str, message: str, /, **parameters: object) -> str:
    """Translate `message` in the sense that `context` names, and substitute `parameters` for its named fields."""
    return get_catalogue().translations.pgettext(context, message).format_map(parameters)


@dataclass(frozen=True, slots=True)
class LazyText:
    """Represent a `message` id in a module constant, which is translated each time that it is formatted."""

    message: str

    def format(self, **parameters: object) -> str:
        """Translate the message, and substitute `parameters` for its named fields."""
        return gettext(self.message, **parameters)

    def __str__(self) -> str:
        return gettext(self.message)


def lazy_gettext(message: str, /) -> LazyText:
    """Mark `message` for extraction, and defer its translation until it is formatted."""
    return LazyText(message)


def gettext_noop(message: str, /) -> str:
    """Mark `message` for extraction and return it unchanged, for a command definition that discord.py translates."""
    return message

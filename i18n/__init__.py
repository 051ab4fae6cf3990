"""The message catalogue, through which all text for players passes.

A message id is its English text, with parameters as named `str.format` fields. `make messages` extracts the ids
into `i18n/messages.pot`, so each must be a string literal in a call to one of these functions.
"""

from i18n.catalogue import LazyText, gettext, gettext_noop, lazy_gettext, ngettext, pgettext

__all__ = ["LazyText", "gettext", "gettext_noop", "lazy_gettext", "ngettext", "pgettext"]

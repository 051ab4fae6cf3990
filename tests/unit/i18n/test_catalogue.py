"""Message lookup in a compiled catalogue of another language."""

from gettext import GNUTranslations
from io import BytesIO

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo

from i18n import gettext, lazy_gettext, pgettext
from i18n.catalogue import Catalogue, use_catalogue
from i18n.formatting import format_duration, format_list

GREETING = lazy_gettext("Hello, {name}")


@pytest.fixture
def polish():
    """Return a catalogue for Polish, which has three plural forms."""
    catalog = Catalog("pl")
    catalog.add("Hello, {name}", "{name}, witaj")
    catalog.add("No", "Przeciw", context="ballot choice")
    catalog.add(("{count} minute", "{count} minutes"), ("{count} minuta", "{count} minuty", "{count} minut"))
    write_mo(compiled := BytesIO(), catalog)
    return Catalogue("pl", GNUTranslations(BytesIO(compiled.getvalue())))


def test_catalogue_applies_only_inside_its_context(polish):
    with use_catalogue(polish):
        assert GREETING.format(name="Ada") == "Ada, witaj"
    assert GREETING.format(name="Ada") == "Hello, Ada"


def test_plural_forms_and_lists_follow_locale(polish):
    with use_catalogue(polish):
        assert format_list(map(format_duration, (60, 120, 300))) == "1 minuta, 2 minuty i 5 minut"


def test_context_selects_translation_and_missing_message_stays_english(polish):
    with use_catalogue(polish):
        assert (pgettext("ballot choice", "No"), gettext("No")) == ("Przeciw", "No")


def test_parameter_value_is_not_interpreted_as_template():
    assert gettext("Hello, {name}", name="{name.__class__} %s") == "Hello, {name.__class__} %s"

"""Players' text for the noun phrases that contain a party's name."""

from i18n import gettext, pgettext


def format_full_name(name: str) -> str:
    """Return the formal name of the party `name`, for use inside a sentence."""
    return gettext("the {name} Party", name=name)


def format_plural_name(plural_name: str) -> str:
    """Return `plural_name` with its article, for use inside a sentence."""
    return pgettext("party inside a sentence", "the {plural_name}", plural_name=plural_name)


def format_capitalized_plural_name(plural_name: str) -> str:
    """Return `plural_name` with its article, for the start of a sentence."""
    return pgettext("party at the start of a sentence", "The {plural_name}", plural_name=plural_name)


def format_possessive(party: str) -> str:
    """Return the possessive form of the noun phrase `party`."""
    if party.endswith("s"):
        return pgettext("possessive of a name that ends in s", "{party}'", party=party)
    return pgettext("possessive", "{party}'s", party=party)


def format_leader_title(party_name: str, leader_title: str) -> str:
    """Return `leader_title` qualified by `party_name`."""
    return pgettext(
        "leader of a party", "{party_name} {leader_title}", party_name=party_name, leader_title=leader_title
    )

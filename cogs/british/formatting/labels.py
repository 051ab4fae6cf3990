"""Labels that screens and flows share."""

from i18n import gettext, pgettext


def format_issue_stand(issue_name: str, stand: bool) -> str:
    """Return the label of `stand` on `issue_name`, such as "For Welfare"."""
    if stand:
        return pgettext("stand", "For {issue}", issue=issue_name)
    return pgettext("stand", "Against {issue}", issue=issue_name)


def format_disunity_card(issue_name: str) -> str:
    """Return the label of a Party Disunity card that was played on `issue_name`."""
    return gettext("Disunity on {issue}", issue=issue_name)

"""Rules revisions. A game is played, and its record replayed, under the revision that it was dealt with."""

FIRST_REVISION = 1
"""The revision of any stored state or record that names none."""
LATEST_REVISION = 2
"""The revision of every new deal."""

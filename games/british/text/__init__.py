"""Players' text for the rejection reasons. All of it is plain text, not Markdown."""

from games.british.text import ballots, cards, caucus, lookup, promises, sitting, terms  # noqa: F401 (registers the formatters)

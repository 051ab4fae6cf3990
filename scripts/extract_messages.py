"""Extract the message ids from the source into `i18n/messages.pot`: `python -m scripts.extract_messages`."""

from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.pofile import write_po

REPOSITORY_ROOT = Path(__file__).parents[1]
TEMPLATE_PATH = REPOSITORY_ROOT / "i18n" / "messages.pot"
SOURCE_PATHS = sorted(
    path for package in ("bot", "cogs", "games", "i18n") for path in (REPOSITORY_ROOT / package).rglob("*.py")
)
HTML_TEMPLATE_PATHS = sorted((REPOSITORY_ROOT / "bot").rglob("templates/*.html"))
EXTRACTORS_BY_SUFFIX = {".py": "python", ".html": "jinja2.ext:babel_extract"}
KEYWORDS = DEFAULT_KEYWORDS | {"lazy_gettext": None, "gettext_noop": None}


def build_template() -> bytes:
    """Return the contents of the template. It has no dates or line numbers, so it changes only with the messages."""
    catalog = Catalog()
    for path in (*SOURCE_PATHS, *HTML_TEMPLATE_PATHS):
        location = path.relative_to(REPOSITORY_ROOT).as_posix(), None
        extractor = EXTRACTORS_BY_SUFFIX[path.suffix]
        for _, message, comments, context in extract_from_file(extractor, path, KEYWORDS, ["Translators:"]):
            catalog.add(message, locations=[location], auto_comments=comments, context=context)
    write_po(output := BytesIO(), catalog, width=120, omit_header=True)
    return output.getvalue()


if __name__ == "__main__":
    TEMPLATE_PATH.write_bytes(build_template())

"""Erasure of a name from text of database format 1, which was stored as rendered Markdown.

That text has no references, so the name must be matched. The patterns match the English that release 0.1.0
stored, so they are not in the message catalogue.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from bot.ui.message_spec import ImageSpec, MessageSpec
from bot.ui.text import escape_markdown, format_bold

_BOLD = r"\*\*(?:\\.|[^*\\\n])+\*\*"
_NON_NAME_PATTERNS = (
    rf"^[✅❌] (?:For|Against) {_BOLD}: (?:accepted|\*\*rejected\*\*)",
    rf" (?:plays|answers with|holds|swing of) {_BOLD}",
    rf" is {_BOLD}: Ayes",
    r"^The bill is for .*",
    r"^\*\*(?:Broke promises|Lost their seats|Had been bluffing)\*\*(?=: )",
    rf"^(?:🔔 )?{_BOLD}(?= ends | Labour votes on | Any open ballot | First, the party | It needed more |$)",
    r"(?<=: )\*\*(?:0|[+−][\d.]+)\*\*$",
)
"""The contexts in which bold text is an issue, a card, a heading or a number."""
_BOLD_SPAN = re.compile(f"{'|'.join(_NON_NAME_PATTERNS)}|(?P<name>{_BOLD})", re.MULTILINE)


def replace_names(text: str, names: Collection[str], alias: str) -> str:
    """Replace each of `names` with `alias` where `text` uses it as a player's name."""
    spans = {span for name in names for span in (f"**{escape_markdown(name)}**", format_bold(name))}
    return _BOLD_SPAN.sub(lambda match: format_bold(alias) if match["name"] in spans else match[0], text)


def replace_names_in_spec(spec: MessageSpec, names: Collection[str], alias: str) -> MessageSpec:
    """Return `spec` with each of `names` replaced by `alias` in its text, embeds and image parameters."""
    embeds = [
        replace(
            embed,
            text=replace_names(embed.text, names, alias),
            image=embed.image and _replace_names_in_image(embed.image, names, alias),
        )
        for embed in spec.embeds
    ]
    return replace(spec, text=replace_names(spec.text, names, alias), embeds=embeds)


def _replace_names_in_image(image: ImageSpec, names: Collection[str], alias: str) -> ImageSpec:
    parameters: dict[str, Any] = dict(image.parameters)
    if "rows" in parameters:
        parameters["rows"] = [
            [alias if name in names else name, *other_columns] for name, *other_columns in parameters["rows"]
        ]
    if "parties" in parameters:
        parameters["parties"] = [
            party | {"name": alias} if party["name"] in names else party for party in parameters["parties"]
        ]
    return replace(image, parameters=parameters)

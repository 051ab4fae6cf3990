"""Conversion of Discord's Markdown dialect to HTML, by markdown-it-py with raw HTML and images disabled."""

import re
from collections.abc import Mapping, Sequence

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup

from i18n import gettext

_SUBTEXT_PREFIX = "-# "
_BLOCK_START_PATTERN = re.compile(r"```|> |(#{1,3}|[-*]|[0-9]{1,9}\.) +\S")
_CODE_BLOCK_PATTERN = re.compile(r"(?<!\\)```(?:[\w+-]*\n)?(.+?)\n?```\n?", re.DOTALL)
_MAX_BLOCK_LEVEL = 10
"""Deeper markers are shown as text, since markdown-it drops whatever exceeds its own nesting limit."""
_REFERENCE_PATTERN = re.compile(
    r"<(?:(?P<sigil>@[!&]?|#)(?P<id>[0-9]{1,20})"
    r"|t:(?P<seconds>-?[0-9]{1,12})(?::(?P<style>[tTdDfFsSR]))?"
    r"|/(?P<command>[\w -]{1,100}):[0-9]{1,20})>"
)


def render_markdown(text: str, names: Mapping[int, str], *, is_inline: bool = False) -> Markup:
    """Convert `text` to HTML. `names` has each channel, user and role that the reader may see, by id."""
    if is_inline:
        return Markup(_parser.renderInline(text, {"names": names}))
    # Discord's code fences need not be on lines of their own.
    return Markup(_parser.render(_CODE_BLOCK_PATTERN.sub("\n```\n\\1\n```\n", text), {"names": names}))


def _parse_paragraph(state: StateBlock, start_line: int, end_line: int, is_lookahead: bool) -> bool:
    """Parse text up to the next line that starts a block in Discord, which has fewer blocks than CommonMark.

    Unlike CommonMark, an unmarked line never continues a quote or a list item.
    """

    def get_line(index: int) -> str:
        return state.src[state.bMarks[index] + state.tShift[index] : state.eMarks[index]]

    def is_continuation(index: int) -> bool:
        line = get_line(index)
        is_block_start = line.startswith(_SUBTEXT_PREFIX) or _BLOCK_START_PATTERN.match(line)
        return bool(line) and not is_block_start and state.sCount[index] >= state.blkIndent

    if state.level < _MAX_BLOCK_LEVEL and _BLOCK_START_PATTERN.match(get_line(start_line)):
        return False
    is_subtext, state.line = get_line(start_line).startswith(_SUBTEXT_PREFIX), start_line + 1
    while not is_subtext and state.line < end_line and is_continuation(state.line):
        state.line += 1
    paragraph = state.push("paragraph_open", "p", 1)
    if is_subtext:
        paragraph.attrJoin("class", "subtext")
    if start_line and state.isEmpty(start_line - 1):
        paragraph.attrJoin("class", "after-blank-line")
    inline = state.push("inline", "", 0)
    inline.content = "\n".join(map(get_line, range(start_line, state.line))).removeprefix(_SUBTEXT_PREFIX)
    inline.children = []
    state.push("paragraph_close", "p", -1)
    return True


def _parse_reference(state: StateInline, is_lookahead: bool) -> bool:
    """Parse a mention of a user, role, channel or command, or a timestamp."""
    if not (match := _REFERENCE_PATTERN.match(state.src, state.pos, state.posMax)):
        return False
    if not is_lookahead:
        state.push("html_inline", "", 0).content = str(_render_reference(match, state.env["names"]))
    state.pos = match.end()
    return True


def _render_reference(match: re.Match[str], names: Mapping[int, str]) -> Markup:
    if match["seconds"]:
        return Markup('<time data-seconds="{}" data-style="{}"></time>').format(match["seconds"], match["style"] or "f")
    if match["command"]:
        return Markup('<span class="mention">/{}</span>').format(match["command"])
    name, is_channel = names.get(int(match["id"])), match["sigil"] == "#"
    if name and is_channel:
        return Markup('<a class="mention" href="#{}">#{}</a>').format(match["id"], name)
    name = name or (gettext("No access") if is_channel else gettext("Unknown"))
    return Markup('<span class="mention">{}{}</span>').format(match["sigil"][0], name)


def _render_tag(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: OptionsDict, env: EnvType) -> str:
    """Render `__text__` as underlined, and open a link in a new tab."""
    token = tokens[index]
    if token.markup == "__":
        token.tag = "u"
    if token.type == "link_open":
        token.attrs |= {"target": "_blank", "rel": "noreferrer"}
    return renderer.renderToken(tokens, index, options, env)


class _DiscordMarkdown(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("zero", {"breaks": True, "linkify": True})
        self.enable(["blockquote", "fence", "heading", "list"])
        self.enable(["autolink", "backticks", "emphasis", "escape", "link", "linkify", "newline", "strikethrough"])
        self.block.ruler.before("fence", "discord_paragraph", _parse_paragraph)
        self.inline.ruler.before("autolink", "discord_reference", _parse_reference)
        for token_type in ("strong_open", "strong_close", "link_open"):
            self.add_render_rule(token_type, _render_tag)
        assert self.linkify
        self.linkify.set({"fuzzy_link": False, "fuzzy_email": False})

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return url.lower().startswith(("http://", "https://"))


_parser = _DiscordMarkdown()

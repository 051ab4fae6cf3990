"""Discord's Markdown dialect as HTML."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.demo.browser.markdown import render_markdown
from bot.ui.text import escape_markdown, format_bold, sanitize_text, strip_markdown

NAMES = {1: "Ash", 2: "house", 3: "<b>&"}
ALLOWED_TAG_PATTERN = re.compile("a|blockquote|br|code|em|h[1-6]|li|ol|p|pre|s|span|strong|time|u|ul")
ALLOWED_ATTRIBUTES = {"class", "data-seconds", "data-style", "href", "rel", "start", "target", "title"}
FRAGMENTS = [
    *"*_~`\\[]()<>!&\"'\n #|:@-", "**", "```", "> ", "-# ", "1. ", "a", "<@1>", "<#3>", "<t:5:R>", "</a:1>", "&lt;",
    "https://a.invalid/", "javascript:a", "<script>", "<img src=x onerror=a>", "](", "![",
]  # fmt: skip
markup_texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=14).map("".join)


class ParsedHtml(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "**a** *b* __c__ ~~d~~ `<e>`",
            "<p><strong>a</strong> <em>b</em> <u>c</u> <s>d</s> <code>&lt;e&gt;</code></p>",
        ),
        ("a\nb\n\nc", '<p>a<br>b</p><p class="after-blank-line">c</p>'),
        ("a\n-# b\nc", '<p>a</p><p class="subtext">b</p><p>c</p>'),
        ("> a\nb", "<blockquote><p>a</p></blockquote><p>b</p>"),
        ("- a\nb", "<ul><li>a</li></ul><p>b</p>"),
        ("a\n3. b", '<p>a</p><ol start="3"><li>b</li></ol>'),
        ("a ```b\nc``` d", "<p>a </p><pre><code>c</code></pre><p>d</p>"),
        ("## a", "<h2>a</h2>"),
        ("```\n<@1>\n```", "<pre><code>&lt;@1&gt;</code></pre>"),
        ("+ a\n1) b\n>c\n---\n#### d\n    e", "<p>+ a<br>1) b<br>&gt;c<br>---<br>#### d<br>e</p>"),
        ("<@1> <@9>", '<p><span class="mention">@Ash</span> <span class="mention">@Unknown</span></p>'),
        ("<#2> <#9>", '<p><a class="mention" href="#2">#house</a> <span class="mention">#No access</span></p>'),
        ("<@&3>", '<p><span class="mention">@&lt;b&gt;&amp;</span></p>'),
        ("<t:5:R>", '<p><time data-seconds="5" data-style="R"></time></p>'),
        ("\\<@1> &lt;", "<p>&lt;@1&gt; &amp;lt;</p>"),
        ("[a](https://b.invalid)", '<p><a href="https://b.invalid" target="_blank" rel="noreferrer">a</a></p>'),
        ("[a](javascript:b) c.com", "<p>[a](javascript:b) c.com</p>"),
    ],
)
def test_markdown_renders_as_in_discord(text, expected):
    assert str(render_markdown(text, NAMES)).replace("\n", "") == expected


def test_deep_nesting_loses_no_text():
    assert "end" in render_markdown("- " * 30 + "end", NAMES)


@given(markup_texts)
def test_no_text_produces_active_content(text):
    html = ParsedHtml(render_markdown(text, NAMES))
    assert all(map(ALLOWED_TAG_PATTERN.fullmatch, html.tags))
    assert {name for name, _ in html.attributes} <= ALLOWED_ATTRIBUTES
    assert all(re.match(r"https?://|#\d+$", value, re.I) for name, value in html.attributes if name == "href")


@given(markup_texts.map(sanitize_text).filter(bool))
def test_escaped_name_is_shown_literally(name):
    html = ParsedHtml(render_markdown(f"To {escape_markdown(name)}.", NAMES))
    assert (html.tags, html.text.strip()) == (["p"], f"To {name}.")
    html = ParsedHtml(render_markdown(f"{format_bold(name)} votes.", NAMES))
    assert (html.tags, html.text.strip()) == (["p", "strong"], strip_markdown(f"{format_bold(name)} votes."))

"""Markdown, on markdown-it-py.

Its tokens know their lines but not their columns. So its inline rules are wrapped to note which
stretches of a paragraph they consume, and each line of the paragraph is then found in the file.
"""

from __future__ import annotations

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from lcp_core import Document, DocumentFormat
from lcp_plugins.documents.web import INLINE_CODE, add_html

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

    Rule = Callable[[StateInline, bool], bool]

# The parser drops the indent of each line, and the backslash of `\|` in a table.
_UNCHANGED = re.compile(r"[^\s|\0](?:[^\n|\0]*[^\s|\0])?")
_TAG = re.compile(r"<(/?)(\w+)")
_FOOTNOTE_OR_TEMPLATE = re.compile(r"\[\^[^\[\]\s]+\]:?|\{\{[^{}]*\}\}|\{%[^{}]*%\}")


class _Markup(NamedTuple):
    """A stretch of a paragraph that does not read as it is written."""

    start: int
    end: int
    reading: str = ""
    scored: bool = True


class Markdown(DocumentFormat):
    name = "markdown"
    suffixes = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
    extra = "documents"

    def parse(self, text: str) -> Document:
        parser, document = _parser(), Document(text)
        line_starts = [*document.line_starts, len(text)]
        definitions: dict[str, object] = {}
        done = 0
        for token in parser.parse(text, definitions):
            if not token.map or token.type not in ("inline", "html_block"):
                continue
            start, end = (line_starts[line] for line in token.map)
            if token.type == "html_block":
                add_html(document, start, end)
                continue
            markup: list[_Markup] = []
            noted = {"paragraph": token.content, "markup": markup}
            parser.inline.parse(token.content, parser, definitions | noted, [])
            # The cells of a table's row share their line.
            done = _add_paragraph(document, token.content, sorted(markup), max(start, done), end)
            document.end_paragraph()
        return document


def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt, rules_inline
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").use(front_matter_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.core.ruler.disable("inline")
    rules: dict[str, Rule] = {
        "escape": rules_inline.escape,
        "backticks": rules_inline.backtick,
        "emphasis": rules_inline.emphasis.tokenize,
        "link": rules_inline.link,
        "image": rules_inline.image,
        "autolink": rules_inline.autolink,
        "html_inline": rules_inline.html_inline,
        "entity": rules_inline.entity,
        "footnote_ref": _footnote_or_template,
    }
    for name, rule in rules.items():
        parser.inline.ruler.at(name, _noting(name, rule))
    return parser


def _footnote_or_template(state: StateInline, silent: bool) -> bool:
    """`[^note]`, and the `{{ tags }}` of site generators."""
    if found := _FOOTNOTE_OR_TEMPLATE.match(state.src, state.pos, state.posMax):
        state.pos = found.end()
    return bool(found)


def _noting(name: str, rule: Rule) -> Rule:
    def noting(state: StateInline, silent: bool) -> bool:
        start = state.pos
        matched = rule(state, silent)
        # A picture's description is parsed as a text of its own.
        if matched and not silent and state.src is state.env["paragraph"]:
            state.env["markup"] += _markup(name, state, start, state.pos)
        return matched

    return noting


def _markup(rule: str, state: StateInline, start: int, end: int) -> Iterator[_Markup]:
    written = state.src[start:end]
    if rule == "link":
        yield _Markup(start, start + 1)
        yield _Markup(state.md.helpers.parseLinkLabel(state, start, True), end)
    elif rule == "emphasis":
        if state.delimiters[-1].open or state.delimiters[-1].close:  # not so in `snake_case`
            yield _Markup(start, end)
    elif rule == "escape":
        yield _Markup(start, start + 1)
    elif rule == "entity":
        yield _Markup(start, end, html.unescape(written))
    elif rule in ("backticks", "autolink"):
        yield _Markup(start, end, written[1:-1].strip("`"), scored=False)
    elif rule == "html_inline" and (tag := _TAG.match(written)):
        closes, name = tag[1], tag[2].lower()
        code_start = state.env.pop("code", None) if closes and name in INLINE_CODE else None
        if code_start is not None:
            yield _Markup(code_start, start, state.src[code_start:start], scored=False)
        elif name in INLINE_CODE:
            state.env["code"] = end
        yield _Markup(start, end, " " if name in ("br", "sub", "sup") else "")
    else:
        yield _Markup(start, end)


def _add_paragraph(
    document: Document, paragraph: str, markup: list[_Markup], start: int, end: int
) -> int:
    """Add a paragraph that lies between two offsets of the file. Returns where it ends."""
    # Where each unchanged run starts in the paragraph, and its span in the file.
    run_starts, spans = [0], [(start, start)]
    for run in _UNCHANGED.finditer(paragraph):
        found = document.text.index(run[0], spans[-1][1], end)
        run_starts.append(run.start())
        spans.append((found, found + len(run[0])))

    def in_file(offset: int) -> int:
        at = bisect_right(run_starts, offset) - 1
        return min(spans[at][0] + offset - run_starts[at], spans[at][1])

    def add(first: int, last: int, reading: str, scored: bool = True) -> None:
        document.add(in_file(first), in_file(last), reading, scored=scored)

    def add_prose(first: int, last: int) -> None:
        for run in _UNCHANGED.finditer(paragraph, first, last):
            add(first, run.start(), paragraph[first : run.start()])
            add(*run.span(), run[0])
            first = run.end()
        add(first, last, paragraph[first:last])

    done = 0
    for stretch in markup:
        if stretch.start >= done:  # else it lies inside `<code>`
            add_prose(done, stretch.start)
            add(*stretch)
            done = stretch.end
    add_prose(done, len(paragraph))
    return spans[-1][1]

"""What the manual's tests need to know of a Markdown page."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt


@dataclass
class Code:
    """A block of code, or a span of it in a sentence, whose language is "span"."""

    language: str
    lines: list[str]
    start: int  # the line of the page where it, or its paragraph, starts; from 1


@dataclass
class Page:
    code: list[Code] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)


def read_page(path: Path) -> Page:
    page = Page()
    headings: Counter[str] = Counter()
    tokens = MarkdownIt("commonmark").enable("table").parse(path.read_text(encoding="utf-8"))
    line = 1
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else line
        if token.type in ("fence", "code_block"):
            start = line + 1 if token.type == "fence" else line
            page.code.append(Code(token.info.strip(), token.content.splitlines(), start))
        for child in token.children or []:
            if child.type == "code_inline":
                page.code.append(Code("span", [child.content], line))
            elif child.type in ("link_open", "image"):
                page.links.append(str(child.attrs.get("href", child.attrs.get("src"))))
        if token.type == "heading_open":
            # As GitHub names them: without punctuation, and numbered if they repeat.
            title = "".join(child.content for child in tokens[index + 1].children or [])
            name = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            page.anchors.add(f"{name}-{headings[name]}" if headings[name] else name)
            headings[name] += 1
    return page

"""The text that Label Studio shows for HTML, and where a region of the page lies in it."""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from ...constants import BLOCK_TAGS, MAX_NESTING
from ...data.quotes import reads_as
from .browser_offsets import ways_of_counting

_EMPTY = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"]
)
_UNSEEN = frozenset({"script", "style", "title"})
# A browser adds these where the file has none, so paths are compared without them.
_IMPLIED = ("html", "body", "tbody")
_IMPLIED_STEP = re.compile(rf"/({'|'.join(_IMPLIED)})(\[1\])?(?=/|$)")


def is_quoted_as(found: str, quote: str | None) -> bool:
    """Label Studio's quotes have a backslash and an n for a line break."""
    return reads_as(found.replace("\\n", ""), quote and quote.replace("\\n", ""))


class HtmlText(HTMLParser):
    """`text` has no tags or entities, and a blank line between blocks."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._open: list[tuple[str, str, Counter[str]]] = [("", "", Counter())]  # tag, path, children
        self._nodes: dict[str, tuple[int, str]] = {}  # each text node's start and content, by its XPath
        self._counted: list[int] = []  # where each character that "globalOffsets" count lies
        self._pieces: list[str] = []
        self._length = 0
        self._is_after_block = False
        self.feed(re.sub(r"\r\n?", "\n", html))
        self.close()
        self.text = "".join(self._pieces)

    def place(self, value: Any) -> tuple[int, int] | None:
        """None if neither the region's offsets nor its quoted words say where it is."""
        for start, end in self._candidates(value):
            if self.text[start:end].strip() and is_quoted_as(self.text[start:end], value.get("text")):
                return start, end
        return None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_after_block |= tag in BLOCK_TAGS
        if tag == "br":
            self._add("\n")
        if tag == self._open[-1][0] and tag in ("p", "li", "td", "th", "dd", "dt"):
            self._open.pop()
        if tag not in _EMPTY and tag not in _IMPLIED and len(self._open) <= MAX_NESTING:
            self._open.append((tag, self._next_path(tag), Counter()))

    def handle_endtag(self, tag: str) -> None:
        self._is_after_block |= tag in BLOCK_TAGS
        if depths := [depth for depth, (name, _, _) in enumerate(self._open) if name == tag]:
            del self._open[depths[-1] :]

    def handle_data(self, data: str) -> None:
        if self._open[-1][0] not in _UNSEEN:
            self._add(data)
            self._nodes[self._next_path("text()")] = self._length - len(data), data

    def _next_path(self, name: str) -> str:
        _, path, children = self._open[-1]
        children[name] += 1
        return f"{path}/{name}[{children[name]}]"

    def _add(self, data: str) -> None:
        gap = "\n\n" if self._is_after_block and self._length and data.strip() else ""
        self._is_after_block &= not data.strip()
        self._pieces.append(gap + data)
        self._length += len(gap + data)
        self._counted += range(self._length - len(data), self._length)

    def _candidates(self, value: Any) -> Iterator[tuple[int, int]]:
        for start in self._points(value["start"], value["startOffset"]):
            for end in self._points(value["end"], value["endOffset"]):
                yield start, end
        if (overall := value.get("globalOffsets")) and 0 <= overall["start"] < overall["end"] <= len(
            self._counted
        ):
            yield self._counted[overall["start"]], self._counted[overall["end"] - 1] + 1
        if (quote := value.get("text")) and self.text.count(quote) == 1:
            yield (start := self.text.index(quote)), start + len(quote)

    def _points(self, path: object, offset: int) -> list[int]:
        start, content = self._nodes.get(_IMPLIED_STEP.sub("", str(path).lower()), (0, ""))
        ways = reversed(list(ways_of_counting(content))) if content else ()
        return [start + way[offset] for way in ways if 0 <= offset < len(way)]

"""Plain text: a document a file, or a document a line."""

from collections.abc import Iterator

from ..errors import RpeeError
from ..limits import MAX_TEXT_CHARACTERS
from ..reading import line_of, name_of
from .sources import Document, Source


def read_whole(source: Source, lines: Iterator[str]) -> Iterator[Document]:
    place = name_of(source.path)
    parts, length = [], 0
    for line in lines:
        parts.append(line)
        length += len(line)
        if length > MAX_TEXT_CHARACTERS:
            raise RpeeError(
                f"{place}: the text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters. "
                "Divide it into several files, or give --from lines if each line is a document."
            )
    text = "".join(parts)
    source.check_decoded(text)
    yield source.document(place, {"text": text})


def read_each_line(source: Source, lines: Iterator[str]) -> Iterator[Document]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            with source.report.skipping():
                source.check_decoded(line, number)
                yield source.document(line_of(source.path, number), {"text": line.rstrip("\n")}, number)

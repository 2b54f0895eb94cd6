"""What every table has: columns whose names do not collide, the input's own fields, and sentences."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...data.records import Record, SpanRecord
from ...errors import RpeeError
from ...files.safe_names import UniqueNames
from ..inputs.survey import Survey
from ..running import Result

Row = dict[str, Any]

BETWEEN_FILLERS = " | "
# Either side of the words. Text without full stops would otherwise be repeated whole in every row.
SENTENCE_REACH = 2_000


class Table:
    """The ids, the table's `own` columns, one for each role, and one for each field of the input."""

    def __init__(self, own: Mapping[str, type], roles: Iterable[str], survey: Survey) -> None:
        self._ids = list(survey.ids)
        self.columns: dict[str, type] = {**survey.ids, **own}
        self._roles = self._add(dict.fromkeys(roles, str), "role_")
        self._fields = self._add(survey.fields, "input_")

    def rows_of(self, result: Result) -> Iterator[Row]:
        raise NotImplementedError

    def left_out(self) -> Iterator[str]:
        """A note on each thing that the rows so far could not hold."""
        raise NotImplementedError

    def _add(self, kinds: Mapping[str, type], prefix: str) -> dict[str, str]:
        """Each name's column. Spreadsheets and SQL ignore case, so the role "Sentence" collides too."""
        names = UniqueNames(str.casefold, lambda name, count: prefix * (count - 1) + name)
        columns = dict(zip(kinds, names.claim_all([*self.columns, *kinds])[len(self.columns) :], strict=True))
        self.columns |= {columns[name]: kind for name, kind in kinds.items()}
        return columns

    def _document_cells(self, record: Record) -> Row:
        """A whole row, with only what all the document's rows share."""
        row = dict.fromkeys(self.columns) | {key: record.get(key) for key in self._ids}
        return row | {self._fields[name]: value for name, value in record.get("meta", {}).items()}

    def _role_cells(self, fillers: Iterable[tuple[str, str]]) -> Row:
        texts: dict[str, list[str]] = {}
        for role, text in fillers:
            if role not in self._roles:
                raise RpeeError(
                    f"The role {role!r} is not in the pipeline's schema, so the table has no "
                    "column for it. Give --rows arguments, which keeps every role."
                )
            texts.setdefault(self._roles[role], []).append(text)
        return {column: BETWEEN_FILLERS.join(own) for column, own in texts.items()}


class Sentences:
    def __init__(self, result: Result) -> None:
        self._text = result.record["text"]
        self._starts = [*result.sentences, len(self._text)]

    def around(self, span: SpanRecord) -> str:
        starts, start, end = self._starts, span["start"], span["end"]
        first, last = starts[bisect_right(starts, start) - 1], starts[bisect_right(starts, end - 1)]
        left, right = max(first, start - SENTENCE_REACH), min(last, end + SENTENCE_REACH)
        return f"{'…' * (left > first)}{self._text[left:right].strip()}{'…' * (right < last)}"

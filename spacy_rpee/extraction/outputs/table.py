"""The kinds of flat table, and the table of some docs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, get_args

from ...data.schema import parse_schema, roles_of
from ...errors import RpeeError, suggest
from ..inputs.survey import Survey
from ..running import Result
from .columns import Row, Table
from .event_table import EventTable
from .incident_table import IncidentTable

if TYPE_CHECKING:
    from spacy.tokens import Doc

Rows = Literal["events", "arguments", "incidents"]


def checked_rows(rows: Rows) -> Rows:
    if rows not in get_args(Rows):
        raise RpeeError(f"rows cannot be {rows!r}. {suggest(str(rows), get_args(Rows))}")
    return rows


def table_of(rows: Rows, roles: Iterable[str], survey: Survey, attributes: Mapping[str, list]) -> Table:
    if checked_rows(rows) == "incidents":
        return IncidentTable(roles, survey)
    return EventTable(roles, survey, attributes, by_argument=rows == "arguments")


def to_rows(docs: Iterable[Doc] | Doc, rows: Rows = "events", *, schema: dict | None = None) -> list[Row]:
    """The rows of `rpee extract`'s table, as in `pandas.DataFrame(to_rows(nlp.pipe(texts)))`.

    Each role and attribute that occurs has a column, and so has each role of `schema`. A doc without an id
    has its position among the docs, from 0.
    """
    from spacy.tokens import Doc

    from ...doc.conversion import to_record
    from ...doc.text.sentences import sentence_offsets

    survey, results = Survey(), []
    for position, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        if not isinstance(doc, Doc):
            raise RpeeError(f"to_rows takes docs, not {doc!r:.60}. Call it as to_rows(nlp.pipe(texts)).")
        record = to_record(doc)
        record.setdefault("id", position)
        if "published" in record and rows != "incidents":  # which has a column of its own for it
            record.setdefault("meta", {}).setdefault("published", record["published"])
        survey.add(record)
        if record.get("events"):
            results.append(Result(record, sentence_offsets(doc)))
    if rows == "incidents" and results and not survey.labels.has_incidents:
        raise RpeeError("These docs have no incidents. Run a pipeline with an rpee_incidents component.")
    roles = set(roles_of(parse_schema(schema)) if schema else []).union(*survey.labels.roles.values())
    table = table_of(rows, sorted(roles), survey, {name: [] for name in sorted(survey.labels.attributes)})
    return [row for result in results for row in table.rows_of(result)]

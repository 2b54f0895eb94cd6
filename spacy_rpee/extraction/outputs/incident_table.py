"""A row for each incident."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from datetime import date

from ...attributes import ACTUAL, REALIS
from ...data.incidents import mentions_by_cluster
from ...data.records import EventRecord, IncidentRecord, SpanRecord
from ...errors import counted
from ..inputs.survey import Survey
from ..running import Result
from .columns import BETWEEN_FILLERS, Row, Sentences, Table

MOST_EVIDENCE_SENTENCES = 20
_TOLLS = {  # by the last word of the type
    **dict.fromkeys(("die", "death", "deaths", "fatality"), "killed"),
    **dict.fromkeys(("injure", "injury", "injuries"), "injured"),
}
_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("incident", "type", REALIS), str),
    "main": bool,
    **dict.fromkeys(("date", "date_from", "date_to"), date),
    **dict.fromkeys(("date_precision", "place", "place_level", "country"), str),
    **dict.fromkeys(("latitude", "longitude"), float),
    **{"killed": int, "killed_bound": str, "injured": int, "injured_bound": str},
    **{"count": int, "bound": str, "cause": str, "mentions": int, "score": float, "triggers": str},
    **dict.fromkeys(("date_words", "place_words", "killed_words", "injured_words", "count_words"), str),
    "evidence": str,
    "published": date,
}


class IncidentTable(Table):
    def __init__(self, roles: Iterable[str], survey: Survey) -> None:
        super().__init__(_COLUMNS, roles, survey)
        self._n_loose_events = 0

    def rows_of(self, result: Result) -> Iterator[Row]:
        record, sentences = result.record, Sentences(result)
        incidents = result.all_incidents or record.get("incidents", [])
        mentions, tolls = mentions_by_cluster(record.get("events", [])), _tolls_by_cause(incidents)
        shared = self._document_cells(record)
        shared["published"] = date.fromisoformat(record["published"]) if "published" in record else None
        self._n_loose_events += len(record.get("events", []))
        for incident in incidents:
            if events := mentions.get(incident["id"]):
                self._n_loose_events -= len(events)
                yield shared | self._cells(incident, events, tolls.get(incident["id"], {}), sentences)

    def left_out(self) -> Iterator[str]:
        if self._n_loose_events:
            yield f"The table leaves out {counted(self._n_loose_events, 'event')} without an incident."

    def _cells(
        self,
        incident: IncidentRecord,
        events: list[EventRecord],
        tolls: dict[str, IncidentRecord],
        sentences: Sentences,
    ) -> Row:
        location, evidence = incident.get("location", {}), incident.get("evidence", {})
        fillers = [(role, one) for role, own in incident.get("roles", {}).items() for one in own]
        triggers = [event["trigger"] for event in events]
        row: Row = {
            "incident": str(incident["id"]),
            "main": incident.get("main", False),
            "cause": str(incident["cause"]) if "cause" in incident else None,
            **{key: incident.get(key) for key in ("type", REALIS, "count", "bound")},
            **(_date_cells(incident["date"]) if "date" in incident else {}),
            "place": location.get("name"),
            "place_level": location.get("level"),
            **{key: location.get(key) for key in ("country", "latitude", "longitude")},
            "mentions": len(events),
            "score": max((event["score"] for event in events if "score" in event), default=None),
            "triggers": BETWEEN_FILLERS.join(dict.fromkeys(trigger["text"] for trigger in triggers)),
        }
        words = {"date": evidence.get("date"), "place": evidence.get("location")}
        words["count"] = evidence.get("count")
        for name, toll in tolls.items():
            row |= {name: toll["count"], f"{name}_bound": toll.get("bound")}
            words[name] = toll.get("evidence", {}).get("count")
        row |= {f"{name}_words": span["text"] for name, span in words.items() if span}
        spans = [triggers[0], *filter(None, words.values()), *(one for _, one in fillers), *triggers[1:]]
        row["evidence"] = _evidence(spans, sentences)
        return row | self._role_cells((role, one["text"]) for role, one in fillers)


def _tolls_by_cause(incidents: Iterable[IncidentRecord]) -> dict[str | int, dict[str, IncidentRecord]]:
    """Two tolls of one cause may be of the same people, so the higher one stands, and never their sum."""
    tolls: dict[str | int, dict[str, IncidentRecord]] = {}
    for one in incidents:
        name = _TOLLS.get(re.split("[:.]", one["type"].casefold())[-1])
        if name and "cause" in one and "count" in one and one.get(REALIS, ACTUAL) == ACTUAL:
            own = tolls.setdefault(one["cause"], {})
            own[name] = max(own.get(name, one), one, key=lambda toll: toll["count"])
    return tolls


def _date_cells(period: str) -> Row:
    """A month or a year is no day, so it has only a first and a last."""
    year, *rest = map(int, period.split("-"))
    if len(rest) == 2:
        day = date(year, *rest)
        return {"date": day, "date_from": day, "date_to": day, "date_precision": "day"}
    first, last = rest * 2 or (1, 12)
    return {
        "date_from": date(year, first, 1),
        "date_to": date(year, last, monthrange(year, last)[1]),
        "date_precision": "month" if rest else "year",
    }


def _evidence(spans: Iterable[SpanRecord], sentences: Sentences) -> str:
    """The sentences of the first spans, in text order."""
    starts: dict[str, int] = {}
    for span in spans:
        starts.setdefault(" ".join(sentences.around(span).split()), span["start"])
        if len(starts) == MOST_EVIDENCE_SENTENCES:
            break
    return BETWEEN_FILLERS.join(sorted(starts, key=starts.__getitem__))

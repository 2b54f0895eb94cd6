"""OneIE's JSON Lines and predictions, and TextEE's variant: a line a sentence, with offsets in tokens."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...data.offsets import cutting, map_offsets, shifting
from ...data.records import Annotated, EventRecord, Record, SpanRecord, parse_record
from ...errors import RpeeError, located
from ...files.safe_names import UniqueNames
from ..detection import expecting
from ..jsonl import read_objects, write_json_lines
from ..ledger import Ledger, counts_of
from ..options import Options
from ..shared import carried
from ..shared.token_windows import SentenceRun, TokenizedRecord, has_words, quoted_span, tokens_in_text
from ..shared.tokens import Tokenized

MENTION_KEYS = ("entity_mentions", "event_mentions")
_Line = tuple[str, Any]


def read(path: Path, ledger: Ledger, options: Options, name: str = "oneie") -> Iterator[tuple[str, Record]]:
    """A record a line, except that the lines which were written for one record are joined again."""
    for lines in _runs(read_objects(path, *MENTION_KEYS, "graph"), name):
        parts = []
        for place, raw in lines:
            with expecting(name, place, raw):
                parts.append(found_in(raw, ledger))
        place, first = lines[0]
        with expecting(name, place, first):
            notes = [raw.get(carried.KEY) or {} for _, raw in lines]
            if "record" in notes[0] and len(lines) == notes[0]["parts"]:
                records = [(place, carried.restore(_joined(parts, notes), notes[0]["record"], ledger))]
            else:
                if notes[0].get("record", {}).get("incidents"):
                    ledger.change("its lines were parted, so its incidents are lost", documents=1)
                records = [
                    (place, _alone(part, note.get("alone", {})))
                    for (place, _), part, note in zip(lines, parts, notes, strict=True)
                ]
        for place, record in records:
            ledger.read(**counts_of(record))
            yield place, record


def write(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    lines = _lines(records, ledger, options.lang, id_key="sent_id", text_key="sentence")
    write_json_lines((_with_losses_counted(line, ledger) for line in lines), path)
    ledger.note('To train OneIE itself, add "pieces" and "token_lens" with the tokenizer of its encoder.')


def write_textee(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    lines = _lines(records, ledger, options.lang, id_key="wnd_id", text_key="text")
    write_json_lines(({"lang": options.lang, **line} for line in lines), path)


def _lines(
    records: Iterable[Record], ledger: Ledger, lang: str, *, id_key: str, text_key: str
) -> Iterator[dict[str, Any]]:
    line_ids = UniqueNames()
    for number, record in enumerate(records, 1):
        if not has_words(record, ledger):
            continue
        text, name = record["text"], str(record.get("id", number))
        segments = TokenizedRecord(record, lang)
        windows = segments.windows(ledger)
        ledger.change("divided into a line a sentence", documents=int(len(windows) > 1))
        position = 0
        for part, window in enumerate(windows):
            start, end = segments.characters(window)
            # Scorers match lines by id, so joining two sentences must not rename the other lines.
            line_id = line_ids.claim(f"{name}-{window.first_sentence}" if segments.n_sentences > 1 else name)
            note = {"of": number, "part": part, "parts": len(windows), "before": text[position:start]}
            if part == 0:
                note["record"] = carried.pack(record, ledger)
            if window is windows[-1]:
                note["after"] = text[end:]
            if alone := _coverage_of(record, start, end):
                note["alone"] = alone
            position = end
            yield {
                "doc_id": str(record.get("doc_id", name)),
                id_key: line_id,
                text_key: text[start:end],
                "tokens": segments.words[window.start : window.end],
                **_mentions(window, segments, line_id),
                carried.KEY: note,
            }
        ledger.wrote(**counts_of(record))


def _runs(lines: Iterable[_Line], name: str) -> Iterator[list[_Line]]:
    run: list[_Line] = []
    expected = None
    for place, raw in lines:
        with expecting(name, place, raw):
            note = raw.get(carried.KEY)
            position = (note["of"], note["part"]) if note else None
            if run and (position is None or position != expected):
                yield run
                run = []
            expected = (note["of"], note["part"] + 1) if note else None
        run.append((place, raw))
    if run:
        yield run


def found_in(raw: Any, ledger: Ledger) -> dict[str, Any]:
    """The record of one line."""
    tokens = tokens_in_text(raw["tokens"], raw.get("sentence", raw.get("text")), ledger)
    is_prediction = "graph" in raw and "event_mentions" not in raw
    events = _graph_events(raw["graph"], tokens) if is_prediction else mentioned_events(raw, tokens)
    identifier = raw.get("sent_id", raw.get("wnd_id", raw.get("id")))
    return dict(tokens.record(id=identifier, doc_id=raw.get("doc_id"), events=events))


def mentioned_events(raw: Any, tokens: Tokenized) -> list[dict[str, Any]]:
    def span(mention: Any) -> SpanRecord:
        return quoted_span(tokens, mention["start"], mention["end"], mention.get("text"))

    entities = {entity["id"]: entity for entity in raw.get("entity_mentions") or []}
    events = []
    for number, mention in enumerate(raw["event_mentions"], 1):
        with located(f"event {number}"):
            arguments = []
            for argument in mention["arguments"]:
                # TextEE's own loader prefers the entity's offsets to the argument's.
                filler = entities.get(argument.get("entity_id"), argument)
                if "start" not in filler:
                    raise RpeeError(
                        f'{filler["entity_id"]!r:.60} is not among "entity_mentions". Correct the id.'
                    )
                arguments.append({"role": argument["role"], **span(filler)})
            trigger = span(mention["trigger"])
        event = {"type": mention["event_type"], "trigger": trigger, "arguments": arguments}
        events.append({**event, "attributes": mention.get(carried.KEY, {}).get("attributes")})
    return events


def _graph_events(graph: Any, tokens: Tokenized) -> list[dict[str, Any]]:
    """OneIE's predictions."""
    entities = dict(enumerate(graph["entities"]))
    events = {
        number: {
            "type": label,
            "trigger": tokens.span(start, end),
            "arguments": [],
            "score": next(iter(score), None),
        }
        for number, (start, end, label, *score) in enumerate(graph["triggers"])
    }
    for trigger, entity, role, *score in graph["roles"]:
        span = tokens.span(*entities[entity][:2])
        events[trigger]["arguments"].append({"role": role, **span, "score": next(iter(score), None)})
    return list(events.values())


def _joined(parts: list[dict[str, Any]], notes: list[Any]) -> dict[str, Any]:
    pieces, events, length = [], [], 0
    for part, note in zip(parts, notes, strict=True):
        length += len(note["before"])
        events += map_offsets(part["events"], list[EventRecord], shifting(length))
        pieces += [note["before"], part["text"]]
        length += len(part["text"])
    return {"text": "".join([*pieces, notes[-1]["after"]]), "events": events}


def _alone(part: dict[str, Any], coverage: Any) -> Record:
    events = None if coverage.get("unlabelled") and not part["events"] else part["events"]
    return parse_record({**part, "events": events, "annotated": coverage.get("annotated")})


def _coverage_of(record: Record, start: int, end: int) -> dict[str, Any]:
    """What a line is labelled for, in case it gets parted from the others of its record."""
    if "events" not in record:
        return {"unlabelled": True}
    annotated = map_offsets(record.get("annotated"), Annotated, cutting(start, end))
    return {"annotated": annotated} if annotated else {}


def _mentions(window: SentenceRun, segments: TokenizedRecord, line_id: str) -> dict[str, Any]:
    def placed(span: SpanRecord) -> dict[str, Any]:
        start, end = segments.indices(span)
        return {"text": span["text"], "start": start - window.start, "end": end - window.start}

    entities, events = {}, []
    for number, event in enumerate(window.events):
        arguments = []
        for argument in event["arguments"]:
            span = placed(argument)
            entity_id = f"{line_id}-E{span['start']}-{span['end']}"
            entities[entity_id] = {"id": entity_id, **span, "entity_type": "Argument", "mention_type": "UNK"}
            arguments.append({"entity_id": entity_id, "role": argument["role"], **span})
        mention: dict[str, Any] = {"id": f"{line_id}-EV{number}", "event_type": event["type"]}
        if "attributes" in event:
            # Here they outlast the shuffling or sampling of lines.
            mention[carried.KEY] = {"attributes": event["attributes"]}
        events.append({**mention, "trigger": placed(event["trigger"]), "arguments": arguments})
    return {"entity_mentions": list(entities.values()), "relation_mentions": [], "event_mentions": events}


def _with_losses_counted(line: dict[str, Any], ledger: Ledger) -> dict[str, Any]:
    """The file holds everything, but OneIE's loader gives a token one entity and one trigger."""
    entities, events = line["entity_mentions"], line["event_mentions"]
    moved = {entity["id"] for entity in _overlapping(entities)}
    triggers = [event["trigger"] for event in events]
    ledger.change("overlaps another trigger; OneIE tags only one", events=len(list(_overlapping(triggers))))
    for event in events:
        fillers = [argument["entity_id"] for argument in event["arguments"]]
        kept = [filler for filler in fillers if filler not in moved]
        ledger.change(
            "overlaps another argument; OneIE maps it onto that", arguments=len(fillers) - len(kept)
        )
        ledger.change("a span's second role; OneIE keeps the first", arguments=len(kept) - len(set(kept)))
    return line


def _overlapping(spans: Iterable[Any]) -> Iterator[Any]:
    """Those that share a token with an earlier one."""
    taken: set[int] = set()
    for span in spans:
        if not taken.isdisjoint(tokens := range(span["start"], span["end"])):
            yield span
        taken.update(tokens)

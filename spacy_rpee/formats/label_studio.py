"""Label Studio's JSON: a list of tasks. Each event has a trigger region of its own."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from ..errors import RpeeError
from ..reading import STDIN, name_of, read_json, read_json_lines
from ..records import Record, SpanRecord, offsets
from ..writing import whole_file
from . import carried
from .choices import Choices, restore_flags
from .graphs import ARGUMENT, Task, records_of
from .ledger import Ledger, counts_of
from .options import Options
from .regions import ARGUMENT_TAG, TRIGGER_TAG, graph_of, is_quoted_by
from .shapes import expecting

_ADDRESS = re.compile(r"([a-z][a-z0-9-]*://|/data/|www\.)\S+", re.IGNORECASE)
_USUAL_TEXT_KEYS = {"sentence", "content", "body", "document", "article", "paragraph", "tweet", "message"}


def read(path: Path, ledger: Ledger, options: Options) -> Iterator[tuple[str, Record]]:
    if path.suffix.lower() == ".jsonl":
        placed = list(read_json_lines(path))
    else:
        raw = read_json(path)
        items = raw if isinstance(raw, list) else [raw]
        placed = [(f"{name_of(path)}, task {number}", item) for number, item in enumerate(items, 1)]
    # A file with no place for annotations is a model's output. In an export, predictions are not gold.
    predicted = options.predicted or not any(
        isinstance(item, dict) and {"annotations", "completions"} & item.keys() for _, item in placed
    )
    text_keys = _text_keys(placed, ledger)
    tasks = []
    for place, item in placed:
        with expecting("label-studio", place, item):
            tasks.append(_task(item, place, text_keys, ledger, predicted=predicted))
    return records_of(tasks, "label-studio", ledger, options)


def write(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    records = list(records)
    events = [event for record in records for event in record.get("events", [])]
    # Annotations mark a task as done; predictions wait for review.
    key = "predictions" if any("score" in event for event in events) else "annotations"
    choices = Choices(events)
    tasks = (
        json.dumps(_task_for(record, key, choices, ledger), ensure_ascii=False, default=str)
        for record in records
    )
    content = ("[\n" + ",\n".join(tasks) + "\n]\n").encode(errors="backslashreplace")
    if path == STDIN:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    with whole_file(path) as draft:
        draft.write_bytes(content)
    if path.is_file():
        roles = {argument["role"] for event in events for argument in event["arguments"]}
        with whole_file(config := path.with_name(f"{path.name}.xml")) as draft:
            types = {event["type"] for event in events}
            draft.write_text(labelling_config(types, roles, choices.menus), encoding="utf-8")
        ledger.note(f"The events are written as {key}. The labelling config is in {config.name}.")


def labelling_config(types: Iterable[str], roles: Iterable[str], menus: Mapping[str, Iterable[str]]) -> str:
    def tags(name: str, values: Iterable[str]) -> str:
        return "".join(f"    <{name} value={quoteattr(value)}/>\n" for value in sorted(values))

    choices = "".join(
        f'  <View visibleWhen="region-selected" whenTagName="{TRIGGER_TAG}"><Header value="{name}"/></View>\n'
        f'  <Choices name="{name}" toName="text" perRegion="true" whenTagName="{TRIGGER_TAG}">\n'
        f"{tags('Choice', values)}  </Choices>\n"
        for name, values in sorted(menus.items())
    )
    return (
        "<View>\n"
        f'  <Labels name="{TRIGGER_TAG}" toName="text">\n{tags("Label", types)}  </Labels>\n'
        f'  <Labels name="{ARGUMENT_TAG}" toName="text">\n{tags("Label", [ARGUMENT])}  </Labels>\n'
        f'  <Relations choice="multiple">\n{tags("Relation", roles)}  </Relations>\n'
        '  <Text name="text" value="$text"/>\n'
        f"{choices}</View>\n"
    )


def _task(raw: Any, place: str, text_keys: Sequence[str], ledger: Ledger, *, predicted: bool) -> Task:
    data = dict(raw["data"])
    kept = data.pop(carried.KEY, None)
    key = next((key for key in text_keys if isinstance(data.get(key), str)), None)
    if key is None:
        example = json.dumps({"data": {next(iter(text_keys), "text")[:40]: "..."}}, ensure_ascii=False)
        raise RpeeError(f'the task has no text. Put it in "data", as in {example}.')
    text = data.pop(key)
    if not kept and _ADDRESS.fullmatch(text):
        raise RpeeError(f'the task holds only the address of its text, {text!r:.80}. Put the text in "data".')
    fields = {"id": raw.get("id"), "text": text, "meta": data or None}
    # An export gives predictions as bare ids, unless it is asked for more.
    guesses = [item for item in raw.get("predictions") or [] if isinstance(item, dict)]
    if predicted and guesses:
        ledger.note("The events are predictions, which nobody has reviewed.")
    answers = guesses if predicted else raw.get("annotations") or raw.get("completions") or []
    given = [answer for answer in answers if not (answer.get("was_cancelled") or answer.get("skipped"))]
    given.sort(key=lambda answer: (bool(answer.get("ground_truth")), str(answer.get("updated_at") or "")))
    graphs = [graph_of(answer["result"], text) for answer in given]
    if kept and graphs:
        restore_flags(graphs[-1], kept.get("flags", ()))
    task = Task(place, fields, kept, graphs[-1] if graphs else None, is_reviewed=not predicted)
    task.passed_over = [("another annotation of the task was taken", graph) for graph in graphs[:-1]]
    if answers and not given:
        task.skip_cause = "skipped by the annotator"
        task.graph = graph_of(answers[-1].get("result") or [], text)
    elif guesses and not answers:
        task.passed_over = [("prediction that nobody reviewed", graph_of(guesses[-1]["result"], text))]
    return task


def _text_keys(placed: Iterable[tuple[str, Any]], ledger: Ledger) -> list[str]:
    """A project chooses the key, and its export does not say which.

    The best for the whole file comes first. Any others are for tasks without it, as in merged exports.
    """
    quoted: Counter[str] = Counter()
    lengths: Counter[str] = Counter()
    targets: set[Any] = set()
    for place, raw in placed:
        with expecting("label-studio", place, raw):
            if isinstance(raw, dict) and "data" not in raw and "annotation_id" in raw:
                raise RpeeError(
                    "this is a JSON-MIN export, which has no relations. Export the project as JSON."
                )
            strings = {key: value for key, value in raw["data"].items() if isinstance(value, str)}
            answers = (
                item for key in ("annotations", "completions", "predictions") for item in raw.get(key) or []
            )
            results = [answer.get("result") or [] for answer in answers if isinstance(answer, dict)]
            targets.update(item.get("to_name") for result in results for item in result)
            for key, value in strings.items():
                lengths[key] += 0 if _ADDRESS.fullmatch(value) else len(value)
                quoted[key] += any(is_quoted_by(result, value) for result in results)

    def rank(key: str) -> tuple[int, ...]:
        is_usual = key.lower() in _USUAL_TEXT_KEYS and lengths[key] > 0
        return quoted[key], key in targets, key.lower() == "text", is_usual, lengths[key]

    keys = sorted(lengths, key=rank, reverse=True)
    if len(keys) > 1 and keys[0].lower() != "text" and not quoted[keys[0]]:
        ledger.note(f'Text was taken from {keys[0]!r:.40} in "data". To take another, name it "text".')
    return keys[:1] + [key for key in keys[1:] if quoted[key] or key.lower() == "text"]


def _task_for(record: Record, key: str, choices: Choices, ledger: Ledger) -> dict[str, Any]:
    kept = carried.pack(choices.rest_of(record), ledger) | ({"flags": choices.flags} if choices.flags else {})
    task: dict[str, Any] = {"data": {"text": record["text"], carried.KEY: kept}}
    counts = counts_of(record)
    regions: dict[str, dict[str, Any]] = {}
    chosen: list[dict[str, Any]] = []
    relations = []
    for number, event in enumerate(record.get("events", []), 1):
        trigger_id = f"event-{number}"
        regions[trigger_id] = _region(trigger_id, TRIGGER_TAG, event["type"], event["trigger"])
        chosen += choices.results(event, regions[trigger_id])
        if "score" in event:
            regions[trigger_id]["score"] = event["score"]
        # Label Studio keeps one relation between two regions, so it takes all their roles.
        roles: dict[str, list[str]] = {}
        for argument in event["arguments"]:
            region_id = "argument-{}-{}".format(*offsets(argument))
            regions[region_id] = _region(region_id, ARGUMENT_TAG, ARGUMENT, argument)
            if argument["role"] in roles.setdefault(region_id, []):
                ledger.drop("same span in the same role twice", arguments=1)
                counts["arguments"] -= 1
            else:
                roles[region_id].append(argument["role"])
        relations += [
            {
                "type": "relation",
                "from_id": trigger_id,
                "to_id": to_id,
                "direction": "right",
                "labels": labels,
            }
            for to_id, labels in roles.items()
        ]
    if "events" in record:
        version = {"model_version": carried.KEY} if key == "predictions" else {}
        task[key] = [{**version, "result": [*regions.values(), *chosen, *relations]}]
    ledger.wrote(**counts)
    return task


def _region(identifier: str, tag: str, label: str, span: SpanRecord) -> dict[str, Any]:
    value = {"start": span["start"], "end": span["end"], "text": span["text"], "labels": [label]}
    return {"id": identifier, "type": "labels", "from_name": tag, "to_name": "text", "value": value}

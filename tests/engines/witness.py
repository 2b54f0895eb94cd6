"""A component that notes what happens in each worker, and misbehaves on cue."""

import json
import os
import signal
from pathlib import Path

import torch
from spacy.language import Language

from spacy_rpee.pipeline.loading import precision_of

POISON = "This text is poison."
FATAL = "Orvex bought the barge. This text is fatal."


@Language.factory("engine_witness")
def make_witness(nlp, name, folder: str):
    def note(what, **details):
        with Path(folder, f"{os.getpid()}.jsonl").open("a", encoding="utf-8") as file:
            print(json.dumps({"what": what, "pid": os.getpid(), **details}), file=file)

    def witness(doc):
        note("text", text=doc.text[:100], threads=torch.get_num_threads(), precision=precision_of(nlp))
        if doc.text == POISON or Path(folder, "broken").exists():
            raise RuntimeError("cannot stomach it")
        if doc.text == FATAL and not Path(folder, "killed").exists():
            Path(folder, "killed").touch()
            note("kill")
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        doc._.events = [{**event, "attributes": {"realis": "actual", "sure": True}} for event in doc._.events]
        if doc._.published and doc._.events:
            doc._.events = [{**event, "cluster": n} for n, event in enumerate(doc._.events)]
            doc._.incidents = [
                {"id": event["cluster"], "type": event["type"], "date": doc._.published}
                for event in doc._.events
            ]
        return doc

    note("load")
    return witness


def notes_in(folder, what):
    lines = (line for file in folder.glob("*.jsonl") for line in file.read_text("utf-8").splitlines())
    return [note for note in map(json.loads, lines) if note["what"] == what]

from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
from spacy.language import Language
from typer.testing import CliRunner

from spacy_rpee.cli.app import app
from spacy_rpee.extraction import InputOptions, Inputs, Notes, running
from spacy_rpee.files import reading
from spacy_rpee.pipeline.arguments import ArgumentExtractor
from tests.support import ALL_HEADS, event, fit, initialized


class Rules(ArgumentExtractor):
    """ "bought" is a Sale. Capitalized words before it are Buyers, and the word after it the Goods."""

    def __init__(self):
        self.cfg = {"labels": {"Sale": ["Buyer", "Goods"], "Trial": ["Sentence"]}}
        self.batches = []

    def __call__(self, doc):
        if "CRASH" in doc.text:
            raise RuntimeError("out of order")
        if "CTRL_C" in doc.text:
            raise KeyboardInterrupt
        doc._.events = [*doc._.events, *(self.sale(token) for token in doc if token.text == "bought")]
        return doc

    def pipe(self, docs, batch_size):
        self.batches.append(docs := list(docs))
        return map(self, docs)

    @staticmethod
    def sale(trigger):
        doc, i = trigger.doc, trigger.i
        arguments = [{"role": "Buyer", "span": t, "score": 0.5} for t in doc[max(i - 3, 0) : i] if t.is_title]
        arguments += [{"role": "Goods", "span": t, "score": 0.25} for t in doc[i + 1 : i + 2] if t.is_alpha]
        return {"type": "Sale", "trigger": trigger, "score": 0.75, "arguments": arguments}


Language.factory("extraction_test_rules", func=lambda nlp, name: Rules())


@Language.component("extraction_test_judge")
def judge(doc):
    """By the word before the trigger. After "somehow", realis is not judged."""
    events = doc._.events
    for one in events:
        before = doc[one.trigger.start - 1].text
        if before != "somehow":
            realis = {"never": "negated", "maybe": "other"}.get(before, "actual")
            one["attributes"] = {"realis": realis, "urgent": before == "just", "Goods": "new"}
    doc._.events = events
    return doc


@pytest.fixture(scope="package")
def shared_rules():
    nlp = spacy.blank("en")
    nlp.add_pipe("extraction_test_rules", name="rules")
    return nlp


@pytest.fixture
def rules(shared_rules):
    shared_rules.get_pipe("rules").batches.clear()
    return shared_rules


def sale(text, buyer, goods=None, realis="actual", urgent=False):
    one = event("Sale", "bought", Buyer=buyer, **({"Goods": goods} if goods else {}))
    attributes = {"realis": realis, "urgent": urgent, "Goods": "new" if realis != "other" else "used"}
    return {"text": text, "events": [one | {"attributes": attributes}]}


LEARNT = [
    *(sale(f"{name} bought hats{end}", name, "hats") for name in ("Ann", "Zoë") for end in ("", ".")),
    *(sale(f"{name} bought", name) for name in ("Ann", "Bo", "Cy", "Di", "=A1")),
    sale("Bo never bought", "Bo", realis="negated"),
    sale("Ann never bought hats.", "Ann", "hats", "negated"),
    sale("Bo just bought caps.", "Bo", "caps", urgent=True),
    sale("Cy maybe bought some.", "Cy", "some", "other"),
    sale("Di somehow bought more.", "Di", "more"),
    {"text": "He got life.", "events": [event("Trial", "got", Sentence="life")]},
    *({"text": text, "events": []} for text in ("Nothing.", "Hi", "CRASH")),
]
SEEN = SimpleNamespace(texts=set(), n_loads=0, is_mended=False)


@Language.factory("extraction_test_witness")
def make_witness(nlp, name):
    """A user's own component, which notes its loads and texts, and fails when a text says so."""
    SEEN.n_loads += 1

    def witness(doc):
        SEEN.texts.add(doc.text)
        if "CRASH" in doc.text and not SEEN.is_mended:
            raise RuntimeError("out of order")
        if "CTRL_C" in doc.text:
            raise KeyboardInterrupt
        if "somehow" in doc.text:
            events = doc._.events
            events[-1].pop("attributes", None)
            doc._.events = events
        return doc

    return witness


@Language.component("extraction_test_counter", assigns=["doc._.incidents"])
def count_all_events(doc):
    """Each event is an incident, on the day of publication. Its count is that of the doc's events."""
    doc._.events = events = [{**event, "cluster": f"i{n}"} for n, event in enumerate(doc._.events)]
    values = {"count": len(events), "date": doc._.published}
    doc._.incidents = [{"id": event["cluster"], "type": event["type"], **values} for event in events]
    return doc


@pytest.fixture(scope="package")
def models(tiny, tmp_path_factory):
    """Folders of a real pipeline that knows `LEARNT`: with or without attributes, and with rules added."""
    folder = tmp_path_factory.mktemp("models")
    nlp = initialized(tiny, heads=ALL_HEADS[1:], records=LEARNT, lang="xx")  # whose tokenizer loads fastest
    fit(nlp, 80, records=LEARNT)
    nlp.add_pipe("extraction_test_witness")
    nlp.to_disk(folder / "judging")
    nlp.add_pipe("extraction_test_counter")
    nlp.to_disk(folder / "counting")
    nlp.remove_pipe("extraction_test_counter")
    nlp.remove_pipe("rpee_attributes")
    nlp.to_disk(folder / "plain")
    nlp.add_pipe("extraction_test_judge")
    nlp.to_disk(folder / "ruling")
    return folder


@pytest.fixture
def seen(models):
    vars(SEEN).update(texts=set(), n_loads=0, is_mended=False)
    return SEEN


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(running, "BATCH_DOCUMENTS", 2)


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write a file in an empty working folder, and return its name."""
    monkeypatch.chdir(tmp_path)

    def save(name, content, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return name

    return save


@pytest.fixture
def pipe_in(tmp_path_factory, monkeypatch, request):
    """Make "-" read some text. CliRunner's own standard input has no file descriptor."""
    path = tmp_path_factory.mktemp("stdin") / "piped"
    opened = []
    request.addfinalizer(lambda: [file.close() for file in opened])

    def reopened(path):
        opened.append(path.open())
        return opened[-1].fileno()

    monkeypatch.setattr(reading, "sys", SimpleNamespace(stdin=SimpleNamespace(fileno=lambda: reopened(path))))
    return lambda text: path.write_text(text, encoding="utf-8")


@pytest.fixture
def read():
    """The records in some files, and what was said about them."""

    def read(*names, **options):
        inputs = Inputs([Path(name) for name in names], InputOptions(**options), Notes())
        return [document.record for document in inputs], inputs.notes.kept

    return read


@pytest.fixture
def extract(models, seen):
    def extract(*arguments, model="plain"):
        command = ["extract", "--model", str(models / model), *arguments]
        return CliRunner().invoke(app, command, catch_exceptions=False)

    return extract

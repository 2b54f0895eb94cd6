"""Two ways to find triggers without us: a word list, and `spancat` on the same encoder."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count, islice
from typing import Any

import spacy
from ours import overall
from spacy.language import Language
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.training import Example
from stock import span_examples, spans_to_events, stock_pipeline
from study import Result, Run, Study
from thinc.api import Adam, fix_random_seed

from spacy_rpee.cli.options import messages
from spacy_rpee.doc.conversion import example_of
from spacy_rpee.files.folders import SPLITS
from spacy_rpee.nn.process import keep_freed_memory
from spacy_rpee.scoring.event_scores import count_examples
from spacy_rpee.training.config import create_pipeline, training_settings
from spacy_rpee.training.corpus import labelled_docs, sentence_examples
from spacy_rpee.training.schedule import plan
from spacy_rpee.training.thresholds import GRID

_USUAL_RATE = 5e-5  # spaCy's own for a transformer, for when ours is the rate of adapters
_WARM_UP = 0.06
_INITIAL_LOGIT = -7.0


def word_list(study: Study, run: Run) -> Result:
    """A phrase is a trigger of a type if it was one often enough in training. Dev data says how often."""
    nlp = spacy.blank(study.config_of(run)["nlp.lang"])
    train, dev, test = (labelled_docs(nlp, study.records(split)) for split in SPLITS)
    triggers = {(event.trigger, event.type) for doc in train for event in doc._.events}
    as_trigger = Counter((tuple(token.lower_ for token in span), label) for span, label in triggers)
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    matcher.add("any", [Doc(nlp.vocab, words=list(words)) for words, _ in as_trigger])

    def phrases(doc: Doc) -> list[tuple[Any, tuple[str, ...]]]:
        return [(span, tuple(token.lower_ for token in span)) for span in matcher(doc, as_spans=True)]

    seen = Counter(words for doc in train for _, words in phrases(doc))
    shares: dict[tuple[str, ...], dict[str, float]] = {}
    for (words, label), times in as_trigger.items():
        shares.setdefault(words, {})[label] = times / seen[words]

    def annotate(doc: Doc, threshold: float) -> None:
        doc._.events = [
            {"type": label, "trigger": span}
            for span, words in phrases(doc)
            for label, share in shares[words].items()
            if share >= threshold
        ]

    return _at_best_threshold(list(map(example_of, dev)), list(map(example_of, test)), annotate)


def spancat(study: Study, run: Run) -> Result:
    """With our encoder, batches, steps and schedule, at its last step. Dev data gives the threshold."""
    keep_freed_memory()
    ours = create_pipeline(study.preset, settings=study.settings_of(run))
    encoder: Any = ours.get_pipe("rpee_encoder").model.shims[0]  # type: ignore[attr-defined]
    settings = training_settings(ours)
    fix_random_seed(run.seed)
    nlp = stock_pipeline(encoder.name, revision=encoder.revision, lang=ours.lang or "xx", threshold=GRID[0])
    train, dev, test = (labelled_docs(nlp, study.records(split)) for split in SPLITS)
    sentences = sentence_examples(train)
    examples = span_examples(nlp, (eg.reference for eg in sentences))
    nlp.initialize(lambda: examples)
    _start_at_no(nlp)

    steps = plan(ours, sentences).steps
    batches = list(islice((batch for _ in count() for batch in settings["batcher"](examples)), steps))
    head_rate = settings["optimizer"].rate
    rates = {
        "transformer": _USUAL_RATE if encoder.adapter_rank else head_rate * encoder.lr_scale,
        "spancat": head_rate,
    }
    optimizers = {name: Adam(rate, L2=0.01, use_averages=False) for name, rate in rates.items()}
    for step, batch in enumerate(batches):
        losses = nlp.update(batch, sgd=False, drop=0.1)  # type: ignore[arg-type]
        share = min((step + 1) / (_WARM_UP * len(batches)), (1 - step / len(batches)) / (1 - _WARM_UP), 1)
        for name, optimizer in optimizers.items():
            optimizer.learn_rate = rates[name] * share
            nlp.get_pipe(name).finish_update(optimizer)  # type: ignore[attr-defined]
        if step % 100 == 0:
            messages.print(f"spancat {step}/{len(batches)}  loss {losses['spancat']:.2f}")

    scored = [span_examples(nlp, docs) for docs in (dev, test)]
    for part in scored:
        for doc in nlp.pipe((eg.predicted for eg in part), batch_size=8):
            doc._.trf_data = None
    return _at_best_threshold(scored[0], scored[1], spans_to_events)


def _start_at_no(nlp: Language) -> None:
    """As our heads do. From spancat's own 0.5, the first steps flatten the encoder and it finds nothing."""
    scorer = nlp.get_pipe("spancat").model.get_ref("scorer")  # type: ignore[attr-defined]
    (linear,) = (layer for layer in scorer.walk() if layer.has_param("b"))
    linear.get_param("b")[:] = _INITIAL_LOGIT


def _at_best_threshold(
    dev: Sequence[Example], test: Sequence[Example], annotate: Callable[[Doc, float], None]
) -> Result:
    def scores(examples: Sequence[Example], threshold: float) -> dict[str, Any]:
        for eg in examples:
            annotate(eg.predicted, threshold)
        return overall(count_examples(examples).trigger_scores())

    best = max(GRID, key=lambda threshold: scores(dev, threshold)["trig_c_f"])
    return {"threshold": best, "dev": scores(dev, best), "test": scores(test, best)}

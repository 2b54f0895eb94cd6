"""A trained pipeline, and the lessons that it makes of text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from os import fspath

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ..doc import storage
from ..errors import RpeeError
from ..extraction.model_choice import ModelChoice
from ..files.reading import File
from ..models.encoder_model import Encoding, sentences_in
from ..models.listener import STATES_KEY, EncoderListener, put_states
from ..models.token_rows import rows_for
from ..pipeline.attribute_classifier import AttributeClassifier
from ..pipeline.base.head_pipe import HeadPipe, docs_of
from ..pipeline.cleaner import Cleaner
from ..pipeline.encoder import Encoder
from ..pipeline.incidents import IncidentLinker
from ..pipeline.loading import choose, components_of, load_event_pipeline, names_of, resolve_device, to_device
from ..pipeline.rpee import WholePipeline
from ..pipeline.sentencizer import RuleSentencizer
from ..pipeline.sesa import SesaClassifier
from ..pipeline.triggers import TriggerDetector
from ..training.batcher import LENGTH_KEY
from ..training.corpus import context_of, note_lengths, sentence_examples
from ..training.trainer import ENCODER
from .lessons import GOLD, KNOWN, LOGITS, STATES, Lesson

_PIECES_IN_A_LESSON = 800
_ASKING = (TriggerDetector, AttributeClassifier)  # their labels say what the heads are asked
_OURS = (RuleSentencizer, Encoder, HeadPipe, IncidentLinker, Cleaner)


class Teacher:
    """`nlp` is a copy of its rpee components alone."""

    def __init__(self, model: File | Language, *, device: str, precision: str | None) -> None:
        whole = deepcopy(model) if isinstance(model, Language) else load_event_pipeline(fspath(model))
        self.checksum = ModelChoice.of(model).checksum(whole)
        self.nlp = nlp = _extractor_in(whole)
        self.folders = [one.path for one in (whole, nlp) if one.path]
        #: The components that the student will not have.
        self.left_out = [
            name
            for name, pipe in dict([*whole.pipeline, *nlp.pipeline]).items()
            if not isinstance(pipe, (*_OURS, WholePipeline))
        ]
        for name, pipe in nlp.components:
            if name in nlp.disabled or not isinstance(pipe, _OURS):
                nlp.remove_pipe(name)
        self.device = resolve_device(device)
        to_device(nlp, device)
        choose(nlp, precision=precision)
        self.heads = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, HeadPipe)}
        self.linkers = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, IncidentLinker)}
        #: For each of those, a name for the encoder that it reads: its own, if it has one to itself.
        self.sources: dict[str, str] = {}
        shared = components_of(nlp, Encoder)
        self._encoders: dict[str, Model] = {ENCODER: shared[0].model} if shared else {}
        for name, reader in (self.heads | self.linkers).items():
            is_shared = isinstance(source := reader.model.layers[0], EncoderListener)
            self.sources[name] = ENCODER if is_shared else name
            self._encoders.setdefault(self.sources[name], source)
        for sesa in components_of(nlp, SesaClassifier):
            sesa.event_encoder = False

    def lessons(self, docs: Sequence[Doc], student: Language, *, labelled: bool) -> Iterator[Lesson]:
        """Each has sentences of like length."""
        examples = sentence_examples(docs, context=context_of(self.nlp))
        note_lengths(student, examples)
        batch, size = [], 0
        for eg in sorted(examples, key=lambda eg: eg.reference.user_data[LENGTH_KEY]):
            batch.append(eg)
            size += eg.reference.user_data[LENGTH_KEY]
            if size >= _PIECES_IN_A_LESSON:
                yield self._lesson(batch, labelled=labelled)
                batch, size = [], 0
        if batch:
            yield self._lesson(batch, labelled=labelled)

    def _lesson(self, examples: Sequence[Example], *, labelled: bool) -> Lesson:
        docs = docs_of(examples)
        encodings: dict[str, Encoding] = {name: one.predict(docs) for name, one in self._encoders.items()}
        states = {
            name: {kind: getattr(one.states, kind) for kind in STATES} for name, one in encodings.items()
        }
        lesson = Lesson(sentences_in(rows_for(docs)), states, {})
        for name, pipe in self.heads.items():
            put_states(docs, encodings[self.sources[name]])
            with _teaching(pipe, self._encoders[self.sources[name]]):
                if isinstance(pipe, _ASKING) and not labelled:
                    pipe.annotate(docs)
                if answer := _answer(pipe, examples, labelled=labelled):
                    lesson.answers[name] = answer
        for doc in docs:
            del doc.user_data[STATES_KEY]
        return lesson


def _extractor_in(nlp: Language) -> Language:
    found = [one.inner for one in components_of(nlp, WholePipeline)] + [nlp] * bool(names_of(nlp, HeadPipe))
    if len(found) > 1 or len(components_of(nlp, Encoder)) > 1:
        raise RpeeError("The teacher holds several event extractors. Distill each by itself.")
    if not components_of(nlp, TriggerDetector):
        raise RpeeError("The teacher has no rpee_triggers, and so finds no events. Give one that does.")
    return found[0]


@contextmanager
def _teaching(pipe: HeadPipe, encoder: Model) -> Iterator[None]:
    """The head works on all its types, and takes the states from the docs even if it has its own encoder."""
    before, listener = (pipe.types, pipe.model.layers[0]), EncoderListener()
    listener.encoder = encoder
    pipe.types, pipe.model.layers[0] = None, listener
    try:
        yield
    finally:
        pipe.types, pipe.model.layers[0] = before


def _answer(pipe: HeadPipe, examples: Sequence[Example], *, labelled: bool) -> dict[str, Tensor]:
    """About the gold's events, or else the teacher's. It is empty if the head has nothing to decide."""
    docs = docs_of(examples)
    references = [eg.reference for eg in examples] if labelled else docs
    events = list(map(storage.stored_events, references))
    for doc, own in zip(references, events, strict=True):  # after --base, each head has its own types
        storage.store(doc, records=[event for event in own if event["type"] in pipe.cfg["labels"]])
    query, targets, known = pipe.lesson(list(map(Example, docs, references)), rows_for(docs))
    for doc, own in zip(references, events, strict=True):
        storage.store(doc, records=own)
    if not known.any():
        return {}
    arrays = {**query.extras, KNOWN: known, **({GOLD: targets} if labelled else {})}
    return {part: torch.as_tensor(one) for part, one in arrays.items()} | {LOGITS: pipe.model.predict(query)}

"""A trained pipeline, and the lessons that it makes of text."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..doc import storage
from ..errors import RpeeError
from ..extraction.model_choice import ModelChoice
from ..models.encoder_model import Encoding, sentences_in
from ..models.listener import STATES_KEY, EncoderListener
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
from .lessons import GOLD, KNOWN, LOGITS, Lesson

_PIECES_IN_A_LESSON = 800
_ASKING = (TriggerDetector, AttributeClassifier)  # their labels say what the heads are asked
_OURS = (RuleSentencizer, Encoder, HeadPipe, IncidentLinker, Cleaner)


class Teacher:
    def __init__(self, model: str | Path | Language, *, device: str, precision: str | None) -> None:
        nlp = deepcopy(model) if isinstance(model, Language) else load_event_pipeline(model)
        self.folder, self.checksum = nlp.path, ModelChoice.of(model).checksum(nlp)
        #: The components that the student will not have.
        self.left_out = [name for name, pipe in nlp.pipeline if not isinstance(pipe, (*_OURS, WholePipeline))]
        own = [one.inner for one in components_of(nlp, WholePipeline)] + [nlp] * bool(names_of(nlp, HeadPipe))
        if len(own) != 1 or len(names_of(own[0], Encoder)) > 1:
            raise RpeeError("The teacher must hold one event extractor. Distill each of several by itself.")
        self.nlp = nlp = own[0]
        for name, pipe in nlp.components:
            if name in nlp.disabled or not isinstance(pipe, _OURS):
                nlp.remove_pipe(name)
        self.device = resolve_device(device)
        to_device(nlp, device)
        choose(nlp, precision=precision)
        self.heads = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, HeadPipe)}
        for pipe in self.heads.values():
            pipe.types = None  # the student keeps such a choice in its config, and learns every type
            if isinstance(pipe, SesaClassifier):
                pipe.event_encoder = False

    def source_of(self, head: str) -> str:
        """A name for the encoder that the head reads: its own, if it has one to itself."""
        return ENCODER if isinstance(self.heads[head].model.layers[0], EncoderListener) else head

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
        for _, pipe in self.nlp.pipeline:
            if isinstance(pipe, Encoder) or (isinstance(pipe, _ASKING) and not labelled):
                pipe.annotate(docs)
        references = [eg.reference for eg in examples] if labelled else docs
        events = list(map(storage.stored_events, references))
        rows = rows_for(docs)
        lesson = Lesson(sentences_in(rows), {}, {})
        for name, pipe in self.heads.items():
            if (source := self.source_of(name)) not in lesson.states:
                encoding: Encoding = pipe.model.layers[0].predict(docs)
                lesson.states[source] = {
                    "tokens": encoding.states.tokens,
                    "sentences": encoding.states.sentences,
                }
            for doc, own in zip(references, events, strict=True):  # after --base, each head has its own types
                storage.store(doc, records=[event for event in own if event["type"] in pipe.cfg["labels"]])
            query, targets, known = pipe.lesson(list(map(Example, docs, references)), rows)
            if known.any():
                arrays = {**query.extras, KNOWN: known, **({GOLD: targets} if labelled else {})}
                lesson.answers[name] = {part: torch.as_tensor(array) for part, array in arrays.items()}
                lesson.answers[name][LOGITS] = pipe.model.predict(query)
        for doc in docs:
            doc.user_data.pop(STATES_KEY, None)
        return lesson

"""`rpee`: a whole trained pipeline as one component of someone else's."""

from collections.abc import Iterable
from pathlib import Path
from threading import RLock
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config
from thinc.api import Config, get_torch_default_device

from ..constants import DEFAULT_MODEL
from ..doc import storage
from ..doc.text.sentences import doubt_sentences
from ..nn.process import WorkerGuard
from .base.batched import Batched
from .loading import choose, components_of, include_base, load_event_pipeline, to_device
from .sentencizer import RuleSentencizer
from .triggers import TriggerDetector

_LOADING = RLock()  # not the component's own, which would keep it from being pickled


class WholePipeline(Batched, Pipe):
    def __init__(
        self,
        nlp: Language,
        name: str,
        model: str,
        types: list[str] | None,
        threshold: float | None,
        precision: str | None,
    ) -> None:
        self._guard = WorkerGuard()
        self.name, self._host, self._source = name, nlp, model
        self._choice: dict[str, Any] = {"types": types, "threshold": threshold, "precision": precision}
        self._inner: Language | None = None
        # `prefer_gpu` holds only in the thread that called it, and the first use may come from another.
        self._device = str(get_torch_default_device())

    @property
    def inner(self) -> Language:
        """The trained pipeline. It loads at first use, since a saved host brings its own copy instead."""
        if self._inner is None:
            with _LOADING:
                if self._inner is None:
                    self._adopt(load_event_pipeline(self._source))
        assert self._inner is not None
        return self._inner

    @property
    def labels(self) -> tuple[str, ...]:
        """The event types that it reports."""
        detectors = components_of(self.inner, TriggerDetector)
        return tuple(dict.fromkeys(label for one in detectors for label in one.reported_labels))

    @property
    def hide_labels(self) -> bool:
        """`nlp.meta` lists labels, also while a saved host loads, when `model` may be long gone."""
        return self._inner is None

    def _adopt(self, inner: Language) -> None:
        if self._device != "cpu":
            to_device(inner, self._device)
        choose(inner, **self._choice)
        self._inner = inner

    def annotate(self, docs: list[Doc]) -> None:
        # Boundaries set here would bind a later parser, and change its predictions.
        host_splits = any(
            "token.is_sent_start" in self._host.get_pipe_meta(n).assigns for n in self._host.pipe_names
        )
        for doc in docs:
            if host_splits and "sentences" not in storage.salvage(doc).get("own", ()):
                doubt_sentences(doc)
        for _, component in self.inner.pipeline:
            if isinstance(component, RuleSentencizer):
                for doc in docs:
                    if not (host_splits or doc.has_annotation("SENT_START")):
                        component(doc)
            elif hasattr(component, "pipe"):
                docs = list(component.pipe(docs, batch_size=len(docs)))
            else:
                docs = [component(doc) for doc in docs]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        scored = (component for _, component in self.inner.pipeline if hasattr(component, "score"))
        return {key: value for component in scored for key, value in component.score(examples).items()}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        include_base(self.inner)
        self.inner.to_disk(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._adopt(load_event_pipeline(Path(path)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        include_base(self.inner)
        return srsly.msgpack_dumps({"config": self.inner.config.to_str(), "data": self.inner.to_bytes()})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        saved: Any = srsly.msgpack_loads(data)
        config = Config().from_str(saved["config"], interpolate=False)
        self._adopt(load_model_from_config(config).from_bytes(saved["data"]))
        return self


make_rpee = Language.factory(
    "rpee",
    assigns=["doc.spans", "doc._.events", "doc._.incidents", "span._.event_types"],
    default_config={"model": DEFAULT_MODEL, "types": None, "threshold": None, "precision": None},
    func=WholePipeline,
)

"""Loading the pipeline for a run, and what the rest of the run must know of it."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..attributes import REALIS
from ..constants import DEFAULT_MODEL
from ..data.type_names import select_types
from ..files.atomic import checksum_of_files
from ..files.folders import files_in
from ..files.reading import File
from ..garbage import starting

if TYPE_CHECKING:
    from spacy.language import Language

# Functions import `loading` themselves: it takes seconds, which a wrong path should not have to wait for.


@dataclass(frozen=True)
class ModelChoice:
    """Each worker process is sent one, and loads its own pipeline."""

    model: str
    device: str
    types: tuple[str, ...] | None
    threshold: float | None
    precision: str | None
    loaded: Language | None = None  # the caller's own pipeline, in place of `model`

    @classmethod
    def of(
        cls,
        model: File | Language = DEFAULT_MODEL,
        device: str = "auto",
        types: Iterable[str] | None = None,
        threshold: float | None = None,
        precision: str | None = None,
    ) -> ModelChoice:
        listed = (types,) if isinstance(types, str) else None if types is None else tuple(types)
        loaded = None if isinstance(model, str | PathLike) else model
        return cls(str(model), device, listed, threshold, precision, loaded)

    @starting("a pipeline")
    def load(self) -> Language:
        from ..pipeline.loading import choose, load_pipeline, precision_of, schema_of, to_device

        if self.loaded is None:
            nlp = load_pipeline(self.model, device=self.device)
        elif self.device == "auto" and {self.types, self.threshold, self.precision} == {None}:
            return self.loaded
        else:
            nlp = deepcopy(self.loaded)
            if self.device != "auto":
                to_device(nlp, self.device)
        types = self.types if self.types_to_keep(nlp) is None else list(schema_of(nlp))
        choose(nlp, types=types, threshold=self.threshold, precision=self.precision)
        precision_of(nlp)  # a saved precision that this device lacks fails here, and not on every text
        return nlp

    def types_to_keep(self, nlp: Language) -> list[str] | None:
        """An incident's values rest on events of all types, so a pipeline that finds them reports all."""
        from ..pipeline.loading import finds_incidents, schema_of

        if self.types is None or not finds_incidents(nlp):
            return None
        return select_types(self.types, list(schema_of(nlp)))

    def checksum(self, nlp: Language) -> str:
        """A caller's own pipeline may have changed since it was loaded, or have no files."""
        if self.loaded is None:
            return checksum_of_pipeline(nlp)
        return sha256(nlp.to_bytes(exclude=["vocab", "meta.json"])).hexdigest()

    def settings(self, nlp: Language) -> dict[str, object]:
        """All that its results depend on, with "auto" resolved for this machine."""
        from ..pipeline.loading import precision_of, resolve_device

        return {
            "the model": self.checksum(nlp),
            "--device": resolve_device(self.device).type,
            "--precision": precision_of(nlp),
            "--types": self.types and ",".join(sorted(set(self.types))),
            "--threshold": self.threshold,
        }


class PipelineLabels(NamedTuple):
    """What a pipeline can report."""

    lang: str
    roles: list[str]
    attributes: dict[str, list]
    unjudged_types: list[str]  # those that get no realis
    has_incidents: bool
    types_to_keep: list[str] | None  # if it reports more than were chosen


def labels_of(nlp: Language, types_to_keep: list[str] | None = None) -> PipelineLabels:
    from ..pipeline.arguments import ArgumentExtractor
    from ..pipeline.loading import attributes_of, components_of, finds_incidents, judged_by
    from ..pipeline.triggers import TriggerDetector

    detectors = components_of(nlp, TriggerDetector)
    reported = {label for detector in detectors for label in types_to_keep or detector.reported_labels}
    left_out = {label for detector in detectors for label in detector.labels} - reported
    schemas = (extractor.schema for extractor in components_of(nlp, ArgumentExtractor))
    roles = {role for schema in schemas for label in schema.keys() - left_out for role in schema[label]}
    unjudged = reported - {label for label, name in judged_by(nlp) if name == REALIS}
    return PipelineLabels(
        nlp.lang or "xx",
        sorted(roles),
        attributes_of(nlp),
        sorted(unjudged),
        finds_incidents(nlp),
        types_to_keep,
    )


def checksum_of_pipeline(nlp: Language) -> str:
    """Of the files that it was loaded from. Notes and scores that lie beside them do not count."""
    folder = nlp.path or Path()
    parts = [folder / name for name in ("config.cfg", "tokenizer", "vocab", *nlp.component_names) if nlp.path]
    files = (file for part in parts for file in files_in(part, ("",)))
    return checksum_of_files((file, file.relative_to(folder).as_posix()) for file in files)

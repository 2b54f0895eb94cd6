"""What must be the same for one run of training to go on from another."""

import json
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from ..data.schema import DescribedSchema
from ..extraction.model_choice import checksum_of_pipeline
from .corpus import Split

# --curve is not among them: it changes no weight, so it may be added or dropped on resuming.
_PLAIN_OPTIONS = ("preset", "encoder", "lang", "adapters", "seed", "step")
_SOURCE = "the pipeline that it starts from"


class Identity(NamedTuple):
    #: By the names that a refusal gives them. The data is there only as checksums.
    settings: dict[str, object]
    #: What marks a finished output as this run's.
    checksum: str


def identify(
    options: Mapping[str, Any], data: Split, schema: DescribedSchema, source: Language | None
) -> Identity:
    """`options` are those of `train`, and `source` is the stored pipeline that it loaded."""
    given = {f"--{name}": options[name] for name in _PLAIN_OPTIONS if options[name] is not False}
    given |= {
        f"--set {key}": json.dumps(one, default=str) for key, one in (options["settings"] or {}).items()
    }
    settings: dict[str, object] = {
        **{name: "given" if one is True else str(one) for name, one in given.items() if one is not None},
        "the training data": checksum_of(data.train),
        "the dev data": checksum_of(data.dev),
        "the schema": checksum_of([schema]),
    }
    lasting = dict(settings)
    if source:
        role = next(name for name in ("base", "init", "start") if options[name])
        settings[_SOURCE] = [role, checksum_of_pipeline(source)]
        lasting[_SOURCE] = role if replaces(options["output"], options[role]) else settings[_SOURCE]
    return Identity(settings, checksum_of(sorted(lasting.items())))


def replaces(output: str | Path | None, source: str | Path | None) -> bool:
    return bool(output and source and Path(output).resolve() == Path(source).resolve())


def checksum_of(values: Iterable[Any]) -> str:
    digest = sha256()
    for value in values:
        digest.update(json.dumps(value, default=str).encode())
    return digest.hexdigest()

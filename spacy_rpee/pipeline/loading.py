"""Loading a trained pipeline, and choosing where it runs and what it reports."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

import spacy
import torch
from spacy.language import Language
from spacy.util import get_installed_models, get_package_path

from ..constants import DEFAULT_MODEL, ReadyModel
from ..data.schema import Schema
from ..data.type_names import select_types
from ..errors import RpeeError
from ..models.damage import UNREADABLE, check_complete, damaged, first_unreadable
from ..models.encoder_model import EncoderShim, check_precision
from ..models.shim import shims_of
from .arguments import ArgumentExtractor
from .attribute_classifier import AttributeClassifier
from .base.head_pipe import HeadPipe
from .base.learner import check_threshold
from .base.saving import SavedAsFiles
from .cleaner import Cleaner
from .triggers import TriggerDetector

PipeT = TypeVar("PipeT")
_LANDMARKS = ("config.cfg", "vocab")  # of a saved pipeline, even one that has lost a file


def load_pipeline(
    model: str | Path = DEFAULT_MODEL, *, device: str = "auto", precision: str | None = None
) -> Language:
    """Like `spacy.load`, with a device, and errors that say what to do."""
    resolve_device(device)
    nlp = load_event_pipeline(model)
    to_device(nlp, device)
    choose(nlp, precision=precision)
    return nlp


def load_event_pipeline(model: str | Path, **options: Any) -> Language:
    folder = _folder_of(model)
    check_complete(folder)
    try:
        nlp = spacy.load(folder if folder == Path(model) else str(model), **options)
    except (RpeeError, MemoryError):
        raise
    except FileNotFoundError as error:
        raise damaged(error.filename or folder, "is missing") from None
    except Exception as error:  # any component may be in the pipeline
        if file := first_unreadable(folder):
            raise damaged(file, UNREADABLE) from None
        raise RpeeError(f"The pipeline {str(model)!r} could not be loaded: {str(error).strip()}") from error
    if not components_of(nlp, HeadPipe):
        raise RpeeError(f"The pipeline {str(model)!r} has no rpee components. Name one that extracts events.")
    return nlp


def _folder_of(model: str | Path) -> Path:
    if Path(model, "config.cfg").is_file():
        return Path(model)
    if str(model) in get_installed_models():
        package = get_package_path(str(model))
        return next((path.parent for path in package.glob("*/*") if path.name in _LANDMARKS), package)
    if any(Path(model, name).exists() for name in _LANDMARKS):
        return Path(model)
    advice = (
        f"Install it with `pip install ./project/{model}` in a clone of spacy_rpee, or name another model."
        if str(model) in get_args(ReadyModel)
        else "Give the folder that `rpee train` wrote, or the name of an installed pipeline."
    )
    raise RpeeError(f"There is no pipeline {str(model)!r}. {advice}")


def _walk(nlp: Language) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each active component with its block of the config, also those inside an `rpee` component."""
    for name, component in nlp.pipeline:
        yield component, nlp.get_pipe_config(name)
        if isinstance(inner := getattr(component, "inner", None), Language):
            yield from _walk(inner)


def components_of(nlp: Language, kind: type[PipeT]) -> list[PipeT]:
    return [component for component, _ in _walk(nlp) if isinstance(component, kind)]


def names_of(nlp: Language, kind: Any) -> list[str]:
    """Those of the pipeline's own active components of that class."""
    return [name for name, pipe in nlp.pipeline if isinstance(pipe, kind)]


def choose(
    nlp: Language,
    *,
    types: Iterable[str] | None = None,
    threshold: float | None = None,
    precision: str | None = None,
) -> None:
    """Report only some event types, use one threshold for all triggers, or predict in another precision."""
    check_threshold(threshold)
    if types is not None:
        labels = {label: None for pipe in components_of(nlp, HeadPipe) for label in pipe.labels}
        types = select_types([types] if isinstance(types, str) else types, list(labels))
        find_all_for_incidents(nlp)
    for pipe, config in _walk(nlp):  # the config is changed too, so that the choice is saved
        if types is not None and isinstance(pipe, HeadPipe) and "types" in config:
            pipe.types = config["types"] = [label for label in pipe.labels if label in types]
        if threshold is not None and isinstance(pipe, TriggerDetector):
            pipe.threshold = config["threshold"] = threshold
        if config.get("factory") == "rpee":
            config.update(types=None, threshold=None, precision=None)  # now the inner's
    if precision is not None:
        check_precision(precision)
        for shim, config in _encoders(nlp):
            shim.set_precision(precision)
            config["precision"] = precision


def find_all_for_incidents(nlp: Language) -> None:
    """Causes and the main incident rest on events of all types, so the unreported ones are dropped last."""
    find_all = finds_incidents(nlp) and bool(components_of(nlp, Cleaner))
    for pipe, config in _walk(nlp):
        if isinstance(pipe, TriggerDetector):
            pipe.find_all = config["find_all"] = find_all


def resolve_device(device: str) -> torch.device:
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)]
    usable = ["cpu", "cuda", *gpus] if gpus else ["cpu"]
    if torch.backends.mps.is_available():
        usable.append("mps")
    if device == "auto":
        device = "cuda" if gpus else "cpu"
    if device not in usable:
        raise RpeeError(f"PyTorch has no {device!r} device here. Choose from: auto, {', '.join(usable)}.")
    return torch.device(device)


def to_device(nlp: Language, device: str) -> None:
    """Move the rpee components to "auto", "cpu", "cuda", a numbered GPU such as "cuda:1", or "mps"."""
    for component in components_of(nlp, SavedAsFiles):
        for shim in shims_of(component.model):
            shim.module.to(resolve_device(device))


def include_base(nlp: Language) -> None:
    """From now on, save the base encoder with the adapters, so that loading needs no network and no cache."""
    for shim, config in _encoders(nlp):
        shim.save_base = config["save_base"] = True


def allow_int8(nlp: Language) -> None:
    """From now on, the precision "auto" is int8 wherever that runs."""
    for shim, config in _encoders(nlp):
        shim.allow_int8()
        config["int8"] = True


def precision_of(nlp: Language) -> str:
    """What the pipeline predicts in on its device, with "auto" resolved."""
    names = {str(shim.module.prediction_type).removeprefix("torch.") for shim, _ in _encoders(nlp)}
    return ", ".join(sorted(names))


def schema_of(nlp: Language) -> Schema:
    """Each type that the pipeline can find, with its roles from every argument head."""
    schemas = [pipe.schema for pipe in components_of(nlp, ArgumentExtractor)]
    types = (label for pipe in components_of(nlp, TriggerDetector) for label in pipe.labels)
    return {label: [role for schema in schemas for role in schema.get(label, [])] for label in types}


def attributes_of(nlp: Language) -> dict[str, list]:
    """Each attribute that the pipeline judges, with its values."""
    found: dict[str, list] = {}
    for pipe in components_of(nlp, AttributeClassifier):
        for name, values in pipe.attributes.items():
            found[name] = list(dict.fromkeys([*found.get(name, []), *values]))
    return found


def judged_by(nlp: Language) -> set[tuple[str, str]]:
    """Each pair of a type and an attribute that the pipeline sets."""
    return {pair for pipe in components_of(nlp, AttributeClassifier) for pair in pipe.judged}


def finds_incidents(nlp: Language) -> bool:
    """An `rpee` component says that it does whatever it holds, so its own components are asked."""
    factories = {config["factory"] for _, config in _walk(nlp)} - {"rpee"}
    return any("doc._.incidents" in nlp.get_factory_meta(factory).assigns for factory in factories)


def _encoders(nlp: Language) -> Iterator[tuple[EncoderShim, dict[str, Any]]]:
    """Each encoder, with its block of the config."""
    for component, config in _walk(nlp):
        for shim in shims_of(component.model) if isinstance(component, SavedAsFiles) else []:
            if isinstance(shim, EncoderShim):
                yield shim, config["model"].get("tok2vec", config["model"])

"""A preset, with the user's changes, as a full spaCy config."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import spacy
from confection import ConfigValidationError
from pydantic import BaseModel, Field, ValidationError
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.tokenizer import Tokenizer
from spacy.util import load_model_from_config, set_dot_to_object
from thinc.api import Config

from ..doc.blank import blank_pipeline
from ..doc.text.tokenizer import TOKENIZER
from ..errors import RpeeError, suggest
from . import privacy  # noqa: F401  (registers the callback that base.cfg names)

PRESETS = ("fast", "accurate", "paper")
ENCODER = "components.rpee_encoder.model"
_ONLY_FOR_SPACY_TRAIN = (
    "corpora",
    "paths.train",
    "paths.dev",
    *(f"training.{key}" for key in ("dropout", "logger", "before_", "train_corpus", "dev_corpus")),
)


class Phases(BaseModel, extra="forbid"):
    """The [phases] section."""

    sesa_epochs: float = Field(ge=0)
    event_encoder: bool
    epochs: float | None = Field(gt=0)
    share_encoder: bool
    argument_epochs: float = Field(ge=0)
    min_steps: int = Field(ge=0)
    evaluations: int = Field(ge=1)
    tune_thresholds: bool
    attributes: bool = True
    incidents: bool = True


def phases_of(nlp: Language) -> Phases:
    return Phases(**nlp.config.interpolate()["phases"])


def parse_settings(assignments: Iterable[str]) -> dict[str, Any]:
    """From "key=value" strings, each of which may hold several between semicolons."""
    settings = {}
    parts = (part for text in assignments for part in re.split(r";(?=\s*[\w.]+=)", text))
    for assignment in filter(str.strip, parts):
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise RpeeError(f"--set takes key=value, as in --set phases.epochs=3, not {assignment!r}.")
        try:
            settings[key] = json.loads(value.lower() if value in ("True", "False") else value)
        except ValueError:  # a string needs no quotes
            settings[key] = value
    return settings


def create_pipeline(
    preset: str = "accurate",
    *,
    encoder: str | Path | None = None,
    lang: str | None = None,
    adapters: bool = False,
    seed: int | None = None,
    extending: bool = False,
    settings: Mapping[str, Any] | None = None,
) -> Language:
    """An untrained pipeline. `settings` maps dotted keys of its config to values."""
    if preset not in PRESETS:
        raise RpeeError(f"There is no preset {preset!r}. {suggest(preset, PRESETS)}")
    config = _read("base")
    for name in [preset, *["adapters"] * adapters, *["extend"] * extending]:
        _overlay(config, _read(name))
    if lang is not None:
        config["nlp"]["lang"] = blank_pipeline(lang).lang
    if type(blank_pipeline(config["nlp"]["lang"]).tokenizer) is Tokenizer:
        config["nlp"]["tokenizer"] = {"@tokenizers": TOKENIZER}
    with _explained():
        # Filling in the defaults makes every setting known, so that a misspelt one can be refused.
        config = load_model_from_config(config, auto_fill=True).config
        named = {f"{ENCODER}.name": str(encoder) if encoder else None, "system.seed": seed}
        for key, value in {**{k: v for k, v in named.items() if v is not None}, **(settings or {})}.items():
            _check_known(config, key)
            set_dot_to_object(config, key, value)
        nlp = load_model_from_config(config, auto_fill=True)
        phases_of(nlp)
        settings = training_settings(nlp)
    for key in ("max_steps", "eval_frequency", "patience", "seed"):
        if not isinstance(settings[key], int) or settings[key] < 0:
            raise RpeeError(f"training.{key} must be a whole number from 0 up. Correct its --set.")
    return nlp


def training_settings(nlp: Language, *, steps: int = 0) -> dict[str, Any]:
    """The [training] section with a fresh batcher, and a fresh optimizer for a phase of that many steps."""
    training = nlp.config.interpolate()["training"]
    if training["optimizer"].get("total_steps", 0) is None:
        training["optimizer"]["total_steps"] = steps
    return spacy.registry.resolve(training, schema=ConfigSchemaTraining)  # type: ignore[arg-type]


def _read(name: str) -> Config:
    return Config().from_disk(Path(__file__).with_name("configs") / f"{name}.cfg", interpolate=False)


def _overlay(config: dict[str, Any], changes: Mapping[str, Any]) -> None:
    # `Config.merge` would drop a block's registered function, or keep a variable in place of a new value.
    for key, value in changes.items():
        if isinstance(value, Mapping):
            _overlay(config.setdefault(key, {}), value)
        else:
            config[key] = value


def dotted_items(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each setting and each block of a config, by its dotted key."""
    for key, value in section.items():
        yield prefix + key, value
        if isinstance(value, Mapping):
            yield from dotted_items(value, f"{prefix}{key}.")


def _check_known(config: Config, key: str) -> None:
    if key.startswith(_ONLY_FOR_SPACY_TRAIN):
        hint = "Set method.dropout." if key == "training.dropout" else "Leave it out, or use `spacy train`."
        raise RpeeError(f"`rpee train` does not use {key}. {hint}")
    known = dict(dotted_items(config))
    if key not in known:
        same_ending = [name for name in known if name.endswith(f".{key.rpartition('.')[2]}")]
        raise RpeeError(f"The config has no setting {key!r}. {suggest(key, same_ending or known)}")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (ConfigValidationError, ValidationError) as error:
        lines = (line.strip() for line in str(error).splitlines() if "errors.pydantic.dev" not in line)
        raise RpeeError(
            f"A setting is not valid; correct its --set. {' '.join(filter(None, lines))}"
        ) from None

"""How long a corpus is trained on, and how hard, given its size and its number of types."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.training import Example

from ..doc.storage import stored_events
from .config import phases_of, training_settings

_VIEWS_OF_A_TYPE = 400  # how many of its events the average type should be shown, counting repeats
_FEWEST_EPOCHS, _MOST_EPOCHS = 5, 12
_MAX_STRETCH = 6  # how many times its epochs a small corpus may be given to reach `min_steps`
_WEAKEST_PULL = 0.3


class Schedule(NamedTuple):
    steps: int
    #: The steps between evaluations.
    frequency: int
    #: The share of the argument head's gradient that reaches a shared encoder. A small corpus has too few
    #: arguments to learn from, and fitting them spoils the states for triggers.
    argument_pull: float


def plan(nlp: Language, examples: Sequence[Example], epochs: float | None = None) -> Schedule:
    """For a phase of that many epochs, or else for the main one."""
    settings, phases = training_settings(nlp), phases_of(nlp)
    random.seed(settings["seed"])  # the count of batches varies a little with the batcher's draws
    per_epoch = sum(1 for _ in settings["batcher"](examples))
    # Rare types lengthen the main phase, which must not shorten another that is stretched in proportion.
    main_epochs = phases.epochs or (_FEWEST_EPOCHS if epochs else _epochs_for(examples))
    epochs = epochs or main_epochs
    if settings["max_epochs"] > 0:
        epochs = settings["max_epochs"] * min(1.0, epochs / main_epochs)
    else:
        epochs *= min(_MAX_STRETCH, max(1.0, phases.min_steps / (per_epoch * main_epochs)))
    steps = int(min(math.ceil(epochs * per_epoch), settings["max_steps"] or math.inf))
    frequency = settings["eval_frequency"] or max(per_epoch, math.ceil(steps / phases.evaluations))
    fullness = min(1.0, per_epoch * _FEWEST_EPOCHS / max(phases.min_steps, 1))
    return Schedule(steps, frequency, max(_WEAKEST_PULL, math.sqrt(fullness)))


def _epochs_for(examples: Sequence[Example]) -> float:
    counts = Counter(event["type"] for eg in examples for event in stored_events(eg.reference))
    wanted = _VIEWS_OF_A_TYPE * len(counts) / max(counts.total(), 1)
    return min(_MOST_EPOCHS, max(_FEWEST_EPOCHS, wanted))

"""The network that learns: the small encoder, a bridge to the teacher's states, and copies of its heads.

The heads so start out trained. A bridge is linear, and at the end it is multiplied into their first layers.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any, cast

import torch
from spacy.language import Language
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ..models.shim import ModuleShim
from ..nn.chooser import Chooser
from ..nn.sentence_encoder import States
from ..pipeline.base.head_pipe import HeadPipe
from ..pipeline.incidents import IncidentLinker
from .lessons import GOLD, KNOWN, LOGITS, STATES, Lesson
from .student import encoder_of
from .teacher import Teacher

#: The heads' layers that read the encoder, and which of its states they read.
_READS = {
    "representation.token.weight": "tokens",
    "trigger.weight": "tokens",
    "representation.sentence.weight": "sentences",
    "hidden.weight": "sentences",
}
_TEMPERATURE = 2.0
_STATES_WEIGHT = 2.0
_GOLD_SHARE = 0.5
_HEADS_RATE = 0.5
_RIDGE = 0.01


class Imitation:
    def __init__(self, student: Language, teacher: Teacher, sample: Iterable[Lesson]) -> None:
        """The bridges start as the best linear fit on the sample."""
        self._student, self._teacher = student, teacher
        self.encoder = encoder_of(student)
        self.encoder.module.to(teacher.device)
        self._bridges, self._spreads = {}, {}
        for key, (own, wanted) in self._paired_states(sample).items():
            self._bridges[key] = nn.Parameter(_least_squares(own, wanted))
            spread = wanted.std(0, correction=0)
            # A few channels dwarf the rest, and would take all the effort.
            self._spreads[key] = spread.clamp(min=max(spread.median().item(), 1e-3))
        self._heads = {name: _without_dropout(pipe.head.module) for name, pipe in teacher.heads.items()}
        self.rest = ModuleShim()
        self.rest.kind, self.rest.lr_scale = "head", _HEADS_RATE
        learners = nn.ModuleList([nn.ParameterList(self._bridges.values()), *self._heads.values()])
        self.rest.adopt(learners, {})
        learners.to(self.encoder.device).train()  # on a GPU an LSTM has no gradient otherwise

    def loss(self, lesson: Lesson) -> Tensor:
        """Over the lesson's decisions and states, for each word."""
        own: States = self.encoder.module.eval()(lesson.sentences)
        total = own.tokens.new_zeros(())
        bridged = {}
        for source, wanted in lesson.states.items():
            guessed = {kind: getattr(own, kind) @ self._bridges[source, kind].T for kind in STATES}
            for kind in STATES:
                errors = (guessed[kind] - wanted[kind]) / self._spreads[source, kind]
                total = total + _STATES_WEIGHT * errors.square().mean(1).sum()
            bridged[source] = own._replace(**guessed)
        for name, answer in lesson.answers.items():
            head = self._heads[name]
            inputs = {part: one for part, one in answer.items() if part not in (LOGITS, KNOWN, GOLD)}
            logits = head(bridged[self._teacher.sources[name]], **inputs)
            total = total + _decision_loss(logits, answer, k=head.form.k)
        return total / len(own.tokens)

    @torch.no_grad()
    def hand_over(self, sample: Sequence[Lesson]) -> None:
        """Build the student's own heads, which read its encoder directly."""
        width, encoder_id = self.encoder.module.width, self.encoder.spec["id"]
        for name, elder in self._teacher.heads.items():
            head = cast(HeadPipe, self._student.get_pipe(name)).head
            sizes = {key: size for key, size in elder.head.spec["sizes"].items() if key != "word_width"}
            head.build(sizes | {"width": width}, encoder_id)
            weights = self._heads[name].state_dict()
            for key in weights.keys() & _READS:
                weights[key] = weights[key] @ self._bridges[self._teacher.sources[name], _READS[key]]
            head.module.load_state_dict(weights)
        for name, elder_linker in self._teacher.linkers.items():
            own, wanted = self._paired_states(sample)[self._teacher.sources[name], "tokens"]
            choosers = cast(IncidentLinker, self._student.get_pipe(name)).choosers
            choosers.build([], width=width, encoder_id=encoder_id)
            for kind, chooser in elder_linker.choosers.module.items():
                # A chooser normalizes what it reads, so the bridge would not pass through.
                projection = _least_squares(
                    Chooser.normalized(own), chooser.projection(Chooser.normalized(wanted))
                )
                choosers.add(kind).load_state_dict(chooser.state_dict() | {"projection.weight": projection})

    @torch.no_grad()
    def _paired_states(self, lessons: Iterable[Lesson]) -> dict[tuple[str, str], tuple[Tensor, Tensor]]:
        """The student's and the teacher's, by the teacher's encoder and their kind."""
        pairs = [(self.encoder.module.eval()(lesson.sentences), lesson.states) for lesson in lessons]
        return {
            (source, kind): (
                torch.cat([getattr(own, kind) for own, _ in pairs]),
                torch.cat([wanted[source][kind] for _, wanted in pairs]),
            )
            for source in pairs[0][1]
            for kind in STATES
        }


def _decision_loss(logits: Tensor, answer: Mapping[str, Tensor], *, k: int) -> Tensor:
    """The teacher's probabilities are softened, so that what it nearly chose counts too."""
    known = answer[KNOWN]
    own, taught = k * logits[known], k * answer[LOGITS][known]
    loss = _TEMPERATURE * binary_cross_entropy_with_logits(
        own / _TEMPERATURE, torch.sigmoid(taught / _TEMPERATURE), reduction="sum"
    )
    if GOLD not in answer:
        return loss
    gold = binary_cross_entropy_with_logits(own, answer[GOLD][known].float(), reduction="sum")
    return (1 - _GOLD_SHARE) * loss + _GOLD_SHARE * gold


def _least_squares(inputs: Tensor, outputs: Tensor) -> Tensor:
    """The weight of a linear layer without a bias."""
    rows, wanted = inputs.cpu().double(), outputs.cpu().double()
    # As if there were a row of noise for each column, since a few sentences would be fitted too well.
    ridge = rows.square().mean() * (rows.shape[1] + _RIDGE * len(rows)) * torch.eye(rows.shape[1])
    return torch.linalg.solve(rows.T @ rows + ridge, rows.T @ wanted).T.contiguous().to(inputs)


def _without_dropout(head: nn.Module) -> Any:
    """A copy. Fresh text and soft targets leave dropout nothing to do, and it is slow on a CPU."""
    copy: Any = deepcopy(head)
    copy.dropout = nn.Identity()
    if getattr(copy, "word", None) is not None:
        copy.word = None  # only a frozen encoder needs that help
    return copy

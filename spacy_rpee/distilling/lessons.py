"""A batch of sentences with all that the teacher made of it, as a file."""

import json
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from ..errors import RpeeError
from ..files.atomic import whole_file
from ..nn.word_pieces import Sentence

#: The parts of a head's answer. Any others are the head's inputs.
LOGITS, KNOWN, GOLD = "logits", "known", "gold"
#: Those of an encoder's states that are imitated.
STATES = ("tokens", "sentences")
Named = dict[str, dict[str, Tensor]]


class Lesson(NamedTuple):
    sentences: list[Sentence]
    #: By the name of each of the teacher's encoders.
    states: Named
    #: By the name of each head that had something to decide.
    answers: Named

    def write(self, path: Path) -> None:
        tensors = {
            json.dumps([group, name, part]): (one.half() if one.is_floating_point() else one)
            .cpu()
            .contiguous()
            for group in ("states", "answers")
            for name, parts in getattr(self, group).items()
            for part, one in parts.items()
        }
        with whole_file(path) as draft:
            draft.write_bytes(save(tensors, {"sentences": json.dumps(self.sentences)}))

    @classmethod
    def read(cls, path: Path, device: torch.device) -> "Lesson":
        try:
            with safe_open(path, "pt") as file:
                lesson = cls([Sentence(*one) for one in json.loads(file.metadata()["sentences"])], {}, {})
                for key in file.keys():  # noqa: SIM118
                    group, name, part = json.loads(key)
                    one = file.get_tensor(key).to(device)
                    parts = getattr(lesson, group).setdefault(name, {})
                    parts[part] = one.float() if one.is_floating_point() else one
        except (SafetensorError, FileNotFoundError):
            path.unlink(missing_ok=True)
            raise RpeeError(f"The lesson {path} was damaged or missing. --resume writes it again.") from None
        return lesson

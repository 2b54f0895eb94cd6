"""How a head gets the shared encoder's states: from the doc when predicting, and directly in training."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers.layers import TransformerListener
from thinc.api import Model

from ..errors import RpeeError
from ..nn.sentence_encoder import States
from .encoder_model import Encoding, Gradient
from .token_rows import rows_for

# A slot of our own, so that we and a host's transformer never read each other's states.
STATES_KEY = "rpee_states"
# Heads name this in `requires`, so that `analyze_pipes` sees a missing encoder.
ASSIGNS_STATES = "doc._.rpee_states"


class EncoderListener(TransformerListener):
    name = "rpee_listener"

    def __init__(self) -> None:
        # No stock transformer answers to this name.
        super().__init__(upstream_name="spacy_rpee.Encoder")
        self._func = _forward
        self.encoder: Model | None = None
        self.batch: SharedBatch | None = None


class SharedBatch:
    """One training batch's encoding, and the sum of the gradients that its listeners have sent."""

    def __init__(self, docs: Sequence[Doc], encoding: Encoding, backprop: Callable[[Gradient], Any]) -> None:
        self.docs = list(docs)
        self.encoding = encoding
        self.gradients: list[Gradient] = []
        self.on_gradient: Callable[[], None] = lambda: None
        self._backprop = backprop

    def receive(self, gradient: Gradient) -> list:
        self.gradients.append(gradient)
        self.on_gradient()
        return []

    def send_back(self) -> None:
        if self.gradients:
            self._backprop(
                Gradient(*(torch.stack(parts).sum(0) for parts in zip(*self.gradients, strict=True)))
            )


@registry.architectures("spacy_rpee.Listener.v1")
def build_listener() -> Model[list[Doc], Encoding]:
    return EncoderListener()


def put_states(docs: Sequence[Doc], encoding: Encoding) -> None:
    rows = rows_for(docs)
    tokens, sentences, sentence_of, cuts = (tensor.cpu().numpy() for tensor in encoding.states)
    for index, doc in enumerate(docs):
        own, own_sentences = slice(*rows.doc_rows[index : index + 2]), rows.sentences_of_doc(index)
        doc.user_data[STATES_KEY] = {
            "encoder_id": encoding.encoder_id,
            "tokens": tokens[own],
            "sentences": sentences[own_sentences.start : own_sentences.stop],
            "sentence_of": sentence_of[own] - own_sentences.start,
            "cuts": cuts[own],
        }


def _states_on(docs: Sequence[Doc]) -> Encoding:
    if not all(STATES_KEY in doc.user_data for doc in docs):
        raise RpeeError(
            "There are no encoder states on the doc. Put rpee_encoder before the rpee components and "
            "rpee_cleaner after them, or add a whole pipeline with nlp.add_pipe('rpee'). To train with a "
            "frozen rpee_encoder, list it in annotating_components."
        )
    slots = [doc.user_data[STATES_KEY] for doc in docs]
    arrays = {name: [slot[name] for slot in slots] for name in States._fields}
    first_sentences = numpy.cumsum([0, *map(len, arrays["sentences"])])
    arrays["sentence_of"] = [
        own + first for own, first in zip(arrays["sentence_of"], first_sentences, strict=False)
    ]
    states = States(*(torch.from_numpy(_joined(parts)) for parts in arrays.values()))
    if not numpy.array_equal(states.sentence_of, rows_for(docs).sentence_of):
        raise RpeeError(
            "The doc's tokens or sentences changed after rpee_encoder ran. Move the component that changes "
            "them before rpee_encoder, or after rpee_cleaner."
        )
    return Encoding(states, slots[0]["encoder_id"])


def _joined(parts: list[NDArray]) -> NDArray:
    """Without a copy where it can: that takes time for each head, and doubles a long doc's peak of memory."""
    whole = parts[0] if len(parts) == 1 else _cut_from(parts)
    return whole if whole is not None and whole.flags.writeable else numpy.concatenate(parts)


def _cut_from(parts: list[NDArray]) -> NDArray | None:
    """The array that these are all the slices of, in order, as they are while the encoder's batch lasts."""
    whole = parts[0].base
    if not isinstance(whole, numpy.ndarray) or whole.shape != (sum(map(len, parts)), *parts[0].shape[1:]):
        return None
    starts = accumulate((len(part) * whole.strides[0] for part in parts), initial=whole.ctypes.data)
    return (
        whole if all(part.ctypes.data == start for part, start in zip(parts, starts, strict=False)) else None
    )


def _forward(model: EncoderListener, docs: Sequence[Doc], is_train: bool) -> tuple[Encoding, Callable]:
    batch = model.batch
    if is_train and batch is not None and list(map(id, docs)) == list(map(id, batch.docs)):
        return batch.encoding, batch.receive
    return _states_on(docs), lambda gradient: []

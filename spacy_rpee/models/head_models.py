"""The heads as Thinc models from docs to logits."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from torch import Tensor

from ..constants import MAX_CONTEXT_SENTENCES
from ..errors import RpeeError
from ..nn.argument_head import ArgumentHead
from ..nn.heads import ROWS_AT_ONCE, AttributeHead, Head, SentenceHead
from ..nn.reward_penalty import MultiFactor, SingleFactor
from ..nn.sentence_encoder import States
from ..nn.trigger_head import TriggerHead
from .encoder_model import EncoderShim, Encoding, Gradient, sentences_in, shim_of
from .listener import EncoderListener
from .shim import ModuleShim, load_weights, pack
from .token_rows import rows_for


class Query(NamedTuple):
    """A head's input."""

    docs: Sequence[Doc]
    #: The module's other inputs, such as the argument head's triggers.
    extras: Mapping[str, NDArray] = {}
    #: The rows that the event encoder may attend to. Its S vectors are scored after the plain ones.
    visible: NDArray | None = None


class HeadShim(ModuleShim):
    kind = "head"
    #: Whether the module also takes the encoder's input embeddings.
    reads_words = False
    #: The share of its gradient that goes on to the encoder.
    pull = 1.0

    def __init__(self, create: type[Head], settings: dict[str, Any], lr_scale: float) -> None:
        super().__init__()
        self.create, self.settings, self.lr_scale = create, settings, lr_scale

    def build(self, sizes: dict[str, Any], encoder_id: str) -> None:
        self.adopt(self.create(**self.settings | sizes), {"sizes": sizes, "encoder_id": encoder_id})

    def files(self) -> dict[str, bytes]:
        return pack(self.spec, self.module.state_dict())

    def restore(self, spec: dict[str, Any], files: Mapping[str, bytes]) -> None:
        self.build(spec["sizes"], spec["encoder_id"])
        load_weights(self.module, files, wanted=lambda name: True)

    def probabilities(self, logits: Tensor) -> NDArray:
        """Overwrites the logits, since a very long doc has room for only one copy."""
        for part in logits.split(ROWS_AT_ONCE):
            part.copy_(self.module.form.probabilities(part))
        return logits.cpu().numpy()

    def loss(self, logits: Tensor, *, targets: NDArray, known: NDArray, per: int) -> tuple[float, Tensor]:
        """The module's loss divided by `per`, and its gradient."""
        logits = logits.detach().requires_grad_()
        loss = self.module.loss(
            logits,
            targets=torch.as_tensor(targets, dtype=torch.float32, device=logits.device),
            known=torch.as_tensor(known, device=logits.device),
        ) / max(per, 1)
        return loss.item(), torch.autograd.grad(loss, logits)[0]


registry.misc.register("spacy_rpee.SingleFactor.v1", func=SingleFactor)
registry.misc.register("spacy_rpee.MultiFactor.v1", func=MultiFactor)


@registry.architectures("spacy_rpee.Sesa.v1")
def build_sesa(
    tok2vec: Model,
    reward_penalty: SingleFactor,
    hidden_width: int = 256,
    dropout: float = 0.1,
    beta: float = 0.0,
) -> Model[Query, Tensor]:
    return _wrap(SentenceHead, **locals())


@registry.architectures("spacy_rpee.Triggers.v1")
def build_triggers(
    tok2vec: Model,
    reward_penalty: SingleFactor,
    hidden_width: int = 256,
    dropout: float = 0.1,
    beta: float = 0.0,
    use_sentence: bool = True,
    score_spans: bool | None = False,
) -> Model[Query, Tensor]:
    return _wrap(TriggerHead, **locals())


@registry.architectures("spacy_rpee.WordTriggers.v1")
@wraps(build_triggers, assigned=["__annotations__"])  # for its settings
def build_word_triggers(**settings: Any) -> Model[Query, Tensor]:
    """For an encoder that was tuned to other types: its last states say little of which word a token is."""
    model = build_triggers(**settings)
    head_of(model).reads_words = True
    return model


@registry.architectures("spacy_rpee.Arguments.v2")
def build_arguments(
    tok2vec: Model,
    reward_penalty: SingleFactor,
    hidden_width: int = 256,
    dropout: float = 0.1,
    use_sentence: bool = True,
    use_trigger: bool = True,
    context_sentences: int = 0,
    reader_width: int = 64,
    lr_scale: float = 2.0,
    second_reader_width: int = 0,
) -> Model[Query, Tensor]:
    if min(reader_width, second_reader_width, lr_scale) < 0:
        raise RpeeError("reader_width, second_reader_width and lr_scale must be at least 0.")
    if not 0 <= context_sentences <= MAX_CONTEXT_SENTENCES or (context_sentences and not use_trigger):
        raise RpeeError(
            f"context_sentences must be from 0 to {MAX_CONTEXT_SENTENCES}, and needs use_trigger."
        )
    return _wrap(ArgumentHead, **locals())


@registry.architectures("spacy_rpee.Arguments.v1")
def build_arguments_without_reader(
    tok2vec: Model,
    reward_penalty: SingleFactor,
    hidden_width: int = 256,
    dropout: float = 0.1,
    use_sentence: bool = True,
    use_trigger: bool = True,
    context_sentences: int = 0,
) -> Model[Query, Tensor]:
    """What the pipelines that were stored by 0.1 and 0.2 name."""
    return build_arguments(**locals(), reader_width=0, lr_scale=1.0)


@registry.architectures("spacy_rpee.Attributes.v1")
def build_attributes(
    tok2vec: Model, reward_penalty: SingleFactor, hidden_width: int = 128, dropout: float = 0.1
) -> Model[Query, Tensor]:
    return _wrap(AttributeHead, **locals())


def check_sizes(dropout: float, **sizes: int) -> None:
    if min(sizes.values()) < 1 or not 0 <= dropout < 1:
        raise RpeeError(f"{' and '.join(sizes)} must be at least 1, and dropout from 0 to below 1.")


def _wrap(
    head: type[Head], *, tok2vec: Model, reward_penalty: SingleFactor, lr_scale: float = 1.0, **settings: Any
) -> Model[Query, Tensor]:
    check_sizes(settings["dropout"], hidden_width=settings["hidden_width"])
    shim = HeadShim(head, {"form": reward_penalty, **settings}, lr_scale)
    return Model("rpee_head", _forward, layers=[tok2vec], refs={"tok2vec": tok2vec}, shims=[shim])


def head_of(model: Model) -> HeadShim:
    return model.shims[0]  # type: ignore[return-value]


def _encoder_of(model: Model) -> EncoderShim:
    source = model.layers[0]
    encoder = source.encoder if isinstance(source, EncoderListener) else source
    if encoder is None:
        raise RpeeError("This component has no encoder to listen to. Add rpee_encoder before it.")
    return shim_of(encoder)


def initialized_encoder(model: Model) -> EncoderShim:
    if not isinstance(model.layers[0], EncoderListener):
        model.layers[0].initialize()
    return _encoder_of(model)


def check_encoder(head: ModuleShim, used: set[str]) -> None:
    if used != {head.spec["encoder_id"]}:
        raise RpeeError(
            "The states on the doc are from another encoder than the one that this component was trained "
            "with. Source its own rpee_encoder just before it, or add its pipeline with nlp.add_pipe('rpee')."
        )


def initialize_head(model: Model, **sizes: Any) -> None:
    """Build the module, once the labels are known."""
    head, source = head_of(model), initialized_encoder(model)
    if head.reads_words:
        sizes["word_width"] = source.module.word_width
    head.build({"width": source.module.width, **sizes}, source.spec["id"])


def _forward(model: Model, query: Query, is_train: bool) -> tuple[Tensor, Callable[[Tensor], list]]:
    head = head_of(model)
    encoding: Encoding
    encoding, backprop_encoder = model.layers[0](query.docs, is_train)
    used = {encoding.encoder_id, *([_encoder_of(model).spec["id"]] if head.reads_words else [])}
    check_encoder(head, used)
    device = head.device  # which walks the module
    states = States(*(tensor.detach().to(device) for tensor in encoding.states))
    n_plain = len(states.sentences)
    backprop_visible = None
    if query.visible is not None and query.visible.any():
        if encoding.encode_visible is None:
            raise RpeeError("The event encoder needs an encoder in training. Set event_encoder = false.")
        masked, backprop_visible = encoding.encode_visible(query.visible)
        states = states._replace(sentences=torch.cat([states.sentences, masked.to(device)]))
    inputs = [states.tokens.requires_grad_(is_train), states.sentences.requires_grad_(is_train)]
    extras: dict[str, Any] = {
        name: torch.as_tensor(array, device=device) for name, array in query.extras.items()
    }
    if head.reads_words:
        extras["words"] = _encoder_of(model).module.word_vectors(sentences_in(rows_for(query.docs)))
    logits = head.run(states, is_train=is_train, **extras)

    def backprop(d_logits: Tensor) -> list:
        logits.backward(d_logits)
        d_tokens, d_sentences = (
            torch.zeros_like(one) if one.grad is None else head.pull * one.grad for one in inputs
        )
        if backprop_visible is not None:
            backprop_visible(d_sentences[n_plain:])
        return backprop_encoder(Gradient(d_tokens, d_sentences[:n_plain]))

    return logits.detach(), backprop

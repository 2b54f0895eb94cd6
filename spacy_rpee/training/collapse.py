"""Noticing that an encoder has come to give every token the same state, from which it does not recover."""

from collections.abc import Sequence

from spacy.training import Example

from ..errors import RpeeError
from ..models.encoder_model import EncoderShim, sentences_in
from ..models.token_rows import TokenRows

STEPS_BETWEEN_CHECKS = 20
_SENTENCES = 4
_LEAST_SHARE = 0.01  # of the widest spread so far, since encoders differ
_LEAST_SPREAD = 1e-4  # for an encoder that was failing before the watch began


class Diverged(RpeeError):
    """The run has gone wrong in a way that resuming it would only repeat."""


class CollapseWatch:
    """Reads a few training sentences without dropout, so it draws no random numbers and changes no run."""

    def __init__(self, encoder: EncoderShim, examples: Sequence[Example]) -> None:
        self._encoder = encoder
        sample = examples[:: max(1, len(examples) // _SENTENCES)]
        self._sentences = sentences_in(TokenRows([eg.predicted for eg in sample]))[:_SENTENCES]
        self.widest = self._spread()
        # Lone words may all be the same word.
        self._floor = _LEAST_SPREAD if any(len(one.words) > 1 for one in self._sentences) else 0

    def has_collapsed(self) -> bool:
        spread = self._spread()
        self.widest = max(self.widest, spread)
        return spread < max(self._floor, _LEAST_SHARE * self.widest)

    def _spread(self) -> float:
        """The share of the states' energy that differs from token to token."""
        tokens = self._encoder.run(self._sentences, is_train=False).tokens
        return float((tokens - tokens.mean(0)).square().sum() / tokens.square().sum())

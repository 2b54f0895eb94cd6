"""What the trigger and argument heads share: a label's further spans can need better odds than its best."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from .head import HeadPipe


class SpanPipe(HeadPipe):
    @property
    def further_odds(self) -> float:
        """As a multiple of the threshold's. It is tuned, and a given threshold replaces it too."""
        return 1 if self.threshold else self.cfg["further_odds"]

    def _forget_tuning(self) -> None:
        super()._forget_tuning()
        self.cfg["further_odds"] = 1

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._before_loading(exclude)
        return super().from_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._before_loading(exclude)
        super().from_bytes(bytes_data, exclude=exclude)
        return self

    def _before_loading(self, exclude: Iterable[str]) -> None:
        # A stored cfg is laid over the present one, and may have no odds.
        if "cfg" not in exclude:
            self._forget_tuning()

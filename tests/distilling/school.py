"""What the tests of distilling share."""

from itertools import product

from spacy_rpee.training.observer import Observer
from tests.support import TEXTS

UNLABELLED = [" ".join(pair) for pair in product(TEXTS, repeat=2)]


class Follower(Observer):
    """Stops the run as the given phase starts, or in one of its steps."""

    def __init__(self, *stop):
        self.stop, self.notes, self.steps = stop, [], []

    def noted(self, note):
        self.notes.append(note)

    def started(self, phase, steps):
        self.phase, self.step = phase, 0
        self._stop_if_due()

    def skipped(self, steps):
        self.step = steps

    def encoded(self):
        self.step += 1
        self._stop_if_due()
        self.steps.append((self.phase, self.step))

    def stepped(self, loss):
        self.encoded()

    def _stop_if_due(self):
        if (self.phase, self.step) == self.stop:
            raise KeyboardInterrupt


def weights_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.safetensors")}

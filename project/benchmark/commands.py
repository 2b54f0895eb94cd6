"""How long the command takes when it has next to nothing to do."""

import subprocess
import sys
from statistics import median

from .clock import Figures, timed

_SENTENCE = b"Rebels shelled the airport in Goma on Monday, killing two guards."
_RUNS = 3


def measure(model: str | None) -> Figures:
    arguments = ["--help"] if model is None else ["extract", "-", "--model", model, "--device", "cpu"]

    def run() -> None:
        command = [sys.executable, "-m", "spacy_rpee", *arguments]
        subprocess.run(command, input=_SENTENCE, stdout=subprocess.DEVNULL, check=True)

    return {"model": model, "seconds": median(timed(run)[0] for _ in range(_RUNS))}

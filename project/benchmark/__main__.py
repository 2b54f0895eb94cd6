"""`python -m project.benchmark`"""

import json
import os
import platform
import traceback
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated
from unittest.mock import patch

import torch
import typer

from spacy_rpee.cli.app import run_script
from spacy_rpee.cli.options import messages, split_names
from spacy_rpee.errors import RpeeError, suggest
from spacy_rpee.files.atomic import whole_file
from spacy_rpee.nn.precision import has_bfloat16

from . import baseline, commands, interfaces, pipelines
from .clock import Figures, timed
from .report import BASELINE, report
from .texts import Texts, first_words, read_texts, sentences_in

_ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "MKL", "OPENBLAS", "RAYON")}
_SLOW_WARM_UP_POSTS = 32
Measurement = Callable[[], Figures]


def main(
    articles: Annotated[Path, typer.Argument(help="News articles, in any file that `rpee extract` reads.")],
    posts: Annotated[Path, typer.Argument(help="Short texts, such as tweets.")],
    document: Annotated[Path, typer.Argument(help="One long text, or several to be joined.")],
    output: Annotated[Path, typer.Argument(help="The figures, as JSON.")],
    large: Annotated[str, typer.Option(help="A pipeline's name or folder.")] = "en_rpee",
    small: Annotated[str, typer.Option(help="The one to time the interfaces with.")] = "en_rpee_sm",
    encoder: Annotated[str, typer.Option(help="The baseline's name or folder.")] = "FacebookAI/roberta-base",
    model_words: Annotated[int, typer.Option(min=1, help="Of the articles, for the models.")] = 20_000,
    words: Annotated[
        int, typer.Option(min=2, help="Of the articles, for the interfaces. The other inputs get half.")
    ] = 30_000,
    only: Annotated[
        list[str] | None, typer.Option(help="Make only these measurements, and keep the output's others.")
    ] = None,
) -> None:
    """Measure speed and memory on one thread, and print the tables of docs/performance.md."""
    # A cluster's workers start in another folder.
    large, small = (str(Path(name).resolve()) if Path(name).is_dir() else name for name in (large, small))
    planned = _plan(read_texts(articles, posts, document), large, small, encoder, model_words, words)
    names = split_names(only) or list(planned)
    for name in set(names) - set(planned):
        raise RpeeError(f"There is no measurement {name!r}. {suggest(name, planned)}")
    results = json.loads(output.read_text(encoding="utf-8")) if only and output.exists() else {}
    if results.setdefault("machine", _machine())["cpu"] != _machine()["cpu"]:
        raise RpeeError(f"{output} was measured on another CPU. Name another file, or leave out --only.")
    for name in names:
        results.pop(name, None)
        try:
            seconds, results[name] = timed(partial(_apart, planned[name]))
            messages.print(f"Measured {name} in {seconds:.0f} seconds.")
        except Exception:  # a machine without Java, say, still gives the other figures
            traceback.print_exc()
        with whole_file(output) as draft:
            draft.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    print(report(results))
    if failed := [name for name in names if name not in results]:
        raise RpeeError(
            f"Some measurements failed, as shown above. Try again with --only {','.join(failed)}."
        )


def _plan(
    texts: Texts, large: str, small: str, encoder: str, model_words: int, words: int
) -> dict[str, Measurement]:
    articles = first_words(texts.articles, model_words)
    warm_up = texts.warm_up
    brief = warm_up[:_SLOW_WARM_UP_POSTS]
    inputs = {
        "posts": first_words(texts.posts, words // 2),
        "articles": first_words(texts.articles, words),
        "document": first_words(texts.document, words // 2),
    }
    return {
        BASELINE: partial(baseline.measure, encoder, brief, sentences_in(articles)),
        "small": partial(pipelines.measure, small, None, warm_up, articles),
        "small-float32": partial(pipelines.measure, small, "float32", warm_up, articles),
        "large-int8": partial(pipelines.measure, large, "int8", brief, articles),
        "large-float32": partial(pipelines.measure, large, "float32", brief, articles),
        "help": partial(commands.measure, None),
        "small-sentence": partial(commands.measure, small),
        "large-sentence": partial(commands.measure, large),
        **{name: partial(interfaces.measure, name, small, warm_up, inputs) for name in interfaces.INTERFACES},
    }


def _apart(measurement: Measurement) -> Figures:
    with patch.dict(os.environ, _ONE_THREAD), ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measurement).result()


def _machine() -> Figures:
    capabilities = torch.cpu.get_capabilities()
    return {
        "cpu": capabilities.get("cpu_name") or platform.machine(),
        "cores": os.cpu_count(),
        "VNNI": any(capabilities.get(name) for name in ("avx512_vnni", "avx_vnni")),
        "bfloat16": has_bfloat16(torch.device("cpu")),
        "system": platform.system(),
        "versions": {name: version(name) for name in ("spacy-rpee", "torch", "spacy")},
    }


if __name__ == "__main__":
    run_script(main)

"""Finding the file that a failed copy or download left out or cut short."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy
import srsly
from safetensors import safe_open
from spacy.util import load_config

from ..errors import RpeeError

UNREADABLE = "is cut short or unreadable"
# spaCy always saves these, and does without some of them in silence.
_VOCAB_FILES = ("strings.json", "key2row", "lookups.bin", "vectors", "vectors.cfg")
_HEADS = ("sesa_classifier", "rpee_triggers", "rpee_arguments", "rpee_attributes", "rpee_incidents")


def damaged(place: object, fault: str) -> RpeeError:
    return RpeeError(
        f"{place} {fault}, so the pipeline is damaged or incomplete. Copy, install or train it again."
    )


def check_complete(folder: Path) -> None:
    """Refuse a saved pipeline with a fault that `spacy.load` would overlook or blame on something else."""
    vocab = [folder / "vocab" / name for name in _VOCAB_FILES] if (folder / "vocab").is_dir() else []
    for path in (folder / "config.cfg", folder / "meta.json", *vocab):
        if not path.is_file():
            raise damaged(path, "is missing")
    if not _is_whole_config(folder / "config.cfg"):
        raise damaged(folder / "config.cfg", "is cut short or not a valid config")


def _is_whole_config(path: Path) -> bool:
    """Defaults would fill in for lost settings. The heads' `tok2vec` sections are saved near the end."""
    try:
        config = load_config(path)
        blocks = [config["components"][name] for name in config["nlp"]["pipeline"]]
        models = [block["model"] for block in blocks if block["factory"] in _HEADS]
        ours = [model for model in models if model["@architectures"].startswith("spacy_rpee.")]
        return "initialize" in config and all("@architectures" in model["tok2vec"] for model in ours)
    except OSError:
        raise
    except Exception:  # the config's parser raises several kinds
        return False


def first_unreadable(folder: Path) -> Path | None:
    """Among the files of a pipeline or an encoder, the first that its format's parser refuses."""
    for path in sorted(folder.rglob("*")):
        parse = _PARSERS.get(path.name) or _PARSERS.get(path.suffix)
        if parse and path.is_file():
            try:
                parse(path)
            except PermissionError:
                raise
            except Exception:  # each parser has errors of its own
                return path
    return None


_PARSERS: dict[str, Callable[[Path], object]] = {
    **dict.fromkeys([".json", "cfg", "vectors.cfg"], lambda path: json.loads(path.read_bytes())),
    **dict.fromkeys(["tokenizer", "key2row", "lookups.bin", "model", "moves"], srsly.read_msgpack),
    ".safetensors": lambda path: safe_open(path, "numpy"),
    "vectors": numpy.load,
}

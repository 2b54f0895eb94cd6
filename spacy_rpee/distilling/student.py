"""An untrained pipeline with the teacher's components on a small encoder."""

from copy import deepcopy
from pathlib import Path

from spacy.language import Language
from spacy.util import load_model_from_config

from ..data import schema
from ..models.encoder_model import shim_of
from ..pipeline.base.saving import SavedAsFiles
from ..pipeline.encoder import Encoder
from ..pipeline.loading import names_of
from ..scoring import polysemy
from ..training.trainer import ENCODER
from .teacher import Teacher

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENCODER_RATE = 0.3  # for --init, as in the preset fast


def student_of(teacher: Teacher, *, encoder: str | Path | None, layers: int | None) -> Language:
    """Its encoder is loaded, and its heads know their labels and thresholds but are not built yet."""
    elder = teacher.nlp
    config = elder.config.copy()
    blocks, names = config["components"], list(elder.pipe_names)
    if shared := names_of(elder, Encoder):
        del blocks[shared[0]]
        names[names.index(shared[0])] = ENCODER
    else:
        names.insert(names.index(next(iter(teacher.heads))), ENCODER)
        names.append("rpee_cleaner")
        blocks["rpee_cleaner"] = {"factory": "rpee_cleaner"}
    blocks[ENCODER] = {
        "factory": "rpee_encoder",
        "model": {
            "@architectures": "spacy_rpee.Encoder.v1",
            "name": str(encoder or (ENGLISH_ENCODER if elder.lang == "en" else MULTILINGUAL_ENCODER)),
            "layers": layers,
            "lr_scale": _ENCODER_RATE,
            "train_embeddings": True,
            "save_half": True,
        },
    }
    for name, pipe in teacher.heads.items():
        blocks[name]["model"]["tok2vec"] = {"@architectures": "spacy_rpee.Listener.v1"}
        if pipe.head.reads_words:  # only a frozen encoder needs that help
            blocks[name]["model"]["@architectures"] = "spacy_rpee.Triggers.v1"
    config["nlp"]["pipeline"] = names
    nlp = load_model_from_config(config, auto_fill=True)
    nlp.tokenizer.from_bytes(elder.tokenizer.to_bytes(), exclude=["vocab"])
    nlp.meta.update(
        {key: elder.meta[key] for key in (schema.META_KEY, polysemy.META_KEY) if key in elder.meta}
    )
    nlp.meta["description"] = f"{elder.meta['name']}, distilled"
    for name, component in elder.pipeline:
        if isinstance(component, SavedAsFiles) and name not in shared:
            nlp.get_pipe(name).cfg = deepcopy(component.cfg)  # type: ignore[attr-defined]
    shim_of(nlp.get_pipe(ENCODER).model).initialize()  # type: ignore[attr-defined]
    return nlp

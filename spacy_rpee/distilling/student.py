"""An untrained pipeline with the teacher's components on a small encoder."""

from copy import deepcopy

from spacy.language import Language
from spacy.util import load_model_from_config

from ..data import schema
from ..files.reading import File
from ..models.encoder_model import EncoderShim, shim_of
from ..pipeline.base.saving import SavedAsFiles
from ..pipeline.cleaner import Cleaner
from ..pipeline.encoder import Encoder
from ..pipeline.loading import components_of, names_of
from ..scoring import polysemy
from ..training.trainer import ENCODER
from .teacher import Teacher

_ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_CLEANER = "rpee_cleaner"
_ENCODER_RATE = 0.3  # for --init, as in the preset fast


def student_of(teacher: Teacher, *, encoder: File | None, layers: int | None) -> Language:
    """Its encoder is loaded, and its heads know their labels and thresholds but are not built yet."""
    elder = teacher.nlp
    config = elder.config.copy()
    blocks, names = config["components"], list(elder.pipe_names)
    readers = [name for name in names if name in teacher.sources]
    for name in (shared := names_of(elder, Encoder)):
        del blocks[name]
        names.remove(name)
    names.insert(names.index(readers[0]), ENCODER)
    if not names_of(elder, Cleaner):
        names.append(_CLEANER)
        blocks[_CLEANER] = {"factory": _CLEANER}
    blocks[ENCODER] = {
        "factory": "rpee_encoder",
        "model": {
            "@architectures": "spacy_rpee.Encoder.v1",
            "name": str(encoder or (_ENGLISH_ENCODER if elder.lang == "en" else _MULTILINGUAL_ENCODER)),
            "layers": layers,
            "lr_scale": _ENCODER_RATE,
            "train_embeddings": True,
            "save_half": True,
        },
    }
    for name in readers:
        blocks[name]["model"]["tok2vec"] = {"@architectures": "spacy_rpee.Listener.v1"}
    for name, pipe in teacher.heads.items():
        if pipe.head.reads_words:
            blocks[name]["model"]["@architectures"] = "spacy_rpee.Triggers.v1"
    config["nlp"]["pipeline"] = names
    nlp = load_model_from_config(config, auto_fill=True)
    nlp.tokenizer.from_bytes(elder.tokenizer.to_bytes(exclude=["vocab"]), exclude=["vocab"])  # type: ignore[union-attr]
    nlp.meta.update(
        {key: elder.meta[key] for key in (schema.META_KEY, polysemy.META_KEY) if key in elder.meta}
    )
    nlp.meta["description"] = f"{elder.meta['name']}, distilled"
    for name, component in elder.pipeline:
        if isinstance(component, SavedAsFiles) and name not in shared:
            nlp.get_pipe(name).cfg = deepcopy(component.cfg)  # type: ignore[attr-defined]
    encoder_of(nlp).initialize()
    return nlp


def encoder_of(student: Language) -> EncoderShim:
    return shim_of(components_of(student, Encoder)[0].model)

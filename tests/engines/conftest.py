import os
from pathlib import Path
from typing import NamedTuple

import pytest
import torch

import tests.engines.witness  # noqa: F401 (registers the factory)
from spacy_rpee.pipeline.loading import load_pipeline
from tests.engines.job import PRECISION


class Witnessed(NamedTuple):
    model: Path
    notes: Path


@pytest.fixture(scope="session")
def reference(overfitted_folder):
    return load_pipeline(overfitted_folder, device="cpu", precision=PRECISION)


@pytest.fixture(scope="session")
def make_witnessed(overfitted_folder, tmp_path_factory):
    """Saves the tiny pipeline with a witness at its end."""

    def make():
        model, notes = tmp_path_factory.mktemp("model"), tmp_path_factory.mktemp("notes")
        nlp = load_pipeline(overfitted_folder)
        nlp.add_pipe("engine_witness", config={"folder": str(notes)})
        nlp.to_disk(model)
        (notes / f"{os.getpid()}.jsonl").unlink()
        return Witnessed(model, notes)

    return make


@pytest.fixture(scope="module")
def worker_environment(tmp_path_factory, pytestconfig):
    """Lets new processes find the witness as they would an installed component."""
    site = tmp_path_factory.mktemp("site")
    info = site / "engine_witness-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: engine-witness\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[spacy_factories]\nengine_witness = tests.engines.witness:make_witness\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", f"{site}{os.pathsep}{pytestconfig.rootpath}", prepend=os.pathsep)
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield patch


@pytest.fixture
def four_gpus(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


@pytest.fixture
def moves(four_gpus, monkeypatch):
    """The devices that batches ask for. The pipeline stays on the CPU."""
    devices = []
    monkeypatch.setenv("RAYON_NUM_THREADS", "1")
    monkeypatch.setattr("spacy_rpee.engines.batch.to_device", lambda nlp, device: devices.append(device))
    return devices

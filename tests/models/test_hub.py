"""Encoders from a hub on loopback that counts its requests."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from huggingface_hub import constants
from safetensors.torch import load_file, save_file
from transformers.utils import hf_api

from spacy_rpee import RpeeError
from spacy_rpee.models.pretrained import fetch
from spacy_rpee.pipeline.loading import load_pipeline
from tests.support import QUICK_START, initialized

NAME, COMMIT = "acme/tiny", "c0ffee" * 6 + "0123"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        status, body = 200, b"[]"
        if self.server.refusal:
            status = self.server.refusal
        elif "/resolve/" in self.path:
            file = self.server.folder / self.path.split("/", 5)[5]
            status, body = (200, file.read_bytes()) if file.is_file() else (404, b"")
        elif "/tree/" not in self.path:
            body = json.dumps({"id": NAME, "sha": COMMIT}).encode()
        self.send_response(status)
        if status == 404 and not self.server.refusal:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", len(body))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.folder, server.requests, server.refusal = tiny, [], None
    server.url, server.cache = f"http://127.0.0.1:{server.server_port}", tmp_path / "cache"
    server.snapshot = server.cache / "models--acme--tiny/snapshots" / COMMIT
    settings = {
        "ENDPOINT": server.url,
        "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(server.cache),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }
    for name, value in settings.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr(hf_api(), "endpoint", server.url)
    monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", server.url)
    look_up = socket.getaddrinfo

    def only_loopback(host, *args, **options):
        if host != "127.0.0.1":
            pytest.fail(f"It would have contacted {host}")
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def adapters(hub, tmp_path):
    """A pipeline that holds adapters only, with its encoder in the cache."""
    initialized(NAME, adapter_rank=2, save_base=False).to_disk(tmp_path / "adapters")
    assert any(path.endswith("model.safetensors") for path in hub.requests)
    hub.requests.clear()
    return tmp_path / "adapters"


def test_with_the_encoder_cached_a_new_process_sends_nothing(hub, adapters, tmp_path, pytestconfig):
    code = (
        "import sys, spacy; from spacy_rpee.cli.app import main\n"
        "spacy.load('adapters')('They met.')\n"
        "host = spacy.blank('en'); host.add_pipe('rpee', config={'model': 'adapters'}); host('They met.')\n"
        "main()"
    )
    corpus = pytestconfig.rootpath / "corpora/tutorial/recalls.jsonl"
    train = ["train", corpus, "--encoder", NAME, "--output", "model", "--set", "training.max_steps=1"]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    environment |= {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": str(hub.cache), "HF_HOME": str(tmp_path / "home")}
    subprocess.run(
        [sys.executable, "-c", QUICK_START + code, *train], env=environment, cwd=tmp_path, check=True
    )
    assert hub.requests == []
    assert COMMIT in (tmp_path / "model/rpee_encoder/model/encoder/spec.json").read_text(encoding="utf-8")


def test_a_download_by_commit_also_serves_training(hub):
    fetch(NAME, COMMIT, remedy="")
    hub.requests.clear()
    assert fetch(NAME, None, remedy="").revision == COMMIT
    assert hub.requests == []


def test_an_unfinished_download_is_named_and_then_finished(hub, adapters):
    for file in sorted(hub.snapshot.iterdir()):
        file.unlink()
        hub.refusal = 503
        with pytest.raises(RpeeError, match="is (incomplete|not) in the cache .* HTTP 503"):
            load_pipeline(adapters)
        hub.refusal = None
        load_pipeline(adapters)
        assert file.is_file()


def test_a_cut_file_in_the_cache_is_named_with_a_remedy_that_works(hub, adapters):
    folder = hub.snapshot.parents[1]
    for name in sorted(os.listdir(hub.snapshot)):
        os.truncate(hub.snapshot / name, (hub.snapshot / name).stat().st_size // 2)
        with pytest.raises(RpeeError) as caught:
            load_pipeline(adapters)
        assert f"cached copy of the encoder {NAME!r} is damaged: {name}" in str(caught.value)
        assert f"Delete {folder}," in str(caught.value)
        shutil.rmtree(folder)
        load_pipeline(adapters)


def test_changed_weights_in_the_cache_are_not_blamed_on_the_pipeline(hub, adapters):
    file = (hub.snapshot / "model.safetensors").resolve()
    save_file({name: tensor * 0 for name, tensor in load_file(file).items()}, file)
    with pytest.raises(RpeeError, match="cached copy .* is damaged"):
        load_pipeline(adapters)


@pytest.mark.parametrize(
    ("status", "meaning"),
    [(401, "hf auth login"), (403, "refused"), (404, "no such model"), (429, "later"), (500, "Server Error")],
)
def test_a_refusal_shows_its_cause(hub, status, meaning):
    hub.refusal = status
    with pytest.raises(RpeeError, match=f"{hub.url} failed: HTTP {status}, .*{meaning}"):
        fetch(NAME, None, remedy="")


def test_no_connection_and_offline_mode_are_told_apart(hub, monkeypatch):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(RpeeError, match="refused"):
        fetch(NAME, None, remedy="")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(RpeeError, match="HF_HUB_OFFLINE is set"):
        fetch(NAME, None, remedy="")


def test_a_folder_is_never_looked_for_on_the_hub(hub, tiny, tmp_path):
    with pytest.raises(RpeeError, match="no such folder"):
        fetch(str(tmp_path / "gone"), None, remedy="")
    os.truncate(shutil.copytree(tiny, tmp_path / "cut") / "model.safetensors", 100)
    with pytest.raises(RpeeError, match="model.safetensors is cut short"):
        fetch(str(tmp_path / "cut"), None, remedy="")
    assert hub.requests == []

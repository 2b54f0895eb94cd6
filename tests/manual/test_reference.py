"""The reference pages say what the code has."""

import ast
import importlib
import inspect
import pkgutil
import re
import tomllib

import pytest
import spacy
from spacy.language import Language

import spacy_rpee
from spacy_rpee.data.schema import read_schema
from tests.manual.pages import ROOT, text_of, tokens_of

PACKAGE = ROOT / "spacy_rpee"


def code_on(page):
    parts = (part for token in tokens_of(page) for part in token.children or [])
    return {" ".join(part.content.split()) for part in parts if part.type == "code_inline"}


def rows_on(page):
    return [line.strip("| ").split(" | ") for line in text_of(page).splitlines() if line.startswith("| ")]


def signature(name, function):
    """As the page writes it, without types."""
    bare = [one.replace(annotation=one.empty) for one in inspect.signature(function).parameters.values()]
    return name + str(inspect.Signature(bare)).replace("'", '"')


def entry(name, thing):
    return name if inspect.isclass(thing) else signature(name, thing)


def factory_entry(name, function):
    defaults = Language.get_factory_meta(name).default_config or {}
    keys = list(inspect.signature(function).parameters)[2:]
    settings = [key if isinstance(defaults[key], dict) else f"{key}={defaults[key]!r}" for key in keys]
    return f"{name}({', '.join(settings)})".replace("'", '"')


@pytest.fixture(scope="module")
def registered():
    """The registry, name and function of all that the package registers."""
    for path in PACKAGE.rglob("*.py"):
        if re.search(r"@registry\.|Language\.(factory|component)", path.read_text(encoding="utf-8")):
            importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    return [
        (registry, name, function)
        for registry in spacy.registry.get_registry_names()
        for name, function in getattr(spacy.registry, registry).get_all().items()
        if str(getattr(function, "__module__", "")).startswith("spacy_rpee.")
    ]


def test_the_api_page_has_every_public_name_and_no_other_function(registered):
    entries = {entry(name, getattr(spacy_rpee, name)) for name in spacy_rpee.__all__}
    entries |= {(factory_entry if kind == "factories" else signature)(*rest) for kind, *rest in registered}
    shown = code_on("docs/api.md")
    assert sorted(entries - shown) == []
    for code in shown - entries:
        name, bracket, _ = code.partition("(")
        if name.startswith("spacy_rpee."):
            if "engines" in name:
                pytest.importorskip(name.rpartition(".")[0], exc_type=ImportError)
            assert code == entry(name, pkgutil.resolve_name(name))
        else:
            assert not bracket or name == "nlp.add_pipe"


def test_each_registered_function_is_beside_its_registry(registered):
    shown = {(row[0], name) for row in rows_on("docs/api.md") for name in re.findall(r"`(\S+?)\(", row[1])}
    assert {(kind, name) for kind, name, _ in registered if kind != "factories"} <= shown


def test_the_quoted_errors_are_the_packages():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")]
    strings = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    messages = "\n".join(str(node.value) for node in strings)
    quoted = [row[0].strip("`") for row in rows_on("docs/errors.md") if row[0].startswith("`")]
    assert quoted and [part for one in quoted for part in one.split(" … ") if part not in messages] == []


def test_the_event_types_are_en_rpees():
    shown = {row[0]: [*row[2].split(", "), "Time"] for row in rows_on("docs/event-types.md") if ":" in row[0]}
    assert shown == read_schema(ROOT / "corpora/schemas/news-50.yaml")


def test_the_architecture_has_the_layers_and_names_only_real_files():
    layers = tomllib.loads(text_of("pyproject.toml"))["tool"]["importlinter"]["contracts"][0]["layers"]
    level_of = {name: level for level, row in enumerate(layers) for name in row.split(" | ")}
    rows = [row for row in rows_on("docs/architecture.md") if row[0].isdigit()]
    shown = {name: int(row[0]) for row in rows for name in re.findall(r"`(\w+)", row[1])}
    assert shown == {name: level for name, level in level_of.items() if name != "__main__"}
    paths = [code for code in code_on("docs/architecture.md") if re.fullmatch(r"[\w/]+(/|\.\w+)", code)]
    paths = [path for path in paths if "/" in path or path.endswith(".py")]
    assert paths and [one for one in paths if not ((PACKAGE / one).exists() or (ROOT / one).exists())] == []


def test_the_accuracy_page_stays_short():
    assert len(text_of("docs/accuracy.md").split()) <= 1200

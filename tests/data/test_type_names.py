import json
from pathlib import Path

import pytest

from spacy_rpee.data.type_names import select_types
from spacy_rpee.errors import RpeeError

ACE = list(json.loads((Path(__file__).parents[2] / "corpora/schemas/news.json").read_text(encoding="utf-8")))
OTHERS = ["Conflict:Abduct", "Disaster:Natural", "Justice:Rule", "Die"]


def test_a_family_names_all_its_types():
    labels = ["Justice:Fine", "Justice:Sue", "Life.Die", "Lifeboat"]
    assert select_types(["justice", "Life"], labels) == labels[:3]


@pytest.mark.parametrize("name", ["ACE", "ace", " Ace "])
def test_ace_names_its_33_types(name):
    assert len(ACE) == 33
    assert select_types([name], OTHERS + ACE) == ACE


def test_ace_names_those_that_the_pipeline_has_and_mixes_with_other_names():
    labels = ["life.die", *OTHERS, "Contact:Meet"]
    assert select_types(["ACE", "Disaster"], labels) == ["life.die", "Disaster:Natural", "Contact:Meet"]


@pytest.mark.parametrize("own", ["Ace", "ACE:Serve"])
def test_a_pipelines_own_ace_wins(own):
    assert select_types(["ACE"], [*ACE, own]) == [own]


def test_a_pipeline_with_none_of_them_says_so():
    with pytest.raises(RpeeError, match="has none of them. Choose from: Conflict:Abduct, "):
        select_types(["Disaster", "ACE"], OTHERS)

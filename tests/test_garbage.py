import gc
import weakref

import pytest
import srsly

from spacy_rpee.garbage import starting


class Knot:
    def __init__(self):
        self.itself = self


def is_collecting():
    knots = [weakref.ref(Knot()) for _ in range(20_000)]
    return any(knot() is None for knot in knots)


def test_the_collector_rests_only_the_first_time_and_nothing_stays_frozen():
    with pytest.raises(KeyError), starting("a knot"):
        srsly.msgpack_loads(b"\x01")
        assert not is_collecting()
        knot = weakref.ref(Knot())
        raise KeyError
    with starting("a knot"):
        assert is_collecting()
    gc.collect()
    assert knot() is None

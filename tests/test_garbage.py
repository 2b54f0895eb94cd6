import gc
import weakref

import pytest
import srsly

from spacy_rpee.garbage import collector_paused, starting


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


def test_a_pause_holds_through_an_inner_one_and_ends_even_with_an_error():
    before = gc.get_threshold()
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        inside = gc.get_threshold()[0]
        raise KeyError
    assert (inside, gc.get_threshold()) == (0, before)


def test_thresholds_that_the_program_sets_during_a_pause_are_kept():
    before = gc.get_threshold()
    with collector_paused():
        gc.set_threshold(1234, 5, 6)
    after = gc.get_threshold()
    gc.set_threshold(*before)
    assert after == (1234, 5, 6)

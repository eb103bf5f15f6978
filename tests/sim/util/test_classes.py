import pickle

import pytest
from attrs import field

from fistful.sim.util.classes import define, frozen


@frozen
class Point:
    x: int
    note: str = field(default="", eq=False, repr=False)


@frozen
class Raised(Point):
    height: int = 0


def test_records_are_compared_hashed_and_shown_by_their_fields():
    assert {Point(1, "a"), Point(1, "b"), Point(2)} == {Point(1), Point(2)}
    assert repr(Raised(1, "a", 3)) == "Raised(x=1, height=3)"
    assert pickle.loads(pickle.dumps(Raised(1, "a", 3))) == Raised(1, height=3)


def test_a_subclass_compares_its_own_fields_after_its_base_has_been_compared():
    assert Point(1) == Point(1)
    assert Raised(1, height=1) != Raised(1, height=2)
    assert Raised(1) != Point(1)


def test_a_record_that_can_change_has_a_hash_only_if_it_asks():
    @define
    class Counter:
        count: int

    @define(unsafe_hash=True)
    class Roll:
        count: int

    @define(eq=False)
    class Unique:
        count: int

    for _ in ("before the first comparison", "and after it"):
        with pytest.raises(TypeError, match="unhashable"):
            hash(Counter(1))
        assert Counter(1) == Counter(1)
    assert len({Roll(1), Roll(1)}) == 1
    assert len({Unique(1), Unique(1)}) == 2

"""A cache whose keys are found by watching what a computation reads, so that nobody has to list them.

A computation reads whatever can change through *probes*: small functions of its subject. The cache keeps
the probes and their answers as a tree. To look a result up is to ask the same probes again, in order.
"""

from collections.abc import Callable, Container, Hashable
from typing import Any, Protocol, TypeVar

from fistful.sim.util.memo import Memo

T = TypeVar("T")
Probe = Callable[[Any], Hashable]
_Compute = Callable[[Any, Any], T]


class Traceable(Protocol):
    values: dict[str, Any]
    trace: dict[Probe, Hashable] | None
    """The probes that have been asked so far, with their answers. None while nobody is watching."""


class _Node:
    """A fork, which asks a probe and has a branch for each answer, or else a leaf, which holds a result."""

    __slots__ = ("name", "probe", "then")

    def __init__(self, probe: Probe | None, then: Any) -> None:
        self.probe, self.then = probe, then
        self.name: str | None = getattr(probe, "value_name", None)
        """Most probes only read this one of the subject's `values`, which is quicker done without a call."""


class TracedCache:
    """It starts afresh when it is full."""

    def __init__(self) -> None:
        self._roots: dict[Hashable, _Node] = {}
        self._size = 0
        self.shared = Memo()
        """One object for equal results, where later keys are made of them."""
        self.parts: dict[Hashable, Any] = {}
        """The same for their parts."""

    def get(self, key: Hashable, subject: Traceable, compute: _Compute[T], settled: Container[str] = ()) -> T:
        """`compute(key, subject)`. No probe is kept that `follows` what the key has `settled`."""
        outer = subject.trace
        try:
            node = self._roots[key]
            if outer is None:
                while node.probe:
                    node = node.then[subject.values.get(node.name) if node.name else node.probe(subject)]
            else:
                while node.probe:
                    answer = outer[node.probe] = node.probe(subject)
                    node = node.then[answer]
            return node.then  # type: ignore[no-any-return]
        except KeyError:
            pass
        trace = subject.trace = {}
        try:
            result = compute(key, subject)
        finally:
            subject.trace = outer
        if outer is not None:
            outer.update(trace)
        unsettled = [pair for pair in trace.items() if getattr(pair[0], "follows", "") not in settled]
        self._keep(key, unsettled, result)
        return result

    def _keep(self, key: Hashable, answers: list[tuple[Probe, Hashable]], result: Any) -> None:
        if self._size >= 4 * Memo.SIZE or len(self.parts) > 8 * Memo.SIZE:
            self._roots, self._size, self.shared, self.parts = {}, 0, Memo(), {}
        if Memo.SIZE:
            branches = self._roots
            for probe, answer in answers:
                fork = branches.get(key) or branches.setdefault(key, _Node(probe, {}))
                branches, key = fork.then, answer
            branches[key] = _Node(None, result)
            self._size += 1

"""The engine, as the planner uses it: every way that a command could turn out."""

from collections.abc import Iterator

from fistful.sim.engine.forecasts import glance, making
from fistful.sim.model.commands import Command
from fistful.sim.model.state import AnyState


def futures(state: AnyState, command: Command) -> Iterator[tuple[float, AnyState]]:
    """The states after a legal command, met by the largest defences, each with its chance."""
    return ((branch.chance, branch.state) for branch in glance(state, making(command)).branches)

"""Whether a log's records fit together well enough to be shown. Whether they follow the rules is `verify`."""

from collections.abc import Sequence

from sim.grid import Board
from sim.log.codec import Malformed
from sim.state import AnyState, BaseFighter
from sim.timeline import Step


def check_fighters(fighters: Sequence[BaseFighter], board: Board) -> None:
    if len({fighter.name for fighter in fighters}) < len(fighters):
        raise Malformed("two fighters have one name")


def fold_checked(state: AnyState, step: Step) -> None:
    for event in step.events:
        try:
            event.apply(state)
        except (LookupError, ValueError):
            raise Malformed(f"the event '{event.kind}' does not fit the fight so far") from None

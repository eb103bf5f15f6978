"""The lines of a log. The first holds all that a replay needs, besides the steps."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from fistful.sim.engine.codec import Seed, encode, encode_step
from fistful.sim.engine.fight import Fight
from fistful.sim.model.timeline import Step

FORMAT = 2


@frozen
class Parent:
    """Where a what-if branched off. `log` is a file's name for people to read; nothing opens it."""

    log: str
    step: int

    def __str__(self) -> str:
        return f"A what-if, from step {self.step} of {self.log}."


@frozen
class Reseed:
    """From `step` on, the dice come from `seed`."""

    step: int
    seed: Seed


def header_of(fight: Fight, parent: Parent | None) -> Mapping[str, Any]:
    return {
        "log": "fistful",
        "format": FORMAT,
        "seed": fight.seed,
        "parent": encode(parent),
        "reseeds": encode(tuple(Reseed(step, Seed(seed)) for step, seed in sorted(fight.reseeds.items()))),
        "scenario": fight.scenario.document,
        "fighters": encode(tuple(fight.timeline.opening.fighters.values())),
        "events": encode(fight.steps[0].events),
    } | _marks(fight.steps[0])


def line_of(step: Step) -> Mapping[str, Any]:
    return encode_step(step) | _marks(step)


def _marks(step: Step) -> dict[str, bool]:
    return {"migrated": True} if step.migrated else {}

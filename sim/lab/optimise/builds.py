"""The best builds that a search found, and what they have in common."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import frozen

from fistful.sim.lab.batch import rate_columns
from fistful.sim.lab.costs import is_pinned
from fistful.sim.lab.measures import Measure
from fistful.sim.lab.optimise.prices import Build, Prices
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.stats import Estimate, Exact
from fistful.sim.lab.sweep import cell
from fistful.sim.lab.variations import plain

NEARLY_ALL = 0.8


class Found(NamedTuple):
    build: Build
    mean: Estimate | None
    """None until it has been measured afresh."""


def _number(amount: Exact) -> float:
    return int(amount) if amount == int(amount) else float(amount)


@frozen(kw_only=True)
class Builds:
    setup: Setup
    names: Sequence[str]
    prices: Prices
    measure: Measure
    minimise: bool
    seed: int
    best: Sequence[Found]
    as_written: Estimate | None
    possible: int | None
    """How many builds are within the budget. None if there are too many to count."""
    tried: int
    fights: int
    fresh_fights: int
    """Of each of the best."""
    exact: bool
    finished: bool

    @property
    def pinned(self) -> bool:
        means = [found.mean.value for found in self.best if found.mean]
        return self.measure.is_chance and not self.exact and len(means) > 1 and is_pinned(*means)

    def purchases(self) -> tuple[list[str], list[str]]:
        """What nearly all of the best builds buy, and what none of them does."""
        always, never = [], []
        for nth, slot in enumerate(self.prices.slots if self.best else ()):
            choices = sorted(found.build[nth] for found in self.best)
            usual = slot.free or 0
            if slot.is_number:
                exceptions = int(len(choices) * (1 - NEARLY_ALL) + 1e-9)
                least, most = choices[exceptions], choices[-1 - exceptions]
                if least > usual:
                    always.append(f"{slot.path} {slot.values[least]}{' or dearer' * (least < choices[-1])}")
                elif most < usual:
                    always.append(f"{slot.path} {slot.values[most]}{' or cheaper' * (most > choices[0])}")
                never += [slot.path] * (set(choices) == {usual} and len(slot.values) > 1)
                continue
            for choice, value in enumerate(slot.values):
                if choice != usual:
                    times, label = choices.count(choice), f"{slot.path}: {plain(value)}"
                    always += [label] * (times >= NEARLY_ALL * len(choices))
                    never += [label] * (not times)
        return always, never

    def bought(self, found: Found) -> list[str]:
        """Each of its purchases and drawbacks: an item of a list by its name, or else a key and its value."""
        return [
            str(plain(slot.values[choice])) if slot.in_list else f"{slot.key} {slot.values[choice]}"
            for slot, choice in zip(self.prices.slots, found.build, strict=True)
            if choice != slot.free
        ]

    def cost(self, found: Found) -> float:
        return _number(self.prices.cost(found.build))

    def fields(self) -> dict[str, Any]:
        always, never = self.purchases()
        return {
            "fighters": list(self.names),
            "team": self.measure.team,
            "budget": _number(self.prices.budget),
            "seed": self.seed,
            "interrupted": not self.finished,
            "builds": [
                {"values": self.prices.values(found.build), "cost": self.cost(found)}
                | {"measure": found.mean and found.mean.fields()}
                for found in self.best
            ],
            "as_written": self.as_written and self.as_written.fields(),
            "always": always,
            "never": never,
            "possible": self.possible,
            "tried": self.tried,
            "fights": self.fights,
            "fresh_fights": self.fresh_fights,
            "exact": self.exact,
            "played_by": self.setup.tactics,
        }

    def rows(self) -> list[dict[str, Any]]:
        return [
            {path: cell(value) for path, value in self.prices.settings(found.build).items()}
            | {"cost": self.cost(found), **(rate_columns("measure", found.mean) if found.mean else {})}
            for found in self.best
        ]

"""The best builds that a search found, and what they have in common."""

from collections.abc import Sequence
from typing import Any

from attrs import Factory, define

from fistful.sim.lab.measures import Measure
from fistful.sim.lab.optimise.prices import Build, Prices
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.stats import Estimate, Exact, is_pinned
from fistful.sim.lab.sweep import cell
from fistful.sim.lab.variations import plain
from fistful.sim.util.keys import fields_of

NEARLY_ALL = 0.8


def _number(amount: Exact) -> float:
    return int(amount) if amount == int(amount) else float(amount)


@define
class Builds:
    """What a search is for, and what it has found so far."""

    setup: Setup
    names: tuple[str, ...]
    prices: Prices
    measure: Measure
    minimise: bool
    seed: int = 0
    possible: int | None = None
    """How many builds are within the budget. None if there are too many to count."""
    best: Sequence[Build] = ()
    means: dict[Build | None, Estimate] = Factory(dict)
    """Solved, or measured afresh so that no choice flatters them. None is the sheet as it is written."""
    tried: int = 0
    fights: int = 0
    fresh_fights: int = 0
    """Of each of the best."""
    exact: bool = False
    finished: bool = False

    @property
    def pinned(self) -> bool:
        means = [self.means[build].value for build in self.best if build in self.means]
        return self.measure.is_chance and not self.exact and len(means) > 1 and is_pinned(*means)

    def purchases(self) -> tuple[list[str], list[str]]:
        """What nearly all of the best builds buy, and what none of them does."""
        always, never = [], []
        for nth, slot in enumerate(self.prices.slots if self.best else ()):
            choices = sorted(build[nth] for build in self.best)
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

    def bought(self, build: Build) -> list[str]:
        """Each of its purchases and drawbacks: an item of a list by its name, or else a key and its value."""
        return [
            str(plain(slot.values[choice])) if slot.in_list else f"{slot.key} {slot.values[choice]}"
            for slot, choice in zip(self.prices.slots, build, strict=True)
            if choice != slot.free
        ]

    def cost(self, build: Build) -> float:
        return _number(self.prices.cost(build))

    def fields(self) -> dict[str, Any]:
        always, never = self.purchases()
        means = {build: self.means[build].fields() for build in (None, *self.best) if build in self.means}
        return {
            "fighters": list(self.names),
            "team": self.measure.team,
            "budget": _number(self.prices.budget),
            "interrupted": not self.finished,
            "builds": [
                {"values": self.prices.values(build), "cost": self.cost(build), "measure": means.get(build)}
                for build in self.best
            ],
            "as_written": means.get(None),
            "always": always,
            "never": never,
            **fields_of(self, "seed", "possible", "tried", "fights", "fresh_fights", "exact"),
            "played_by": self.setup.tactics,
        }

    def rows(self) -> list[dict[str, Any]]:
        return [
            {path: cell(value) for path, value in self.prices.settings(build).items()}
            | {
                "cost": self.cost(build),
                **(self.means[build].columns("measure") if build in self.means else {}),
            }
            for build in self.best
        ]

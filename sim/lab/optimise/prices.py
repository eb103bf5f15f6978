"""A prices file: what one fighter may buy, and with how much."""

import json
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from attrs import frozen

from fistful.sim.lab.setup import Setup
from fistful.sim.lab.stats import Exact
from fistful.sim.lab.variations import RANGE, parse_axis, plain
from fistful.sim.scenario import layout, load, text
from fistful.sim.scenario.nodes import Misfit, Node, Report, quoted
from fistful.sim.scenario.parse import parse
from fistful.sim.scenario.scalars import Shape, misfit
from fistful.sim.scenario.shapes import Fields, ListOf, Maybe, Named, plain_keys
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, InputError
from fistful.sim.util.words import fold, hint, match

Build = tuple[int, ...]
"""For each slot, the place of the choice that is made."""

_HOW = "a range such as 2..6, or values with their prices such as {none: 0, mail: 2}"


class PriceSlot(NamedTuple):
    """One thing to decide. An item of a list is a slot of its own, whose choices are "" and the item."""

    path: str
    key: str
    """The last step of the path, which may itself hold dots."""
    values: tuple[str, ...]
    """As `--set` takes them, the cheapest first."""
    prices: tuple[Exact, ...]
    in_list: bool = False

    @property
    def free(self) -> int | None:
        """The choice that buys nothing, if there is one. Those before it are drawbacks."""
        return self.prices.index(0) if 0 in self.prices else None

    @property
    def is_number(self) -> bool:
        return not self.in_list and all(re.fullmatch(r"[+-]?[0-9]+", value) for value in self.values)


@frozen
class Prices:
    budget: Exact
    slots: Sequence[PriceSlot]
    entry: str
    """The fighter's key under `fighters`."""
    kept: dict[str, list[str]]
    """For each list, what the sheet has that is not for sale."""

    def cost(self, build: Sequence[int]) -> Exact:
        return sum(slot.prices[choice] for slot, choice in zip(self.slots, build, strict=True))

    def settings(self, build: Build) -> dict[str, str]:
        """By path. What is bought goes first in a list, as `simple` takes the first weapon in reach."""
        chosen: dict[str, list[str]] = {}
        for slot, choice in zip(self.slots, build, strict=True):
            chosen.setdefault(slot.path, []).append(slot.values[choice])
        lists = {path: ", ".join(filter(None, chosen[path] + kept)) for path, kept in self.kept.items()}
        return {path: f"[{lists[path]}]" if path in lists else values[0] for path, values in chosen.items()}

    def values(self, build: Build) -> dict[str, Any]:
        return {path: plain(value) for path, value in self.settings(build).items()}

    def overrides(self, build: Build) -> tuple[str, ...]:
        return tuple(f"fighters.{self.entry}.{path}={value}" for path, value in self.settings(build).items())

    def builds(self, start: Build = (), spare: Exact | None = None) -> Iterator[Build]:
        """Every one that is within the budget."""
        spare = self.budget - self.cost([0] * len(self.slots)) if spare is None else spare
        if len(start) == len(self.slots):
            yield start
            return
        prices = self.slots[len(start)].prices
        for choice, price in enumerate(prices):
            if price - prices[0] <= spare:
                yield from self.builds((*start, choice), spare - price + prices[0])


def _price(node: Node) -> Exact:
    if not re.fullmatch(r"[+-]?[0-9]{1,9}(\.[0-9]{1,9})?", str(node.value).strip()):
        raise misfit(node, "a number of points")
    price = Fraction(node.value.strip())
    return int(price) if price.denominator == 1 else price


def _as_yaml(name: str) -> str:
    return name if re.fullmatch(r"[-+]?\w[\w -]*", name) else json.dumps(name, ensure_ascii=False)


class _Reader:
    def __init__(self, setup: Setup, name: str, report: Report) -> None:
        self._scenario, self._report, self.entry = setup.scenario, report, setup.entry(name)
        self._shape = layout.sheet_of(setup.scenario.game)
        self._sheet = plain_keys(setup.sheet(name))
        self.slots: list[PriceSlot] = []
        self.kept: dict[str, list[str]] = {}
        self._seen: set[str] = set()
        self._keys: dict[str, str] = {}

    def _follow(self, path: str) -> tuple[Shape, Any]:
        """What belongs at a path on the sheet, and what is there now."""
        shape: Shape = self._shape
        now: Any = self._sheet
        if fold(path) in ("like", "count", "team"):
            raise Misfit(f"'{path}' is not something that a fighter can buy")
        steps = path.split(".")
        while steps:
            now = now if isinstance(now, dict) else {}
            length = next((n for n in range(len(steps), 1, -1) if match(".".join(steps[:n]), now)), 1)
            step = self._keys[path] = ".".join(steps[:length])
            del steps[:length]
            if isinstance(shape, Named):
                fix = hint(step, now)
                known = fold(step) in fold(json.dumps(self._scenario.document)).split('"')
                if fix.endswith("?") and not known and not match(step, now):
                    raise Misfit(f"nothing in the scenario is called {quoted(step)}{fix}")
                shape = shape.entry
            elif isinstance(shape, Fields) and fold(step) in shape.fields:
                shape = shape.fields[fold(step)].shape
            else:
                fix = hint(step, shape.fields) if isinstance(shape, Fields) else ""
                raise Misfit(f"a sheet has no {quoted(path)}{fix}")
            shape, now = shape.inner if isinstance(shape, Maybe) else shape, now.get(match(step, now))
        return shape, now

    def read(self, node: Node, path: str) -> None:
        try:
            shape, now = self._follow(path)
            if fold(path) in self._seen:
                raise Misfit(f"{quoted(path)} is priced twice")
            self._seen.add(fold(path))
            if len(self.slots) + len(node.entries) * isinstance(shape, ListOf) >= limits.PRICES + 1:
                self._report.stop(node.problem(f"this is past the limit of {limits.PRICES} things to buy"))
            if isinstance(shape, Fields | Named) and node.entries:
                for entry in node:
                    self.read(entry, f"{path}.{entry.name}")
            elif isinstance(shape, ListOf):
                self._items(node, path, now or [])
            else:
                self._choices(node, path)
        except InputError:
            raise
        except FistfulError as error:
            self._report.error(node, str(error).replace("--vary ", ""))

    def _try(self, node: Node, path: str, value: str) -> None:
        try:
            load.load_document(self._scenario.document, [f"fighters.{self.entry}.{path}={value}"])
        except InputError as error:
            self._report.error(node, error.problems[0].message)

    def _items(self, node: Node, path: str, now: list[str]) -> None:
        if not node.entries:
            raise misfit(node, "items with their prices, such as {venomous: 2, tough: 1}")
        self.kept[path] = [_as_yaml(name) for name in now if fold(name) not in node.entries]
        for entry in node:
            self._try(entry, path, f"[{_as_yaml(entry.name)}]")
            self._add(path, {"": 0, _as_yaml(entry.name): _price(entry)}, in_list=True)

    def _choices(self, node: Node, path: str) -> None:
        if isinstance(node.value, str) and RANGE.fullmatch(node.value.strip()):
            values = sorted(parse_axis(f"{path}={node.value}", [self._keys[path]]).values, key=int)
            prices: dict[str, Exact] = {value: price for price, value in enumerate(values)}
            tried = dict.fromkeys((values[0], values[-1]), node)
        elif 0 < len(node.entries) <= limits.VARIATIONS:
            prices = {_as_yaml(entry.name): _price(entry) for entry in node}
            tried = dict(zip(prices, node, strict=True))
        elif node.entries:
            raise Misfit(f"this is past the limit of {limits.VARIATIONS} values")
        else:
            raise misfit(node, _HOW)
        for value, place in tried.items():
            self._try(place, path, value)
        self._add(path, prices)

    def _add(self, path: str, prices: dict[str, Exact], in_list: bool = False) -> None:
        values, costs = zip(*sorted(prices.items(), key=itemgetter(1)), strict=True)
        self.slots.append(PriceSlot(path, self._keys[path], values, costs, in_list))


def read_prices(file: Path, setup: Setup, fighter: str) -> Prices:
    """Raises `InputError` with every fault in the file."""
    report = Report()
    tree, reader = parse(text.read_text(file), str(file), report), _Reader(setup, fighter, report)
    budget: Exact = 0
    try:
        if "budget" not in tree.entries:
            raise Misfit("a prices file needs a 'budget', and then paths on the sheet: 'skills.swords: 2..6'")
        budget = _price(tree.child("budget"))
    except Misfit as error:
        report.add(tree.origin.problem(tree.at("budget").line or 1, str(error)))
    for entry in tree.without("budget"):
        reader.read(entry, entry.name.strip())
    report.finish()
    prices = Prices(budget, reader.slots, reader.entry, reader.kept)
    place, least = tree.at("budget"), prices.cost([0] * len(prices.slots))
    if not prices.slots:
        report.stop(place.problem("there is nothing to buy; add a line such as 'skills.swords: 2..6'"))
    if least > budget:
        report.stop(place.problem(f"the cheapest build costs {float(least):g}, which is over the budget"))
    return prices

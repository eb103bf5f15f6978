"""What a team calls numbered fighters, so that a number gives no hidden one away."""

import re
from collections.abc import Container, Iterable
from itertools import count
from typing import Any

from attrs import evolve, fields, has

from fistful.sim.grid import Board
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import Fighter, Status


class Numbering:
    """The numbers in fighters' names, as a team is shown them. `bandit-6` would betray a hidden `bandit-5`.

    A fighter takes its group's lowest free number once it is neither hidden nor yet to arrive.
    """

    def __init__(self) -> None:
        self._groups: dict[str, set[int]] = {}
        self._numbered: set[str] = set()
        self._taken: set[str] = set()
        self._changed: dict[str, str] = {}

    def notice(self, fighters: Iterable[Fighter], hidden: Container[str]) -> None:
        ready = []
        for fighter in (each for each in fighters if each.name not in self._numbered):
            if parts := re.fullmatch(r"(.+)-([1-9][0-9]*)", fighter.name):
                self._groups.setdefault(parts[1], set()).add(int(parts[2]))
            if fighter.name not in hidden and fighter.status is not Status.WAITING:
                self._numbered.add(fighter.name)
                ready += [(parts[1], int(parts[2]))] if parts else []
        for stem, number in sorted(ready):
            if self._groups[stem].issuperset(range(1, min(number, len(self._groups[stem]) + 2))):
                shown = next(name for n in count(1) if (name := f"{stem}-{n}") not in self._taken)
                self._taken.add(shown)
                if shown != f"{stem}-{number}":
                    self._changed[f"{stem}-{number}"] = shown
            else:  # such as `agent-47`, whose number counts nobody
                self._taken.add(f"{stem}-{number}")

    def shown(self, value: Any) -> Any:
        """An event or any part of one, with each name as the team knows it."""
        if not self._changed or isinstance(value, Board | Scenario):
            return value
        if type(value) is str:
            names = "|".join(map(re.escape, self._changed))
            return re.sub(rf"(?<![\w-])(?:{names})(?![\w-])", lambda name: self._changed[name[0]], value)
        if isinstance(value, Sheet):
            return evolve(value, name=self.shown(value.name))
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(map(self.shown, value))
        if has(type(value)):
            parts = (each for each in fields(type(value)) if each.init)
            return evolve(value, **{each.alias: self.shown(getattr(value, each.name)) for each in parts})
        return value

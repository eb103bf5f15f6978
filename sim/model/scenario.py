"""A scenario once it is read: includes merged, templates applied, everyone placed."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from attrs import evolve, field, frozen

from fistful.sim.grid import Board, Cell
from fistful.sim.model.commands import Command, Defend
from fistful.sim.model.die import ScriptedFaces
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.util import limits
from fistful.sim.util.keys import number, optional
from fistful.sim.util.traced_cache import TracedCache

if TYPE_CHECKING:
    from fistful.sim.mechanics.definition_set import Definitions
    from fistful.sim.rules.game import Game


class AfterScript(StrEnum):
    STOP = "stop"
    CONTINUE = "continue"


@frozen(kw_only=True)
class Objective:
    """Ways for a team to win besides being the last one standing. Any one of them is enough."""

    survive: int | None = number(None, "Last to the end of this round.", low=1, high=limits.ROUNDS)
    reach: tuple[Cell, ...] = optional("End a move in this cell, or in one of these.", ())
    down: str | None = optional("Bring this fighter down.")
    complete: str | None = optional("Pass the test of this name.")


@frozen(kw_only=True)
class ScriptStep:
    command: Command
    defend: Defend | None = None
    """The answer, if a defence is asked for. Its `who` is filled in then."""
    choose: Mapping[str, str] = field(factory=dict)
    """The option for each other choice, by the choice's folded name."""
    dice: ScriptedFaces | None = None
    file: str = field(default="", eq=False)
    line: int | None = field(default=None, eq=False)


class Saved(Protocol):
    """How a saved position differs from a fresh fight with the same sheets."""

    def restored(self, game: Any, given: Mapping[str, Any]) -> dict[str, Any]:
        """The fighters that the sheets give, as they were. One who was not there waits for the next round."""

    def resume(self, state: Any) -> None:
        """Give a state its round, its turn and the rest. This calls no rule."""

    def settle_edits(self, state: Any) -> None:
        """End whatever cannot last now that the file has moved or felled a fighter."""


@frozen(kw_only=True, slots=False)
class Scenario:
    name: str = ""
    description: str = ""
    ruleset: str
    game: "Game" = field(eq=False, repr=False)
    seed: int | None = None
    seeds: tuple[int, ...] = ()
    """The seeds that it is tested over."""
    max_rounds: int = 100
    rules: Rules
    board: Board
    fighters: tuple[Sheet, ...] = ()
    """In the file's order."""
    templates: Mapping[str, Sheet] = field(factory=dict)
    library: Mapping[str, Mapping[str, Any]] = field(factory=dict)
    """Gear and spells by section and name, whether or not anyone carries them."""
    mechanics: "Definitions"
    """The designer's own, which may be empty."""
    amend: Callable[[Any, Any, str], Any] | None = field(default=None, eq=False, repr=False)
    """`scenario.overrides.amended`, for the GM's rules, which cannot import the loader."""
    widen: "Callable[[Scenario, str], Scenario] | None" = field(default=None, eq=False, repr=False)
    """`scenario.load.widened`, likewise."""
    victory: Mapping[str, Objective] = field(factory=dict)
    """By team."""
    saved: Saved | None = None
    """Where the fight stands, if it is under way."""
    script: tuple[ScriptStep, ...] = ()
    after_script: AfterScript | None = None
    next: "Scenario | None" = None
    party: str = ""
    """The team that goes on to `next` if it wins."""
    camp: int = 0
    """The seconds that bots rest before `next`."""
    expect: Mapping[str, Any] = field(factory=dict)
    document: Mapping[str, Any] = field(factory=dict, eq=False, repr=False)
    """Plain JSON data in the file format that loads as this scenario with no other file. Logs hold it."""
    files: tuple[Path, ...] = field(default=(), eq=False, repr=False)
    """The files that it includes, and those of the fights that follow."""

    @cached_property
    def chain(self) -> tuple["Scenario", ...]:
        """This scenario and those that follow it."""
        return (self, *self.next.chain) if self.next else (self,)

    @cached_property
    def cast(self) -> tuple[Sheet, ...]:
        """The sheets of every fight of the run, in the file's order."""
        return tuple(sheet for fight in self.chain for sheet in fight.fighters)

    @cached_property
    def blind(self) -> "Scenario":
        """The scenario as a state holds it: with no seed or scripted dice for a bot to read."""
        script = tuple(ScriptStep(command=step.command) for step in self.script)
        following = self.next.blind if self.next else None
        return evolve(self, seed=None, seeds=(), script=script, next=following, document={})

    @cached_property
    def memo(self) -> dict[Any, Any]:
        """Results that depend on the scenario alone, kept for every fight played from it."""
        return {}

    @cached_property
    def traced(self) -> TracedCache:
        """What steps have come to, kept for every fight played from it."""
        return TracedCache()

    def including(self, definitions: str) -> "Scenario":
        """This scenario with a library's definitions too. Raises `IllegalAction` if they do not fit."""
        if ("including", definitions) not in self.memo:
            assert self.widen
            self.memo["including", definitions] = self.widen(self, definitions)
        wider: Scenario = self.memo["including", definitions]
        return wider

    def __getstate__(self) -> dict[str, Any]:
        remembered = ("chain", "cast", "blind", "memo", "traced")
        return {name: value for name, value in vars(self).items() if name not in remembered}

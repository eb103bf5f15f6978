"""A game's steps, laid out as one flat list with no nesting, which is what both runners read."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from attrs import field, fields, has

from fistful.sim.mechanics.game_file import Chooser, GameFile, Showing, StepKeys, Steps, parse_range
from fistful.sim.model.formula import Formula, Table
from fistful.sim.util import limits
from fistful.sim.util.classes import define
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold, hint

ATTACKER, TARGET = 0, 1
DEFENCE = "defence"
"""The choice, and the roll, that answer an attack."""
YES, NO, NONE, LARGEST = "yes", "no", "none", "largest"
Guard = tuple[str, int | str]
"""The name of a value, and what it must be."""


class BadStep(IllegalAction):
    def __init__(self, keys: StepKeys, message: str) -> None:
        super().__init__(message)
        self.keys = keys


@define(eq=False)
class Step:
    verb: str
    title: str
    """The roll, value, choice, mishap or bonus, as the file spells it."""
    keys: StepKeys
    guards: tuple[Guard, ...]
    """The options and the `when`s that it stands under."""
    when: Formula | None
    formula: Formula | None = None
    """The value of a `let`, or the size of a bonus."""
    cause: str = ""
    """The choice that it follows from."""
    place: int = 0
    takes: tuple[str, ...] = ()
    """The modifiers that add to it."""
    counts_as: tuple[str, ...] = ()
    """Those that it would take if no other step did. With `rolls`, traits can change its dice themselves."""
    is_first_roll: bool = False
    takes_bought: bool = False
    """Whether its side's bought dice, and bonuses to the next roll, go here."""
    rolled_by: "Step | None" = None
    """For a reroll, the roll."""
    written: StepKeys = field(init=False, repr=False)
    """The step of the file that it comes from."""
    program: "Program" = field(init=False, repr=False)
    name: str = field(init=False)
    side: int = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.name, self.side = fold(self.title), int(self.keys.by is Chooser.TARGET)

    @property
    def is_arithmetic(self) -> bool:
        """Whether it is untold, takes no modifier but its own, and reads only rolls, values and rules."""
        keys, known = self.keys, {"rules", *self.program.rolls, *self.program.names}
        formulas = formulas_in((self.formula, self.when, keys.miss, keys.at_least))
        uses = (use for each in formulas for use in each.uses if not str(use.beside).startswith("=rules."))
        is_plain = self.verb in ("let", "flag", "miss") and self.takes in ((), (self.name,))
        return is_plain and not self.is_told and all((use.owner or use.name) in known for use in uses)

    @property
    def is_told(self) -> bool:
        """Whether it is a value that the story could tell."""
        return self.keys.show is not Showing.NEVER or self.keys.against is not None

    @property
    def is_fixed_defence(self) -> bool:
        """Whether it is a defence that is a number, and no roll."""
        return self.verb == "let" and DEFENCE in self.takes and "rolls" not in self.takes


@define(eq=False)
class Stretch:
    steps: tuple[Step, ...]
    end: int
    """The place of the step after them."""
    only_judges: bool
    """Whether they only judge the dice, so that what they come to is likely the same for every weapon."""


def formulas_in(value: Any) -> Iterator[Formula]:
    """Every formula in a record, but not in the steps that it holds."""
    if isinstance(value, Formula):
        yield value
    elif isinstance(value, tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from () if isinstance(item, StepKeys) else formulas_in(item)
    elif has(type(value)):
        for each in fields(type(value)):
            if found := getattr(value, each.name):
                yield from formulas_in(found)


def names_read(value: Any) -> frozenset[str]:
    """Every name that those formulas read."""
    return frozenset().union(*(formula.names for formula in formulas_in(value)))


class _Flattener:
    def __init__(self, routines: Mapping[str, Steps]) -> None:
        self._routines = {fold(name): steps for name, steps in routines.items()}
        self._visits = 0

    def steps(self, written: Steps, guards: tuple[Guard, ...] = (), cause: str = "") -> Iterator[Step]:
        for keys in written:
            self._visits += len(keys.let) + len(keys.grant) or 1
            if self._visits > limits.STEPS:
                fault = f"this is past the limit of {limits.STEPS} steps; does a routine do itself?"
                raise BadStep(keys, fault)
            for step in self._step(keys, next(iter(keys.verbs), "then"), guards, cause):
                step.written = getattr(step, "written", keys)
                yield step

    def _step(self, keys: StepKeys, verb: str, guards: tuple[Guard, ...], cause: str) -> Iterator[Step]:
        when = keys.when
        has_parts = verb in ("then", "do", "table") or len(keys.let) > 1 or keys.or_miss
        if when and has_parts:  # it is asked once for them all
            flag = f"when {self._visits}"
            yield Step("flag", flag, StepKeys(), guards, None, when)
            guards, when = (*guards, (fold(flag), 1)), None
        if verb == "then":
            yield from self.steps(keys.then, guards, cause)
        elif verb == "do":
            yield from self.steps(self._routines[fold(keys.do or "")], guards, cause)
        elif verb == "table":
            assert keys.table
            row = f"row {self._visits}"
            rows = tuple((*parse_range(text), Formula(str(n))) for n, text in enumerate(keys.rows, 1))
            yield Step("let", row, StepKeys(), guards, None, Table(keys.table, rows))
            for number, steps in enumerate(keys.rows.values(), 1):
                yield from self.steps(steps, (*guards, (fold(row), number)), cause)
        elif verb in ("let", "grant"):
            for name, formula in getattr(keys, verb).items():
                yield Step(verb, name, keys, guards, when, formula, cause)
                if keys.or_miss:
                    passes = keys.succeeds or f"{fold(name)} >= ({keys.against})"
                    yield Step("miss", "", StepKeys(miss=Formula(f"not ({passes})")), guards, when)
        else:
            title = getattr(keys, verb) if verb in ("roll", "reroll", "ask", "mishap") else ""
            yield Step(verb, title, keys, guards, when, None, cause)
            yield from self.steps(keys.then, (*guards, (fold(title), 1)), title)
            for name, option in keys.options.items():
                yield from self.steps(option.then, (*guards, (fold(title), name)), name)


class Program:
    """The steps of an attack, a test, an opposed roll or initiative. Bad ones raise `BadStep`."""

    def __init__(self, written: Steps, file: GameFile, modified: bool = True) -> None:
        self.steps = tuple(_Flattener(file.routines).steps(written))
        self.choices = {step.name: step for step in self.steps if step.verb == "ask"}
        self.rolls = {step.name: step for step in self.steps if step.verb == "roll"}
        self.names = frozenset(step.name for step in self.steps if step.verb in ("let", "flag", "ask"))
        """Its values and choices."""
        self.last_miss = max((n for n, step in enumerate(self.steps) if step.verb == "miss"), default=-1)
        rolls: dict[str, Step] = {}
        for place, step in enumerate(self.steps):
            step.place, step.program = place, self
            if step.verb == "roll":
                step.is_first_roll = next(iter(self.rolls)) == step.name
                rolls[step.name] = step
            elif step.verb == "reroll":
                if step.name not in rolls:
                    fault = f"there is no earlier roll '{step.title}'{hint(step.title, rolls)}"
                    raise BadStep(step.keys, fault)
                step.rolled_by, step.side = rolls[step.name], rolls[step.name].side
        self.reads = [self._reads(step, file) for step in self.steps]
        """For each step, every name that the file's formulas could read there."""
        self.all_reads = frozenset().union(*self.reads)
        self.effects_read = names_read(tuple(step.keys.effects for step in self.steps))
        if modified:
            self._place_modifiers()
        self.stretches = [self._stretch(place) for place in range(len(self.steps))]
        """From each place: the steps that can be worked out together, before anything has to happen."""

    def _reads(self, step: Step, file: GameFile) -> frozenset[str]:
        keys, found = step.keys, {name for name, _ in step.guards}
        about = (step.formula, keys.against, keys.succeeds, keys.at_least) if step.formula else keys
        found |= names_read(step.when) | names_read(about)
        if step.verb in ("roll", "reroll"):
            found |= names_read(file.dice) | names_read(step.rolled_by and step.rolled_by.keys)
        for name, choice in self.choices.items():
            if f"{name}.dice" in found:
                found |= {name, *names_read(choice.keys.options)}
        return frozenset(found)

    def _place_modifiers(self) -> None:
        """Unless steps say, `attack` and `test` go to the first roll, and `defence` to its namesake.

        `rolls`, and so every bonus, goes with them. A defence that follows no roll is not one.
        """
        claims = {(step.side, fold(name)) for step in self.steps for name in step.keys.takes or ()}
        claimed = {name for _, name in claims}
        first: dict[int, str] = {}
        rolled: set[int] = set()
        for step in (each for each in self.steps if each.verb in ("roll", "let")):
            rolled.update([step.side] * (step.verb == "roll"))
            is_defence = (step.verb, step.name) == ("roll", DEFENCE)
            if step.keys.takes is not None:
                takes = tuple(map(fold, step.keys.takes))
                is_a_roll = "attack" in takes or "test" in takes or (DEFENCE in takes and step.side in rolled)
                takes += ("rolls",) * (is_a_roll and (step.side, "rolls") not in claims)
                step.counts_as = takes
            elif step.is_first_roll and (claimed.isdisjoint(("attack", "test")) or not is_defence):
                step.counts_as = ("attack", "test", "rolls")
                takes = step.counts_as * claimed.isdisjoint(("attack", "test"))
            else:
                step.counts_as = (DEFENCE, "rolls") * is_defence
                later = (name for each in self.steps[step.place :] for name in each.keys.takes or ())
                takes = step.counts_as * (is_defence and DEFENCE not in map(fold, later))
            own = () if step.name in ("attack", "test", DEFENCE, "damage", *takes) else (step.name,)
            step.takes = (*takes, *own)
            step.takes_bought = "rolls" in takes and first.setdefault(step.side, step.name) == step.name

    @cached_property
    def fixed_defences(self) -> dict[str, str]:
        """The values that are a defence with no roll, each with the word for it, such as `guard`."""
        lets = (step for step in self.steps if step.is_fixed_defence)
        read = ((step, str(step.formula).removeprefix("target.")) for step in lets)
        return {step.name: word if word.isidentifier() else step.title for step, word in read}

    def _is_for_mishaps(self, step: Step) -> bool:
        if step.verb != "let":
            return step.verb == "mishap"
        return {each.verb for each in self.steps if step.name in self.reads[each.place]} == {"mishap"}

    @cached_property
    def penalty_costs_dice(self) -> bool:
        keys = [step.keys for step in self.steps if step.verb in ("roll", "ask")]
        pools = (pool for each in keys for pool in (each, *each.kinds.values(), *each.options.values()))
        dice = formulas_in(tuple(pool if isinstance(pool, Formula) else pool.dice for pool in pools))
        return any(each.names & {"penalty", "target.penalty"} for each in dice)

    def _stretch(self, place: int) -> "Stretch":
        """Mishaps stand apart. They read other dice, and a stretch is remembered by all that it reads."""
        steps = [self.steps[place]]
        for step in self.steps[place + 1 :]:
            last = steps[-1]
            reads_ap = any(name.rpartition(".")[2] == "ap" for name in self.reads[step.place])
            apart = self._is_for_mishaps(last) != self._is_for_mishaps(step)
            apart |= bool(last.keys.loses_ap and reads_ap)
            if last.verb in ("roll", "reroll", "ask") or last.is_told or apart:
                break
            steps.append(step)
        only_judges = all(each.verb in ("let", "flag", "mishap", "miss") for each in steps)
        only_judges &= not any("weapon" in name for each in steps for name in self.reads[each.place])
        return Stretch(tuple(steps), place + len(steps), only_judges)

    def opening_choice(self) -> Step | None:
        """The defence, if it is chosen before all else. An area's targets then all choose first."""
        first = self.steps[0]
        return first if (first.verb, first.name, first.side) == ("ask", DEFENCE, TARGET) else None

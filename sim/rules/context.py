"""The attack, action or test in hand, which is what formulas are read in."""

from collections.abc import Hashable, Mapping
from typing import Any

from attrs import field

from fistful.sim.mechanics.program import ATTACKER, TARGET
from fistful.sim.mechanics.traits import ANYTHING, ActiveTrait, ActiveTraits, active_traits, gear_traits
from fistful.sim.model.attack_events import Attacked
from fistful.sim.model.sheet import AttackOption, Mode
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.attack_options import attack_options
from fistful.sim.util.classes import define
from fistful.sim.util.traced_cache import Probe

NOTHING_KNOWN: Mapping[str, Any] = {}
APART: Mapping[str, Any] = {"distance": None}
"""The facts of two fighters who face each other. A `distance` of None is measured when it is read."""
ROLE_OF_SIDE = ("attacker", "target")


@define(eq=False)
class AttackContext:
    state: State
    attacker: Fighter | None = None
    target: Fighter | None = None
    facts: Mapping[str, Any] = NOTHING_KNOWN
    """What is settled before any step, by the names that formulas read: `melee`, `weapon`, `tn` and so on."""
    option: AttackOption | None = None
    wielded: Mapping[str, tuple[ActiveTrait, ...]] = NOTHING_KNOWN
    """The traits that a fighter has only here: those of its weapon or its action."""
    values: dict[str, Any] = field(factory=dict)
    """What the steps have worked out."""
    declared: Attacked | None = None
    """The event that began the attack, if it may pause for a choice."""
    reads: frozenset[str] = frozenset()
    """The values that its caller will read, besides those that traits do."""
    reach: tuple[int, int] | None = None
    """If the attack is taken to be in reach, `distance` is cut to this."""
    closed: int = 0
    """The cells that the attacker is taken to have come nearer, so that a push still changes `distance`."""
    in_the_open: bool = False
    """Whether nobody is in cover, and the attacker goes without its bonuses."""
    alone: bool = False
    """Whether `attacker` only makes a test, so that to a designer's formulas nobody is attacking."""
    swapped: bool = False
    """Whether it is the target who takes the steps, as in its half of an opposed test."""
    best_case: int = 0
    """If not 0, every modifier that could come or go falls the attacker's way. See `Scope`."""

    trace: dict[Probe, Hashable] | None = field(default=None, init=False)
    traits: dict[str, ActiveTraits] | None = field(default=None, init=False)
    """While steps are taken: those of the attacker and the target, which no step changes."""
    attacker_key: Hashable = field(default=None, init=False)
    target_key: Hashable = field(default=None, init=False)

    def traits_of(self, fighter: Fighter, about: tuple[str, ...] = ANYTHING) -> ActiveTraits:
        traits = active_traits(self.state, fighter, about)
        return traits.widened(self.wielded.get(fighter.name, ())) if self.wielded else traits

    def begin_steps(self) -> None:
        """Gather what every step reads of the two fighters, and the keys that stand for that in caches."""
        attacker, target, wielded = self.attacker, self.target, self.wielded
        assert attacker is not None
        is_unusual = self.in_the_open or self.alone or self.swapped or self.best_case
        flags = is_unusual and (self.in_the_open, self.alone, self.swapped, self.best_case)
        mine = self.traits_of(attacker) if wielded else active_traits(self.state, attacker)
        self.traits = {"attacker": mine}
        self.attacker_key = attacker.derived.token, attacker.ability, mine.modifying, flags
        if target is not None:
            theirs = self.traits_of(target) if wielded else active_traits(self.state, target)
            self.traits["target"] = theirs
            self.target_key = target.derived.token, target.ability, theirs.modifying, flags

    def plain_option(self) -> AttackOption | None:
        """Its way of attacking, if that settles all of its facts."""
        return self.option if self.option and self.facts is self.option.facts else None

    def fighter(self, side: int) -> Fighter:
        fighter = self.target if side != self.swapped else self.attacker
        assert fighter is not None
        return fighter

    def having(self, **facts: Any) -> "AttackContext":
        """The same, once more is known. Its values become facts, which these replace."""
        known = {**self.facts, **self.values, **facts}
        after = AttackContext(self.state, self.attacker, self.target, known, self.option, self.wielded)
        after.reach, after.closed = self.reach, self.closed
        return after

    def aimed_at(self, target: Fighter | None) -> "AttackContext":
        turned = self.having()
        if target is not self.target:
            turned.target, turned.reach, turned.closed = target, None, 0
        return turned

    def stage(self, near: int, far: int) -> None:
        """Take the attack to be made in the open, and from within this reach if it is not."""
        here, there = self.fighter(ATTACKER).at, self.fighter(TARGET).at
        self.in_the_open = True
        if here and there:
            distance = self.state.board.distance(here, there)
            self.closed = distance - max(near, min(far, distance))
        else:
            self.reach = near, far

    def wield(self, fighter: Fighter, traits: tuple[ActiveTrait, ...]) -> None:
        if traits:
            self.wielded = {**self.wielded, fighter.name: self.wielded.get(fighter.name, ()) + traits}


def attack_context(
    state: State,
    attacker: Fighter,
    option: AttackOption,
    target: Fighter | None,
    nonlethal: bool = False,
    bought: int = 0,
) -> AttackContext:
    context = AttackContext(state, attacker, target, option.facts, option)
    if nonlethal or bought:
        context.facts = {**option.facts, "nonlethal": nonlethal, "bought": bought}
    if option.gear and (option.gear.traits or option.gear.modifiers):
        context.wield(attacker, gear_traits(state.mechanics, option.gear))
    return context


def as_if_in_reach(
    state: State, attacker: Fighter, option: AttackOption, target: Fighter, **how: Any
) -> AttackContext:
    """An attack that someone is only thinking of. `how` are the further arguments of `attack_context`."""
    context = attack_context(state, attacker, option, target, **how)
    context.reach = option.near, option.far
    return context


def option_named(state: State, fighter: Fighter, mode: Mode, name: str) -> AttackOption:
    """The way to attack that an `Attacked` event names."""
    options = (each for each in attack_options(state, fighter) if each.name == name and each.mode is mode)
    return next(options, None) or state.game.options[mode]

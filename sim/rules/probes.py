"""Everything that a formula can read and that can change in a fight. A `TracedCache` watches these."""

from collections.abc import Callable, Hashable
from functools import cache
from operator import attrgetter
from typing import Any

from fistful.sim.model.sheet import AttackOption
from fistful.sim.model.state import Fighter
from fistful.sim.rules.attack_options import threatens
from fistful.sim.rules.context import AttackContext
from fistful.sim.util.traced_cache import Probe
from fistful.sim.util.words import fold

Reader = Callable[[AttackContext, Fighter, Any], Hashable]
"""Reads something of one fighter. The last argument says what."""
MISSING = object()
STEP_VALUE, OPTION = "step value", "option"
"""What a probe's answer `follows` from: what the steps have worked out, or the way of attacking."""


@cache
def value_probe(name: str) -> Probe:
    def probe(context: AttackContext) -> Hashable:
        return context.values.get(name)

    vars(probe).update(follows=STEP_VALUE, value_name=name)
    return probe


@cache
def fact_probe(name: str) -> Probe:
    def probe(context: AttackContext) -> Any:
        return context.facts.get(name, MISSING)

    vars(probe).update(follows=OPTION)
    return probe


@cache
def fighter_probe(role: str, reader: Reader, what: Hashable) -> Probe:
    """`role` is `attacker`, `target`, or `@` and a name."""
    if role[0] == "@":
        name = role[1:]
        return lambda context: (found := context.state.fighters.get(name)) and reader(context, found, what)
    if reader is read_sheet:
        return attrgetter(f"{role}_key")
    if reader is read_field:
        return attrgetter(f"{role}.{what}")
    return lambda context: reader(context, getattr(context, role), what)


read_round = attrgetter("state.round")


def read_gear(context: AttackContext) -> AttackOption | None:
    option = context.option
    return option if option and option.gear else None


vars(read_gear).update(follows=OPTION)


def read_distance(context: AttackContext) -> int | None:
    attacker, target = context.attacker, context.target
    if not (attacker and target and attacker.at and target.at):
        return context.reach and context.reach[1]
    distance = context.state.board.distance(attacker.at, target.at)
    if context.closed:
        return max(1, distance - context.closed)
    return max(context.reach[0], min(context.reach[1], distance)) if context.reach else distance


def read_sheet(context: AttackContext, fighter: Fighter, _: None) -> Hashable:
    """Stands for its sheet, its ability damage, and the traits that change its sums."""
    return fighter.derived.token, fighter.ability, context.traits_of(fighter).modifying


def read_field(context: AttackContext, fighter: Fighter, name: str) -> Any:
    return getattr(fighter, name)


def read_resource(context: AttackContext, fighter: Fighter, name: str) -> int:
    return fighter.resource(name)


def read_stacks(context: AttackContext, fighter: Fighter, name: str) -> int:
    return context.traits_of(fighter).stacks.get(name, 0)


def read_neighbours(context: AttackContext, fighter: Fighter, what: tuple[bool, int]) -> tuple[str, ...]:
    """Those of its allies, or of its enemies, who stand within a distance."""
    (allies, within), here, state = what, fighter.at, context.state
    side = (each for each in state.standing() if (each.team == fighter.team) == allies) if here else ()
    near = (each.name for each in side if state.board.distance(fighter.cell, each.cell) <= within)
    return tuple([name for name in near if name != fighter.name])


def count_neighbours(context: AttackContext, fighter: Fighter, what: tuple[bool, int]) -> int:
    return len(read_neighbours(context, fighter, what))


def read_terrain(context: AttackContext, fighter: Fighter, _: None) -> str | None:
    return fighter.at and fold(context.state.board.ground(fighter.at).name)


def read_in_cover(context: AttackContext, fighter: Fighter, _: None) -> bool:
    return fighter.at in context.state.board.cover and not context.in_the_open


def read_engaged(context: AttackContext, fighter: Fighter, _: None) -> bool:
    """Whether it is within an enemy's reach. A shot that is made in the open is not."""
    state, is_clear = context.state, context.in_the_open and context.facts.get("ranged")
    if fighter.at is None or (is_clear and fighter is context.attacker):
        return False
    return any(threatens(state, foe, fighter.cell) for foe in state.enemies(fighter))


def read_surprised(context: AttackContext, fighter: Fighter, _: None) -> bool:
    return context.state.is_surprised(fighter)


def read_still_to_act(context: AttackContext, fighter: Fighter, _: None) -> bool:
    return fighter.name in context.state.queue

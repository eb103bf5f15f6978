"""A 66 character's sheet: its proficiencies, and the moves that are its weapons."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cached_property
from typing import Any

from attrs import evolve

from fistful.sim.model.sheet import Sheet, Weapon
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Section
from fistful.sim.rules.game_part import Fault, Point
from fistful.sim.rules.scope import turn_number
from fistful.sim.story.cards import standing_numbers
from fistful.sim.util.classes import frozen
from fistful.sim.util.keys import named, number, optional
from fistful.sim.util.words import fold, known_name, match


class MoveEffect(StrEnum):
    DAMAGE = "damage"
    HEAL = "heal"


@frozen(kw_only=True)
class Technique:
    """One of a proficiency's moves. With none of these keys it serves only for checks."""

    name: str = ""
    reach: int | None = number(None, "How far a melee move reaches.")
    range: int | None = number(None, "How far a ranged move reaches.")
    damage: int | None = number(None, "An attack's damage before hits beyond the guard. Left out: 1.")
    effect: MoveEffect | None = optional("Applies a point a hit, with no difficulty.")
    traits: tuple[str, ...] = named("traits", "Traits that count when it is used.")

    @property
    def in_fights(self) -> bool:
        return any(value is not None for value in (self.reach, self.range, self.damage, self.effect))

    @property
    def span(self) -> str:
        return "reach" if self.range is None else "range"

    @property
    def far(self) -> int:
        return next(each for each in (self.range, self.reach, 1) if each is not None)


@frozen(kw_only=True)
class Proficiency:
    name: str = ""
    level: int = number(1, "The dice it rolls.", low=1, high=6)
    moves: Mapping[str, Technique] = optional("The ways it is used.", {})


@frozen(kw_only=True, slots=False)
class MoveWeapon(Weapon):
    """A harmful move, as the steps read it."""

    damage: int = number(1, "Its damage before hits beyond the guard.")
    per_hit: bool = optional("Whether it deals a point a hit, with no difficulty.", False)


def as_weapon(skill: Proficiency, move: Technique) -> MoveWeapon:
    return MoveWeapon(
        name=move.name,
        skill=skill.name,
        reach=move.far * (move.range is None),
        range=move.range,
        traits=move.traits,
        damage=1 if move.damage is None else move.damage,
        per_hit=move.effect is not None,
    )


@frozen(kw_only=True, slots=False)
class Character(Sheet):
    wounds: int = number(0, "The HP it has already lost.")
    personality: str = optional("Who it is, in a few words.", "")
    ideals: tuple[str, ...] = optional("What it holds to.", ())
    flaws: tuple[str, ...] = optional("What trips it up.", ())
    proficiencies: Mapping[str, Proficiency] = optional("What it is good at.", {})

    unused = frozenset(("skills", "modifiers"))

    def skill(self, name: str) -> int:
        known = match(name, self.proficiencies)
        return self.proficiencies[known].level if known else 0

    @property
    def skill_names(self) -> list[str]:
        return list(self.proficiencies)

    @property
    def moves(self) -> list[tuple[Proficiency, Technique]]:
        return [(skill, move) for skill in self.proficiencies.values() for move in skill.moves.values()]

    @property
    def healing_moves(self) -> list[tuple[Proficiency, Technique]]:
        return [(skill, move) for skill, move in self.moves if move.effect is MoveEffect.HEAL]

    @cached_property
    def arms(self) -> tuple[Weapon, ...]:
        harmful = (pair for pair in self.moves if pair[1].in_fights and pair[1].effect is not MoveEffect.HEAL)
        return tuple(as_weapon(*pair) for pair in harmful)

    @property
    def gear(self) -> tuple[Weapon, ...]:
        return tuple(as_weapon(*pair) for pair in self.moves)


def character(fighter: Fighter) -> Character:
    assert isinstance(fighter.sheet, Character)
    return fighter.sheet


def find_skill(fighter: Fighter, name: str) -> tuple[Proficiency, Technique | None]:
    """The move, or failing that the proficiency, that a name stands for."""
    sheet = character(fighter)
    known: dict[str, tuple[Proficiency, Technique | None]] = {pair[1].name: pair for pair in sheet.moves}
    known |= {each: (skill, None) for each, skill in sheet.proficiencies.items() if not match(each, known)}
    return known[known_name(name, known, f"{fighter.name} has no proficiency or move")]


def faults(sheet: Character) -> Iterator[Fault]:
    seen = set()
    for skill, move in sheet.moves:
        place = ("proficiencies", skill.name, "moves", move.name)
        if fold(move.name) in seen:
            yield place, f"{sheet.name} has two moves called '{move.name}'; rename one"
        if move.reach is not None and move.range is not None:
            yield place, f"{move.name} has both a reach and a range; give it one"
        if move.effect and move.damage is not None:
            yield place, f"{move.name} is an effect move, which applies a point a hit; remove its damage"
        seen.add(fold(move.name))


def points(sheet: Character) -> Iterator[Point]:
    for skill in sheet.proficiencies.values():
        if skill.level < 6:
            yield Point(f"{skill.name} level", ("proficiencies", skill.name, "level"))
        for move in (move for move in skill.moves.values() if move.in_fights):
            path = "proficiencies", skill.name, "moves", move.name
            if not move.effect:
                yield Point(f"{move.name} damage", (*path, "damage"), unset=1)
            yield Point(f"{move.name} {move.span}", (*path, move.span), unset=move.far)


def with_only(sheet: Character, weapon: Any, level: int) -> Character:
    """The sheet with one move, which reaches the next cell."""
    name, effect = weapon.name, MoveEffect.DAMAGE if weapon.per_hit else None
    move = Technique(name=name, reach=1, damage=weapon.damage, effect=effect, traits=weapon.traits)
    skill = Proficiency(name=name, level=max(1, level), moves={name: move})
    return evolve(sheet, proficiencies={name: skill})


def _describe(move: Technique) -> str:
    if not move.in_fights:
        return move.name
    damage = 1 if move.damage is None else move.damage
    effect = f"{move.effect} per hit" if move.effect else f"damage {damage}"
    return f"{move.name} ({effect}, {move.span} {move.far})"


def sections(state: State, fighter: Fighter) -> list[Section]:
    sheet = character(fighter)
    ideals, flaws = "; ".join(sheet.ideals), "; ".join(sheet.flaws)
    about = ("Personality", sheet.personality), ("Ideals", ideals), ("Flaws", flaws)
    skills = tuple(
        (skill.name, "; ".join([f"level {skill.level}", *map(_describe, skill.moves.values())]))
        for skill in sheet.proficiencies.values()
    )
    guard = standing_numbers(state.game, fighter, state).get("guard", 0)
    numbers = (
        f"HP {fighter.hp_left} of {fighter.hp}, guard {guard},"
        f" initiative {fighter.initiative}, speed {turn_number(state, fighter, 'speed')}"
    )
    parts = {
        "Sheet": (),
        "Attacks": (),
        "Character": tuple(row for row in about if row[1]),
        "Proficiencies": skills,
        "In fights (Fistful's addition to 66)": (("Numbers", numbers),),
    }
    return [Section(title, rows) for title, rows in parts.items()]


def downtime_notes(state: State, fighter: Fighter) -> list[str]:
    sheet = character(fighter)
    skills = ", ".join(f"{skill.name} {skill.level}" for skill in sheet.proficiencies.values())
    quirks = *(f"ideal: {each}" for each in sheet.ideals), *(f"flaw: {each}" for each in sheet.flaws)
    return list(filter(None, (sheet.personality, skills, *quirks)))

"""A 66 character as the scenario gives it, and the game's house rules."""

from collections.abc import Mapping
from enum import StrEnum

from attrs import field, frozen

from fistful.sim.mechanics.definitions import Formulas, own_formulas
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.util.keys import key, named, number, signed
from fistful.sim.util.words import match


@frozen(kw_only=True)
class Rules(Rules):
    chain_sixes: bool = field(default=True, metadata=key("A 6 on a reroll earns another reroll."))
    formulas: Formulas = own_formulas()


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
    effect: MoveEffect | None = field(
        default=None, metadata=key("Applies a point a hit, with no difficulty.")
    )
    traits: tuple[str, ...] = named("traits", "Traits that count when it is used.")

    @property
    def in_fights(self) -> bool:
        return any(value is not None for value in (self.reach, self.range, self.damage, self.effect))

    @property
    def far(self) -> int:
        if self.range is not None:
            return self.range
        return 1 if self.reach is None else self.reach


@frozen(kw_only=True)
class Proficiency:
    name: str = ""
    level: int = number(1, "The dice it rolls.", low=1, high=6)
    moves: Mapping[str, Technique] = field(factory=dict, metadata=key("The ways it is used."))


@frozen(kw_only=True)
class Sheet(Sheet):
    hp: int = number(6, "It is down at 0.", low=1)
    guard: int = number(2, "The difficulty to hit it.")
    initiative: int = signed("The highest acts first.")
    wounds: int = number(0, "The HP it has already lost.")
    personality: str = field(default="", metadata=key("Who it is, in a few words."))
    ideals: tuple[str, ...] = field(default=(), metadata=key("What it holds to."))
    flaws: tuple[str, ...] = field(default=(), metadata=key("What trips it up."))
    proficiencies: Mapping[str, Proficiency] = field(factory=dict, metadata=key("What it is good at."))

    def rating(self, name: str) -> int:
        if name == "guard":
            return self.guard
        known = match(name.removeprefix("skills."), self.proficiencies)
        return self.proficiencies[known].level if known else 0

    @property
    def moves(self) -> list[tuple[Proficiency, Technique]]:
        return [(skill, move) for skill in self.proficiencies.values() for move in skill.moves.values()]

    @property
    def gear(self) -> tuple[Technique, ...]:
        return tuple(move for _, move in self.moves)

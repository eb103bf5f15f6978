"""A FistFulla6 character as the scenario gives it."""

from collections.abc import Mapping

from attrs import field, frozen

from fistful.sim.games.fistfulla6.gear import (
    UNARMED,
    Armour,
    Av,
    Modifier,
    Spell,
    Stat,
    Weapon,
    named_modifiers,
)
from fistful.sim.games.fistfulla6.goal import parse_goal
from fistful.sim.grid import Cell
from fistful.sim.model.sheet import Sheet
from fistful.sim.util import limits
from fistful.sim.util.keys import key, number
from fistful.sim.util.words import fold, match


@frozen(kw_only=True)
class Attributes:
    body: int = number(2, "Adds to HP and recovery.")
    constitution: int = number(2, "Adds twice to HP, and to recovery.")
    strength: int = number(2, "Adds to melee damage and grappling.")
    dexterity: int = number(2, "Adds to most attacks, and to ranged damage.")
    reflexes: int = number(2, "Adds to initiative and every defence.")
    intelligence: int = number(2, "Adds to initiative, MP and healing.")
    charisma: int = number(2, "Adds to MP.")
    magic: int = number(0, "Adds to MP and spells.")


@frozen(kw_only=True)
class Wounds:
    lethal: int = number(0, "Boxes marked X.", high=4 * limits.NUMBER)
    nonlethal: int = number(0, "Boxes marked /.", high=4 * limits.NUMBER)
    ability: Mapping[Stat, int] = field(factory=dict, metadata=key("Points lost from each attribute."))
    mp: int = number(0, "MP already spent.", high=3 * limits.NUMBER)


@frozen(kw_only=True)
class Task:
    """A test that the fighter is there to pass, such as picking a lock. A bot goes and attempts it."""

    name: str = field(default="the task", metadata=key("What the story and `victory` call it."))
    stat: Stat | None = field(default=None, metadata=key("The attribute rolled."))
    skill: str | None = field(default=None, metadata=key("The skill rolled."))
    tn: str = field(default="1", metadata=key("A TN such as 3, or TN/time: 8/round.", check=parse_goal))
    at: Cell | None = field(default=None, metadata=key("The cell it must be in or next to."))


@frozen(kw_only=True)
class Sheet(Sheet):
    attributes: Attributes = field(default=Attributes(), metadata=key("Each is 2 if left out; magic is 0."))
    skills: Mapping[str, int] = field(factory=dict, metadata=key("Any skills. One that is not listed is 0."))
    ap: int = number(2, "Actions in a round.", high=100)
    hp: int | None = number(None, "Sets HP outright.", low=1)
    mp: int | None = number(None, "Sets MP outright.")
    initiative: int | None = number(None, "Sets initiative outright.", low=-limits.NUMBER)
    weapons: tuple[Weapon, ...] = field(default=(), metadata=key("What it carries.", refers="weapons"))
    armour: Armour | None = field(default=None, metadata=key("What it wears.", refers="armour"))
    shield: Armour | None = field(default=None, metadata=key("Its shield.", refers="shields"))
    natural: Av = field(default=Av(), metadata=key("Armour value from hide or scales."))
    spells: tuple[Spell, ...] = field(default=(), metadata=key("The spells it knows.", refers="spells"))
    modifiers: Mapping[str, Modifier] = named_modifiers("Named terms for its attack, defence and damage.")
    wounds: Wounds = field(default=Wounds(), metadata=key("The damage it starts with."))
    task: Task | None = field(default=None, metadata=key("A test that it is there to pass."))

    @property
    def worn(self) -> tuple[Armour, ...]:
        return tuple(piece for piece in (self.armour, self.shield) if piece)

    @property
    def gear(self) -> tuple[Weapon | Spell, ...]:
        return (*self.arms, *self.spells)

    @property
    def priced(self) -> bool:
        return any(weapon.cost or weapon.when for weapon in self.weapons)

    @property
    def carried_traits(self) -> tuple[str, ...]:
        return (*self.traits, *(name for piece in self.worn for name in piece.traits))

    @property
    def carried_actions(self) -> tuple[str, ...]:
        return self.actions + tuple([name for weapon in self.weapons for name in weapon.actions])

    @property
    def mobility(self) -> int:
        return sum(piece.mobility for piece in self.worn)

    @property
    def encumbrance(self) -> int:
        return sum(piece.encumbrance for piece in self.worn)

    @property
    def arms(self) -> tuple[Weapon, ...]:
        """Its weapons in the order listed, then its bare hands unless it lists those itself."""
        if any(fold(weapon.name) == UNARMED.name for weapon in self.weapons):
            return self.weapons
        return (*self.weapons, UNARMED)

    def rating(self, name: str) -> int:
        if name in ("mobility", "encumbrance"):
            return int(getattr(self, name))
        if name in tuple(Stat):
            return int(getattr(self.attributes, name))
        return self.skill(name.removeprefix("skills."))

    def skill(self, name: str) -> int:
        known = match(name, self.skills)
        return self.skills[known] if known else 0

"""What weapons, spells and armour have in every game. A game's file adds its own numbers to each."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from attrs import field

from fistful.sim.model.formula import Formula
from fistful.sim.util.classes import frozen
from fistful.sim.util.keys import named, number, optional, signed
from fistful.sim.util.words import fold

PURE = "pure"
UNARMED = "unarmed"


@frozen(kw_only=True)
class NamedModifier:
    """One of the `modifiers` of a sheet or its gear. It counts as a small trait."""

    attack: int = signed("Dice added to attacks.")
    defence: int = signed("Dice added to defences.")
    damage: int = signed("Added to damage.")


def costs(help: str) -> Any:
    return optional(help, {}, keyed="resources")


@frozen(kw_only=True, slots=False)
class Weapon:
    name: str = ""
    skill: str | None = optional("The skill it is used with.")
    type: tuple[str, ...] = optional("The type of its damage, or several.", (PURE,), names="damage types")
    reach: int = number(1, "The cells a melee weapon threatens. 0 is the wielder's own.")
    range: int | None = number(None, "How far it shoots. A weapon with a range is a ranged weapon.")
    min_range: int = number(0, "The nearest that it can strike.")
    modifiers: Mapping[str, NamedModifier] = optional("Named terms that count when it is used.", {})
    traits: tuple[str, ...] = named("traits", "Traits that count in an attack or a parry made with it.")
    actions: tuple[str, ...] = named("actions", "Actions that its carrier has.")
    cost: Mapping[str, Formula] = costs("What an attack takes, such as {arrows: 1}.")
    when: Formula | None = optional("An attack with it is refused unless this holds.")

    @property
    def far(self) -> int:
        return self.reach if self.range is None else self.range


@frozen(kw_only=True, slots=False)
class Spell:
    name: str = ""
    mp: int = number(0, "The MP that a cast costs, hit or miss.")
    skill: str | None = optional("A skill added to the roll.")
    type: tuple[str, ...] = optional("The type of its damage, or several.", (PURE,), names="damage types")
    heal: int | None = number(None, "The base amount of a healing spell.")
    range: int = number(0, "How far it reaches.")
    modifiers: Mapping[str, NamedModifier] = optional("Named terms that count when it is cast to harm.", {})
    traits: tuple[str, ...] = named("traits", "Traits that count when it is cast to harm.")


@frozen(kw_only=True, slots=False)
class Armour:
    """A suit of armour or a shield."""

    name: str = ""
    modifiers: Mapping[str, NamedModifier] = optional("Named terms that count while it is worn.", {})
    traits: tuple[str, ...] = named("traits", "Traits that its wearer has.")


class Mode(StrEnum):
    """The kinds of attack, and of opposed roll."""

    MELEE = "melee"
    RANGED = "ranged"
    SPELL = "spell"
    GRAPPLE = "grapple"
    ESCAPE = "escape"
    CONTEST = "contest"
    """An own action's `opposed` roll."""


@frozen(eq=False)
class AttackOption:
    """One way for a fighter to attack: with a weapon, with a spell, or by an action's own roll."""

    mode: Mode
    name: str
    gear: Weapon | Spell | None = None
    near: int = 0
    far: int = 0
    ap: int = 1
    """The actions that it takes, as far as that is known without a target."""
    mp: int = 0
    two_handed: bool = False
    dice: Mapping[str, Any] = field(factory=dict)
    """For one with no gear: its `pool`, and perhaps the dice `against` it."""
    program: Any = None
    """For an action with steps of its own, their `Program`."""
    is_attack: bool = field(init=False, repr=False)
    """An escape or a contest is an opposed roll, and no attack."""
    facts: Mapping[str, Any] = field(init=False, repr=False)
    """What formulas can read of it."""

    @is_attack.default
    def _is_attack(self) -> bool:
        return self.mode not in (Mode.ESCAPE, Mode.CONTEST)

    @facts.default
    def _facts(self) -> dict[str, Any]:
        mode, gear = self.mode, self.gear
        facts = {"label": self.name, "distance": None, "attacking": self.is_attack, **self.dice}
        facts |= {"grappling": mode is Mode.GRAPPLE, "escaping": mode is Mode.ESCAPE}
        if self.is_attack:
            kind = Mode.MELEE if mode is Mode.GRAPPLE else mode
            facts |= {each: int(each == kind) for each in ("melee", "ranged", "spell")}
        if gear:
            facts |= {"armed": 1, "weapon": (fold(gear.name),), "type": tuple(map(fold, gear.type))}
        return facts

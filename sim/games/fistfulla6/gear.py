"""Weapons, armour, shields and spells."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from attrs import field, frozen

from fistful.sim.mechanics.definitions import costs, only_when
from fistful.sim.model.formula import Formula
from fistful.sim.util.keys import key, named, number, signed


class Stat(StrEnum):
    BODY = "body"
    CONSTITUTION = "constitution"
    STRENGTH = "strength"
    DEXTERITY = "dexterity"
    REFLEXES = "reflexes"
    INTELLIGENCE = "intelligence"
    CHARISMA = "charisma"
    MAGIC = "magic"


class Harm(StrEnum):
    EDGE = "edge"
    BLUNT = "blunt"
    PURE = "pure"


@frozen(kw_only=True)
class Modifier:
    attack: int = signed("Dice added to attacks.")
    defence: int = signed("Dice added to defences.")
    damage: int = signed("Added to damage.")


def named_modifiers(help: str) -> Any:
    return field(factory=dict, metadata=key(help))


@frozen(kw_only=True)
class Weapon:
    name: str = ""
    skill: str | None = field(default=None, metadata=key("The skill it is used with."))
    stat: Stat = field(default=Stat.DEXTERITY, metadata=key("The attribute it attacks with."))
    type: tuple[str, ...] = field(
        default=(Harm.BLUNT.value,), metadata=key("Edge, blunt, both, or an own type.", names="damage types")
    )
    damage: int = signed("Its base damage.")
    accuracy: int = signed("Dice added to hit.")
    defence: int = signed("Dice added to a parry.")
    reach: int = number(1, "The cells a melee weapon threatens. 0 is the wielder's own.")
    range: int | None = number(None, "How far it shoots. A weapon with a range is a ranged weapon.")
    min_range: int = number(0, "The nearest that it can strike.")
    ap: int = number(1, "The AP that an attack costs.", low=1)
    hands: int = number(1, "After an attack with 2, no block until the next turn.", low=1, high=2)
    modifiers: Mapping[str, Modifier] = named_modifiers("Named terms that count when it is used.")
    traits: tuple[str, ...] = named("traits", "Traits that count in an attack or a parry made with it.")
    actions: tuple[str, ...] = named("actions", "Actions that its carrier has.")
    cost: Mapping[str, Formula] = costs("What an attack takes, such as {arrows: 1}.")
    when: Formula | None = only_when("An attack with it is refused unless this holds.")

    @property
    def far(self) -> int:
        return self.reach if self.range is None else self.range


UNARMED = Weapon(name="unarmed", skill="unarmed")


@frozen(kw_only=True)
class Av:
    edge: int = number(0, "Armour value against edged damage.")
    blunt: int = number(0, "Armour value against blunt damage.")


@frozen(kw_only=True)
class Armour(Av):
    """A suit of armour or a shield."""

    name: str = ""
    encumbrance: int = number(0, "Dice lost on a dodge.")
    mobility: int = number(0, "Lost from initiative and from every defence.")
    modifiers: Mapping[str, Modifier] = named_modifiers("Named terms that count while it is worn.")
    traits: tuple[str, ...] = named("traits", "Traits that its wearer has.")


@frozen(kw_only=True)
class Spell:
    name: str = ""
    mp: int = number(0, "The MP that a cast costs, hit or miss.")
    skill: str | None = field(default=None, metadata=key("A skill added to the roll."))
    accuracy: int = signed("Dice added to the roll.")
    type: tuple[str, ...] = field(
        default=(Harm.PURE.value,),
        metadata=key("Edge, blunt, pure (no AV), or an own type.", names="damage types"),
    )
    damage: int = signed("The base damage of a harmful spell.")
    heal: int | None = number(None, "The base amount of a healing spell.")
    range: int = number(0, "How far it reaches.")
    modifiers: Mapping[str, Modifier] = named_modifiers("Named terms that count when it is cast to harm.")
    traits: tuple[str, ...] = named("traits", "Traits that count when it is cast to harm.")

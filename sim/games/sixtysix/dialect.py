"""The names that 66 lends to a designer's mechanics."""

from fistful.sim.mechanics.game_names import Dialect

_ATTRIBUTES = (
    "body",
    "constitution",
    "strength",
    "dexterity",
    "reflexes",
    "intelligence",
    "charisma",
    "magic",
)

DIALECT = Dialect(
    names=("guard",),
    skills_of=lambda sheet: sheet.proficiencies,
    modifiers=("attack", "defence", "test", "rolls", "damage", "damage_taken", "ap", "speed"),
    weapon_numbers=("damage", "reach", "range"),
    formulas=("hp", "initiative", "speed", "damage"),
    phrases={
        "attack": "{signed} advantage on attacks",
        "defence": "{signed} guard",
        "test": "{signed} advantage on checks",
        "rolls": "{signed} advantage on every roll",
    },
    lacks={
        **dict.fromkeys(("av", "pierce", "mobility", "encumbrance", "edge", "blunt"), "armour"),
        **dict.fromkeys(("mp",), "MP"),
        **dict.fromkeys(("cast",), "spells"),
        **dict.fromkeys((*_ATTRIBUTES, "impair", "might"), "attributes"),
        **dict.fromkeys(("dodge", "block", "parry"), "defences"),
        **dict.fromkeys(("success_on", "reroll", "explode"), "dice variants"),
        **dict.fromkeys(("penalty",), "wound penalty"),
        **dict.fromkeys(("nonlethal",), "non-lethal damage"),
        **dict.fromkeys(("oddity",), "oddities"),
    },
)

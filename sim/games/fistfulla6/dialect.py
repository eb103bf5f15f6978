"""The names that FistFulla6 lends to a designer's mechanics."""

from fistful.sim.games.fistfulla6.gear import Harm, Stat
from fistful.sim.games.fistfulla6.sheet import Sheet
from fistful.sim.mechanics.game_names import COMMON_BANS, Dialect

RULE_SKILLS = ("dodge", "shield", "first_aid", "medicine", "grapple", "unarmed")
_DEFENCES = ("dodge", "block", "parry")


def _skills_of(sheet: Sheet) -> list[str]:
    return [*sheet.skills, *(each.skill for each in sheet.gear if each.skill)]


DIALECT = Dialect(
    attributes=tuple(stat.value for stat in Stat),
    names=("mp", "mobility", "encumbrance"),
    skills=RULE_SKILLS,
    skills_of=_skills_of,
    modifiers=(
        *("attack", "defence", *_DEFENCES, "test", "rolls", "damage", "pierce", "av", "damage_taken"),
        *("penalty", "ap", "speed", "success_on", "reroll", "explode"),
    ),
    resources=("ap", "mp", "movement"),
    defences=(*_DEFENCES, "none"),
    bans=(*COMMON_BANS, "cast", *_DEFENCES),
    damage_types=tuple(harm.value for harm in Harm),
    weapon_numbers=("damage", "accuracy", "defence", "reach", "range", "min_range", "ap", "hands", "mp"),
    formulas=("hp", "mp", "initiative", "ap", "speed", "damage"),
)

"""What the lab may alter on a FistFulla6 sheet."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from attrs import evolve

from fistful.sim.games.fistfulla6.blows import blow_case, open_pool, spell_blows, weapon_blows
from fistful.sim.games.fistfulla6.commands import Defence
from fistful.sim.games.fistfulla6.events import Began, Deed, Defended, Grappled
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Stat, Weapon
from fistful.sim.games.fistfulla6.rules import Initiative, Rules
from fistful.sim.games.fistfulla6.sheet import Sheet, Wounds
from fistful.sim.games.fistfulla6.wounds import enlist
from fistful.sim.mechanics.active_traits import outfit
from fistful.sim.model.scenario import Scenario
from fistful.sim.rules.lab_hooks import Point, Workshop
from fistful.sim.util.words import fold


def _has_dice(state: State, sheet: Sheet, lost: int) -> bool:
    """With these wounds and its own traits, and with nobody near to help or hinder."""
    hurt = enlist(evolve(sheet, wounds=Wounds(lethal=lost), conditions=()), state.rules)
    outfit(hurt, state.mechanics)
    alone = evolve(state, fighters={hurt.name: hurt}, board=state.scenario.board, round=1, active=None)
    attacks = (*weapon_blows(hurt, state.rules), *spell_blows(hurt, state.rules))
    return any(open_pool(alone, hurt, each, blow_case(alone, hurt, each, hurt)).dice for each in attacks)


def _at_arms_length(weapon: Weapon) -> Weapon:
    return evolve(weapon, min_range=0, reach=1, range=None if weapon.range is None else 1)


_DEFENCES: dict[str, str] = {each: each.value for each in Defence if each is not Defence.NONE}


class GearWorkshop(Workshop[Fighter, Rules]):
    choices: ClassVar[Mapping[type, Callable[[Any], str | None]]] = {
        Defended: lambda event: _DEFENCES.get(event.defence),
        Began: lambda event: event.name if event.deed in (Deed.SPELL, Deed.TEST) else event.deed.value,
        Grappled: lambda event: "grapple",
    }
    defences = tuple(_DEFENCES.values())

    def mp(self, fighter: Fighter) -> tuple[int, int]:
        return fighter.mp, fighter.derived.mp

    def options(self, sheet: Sheet) -> dict[str, str | None]:
        parries = {w.name: sheet.skill(w.skill or "") + w.defence for w in sheet.weapons if w.range is None}
        best = [name for name, dice in parries.items() if dice == max(parries.values())]
        names = (*(weapon.name for weapon in sheet.weapons), *(spell.name for spell in sheet.spells))
        return {name: Defence.PARRY.value if [name] == best and len(parries) > 1 else None for name in names}

    def with_initiative(self, sheet: Sheet, rules: Rules, initiative: int) -> Sheet | None:
        return evolve(sheet, initiative=initiative) if rules.initiative is Initiative.STATIC else None

    def out_of_dice(self, state: State, fighter: Fighter, hp_left: int) -> bool:
        sheet, lost = fighter.sheet, fighter.hp - hp_left
        return _has_dice(state, sheet, 0) and not _has_dice(state, sheet, lost)

    def points(self, sheet: Sheet) -> Iterator[Point]:
        yield from (Point(stat.value, ("attributes", stat.value)) for stat in Stat)
        used = (
            *(gear.skill for gear in sheet.weapons or sheet.arms),
            *(spell.skill for spell in sheet.spells),
        )
        skills = (*used, "dodge", "shield" if sheet.shield else None, *sheet.skills)
        for name in {fold(name): name for name in skills if name}.values():
            yield Point(f"{name} skill", ("skills", name))
        for key, label in (("ap", "AP"), ("hp", "HP"), ("mp", "MP"), ("initiative", "initiative")):
            if getattr(sheet, key) is not None:
                yield Point(label, (key,))
        yield from super().points(sheet)
        for weapon in sheet.weapons:
            for key in (
                "damage",
                "accuracy",
                *(("defence", "reach") if weapon.range is None else ("range",)),
            ):
                yield Point(f"{weapon.name} {key}", ("weapons", weapon.name, key))
        for spell in sheet.spells:
            for key in ("damage" if spell.heal is None else "heal", "accuracy"):
                yield Point(f"{spell.name} {key}", ("spells", spell.name, key))
        worn = {slot: piece.name for slot in ("armour", "shield") if (piece := getattr(sheet, slot))}
        for slot, name in (worn or {"natural": "natural"}).items():
            yield from (Point(f"{name} {key} AV", (slot, key)) for key in ("edge", "blunt"))

    def armed(self, sheet: Sheet, scenario: Scenario, own_skills: bool) -> dict[str, Sheet]:
        best = max(sheet.skill(weapon.skill or "") for weapon in sheet.weapons or sheet.arms)
        sheets = {}
        for weapon in evolve(sheet, weapons=tuple(scenario.library["weapons"].values())).arms:
            held, skills = _at_arms_length(weapon), sheet.skills
            if not own_skills:  # a skill of its own, so that unarmed blows with spare AP stay as they were
                held, skills = (
                    evolve(held, skill=f"{weapon.name} drill"),
                    {**skills, f"{weapon.name} drill": best},
                )
            sheets[weapon.name] = evolve(sheet, weapons=(held,), skills=skills)
        return sheets

    def armoured(self, sheet: Sheet, scenario: Scenario) -> dict[str, Sheet]:
        suits = {"no armour": None, **scenario.library["armour"]}
        return {name: evolve(sheet, armour=suit) for name, suit in suits.items()}

    def closed_in(self, sheet: Sheet) -> Sheet:
        return evolve(sheet, weapons=tuple(map(_at_arms_length, sheet.weapons)))

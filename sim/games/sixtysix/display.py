"""A 66 character and its choices, laid out for people."""

from typing import Any

from fistful.sim.games.sixtysix import commands as cmd
from fistful.sim.games.sixtysix.fighter import Fighter, State
from fistful.sim.games.sixtysix.fights import fight_moves
from fistful.sim.games.sixtysix.sheet import MoveEffect, Technique
from fistful.sim.model.dice import total
from fistful.sim.model.views import Card, Entry, Form, Input, Section, targets
from fistful.sim.rules.scope import terms, turn_number

_ADVANTAGE = Input("advantage", "Advantage", Entry.NUMBER, low=-6, high=6)
_GIVE_UP = Input("give_up", "Give up hits", Entry.NUMBER, high=12)
_CHARISMA = Input("charisma", "Charisma check", Entry.FLAG)


def card(fighter: Fighter, state: State | None = None) -> Card:
    """With a state, its modifiers count."""
    guard = _guard(state, fighter) if state and state.mechanics else fighter.sheet.guard
    track = "X" * (fighter.hp - fighter.hp_left) + "." * fighter.hp_left
    facts = (("HP", f"{fighter.hp_left}/{fighter.hp}"), ("Guard", str(guard)))
    return Card((track,), facts)


def _describe(move: Technique) -> str:
    if not move.in_fights:
        return move.name
    effect = (
        f"{move.effect} per hit" if move.effect else f"damage {1 if move.damage is None else move.damage}"
    )
    return f"{move.name} ({effect}, {'reach' if move.range is None else 'range'} {move.far})"


def _guard(state: State, fighter: Fighter) -> int:
    more = terms(state, fighter, ("defence",), {"roll": ("defence",)}) if state.mechanics else ()
    return max(0, fighter.sheet.guard + total(more))


def sections(state: State, fighter: Fighter) -> list[Section]:
    sheet = fighter.sheet
    numbers = (
        f"HP {fighter.hp_left} of {fighter.hp}, guard {_guard(state, fighter)},"
        f" initiative {sheet.initiative}, speed {turn_number(state, fighter, 'speed')}"
    )
    character = (
        ("Personality", sheet.personality),
        ("Ideals", "; ".join(sheet.ideals)),
        ("Flaws", "; ".join(sheet.flaws)),
    )
    skills = tuple(
        (skill.name, "; ".join([f"level {skill.level}", *map(_describe, skill.moves.values())]))
        for skill in sheet.proficiencies.values()
    )
    parts = {
        "Character": tuple(row for row in character if row[1]),
        "Proficiencies": skills,
        "In fights (Fistful's addition to 66)": (("Numbers", numbers),),
    }
    return [Section(title, rows) for title, rows in parts.items() if rows]


def sheet_fields(state: State, fighter: Fighter) -> dict[str, Any]:
    sheet = fighter.sheet
    return {
        "hp": fighter.hp,
        "guard": _guard(state, fighter),
        "initiative": fighter.initiative,
        "proficiencies": {skill.name: skill.level for skill in sheet.proficiencies.values()},
        "attack": {move.name: skill.level for skill, move in fight_moves(fighter, healing=False)},
    }


def downtime_notes(state: State, fighter: Fighter) -> list[str]:
    sheet = fighter.sheet
    skills = ", ".join(f"{skill.name} {skill.level}" for skill in sheet.proficiencies.values())
    notes = [
        sheet.personality,
        skills,
        *(f"ideal: {i}" for i in sheet.ideals),
        *(f"flaw: {f}" for f in sheet.flaws),
    ]
    return list(filter(None, notes))


def _use_form(state: State, fighter: Fighter, effect: MoveEffect) -> list[Form]:
    healing = effect is MoveEffect.HEAL
    moves = tuple(move.name for _, move in fight_moves(fighter, healing))
    people = targets(state, fighter)
    if healing:
        everyone = (state.fighters[name] for name in (fighter.name, *people))
        people = tuple(
            f.name for f in sorted(everyone, key=lambda f: (f.team != fighter.team, f.hp_left - f.hp))
        )
    if not moves or not people:
        return []
    inputs = (
        Input("target", "Target", Entry.FIGHTER, people),
        Input("using", "Move", Entry.CHOICE, moves),
        _ADVANTAGE,
    )
    command = cmd.Use(fighter.name, people[0], moves[0])
    return [
        Form("Heal", command, inputs, "h") if healing else Form("Attack", command, (*inputs, _GIVE_UP), "a")
    ]


def _check_forms(fighter: Fighter) -> list[Form]:
    sheet = fighter.sheet
    names = tuple(dict.fromkeys([*sheet.proficiencies, *(move.name for _, move in sheet.moves)]))
    if not names:
        return []
    using, difficulty = (
        Input("using", "With", Entry.CHOICE, names),
        Input("difficulty", "Difficulty", Entry.NUMBER, low=1, high=12),
    )
    forms = [
        Form("Check", cmd.Check(fighter.name, names[0], 2), (using, difficulty, _ADVANTAGE), "c"),
        Form("Effect check", cmd.Check(fighter.name, names[0]), (using, _ADVANTAGE), "x"),
    ]
    if last := fighter.last_check:
        hits = Input("hits", "Hits", Entry.NUMBER, low=1, high=last.hits)
        forms.append(Form("Give up hits", cmd.GiveUp(fighter.name), (hits, _CHARISMA), "g"))
    return forms


def turn_forms(state: State, fighter: Fighter) -> list[Form]:
    return [
        *_use_form(state, fighter, MoveEffect.DAMAGE),
        *_use_form(state, fighter, MoveEffect.HEAL),
        *_check_forms(fighter),
    ]


def downtime_forms(state: State, fighter: Fighter) -> list[Form]:
    return [*_check_forms(fighter), *_use_form(state, fighter, MoveEffect.HEAL)]


def gm_forms(state: State, fighter: Fighter) -> list[Form]:
    hp = Input("hp_left", "HP", Entry.NUMBER, high=fighter.hp)
    return [Form("Set HP", cmd.Adjust(fighter.name, fighter.hp_left), (hp,), "w")]

"""What the lab may alter on a 66 sheet. Its weapons are moves, and its armour is guard."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from attrs import evolve

from fistful.sim.games.sixtysix.checks import HARDEST
from fistful.sim.games.sixtysix.events import Used
from fistful.sim.games.sixtysix.fighter import Fighter
from fistful.sim.games.sixtysix.sheet import MoveEffect, Proficiency, Rules, Sheet, Technique
from fistful.sim.model.scenario import Scenario
from fistful.sim.rules.lab_hooks import Point, Workshop

GUARDS = (1, 2, 3, 4)


def _attacks(sheet: Sheet) -> list[tuple[Proficiency, Technique]]:
    return [
        (skill, move) for skill, move in sheet.moves if move.in_fights and move.effect is not MoveEffect.HEAL
    ]


def _with_only(sheet: Sheet, move: Technique, level: int) -> Sheet:
    moves = {move.name: evolve(move, reach=1, range=None)}
    return evolve(sheet, proficiencies={move.name: Proficiency(name=move.name, level=level, moves=moves)})


class MoveWorkshop(Workshop[Fighter, Rules]):
    weapon_word = "move"
    armour_word = "guard"
    choices: ClassVar[Mapping[type, Callable[[Any], str | None]]] = {Used: lambda event: event.move}

    def options(self, sheet: Sheet) -> dict[str, str | None]:
        return {move.name: None for _, move in sheet.moves if move.in_fights}

    def with_initiative(self, sheet: Sheet, rules: Rules, initiative: int) -> Sheet:
        return evolve(sheet, initiative=initiative)

    def points(self, sheet: Sheet) -> Iterator[Point]:
        yield from (Point("HP", ("hp",)), Point("guard", ("guard",)), Point("initiative", ("initiative",)))
        yield from super().points(sheet)
        for name, skill in sheet.proficiencies.items():
            if skill.level < HARDEST:
                yield Point(f"{name} level", ("proficiencies", name, "level"))
            for move in (move for move in skill.moves.values() if move.in_fights):
                path = ("proficiencies", name, "moves", move.name)
                if not move.effect:
                    yield Point(f"{move.name} damage", (*path, "damage"), unset=1)
                far = "reach" if move.range is None else "range"
                yield Point(f"{move.name} {far}", (*path, far), unset=move.far)

    def armed(self, sheet: Sheet, scenario: Scenario, own_skills: bool) -> dict[str, Sheet]:
        """With `own_skills`, only its own moves: in 66 nobody can use a move without its proficiency."""
        best = max((skill.level for skill, _ in _attacks(sheet)), default=1)
        owners = [sheet] if own_skills else [sheet, *scenario.fighters, *scenario.templates.values()]
        sheets: dict[str, Sheet] = {}
        for owner in owners:
            for skill, move in _attacks(owner) if isinstance(owner, Sheet) else ():
                sheets.setdefault(move.name, _with_only(sheet, move, skill.level if own_skills else best))
        return sheets

    def armoured(self, sheet: Sheet, scenario: Scenario) -> dict[str, Sheet]:
        return {f"guard {guard}": evolve(sheet, guard=guard) for guard in sorted({*GUARDS, sheet.guard})}

    def closed_in(self, sheet: Sheet) -> Sheet:
        return next((_with_only(sheet, move, skill.level) for skill, move in _attacks(sheet)), sheet)

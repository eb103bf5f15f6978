"""Each weapon against each armour, exactly."""

from collections.abc import Generator, Sequence
from itertools import product
from typing import Any, NamedTuple

from attrs import evolve, frozen

from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.grid import Board, Grid
from fistful.sim.lab.duel import left_out, solve_duel
from fistful.sim.lab.duel_steps import NotExact
from fistful.sim.lab.setup import Setup
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet, Weapon
from fistful.sim.rules.game import Game
from fistful.sim.rules.game_part import LabHooks
from fistful.sim.rules.stages import opening_state
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.keys import field_names, fields_of, value_at
from fistful.sim.util.words import fold


class Matchup(NamedTuple):
    weapon: str
    armour: str
    hit: float
    damage_per_ap: float
    first: float | None
    second: float | None
    """The chance to win when striking first, and second, in every round. None if it cannot be solved."""
    exact: bool
    """False if `hit` and `damage_per_ap` come from sampled dice."""


@frozen
class Matrix:
    fighter: str
    against: str | None
    """None: a copy of the fighter."""
    own_skills: bool
    words: tuple[str, str]
    """What the game calls a weapon and an armour."""
    weapons: Sequence[str]
    armours: Sequence[str]
    matchups: Sequence[Matchup] = ()
    unsolved: str | None = None
    """Why some duels have no figures."""
    left_out: Sequence[str] = ()
    """What is on the two sheets that the duels make no use of."""

    @property
    def progress(self) -> float:
        return len(self.matchups) / (len(self.weapons) * len(self.armours))

    def fields(self) -> dict[str, Any]:
        so_far = {"matchups": [each._asdict() for each in self.matchups], "interrupted": self.progress < 1}
        return fields_of(self, "fighter", "against", "left_out") | so_far

    def rows(self) -> list[dict[str, Any]]:
        """They have the column `exact` only if some are not."""
        heads = Matchup._fields[: -1 if all(each.exact for each in self.matchups) else None]
        return [dict(zip(heads, matchup, strict=False)) for matchup in self.matchups]


def _face_to_face(scenario: Scenario, *sheets: Sheet) -> Scenario:
    """The scenario's rules, and two fighters in the open with nothing else to think of."""
    ready = (evolve(sheet, surprised=False, arrives=1, flees_at=None) for sheet in sheets)
    sides = enumerate(zip(("wielder", "wearer"), ready, strict=True))
    placed = (evolve(sheet, name=side, team=side, at=(column, 0)) for column, (side, sheet) in sides)
    board = Board(Grid.SQUARE, ("..",), scenario.rules.diagonals)
    return evolve(scenario, fighters=tuple(placed), board=board, script=(), victory={}, next=None, saved=None)


def _hooks(game: Game) -> LabHooks:
    return next((part.lab for part in game.parts if part.lab.armed), LabHooks())


def _at_arms_length(weapon: Weapon) -> Weapon:
    return evolve(weapon, min_range=0, reach=1, range=None if weapon.range is None else 1)


def _armed(scenario: Scenario, sheet: Sheet, own_skills: bool) -> dict[str, Sheet]:
    """The sheet with each of the scenario's weapons. Without `own_skills` it has its best skill in each."""
    best = max((sheet.skill(each.skill or "") for each in sheet.weapons or sheet.arms), default=0)
    sheets: dict[str, Sheet] = {}
    if with_weapon := _hooks(scenario.game).armed:  # they are on the sheets, and in no library
        for owner in (sheet,) if own_skills else (sheet, *scenario.fighters, *scenario.templates.values()):
            for weapon in owner.arms:
                level = sheet.skill(weapon.skill or "") if own_skills else best
                sheets.setdefault(weapon.name, with_weapon(sheet, weapon, level))
        return sheets
    for weapon in evolve(sheet, weapons=tuple(scenario.library["weapons"].values())).arms:
        held, skills = _at_arms_length(weapon), sheet.skills
        if not own_skills:  # a skill of its own, so that unarmed blows with spare AP stay as they were
            held, skills = evolve(held, skill=(drill := f"{weapon.name} drill")), {**skills, drill: best}
        sheets[weapon.name] = evolve(sheet, weapons=(held,), skills=skills)
    return sheets


def _armoured(scenario: Scenario, sheet: Any) -> tuple[str, dict[str, Sheet]]:
    """A word, and the sheet with each armour. A game with none has its sheet's first number varied."""
    file, with_weapon = scenario.game.file, _hooks(scenario.game).armed
    if with_weapon and sheet.arms:
        sheet = with_weapon(sheet, sheet.arms[0], sheet.skill(sheet.arms[0].skill or ""))
    sheet = evolve(sheet, weapons=tuple(map(_at_arms_length, sheet.weapons)))
    numbers = [name for name in file.sheet if type(value_at(sheet, fold(name))) is int]
    if file.armour is not None or not numbers:
        suits = {"no armour": None, **scenario.library.get("armour", {})}
        return "armour", {name: evolve(sheet, armour=suit) for name, suit in suits.items()}
    word, own = numbers[0], field_names(type(sheet))[fold(numbers[0])]
    levels = sorted({1, 2, 3, 4, getattr(sheet, own)})
    return word, {f"{word} {level}": evolve(sheet, **{own: level}) for level in levels}


def fill_matrix(
    setup: Setup, fighter: str | None, against: str | None, own_skills: bool
) -> Generator[Matrix, None, None]:
    """The matrix when empty, and again after each matchup."""
    scenario, weapon_word = setup.scenario, _hooks(setup.scenario.game).weapon_word
    sheets = {sheet.name: sheet for sheet in scenario.fighters}
    name = setup.fighters(fighter)[0]
    rival = None if against is None else setup.fighters(against)[0]
    armed = _armed(scenario, sheets[name], own_skills)
    armour_word, armoured = _armoured(scenario, sheets[rival or name])
    if not armed:
        raise FistfulError(f"there is no {weapon_word} here for {name} to try")
    if (size := len(armed) * len(armoured)) > 10 * limits.VARIATIONS:
        raise FistfulError(f"{size:,} matchups is past the limit of {10 * limits.VARIATIONS:,}")
    opening = opening_state(scenario)
    duellists = (opening.fighters[who] for who in dict.fromkeys((name, rival or name)))
    unused = [each for duellist in duellists for each in left_out(opening, duellist)]
    unused = [each for each in unused if not any(each.startswith(f"{name}'s {tried} (") for tried in armed)]
    words = weapon_word, armour_word
    matrix = Matrix(name, rival, own_skills, words, [*armed], [*armoured], left_out=unused)
    yield matrix
    for (weapon, wielder), (armour, wearer) in product(armed.items(), armoured.items()):
        duel = _face_to_face(scenario, wielder, wearer)
        state = opening_state(duel)
        odds = staged_attack_odds(state, "wielder", "wearer")
        first = second = None
        try:
            if matrix.unsolved is None:  # finding out that there are too many states is slow
                first, second = (solve_duel(duel, side).win["wielder"] for side in state.fighters)
        except NotExact as error:
            matrix = evolve(matrix, unsolved=error.why)
        per_ap = odds.mean_damage / odds.actions
        matchup = Matchup(weapon, armour, odds.hit, per_ap, first, second, odds.exact)
        matrix = evolve(matrix, matchups=(*matrix.matchups, matchup))
        yield matrix

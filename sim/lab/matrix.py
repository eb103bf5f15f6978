"""Each weapon against each armour, exactly."""

from collections.abc import Generator, Sequence
from typing import Any, NamedTuple

from attrs import evolve, frozen

from fistful.sim.engine.staging import staged_attack_odds
from fistful.sim.grid import Board, Grid
from fistful.sim.lab.duel import left_out, solve_duel
from fistful.sim.lab.phases import NotExact
from fistful.sim.lab.setup import Setup
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.registry import game_named
from fistful.sim.rules.stages import opening_state
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError


class Matchup(NamedTuple):
    weapon: str
    armour: str
    hit: float
    damage_per_ap: float
    first: float | None
    second: float | None
    """The chance to win when striking first, and second, in every round. None if it cannot be solved."""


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
        return {
            "fighter": self.fighter,
            "against": self.against,
            "interrupted": self.progress < 1,
            "matchups": self.rows(),
            "left_out": list(self.left_out),
        }

    def rows(self) -> list[dict[str, Any]]:
        return [matchup._asdict() for matchup in self.matchups]


def _face_to_face(scenario: Scenario, *sheets: Sheet) -> Scenario:
    """The scenario's rules, and two fighters in the open with nothing else to think of."""
    placed = (
        evolve(sheet, name=side, team=side, at=(column, 0), surprised=False, arrives=1, flees_at=None)
        for column, (side, sheet) in enumerate(zip(("wielder", "wearer"), sheets, strict=True))
    )
    board = Board(Grid.SQUARE, ("..",), scenario.rules.diagonals)
    return evolve(scenario, fighters=tuple(placed), board=board, script=(), victory={}, next=None, saved=None)


def fill_matrix(
    setup: Setup, fighter: str | None, against: str | None, own_skills: bool
) -> Generator[Matrix, None, None]:
    """The matrix when empty, and again after each matchup."""
    scenario, game = setup.scenario, game_named(setup.scenario.ruleset)
    shop, sheets = game.workshop(), {sheet.name: sheet for sheet in scenario.fighters}
    name = setup.fighters(fighter)[0]
    rival = None if against is None else setup.fighters(against)[0]
    armed = shop.armed(sheets[name], scenario, own_skills)
    armoured = shop.armoured(shop.closed_in(sheets[rival or name]), scenario)
    if not armed or not armoured:
        raise FistfulError(f"there is no {shop.weapon_word} here for {name} to try")
    if (size := len(armed) * len(armoured)) > 10 * limits.VARIATIONS:
        raise FistfulError(f"{size:,} matchups is past the limit of {10 * limits.VARIATIONS:,}")
    opening = opening_state(scenario)
    unused = [
        each
        for who in dict.fromkeys((name, rival or name))
        for each in left_out(opening, opening.fighters[who])
    ]
    unused = [each for each in unused if not any(each.startswith(f"{name}'s {tried} (") for tried in armed)]
    words = shop.weapon_word, shop.armour_word
    matrix = Matrix(name, rival, own_skills, words, [*armed], [*armoured], left_out=unused)
    yield matrix
    for weapon, wielder in armed.items():
        for armour, wearer in armoured.items():
            duel = _face_to_face(scenario, wielder, wearer)
            state = opening_state(duel)
            odds = staged_attack_odds(state, "wielder", "wearer")
            first = second = None
            try:
                if matrix.unsolved is None:  # finding out that there are too many states is slow
                    first, second = (solve_duel(duel, side).win["wielder"] for side in state.fighters)
            except NotExact as error:
                matrix = evolve(matrix, unsolved=error.why)
            matchup = Matchup(weapon, armour, odds.hit, odds.mean_damage / odds.actions, first, second)
            matrix = evolve(matrix, matchups=(*matrix.matchups, matchup))
            yield matrix

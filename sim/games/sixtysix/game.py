"""66 behind the engine's protocol. The rules themselves are in the modules that this names."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from attrs import evolve

from fistful.sim.games.sixtysix import checks, display, events, fights, odds, story  # noqa: F401  (story registers tellers)
from fistful.sim.games.sixtysix import commands as cmd
from fistful.sim.games.sixtysix.bots import Bots
from fistful.sim.games.sixtysix.combat import Fighting
from fistful.sim.games.sixtysix.dialect import DIALECT
from fistful.sim.games.sixtysix.fighter import Fighter, State
from fistful.sim.games.sixtysix.sheet import Rules, Sheet
from fistful.sim.grid import Cell
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Cause, Event
from fistful.sim.model.views import AttackOdds, Card, Form, Preview, RollOdds, Section
from fistful.sim.rules.game import Decider, Fault, Game
from fistful.sim.rules.play import InPlay
from fistful.sim.util.record import records_in
from fistful.sim.util.words import fold

if TYPE_CHECKING:
    from fistful.sim.rules.lab_hooks import DuelModel, Workshop


class SixtySix(Game[Fighter, Rules]):
    name = "66"
    title = "66"
    fight_notice = fights.NOTICE
    rules_type = Rules
    sheet_type = Sheet
    dialect = DIALECT
    fighter_type = Fighter
    deciders: ClassVar[Mapping[type[Command], Decider | InPlay]] = {
        cmd.Check: checks.decide_check,
        cmd.GiveUp: checks.decide_give_up,
        cmd.Use: InPlay(fights.decide_use),
        cmd.Adjust: fights.decide_adjust,
    }
    events = records_in(events, Event)

    def enlist(self, sheet: Sheet, rules: Rules) -> Fighter:
        return fights.enlist(sheet, sheet.wounds)

    def carry_over(self, veteran: Fighter, sheet: Sheet, rules: Rules) -> Fighter:
        return fights.enlist(sheet, veteran.hp - veteran.hp_left)

    def current_sheet(self, fighter: Fighter) -> Sheet:
        return evolve(fighter.sheet, wounds=fighter.hp - fighter.hp_left)

    def faults(self, sheet: Sheet, rules: Rules) -> Iterator[Fault]:
        if sheet.wounds > sheet.hp:
            yield ("wounds",), f"{sheet.name} has lost {sheet.wounds} HP, and has only {sheet.hp}"
        seen = set()
        for skill, move in sheet.moves:
            place = ("proficiencies", skill.name, "moves", move.name)
            if fold(move.name) in seen:
                yield place, f"{sheet.name} has two moves called '{move.name}'; rename one"
            if move.reach is not None and move.range is not None:
                yield place, f"{move.name} has both a reach and a range; give it one"
            if move.effect and move.damage is not None:
                yield place, f"{move.name} is an effect move, which applies a point a hit; remove its damage"
            seen.add(fold(move.name))

    def usable(self, sheet: Sheet) -> list[str]:
        return [*sheet.proficiencies, *(move.name for _, move in sheet.moves)]

    def doubts(self, state: State, fighter: Fighter) -> Iterator[Fault]:
        for enemy in state.enemies(fighter) if fighter.at and fighter.hp_left else ():
            if fights.harmless(state, fighter, enemy) is Cause.NO_DAMAGE:
                yield (), f"{fighter.name} can never get through {enemy.name}'s guard, even on the best roll"
                break

    def threatens(self, state: State, fighter: Fighter) -> frozenset[Cell]:
        reaches = [move.far for _, move in fights.fight_moves(fighter, healing=False) if move.range is None]
        return state.board.in_sight(fighter.cell, 0, max(reaches)) if reaches else frozenset()

    def harmless(self, state: State, fighter: Fighter, enemy: Fighter) -> Cause | None:
        return fights.harmless(state, fighter, enemy)

    @cached_property
    def combat(self) -> Fighting:
        return Fighting()

    @cached_property
    def playbook(self) -> Bots:
        return Bots()

    def forms(self, state: State, fighter: Fighter) -> list[Form]:
        return display.turn_forms(state, fighter)

    def downtime_forms(self, state: State, fighter: Fighter) -> list[Form]:
        return display.downtime_forms(state, fighter)

    def downtime_notes(self, state: State, fighter: Fighter) -> list[str]:
        return display.downtime_notes(fighter)

    def gm_forms(self, state: State, fighter: Fighter) -> list[Form]:
        return display.gm_forms(fighter)

    def preview(self, state: State, command: Command) -> Preview | None:
        return odds.preview(state, command)

    def card(self, fighter: Fighter) -> Card:
        return display.card(fighter)

    def card_in(self, state: State, fighter: Fighter) -> Card:
        return display.card(fighter, state)

    def sections(self, state: State, fighter: Fighter) -> list[Section]:
        return display.sections(state, fighter)

    def sheet_fields(self, state: State, fighter: Fighter) -> dict[str, Any]:
        return display.sheet_fields(state, fighter)

    def roll(
        self, rules: Rules, pool: int, tn: str | None, advantage: int, dice: Dice
    ) -> tuple[list[Event], dict[str, Any]]:
        return checks.roll_alone(rules, pool, tn, advantage, dice)

    def roll_odds(self, rules: Rules, pool: int, tn: str | None, advantage: int) -> RollOdds:
        return odds.roll_odds(rules, pool, tn, advantage)

    def attack_names(self, fighter: Fighter) -> list[str]:
        return [move.name for _, move in fights.fight_moves(fighter, healing=False)]

    def attack_odds(
        self,
        state: State,
        attacker: Fighter,
        target: Fighter,
        using: str | None = None,
        defence: str | None = None,
        nonlethal: bool = False,
    ) -> AttackOdds:
        return odds.open_attack_odds(state, attacker, target, using, defence, nonlethal)

    def duel_model(self) -> "DuelModel[Fighter, Rules]":
        from fistful.sim.games.sixtysix.duel import Exchange

        return Exchange()

    def workshop(self) -> "Workshop[Fighter, Rules]":
        from fistful.sim.games.sixtysix.workshop import MoveWorkshop

        return MoveWorkshop()

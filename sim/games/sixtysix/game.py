"""66 behind the engine's protocol. The rules themselves are in the modules that this names."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from attrs import evolve

from fistful.sim.games.sixtysix import checking, checks, display, events, fights, odds, story  # noqa: F401  (story registers tellers)
from fistful.sim.games.sixtysix import commands as cmd
from fistful.sim.games.sixtysix.bots import Bots
from fistful.sim.games.sixtysix.combat import Fighting
from fistful.sim.games.sixtysix.dialect import DIALECT
from fistful.sim.games.sixtysix.fighter import Fighter, State
from fistful.sim.games.sixtysix.sheet import Rules, Sheet
from fistful.sim.grid import Cell
from fistful.sim.model.commands import Command
from fistful.sim.model.events import Cause, Event
from fistful.sim.rules.game import Decider, Game
from fistful.sim.rules.parts import Display, Odds, Proofing
from fistful.sim.rules.play import InPlay
from fistful.sim.util.record import records_in

if TYPE_CHECKING:
    from fistful.sim.rules.lab_hooks import DuelModel, Workshop


def _duel_model() -> "DuelModel[Fighter, Rules]":
    from fistful.sim.games.sixtysix.duel import Exchange

    return Exchange()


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
    playbook, combat = Bots(), Fighting()
    display = Display(
        forms=display.turn_forms,
        downtime_forms=display.downtime_forms,
        downtime_notes=display.downtime_notes,
        gm_forms=display.gm_forms,
        preview=odds.preview,
        card=display.card,
        sections=display.sections,
        sheet_fields=display.sheet_fields,
    )
    odds = Odds(
        roll=checks.roll_alone,
        roll_odds=odds.roll_odds,
        attack_names=odds.attack_names,
        attack_spans=odds.attack_spans,
        attack_odds=odds.open_attack_odds,
        duel_model=_duel_model,
    )
    proofing = Proofing(faults=checking.faults, doubts=checking.doubts, usable=checking.usable)

    def enlist(self, sheet: Sheet, rules: Rules) -> Fighter:
        return fights.enlist(sheet, sheet.wounds)

    def carry_over(self, veteran: Fighter, sheet: Sheet, rules: Rules) -> Fighter:
        return fights.enlist(sheet, veteran.hp - veteran.hp_left)

    def current_sheet(self, fighter: Fighter) -> Sheet:
        return evolve(fighter.sheet, wounds=fighter.hp - fighter.hp_left)

    def threatens(self, state: State, fighter: Fighter) -> frozenset[Cell]:
        reaches = [move.far for _, move in fights.fight_moves(fighter, healing=False) if move.range is None]
        return state.board.in_sight(fighter.cell, 0, max(reaches)) if reaches else frozenset()

    def harmless(self, state: State, fighter: Fighter, enemy: Fighter) -> Cause | None:
        return fights.harmless(state, fighter, enemy)

    def workshop(self) -> "Workshop[Fighter, Rules]":
        from fistful.sim.games.sixtysix.workshop import MoveWorkshop

        return MoveWorkshop()

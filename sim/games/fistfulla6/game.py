"""FistFulla6 behind the engine's protocol. The rules themselves are in the modules that this names."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from attrs import evolve

from fistful.sim.games.fistfulla6 import (
    attack,
    checking,
    display,
    events,
    forms,
    gm,
    grapple,
    healing,
    hopes,
    magic,
    odds,
    previews,
    rest,
    skill_tests,
    story,  # noqa: F401  (registers the tellers)
    wounds,
)
from fistful.sim.games.fistfulla6 import commands as cmd
from fistful.sim.games.fistfulla6.blows import ready_melee
from fistful.sim.games.fistfulla6.bots import Bots
from fistful.sim.games.fistfulla6.combat import Fighting
from fistful.sim.games.fistfulla6.dialect import DIALECT
from fistful.sim.games.fistfulla6.fighter import Derived, Fighter, State
from fistful.sim.games.fistfulla6.gear import UNARMED, Armour, Spell, Weapon
from fistful.sim.games.fistfulla6.rolling import initiative_pool
from fistful.sim.games.fistfulla6.rules import Initiative, Rules
from fistful.sim.games.fistfulla6.sheet import Sheet, Wounds
from fistful.sim.grid import Cell
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Cause, Event
from fistful.sim.model.state import Status
from fistful.sim.rules.game import Decider, Game
from fistful.sim.rules.parts import Display, Odds, Proofing
from fistful.sim.rules.play import INITIATIVE, InPlay
from fistful.sim.util.durations import ROUND
from fistful.sim.util.memo import quick
from fistful.sim.util.record import records_in

if TYPE_CHECKING:
    from fistful.sim.rules.lab_hooks import DuelModel, Workshop

_STATIC, _refreshed = Initiative.STATIC, quick(events.Refreshed)


def _duel_model() -> "DuelModel[Fighter, Rules]":
    from fistful.sim.games.fistfulla6.duel import Exchange

    return Exchange()


class FistFulla6(Game[Fighter, Rules]):
    name = "fistfulla6"
    title = "FistFulla6"
    round_seconds = ROUND
    rules_type = Rules
    sheet_type = Sheet
    dialect = DIALECT
    fighter_type = Fighter
    libraries: ClassVar[Mapping[str, type]] = {
        "weapons": Weapon,
        "armour": Armour,
        "shields": Armour,
        "spells": Spell,
    }
    builtin: ClassVar[Mapping[str, Mapping[str, Any]]] = {"weapons": {UNARMED.name: UNARMED}}
    deciders: ClassVar[Mapping[type[Command], Decider | InPlay]] = {
        cmd.Sprint: attack.decide_sprint,
        cmd.Attack: attack.decide_attack,
        cmd.Defend: InPlay(attack.decide_defend),
        cmd.Cast: magic.decide_cast,
        cmd.Grapple: InPlay(grapple.decide_grapple),
        cmd.Escape: grapple.decide_escape,
        cmd.Release: grapple.decide_release,
        cmd.SkillTest: skill_tests.decide_test,
        cmd.FirstAid: healing.decide_first_aid,
        cmd.Medicine: healing.decide_medicine,
        cmd.Rest: rest.decide_rest,
        cmd.Adjust: gm.decide_adjust,
        cmd.Impair: gm.decide_impair,
    }
    events = records_in(events, Event)
    outcome_fields = ("lethal", "nonlethal", "penalty", "mp")
    playbook, combat = Bots(), Fighting()
    display = Display(
        forms=forms.turn_forms,
        replies=forms.replies,
        downtime_forms=forms.downtime_forms,
        downtime_notes=display.downtime_notes,
        gm_forms=forms.gm_forms,
        preview=previews.preview,
        card=display.card,
        sections=display.sections,
        sheet_fields=display.sheet_fields,
    )
    odds = Odds(
        roll=skill_tests.roll_alone,
        roll_odds=odds.roll_odds,
        attack_names=odds.attack_names,
        attack_spans=odds.attack_spans,
        attack_odds=odds.open_attack_odds,
        duel_model=_duel_model,
    )
    proofing = Proofing(faults=checking.faults, doubts=checking.doubts, usable=checking.usable)

    def enlist(self, sheet: Sheet, rules: Rules) -> Fighter:
        return wounds.enlist(sheet, rules)

    def enlist_all(self, sheets: Sequence[Sheet], rules: Rules) -> list[Fighter]:
        """Like fighters share their derived numbers, and so the odds worked out for any of them."""
        fighters, shared = super().enlist_all(sheets, rules), dict[str, Derived]()
        for fighter in fighters:
            likeness = repr(evolve(fighter.sheet, name="", team="", at=None))
            fighter.derived = shared.setdefault(likeness, fighter.derived)
        return fighters

    def carry_over(self, veteran: Fighter, sheet: Sheet, rules: Rules) -> Fighter:
        fighter = wounds.enlist(sheet, rules, wounds.track_of(veteran))
        return evolve(
            fighter, mp=min(veteran.mp, fighter.derived.mp), ability=veteran.ability, care=veteran.care
        )

    def current_sheet(self, fighter: Fighter) -> Sheet:
        spent = fighter.derived.mp - fighter.mp
        now = Wounds(
            lethal=fighter.lethal,
            nonlethal=fighter.nonlethal,
            ability=dict(fighter.ability),
            mp=max(0, spent),
        )
        return evolve(fighter.sheet, wounds=now, mp=fighter.mp if spent < 0 else fighter.sheet.mp)

    def fallen(self, fighter: Fighter) -> Status:
        return wounds.status_with(fighter.hp, wounds.track_of(fighter))

    def precedence(self, fighter: Fighter) -> tuple[int, ...]:
        return fighter.initiative, fighter.sheet.attributes.reflexes

    def roll_initiative(
        self, state: State, round: int, dice: Dice
    ) -> tuple[list[Event], dict[str, int]] | None:
        rules = state.rules
        if rules.initiative is _STATIC:
            return None
        rolls = [
            dice.roll(f.name, INITIATIVE, INITIATIVE, initiative_pool(f, rules), rules.success_on)
            for f in state.fighters.values()
            if f.status is Status.UP or (f.status is Status.WAITING and f.sheet.arrives <= round)
        ]
        return [*rolls], {roll.who: roll.successes for roll in rolls}

    def refresh(self, state: State) -> list[Event]:
        ap = {
            f.name: max(0, f.sheet.ap - f.ap_owed) if f.ap_owed else f.sheet.ap
            for f in state.fighters.values()
        }
        return [_refreshed(ap)]

    def pinned(self, fighter: Fighter) -> str | None:
        return grapple.pinned(fighter) if fighter.held_by else None

    def provoked(self, state: State, mover: Fighter, here: Cell, there: Cell | None) -> list[Event]:
        return attack.free_attack(state, mover, here, there) if state.rules.opportunity_attacks else []

    def displaced(self, state: State, fighter: Fighter) -> list[Event]:
        return grapple.holds_ended(fighter)

    def threatens(self, state: State, fighter: Fighter) -> frozenset[Cell]:
        spans = (
            state.board.in_sight(fighter.cell, each.near, each.far) for each in ready_melee(state, fighter)
        )
        return frozenset().union(*spans)

    def harmless(self, state: State, fighter: Fighter, enemy: Fighter) -> Cause | None:
        return hopes.harmless(state, fighter, enemy)

    def workshop(self) -> "Workshop[Fighter, Rules]":
        from fistful.sim.games.fistfulla6.workshop import GearWorkshop

        return GearWorkshop()

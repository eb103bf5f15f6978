"""How bots use 66's moves."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from fistful.sim.games.sixtysix.commands import Use
from fistful.sim.games.sixtysix.fighter import Fighter, State
from fistful.sim.games.sixtysix.fights import fight_moves, harmless
from fistful.sim.games.sixtysix.odds import damage_odds
from fistful.sim.games.sixtysix.sheet import Rules, Technique
from fistful.sim.mechanics.active_traits import forbidden
from fistful.sim.model.commands import Command
from fistful.sim.model.state import UP, Status
from fistful.sim.rules.playbook import Playbook, SupportAction
from fistful.sim.rules.prices import weapon_bans


class Gambit(NamedTuple):
    move: Technique
    level: int
    far: int
    near: int = 0
    ap: int = 1


def _cures(state: State, me: Fighter, from_tier: int) -> Iterator[SupportAction]:
    """Its best healing move, on the worst hurt of its side first."""
    moves = fight_moves(me, healing=True)
    if moves and not forbidden(state, me, "act"):
        _, move = max(moves, key=lambda pair: pair[0].level)
        side = (state.fighters[name] for name in state.order)
        living = (f for f in side if f.team == me.team and f.status in (UP, Status.DOWN))
        hurt = [f for f in living if f.tier >= from_tier and f.hp_left < f.hp]
        hurt = [f for f in hurt if not (state.ended and f.summoner)]
        for patient in sorted(hurt, key=lambda fighter: fighter.hp_left):
            yield SupportAction(Use(me.name, patient.name, move.name), patient.cell, move.far)


class Bots(Playbook[Fighter, Rules]):
    def actions(self, me: Fighter) -> int:
        return me.resource("ap")

    def arms(self, state: State, me: Fighter, plain: bool) -> Sequence[Gambit]:
        moves = fight_moves(me, healing=False)
        if state.mechanics is not None:
            moves = [pair for pair in moves if not forbidden(state, me, *weapon_bans(pair[1]))]
        return [Gambit(move, skill.level, move.far) for skill, move in moves]

    def strike(self, state: State, me: Fighter, arm: Gambit, target: Fighter, plain: bool) -> Command:
        return Use(me.name, target.name, arm.move.name)

    def damage_odds(self, state: State, me: Fighter, arm: Gambit, target: Fighter) -> Mapping[int, float]:
        return damage_odds(state, me, arm.level, arm.move, target)

    def support_actions(self, state: State, me: Fighter, must_move: bool) -> Sequence[SupportAction]:
        """Wounds cost nothing here, so a fighter heals only the fallen and those about to fall."""
        if me.acted:
            return ()
        cures = _cures(state, me, 3 if fight_moves(me, healing=False) else 1)
        return [*cures, *(self._shake_off(state, me) if state.bonuses else ())]

    def _shake_off(self, state: State, me: Fighter) -> Iterator[SupportAction]:
        """If a penalty to its next check leaves it no way to hit anyone, it must roll to be rid of that."""
        if not any(bonus.who == me.name and bonus.until is None for bonus in state.bonuses):
            return
        in_order = map(state.fighters.__getitem__, state.order)
        foes = [f for f in in_order if f.team != me.team and f.status is UP and not harmless(state, me, f)]
        if foes and self.arms(state, me, False) and not any(self.prospects(state, me, foe) for foe in foes):
            foe = min(foes, key=lambda each: state.board.distance(me.cell, each.cell))
            arm = max(self.arms(state, me, False), key=lambda each: each.far)
            yield SupportAction(self.strike(state, me, arm, foe, False), foe.cell, arm.far, pursue=True)

    def cures(self, state: State, me: Fighter) -> Sequence[SupportAction]:
        return list(_cures(state, me, 0))

    def camp(self, state: State) -> Command | None:
        healers = (f for f in state.members(state.scenario.party) if f.status is UP)
        cures = (support.command for healer in healers for support in _cures(state, healer, 1))
        return next(cures, None) if state.ended else None

"""The attacks that a fighter could make in this turn, and what each would gain."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fistful.sim.bots.flight import preference
from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.reachable_cells import ReachableCells
from fistful.sim.bots.planner.situation import CLOSE, Situation, Unit
from fistful.sim.grid import Mask
from fistful.sim.model.commands import Command
from fistful.sim.model.sheet import AttackOption, Targeting
from fistful.sim.rules.attack_options import threatened_cells
from fistful.sim.rules.context import as_if_in_reach
from fistful.sim.rules.step_odds import step_odds

LOOKED_INTO = 0.6
"""An attack is tried in full if its estimate is this share of the best that has been."""


class Candidate(NamedTuple):
    """A first command, with the attacks that could follow it."""

    gain: float
    stands: Mask
    """The cells from which it should do alike."""
    sprints: int
    way: AttackOption | Command
    target: Unit | None = None
    wounds: bool = False
    """Whether it brings the end of the fight nearer."""
    blunted: Mapping[str, float] = {}
    """The share of its harm that each enemy loses."""
    exposure: float = 1.0
    lands: Mask = 0
    """Where it could end the turn, if this takes it there."""

    @property
    def is_plain(self) -> bool:
        """Whether its gain is much the same wherever the turn ends."""
        return self.exposure > 0.99 and not self.lands


def preferred(seen: Situation, found: list[Candidate]) -> list[Candidate]:
    """Less those at enemies whom its tuning puts second, and those that a wary fighter must walk to."""
    me = seen.me.fighter
    if seen.wary:
        found = [each._replace(stands=seen.here) for each in found if each.stands & seen.here]
    if me.sheet.tuning.target is Targeting.BEST:
        return found
    aimed_at = {each.target for each in found}
    ranks = {foe: preference(seen.state, me, foe.fighter) for foe in seen.foes if foe in aimed_at}
    second = {foe for foe in ranks if ranks[foe] < max(ranks.values()) and foe.name != seen.objective.down}
    return [each for each in found if each.target not in second]


def volley(seen: Situation, once: float, option: AttackOption, ap: int, mp: int) -> float:
    """What the same attack gains, made as often as this AP and MP pay for."""
    times, once = ap // option.ap if option.ap else max(1, ap), once * seen.boost
    if option.mp:
        return min(times, mp // option.mp) * max(once / 2, once - seen.mp_price * option.mp)
    return times * once


def attacks(seen: Situation, cells: ReachableCells) -> list[Candidate]:
    """Best first. The best few are tried in full, if more than their own damage could come of them."""
    me, values, found = seen.me, seen.values, []
    for foe in seen.foes if me.fighter.ap or me.profile.attacks_freely else ():
        if (gap := seen.board.distance(me.cell, foe.cell) - cells.budgets[-1]) <= me.profile.farthest:
            for each in values.estimates(me.profile, foe.profile, me.means):
                if each.far >= gap and isinstance(each.way, AttackOption):
                    stands, sprints = cells.soonest(cells.within(foe.cell, each.near, each.far))
                    if stands and each.way.ap <= me.fighter.ap - sprints:
                        found.append(_attack(seen, each.gain, each.way, foe, stands, sprints))
    found.sort(key=lambda each: -round(each.gain, weights.PLACES))
    if values.damage_tells_all:
        return preferred(seen, [each for each in found if each.gain > 0])
    tried, best = [], 0.0
    for attack in preferred(seen, found):
        for part in _in_full(seen, cells, attack) if attack.gain > LOOKED_INTO * best or not best else ():
            tried += [part] * (part.gain > 0)
            best = max(best, part.gain)
    return tried


def _attack(
    seen: Situation, once: float, option: AttackOption, foe: Unit, at: Mask, sprints: int
) -> Candidate:
    gain = volley(seen, once, option, seen.me.fighter.ap - sprints, seen.me.means[0])
    blunted = {foe.name: gain / seen.values.worth(foe.profile).total}
    return Candidate(gain, at, sprints, option, foe, True, blunted)


def _in_full(seen: Situation, cells: ReachableCells, attack: Candidate) -> Iterator[Candidate]:
    """With what it sets off, and what the place that it is made from adds."""
    values, me, foe, option = seen.values, seen.me, attack.target, attack.way
    assert foe and isinstance(option, AttackOption)
    mortal = values.duels.might_fell(me.profile, option, foe.profile)
    effects = values.duels.side_effects(me.profile, option, foe.profile, mortal)
    in_field = values.reads_field(me.profile) or values.reads_field(foe.profile)
    zones = [seen.board.band(foe.cell, 0, effects.radius)] * bool(effects.radius)
    if in_field and option.far > CLOSE:
        threatened = (cell for each in seen.foes for cell in threatened_cells(seen.state, each.fighter))
        zones.append(seen.board.layout.mask(threatened))
    parts = seen.by_ground(attack.stands)
    for zone in zones:
        parts = [(stands & side, actor) for stands, actor in parts for side in (~zone, zone) if stands & side]
    for stands, actor in parts:
        is_placed = effects.radius or "push" in effects.verbs
        place = seen.place(cells.nearest(stands), foe, effects.radius) if is_placed else None
        how = bool(effects.verbs), mortal, place
        once = values.attack(actor, option, foe.profile, 0, *how)
        if not once and (dice := min(values.most_dice, me.means[0] - option.mp)) > 0:
            once = values.attack(actor, option, foe.profile, dice, *how) * weights.ALL_IN
        if in_field:  # such as by flanking. A penalty to its next roll lasts until it rolls, so never to 0
            state, there = cells.arrived(stands)
            odds = step_odds(state.game.attack, as_if_in_reach(state, there, option, foe.fighter))
            apart = values.attack(actor, option, foe.profile)
            once += max(values.landed(odds, actor, foe.profile)[0] - apart, -0.99 * apart)
        yield _attack(seen, once, option, foe, stands, attack.sprints)

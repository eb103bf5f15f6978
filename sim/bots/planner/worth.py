"""What fighters are worth to one of them, and what they can do to each other."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.aims import Aims
from fistful.sim.bots.planner.feats import Feat, feats
from fistful.sim.bots.planner.reach import CLOSE
from fistful.sim.model.sheet import Spending
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.aims import ready_in, uses_left
from fistful.sim.rules.playbook import Playbook, Prospect

Definitions = Playbook
_SLIGHT = 0.02
_BOOSTING = 6


def repeated(once: float, times: int, most: float) -> float:
    """What so many blows take in all, if each takes the same share of what is left of `most`."""
    left = most
    for _ in range(min(times, 12)):
        left -= left * min(1.0, once / most)
    return most - left


class Worth:
    """One decision's scale of values, on which a fresh and average fighter is about 1."""

    def __init__(self, book: Definitions, state: State, me: Fighter) -> None:
        self.book, self.state, self.me = book, state, me
        distance, here = state.board.distance, me.cell
        others = [f for f in map(state.fighters.__getitem__, state.order) if f.status is UP and f is not me]
        others.sort(key=lambda other: distance(here, other.at))
        self.enemies = [other for other in others if other.team != me.team]
        friends = [other for other in others if other.team == me.team]
        self.aims = Aims(book, state, me, friends, self.enemies)
        self.foes = self._weighed(self.enemies, weights.FOES)
        self.allies = self._weighed(friends, weights.ALLIES)
        self._best: dict[tuple[str, str], Prospect | None] = {}
        self.sparred: dict[object, Any] = {}
        """What the ring has shown in this decision."""
        self._feats: dict[str, list[Prospect]] = {}
        self._curves: dict[str, Sequence[float]] = {}
        side = [me, *self.allies]
        self._punches = {f.name: self._punch(f, self.foes) for f in side}
        self._punches |= {foe.name: self._punch(foe, side) for foe in self.foes}
        self._usual = sum(self._punches.values()) / len(self._punches)

    def _weighed(self, nearest_first: list[Fighter], most: int) -> list[Fighter]:
        return nearest_first[:most] + [f for f in nearest_first[most:] if f.name in self.aims.stakes][:2]

    def vigour(self, fighter: Fighter) -> Sequence[float]:
        if fighter.name not in self._curves:
            self._curves[fighter.name] = self.book.vigour(self.state, fighter)
        return self._curves[fighter.name]

    def opponent(self, fighter: Fighter) -> Fighter | None:
        """The nearest of those that it weighs who is against this fighter."""
        others = self.foes if fighter.team == self.me.team else [self.me, *self.allies]
        at = self.state.fighters.get(fighter.name, fighter).at or self.me.cell
        return min(others, key=lambda other: self.state.board.distance(at, other.cell), default=None)

    def prospects(self, attacker: Fighter, target: Fighter) -> Sequence[Prospect]:
        """Its plain attacks, and those of its own actions that wound and that it could take next turn."""
        found = self.book.prospects(self.state, attacker, target)
        if self.state.mechanics is None:
            return found
        if attacker.name not in self._feats:
            self._feats[attacker.name] = list(self._ready_feats(attacker))
        most = self.vigour(target)[target.hp_left]
        return [*found, *(each._replace(sap=min(most, each.sap)) for each in self._feats[attacker.name])]

    def _ready_feats(self, fighter: Fighter) -> Iterator[Prospect]:
        state, partner = self.state, self.opponent(fighter)
        for finish, sap, feat in feats(state, fighter, partner) if partner else ():
            assert isinstance(feat, Feat)
            action, vigour = state.mechanics.actions[feat.name], self.vigour(fighter)[fighter.hp_left]
            ready = uses_left(fighter, action) != 0 and ready_in(fighter, action) <= state.round + 1
            if ready and feat.points <= self.book.points(fighter):
                share = vigour * (weights.CROWD if action.area and len(state.enemies(fighter)) > 1 else 1)
                yield Prospect(finish * share, sap * share, feat)

    def busy(self, attacker: Fighter, target: Fighter, turn: int) -> float:
        """1 if it could be attacking the target after so many more turns, and less if not."""
        best = self.best(*(self.state.fighters[each.name] for each in (attacker, target)))
        gap = self.state.board.distance(attacker.cell, target.cell) - (best.arm.far if best else 1)
        closing = turn if self.overdue else 0
        return 1.0 if gap <= attacker.sheet.speed * (1 + closing) else weights.IDLE

    def best(self, attacker: Fighter, target: Fighter) -> Prospect | None:
        """The attack that takes most from the target."""
        pair = attacker.name, target.name
        if pair not in self._best:
            found = self.prospects(attacker, target)
            self._best[pair] = max(found, key=lambda prospect: prospect.sap, default=None)
        return self._best[pair]

    def _punch(self, fighter: Fighter, opponents: list[Fighter]) -> float:
        """How hard it would hit in a turn if it were fresh."""
        saps = [best.sap for other in opponents if (best := self.best(fighter, other))]
        turn = sum(saps) / len(opponents) * self.book.full_actions(fighter) if saps else 0.0
        return _SLIGHT + turn / self.vigour(fighter)[fighter.hp_left]

    def weight(self, fighter: Fighter) -> float:
        """What its fresh strength is worth."""
        punch = self._punches.get(fighter.name, self._usual)
        return weights.PLAIN + (1 - weights.PLAIN) * punch / self._usual

    def alive(self, fighter: Fighter, hp_left: int) -> float:
        """What it is worth to its own side with this much HP left."""
        if hp_left <= 0:
            return 0.0
        stake = self.aims.stakes.get(fighter.name, 0.0) * (1 + hp_left / fighter.hp) / 2
        return self.weight(fighter) * (self.vigour(fighter)[hp_left] + weights.STANDING) + stake

    def loss(self, target: Fighter, odds: Mapping[int, float]) -> float:
        """What a blow with these chances of damage can be expected to take from it."""
        left = target.hp_left
        now = self.alive(target, left)
        return sum(chance * (now - self.alive(target, left - n)) for n, chance in odds.items() if n)

    def harm(self, attacker: Fighter, target: Fighter, prospect: Prospect, actions: int) -> float:
        """What so many actions spent on one attack can be expected to take from the target."""
        stake, cost = self.aims.stakes.get(target.name, 0.0), max(1, prospect.arm.ap)
        once = self.weight(target) * (prospect.sap + weights.STANDING * prospect.finish / 2)
        once += stake * prospect.finish / 2
        once *= cost * self.boost(attacker)
        return repeated(once, actions // cost, self.alive(target, target.hp_left))

    def boost(self, fighter: Fighter) -> float:
        """What the dice that it could buy multiply its harm by."""
        return 1 + weights.BOOST * min(_BOOSTING, self.book.points(fighter))

    def volley(self, me: Fighter, target: Fighter, prospect: Prospect, actions: int) -> float:
        """The harm of the planner's own plain attacks, less their price."""
        harm, times = self.harm(me, target, prospect, actions), actions // max(1, prospect.arm.ap)
        return harm - min(harm / 2, self.point * self.book.price(prospect.arm) * times)

    def turn_harm(self, attacker: Fighter, target: Fighter) -> float:
        """What its best whole turn would take."""
        best = self.best(attacker, target)
        return self.harm(attacker, target, best, self.book.full_actions(attacker)) if best else 0.0

    @cached_property
    def overdue(self) -> int:
        """For how many rounds it has had to get on with the fight."""
        side = [self.me, *self.allies]
        ours, theirs = self._shooting(side, self.foes), self._shooting(self.foes, side)
        return self.aims.overdue(theirs > weights.OUTSHOT * ours + _SLIGHT)

    @cached_property
    def urgency(self) -> float:
        """What it is worth to get to grips. The strongest of a side feel that first."""
        if not self.overdue:
            return 0.0
        harms = [max(self.turn_harm(f, foe) for foe in self.foes) for f in (self.me, *self.allies)]
        share = (harms[0] + 1e-6) / (max(harms) + 1e-6)
        return weights.URGENCY * self.overdue * max(0.05, min(1.0, 2 * share * share))

    def _shooting(self, side: list[Fighter], opponents: list[Fighter]) -> float:
        bests = ((fighter, self.best(fighter, other)) for fighter in side for other in opponents)
        saps = (b.sap * self.book.full_actions(f) for f, b in bests if b and b.arm.far > CLOSE)
        return sum(saps) / max(1, len(opponents))

    @cached_property
    def at_issue(self) -> float:
        """What is left to fight for: its own strength, or its enemies' if that is less."""
        return min(self.vigour(self.me)[self.me.hp_left], sum(self.vigour(f)[f.hp_left] for f in self.foes))

    @cached_property
    def point(self) -> float:
        """What it gives up by spending one of the points that buy dice and pay for spells."""
        me, scenario = self.me, self.state.scenario
        price = weights.POINT * self.at_issue
        if me.sheet.tuning.mp is Spending.FREE:
            return price / 10
        if scenario.next and me.team == scenario.party:
            price += weights.POINT_LATER * min(2, len(scenario.chain) - 1)
        return max(price, weights.POINT_IN_SPELLS * self._point_in_spells())

    def _point_in_spells(self) -> float:
        """What a point adds when it pays for an attack that is better than the free ones."""
        if not self.foes:
            return 0.0
        foe = self.foes[0]
        priced = [
            (each.sap, each.arm.points if isinstance(each.arm, Feat) else self.book.price(each.arm))
            for each in self.prospects(self.me, foe)
        ]
        free = max((sap for sap, price in priced if not price), default=0.0)
        gains = ((sap - free) / price for sap, price in priced if price > 0)
        return self.weight(foe) * max(gains, default=0.0)

"""What the difference between two states is worth. A condition counts for what it does in the ring."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from fistful.sim.bots.planner import sparring, weights
from fistful.sim.bots.planner.imagined import verbs_in
from fistful.sim.bots.planner.worth import Worth
from fistful.sim.model.state import UP, Fighter, State

T = TypeVar("T")


class Change(NamedTuple):
    gain: float
    """To the planner's side."""
    wounds: float
    """The part of that which is HP taken from enemies."""
    exposure: float
    """What the planner stands to take before its next turn, against what it did."""
    hampered: float
    """The part of the gain that the planner loses by being less fit to attack."""
    blunted: dict[str, float]
    """The share of its next turn's harm that each enemy has lost."""


class Outlook:
    def __init__(self, worth: Worth, before: State) -> None:
        self.worth, self.before = worth, before
        self._keys = {name: fighter.key() for name, fighter in before.fighters.items()}
        self._health: dict[str, float] = {}

    def change(self, after: State) -> Change:
        worth, me, gain, wounds, exposure = self.worth, self.worth.me, 0.0, 0.0, 1.0
        blunted, hampered = {}, 0.0
        for name, now in after.fighters.items():
            was, ours = self.before.fighters.get(name), now.team == me.team
            if was is None:
                gain += (2 * ours - 1) * weights.NEWCOMER * min(2.0, now.hp_left / me.hp)
                continue
            repainted = after.board is not self.before.board and now.at
            if not repainted and now.key() == self._keys[name]:
                continue
            if name not in self._health:
                self._health[name] = self._healthy(self.before, was)
            better = self._healthy(after, now) - self._health[name]
            wounds -= 0.0 if ours else better
            punch = 1.0
            if was.status is UP and now.status is UP and self._differs(was, after, now):
                fitter, exposed, punch = self._fitter(was, after, now)
                better += fitter
                if name == me.name:
                    exposure, hampered = exposed, max(0.0, -fitter)
            if not ours and was.hp_left:
                blunted[name] = 1 - punch * worth.alive(was, now.hp_left) / worth.alive(was, was.hp_left)
            better += worth.point * (worth.book.points(now) - worth.book.points(was))
            gain += better if ours else -better
        return Change(gain, wounds, exposure, hampered, blunted)

    def _sparred(
        self,
        ask: Callable[..., T],
        state: State,
        fighter: Fighter,
        partner: Fighter,
        *more: object,
    ) -> T:
        """The ring's answer, asked for once in a decision for all that play could change about a fighter."""
        changes = fighter.conditions, fighter.numbers, state.board.ground(fighter.cell).mark, *more
        impaired = fighter.key() if "impair" in verbs_in(state.mechanics) else None
        key, known = (ask, fighter.name, changes, impaired), self.worth.sparred
        if key not in known:
            known[key] = ask(state, fighter, partner)
        found: T = known[key]
        return found

    def _healthy(self, state: State, fighter: Fighter) -> float:
        """Its worth, with most of what it is going to lose or regain by itself."""
        worth = self.worth
        value = last = worth.alive(fighter, fighter.hp_left)
        if state.mechanics is not None and fighter.at and (partner := worth.opponent(fighter)):
            for share, hp_left in zip(
                weights.LATER_HP,
                self._sparred(sparring.drift, state, fighter, partner, fighter.hp_left),
                strict=False,
            ):
                then = worth.alive(fighter, hp_left)
                value, last = value + share * (then - last), then
        return value

    def _differs(self, was: Fighter, after: State, now: Fighter) -> bool:
        """Whether anything but its wounds could make it fight otherwise."""
        if after.mechanics is None:
            return False
        grounds = self.before.board.ground(was.cell), after.board.ground(now.cell)
        same = (was.conditions, was.numbers, grounds[0]) == (now.conditions, now.numbers, grounds[1])
        return not same or "impair" in verbs_in(after.mechanics)

    def _fitter(self, was: Fighter, after: State, now: Fighter) -> tuple[float, float, float]:
        """What it gains by how it now fights, and what it takes and deals next round against what it did."""
        worth, acting = self.worth, was.name == self.worth.me.name == self.before.active
        partner = worth.opponent(was)
        if partner is None:
            return 0.0, 1.0, 1.0
        value = 0.0
        if acting and now.numbers != was.numbers:  # what it spends is there to be spent
            had, now = dict(was.numbers), now.copy()
            value -= weights.TOKEN * sum(amount < had[name] for name, amount in now.numbers)
            now.numbers = tuple((name, max(amount, had[name])) for name, amount in now.numbers)
        old, new = (
            self._sparred(sparring.form, *each, partner) for each in ((self.before, was), (after, now))
        )
        if old == new:
            return value, 1.0, 1.0
        vigour = worth.vigour(now)[now.hp_left]
        hitting, hit = worth.weight(partner) * vigour, worth.weight(now) * min(1.0, 2 * vigour)
        for turn, (then, later) in enumerate(zip(old, new, strict=True)):
            share = weights.LATER_TURNS[turn]
            value += share * hitting * worth.busy(now, partner, turn) * _rise(then.dealt, later.dealt)
            if turn or not acting:
                value -= share * hit * worth.busy(partner, now, turn) * _rise(then.taken, later.taken)
        return value, _ratio(old[0].taken, new[0].taken), _ratio(old[0].dealt, new[0].dealt)


def _ratio(before: float, after: float) -> float:
    return max(0.0, min(3.0, (after + 0.01) / (max(0.0, before) + 0.01)))


def _rise(before: float, after: float) -> float:
    """No turn can take more than all of a target."""
    return after / (1 + abs(after) / 2) - before / (1 + abs(before) / 2)

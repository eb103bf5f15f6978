"""What a command comes to, found by running the real rules over every way that its dice can fall."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.imagined import WAYS, futures
from fistful.sim.bots.planner.outlook import Outlook
from fistful.sim.bots.planner.worth import Worth
from fistful.sim.engine.forecasts import against_one, glance
from fistful.sim.engine.loop import refusal
from fistful.sim.mechanics.definitions import Action
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.sheet import Spending
from fistful.sim.model.state import UP, AnyState, BaseFighter
from fistful.sim.rules import aims
from fistful.sim.rules.outcomes import Branch

CAUGHT = 6
"""The most fighters in an area for whom it works the odds out. The planner's own side comes first."""


class Result(NamedTuple):
    gain: float
    """Of the command itself."""
    wounds: float
    """The part of that which is HP taken from enemies."""
    then: float
    """What plain attacks could add with the actions that it leaves."""
    exposure: float
    blunted: dict[str, float]
    likeliest: AnyState
    ways: int


def tried(worth: Worth, state: AnyState, command: Command) -> Result | None:
    """None if the command is refused, or spends what the fighter's tuning forbids."""
    if refusal(state, command):
        return None
    me, outlook = state.fighters[worth.me.name], Outlook(worth, state)
    parts = list(_parts(state, me, command))
    spent = parts[0][0].state.fighters[me.name]
    if me.sheet.tuning.mp is Spending.NEVER and spent.resource("mp") < me.resource("mp"):
        return None
    paid = worth.point * (worth.book.points(me) - worth.book.points(spent))
    gain, wounds, exposure, then = paid * (len(parts) - 1), 0.0, 0.0, 0.0
    sequel = _Sequel(worth, state, getattr(command, "target", ""))
    blunted: dict[str, float] = defaultdict(float)
    for branches in parts:
        for chance, after, _ in branches:
            change = outlook.change(after)
            gain, wounds = gain + chance * change.gain, wounds + chance * change.wounds
            exposure += chance * change.exposure / len(parts)
            for name, share in change.blunted.items():
                blunted[name] += chance * share
            if follow_up := sequel.after(after):
                foe, harm = follow_up
                then += chance * harm / len(parts)
                blunted[foe.name] += chance * harm / len(parts) / worth.alive(foe, foe.hp_left)
    if isinstance(command, Act):
        gain -= _kept_back(worth, state.mechanics.actions[command.using])
    return Result(gain, wounds, then, exposure, blunted, parts[0][0].state, sum(map(len, parts)))


def _parts(state: AnyState, me: BaseFighter, command: Command) -> Iterator[list[Branch]]:
    """The ways that it can go. Each exchange of an area is followed apart, since together they multiply."""
    planned = aims.plan(state, me, command) if isinstance(command, Act) else None
    if planned is None or len(planned.deed.targets) < 2:
        yield futures(state, command)
        return
    targets = sorted(planned.deed.targets, key=lambda name: state.fighters[name].team != me.team)
    for name in targets[:CAUGHT]:
        yield glance(state, against_one(state, planned, name), WAYS // 2).branches


def _kept_back(worth: Worth, action: Action) -> float:
    """What a use of a limited action might be worth later in the fight."""
    left = aims.uses_left(worth.me, action)
    share = weights.LAST_USE / left if left else 0.0
    return worth.at_issue * max(share, weights.COOLDOWN * min(3, action.cooldown or 0))


class _Sequel:
    """The best plain attacks with the rest of the turn, on the command's target or on the nearest."""

    def __init__(self, worth: Worth, before: AnyState, target: str) -> None:
        self.worth, self.before = worth, before
        me, distance = before.fighters[worth.me.name], before.board.distance
        foes = sorted(worth.foes, key=lambda foe: (foe.name != target, distance(me.cell, foe.cell)))
        self.foes = foes[:2]
        self._known: dict[object, float] = {}

    def after(self, state: AnyState) -> tuple[BaseFighter, float] | None:
        worth, me, found = self.worth, state.fighters[self.worth.me.name], []
        actions = worth.book.actions(me) if me.status is UP else 0
        for was in self.foes if actions else ():
            foe = state.fighters[was.name]
            if foe.status is not UP:
                continue
            key = foe.name, foe.at, foe.conditions, me.at, me.conditions, me.numbers, actions
            if key not in self._known:
                self._known[key] = self._volley(state, me, foe, was, actions)
            found.append(
                (was, self._known[key] * worth.alive(was, foe.hp_left) / worth.alive(was, was.hp_left))
            )
        return max(found, key=lambda pair: pair[1], default=None)

    def _volley(
        self, state: AnyState, me: BaseFighter, foe: BaseFighter, was: BaseFighter, actions: int
    ) -> float:
        """Against the foe with its new conditions and its old wounds."""
        foe, after = was.copy(), foe
        foe.at, foe.conditions, foe.numbers = after.at, after.conditions, after.numbers
        gap = state.board.distance(me.cell, foe.cell) - me.movement
        usable = (
            p for p in self.worth.book.prospects(state, me, foe) if gap <= p.arm.far and p.arm.ap <= actions
        )
        return max((self.worth.volley(me, foe, each, actions) for each in usable), default=0.0)

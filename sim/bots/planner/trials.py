"""What a command comes to, found by running the real rules over every way that its dice can fall."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.imagined import WAYS, effort, futures, ways_of
from fistful.sim.bots.planner.outlook import Outlook
from fistful.sim.bots.planner.worth import Worth
from fistful.sim.engine.forecasts import against_one
from fistful.sim.engine.loop import refusal
from fistful.sim.mechanics.definitions import Action
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.sheet import Spending
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules import aims
from fistful.sim.rules.outcomes import Branch
from fistful.sim.rules.playbook import Arm

CAUGHT = 6
"""The most fighters in an area for whom it works the odds out. The planner's own side comes first."""


class Sequel(NamedTuple):
    """Plain attacks that could follow a command, from the same cell."""

    harm: float
    foe: Fighter
    arm: Arm


class Result(NamedTuple):
    gain: float
    """Of the command itself."""
    wounds: float
    """The part of that which is HP taken from enemies."""
    then: Sequel | None
    """What plain attacks could add with the actions that it leaves."""
    exposure: float
    blunted: dict[str, float]
    likeliest: State
    effort: int


def tried(worth: Worth, state: State, command: Command) -> Result | None:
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
    sequels, first = _Sequels(worth, state, getattr(command, "target", "")), None
    blunted: dict[str, float] = defaultdict(float)
    hampered = 0.0
    for branches in parts:
        for chance, after, _ in branches:
            change = outlook.change(after)
            gain, wounds = gain + chance * change.gain, wounds + chance * change.wounds
            hampered += chance * change.hampered
            exposure += chance * change.exposure / len(parts)
            for name, share in change.blunted.items():
                blunted[name] += chance * share
            if sequel := sequels.after(after):
                harm, foe, first = chance * sequel.harm / len(parts), sequel.foe, first or sequel
                then += harm
                blunted[foe.name] += harm / worth.alive(foe, foe.hp_left)
    if isinstance(command, Act):
        idle = state.copy()
        idle.fighters[me.name].set_resource("ap", spent.resource("ap"))
        anyway = sequels.after(idle)
        if gain <= weights.EFFORT and exposure > 0.99 and anyway and then <= anyway.harm + weights.EFFORT:
            first = None  # it does nothing for what follows
        gain -= _kept_back(worth, state.mechanics.actions[command.using])
    else:  # a weapon that must be readied again is still there to be used
        gain += max(0.0, hampered - wounds / 3)
        if wounds > 0:  # what follows a plain attack is no better than it, or would have come first
            then = min(then, max(gain, wounds) * worth.boost(me) * worth.book.actions(spent))
    return Result(
        gain,
        wounds,
        first and first._replace(harm=then),
        exposure,
        blunted,
        parts[0][0].state,
        sum(map(effort, parts)),
    )


def _parts(state: State, me: Fighter, command: Command) -> Iterator[list[Branch]]:
    """The ways that it can go. Each exchange of an area is followed apart, since together they multiply."""
    planned = aims.plan(state, me, command) if isinstance(command, Act) else None
    if planned is None or len(planned.deed.targets) < 2:
        yield futures(state, command)
        return
    targets = sorted(planned.deed.targets, key=lambda name: state.fighters[name].team != me.team)
    for name in targets[:CAUGHT]:
        yield ways_of(state, against_one(state, planned, name), WAYS // 2)


def _kept_back(worth: Worth, action: Action) -> float:
    """What a use of a limited action might be worth later in the fight."""
    left = aims.uses_left(worth.me, action)
    share = weights.LAST_USE / left if left else 0.0
    return worth.at_issue * max(share, weights.COOLDOWN * min(3, action.cooldown or 0))


class _Sequels:
    """The best plain attacks with the rest of the turn, on the command's target or on the nearest."""

    def __init__(self, worth: Worth, before: State, target: str) -> None:
        self.worth = worth
        me, distance = before.fighters[worth.me.name], before.board.distance
        self.foes = sorted(worth.foes, key=lambda foe: (foe.name != target, distance(me.cell, foe.cell)))[:2]
        self._known: dict[object, list[Sequel]] = {}

    def after(self, state: State) -> Sequel | None:
        worth, me, found = self.worth, state.fighters[self.worth.me.name], []
        actions = worth.book.actions(me) if me.status is UP else 0
        for was in self.foes if actions else ():
            foe = state.fighters[was.name]
            if foe.status is UP:
                key = foe.name, foe.at, foe.conditions, me.at, me.conditions, me.numbers, actions
                if key not in self._known:
                    self._known[key] = list(self._volleys(state, me, was, actions))
                left = worth.alive(was, foe.hp_left) / worth.alive(was, was.hp_left)
                found += [each._replace(harm=each.harm * left) for each in self._known[key]]
        return max(found, key=lambda each: each.harm, default=None)

    def _volleys(self, state: State, me: Fighter, was: Fighter, actions: int) -> Iterator[Sequel]:
        """Against the foe with its new conditions and its old wounds."""
        foe, now = was.copy(), state.fighters[was.name]
        foe.at, foe.conditions, foe.numbers = now.at, now.conditions, now.numbers
        for each in self.worth.book.prospects(state, me, foe):
            if each.arm.ap <= actions and state.board.reaches(me.cell, foe.cell, each.arm.near, each.arm.far):
                yield Sequel(self.worth.volley(me, foe, each, actions), was, each.arm)

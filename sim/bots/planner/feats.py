"""A designer's own actions as ways to attack, measured in the ring."""

from collections.abc import Iterator
from typing import NamedTuple

from fistful.sim.bots.planner.imagined import futures, verbs_of
from fistful.sim.bots.planner.ring import LENGTH, entered, mend, remembered
from fistful.sim.engine.loop import refusal
from fistful.sim.mechanics.active_traits import actions_of
from fistful.sim.mechanics.definitions import Action, Aim, Onset
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.aims import span
from fistful.sim.rules.playbook import Prospect
from fistful.sim.rules.registry import game_of

_WAYS = 8
_AFFLICTING = 0.1
"""What it supposes a condition to be worth when a blow in the ring passes one on."""


class Feat(NamedTuple):
    """An action of the designer's own, seen as a way to attack."""

    name: str
    near: int
    far: int
    ap: int
    points: int


class Exchange(NamedTuple):
    """As in a `Prospect`, and what it costs."""

    finish: float
    sap: float
    ap: int
    points: int


def feats(state: State, attacker: Fighter, target: Fighter) -> list[Prospect]:
    """What each of its own actions that wounds without a weapon would do, if both were unhurt."""
    if not any(_wounding(state, attacker)):
        return []
    ring = entered(state, attacker, target)
    mend(ring)
    return remembered(_own_feats, ring)


def _own_feats(ring: State) -> list[Prospect]:
    return list(feats_in(ring, *ring.fighters.values()))


def _wounding(state: State, fighter: Fighter) -> Iterator[Action]:
    for action in map(state.mechanics.actions.__getitem__, actions_of(state, fighter)):
        aimed = action.area or action.target not in (Aim.SELF, Aim.ALLY)
        if aimed and action.attack is not Onset.WEAPON and "damage" in verbs_of(action):
            yield action


def feats_in(ring: State, attacker: Fighter, target: Fighter) -> Iterator[Prospect]:
    for action in _wounding(ring, attacker):
        (near, far), area = span(action, None), action.area
        burst = (area and area.burst) or 0
        aim = "" if action.target is Aim.SELF else target.name
        apart = min(far, burst + 1) if aim else 1
        act, reach = Act(attacker.name, action.name, aim), (area and (area.line or area.cone)) or far + burst
        found = exchanged(ring, attacker.name, target.name, act, apart)
        if found and found.sap > 0:
            yield Prospect(found.finish, found.sap, Feat(action.name, near, reach, found.ap, found.points))


def exchanged(ring: State, who: str, whom: str, command: Command, apart: int) -> Exchange | None:
    """What a command takes from the target less what it costs its maker in wounds, for each action."""
    ring, book = ring.copy(), game_of(ring).playbook
    attacker, target = ring.fighters[who], ring.fighters[whom]
    ring.active = who
    max(attacker, target, key=lambda each: each.at).at = (min(LENGTH, apart), 0)
    if refusal(ring, command):
        return None
    mine, theirs, finish, sap = book.vigour(ring, attacker), book.vigour(ring, target), 0.0, 0.0
    branches = futures(ring, command, _WAYS)
    for chance, after, _ in branches:
        one, other = after.fighters[who], after.fighters[whom]
        finish += chance * (1 - other.hp_left / target.hp_left + (not other.hp_left))
        sap += chance * (
            theirs[target.hp_left] - theirs[other.hp_left] - mine[attacker.hp_left] + mine[one.hp_left]
        )
        sap += chance * _AFFLICTING * (len(other.conditions) > len(target.conditions))
        sap -= chance * _AFFLICTING * (len(one.conditions) > len(attacker.conditions))
    spent = branches[0].state.fighters[who]
    ap = max(1, book.actions(attacker) - book.actions(spent))
    return Exchange(finish / ap, sap / ap, ap, book.points(attacker) - book.points(spent))

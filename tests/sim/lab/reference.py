"""Duels written in icepool straight from the rulebooks. Nothing here calls Fistful."""

from functools import cache
from typing import NamedTuple

import icepool
from icepool import d6


class Duellist(NamedTuple):
    hp: int
    attack: int
    defence: int
    damage: int
    """The weapon's damage and the wielder's strength, less the other's AV."""
    ap: int = 2

    def sheet(self, name, **more):
        attributes = {"strength": 0, "dexterity": 0, "reflexes": 0}
        skills = {"arms": self.attack, "dodge": self.defence}
        return {
            "hp": self.hp,
            "ap": self.ap,
            "attributes": attributes,
            "skills": skills,
            "weapons": [name],
        } | more

    @property
    def weapon(self):
        return {"skill": "arms", "damage": self.damage, "defence": -100}


def document(ann, bor, initiative=(2, 1)):
    """The same duel as a scenario."""
    return {
        "weapons": {"ann": ann.weapon, "bor": bor.weapon},
        "fighters": {
            "ann": ann.sheet("ann", at=[0, 0], tactic="simple", initiative=initiative[0]),
            "bor": bor.sheet("bor", at=[1, 0], tactic="simple", initiative=initiative[1]),
        },
    }


def successes(dice):
    return max(0, dice) @ (d6 >= 5)


def fistfulla6_duel(ann, bor, rounds="inf", ann_first=True, graze=False):
    """The chances that ann wins and that bor does. `ann_first` may be a die, rolled each round."""
    sides = ann, bor

    @cache
    def harm(attack, defence, base):
        def dealt(scored, stopped):
            hits = scored > stopped or (graze and scored == stopped > 0)
            return max(0, base + scored - stopped) if hits else 0

        return icepool.map(dealt, successes(attack), successes(defence))

    def blow(lost, who):
        if lost[0] >= ann.hp or lost[1] >= bor.hp:
            return lost
        me, foe = sides[who], sides[1 - who]
        attack = me.attack - 2 * (4 * lost[who] // me.hp)
        defence = foe.defence - 2 * (4 * lost[1 - who] // foe.hp)
        wounds = (harm(attack, defence, me.damage) + lost[1 - who]).clip(0, foe.hp)
        return wounds.map(lambda wound: (wound, lost[1]) if who else (lost[0], wound))

    def a_round(lost):
        def in_order(first):
            state = icepool.Die([lost])
            for who in (0, 1) if first else (1, 0):
                for _ in range(sides[who].ap):
                    state = state.map(lambda lost, who=who: blow(lost, who), star=False)
            return state

        return icepool.Die([ann_first]).map(in_order)

    end = icepool.Die([(0, 0)]).map(a_round, star=False, repeat=rounds)
    return float(end.marginals[1].probability(bor.hp)), float(end.marginals[0].probability(ann.hp))


@cache
def _rerolled(misses, rerolls, chain):
    if not misses or not rerolls:
        return icepool.Die([0])
    return d6.map(
        lambda face: (face >= 4) + _rerolled(misses - (face >= 4), rerolls - 1 + (chain and face == 6), chain)
    )


@cache
def sixtysix_check(level, chain=True):
    """The hits of a check, with -1 for a spectacular failure."""

    def hits(faces):
        if set(faces) == {1}:
            return -1
        first = sum(face >= 4 for face in faces)
        return first + _rerolled(level - first, faces.count(6), chain)

    return d6.pool(level).expand().map(hits, star=False)


def sixtysix_duel(levels, guards, hp, rounds, chain):
    """The chances that the first to act wins and that the second does, with moves of damage 1."""

    def move(state, who):
        lost, shaken = state
        if max(lost) >= hp:
            return state

        def after(rolled):
            hits, guard = max(0, rolled - shaken[who]), guards[1 - who]
            wound = min(hp, lost[1 - who] + (1 + hits - guard if rolled >= 0 and hits >= guard else 0))
            if who:
                return (wound, lost[1]), (shaken[0], rolled < 0)
            return (lost[0], wound), (rolled < 0, shaken[1])

        return sixtysix_check(levels[who], chain).map(after)

    state = icepool.Die([((0, 0), (False, False))])
    for who in (0, 1) * rounds:
        state = state.map(lambda state, who=who: move(state, who), star=False)
    lost = state.marginals[0]
    return float(lost.marginals[1].probability(hp)), float(lost.marginals[0].probability(hp))

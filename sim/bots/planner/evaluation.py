"""What a fighter is worth, and what it can do to another. A fresh and average one is worth about 1."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import inf
from statistics import fmean
from typing import NamedTuple

from attrs import evolve

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.profiles import Profile, Profiles
from fistful.sim.bots.planner.side_effects import (
    OF_THE_FIELD,
    TICKING,
    of_action,
    of_game,
    of_traits,
    reads_field,
)
from fistful.sim.bots.planner.trial_duel import Trial, TrialDuels, Way
from fistful.sim.mechanics.active_traits import outfit
from fistful.sim.mechanics.definitions import Aim, Moment, Onset, Side
from fistful.sim.mechanics.trait_index import ActiveTraits
from fistful.sim.model.commands import Act
from fistful.sim.model.gear import AttackOption
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import State
from fistful.sim.rules.aims import span
from fistful.sim.rules.enlisting import enlist
from fistful.sim.rules.game import game_of
from fistful.sim.rules.step_odds import Policy
from fistful.sim.util import limits
from fistful.sim.util.memo import Memo

MOST_PROFILES = 30_000
"""Past this many, all that is remembered of a scenario is dropped."""
_SLIGHT = 0.02


Means = tuple[int, frozenset[str]]
"""The MP that a fighter would spend, and its actions that are used up or not yet ready."""


class Worth(NamedTuple):
    total: float
    health: float
    """The part that its wounds and its numbers give."""
    guard: float = 0.0
    """The part that comes of being harder to hurt until its next turn."""
    dealt: float = 1.0
    taken: float = 1.0
    """What it would deal and take in the next round, against if it were `bare`."""


class Result(NamedTuple):
    """What a trial comes to for the side of whoever acts."""

    own: float
    """By what happens to the actor."""
    others: float
    wounds: float
    """The part of that which is health taken from enemies."""
    health: float
    """The part of both that is anyone's health."""
    exposure: float
    """What the actor stands to take before its next turn, against what it did."""
    blunted: float
    """The share of its next turn's harm that an enemy target loses."""


class Estimate(NamedTuple):
    """One attack or harmful action, as if it were in reach."""

    gain: float
    harm: float
    """What it takes from the target, whatever it costs the attacker."""
    near: int
    far: int
    ap: int
    mp: int
    way: AttackOption | Act


Score = Callable[[Trial], tuple[float, float]]
"""Gives a trial's `gain` and `harm`."""


def _life_taken(trial: Trial) -> tuple[float, float]:
    own, harm = (trial.before[n].life - sum([p * now[n].life for p, now in trial.ends]) for n in (0, 1))
    return harm - own, harm


def repeated(once: float, times: int, most: float) -> float:
    """What so many blows take in all, if each takes the same share of what is left of `most`."""
    return most * (1 - (1 - min(1.0, once / most)) ** times) if most > 0 else 0.0


def boost(mp: int) -> float:
    """What the dice that it could buy multiply a fighter's harm by."""
    return 1 + weights.BOOST * min(6, mp)


def worthwhile_dice(value: Callable[[int], float], plain: float, most: int, price: float) -> int:
    """The number of dice whose `value` most exceeds their price. It stops once each adds less, and too little."""
    best, top, last, rise = 0, plain, plain, -inf
    for dice in range(1, min(most, 8) + 1):
        now = value(dice)
        if round(now - price * dice - top, weights.PLACES) > 0:
            best, top = dice, now - price * dice
        elif now - last < price * 0.7 or now - last <= rise:
            break
        last, rise = now, now - last
    return best


class Evaluation:
    """Its answers depend only on the scenario and their arguments."""

    def __init__(self, state: State) -> None:
        self.profiles = profiles = Profiles(state)
        self.duels, game = TrialDuels(profiles), game_of(state)
        self.most_dice = min(limits.POOL_DICE // 4, game.house_rule(state.rules, game.file.bought_dice))
        self.pace, self.free_attacks = game.sprint_cells(state.rules), game.free_attacks(state.rules)
        remember = lru_cache(1 << 15)
        self.worth, self.estimates = remember(self._worth), remember(self._estimates)
        self.threats, self.attack = remember(self._threats), remember(self._attack)
        self.tried, self.moment = remember(self._tried), remember(self._moment)
        self._health, self._rates = remember(self._work_out_health), remember(self._work_out_rates)
        self._rough, self.besides = remember(self._work_out_rough), remember(self._besides)
        self.dice_to_buy = remember(self._dice_to_buy)
        self.game_reads_field = reads_field(profiles.blank, ActiveTraits(game.traits)) or bool(
            of_game(game).reads & OF_THE_FIELD
        )
        self.reads_field = remember(
            lambda one: self.game_reads_field or reads_field(profiles.blank, one.traits)
        )
        self.memo = Memo()
        """For whatever else is worked out from profiles alone."""
        roster = {}
        for sheet in state.scenario.fighters:
            likeness = sheet.team, repr(evolve(sheet, name="", team="", at=None, tactic=Tactic.PLANNER))
            if likeness not in roster:
                outfit(fighter := enlist(game, sheet, state.rules), state.mechanics)
                fighter.at = None
                roster[likeness] = profiles.of(profiles.blank, fighter).unhurt.bare
        self._roster = [roster[key] for key in sorted(roster, key=lambda key: (roster[key].model.hp, key[1]))]
        self._usual = _SLIGHT + fmean([self._rates(each)[0] for each in self._roster] or [0])

    # A fighter

    def _work_out_rates(self, profile: Profile) -> tuple[float, float]:
        """The share of a life that it takes and loses in a round, against its frailest and toughest enemies."""
        foes = [each for each in self._roster if each.facts.team != profile.facts.team] or [
            profile.unhurt.bare
        ]
        foes = list(dict.fromkeys((foes[0], foes[-1])))
        dealt = fmean([self._turn(profile, foe) for foe in foes])
        return dealt, fmean([self._turn(foe, profile, target_is_stand_in=True) for foe in foes])

    def _turn(self, attacker: Profile, target: Profile, target_is_stand_in: bool = False) -> float:
        """A fighter who is slowed lands fewer blows."""
        best, sheet = 0.0, attacker.model.sheet
        slowed = 1 - min(1.3, ((attacker.speed or 0) + 1) / (sheet.speed + 1))
        for each in self._all_ways(attacker, target, (attacker.model.derived.mp, frozenset()), _life_taken):
            times = attacker.ap // each.ap * (1 - slowed * (0.4 if each.far <= 2 else 0.1))
            if isinstance(each.way, Act):
                action = attacker.table.blank.mechanics.actions[each.way.using]
                times /= 1 + (action.cooldown or 0) + (action.uses is not None)
            best = max(best, times * (each.harm if target_is_stand_in else each.gain))
        return best / (1 + best / 3)

    def _work_out_health(self, bare: Profile) -> float:
        if not bare.life:
            return 0.0
        (dealt, taken), fresh = self._rates(bare.alike), self._rates(bare.unhurt)[1]
        punch = weights.PLAIN + (1 - weights.PLAIN) * min(4.0, (dealt + _SLIGHT) / self._usual)
        guard = min(1.0, (fresh + _SLIGHT) / (taken + _SLIGHT)) ** weights.GUARD
        lasting = bare.life**weights.LIFE
        return float(punch * lasting * guard + weights.STANDING + bare.facts.stake * (1 + bare.life) / 2)

    def _worth(self, profile: Profile) -> Worth:
        bare, facts = profile.bare, profile.facts
        value = health = last = self._health(bare)
        if not profile.life:
            return Worth(0.0, 0.0)
        later = profile
        for share in weights.LATER_HP if of_traits(profile.traits, TICKING).verbs else ():
            if later.life and (tick := self.duels.duel(later.after_turns(0), TICKING, None)):
                then = sum([chance * self._health(now.bare) for chance, (now,) in tick.ends])
                value += share * (then - last)
                later = tick.ends[0][1][0].after_turns(1)
                last = self._health(later.bare)
        if not (
            facts.conditions
            or facts.gifts
            or facts.bonuses
            or facts.mark in profile.table.blank.mechanics.by_mark
        ):
            return Worth(value, health)
        unhurt, (dealt, taken) = profile.unhurt, self._rates(bare.unhurt)
        vigour = min(1.0, health / self._health(bare.unhurt))
        brief = any(profile.table.blank.mechanics.conditions[each.name].until for each in facts.conditions)
        hitting, hit = (
            [self._rates(unhurt.after_turns(turn, not n))[n] for turn in range(3)] for n in (0, 1)
        )
        shares = [
            share * (0.4 if brief and not turn else 1) for turn, share in enumerate(weights.LATER_TURNS)
        ]
        edge = sum(share * vigour * (now - dealt) for share, now in zip(shares, hitting, strict=True))
        guards = [share * health * (taken - now) for share, now in zip(shares, hit, strict=True)]
        ratios = (
            min(3.0, (now + 0.01) / (was + 0.01)) for now, was in ((hitting[0], dealt), (hit[0], taken))
        )
        return Worth(max(value + edge + sum(guards), 0.15 * value, 1e-3), health, guards[0], *ratios)

    # What one does to another

    def result(self, trial: Trial) -> Result:
        worth, (actor, *rest) = self.worth, trial.before
        was = worth(actor)
        own = others = wounds = health = exposure = blunted = 0.0
        for chance, (after, *others_after) in trial.ends:
            if after is not actor:
                had, has = dict(actor.facts.numbers), after.facts.numbers
                if has != actor.facts.numbers:  # what it spends is there to be spent
                    own -= chance * weights.TOKEN * sum(amount < had[name] for name, amount in has)
                    after = after.but(numbers=tuple((name, max(amount, had[name])) for name, amount in has))
                now = worth(after)
                own += chance * (now.total - now.guard - was.total + was.guard)
                health += chance * (now.health - was.health)
                exposure += chance * (now.taken / was.taken - 1)
            for before, after in zip(rest, others_after, strict=True):
                if after is not before:
                    old, new = worth(before), worth(after)
                    sign = chance if before.facts.team == actor.facts.team else -chance
                    others += sign * (new.total - old.total)
                    health += sign * (new.health - old.health)
                    if sign < 0 and old.health:
                        wounds += chance * (old.health - new.health)
                        blunted += (
                            chance
                            * (before is rest[0])
                            * (1 - new.dealt * new.health / old.dealt / old.health)
                        )
        return Result(own, others, wounds, health, 1 + exposure, blunted)

    def gain(self, trial: Trial) -> tuple[float, float]:
        """A weapon that must be readied again is still there to be used, so only so much of that counts."""
        found = self.result(trial)
        hurt = found.health - found.wounds
        return found.others + max(found.own, min(0.0, hurt) - max(0.0, found.others) / 3), found.others

    def _attack(
        self,
        actor: Profile,
        option: AttackOption,
        target: Profile,
        dice: int,
        in_full: bool,
        mortal: bool = False,
    ) -> float | None:
        """The gain of one attack: of its own damage, or `in_full`. None if it cannot be made."""
        duels = self.duels
        trial = (
            duels.duel(actor, option, target, dice, mortal=mortal)
            if in_full
            else duels.odds(actor, option, target, dice)
        )
        return trial and self.gain(trial)[0]

    def _tried(
        self, actor: Profile, way: Way, target: Profile | None, dice: int = 0
    ) -> tuple[Trial, Result] | None:
        return self.weighed(self.duels.duel(actor, way, target, dice))

    def weighed(self, trial: Trial | None) -> tuple[Trial, Result] | None:
        return trial and (trial, self.result(trial))

    def swing(self, trial: Trial) -> float:
        """What an exchange of two gains the attacker's side, with nothing left out."""
        worth, (one, other) = self.worth, trial.before
        sign = 1 if one.facts.team == other.facts.team else -1
        after = sum(
            [chance * (worth(now[0]).total + sign * worth(now[1]).total) for chance, now in trial.ends]
        )
        return after - worth(one).total - sign * worth(other).total

    def _besides(
        self, actor: Profile, way: AttackOption | Act, target: Profile, policy: Policy
    ) -> tuple[float, float, float]:
        """The chance of a hit, what all but an attack's own damage gains, and how much of that hangs on a hit."""
        trial = self.duels.duel(actor, way, target, policy=policy)
        if trial is None:  # it has paid all that it had
            return 0.0, 0.0, weights.PINNED / 4
        plain = self.duels.odds(actor, way, target, policy=policy) if isinstance(way, AttackOption) else None
        more = self.swing(trial) - (self.swing(plain) if plain else 0.0)
        return trial.hit, more, max(0.0, more) / (trial.hit or 1)

    def _dice_to_buy(
        self, actor: Profile, way: AttackOption | Act, target: Profile, mp: int, price: float
    ) -> int:
        if isinstance(way, Act):
            if not (plain := self.tried(actor, way, target)):
                return 0
            tries = {
                dice: self.tried(actor, way, target, dice)
                for dice in (0, 2, 4)
                if dice <= min(self.most_dice, mp - plain[0].mp)
            }
            nets = {
                dice: round(each[1].own + each[1].others - price * dice, weights.PLACES)
                for dice, each in tries.items()
                if each
            }
            return max(nets, key=nets.__getitem__, default=0)
        in_full = not self.attack(actor, way, target, 0, False) and bool(
            self.duels.side_effects(actor, way, target).verbs
        )

        def gain(dice: int) -> float:
            return self.attack(actor, way, target, dice, in_full) or 0.0

        most = min(self.most_dice, mp - way.mp)
        return worthwhile_dice(gain, gain(0), most, price) or (max(0, most) if gain(0) <= 0 else 0)

    def _moment(self, bearer: Profile, moments: tuple[Moment, ...], neighbour: Profile | None) -> float:
        """What some moments of a fighter gain it, or gain someone who stands beside it."""
        trial = self.duels.duel(bearer, moments, neighbour)
        assert trial
        return (
            sum([p * self.worth(now[-1]).total for p, now in trial.ends]) - self.worth(trial.before[-1]).total
        )

    def _work_out_rough(
        self, actor: Profile, way: AttackOption | Act, target: Profile, score: Score
    ) -> tuple[Trial, float, float] | None:
        """What an action does between two who are unhurt, or what an attack does besides its own damage."""
        trial = self.duels.duel(actor, way, target)
        plain = self.duels.odds(actor, way, target) if isinstance(way, AttackOption) else None
        if trial is None:
            return None
        (gain, harm), (less, lesser) = score(trial), score(plain) if plain else (0.0, 0.0)
        return trial, gain - less, harm - lesser

    def _all_ways(self, actor: Profile, target: Profile, means: Means, score: Score) -> Iterator[Estimate]:
        """Side effects are tried between the two unhurt, and then follow the chance of a hit."""
        duels, fresh, vigour = self.duels, (actor.unhurt, target.unhurt), None
        for option in actor.options:
            if (
                option.mp > means[0]
                or option.ap > actor.ap
                or not (odds := duels.odds(actor, option, target))
            ):
                continue
            gain, harm = score(odds)
            if duels.side_effects(actor, option, target).verbs and (
                more := self._rough(fresh[0], option, fresh[1], score)
            ):
                share = min(2.0, odds.hit / (more[0].hit or 1))
                gain, harm = gain + share * more[1], harm + share * more[2]
            if harm <= 0 and (
                dice := min(self.most_dice, means[0] - option.mp)
            ):  # only bought dice could hurt
                gain, harm = (each / 4 for each in score(duels.odds(actor, option, target, dice) or odds))
            if vigour is None and actor.actions and (usual := duels.odds(fresh[0], option, target)):
                vigour = odds.hit / usual.hit if usual.hit else 1.0
            if harm > 0:
                yield Estimate(gain, harm, option.near, option.far, max(1, option.ap), option.mp, option)
        for action in actor.actions:
            aimed = action.area or action.target not in (Aim.SELF, Aim.ALLY)
            if (
                not aimed
                or action.attack is Onset.WEAPON
                or action.name in means[1]
                or action.affects is Side.ALLIES
            ):
                continue
            act, area = Act(using=action.name), action.area
            found = of_action(action).verbs & {"damage", "apply", "attack", "impair"} and self._rough(
                fresh[0], act, fresh[1], score
            )
            if found and found[2] > 0 and found[0].mp <= means[0]:
                near, far = span(action, None)
                far = (area.line or area.cone or far + (area.burst or 0)) if area else far
                share = (vigour if action.rolls and vigour is not None else 1.0) * (
                    weights.CROWD if area else 1
                )
                yield Estimate(
                    share * found[1], share * found[2], near, far, max(1, found[0].ap), found[0].mp, act
                )

    def _estimates(self, actor: Profile, target: Profile, means: Means) -> tuple[Estimate, ...]:
        """The best gain for each action first."""
        found = self._all_ways(actor, target, means, self.gain)
        return tuple(sorted(found, key=lambda each: -round(each.gain / each.ap, weights.PLACES)))

    def _threats(
        self, actor: Profile, target: Profile, means: Means
    ) -> tuple[tuple[Estimate, tuple[float, ...]], ...]:
        """Its worthwhile ways that no other beats in harm, reach and speed, the best whole turn first.

        Each comes with what it takes with no actions, with one, and so on.
        """
        most, more, found = self.worth(target).total, boost(means[0]) if self.most_dice else 1.0, []
        for each in self.estimates(actor, target, means):
            times = means[0] // each.mp if each.mp > 0 else actor.ap
            if isinstance(each.way, Act) and not self.duels.side_effects(actor, each.way, target).verbs & {
                "damage"
            }:
                times = 1
            if each.gain > 0:
                found.append(
                    (
                        each,
                        tuple(
                            repeated(more * each.harm, min(times, ap // each.ap), most)
                            for ap in range(actor.ap + 1)
                        ),
                    )
                )
        kept: list[tuple[Estimate, tuple[float, ...]]] = []
        for each, harm in sorted(found, key=lambda pair: -round(pair[1][-1], weights.PLACES)):
            if not any(k.near <= each.near and k.far >= each.far and k.ap <= each.ap for k, _ in kept):
                kept.append((each, harm))
        return tuple(kept)


def evaluation_of(state: State) -> Evaluation:
    memo, key = state.scenario.memo, Evaluation
    found: Evaluation | None = memo.get(key)
    if (
        found is None
        or found.profiles.rules is not state.rules
        or len(found.profiles.known) > MOST_PROFILES * bool(Memo.SIZE)
    ):
        found = memo[key] = Evaluation(state)
    return found

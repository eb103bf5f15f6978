"""What a fighter is worth, and what it can do to another. A fresh and average one is worth about 1."""

import gc
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from math import inf
from statistics import fmean
from typing import NamedTuple

from attrs import evolve

from fistful.sim.bots.planner import side_effects, weights
from fistful.sim.bots.planner.profiles import Profile, Profiles
from fistful.sim.bots.planner.side_effects import OF_THE_FIELD, TICKING
from fistful.sim.bots.planner.trial_duel import Place, Trial, TrialDuels, Way, harms
from fistful.sim.mechanics.definitions import Moment
from fistful.sim.mechanics.traits import ActiveTraits
from fistful.sim.model.commands import Act
from fistful.sim.model.sheet import AttackOption, Sheet, Tactic
from fistful.sim.model.state import State
from fistful.sim.rules.step_odds import DEFAULTS, Policy, StepOdds
from fistful.sim.util import limits
from fistful.sim.util.memo import Memo

MOST_PROFILES = 24_000
"""Past this many, all that is remembered of a scenario is dropped."""
_SLIGHT = 0.02
Means = tuple[int, frozenset[str]]
"""The MP that a fighter would spend, and its actions that are used up or not yet ready."""
Score = Callable[[Trial], tuple[float, float]]
"""Gives a trial's `gain` and `harm`, as an `Estimate` has them."""


class Worth(NamedTuple):
    total: float
    health: float  # the part that its wounds and its numbers give
    guard: float = 0.0  # the part that comes of being harder to hurt until its next turn
    dealt: float = 1.0  # what it would deal in the next round, against if it were `bare`
    taken: float = 1.0


class TrialValue(NamedTuple):
    """What a trial comes to for the side of whoever acts."""

    own: float  # by what happens to the actor
    others: float
    wounds: float  # the part of that which is health taken from enemies
    health: float  # the part of both that is anyone's health
    exposure: float  # what the actor stands to take before its next turn, against what it did
    blunted: float  # the share of its next turn's harm that an enemy target loses


class Estimate(NamedTuple):
    """One attack or harmful action, as if it were in reach."""

    gain: float
    harm: float  # what it takes from the target, whatever it costs the attacker
    near: int
    far: int
    ap: int
    mp: int
    way: AttackOption | Act


Threats = list[tuple[Estimate, list[float]]]
"""Ways to attack, the best whole turn first. Each has what it takes with no actions, with one, and so on."""


def _life_taken(trial: Trial) -> tuple[float, float]:
    own, harm = (trial.before[n].life - sum([p * now[n].life for p, now in trial.ends]) for n in (0, 1))
    return harm - own, harm


def worthwhile_dice(value: Callable[[int], float], most: int, price: float) -> int:
    """The number of dice whose `value` most exceeds their price. It stops once they add too little."""
    best, top, rise = 0, (last := value(0)), -inf
    for dice in range(1, min(most, 8) + 1):
        if round((now := value(dice)) - price * dice - top, weights.PLACES) > 0:
            best, top = dice, now - price * dice
        elif now - last < price * 0.7 or now - last <= rise:
            break
        last, rise = now, now - last
    return best


class Evaluation:
    """Its answers depend only on the scenario, the `kinds` of fighter in it, and their arguments."""

    def __init__(self, state: State, kinds: Iterable[Sheet]) -> None:
        self.profiles = profiles = Profiles(state)
        self.duels, self._defined, game = TrialDuels(profiles), state.mechanics, state.game
        self.most_dice = min(limits.POOL_DICE // 4, game.house_rule(state.rules, game.file.bought_dice))
        self.pace, self.free_attacks = game.sprint_cells(state.rules), game.free_attacks(state.rules)
        remember = lru_cache(1 << 14)
        self.worth, self.estimates = remember(self._worth), remember(self._estimates)
        self.threats, self.attack = remember(self._threats), remember(self._attack)
        self.tried, self.moment = remember(self._tried), remember(self._moment)
        self.besides, self.dice_to_buy = remember(self._besides), remember(self._dice_to_buy)
        self.landed = lru_cache(1 << 12)(self._landed)
        self._health, self._rates = remember(self._work_out_health), remember(self._work_out_rates)
        self._after_turns = remember(lambda one, turns, attacking: one.after_turns(turns, attacking).timeless)
        self.memo = Memo()
        """For whatever else is worked out from profiles."""
        own, reads_field = side_effects.of_game(game), partial(side_effects.reads_field, profiles.blank)
        always = reads_field(ActiveTraits(game.traits)) or bool(own.reads & OF_THE_FIELD)
        self.reads_field = remember(lambda one: always or reads_field(one.traits))
        self.damage_tells_all = not (state.mechanics.by_name or always or own.verbs)
        self._roster = profiles.roster(kinds)
        self.usual = _SLIGHT + fmean([self._rates(each)[0] for each in self._roster] or [0])
        """The share of a life that a turn takes, on average."""

    def boost(self, mp: int) -> float:
        """What the dice that it could buy multiply a fighter's harm by."""
        return 1 + weights.BOOST * min(6, mp, 2 * self.most_dice)

    # A fighter

    def _work_out_rates(self, profile: Profile) -> tuple[float, float]:
        """The share of a life that it takes and loses in a round, by its frailest and toughest enemies."""
        foes = [each for each in self._roster if each.facts.team != profile.facts.team]
        foes = list(dict.fromkeys((foes[0], foes[-1]))) if foes else [profile.unhurt.bare]
        dealt = fmean([self._turn(profile, foe, 0) for foe in foes])
        return dealt, fmean([self._turn(foe, profile, 1) for foe in foes])

    def _turn(self, attacker: Profile, target: Profile, gain_or_harm: int) -> float:
        """A fighter who is slowed lands fewer blows."""
        best, slowed = 0.0, 1 - min(1.3, ((attacker.speed or 0) + 1) / (attacker.model.sheet.speed + 1))
        for each in self._ways(attacker, target, (attacker.model.mp, frozenset()), _life_taken):
            times = attacker.ap // each.ap * (1 - slowed * (0.4 if each.far <= 2 else 0.1))
            if isinstance(each.way, Act):
                action = self._defined.actions[each.way.using]
                times /= 1 + (action.cooldown or 0) + (action.uses is not None)
            best = max(best, times * each[:2][gain_or_harm])
        return best / (1 + best / 3)

    def _work_out_health(self, bare: Profile) -> float:
        if not bare.life:
            return 0.0
        (dealt, taken), fresh = self._rates(bare.alike), self._rates(bare.unhurt)[1]
        punch = weights.PLAIN + (1 - weights.PLAIN) * min(4.0, (dealt + _SLIGHT) / self.usual)
        lasting = bare.life**weights.LIFE * min(1.0, (fresh + _SLIGHT) / (taken + _SLIGHT)) ** weights.GUARD
        return float(punch * lasting + weights.STANDING + bare.facts.stake * (1 + bare.life) / 2)

    def _worth(self, profile: Profile) -> Worth:
        """Its health, most of what it will lose or regain by itself, and how it fights in its next turns."""
        if not profile.life:
            return Worth(0.0, 0.0)
        later, bare, facts = profile, profile.bare, profile.facts
        value = health = self._health(bare)
        for share in weights.LATER_HP if side_effects.of_traits(profile.traits, TICKING).verbs else ():
            if later.life and (tick := self.duels.duel(later.after_turns(0), TICKING, None)):
                then = sum([chance * self._health(now.bare) for chance, (now,) in tick.ends])
                value += share * (then - self._health(later.bare))
                later = tick.ends[0][1][0].after_turns(1)
        if not (facts.conditions or facts.gifts or facts.bonuses or facts.mark in self._defined.by_mark):
            return Worth(value, health)
        (dealt, taken), vigour = self._rates(bare.unhurt), min(1.0, health / self._health(bare.unhurt))
        deals = [self._rates(self._after_turns(profile.unhurt, turns, True))[0] for turns in range(3)]
        takes = [self._rates(self._after_turns(profile.unhurt, turns, False))[1] for turns in range(3)]
        shares = list(weights.LATER_TURNS)
        shares[0] *= 0.4 if any(self._defined.conditions[each.name].until for each in facts.conditions) else 1
        guards = [share * health * (taken - now) for share, now in zip(shares, takes, strict=True)]
        blows = [share * vigour * (now - dealt) for share, now in zip(shares, deals, strict=True)]
        value += sum(guards) + sum(blows)
        ratios = (deals[0] + 0.01) / (dealt + 0.01), (takes[0] + 0.01) / (taken + 0.01)
        return Worth(max(value, 0.1 * health), health, guards[0], *(min(3.0, each) for each in ratios))

    # What one does to another

    def result(self, trial: Trial) -> TrialValue:
        worth, (actor, *rest) = self.worth, trial.before
        was, own, others, wounds, health, exposure, blunted = worth(actor), 0.0, 0.0, 0.0, 0.0, 1.0, 0.0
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
                        left = new.dealt * new.health / (old.dealt * old.health)
                        blunted += chance * (1 - left) * (before is rest[0])
        return TrialValue(own, others, wounds, health, exposure, blunted)

    def _gain(self, trial: Trial) -> tuple[float, float]:
        """A weapon that must be readied again is still there to be used, so only so much of that counts."""
        own, others, wounds, health, *_ = self.result(trial)
        return others + max(own, min(0.0, health - wounds) - max(0.0, others) / 3), others

    def _change(self, trial: Trial, place: int) -> float:
        """The mean change in the worth of one of a trial's cast."""
        after = sum([chance * self.worth(now[place]).total for chance, now in trial.ends])
        return after - self.worth(trial.before[place]).total

    def _swing(self, trial: Trial) -> tuple[float, float]:
        """What an exchange of two gains the attacker's side, with nothing left out."""
        own, other = self._change(trial, 0), self._change(trial, 1)
        return own + other * (1 if trial.before[0].facts.team == trial.before[1].facts.team else -1), -other

    def _landed(self, odds: StepOdds, actor: Profile, target: Profile) -> tuple[float, float]:
        """The gain of the harm in some odds, and the chance of a hit."""
        trial = self.duels.landed(actor, target, harms(odds))
        return self._swing(trial)[0], trial.hit

    def _attack(
        self, actor: Profile, way: Way, target: Profile, dice: int = 0, in_full: bool = False,
        mortal: bool = False, place: Place | None = None,
    ) -> float:  # fmt: skip
        """The gain of one attack: of its own damage, or `in_full`."""
        trial = self.duels.duel(actor, way, target, dice, DEFAULTS, mortal, place) if in_full else None
        trial = trial or self.duels.odds(actor, way, target, dice)
        return self._gain(trial)[0] if trial else 0.0

    def _tried(
        self, actor: Profile, way: Way, target: Profile | None, dice: int, place: Place | None
    ) -> tuple[Trial, TrialValue] | None:
        trial = self.duels.duel(actor, way, target, dice, place=place)
        return (trial, self.result(trial)) if trial else None

    def _moment(self, bearer: Profile, moments: tuple[Moment, ...], neighbour: Profile | None) -> float:
        """What some moments of a fighter gain it, or gain someone who stands beside it."""
        trial = self.duels.duel(bearer, moments, neighbour)
        assert trial
        return self._change(trial, -1)

    def _besides(
        self, actor: Profile, way: Way, target: Profile, score: Score | None, policy: Policy = DEFAULTS
    ) -> tuple[Trial, float, float] | None:
        """The gain and the harm of all but an attack's own damage."""
        if (trial := self.duels.duel(actor, way, target, 0, policy)) is None:
            return None
        score, plain = score or self._swing, self.duels.odds(actor, way, target, 0, policy)
        (gain, harm), (less, lesser) = score(trial), score(plain) if plain else (0.0, 0.0)
        return trial, gain - less, harm - lesser

    def _dice_to_buy(
        self, actor: Profile, way: AttackOption | Act, target: Profile, mp: int, price: float
    ) -> int:
        """If only bought dice could do any harm, it buys all that it can."""
        if isinstance(way, Act):
            plain = self.tried(actor, way, target, 0, None)
            pairs = min(2, self.most_dice // 2, (mp - plain[0].mp) // 2) if plain else 0
            gain = partial(self.attack, actor, way, target)
            return 2 * worthwhile_dice(lambda pairs: gain(2 * pairs, True), pairs, 2 * price)
        most = max(0, min(self.most_dice, mp - way.mp))
        has_effects = bool(self.duels.side_effects(actor, way, target).verbs)
        in_full = has_effects and not self.attack(actor, way, target)
        dice = worthwhile_dice(lambda dice: self.attack(actor, way, target, dice, in_full), most, price)
        return dice or most * (self.attack(actor, way, target, 0, in_full) <= 0)

    def _ways(self, actor: Profile, target: Profile, means: Means, score: Score) -> Iterator[Estimate]:
        """Side effects are tried between the two unhurt, and then follow the chance of a hit."""
        duels, (mp, resting), vigour = self.duels, means, None
        fresh = actor.for_side_effects, target.for_side_effects
        for way in actor.options:
            if way.mp > mp or way.ap > actor.ap or not (odds := duels.odds(actor, way, target)):
                continue
            gain, harm = score(odds)
            has_effects = duels.side_effects(actor, way, target).verbs
            if has_effects and (more := self.besides(fresh[0], way, fresh[1], score)):
                share = min(2.0, odds.hit / (more[0].hit or 1))
                gain, harm = gain + share * more[1], harm + share * more[2]
            if harm <= 0 and (dice := min(self.most_dice, mp - way.mp)):
                gain, harm = score(duels.odds(actor, way, target, dice) or odds)
                gain, harm = weights.ALL_IN * gain, weights.ALL_IN * harm
            if vigour is None and actor.harmful_actions and (usual := duels.odds(fresh[0], way, fresh[1])):
                vigour = min(2, odds.hit / usual.hit) if usual.hit else 1.0
            if harm > 0:
                yield Estimate(gain, harm, way.near, way.far, max(1, way.ap), way.mp, way)
        for action, act, near, far in actor.harmful_actions:
            if action.name not in resting and (found := self.besides(fresh[0], act, fresh[1], score)):
                trial, gain, harm = found
                share = vigour if action.rolls and vigour is not None else 1
                share *= weights.CROWD if action.area else 1
                if harm > 0 and trial.mp <= mp and trial.ap <= actor.ap:
                    yield Estimate(share * gain, share * harm, near, far, max(1, trial.ap), trial.mp, act)

    def _estimates(self, actor: Profile, target: Profile, means: Means) -> list[Estimate]:
        """The best gain for each action first."""
        found = self._ways(actor, target, means, self._gain)
        return sorted(found, key=lambda each: -round(each.gain / each.ap, weights.PLACES))

    def _threats(self, actor: Profile, target: Profile, means: Means) -> Threats:
        """Those that no other beats in harm, reach and speed. Each blow takes a share of what is left."""
        most, found, kept = self.worth(target).total, [], Threats()
        for each in (each for each in self.estimates(actor, target, means) if each.gain > 0 and most):
            times, way = means[0] // each.mp if each.mp > 0 else actor.ap, each.way
            if isinstance(way, Act) and "damage" not in self.duels.side_effects(actor, way, target).verbs:
                times = 1
            left = 1 - min(1.0, self.boost(means[0]) * each.harm / most)
            blows = (min(times, ap // each.ap) for ap in range(actor.ap + 1))
            found.append((each, [most * (1 - left**number) for number in blows]))
        for each, harm in sorted(found, key=lambda pair: -round(pair[1][-1], weights.PLACES)):
            if not any(k.near <= each.near and k.far >= each.far and k.ap <= each.ap for k, _ in kept):
                kept.append((each, harm))
        return kept


def evaluation_of(state: State) -> Evaluation:
    """Worth is measured against those who are in the fight, so a saved position is played as it was."""
    memo, cast = state.scenario.memo, [f.sheet for f in state.fighters.values() if not f.summoner]
    last_cast, kinds, key = memo.get(evaluation_of) or (None, (), frozenset[str]())
    if cast != last_cast:
        alike = {repr(evolve(each, name="", at=None, tactic=Tactic.PLANNER)): each for each in cast}
        kinds, key = [evolve(alike[kind], at=None) for kind in sorted(alike)], frozenset(alike)
    memo[evaluation_of] = cast, kinds, key
    known: dict[frozenset[str], Evaluation] = memo.setdefault(Evaluation, {})
    if not Memo.SIZE:
        known.clear()
    elif sum([len(each.profiles.known) for each in known.values()]) > MOST_PROFILES:
        known.clear()
        gc.collect()  # an evaluation refers to itself, and a batch seldom sweeps
    if key not in known or known[key].profiles.rules is not state.rules:
        known[key] = Evaluation(state, kinds)
    return known[key]

"""The planner's choices in the middle of an attack: its defence, and whatever else the game asks."""

from collections.abc import Sequence
from functools import cached_property
from math import inf

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.evaluation import evaluation_of, worthwhile_dice
from fistful.sim.bots.planner.side_effects import SideEffects
from fistful.sim.bots.planner.situation import Unit, at_issue, mp_price, stakes_in
from fistful.sim.bots.simple import default_answer
from fistful.sim.mechanics.game_file import Refill
from fistful.sim.mechanics.program import ATTACKER, DEFENCE, LARGEST, NONE, TARGET
from fistful.sim.model.attack_events import Asked
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.answers import answer_command, answer_odds, pending_question
from fistful.sim.rules.reactions import is_reaction
from fistful.sim.rules.step_odds import DEFAULTS, Policy
from fistful.sim.rules.step_results import Offer
from fistful.sim.util.words import fold

MOST_OFFERS = 12
"""Of more options than this, such as a large number, it weighs an even spread."""


def best_answer(state: State, me: Fighter) -> Command:
    """The option that is worth most for what it costs."""
    asked: Asked = state.pending
    if me.status is not UP or not (asked.options[1:] or me.mp):
        return default_answer(asked)
    choice = _Choice(state, me)
    return choice.best_reaction() if is_reaction(asked) else choice.best()


class _Choice:
    def __init__(self, state: State, me: Fighter) -> None:
        self.state = state
        self.values = values = evaluation_of(state)
        self.question, self.context = pending_question(state)
        stakes = stakes_in(state) if state.scenario.victory else {}
        sides = self.context.fighter(ATTACKER), self.context.fighter(TARGET)
        self.units = {f.name: Unit(state, f, values, stakes.get(f.name, 0.0), False) for f in (me, *sides)}
        """The chooser first. It is a third fighter if it reacts to an attack on an ally."""
        self.me, (self.attacker, target) = self.units[me.name], (self.units[each.name] for each in sides)
        self.other = target if self.me is self.attacker else self.attacker
        self.pair = self.attacker.profile, target.profile
        option, underway = self.context.option, state.underway
        act = Act(using=underway.action) if underway else None
        self.way = way = option if option and option.gear else act
        self.effects = values.duels.side_effects(self.pair[0], way, self.pair[1]) if way else SideEffects()

    @cached_property
    def price(self) -> float:
        return mp_price(self.state, self.values, self.me, self.other) if self.me.means[0] else inf

    def best_reaction(self) -> Command:
        """By playing out the attack with it and without. If there is little in it, the trait's default."""
        units, values = self.units.values(), self.values
        cast, fighters = tuple(each.profile for each in units), [each.fighter for each in units]

        def value(offer: Offer) -> float:
            command = answer_command(self.state, offer)
            trial = values.duels.run(self.state, cast, fighters, command, fighters[0])
            result = trial and values.result(trial)
            usual = weights.TOKEN * (offer is self.question.default)
            return result.own + result.others - self._cost(offer) + usual if result else -inf

        return answer_command(self.state, max(self.question.open, key=value))

    def best(self) -> Command:
        state, me, step, offers = self.state, self.me, self.question.step, self._offers()
        buys = step.name == DEFENCE and step.side and me.means[0] and self.values.most_dice
        if not (offers[1:] or buys):
            return default_answer(state.pending)
        scores = [self._value(each, 0) for each in offers]
        costs = map(self._cost, offers)
        netted = [round(score - cost, weights.PLACES) for score, cost in zip(scores, costs, strict=True)]
        best = netted.index(max(netted))
        offer, dice = offers[best], 0
        if buys and offer.name != NONE and scores[best] < -self.price:
            most = min(self.values.most_dice, me.means[0] - offer.price.get("mp", 0))
            dice = worthwhile_dice(lambda n: self._value(offer, n) if n else scores[best], most, self.price)
        return answer_command(state, offer, dice)

    def _offers(self) -> Sequence[Offer]:
        """The default first. Where options differ only in their dice, no other that costs as much."""
        question, keys = self.question, self.question.step.keys
        others = [each for each in question.open if each is not question.default]
        by_dice = str(keys.default) == LARGEST and not any(each.then for each in keys.options.values())
        if by_dice and not (self.effects.verbs and DEFENCE in self.effects.reads):
            others = [each for each in others if each.cost != question.default.cost]
        return [question.default, *others[:: -(1 + len(others) // MOST_OFFERS)][::-1]]

    def _value(self, offer: Offer, dice: int) -> float:
        values, (attacker, target), policy = self.values, self.pair, DEFAULTS
        gain, hit = values.landed(answer_odds(self.question, self.context, offer, dice), attacker, target)
        fresh, way = (attacker.for_side_effects, target.for_side_effects), self.way
        if DEFENCE in self.effects.reads:
            policy = Policy(((self.question.step.name, offer.name),))
        if way and self.effects.verbs and (more := values.besides(fresh[0], way, fresh[1], None, policy)):
            gain += more[1] + (hit - more[0].hit) * max(0.0, more[1]) / (more[0].hit or 1)
        elif self.effects.verbs or not self.way:  # a hold, or an action for which it has paid all that it had
            gain += hit * weights.PINNED / 4
        return gain if self.me.fighter.team == self.attacker.fighter.team else -gain

    def _cost(self, offer: Offer) -> float:
        state, me, sizes, found = self.state, self.me, self.state.game.names.sizes, 0.0
        for each in offer.cost:
            if each.name == "mp":
                found += each.value * self.price
            elif each.name == "ap" and me.name in (state.active, *state.queue):
                ways = self.values.estimates(me.profile, self.other.profile, me.means)
                found += each.value * max(weights.EFFORT, ways[0].gain / ways[0].ap if ways else 0.0)
            elif (size := sizes.get(fold(each.name))) and size.refills in (Refill.TURN, Refill.ROUND):
                found += each.value * weights.EFFORT
            else:
                found += each.value * weights.LASTING_TOKEN * at_issue(state, self.values, me)
        return found

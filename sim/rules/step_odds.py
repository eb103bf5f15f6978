"""The odds runner: it carries every way that the dice can fall through the steps, and merges equal ways.

Previews, exact odds, stalemates and bots all come here. A value is kept only for as long as a later step,
a trait or the caller reads it, which is what lets ways merge.
"""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from attrs import evolve

from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.mechanics.program import DEFENCE, LARGEST, NONE, Program, Step
from fistful.sim.mechanics.traits import gear_traits
from fistful.sim.model.attack_events import Consequence, ConsequenceKind
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Term
from fistful.sim.rules.context import ROLE_OF_SIDE, AttackContext
from fistful.sim.rules.probes import OPTION, STEP_VALUE, read_still_to_act
from fistful.sim.rules.roll_odds import NEGLIGIBLE, TooManyWays, roll_odds
from fistful.sim.rules.rolls import ADDED, FACES, Roll, Shown, throw
from fistful.sim.rules.scope import DEFENCE_BOUGHT, DEFENCE_PAID, DEFENCE_WEAPON, is_owed, owed
from fistful.sim.rules.step_results import Offer, Question, answered, last_step, side_scope, step_result
from fistful.sim.util import limits
from fistful.sim.util.classes import define, frozen

QUICKLY = 40_000
"""The work that previews and bots allow for one step, before they go by sampled dice."""
PATIENTLY = 50 * QUICKLY
"""The same for someone who has asked for exact odds."""
_THROW = 40
"""The work of one throw, among those that stand in for a roll that can go too many ways."""
_CHOICE = ConsequenceKind.CHOICE
WOUNDING = (ConsequenceKind.DAMAGE, ConsequenceKind.HURT)


@define
class StepsOutcome:
    """How the steps came out. Nothing has happened to anyone yet: see `landing`."""

    hit: bool
    values: Mapping[str, Any]
    consequences: tuple[Consequence, ...]

    @property
    def damage(self) -> int:
        return sum([each.amount for each in self.consequences if each.side and each.kind in WOUNDING])


@frozen(eq=False)
class StepOdds:
    ways: tuple[tuple[StepsOutcome, float], ...]
    """Likeliest first."""
    exact: bool


@frozen(cache_hash=True)
class Policy:
    """How choices are made when nobody is asked."""

    chosen: tuple[tuple[str, str], ...] = ()
    """The option for a choice, by the choice's folded name. The others go by the game's defaults."""
    thrifty: bool = False
    """Whether a fighter who is still to act keeps its last AP, and not spend it on its largest defence."""
    every_option: bool = False
    """For a best case: every option is tried, but there is no defence if there can be none."""

    def offers(self, question: Question, context: AttackContext) -> Sequence[Offer]:
        step, default = question.step, question.default
        if self.chosen and (option := dict(self.chosen).get(step.name)) is not None:
            return (question.offer(option, context.fighter(step.side).name),)
        if self.every_option:
            undefended = [each for each in question.open if step.name == DEFENCE and each.name == NONE]
            return undefended or question.open
        if self.thrifty and default.cost and step.keys.default and step.keys.default.text == LARGEST:
            chooser, ap = side_scope(context, step.side), default.price.get("ap")
            if ap and chooser.resource("ap") == ap and chooser.read(read_still_to_act):
                return question.open[-1:]
        return (default,)


DEFAULTS = Policy()
_Kinds = frozenset[ConsequenceKind]
_Values = frozenset[tuple[str, Any]]
_Consequences = tuple[Consequence, ...]
_Way = tuple[_Values, _Consequences, bool]
"""Values, consequences, and whether it has missed."""


@define(eq=False)
class _Spread:
    """The ways so far. Equal spreads are one object, so that attacks with like dice share their work."""

    ways: Iterable[_Way]
    chances: Iterable[float]
    exact: bool

    def items(self) -> Iterable[tuple[_Way, float]]:
        return zip(self.ways, self.chances, strict=True)


@frozen(eq=False)
class _Stage:
    """A step that matters for what is wanted."""

    step: Step
    touched: frozenset[str]
    """The values that it could read or set."""
    live: frozenset[str]
    """Those that must be kept after it."""
    wanted: frozenset[str]
    kinds: _Kinds
    table: Hashable
    """For a step that only does sums on values: what its results are kept under, whoever is fighting."""


def _defines(step: Step, live: Iterable[str]) -> set[str]:
    """Those of the `live` values that it sets."""
    has_parts, is_one = step.verb in ("roll", "reroll", "ask"), step.verb in ("let", "flag", "ask")
    parts = {name for name in live if has_parts and name.startswith(f"{step.name}.")}
    return parts | {step.name}.intersection(live) if is_one else parts


def _soonest_first(steps: Sequence[Step], of_traits: frozenset[str]) -> list[Step]:
    """A value that reads only one roll moves up to it, so that ways merge before the next roll."""
    ordered: list[Step] = []
    for step in steps:
        place, is_plain = len(ordered), step.takes == (step.name,) and not (step.guards or step.when)
        is_alone = [each.name for each in steps].count(step.name) == 1 and step.name not in of_traits
        if step.verb == "let" and step.formula and is_plain and is_alone and not step.keys.at_least:
            rolls = {name.rpartition(".")[0] for name in step.formula.names}
            made = (n for n, each in enumerate(ordered, 1) if {each.name} == rolls and "roll" in each.verb)
            place = max(made, default=place)
        ordered.insert(place, step)
    return ordered


@lru_cache(maxsize=512)
def _plan(
    steps: tuple[Step, ...], wanted: frozenset[str], modified: frozenset[str], kinds: _Kinds
) -> list[tuple[_Stage, ...]]:
    """The stages in groups, each of a step and the plain sums that follow it. Only a group's end is kept."""
    kept = wanted | {DEFENCE, DEFENCE_WEAPON, DEFENCE_BOUGHT, DEFENCE_PAID}
    live, groups, following = set(kept), list[tuple[_Stage, ...]](), tuple[_Stage, ...]()
    for step in reversed(_soonest_first(steps, wanted | modified)):
        defined, reads = _defines(step, live), step.program.reads[step.place]
        spends = step.takes_bought and ConsequenceKind.BONUSES_SPENT in kinds
        if defined or spends or step.verb in ("miss", "ask") or step.verb in kinds:
            if step.rolled_by:
                kinds_of_dice = range(len(step.rolled_by.keys.kinds) or 1)
                reads |= {f"{step.name}.{part}.{n}" for n in kinds_of_dice for part in (FACES, ADDED)}
            is_plain = step.is_arithmetic and step.name not in modified
            touched = frozenset([*reads, *defined, step.name, *(() if is_plain else kept)])
            table = is_plain and (step, touched.intersection(live), touched & wanted)
            following = (_Stage(step, touched, frozenset(live), wanted, kinds, table), *following)
            if not is_plain:
                groups, following = [following, *groups], ()
            if not (step.guards or step.when or step.verb in ("reroll", "ask")):
                live -= defined - kept
            live |= reads
    return [following, *groups] if following else groups


@lru_cache(maxsize=1024)
def _thrown(roll: Roll, earlier: Shown | None, live: frozenset[str], most: int) -> dict[_Values, float]:
    readings = tuple(each for each in roll.readings if f"{roll.name}.{each}" in live)
    names, ways = [f"{roll.name}.{each}" for each in readings], roll_odds(roll, readings, earlier, most)
    return {frozenset(zip(names, way, strict=True)): chance for way, chance in ways.items()}


def _samples(roll: Roll, most: int) -> int:
    """Fewer for a great many dice, or for dice that nearly always go on."""
    dice = 1
    for pool in roll.pools:
        going_on = pool.die.explode.union(pool.die.roll_on, roll.retry[0] if roll.retry else ())
        dice += pool.dice * (limits.EXPLOSIONS if 2 * len(going_on) > len(pool.die.faces) else 1)
    return max(5, min(most, 100 * most // dice))


class _Advance:
    """Takes every way through one step. Ways that agree in all that the step touches share its work."""

    def __init__(self, stage: _Stage, policy: Policy, most: int, context: AttackContext) -> None:
        self._stage, self._policy, self._most, self._context = stage, policy, most, context
        self._samples = most // _THROW
        self._ways: dict[_Way, float] = defaultdict(float)

    def exactly(self, spread: _Spread) -> Mapping[_Way, float]:
        """Once some dice have been sampled, this is worth only a little work."""
        work, most = 0, self._most if spread.exact else 0 if self._stage.step.rolled_by else 5 * self._samples
        ways, shared, table = self._ways, self._context.state.scenario.traced.shared, self._stage.table
        known = (shared.get(table) or shared.keep(table, {})) if table else {}
        seen, carried, wanted = self._sorted(spread)
        for (values, earlier, _), chance in self._still_going(spread):
            touched = values & seen
            onward = known.get(touched) or known.setdefault(touched, list(self._onward(touched, most)))
            if (work := work + len(onward)) > most or len(ways) > limits.OUTCOMES:
                raise TooManyWays(most)
            for (more, later, missed), share in onward:
                if (both := chance * share) > NEGLIGIBLE * 1e-4:
                    ways[values & (wanted if missed else carried) | more, earlier + later, missed] += both
        return ways

    def by_samples(self, spread: _Spread) -> Mapping[_Way, float]:
        """Each way gets its share of the throws. The dice are fixed, so the answer is always the same."""
        dice, due = Dice(self._stage.step.place), 0.5
        for (before, earlier, _), chance in self._still_going(spread):
            for values, later, roll, missed, share in self._results(before):
                samples = _samples(roll, self._samples) if roll else self._samples
                throws, due = divmod(due + chance * share * samples, 1)
                for _ in range(int(throws)):
                    after = dict(values)
                    if roll:
                        throw(dice, "", roll, after, False)
                    self._ways[self._kept(after.items(), missed), earlier + later, missed] += 1 / samples
        whole = sum(self._ways.values())
        return {way: chance / whole for way, chance in self._ways.items()}

    def _still_going(self, spread: _Spread) -> Iterator[tuple[_Way, float]]:
        for way, chance in spread.items():
            if way[2]:
                self._ways[way] += chance
            else:
                yield way, chance

    def _sorted(self, spread: _Spread) -> tuple[_Values, _Values, _Values]:
        """The values that the step touches, the others that go on, and the others that outlast a miss."""
        pairs = frozenset[Any]().union(*[way[0] for way in spread.ways])
        touched = frozenset([each for each in pairs if each[0] in self._stage.touched or is_owed(each[0])])
        return touched, self._kept(pairs - touched, False), self._kept(pairs - touched, True)

    def _onward(self, touched: _Values, most: int) -> Iterator[tuple[_Way, float]]:
        """Every way that the step can go from these values."""
        for values, later, roll, missed, share in self._results(touched):
            if roll is None:
                yield (self._kept(values.items(), missed), later, missed), share
                continue
            thrown = _thrown(roll, roll.earlier(values) if roll.again else None, self._stage.live, most)
            replaced = dict(next(iter(thrown)))  # by a reroll
            kept = self._kept([pair for pair in values.items() if pair[0] not in replaced], False)
            yield from (((kept | shown, later, False), share * chance) for shown, chance in thrown.items())

    def _results(self, touched: _Values) -> Iterator[tuple[Any, _Consequences, Roll | None, bool, float]]:
        """For each option that is taken: the values, the consequences, the roll, a miss, and its share."""
        context, step = self._context, self._stage.step
        before = context.values = dict(touched)
        results = [step_result(step, context)]
        if question := results[0].question:
            results = [answered(step, offer) for offer in self._policy.offers(question, context)]
        for result in results:
            values, later = {**before, **result.values}, []
            for each in result.consequences:
                self._note_cost(values, each)
                if each.kind in self._stage.kinds:
                    later.append(evolve(each, terms=()) if each.kind is ConsequenceKind.DAMAGE else each)
            yield values, tuple(later), result.roll, result.misses, 1 / len(results)

    def _note_cost(self, values: dict[str, Any], consequence: Consequence) -> None:
        """In play a cost is paid at once. Here it is noted, so that later steps read what would be left."""
        costs = consequence.terms if consequence.kind is _CHOICE else ()
        if consequence.kind is ConsequenceKind.MISHAP and consequence.amount:
            costs = (Term("ap", 1),)
        for cost in costs:
            name = owed(ROLE_OF_SIDE[consequence.side != self._context.swapped], cost.name)
            values[name] = values.get(name, 0) + cost.value

    def _kept(self, pairs: Iterable[tuple[str, Any]], missed: bool) -> _Values:
        """Those that are still to be read."""
        if missed:
            return frozenset([pair for pair in pairs if pair[0] in self._stage.wanted])
        return frozenset([pair for pair in pairs if pair[0] in self._stage.live or is_owed(pair[0])])


def _shared(context: AttackContext, ways: Mapping[_Way, float], exact: bool) -> _Spread:
    """Equal ways are one object too, since thousands of spreads are kept."""
    traced, chances = context.state.scenario.traced, array("d", ways.values())
    if len(ways) > QUICKLY // 10:
        return _Spread(tuple(ways), chances, exact)
    shared, listed = traced.shared, tuple(map(traced.parts.setdefault, ways, ways))
    key = listed, chances.tobytes(), exact
    spread: _Spread = shared.get(key) or shared.keep(key, _Spread(listed, chances, exact))
    return spread


def _advance(key: tuple[tuple[_Stage, ...], Policy, int, _Spread], context: AttackContext) -> _Spread:
    stages, policy, most, spread = key
    for stage in stages:
        try:
            ways, exact = _Advance(stage, policy, most, context).exactly(spread), spread.exact
        except TooManyWays:
            ways, exact = _Advance(stage, policy, most, context).by_samples(spread), False
        spread = _Spread(ways.keys(), ways.values(), exact)
    return _shared(context, ways, exact)


def _follow(key: tuple[Any, ...], context: AttackContext) -> StepOdds:
    program, start, end, wanted, kinds, policy, most, values, _ = key
    traced, spread = context.state.scenario.traced, _shared(context, {(values, (), False): 1.0}, True)
    for stages in _plan(program.steps[start:end], wanted, context.state.mechanics.modified, kinds):
        spread = traced.get((stages, policy, most, spread), context, _advance, (STEP_VALUE,))
    ends: dict[_Way, float] = defaultdict(float)
    for (known, consequences, missed), chance in spread.items():
        ends[frozenset(pair for pair in known if pair[0] in wanted), consequences, missed] += chance
    ways = ((StepsOutcome(not missed, dict(known), after), p) for (known, after, missed), p in ends.items())
    return StepOdds(tuple(sorted(ways, key=lambda way: -round(way[1], 14))), spread.exact)


HARM_ONLY = frozenset((*WOUNDING, ConsequenceKind.EFFECTS))


def step_odds(
    program: Program,
    context: AttackContext,
    policy: Policy = DEFAULTS,
    kinds: _Kinds = HARM_ONLY,
    start: int = 0,
    most: int = QUICKLY,
) -> StepOdds:
    """Every way that the steps can come out from `start`, with the consequences of these `kinds`."""
    context.begin_steps()
    state, values, wanted = context.state, context.values, context.reads
    assert context.traits
    if state.mechanics.reads or state.rules.formulas.damage:
        wanted = wanted.union(*_read_by_traits(context, kinds is not HARM_ONLY))
    if _CHOICE in kinds:
        wanted |= {DEFENCE, DEFENCE_WEAPON}
    if program.effects_read and ConsequenceKind.EFFECTS in kinds:
        wanted |= program.effects_read
    wanted = wanted and _of_the_attack(state.game.names, wanted)
    option, end = context.plain_option(), last_step(program, context)
    key = program, start, end, wanted, kinds, policy, most, frozenset(values.items()), option
    settled = (STEP_VALUE, OPTION) if option else (STEP_VALUE,)
    try:
        return state.scenario.traced.get(key, context, _follow, settled)
    finally:
        context.values = values


@lru_cache(maxsize=1024)
def _of_the_attack(names: GameNames, read: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(names.is_of_the_attack, read))


def _read_by_traits(context: AttackContext, effects_too: bool) -> Iterator[frozenset[str]]:
    assert context.traits
    state, sides = context.state, list(context.traits.values())
    if formula := state.rules.formulas.damage:
        yield formula.names
    for weapon in context.target.sheet.weapons if context.target else ():
        if weapon.traits:
            sides.append(sides[1].widened(gear_traits(state.mechanics, weapon)))
    if effects_too and (context.reads or any(each.on for each in sides)):
        sides.append(state.mechanics.latecomers)
        yield from (each.effects_read for each in sides)
    yield from (each.modifiers_read for each in sides)


def damage_odds(context: AttackContext) -> Mapping[int, float]:
    """The chance of each amount of an attack's own damage. What a hit sets off is left out."""
    amounts: dict[int, float] = defaultdict(float)
    for outcome, chance in step_odds(context.state.game.attack, context).ways:
        amounts[outcome.damage] += chance
    return amounts

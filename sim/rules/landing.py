"""What the steps decided now happens: bonuses are spent, damage is dealt, and effects and moments run."""

from collections.abc import Iterable, Iterator
from typing import Any

from fistful.sim.mechanics.definitions import Moment
from fistful.sim.mechanics.program import ATTACKER, DEFENCE, NONE, TARGET, Program
from fistful.sim.mechanics.traits import gear_traits
from fistful.sim.model.attack_events import Consequence, ConsequenceKind, Struck
from fistful.sim.model.effect_events import Contested, Hurt
from fistful.sim.model.events import BonusEnded
from fistful.sim.model.sheet import PURE, Mode
from fistful.sim.model.state import Fighter
from fistful.sim.rules import harm, scope
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.moments import EffectContext, fire, run
from fistful.sim.rules.play import Play
from fistful.sim.rules.step_odds import StepsOutcome
from fistful.sim.util.classes import define

_CHOICE, _DAMAGE, _EFFECTS = ConsequenceKind.CHOICE, ConsequenceKind.DAMAGE, ConsequenceKind.EFFECTS
_GRAPPLE = Mode.GRAPPLE


@define
class Verdict:
    """How an attack or a test went."""

    success: bool
    context: AttackContext
    """With all that the steps worked out."""
    damage: int
    mishaps: tuple[tuple[Fighter, str], ...]

    def value(self, name: str) -> int:
        found: int = self.context.values.get(name) or 0
        return found

    def as_event(self, who: str, cause: str) -> Contested:
        return Contested(who, cause, self.success, self.value("net"))


def land(play: Play, program: Program, context: AttackContext, outcome: StepsOutcome) -> Verdict:
    """Carry out the consequences in the order of their steps. An attack also says whether it hit."""
    consequences, mishaps, spent, damage = outcome.consequences, [], set(), 0
    option, target = context.option, context.target
    untold = bool(option and option.is_attack and option.mode is not _GRAPPLE)
    if target and (parry := context.values.get(scope.DEFENCE_WEAPON)):
        for weapon in target.sheet.weapons:
            if (weapon.traits or weapon.modifiers) and weapon.name == parry:
                context.wield(target, gear_traits(play.state.mechanics, weapon))
                break
    told: Consequence | None = None
    for place, each in enumerate(consequences):
        kind = each.kind
        if kind is _CHOICE:
            continue
        if kind is _DAMAGE:
            _damage(play, context, each, untold, each is told)
            untold, damage = False, damage + each.amount
        elif kind is ConsequenceKind.MISHAP:
            mishaps.append((context.fighter(each.side), each.name))
        elif kind is ConsequenceKind.BONUSES_SPENT and each.side not in spent:
            spent.add(each.side)
            spend_bonuses(play, context.fighter(each.side), each.amount)
        elif kind is ConsequenceKind.HURT:
            victim, track = context.fighter(each.side), each.name or None
            by = context.fighter(ATTACKER).name if each.side else None
            play.emit(Hurt(victim.name, each.amount, PURE, False, (), each.word, by, track))
            harm.deal(play, context.aimed_at(victim), each.amount, track=track)
        elif kind is _EFFECTS:
            if untold and outcome.hit:  # nothing that wounds may come between a hit and its own wound
                blow = next((other for other in consequences if other.kind is _DAMAGE), None)
                if blow is None or blow is next(_wounding(program, consequences[place:])):
                    untold, told = False, blow
                    play.emit(_struck(context, True, blow))
            step, bearer = program.steps[each.amount], context.fighter(each.side)
            cause, known = step.cause or context.facts["label"], context.having(damage=damage)
            run(play, step.keys.effects, EffectContext(bearer, cause, known, target or bearer))
    if untold:
        play.emit(_struck(context, outcome.hit))
    return Verdict(outcome.hit, context, damage, tuple(mishaps))


def _wounding(program: Program, consequences: Iterable[Consequence]) -> Iterator[Consequence]:
    for each in consequences:
        effects = program.steps[each.amount].keys.effects if each.kind is _EFFECTS else ()
        harmless = all(effect.verb in ("apply", "remove", "gain", "set", "say") for effect in effects)
        if each.kind in (_DAMAGE, ConsequenceKind.HURT) or not harmless:
            yield each


def _fixed_defence(context: AttackContext) -> str:
    fixed = context.state.game.attack.fixed_defences
    return next((word for name, word in fixed.items() if name in context.values), NONE)


def _struck(context: AttackContext, hit: bool, damage: Consequence | None = None) -> Struck:
    attacker, target, facts, values = context.attacker, context.target, context.facts, context.values
    assert attacker and target
    amount, terms, track = (damage.amount, damage.terms, damage.name or None) if damage else (0, (), None)
    net, nonlethal = values.get("net", 0) if hit else 0, bool(facts.get("nonlethal"))
    weapon, defence = facts["label"], values.get(DEFENCE) or _fixed_defence(context)
    return Struck(attacker.name, target.name, weapon, defence, hit, amount, net, nonlethal, terms, track)


def _damage(play: Play, context: AttackContext, damage: Consequence, is_first: bool, is_told: bool) -> None:
    facts, track = context.facts, damage.name or None
    nonlethal = bool(facts.get("nonlethal"))
    if is_first:
        play.emit(_struck(context, True, damage))
    elif not is_told:
        target, by = context.fighter(TARGET).name, context.fighter(ATTACKER).name
        play.emit(Hurt(target, damage.amount, PURE, nonlethal, damage.terms, facts["label"], by, track))
    harm.deal(play, context, damage.amount, nonlethal, track)


def spend_bonuses(play: Play, fighter: Fighter, number: int) -> None:
    """End the first few of its bonuses to the next roll. One that this roll brought comes after those."""
    bonuses = [each for each in play.state.bonuses if each.who == fighter.name and each.until is None]
    play.emit(*map(BonusEnded, bonuses[:number]))


def fire_mishaps(play: Play, verdict: Verdict, known: AttackContext | None = None) -> None:
    """Any mishap but an oddity is a fumble to a designer's traits. Those read only what is `known`."""
    for fighter, name in verdict.mishaps:
        moment = Moment.ODDITY if name == Moment.ODDITY else Moment.FUMBLE
        fire(play, fighter, moment, known)


def after_attack(play: Play, verdict: Verdict, **facts: Any) -> None:
    """The moments that end an attack: the attacker's, the target's, and the mishaps."""
    if not play.state.mechanics.moments:
        return
    known, hit = verdict.context.having(**{"damage": verdict.damage, **facts}), verdict.success
    if known.option and known.option.is_attack:
        fire(play, known.fighter(ATTACKER), Moment.HIT if hit else Moment.MISS, known)
        fire(play, known.fighter(TARGET), Moment.WAS_HIT if hit else Moment.WAS_MISSED, known)
    fire_mishaps(play, verdict, known)

"""One exchange: both rolls, and what the attack itself does. Every kind of attack goes through it."""

from fistful.sim.games.fistfulla6.blows import TESTS, Blow, attack_pool, damage, net_successes, open_pool
from fistful.sim.games.fistfulla6.commands import Defence
from fistful.sim.games.fistfulla6.defence import NO_DEFENCE, defending
from fistful.sim.games.fistfulla6.events import Grappled, HeldFast, Mode, Released, Struck
from fistful.sim.games.fistfulla6.fighter import Fighter, Play
from fistful.sim.games.fistfulla6.rolling import mishap, slip
from fistful.sim.games.fistfulla6.wounds import lets_go, wounded
from fistful.sim.model.dice import Part, Pool
from fistful.sim.model.effect_events import Contested
from fistful.sim.model.events import Event
from fistful.sim.rules import harm
from fistful.sim.rules.cases import lumped, rolled
from fistful.sim.rules.combat import Case, Verdict
from fistful.sim.util.memo import quick, reused

_GRAPPLE, _ESCAPE, _CONTEST = Mode.GRAPPLE, Mode.ESCAPE, Mode.CONTEST
_struck, _landed = reused(Struck), quick(Struck)


Sides = tuple[Fighter, Blow, int, Fighter, Defence, Pool, Case]
"""An answered attack: the attacker, its blow and bought dice; the target, its defence and pool."""


def exchange(play: Play, sides: Sides, purpose: str, *paid: Event) -> Verdict:
    """`paid` are emitted once the rolls are known to be within the limits."""
    attacker, attack, bought, target, defence, guard, case = sides
    state, dice = play.state, play.dice
    rules, plain = state.rules, state.mechanics is None
    if play.in_the_open and dice.part is Part.OWN:
        to_hit = open_pool(state, attacker, attack, case)
    else:
        to_hit = attack_pool(state, attacker, attack, target, bought, case)
    if exact := dice.exact:
        dice.foresee(attack.name, to_hit, guard, rules.success_on)
    rolls, thrust = dice.throw(attacker.name, purpose, attack.name, to_hit, rules.success_on)
    parry, stopped = None, 0
    if defence is not NO_DEFENCE:
        more, parry = dice.throw(target.name, "defence", defence, guard, rules.success_on, True)
        rolls, stopped = rolls + more, parry.successes
    play.emit(*paid, *rolls)
    net = net_successes(thrust.successes, stopped, rules, attack.mode)
    hit, margin = net is not None, thrust.successes - stopped
    if exact or not plain:
        play.spend_bonuses()
        case = defending(state, target, defence, case)
        if dice.lumps(attack.name):
            case = lumped(case, attack.name, margin if margin >= 0 else None)
        else:
            case = rolled(case, thrust.successes, margin)
    mishaps = slip(play, thrust, to_hit, hit, case) if exact or mishap(thrust.dice, thrust.ones, hit) else ()
    if parry and (exact or mishap(parry.dice, parry.ones, not hit)):
        mishaps += slip(play, parry, guard, not hit, case)
    amount = _result(play, sides, net, margin, case)
    if not (plain or attack.mode in TESTS):
        case = case | {"damage": amount}
    return Verdict(hit, case, mishaps)


def _result(play: Play, sides: Sides, net: int | None, margin: int, case: Case) -> int:
    """Emit what an attack does by itself, and give its damage."""
    attacker, attack, _, target, defence, _, _ = sides
    state, mode, amount = play.state, attack.mode, 0
    if mode is _GRAPPLE:
        play.emit(
            *(lets_go(attacker) if net is not None else ()),
            Grappled(attacker.name, target.name, net is not None),
        )
    elif mode is _ESCAPE:
        play.emit(
            HeldFast(target.name, attacker.name)
            if net is None
            else Released(target.name, attacker.name, True)
        )
    elif mode is _CONTEST:
        play.emit(Contested(attacker.name, attack.name, net is not None, margin))
    elif net is None or not attack.harms:
        hit = net is not None
        play.emit(
            _struck(attacker.name, target.name, attack.name, defence, hit, 0, net or 0, attack.nonlethal, ())
        )
    else:
        amount, terms = damage(state, attacker, attack, target, net, case)
        play.emit(
            _landed(
                attacker.name, target.name, attack.name, defence, True, amount, net, attack.nonlethal, terms
            )
        )
        if state.mechanics is not None:
            harm.deal(play, amount, attack.harms, attack.nonlethal, case)
        elif amount:
            play.emit(*wounded(target, amount, attack.nonlethal, state.rules))
    return amount

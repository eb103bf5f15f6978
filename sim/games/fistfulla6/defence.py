"""Which defences a fighter has, and their pools."""

from fistful.sim.games.fistfulla6.blows import modifier_terms, wrestling_terms
from fistful.sim.games.fistfulla6.commands import Defence
from fistful.sim.games.fistfulla6.events import Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import UNARMED, Armour, Stat, Weapon
from fistful.sim.games.fistfulla6.rolling import attribute, bought, plus, pool, skill, wounds
from fistful.sim.games.fistfulla6.rules import BlockAv, Rules
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.events import Term
from fistful.sim.model.sheet import SurpriseDefence
from fistful.sim.model.state import UP
from fistful.sim.rules.legality import bonus_terms
from fistful.sim.util.words import fold

NO_DEFENCE = Defence.NONE
NO_DICE = Pool((), 0)
_ESCAPE, _CAUGHT_OUT = Mode.ESCAPE, SurpriseDefence.NONE

AGAINST = {
    Mode.MELEE: (Defence.DODGE, Defence.BLOCK, Defence.PARRY),
    Mode.RANGED: (Defence.DODGE, Defence.BLOCK),
    Mode.SPELL: (Defence.DODGE,),
    Mode.GRAPPLE: (Defence.DODGE,),
    Mode.ESCAPE: (Defence.RESIST,),
}
_ATTACKS = {
    Mode.MELEE: "a melee attack",
    Mode.RANGED: "a ranged attack",
    Mode.SPELL: "a spell",
    Mode.GRAPPLE: "a grapple",
    Mode.ESCAPE: "an escape",
}


def _defence_pool(fighter: Fighter, rules: Rules, *terms: Term, weapon: Weapon = UNARMED) -> Pool:
    return pool(
        rules,
        attribute(fighter, Stat.REFLEXES),
        *terms,
        Term("mobility", -fighter.sheet.mobility),
        *modifier_terms(fighter, "defence", weapon.modifiers),
        wounds(fighter.penalty),
        Term("repeat", -rules.repeat_defence_penalty * fighter.defences),
    )


def dodge_pool(fighter: Fighter, rules: Rules) -> Pool:
    return _defence_pool(
        fighter, rules, skill(fighter, "dodge"), Term("encumbrance", -fighter.sheet.encumbrance)
    )


def block_pool(fighter: Fighter, rules: Rules, shield: Armour) -> Pool:
    av = fighter.derived.av if rules.block_av is BlockAv.TOTAL else shield
    return _defence_pool(fighter, rules, skill(fighter, "shield"), Term("lowest AV", min(av.edge, av.blunt)))


def parry_pool(fighter: Fighter, rules: Rules, weapon: Weapon) -> Pool:
    terms = skill(fighter, weapon.skill), Term(weapon.name, weapon.defence)
    return _defence_pool(fighter, rules, *terms, weapon=weapon)


def _size(candidate: Pool) -> int:
    return total(candidate.terms)


def _own_pool(fighter: Fighter, rules: Rules, defence: Defence) -> Pool | str:
    """A defence's pool, or why the fighter cannot use it whatever the attack."""
    sheet, both_hands = fighter.sheet, f"{fighter.name} has both hands on the {fighter.two_handed}"
    if defence is Defence.DODGE:
        return dodge_pool(fighter, rules)
    if defence is Defence.RESIST:
        return pool(rules, *wrestling_terms(fighter))
    if defence is Defence.BLOCK:
        if sheet.shield is None:
            return f"{fighter.name} has no shield to block with"
        return (
            f"{both_hands}, and cannot block"
            if fighter.two_handed
            else block_pool(fighter, rules, sheet.shield)
        )
    melee = [w for w in sheet.weapons if w.range is None and fold(w.name) != UNARMED.name]
    if not melee:
        return f"{fighter.name} has no melee weapon to parry with"
    ready = [parry_pool(fighter, rules, w) for w in melee if fighter.two_handed in (None, w.name)]
    return max(ready, key=_size) if ready else f"{both_hands}, and cannot parry"


def own_defences(fighter: Fighter, rules: Rules, mode: Mode) -> dict[Defence, Pool]:
    """The defences that its gear and wounds allow against an attack, largest first."""
    repeats = fighter.defences if rules.repeat_defence_penalty else 0
    key = ("defences", mode, fighter.penalty, fighter.ability, fighter.two_handed, repeats)
    found: dict[Defence, Pool] | None = fighter.derived.memo.get(key)
    if found is None:
        pools = ((defence, _own_pool(fighter, rules, defence)) for defence in AGAINST[mode])
        usable = [(defence, each) for defence, each in pools if isinstance(each, Pool)]
        found = dict(sorted(usable, key=lambda pair: -_size(pair[1])))
        fighter.derived.memo.keep(key, found)
    return found


def defence_cost(rules: Rules, mode: Mode) -> int:
    """Keeping a hold is not a defence, and costs nothing."""
    return 0 if mode is _ESCAPE else rules.defence_cost


def helpless(state: State, fighter: Fighter, mode: Mode) -> str | None:
    """Why the fighter can make no defence at all."""
    if fighter.status is not UP:
        return f"{fighter.name} is {fighter.status}, and cannot defend"
    if state.rules.surprise_defence is _CAUGHT_OUT and state.is_surprised(fighter):
        return f"{fighter.name} is surprised, and cannot defend"
    if not fighter.ap and defence_cost(state.rules, mode):
        return f"a defence costs 1 AP, and {fighter.name} has none"
    return None


def defences(state: State, fighter: Fighter, mode: Mode) -> dict[Defence, Pool]:
    """Its legal defences besides none, largest first."""
    return {} if helpless(state, fighter, mode) else own_defences(fighter, state.rules, mode)


def largest_pool(state: State, fighter: Fighter, mode: Mode) -> Pool:
    guard = next(iter(defences(state, fighter, mode).values()), None)
    return NO_DICE if guard is None else with_extras(state, fighter, guard, 0)


def why_not(state: State, fighter: Fighter, mode: Mode, defence: Defence) -> str:
    """The reason that a defence is not among `defences`."""
    if defence not in AGAINST[mode]:
        return f"{fighter.name} cannot {defence} {_ATTACKS[mode]}"
    return helpless(state, fighter, mode) or str(_own_pool(fighter, state.rules, defence))


def with_extras(state: State, fighter: Fighter, base: Pool, mp: int) -> Pool:
    """A pool with the fighter's named bonuses and bought dice."""
    if not mp and not state.bonuses:
        return base
    return plus(base, state.rules, (*bonus_terms(state, fighter.name), bought(mp)))

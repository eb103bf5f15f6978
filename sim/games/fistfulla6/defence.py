"""Which defences a fighter has, and their pools."""

from fistful.sim.games.fistfulla6.blows import TESTS, modifier_terms, wrestling_terms
from fistful.sim.games.fistfulla6.commands import Defence
from fistful.sim.games.fistfulla6.events import Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import UNARMED, Armour, Stat, Weapon
from fistful.sim.games.fistfulla6.rolling import (
    TEST,
    VARIANTS,
    attribute,
    bought,
    modified,
    plus,
    pool,
    skill,
    with_gear,
    wounds,
)
from fistful.sim.games.fistfulla6.rules import BlockAv, Rules
from fistful.sim.mechanics.active_traits import forbidden
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.events import Term
from fistful.sim.model.sheet import SurpriseDefence
from fistful.sim.model.state import UP
from fistful.sim.rules.combat import Case
from fistful.sim.rules.legality import bonus_terms
from fistful.sim.rules.readings import Focus, reading
from fistful.sim.rules.scope import NO_CASE, kit_in, wielding
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold

NO_DEFENCE = Defence.NONE
NO_DICE = Pool((), 0)
_CONTEST, _CAUGHT_OUT = Mode.CONTEST, SurpriseDefence.NONE

GUARDING = (
    "defence",
    "dodge",
    "block",
    "parry",
    "test",
    "rolls",
    "reflexes",
    "strength",
    "penalty",
    *VARIANTS,
)
_GUARDS = Focus(GUARDING, ("roll", "defence"), bans=True)

AGAINST = {
    Mode.MELEE: (Defence.DODGE, Defence.BLOCK, Defence.PARRY),
    Mode.RANGED: (Defence.DODGE, Defence.BLOCK),
    Mode.SPELL: (Defence.DODGE,),
    Mode.GRAPPLE: (Defence.DODGE,),
    Mode.ESCAPE: (Defence.RESIST,),
    Mode.CONTEST: (Defence.RESIST,),
}
_ATTACKS = {
    Mode.MELEE: "a melee attack",
    Mode.RANGED: "a ranged attack",
    Mode.SPELL: "a spell",
    Mode.GRAPPLE: "a grapple",
    Mode.ESCAPE: "an escape",
    Mode.CONTEST: "an opposed roll",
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


def _parrying(fighter: Fighter, in_both_hands: str | None) -> list[Weapon]:
    melee = (w for w in fighter.sheet.weapons if w.range is None and fold(w.name) != UNARMED.name)
    return [weapon for weapon in melee if in_both_hands in (None, weapon.name)]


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
    if not _parrying(fighter, None):
        return f"{fighter.name} has no melee weapon to parry with"
    ready = [parry_pool(fighter, rules, weapon) for weapon in _parrying(fighter, fighter.two_handed)]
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
    """Keeping a hold, or opposing a roll, is not a defence, and costs nothing."""
    return 0 if mode in TESTS else rules.defence_cost


def helpless(state: State, fighter: Fighter, mode: Mode) -> str | None:
    """Why the fighter can make no defence at all."""
    if mode is _CONTEST:
        return None
    if fighter.status is not UP:
        return f"{fighter.name} is {fighter.status}, and cannot defend"
    if state.rules.surprise_defence is _CAUGHT_OUT and state.is_surprised(fighter):
        return f"{fighter.name} is surprised, and cannot defend"
    if not fighter.ap and defence_cost(state.rules, mode):
        return f"a defence costs 1 AP, and {fighter.name} has none"
    return None


def _banned(state: State, fighter: Fighter, defence: Defence) -> str | None:
    bans = (
        ()
        if defence is Defence.RESIST
        else ("defend", defence.value, *["weapons"] * (defence is Defence.PARRY))
    )
    cause = forbidden(state, fighter, *bans)
    return cause and f"{fighter.name} cannot {defence} because of {cause}"


def guard(state: State, fighter: Fighter, defence: Defence, base: Pool, case: Case) -> tuple[Pool, Case]:
    """A defence's pool under the fighter's traits, and the case in which it is made."""
    if defence is Defence.RESIST:
        if opposed := case.get("_opposed"):
            return modified(
                state, fighter, pool(state.rules, opposed, wounds(fighter.penalty)), None, TEST, case
            ), case
        return modified(state, fighter, base, Stat.STRENGTH, TEST, case), case
    ways = [(base, case | {"defence": (defence.value,)})]
    if defence is Defence.PARRY and any(weapon.traits for weapon in fighter.sheet.weapons):
        ways = [
            (
                parry_pool(fighter, state.rules, weapon),
                wielding(state, ways[0][1], fighter.name, weapon.traits),
            )
            for weapon in _parrying(fighter, fighter.two_handed)
        ]
    kinds = ("defence", defence.value)
    pools = [(modified(state, fighter, own, Stat.REFLEXES, kinds, each), each) for own, each in ways]
    return max(pools, key=lambda way: _size(way[0])) if pools[1:] else pools[0]


def defences(state: State, fighter: Fighter, mode: Mode, case: Case = NO_CASE) -> dict[Defence, Pool]:
    """Its legal defences besides none, largest first."""
    if helpless(state, fighter, mode):
        return {}
    own = own_defences(fighter, state.rules, mode)
    return own if state.mechanics is None else under_traits(state, fighter, own, case)


def under_traits(state: State, fighter: Fighter, own: dict[Defence, Pool], case: Case) -> dict[Defence, Pool]:
    kit = kit_in(state, fighter, case, _GUARDS.about)
    armed = with_gear(state, fighter, kit)
    if not (armed.modifiers or kit.bans or "_opposed" in case):
        return own
    key = (*own.values(), fighter.penalty, fighter.ability, fighter.two_handed, case.get("_opposed"), *own)
    key += tuple([reading(state, fighter, each, _GUARDS, case) for each in dict.fromkeys((kit, armed))])
    found: dict[Defence, Pool] | None = fighter.derived.memo.get(key)
    if found is None:
        allowed = (each for each in Defence if each in own and not _banned(state, fighter, each))
        pools = [(defence, guard(state, fighter, defence, own[defence], case)[0]) for defence in allowed]
        found = fighter.derived.memo.keep(key, dict(sorted(pools, key=lambda pair: -_size(pair[1]))))
    return found


def largest_pool(state: State, fighter: Fighter, mode: Mode, case: Case = NO_CASE) -> Pool:
    largest = next(iter(defences(state, fighter, mode, case).values()), None)
    return NO_DICE if largest is None else with_extras(state, fighter, largest, 0)


def why_not(state: State, fighter: Fighter, mode: Mode, defence: Defence) -> str:
    """The reason that a defence is not among `defences`."""
    if defence not in AGAINST[mode]:
        return f"{fighter.name} cannot {defence} {_ATTACKS[mode]}"
    cause = helpless(state, fighter, mode) or _banned(state, fighter, defence)
    return cause or str(_own_pool(fighter, state.rules, defence))


def chosen_defence(
    state: State, defender: Fighter, mode: Mode, defence: Defence | None, mp: int = 0, case: Case = NO_CASE
) -> tuple[Defence, Pool]:
    legal = defences(state, defender, mode, case)
    defence = defence or next(iter(legal), NO_DEFENCE)
    if defence is NO_DEFENCE:
        if mp:
            raise IllegalAction(f"{defender.name} makes no defence, so there is no roll to spend MP on")
        return defence, NO_DICE
    if defence not in legal:
        raise IllegalAction(why_not(state, defender, mode, defence))
    return defence, with_extras(state, defender, legal[defence], mp)


def defending(state: State, defender: Fighter, defence: Defence, case: Case) -> Case:
    """The case once the defence is known, with the traits of a weapon that parries."""
    if state.mechanics is None or defence is Defence.RESIST:
        return case
    if defence is Defence.PARRY and any(weapon.traits for weapon in defender.sheet.weapons):
        return guard(state, defender, defence, NO_DICE, case)[1]
    return case | {"defence": (defence.value,)}


def with_extras(state: State, fighter: Fighter, base: Pool, mp: int) -> Pool:
    """A pool with the fighter's named bonuses and bought dice."""
    if not mp and not state.bonuses:
        return base
    return plus(base, state.rules, (*(bonus_terms(state, fighter.name) if state.bonuses else ()), bought(mp)))

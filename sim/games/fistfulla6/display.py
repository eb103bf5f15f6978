"""A FistFulla6 fighter, laid out for people."""

from itertools import pairwise
from typing import Any

from attrs import asdict

from fistful.sim.games.fistfulla6.blows import Blow, open_pool, spell_blows, weapon_blows
from fistful.sim.games.fistfulla6.commands import Defence
from fistful.sim.games.fistfulla6.defence import AGAINST, own_defences, under_traits
from fistful.sim.games.fistfulla6.events import Deed, Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Av, Stat
from fistful.sim.games.fistfulla6.healing import treatment_name, wait_for
from fistful.sim.games.fistfulla6.rest import recovery_pool
from fistful.sim.games.fistfulla6.rolling import attribute, penalty_now
from fistful.sim.games.fistfulla6.wounds import round_up, track_of
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.events import Term
from fistful.sim.model.views import Card, Section
from fistful.sim.rules.cases import attacking
from fistful.sim.rules.scope import NO_CASE, Scope, terms, turn_number
from fistful.sim.story.common import format_pool
from fistful.sim.util.durations import MINUTE, format_duration
from fistful.sim.util.words import count, listed


def _ability_notes(fighter: Fighter) -> list[str]:
    return [f"{stat} -{lost}" for stat, lost in fighter.ability]


def card(fighter: Fighter, state: State | None = None) -> Card:
    """With a state, its modifiers count."""
    boxes = "X" * fighter.lethal + "/" * fighter.nonlethal + "." * fighter.hp_left
    track = tuple(
        boxes[start:end] for start, end in pairwise((0, *fighter.derived.tier_starts)) if start < end
    )
    av, ap, penalty = fighter.derived.av, fighter.sheet.ap, fighter.penalty
    if state is not None and state.mechanics is not None:
        av, ap, penalty = (
            _armour(state, fighter),
            turn_number(state, fighter, "ap"),
            penalty_now(state, fighter),
        )
    facts = (
        ("HP", f"{fighter.hp_left}/{fighter.hp}"),
        ("AP", f"{fighter.ap}/{ap}"),
        ("MP", f"{fighter.mp}/{fighter.derived.mp}"),
        ("AV", f"{av.edge}e {av.blunt}b"),
    )
    notes = [
        f"-{penalty} dice" if penalty and fighter.hp_left else "",
        f"held by {listed(fighter.held_by)}" if fighter.held_by else "",
        f"holds {fighter.holding}" if fighter.holding else "",
        "two-handed" if fighter.two_handed else "",
        f"owes {fighter.ap_owed} AP" if fighter.ap_owed else "",
        *(f"{name.replace('_', ' ')}: {done} so far" for name, (done, _) in fighter.progress.items() if done),
        *_ability_notes(fighter),
    ]
    return Card(track, facts, tuple(filter(None, notes)))


def _own_pool(state: State, fighter: Fighter, attack: Blow) -> Pool:
    """An attack's dice with the weapon known, and no target."""
    case = (
        attacking(state, {"attacker": fighter}, attack.mode.value, attack.gear)
        if state.mechanics
        else NO_CASE
    )
    return open_pool(state, fighter, attack, case)


def _guards(state: State, fighter: Fighter) -> dict[Defence, Pool]:
    own = own_defences(fighter, state.rules, Mode.MELEE)
    return own if state.mechanics is None else under_traits(state, fighter, own, NO_CASE)


def _armour(state: State, fighter: Fighter) -> Av:
    if state.mechanics is None:
        return fighter.derived.av
    own = asdict(fighter.derived.av).items()
    return Av(
        **{harm: max(0, av + total(terms(state, fighter, ("av",), {"type": (harm,)}))) for harm, av in own}
    )


def _attack_row(state: State, fighter: Fighter, attack: Blow) -> tuple[str, str]:
    span = f"{attack.near}-{attack.far}" if attack.near else str(attack.far)
    uses = [
        f"damage {attack.base + total(attack.extras)} + net, {' and '.join(attack.harms)}",
        f"{'reach' if attack.mode is Mode.MELEE else 'range'} {span}",
        f"{attack.ap} AP" if attack.ap > 1 else "",
        f"{attack.mp} MP" if attack.mp else "",
        "two hands" if attack.hands > 1 else "",
    ]
    return attack.name, f"{format_pool(_own_pool(state, fighter, attack))}; {'; '.join(filter(None, uses))}"


def sections(state: State, fighter: Fighter) -> list[Section]:
    sheet, rules, av = fighter.sheet, state.rules, _armour(state, fighter)
    stats = [attribute(fighter, stat) for stat in Stat]
    if state.mechanics is not None:
        stats = [Term(term.name, Scope(state, fighter, NO_CASE).value("", term.name)) for term in stats]
    penalty = penalty_now(state, fighter)
    tiers = listed(map(str, fighter.derived.tier_starts[:3]))
    worn = f" ({listed(piece.name for piece in sheet.worn)})" if sheet.worn else ""
    ap, speed = turn_number(state, fighter, "ap"), turn_number(state, fighter, "speed")
    basics = (
        (
            "HP",
            f"{fighter.hp_left} of {fighter.hp}; tiers begin at {tiers} lost; penalty {penalty}",
        ),
        ("Turn", f"initiative {fighter.initiative}, AP {ap}, speed {speed}, MP {fighter.mp}"),
        ("AV", f"edge {av.edge}, blunt {av.blunt}{worn}"),
        ("Attributes", ", ".join(f"{term.name} {term.value}" for term in stats)),
        ("Skills", ", ".join(f"{name} {level}" for name, level in sheet.skills.items()) or "none"),
    )
    attacks = tuple(
        _attack_row(state, fighter, each)
        for each in weapon_blows(fighter, rules) + spell_blows(fighter, rules)
    )
    cures = tuple(
        (spell.name, f"heals {spell.heal} + successes; range {spell.range}; {spell.mp} MP")
        for spell in sheet.spells
        if spell.heal is not None
    )
    guards = tuple((str(name), format_pool(pool)) for name, pool in _guards(state, fighter).items())
    parts = {"Sheet": basics, "Attacks": attacks, "Healing": cures, "Defences": guards}
    return [Section(title, rows) for title, rows in parts.items() if rows]


def sheet_fields(state: State, fighter: Fighter) -> dict[str, Any]:
    av, pools = _armour(state, fighter), _guards(state, fighter)
    return {
        "hp": fighter.hp,
        "mp": fighter.mp,
        "initiative": fighter.initiative,
        "penalty": penalty_now(state, fighter),
        "av": {"edge": av.edge, "blunt": av.blunt},
        "attack": {
            attack.name: _own_pool(state, fighter, attack).dice
            for attack in weapon_blows(fighter, state.rules)
        },
        "defence": {name.value: pools[name].dice if name in pools else None for name in AGAINST[Mode.MELEE]},
    }


def downtime_notes(state: State, fighter: Fighter) -> list[str]:
    if fighter.lethal >= fighter.hp:
        return ["beyond healing"]
    if fighter.hp_left == fighter.hp and not fighter.ability:
        return ["unhurt"]
    notes = []
    for deed in (Deed.FIRST_AID, Deed.MEDICINE):
        wait = round_up(wait_for(state, fighter, deed), MINUTE) * MINUTE
        notes.append(f"{treatment_name(deed)} {f'in {format_duration(wait)}' if wait else 'available'}")
    dice = recovery_pool(state, fighter, track_of(fighter)).dice
    notes.append(f"recovers on {count(dice, 'die', 'dice')}" if dice else "cannot heal unaided")
    bonuses = {"lethal": fighter.care.lethal_bonus, "non-lethal": fighter.care.nonlethal_bonus}
    return notes + [f"+{bonus} to next {wound} recovery" for wound, bonus in bonuses.items() if bonus]

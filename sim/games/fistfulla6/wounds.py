"""The damage track, and the numbers derived from a sheet."""

from bisect import bisect_right

from fistful.sim.games.fistfulla6.events import Released, TrackSet
from fistful.sim.games.fistfulla6.fighter import Derived, Fighter
from fistful.sim.games.fistfulla6.gear import Av
from fistful.sim.games.fistfulla6.rules import HpFormula, Rules, Tiers
from fistful.sim.games.fistfulla6.sheet import Sheet
from fistful.sim.model.events import Event
from fistful.sim.model.state import UP, Status

Track = tuple[int, int]
"""Lethal and non-lethal damage."""


def round_up(numerator: int, denominator: int) -> int:
    """Every fraction in the game rounds up."""
    return -(-numerator // denominator)


def starting_hp(sheet: Sheet, rules: Rules) -> int:
    if sheet.hp is not None:
        return sheet.hp
    body, constitution = sheet.attributes.body, sheet.attributes.constitution
    return 2 * (body + constitution) if rules.hp is HpFormula.DOUBLE_SUM else body + 2 * constitution


def starting_mp(sheet: Sheet) -> int:
    stats = sheet.attributes
    return stats.intelligence + stats.charisma + stats.magic if sheet.mp is None else sheet.mp


def initiative(sheet: Sheet) -> int:
    stats = sheet.attributes
    return (
        stats.reflexes + stats.intelligence - sheet.mobility if sheet.initiative is None else sheet.initiative
    )


def armour_value(sheet: Sheet) -> Av:
    sources = (*sheet.worn, sheet.natural)
    return Av(edge=sum(source.edge for source in sources), blunt=sum(source.blunt for source in sources))


def tier_starts(hp: int, rules: Rules) -> tuple[int, ...]:
    if rules.tiers is Tiers.ROUNDED_QUARTER:
        return tuple(min(hp, tier * round_up(hp, 4)) for tier in (1, 2, 3, 4))
    return tuple(round_up(tier * hp, 4) for tier in (1, 2, 3, 4))


def wound_tier(fighter: Fighter, track: Track) -> int:
    return bisect_right(fighter.derived.tier_starts, track[0] + track[1])


def wound_penalty(fighter: Fighter, track: Track, rules: Rules) -> int:
    return wound_tier(fighter, track) * rules.wound_penalty


def status_with(hp: int, track: Track) -> Status:
    return UP if track[0] + track[1] < hp else Status.DEAD if track[0] >= hp else Status.DOWN


def marked(hp: int, track: Track, damage: int, nonlethal: bool) -> Track:
    """Non-lethal damage fills empty boxes only. Lethal damage goes on to overwrite `/`."""
    if nonlethal:
        return track[0], min(hp - track[0], track[1] + damage)
    lethal = min(hp, track[0] + damage)
    return lethal, min(track[1], hp - lethal)


def healed(track: Track, lethal: int = 0, nonlethal: int = 0) -> Track:
    return max(0, track[0] - lethal), max(0, track[1] - nonlethal)


def track_of(fighter: Fighter) -> Track:
    return fighter.lethal, fighter.nonlethal


def set_track(fighter: Fighter, track: Track, rules: Rules, before: Track | None = None) -> TrackSet:
    """The event that gives a fighter a new track. `before` is needed if this step has already changed it."""
    before = before or (fighter.lethal, fighter.nonlethal)
    off_map = fighter.status if fighter.at is None else None
    key, hp = (fighter.name, track, before, off_map), fighter.hp
    found: TrackSet | None = fighter.derived.memo.get(key)
    if found is None:
        status, was = (off_map or status_with(hp, each) for each in (track, before))
        tier, was_tier = wound_tier(fighter, track), wound_tier(fighter, before)
        penalty = wound_penalty(fighter, track, rules)
        found = TrackSet(fighter.name, hp, hp - sum(track), tier, status, was_tier, was, *track, penalty)
        fighter.derived.memo.keep(key, found)
    return found


def lets_go(fighter: Fighter) -> list[Released]:
    """The end of the hold that a fighter has, as it moves or falls."""
    return [Released(fighter.name, fighter.holding, False)] if fighter.holding else []


def wounded(fighter: Fighter, amount: int, nonlethal: bool, rules: Rules) -> list[Event]:
    marks = set_track(
        fighter, marked(fighter.hp, (fighter.lethal, fighter.nonlethal), amount, nonlethal), rules
    )
    return [marks] if marks.hp_left else [marks, *lets_go(fighter)]


def enlist(sheet: Sheet, rules: Rules, track: Track | None = None) -> Fighter:
    hp, wounds = starting_hp(sheet, rules), sheet.wounds
    lethal, nonlethal = track or (wounds.lethal, wounds.nonlethal)
    track = marked(hp, marked(hp, (0, 0), lethal, False), nonlethal, True)
    fighter = Fighter(
        name=sheet.name,
        team=sheet.team,
        sheet=sheet,
        control=sheet.control,
        status=status_with(hp, track),
        at=sheet.at,
        hp=hp,
        hp_left=hp - sum(track),
        tier=0,
        initiative=initiative(sheet),
        derived=Derived(mp=starting_mp(sheet), av=armour_value(sheet), tier_starts=tier_starts(hp, rules)),
        lethal=track[0],
        nonlethal=track[1],
        penalty=0,
        mp=max(0, starting_mp(sheet) - wounds.mp),
        ability=tuple(sorted((stat, lost) for stat, lost in wounds.ability.items() if lost)),
        ap=sheet.ap,
    )
    fighter.tier, fighter.penalty = wound_tier(fighter, track), wound_penalty(fighter, track, rules)
    return fighter

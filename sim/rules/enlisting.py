"""From a sheet to a fighter, and back."""

from attrs import evolve

from fistful.sim.mechanics.game_file import Refill, Resource, Track
from fistful.sim.mechanics.sheet_names import SheetNames
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.model.state import UP, Derived, Fighter, State, Status
from fistful.sim.rules.game import Game
from fistful.sim.rules.tracks import Wounds, healed, health, track_numbers, wounds_kill, wounds_of
from fistful.sim.util import limits
from fistful.sim.util.keys import field_names, value_at
from fistful.sim.util.words import fold

_OF_WOUNDS = ("hp_left", "tier", "penalty")


def _size(names: SheetNames, outright: int | None, formula: Formula, high: int = 4 * limits.NUMBER) -> int:
    return max(0, min(high, formula(names))) if outright is None else outright


def _derive(game: Game, sheet: Sheet, rules: Rules) -> tuple[int, int, Derived]:
    """A sheet's HP, its initiative, and its other numbers."""
    file, names, sizes = game.file, SheetNames(game.names, sheet, rules), game.names.sizes
    hp = _size(names, sheet.hp, game.first_track.size)
    tiers = (SheetNames(game.names, sheet, rules, {"tier": tier, "hp": hp}) for tier in (1, 2, 3, 4))
    others: list[Track | Resource] = [*game.other_tracks]
    others += (each for name, each in sizes.items() if name not in ("ap", "mp"))
    derived = Derived(
        ap=_size(names, sheet.ap, sizes["ap"].size, 100),
        mp=_size(names, sheet.mp, sizes["mp"].size) if game.has_mp else 0,
        av={harm: armour(names) for harm, armour in file.armour_against.items()},
        tier_starts=tuple(map(game.first_track.tier_at, tiers)),
        sizes={each.name: _size(names, None, each.size) for each in others},
    )
    return hp, file.initiative.base(names) if sheet.initiative is None else sheet.initiative, derived


def starting_wounds(game: Game, sheet: Sheet) -> Wounds:
    """As the sheet gives them, whether or not its tracks have room."""
    given, first = sheet.wounds, game.first_track
    if isinstance(given, int):
        return Wounds(given)
    others = tuple((track.name, value_at(given, fold(track.name))) for track in game.other_tracks)
    if first.nonlethal:
        return Wounds(given.lethal, given.nonlethal, others)
    return Wounds(value_at(given, fold(first.name)), 0, others)


def enlist(game: Game, sheet: Sheet, rules: Rules, wounds: Wounds | None = None) -> Fighter:
    """A fighter at the start of a fight, standing at its sheet's cell.

    Like fighters share their derived numbers, and so whatever is worked out for any of them.
    """
    likeness = repr((evolve(sheet, name="", team="", at=None), rules))
    hp, initiative, derived = game.memo.get(likeness) or game.memo.keep(likeness, _derive(game, sheet, rules))
    lethal, nonlethal, others = wounds or starting_wounds(game, sheet)
    lethal, impaired = min(hp, lethal), getattr(sheet.wounds, "ability", {})
    fighter = Fighter(
        name=sheet.name,
        team=sheet.team,
        sheet=sheet,
        derived=derived,
        control=sheet.control,
        status=UP,
        at=sheet.at,
        hp=hp,
        hp_left=hp,
        tier=0,
        initiative=initiative,
        lethal=lethal,
        nonlethal=min(hp - lethal, nonlethal),
        tracks=tuple((name, min(lost, derived.sizes[name])) for name, lost in others),
        ability=tuple(sorted((fold(name), lost) for name, lost in impaired.items() if lost)),
        ap=derived.ap,
        mp=max(0, derived.mp - getattr(sheet.wounds, "mp", 0)),
        numbers=tuple((name, size) for name, size in derived.sizes.items() if name not in game.file.tracks),
    )
    now = health(game, rules, fighter, wounds_of(fighter))
    fighter.hp_left, fighter.tier, fighter.status, fighter.penalty = now
    return fighter


def carry_over(game: Game, veteran: Fighter, sheet: Sheet, rules: Rules) -> Fighter:
    """The fighter that `sheet` gives, in the condition that `veteran` is in after the last fight."""
    wounds = wounds_of(veteran)
    names = SheetNames(game.names, veteran.sheet, rules, track_numbers(game, veteran, wounds))
    for track in game.file.tracks.values():
        if track.recovers:
            wounds = healed(game, wounds, max(0, track.recovers(names)), track.name)
    fighter = enlist(game, sheet, rules, wounds)
    fighter.ability, fighter.care, fighter.mp = veteran.ability, veteran.care, fighter.derived.mp
    for name, resource in game.names.sizes.items():
        if resource.refills is Refill.NEVER:
            name = name if name in ("ap", "mp") else resource.name
            fighter.set_resource(name, min(veteran.resource(name), fighter.resource(name)))
    return fighter


def current_sheet(game: Game, fighter: Fighter) -> Sheet:
    """The sheet that would start a fighter in its present condition."""
    sheet, spent, lost = fighter.sheet, fighter.derived.mp - fighter.mp, fighter.hp - fighter.hp_left
    if isinstance(sheet.wounds, int):
        return evolve(sheet, wounds=lost)
    now = {"lethal": fighter.lethal, "nonlethal": fighter.nonlethal, "mp": max(0, spent)}
    now |= {fold(name): boxes for name, boxes in ((game.first_track.name, lost), *fighter.tracks)}
    known = {**now, "ability": dict(fighter.ability)}
    fields = field_names(type(sheet.wounds)).items()
    wounds = evolve(sheet.wounds, **{name: known[key] for key, name in fields})
    return evolve(sheet, wounds=wounds, mp=fighter.mp if spent < 0 else sheet.mp)


def refit(state: State, fighter: Fighter, sheet: Sheet) -> Fighter:
    """The fighter with another sheet, and all else as it is."""
    slain = fighter.status is Status.DEAD and not wounds_kill(state.game)
    wounds = wounds_of(fighter)._replace(lethal=limits.RESULT) if slain else wounds_of(fighter)
    fresh, changed = enlist(state.game, sheet, state.rules, wounds), fighter.copy()
    for name in ("sheet", "derived", "hp", "initiative", "lethal", "nonlethal", "tracks", *_OF_WOUNDS):
        setattr(changed, name, getattr(fresh, name))
    changed.mp = max(0, fighter.mp + fresh.derived.mp - fighter.derived.mp)
    if not any(each.name == fighter.two_handed for each in sheet.arms):
        changed.two_handed = None
    if fighter.at and not slain:
        changed.status = fresh.status
    return changed

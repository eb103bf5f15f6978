"""Damage tracks: marking and healing them, and the tier, the penalty and the status that they come to."""

from bisect import bisect_right
from typing import NamedTuple

from fistful.sim.mechanics.game_file import WhenFull
from fistful.sim.mechanics.sheet_names import SheetNames
from fistful.sim.model.attack_events import TrackSet
from fistful.sim.model.sheet import Rules
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules.game import Game
from fistful.sim.util.words import fold


class Wounds(NamedTuple):
    """What a fighter has lost."""

    lethal: int
    nonlethal: int = 0
    others: tuple[tuple[str, int], ...] = ()


class Health(NamedTuple):
    hp_left: int
    tier: int
    status: Status
    penalty: int


def wounds_of(fighter: Fighter) -> Wounds:
    return Wounds(fighter.lethal, fighter.nonlethal, fighter.tracks)


def track_numbers(game: Game, fighter: Fighter, wounds: Wounds) -> dict[str, int]:
    """Each track's `size`, `lost` and `left`, by their names in a formula. `hp` stands for the first."""
    first = fighter.hp, wounds.lethal + wounds.nonlethal
    tracks = {"hp": first, fold(game.first_track.name): first}
    tracks |= {fold(name): (fighter.derived.sizes[name], lost) for name, lost in wounds.others}
    numbers = {"hp": fighter.hp, "hp_left": first[0] - first[1]}
    for name, (size, lost) in tracks.items():
        numbers |= {f"{name}.size": size, f"{name}.lost": lost, f"{name}.left": size - lost}
    return numbers


def health(game: Game, rules: Rules, fighter: Fighter, wounds: Wounds) -> Health:
    """What some wounds would come to on this fighter."""
    found: Health | None = fighter.derived.memo.get(wounds)
    if found is None:
        lost, sizes = wounds.lethal + wounds.nonlethal, fighter.derived.sizes
        full = [game.file.tracks[name].when_full for name, boxes in wounds.others if boxes >= sizes[name]]
        if lost >= fighter.hp:
            full.append(WhenFull.DOWN if wounds.nonlethal else game.first_track.when_full)
        status = Status.DEAD if WhenFull.DEAD in full else Status.DOWN if WhenFull.DOWN in full else UP
        tier = bisect_right(fighter.derived.tier_starts, lost)
        known = track_numbers(game, fighter, wounds) | {"tier": tier}
        penalty = game.file.penalty(SheetNames(game.names, fighter.sheet, rules, known))
        found = fighter.derived.memo.keep(wounds, Health(fighter.hp - lost, tier, status, penalty))
    return found


def is_other_track(game: Game, track: str | None) -> bool:
    return bool(track) and track != game.first_track.name


def marked(
    state: State, fighter: Fighter, wounds: Wounds, amount: int, nonlethal: bool, track: str | None
) -> Wounds:
    """The wounds after one more blow. Non-lethal damage fills only empty boxes, and lethal overwrites it."""
    game, spilt = state.game, set()
    waiting = [(track or game.first_track.name, amount)]
    while waiting:
        name, amount = waiting.pop()
        lethal, bruises, others = wounds
        if is_other_track(game, name):
            lost = dict(others)
            excess = lost[name] + amount - fighter.derived.sizes[name]
            lost[name] += amount - max(0, excess)
            wounds = Wounds(lethal, bruises, tuple(lost.items()))
        elif nonlethal:
            excess = lethal + bruises + amount - fighter.hp
            wounds = Wounds(lethal, bruises + amount - max(0, excess), others)
        else:
            excess, lethal = lethal + amount - fighter.hp, min(fighter.hp, lethal + amount)
            wounds = Wounds(lethal, min(bruises, fighter.hp - lethal), others)
        if excess > 0 and name not in spilt:  # each track overflows once, so that two cannot feed each other
            spilt.add(name)
            names = SheetNames(game.names, fighter.sheet, state.rules, {"excess": excess})
            for other, share in game.file.tracks[name].overflow.items():
                waiting.append((game.names.tracks[fold(other)].name, max(0, share(names))))
    return wounds


def lost_on(game: Game, fighter: Fighter, track: str | None = None) -> int:
    return dict(fighter.tracks)[track or ""] if is_other_track(game, track) else fighter.hp - fighter.hp_left


def healed(game: Game, wounds: Wounds, amount: int, track: str | None = None) -> Wounds:
    """Lethal damage goes first."""
    if is_other_track(game, track):
        others = tuple((name, max(0, lost - amount * (name == track))) for name, lost in wounds.others)
        return wounds._replace(others=others)
    lethal = min(amount, wounds.lethal)
    return Wounds(wounds.lethal - lethal, max(0, wounds.nonlethal - amount + lethal), wounds.others)


def standing_status(state: State, fighter: Fighter, wounds: Wounds | None = None) -> Status:
    """Its status on the map. Whoever was slain outright stays dead for as long as it has no HP."""
    now = health(state.game, state.rules, fighter, wounds or wounds_of(fighter))
    stays_dead = fighter.status is Status.DEAD and not now.hp_left and not wounds_kill(state.game)
    return Status.DEAD if stays_dead else now.status


def wounds_kill(game: Game) -> bool:
    return game.first_track.when_full is WhenFull.DEAD


def track_set(state: State, fighter: Fighter, wounds: Wounds) -> TrackSet:
    """The event that gives a fighter these wounds."""
    now, sizes = health(state.game, state.rules, fighter, wounds), fighter.derived.sizes
    status = fighter.status
    if fighter.at is not None:
        status = now.status if status is UP else standing_status(state, fighter, wounds)
    others = tuple([(name, lost, sizes[name]) for name, lost in wounds.others]) if wounds.others else ()
    return TrackSet(
        fighter.name, fighter.hp, now.hp_left, now.tier, status, fighter.tier, fighter.status,
        wounds.lethal, wounds.nonlethal, now.penalty, None, others,
    )  # fmt: skip

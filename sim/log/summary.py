"""A fight in figures: who dealt and took what, and whom the dice favoured."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import sqrt

from attrs import Factory, define, frozen

from fistful.sim.log.view.records import Sighted
from fistful.sim.model.attack_events import Struck, TrackSet
from fistful.sim.model.die import HIGHEST, HITS, LOWEST, SUM
from fistful.sim.model.effect_events import Amended, Hurt
from fistful.sim.model.events import FightBegan, FighterAdded, FighterRemoved, Rolled
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.timeline import Timeline
from fistful.sim.rules.game import Game
from fistful.sim.util.words import percent

Expectation = tuple[float, float]
_CHANGES_HP = (TrackSet, FightBegan, FighterAdded, FighterRemoved, Amended, Sighted)


def expectation(roll: Rolled, game: Game) -> Expectation | None:
    """The mean and variance of a roll's `successes`. None if they take more than its event tells."""
    return _expectation(game, roll.dice, roll.sides, roll.reading, roll.success_on)


@lru_cache(maxsize=1024)
def _expectation(game: Game, dice: int, sides: int, reading: str, success_on: int) -> Expectation | None:
    numbered = tuple(range(1, sides + 1))
    shapes = {faces or numbered for faces, size in game.dice_shapes if size in (sides, None)} or {numbered}
    if len(shapes) > 1 or reading not in (HITS, SUM, HIGHEST, LOWEST):
        return None
    faces, chances = sorted(shapes.pop(), reverse=reading == LOWEST), [1 / sides] * sides
    if reading == HITS:
        faces = [int(0 < success_on <= face) for face in faces]
    elif reading != SUM:
        chances, dice = [(n / sides) ** dice - ((n - 1) / sides) ** dice for n in numbered], min(1, dice)
    mean = sum(face * chance for face, chance in zip(faces, chances, strict=True))
    variance = sum((face - mean) ** 2 * chance for face, chance in zip(faces, chances, strict=True))
    return dice * mean, dice * variance


@define
class Totals:
    """The figures of one fighter, or of one team. Damage is not cut to the target's remaining HP."""

    team: str
    dealt: int = 0
    """To enemies."""
    friendly_fire: int = 0
    """The damage that it dealt to its own side."""
    taken: int = 0
    attacks: int = 0
    hits: int = 0
    defences: Counter[str] = Factory(Counter)
    """How many attacks it met with each defence."""
    dice: int = 0
    successes: int = 0
    expected: float = 0.0
    variance: float = 0.0

    @property
    def luck(self) -> float:
        """Successes rolled beyond those expected."""
        return self.successes - self.expected

    @property
    def deviations(self) -> float:
        """Its luck in standard deviations. About one fight in twenty lies beyond 2."""
        return self.luck / sqrt(self.variance) if self.variance else 0.0


@frozen
class Summary:
    fighters: dict[str, Totals]
    teams: dict[str, Totals]
    hp: dict[str, list[int | None]]
    """Each team's HP left after each step, without its summons. None while it is not in the fight."""

    def rows(self) -> Iterator[tuple[str, Totals, bool]]:
        """Each team and then its fighters: a name, its figures, and whether it is a team."""
        for team, totals in self.teams.items():
            yield team, totals, True
            members = {name: own for name, own in self.fighters.items() if own.team == team}
            if list(members) != [team]:
                yield from ((name, own, False) for name, own in members.items())


def _wounds(fighters: Iterable[Fighter]) -> dict[str, int]:
    return {each.name: each.hp - each.hp_left + sum(lost for _, lost in each.tracks) for each in fighters}


def summarise(timeline: Timeline, last: int | None = None) -> Summary:
    """The figures up to step `last`, by default for the whole log."""
    summary, hp_left = Summary({}, {}, {}), dict[str, int]()
    wounds = _wounds(timeline.opening.fighters.values())
    """The HP that each fighter has lost, with damage that is counted already."""

    def enrol(state: State, step: int) -> None:
        for name, fighter in state.fighters.items():
            summary.fighters[name] = summary.fighters.get(name) or Totals(fighter.team)
            summary.fighters[name].team = fighter.team
            if fighter.team not in summary.teams:
                summary.teams[fighter.team], summary.hp[fighter.team] = Totals(fighter.team), [None] * step

    def totals_of(name: str) -> tuple[Totals, ...]:
        own = summary.fighters.get(name)
        return (own, summary.teams[own.team]) if own else ()

    def count_damage(who: str, damage: int, by: str | None) -> None:
        wounds[who] = wounds.get(who, 0) + damage
        for totals in totals_of(who):
            totals.taken += damage
        for totals in totals_of(by or ""):
            if any(victim.team == totals.team for victim in totals_of(who)):
                totals.friendly_fire += damage
            else:
                totals.dealt += damage

    enrol(timeline.opening, 0)
    for step, state in timeline.walk():
        changes_hp = step.number == 0 or any(isinstance(event, _CHANGES_HP) for event in step.events)
        if changes_hp:
            enrol(state, step.number)
        for event in step.events:
            if isinstance(event, FightBegan):
                wounds = _wounds(event.fighters)
            elif isinstance(event, Rolled) and (mean_and_variance := expectation(event, state.game)):
                for totals in totals_of(event.who):
                    totals.dice += event.dice
                    totals.successes += event.successes
                    totals.expected += mean_and_variance[0]
                    totals.variance += mean_and_variance[1]
            elif isinstance(event, Struck):
                for totals in totals_of(event.who):
                    totals.attacks += 1
                    totals.hits += event.hit
                for totals in totals_of(event.target):
                    totals.defences[event.defence] += 1
                count_damage(event.target, event.damage, event.who)
            elif isinstance(event, Hurt):
                count_damage(event.who, event.damage, event.by)
            elif isinstance(event, TrackSet):  # wounds that no blow explains were set by the GM
                lost = event.hp - event.hp_left + sum(lost for _, lost, _ in event.tracks)
                count_damage(event.who, max(0, lost - wounds.get(event.who, lost)), None)
                wounds[event.who] = lost
        if changes_hp:
            wounds, hp_left = _wounds(state.fighters.values()), defaultdict(int)
            for fighter in state.fighters.values():
                hp_left[fighter.team] += 0 if fighter.summoner else fighter.hp_left
        for team, series in summary.hp.items():
            series.append(hp_left.get(team))
        if step.number == last:
            break
    return summary


HEADINGS = ("Dealt", "Taken", "Hits", "Defences", "Successes", "Expected", "Luck")


def format_dealt(totals: Totals) -> str:
    return f"{totals.dealt} (own side {totals.friendly_fire})" if totals.friendly_fire else str(totals.dealt)


def figures(totals: Totals) -> tuple[str, ...]:
    """Totals as text, a cell for each of `HEADINGS`."""
    rate = f" ({percent(totals.hits / totals.attacks)})" if totals.attacks else ""
    hits = f"{totals.hits}/{totals.attacks}{rate}"
    defences = ", ".join(f"{defence} {times}" for defence, times in totals.defences.most_common()) or "-"
    dice = str(totals.successes), f"{totals.expected:.1f}", f"{totals.luck:+z.1f}"
    return format_dealt(totals), str(totals.taken), hits, defences, *dice

"""The report of a batch, and the heading of every answer that comes from many fights."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from rich.console import Group, RenderableType

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.figures import CAUSES, amount, interval, played_by, share, subject, with_interval
from fistful.sim.lab.stats import PINNED, is_pinned, quantile
from fistful.sim.lab.tally import UNFINISHED
from fistful.tui.reports.charts import DRAW_COLOUR, TEAM_COLOURS, Bar, Histogram
from fistful.tui.reports.layout import page, table, titled, words

MOST_FIGHTERS = 60
_CHANCES = {"survival": "Survives", "dead": "Dies", "fled": "Flees", "no_dice": "Runs out of dice"}
_HARM = {
    "dealt": "Damage dealt",
    "hp_removed": "Enemy HP removed",
    "taken": "Damage taken",
    "hp_lost": "Own HP lost",
}


def heading(batches: Sequence[Batch], about: str = "") -> RenderableType:
    first, fights = batches[0], sorted(batch.fights for batch in batches)
    played = f"{fights[0]:,}" if fights[0] == fights[-1] else f"{fights[0]:,} to {fights[-1]:,}"
    played += (" fight" if fights[-1] == 1 else " fights") + (" each" if len(batches) > 1 else "")
    name, so_far = first.setup.scenario.name, "" if first.finished else " so far"
    bots = played_by(tactic for batch in batches for tactic in batch.setup.tactics)
    title = f"{name}: {about + ', ' if about else ''}{played}{so_far}, seed {first.seed}, {bots}"
    notice = first.setup.scenario.game.file.notice
    return titled(title, *([words(notice, "dim")] if notice else []))


def _results(batch: Batch) -> Iterator[RenderableType]:
    rows = []
    for team, colour in (*zip(batch.wins, cycle(TEAM_COLOURS)), (None, DRAW_COLOUR)):
        rate, fights = batch.rate(team), f"{batch.tally.wins(team):,}"
        rows.append((team or "draw", fights, share(rate.value), interval(rate), Bar(rate.value, colour)))
    yield table(("Winner", "Fights", "Rate", "95% interval", ""), rows)
    if causes := "; ".join(f"{CAUSES[cause]} in {count:,}" for cause, count in batch.draw_causes.items()):
        why = " That happens with only one team, or with `after_script: stop`."
        yield f"Draws: {causes}.{why if UNFINISHED in batch.draw_causes else ''}"
    if batch.pinned:
        yield _pinned(batch)
    if batch.measures[1:] or not batch.measures[0].is_win:
        means = ((subject(m), amount(mean.value, m), interval(mean, m)) for m, mean in batch.means.items())
        yield table(("Measure", "Mean", "95% interval"), means)
    if batch.setup.scenario.next:
        stages = []
        for number, stage in enumerate(batch.stages, 1):
            reached, won = stage["reached"] / batch.fights, stage["won"] / batch.fights
            stages.append((f"{number}. {stage['name']}", share(reached), share(won), Bar(won)))
        yield table((f"How far {batch.setup.scenario.party} gets", "Reached", "Won", ""), stages)


def _pinned(batch: Batch) -> str:
    """What to measure instead of wins."""
    team, costs = batch.team, batch.costs[batch.team]
    said = f"The win rate of {team} is pinned near {round(costs.wins):.0%}, so it will hide most changes."
    if (dies := costs.anyone_dies).value > PINNED:
        said += f" Someone in it dies in {with_interval(dies)}"
        if not is_pinned(dies.value) or len(costs.deaths.keys() - {0}) > 1:
            return f"{said}: try --measure " + ("deaths." if is_pinned(dies.value) else '"deaths >= 1".')
        said += "."
    for side, each in ((team, costs), *batch.costs.items()):
        if each.hp_lost.least < each.hp_lost.most and not is_pinned(each.hp_lost.mean):
            flags = "--measure hp_lost" + f" with {side} as the --team" * (side != team)
            return f"{said} {side} loses {with_interval(each.hp_lost.estimate(0, 1))} of its HP: try {flags}."
    if len(batch.rounds) > 1:
        return f"{said} It lasts {batch.mean_rounds:.1f} rounds on average: try --measure rounds."
    return f"{said} Every fight lasted as long, and the HP lost hardly varies."


def _spread(deaths: dict[int, int]) -> str:
    """The commonest few counts of the dead."""
    fights, commonest = sum(deaths.values()), sorted(deaths, key=lambda dead: -deaths[dead])[:6]
    parts = [f"{dead}:\N{NO-BREAK SPACE}{share(deaths[dead] / fights, 0)}" for dead in sorted(commonest)]
    return "  ".join(parts + ["…"] * (len(deaths) > len(parts)))


def _costs(batch: Batch) -> Iterator[RenderableType]:
    teams = dict(islice(batch.costs.items(), MOST_FIGHTERS))
    mp = any(costs.mp_spent.nonzero for costs in teams.values())
    rows = (
        (team, costs.difficulty, share(costs.anyone_dies.value), share(costs.hp_lost.mean))
        + (share(costs.mp_spent.mean),) * mp
        for team, costs in teams.items()
    )
    yield table(("Team", "Difficulty", "Anyone dies", "HP lost", *["MP spent"] * mp), rows, left=2)
    if spreads := [(team, _spread(costs.deaths)) for team, costs in teams.items() if max(costs.deaths) > 1]:
        yield table(("Team", "How many die"), spreads, left=2)


def _mean(mean: float) -> str:
    return f"{mean:.1f}" if mean >= 0.05 else "<0.1"


def _fighters(batch: Batch) -> Iterator[RenderableType]:
    fighters = list(islice(batch.fighters.items(), MOST_FIGHTERS))
    shown = [key for key in _CHANCES if key == "survival" or any(f[key] for f in batch.fighters.values())]
    chances = ((name, f["team"], *(share(f[key]) for key in shown)) for name, f in fighters)
    yield table(("Fighter", "Team", *map(_CHANCES.__getitem__, shown)), chances, left=2)
    if summoned := [name for name, f in fighters if f["summoned"]]:
        yield f"Summoned, and so in no team's losses: {', '.join(summoned)}."
    harm = ((name, *(f"{f[key]:.1f}" for key in _HARM)) for name, f in fighters)
    note = words("Averages for one fight. Damage counts in full, even past the last HP.", "dim")
    yield Group(table(("Fighter", *_HARM.values()), harm), note)
    if friendly := [(name, _mean(f["friendly_fire"])) for name, f in fighters if f["friendly_fire"]]:
        yield table(("Fighter", "Damage to its own side"), friendly)
    if uses := [(name, f["uses"].items()) for name, f in fighters if f["uses"]]:
        rows = ((name, ", ".join(f"{option} {_mean(mean)}" for option, mean in used)) for name, used in uses)
        yield table(("Fighter", "Uses in a fight"), rows, left=2)


def batch_report(batch: Batch) -> RenderableType:
    rounds, unlisted = batch.rounds, len(batch.tally.teams) - MOST_FIGHTERS
    length = f"mean {batch.mean_rounds:.1f}, median {quantile(rounds)}, from {min(rounds)} to {max(rounds)}"
    listed = islice(batch.traits.items(), MOST_FIGHTERS)
    traits = [(name, _mean(t["fired"]) if t["fired"] else "never", share(t["share"])) for name, t in listed]
    return page(
        heading([batch]),
        *_results(batch),
        *(_costs(batch) if len(batch.wins) > 1 else ()),
        *_fighters(batch),
        table(("Trait", "Fires in a fight", "In fights"), traits) if traits else None,
        f"--json and --csv list the other {unlisted:,}." if unlisted > 0 else None,
        titled(f"Rounds: {length}", Histogram(rounds)),
    )

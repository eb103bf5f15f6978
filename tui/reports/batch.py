"""The report of a batch, and the heading of every answer that comes from many fights."""

from collections.abc import Sequence
from itertools import islice

from rich.console import Group, RenderableType

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.figures import CAUSES, amount, interval, played_by, share, subject, with_interval
from fistful.sim.lab.stats import PINNED, is_pinned, quantile
from fistful.sim.lab.tally import UNFINISHED
from fistful.tui.reports.charts import Bar, Histogram
from fistful.tui.reports.layout import DRAW_COLOUR, page, table, team_colour, titled, words

MOST_FIGHTERS = 60


def heading(batches: Sequence[Batch], about: str = "") -> RenderableType:
    first, fights = batches[0], sorted(batch.fights for batch in batches)
    played = f"{fights[0]:,}" if fights[0] == fights[-1] else f"{fights[0]:,} to {fights[-1]:,}"
    played += (" fight" if fights[-1] == 1 else " fights") + (" each" if len(batches) > 1 else "")
    name, so_far = first.setup.scenario.name, "" if first.finished else " so far"
    bots = played_by(tactic for batch in batches for tactic in batch.setup.tactics)
    title = f"{name}: {about + ', ' if about else ''}{played}{so_far}, seed {first.seed}, {bots}"
    notice = first.setup.scenario.game.file.notice
    return titled(title, *([words(notice, "dim")] if notice else []))


def _wins(batch: Batch) -> RenderableType:
    results = [(team, team, team_colour(index)) for index, team in enumerate(batch.wins)]
    rows = (
        (label, f"{batch.tally.wins(team):,}", share(rate.value), interval(rate), Bar(rate.value, colour))
        for team, label, colour in (*results, (None, "draw", DRAW_COLOUR))
        for rate in [batch.rate(team)]
    )
    return table(("Winner", "Fights", "Rate", "95% interval", ""), rows)


def _draws(batch: Batch) -> str | None:
    causes = [f"{CAUSES[cause]} in {count:,}" for cause, count in batch.draw_causes.items()]
    why = " That happens with only one team, or with `after_script: stop`." * (
        UNFINISHED in batch.draw_causes
    )
    return f"Draws: {'; '.join(causes)}.{why}" if causes else None


def _stages(batch: Batch) -> RenderableType | None:
    if batch.setup.scenario.next is None:
        return None
    rows = (
        (f"{number}. {stage['name']}", share(stage["reached"] / batch.fights), share(won), Bar(won))
        for number, stage in enumerate(batch.stages, 1)
        for won in [stage["won"] / batch.fights]
    )
    return table((f"How far {batch.setup.scenario.party} gets", "Reached", "Won", ""), rows)


def _measures(batch: Batch) -> RenderableType | None:
    if len(batch.measures) == 1 and batch.measures[0].is_win:
        return None
    rows = (
        (subject(measure), amount(mean.value, measure), interval(mean, measure))
        for measure, mean in batch.means.items()
    )
    return table(("Measure", "Mean", "95% interval"), rows)


def _pinned(batch: Batch) -> str | None:
    team = batch.team
    costs, wins = batch.costs[team], batch.rate(team).value
    if not batch.pinned:
        return None
    said = f"The win rate of {team} is pinned near {round(wins):.0%}, so it will hide most changes."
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


def _costs(batch: Batch) -> RenderableType | None:
    if len(batch.wins) < 2:
        return None
    teams = dict(islice(batch.costs.items(), MOST_FIGHTERS))
    mp = any(costs.mp_spent.nonzero for costs in teams.values())
    rows = (
        (team, costs.difficulty, share(costs.anyone_dies.value), share(costs.hp_lost.mean))
        + (share(costs.mp_spent.mean),) * mp
        for team, costs in teams.items()
    )
    spreads = [(team, _spread(costs.deaths)) for team, costs in teams.items() if max(costs.deaths) > 1]
    return page(
        table(("Team", "Difficulty", "Anyone dies", "HP lost", *["MP spent"] * mp), rows, left=2),
        table(("Team", "How many die"), spreads, left=2) if spreads else None,
    )


def _fighters(batch: Batch) -> RenderableType:
    fighters = batch.fighters
    chances = {"survival": "Survives", "dead": "Dies", "fled": "Flees", "no_dice": "Runs out of dice"}
    shown = [key for key in chances if key == "survival" or any(f[key] for f in fighters.values())]
    rows = (
        (name, f["team"], *(share(f[key]) for key in shown))
        for name, f in islice(fighters.items(), MOST_FIGHTERS)
    )
    return table(("Fighter", "Team", *(chances[key] for key in shown)), rows, left=2)


def _summons(batch: Batch) -> str | None:
    names = [name for name, f in islice(batch.fighters.items(), MOST_FIGHTERS) if f["summoned"]]
    return f"Summoned, and so in no team's losses: {', '.join(names)}." if names else None


def _harm(batch: Batch) -> RenderableType:
    fighters = dict(islice(batch.fighters.items(), MOST_FIGHTERS))
    means = {
        "dealt": "Damage dealt",
        "hp_removed": "Enemy HP removed",
        "taken": "Damage taken",
        "hp_lost": "Own HP lost",
    }
    rows = ((name, *(f"{f[key]:.1f}" for key in means)) for name, f in fighters.items())
    allies = [(name, _mean(f["friendly_fire"])) for name, f in fighters.items() if f["friendly_fire"]]
    note = words("Averages for one fight. Damage counts in full, even past the last HP.", "dim")
    return page(
        Group(table(("Fighter", *means.values()), rows), note),
        table(("Fighter", "Damage to its own side"), allies) if allies else None,
    )


def _mean(mean: float) -> str:
    return f"{mean:.1f}" if mean >= 0.05 else "<0.1"


def _uses(batch: Batch) -> RenderableType | None:
    rows = [
        (name, ", ".join(f"{option} {_mean(mean)}" for option, mean in f["uses"].items()))
        for name, f in islice(batch.fighters.items(), MOST_FIGHTERS)
        if f["uses"]
    ]
    return table(("Fighter", "Uses in a fight"), rows, left=2) if rows else None


def _traits(batch: Batch) -> RenderableType | None:
    rows = [
        (name, _mean(each["fired"]) if each["fired"] else "never", share(each["share"]))
        for name, each in islice(batch.traits.items(), MOST_FIGHTERS)
    ]
    return table(("Trait", "Fires in a fight", "In fights"), rows) if rows else None


def batch_report(batch: Batch) -> RenderableType:
    rounds, unlisted = batch.rounds, len(batch.tally.teams) - MOST_FIGHTERS
    length = f"mean {batch.mean_rounds:.1f}, median {quantile(rounds)}, from {min(rounds)} to {max(rounds)}"
    return page(
        heading([batch]),
        _wins(batch),
        _draws(batch),
        _pinned(batch),
        _measures(batch),
        _stages(batch),
        _costs(batch),
        _fighters(batch),
        _summons(batch),
        _harm(batch),
        _uses(batch),
        _traits(batch),
        f"--json and --csv list the other {unlisted:,}." if unlisted > 0 else None,
        titled(f"Rounds: {length}", Histogram(rounds)),
    )

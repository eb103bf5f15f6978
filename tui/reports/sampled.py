"""Reports of questions that are answered by playing many fights."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from rich.console import RenderableType
from rich.text import Text

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.compare import Comparison, Shift, Worth
from fistful.sim.lab.sweep import Balance, Sample, Sweep
from fistful.sim.lab.tally import UNFINISHED
from fistful.sim.lab.variations import plain
from fistful.sim.rules.registry import game_named
from fistful.sim.util.words import listed
from fistful.tui.reports.charts import Bar, Curve, Heat, HeatMap, Histogram, swings
from fistful.tui.reports.layout import (
    CAUSES,
    DRAW_COLOUR,
    interval,
    page,
    points,
    share,
    table,
    team_colour,
    titled,
    words,
)

MOST_FIGHTERS = 60


def _heading(batches: Sequence[Batch], subject: str = "") -> RenderableType:
    first, fights = batches[0], sorted(batch.fights for batch in batches)
    played = f"{fights[0]:,}" if fights[0] == fights[-1] else f"{fights[0]:,} to {fights[-1]:,}"
    played += (" fight" if fights[-1] == 1 else " fights") + (" each" if len(batches) > 1 else "")
    name, so_far = first.setup.scenario.name, "" if first.finished else " so far"
    title = f"{name}: {subject + ', ' if subject else ''}{played}{so_far}, seed {first.seed}"
    notice = game_named(first.setup.scenario.ruleset).fight_notice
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


def _fighters(batch: Batch) -> RenderableType:
    fighters = batch.fighters
    chances = {"survival": "Survives", "dead": "Dies", "fled": "Flees", "no_dice": "No dice"}
    shown = [
        key for key in chances if key in ("survival", "no_dice") or any(f[key] for f in fighters.values())
    ]
    rows = (
        (name, f["team"], *(share(f[key]) for key in shown), f"{f['dealt']:.1f}", f"{f['taken']:.1f}")
        for name, f in islice(fighters.items(), MOST_FIGHTERS)
    )
    return table(("Fighter", "Team", *(chances[key] for key in shown), "Deals", "Takes"), rows, left=2)


def batch_report(batch: Batch) -> RenderableType:
    rounds, unlisted = batch.rounds, len(batch.tally.teams) - MOST_FIGHTERS
    length = (
        f"mean {batch.mean_rounds:.1f}, median {batch.median_rounds}, from {min(rounds)} to {max(rounds)}"
    )
    return page(
        _heading([batch]),
        _wins(batch),
        _draws(batch),
        _stages(batch),
        _fighters(batch),
        f"--json and --csv list the other {unlisted:,}." if unlisted > 0 else None,
        titled(f"Rounds: {length}", Histogram(rounds)),
    )


def _samples(sweep: Sweep, best: Sample | None = None) -> RenderableType:
    rows = (
        (
            words(values[0] + (" <" if best and values == best.values else ""), ""),
            share(rate.value),
            interval(rate),
            share(batch.rate(None).value),
            f"{batch.mean_rounds:.1f}",
            Bar(rate.value),
        )
        for values, batch, rate in sweep.samples
    )
    head = sweep.axes[0].path.rpartition(".")[2]
    return table((head, "Wins", "95% interval", "Draws", "Rounds", ""), rows)


def _curve(sweep: Sweep, target: float | None = None) -> RenderableType | None:
    """Only for numbers that are evenly spaced: a line through anything else would mislead."""
    values = sweep.axes[0].values
    numbers = [number for number in map(plain, values) if type(number) is int]
    steps = {after - before for before, after in pairwise(numbers)}
    if len(numbers) < max(3, len(values)) or len(steps) > 1:
        return None
    return Curve(values, [sample.rate for sample in sweep.samples], target)


def _sweep_heading(sweep: Sweep) -> RenderableType:
    return _heading([sample.batch for sample in sweep.samples], f"wins for {sweep.team}")


def sweep_report(sweep: Sweep) -> RenderableType:
    if len(sweep.axes) == 1:
        return page(_sweep_heading(sweep), f"As {sweep.axes[0].path} varies:", _curve(sweep), _samples(sweep))
    down, across = sweep.axes
    heat = iter(Heat(share(sample.rate.value, 0).rjust(4), sample.rate.value) for sample in sweep.samples)
    margin = max(sample.rate.margin for sample in sweep.samples)
    return page(
        _sweep_heading(sweep),
        f"Down: {down.path}. Across: {across.path}.",
        HeatMap(down.values, across.values, [[next(heat) for _ in across.values] for _ in down.values]),
        words(f"Each is good to about {100 * margin:.1f} points either way (95%).", "dim"),
    )


def _advice(balance: Balance) -> Iterator[str]:
    sweep, best, target = balance.sweep, balance.best, f"{100 * balance.target:g}%"
    rates = [sample.rate.value for sample in sweep.samples]
    others = [sample.values[0] for sample in balance.on_target if sample is not best]
    if best in balance.on_target:
        also = f", and so {'are' if others[1:] else 'is'} {listed(others)}" if others else ""
        yield f"That is within noise of {target}{also}."
    elif min(rates) < balance.target < max(rates):
        yield f"These steps are too coarse to give {target}. Keep this one, and balance something finer."
    else:
        side = "less" if max(rates) < balance.target else "more"
        yield f"Every value wins {side} than {target}. Widen the range, or vary something else."


def balance_report(balance: Balance) -> RenderableType:
    sweep, best = balance.sweep, balance.best
    verdict = titled(
        f"Closest to {100 * balance.target:g}%: {sweep.axes[0].setting(best.values[0])}",
        " ".join((f"{sweep.team} wins {share(best.rate.value)} ({interval(best.rate)}).", *_advice(balance))),
    )
    return page(_sweep_heading(sweep), verdict, _curve(sweep, balance.target), _samples(sweep, best))


def _span(shift: Shift) -> str:
    return f"{points(shift.change.low)} to {points(shift.change.high)}"


def _verdict(comparison: Comparison) -> Text:
    subjects = [*(f"{shift.label} wins" for shift in comparison.teams), "it is drawn"]
    changes = [shift.change for shift in (*comparison.teams, comparison.draws)]
    real = [
        f"{subject} {abs(100 * change.value):.1f} points {'more' if change.value > 0 else 'less'} often"
        for subject, change in zip(subjects, changes, strict=True)
        if change.beyond_noise
    ]
    if real:
        return words(f"This is more than noise: {listed(real)}.", "bold")
    if not comparison.flipped:
        return words("No difference: every fight had the same result.", "bold")
    most = max(max(-shift.change.low, shift.change.high) for shift in comparison.teams)
    return words(f"This could be noise. Any real change is probably under {100 * most:.1f} points.", "bold")


def comparison_report(comparison: Comparison) -> RenderableType:
    before, after = comparison.before, comparison.after
    shifts = [*comparison.teams, comparison.draws]
    rows = (
        (s.label, share(s.before.value), share(s.after.value), points(s.change.value), _span(s), swing)
        for s, swing in zip(shifts, swings([shift.change for shift in shifts]), strict=True)
    )
    return page(
        _heading([before, after], "before and after"),
        f"After: {after.setup.label or after.setup.source}",
        table(("Winner", "Before", "After", "Change", "95% interval", ""), rows),
        _verdict(comparison),
        f"On the same seeds, {comparison.flipped:,} of {before.fights:,} results changed. "
        f"Mean rounds went from {before.mean_rounds:.1f} to {after.mean_rounds:.1f}.",
    )


def worth_report(worth: Worth) -> RenderableType:
    idle = [shift for shift in worth.points if shift.change.value == 0]
    moved = [shift for shift in worth.points if shift.change.value != 0]
    who = worth.names[0] if len(worth.names) == 1 else f"each of {listed(worth.names)}"
    rows = (
        (
            words(shift.label, "" if shift.change.beyond_noise else "dim"),
            points(shift.change.value),
            _span(shift),
            swing,
        )
        for shift, swing in zip(
            moved, swings([shift.change for shift in moved]) if moved else [], strict=True
        )
    )
    return page(
        _heading([worth.base] * 2, "what a point is worth"),
        f"{worth.team} wins {share(worth.base.rate(worth.team).value)}. "
        f"With +1 for {who}, that changes by these percentage points:",
        table(("+1 to", "Change", "95% interval", ""), rows) if moved else None,
        f"No change from: {', '.join(shift.label for shift in idle)}." if idle else None,
        words("An interval that takes in 0 could be noise.", "dim"),
    )

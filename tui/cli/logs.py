"""`replay`, `watch`, `verify`, `diff` and `export`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from fistful.sim.log.diff import Difference, LogDiff, briefly, diff
from fistful.sim.log.impact import Impact, idle_overrides, impact_of
from fistful.sim.log.reader import Log, read_log
from fistful.sim.log.summary import HEADINGS, Totals, figures, summarise
from fistful.sim.log.verify import verify
from fistful.sim.model.events import Rolled, Source
from fistful.sim.model.win_chances import Chances
from fistful.sim.scenario.doubts import Variant, override_warnings
from fistful.sim.scenario.load import load_document
from fistful.sim.story import Line, heading, tell_step, verdict
from fistful.sim.story.report import columns, fight_text
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.files import require_apart, require_writable, write_text
from fistful.sim.util.keys import fields_of
from fistful.sim.util.words import count, percent
from fistful.tui.cli import BAD_INPUT, DIFFERENT
from fistful.tui.cli.options import flag_option, force_option, json_option, set_option
from fistful.tui.cli.output import print_file, print_json, problem_fields, say, say_problems, warn

_MOST_CHANGES = 20
_KINDS = ("number", "pool", "result")
_FIELDS = ("step", "line", "message")
_SUFFIXES = {".md": "md", ".markdown": "md", ".html": "html", ".htm": "html", ".csv": "csv"}
_FORMS = click.Choice(["md", "html", "csv"], case_sensitive=False)
_FILE = click.Path(path_type=Path, readable=False)
_salvage_option = flag_option("--salvage", help="Open what precedes a damaged line.")
_team_option = click.option("--as", "team", metavar="TEAM", help="Show only what this team could see.")


def _open(path: Path, salvage: bool = False) -> Log:
    log = read_log(path, salvage)
    warn(log.warnings)
    return log


def _totals_fields(group: dict[str, Totals]) -> dict[str, Any]:
    keys = ("dealt", "friendly_fire", "taken", "attacks", "hits", "defences", "dice", "successes")
    return {name: fields_of(own, *keys) | {"expected": round(own.expected, 6)} for name, own in group.items()}


def _chances(log: Log, step: int) -> Chances:
    from fistful.sim.lab.chances import chances_from, turns_of
    from fistful.sim.lab.workers import Workers
    from fistful.tui.cli.asking import follow

    positions = turns_of(log.timeline, step)
    if not any(state.contested for state in positions.values()):
        raise log.error("there is only one team, so nobody has a chance to win")
    chances = follow(chances_from(log.scenario, positions, Workers(None)), "Playing on")
    if chances is None or chances.progress < 1:
        raise KeyboardInterrupt
    return chances


def _chances_lines(log: Log, chances: Chances) -> list[str]:
    teams, rows = chances.teams, []
    for point in chances.points:
        state = log.timeline.state_at(point.step)
        shares = (percent(point.win[team]) if team in point.win else "-" for team in teams)
        mark = "<- the turning point" if chances.turn and point.step == chances.turning_point else ""
        rows.append((str(point.step), str(state.round), state.active or "-", *shares, mark))
    return [chances.heading, *columns([("Step", "Round", "To act", *teams, ""), *rows]), "", chances.verdict]


@click.command("replay")
@click.argument("file", metavar="LOG", type=_FILE)
@click.option("--at", type=int, metavar="STEP", help="The step to open at, or to print up to.")
@flag_option("--text", help="Print the story and the outcome.")
@flag_option("--summary", help="Print damage, hit rates, defences and luck.")
@flag_option("--chances", help="Print each team's chance to win at every turn.")
@_salvage_option
@json_option
def replay_command(
    file: Path, at: int | None, text: bool, summary: bool, chances: bool, salvage: bool, as_json: bool
) -> None:
    """Step through a logged fight, or print its story.

    With none of --text, --summary, --chances and --json, this opens the replay screen.
    """
    log = _open(file, salvage)
    step = log.checked(at)
    if not (text or summary or chances or as_json):
        from fistful.tui.app import run_app

        run_app(lambda app: app.open_replay(log, at))
        return
    odds = _chances(log, step) if chances else None
    if as_json:
        fields = log.outcome(step).as_dict()
        if summary:
            groups = fields_of(summarise(log.timeline, step), "teams", "fighters")
            fields["summary"] = {key: _totals_fields(group) for key, group in groups.items()}
        if odds:
            fields["chances"] = [fields_of(point, "step", "win") for point in odds.points]
            fields |= {"turning_point": odds.turning_point, "played_by": odds.tactics}
        print_json(fields)
        return
    state = log.timeline.state_at(step)
    if log.parent:
        say(str(log.parent))
    if text:
        say(fight_text(log.scenario, log.seed, log.timeline.steps[: step + 1], state))
    else:
        say(*heading(log.scenario, log.seed), verdict(state))
    if summary:
        rows = summarise(log.timeline, step).rows()
        cells = ((name if is_team else f"  {name}", *figures(totals)) for name, totals, is_team in rows)
        say("", *columns([("", *HEADINGS), *cells]))
    if odds:
        say("", *_chances_lines(log, odds))


@click.command("watch")
@click.argument("file", metavar="LOG", type=_FILE)
@_team_option
def watch_command(file: Path, team: str | None) -> None:
    """Follow a fight that is being played, without changing it.

    With --as it is a view for the players. Without, it shows everything, as the GM sees it.
    """
    from fistful.sim.log.follower import Follower
    from fistful.tui.app import run_app

    follower = Follower(file, team)
    run_app(lambda app: app.open_watch(follower))


def _quoted(title: str, lines: Sequence[Line], otherwise: str = "") -> Iterator[str]:
    if lines or otherwise:
        yield f"  {title}:"
        yield from ["  " * (line.depth + 1) + line.text for line in lines] or [f"    ({otherwise})"]


def _impact_lines(log: Log, impact: Impact) -> Iterator[str]:
    if impact.first is None:
        yield f"{log.path}: ok, with the same decisions and dice no pool, result or number changes"
        return
    yield f"{log.path}:{impact.first.line}: the change first shows at step {impact.first.step}"
    for kind, finding in fields_of(impact, *_KINDS).items():
        if finding:
            later = ", after the result below" if impact.result and finding.step > impact.result.step else ""
            yield f"First {kind} that changes: step {finding.step} (line {finding.line}){later}"
            yield f"  {finding.message}"
            yield from _quoted("In the log", finding.logged)
            yield from _quoted("With the change", finding.now)
        elif kind != "number":
            yield f"No {kind} changes" + (" while the logged decisions stay legal." if impact.result else ".")


def _check(log: Log, overrides: tuple[str, ...]) -> tuple[dict[str, Any], list[str]]:
    """One log's fields for `--json`, and the same for people."""
    finding, extra = verify(log), {}
    if finding:
        lines = [f"{log.path}:{finding.line}: step {finding.step} differs: {finding.message}"]
        if overrides:
            lines.append("That is so without --set, so the change cannot be judged on this log.")
    elif overrides:
        impact = impact_of(log, overrides)
        load = partial(load_document, log.scenario.document, file=str(log.path))
        warn(override_warnings([Variant(load(overrides), overrides, load)]))
        finding, lines = impact.first, list(_impact_lines(log, impact))
        extra = {kind: m and fields_of(m, *_FIELDS) for kind, m in fields_of(impact, *_KINDS).items()}
    else:
        rolls = (event for step in log.timeline.steps for event in step.events if isinstance(event, Rolled))
        given = sum(roll.source is not Source.SEED for roll in rolls)  # no seed can vouch for these
        trusted = f"; {count(given, 'typed or scripted roll')} taken as logged" if given else ""
        lines = [f"{log.path}: ok, {count(log.timeline.last, 'step')}{trusted}"]
    return {"file": str(log.path), "ok": not finding, **fields_of(finding, *_FIELDS), **extra}, lines


@click.command("verify")
@click.argument("files", metavar="LOG...", nargs=-1, required=True, type=_FILE)
@set_option
@_salvage_option
@json_option
def verify_command(files: tuple[Path, ...], overrides: tuple[str, ...], salvage: bool, as_json: bool) -> None:
    """Decide each logged step again, and name the first that differs.

    Seeded dice are checked against the seed. With --set, this finds the first pool and the first result
    that the change would have altered. Exits 1 if anything differs.
    """
    warn(idle_overrides(overrides))
    checked: list[dict[str, Any]] = []
    problems: list[Problem] = []
    for file in files:
        try:
            fields, lines = _check(_open(file, salvage), overrides)
        except InputError as error:
            fresh = [problem for problem in dict.fromkeys(error.problems) if problem not in problems]
            say_problems(fresh)
            problems += fresh
            continue
        checked.append(fields)
        if not as_json:
            say(*lines)
    failed = next((fields for fields in checked if not fields["ok"]), None)
    if as_json:
        overall = {"ok": not (failed or problems), "step": failed and failed["step"], "logs": checked}
        print_json(overall | ({"problems": problem_fields(problems)} if problems else {}))
    raise click.exceptions.Exit(BAD_INPUT if problems else DIFFERENT if failed else 0)


def _change_lines(title: str, changes: list[Difference]) -> Iterator[str]:
    if changes:
        yield f"\n{title}:"
        rows = ((path, briefly(was), "->", briefly(now)) for path, was, now in changes[:_MOST_CHANGES])
        yield from (f"  {row}" for row in columns(rows))
        if len(changes) > _MOST_CHANGES:
            yield f"  and {len(changes) - _MOST_CHANGES} more"


def _parting_lines(logs: tuple[Log, Log], parting: LogDiff) -> Iterator[str]:
    same = f"They are the same fight, of {count(logs[0].timeline.last, 'step')}."
    yield same if parting.step is None else f"The fights part at step {parting.step}."
    yield from _change_lines("Seed and scenario", parting.setup)
    yield from _change_lines("Before play", parting.opening)
    if (step := parting.play) is not None:
        yield f"\nStep {step}:"
        for log in logs:
            if step > log.timeline.last:
                yield from _quoted(str(log.path), (), f"it ends at step {log.timeline.last}")
            else:
                told = tell_step(log.timeline.steps[step], log.scenario.game)
                yield from _quoted(f"{log.path}:{log.lines[step]}", told, "nothing to tell")
        yield from _change_lines("Where that step first differs", parting.detail)
    yield from _change_lines("Outcome", parting.outcome)
    if parting.step is not None and not parting.outcome:
        yield "\nThe outcomes are the same."


@click.command("diff")
@click.argument("first", metavar="LOG", type=_FILE)
@click.argument("second", metavar="LOG", type=_FILE)
@_salvage_option
@json_option
def diff_command(first: Path, second: Path, salvage: bool, as_json: bool) -> None:
    """Show where two logged fights part, and how their outcomes differ.

    Exits 1 if they differ.
    """
    logs = _open(first, salvage), _open(second, salvage)
    parting = diff(*logs)
    if as_json:
        outcomes = [log.outcome().as_dict() for log in logs]
        print_json({"same": parting.step is None, "step": parting.step, "outcomes": outcomes})
    else:
        say(*_parting_lines(logs, parting))
    raise click.exceptions.Exit(0 if parting.step is None else DIFFERENT)


@click.command("export")
@click.argument("file", metavar="LOG", type=_FILE)
@click.option("--format", "form", type=_FORMS, help="Default: as the output file's name ends.")
@click.option("-o", "--output", type=_FILE, metavar="FILE", help="Default: standard output.")
@_team_option
@flag_option("--recap", help="Write a page of story with no sums, as md (the default) or html.")
@flag_option("--chances", help="Chart each team's chance to win, in html.")
@force_option
@_salvage_option
def export_command(file: Path, form: str | None, output: Path | None, team: str | None, **on: bool) -> None:
    """Write a logged fight in a form to share.

    md is the story and a summary, csv has a row for each roll, and html is one file that steps through
    the map, the sheets and the story.
    """
    from fistful.sim.log.export import FORMATS, RECAPS
    from fistful.sim.log.export.page import page
    from fistful.sim.log.view.censor import seen_by

    recap, chances, force = on["recap"], on["chances"], on["force"]
    form = form or _SUFFIXES.get(output.suffix.lower() if output else "")
    form = form or ("md" if recap else "html" if chances else None)
    if form is None:
        raise FistfulError("say which form to export: --format md, html or csv")
    if recap and form not in RECAPS:
        raise FistfulError("a recap has no rolls to list; export it as md or html")
    if chances and (form != "html" or recap):
        raise FistfulError("only the html page can chart --chances; `fistful replay --chances` prints them")
    if chances and team is not None:
        why = "the chances would tell of what the team cannot see"
        raise FistfulError(f"--chances cannot go with --as: {why}")
    log, output = _open(file, on["salvage"]), None if str(output) == "-" else output
    if output is not None:
        require_apart(output, file)
        require_writable(output, force)
    if team is not None:
        log = seen_by(log, team)
    writers = RECAPS if recap else FORMATS
    text = page(log, _chances(log, log.timeline.last)) if chances else writers[form](log)
    if output is None:
        print_file(text)
        return
    write_text(output, text, force=force)
    say(f"Wrote {output}")

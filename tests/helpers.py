"""Small builders that tests share."""

import json
from pathlib import Path
from textwrap import dedent

from click.testing import CliRunner

from fistful.sim.bots.autoplay import choose, play_script
from fistful.sim.bots.simple import simple, simple_answer
from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.load import load_document, load_text
from fistful.sim.story.report import fight_text
from fistful.tui.cli import cli

ROOT = Path(__file__).parent.parent


def scenario(source, *overrides):
    """A scenario from YAML text or from plain data, with any `--set` strings."""
    if isinstance(source, str):
        return load_text(dedent(source), Path("nowhere/fight.yaml"), overrides)
    return load_document(source, overrides)


def start(source, *overrides, seed=1):
    """A fight at its first decision."""
    return Fight(scenario(source, *overrides), seed)


def played(source, *overrides, seed=1):
    """A fight at the end of its script."""
    fight = start(source, *overrides, seed=seed)
    play_script(fight)
    return fight


def simply(state):
    """The next decision as `simple` makes it, whatever the tactic, for tests that are not about bots."""
    if state.pending:
        return simple_answer(state, state.decider)
    return simple(state, state.decider) if state.active and state.contested else choose(state)


def all_events(fight):
    return [event for step in fight.steps for event in step.events]


def without_pauses(fight):
    """Its events, less those that only say that an attack or a move waits."""
    return [
        event
        for event in all_events(fight)
        if event.kind not in ("asked", "readied", "caught", "interrupted")
    ]


def events(fight, kind):
    """The events of one kind so far, such as "rolled"."""
    return [event for event in all_events(fight) if event.kind == kind]


def story(fight):
    return fight_text(fight.scenario, fight.seed, fight.steps, fight.state)


def run_cli(*args, status=0):
    """Run `fistful` in this process. Gives click's result, with `.stdout` and `.stderr`."""
    result = CliRunner().invoke(cli, [str(arg) for arg in args], prog_name="fistful", catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*args, status=0):
    return json.loads(run_cli(*args, "--json", status=status).stdout)

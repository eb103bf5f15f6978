"""The questions on offer: what each asks for, and how it is answered."""

import re
import shlex
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from functools import partial
from typing import NamedTuple

from rich.console import RenderableType

from fistful.sim.lab.batch import Batch, WhoWins
from fistful.sim.lab.compare import WhatAPointIsWorth, WhatChanges
from fistful.sim.lab.duel import face_to_face, solve_duel
from fistful.sim.lab.matrix import fill_matrix
from fistful.sim.lab.phases import NotExact
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.sweep import HowItVaries, WhatBalancesIt
from fistful.sim.lab.trials import A, Effort, Question, Trial
from fistful.sim.lab.variations import parse_axis, parse_precision, parse_share, split_items
from fistful.sim.lab.workers import Workers
from fistful.sim.rules.registry import game_named
from fistful.sim.util.errors import FistfulError
from fistful.tui.reports import exact, sampled
from fistful.tui.reports.layout import page, words

A_COPY = "a copy"
Typed = Mapping[str, str]
"""What is in each field."""


class Finding(NamedTuple):
    """An answer so far."""

    progress: float
    report: Callable[[], RenderableType] | None = None
    """Called only for the findings that are shown."""
    batch: Callable[[], Batch] | None = None


Findings = Generator[Finding, None, None]


def _whole(text: str, what: str) -> int | None:
    if text and not re.fullmatch(r"[+-]?[0-9][0-9,_]{0,30}", text):
        raise FistfulError(f"'{text}' is not {what}")
    return int(re.sub("[,_]", "", text)) if text else None


def _effort(typed: Typed) -> Effort:
    seed, amount = _whole(typed["seed"], "a seed; type a whole number"), typed["fights"]
    if amount.endswith("%"):
        return Effort(precision=parse_precision(amount), seed=seed)
    return Effort(fights=_whole(amount, "a number of fights, or a precision such as 1%"), seed=seed)


def _signed(report: RenderableType, setup: Setup, verb: str, *flags: str) -> RenderableType:
    """With the command that gives the same answer, and can write it as JSON or CSV."""
    option = "--base" if verb == "compare" else "--set"
    changes = (word for change in setup.overrides for word in (option, change))
    return page(report, words(shlex.join(("fistful", *verb.split(), setup.source, *flags, *changes)), "dim"))


def _played(
    setup: Setup, typed: Typed, question: Question[A], report: Callable[[A], RenderableType], *command: str
) -> Findings:
    effort = question.completed(_effort(typed))
    amount = ("--precision", typed["fights"]) if effort.precision else ("-n", str(effort.fights))

    def drawn(answer: Callable[[], A]) -> RenderableType:
        return _signed(report(answer()), setup, *command, *amount, "--seed", str(effort.seed))

    with closing(Trial(question, effort).run(Workers(jobs=None, apart=True))) as run:
        for results in run:
            if not results.tallies[0].fights:
                yield Finding(0.0)
                continue
            batch = partial(question.answer, results) if isinstance(question, WhoWins) else None
            yield Finding(results.progress, partial(drawn, partial(question.answer, results)), batch)


def _batch(setup: Setup, typed: Typed) -> Findings:
    def report(batch: Batch) -> RenderableType:
        unmet = (words(f"Not as expected: {sentence}.", "bold") for sentence in batch.unmet if batch.finished)
        return page(*unmet, sampled.batch_report(batch))

    return _played(setup, typed, WhoWins(setup), report, "batch")


def _axes(*texts: str) -> list[str]:
    if not any(texts):
        raise FistfulError("say what to vary, as PATH=1..6 or PATH=mail,plate; ↓ in the box offers ideas")
    return [text for text in texts if text]


def _sweep(setup: Setup, typed: Typed) -> Findings:
    vary, team = _axes(typed["vary"], typed["across"]), typed["team"]
    question = HowItVaries(setup, [parse_axis(text) for text in vary], team)
    flags = (word for text in vary for word in ("--vary", text))
    return _played(setup, typed, question, sampled.sweep_report, "sweep", *flags, "--team", team)


def _balance(setup: Setup, typed: Typed) -> Findings:
    (vary,), team, target = _axes(typed["vary"]), typed["team"], typed["target"] or "50%"
    question = WhatBalancesIt(setup, parse_axis(vary), team, parse_share(target))
    flags = "--vary", vary, "--team", team, "--target", target
    return _played(setup, typed, question, sampled.balance_report, "balance", *flags)


def _compare(setup: Setup, typed: Typed) -> Findings:
    change = typed["change"]
    if not change:
        raise FistfulError("give a change such as rules.tie=graze, or another scenario; ↓ offers ideas")
    if "=" in change or change.startswith("@"):
        changes = split_items(change)
        after, flags = setup.varied(changes), [word for each in changes for word in ("--set", each)]
    else:
        after, flags = Setup.load(change, setup.overrides), [change]
    return _played(setup, typed, WhatChanges(setup, after), sampled.comparison_report, "compare", *flags)


def _worth(setup: Setup, typed: Typed) -> Findings:
    question = WhatAPointIsWorth(setup, typed["fighter"])
    return _played(setup, typed, question, sampled.worth_report, "worth", "--fighter", typed["fighter"])


def _matrix(setup: Setup, typed: Typed) -> Findings:
    against = None if typed["against"] == A_COPY else typed["against"]
    flags = "--fighter", typed["fighter"], *(("--against", against) if against else ())
    notice = game_named(setup.scenario.ruleset).fight_notice
    for matrix in fill_matrix(setup, typed["fighter"], against, own_skills=False):
        report = exact.matrix_report(matrix, notice)
        yield Finding(matrix.progress, partial(_signed, report, setup, "matrix", *flags))


def _duel(setup: Setup, typed: Typed) -> Findings:
    """This screen has nowhere to type an override, so it brings fighters who start apart together itself."""
    try:
        duel, name = solve_duel(setup.scenario), setup.scenario.name
    except NotExact:
        if not (closer := face_to_face(setup.scenario)):
            raise
        setup = setup.varied([closer])
        duel, name = solve_duel(setup.scenario), f"{setup.scenario.name}, started face to face"
    report = exact.duel_report(name, duel, game_named(setup.scenario.ruleset).fight_notice)
    yield Finding(1.0, partial(_signed, report, setup, "odds duel"))


class Topic(NamedTuple):
    title: str
    question: str
    fields: tuple[str, ...]
    answer: Callable[[Setup, Typed], Findings]


_MANY = "fights", "seed"
TOPICS = (
    Topic("Batch", "Who wins, how often, and how?", _MANY, _batch),
    Topic(
        "Sweep", "How does the win rate follow a value, or two?", ("vary", "across", "team", *_MANY), _sweep
    ),
    Topic("Compare", "Does this change make a real difference?", ("change", *_MANY), _compare),
    Topic("Balance", "Which value gives the win rate I want?", ("vary", "team", "target", *_MANY), _balance),
    Topic("Worth", "What is +1 to each of a fighter's numbers worth?", ("fighter", *_MANY), _worth),
    Topic("Matrix", "Is this weapon too strong?", ("fighter", "against"), _matrix),
    Topic("Duel", "What are the exact odds for two fighters in reach?", (), _duel),
)

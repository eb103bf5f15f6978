"""The questions on offer: what each asks for, and how it is answered."""

import re
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import RenderableType

from fistful.sim.lab.batch import DEFAULT_BUDGET, DEFAULT_FIGHTS, Batch
from fistful.sim.lab.compare import CompareStudy, WorthStudy
from fistful.sim.lab.duel import face_to_face, solve_duel
from fistful.sim.lab.duel_steps import NotExact
from fistful.sim.lab.matrix import fill_matrix
from fistful.sim.lab.optimise.search import OptimiseStudy
from fistful.sim.lab.review.study import SEED, ReviewStudy
from fistful.sim.lab.setup import Setup, set_flags
from fistful.sim.lab.study import A, BatchStudy, Sampling, Study
from fistful.sim.lab.sweep import BalanceStudy, SweepStudy
from fistful.sim.lab.variations import parse_precision, split_items
from fistful.sim.lab.workers import Workers
from fistful.sim.util.errors import FistfulError, Problem
from fistful.tui.reports import advice, changes, exact, sweeps
from fistful.tui.reports.batch import batch_report
from fistful.tui.reports.layout import page, words

A_COPY = "a copy"
GOALS = "most", "least"
Typed = Mapping[str, str]
"""What is in each of a question's fields."""


class LabAnswer(NamedTuple):
    """An answer so far."""

    progress: float
    report: Callable[[], RenderableType] | None = None
    """Called only for the findings that are shown."""
    answer: Callable[[], Any] | None = None
    problem: str = ""


Findings = Generator[LabAnswer, None, None]


def _whole(text: str, what: str) -> int | None:
    if text and not re.fullmatch(r"[+-]?[0-9][0-9,_]{0,30}", text):
        raise FistfulError(f"'{text}' is not {what}")
    return int(re.sub("[,_]", "", text)) if text else None


def _effort(typed: Typed) -> Sampling:
    seed, amount = _whole(typed["seed"], "a seed; type a whole number"), typed["fights"]
    if amount.endswith("%"):
        return Sampling(precision=parse_precision(amount), seed=seed)
    return Sampling(fights=_whole(amount, "a number of fights, or a precision such as 1%"), seed=seed)


def _flags(typed: Typed) -> Iterator[str]:
    """Most fields are the command's options of the same name. One that is left empty is left out."""
    for name, text in typed.items():
        if text and name not in ("change", "goal", "fights", "seed") and (name, text) != ("against", A_COPY):
            for value in _measures(typed) if name == "measure" else [text]:
                yield from ("--vary" if name == "across" else f"--{name}", value)


def _signed(report: RenderableType, warnings: list[Problem], command: str) -> RenderableType:
    """With the command that gives the same answer, and can write it as JSON or CSV."""
    return page(*(words(f"Warning: {each}", "bold") for each in warnings), report, words(command, "dim"))


def _played(
    setup: Setup, typed: Typed, study: Study[A], report: Callable[[A], RenderableType], *command: str
) -> Findings:
    effort, warnings = study.completed(_effort(typed)), study.warnings()
    amount = ("--precision", typed["fights"]) if effort.precision else ("-n", str(effort.fights))
    asking = setup.asking(*command, *_flags(typed), *amount, "--seed", str(effort.seed))

    def drawn(answer: Callable[[], A]) -> RenderableType:
        return _signed(report(answer()), warnings, asking)

    with closing(study.run(effort, Workers(jobs=None, apart=True))) as run:
        for stage in run:
            answer = cache(stage.answer)
            yield LabAnswer(stage.progress, *((partial(drawn, answer), answer) if stage.begun else ()))


def _measures(typed: Typed) -> list[str]:
    """Split at commas, except those inside a call."""
    items = split_items(typed["measure"].translate(str.maketrans("()", "[]")))
    return [each.translate(str.maketrans("[]", "()")) for each in items]


def _measure(typed: Typed) -> str | None:
    if len(_measures(typed)) > 1:
        raise FistfulError("this question takes one measure; a batch takes several")
    return typed["measure"] or None


def _batch(setup: Setup, typed: Typed) -> Findings:
    def report(batch: Batch) -> RenderableType:
        unmet = (words(f"Not as expected: {sentence}.", "bold") for sentence in batch.unmet if batch.finished)
        return page(*unmet, batch_report(batch))

    return _played(setup, typed, BatchStudy(setup, typed["team"], _measures(typed)), report, "batch")


def _axes(*texts: str) -> list[str]:
    if not any(texts):
        raise FistfulError("say what to vary, as PATH=1..6 or PATH=mail,plate; ↓ in the box offers ideas")
    return [text for text in texts if text]


def _sweep(setup: Setup, typed: Typed) -> Findings:
    study = SweepStudy(setup, _axes(typed["vary"], typed["across"]), typed["team"], _measure(typed))
    return _played(setup, typed, study, sweeps.sweep_report, "sweep")


def _balance(setup: Setup, typed: Typed) -> Findings:
    axis, target = _axes(typed["vary"])[0], typed["target"] or None
    study = BalanceStudy(setup, axis, typed["team"], target, _measure(typed))
    return _played(setup, typed, study, sweeps.balance_report, "balance")


def _compare(setup: Setup, typed: Typed) -> Findings:
    change = typed["change"]
    if not change:
        raise FistfulError("give a change such as rules.tie=graze, or another scenario; ↓ offers ideas")
    if "=" in change or change.startswith("@"):
        after, what = setup.varied(split_items(change)), set_flags(split_items(change))
    else:
        after, what = Setup.load(change, setup.overrides), [change]
    study = CompareStudy(setup, after, typed["team"], _measure(typed))
    return _played(setup, typed, study, changes.comparison_report, "compare", *what)


def _worth(setup: Setup, typed: Typed) -> Findings:
    study = WorthStudy(setup, typed["fighter"], measure=_measure(typed))
    return _played(setup, typed, study, changes.worth_report, "worth")


def _optimise(setup: Setup, typed: Typed) -> Findings:
    prices, least = typed["prices"], typed["goal"] == GOALS[1]
    if not prices:
        raise FistfulError("name a prices file, with lines such as 'budget: 6' and 'skills.swords: 2..6'")
    file = Path(prices).expanduser() if prices.startswith("~/") else Path(prices)
    study = OptimiseStudy(setup, typed["fighter"], file, measure=_measure(typed), minimise=least)
    typed = {**typed, "prices": str(file)}
    return _played(setup, typed, study, advice.builds_report, "optimise", *["--minimise"] * least)


def _review(setup: Setup, typed: Typed) -> Findings:
    return _played(setup, typed, ReviewStudy(setup, typed["team"]), advice.review_report, "review")


def _matrix(setup: Setup, typed: Typed) -> Findings:
    fighter, against = typed["fighter"], None if typed["against"] == A_COPY else typed["against"]
    command = setup.asking("matrix", *_flags(typed))
    warnings = setup.warnings(all_gear=True)
    for matrix in fill_matrix(setup, fighter, against, own_skills=False):
        report = exact.matrix_report(matrix, setup.scenario.game.file.notice)
        yield LabAnswer(matrix.progress, partial(_signed, report, warnings, command))


def _duel(setup: Setup, typed: Typed) -> Findings:
    """This screen has nowhere to type an override, so it brings fighters who start apart together itself."""
    try:
        duel, name = solve_duel(setup.scenario), setup.scenario.name
    except NotExact:
        if not (closer := face_to_face(setup.scenario)):
            raise
        setup = setup.varied([closer])
        duel, name = solve_duel(setup.scenario), f"{setup.scenario.name}, started face to face"
    report = exact.duel_report(name, duel, setup.scenario.game.file.notice)
    yield LabAnswer(1.0, partial(_signed, report, setup.warnings(), setup.asking("odds duel")))


class Topic(NamedTuple):
    title: str
    question: str
    fields: tuple[str, ...]
    answer: Callable[[Setup, Typed], Findings]
    amount: str = f"{DEFAULT_FIGHTS} or 1%"
    seed: str = "fresh"
    """The hints in Fights and Seed."""


_MANY = "measure", "fights", "seed"
TOPICS = (
    Topic("Batch", "Who wins, how, and at what cost?", ("team", *_MANY), _batch),
    Topic("Sweep", "How does the result follow a value, or two?", ("vary", "across", "team", *_MANY), _sweep),
    Topic("Compare", "Does this change make a real difference?", ("change", "team", *_MANY), _compare),
    Topic("Balance", "Which value gives the result I want?", ("vary", "team", "target", *_MANY), _balance),
    Topic("Worth", "What is each of a fighter's numbers and traits worth?", ("fighter", *_MANY), _worth),
    Topic("Matrix", "Is this weapon too strong?", ("fighter", "against"), _matrix),
    Topic("Duel", "What are the exact odds for two fighters in reach?", (), _duel),
    Topic(
        "Optimise",
        "What will a min-maxer build?",
        ("prices", "fighter", "goal", *_MANY),
        _optimise,
        f"{DEFAULT_BUDGET} in all",
    ),
    Topic(
        "Review",
        "What would a playtester say of it?",
        ("team", "fights", "seed"),
        _review,
        "as it needs",
        str(SEED),
    ),
)

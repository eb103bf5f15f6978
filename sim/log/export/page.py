"""One HTML file that steps through a fight, and one that holds its recap."""

from collections.abc import Iterator

from attrs import evolve

from fistful.sim.log.export.page_data import chart_data, page_data
from fistful.sim.log.export.recap import recap
from fistful.sim.log.reader import Log
from fistful.sim.log.summary import HEADINGS, figures, summarise
from fistful.sim.log.view.records import Told
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.events import Event, Rolled
from fistful.sim.model.timeline import Step
from fistful.sim.model.win_chances import Chances
from fistful.sim.story import Line, line, tell_event, tell_step, verdict
from fistful.sim.story.lines import name
from fistful.sim.util.pages import render_page


def _with_named_misses(step: Step) -> Iterator[Event]:
    for event in step.events:
        yield event
        if isinstance(event, Struck) and not event.hit:
            yield Told((line("Miss on ", name(event.target) if event.target else "someone", ".", depth=2),))


def _story(log: Log) -> Iterator[tuple[int, list[Line], set[Line]]]:
    """Each step's number and lines, and those of them that tell of dice, which a phone may leave out."""
    for step in log.timeline.steps:
        told = tell_step(evolve(step, events=tuple(_with_named_misses(step))), log.scenario.game)
        if lines := [each for each in told if each.text != "Miss."]:
            rolls = (event for event in step.events if isinstance(event, Rolled))
            yield step.number, lines, {each for roll in rolls for each in tell_event(roll, log.scenario.game)}


def page(log: Log, chances: Chances | None = None) -> str:
    timeline, (title, *about) = log.timeline, log.introduction
    summary = summarise(timeline)
    return render_page(
        "fistful.sim.log.export",
        "page.html",
        scripted=True,
        kind="whole" if log.viewer is None else "unfolding",
        title=title,
        about=" ".join([*about, chances.heading] if chances else about),
        verdict=verdict(timeline.state_at(timeline.last)),
        last=timeline.last,
        story=_story(log),
        headings=HEADINGS,
        summary=[(who, figures(tally), is_team) for who, tally, is_team in summary.rows()],
        data=page_data(timeline) | chart_data(summary, log.viewer, chances),
    )


def page_recap(log: Log) -> str:
    return render_page("fistful.sim.log.export", "recap.html", title=log.scenario.name, passages=recap(log))

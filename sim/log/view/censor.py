"""The one place where secrets are stripped.

Nothing passes unless it is named here. A view's state is built afresh by `_figure` and `_sighted`, and an
event reaches it only through `_PASSES`, so a new field of the state or a new kind of event shows nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from attrs import evolve

from fistful.sim.grid import Cell, label
from fistful.sim.log.reader import Log
from fistful.sim.log.view.lookout import Lookout
from fistful.sim.log.view.lore import Lore
from fistful.sim.log.view.numbering import Numbering
from fistful.sim.log.view.overlays import aimed, auras, meanings
from fistful.sim.log.view.records import HEALTH, WHOLE, Figure, Sighted, Told, Walked, health_of
from fistful.sim.model import effect_events as fx
from fistful.sim.model import events as ev
from fistful.sim.model.events import Event
from fistful.sim.model.hiding import attacker_in, hidden_after, hidden_at_first, wounded_in
from fistful.sim.model.scenario import Objective, Scenario
from fistful.sim.model.sheet import Control, Rules, Sheet, Size
from fistful.sim.model.state import UP, Affliction, Clock, Ending, Fighter, State, Status
from fistful.sim.model.timeline import Step, Timeline
from fistful.sim.model.views import Card
from fistful.sim.rules.game import game_of
from fistful.sim.story import Ink, Line, line, tell
from fistful.sim.story.common import tell_status
from fistful.sim.story.lines import gm_line, name
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.words import hint, match

SOMEONE = "someone"
E = TypeVar("E", bound=Event)


def teams_in(log: Log) -> list[str]:
    """Every team of the run, and any that the GM has added."""
    events = (event for step in log.timeline.steps for event in step.events)
    added = (event.fighter.team for event in events if isinstance(event, ev.FighterAdded | fx.Amended))
    planned = (sheet.team for fight in log.scenario.chain for sheet in fight.fighters)
    return list(dict.fromkeys([*log.timeline.opening.teams, *planned, *added]))


def team_called(log: Log, team: str) -> str:
    if known := match(team, teams := teams_in(log)):
        return known
    raise InputError(Problem(str(log.path), None, f"there is no team called '{team}'{hint(team, teams)}"))


def seen_by(log: Log, team: str) -> Log:
    """The log as a team saw it, with steps of its own. It can be shown and exported, but not played on."""
    censor = Censor(log.timeline.opening, team := team_called(log, team))
    for step in log.timeline.steps:
        censor.take(step)
    timeline = censor.timeline
    timeline.steps.append(censor.latest)
    scenario = timeline.opening.scenario
    return evolve(log, scenario=scenario, seed=0, reseeds={}, parent=None, timeline=timeline, viewer=team)


class Censor:
    """Takes the steps of a fight in order, and keeps the team's own steps: a `timeline`, then the `latest`.

    The team's steps are divided as they would be if nobody unseen had a turn or owed an answer.
    """

    def __init__(self, opening: State, team: str) -> None:
        self.team = team
        self.state = opening.copy()
        """The truth. While an event is being passed, it has been applied, but `view` is from before it."""
        self.coming: Sequence[Event] = ()
        """The events of the true step that follow the one being passed."""
        self.met: set[str] = set()
        """The teams that have been seen."""
        self.lore = Lore()
        self._hidden = hidden_at_first(opening.fighters.values())
        self._caught: list[str] = []
        self._attacked_freely: str | None = None
        """The targets of the exchanges under way, if nobody chose to aim at them."""
        self._events: list[Event] = []
        self._begin_fight()
        self._now = self._sighted(None)
        self._before = self._after = self._numbering.shown(self._now)
        """All that was in sight before the `latest` step, and after it. `_now` has the true names."""
        start: State = State(
            scenario=self._bill, board=self._now.board, rules=Rules(), fighters={}, contested=False
        )
        self._after.apply(start)
        self.timeline = Timeline(start)
        self.latest = Step(0, None, ())
        self._unsettled = True
        """Whether the `latest` step stopped short, at the decision of someone unseen."""

    def take(self, step: Step) -> None:
        state, self._events = self.state, []
        waited = state.pending, state.round, state.active
        unseen = state.decider is None or state.decider.name not in self.view
        for index, event in enumerate(step.events):
            self.coming = step.events[index + 1 :]
            self._pass(event)
        now, self._events = self._sighted(self._now), list(map(self._numbering.shown, self._events))
        goes_on = unseen and waited != (state.pending, state.round, state.active)
        if self._unsettled and goes_on:
            self._events[:0] = self.latest.events[:-1]
        elif self._events or now != self._now:
            self.timeline.steps.append(self.latest)
            self._before = self._after
        else:
            return
        self._now, self._unsettled = now, bool(state.decider and state.decider.name not in self.view)
        self._after = self._numbering.shown(now)
        self.latest = Step(len(self.timeline.steps), None, (*self._events, self._after.since(self._before)))

    def _pass(self, event: Event) -> None:
        hidden = hidden_after(self._hidden, event, self.state)
        who, target = getattr(event, "who", None), _chanced_on(event)
        if who in hidden and who in map(attacker_in, self.coming):  # it shows itself as it begins the attack
            hidden -= {who}
        if target in hidden and target in map(wounded_in, self.coming):
            hidden -= {target}
        self._hidden, shows_itself = hidden, hidden < self._hidden
        if shows_itself and not isinstance(event, ev.FightBegan):
            self._look()
        event.apply(self.state)
        if isinstance(event, ev.FightBegan):
            self._begin_fight()
        elif isinstance(event, fx.Included):
            self.lore.open(self.state.mechanics, self.state.rules.traits, meanings(self.state))
        if isinstance(event, fx.Caught):
            self._caught = [*self._caught, target] if target else self._caught[:-1]
        elif target:
            self._attacked_freely = target
        if (passing := _PASSES.get(event.kind)) and not self._betrays(event):
            self._events += passing(self, event)
        if isinstance(event, ev.Strike):
            self._attacked_freely = None
        self._look()

    def _betrays(self, event: Event) -> bool:
        """Of an exchange with an unseen target, the team is shown only what becomes of those in view."""
        if all(who is None or who in self.view for who in (*self._caught, self._attacked_freely)):
            return False
        return event.target not in self.view if isinstance(event, ev.Strike) else event.kind in _WORKINGS

    # What is in sight

    def _begin_fight(self) -> None:
        self.view, true = Lookout(self.team, self.state.board), self.state.scenario
        self.view.look(self.state, self._hidden)
        self._numbering = Numbering()
        self._numbering.notice(self.state.fighters.values(), self._hidden.difference(self.view.ours))
        self.lore.open(true.mechanics, true.rules.traits, meanings(self.state))
        self._learn()
        self.met.update(self.state.fighters[other].team for other in self.view.others)
        goal = true.victory.get(self.team)
        self._bill = Scenario(
            name=true.name,
            ruleset=true.ruleset,
            rules=Rules(),
            board=self.view.chart.board,
            fighters=(),
            victory={self.team: Objective(reach=goal.reach)} if goal else {},
        )

    def _look(self) -> None:
        before, fighters = self.view.others, self.state.fighters
        self.view.look(self.state, self._hidden)
        self._numbering.notice(fighters.values(), self._hidden.difference(self.view.ours))
        self._learn()
        if (after := self.view.others) is before:
            return
        lines = []
        for fighter in (fighters[other] for other in after if other not in before):
            words = f" {'comes into view' if fighter.status is UP else 'lies'} at {label(fighter.cell)}."
            lines.append(line(name(fighter.name), words, moment=fighter.team not in self.met))
            self.met.add(fighter.team)
        for other in before:
            if other not in self.view and other in fighters and fighters[other].status is UP:
                lines.append(line(name(other), (" is lost from sight.", Ink.FAINT)))
        self._events += [Told(tuple(lines))] * bool(lines)

    def _learn(self) -> None:
        if self.state.mechanics is not None:
            fighters, view = self.state.fighters, self.view
            for who in view.ours:
                self.lore.read(fighters[who].sheet)
                self.lore.suffer(each.name for each in fighters[who].conditions)
            self.lore.witness(
                each.name for who in (*view.ours, *view.others) for each in fighters[who].conditions
            )
            self.lore.witness(view.chart.kinds)

    def known(self, who: str | None) -> str:
        """The name, if that fighter is in view."""
        return who if who and who in self.view else ""

    def name_of(self, who: str) -> str:
        """What the team calls a fighter. It is empty for one who is not in view."""
        return str(self._numbering.shown(self.known(who)))

    def masked(self, event: E) -> E:
        """The event, with no secret definition named as its `cause` or among its `terms`."""
        changes: dict[str, Any] = {}
        if cause := getattr(event, "cause", None):
            changes["cause"] = self.lore.masked(cause)
        if terms := getattr(event, "terms", ()):
            changes["terms"] = tuple(ev.Term(self.lore.term(term.name), term.value) for term in terms)
        return evolve(event, **changes) if changes and self.state.mechanics else event  # type: ignore[misc]

    def told(self, lines: Iterable[Line], about: Event | None = None) -> list[Event]:
        """The lines, with no name in them of anyone who is out of view."""

        def masked(text: str, ink: Ink) -> tuple[str, Ink]:
            return (SOMEONE, Ink.PLAIN) if ink is Ink.NAME and text not in self.view else (text, ink)

        kept = tuple(evolve(each, parts=tuple(masked(*part) for part in each.parts)) for each in lines)
        return [Told(kept, about)] if kept else []

    # The state

    def _sighted(self, last: Sighted | None) -> Sighted:
        state, view = self._apparent(last), self.view
        shed = auras(state, (state.fighters[who] for who in view.ours))
        return Sighted(
            scenario=self._bill,
            board=view.chart.board,
            stage=state.stage,
            round=state.round,
            order=tuple(who for who in state.order if who in view),
            active=self.known(state.active) or None,
            contested=bool(self.met),
            ended=state.ended,
            winner=self.winner(state.winner),
            bonuses=tuple(bonus for bonus in state.bonuses if bonus.who in view.ours),
            meanings=self.lore.understood(),
            auras=tuple(each for each in shed if self.lore.masked(each.gives) == each.gives),
            changed=tuple(self._figure(state.fighters[who]) for who in (*view.ours, *view.others)),
        )

    def _apparent(self, last: Sighted | None) -> State:
        """The turn of someone unseen looks like the next turn in view, or the last if the round has none."""
        if self.state.active is None or self.state.active in self.view:
            return self.state
        state = self.state.copy()
        for fighter in (state.fighters[who] for who in state.queue if who in self.view):
            if fighter.status is UP:
                ev.TurnStarted(fighter.name, fighter.sheet.speed).apply(state)
                return state
        for figure in last.changed if last and last.round == state.round else ():
            if last and figure.name == last.active and figure.name in self.view:
                state.active, state.fighters[figure.name].movement = figure.name, figure.movement
        return state

    def winner(self, team: str | None) -> str | None:
        return team if team is None or team == self.team or team in self.met else f"{SOMEONE} unseen"

    def _figure(self, fighter: Fighter) -> Figure:
        if fighter.name not in self.view.ours:
            health = health_of(fighter.hp_left, fighter.hp)
            conditions = tuple(_outward(each, ours=False) for each in fighter.conditions)
            size = fighter.sheet.size
            return _stranger(fighter.name, fighter.team, size, fighter.at, fighter.status, health, conditions)
        card = game_of(self.state).display.card(fighter)
        unseen = [who for who in self.state.fighters if who not in self.view] if card.notes else ()
        notes = (note for note in card.notes if not any(f" {who} " in _spaced(note) for who in unseen))
        return Figure(
            name=fighter.name,
            team=fighter.team,
            sheet=fighter.sheet,
            control=Control.BOT,
            status=fighter.status,
            at=fighter.at,
            hp=fighter.hp,
            hp_left=fighter.hp_left,
            tier=fighter.tier,
            initiative=fighter.initiative,
            movement=fighter.movement,
            conditions=tuple(_outward(each, ours=True) for each in fighter.conditions),
            numbers=fighter.numbers,
            card=Card(card.track, card.facts, tuple(notes)),
            stranger=False,
        )


def _chanced_on(event: Event) -> str | None:
    """The target of the exchange that the event begins, if an area or a free attack chose that target."""
    if isinstance(event, fx.Caught) or (isinstance(event, ev.Request) and event.free):
        return event.who
    return getattr(event, "target", None) if event.kind == "countered" else None


def _spaced(note: str) -> str:
    return f" {note.replace(', ', ' ')} "


def _outward(condition: Affliction, ours: bool) -> Affliction:
    """A condition without its source, and on a stranger without its time."""
    clock, left = (condition.clock, condition.left) if ours else (Clock.FIGHT, 0)
    return Affliction(condition.name, condition.stacks, "", clock, left, False)


@lru_cache(maxsize=2048)
def _stranger(
    who: str, team: str, size: Size, at: Cell, status: Status, health: int, conditions: tuple[Affliction, ...]
) -> Figure:
    return Figure(
        name=who,
        team=team,
        sheet=Sheet(name=who, team=team, size=size),
        control=Control.BOT,
        status=status,
        at=at,
        hp=WHOLE,
        hp_left=health,
        tier=WHOLE - health,
        initiative=0,
        conditions=conditions,
        card=Card((), ((HEALTH[health], ""),) if status is UP else ()),
        stranger=True,
    )


# The events

Passing = Callable[[Censor, Any], Iterable[Event]]


def _public(censor: Censor, event: Event) -> list[Event]:
    return censor.told(tell(censor.masked(event)))


def _retold(censor: Censor, event: Any) -> list[Event]:
    """An event that was built here, of a fighter in view."""
    return censor.told(tell(safe := censor.masked(event)), safe) if event.who in censor.view else []


def _if_seen(censor: Censor, event: Any) -> list[Event]:
    """Its story, if anyone in it is in view."""
    lines = list(tell(censor.masked(event)))
    return censor.told(lines) if any(who in censor.view for each in lines for who in each.names) else []


def _if_ours(censor: Censor, event: Any) -> list[Event]:
    return _public(censor, event) if event.who in censor.view.ours else []


def _joined(censor: Censor, event: Any) -> list[Event]:
    """One of the team comes onto the map. Of anyone else, it is enough that they come into view."""
    fighter = censor.state.fighters[event.fighter.name if isinstance(event, ev.FighterAdded) else event.who]
    words = f" {'is placed' if isinstance(event, ev.Placed) else 'arrives'} at {label(fighter.cell)}."
    return [Told((line(name(fighter.name), words),))] if fighter.team == censor.team else []


def _round_started(censor: Censor, event: ev.RoundStarted) -> list[Event]:
    return [ev.RoundStarted(event.round, (), tuple(who for who in event.surprised if who in censor.view))]


def _rolled(censor: Censor, event: ev.Rolled) -> Iterator[Event]:
    if event.who in censor.view:
        label = censor.lore.masked(event.label)  # a secret trait's test has its formula for a term
        terms = censor.masked(event).terms if event.who in censor.view.ours and label == event.label else ()
        yield ev.Rolled(
            *(event.who, event.purpose, label, terms, event.dice, event.faces),
            *(event.success_on, event.successes, event.ones, event.source),
        )


def _attacked(censor: Censor, event: Any) -> Iterator[Event]:
    yield from _if_seen(censor, event)
    if event.who in censor.view and event.attacker in censor.view:
        yield ev.Request(event.who, event.free)


def _struck(censor: Censor, event: ev.Strike) -> Iterator[Event]:
    """The sum behind its damage holds one side's strength and the other's armour."""
    who, target = censor.known(event.who), censor.known(event.target)
    if who or target:
        damage, defence = (event.damage, event.defence) if target else (0, "")
        yield ev.Strike(
            who, target, censor.lore.masked(event.weapon) if who else "", defence, event.hit, damage
        )
        if not event.hit:
            yield Told((line("Miss.", depth=2),))
        elif target and getattr(event, "terms", None):
            yield Told(
                (line("Hit: ", (f"{damage} damage", Ink.HARM if damage else Ink.PLAIN), ".", depth=2),)
            )
        else:
            yield from censor.told([line("Hit on ", name(event.target), ".", depth=2)])


def _checked(censor: Censor, event: Any) -> list[Event]:
    """In an attack, a check's difficulty is its target's guard."""
    sequel = next((each for each in censor.coming if isinstance(each, ev.Strike | ev.Rolled)), None)
    return [] if isinstance(sequel, ev.Strike) else _if_ours(censor, event)


def _health_set(censor: Censor, event: ev.HealthSet) -> list[Event]:
    if event.who not in censor.view.others:
        return _if_ours(censor, event)
    word = HEALTH[health_of(event.hp_left, event.hp)]
    standing = [line(name(event.who), " looks ", (word, Ink.WARNING), ".", depth=2)]
    return censor.told(tell_status(event) if event.status is not UP else [*tell_status(event), *standing])


def _moved(censor: Censor, event: ev.Moved) -> Iterator[Event]:
    view, board = censor.view, censor.state.board
    if event.who in view.ours:
        view.chart.survey(board, event.path)
        yield from (Walked(event.who, event.path), *_public(censor, event))
    elif event.who in view and view.sees(board, event.path[-1]):
        yield Walked(event.who, tuple(cell for cell in event.path if view.sees(board, cell)))
        yield Told((line(name(event.who), f" moves to {label(event.path[-1])}."),))


def _said(censor: Censor, event: ev.Said) -> Iterator[Event]:
    aloud = (ev.Voice.DESCRIBE, ev.Voice.DECLARE, ev.Voice.NARRATE, ev.Voice.CONSEQUENCE)
    if event.voice in aloud and (event.who is None or event.who in censor.view):
        yield ev.Said(event.voice, event.who, event.text)


def _fight_ended(censor: Censor, event: ev.FightEnded) -> list[Event]:
    """Another team's objective is its own affair, and the cause of a stalemate tells of sheets."""
    if event.ended is Ending.STALEMATE:
        return censor.told([line((f"Stalemate in round {event.round}.", Ink.HEADING), depth=0, moment=True)])
    cause, subject = (event.cause, event.subject)
    if event.winner not in (None, censor.team) or (cause is ev.Cause.DOWNED and subject not in censor.view):
        cause, subject = ev.Cause.LAST_STANDING, None
    winner = censor.winner(event.winner)
    return censor.told(tell(ev.FightEnded(event.ended, winner, cause, subject, event.round, 0)))


def _bonus_given(censor: Censor, event: ev.BonusGiven) -> list[Event]:
    return _public(censor, event) if event.bonus.who in censor.view.ours else []


def _acted(censor: Censor, event: fx.Acted) -> list[Event]:
    view = censor.view
    if event.who not in view:
        return []
    censor.lore.witness([event.action])
    cell = event.cell if event.cell and view.overlooks(censor.state.board, event.cell) else None
    target = event.target and (censor.known(event.target) or SOMEONE)
    told = _retold(censor, fx.Acted(event.who, event.action, target, cell, event.weapon, ()))
    aim_is_seen = cell == event.cell and target == event.target
    return [*told, *(aimed(event, censor.state, view.chart.board) if aim_is_seen else ())]


def _hurt(censor: Censor, event: fx.Hurt) -> Iterator[Event]:
    if event.who in censor.view:
        fell = event.is_a_fall and event.who in censor.view.others
        damage, by = 0 if fell else event.damage, censor.known(event.by) or None  # a fall takes all HP left
        yield censor.masked(fx.Hurt(event.who, damage, event.type, event.nonlethal, (), event.cause, by))


def _contested(censor: Censor, event: fx.Contested) -> list[Event]:
    net = event.net if event.who in censor.view.ours else 0
    return _retold(censor, fx.Contested(event.who, event.cause, event.success, net))


def _afflicted(censor: Censor, event: fx.Afflicted) -> list[Event]:
    condition = _outward(event.condition, event.who in censor.view.ours)
    return _retold(censor, fx.Afflicted(event.who, condition, event.cause, event.lessened))


def _resisted(censor: Censor, event: fx.Resisted) -> list[Event]:
    return _retold(censor, fx.Resisted(event.who, censor.lore.masked(event.condition), event.cause))


def _shifted(censor: Censor, event: fx.Shifted) -> list[Event]:
    view, board = censor.view, censor.state.board
    if event.who in view.ours:
        view.chart.survey(board, event.path)
    elif not view.sees(board, event.path[-1]):
        return []
    return _retold(censor, fx.Shifted(event.who, event.path, event.pushed, event.cause))


def _terrain_set(censor: Censor, event: fx.TerrainSet) -> list[Event]:
    cells = tuple(cell for cell in event.cells if censor.view.overlooks(censor.state.board, cell))
    return _public(censor, fx.TerrainSet(cells, event.mark, event.terrain, event.cause)) if cells else []


def _amended(censor: Censor, event: fx.Amended) -> list[Event]:
    who = event.fighter.name
    return [Told((gm_line(name(who), "'s sheet is changed."),))] if who in censor.view.ours else []


_WORKINGS = frozenset(
    ("attacked", "countered", "rolled", "tallied", "checked", "mishap", "contested", "resisted", "remarked")
)
"""The kinds of event that tell how an exchange went, and change nobody."""

_PASSES: dict[str, Passing] = {
    **dict.fromkeys(("fight_began", "rested", "time_passed"), _public),
    **dict.fromkeys(("fled", "fighter_removed", "turn_ended"), _if_seen),
    **dict.fromkeys(
        ("defended", "grappled", "released", "held_fast", "began", "used", "countered"), _if_seen
    ),
    **dict.fromkeys(("ap_lost", "sprinted", "tested", "healed", "treated", "ability_set"), _if_ours),
    **dict.fromkeys(("cannot_heal", "mp_restored", "adjusted", "check_called", "gave_up"), _if_ours),
    **dict.fromkeys(("arrived", "placed", "fighter_added"), _joined),
    **dict.fromkeys(("struck", "landed"), _struck),
    **dict.fromkeys(("track_set", "hp_set"), _health_set),
    **dict.fromkeys(("gained", "mended", "guarded"), _if_ours),
    "mishap": lambda censor, event: _retold(censor, ev.Mishap(event.who, event.mishap)),
    "tallied": lambda censor, event: _retold(censor, fx.Tallied(event.who, event.successes)),
    "relieved": lambda censor, event: _retold(censor, fx.Relieved(event.who, event.condition, event.cause)),
    "remarked": lambda censor, event: _retold(censor, fx.Remarked(event.who, event.text, event.cause)),
    "acted": _acted,
    "hurt": _hurt,
    "contested": _contested,
    "afflicted": _afflicted,
    "resisted": _resisted,
    "shifted": _shifted,
    "terrain_set": _terrain_set,
    "amended": _amended,
    "round_started": _round_started,
    "rolled": _rolled,
    "attacked": _attacked,
    "checked": _checked,
    "moved": _moved,
    "said": _said,
    "fight_ended": _fight_ended,
    "bonus_given": _bonus_given,
}
"""How each kind of event reaches a view, by its name in the log. Any other kind does not."""

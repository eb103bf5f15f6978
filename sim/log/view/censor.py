"""The one place where secrets are stripped.

Nothing passes unless it is named here. A view's state is built afresh by `_figure` and `_sighted`, and an
event reaches it only through `_PASSES` or by its `audience`, so a new field or kind of event shows nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from attrs import asdict, evolve

from fistful.sim.grid import Cell, label
from fistful.sim.log.reader import Log
from fistful.sim.log.view.known_definitions import KnownDefinitions, reads_other_side
from fistful.sim.log.view.numbering import Numbering
from fistful.sim.log.view.overlays import aimed, auras, meanings
from fistful.sim.log.view.records import (
    HEALTH,
    WHOLE,
    Appearance,
    SeenAttack,
    SeenStrike,
    Sighted,
    Told,
    Walked,
    health_of,
)
from fistful.sim.log.view.sight import Sight
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.program import NO
from fistful.sim.model import effect_events as fx
from fistful.sim.model import events as ev
from fistful.sim.model.attack_events import (
    AbilitySet,
    Adjusted,
    ApLost,
    Attacked,
    Chose,
    Defended,
    Healed,
    Struck,
    Summed,
    TrackSet,
)
from fistful.sim.model.events import Event
from fistful.sim.model.hiding import attacker_in, hidden_after, hidden_at_first, wounded_in
from fistful.sim.model.scenario import Objective, Scenario
from fistful.sim.model.sheet import Control, Rules, Sheet, Size
from fistful.sim.model.state import UP, Affliction, Clock, Ending, Fighter, State, Status
from fistful.sim.model.timeline import Step, Timeline
from fistful.sim.model.views import Card
from fistful.sim.rules.stages import state_with
from fistful.sim.story import Ink, Line, line, tell, tell_event
from fistful.sim.story.attacks import tell_status
from fistful.sim.story.cards import card
from fistful.sim.story.lines import gm_line, name
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.words import fold, hint, match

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
        self.team, self.game = team, opening.game
        self.state = opening.copy()
        """The truth. While an event is being passed, it has been applied, but `view` is from before it."""
        self.coming: Sequence[Event] = ()
        """The events of the true step that follow the one being passed."""
        self._previous: Event | None = None
        self.met: set[str] = set()
        """The teams that have been seen."""
        self.definitions = KnownDefinitions()
        self._hidden = hidden_at_first(opening.fighters.values())
        self._caught: list[str] = []
        self._attacked_freely: str | None = None
        """The targets of the exchanges under way, if nobody chose to aim at them."""
        self._events: list[Event] = []
        self._begin_fight()
        self._now = self._sighted(None)
        self._before = self._after = self._numbering.shown(self._now)
        """All that was in sight before the `latest` step, and after it. `_now` has the true names."""
        start = state_with(self._scenario, {})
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
            self._previous, self.coming = step.events[index - 1] if index else None, step.events[index + 1 :]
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
            self.definitions.open(self.state.mechanics, self.state.rules.traits, meanings(self.state))
        if isinstance(event, fx.Caught):
            self._caught = [*self._caught, target] if target else self._caught[:-1]
        elif target:
            self._attacked_freely = target
        if (passing := _PASSES.get(type(event)) or _AUDIENCES.get(event.audience)) and not self._betrays(
            event
        ):
            self._events += passing(self, event)
        if isinstance(event, Struck):
            self._attacked_freely = None
        self._look()

    def _betrays(self, event: Event) -> bool:
        """Of an exchange with an unseen target, the team is shown only what becomes of those in view."""
        if all(who is None or who in self.view for who in (*self._caught, self._attacked_freely)):
            return False
        if isinstance(event, Struck):
            return event.target not in self.view
        return isinstance(event, _WORKINGS) or (
            type(event) not in _PASSES and type(event).apply is Event.apply
        )

    # What is in sight

    def _begin_fight(self) -> None:
        self.view, true = Sight(self.team, self.state.board), self.state.scenario
        self.view.look(self.state, self._hidden)
        self._numbering = Numbering()
        self._numbering.notice(self.state.fighters.values(), self._hidden.difference(self.view.ours))
        self.definitions.open(true.mechanics, true.rules.traits, meanings(self.state))
        self._learn()
        self.met.update(self.state.fighters[other].team for other in self.view.others)
        goal = true.victory.get(self.team)
        self._scenario = Scenario(
            name=true.name,
            ruleset=true.ruleset,
            game=true.game,
            rules=Rules(),
            mechanics=Definitions(),
            board=self.view.map.board,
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
        fighters, view = self.state.fighters, self.view
        for who in view.ours:
            self.definitions.read(fighters[who].sheet)
            self.definitions.suffer(each.name for each in fighters[who].conditions)
        in_view = (*view.ours, *view.others)
        self.definitions.witness(each.name for who in in_view for each in fighters[who].conditions)
        self.definitions.witness(view.map.kinds)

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
            changes["cause"] = self.definitions.masked(cause)
        if terms := getattr(event, "terms", ()):
            changes["terms"] = tuple(ev.Term(self.definitions.term(term.name), term.value) for term in terms)
        return evolve(event, **changes) if changes else event  # type: ignore[misc]

    def story(self, event: Event) -> list[Line]:
        """Its lines, with no secret definition named in them."""
        return tell_event(self.masked(event), self.game, self._previous)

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
            scenario=self._scenario,
            board=view.map.board,
            stage=state.stage,
            round=state.round,
            order=tuple(who for who in state.order if who in view),
            active=self.known(state.active) or None,
            contested=bool(self.met),
            ended=state.ended,
            winner=self.winner(state.winner),
            bonuses=tuple(bonus for bonus in state.bonuses if bonus.who in view.ours),
            meanings=self.definitions.understood(),
            auras=tuple(each for each in shed if self.definitions.masked(each.gives) == each.gives),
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

    def _figure(self, fighter: Fighter) -> Fighter:
        if fighter.name not in self.view.ours:
            health = health_of(self.game, fighter)
            conditions = tuple(_outward(each, ours=False) for each in fighter.conditions)
            size = fighter.sheet.size
            return _stranger(fighter.name, fighter.team, size, fighter.at, fighter.status, health, conditions)
        own = card(self.game, fighter)
        unseen = [who for who in self.state.fighters if who not in self.view] if own.notes else ()
        notes = (note for note in own.notes if not any(f" {who} " in _spaced(note) for who in unseen))
        numbers = asdict(fighter.derived, recurse=False, filter=lambda field, _: field.init)
        return Fighter(
            name=fighter.name,
            team=fighter.team,
            sheet=fighter.sheet,
            derived=Appearance(**numbers, card=Card(own.track, own.facts, tuple(notes)), stranger=False),
            control=Control.BOT,
            status=fighter.status,
            at=fighter.at,
            hp=fighter.hp,
            hp_left=fighter.hp_left,
            tier=fighter.tier,
            initiative=fighter.initiative,
            tracks=fighter.tracks,
            movement=fighter.movement,
            conditions=tuple(_outward(each, ours=True) for each in fighter.conditions),
            numbers=fighter.numbers,
        )


def _chanced_on(event: Event) -> str | None:
    """The target of the exchange that the event begins, if an area or a free attack chose that target."""
    return event.who if isinstance(event, fx.Caught) or (isinstance(event, Attacked) and event.free) else None


def _spaced(note: str) -> str:
    return f" {note.replace(', ', ' ')} "


def _outward(condition: Affliction, ours: bool) -> Affliction:
    """A condition without its source, and on a stranger without its time."""
    clock, left = (condition.clock, condition.left) if ours else (Clock.FIGHT, 0)
    return Affliction(condition.name, condition.stacks, "", clock, left, False)


@lru_cache(maxsize=2048)
def _stranger(
    who: str, team: str, size: Size, at: Cell, status: Status, health: int, conditions: tuple[Affliction, ...]
) -> Fighter:
    looks = Card((), ((HEALTH[health], ""),) if status is UP else ())
    return Fighter(
        name=who,
        team=team,
        sheet=Sheet(name=who, team=team, size=size),
        derived=Appearance(ap=0, mp=0, av={}, tier_starts=(), sizes={}, card=looks, stranger=True),
        control=Control.BOT,
        status=status,
        at=at,
        hp=WHOLE,
        hp_left=health,
        tier=WHOLE - health,
        initiative=0,
        conditions=conditions,
    )


# The events

Passing = Callable[[Censor, Any], Iterable[Event]]


def _public(censor: Censor, event: Event) -> list[Event]:
    return censor.told(censor.story(event))


def _retold(censor: Censor, event: Any) -> list[Event]:
    """An event that was built here, of a fighter in view."""
    return censor.told(censor.story(event), censor.masked(event)) if event.who in censor.view else []


def _if_seen(censor: Censor, event: Any) -> list[Event]:
    """Its story, if anyone in it is in view."""
    lines = censor.story(event)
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
        label = censor.definitions.masked(event.label)  # a secret trait's test has its formula for a term
        terms = censor.masked(event).terms if event.who in censor.view.ours and label == event.label else ()
        yield ev.Rolled(
            *(event.who, event.purpose, label, terms, event.dice, event.faces),
            *(event.success_on, event.successes, event.ones, event.source, event.sides, event.reading),
        )


def _attacked(censor: Censor, event: Attacked) -> Iterator[Event]:
    yield from _if_seen(censor, event)
    if event.who in censor.view and event.attacker in censor.view:
        yield SeenAttack(event.who, event.free, event.attacker, event.mode, "", False, 0, 0, 0, None)


def _struck(censor: Censor, event: Struck) -> Iterator[Event]:
    """The sum behind its damage holds one side's strength and the other's armour."""
    who, target = censor.known(event.who), censor.known(event.target)
    if who or target:
        damage, defence = (event.damage, event.defence) if target else (0, "")
        weapon, track = (
            censor.definitions.masked(event.weapon) if who else "",
            event.track if target else None,
        )
        yield SeenStrike(who, target, weapon, defence, event.hit, damage, 0, False, (), track)
        if not event.hit:
            yield Told((line("Miss.", depth=2),))
        elif target and event.terms:
            amount = f"{damage} {track} damage" if track else f"{damage} damage"
            yield Told((line("Hit: ", (amount, Ink.HARM if damage else Ink.PLAIN), ".", depth=2),))
        else:
            yield from censor.told([line("Hit on ", name(event.target), ".", depth=2)])


def _outside_attacks(censor: Censor, event: Any) -> list[Event]:
    sequel = next((each for each in censor.coming if isinstance(each, Struck | ev.Rolled)), None)
    return [] if isinstance(sequel, Struck) else _if_ours(censor, event)


def _chose(censor: Censor, event: Chose) -> list[Event]:
    """A reaction is a trait. Another team's has no name, and one that it declines gives no sign."""
    is_reaction = not any(fold(event.choice) in program.choices for program in censor.game.programs)
    if is_reaction and event.option == NO and event.who not in censor.view.ours:
        return []
    return _retold(censor, Chose(event.who, censor.definitions.masked(event.choice), event.option))


def _summed(censor: Censor, event: Summed) -> list[Event]:
    secret, secret_goal = reads_other_side(censor.game, event.name)
    return (
        []
        if secret
        else _if_ours(censor, evolve(event, against=None, success=None) if secret_goal else event)
    )


def _track_set(censor: Censor, event: TrackSet) -> list[Event]:
    if event.who not in censor.view.others:
        return _if_ours(censor, event)
    word = HEALTH[health_of(censor.game, censor.state.fighters[event.who])]
    standing = [line(name(event.who), " looks ", (word, Ink.WARNING), ".", depth=2)]
    return censor.told(tell_status(event) if event.status is not UP else [*tell_status(event), *standing])


def _moved(censor: Censor, event: ev.Moved) -> Iterator[Event]:
    view, board = censor.view, censor.state.board
    if event.who in view.ours:
        view.map.survey(board, event.path)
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
    censor.definitions.witness([event.action])
    cell = event.cell if event.cell and view.overlooks(censor.state.board, event.cell) else None
    target = event.target and (censor.known(event.target) or SOMEONE)
    told = _retold(censor, fx.Acted(event.who, event.action, target, cell, event.weapon, ()))
    aim_is_seen = cell == event.cell and target == event.target
    return [*told, *(aimed(event, censor.state, view.map.board) if aim_is_seen else ())]


def _hurt(censor: Censor, event: fx.Hurt) -> Iterator[Event]:
    if event.who in censor.view:
        fell = event.is_a_fall and event.who in censor.view.others
        damage, by = 0 if fell else event.damage, censor.known(event.by) or None  # a fall takes all HP left
        hurt = fx.Hurt(event.who, damage, event.type, event.nonlethal, (), event.cause, by, event.track)
        yield censor.masked(hurt)


def _contested(censor: Censor, event: fx.Contested) -> list[Event]:
    net = event.net if event.who in censor.view.ours else 0
    return _retold(censor, fx.Contested(event.who, event.cause, event.success, net))


def _afflicted(censor: Censor, event: fx.Afflicted) -> list[Event]:
    condition = _outward(event.condition, event.who in censor.view.ours)
    return _retold(censor, fx.Afflicted(event.who, condition, event.cause, event.lessened))


def _resisted(censor: Censor, event: fx.Resisted) -> list[Event]:
    return _retold(censor, fx.Resisted(event.who, censor.definitions.masked(event.condition), event.cause))


def _shifted(censor: Censor, event: fx.Shifted) -> list[Event]:
    view, board = censor.view, censor.state.board
    if event.who in view.ours:
        view.map.survey(board, event.path)
    elif not view.sees(board, event.path[-1]):
        return []
    return _retold(censor, fx.Shifted(event.who, event.path, event.pushed, event.cause))


def _terrain_set(censor: Censor, event: fx.TerrainSet) -> list[Event]:
    cells = tuple(cell for cell in event.cells if censor.view.overlooks(censor.state.board, cell))
    return _public(censor, fx.TerrainSet(cells, event.mark, event.terrain, event.cause)) if cells else []


def _amended(censor: Censor, event: fx.Amended) -> list[Event]:
    who = event.fighter.name
    return [Told((gm_line(name(who), "'s sheet is changed."),))] if who in censor.view.ours else []


_WORKINGS = (
    Attacked,
    Chose,
    Summed,
    ev.Rolled,
    ev.Mishap,
    fx.Tallied,
    fx.Contested,
    fx.Resisted,
    fx.Remarked,
)
"""The events that tell how an exchange went. So does any of a game's own that changes nobody."""

_PASSES: dict[type, Passing] = {
    **dict.fromkeys((ev.Fled, ev.FighterRemoved, ev.TurnEnded, Defended), _if_seen),
    **dict.fromkeys((ApLost, Healed, AbilitySet, Adjusted), _if_ours),
    **dict.fromkeys((ev.Sprinted, ev.Ranked, fx.Gained, fx.Mended), _if_ours),
    **dict.fromkeys((ev.Arrived, ev.Placed, ev.FighterAdded), _joined),
    Attacked: _attacked,
    Chose: _chose,
    Summed: _summed,
    Struck: _struck,
    TrackSet: _track_set,
    ev.FightBegan: _public,
    ev.RoundStarted: _round_started,
    ev.Rolled: _rolled,
    ev.Mishap: lambda censor, event: _retold(censor, ev.Mishap(event.who, event.mishap)),
    ev.Moved: _moved,
    ev.Said: _said,
    ev.FightEnded: _fight_ended,
    ev.BonusGiven: _bonus_given,
    fx.Tallied: lambda censor, event: _retold(
        censor, fx.Tallied(event.who, event.successes, event.reading, event.kept, event.others)
    ),
    fx.Relieved: lambda censor, event: _retold(censor, fx.Relieved(event.who, event.condition, event.cause)),
    fx.Remarked: lambda censor, event: _retold(censor, fx.Remarked(event.who, event.text, event.cause)),
    fx.Acted: _acted,
    fx.Hurt: _hurt,
    fx.Contested: _contested,
    fx.Afflicted: _afflicted,
    fx.Resisted: _resisted,
    fx.Shifted: _shifted,
    fx.TerrainSet: _terrain_set,
    fx.Amended: _amended,
}
"""How the events of every game reach a view. `Asked` never does, since it holds both sides' values."""

_AUDIENCES: dict[ev.Audience, Passing] = {
    ev.Audience.OWN_TEAM: _if_ours,
    ev.Audience.OWN_TEAM_OUTSIDE_ATTACKS: _outside_attacks,
    ev.Audience.WITNESSES: _if_seen,
    ev.Audience.EVERYONE: _public,
}

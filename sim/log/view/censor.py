"""The one place where secrets are stripped.

Nothing passes unless it is named here. A view's state is built afresh by `_figure` and `_sighted`, and an
event reaches it only through `_shown` or by its `audience`, so a new field or kind of event shows nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from attrs import asdict, evolve

from fistful.sim.grid import Cell, label
from fistful.sim.log.reader import Log
from fistful.sim.log.view.known_definitions import KnownDefinitions, reads_other_side
from fistful.sim.log.view.numbering import Numbering
from fistful.sim.log.view.records import (
    HEALTH,
    WHOLE,
    Appearance,
    SeenStrike,
    Sighted,
    Threatened,
    Told,
    Walked,
    aimed,
    auras,
    health_of,
    meanings,
)
from fistful.sim.log.view.sight import Sight
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.program import NO
from fistful.sim.mechanics.traits import active_traits
from fistful.sim.model import attack_events as atk
from fistful.sim.model import effect_events as fx
from fistful.sim.model import events as ev
from fistful.sim.model.events import Audience, Event
from fistful.sim.model.hiding import attacker_in, hidden_after, hidden_at_first, wounded_in
from fistful.sim.model.scenario import Objective, Scenario
from fistful.sim.model.sheet import Control, Rules, Sheet, Size
from fistful.sim.model.state import UP, Affliction, Clock, Ending, Fighter, State, Status
from fistful.sim.model.timeline import LogStep, Timeline
from fistful.sim.model.views import Card
from fistful.sim.rules.stages import state_with
from fistful.sim.story import Ink, Line, cards, line, tell, tell_event
from fistful.sim.story.attacks import tell_status
from fistful.sim.story.lines import gm_line, name
from fistful.sim.util.words import fold, hint, match

SOMEONE = "someone"
_WOUNDS = ("status", "hp", "hp_left", "tier", "tracks")
_OF_OUR_OWN = ("name", "team", "sheet", "at", "initiative", "movement", "numbers", *_WOUNDS)
"""The fields of its own fighters that a team sees as they are."""
_ALOUD = (ev.Voice.DESCRIBE, ev.Voice.DECLARE, ev.Voice.NARRATE, ev.Voice.CONSEQUENCE)
_OF_A_ROLL = (ev.Rolled, ev.Mishap, fx.Tallied, fx.Contested)
_WORKINGS = (*_OF_A_ROLL, atk.Attacked, atk.Chose, atk.Summed, fx.Resisted, fx.Remarked)
"""The events that tell how an exchange went. So does any with an `audience` that changes nobody."""
E = TypeVar("E", bound=Event)


def teams_in(log: Log) -> list[str]:
    """Every team of the run, and any that the GM has added."""
    events = (event for step in log.timeline.steps for event in step.events)
    added = (event.fighter.team for event in events if isinstance(event, ev.FighterAdded | fx.Amended))
    planned = (sheet.team for sheet in log.scenario.cast)
    return list(dict.fromkeys([*log.timeline.opening.teams, *planned, *added]))


def team_called(log: Log, team: str) -> str:
    if known := match(team, teams := teams_in(log)):
        return known
    raise log.error(f"there is no team called '{team}'{hint(team, teams)}")


def seen_by(log: Log, team: str) -> Log:
    """The log as a team saw it, with steps of its own. It can be shown and exported, but not played on."""
    censor = Censor(log.timeline.opening, team := team_called(log, team))
    for step in log.timeline.steps:
        censor.take(step)
    timeline = Timeline(censor.timeline.opening, [*censor.timeline.steps, censor.latest])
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
        self._coming: Sequence[Event] = ()
        """The events of the true step that follow the one being passed."""
        self._previous: Event | None = None
        self._met: set[str] = set()
        """The teams that have been seen."""
        self._known = KnownDefinitions()
        self._hidden = hidden_at_first(opening.fighters.values())
        self._caught: list[str] = []
        self._attacked_freely: str | None = None
        """The targets of the exchanges under way, if nobody chose to aim at them."""
        self._target: str | None = None
        """That of the latest attack, whose traits can add to the attacker's roll."""
        self._events: list[Event] = []
        self._begin_fight()
        self._now = self._sighted(None)
        self._before = self._after = self._numbering.shown(self._now)
        """All that was in sight before the `latest` step, and after it. `_now` has the true names."""
        start = state_with(self._scenario, {})
        self._after.apply(start)
        self.timeline = Timeline(start)
        self.latest = LogStep(0, None, ())
        self._unsettled = True
        """Whether the `latest` step stopped short, at the decision of someone unseen."""

    def take(self, step: LogStep) -> None:
        state, self._events = self.state, []
        waited = state.pending, state.round, state.active
        unseen = state.decider is None or state.decider.name not in self.view
        for index, event in enumerate(step.events):
            self._previous, self._coming = step.events[index - 1] if index else None, step.events[index + 1 :]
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
        events = (*self._events, self._after.since(self._before))
        self.latest = LogStep(len(self.timeline.steps), None, events)

    def _pass(self, event: Event) -> None:
        hidden = hidden_after(self._hidden, event, self.state)
        who, target = getattr(event, "who", None), _chanced_on(event)
        if who in hidden and who in map(attacker_in, self._coming):  # it shows itself as it begins the attack
            hidden -= {who}
        if target in hidden and target in map(wounded_in, self._coming):
            hidden -= {target}
        self._hidden, was_hidden = hidden, self._hidden
        if hidden < was_hidden and not isinstance(event, ev.FightBegan):
            self._look()
        event.apply(self.state)
        if isinstance(event, ev.FightBegan):
            self._begin_fight()
        elif isinstance(event, fx.Included):
            self._known.open(self.state.mechanics, self.state.rules.traits, meanings(self.state))
        if isinstance(event, fx.Caught):
            self._caught = [*self._caught, target] if target else self._caught[:-1]
        elif target:
            self._attacked_freely = target
        if isinstance(event, atk.Attacked | fx.Caught):
            self._target = who
        if not self._betrays(event):
            self._known.veiled = self._from_hidden_auras(self._target, who)
            self._events += self._shown(event)
            self._known.veiled = set()
        if isinstance(event, atk.Struck):
            self._attacked_freely = None
        if hidden != was_hidden or not _only_tells(event):
            self._look()

    def _betrays(self, event: Event) -> bool:
        """Of an exchange with an unseen target, the team is shown only what becomes of those in view."""
        if all(who is None or who in self.view for who in (*self._caught, self._attacked_freely)):
            return False
        if isinstance(event, atk.Struck):
            return event.target not in self.view
        return isinstance(event, _WORKINGS) or (event.audience is not Audience.NOBODY and _only_tells(event))

    def _from_hidden_auras(self, *bearers: str | None) -> set[str]:
        """The traits that these have from a hidden fighter. Where two have one trait, the last decides."""
        sources: dict[str, str | None] = {}
        for who in bearers if self._hidden and self.state.mechanics.gifts else ():
            if bearer := self.state.fighters.get(who or ""):
                traits = active_traits(self.state, bearer).own
                sources |= {trait.name: held.source for trait, held in traits.items()}
                sources |= {condition.name: None for condition in bearer.conditions}
        return {trait for trait, source in sources.items() if source in self._hidden - self.view.ours.keys()}

    # What is in sight

    def _begin_fight(self) -> None:
        self.view, true = Sight(self.team, self.state.board), self.state.scenario
        self._numbering = Numbering()
        self._known.open(true.mechanics, true.rules.traits, meanings(self.state))
        self._learn()
        self._met.update(self.state.fighters[other].team for other in self.view.others)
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
        self._learn()
        if (after := self.view.others) is before:
            return
        lines = []
        for fighter in (fighters[other] for other in after if other not in before):
            words = f" {'comes into view' if fighter.status is UP else 'lies'} at {label(fighter.cell)}."
            lines.append(line(name(fighter.name), words, moment=fighter.team not in self._met))
            self._met.add(fighter.team)
        for other in before:
            if other not in self.view and other in fighters and fighters[other].status is UP:
                lines.append(line(name(other), (" is lost from sight.", Ink.FAINT)))
        self._events += [Told(tuple(lines))] * bool(lines)

    def _learn(self) -> None:
        fighters, view = self.state.fighters, self.view
        view.look(self.state, self._hidden)
        self._numbering.notice(fighters.values(), self._hidden.difference(view.ours))
        for who in view.ours:
            self._known.read(fighters[who].sheet)
            self._known.suffered.update(each.name for each in fighters[who].conditions)
        in_view = (*view.ours, *view.others)
        self._known.witnessed.update(each.name for who in in_view for each in fighters[who].conditions)
        self._known.witnessed.update(view.map.kinds)

    def _if_in_view(self, who: str | None) -> str:
        """The name, if that fighter is in view."""
        return who if who and who in self.view else ""

    def name_of(self, who: str) -> str:
        """What the team calls a fighter. It is empty for one who is not in view."""
        return str(self._numbering.shown(self._if_in_view(who)))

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
            active=self._if_in_view(state.active) or None,
            contested=bool(self._met),
            ended=state.ended,
            winner=self._winner(state.winner),
            bonuses=tuple(bonus for bonus in state.bonuses if bonus.who in view.ours),
            meanings=self._known.understood(),
            auras=tuple(each for each in shed if self._known.masked(each.gives) == each.gives),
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

    def _winner(self, team: str | None) -> str | None:
        return team if team is None or team == self.team or team in self._met else f"{SOMEONE} unseen"

    def _figure(self, fighter: Fighter) -> Fighter:
        if fighter.name not in self.view.ours:
            health = health_of(self.game, fighter)
            conditions = tuple(_outward(each, ours=False) for each in fighter.conditions)
            size = fighter.sheet.size
            return _stranger(fighter.name, fighter.team, size, fighter.at, fighter.status, health, conditions)
        own = cards.card(self.game, fighter)
        unseen = [who for who in self.state.fighters if who not in self.view] if own.notes else ()
        spaced = ((note, f" {note.replace(', ', ' ')} ") for note in own.notes)
        notes = (note for note, words in spaced if not any(f" {who} " in words for who in unseen))
        numbers = asdict(fighter.derived, recurse=False, filter=lambda field, _: field.init)
        return Fighter(
            **{key: getattr(fighter, key) for key in _OF_OUR_OWN},
            derived=Appearance(**numbers, card=Card(own.track, own.facts, tuple(notes)), stranger=False),
            control=Control.BOT,
            conditions=tuple(_outward(each, ours=True) for each in fighter.conditions),
        )

    # The events

    def _shown(self, event: Event) -> Iterable[Event]:
        """What an event becomes in the view. `Asked` has no place here, since it holds both sides' values."""
        view, board, masked = self.view, self.state.board, self._known.masked
        match event:
            case ev.Rolled() if event.who in view:
                label = masked(event.label)  # a secret trait's test has its formula for a term
                terms = self._masked(event).terms if event.who in view.ours and label == event.label else ()
                dice = event.dice, event.faces, event.success_on, event.successes, event.ones, event.source
                return [ev.Rolled(event.who, event.purpose, label, terms, *dice, event.sides, event.reading)]
            case atk.Attacked() if event.who in view and event.attacker in view:
                return [*self._for(Audience.WITNESSES, event), Threatened(event.who)]
            case atk.Attacked() | atk.Defended() | ev.Fled() | ev.FighterRemoved() | ev.TurnEnded():
                return self._for(Audience.WITNESSES, event)
            case atk.Struck() if event.who in view or event.target in view:
                return self._struck(event)
            case atk.TrackSet() if event.who in view.others:
                word = HEALTH[health_of(self.game, self.state.fighters[event.who])]
                looks = line(name(event.who), " looks ", (word, Ink.WARNING), ".", depth=2)
                return self._told([*tell_status(event), looks] if event.status is UP else tell_status(event))
            case atk.TrackSet() | atk.ApLost() | atk.Healed() | atk.AbilitySet() | atk.Adjusted():
                return self._for(Audience.OWN_TEAM, event)
            case ev.Sprinted() | ev.Ranked() | fx.Gained() | fx.Mended():
                return self._for(Audience.OWN_TEAM, event)
            case atk.Summed() if event.who in view.ours:
                secret, secret_goal = reads_other_side(self.game, event.name)
                safe = event.but(against=None, success=None) if secret_goal else event
                return [] if secret else self._story(safe)
            case atk.Chose():  # a reaction is a trait, and another team's gives no sign when it is declined
                is_reaction = not any(fold(event.choice) in each.choices for each in self.game.programs)
                if event.who in view.ours or not (is_reaction and event.option == NO):
                    return self._retold(atk.Chose(event.who, masked(event.choice), event.option))
            case ev.Moved() if event.who in view.ours:
                view.map.survey(board, event.path)
                return [Walked(event.who, event.path), *self._story(event)]
            case ev.Moved() if event.who in view and view.sees(board, event.path[-1]):
                path = tuple(cell for cell in event.path if view.sees(board, cell))
                return [Walked(event.who, path), _tell_of(event.who, "moves to", path[-1])]
            case fx.Shifted() if event.who in view.ours or view.sees(board, event.path[-1]):
                view.map.survey(board, event.path if event.who in view.ours else ())
                return self._retold(fx.Shifted(event.who, event.path, event.pushed, event.cause))
            case ev.Arrived() | ev.Placed() | ev.FighterAdded():  # anyone else only comes into view
                new = event.fighter if isinstance(event, ev.FighterAdded) else self.state.fighters[event.who]
                if new.team == self.team:
                    verb = "is placed at" if isinstance(event, ev.Placed) else "arrives at"
                    return [_tell_of(new.name, verb, new.cell)]
            case ev.RoundStarted():
                return [ev.RoundStarted(event.round, (), tuple(filter(view.__contains__, event.surprised)))]
            case ev.FightBegan():
                return self._story(event)
            case ev.FightEnded():
                return self._told(self._ending(event))
            case ev.BonusGiven() if event.bonus.who in view.ours:
                return self._story(event)
            case ev.Said() if event.voice in _ALOUD and (event.who is None or event.who in view):
                return [ev.Said(event.voice, event.who, event.text)]
            case fx.Acted() if event.who in view:
                return self._acted(event)
            case fx.Hurt() if event.who in view:
                damage = 0 if event.is_a_fall and event.who in view.others else event.damage  # all its HP
                cause, by = event.cause and masked(event.cause), self._if_in_view(event.by) or None
                return [fx.Hurt(event.who, damage, event.type, event.nonlethal, (), cause, by, event.track)]
            case fx.TerrainSet():
                if cells := tuple(each for each in event.cells if view.overlooks(board, each)):
                    return self._story(fx.TerrainSet(cells, event.mark, event.terrain, event.cause))
            case fx.Amended() if event.fighter.name in view.ours:
                return [Told((gm_line(name(event.fighter.name), "'s sheet is changed."),))]
            case ev.Mishap(who, mishap):
                return self._retold(ev.Mishap(who, mishap))
            case fx.Tallied(who, successes, reading, kept, others):
                return self._retold(fx.Tallied(who, successes, reading, kept, others))
            case fx.Contested(who, cause, success, net):
                return self._retold(fx.Contested(who, cause, success, net if who in view.ours else 0))
            case fx.Afflicted(who, affliction, cause, lessened):
                outward = _outward(affliction, who in view.ours)
                return self._retold(fx.Afflicted(who, outward, cause, lessened))
            case fx.Resisted(who, condition, cause):
                return self._retold(fx.Resisted(who, masked(condition), cause))
            case fx.Relieved(who, condition, cause):
                return self._retold(fx.Relieved(who, condition, cause))
            case fx.Remarked(who, text, cause):
                return self._retold(fx.Remarked(who, text, cause))
        return self._for(event.audience, event)

    def _for(self, audience: Audience, event: Any) -> list[Event]:
        """Its story, if the team is in this audience."""
        if audience is Audience.NOBODY:
            return []
        if audience is Audience.WITNESSES:
            lines = self._lines(event)
            return self._told(lines) if any(who in self.view for each in lines for who in each.names) else []
        if audience is Audience.OWN_TEAM_OUTSIDE_ATTACKS:
            sequels = (each for each in self._coming if isinstance(each, atk.Struck | ev.Rolled))
            if isinstance(next(sequels, None), atk.Struck):
                return []
        return self._story(event) if audience is Audience.EVERYONE or event.who in self.view.ours else []

    def _struck(self, event: atk.Struck) -> Iterator[Event]:
        """The sum behind its damage holds one side's strength and the other's armour."""
        who, target = self._if_in_view(event.who), self._if_in_view(event.target)
        damage, defence, track = (event.damage, event.defence, event.track) if target else (0, "", None)
        weapon = self._known.masked(event.weapon) if who else ""
        yield SeenStrike(who, target, weapon, defence, event.hit, damage, 0, False, (), track)
        if not event.hit:
            yield Told((line("Miss.", depth=2),))
        elif target and event.terms:
            amount = f"{damage} {track} damage" if track else f"{damage} damage"
            yield Told((line("Hit: ", (amount, Ink.HARM if damage else Ink.PLAIN), ".", depth=2),))
        else:
            yield from self._told([line("Hit on ", name(event.target), ".", depth=2)])

    def _acted(self, event: fx.Acted) -> Iterator[Event]:
        self._known.witnessed.add(event.action)
        cell = event.cell if event.cell and self.view.overlooks(self.state.board, event.cell) else None
        target = event.target and (self._if_in_view(event.target) or SOMEONE)
        yield from self._retold(fx.Acted(event.who, event.action, target, cell, event.weapon, ()))
        if cell == event.cell and target == event.target:
            yield from aimed(event, self.state, self.view.map.board)

    def _ending(self, event: ev.FightEnded) -> Iterable[Line]:
        """Another team's objective is its own affair, and the cause of a stalemate tells of sheets."""
        if event.ended is Ending.STALEMATE:
            return [line((f"Stalemate in round {event.round}.", Ink.HEADING), depth=0, moment=True)]
        cause, subject = event.cause, event.subject
        if event.winner not in (None, self.team) or (cause is ev.Cause.DOWNED and subject not in self.view):
            cause, subject = ev.Cause.LAST_STANDING, None
        return tell(ev.FightEnded(event.ended, self._winner(event.winner), cause, subject, event.round, 0))

    # The words

    def _masked(self, event: E) -> E:
        """The event, with no secret definition named as its `cause` or among its `terms`."""
        changes: dict[str, Any] = {}
        if cause := getattr(event, "cause", None):
            changes["cause"] = self._known.masked(cause)
        if terms := getattr(event, "terms", ()):
            changes["terms"] = tuple(ev.Term(self._known.term(term.name), term.value) for term in terms)
        return evolve(event, **changes) if changes else event  # type: ignore[misc]

    def _lines(self, event: Event) -> list[Line]:
        """Its lines, with no secret definition named in them."""
        return tell_event(self._masked(event), self.game, self._previous)

    def _told(self, lines: Iterable[Line], about: Event | None = None) -> list[Event]:
        """The lines, with no name in them of anyone who is out of view."""

        def masked(text: str, ink: Ink) -> tuple[str, Ink]:
            return (SOMEONE, Ink.PLAIN) if ink is Ink.NAME and text not in self.view else (text, ink)

        kept = tuple(evolve(each, parts=tuple(masked(*part) for part in each.parts)) for each in lines)
        return [Told(kept, about)] if kept else []

    def _story(self, event: Event) -> list[Event]:
        return self._told(self._lines(event))

    def _retold(self, event: Any) -> list[Event]:
        """The story of an event that was built here from what may be known, if its fighter is in view."""
        return self._told(self._lines(event), self._masked(event)) if event.who in self.view else []


def _only_tells(event: Event) -> bool:
    return type(event).apply is Event.apply


def _tell_of(who: str, verb: str, cell: Cell) -> Told:
    return Told((line(name(who), f" {verb} {label(cell)}."),))


def _chanced_on(event: Event) -> str | None:
    """The target of the exchange that the event begins, if an area or a free attack chose that target."""
    if isinstance(event, fx.Caught) or (isinstance(event, atk.Attacked) and event.free):
        return event.who
    return None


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

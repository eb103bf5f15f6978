"""What happened, in every game. An event carries its results, so applying it is plain assignment."""

from collections.abc import Collection, Mapping
from enum import Enum, StrEnum, auto
from typing import ClassVar

from fistful.sim.grid import Cell
from fistful.sim.model.commands import Command
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import UP, Bonus, Ending, Fighter, State, Status, Vacancy
from fistful.sim.util.classes import Record, frozen


class Audience(Enum):
    """Which teams' views tell an event that a game's part brings."""

    NOBODY = auto()
    OWN_TEAM = auto()
    """The team of its `who`."""
    OWN_TEAM_OUTSIDE_ATTACKS = auto()
    """The same, but not as the verdict on an attack's roll, which would tell of the target's sheet."""
    WITNESSES = auto()
    """Those who see anyone that its story names."""
    EVERYONE = auto()


class Event(Record):
    audience: ClassVar[Audience] = Audience.NOBODY
    sets: ClassVar[tuple[str, ...]] = ()
    """Those of its fields that now belong to the fighter `who`, under the same names."""

    def apply(self, state: State) -> None:
        """Write the results into the state. An event that only tells the story writes nothing."""
        for name in self.sets:
            setattr(state.fighters[self.who], name, getattr(self, name))  # type: ignore[attr-defined]


@frozen
class Term:
    """One named part of a sum."""

    name: str
    value: int


class Source(StrEnum):
    SEED = "seed"
    SCRIPT = "script"
    TYPED = "typed"


class Rolled(Event):
    """A pool was rolled. `faces` is null if only the counts were given.

    `successes` is its `reading`: its hits, or in some games its sum or its highest die.
    """

    who: str
    purpose: str
    label: str
    terms: tuple[Term, ...]
    dice: int
    faces: tuple[int, ...] | None
    success_on: int
    successes: int
    ones: int
    source: Source
    sides: int = 6
    reading: str = "hits"

    def apply(self, state: State) -> None:
        tally = self.who, self.purpose
        state.rolls[tally] = state.rolls.get(tally, 0) + 1


class Mishap(Event):
    """A roll went wrong in a way that the game has a name for, such as a fumble."""

    who: str
    mishap: str


class RoundStarted(Event):
    """A round began, and `order` lists every fighter. The `surprised` and the fallen have no turn in it."""

    round: int
    order: tuple[str, ...]
    surprised: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.round, state.order, state.queue, state.rolls = self.round, self.order, self.order, {}
        state.passed = ()
        if self.surprised:
            state.queue = tuple(name for name in self.order if name not in self.surprised)


class TurnStarted(Event):
    """A fighter's turn began, with this much movement. It clears `odd_diagonal` and `two_handed`."""

    who: str
    movement: int

    def apply(self, state: State) -> None:
        state.active = self.who
        state.queue = state.queue[state.queue.index(self.who) + 1 :]
        fighter = state.fighters[self.who]
        fighter.movement, fighter.odd_diagonal = self.movement, False
        fighter.moved = fighter.exertions = 0
        fighter.two_handed = None


class TurnEnded(Event):
    """A fighter's turn ended. `passed` marks a turn that a script skipped."""

    who: str
    passed: bool

    def apply(self, state: State) -> None:
        state.active = None
        fighter = state.fighters[self.who]
        fighter.movement, fighter.came_from = 0, None


class Moved(Event):
    """A fighter went through the cells of `path`, and has `movement` left."""

    who: str
    path: tuple[Cell, ...]
    cost: int
    movement: int
    odd_diagonal: bool

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.came_from = self.path[-2] if self.path[1:] else fighter.at
        fighter.moved += len(self.path)
        state.ap_at_move = fighter.ap
        fighter.at, fighter.movement, fighter.odd_diagonal = self.path[-1], self.movement, self.odd_diagonal


class Interrupted(Event):
    """An action was put off until a free attack is settled. Null: it is taken up again, or dropped."""

    command: Command | None

    def apply(self, state: State) -> None:
        state.interrupted = self.command


class Arrived(Event):
    """A waiting fighter came onto the map."""

    sets = ("at", "status")
    who: str
    at: Cell
    status: Status


class Fled(Event):
    """A fighter left by the map's edge."""

    who: str

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.at, fighter.status = None, Status.FLED


class Completed(Event):
    """A team passed a named test, which an objective may ask for."""

    team: str
    name: str

    def apply(self, state: State) -> None:
        state.completed += ((self.team, self.name),)


class Cause(StrEnum):
    LAST_STANDING = "last_standing"
    SURVIVED = "survived"
    REACHED = "reached"
    DOWNED = "downed"
    COMPLETED = "completed"
    NOBODY_STANDING = "nobody_standing"
    NO_ATTACK = "no_attack"
    NO_DICE = "no_dice"
    NO_DAMAGE = "no_damage"
    NO_WAY = "no_way"
    ROUND_LIMIT = "round_limit"


def nearest_miss(causes: Collection[Cause]) -> Cause:
    """Of the reasons that attacks are hopeless, the one that came closest to doing harm."""
    found = (cause for cause in (Cause.NO_WAY, Cause.NO_DAMAGE, Cause.NO_DICE) if cause in causes)
    return next(found, Cause.NO_ATTACK)


class FightEnded(Event):
    """The fight ended. `subject` is the cell, fighter or test of the objective that won it."""

    ended: Ending
    winner: str | None
    cause: Cause
    subject: str | None
    round: int
    clock: int

    def apply(self, state: State) -> None:
        state.ended, state.winner, state.active, state.clock = self.ended, self.winner, None, self.clock


class FightBegan(Event):
    """The next fight of a run began, with these fighters in full. `stage` counts from 0.

    `contested` is true if there is more than one team. `script_left` is the length of its script.
    """

    stage: int
    name: str
    fighters: tuple[Fighter, ...]
    contested: bool
    script_left: int

    def apply(self, state: State) -> None:
        scenario = state.scenario.chain[1]
        state.scenario, state.board, state.rules = scenario, scenario.board, scenario.rules
        state.fighters = {fighter.name: fighter.copy() for fighter in self.fighters}
        state.stage, state.contested, state.script_left = self.stage, self.contested, self.script_left
        state.round, state.last_wound, state.rolls, state.camped, state.patches = 0, 0, {}, False, ()
        state.order = state.queue = state.passed = state.vacancies = state.bonuses = state.completed = ()
        state.active = state.place = state.ended = state.winner = None
        state.mechanics = scenario.mechanics


class Cued(Event):
    """A step of the scenario's script is done, and `left` remain."""

    left: int

    def apply(self, state: State) -> None:
        state.script_left = self.left


class Voice(StrEnum):
    DESCRIBE = "describe"
    DECLARE = "declare"
    NARRATE = "narrate"
    CONSEQUENCE = "consequence"
    NOTE = "note"


class Said(Event):
    """Words that someone typed. `who` is null for the GM."""

    voice: Voice
    who: str | None
    text: str


class HandedOver(Event):
    """A fighter was given to a bot or to a person."""

    sets = ("control",)
    who: str
    control: Control


class RollersChosen(Event):
    """From now on the dice of `rollers`, or of `everyone`, are rolled at the table."""

    rollers: tuple[str, ...]
    everyone: bool

    def __contains__(self, name: object) -> bool:
        return self.everyone or name in self.rollers


class BonusGiven(Event):
    """A fighter gained a named bonus or penalty, from the GM or from a rule."""

    bonus: Bonus
    by_gm: bool

    def apply(self, state: State) -> None:
        state.bonuses += (self.bonus,)


class BonusEnded(Event):
    """A bonus was used up or ran out."""

    bonus: Bonus

    def apply(self, state: State) -> None:
        index = state.bonuses.index(self.bonus)
        state.bonuses = state.bonuses[:index] + state.bonuses[index + 1 :]


class FighterAdded(Event):
    """The GM brought in a fighter, or `by` summoned one. `queue` holds those still to act this round.

    `reopens`: that restarts a fight that had ended, whose rounds come off the `clock` until it ends again.
    """

    fighter: Fighter
    order: tuple[str, ...]
    queue: tuple[str, ...]
    contested: bool
    reopens: bool
    clock: int
    by: str | None = None

    def apply(self, state: State) -> None:
        state.fighters[self.fighter.name] = self.fighter.copy()
        state.fighters[self.fighter.name].summoner = self.by
        state.order, state.queue, state.contested = self.order, self.queue, self.contested
        state.clock = self.clock
        if state.passed and self.fighter.name not in self.queue:
            state.passed += (self.fighter.name,)
        if self.reopens:
            state.ended = state.winner = None


class FighterRemoved(Event):
    """The GM took a fighter out of play."""

    who: str

    def apply(self, state: State) -> None:
        before = next(iter(state.order[state.place_of(self.who) + 1 :]), None)
        passed, vacancies = self.who in state.passed, {each.who: each for each in state.vacancies}
        for each in (each for each in state.vacancies if each.before == self.who):
            came = passed or (each.passed and each.round == state.round)
            vacancies[each.who] = Vacancy(each.who, before, state.round, came)
        vacancies[self.who] = Vacancy(self.who, before, state.round, passed)
        state.vacancies = tuple(vacancies.values())
        del state.fighters[self.who]
        state.order = tuple(name for name in state.order if name != self.who)
        state.queue = tuple(name for name in state.queue if name != self.who)
        state.bonuses = tuple(bonus for bonus in state.bonuses if bonus.who != self.who)
        if state.active == self.who:
            state.active = None
        if state.place == self.who:
            state.place = None


class Placed(Event):
    """The GM put a fighter in a cell."""

    who: str
    at: Cell
    status: Status = UP

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.at, fighter.status, fighter.came_from = self.at, self.status, None


class Reordered(Event):
    """The GM changed the turn order. `queue` holds those still to act this round."""

    order: tuple[str, ...]
    queue: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.order, state.queue = self.order, self.queue


class Refreshed(Event):
    """Fighters got back their `ap` and these `resources`. It clears their defences and free attacks."""

    ap: Mapping[str, int]
    resources: tuple[tuple[str, str, int], ...] = ()
    """Who, which, and what it now has."""

    def apply(self, state: State) -> None:
        for name, ap in self.ap.items():
            fighter = state.fighters[name]
            fighter.ap, fighter.ap_owed, fighter.defences, fighter.free_attack_used = ap, 0, 0, False
        for name, resource, amount in self.resources:
            state.fighters[name].set_resource(resource, amount)


class Ranked(Event):
    """A fighter's initiative for this whole fight came to `score`."""

    sets = ("score",)
    who: str
    score: int


class Sprinted(Event):
    """A fighter bought `cells` of movement, and now has this `ap` and `movement`."""

    sets = ("ap", "movement")
    who: str
    cells: int
    ap: int
    movement: int


class Concealed(Event):
    """The GM hid a fighter from other teams' views."""

    who: str


class Revealed(Event):
    """The GM ended a fighter's hiding."""

    who: str

"""Fighters as the planner remembers them: apart from their names, their cells and the moment."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import prod
from typing import Any, NamedTuple

from attrs import evolve

from fistful.sim.bots.planner.side_effects import STRIKING, STRUCK, of_action
from fistful.sim.grid import Board, Cell, Grid, Terrain
from fistful.sim.mechanics.definitions import Action, Aim, AttackKind, Side
from fistful.sim.mechanics.game_file import Refill, WhenFull
from fistful.sim.mechanics.traits import LASTING, ActiveTraits, actions_of, active_traits, outfit
from fistful.sim.model.commands import Act
from fistful.sim.model.sheet import AttackOption, Sheet
from fistful.sim.model.state import UP, Affliction, Bonus, Clock, Fighter, State, copier
from fistful.sim.rules import action_checks, enlisting, scope
from fistful.sim.rules.attack_options import attack_options
from fistful.sim.rules.tracks import Wounds, health, marked, wounds_of
from fistful.sim.util.words import fold

OPEN = Terrain.OPEN.value
_HARMFUL = frozenset(("damage", "apply", "attack", "impair"))
Harm = tuple[tuple[str, int], ...]
"""Blows, each as a track and an amount."""
Kind = tuple[object, ActiveTraits]
"""What stands for a sheet, and the traits that its fighter has."""


class Facts(NamedTuple):
    team: str
    token: object
    """Stands for its sheet."""
    stake: float
    """What an objective adds to its worth."""
    wounds: Wounds
    ability: tuple[tuple[str, int], ...]
    numbers: tuple[tuple[str, int], ...]
    two_handed: str | None = None
    conditions: tuple[Affliction, ...] = ()
    """A `source` is only empty, for itself, or not."""
    mark: str = OPEN
    """Its ground, if that is cover or a designer's own."""
    gifts: tuple[str, ...] = ()
    """The traits that auras give it."""
    bonuses: tuple[tuple[str, int], ...] = ()
    """Those that outlast a roll."""


class Profile:
    """Equal profiles are one object, so a cache finds them by identity."""

    def __init__(self, table: "Profiles", facts: Facts) -> None:
        self.table, self.facts, self.model = table, facts, table.models[facts.token]
        game, model = table.game, self.model
        self.health = health(game, table.rules, model, facts.wounds)
        others = (
            1 - lost / max(1, model.derived.sizes[name])
            for name, lost in facts.wounds.others
            if game.file.tracks[name].when_full in (WhenFull.DOWN, WhenFull.DEAD)
        )
        self.life = prod(others, start=self.health.hp_left / max(1, model.hp)) * (self.health.status is UP)
        """From 1 when it is unhurt to 0 when it is out."""

    def but(self, **changes: Any) -> "Profile":
        return self.table.having(self.facts._replace(**changes))

    def on(self, mark: str) -> "Profile":
        return self if mark == self.facts.mark else self.but(mark=mark)

    def wounded_as(self, other: "Profile") -> "Profile":
        return other if self.facts[4:] == other.facts[4:] else self.but(wounds=other.facts.wounds)

    def fighter(self, name: str, other: str, cell: Cell) -> Fighter:
        """It in a trial, with all its AP and MP. `other` is who applied its conditions."""
        facts, made = self.facts, self.table.gifted(self.facts.token, self.facts.gifts).copy()
        made.name, made.team, made.at, made.two_handed = name, facts.team, cell, facts.two_handed
        made.lethal, made.nonlethal, made.tracks = facts.wounds
        made.hp_left, made.tier, made.status, made.penalty = self.health
        made.ability, made.numbers = facts.ability, facts.numbers
        made.conditions = tuple([evolve(c, source=other if c.source else name) for c in facts.conditions])
        return made

    @cached_property
    def alone(self) -> tuple[State, Fighter]:
        state = self.table.staged(self.table.strip(self.facts.mark), (self,), ((0, 0),))
        return state, state.fighters["0"]

    @cached_property
    def traits(self) -> ActiveTraits:
        return active_traits(*self.timeless.alone)

    @cached_property
    def kind(self) -> Kind:
        return self.facts.token, self.traits

    @cached_property
    def options(self) -> tuple[AttackOption, ...]:
        return attack_options(self.table.blank, self.model)

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return tuple(self.table.blank.mechanics.actions[name] for name in actions_of(*self.timeless.alone))

    @cached_property
    def farthest(self) -> int:
        return max([0, *(each.far for each in self.options), *(each[3] for each in self.harmful_actions)])

    @cached_property
    def attacks_freely(self) -> bool:
        return not all(each.ap for each in self.options)

    @cached_property
    def harmful_actions(self) -> list[tuple[Action, Act, int, int]]:
        """Those that could hurt an enemy without a weapon, each with its command and its range."""
        found = []
        for action in self.actions:
            (near, far), area = action_checks.span(action, None), action.area
            is_for_allies = action.affects is Side.ALLIES if area else action.target in (Aim.SELF, Aim.ALLY)
            is_free = self.traits.bans.keys().isdisjoint(("act", fold(action.name)))
            is_harmful = action.attack is not AttackKind.WEAPON and of_action(action).verbs & _HARMFUL
            if is_free and is_harmful and not is_for_allies:
                far = (area.line or area.cone or far + (area.burst or 0)) if area else far
                found.append((action, Act(using=action.name), near, far))
        return found

    @cached_property
    def ap(self) -> int:
        return scope.turn_number(*self.timeless.alone, "ap")

    @cached_property
    def speed(self) -> int | None:
        """None if it cannot move."""
        return None if "move" in self.traits.bans else scope.turn_number(*self.timeless.alone, "speed")

    @cached_property
    def unhurt(self) -> "Profile":
        return self.but(wounds=Wounds(0, 0, tuple((name, 0) for name, _ in self.facts.wounds.others)))

    @cached_property
    def timeless(self) -> "Profile":
        """Unhurt, and as if each of its conditions lasted for the fight."""
        lasting = (evolve(each, clock=Clock.FIGHT, left=0) for each in self.facts.conditions)
        return self.unhurt.but(conditions=tuple(lasting)) if self is self.unhurt else self.unhurt.timeless

    @cached_property
    def for_odds(self) -> "Profile":
        """With only those wounds and conditions that change its sums."""
        defined, conditions = self.table.blank.mechanics.conditions, self.timeless.facts.conditions
        kept = (each for each in conditions if defined[each.name].modify or defined[each.name].cannot)
        return self.but(conditions=tuple(kept)).alike

    @cached_property
    def for_side_effects(self) -> "Profile":
        """Unhurt, and with only those conditions and gifts that have a part in an attack."""
        defined, facts = self.table.blank.mechanics.by_name, self.timeless.facts
        moments = {*STRIKING, *STRUCK}
        harmful = {each[0].name for each in self.harmful_actions}
        names = (*facts.gifts, *(each.name for each in facts.conditions))
        kept = {it for it in names if moments & defined[it].on.keys() or harmful & {*defined[it].actions}}
        conditions = tuple(each for each in facts.conditions if each.name in kept)
        return self.unhurt.bare.but(conditions=conditions, gifts=tuple(n for n in facts.gifts if n in kept))

    @cached_property
    def alike(self) -> "Profile":
        """The least hurt that has the same dice, so that one trial can serve for many."""
        if self.facts.wounds.others:
            return self
        lighter = (self.but(wounds=Wounds(lost)) for lost in range(self.model.hp - self.health.hp_left + 1))
        return next((each for each in lighter if each.health[1:] == self.health[1:]), self)

    @cached_property
    def bare(self) -> "Profile":
        """Without whatever passes, and with all that comes back each round."""
        sizes, full = self.table.game.names.sizes, self.model.derived.sizes
        refilled = {each.name for each in sizes.values() if each.refills in (Refill.TURN, Refill.ROUND)}
        numbers = tuple((name, full[name] if name in refilled else has) for name, has in self.facts.numbers)
        return self.table.having(Facts(*self.facts[:5], numbers))

    def after_turns(self, turns: int, attacking: bool = False) -> "Profile":
        """With the conditions that it would still have. Rounds that it began itself end before it attacks."""
        defined = self.table.blank.mechanics.conditions
        kept = (
            each if each.clock in LASTING else evolve(each, left=each.left - turns)
            for each in self.facts.conditions
            if not (turns and defined[each.name].until)
            if each.clock in LASTING
            or each.left - turns > (attacking and each.clock is Clock.ROUNDS and not each.source)
        )
        return self.but(conditions=tuple(kept), two_handed=None)


class Profiles:
    """Every profile that has been met in one scenario."""

    def __init__(self, state: State) -> None:
        self.game, self.rules = state.game, state.rules
        self.blank = State(
            scenario=state.scenario, board=state.board, rules=state.rules, game=state.game,
            mechanics=state.mechanics, fighters={}, contested=True, round=2, active="0", place="0",
        )  # fmt: skip
        self.models: dict[object, Fighter] = {}
        self.known: dict[Any, Profile] = {}
        self.strip, self.gifted = lru_cache(None)(self._strip), lru_cache(None)(self._gifted)
        self.hurt, self.moved_on = lru_cache(1 << 15)(self._hurt), lru_cache(1 << 14)(self._moved_on)

    def having(self, facts: Facts) -> Profile:
        return self.known.get(facts) or self.known.setdefault(facts, Profile(self, facts))

    def of(
        self, state: State, f: Fighter, stake: float = 0.0, gifts: tuple[str, ...] = (), token: object = None
    ) -> Profile:
        """`token` is that of its sheet, for a fighter in a trial, whose own sheet has its gifts too."""
        token = token or f.derived.token
        mark = state.board.rows[f.at[1]][f.at[0]] if f.at else OPEN
        lasting = state.bonuses and [(b.name, b.value) for b in state.bonuses if b.until and b.who == f.name]
        bonuses = tuple(lasting)
        key = (
            f.name, f.team, token, f.lethal, f.nonlethal, f.tracks, f.status, f.ability, f.numbers,
            f.two_handed, f.conditions, mark, stake, gifts, bonuses,
        )  # fmt: skip
        known = self.known
        return known.get(key) or known.setdefault(key, self._new(f, token, stake, mark, gifts, bonuses))

    def _new(
        self, f: Fighter, token: object, stake: float, mark: str, gifts: tuple[str, ...], bonuses: Any
    ) -> Profile:
        defined = self.blank.mechanics
        if token not in self.models:
            fresh = enlisting.enlist(self.game, f.sheet, self.rules)
            self.models[token] = evolve(fresh, derived=f.derived, movement=f.sheet.speed)
        wounds = wounds_of(f)
        if f.status is not UP and health(self.game, self.rules, f, wounds).status is UP:
            wounds = Wounds(f.hp, 0, f.tracks)
        borne = (each for each in f.conditions if each.name in defined.conditions)
        conditions = tuple(evolve(it, source="other" * (it.source != f.name), fresh=False) for it in borne)
        mark = mark if mark == Terrain.COVER or mark in defined.by_mark else OPEN
        facts = f.team, token, stake, wounds, f.ability, f.numbers, f.two_handed, conditions
        return self.having(Facts(*facts, mark, gifts, bonuses))

    def _hurt(self, profile: Profile, blows: Harm) -> Profile:
        wounds = profile.facts.wounds
        for track, amount in blows:
            wounds = marked(self.blank, profile.model, wounds, amount, False, track)
        return profile.but(wounds=wounds)

    def _moved_on(self, actual: Profile, alike: Profile, after: Profile) -> Profile:
        """What comes of a profile, given what came of one that was `alike`."""
        lost = max(0, alike.health.hp_left - after.health.hp_left)
        return after if actual is alike else self.hurt(after.wounded_as(actual), (("", lost),))

    def roster(self, kinds: Iterable[Sheet]) -> list[Profile]:
        """These kinds of fighter, unhurt, and frailest first."""
        fighters = [enlisting.enlist(self.game, sheet, self.rules) for sheet in kinds]
        for fighter in fighters:
            outfit(fighter, self.blank.mechanics)
        return [self.of(self.blank, each).unhurt.bare for each in sorted(fighters, key=lambda each: each.hp)]

    def _gifted(self, token: object, gifts: tuple[str, ...]) -> Fighter:
        model = self.models[token]
        if not gifts:
            return model
        sheet = evolve(model.sheet, traits=model.sheet.traits + gifts)
        return evolve(model, sheet=sheet, derived=evolve(model.derived))

    def _strip(self, marks: str) -> Board:
        """One row that starts with these marks, and has room for a push."""
        return Board(Grid.SQUARE, (marks + OPEN * 4,), own=self.blank.board.own)

    def staged(self, board: Board, cast: Iterable[Profile], cells: Iterable[Cell]) -> State:
        """A fight of only these, named 0, 1 and so on. It is the turn of 0."""
        state: State = copier(State)(self.blank)
        state.board, state.fighters, state.rolls = board, {}, {}
        for number, (profile, cell) in enumerate(zip(cast, cells, strict=True)):
            name = str(number)
            state.fighters[name] = profile.fighter(name, "0" if number else "1", cell)
            state.bonuses += tuple([Bonus(name, *each, state.round) for each in profile.facts.bonuses])
        state.order = tuple(state.fighters)
        return state

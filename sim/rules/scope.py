"""What the names in a formula stand for, and the modifiers that formulas give. The two lean on each other."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from attrs import evolve

from fistful.sim.mechanics.definitions import Rank, Trait
from fistful.sim.mechanics.game_names import COMMON_MODIFIERS, DICE_MODIFIERS
from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.mechanics.sheet_names import gear_value, rule_value, sheet_value
from fistful.sim.mechanics.traits import ANYTHING, NEXT_ROLL, ActiveTrait, ActiveTraits, gear_traits
from fistful.sim.model.dice import total
from fistful.sim.model.events import Term
from fistful.sim.model.formula import ROLES, Formula, NoValue
from fistful.sim.model.sheet import AttackOption, Sheet, Spell, Weapon
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules import probes, tracks
from fistful.sim.rules.context import NOTHING_KNOWN, ROLE_OF_SIDE, AttackContext
from fistful.sim.rules.probes import MISSING, Reader, fact_probe, fighter_probe, read_field, read_sheet
from fistful.sim.util import limits
from fistful.sim.util.classes import define
from fistful.sim.util.traced_cache import Probe
from fistful.sim.util.words import fold

_FIELDS = frozenset(("hp_left", "tier", "moved", "initiative"))
_SITUATION: dict[str, Reader] = {"in_cover": probes.read_in_cover, "engaged": probes.read_engaged}
_BY_POSITION = ("distance", "terrain", "moved", "allies", "enemies", "engaged")
_SHIFTING = frozenset((*_BY_POSITION, "defence", "round", "ap", "mp", "has", "speed"))
"""The names whose values can change while nobody is hurt and no effect runs."""
DIRECTED = frozenset((*COMMON_MODIFIERS, *DICE_MODIFIERS, DEFENCE, NEXT_ROLL, "penalty", "av", "pierce"))
"""The modifiers for which it is known in every game whether more helps the attacker."""
DEFENCE_WEAPON, DEFENCE_PAID, DEFENCE_BOUGHT = "defence.weapon", "defence.paid", "defence.bought"
UNMODIFIED, OF_THE_TURN = "unmodified values", "unmodified turn"
"""In `Scope.extra`: that attributes and values, or `ap` and `speed`, are read without their modifiers."""


def owed(role: str, resource: str) -> str:
    """The value that holds what a fighter would have paid by now, while odds are worked out."""
    return f"owed.{role}.{resource}"


def is_owed(name: str) -> bool:
    return name.startswith("owed.")


@define(eq=False)
class Scope:
    """Gives a formula its names. A bare name is the `bearer`'s."""

    context: AttackContext
    bearer: Fighter
    active: ActiveTrait | None = None
    """The trait whose formula it is."""
    role: str = ""
    """While steps are taken, how a probe finds the bearer."""
    of_game: bool = False
    """Whether the formula is the game's. There a value that is missing reads 0, and skips nothing."""
    extra: Mapping[str, Any] = NOTHING_KNOWN
    """Names of the sum in hand, such as `roll` or `face`."""

    # Reading what can change

    def watch(self, probe: Probe) -> Any:
        answer, trace = probe(self.context), self.context.trace
        if trace is not None:
            trace[probe] = answer
        return answer

    def read(self, reader: Reader, what: Hashable = None) -> Any:
        if self.role:
            return self.watch(fighter_probe(self.role, reader, what))
        return reader(self.context, self.bearer, what)

    def fact(self, name: str, default: Any = None) -> Any:
        found = self.watch(fact_probe(name))
        return default if found is MISSING else found

    def step_value(self, name: str) -> Any:
        return self.watch(probes.value_probe(name))

    @property
    def sheet(self) -> Sheet:
        if self.role:
            self.read(read_sheet)
        return self.bearer.sheet

    def is_caught_out(self) -> bool:
        """Whether the house rule `surprise_defence` leaves it without a defence."""
        applies = self.context.state.rules.surprise_defence == "none" and self.sheet.surprised
        return applies and not self.context.best_case and self.read(probes.read_surprised)

    def why_helpless(self) -> str:
        """Why it can make no defence at all, as one word."""
        status = self.read(read_field, "status")
        return "surprised" * self.is_caught_out() if status is UP else str(status)

    def defence_weapon(self) -> Weapon | None:
        """The weapon that the target defends with."""
        name = self.extra.get(DEFENCE_WEAPON) or self.step_value(DEFENCE_WEAPON)
        return next((each for each in self.sheet.weapons if each.name == name), None) if name else None

    def traits(self, about: tuple[str, ...] = ANYTHING) -> ActiveTraits:
        """The bearer's. Only their modifiers and their bans may be read from this."""
        context, role = self.context, self.role
        if role:
            self.read(read_sheet)
        if not (context.traits and role in context.traits):
            return context.traits_of(self.bearer, about)
        if role == "target" and any(each.traits or each.modifiers for each in self.bearer.sheet.weapons):
            weapon = self.defence_weapon()
            if weapon:
                return context.traits[role].widened(gear_traits(context.state.mechanics, weapon))
        return context.traits[role]

    # Other scopes

    def having(self, extra: Mapping[str, Any]) -> "Scope":
        return Scope(self.context, self.bearer, self.active, self.role, self.of_game, {**self.extra, **extra})

    def for_trait(self, active: ActiveTrait | None) -> "Scope":
        """For a formula of this trait, or with None, for one of a designer's that belongs to no trait."""
        of_game = active is not None and active.trait.rank is not Rank.OWN
        return Scope(self.context, self.bearer, active, self.role, of_game, self.extra)

    def of(self, owner: str) -> "Scope":
        """That of `attacker`, `target`, `source` or `self`."""
        context, role = self.context, self.role
        if owner == "source" and (name := self.active and self.active.source):
            role = role and f"@{name}"
            if role:
                self.watch(fighter_probe(role, read_field, "name"))
            if (fighter := context.state.fighters.get(name)) is None:
                return self
        elif owner in ROLE_OF_SIDE:
            role = role and owner
            if role:
                self.watch(fighter_probe(role, read_sheet, None))
            if (fighter := getattr(context, owner)) is None or (context.alone and not self.of_game):
                raise NoValue
        else:
            return self
        return Scope(context, fighter, self.active, role, self.of_game, self.extra)

    def who(self, role: str) -> Fighter:
        return self.of(role).bearer

    # Names

    def value(self, owner: str, name: str) -> Any:
        if owner in ROLES:
            other = self.of(owner)
            if name.startswith("weapon."):
                weapon = other.defence_weapon() if owner == "target" else None
                return other._of_gear(weapon, name.removeprefix("weapon."))
            return other._of_bearer(name)
        state = self.context.state
        if owner == "rules":
            return rule_value(state.rules, name)
        if owner == "weapon":
            return self._of_gear(None, name)
        name = f"{owner}.{name}" if owner else name
        if name in self.extra:
            return self.extra[name]
        if name in ROLES:
            return self.of(name).read(read_field, "name")
        if name == "round":
            return self.watch(probes.read_round)
        if name == "stacks":
            return self.active.stacks if self.active else 1
        if state.game.names.is_of_the_attack(name) and (self.of_game or name not in state.mechanics.shadows):
            return self._of_attack(name)
        return self._of_bearer(name)

    def _of_attack(self, name: str) -> Any:
        names, found = self.context.state.game.names, None
        if name not in names.facts or name in names.step_values:
            found = self.step_value(name)
        if name == DEFENCE and self.extra.get("roll") == ("attack",) and not self.of_game:
            raise NoValue  # the attacker's dice cannot know it
        if found is None:
            found = self.fact(name, MISSING)
            if name == "distance" and found is None:
                found = self.watch(probes.read_distance)
            elif name in ("pool", "against") and found is not MISSING:
                found = sum(each.value if isinstance(each, Term) else each(self) for each in found)
        if found is None or found is MISSING:
            if not self.of_game:
                raise NoValue
            return () if name in names.words else 0
        return (fold(found),) if type(found) is str else found

    def _of_gear(self, gear: Weapon | Spell | None, name: str) -> Any:
        """With no `gear`, it is the weapon in hand. With none in hand, the game reads a plain one."""
        wielder = self
        if gear is None:
            option = self.watch(probes.read_gear)
            if not (option or self.of_game):
                raise NoValue
            gear = option.gear if option else self.context.state.game.types.weapon()
            wielder = self.of("attacker") if self.context.attacker else self
        if name == "in_both_hands":
            return wielder.read(read_field, "two_handed") == gear.name
        found = gear_value(wielder.sheet if name == "skill" else wielder.bearer.sheet, gear, name)
        if type(found) is tuple and found[0] in self.context.state.game.names.attributes:
            return wielder._of_bearer(found[0])
        return found

    def gear(self, owner: str) -> Weapon | Spell | None:
        """What `weapon` stands for after this owner."""
        if owner == "target":
            return self.of(owner).defence_weapon()
        option: AttackOption | None = self.watch(probes.read_gear)
        return option.gear if option else None

    def _of_bearer(self, name: str) -> Any:
        state, names = self.context.state, self.context.state.game.names
        if not self.of_game and (number := state.mechanics.number_names.get(name)):
            return self.resource(number)
        if not self.of_game and name in state.mechanics.shadows:
            return self.sheet.skill(name)
        if name in names.modifiable:
            base = self.unmodified(name)
            return base + total(self.value_terms(name, base))
        if name in _FIELDS:
            return self.read(read_field, name)
        if name in _SITUATION:
            return self.read(_SITUATION[name])
        if name in ("caught_out", "helpless"):
            return self.is_caught_out() if name == "caught_out" else bool(self.why_helpless())
        if name in ("ap", "speed") and (name == "speed" or OF_THE_TURN in self.extra):
            return self.turn_number(name)
        if name in names.sizes:
            return self.resource(name if name in ("ap", "mp") else names.sizes[name].name)
        if name == "terrain":
            if (terrain := self.read(probes.read_terrain)) is None:
                raise NoValue
            return (terrain,)
        if name == "two_handed":
            return self.read(read_field, name) is not None
        if name == "defences":  # those before this one
            paid = self.role == "target" and self.step_value(DEFENCE_PAID)
            return self.read(read_field, name) - (paid or 0)
        if (track := name.partition(".")[0]) == "hp" or track in names.tracks:
            return self._of_track(name)
        return sheet_value(names, self.sheet, name)

    def _of_track(self, name: str) -> int:
        game, (track, _, part) = self.context.state.game, name.partition(".")
        if not part or part == "size":
            self.sheet  # noqa: B018
        else:
            self.read(read_field, "hp_left" if track in ("hp", fold(game.first_track.name)) else "tracks")
        numbers = tracks.track_numbers(game, self.bearer, tracks.wounds_of(self.bearer))
        return numbers[f"{track}.{part or 'size'}"]

    def resource(self, name: str) -> int:
        has: int = self.read(probes.read_resource, name)
        return max(0, has - (self.step_value(owed(self.role, name)) or 0)) if self.role else has

    def unmodified(self, name: str) -> int:
        """An attribute after ability damage, a number of the sheet, a named value, or the wound penalty."""
        names = self.context.state.game.names
        if name in names.values:
            own = Scope(self.context, self.bearer, None, self.role, True, self.extra)
            return own.amount(names.values[name])
        if name == "penalty":
            return 0 if self.fact("luck") else self.read(read_field, name)
        base: int = sheet_value(names, self.sheet, name)
        lost = dict(self.bearer.ability).get(name)
        return max(0, base - lost) if lost else base

    def call(self, owner: str, name: str, argument: Any) -> int:
        if name.rpartition(".")[2] == "count":
            count: int = self._of_attack(f"{owner}.{name}.{argument}")
            return count
        other = self.of(owner)
        if type(argument) is tuple:  # a count of only those for whom something holds, read as their own
            (within, holds), fighters = argument, self.context.state.fighters
            names = other.read(probes.read_neighbours, (name == "allies", within))
            scopes = (evolve(self, bearer=fighters[each], role=self.role and f"@{each}") for each in names)
            return sum(bool(holds(scope)) for scope in scopes)
        if name != "has":
            return int(other.read(probes.count_neighbours, (name == "allies", argument)))
        weapon = other.defence_weapon() if other.role == "target" else None
        is_wielded = weapon is not None and argument in map(fold, weapon.traits)
        return other.read(probes.read_stacks, argument) or is_wielded

    def holds(self, when: Formula | None) -> bool:
        """A `when` that reads a name with no value does not hold."""
        try:
            return when is None or bool(when.exact(self))
        except NoValue:
            return False

    def amount(self, formula: Formula) -> int:
        """A formula's value, or 0 if it reads a name that has none."""
        try:
            return formula(self)
        except NoValue:
            return 0

    # Modifiers

    def amounts(self, what: str, traits: ActiveTraits) -> Iterator[tuple[Trait, int]]:
        """Each modifier of one thing that counts now."""
        context = self.context
        in_the_open = context.in_the_open and self.role == "attacker"
        for active, formula, when in traits.modifiers.get(what, ()):
            if in_the_open and active.trait.rank is Rank.BONUS:
                continue
            scope = self.for_trait(active)
            if context.best_case:
                amount = scope._best_amount(what, formula, when)
            else:
                amount = scope.amount(formula) if scope.holds(when) else 0
            if amount:
                yield active.trait, amount

    def _best_amount(self, what: str, formula: Formula, when: Formula | None) -> int:
        """The most that a modifier could ever favour the attacker, if nobody is hurt and no effect runs.

        More of a game's own number may help or hinder, so a best case is tried both ways round for those.
        """
        assert self.active
        helps = (self.bearer is self.context.attacker) != (what in ("penalty", "success_on"))
        favour = 1 if helps or what == "damage_taken" else -1
        favour *= 1 if what in DIRECTED else self.context.best_case
        if not (can_shift(when) or self.holds(when)):
            return 0
        amount = favour * limits.NUMBER if can_shift(formula) else self.amount(formula)
        return amount if amount * favour > 0 or not (self.active.passing or can_shift(when)) else 0

    def modifier_terms(self, whats: tuple[str, ...], of_sheet: bool | None = None) -> list[Term]:
        """What the bearer's traits add to a number that goes by any of these names: a term for each trait.

        `of_sheet` picks only the `modifiers` of its sheet and gear, or only the others.
        """
        traits, sums = self.traits(whats), dict[Trait, int]()
        for what in whats:
            for trait, amount in self.amounts(what, traits) if what in traits.modifiers else ():
                if of_sheet in (None, trait.rank is Rank.SHEET):
                    sums[trait] = sums.get(trait, 0) + amount
        in_order = sorted(sums, key=traits.order.__getitem__)
        return [Term(trait.name, sums[trait]) for trait in in_order if sums[trait]]

    def value_terms(self, name: str, base: int) -> list[Term]:
        """What traits add to an attribute or a named value. Their formulas read those without modifiers."""
        if name not in self.context.state.mechanics.modified or UNMODIFIED in self.extra or self.fact("luck"):
            return []
        unmodified = self.having({"penalty": base} if name == "penalty" else {UNMODIFIED: True})
        found = unmodified.modifier_terms((name,))
        return found if name in self.context.state.game.names.values else floored(found, base)

    def turn_terms(self, what: str) -> list[Term]:
        """What modifiers add to its `ap` or its `speed` when its turn starts."""
        if what not in self.context.state.mechanics.modified or OF_THE_TURN in self.extra:
            return []
        return self.having({OF_THE_TURN: True}).modifier_terms((what,))

    def turn_number(self, what: str) -> int:
        """The `ap` or the `speed` that a turn would give it now."""
        speed = self.sheet.speed
        base = speed if what == "speed" else self.bearer.derived.ap
        return max(0, min(limits.NUMBER, base + total(self.turn_terms(what))))


def scope_of(state: State, fighter: Fighter) -> Scope:
    """A fighter's names with no attack in hand."""
    return Scope(AttackContext(state), fighter)


def turn_number(state: State, fighter: Fighter, what: str) -> int:
    return scope_of(state, fighter).turn_number(what)


def can_shift(formula: Formula | None) -> bool:
    return formula is not None and any(use.name in _SHIFTING for use in formula.uses)


def floored(found: list[Term], base: int) -> list[Term]:
    """The terms, with the losses cut so that they take no more than there is."""
    excess, kept = -base - total(found), []
    for term in reversed(found):
        cut = max(0, min(excess, -term.value))
        excess -= cut
        if term.value + cut:
            kept.append(Term(term.name, term.value + cut) if cut else term)
    return kept[::-1]

"""Whether each formula of a game's file reads only names that have a value where it stands."""

from collections.abc import Iterable, Mapping
from itertools import compress

from attrs import evolve

from fistful.sim.mechanics import scopes
from fistful.sim.mechanics.checking import Checker, Flaw, Flaws, Path
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import Role
from fistful.sim.mechanics.game_faults import step_paths
from fistful.sim.mechanics.game_file import DiceKeys, DiceKind, GameFile, StepKeys
from fistful.sim.mechanics.program import NO, YES, Program, Step
from fistful.sim.mechanics.scopes import Scope
from fistful.sim.mechanics.sheet_names import SheetNames
from fistful.sim.mechanics.vocabulary import WHEN, Vocabulary
from fistful.sim.model.die import Die
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.util.words import fold, hint, match

_NONE: frozenset[str] = frozenset()
_IN_A_STEP = Scope("here", scopes.IN_A_FIGHT | scopes.IN_HAND, _NONE)
_SPOKEN = ("attack", "defence", "test", "rolls")
"""The modifiers that a step can take in place of another."""


class GameChecker(Checker):
    def __init__(self, file: GameFile, known: Vocabulary, lent: Iterable[str]) -> None:
        """`lent` are the values that the game's parts give to its steps."""
        super().__init__(Definitions(conditions=file.conditions, actions=file.actions), known)
        self._file, self._lent = file, frozenset(lent)
        self._paths = step_paths(file)

    def game(self, programs: Mapping[tuple[str, ...], Program]) -> Flaws:
        file, names = self._file, self._known.game
        if flaws := list(self._amounts(("values",), file.values, _IN_A_STEP)):
            yield from flaws
            return  # or every formula that reads one would say the same
        yield from self._of_a_sheet()
        for name in ("sprint", "free_attacks", "bought_dice"):
            yield from self._of_the_rules((name,), getattr(file, name))
        for name, trait in file.traits.items():
            for number, amounts in enumerate(trait.modify):
                path = ("traits", name, "modify", number)
                for what in (what for what in amounts if what != WHEN):
                    if what not in self._known.of("modifiers"):
                        yield Flaw((*path, what), self._known.unknown("modifiers", what)[0])
                    scope = evolve(scopes.in_modifier(what, names), steps=names.step_values | names.rolls)
                    yield from self._formula((*path, what), amounts[what], scope)
                    yield from self._formula((*path, WHEN), amounts.get(WHEN), scope)
        yield from self._initiative()
        yield from self.definitions()
        for key, program in programs.items():
            yield from self._program(key, program)
        yield from self._fixed_faces(programs.values())

    def _fixed_faces(self, programs: Iterable[Program]) -> Flaws:
        """Faults that show where neither a die nor the faces that a key picks depend on a sheet."""
        picks: dict[Path, bool] = {}
        for step in (step for program in programs for step in program.steps if step.verb == "roll"):
            path, reads = self._paths.get(step.written, ("test",)), step.program.all_reads
            for name, kind in step.keys.kinds.items() or [("", Formula("0"))]:
                layers = [(path, step.keys), (("dice",), self._file.dice)]
                own: list[tuple[Path, DiceKeys]] = (
                    [((*path, "kinds", name), kind)] if isinstance(kind, DiceKind) else []
                )
                shape = next((keys for _, keys in (*own, *layers) if keys.faces or keys.sides), DiceKeys())
                faces = shape.faces or tuple(
                    range(1, ((shape.sides.constant or 0) if shape.sides else 6) + 1)
                )
                for key in ("reroll_on", "explode", "roll_on"):
                    written = (((*at, key), getattr(keys, key)) for at, keys in (*own, *layers))
                    place, test = next((each for each in written if each[1]), (path, None))
                    if not (test and test.names == {"face"}):
                        continue
                    names = (SheetNames(self._known.game, Sheet(), Rules(), {"face": face}) for face in faces)
                    picked = frozenset(compress(faces, map(test, names)))
                    picks[place] = picks.get(place) or bool(picked) or not faces
                    counts = (f"{step.name}{of}.count.{n}" for n in picked for of in ("", f".{fold(name)}"))
                    is_lost = (
                        key == "roll_on" and picked and not Die(faces, roll_on=picked).shows_it_rolled_on
                    )
                    if is_lost and not reads.isdisjoint(counts):
                        fix = "roll on only the highest face, or use 'explode'"
                        yield Flaw(
                            place,
                            f"a total does not show which face rolled on, so count() would miss it; {fix}",
                        )
        for place in (place for place, holds in picks.items() if not holds):
            yield Flaw(place, f"'{place[-1]}' holds for no face of its dice; check it against their 'sides'")

    def _early(self, path: Path, formula: Formula | None, *more: str) -> Flaws:
        """A formula that is read from a sheet alone."""
        return self._formula(path, formula, Scope(f"in '{path[-1]}'", frozenset(more), _NONE))

    def _of_a_sheet(self) -> Flaws:
        file = self._file
        for name, track in file.tracks.items():
            yield from self._early(("tracks", name, "size"), track.size)
            yield from self._early(("tracks", name, "tier_at"), track.tier_at, "tier", "hp")
            yield from self._early(("tracks", name, "recovers"), track.recovers, "hp", "hp_left")
            for other, share in track.overflow.items():
                yield from self._early(("tracks", name, "overflow", other), share, "excess")
        for name, resource in file.resources.items():
            yield from self._early(("resources", name, "size"), resource.size)
        for name, armour in file.armour_against.items():
            yield from self._early(("armour_against", name), armour)
        yield from self._early(("penalty",), file.penalty, "hp", "hp_left", "tier")
        for key in ("attack_cost", "two_handed"):
            yield from self._early((key,), getattr(file, key), "weapon")

    def _of_the_rules(self, path: Path, formula: Formula | None) -> Flaws:
        yield from self._early(path, formula)
        if formula and any(
            use.owner != "rules" and not (use.beside or "").startswith("=") for use in formula.uses
        ):
            yield Flaw(path, f"'{path[-1]}' is the same for everyone, so it can read only house rules")

    def _initiative(self) -> Flaws:
        initiative, scope = self._file.initiative, Scope("in initiative", steps=_NONE)
        for key in ("base", "ties"):
            yield from self._early(("initiative", key), getattr(initiative, key))
        yield from self._of_the_rules(("initiative", WHEN), initiative.when)
        if initiative.roll:
            yield from self._formula(("initiative", "roll"), initiative.roll, scope)
            yield from self._dice(("initiative",), initiative, scope)
            yield from self._formula(
                ("initiative", "score"), initiative.score, evolve(scope, steps=frozenset(["roll"]))
            )

    def _dice(self, path: Path, dice: DiceKeys, scope: Scope) -> Flaws:
        for key in ("sides", "success_on", "at_least"):
            yield from self._formula((*path, key), getattr(dice, key), scope)
        for key in ("reroll_on", "explode", "roll_on"):
            yield from self._faces((*path, key), getattr(dice, key), scope)
        yield from self._amounts((*path, "count"), dice.count, scope.having("face"))
        if dice.keep:
            yield from self._formula((*path, "keep"), dice.keep.best or dice.keep.worst, scope)
        if dice.retry:
            yield from self._faces((*path, "retry", "on"), dice.retry.on, scope)
            yield from self._formula((*path, "retry", "chain"), dice.retry.chain, scope)

    def _faces(self, path: Path, formula: Formula | None, scope: Scope) -> Flaws:
        """`explode: 6` would hold for every face, which nobody means."""
        yield from self._formula(path, formula, scope.having("face"))
        if formula and formula.text.isdigit() and formula.constant:
            yield Flaw(path, f"'{path[-1]}' says which faces, as in face == {formula}; for all, write true")

    def _program(self, path: Path, program: Program) -> Flaws:
        known, asked = set(self._lent), set[str]()
        for step in program.steps:
            scope = evolve(_IN_A_STEP, steps=frozenset(known))
            place = self._paths.get(step.written)
            if place:  # else it is one of the usual steps of a test
                yield from self._step(place, step, scope)
            elif step.name == "net" and "successes" not in known:
                yield Flaw(path, "a test must name its 'successes', as in let: {successes: test.hits}")
            if (step.name in asked and step.verb in ("ask", "let")) or (
                step.verb == "ask" and step.name in known
            ):
                yield Flaw(
                    place or path,
                    f"'{step.title}' is also a choice or a value; give each choice its own name",
                )
            asked.update([step.name] * (step.verb == "ask"))
            known.update([step.name] * (step.verb in ("let", "roll", "ask")))
            if step.verb == "damage" and path == ("test",):
                yield Flaw(place or path, "a test has no target to damage; for the roller, write 'hurt'")

    def _step(self, path: Path, step: Step, scope: Scope) -> Flaws:
        keys, summed = step.written, scope.having("modifiers")
        if step.keys is not keys:  # it stands for a `when`, a table's number, or `or_miss`
            key = {"flag": WHEN, "let": "table"}.get(step.verb)
            yield from self._formula((*path, key), getattr(keys, key), scope) if key else ()
            return
        yield from self._formula((*path, WHEN), step.when, scope)
        for key in ("miss", "hurt", "loses_ap", "up_to", "against"):
            yield from self._formula((*path, key), getattr(keys, key), scope)
        yield from self._formula((*path, "damage"), keys.damage, summed)
        yield from self._formula((*path, step.verb, step.title), step.formula, summed if keys.let else scope)
        yield from self._formula((*path, "succeeds"), keys.succeeds, scope.having(step.name))
        yield from self._dice(path, keys, scope)
        yield from self._effects((*path, "effects"), keys.effects, scope.having("damage"), Role.TARGET)
        for number, name in enumerate(keys.takes or ()):
            if name not in _SPOKEN:
                yield Flaw((*path, "takes", number), f"a step cannot take '{name}'{hint(name, _SPOKEN)}")
        if step.verb == "roll":
            yield from self._roll(path, keys, summed)
        elif step.rolled_by:
            yield from self._faces((*path, "dice"), keys.dice, scope)
            for name, faces in keys.kinds.items():
                assert isinstance(faces, Formula)
                yield from self._faces((*path, "kinds", name), faces, scope)
                if not match(name, kinds := step.rolled_by.keys.kinds):
                    yield Flaw(
                        (*path, "kinds", name),
                        f"'{step.title}' has no dice called '{name}'{hint(name, kinds)}",
                    )
        elif step.verb == "ask":
            yield from self._choice(path, keys, scope)

    def _roll(self, path: Path, keys: StepKeys, scope: Scope) -> Flaws:
        yield from self._formula((*path, "dice"), keys.dice, scope)
        yield from self._dice(("dice",), self._file.dice, scope)
        for name, kind in keys.kinds.items():
            place = (*path, "kinds", name)
            yield from self._formula(place, kind.dice if isinstance(kind, DiceKind) else kind, scope)
            yield from self._dice(place, kind, scope) if isinstance(kind, DiceKind) else ()

    def _choice(self, path: Path, keys: StepKeys, scope: Scope) -> Flaws:
        words = (*map(fold, keys.options), "largest") if keys.options else (YES, NO)
        yield from self._formula((*path, "default"), keys.default, scope.having(*words))
        yield from self._amounts((*path, "cost"), keys.cost, scope)
        for name, option in keys.options.items():
            place = (*path, "options", name)
            yield from self._amounts((*place, "cost"), option.cost, scope)
            yield from self._formula((*place, "dice"), option.dice, scope.having("modifiers"))
            for key in (WHEN, "weapon"):
                yield from self._formula((*place, key), getattr(option, key), scope)
            for number, refusal in enumerate(option.unless):
                yield from self._formula((*place, "unless", number), refusal.when, scope)

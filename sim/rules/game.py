"""A game, ready to play: its file, with the classes, the names and the programs that come from it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from attrs import fields

from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import Rank, Trait
from fistful.sim.mechanics.game_file import DiceKeys, GameFile, Initiative, Refill, Showing, StepKeys, Steps
from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.mechanics.in_play import brought_by
from fistful.sim.mechanics.program import Program
from fistful.sim.mechanics.sheet_names import SheetNames
from fistful.sim.mechanics.sheet_types import SheetTypes
from fistful.sim.mechanics.traits import ActiveTrait, ActiveTraits
from fistful.sim.model.commands import Attack, Command
from fistful.sim.model.dice import INITIATIVE
from fistful.sim.model.events import Event
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import AttackOption, Rules, Sheet
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.game_part import GamePart
from fistful.sim.util.memo import Memo

_Load = Callable[[str, str], "Game"]
_NOBODY = Sheet()
_PASS_OR_FAIL = (StepKeys(let={"net": Formula("successes - tn")}), StepKeys(miss=Formula("net < 0")))


def _test_steps(file: GameFile) -> Steps:
    """A game that writes no test counts the hits of its dice, or else adds them up."""
    score = Formula("test.hits" if file.dice.success_on else "test.sum")
    usual = StepKeys(roll="test", dice=Formula("pool - penalty")), StepKeys(let={"successes": score})
    return (*(file.test or usual), *_PASS_OR_FAIL)


def _initiative_steps(initiative: Initiative) -> Steps:
    dice = {each.name: getattr(initiative, each.name) for each in fields(DiceKeys)}
    roll = StepKeys(roll="roll", dice=initiative.roll, purpose=INITIATIVE, label=INITIATIVE, **dice)
    return roll, StepKeys(let={"score": initiative.score}, show=Showing.SUMS)


class Game:
    def __init__(self, name: str, file: GameFile, parts: Sequence[GamePart], text: str, load: _Load) -> None:
        """`name` is what `ruleset:` calls it. `load(name, text)` gives this game again, in any process."""
        self.name, self.file, self.parts, self.text, self._load = name, file, tuple(parts), text, load
        self.title = file.game
        self.attack, self.test = Program(file.attack, file), Program(_test_steps(file), file)
        self.opposed = Program(file.opposed, file) if file.opposed else None
        rolled = file.initiative.roll is not None
        self.initiative = Program(_initiative_steps(file.initiative), file, False) if rolled else None
        weapon = next((part.weapon for part in parts if part.weapon), None)
        self.types = SheetTypes(file, (part.sheet for part in parts if part.sheet), weapon, self._record)
        self.libraries, self.builtin = self.types.libraries, self.types.builtin
        self.sheet_type, self.rules_type = self.types.sheet, self.types.rules
        steps = {("actions", name): each.steps for name, each in file.actions.items() if each.steps}
        usual = {("attack",): self.attack, ("test",): self.test, ("opposed",): self.opposed}
        self.programs_by_key: dict[tuple[str, ...], Program] = {key: it for key, it in usual.items() if it}
        self.programs_by_key |= {key: Program(each, file) for key, each in steps.items()}
        self.programs = programs = [*self.programs_by_key.values(), *filter(None, [self.initiative])]
        asking = (each for each in reversed(programs) if each is not self.test)
        self.choices = {name: step for each in asking for name, step in each.choices.items()}
        """Those that someone can be asked."""
        given = (name for part in parts for name in part.values)
        self.names = GameNames(file, programs, given, self.types.weapon)
        self.first_track, *self.other_tracks = file.tracks.values()
        self.traits = tuple(
            ActiveTrait(Trait(name=name, modify=each.modify, rank=Rank.LAST if each.last else Rank.GAME))
            for name, each in file.traits.items()
        )
        own, of_steps = ActiveTraits(self.traits), self.names.rolls | self.names.step_values
        read = frozenset(name for name in own.modifiers_read if name.partition(".")[0] in of_steps)
        self.blank_definitions = Definitions(modified_by_game=frozenset(own.modifiers), read_by_game=read)
        """Those of a fight in which nothing is defined."""
        effects = (effect for each in programs for step in each.steps for effect in step.keys.effects)
        self.given = (*(("actions", name) for name in file.actions), *brought_by(effects))
        """The actions that everyone has, and the conditions that steps apply."""
        stores = {name if name in ("ap", "mp") else it.name: it for name, it in self.names.sizes.items()}
        self.refills = {when: [name for name in stores if stores[name].refills is when] for when in Refill}
        """The resources that come back at each time."""
        self.has_mp = "mp" in self.names.sizes
        self.outcome_fields = (
            *("lethal", "nonlethal") * self.first_track.nonlethal,
            *["penalty"] * (file.penalty.constant != 0),
            *["mp"] * self.has_mp,
        )
        """What a fighter's outcome has besides its team, status, cell and HP."""
        self.shown = {name: make for part in parts for name, make in part.shown.items()}
        self.options = {each.mode: each for part in parts for each in part.options}
        self.results = {mode: result for part in parts for mode, result in part.results.items()}
        self.previews = {kind: preview for part in parts for kind, preview in part.previews.items()}
        self.retold = {kind: teller for part in parts for kind, teller in part.retold.items()}
        attacks = (part.attack_command for part in parts if part.attack_command)
        self.attack_command: Callable[[str, str, str], Command] = next(attacks, Attack)
        self.spell_command = next((part.spell_command for part in parts if part.spell_command), None)
        self.memo = Memo()
        self._house_rules: dict[str, tuple[Rules, int]] = {}

    def _record(self, kind: str, values: dict[str, Any]) -> Any:
        return self.types.by_name[kind](**values)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._load, (self.name, self.text)

    @cached_property
    def dice_shapes(self) -> frozenset[tuple[tuple[int, ...], int | None]]:
        """For each die that the file describes: its listed faces, if any, and its sides, if fixed."""
        steps = (step.keys for program in self.programs for step in program.steps)
        written = (each for keys in steps for each in (keys, *keys.kinds.values()))
        dice = (each for each in written if isinstance(each, DiceKeys) and (each.faces or each.sides))
        return frozenset(
            (each.faces, len(each.faces) or (each.sides.constant if each.sides else 6))
            for each in (self.file.dice, *dice)
        )

    @property
    def only_d6(self) -> bool:
        """Whether every die in it is an ordinary one."""
        return self.dice_shapes == {((), 6)}

    def steps_of(self, option: AttackOption) -> Program | None:
        """None for an opposed roll that the game has no steps for."""
        return option.program or (self.attack if option.is_attack else self.opposed)

    def house_rule(self, rules: Rules, formula: Formula | None) -> int:
        """A formula of the file that reads only house rules. It is 0 if the file leaves it out."""
        if formula is None:
            return 0
        known = self._house_rules.get(formula.text)
        if known is None or known[0] is not rules:
            known = self._house_rules[formula.text] = rules, formula(SheetNames(self.names, _NOBODY, rules))
        return known[1]

    def free_attacks(self, rules: Rules) -> bool:
        return bool(self.house_rule(rules, self.file.free_attacks))

    def sprint_cells(self, rules: Rules) -> int:
        return max(0, self.house_rule(rules, self.file.sprint))

    def camp(self, state: State) -> Command | None:
        """The party's next piece of healing or rest before it goes on."""
        parts = sorted(self.parts, key=lambda part: part.camp_order)
        return next(filter(None, (part.camp(state) for part in parts)), None)

    def displaced(self, fighter: Fighter) -> list[Event]:
        """The holds that end because a fighter leaves its cell."""
        parts = self.parts if fighter.holding or fighter.held_by else ()
        return [event for part in parts for event in part.displaced(fighter)]

"""The shape of a script: each step is a command, its answer and its dice."""

from functools import cache

from attrs import evolve

from fistful.sim.engine.loop import commands_of
from fistful.sim.mechanics.program import DEFENCE, NO, YES
from fistful.sim.model.commands import Defend
from fistful.sim.model.dice import parse_faces
from fistful.sim.model.die import Counts, Sides
from fistful.sim.model.scenario import ScriptStep
from fistful.sim.rules.game import Game
from fistful.sim.scenario.nodes import Misfit, Node, Report, quoted
from fistful.sim.scenario.scalars import Choice, Context, Flag, Shape, Whole
from fistful.sim.scenario.shapes import Either, Field, Fields, ListOf, Maybe, RecordShape, record_of
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.words import fold, hint, match

_COUNTS = Fields(
    successes=Field(Whole(0, limits.POOL_DICE), "How many dice succeed.", required=True),
    ones=Field(Whole(0, limits.POOL_DICE), "How many dice show 1."),
)


@frozen
class _Faces(Either):
    """A list of faces, which may be typed as one text, or else a mapping of the keys that `make` takes."""

    make: type
    only_d6: bool

    def read(self, node: Node, report: Report) -> object:
        if isinstance(node.value, str):
            report.spend(node, len(node.value))
            return [node.holding(face) for face in parse_faces(node.value, self.only_d6)]
        return super().read(node, report)

    def build(self, node: Node, context: Context) -> object:
        built = super().build(node, context)
        if not isinstance(built, dict):
            return built
        return None if context.report.problems else self.make(**built)


def _dice(only_d6: bool) -> Field:
    faces = ListOf(Whole(1, 6) if only_d6 else Whole(-limits.NUMBER))
    side = Maybe(_Faces(faces, _COUNTS, Counts, only_d6))
    actor = Field(side, "The dice of whoever acts: faces, or {successes, ones}.")
    defender = Field(side, "The dice of whoever defends: faces, or {successes, ones}.")
    shown = Maybe(_Faces(faces, Fields(actor=actor, defender=defender), Sides, only_d6))
    return Field(shown, "The faces in the order rolled. Left out: the seed decides.")


class Choices(Fields):
    """The game's choices. Any other key that holds a yes or a no is a trait's reaction."""

    def read(self, node: Node, report: Report) -> dict[str, Node] | None:
        flags = [key for key, entry in node.entries.items() if Flag().clean(entry, Report())]
        return Fields(dict.fromkeys(flags, Field(Flag(), "")) | self.fields).read(node, report)

    def build(self, node: Node, context: Context) -> None:
        for entry in (each for key, each in node.entries.items() if key not in self.fields):
            if context.known and fold(entry.name) not in context.known.of("marks"):
                context.report.error(entry, self.unknown(entry, node))


def _answers(game: Game) -> dict[str, Field]:
    """The keys with which a step makes the choices that it leads to."""
    usual, found = record_of(Defend).fields, {}
    if DEFENCE in game.choices:
        found["defence"] = evolve(usual["defence"], shape=Maybe(Choice(game.names.words_of[DEFENCE])))
    if DEFENCE in game.choices and game.file.bought_dice:
        found["defence_mp"] = usual["defence_mp"]
    choices: dict[str, Field] = {}
    for name, step in game.choices.items():
        plain = Whole() if step.keys.up_to else Flag()
        choices[name] = Field(Choice(game.names.words_of[name]) if step.keys.options else plain, "")
    choose = Field(Choices(choices), "An option for each choice or reaction. Left out: the default.")
    return found | {"choose": choose}


class StepShape(Shape):
    def __init__(self, game: Game) -> None:
        self._commands = commands_of(game)
        self.kinds, self._dice, self._answers = Choice(self._commands), _dice(game.only_d6), _answers(game)
        self.shape_of = cache(self._record)

    def _record(self, kind: str) -> RecordShape:
        command = self._commands[kind]
        do = Field(Choice([kind]), (command.__doc__ or "").strip(), required=True)
        return RecordShape(command, do=do, dice=self._dice, **(self._answers if command.asks else {}))

    def read(self, node: Node, report: Report) -> object:
        if not isinstance(node.value, dict):
            raise Misfit(f"a step must be a mapping such as {{who: ann, do: end_turn}}, not {node.shown()}")
        if "do" not in node.entries:
            raise Misfit(f"this step needs 'do'{hint('', self._commands)}")
        word = node.child("do").value
        if isinstance(word, str) and not match(word, self._commands):
            with_own = f"; for an action of your own, write 'do: action, with: {word[: limits.NAME_LENGTH]}'"
            if not hint(word, self._commands).endswith("?"):
                raise Misfit(f"there is no step called {quoted(word)}{hint(word, self._commands)}{with_own}")
        kind = self.kinds.clean(node.child("do"), report)
        return kind and self.shape_of(kind.value).read(node.holding(node.value, kind.value), report)

    def build(self, node: Node, context: Context) -> ScriptStep | None:
        if node.value is None:
            return None
        command = self._commands[node.get("do")]
        given = {key: entry.value for key, entry in node.child("choose").entries.items()}
        chosen = {key: (NO, YES)[each] if type(each) is bool else str(each) for key, each in given.items()}
        self._answers["choose"].shape.build(node.child("choose"), context)
        defence = chosen.pop(DEFENCE, None) or node.get("defence")
        return ScriptStep(
            command=self.shape_of(command.kind).build(node, context),
            defend=Defend(defence=defence, mp=node.get("defence_mp", 0)) if command.asks else None,
            choose=chosen,
            dice=self._dice.shape.build(node.child("dice"), context),
            file=node.origin.name,
            line=node.line,
        )

"""The shape of a script: each step is a command, its answer and its dice."""

from functools import cache

from fistful.sim.model.commands import Act, Command
from fistful.sim.model.entered_dice import parse_faces
from fistful.sim.model.faces import Counts, Sides
from fistful.sim.model.scenario import ScriptStep
from fistful.sim.scenario.nodes import Node, Report, quoted
from fistful.sim.scenario.scalars import Choice, Context, Misfit, Schema, Shape, Whole
from fistful.sim.scenario.shapes import Field, Fields, ListOf, Maybe, Record, entries_of, record_of
from fistful.sim.util import limits
from fistful.sim.util.words import hint, match

_COUNTS = Fields(
    {
        "successes": Field(Whole(0, limits.POOL_DICE), "How many dice succeed.", required=True),
        "ones": Field(Whole(0, limits.POOL_DICE), "How many dice show 1."),
    }
)
_FACES = ListOf(Whole(1, 6))


class _Shown(Shape):
    """A list of faces, or else a mapping with the keys of `other`."""

    def __init__(self, other: Fields, record: type) -> None:
        self._other, self._record = other, record

    def read(self, node: Node, report: Report) -> object:
        if isinstance(node.value, dict):
            return self._other.read(node, report)
        if isinstance(node.value, str):
            report.spend(node, len(node.value))
            return [node.holding(face) for face in parse_faces(node.value)]
        return _FACES.read(node, report)

    def build(self, node: Node, context: Context) -> object:
        if not isinstance(node.value, dict):
            return _FACES.build(node, context)
        fields = self._other.fields
        given = {key: fields[key].shape.build(entry, context) for key, entry in node.value.items()}
        return None if context.report.problems else self._record(**given)

    def schema(self) -> Schema:
        return {"anyOf": [_FACES.schema(), self._other.schema()]}


_SIDE = Maybe(_Shown(_COUNTS, Counts))
_SIDES = Fields(
    {
        "actor": Field(_SIDE, "The dice of whoever acts: faces, or {successes, ones}."),
        "defender": Field(_SIDE, "The dice of whoever defends: faces, or {successes, ones}."),
    }
)
_DICE = Field(Maybe(_Shown(_SIDES, Sides)), "The faces in the order rolled. Left out: the seed decides.")


def _step_of(command: type[Command], reply: type[Command] | None) -> Record:
    answer = record_of(reply).fields if reply else {}
    return Record(
        command,
        do=Field(Choice([command.kind]), (command.__doc__ or "").strip(), required=True),
        dice=_DICE,
        **{key: field for key, field in answer.items() if key != "who"},
    )


class Step(Shape):
    def __init__(self, commands: dict[str, type[Command]]) -> None:
        self._commands, self._kinds = commands, Choice(commands)
        self._replies = {kind: command.answered_by for kind, command in commands.items()}
        if Act.kind in commands:  # it may be an attack, which is answered as the game's own are
            self._replies[Act.kind] = next(filter(None, self._replies.values()), None)
        self._shape = cache(lambda kind: _step_of(commands[kind], self._replies[kind]))

    def read(self, node: Node, report: Report) -> object:
        if not isinstance(node.value, dict):
            raise Misfit(f"a step must be a mapping such as {{who: ann, do: end_turn}}, not {node.shown()}")
        if "do" not in entries_of(node, report):
            raise Misfit(f"this step needs 'do'{hint('', self._commands)}")
        word = node.child("do").value
        if Act.kind in self._commands and isinstance(word, str) and not match(word, self._commands):
            with_own = f"; for an action of your own, write 'do: action, with: {word[: limits.NAME_LENGTH]}'"
            if not hint(word, self._commands).endswith("?"):
                raise Misfit(f"there is no step called {quoted(word)}{hint(word, self._commands)}{with_own}")
        kind = self._kinds.clean(node.child("do"), report)
        return kind and self._shape(kind.value).read(node.holding(node.value, kind.value), report)

    def build(self, node: Node, context: Context) -> ScriptStep | None:
        if node.value is None:
            return None
        command = self._commands[node.get("do")]
        answer = self._replies[command.kind]
        return ScriptStep(
            command=self._shape(command.kind).build(node, context),
            reply=record_of(answer).build(node.without("who"), context) if answer else None,
            dice=_DICE.shape.build(node.child("dice"), context),
            file=node.origin.name,
            line=node.line,
        )

    def schema(self) -> Schema:
        cases = [
            {
                "if": {"properties": {"do": {"const": kind}}, "required": ["do"]},
                "then": self._shape(kind).schema(),
            }
            for kind in self._commands
        ]
        do = {"description": "What happens in this step.", **self._kinds.schema()}
        return {"type": "object", "properties": {"do": do}, "required": ["do"], "allOf": cases}

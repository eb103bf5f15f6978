"""Formulas: text that is parsed once, checked against a short list of forms, and turned into closures.

Nothing here evaluates Python. What a name means is up to the `Names` that a formula is given, so the same
language serves a designer's mechanics and the lab's measures.
"""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import ceil, floor
from typing import Any, NamedTuple, NoReturn, Protocol

from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import fold, hint, shortened

WORDS = frozenset(("size", "terrain", "cell", "weapon", "defence", "roll", "type"))
"""Names whose value is a tuple of folded words. It equals each of them."""
ROLES = ("self", "attacker", "target", "source")
"""Names that stand for a fighter, and can only be compared with one another."""
CALLS = ("has", "allies", "enemies")
WORKED_OUT = -1


class BadFormula(FistfulError):
    """Text that is not a formula."""


class NoValue(Exception):
    """A name has no value this time."""


class Names(Protocol):
    """`owner` is what stands before the dot, or empty. All are folded. Either method may raise `NoValue`."""

    def value(self, owner: str, name: str) -> Any: ...

    def call(self, owner: str, name: str, argument: Any) -> int: ...


class NameUse(NamedTuple):
    """A name in a formula, for whoever must check that it exists."""

    owner: str
    name: str
    """A skill that is written `skills.melee` keeps that prefix."""
    argument: str | int | None = None
    """That of a call. For `allies` and `enemies` it is `WORKED_OUT` if it has to be worked out."""
    word: str | None = None
    """The word that it is compared with."""
    beside: str | None = None
    """In `A == B`, of two names: for A this is B, and for B it is `=A`. If A holds words, B is one."""


class Addend(NamedTuple):
    """One of the things that a formula adds up, which a story shows as a named term."""

    sign: int
    read: "_Read"
    path: tuple[str, str] | None
    """Its owner and its name, if it is a name."""
    text: str
    branches: "tuple[tuple[Addend, ...], tuple[Addend, ...]] | None" = None
    """For `A if C else B`: those of A and of B. `read` is then C."""


_Read = Callable[[Names], Any]
_Compile = Callable[[ast.expr], _Read]

_TOKEN = re.compile(
    r"""\s*(?:(?P<number>[0-9]+(?:\.[0-9]+)?)(?!\w)|(?P<name>\w+)|(?P<text>'[^']*'|"[^"]*")"""
    r"|(?P<sign>\*\*|//|[<>=!]=|&&|\|\||\S))"
)
_KEYWORDS = ("and", "or", "not", "if", "else")
_SIGNS = ("+", "-", "*", "/", "(", ")", ",", ".", "<", "<=", "==", "!=", ">=", ">")
_LOOKALIKES = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "≥": ">=", "≤": "<=", "≠": "!="})
_INSTEAD = {"=": "==", "!": "not", "&&": "and", "&": "and", "||": "or", "|": "or", "//": "floor(a / b)"}
_INSTEAD["%"] = "a - b * floor(a / b)"
_ROLL_INSTEAD = "use a 'test' or an action's 'roll', or in a game add a step such as "
_ROLL_INSTEAD += "{roll: harm, dice: 2, sides: 6} and read harm.sum"
_CONSTANTS = {"true": 1, "false": 0}


def _divide(left: Any, right: Any) -> Any:
    if not right:
        return 0
    whole, rest = divmod(left, right)
    return Fraction(left, right) if rest else whole


_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divide,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.GtE: operator.ge,
    ast.Gt: operator.gt,
}
_OF_ONE: dict[str, Callable[[Any], Any]] = {"abs": abs, "floor": floor, "ceil": ceil}
_OF_MANY: dict[str, Callable[[Any], Any]] = {"min": min, "max": max}


class Formula:
    """Raises `BadFormula` for text that is not one. Two are equal if their texts are."""

    __slots__ = ("_addends", "constant", "exact", "text", "tree", "uses")

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        self.tree = _parse(self.text)
        """A name is one `Name`, folded and with its dots. A number or a quotation is a `Constant` of text."""
        compiler = _Compiler(self.text)
        self.exact: _Read = compiler.number(self.tree, 0)
        """Its value as a whole number or a `Fraction`, not rounded."""
        self.uses = tuple(dict.fromkeys(compiler.uses))
        self._addends: tuple[Addend, ...] = ()
        self.constant: int | None = None
        """Its value, if it reads no name."""
        if not self.uses:
            self.constant = self(None)  # type: ignore[arg-type]

    def __call__(self, names: Names) -> int:
        """Its value, rounded up as the rulebook rounds, and cut to the limit."""
        if self.constant is not None:
            return self.constant
        value: int = ceil(self.exact(names))
        return value if abs(value) <= limits.RESULT else limits.RESULT if value > 0 else -limits.RESULT

    @property
    def addends(self) -> tuple[Addend, ...]:
        """What it adds and subtracts: `a + 2 * b - c` has three."""
        if not self._addends:
            self._addends = _Compiler(self.text).addends(self.tree, 1)
        return self._addends

    @property
    def names(self) -> frozenset[str]:
        """Each name that it reads, with its dots. `attack.count(6)` reads `attack.count.6`."""
        return frozenset(use_name(use) for use in self.uses)

    def as_term(self, name: str, roller: str = "") -> str:
        """What a story calls the dice that it gives. `name` serves for a plain number.

        `roller` is the role, such as `target`, whose own names need no prefix.
        """
        text = re.sub(rf"(?i)\b{roller}\.", "", self.text) if roller else self.text
        return name if not self.uses else f"({text})" if " " in text else text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[type["Formula"], tuple[str]]:
        return Formula, (self.text,)

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def __str__(self) -> str:
        return self.text


def use_name(use: NameUse) -> str:
    name = f"{use.owner}.{use.name}" if use.owner else use.name
    return f"{name}.{use.argument}" if name.endswith(".count") else name


def _fail(text: str, why: str) -> NoReturn:
    raise BadFormula(f"in the formula '{shortened(text, 80)}', {why}")


def _parse(text: str) -> ast.expr:
    """Python reads each operand as `_N`, so that its own keywords and literals mean nothing here."""
    if not text:
        raise BadFormula("this formula is empty")
    if len(text) > limits.FORMULA_LENGTH:
        _fail(text, f"the length is past the limit of {limits.FORMULA_LENGTH} characters")
    if text.count("(") != text.count(")"):
        _fail(text, "the brackets do not match; inside { }, put a formula that holds a comma in quotes")
    parts, operands = [], dict[str, ast.expr]()
    for found in _TOKEN.finditer(text.translate(_LOOKALIKES)):
        kind, token = found.lastgroup, found[0].strip()
        if kind == "sign" and token not in _SIGNS:
            fix = f"write {_INSTEAD[token]}" if token in _INSTEAD else "they have + - * / and comparisons"
            _fail(text, f"'{token}' is not part of formulas; {fix}")
        if kind == "sign" or token.lower() in _KEYWORDS:
            parts.append(token.lower())
        else:
            parts.append(f"_{len(operands)}")
            operands[parts[-1]] = ast.Name(fold(token)) if kind == "name" else ast.Constant(token)
    try:
        return _restored(ast.parse(" ".join(parts), mode="eval").body, operands)
    except (SyntaxError, RecursionError, MemoryError):
        _fail(text, _syntax_fault(text))


def _restored(node: ast.expr, operands: dict[str, ast.expr]) -> ast.expr:
    if isinstance(node, ast.Name):
        return operands[node.id]
    for key, part in ast.iter_fields(node):
        if isinstance(part, ast.expr):
            setattr(node, key, _restored(part, operands))
        elif isinstance(part, list) and key != "ops":
            setattr(node, key, [_restored(each, operands) for each in part])
    match node, operands.get(getattr(node, "attr", "")):
        case ast.Attribute(ast.Name(owner)), ast.Name(name):
            return ast.Name(f"{owner}.{name}".removeprefix("self."))
    return node


def _syntax_fault(text: str) -> str:
    if re.search(r"(?i)\bif\b", text) and not re.search(r"(?i)\belse\b", text):
        return "'if' needs an 'else': write A if C else B"
    words = re.findall(r"\w+|\W+", text)
    for one, gap, other in zip(words, words[1:], words[2:], strict=False):
        if gap == " " and one.lower() not in _KEYWORDS and other.lower() not in _KEYWORDS:
            return f"nothing joins '{one}' and '{other}'; a name with spaces is written with _"
    return "something is missing or out of place"


def word_in(node: ast.expr) -> str | None:
    """The folded word that a quotation or a name with no dots stands for."""
    if isinstance(node, ast.Constant):
        return None if str(node.value)[0].isdigit() else fold(str(node.value)[1:-1])
    return node.id if isinstance(node, ast.Name) and "." not in node.id else None


class _Compiler:
    def __init__(self, text: str) -> None:
        self._text = text
        self.uses: list[NameUse] = []

    def _fail(self, why: str) -> NoReturn:
        _fail(self._text, why)

    def addends(self, node: ast.expr, sign: int) -> tuple[Addend, ...]:
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                return self.addends(left, sign) + self.addends(right, sign if type(op) is ast.Add else -sign)
            case ast.UnaryOp(ast.USub(), operand):
                return self.addends(operand, -sign)
            case ast.IfExp(test, body, orelse):
                branches = self.addends(body, sign), self.addends(orelse, sign)
                return (Addend(sign, self.number(test, 0), None, "", branches),)
        text = "" if isinstance(node, ast.Constant) else re.sub("['\"]", "", ast.unparse(node))
        return (Addend(sign, self.number(node, 0), self._path(node), text),)

    def _path(self, node: ast.expr) -> tuple[str, str] | None:
        """The owner and the name, if the node is a name."""
        if not isinstance(node, ast.Name):
            return None
        if node.id.count(".") > 3:
            self._fail(f"'{node.id}' has too many dots")
        owner, _, name = node.id.partition(".")
        return (owner, name) if name and owner != "skills" else ("", node.id)

    def _name(self, owner: str, name: str, word: str | None = None) -> _Read:
        self.uses.append(NameUse(owner, name, word=word))
        return lambda names: names.value(owner, name)

    def number(self, node: ast.expr, depth: int) -> _Read:
        if depth > limits.FORMULA_DEPTH:
            self._fail(f"the nesting is past the limit of {limits.FORMULA_DEPTH} levels")

        def inner(part: ast.expr) -> _Read:
            return self.number(part, depth + 1)

        match node:
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                apply, one, other = _OPERATORS[type(op)], inner(left), inner(right)
                if isinstance(op, ast.Mult) and (self._path(left) or ("",))[0] == "rules":
                    # A house rule that is 0 reads nothing more, so caches need not tell the rest apart.
                    return lambda names: (factor := one(names)) and factor * other(names)
                return lambda names: apply(one(names), other(names))
            case ast.UnaryOp(op, operand):
                one = inner(operand)
                if isinstance(op, ast.Not):
                    return _negated(one)
                return (lambda names: -one(names)) if isinstance(op, ast.USub) else one
            case ast.BoolOp(op, values):
                return reduce(_both if isinstance(op, ast.And) else _either, map(inner, values))
            case ast.IfExp(test, body, orelse):
                holds, one, other = inner(test), inner(body), inner(orelse)
                return lambda names: one(names) if holds(names) else other(names)
            case ast.Compare(left, ops, rights):
                pairs = zip(ops, (left, *rights), rights, strict=False)
                return reduce(_both, (self._comparison(*pair, inner) for pair in pairs))
            case ast.Call(callee, arguments, []) if path := self._path(callee):
                return self._call(*path, list(arguments), inner)
        return self._operand(node)

    def _operand(self, node: ast.expr) -> _Read:
        path, token = self._path(node), str(node.value) if isinstance(node, ast.Constant) else ""
        if token[:1].isdigit() or (path and not path[0] and path[1] in _CONSTANTS):
            value = Fraction(_CONSTANTS[path[1]] if path else token)
            constant = value.numerator if value.denominator == 1 else value
            return lambda names: constant
        if path is None:
            self._fail(f"{token} is a word, not a number" if token else "something is out of place")
        if re.fullmatch(r"[0-9]+df", path[1]):
            self._fail(f"write these dice in a game's roll, as {{dice: {path[1][:-2]}, faces: [-1, 0, 1]}}")
        if re.fullmatch(r"[0-9]+d[0-9]+", path[1]) and not path[0]:
            self._fail(f"there are dice, and a formula rolls none; {_ROLL_INSTEAD}")
        if _is_word(path) or self._is_role(path):
            self._fail(f"'{path[1]}' is not a number; compare it with == or !=")
        return self._name(*path)

    def _is_role(self, path: tuple[str, str] | None) -> bool:
        return path is not None and not path[0] and path[1] in ROLES

    def _comparison(self, op: ast.cmpop, left: ast.expr, right: ast.expr, inner: _Compile) -> _Read:
        compare, first, second = _OPERATORS[type(op)], self._path(left), self._path(right)
        if isinstance(op, (ast.Eq, ast.NotEq)):
            for path, side in ((first, right), (second, left)):
                if path and _is_word(path):
                    same = self._same_word(path, side)
                    return same if isinstance(op, ast.Eq) else _negated(same)
            if first and second and self._is_role(first) and self._is_role(second):
                one, other = self._name(*first), self._name(*second)
                return lambda names: compare(one(names), other(names))
            if first and second and not second[0] and not {first[1], second[1]} & {*_CONSTANTS, *ROLES}:
                same = self._same_name(first, second[1])
                return same if isinstance(op, ast.Eq) else _negated(same)
        one, other = inner(left), inner(right)
        return lambda names: compare(one(names), other(names))

    def _same_name(self, path: tuple[str, str], other: str) -> _Read:
        """`A == B`. A game's choices and house rules can hold words, and only the game knows which do."""
        self.uses += NameUse(*path, beside=other), NameUse("", other, beside=f"={use_name(NameUse(*path))}")

        def same(names: Names) -> bool:
            value = names.value(*path)
            return other in value if type(value) is tuple else bool(value == names.value("", other))

        return same

    def _same_word(self, path: tuple[str, str], side: ast.expr) -> _Read:
        word, rival = word_in(side), self._path(side)
        if rival and (rival[1] == path[1] or {rival[1], path[1]} == {"cell", "terrain"}):
            one, other = self._name(*path), self._name(*rival)
            return lambda names: one(names) == other(names)
        if word is None:
            self._fail(f"'{path[1]}' is a word, and can only be compared with one")
        read = self._name(*path, word)
        return lambda names: word in read(names)

    def _call(self, owner: str, name: str, arguments: list[ast.expr], inner: _Compile) -> _Read:
        is_count = owner and name.rpartition(".")[2] == "count"
        if name not in CALLS and not is_count and (owner or name not in (*_OF_ONE, *_OF_MANY)):
            self._fail(f"there is no function '{name}'{hint(name, (*_OF_MANY, *_OF_ONE, *CALLS))}")
        if name in _OF_MANY:
            if len(arguments) < 2:
                self._fail(f"{name} needs two values or more")
            choose, parts = _OF_MANY[name], [inner(argument) for argument in arguments]
            return lambda names: choose([part(names) for part in parts])
        holds = inner(arguments.pop()) if name in ("allies", "enemies") and len(arguments) == 2 else None
        if len(arguments) != 1:
            self._fail(f"{name} takes one value")
        if name == "has":
            if (word := word_in(arguments[0])) is None:
                self._fail("has takes the name of a trait or condition")
            self.uses.append(NameUse(owner, name, word))
            return lambda names: names.call(owner, name, word)
        part = inner(arguments[0])
        if name in _OF_ONE:
            apply = _OF_ONE[name]
            return lambda names: apply(part(names))
        token = str(getattr(arguments[0], "value", ""))
        self.uses.append(NameUse(owner, name, int(token) if token.isdigit() else WORKED_OUT))
        if holds:
            return lambda names: names.call(owner, name, (ceil(part(names)), holds))
        return lambda names: names.call(owner, name, ceil(part(names)))


def _is_word(path: tuple[str, str]) -> bool:
    """`target.size` is a word, but `stun.size` and `weapon.defence` are numbers."""
    return path[1] in WORDS and path[0] in ("", *ROLES)


def _both(one: _Read, other: _Read) -> _Read:
    return lambda names: bool(one(names) and other(names))


def _either(one: _Read, other: _Read) -> _Read:
    return lambda names: bool(one(names) or other(names))


def _negated(one: _Read) -> _Read:
    return lambda names: not one(names)


class Table(Formula):
    """A value that is looked up by ranges. It is 0 where no row holds."""

    __slots__ = ("by", "rows")

    def __init__(self, by: Formula, rows: tuple[tuple[float, float, Formula], ...]) -> None:
        """Each row is its lowest and highest number, and its value."""
        self.by, self.rows, self.constant = by, rows, None
        self.text = f"table by {by}: " + ", ".join(f"{low}..{high}: {value}" for low, high, value in rows)
        self.uses = tuple(dict.fromkeys((*by.uses, *(use for row in rows for use in row[2].uses))))
        self.exact = self._look_up
        self._addends = (Addend(1, self._look_up, None, "table"),)

    def _look_up(self, names: Names) -> int:
        number = self.by(names)
        return next((value(names) for low, high, value in self.rows if low <= number <= high), 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.by, self.rows)

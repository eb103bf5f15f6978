"""A formula in plain words. "It" is always the bearer."""

import ast

from fistful.sim.model.formula import ROLES, WORDS, Formula, Table

_NAMES = {
    "hp": "full HP",
    "hp_left": "HP left",
    "ap": "AP",
    "mp": "MP",
    "tier": "wound tier",
    "moved": "cells moved",
    "net": "net successes",
    "roll": "kind of roll",
    "type": "damage type",
}
_OF_THE_MOMENT = (
    *("distance", "round", "stacks", "successes", "net", "damage"),
    *("cell", "weapon", "defence", "roll", "type", "might"),
)
_ATTACKS = {"melee": "in melee", "ranged": "ranged", "spell": "a spell"}
_FUNCTIONS = ("min", "max", "floor", "ceil", "abs")
_SIGNS = {ast.Add: ("+", 1), ast.Sub: ("-", 1), ast.Mult: ("×", 2), ast.Div: ("/", 2)}
_RELATIONS = {
    ast.Lt: "less than ",
    ast.LtE: "at most ",
    ast.Eq: "",
    ast.NotEq: "not ",
    ast.GtE: "at least ",
    ast.Gt: "more than ",
}
_MIRRORED = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}


def format_amount(formula: Formula) -> str:
    """`3`, or `2 + the net successes`."""
    if isinstance(formula, Table):
        return f"a table's value for {format_amount(formula.by)}"
    return _amount(formula.tree) if formula.constant is None else str(formula.constant)


def format_when(formula: Formula) -> str:
    """A clause to follow "if", such as `the attack is in melee and it does not have burning`."""
    return f"{format_amount(formula)} is not 0" if isinstance(formula, Table) else _clause(formula.tree)


def format_role(role: str) -> str:
    return "it" if role in ("", "self") else f"the {role}"


def _path(node: ast.expr) -> tuple[str, str]:
    """The owner and the name. Both are empty if it is no name."""
    if not isinstance(node, ast.Name):
        return "", ""
    owner, _, name = node.id.replace("skills.", "skill_in_").rpartition(".")
    return owner, name


def _word(node: ast.expr) -> str:
    return (_path(node)[1] or str(getattr(node, "value", "")).strip("'\"")).replace("_", " ")


def _name(owner: str, name: str) -> str:
    words = _NAMES.get(name, name.replace("_", " "))
    if owner == "rules":
        return f"the house rule {words}"
    if owner:
        return "the " + "".join(f"{each}'s " for each in owner.split(".")) + words
    if name in ROLES:
        return format_role(name)
    return f"the {words}" if name in _OF_THE_MOMENT else f"its {words}"


def _nearby(call: ast.Call) -> str:
    reach = _amount(call.args[0], 3)
    which = f" (counting each if {_clause(call.args[1])})" if call.args[1:] else ""
    return f"{_path(call.func)[1]} within {reach} {'cell' if reach == '1' else 'cells'}{which}"


def _call(call: ast.Call) -> str:
    owner, name = _path(call.func)
    if name == "has":
        return _name(owner, f"stacks of {_word(call.args[0])}")
    if name in ("allies", "enemies"):
        return f"the number of {_name(owner, _nearby(call))}"
    if name == "count":
        return _name(owner, f"number of {_amount(call.args[0])}s")
    *others, last = (_amount(each, 3) for each in call.args)
    if others:
        return f"the {'least' if name == 'min' else 'greatest'} of {', '.join(others)} and {last}"
    return last + {"floor": " rounded down", "ceil": " rounded up"}.get(name, " without its sign")


def _amount(node: ast.expr, binding: int = 0) -> str:
    """It is put in brackets if it binds less tightly than `binding`."""
    match node:
        case ast.Constant(value) | ast.Name("true" | "false" as value):
            return str(value).strip("'\"")
        case ast.Name() if _path(node)[1] not in _ATTACKS:
            return _name(*_path(node))
        case ast.UnaryOp(ast.UAdd(), operand):
            return _amount(operand, binding)
        case ast.UnaryOp(ast.USub(), operand):
            return ("-" if isinstance(operand, ast.Constant) else "minus ") + _amount(operand, 3)
        case ast.BinOp(left, op, right):
            sign, own = _SIGNS[type(op)]
            words = f"{_amount(left, own)} {sign} {_amount(right, own + 1)}"
        case ast.Call():
            words, own = _call(node), 0 if _path(node.func)[1] in _FUNCTIONS else 3
        case ast.IfExp(test, body, orelse):
            words, own = f"{_amount(body, 1)} if {_clause(test)}, or else {_amount(orelse)}", 0
        case _:
            return f"(1 if {_clause(node)})"
    return f"({words})" if own < binding else words


def _comparison(left: ast.expr, op: type[ast.cmpop], right: ast.expr) -> str:
    is_word = _path(left)[1] in WORDS
    if not is_word and (isinstance(left, ast.Constant) or _path(right)[1] in WORDS):
        left, op, right = right, _MIRRORED.get(op, op), left
        is_word = _path(left)[1] in WORDS
    other = _word(right) if is_word and not _path(right)[0] else _amount(right)
    if isinstance(left, ast.Call) and _path(left.func)[1] in ("allies", "enemies"):
        return f"{format_role(_path(left.func)[0])} has {_RELATIONS[op] or 'exactly '}{other} {_nearby(left)}"
    if _path(left)[1] == "moved":
        return f"{format_role(_path(left)[0])} has moved {_RELATIONS[op]}{other} cells"
    plural = _path(left)[1] in ("net", "successes", "stacks")
    return f"{_amount(left)} {'are' if plural else 'is'} {_RELATIONS[op]}{other}"


def _clause(node: ast.expr, denied: bool = False, among: str = "") -> str:
    """`among` is the word that joins it to other clauses."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return _clause(operand, not denied, among)
        case ast.BoolOp(op, values):
            joint = " and " if isinstance(op, ast.And) != denied else " or "
            words = joint.join(_clause(each, denied, joint) for each in values)
            return f"({words})" if among not in ("", joint) else words
        case ast.Compare(left, ops, rights):
            pairs = zip((left, *rights), map(type, ops), rights, strict=False)
            words = " and ".join(_comparison(*pair) for pair in pairs)
            if denied:
                return f"it is untrue that ({words})"
            return f"({words})" if among == " or " and ops[1:] else words
        case ast.Call(callee, [argument]) if _path(callee)[1] == "has":
            return f"{format_role(_path(callee)[0])} {'does not have' if denied else 'has'} {_word(argument)}"
        case ast.Name() if _path(node)[1] in _ATTACKS:
            return f"the attack is {'not ' * denied}{_ATTACKS[_path(node)[1]]}"
    return f"{_amount(node)} is {'not ' * (not denied)}0"

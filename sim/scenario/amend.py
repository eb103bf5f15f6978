"""The GM's `amend`: changes to one sheet in play, read as a scenario's own keys are."""

from typing import Any

from attrs import evolve

from fistful.sim.mechanics.checking import sheet_flaws
from fistful.sim.mechanics.sheet_names import left_to_formulas, with_formula_values
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import State
from fistful.sim.rules import sheet_checks
from fistful.sim.scenario.mechanics import vocabulary_of
from fistful.sim.scenario.nodes import Node, Report, as_refusal, from_plain
from fistful.sim.scenario.overrides import leaves, with_path
from fistful.sim.scenario.parse import parse_value
from fistful.sim.scenario.roster import gear_by_name, with_redefined_gear
from fistful.sim.scenario.scalars import Context
from fistful.sim.scenario.shapes import plain_keys, record_of
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold

_NOT_THIS_WAY = {
    "at": "use 'place'",
    "wounds": "use 'hurt' or 'heal'",
    "conditions": "use 'apply' or 'remove'",
    "hidden": "use 'hide' or 'reveal'",
    **dict.fromkeys(("arrives", "surprised"), "it is settled when the fight starts"),
}


@as_refusal()
def amended(state: State, sheet: Sheet, changes: str) -> Sheet:
    """`changes` is a YAML mapping of paths on the sheet to values. Raises `IllegalAction`."""
    game, definitions, rules = state.game, state.mechanics, state.rules
    shape, report, place = record_of(type(sheet)), Report(), Node.empty()
    settings = leaves(parse_value(changes, place, report))
    if not settings:
        raise IllegalAction("say what to set, such as {skills.swords: 5}")
    keys = {fold(each.path[0]) for each in settings}
    for key in sorted(keys & _NOT_THIS_WAY.keys()):
        raise IllegalAction(f"'{key}' cannot be amended; {_NOT_THIS_WAY[key]}")
    now = {key: value for key, value in plain_keys(sheet, defaults=True).items() if key in keys}
    tree = from_plain(now, place, report)
    for each in settings:
        tree = with_path(tree, each.path, each.value, report)
    clean = shape.clean(tree, report) or report.stop()
    context = Context(report, _gear(state, sheet), vocabulary_of(state.scenario, game))
    built = shape.build(clean, context)
    report.finish()
    fields = [attribute.name for key, (attribute, _) in keys_of(type(sheet)).items() if key in keys]
    values: dict[str, Any] = {name: getattr(built, name) for name in fields}
    outright = {key for key in shape.fields if key not in (*sheet.by_formula, *keys)}
    sheet = left_to_formulas(
        evolve(sheet, **values), rules, outright | {key for key in keys if clean.get(key) is not None}
    )
    sheet = with_redefined_gear(sheet, game, state.scenario.library)
    if not sheet.team:
        raise IllegalAction("'team' needs a name")
    faults = [flaw.message for flaw in sheet_flaws(sheet, rules, definitions, game.names)]
    sheet = with_formula_values(sheet, rules, definitions, game.names)
    faults += (fault for path, fault in sheet_checks.faults(game, sheet, rules) if path[:1] != ("wounds",))
    if faults:
        raise IllegalAction("; ".join(faults))
    return sheet


def _gear(state: State, sheet: Sheet) -> dict[str, dict[str, Any]]:
    """By section and folded name. What it carries may be from an earlier fight."""
    gear = gear_by_name(state.game, state.scenario.library)
    for attribute, note in keys_of(type(sheet)).values():
        if note.refers and (held := getattr(sheet, attribute.name)):
            gear[note.refers] |= {fold(item.name): item for item in (held if type(held) is tuple else [held])}
    return gear

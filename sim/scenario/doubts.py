"""Warnings about a `--set` or a `--vary`: one that changes nothing, and one that names a skill amiss."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from attrs import asdict, evolve
from attrs.filters import exclude

from fistful.sim.mechanics.in_play import reach
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.scenario.load import load_game_and_rules
from fistful.sim.scenario.nodes import Origin, quoted
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.words import as_a_word, fold, guess, match

_SAME = "this changes nothing: the result is the same without it"
_UNUSED = "this changes nothing in the fight, because no fighter uses what it changes"


class Variant(NamedTuple):
    """A scenario that a command plays, with the overrides that made it and a way to load it with others."""

    scenario: Scenario
    overrides: Sequence[str]
    load: Callable[[Sequence[str]], Scenario]


def override_warnings(
    variants: Iterable[Variant], typed: Mapping[str, str] = {}, *, all_gear: bool = False
) -> list[Problem]:
    """Each change is judged by loading without it. It changes nothing only if that is so in every variant.

    `typed` gives the `--vary` that an override is one value of. With `all_gear`, gear that nobody carries
    matters too, as it does in a matrix.
    """
    uses: dict[str, list[tuple[Variant, str]]] = {}
    for variant in variants:
        for override in variant.overrides:
            uses.setdefault(typed.get(override, override), []).append((variant, override))
    return [_warning(change, doubt) for change in uses for doubt in _doubts(uses[change], all_gear)]


def rule_warnings(ruleset: str, overrides: Sequence[str]) -> Iterator[Problem]:
    """The same for house rules that are set with no scenario."""
    load = partial(load_game_and_rules, ruleset)
    for override in dict.fromkeys(overrides):
        with suppress(InputError):  # the other changes depend on this one
            if load([other for other in overrides if other != override]) == load(overrides):
                yield _warning(override, _SAME)


def _warning(change: str, message: str) -> Problem:
    return Origin(change[:200]).problem(None, message)


def _doubts(uses: Iterable[tuple[Variant, str]], all_gear: bool) -> Iterable[str]:
    doubt = _SAME
    for (after, overrides, load), override in uses:
        try:
            before = load([other for other in overrides if other != override])
        except InputError:  # the scenario depends on this change
            return ()
        if before.game is not after.game:
            return ()
        if before != after:
            if list(_in_play(before, all_gear)) != list(_in_play(after, all_gear)):
                return dict.fromkeys(_skills_amiss(before, after, all_gear))
            doubt = _UNUSED
    return [doubt]


def _in_play(scenario: Scenario, all_gear: bool) -> Iterator[Scenario]:
    """Each fight, less the templates, gear and definitions that cannot come into it without the GM."""
    sheets: list[Sheet] = []
    for fight in scenario.chain:
        sheets += fight.fighters  # the party brings its traits from earlier fights
        if fight.script or all_gear:  # a script can bring in anything
            yield evolve(fight, next=None)
            continue
        found = reach(evolve(fight, fighters=tuple(sheets)))
        templates = {name: fight.templates[name] for name in found.templates}
        traits = {each.name: each for each in found.traits}
        actions = {each.name: each for each in found.actions}
        mechanics = evolve(fight.mechanics, traits=traits, conditions={}, terrain={}, actions=actions)
        yield evolve(fight, next=None, library={}, templates=templates, mechanics=mechanics)


def _cast(fight: Scenario) -> dict[tuple[bool, str], Sheet]:
    """Its fighters, then its templates, which may have the same names."""
    fighters = {(True, sheet.name): sheet for sheet in fight.fighters}
    return fighters | {(False, name): sheet for name, sheet in fight.templates.items()}


def _needs(sheet: Sheet) -> dict[str, str]:
    """By name, the skill of each thing of a sheet's that rolls one."""
    things: list[Any] = [*sheet.gear, getattr(sheet, "task", None)]
    return {each.name or "the task": each.skill for each in things if getattr(each, "skill", None)}


def _suggestion(skill: str, known: Iterable[str]) -> str:
    return guess(skill, (other for other in known if fold(other) != fold(skill)))


def _skills_amiss(before: Scenario, after: Scenario, all_gear: bool) -> Iterator[str]:
    """A changed skill that none of its owners rolls, and gear that now rolls nearly the name of a skill."""
    idle: dict[str, str] = {}
    rolled: set[str] = set()
    for was, fight in zip(_in_play(before, all_gear), _in_play(after, all_gear), strict=False):
        spare = (item for section in fight.library.values() for item in section.values())
        anyones = [*after.game.names.skills, *filter(None, (getattr(item, "skill", "") for item in spare))]
        parts: list[Any] = [fight.mechanics, *fight.script]  # a formula or a step may name any skill
        written = fold(repr([asdict(part, filter=exclude("description")) for part in parts]))
        earlier = _cast(was)
        for key, sheet in _cast(fight).items():
            if (old := earlier.get(key)) == sheet:
                continue
            skills, needs = sheet.skills, _needs(sheet)
            for skill in (name for name in skills if not old or old.skills.get(name) != skills[name]):
                used = [*needs.values(), *anyones]
                is_gear = match(skill, (item.name for item in sheet.gear))  # `sword` may mean the weapon
                if match(skill, used) or (not is_gear and re.search(as_a_word(fold(skill)), written)):
                    rolled.add(skill)
                else:
                    fix = _suggestion(skill, (*skills, *used))
                    idle.setdefault(skill, f"nothing that {key[1]} has uses the skill {quoted(skill)}{fix}")
            for thing, had in _needs(old).items() if old else ():
                skill = needs.get(thing, had)
                if skill != had and not match(skill, skills) and (fix := _suggestion(skill, skills)):
                    yield f"{thing} now uses the skill {quoted(skill)}, which its owner lacks{fix}"
    yield from (message for skill, message in idle.items() if skill not in rolled)

"""Everything that is wrong with a scenario, and everything that probably is."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice
from pathlib import Path

from attrs import field, frozen

from fistful.sim.bots.autoplay import play_out, play_script
from fistful.sim.engine.fight import Fight
from fistful.sim.grid import Cell
from fistful.sim.mechanics.definition_set import SECTIONS
from fistful.sim.mechanics.in_play import mentions, reach
from fistful.sim.mechanics.traits import actions_of
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules import sheet_checks, stages
from fistful.sim.rules.game import Game
from fistful.sim.scenario import bundled, games, load
from fistful.sim.scenario.doubts import Variant, override_warnings
from fistful.sim.scenario.nodes import Node, Origin, Report, fights_in, quoted
from fistful.sim.scenario.roster import FighterGroup
from fistful.sim.scenario.text import read_text
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.words import fold

_USES = {
    "traits": "list it in the 'traits' of a fighter, its gear or the rules",
    "conditions": "'apply' it in an effect, or list it in a fighter's 'conditions'",
    "actions": "list it in the 'actions' of a fighter, a weapon or a trait",
    "terrain": "put its mark on the map, or make it with an effect",
}


@frozen
class Findings:
    scenario: Scenario | None
    """None for a library, a game, or a file that does not load. A script may still be at fault."""
    problems: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()
    game: Game | None = None
    """What a game's file defines."""
    tree: Node = field(factory=Node.empty, eq=False, repr=False)
    """The keys of a scenario that loads, each with its line."""


def validate_file(source: str | Path, overrides: Sequence[str] = ()) -> Findings:
    try:
        text = read_text(file := bundled.locate(source))
    except InputError as error:
        return Findings(None, error.problems)
    return validate_text(text, file, overrides)


def validate_text(text: str, file: Path, overrides: Sequence[str] = ()) -> Findings:
    """Check `text` as if `file` held it. Nothing in it can make this raise."""
    report = Report()
    try:
        if games.is_game_text(text):
            return Findings(None, game=load.load_game_text(text, file, overrides))
        run = load.open_run(text, file, overrides, report)
        report.library = "fighters" not in run.tree.entries
        if report.library:
            run.check_library()
            return Findings(None, (), tuple(report.warnings))
        scenario = run.scenario()
    except InputError as error:
        return Findings(None, error.problems, tuple(report.warnings))
    fights = zip(scenario.chain, run.fights, strict=True)
    of_fights = [_doubts(stages.opening_state(fight), each.groups) for fight, each in fights]
    for doubts in (_unused(run.tree, scenario), *of_fights):
        for node, message in islice(doubts, limits.PROBLEMS):
            report.warn(node, message)
    slips = override_warnings([Variant(scenario, overrides, partial(load.load_text, text, file))])
    faults = _script_faults(scenario, run.tree.origin)
    return Findings(scenario, faults, (*report.warnings, *slips), tree=run.tree)


def _unused(tree: Node, scenario: Scenario) -> Iterator[tuple[Node, str]]:
    """The definitions that the files of a run's fights make, and that nothing leads to."""
    used: set[tuple[str, str]] = set()
    for fight in scenario.chain:
        own = fight.mechanics
        defined = {(s, fold(name)): each for s in SECTIONS for name, each in getattr(own, s).items()}
        commands = tuple(step.command for step in fight.script)
        waiting = list(mentions((fight.fighters, fight.templates, fight.library, fight.rules, commands)))
        waiting += (("terrain", fold(ground.name)) for ground in fight.board.own_shown)
        while waiting:
            used.add(mention := waiting.pop())
            waiting += mentions(defined.pop(mention, None))
    for keys in fights_in(tree):
        for section in SECTIONS:
            for name, entry in keys.child(section).entries.items():
                if (section, name) not in used and entry.origin is keys.origin:
                    yield entry, f"nothing uses {quoted(entry.name)}; {_USES[section]}"


def _doubts(state: State, groups: list[FighterGroup]) -> Iterator[tuple[Node, str]]:
    yield from _cut_off(state, groups)
    for group in groups:
        fighter = state.fighters[group.names[0]]  # one speaks for all of a `count`
        yield from ((group.node.at(*keys), message) for keys, message in sheet_checks.doubts(state, fighter))
        yield from ((group.node.at("actions"), message) for message in _out_of_means(state, fighter))


def _out_of_means(state: State, fighter: Fighter) -> Iterator[str]:
    """Actions that cost more AP than the fighter has, where nothing could give it more."""
    definitions, has = state.mechanics, fighter.derived.ap
    for name in actions_of(state, fighter):
        cost = definitions.actions[name].cost.get("ap")
        if cost and (cost.constant or 0) > has:
            found = reach(state.scenario)
            modified = (what for trait in found.traits for changes in trait.modify for what in changes)
            if "ap" not in (*modified, *(what for effect in found.effects for what in effect.gain or ())):
                yield f"{name} costs {cost} AP, and {fighter.name} has only {has}"


def _cut_off(state: State, groups: list[FighterGroup]) -> Iterator[tuple[Node, str]]:
    grounds: dict[str, set[Cell]] = {}
    first = {group.sheet.team: group.node for group in reversed(groups)}
    for group in groups:
        grounds.setdefault(group.sheet.team, set()).update(state.board.regions[cell] for cell in group.cells)
    for team, other in combinations(grounds, 2):
        if grounds[team].isdisjoint(grounds[other]):
            yield first[other].at("at"), f"{team} and {other} cannot reach each other: no path joins them"


def _script_faults(scenario: Scenario, origin: Origin) -> tuple[Problem, ...]:
    """Play the script with the seed that a test of the scenario would start with."""
    if not any(fight.script for fight in scenario.chain):
        return ()
    seed = scenario.seed if scenario.seed is not None else next(iter(scenario.seeds), 1)
    play = play_out if any(later.script for later in scenario.chain[1:]) else play_script
    try:
        play(Fight(scenario, seed))
    except InputError as error:
        found = error.problems  # those in this file gain the text of their lines
        return tuple(origin.problem(p.line, p.message) if p.file == origin.name else p for p in found)
    except FistfulError as error:
        return (origin.problem(None, str(error)),)
    return ()

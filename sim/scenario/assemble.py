"""From one joined tree to a `Scenario`: every name resolved and every cross-reference checked."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attrs import evolve, field

from fistful.sim.grid import Board, Cell, Grid, parse_label
from fistful.sim.mechanics.reach import effects_of
from fistful.sim.mechanics.scopes import Vocabulary
from fistful.sim.model.commands import Act, AddFighter, Amend, Apply, Narrate, Remove
from fistful.sim.model.scenario import Objective, Scenario, ScriptStep
from fistful.sim.model.sheet import Lingering, Rules, Sheet
from fistful.sim.rules import sheet_checks
from fistful.sim.rules.game import Game
from fistful.sim.scenario import roster
from fistful.sim.scenario.amend import amended
from fistful.sim.scenario.layout import FORMAT, camp_seconds, is_for, layout_of, sheet_of
from fistful.sim.scenario.maps import Map, rows_of
from fistful.sim.scenario.measures import check_expected
from fistful.sim.scenario.mechanics import Mechanics, grounds_in, grounds_of
from fistful.sim.scenario.nodes import Node, Report, quoted
from fistful.sim.scenario.roster import FighterGroup, Likeness, Placer
from fistful.sim.scenario.scalars import Context, Known, Misfit, corners
from fistful.sim.scenario.shapes import record_of
from fistful.sim.util.classes import frozen
from fistful.sim.util.words import fold, hint, match

NOBODY = "'fighters' has nobody in it; add one, such as 'ann: {}'"
NO_FIGHTERS = "there are no 'fighters' here; a file without them is a library, for other files to include"
_ANYONE = "\0"
"""Among the names of a run, this means that its script adds a fighter whom the engine will name."""


@frozen
class Run:
    """What the fights of one run share, filled in as each is assembled."""

    game: Game
    report: Report
    checked: bool = True
    """Whether to ask the game for the faults in each sheet."""
    widen: Callable[[Scenario, str], Scenario] | None = None
    teams: dict[str, str] = field(factory=dict)
    names: dict[str, str] = field(factory=dict)
    """Teams and fighters so far, each as first typed, by folded name."""
    veterans: dict[str, Node] = field(factory=dict)
    sheets: list[Sheet] = field(factory=list)
    """Those of the fighters and templates so far, whose skills and gear a formula may name."""
    known: list[Vocabulary] = field(factory=list)
    """The names that each fight knows. The last has the definitions of all."""
    places: list[dict[str, Node]] = field(factory=list)
    """For each fight, where each fighter is written."""


class Assembly:
    """Makes one fight, and through another of these the fight that follows."""

    def __init__(self, tree: Node, run: Run) -> None:
        self._run, self._report, self._game = run, run.report, run.game
        self._layout = layout_of(run.game)
        self._raw = tree
        keys = tree.holding(tree.without("map", "game").value, "")
        self._tree = tree.holding(self._layout.read(keys, run.report))
        if "map" in tree.entries and (ground := Map(grounds_in(tree)).clean(tree.child("map"), run.report)):
            self._tree = self._tree.having(ground.holding(ground.value, "map"))
        self._mechanics = Mechanics(self._tree, run.game, run.report)
        self._context = Context(run.report, known=self._mechanics.known)
        run.known.append(self._mechanics.known)
        self._library = {section: self._built(section, {}) for section in run.game.libraries}
        self._context = evolve(self._context, library=roster.gear_by_name(run.game, self._library))
        self._likeness = Likeness(self._tree, run.report, run.veterans)
        self._rules: Rules = self._built("rules", run.game.rules_type())
        self._templates = {
            entry.name: sheet_of(run.game).build(self._resolved(entry), self._context, at=None)
            for entry in self._tree.child("templates")
        }

    def _built(self, key: str, default: Any) -> Any:
        entry = self._tree.entries.get(key)
        return default if entry is None else self._layout.fields[key].shape.build(entry, self._context)

    def _resolved(self, entry: Node) -> Node:
        """A sheet's keys, with those that it takes from `like` and from the top level."""
        node, tactic = self._likeness.resolve(entry), self._tree.entries.get("tactic")
        return node.having(tactic) if tactic and "tactic" not in node.entries else node

    def _read_mechanics(self, groups: list[FighterGroup]) -> None:
        mechanics, rules = self._mechanics, self._rules
        for name, sheet in self._templates.items():
            self._templates[name] = roster.with_redefined_gear(sheet, self._game, self._library)
        for group in groups:
            group.sheet = roster.with_redefined_gear(group.sheet, self._game, self._library)
        self._run.sheets.extend((*self._templates.values(), *(group.sheet for group in groups)))
        mechanics.read(self._context, rules, self._run.sheets)
        for entry in self._tree.child("templates"):
            sheet = self._templates[entry.name]
            self._templates[entry.name] = mechanics.settled(self._resolved(entry), sheet, rules)
        for group in groups:
            group.sheet = mechanics.settled(group.node, group.sheet, rules)

    def check_library(self) -> None:
        """With no fighter to carry them, a library's faults show in its templates."""
        self._read_mechanics([])
        for entry in self._tree.child("templates"):
            self._ask_game(self._likeness.resolve(entry), self._templates[entry.name])

    def scenario(self, name: str, party: str = "") -> Scenario | None:
        """None if anything is wrong; the report says what. `party` is that of the fight before."""
        tree, run, report = self._tree, self._run, self._report
        first = not run.places
        for key in ("include", "next"):
            if self._raw.get(key) and not isinstance(self._raw.get(key), dict):
                fault = f"'{key}' cannot name a file here; give its contents in place"
                report.error(self._raw.at(key), fault)
        nodes = [self._resolved(entry) for entry in tree.child("fighters")]
        groups = roster.groups_of(nodes, sheet_of(self._game), self._context, run.teams)
        run.places.append({name: group.node for group in groups for name in group.names})
        if not run.places[-1] and not (self._raw.get("fighters") and report.problems):
            report.error(self._raw.at("fighters"), NOBODY if "fighters" in self._raw.entries else NO_FIGHTERS)
        self._read_mechanics(groups)
        groups = [self._named_alike(group) for group in groups if group.names]
        for group in groups:
            group.sheet = self._with_sources(group.node, group.sheet)
            self._ask_game(group.node, group.sheet)

        script: tuple[ScriptStep, ...] = self._built("script", ())
        self._note_additions(script)
        if run.checked:
            self._check_script_names(groups)
        board = self._board(groups)
        sheets = Placer(board, report).place(groups, party) if board else []
        victory = dict(self._victory(board, groups))
        named = tree.get("party")
        party = self._team(tree.at("party"), named) if named else roster.party_of(groups, party)
        run.veterans.update(roster.veterans_of(groups, party))
        name = tree.get("name") or name
        following = self._following(party)
        expect = self._expect()
        if report.problems or board is None:
            return None
        scenario = Scenario(
            name=name,
            description=tree.get("description", ""),
            ruleset=self._game.name,
            game=self._game,
            seed=tree.get("seed"),
            seeds=self._built("seeds", ()),
            max_rounds=tree.get("max_rounds", self._layout.fields["max_rounds"].default),
            rules=self._rules,
            board=board,
            fighters=tuple(sheets),
            templates=self._templates,
            library=self._library,
            mechanics=self._mechanics.definitions,
            amend=amended,
            widen=run.widen,
            victory=victory,
            script=script,
            after_script=self._built("after_script", None),
            next=following,
            party=party,
            camp=camp_seconds(tree.get("camp", "none")),
            expect=expect,
            document=self._document(name, following),
        )
        if "measures" in expect:
            check_expected(tree.at("expect", "measures"), scenario, report)
        if tree.get("state"):
            scenario = self._under_way(scenario, first)
        return None if report.problems else scenario

    def _under_way(self, scenario: Scenario, first: bool) -> Scenario:
        from fistful.sim.scenario.saved_state import check_fit, read_state  # it is slow to import

        node = self._tree.child("state")
        try:
            if not first:
                raise Misfit("a saved position cannot follow another fight; delete its 'state'")
            scenario = evolve(scenario, saved=(saved := read_state(node.value, self._game)))
            if self._run.checked:
                check_fit(scenario, saved)
        except Misfit as error:
            self._report.error(node, str(error))
        return scenario

    def _named_alike(self, group: FighterGroup) -> FighterGroup:
        """A fighter from an earlier fight keeps its first spelling, which is how the engine knows it."""
        return evolve(group, names=[self._run.names.setdefault(fold(name), name) for name in group.names])

    def _with_sources(self, node: Node, sheet: Sheet) -> Sheet:
        """Whoever applied a condition that it starts with is named as that fighter is."""
        conditions = list(sheet.conditions)
        for number, each in enumerate(conditions):
            if isinstance(each, Lingering) and each.source is not None:
                source = self._known(node.at("conditions", number), each.source, self._run.names, "fighter")
                conditions[number] = evolve(each, source=source)
        return evolve(sheet, conditions=tuple(conditions)) if conditions else sheet

    def _note_additions(self, script: Iterable[ScriptStep]) -> None:
        definitions = self._mechanics.definitions
        for definition in (*definitions.by_name.values(), *definitions.actions.values()):
            for summoned in filter(None, (effect.summon for effect in effects_of(definition))):
                for name in (summoned, _ANYONE):
                    self._run.names.setdefault(fold(name), name)
        for step in script:
            if isinstance(command := step.command, AddFighter):
                template = self._tree.child("templates").child(fold(command.like))
                team = command.team or self._likeness.resolve(template).get("team")
                team = team or command.name or command.like
                self._run.teams.setdefault(fold(team), team)
                for name in [command.name] if command.name else [command.like, _ANYONE]:
                    self._run.names.setdefault(fold(name), name)

    def _check_script_names(self, groups: list[FighterGroup]) -> None:
        """Playing the script would stop at its first bad name. This finds them all."""
        sheets = {fold(name): group.sheet for group in groups for name in group.names}
        steps = self._tree.child("script").items
        replaced = any(step.get("do") in (AddFighter.kind, Amend.kind) for step in steps)
        for step in steps:
            for key in ("who", "target") if step.get("do") != Narrate.kind else ():
                for name in filter(lambda node: node.value, step.child(key).items):
                    if not (key == "target" and step.get("do") == Act.kind and parse_label(name.value)):
                        self._known(name, name.value, self._run.names, "fighter")
            who, using = step.get("who"), step.get("with")
            if step.get("do") == Act.kind and using:
                Known(kind="actions").build(step.at("with"), self._context)
            if step.get("do") in (Act.kind, Apply.kind, Remove.kind):
                continue
            sheet = sheets.get(fold(who)) if isinstance(who, str) else None
            usable = sheet_checks.usable(self._game, sheet) if sheet and using and not replaced else ()
            if usable and not match(using, usable):
                fault = f"{who} has nothing called {quoted(using)}{hint(using, usable)}"
                self._report.error(step.at("with"), fault)

    def _ask_game(self, node: Node, sheet: Any) -> None:
        if self._run.checked:
            for keys, message in sheet_checks.faults(self._game, sheet, self._rules):
                self._report.error(node.at(*keys), message)

    def _board(self, groups: list[FighterGroup]) -> Board | None:
        node = self._tree.child("map")
        if "map" in self._raw.entries and "map" not in self._tree.entries:
            return None
        areas = (item for entry in self._tree.child("victory") for item in entry.child("reach").items)
        goals = [corners(item)[1] for item in areas]
        tasks = [cell for group in groups for _, cell in _other_cells(group.node)]
        rows = rows_of(node, [*roster.named_cells(groups), *goals, *tasks], len(self._run.names))
        if not rows:
            return None
        definitions = self._mechanics.definitions
        own = grounds_in(self._raw) if self._report.problems else grounds_of(definitions.terrain.values())
        board = Board(Grid(node.get("grid", Grid.SQUARE)), rows, self._rules.diagonals, own)
        for group in groups:
            for place, cell in _other_cells(group.node):
                if fault := roster.cell_fault(board, cell, standing=False):
                    self._report.error(place, fault)
        return board

    def _known(self, node: Node, name: str, known: dict[str, str], kind: str) -> str:
        if fold(name) not in known and _ANYONE not in known and known:
            self._report.error(node, f"there is no {kind} called {quoted(name)}{hint(name, known.values())}")
        return known.get(fold(name), name)

    def _team(self, node: Node, name: str) -> str:
        return self._known(node, name, self._run.teams, "team")

    def _victory(self, board: Board | None, groups: list[FighterGroup]) -> Iterator[tuple[str, Objective]]:
        named = [*self._tree.child("script").items, *(part for group in groups for part in group.node)]
        tests = [part.get("name") for part in named if isinstance(part.get("name"), str)]
        for entry in self._tree.child("victory"):
            objective: Objective = record_of(Objective).build(entry, self._context)
            if objective.down:
                down = self._known(entry.at("down"), objective.down, self._run.names, "fighter")
                objective = evolve(objective, down=down)
            if objective.complete and tests and not match(objective.complete, tests):
                doubt = f"no test is called {quoted(objective.complete)}{hint(objective.complete, tests)}"
                self._report.warn(entry.at("complete"), doubt)
            for item in entry.child("reach").items:
                first, last = corners(item)
                if board and (fault := roster.cell_fault(board, last, standing=first == last)):
                    self._report.error(item, f"nobody can reach this: {fault}")
            yield self._team(entry, entry.name), objective

    def _following(self, party: str) -> Scenario | None:
        node = self._tree.child("next")
        if not isinstance(node.value, dict):
            return None
        if node.get("game") or not is_for(self._game, node, self._report):
            self._report.error(node.at("ruleset"), f"every fight of a run must be {self._game.name}")
            return None
        return Assembly(node, self._run).scenario(f"Fight {len(self._run.places) + 1}", party)

    def _expect(self) -> dict[str, Any]:
        """Read after the fights that follow, since an outcome is that of the whole run."""
        node = self._tree.child("expect")
        expect: dict[str, Any] = node.plain() or {}
        context = evolve(self._context, known=self._run.known[-1])
        if expect.get("winner"):
            expect["winner"] = self._team(node.at("winner"), expect["winner"])
        if "win_rate" in expect:
            expect["win_rate"] = {self._team(rate, rate.name): rate.plain() for rate in node.at("win_rate")}
        if "fighters" in expect:
            expect["fighters"] = {}
            for entry in node.at("fighters"):
                fields = entry.plain()
                if "team" in fields:
                    fields["team"] = self._team(entry.at("team"), fields["team"])
                for kind in fields.keys() & {"conditions", "numbers"}:
                    spelt = Known(kind=kind)
                    fields[kind] = {spelt.build(e.holding(e.name), context): e.value for e in entry.at(kind)}
                expect["fighters"][self._known(entry, entry.name, self._run.names, "fighter")] = fields
        return expect

    def _document(self, name: str, following: Scenario | None) -> dict[str, Any]:
        keys = self._tree.without("next", "include").plain() | {
            "fistful": FORMAT,
            "name": name,
            "ruleset": self._game.name,
            "rules": record_of(self._game.rules_type).write(self._rules, defaults=True),
            "game": json.loads(self._game.text),
        }
        for key in {"traits", "formulas"} - self._tree.child("rules").entries.keys():
            del keys["rules"][key]
        if following:
            keys["next"] = {key: value for key, value in following.document.items() if key != "game"}
        return {key: keys[key] for key in self._layout.fields if key in keys}


def _other_cells(sheet: Node) -> Iterator[tuple[Node, Cell]]:
    """The cells that a game's own keys name, such as where a task is done."""
    for entry in sheet.without("at"):
        for inner in (entry, *entry):
            if isinstance(inner.value, tuple):
                yield inner, inner.value

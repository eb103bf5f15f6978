"""From one joined tree to a `Scenario`: every name resolved and every cross-reference checked."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attrs import evolve, field

from fistful.sim.grid import Board, Grid, parse_label
from fistful.sim.mechanics.in_play import effects_of
from fistful.sim.model.commands import Act, AddFighter, Amend, Apply, Narrate, Remove
from fistful.sim.model.scenario import Scenario, ScriptStep
from fistful.sim.model.sheet import Rules, Sheet, StartingCondition
from fistful.sim.rules import sheet_checks
from fistful.sim.rules.game import Game
from fistful.sim.scenario import overrides, roster, shapes
from fistful.sim.scenario.layout import FORMAT, camp_seconds, is_for, layout_of, sheet_of
from fistful.sim.scenario.maps import Map, rows_of
from fistful.sim.scenario.measures import MeasureNames, measure_formula
from fistful.sim.scenario.mechanics import Mechanics, grounds_in
from fistful.sim.scenario.nodes import Misfit, Node, Report, quoted
from fistful.sim.scenario.roster import FighterGroup, Inheritance, Placer
from fistful.sim.scenario.scalars import ANYONE, FIGHTER, Context, Known, corners
from fistful.sim.util.classes import define
from fistful.sim.util.words import fold, hint, match

NOBODY = "'fighters' has nobody in it; add one, such as 'ann: {}'"
NO_FIGHTERS = "there are no 'fighters' here; a file without them is a library, for other files to include"


@define
class Run:
    """A scenario and the fights that follow it, while they are assembled."""

    tree: Node
    game: Game
    report: Report
    title: str = ""
    """The name of a first fight that gives none."""
    checked: bool = True
    """Whether to ask the game for the faults in each sheet."""
    widen: Callable[[Scenario, str], Scenario] | None = None
    fights: "list[Assembly]" = field(factory=list)
    """Those that have been begun. Even a faulty one may have its board and its fighters."""
    teams: dict[str, str] = field(factory=dict)
    names: dict[str, str] = field(factory=dict)
    """Teams and fighters so far, each as first typed, by folded name."""
    veterans: dict[str, Node] = field(factory=dict)
    sheets: list[Sheet] = field(factory=list)
    """Those of the fighters and templates so far, whose skills and gear a formula may name."""

    def scenario(self) -> Scenario:
        return Assembly(self.tree, self).scenario(self.title) or self.report.stop()

    def check_library(self) -> None:
        """With no fighter to carry them, a library's faults show in its templates."""
        Assembly(self.tree, self).check_sheets([])
        self.report.finish()


class Assembly:
    """Makes one fight, and through another of these the fight that follows."""

    def __init__(self, tree: Node, run: Run) -> None:
        run.fights.append(self)
        self._run, self._report, self._game = run, run.report, run.game
        self._layout, self._raw = layout_of(run.game), tree
        self._tree = tree.holding(self._layout.read(tree.holding(tree.without("map").value, ""), run.report))
        self._grounds = grounds_in(self._tree)
        if "map" in tree.entries and (ground := Map(self._grounds).clean(tree.child("map"), run.report)):
            self._tree = self._tree.having(ground.holding(ground.value, "map"))
        self._mechanics = Mechanics(self._tree, run.game, run.report)
        self._context = Context(run.report, known=self._mechanics.known)
        self._library = {section: self._built(section, {}) for section in run.game.libraries}
        self._context = evolve(self._context, library=roster.gear_by_name(run.game, self._library))
        self._inheritance = Inheritance(self._tree, run.report, run.veterans)
        self._rules: Rules = self._built("rules", run.game.rules_type())
        shape, nodes = sheet_of(run.game), self._resolved("templates")
        self._templates = [FighterGroup(node, shape.build(node, self._context, at=None)) for node in nodes]
        self.groups: list[FighterGroup] = []
        self.board: Board | None = None

    def _built(self, key: str, default: Any) -> Any:
        entry = self._tree.entries.get(key)
        return default if entry is None else self._layout.fields[key].shape.build(entry, self._context)

    def _resolved(self, section: str) -> Iterator[Node]:
        """Each sheet's keys, with those that it takes from `like` and from the top level."""
        tactic = self._tree.entries.get("tactic")
        for node in map(self._inheritance.resolve, self._tree.child(section)):
            yield node.having(tactic) if tactic and "tactic" not in node.entries else node

    def check_sheets(self, groups: list[FighterGroup]) -> None:
        """Read the mechanics, settle every sheet by them, and check these groups or else the templates."""
        everyone = (*self._templates, *groups)
        for each in everyone:
            each.sheet = roster.with_redefined_gear(each.sheet, self._game, self._library)
            self._run.sheets.append(each.sheet)
        self._mechanics.read(self._context, self._rules, self._run.sheets)
        for each in everyone:
            each.sheet = self._mechanics.settled(each.node, each.sheet, self._rules)
        played = [group for group in groups if group.names] if groups else self._templates
        for each in played if self._run.checked else ():
            for keys, message in sheet_checks.faults(self._game, each.sheet, self._rules):
                self._report.error(each.node.at(*keys), message)

    def scenario(self, name: str, party: str = "") -> Scenario | None:
        """None if anything is wrong; the report says what. `party` is that of the fight before."""
        tree, run, report = self._tree, self._run, self._report
        for key in ("include", "next"):
            if self._raw.get(key) and not isinstance(self._raw.get(key), dict):
                fault = f"'{key}' cannot name a file here; give its contents in place"
                report.error(self._raw.at(key), fault)
        groups = roster.groups_of(self._resolved("fighters"), sheet_of(self._game), self._context, run.teams)
        self.groups = [group for group in groups if group.names]
        if not self.groups and not (self._raw.get("fighters") and report.problems):
            report.error(self._raw.at("fighters"), NOBODY if "fighters" in self._raw.entries else NO_FIGHTERS)
        self.check_sheets(groups)
        script: tuple[ScriptStep, ...] = self._built("script", ())
        self._learn_names(script)
        if run.checked:
            self._check_script_names()
        self._lay_out(party)
        self._check_victory()
        victory = self._built("victory", {})
        party = self._built("party", "") or roster.party_of(self.groups, party)
        run.veterans.update(roster.veterans_of(self.groups, party))
        name = tree.get("name") or name
        following = self._following(party)
        self._context = run.fights[-1]._context  # an outcome is that of the whole run
        expect = self._built("expect", {})
        if report.problems or self.board is None:
            return None
        as_given = tree.only("description", "seed", "seeds", "max_rounds", "after_script")
        scenario = Scenario(
            **self._layout.build(as_given, self._context),
            name=name,
            ruleset=self._game.name,
            game=self._game,
            rules=self._rules,
            board=self.board,
            fighters=tuple(sheet for group in self.groups for sheet in group.sheets),
            templates={each.node.name: each.sheet for each in self._templates},
            library=self._library,
            mechanics=self._mechanics.definitions,
            amend=overrides.amended,
            widen=run.widen,
            victory=victory,
            script=script,
            next=following,
            party=party,
            camp=camp_seconds(tree.get("camp", "none")),
            expect=expect,
            document=self._document(name, following),
            files=tuple(report.files),
        )
        for entry in tree.child("expect").child("measures"):
            with report.blaming(entry):
                MeasureNames.of([scenario]).check(measure_formula(entry.name))
        if tree.get("state"):
            with report.blaming(tree.child("state")):
                scenario = self._under_way(scenario)
        return None if report.problems else scenario

    def _under_way(self, scenario: Scenario) -> Scenario:
        from fistful.sim.scenario.saved_state import check_fit, read_state  # it is slow to import

        if self is not self._run.fights[0]:
            raise Misfit("a saved position cannot follow another fight; delete its 'state'")
        saved = read_state(self._tree.get("state"), self._game)
        scenario = evolve(scenario, saved=saved)
        if self._run.checked:
            check_fit(scenario, saved)
        return scenario

    def _learn_names(self, script: Iterable[ScriptStep]) -> None:
        """Those of the run's teams and fighters so far, with whoever may be added or summoned."""
        run, known = self._run, self._mechanics.known
        for group in self.groups:  # one from an earlier fight keeps the spelling that the engine knows it by
            group.names = [run.names.setdefault(fold(name), name) for name in group.names]
        added: list[str] = [] if run.names else [ANYONE]
        for definition in self._mechanics.definitions.everything:
            for summoned in filter(None, (effect.summon for effect in effects_of(definition))):
                added += summoned, ANYONE
        for step in script:
            if isinstance(command := step.command, AddFighter):
                template = self._tree.child("templates").child(fold(command.like))
                team = command.team or self._inheritance.resolve(template).get("team")
                team = team or command.name or command.like
                run.teams.setdefault(fold(team), team)
                added += [command.name] if command.name else [command.like, ANYONE]
        for name in added:
            run.names.setdefault(fold(name), name)
        known.learn("fighters", run.names.values())
        known.learn("teams", run.teams.values() or [ANYONE])
        for group in self.groups:
            if group.sheet.conditions:
                group.sheet = evolve(group.sheet, conditions=tuple(self._with_sources(group)))

    def _with_sources(self, group: FighterGroup) -> Iterator[str | StartingCondition]:
        """Whoever applied a condition that it starts with is named as that fighter is."""
        for number, each in enumerate(group.sheet.conditions):
            if isinstance(each, StartingCondition) and each.source is not None:
                source = group.node.at("conditions", number, "source")
                each = evolve(each, source=FIGHTER.build(source, self._context) or None)
            yield each

    def _check_script_names(self) -> None:
        """Playing the script would stop at its first bad name. This finds them all."""
        sheets = {fold(name): group.sheet for group in self.groups for name in group.names}
        steps = self._tree.child("script").items
        replaced = any(step.get("do") in (AddFighter.kind, Amend.kind) for step in steps)
        for step in steps:
            for key in ("who", "target") if step.get("do") != Narrate.kind else ():
                for name in filter(lambda node: node.value, step.child(key).items):
                    if not (key == "target" and step.get("do") == Act.kind and parse_label(name.value)):
                        FIGHTER.build(name, self._context)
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

    def _lay_out(self, party: str) -> None:
        """Make the board, unless the map is faulty, and give each fighter its cell."""
        node = self._tree.child("map")
        if "map" in self._raw.entries and "map" not in self._tree.entries:
            return
        starts = [item for group in self.groups for item in group.node.child("at").items]
        goals = [item for entry in self._tree.child("victory") for item in entry.child("reach").items]
        keys = (entry for group in self.groups for entry in group.node.without("at"))  # such as `task`
        tasks = [item for entry in keys for item in (entry, *entry) if isinstance(item.value, tuple)]
        rows = rows_of(node, [corners(item)[1] for item in (*starts, *goals, *tasks)], len(self._run.names))
        if not rows:
            return
        self.board = Board(Grid(node.get("grid", Grid.SQUARE)), rows, self._rules.diagonals, self._grounds)
        for item in tasks:
            if fault := roster.cell_fault(self.board, item.value, standing=False):
                self._report.error(item, fault)
        Placer(self.board, self.groups, self._report).place(party)
        for item in goals:
            first, last = corners(item)
            if fault := roster.cell_fault(self.board, last, standing=first == last):
                self._report.error(item, f"nobody can reach this: {fault}")

    def _check_victory(self) -> None:
        named = [*self._tree.child("script").items, *(part for group in self.groups for part in group.node)]
        tests = [part.get("name") for part in named if isinstance(part.get("name"), str)]
        for entry in self._tree.child("victory"):
            test = entry.get("complete")
            if test and tests and not match(test, tests):
                doubt = f"no test is called {quoted(test)}{hint(test, tests)}"
                self._report.warn(entry.at("complete"), doubt)

    def _following(self, party: str) -> Scenario | None:
        node = self._tree.child("next")
        if not isinstance(node.value, dict):
            return None
        if node.get("game") or not is_for(self._game, node, self._report):
            self._report.error(node.at("ruleset"), f"every fight of a run must be {self._game.name}")
            return None
        title = f"Fight {len(self._run.fights) + 1}"
        return Assembly(node, self._run).scenario(title, party)

    def _document(self, name: str, following: Scenario | None) -> dict[str, Any]:
        keys = self._tree.without("next", "include", "game").plain() | {
            "fistful": FORMAT,
            "name": name,
            "ruleset": self._game.name,
            "rules": shapes.plain_keys(self._rules, defaults=True),
            "game": json.loads(self._game.text),
        }
        for key in {"traits", "formulas"} - self._tree.child("rules").entries.keys():
            del keys["rules"][key]
        if following:
            keys["next"] = {key: value for key, value in following.document.items() if key != "game"}
        return {key: keys[key] for key in self._layout.fields if key in keys}

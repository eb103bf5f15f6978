"""Every key of a scenario file, for one game. The loader and the JSON Schema both read this."""

import re
from functools import cache
from pathlib import Path

from fistful.sim.games import DEFAULT
from fistful.sim.model.scenario import AfterScript, Objective
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import Ending, Status
from fistful.sim.rules.game import Game
from fistful.sim.scenario import bundled, games, mechanics, scalars
from fistful.sim.scenario.maps import Map
from fistful.sim.scenario.measures import ChanceRange, Expected
from fistful.sim.scenario.nodes import Misfit, Node, Report
from fistful.sim.scenario.scalars import FIGHTER, TEAM, Cells, Choice, Known, Name, Shape, Text, Whole
from fistful.sim.scenario.script import StepShape
from fistful.sim.scenario.shapes import Field, Fields, ListOf, Maybe, Named, RecordShape, record_of
from fistful.sim.util import durations, limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold

FORMAT = 1

_SEED = Whole(-(2**64), 2**64)
_AMOUNT = Whole(0, 10**9)
_VERSION = Whole(1, FORMAT)
_TEAM_OR_BLANK = Known(kind="teams", may_be_blank=True)


class Seeds(Shape):
    """Seeds and ranges of them. A clean range is text."""

    def read(self, node: Node, report: Report) -> list[Node]:
        clean = [item.holding(self._one(item, report)) for item in node.items]
        if sum(span.stop - span.start for span in map(self._span, clean)) > limits.SEEDS:
            raise Misfit(f"'{node.name}' is past the limit of {limits.SEEDS:,} seeds")
        return clean

    def _one(self, node: Node, report: Report) -> int | str:
        if not (isinstance(node.value, str) and ".." in node.value):
            return _SEED.read(node, report)
        low, high = (_SEED.read(node.holding(end), report) for end in node.value.split("..", 1))
        if low > high:
            raise scalars.misfit(node, "a range from low to high, such as 1..50")
        return f"{low}..{high}"

    def _span(self, clean: Node) -> range:
        low, _, high = str(clean.value).partition("..")
        return range(int(low), int(high or low) + 1)

    def build(self, node: Node, context: object) -> tuple[int, ...]:
        return tuple(dict.fromkeys(seed for item in node.items for seed in self._span(item)))


@frozen
class Apart(Shape):
    """A following scenario, or a game, which the loader reads by itself."""

    definition: str
    """Its name in the JSON Schema."""


class _SavedText(Text):
    """Text of any length."""

    def read(self, node: Node, report: Report) -> str:
        return "" if node.value is None else scalars.words(node, "the text that saving a position writes")


def camp_seconds(text: str) -> int:
    return 0 if re.fullmatch(r"(?i)none|0 *[a-z]*", text) else durations.parse_duration(text)


def _expect(game: Game) -> Fields:
    stacks, values = (Named(_AMOUNT, Known(kind=kind)) for kind in ("conditions", "numbers"))
    left = {fold(name): Field(_AMOUNT, f"What is left of {name}.") for name in game.file.tracks}
    fighter = {
        "team": Field(TEAM, "Its team."),
        "status": Field(Choice(Status), "Its condition."),
        "at": Field(Maybe(scalars.OneCell()), "Its cell, or null if it is off the map."),
        "hp": Field(_AMOUNT, "Its full HP."),
        "hp_left": Field(_AMOUNT, "The HP it has left."),
        **{name: Field(_AMOUNT, f"Its {name} at the end.") for name in game.outcome_fields},
        "conditions": Field(stacks, "The stacks of each of these conditions; 0 for none. {}: it has none."),
        "numbers": Field(values, "Where these own numbers stand."),
        "tracks": Field(Fields(left), "What is left of each track."),
    }
    return Fields(
        winner=Field(Maybe(_TEAM_OR_BLANK), "The team that wins, or null."),
        ended=Field(Maybe(Choice(Ending)), "How the fight ends, or null if it does not."),
        rounds=Field(_AMOUNT, "The rounds it lasts."),
        steps=Field(_AMOUNT, "The steps in its log."),
        seed=Field(_SEED, "Its seed."),
        fighters=Field(Named(Fields(fighter), FIGHTER), "How each fighter ends."),
        win_rate=Field(Named(ChanceRange(), TEAM), "For each team, the range of its share of wins."),
        measures=Field(Expected(), "For each measure of the party, the range that its mean is in."),
        fights=Field(Whole(1, limits.EXPECTED_FIGHTS), "The fights played for the two above."),
    )


class _Sheet(RecordShape):
    def unknown(self, entry: Node, parent: Node) -> str:
        message = super().unknown(entry, parent)
        for name in bundled.bundled_games():
            if fold(entry.name) in keys_of(games.game_named(name).sheet_type):
                return f"{message.rpartition(';')[0]}; it belongs to 'ruleset: {name}'"
        return message


@cache
def sheet_of(game: Game) -> RecordShape:
    """A fighter or a template: the game's sheet, and the keys that make several from one."""
    return _Sheet(
        game.sheet_type,
        like=Field(Name(), "A template, or another fighter, whose keys it starts from."),
        description=Field(Text(), "What it is, for people."),
        rating=Field(Whole(), "How strong it is, for people. It changes nothing in a fight."),
        count=Field(Maybe(Whole(0, limits.FIGHTERS)), "Makes this many, numbered from 1."),
        at=Field(Cells(), "Its cell: A2 or [column, row]. With `count`, a list of cells or an area, E2:H3."),
    )


@cache
def layout_of(game: Game) -> Fields:
    gear = {section: Named(record_of(kind)) for section, kind in game.libraries.items()}
    libraries = {key: Field(shape, f"The {key} that sheets may name.") for key, shape in gear.items()}
    following = Apart(game.name if game.name in bundled.bundled_games() else "own")
    down = Field(Maybe(Known(kind="fighters", may_be_blank=True)), keys_of(Objective)["down"][1].help)
    return Fields(
        fistful=Field(_VERSION, "The version of the file format.", default=FORMAT),
        name=Field(Name(), "Its title. Left out: the file's name."),
        description=Field(Text(), "What it is about."),
        ruleset=Field(Name(), "The game: a bundled one, or a file beside this.", default=DEFAULT),
        seed=Field(Maybe(_SEED), "Fixes the dice. Left out: a fresh seed each time."),
        seeds=Field(Seeds(), "The seeds that tests play it with: a list, or a range such as 1..50."),
        max_rounds=Field(Whole(1, limits.ROUNDS), "The fight is a draw after this round.", default=100),
        rules=Field(record_of(game.rules_type), "House rules."),
        include=Field(ListOf(Text()), "Files whose gear, templates and mechanics it uses."),
        tactic=Field(Choice(Tactic), "That of each fighter that names none.", default=Tactic.PLANNER),
        map=Field(Map(), "The ground. Left out: open, 12 by 8."),
        **mechanics.KEYS,
        **libraries,
        templates=Field(Named(sheet_of(game)), "Sheets that fighters can be `like`."),
        fighters=Field(Named(sheet_of(game)), "Who fights. A file without this key is a library."),
        victory=Field(Named(RecordShape(Objective, down=down), TEAM), "For each team, other ways to win."),
        script=Field(ListOf(StepShape(game)), "Steps that fix the opening, or the whole fight."),
        after_script=Field(Maybe(Choice(AfterScript)), "Whether play goes on when the script ends."),
        party=Field(_TEAM_OR_BLANK, "The team that goes on to `next`."),
        camp=Field(Maybe(Text(camp_seconds)), "How long bots rest before `next`, such as 6 hours."),
        next=Field(following, "The fight that follows: a file, or a scenario in place."),
        expect=Field(_expect(game), "What `pytest --scenarios` checks of the outcome."),
        game=Field(Apart("game"), "The whole game in place of its file, as a log holds it."),
        state=Field(_SavedText(), "In a saved position: the round, the turn, and all that is under way."),
    )


def check_format(tree: Node, report: Report) -> None:
    """Nothing can be read of a file that is no mapping, or is in a newer format."""
    if not isinstance(tree.value, dict):
        found = "this is empty" if tree.value is None else "this is not a mapping of keys"
        report.stop(tree.origin.problem(tree.line, f"{found}; a scenario needs 'fighters:' at the least"))
    if (version := scalars.whole(tree.get("fistful")) or 0) > FORMAT:
        newer = f"this is scenario format {version}, and this Fistful reads format {FORMAT}; upgrade it"
        report.stop(tree.at("fistful").problem(newer))


def is_for(game: Game, tree: Node, report: Report) -> bool:
    """Whether a file names this game, or none. A game's file may be named from any folder."""
    check_format(tree, report)
    return Path(games.ruleset_in(tree, report) or game.name).name == Path(game.name).name


def shared_sections(game: Game) -> tuple[str, ...]:
    """What a scenario takes from its includes, and from the fight before it."""
    return ("rules", *mechanics.KEYS, *game.libraries, "templates")

"""`--set PATH+=ITEM` and `PATH-=ITEM`: a list with items added or taken out, and the rest kept."""

from collections.abc import Sequence

from fistful.sim.scenario.nodes import Node, Report
from fistful.sim.scenario.roster import Likeness
from fistful.sim.scenario.scalars import Misfit, whole
from fistful.sim.util import limits
from fistful.sim.util.words import fold

ADD, REMOVE = "+", "-"


def name_of(item: Node) -> str:
    """A definition written in place goes by its name."""
    return str(item.get("name", item.plain()))


def edited(now: Node, sign: str, given: Node) -> Node:
    """Adding an item that is there already replaces it. Raises `Misfit`."""
    if not isinstance(now.value, list) and isinstance(given.value, str) and whole(given.value) is not None:
        raise Misfit(f"{sign}= is for the items of a list; to change a number, write PATH=VALUE")
    if not given.items:
        raise Misfit(f"name an item after {sign}=, as in fighters.troll.traits{sign}=tough")
    named = {fold(name_of(item)): item for item in given.items}
    there = {fold(name_of(item)) for item in now.items}
    if sign == REMOVE:
        return given.holding([item for item in now.items if fold(name_of(item)) not in named])
    items = [named.get(fold(name_of(item)), item) for item in now.items]
    return given.holding(items + [item for name, item in named.items() if name not in there])


def whole_sheet(entry: Node, fights: Sequence[Node]) -> Node:
    """An entry of the last of these fights, with all that `like` or the party's earlier sheets lend it."""
    veterans: dict[str, Node] = {}
    party = ""
    for fight in fights[:-1]:
        likeness = Likeness(fight, Report(), veterans)
        sheets = [likeness.resolve(each) for each in fight.child("fighters")]
        humans = [sheet for sheet in sheets if fold(str(sheet.get("control"))) == "human"]
        party = fold(str(fight.get("party", ""))) or party or next(map(_team, (*humans, *sheets)), "")
        ours = (sheet.having(sheet.holding(party, "team")) for sheet in sheets if _team(sheet) == party)
        for sheet in list(ours):
            members = (f"{sheet.name}-{n}" for n in range(1, _count(sheet) + 1))
            veterans |= dict.fromkeys(map(fold, (sheet.name, *members)), sheet)
    return Likeness(fights[-1], Report(), veterans).resolve(entry)


def _team(sheet: Node) -> str:
    return fold(str(sheet.get("team", sheet.name)))


def _count(sheet: Node) -> int:
    return min(whole(str(sheet.get("count", 0))) or 0, limits.FIGHTERS)

"""What a scenario can draw on: the creatures, gear and mechanics of its own files and of the bundled ones."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from fistful.sim.games import DEFAULT
from fistful.sim.model.commands import Include
from fistful.sim.rules.game import Game
from fistful.sim.scenario import bundled, includes, layout, load
from fistful.sim.scenario.games import is_game_text, ruleset_in
from fistful.sim.scenario.nodes import Node, Report
from fistful.sim.scenario.roster import Inheritance
from fistful.sim.scenario.text import read_text
from fistful.sim.util.words import fold

TEMPLATES = "templates"
_NOTES = ("description", "rating")


@frozen
class Listing:
    """One named definition."""

    section: str
    name: str
    keys: Mapping[str, Any] = {}
    """As JSON data. A template has those that it takes through `like` too."""
    file: str = ""
    include: str = ""
    """The bundled file that a scenario must include before it can use this."""

    @property
    def description(self) -> str:
        return str(self.keys.get("description") or "")

    @property
    def rating(self) -> int | None:
        return self.keys.get("rating")

    @property
    def facts(self) -> list[tuple[str, str]]:
        return [(key, format_data(value)) for key, value in self.keys.items() if key not in (*_NOTES, "like")]

    @property
    def summary(self) -> str:
        keys = {key: value for key, value in self.keys.items() if key not in _NOTES}
        return self.description or format_data(keys)


def format_data(value: Any) -> str:
    """JSON data on one line, with little punctuation."""
    if isinstance(value, dict):
        return ", ".join(
            f"{key} ({format_data(item)})" if _has_parts(item) else f"{key} {format_data(item)}"
            for key, item in value.items()
        )
    if isinstance(value, list | tuple):
        return ("; " if any(map(_has_parts, value)) else ", ").join(map(format_data, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def _has_parts(value: Any) -> bool:
    if isinstance(value, list):
        return len(value) > 1 or any(map(_has_parts, value))
    return isinstance(value, dict)


def listings_in(tree: Node, game: Game) -> list[Listing]:
    """The definitions in a joined tree, creatures first. A key that has a fault is left out."""
    report = Report()
    sections = [key for key in dict.fromkeys((TEMPLATES, *layout.shared_sections(game))) if key != "rules"]
    kept = tree.holding(tree.only(*sections).value, "")
    clean = kept.holding(layout.layout_of(game).read(kept, report))
    inheritance, found = Inheritance(clean, report), []
    for section in sections:
        for entry in clean.child(section):
            if isinstance(entry.value, dict):
                whole = inheritance.resolve(entry).without(*_NOTES) if section == TEMPLATES else entry
                keys = whole.plain() | entry.only(*_NOTES).plain()
                found.append(Listing(section, entry.name, keys, entry.origin.name))
    return found


@cache
def bundled_listings(game: Game) -> tuple[Listing, ...]:
    found: list[Listing] = []
    for file in bundled.bundled_libraries().values():
        tree = includes.joined(read_text(file), file, Report())
        listings = listings_in(tree, game) if (ruleset_in(tree, Report()) or DEFAULT) == game.name else []
        found += (evolve(each, include=file.name) for each in listings if each.file == str(file))
    return tuple(found)


def catalogue_of(tree: Node, game: Game) -> list[Listing]:
    """What a scenario has, and then what it could have by including a bundled library."""
    own = listings_in(tree, game)
    taken = {(each.section, fold(each.name)) for each in own}
    return [*own, *(each for each in bundled_listings(game) if (each.section, fold(each.name)) not in taken)]


def remoteness(listing: Listing, query: str) -> tuple[bool, ...]:
    """How far a name is from a query. It may equal it, start with it, hold it or lack it."""
    name, wanted = fold(listing.name), fold(query)
    return name != wanted, not name.startswith(wanted), wanted not in name


def search(listings: Iterable[Listing], query: str) -> list[Listing]:
    """Those with every word in their name or at the start of a word of theirs. The best names come first."""
    words = [fold(word) for word in query.split()]

    def matches(each: Listing) -> bool:
        text = fold(f"- {each.section} {each.description} {format_data(dict(each.facts))}".replace("(", " "))
        return all(word in fold(each.name) or f"_{word}" in text for word in words)

    return sorted(filter(matches, listings), key=lambda each: remoteness(each, query))


def _game_listings(game: Game, file: Path) -> Iterator[Listing]:
    """What stands by itself comes first, under `game`. A step is named by its place, as in `--set`."""
    sections: dict[str, dict[str, Any]] = {"game": {}}
    for key, value in json.loads(game.text).items():
        if key in ("attack", "test", "opposed"):
            sections[key] = {str(number): step for number, step in enumerate(value)}
        elif isinstance(getattr(game.file, key), dict):
            sections[key] = value
        else:
            sections["game"][key] = value
    for section, entries in sections.items():
        for name, keys in entries.items():
            yield Listing(section, name, keys if isinstance(keys, dict) else {"is": keys}, str(file))


def library_in(source: str | Path, overrides: tuple[str, ...] = ()) -> tuple[Path, list[Listing]] | None:
    """A library's file and all that including it gives, or the same for a game. None for a scenario."""
    lent = not Path(source).exists() and bundled.bundled_libraries().get(str(source).removesuffix(".yaml"))
    file = lent or bundled.locate(source)  # by the name that `include` knows it by
    text = read_text(file)
    if is_game_text(text):
        return file, list(_game_listings(load.load_game_text(text, file, overrides), file))
    run = load.open_run(text, file, overrides, Report(library=True))
    if "fighters" in run.tree.entries:
        return None
    run.check_library()
    return file, listings_in(run.tree, run.game)


@cache
def bundled_include(game: Game, kind: str) -> Include | None:
    """The step that brings in a game's `bestiary` or `mechanics`, if it has one."""
    file = bundled.library_for(game.name, kind)
    if file is None:
        return None
    keys = includes.joined(read_text(file), file, Report()).plain()
    definitions = {key: keys[key] for key in layout.shared_sections(game) if key in keys}
    return Include(file.name, json.dumps(definitions, ensure_ascii=False, separators=(",", ":")))

"""What the words of a fight mean: the game's own, the designer's, the house rules and the keys of a sheet."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from attrs import has
from ruamel.yaml import YAML

from fistful.sim.mechanics.formula_words import format_amount
from fistful.sim.mechanics.game_file import Refill, WhenFull
from fistful.sim.model.state import State
from fistful.sim.rules.game import Game
from fistful.sim.story.sheets import explained
from fistful.sim.util.keys import dials_of, keys_of
from fistful.sim.util.words import listed


@cache
def _written() -> dict[str, str]:
    return dict(YAML(typ="safe").load(files(__package__).joinpath("glossary.yaml").read_text("utf-8")))


def _game_terms(game: Game) -> Iterator[tuple[str, str]]:
    """Those that its file explains, then what can be said of its tracks, resources, values and choices."""
    file = game.file
    yield from file.glossary.items()
    for name, track in file.tracks.items() if game.other_tracks else ():
        full = f" A fighter is {track.when_full} when it is full." * (track.when_full is not WhenFull.NOTHING)
        yield name, f"A track of damage. Its size is {format_amount(track.size)}.{full}"
    for name, resource in file.resources.items():
        when = resource.refills
        back = "It does not come back." if when is Refill.NEVER else f"It is full again each {when}."
        yield name, f"Something to spend. A fresh fighter has {format_amount(resource.size)}. {back}"
    for name, formula in file.values.items():
        yield name.replace("_", " "), f"It is {format_amount(formula)}."
    for step in game.choices.values():
        options = f": {listed(step.keys.options, 'or')}" * bool(step.keys.options)
        yield step.title, f"A choice that the {step.keys.by} makes in an attack{options}."


def _definitions(state: State) -> Iterator[tuple[str, str]]:
    own = state.mechanics
    for definition in own.everything:
        lead = f"{' '.join(definition.description.split())}\nThe rule: " * bool(definition.description)
        yield definition.name, lead + explained(state, definition)
    for name, default in own.numbers.items():
        yield name, f"A number of this scenario's own. It is {default} unless a sheet sets it."


def _setting(value: Any, settings: Sequence[str]) -> str:
    if value is None or isinstance(value, bool):
        return f"It is {'on' if value else 'off'} in this fight."
    if not isinstance(value, str):
        return f"It is {value} in this fight."
    place = dict(zip(settings, ("the first setting,", "the second setting,"), strict=False))
    return f'This fight has {place.get(value, "the setting")} "{value.replace("_", " ")}".'


def _house_rules(state: State) -> Iterator[tuple[str, str]]:
    for key, (attribute, note) in dials_of(state.game.rules_type).items():
        known = type(state.rules) is state.game.rules_type  # a team's view is not told the rules
        now = f" {_setting(getattr(state.rules, attribute.name), note.words)}" if known else ""
        yield f"rules.{key}", f"{note.help}{now}"


def _sheet_keys(record: Any) -> Iterator[tuple[str, str]]:
    """The numbers on a sheet or on its gear."""
    for key, (attribute, note) in keys_of(type(record)).items():
        value = getattr(record, attribute.name)
        if type(value) is int:
            yield key.replace("_", " "), note.help
        elif key == "attributes" or note.refers:
            for item in value if isinstance(value, tuple) else [value]:
                yield from _sheet_keys(item) if has(type(item)) else ()


def glossary(state: State) -> dict[str, str]:
    """Each term and its meaning. Where two have one name, the designer's stands, and then the game's."""
    sheets = (term for fighter in state.fighters.values() for term in _sheet_keys(fighter.sheet))
    found: dict[str, tuple[str, str]] = {}
    for source in (_definitions(state), _game_terms(state.game), _written().items(), sheets):
        for term, meaning in source:
            found.setdefault(term.casefold(), (term, meaning))
    return dict(found[key] for key in sorted(found)) | dict(_house_rules(state))


def is_in(term: str, text: str) -> bool:
    """Whether the text uses the term as a whole word, or its plural."""
    return re.search(rf"(?<!\w){re.escape(term)}(e?s)?(?!\w)", text, re.IGNORECASE) is not None

"""What `show` prints for a library, or a game's file."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import Any

from fistful.sim.scenario.catalogue import Listing, library_in
from fistful.sim.util.words import count
from fistful.tui.cli.output import print_json, say

_NAME_COLUMN = 20


def _section_lines(section: str, listings: list[Listing]) -> Iterator[str]:
    room = min(_NAME_COLUMN, max(len(each.name) for each in listings))
    rated = any(each.rating is not None for each in listings)
    yield f"\n{section.capitalize()}" + ", with their ratings" * rated
    for each in listings:
        rating = f"{'' if each.rating is None else each.rating:>4} " * rated
        lead, indent = f"  {each.name:{room}} {rating} ", " " * (room + len(rating) + 4)
        width = max(get_terminal_size().columns - 1, len(lead) + 20)
        yield fill(each.summary, width, initial_indent=lead, subsequent_indent=indent) or lead.rstrip()


def show_library(source: str, overrides: tuple[str, ...], as_json: bool) -> bool:
    """Whether the file is a library. Nothing is printed if it is not."""
    if (library := library_in(source, overrides)) is None:
        return False
    file, listings = library
    if as_json:
        sections: dict[str, dict[str, Any]] = {}
        for each in listings:
            sections.setdefault(each.section, {})[each.name] = each.keys
        print_json({"library": sections})
        return True
    lent = Counter(each.file for each in listings if each.file != str(file) and Path(each.file).is_file())
    own = [each for each in listings if each.file not in lent]
    is_game = any(each.section == "game" for each in own)
    what = "a game" if is_game else f"a library of {count(len(own), 'definition')}"
    say(f"{file.name}: {what}")
    for name, number in lent.items():
        say(f"It includes {number} more from {Path(name).name}.")
    for section, found in groupby(own, lambda each: each.section):
        say(*_section_lines(section, list(found)))
    return True

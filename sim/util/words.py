"""Matching and wording of the names that people type."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from heapq import nlargest
from unicodedata import category, normalize

from fistful.sim.util.errors import IllegalAction

_SEPARATORS = re.compile(r"[\s_-]+")
_SPELLINGS = {
    "armor": "armour",
    "color": "colour",
    "defense": "defence",
    "gray": "grey",
    "honor": "honour",
    "non_lethal": "nonlethal",
    "offense": "offence",
    "saber": "sabre",
    "scepter": "sceptre",
    "specter": "spectre",
    "valor": "valour",
}
_OUR_WORDS = {
    **dict.fromkeys(("duration", "turns", "rounds", "expires"), "lasts"),
    **dict.fromkeys(("advantage", "disadvantage", "dice"), "rolls"),
    **dict.fromkeys(("if", "requires"), "when"),
    "guard": "defence",
    "triggers": "on",
    "charges": "uses",
    "radius": "within",
    "knockback": "push",
    "save": "test",
}
"""What people write for a key that is spelt nothing like it."""
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COMPARED = 100
_UNSEEN = frozenset(("Zs", "Zl", "Zp", "Cc", "Cf", "Mn", "Me"))
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The form in which two names are compared: case, separators and spelling set aside."""
    folded = _SEPARATORS.sub("_", normalize("NFC", name).strip().casefold())
    for variant, ours in _SPELLINGS.items():
        folded = folded.replace(variant, ours)
    return folded


def match(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` stands for."""
    wanted = fold(name)
    return next((candidate for candidate in known if fold(candidate) == wanted), None)


def as_a_word(folded: str) -> str:
    """A pattern that finds a name in folded text, but not as part of a longer word."""
    return rf"(?<![^\W_]){re.escape(folded)}(?![^\W_])"


def _likeliest(name: str, known: Collection[str]) -> Iterable[str]:
    """Comparing two names is slow, so of a great many only those that share most with this one are."""
    if len(known) <= _COMPARED:
        return known
    runs = {name[start : start + 3] for start in range(min(len(name), 40))}
    return nlargest(_COMPARED, known, key=lambda other: sum(run in other for run in runs))


def guess(name: str, known: Iterable[str]) -> str:
    """`; did you mean ...?`, to append to a message about an unknown name. Empty if no name is close."""
    from difflib import SequenceMatcher, get_close_matches

    by_fold, wanted = {fold(candidate): candidate for candidate in known}, fold(name)
    best = _OUR_WORDS.get(wanted)
    if best not in by_fold:
        close = set(get_close_matches(wanted, _likeliest(wanted, by_fold), n=_COMPARED))
        in_order = (each for each in by_fold if each in close)  # so that a tie goes to the first listed
        best = max(in_order, key=lambda each: SequenceMatcher(None, each, wanted).ratio(), default=None)
    return "" if best is None else f"; did you mean '{by_fold[best]}'?"


def hint(name: str, known: Iterable[str]) -> str:
    """The same, or else the names to choose from."""
    names = list({fold(candidate): candidate for candidate in known}.values())
    choices = f"; choose from {', '.join(names[:12])}{', ...' if len(names) > 12 else ''}"
    return (guess(name, names) or choices) if names else ""


def known_name(name: str, known: Collection[str], lacks: str) -> str:
    """The known name that `name` stands for. `lacks` opens the refusal, as in "there is no track"."""
    if (found := name if name in known else match(name, known)) is None:
        raise IllegalAction(f"{lacks} called '{name}'{hint(name, known)}")
    return found


def printable(text: str) -> str:
    """`text` with every character that could drive a terminal replaced. Tabs and newlines stay."""
    return _CONTROL.sub("\ufffd", text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def is_blank(text: str) -> bool:
    """Whether it shows as nothing: it has only spaces, zero-width characters, fillers and lone marks."""
    return all(letter in _FILLERS or category(letter) in _UNSEEN for letter in text)


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(names: Iterable[str], last: str = "and") -> str:
    *most, final = list(names) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def percent(chance: float, places: int = 0) -> str:
    """A rounded chance that shows 0% and 100% only when they are exact."""
    least = 10**-places
    if 1e-12 < chance < least / 200:
        return f"<{least:g}%"
    if 1 - least / 200 <= chance < 1 - 1e-12:
        return f">{100 - least:g}%"
    return f"{chance:.{places}%}"

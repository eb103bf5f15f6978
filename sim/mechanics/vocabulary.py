"""The names that one fight knows, by kind: the game's own and the designer's."""

from collections.abc import Iterable, Mapping

from fistful.sim.grid.terrain import BUILT_IN
from fistful.sim.mechanics.definitions import WEAPON
from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.model.sheet import Size
from fistful.sim.util.words import fold, hint, listed

WHEN = "when"

_NOUNS = {
    "numbers": "own number",
    "weapons": "weapon or move",
    "gear": "weapon, spell or move",
    "resources": "resource or own number",
    "bans": "kind of action, defence or own action",
    "marks": "trait or condition",
    "rolls": "kind of roll",
}
"""What one name of a kind is called, where that is more than the singular."""
_HOMES = {
    **{section: section for section in ("traits", "conditions", "actions", "terrain", "numbers", "skills")},
    "templates": "templates",
    "damage types": "damage_types",
    "resources": "numbers",
    "marks": "conditions",
}
"""The top-level key under which one more of each kind is defined."""
_CLOSED = ("attributes", "modifiers", "sizes", "rolls", "defences", "tracks")
"""The kinds that no file can add to."""


class Undefined(str):
    """A message about a name that another file might define."""


class Vocabulary:
    def __init__(self, title: str, game: GameNames, defined: Mapping[str, Iterable[str]]) -> None:
        """`title` is the game's. `defined` has the names under each top-level key."""
        self.title, self.game = title, game
        self._kinds: dict[str, dict[str, str]] = {}
        own = {section: list(defined.get(section, ())) for section in _HOMES.values()}
        own["conditions"] += game.conditions
        own["actions"] += game.actions
        self.learn("terrain", (ground.name for ground in BUILT_IN.values()))
        self.learn("skills", game.skills)
        for section in ("traits", "conditions", "actions", "terrain", "numbers", "skills", "templates"):
            self.learn(section, own[section])
        self.learn("marks", (*own["conditions"], *own["traits"], *own["terrain"]))
        self.learn("damage types", (*game.damage_types, *own["damage_types"]))
        self.learn("resources", (*game.resources, *own["numbers"]))
        self.learn("bans", (*game.bans, *own["actions"]))
        self.learn("modifiers", (*game.modifiers, *game.attributes, WHEN))
        self.learn("attributes", game.attributes)
        self.learn("tracks", (track.name for track in game.tracks.values()))
        self.learn("defences", game.defences)
        self.learn("sizes", (size.value for size in Size))
        self.learn("rolls", ("attack", "defence", "test"))
        self.learn("weapons", [WEAPON])

    def learn(self, kind: str, names: Iterable[str]) -> None:
        """A name keeps its first spelling."""
        known = self._kinds.setdefault(kind, {})
        for name in names:
            known.setdefault(fold(name), name)

    @property
    def size(self) -> int:
        return sum(map(len, self._kinds.values()))

    def of(self, kind: str) -> Mapping[str, str]:
        """The names of a kind, by their folded forms."""
        return self._kinds.get(kind, {})

    def lack(self, name: str) -> str | None:
        """Why a name from another game means nothing in this one."""
        missing = self.game.lacks.get(fold(name))
        return missing and f"{self.title} has no {missing}, so '{name}' cannot be used"

    def unknown(self, kind: str, name: str) -> str:
        """What to say of a name that is not of this kind."""
        noun, known = _NOUNS.get(kind, kind.removesuffix("s")), self.of(kind).values()
        if kind in (*_CLOSED, "resources", "bans", "damage types") and (lack := self.lack(name)):
            return lack
        if kind == "resources" and fold(name) in ("hp", "hp_left"):
            return "HP cannot be gained or paid; use a 'heal' or a 'damage' effect"
        sections = ("traits", "conditions", "actions", "terrain")
        for other in sections if kind in (*sections, "marks") else ():
            if fold(name) in self.of(other):
                article = "an" if noun[0] in "aeiou" else "a"
                return f"'{name}' is defined under '{other}', and this needs the name of {article} {noun}"
        message, fix = f"there is no {noun} called '{name}'", hint(name, known)
        if fix.endswith("?"):
            return message + fix
        if kind in _CLOSED:
            return f"{message}; choose from {listed(known, 'or')}"
        if kind in _HOMES:
            fix += f"{', or' if fix else ';'} define it under '{_HOMES[kind]}'"
        return Undefined(message + fix)

"""What the cursor points at: the highlights, the words for the status line, and what Enter would do."""

from functools import cached_property

from attrs import evolve
from rich.text import Text

from fistful.sim.engine.choices import forms, variants
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell, Terrain, label
from fistful.sim.model.commands import Move
from fistful.sim.model.state import UP, AnyState, BaseFighter
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.rules.movement import destinations, route_to
from fistful.sim.rules.registry import game_of
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import count, listed
from fistful.tui.theme import Palette
from fistful.tui.widgets.cards import name_text
from fistful.tui.widgets.form import refused_text, verdict_text
from fistful.tui.widgets.map import Overlay
from fistful.tui.widgets.text import one_line


def target_field(form: Form) -> Input | None:
    return next((field for field in form.inputs if field.entry is Entry.FIGHTER), None)


class Pointer:
    """It serves one state, and works out once whatever does not depend on the cursor."""

    def __init__(self, state: AnyState, playing: bool) -> None:
        self.state = state
        self.playing = playing
        """Whether a person is taking the active fighter's turn."""
        self.me: BaseFighter | None = state.fighters[state.active] if state.active else None

    @cached_property
    def forms(self) -> list[Form]:
        return forms(self.state) if self.playing else []

    @cached_property
    def _occupants(self) -> dict[Cell, list[BaseFighter]]:
        found: dict[Cell, list[BaseFighter]] = {}
        for fighter in sorted(self.state.fighters.values(), key=lambda f: (f.status is not UP, f is self.me)):
            if fighter.at is not None:
                found.setdefault(fighter.at, []).append(fighter)
        return found

    @cached_property
    def _threats(self) -> dict[Cell, list[str]]:
        """The enemies who threaten each cell."""
        found: dict[Cell, list[str]] = {}
        for enemy in self.state.enemies(self.me) if self.me else ():
            for cell in game_of(self.state).threatens(self.state, enemy):
                found.setdefault(cell, []).append(enemy.name)
        return found

    @cached_property
    def overlay(self) -> Overlay:
        state, me = self.state, self.me
        if me is None or me.at is None:
            return Overlay()
        threat = game_of(state).threatens(state, me)
        return Overlay(reach=destinations(state, me), threat=threat, danger=self._threats)

    @property
    def spent(self) -> bool:
        """Whether the active fighter has no action left."""
        return self.me is not None and not game_of(self.state).playbook.actions(self.me)

    def fighter_at(self, cell: Cell) -> BaseFighter | None:
        return next(iter(self._occupants.get(cell, ())), None)

    def enemy_at(self, cell: Cell) -> BaseFighter | None:
        team = self.me and self.me.team
        return next((f for f in self._occupants.get(cell, ()) if f.status is UP and f.team != team), None)

    def aimed(self, form: Form, target: BaseFighter | None) -> Form:
        """The form turned on a fighter, with choices that work if there are any.

        A form that starts on an enemy is not turned on a friend, nor the reverse.
        """
        field, state = target_field(form), self.state
        if field is None or target is None or self.me is None or target.name not in field.choices:
            return form
        usual = state.fighter(getattr(form.command, field.field))
        if (usual.team == self.me.team) != (target.team == self.me.team):
            return form
        command = form.fill({field.field: target.name})
        others = Form("", command, tuple(each for each in form.inputs if each.entry is Entry.CHOICE))
        legal = (each for each in (command, *variants(others)) if refusal(state, each) is None)
        return evolve(form, command=next(legal, command))

    def attack_on(self, enemy: BaseFighter) -> Form | None:
        """The first action on offer that can be made on this enemy, or failing that, the first to try."""
        aimed = [self.aimed(form, enemy) for form in self.forms]
        at_it = [
            f for f in aimed if (field := target_field(f)) and getattr(f.command, field.field) == enemy.name
        ]
        return next(
            (form for form in at_it if refusal(self.state, form.command) is None), next(iter(at_it), None)
        )

    def move_to(self, cell: Cell) -> Move:
        return Move(self.state.active or "", to=cell)

    def look(self, cell: Cell, palette: Palette) -> tuple[Overlay, Text]:
        """The highlights and the status line for a cursor on this cell."""
        state, me = self.state, self.me
        terrain = state.board.terrain(cell)
        place = Text(label(cell), f"bold {palette.gold}")
        if terrain is not Terrain.OPEN:
            place.append(f" {terrain.name.lower()}", f"not bold {palette.faint}")
        parts = [place, *(name_text(state, fighter, palette) for fighter in self._occupants.get(cell, ()))]
        overlay, enemy = self.overlay, self.enemy_at(cell)
        if me is not None and self.playing:
            if enemy is not None and (form := self.attack_on(enemy)):
                odds = verdict_text(state, form.command, palette, details=False)
                parts.append(odds if refusal(state, form.command) else Text.assemble(f"{form.title}: ", odds))
            elif cell == me.at:
                parts.append(self._own_turn())
            elif cell in overlay.reach or not (self.fighter_at(cell) or not state.board.is_passable(cell)):
                overlay, words = self._move(me, cell, palette)
                parts.append(words)
        return overlay, Text("  ").join(parts)

    def _own_turn(self) -> Text:
        if self.spent:
            return Text(
                "No actions left. " + ("Move, or end the turn." if self.overlay.reach else "End the turn.")
            )
        return Text(f"Your turn. Pick {'a cell, or ' * bool(self.overlay.reach)}an enemy to attack.")

    def _move(self, me: BaseFighter, cell: Cell, palette: Palette) -> tuple[Overlay, Text]:
        try:
            route = route_to(self.state, me, cell)
        except IllegalAction as error:
            return self.overlay, refused_text(str(error), palette)
        words = Text(f"Move: costs {route.cost}, leaves {me.movement - route.cost}")
        if threats := self._threats.get(cell):
            who = listed(threats) if len(threats) < 3 else count(len(threats), "enemy", "enemies")
            words.append(one_line(f"  ! threatened by {who}"), palette.harm)
        return evolve(self.overlay, path=route.cells), words

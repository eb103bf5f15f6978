"""What the cursor points at: the highlights, the words for the status line, and what Enter would do."""

from collections.abc import Iterator
from functools import cache, cached_property

from attrs import evolve
from rich.text import Text

from fistful.sim.engine import aiming, choices
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell, Terrain, label
from fistful.sim.mechanics.traits import forbidden
from fistful.sim.model.commands import Act, EndTurn, Move
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.views import Form
from fistful.sim.rules import attack_options, movement
from fistful.sim.story.sheets import explained
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import count, listed
from fistful.tui.theme import colours
from fistful.tui.widgets.cards import name_text
from fistful.tui.widgets.form import verdict_text
from fistful.tui.widgets.keybar import Hint
from fistful.tui.widgets.map.tiles import Overlay
from fistful.tui.widgets.text import faint, heading, one_line, refused_text


class Pointer:
    """It serves one state, and works out once whatever does not depend on the cursor."""

    def __init__(self, state: State, playing: bool) -> None:
        self.state = state
        self.playing = playing
        """Whether a person is taking the active fighter's turn."""
        self.me: Fighter | None = state.fighters[state.active] if state.active else None
        self.attack_on, self.approach_to = cache(self._attack_on), cache(self._approach_to)

    @cached_property
    def forms(self) -> list[Form]:
        """Those with no letter, such as a designer's own actions, are numbered."""
        digits = iter("123456789")
        offered = choices.forms(self.state) if self.playing else []
        return [form if form.key else evolve(form, key=next(digits, None)) for form in offered]

    @cached_property
    def _occupants(self) -> dict[Cell, list[Fighter]]:
        found: dict[Cell, list[Fighter]] = {}
        for fighter in sorted(self.state.fighters.values(), key=lambda f: (f.status is not UP, f is self.me)):
            if fighter.at is not None:
                found.setdefault(fighter.at, []).append(fighter)
        return found

    @cached_property
    def _threats(self) -> dict[Cell, list[str]]:
        """The enemies who threaten each cell."""
        found: dict[Cell, list[str]] = {}
        for enemy in self.state.enemies(self.me) if self.me else ():
            for cell in attack_options.threatened_cells(self.state, enemy):
                found.setdefault(cell, []).append(enemy.name)
        return found

    @cached_property
    def overlay(self) -> Overlay:
        state, me = self.state, self.me
        if me is None or me.at is None:
            return Overlay()
        threat = attack_options.threatened_cells(state, me)
        return Overlay(reach=movement.destinations(state, me), threat=threat, danger=self._threats)

    @cached_property
    def spent(self) -> bool:
        """Whether the active fighter has no action left, not even a free one of the designer's."""
        state, me = self.state, self.me
        if me is None or (me.ap and not forbidden(state, me, "act")):
            return False
        return all(self.refusals.values())

    @cached_property
    def refusals(self) -> dict[int, str | None]:
        """For each of the designer's own actions, by its place in `forms`: why it cannot be taken at all."""
        own = ((index, form) for index, form in enumerate(self.forms) if isinstance(form.command, Act))
        return {index: refusal(self.state, form.command) for index, form in own}

    def hints(self) -> Iterator[Hint]:
        """The actions that have a key. Ending the turn stands out once there is nothing else to do."""
        for index, form in enumerate(self.forms):
            due, refused = isinstance(form.command, EndTurn) and self.spent, bool(self.refusals.get(index))
            if form.key:
                yield Hint(form.key, form.title, f"form({index})", due, form.note, refused)

    def fighter_at(self, cell: Cell) -> Fighter | None:
        return next(iter(self._occupants.get(cell, ())), None)

    def enemy_at(self, cell: Cell) -> Fighter | None:
        team = self.me and self.me.team
        return next((f for f in self._occupants.get(cell, ()) if f.status is UP and f.team != team), None)

    def _suits(self, form: Form, target: Fighter) -> bool:
        """A form that starts on an enemy is not turned on a friend, nor the reverse."""
        field, friend = aiming.target_field(form), self.me is not None and target.team == self.me.team
        offered = field is not None and target.name in field.choices
        return offered and aiming.is_friendly(self.state, form) == friend

    def aimed(self, form: Form, cell: Cell) -> Form:
        """The form turned on whoever is under the cursor if that is legal, or else on its best target."""
        target, best = self.enemy_at(cell) or self.fighter_at(cell), aiming.on_best_target(self.state, form)
        if (field := aiming.cell_field(form)) and self.me is not None and cell != self.me.at:
            pointed = evolve(form, command=form.fill({field.field: label(cell)}))
            return best if refusal(self.state, pointed.command) else pointed
        if not target or target is self.me or target.status is Status.DEAD or not self._suits(form, target):
            return best
        pointed = aiming.turned_on(self.state, form, target.name)
        futile = refusal(self.state, pointed.command) and not refusal(self.state, best.command)
        return best if futile else pointed

    def _aimed_at(self, enemy: str) -> list[Form]:
        """A designer's own action has a key of its own, and is Enter's only if the game offers no other."""
        suited = [form for form in self.forms if self._suits(form, self.state.fighters[enemy])]
        usual = [form for form in suited if not isinstance(form.command, Act)]
        return [aiming.turned_on(self.state, form, enemy) for form in usual or suited]

    def _attack_on(self, enemy: str) -> Form | None:
        """The first action on offer that can be made on this enemy, or failing that, the first to try."""
        aimed = self._aimed_at(enemy)
        legal = (form for form in aimed if refusal(self.state, form.command) is None)
        return next(legal, next(iter(aimed), None))

    def _approach_to(self, enemy: str) -> aiming.Approach | None:
        """The move and the attack that Enter makes on an enemy who cannot be attacked from here."""
        attack = self.attack_on(enemy)
        if self.me is None or not attack or self.spent or not refusal(self.state, attack.command):
            return None
        attacks = self._aimed_at(enemy)
        return aiming.approach(self.state, self.me, attacks, lambda at: len(self._threats.get(at, ())))

    def ends_turn(self, cell: Cell) -> bool:
        """Whether Enter here ends the turn: there is nothing left to do, and it is no cell to move to."""
        me, fighter = self.me, self.fighter_at(cell)
        if me is None or not self.playing or not self.spent or cell in self.overlay.reach:
            return False
        return not self.overlay.reach or (fighter is not None and (fighter is me or fighter.team != me.team))

    def move_to(self, cell: Cell) -> Move:
        return Move(self.state.active or "", to=cell)

    def look(self, cell: Cell) -> tuple[Overlay, Text]:
        """The highlights and the status line for a cursor on this cell."""
        state, me = self.state, self.me
        ground = state.board.ground(cell)
        place = heading(label(cell))
        if ground.mark != Terrain.OPEN:
            place.append(one_line(f" {ground.name}"), f"not bold {colours().faint}")
        parts = [place, *(name_text(state, fighter) for fighter in self._occupants.get(cell, ()))]
        overlay, enemy = self.overlay, self.enemy_at(cell)
        if me is not None and self.playing:
            if self.ends_turn(cell):
                left = "No actions left. Move, or " if overlay.reach else "Nothing left to do. "
                parts.append(Text.assemble(left, heading("Enter ends the turn.")))
            elif enemy is not None and (way := self.approach_to(enemy.name)):
                overlay = evolve(overlay, path=way.route.cells)
                odds = verdict_text(way.there, way.form.command, details=False)
                plan = one_line(f"Enter moves to {label(way.move.to)} and rolls at once. {way.form.title}: ")
                parts.append(Text.assemble(plan, odds))
            elif enemy is not None and (form := self.attack_on(enemy.name)):
                odds = verdict_text(state, form.command, details=False)
                plan = "" if refusal(state, form.command) else one_line(f"Enter opens {form.title}: ")
                parts.append(Text.assemble(plan, odds))
            elif cell == me.at:
                move = "a cell, or " if overlay.reach else ""
                parts.append(Text(f"Your turn. Pick {move}an enemy to attack."))
            elif cell in overlay.reach or not (self.fighter_at(cell) or not state.board.is_passable(cell)):
                overlay, words = self._move(me, cell)
                parts.append(words)
        if ground in state.board.own and len(parts) < 3 and not self.fighter_at(cell):
            parts.append(faint(explained(state, state.mechanics.by_mark[ground.mark])))
        return overlay, Text("  ").join(parts)

    def _move(self, me: Fighter, cell: Cell) -> tuple[Overlay, Text]:
        try:
            route = movement.route_to(self.state, me, cell)
        except IllegalAction as error:
            return self.overlay, refused_text(str(error))
        words = Text(f"Move: costs {route.cost}, leaves {me.movement - route.cost}")
        grounds = dict.fromkeys(map(self.state.board.ground, route.cells))
        if hazards := [ground.name for ground in grounds if ground.hazard]:
            words.append(one_line(f"  ! enters {listed(hazards)}"), colours().warning)
        if threats := self._threats.get(cell):
            who = listed(threats) if len(threats) < 3 else count(len(threats), "enemy", "enemies")
            words.append(one_line(f"  ! threatened by {who}"), colours().harm)
        return evolve(self.overlay, path=route.cells), words

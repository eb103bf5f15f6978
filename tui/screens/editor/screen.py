"""The editor screen: what its keys do to the map, the fighters and the file."""

import re
from typing import ClassVar

from textual import work

from fistful.sim.engine.fight import Fight
from fistful.sim.grid import Cell, Grid
from fistful.sim.scenario.catalogue import TEMPLATES, Listing
from fistful.sim.scenario.load import load_text
from fistful.sim.scenario.yaml_edit import fighters
from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.ground import resize, set_grid
from fistful.sim.scenario.yaml_edit.sketch import Piece, Sketch
from fistful.sim.util.words import fold
from fistful.tui.screens.editor.map_editor import BRUSHES, MAP_KEYS, Brush, Stamp
from fistful.tui.screens.editor.panes import VIEWS, Panes
from fistful.tui.screens.editor.sheet_form import SheetForm
from fistful.tui.session import Session
from fistful.tui.widgets.dialogs import Ask, numbered
from fistful.tui.widgets.keybar import Hint, bindings
from fistful.tui.widgets.search import Choice, SearchDialog, ask_for_name

_SIZE = re.compile(r"\D*?([0-9]{1,6})(?:\s*(?:[x×*,]|by)\s*|\s+)([0-9]{1,6})\D*", re.IGNORECASE)
_SHELVES = {
    TEMPLATES: ("Creatures", "Place it"),
    "fighters": ("Copies", "Place one like it"),
    "terrain": ("Terrain", "Paint with it"),
}
"""For the sections that are not given to a fighter: the title, and what Enter does."""
_NOBODY = "There is nobody yet; press a to add a fighter."
_USUAL_TEAMS = ("party", "enemies")
"""Offered until there are two teams."""
_ANYWHERE = (
    Hint("Tab", "Between the map, the text and the problems"),
    Hint("Ctrl+S", "Save", "save"),
    Hint("Ctrl+O", "Save under another name", "save(True)"),
    Hint("Ctrl+P", "Play the text as it stands, saved or not", "play"),
    Hint("Ctrl+Z Ctrl+Y", "Undo and redo"),
    Hint("F4", "Beside the text: the map, the numbers or nothing", "view"),
    Hint("F8", "Go to the next problem; or click it", "next_problem"),
    Hint("Esc", "Put a fighter back; return to the map; leave", "escape"),
)
_IN_A_SHEET = (
    Hint("Letters", "Find a key by its first letters"),
    Hint("← → digits", "Change a number or a choice; +2 adds 2"),
    Hint("Enter", "Pick gear or a trait, or type a text"),
    Hint("Delete", "Take the key out, so that it is inherited again"),
    Hint("*", "Give this value to the whole team"),
)


class EditorScreen(Panes):
    CSS_PATH = "editor.tcss"
    INTRO = "The text is the scenario. "
    INTRO += "Whatever you do on the map is written into it, and nothing else in it changes."
    KEYS: ClassVar = {"Anywhere": _ANYWHERE, "On the map": MAP_KEYS, "In a sheet": _IN_A_SHEET}
    BINDINGS = bindings(_ANYWHERE, {"F5": "play", "F1": "help"})
    BINDINGS += bindings({"^z": "undo", "^y": "redo"}, priority=True)
    _team = ""
    """The one that was last added to."""

    # The map

    def action_brush(self, index: int) -> None:
        self.map_editor.focus().take_up(brush=BRUSHES[index], pen=self.map_editor.stroke is not None)

    def action_pen(self) -> None:
        self.map_editor.focus().take_up(pen=self.map_editor.stroke is None)

    def action_next_fight(self) -> None:
        """A fight that has a file of its own opens in an editor of its own."""
        sketch = self.current
        self.map_editor.focus()
        if len(sketch.fights) < 2:
            self.app.warn("This scenario has no next fight.")
            return
        fight = (sketch.fight + 1) % len(sketch.fights)
        if sketch.file_of(fight) == sketch.file:
            self.show_fight(fight)
            self.source.go_to(sketch.fights[fight].child("map").line or 1)
        else:
            self.show_fight(0)
            self._stop_checking()
            self.edit(sketch.file_of(fight))

    def action_grid(self) -> None:
        self.change(lambda now: set_grid(now, Grid.SQUARE if now.ground.grid is Grid.HEX else Grid.HEX))

    @work
    async def action_resize(self) -> None:
        board = self.sketch.board
        question = "How many columns and rows? It grows or shrinks at the right and the bottom."
        ask = Ask("Resize the map", question, f"{board.width}x{board.height}" if board else "", "Resize")
        if (answer := await ask.answer()) is None:
            return
        if size := _SIZE.fullmatch(answer):
            self.change(lambda now: resize(now, int(size[1]), int(size[2])))
        else:
            self.app.warn(f"'{answer}' is not a size, such as 12x8")

    def action_undo(self) -> None:
        self.map_editor.take_up()
        self.source.undo()

    def action_redo(self) -> None:
        self.map_editor.take_up()
        self.source.redo()

    # Fighters, and the catalogue

    def _chosen(self) -> Piece | None:
        """The fighter under the cursor, or else the one whose numbers are shown."""
        pieces = {piece.name: piece for piece in self.current.pieces}
        names = [self.map_editor.held, *self.map_editor.under_cursor, self.fighter, *pieces]
        return next((pieces[name] for name in names if name in pieces), None)

    def action_browse(self, section: str = "") -> None:
        """Search one section of the catalogue, or all."""
        sketch, piece = self.current, self._chosen()
        self.map_editor.focus()
        if sketch.board is None:
            self.app.warn(sketch.unsound("the map cannot be read"))
            return
        choices, give = [], f"Give it to {piece.entry}" if piece else "Choose"
        for listing in (*sketch.catalogue, *sketch.as_listings):
            title = "Gear" if listing.section in sketch.game.libraries else listing.section.capitalize()
            shelf, does = _SHELVES.get(listing.section, (title, give))
            if section in ("", listing.section):
                choices.append(Choice(listing, shelf=shelf, does=does))
        choices.sort(key=lambda choice: (choice.shelf != "Creatures", choice.shelf != "Copies"))
        dialog = SearchDialog(section.capitalize() or "Add", choices).add_class("-catalogue")
        dialog.open(lambda choice: self._use(choice.listing))

    def _use(self, listing: Listing) -> None:
        if listing.section == TEMPLATES:
            self._ask_team(listing)
        elif listing.section == "fighters":
            name = listing.name
            stamp = Stamp(f"another {name}", lambda now, cell: fighters.copy_fighter(now, name, cell))
            self.map_editor.take_up(stamp=stamp)
        elif listing.section == "terrain":
            self.map_editor.take_up(brush=Brush(listing.name, listing.keys.get("mark", ""), listing.include))
        else:
            self._give(listing)

    def _ask_team(self, listing: Listing) -> None:
        def chosen(team: str) -> None:
            self._team = team
            self.map_editor.take_up(stamp=Stamp(f"{listing.name} to {team}", added))

        def added(now: Sketch, cell: Cell) -> Sketch:
            with_it = now if now.has_template(listing.name) else fighters.include(now, listing.include)
            return fighters.add_fighter(with_it, listing.name, cell, self._team)

        teams = dict.fromkeys(filter(None, [listing.keys.get("team"), self._team, *self.current.teams]))
        names = [*teams, *(name for name in _USUAL_TEAMS if name not in teams and len(teams) < 2)]
        ask_for_name(f"Which team is {listing.name} in?", names, chosen)

    def _give(self, listing: Listing) -> None:
        def give(now: Sketch) -> Sketch:
            if piece is None:
                raise Refused("there is nobody to give it to")
            slots = fighters.slots_of(now, piece.entry)
            slot = next(slot for slot in slots if slot.section == listing.section)
            if fold(listing.name) in slot.names:
                raise Refused(f"{piece.entry} has {listing.name} already; its sheet can take it away")
            return fighters.toggle(now, piece.entry, slot, listing)

        piece = self._chosen()
        if self.change(give) and piece:
            self.app.tell(f"{piece.entry} has {listing.name}.")

    def action_edit_sheet(self) -> None:
        def closed(entry: str) -> None:
            self.fighter = next((each.name for each in self.sketch.pieces if each.entry == entry), "")
            self.map_editor.take_up()

        visit = object()
        with self.app.reporting():
            if (piece := self._chosen()) is None:
                raise Refused(_NOBODY)
            SheetForm(self.current, piece.entry, lambda change: self.apply(change, visit)).open(closed)

    def action_remove_fighter(self) -> None:
        names = [self.map_editor.held] if self.map_editor.held else self.map_editor.under_cursor
        if not names:
            self.app.warn("Put the cursor on the fighter to delete; ] goes to the next one.")
        elif self.change(lambda now: fighters.remove_fighter(now, names[0])) and self.map_editor.held:
            self.map_editor.take_up()

    def action_pick_fighter(self) -> None:
        def picked(name: str) -> None:
            self.fighter = name
            self.map_editor.take_up(held=name)

        if names := {piece.name: piece.name for piece in self.sketch.pieces}:
            self.map_editor.focus()
            numbered("Place whom?", names).open(picked)
        else:
            self.app.warn(_NOBODY)

    # The file, and other screens

    def action_view(self) -> None:
        now = next(index for index, view in enumerate(VIEWS) if self.has_class(view))
        view = VIEWS[(now + 1) % len(VIEWS)]
        self.remove_class(VIEWS[now]).add_class(view)
        if view != "-map":
            self.source.focus()

    @work
    async def action_save(self, ask: bool = False) -> None:
        path = self.document.path
        await (self.document.save_as() if ask else self.document.save())
        self.redraw()
        if self.document.path != path:  # its includes are now those beside the new file
            self._recheck()

    def action_play(self) -> None:
        """Play the text as it stands, saved or not."""
        document = self.document
        with self.app.reporting():
            fight = Fight(load_text(document.text, document.path))
            session = Session(fight, source=None if document.status == "not saved" else document.path)
            session.begin_log()
            self._stop_checking()
            self.app.open_play(session)

    async def may_leave(self) -> bool:
        """The app asks this before it quits."""
        return await self.document.may_close()

    @work
    async def action_escape(self) -> None:
        if self.app.screen is not self:  # a second Escape can arrive before the first has been acted on
            return
        if self.map_editor.held or self.map_editor.stamp or self.map_editor.stroke:
            self.map_editor.take_up()
        elif not self.map_editor.has_focus and self.has_class("-map") and self.sketch.board:
            self.map_editor.focus()
        elif await self.may_leave():
            self.action_back()

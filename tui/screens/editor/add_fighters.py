"""Adding fighters, gear and terrain from the catalogue, and changing or deleting a fighter."""

from fistful.sim.grid import Cell
from fistful.sim.scenario.catalogue import TEMPLATES, Listing
from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.fighters import add_fighter, copy_fighter, remove_fighter
from fistful.sim.scenario.yaml_edit.sheets import include, slots_of, toggle
from fistful.sim.scenario.yaml_edit.sketch import Piece, Sketch
from fistful.sim.util.words import fold
from fistful.tui.screens.editor.map_editor import Brush, Stamp
from fistful.tui.screens.editor.panes import Panes
from fistful.tui.screens.editor.sheet_form import SheetForm
from fistful.tui.widgets.dialogs import numbered
from fistful.tui.widgets.search import Choice, SearchDialog, ask_for_name

_SHELVES = {
    TEMPLATES: ("Creatures", "Place it"),
    "fighters": ("Copies", "Place one like it"),
    "terrain": ("Terrain", "Paint with it"),
}
"""For the sections that are not given to a fighter: the title, and what Enter does."""
_NOBODY = "There is nobody yet; press a to add a fighter."
_USUAL_TEAMS = ("party", "enemies")
"""Offered until there are two teams."""


class AddFighters(Panes):
    _team = ""
    """The one that was last added to."""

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
            stamp = Stamp(f"another {listing.name}", lambda now, cell: copy_fighter(now, listing.name, cell))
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
            with_it = now if now.has_template(listing.name) else include(now, listing.include)
            return add_fighter(with_it, listing.name, cell, self._team)

        teams = dict.fromkeys(filter(None, [listing.keys.get("team"), self._team, *self.current.teams]))
        names = [*teams, *(name for name in _USUAL_TEAMS if name not in teams and len(teams) < 2)]
        ask_for_name(f"Which team is {listing.name} in?", names, chosen)

    def _give(self, listing: Listing) -> None:
        def give(now: Sketch) -> Sketch:
            if piece is None:
                raise Refused("there is nobody to give it to")
            slot = next(slot for slot in slots_of(now, piece.entry) if slot.section == listing.section)
            if fold(listing.name) in slot.names:
                raise Refused(f"{piece.entry} has {listing.name} already; its sheet can take it away")
            return toggle(now, piece.entry, slot, listing)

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
        elif self.change(lambda now: remove_fighter(now, names[0])) and self.map_editor.held:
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

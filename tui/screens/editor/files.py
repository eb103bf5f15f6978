"""Saving the text, and the questions that keep it or the file from being lost."""

from pathlib import Path

from fistful.sim.scenario.bundled import FOLDER, bundled_file
from fistful.sim.scenario.yaml_edit.draft import Draft, Spare
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import printable
from fistful.tui.screens.editor.source import SourceEditor
from fistful.tui.widgets.dialogs import lettered
from fistful.tui.widgets.saving import ask_for_path


class Document:
    """A draft and the widget that edits it. Call the methods that ask questions from a worker."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.draft = Draft(path, encoding)
        if self.draft.is_new and not path.suffix and (bundled := bundled_file(str(path))):
            self.draft = Draft(bundled)
        self.source = SourceEditor(self.draft.veiled(self.draft.saved))
        self._kept = self.draft.saved
        """The text that a crash would not lose."""

    @property
    def path(self) -> Path:
        return self.draft.path

    @property
    def text(self) -> str:
        return self.draft.unveiled(self.source.text)

    @property
    def is_edited(self) -> bool:
        return self.text != self.draft.saved

    @property
    def is_bundled(self) -> bool:
        """Such a file belongs to the installed package, so only a copy of it is saved."""
        return self.path.absolute().parent == FOLDER and not self.draft.is_new

    @property
    def status(self) -> str:
        if self.is_edited or self.draft.is_new or self.draft.code_page:
            return "not saved"
        return "bundled" if self.is_bundled else "saved"

    def reload(self) -> None:
        self.draft, row = Draft(self.path, self.draft.code_page), self.source.cursor_location[0]
        self.source.become(self.draft.veiled(self.draft.saved))
        self.source.go_to(row + 1)

    def keep_spare(self) -> None:
        """Bring the spare copy up to date. It may raise a `FistfulError`."""
        if self.text != self._kept:
            self._kept = self.text
            if self.is_edited:
                Spare(self.path).keep(self.text)
            else:
                Spare(self.path).drop()

    def offer_spare(self) -> None:
        """Ask about the edits that were left unsaved last time. They are only dropped when that is chosen."""
        spare = Spare(self.path)
        if (found := spare.read()) is None or found[0] == self.text:
            return

        def answered(choice: str | None) -> None:
            self.source.become(self.draft.veiled(found[0]))
            if choice != "r":
                self.source.undo()
                self.source.app.notify("Ctrl+Y brings the draft back, until you change something.")
            if choice == "o":
                spare.drop()

        title = f"There are unsaved edits from {found[1]:%d %b %H:%M}"
        menu = lettered(title, r="Restore the draft", o="Open the file as it was saved")
        self.source.app.push_screen(menu, answered)

    def _write(self, path: Path | None = None) -> None:
        recoded, spare = " as UTF-8" if self.draft.code_page else "", Spare(self.path)
        self.draft.save(self.text, path)
        spare.drop()
        self._kept = self.text
        self.source.app.notify(printable(f"Saved {self.path}{recoded}"), markup=False, timeout=2)

    async def save_as(self) -> bool:
        path = Path(self.path.name) if self.is_bundled else self.path
        return await ask_for_path("Save as", path, self._write) is not None

    async def save(self) -> bool:
        """Whether the text is now in a file."""
        if self.is_bundled:
            return await self.save_as()
        try:
            if self.draft.changed_on_disk():
                return await self._settle()
            self._write()
        except FistfulError as error:
            self.source.app.notify(printable(str(error)), severity="error", markup=False, timeout=8)
            return await self.save_as()
        return True

    async def _settle(self) -> bool:
        menu = lettered(
            f"{self.path.name} has changed on disk",
            c="Cancel",
            s="Save my text under another name",
            o="Overwrite the file with my text",
            l="Load the file, and drop my text",
        )
        key = await menu.answer()
        if key == "o":
            self._write()
        elif key == "l":
            self.reload()
        return key == "o" or (key == "s" and await self.save_as())

    async def may_close(self) -> bool:
        if not self.is_edited:
            return True
        items = {"s": "Save it", "d": "Don't save; keep only a draft", "c": "Cancel, and go on editing"}
        key = await lettered(f"{self.path.name} is not saved", **items).answer()
        return key == "d" or (key == "s" and await self.save())

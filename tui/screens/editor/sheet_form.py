"""A fighter's sheet as a form. Each change goes into the text at once."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from rich.text import Text
from textual import events, on
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import OptionList, Static

from fistful.sim.model.slots import KeyPath, Slot
from fistful.sim.model.views import Entry
from fistful.sim.scenario.catalogue import format_data
from fistful.sim.scenario.yaml_edit import fighters
from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.sketch import Sketch
from fistful.sim.util.words import fold
from fistful.tui.screens.editor.checking import Numbers
from fistful.tui.screens.editor.map_editor import Change
from fistful.tui.theme import colours
from fistful.tui.widgets.dialogs import Ask, Dialog
from fistful.tui.widgets.keybar import Hint, bindings
from fistful.tui.widgets.search import Choice, SearchDialog, ask_for_name
from fistful.tui.widgets.stepper import Typed
from fistful.tui.widgets.text import bold, one_line, plain, refused_text

_LABEL_COLUMN = 18


class SheetForm(Dialog[str]):
    """It gives back the name of the entry, which may have changed."""

    HINTS = (Hint("Del", "Reset", "reset"), Hint("*", "Whole team", "share"), Hint("Esc", "Done", "close"))
    BINDINGS = bindings(HINTS) + bindings({"← →": "step({})", "Space": "step(1)"}, priority=True)

    def __init__(self, sketch: Sketch, entry: str, apply: Callable[[Change], Sketch]) -> None:
        """`apply` makes a change in the text. It and this raise `Refused` if that cannot be done."""
        self._list, self._note = OptionList(compact=True), Static(id="note")
        numbers = Numbers(brief=True, id="few"), Numbers(brief=False, id="all")
        super().__init__(entry, Horizontal(self._list, VerticalScroll(*numbers, can_focus=False)), self._note)
        self._sketch, self._entry, self._apply = sketch, entry, apply
        self._read()
        self._typed = Typed()
        self._explained: Slot | None = None

    def _read(self) -> None:
        self._slots = fighters.slots_of(self._sketch, self._entry)
        self._own = fighters.written_paths(self._sketch, self._entry, [slot.path for slot in self._slots])

    def on_mount(self) -> None:
        self._show(fighters.NAME)
        self.set_focus(self._list)

    # Showing

    @property
    def _slot(self) -> Slot:
        return self._slots[min(self._list.highlighted or 0, len(self._slots) - 1)]

    def _show(self, path: KeyPath) -> None:
        """List the sheet, with the cursor on the first row that `path` leads to."""
        pieces = [piece for piece in self._sketch.pieces if piece.entry == self._entry]
        like, place, top = pieces[0].keys.get("like"), self._list.highlighted, self._list.scroll_y
        title = self._entry + f", all {len(pieces)}" * (len(pieces) > 1) + f", like {like}" * bool(like)
        self.box.border_title = plain(title)
        self._list.set_options(map(self._row, self._slots))
        under = (index for index, slot in enumerate(self._slots) if slot.path[: len(path)] == path)
        self._list.scroll_to(y=top, animate=False, immediate=True)
        self._list.highlighted = next(under, min(place or 0, len(self._slots) - 1))
        for numbers in self.query(Numbers):
            numbers.show(self._sketch, pieces[0].name)
        self._explain()

    def _row(self, slot: Slot) -> Text:
        own = slot.path in self._own and slot.entry is not Entry.NEW_KEY
        label = Text(one_line(_label(slot)))
        label.pad_right(max(1, _LABEL_COLUMN - label.cell_len))
        value = "add…" if slot.entry is Entry.NEW_KEY else one_line(format_data(slot.value)) or "none"
        if slot.entry is Entry.NUMBER and slot.value is None:
            value = "not set"
        return Text.assemble(("• " if own else "  ", colours().gold), label, (value, "bold" * own))

    def _explain(self, fault: str = "") -> None:
        self._explained = slot = self._slot
        words = Text.assemble(bold(f"{'.'.join(slot.path)}  "), slot.note.help)
        self._note.update(refused_text(fault) if fault else words, layout=False)
        steps = {Entry.NUMBER: Hint("←→ 0-9", "Set"), Entry.CHOICE: Hint("←→", "Change")}
        find = Hint("a-z", f"Find: {self._typed.text}" if self._typed.text.isalpha() else "Find")
        self.keys.show(find, steps.get(slot.entry, Hint("Enter", "Change", "open")), [*self.HINTS])

    def on_option_list_option_highlighted(self, message: OptionList.OptionHighlighted) -> None:
        message.stop()
        if self._slot is not self._explained:
            self._explain()

    # Changing

    def _change(self, change: Change, path: KeyPath, entry: str = "") -> bool:
        try:
            self._sketch = self._apply(change)
        except Refused as error:
            self._explain(str(error))
            return False
        self._entry = entry or self._entry
        with suppress(Refused):
            self._read()
            self._show(path)
        return True

    def _set(self, slot: Slot, value: Any) -> None:
        if value == slot.value:
            return
        if slot.path == fighters.NAME:
            self._change(lambda now: fighters.rename(now, self._entry, value), fighters.NAME, value)
        else:
            self._change(lambda now: fighters.amend(now, self._entry, slot.path, value), slot.path)

    def on_key(self, event: events.Key) -> None:
        letter, slot = event.character or "", self._slot
        numbers = range(slot.note.low, slot.note.high + 1)
        number = self._typed.number(event, slot.value or 0, numbers) if slot.entry is Entry.NUMBER else None
        if number is not None:
            self._set(slot, number)
        elif letter.isalpha():
            names = [" ".join(reversed(each.path)).replace("_", "") for each in self._slots]
            found = self._typed.name(letter, names)
            self._list.highlighted = self._list.highlighted if found is None else found
            self._explain()
        else:
            self._typed = Typed()
            self._explain()

    def action_step(self, by: int) -> None:
        slot, self._typed = self._slot, Typed()
        if slot.entry is Entry.NUMBER:
            number = max(slot.note.low, 0) if slot.value is None else slot.value + by
            if slot.note.low <= number <= slot.note.high:
                self._set(slot, number)
            elif slot.optional and by < 0:
                self._set(slot, None)
        elif slot.value in slot.choices:
            self._set(slot, slot.choices[(slot.choices.index(slot.value) + by) % len(slot.choices)])
        else:
            self.action_open()

    def action_reset(self) -> None:
        path = self._slot.path
        self._change(lambda now: fighters.reset(now, self._entry, path), path)

    def action_share(self) -> None:
        slot = self._slot
        if self._change(lambda now: fighters.share(now, self._entry, slot), slot.path):
            self._note.update(plain(f"The whole team now has this value for {_label(slot)}.", colours().good))

    @on(OptionList.OptionSelected)
    def action_open(self) -> None:
        slot, self._typed = self._slot, Typed()
        title = f"{self._entry}: {_label(slot)}"
        if slot.entry is Entry.CHOICE:
            self.action_step(1)
        elif slot.section and slot.entry is Entry.TEXT:
            self._pick(title, slot)
        elif slot.entry is Entry.NEW_KEY or slot.choices:
            ask_for_name(title, slot.choices, partial(self._named, slot))
        else:
            many = isinstance(slot.value, list)
            now = "; ".join(slot.value) if many else "" if slot.value is None else str(slot.value)
            words = slot.note.help + " Put ; between them." * many
            Ask(title, words, now).open(partial(self._answered, slot))

    def _pick(self, title: str, slot: Slot) -> None:
        def picked(choice: Choice) -> None:
            self._change(lambda now: fighters.toggle(now, self._entry, slot, choice.listing), slot.path)

        choices = [
            Choice(each, "[x]" if fold(each.name) in slot.names else "[ ]", does="Give or take away")
            for each in self._sketch.catalogue
            if each.section == slot.section
        ]
        choices.sort(key=lambda choice: choice.mark != "[x]")
        SearchDialog(title, choices).add_class("-catalogue").open(picked)

    def _named(self, slot: Slot, name: str) -> None:
        path = (*slot.path, name)
        folded = list(map(fold, path))
        if slot.entry is not Entry.NEW_KEY:
            self._set(slot, name)
        elif known := [each for each in self._slots if list(map(fold, each.path[: len(path)])) == folded]:
            self._show(known[0].path)
        else:
            self._change(lambda now: fighters.amend(now, self._entry, path, slot.value), path)

    def _answered(self, slot: Slot, answer: str) -> None:
        if isinstance(slot.value, list):
            self._set(slot, [part.strip() for part in answer.split(";") if part.strip()])
        elif slot.entry is Entry.NUMBER and re.fullmatch("[+-]?[0-9]{1,12}", answer):
            self._set(slot, int(answer) + (slot.value or 0) * (answer[0] in "+-" and slot.note.low >= 0))
        else:
            self._set(slot, answer)

    def action_close(self) -> None:
        self.dismiss(self._entry)


def _label(slot: Slot) -> str:
    """The last two keys. An attribute needs only its own."""
    return ".".join(slot.path[-1 if slot.path[0] == "attributes" else -2 :])

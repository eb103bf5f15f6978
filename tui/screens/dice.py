"""Asks what real dice show."""

from collections.abc import Sequence
from itertools import groupby
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.events import Key
from textual.widgets import Button, Input, Static

from fistful.sim.model.dice import Call, Dice
from fistful.sim.model.entered_dice import TypedDice, check_shown, parse_faces
from fistful.sim.model.events import Rolled, Source
from fistful.sim.model.faces import Counts, Shown
from fistful.sim.rules.game import Game
from fistful.sim.story import line, tell_event
from fistful.sim.story.dice import faces, format_dice, format_pool
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import count
from fistful.tui.screens.type_ahead import Wanted
from fistful.tui.theme import palette_of
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.form import field_rows
from fistful.tui.widgets.keybar import Hint
from fistful.tui.widgets.story import line_text
from fistful.tui.widgets.text import one_line, plain, refused_text

_RECALLED = 6


class _Digits(Input):
    """Leaves letters to the prompt's own keys."""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return super().check_consume_key(key, character) and not (character or "").isalpha()


class DicePrompt(Dialog[Shown | Source | None]):
    """Gives back faces, counts, `Source.SEED` to leave this roll to the seed, or None to cancel."""

    DEFAULT_CSS = "#verdict { min-height: 1; margin-top: 1; } #so-far { margin-bottom: 1; }"
    HINTS = (
        Hint("↑↓", "Field"),
        Hint("Enter", "Use"),
        Hint("s", "Seed"),
        Hint("Esc", "Take it back"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "seed", "Use the seed", priority=True),
        Binding("escape", "dismiss(None)", "Cancel"),
        Binding("up", "app.focus_previous", "Previous"),
        Binding("down", "app.focus_next", "Next"),
    ]

    def __init__(self, call: Call, game: Game, earlier: Sequence[Rolled] = (), against: str = "") -> None:
        """`earlier` are the rolls that the attack made before it paused for a choice."""
        super().__init__()
        self.call, self._game, self._earlier = call, game, earlier
        sides = call.pool.die.faces
        some = (sides[int(sixths) * len(sides) // 6 - 1] for sixths in "5314262"[: call.pool.dice])
        example = " ".join(map(str, some)) + " ..." * (call.pool.dice > 7)
        self._against = f" against {against}" if against else ""
        self._faces = _Digits(
            placeholder=f"such as {example}", restrict=r"[0-9 ,;+-]*", id="faces", compact=True
        )
        self._successes = _Digits(restrict="[0-9]{0,4}", id="successes", compact=True)
        self._ones = _Digits(placeholder="0", restrict="[0-9]{0,4}", id="ones", compact=True)
        self._verdict = Static(id="verdict")

    def compose(self) -> ComposeResult:
        call = self.call
        with Vertical(classes="dialog") as box:
            box.border_title = plain(f"{call.who} rolls {format_dice(call.pool)}{self._against}")
            if so_far := self._so_far():
                yield Static(Text("\n").join(so_far), id="so-far")
            pool = format_pool(call.pool) if call.pool.terms else format_dice(call.pool)
            asked = (one_line(f"{call.who}, {call.label}{self._against}"), "bold")
            yield Static(Text.assemble(asked, f": {one_line(pool)}"), classes="question")
            counts = (
                (f"or how many show {call.pool.die.success_on}+", self._successes),
                ("and how many show 1", self._ones),
            )
            yield from field_rows((("Faces", self._faces), *counts * call.pool.by_counts))
            yield self._verdict
            with Horizontal(classes="buttons"):
                yield Button("Use (Enter)", "primary", id="use", compact=True)
                yield Button("Leave it to the seed (s)", id="seed", compact=True)
                yield Button("Take back (Esc)", id="cancel", compact=True)

    def _so_far(self) -> list[Text]:
        """The step's last few rolls, such as the pool that this is a reroll of, or the attack it meets."""
        palette = palette_of(self.app)
        lines: list[Text] = []
        for (who, label), alike in groupby(
            (*self._earlier, *self.call.so_far), lambda roll: (roll.who, roll.label)
        ):
            shown = [line_text(line(*faces(roll)), palette) for roll in alike if roll.dice]
            lines.append(Text(" ").join([Text(one_line(f"{who}, {label}:"), palette.faint), *shown]))
        return [Text("Rolled so far", "bold"), *lines[-_RECALLED:]] if lines else []

    def wants(self, key: Key, kept: bool) -> Wanted:
        """Keys that were typed ahead for the next turn are not dice."""
        mine = key.key in ("enter", "backspace") or (key.character or "?") in "0123456789 ,;+-s"
        return Wanted.NOW if mine or not kept else Wanted.LATER

    def _shown(self) -> Shown:
        """Raises `IllegalAction` unless the pool could have shown what is typed."""
        counted = self._successes.value or self._ones.value
        shown: Shown = (
            Counts(int(self._successes.value or 0), int(self._ones.value or 0))
            if counted
            else parse_faces(self._faces.value, self._game.only_d6)
        )
        if isinstance(shown, tuple) and (missing := self.call.pool.dice - len(shown)) > 0:
            raise IllegalAction(f"{count(missing, 'face')} still to type")
        check_shown(shown, self.call)
        return shown

    def _review(self) -> Shown | None:
        """Show the roll as the story will, or what is wrong with it."""
        call, palette = self.call, palette_of(self.app)
        try:
            shown = self._shown()
        except IllegalAction as error:
            self._verdict.update(refused_text(str(error), palette))
            return None
        dice = Dice(0, given=TypedDice([call.who], [shown]))
        *_, result = tell_event(dice.roll(call.who, call.purpose, call.label, call.pool), self._game)
        self._verdict.update(line_text(result, palette))
        return shown

    def on_input_changed(self, message: Input.Changed) -> None:
        """Faces and counts are two ways to say one thing, so typing either clears the other."""
        if message.value:
            for other in (self._successes, self._ones) if message.input is self._faces else (self._faces,):
                other.value = ""
        self._review()

    def on_input_submitted(self) -> None:
        if (shown := self._review()) is None:
            self.app.bell()
        else:
            self.dismiss(shown)

    def action_seed(self) -> None:
        self.dismiss(Source.SEED)

    def on_button_pressed(self, message: Button.Pressed) -> None:
        if message.button.id == "use":
            self.on_input_submitted()
        else:
            self.dismiss(Source.SEED if message.button.id == "seed" else None)

"""Asks what real dice show."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text
from textual import on
from textual.events import Key
from textual.widgets import Input, Static

from fistful.sim.model.dice import Call, Dice, TypedDice, check_shown, parse_faces
from fistful.sim.model.die import Counts, Shown
from fistful.sim.model.events import Rolled, Source
from fistful.sim.rules.game import Game
from fistful.sim.story import line, tell_event
from fistful.sim.story.dice import faces, format_dice, format_pool
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import count
from fistful.tui.screens.type_ahead import Wanted
from fistful.tui.widgets import form, story
from fistful.tui.widgets.dialogs import Dialog, question
from fistful.tui.widgets.keybar import Hint, KeyBar, bindings
from fistful.tui.widgets.text import bold, faint, one_line, refused_text, stack

_RECALLED = 6


class _Digits(Input):
    """Leaves letters to the prompt's own keys."""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return super().check_consume_key(key, character) and not (character or "").isalpha()


def _so_far(rolls: Sequence[Rolled]) -> Iterator[Static]:
    """The step's last few rolls, such as the pool that this is a reroll of, or the attack it meets."""
    lines: list[Text] = []
    for (who, label), alike in groupby(rolls, lambda roll: (roll.who, roll.label)):
        shown = [story.line_text(line(*faces(roll))) for roll in alike if roll.dice]
        lines.append(Text(" ").join([faint(f"{who}, {label}:"), *shown]))
    if lines:
        yield question(stack(bold("Rolled so far"), *lines[-_RECALLED:]))


class DicePrompt(Dialog[Shown | Source]):
    """Gives back faces, counts, `Source.SEED` to leave this roll to the seed, or None to cancel."""

    DEFAULT_CSS = "#verdict { min-height: 1; margin-top: 1; }"
    HINTS = (
        Hint("Enter", "Use", "use"),
        Hint("s", "Leave it to the seed", "seed"),
        Hint("Esc", "Take it back", "dismiss"),
    )
    BINDINGS = bindings({"s": "seed"}, form.NEXT_FIELD, priority=True)

    def __init__(self, call: Call, game: Game, earlier: Sequence[Rolled] = (), against: str = "") -> None:
        """`earlier` are the rolls that the attack made before it paused for a choice."""
        self.call, self._game, pool = call, game, call.pool
        sides = pool.die.faces
        some = (sides[int(sixths) * len(sides) // 6 - 1] for sixths in "5314262"[: pool.dice])
        example = " ".join(map(str, some)) + " ..." * (pool.dice > 7)
        self._faces = _Digits(placeholder=f"such as {example}", restrict=r"[0-9 ,;+-]*", compact=True)
        self._successes = _Digits(restrict="[0-9]{0,4}", compact=True)
        self._ones = _Digits(placeholder="0", restrict="[0-9]{0,4}", compact=True)
        self._verdict = Static(id="verdict")
        against = f" against {against}" if against else ""
        asked = one_line(f"{call.who}, {call.label}{against}")
        terms = one_line(format_pool(pool) if pool.terms else format_dice(pool))
        successes = f"or how many show {pool.die.success_on}+"
        counts = [(successes, self._successes), ("and how many show 1", self._ones)]
        super().__init__(
            f"{call.who} rolls {format_dice(pool)}{against}",
            *_so_far([*earlier, *call.so_far]),
            question(Text.assemble(bold(asked), f": {terms}")),
            *form.field_rows([("Faces", self._faces), *counts * pool.by_counts]),
            self._verdict,
            KeyBar(*self.HINTS),
        )

    def wants(self, key: Key, kept: bool) -> Wanted:
        """Keys that were typed ahead for the next turn are not dice."""
        mine = key.key in ("enter", "backspace") or (key.character or "?") in "0123456789 ,;+-s"
        return Wanted.NOW if mine or not kept else Wanted.LATER

    def _shown(self) -> Shown:
        """Raises `IllegalAction` unless the pool could have shown what is typed."""
        shown: Shown
        if self._successes.value or self._ones.value:
            shown = Counts(int(self._successes.value or 0), int(self._ones.value or 0))
        else:
            shown = parse_faces(self._faces.value, self._game.only_d6)
            if (missing := self.call.pool.dice - len(shown)) > 0:
                raise IllegalAction(f"{count(missing, 'face')} still to type")
        check_shown(shown, self.call)
        return shown

    def _review(self) -> Shown | None:
        """Show the roll as the story will, or what is wrong with it."""
        call = self.call
        try:
            shown = self._shown()
        except IllegalAction as error:
            self._verdict.update(refused_text(str(error)))
            return None
        dice = Dice(0, given=TypedDice([call.who], [shown]))
        *_, result = tell_event(dice.roll(call.who, call.purpose, call.label, call.pool), self._game)
        self._verdict.update(story.line_text(result))
        return shown

    def on_input_changed(self, message: Input.Changed) -> None:
        """Faces and counts are two ways to say one thing, so typing either clears the other."""
        if message.value:
            for other in (self._successes, self._ones) if message.input is self._faces else (self._faces,):
                other.value = ""
        self._review()

    @on(Input.Submitted)
    def action_use(self) -> None:
        if (shown := self._review()) is None:
            self.app.bell()
        else:
            self.dismiss(shown)

    def action_seed(self) -> None:
        self.dismiss(Source.SEED)

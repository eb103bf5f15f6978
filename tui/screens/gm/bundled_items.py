"""The bundled creatures, conditions, gear and terrain, offered even if the scenario does not include them."""

import json
from contextlib import suppress

from attrs import evolve

from fistful.sim.engine.gm_forms import gm_forms
from fistful.sim.engine.loop import refusal, step
from fistful.sim.grid import Cell
from fistful.sim.model.commands import AddFighter, Amend, Apply, Command, Include, Paint
from fistful.sim.model.dice import Dice
from fistful.sim.model.state import State
from fistful.sim.model.views import Form
from fistful.sim.scenario.catalogue import bundled_include
from fistful.sim.util.errors import IllegalAction
from fistful.tui.session import Session

_LIBRARIES = {AddFighter: "bestiary", Amend: "bestiary", Apply: "mechanics", Paint: "mechanics"}


class BundledItems:
    """`state` is the fight as it would be with the library that suits a form."""

    def __init__(self, session: Session, form: Form) -> None:
        self._session, self._form, kind = session, form, _LIBRARIES.get(type(form.command))
        self._include: Include | None = bundled_include(session.game, kind) if kind else None
        self.state: State = session.state
        self.trouble = ""
        """Why the library cannot be used, if the scenario's own names clash with it."""
        if self._include is not None and self.state.pending is None:
            try:
                self.state.scenario.including(self._include.definitions)
            except IllegalAction as error:
                self.trouble = f"{self._include.library} cannot be offered: {error}"
            with suppress(IllegalAction):
                step(included := self.state.copy(), self._include, Dice(0))
                self.state = included

    def form(self, fighter: str, cell: Cell) -> Form:
        """The scenario's own choices come first, and it starts as it would without the library."""
        plain, forms = self._form, gm_forms(self.state, self.state.fighters[fighter], cell)
        form = next(each for each in forms if each.key == plain.key)
        first, *rest = form.inputs
        if not first.about:
            return form
        about = dict(zip(first.choices, first.about, strict=True))
        if isinstance(form.command, AddFighter):
            about = self._described(about)
        own = [choice for choice in plain.inputs[0].choices if choice in about]
        choices = tuple(dict.fromkeys([*own, *about]))
        inputs = (evolve(first, choices=choices, about=tuple(map(about.__getitem__, choices))), *rest)
        return evolve(form, inputs=inputs, command=plain.command if own else form.command)

    def _described(self, gear: dict[str, str]) -> dict[str, str]:
        """Sheets do not hold a creature's description and rating, so they are read from its definition."""
        lent = json.loads(self._include.definitions) if self._include else {}
        own = self._session.fight.scenario.chain[self.state.stage].document
        templates = {**lent.get("templates", {}), **(own.get("templates") or {})}

        def about(name: str) -> str:
            keys = (name in self.state.scenario.templates and templates.get(name)) or {}
            rating = f"Rating {keys['rating']}." if keys.get("rating") is not None else ""
            return " ".join(filter(None, (rating, keys.get("description"), gear[name] and f"({gear[name]})")))

        return {name: about(name) for name in gear}

    def steps_for(self, command: Command) -> list[Command]:
        """The library is brought in only if the change needs it."""
        needed = self.state is not self._session.state and refusal(self._session.state, command)
        return [self._include, command] if needed and self._include else [command]

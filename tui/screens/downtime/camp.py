"""The camp after a fight: healing and rest on the game clock, and the way on to the next fight."""

from fistful.sim.model.commands import Command
from fistful.sim.model.state import UP, Fighter, Status
from fistful.tui.screens.downtime.screen import DowntimeScreen
from fistful.tui.session import Session
from fistful.tui.widgets.keybar import Hint, bindings


class CampScreen(DowntimeScreen):
    PLACE = "Camp"
    INTRO = (
        "Choose a healer, then an action; its form names the patient and shows what to expect. Under each "
        "name is what may still be done for them. The clock at the top moves on as time is spent."
    )
    OWN_KEYS = (
        Hint("b", "Let the bots heal and rest as they would in a batch. One undo takes it all back", "bots"),
        Hint("n", "Go on to the next fight of the run, in the same log", "go_on"),
        Hint("Esc", "Back to the map", "back"),
    )
    WAY_OUT = Hint("Esc", "Map", "back")
    BINDINGS = bindings(OWN_KEYS, {"q": "back"})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.party.border_title = "Who is here"
        self._chore_due: int | None = None
        """While the bots see to the camp, how many steps there will be when their last chore is done."""

    def people(self) -> list[Fighter]:
        """The side that holds the field, with those who can act first; then the others; then the dead."""
        holders = {self.state.winner} if self.state.winner else {f.team for f in self.state.standing()}
        return sorted(
            (fighter for fighter in super().people() if not fighter.summoner),
            key=lambda f: (f.team not in holders, f.status is Status.DEAD, f.status is not UP),
        )

    def hints(self) -> list[Hint]:
        following = self.state.scenario.next if self.state.can_go_on else None
        onward = [Hint("n", "Next fight", "go_on")] if following else []
        return [Hint("b", "Let the bots see to it", "bots"), *onward]

    def has_moved_on(self) -> bool:
        return super().has_moved_on() or not (self.state.ended or self.state.at_peace)

    def show_state(self) -> None:
        super().show_state()
        if self._chore_due == len(self.session.fight.steps):
            self.call_later(self._do_chore, False)

    def decide(self, command: Command, then: Command | None = None) -> None:
        self._chore_due = None
        super().decide(command, then)

    def action_undo(self) -> None:
        self._chore_due = None
        super().action_undo()

    def _do_chore(self, first: bool) -> None:
        """Only the first counts as a person's decision, so that one undo takes them all back."""
        steps = len(self.session.fight.steps)
        if not first and (self._chore_due != steps or not self.is_active):
            return
        chore = self.session.game.camp(self.state)
        self._chore_due = steps + 1 if chore else None
        if chore:
            self._attempt(chore, by_person=first)
        elif first:
            self.refuse("The bots find nothing more to do.")

    def action_bots(self) -> None:
        if not self.session.scripted:
            self._do_chore(True)

"""The camp after a fight: healing and rest on the game clock, and the way on to the next fight."""

from fistful.sim.model.state import UP, Fighter, Status
from fistful.tui.screens.downtime.screen import DowntimeScreen
from fistful.tui.widgets.keybar import Hint, bindings


class CampScreen(DowntimeScreen):
    PLACE, PEOPLE = "Camp", "Who is here"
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

    def action_bots(self) -> None:
        chores = iter(lambda: self.session.game.camp(self.state), None)
        if self.session.scripted:
            return
        if first := next(chores, None):
            self.decide(first, chores)
        else:
            self.refuse("The bots find nothing more to do.")

"""The forms that come from a game's file: an attack, a sprint, a choice's options, and the GM's numbers."""

from collections.abc import Iterable, Iterator

from fistful.sim.mechanics.program import DEFENCE, NO, NONE, YES
from fistful.sim.mechanics.words import format_price
from fistful.sim.model.commands import Adjust, Attack, Impair, Sprint
from fistful.sim.model.dice import total
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Entry, Form, Input, targets
from fistful.sim.rules.answers import answer_command, pending_question
from fistful.sim.rules.attacks import chosen_weapon
from fistful.sim.rules.game import Game, game_of
from fistful.sim.rules.prices import most_bought
from fistful.sim.rules.step_results import Offer, Question
from fistful.sim.util import limits
from fistful.sim.util.words import fold, listed


def mp_inputs(state: State, fighter: Fighter, cost: int = 0) -> tuple[Input, ...]:
    """The field for dice bought with MP, if any can be once `cost` is paid."""
    most = most_bought(state, fighter, cost)
    return (Input("mp", "MP for dice", Entry.NUMBER, high=most),) if most > 0 else ()


def nonlethal_inputs(state: State) -> tuple[Input, ...]:
    return (Input("nonlethal", "Non-lethal", Entry.FLAG),) if state.game.first_track.nonlethal else ()


def counted_resources(game: Game) -> list[str]:
    """Those that its file lists. One action a turn is nothing to count."""
    return [
        name for name, each in game.file.resources.items() if (fold(name), each.size.constant) != ("ap", 1)
    ]


def aimed_first(forms: Iterable[Form]) -> list[Form]:
    return sorted(forms, key=lambda form: not hasattr(form.command, "target"))


def turn_forms(state: State, fighter: Fighter) -> Iterator[Form]:
    game, others, arms = game_of(state), targets(state, fighter), fighter.sheet.arms
    if others and arms and game.attack_command is Attack:
        weapon = chosen_weapon(state, fighter, state.fighters[others[0]], None).name
        inputs = (
            Input("target", "Target", Entry.FIGHTER, others),
            Input("using", "Weapon", Entry.CHOICE, tuple(each.name for each in arms)),
            *nonlethal_inputs(state),
            *mp_inputs(state, fighter),
        )
        yield Form("Attack", Attack(fighter.name, others[0], weapon), inputs, "a")
    rest = [Form("Sprint", Sprint(fighter.name), key="s")] if game.file.sprint else []
    rest += (form for part in game.parts for form in part.forms(state, fighter))
    yield from aimed_first(rest)


def _title(question: Question, offer: Offer) -> str:
    choice = question.step.title
    if offer.name in (NO, NONE):
        return f"No {choice}"
    title = (
        f"{choice} {offer.name}" if question.step.keys.up_to else choice if offer.name == YES else offer.name
    )
    return title[0].upper() + title[1:]


def reply_forms(state: State) -> list[Form]:
    """The options of the choice that waits: the default, the rest that are open, and then those refused.

    An option whose `when` fails does not arise, and is left out.
    """
    question, _ = pending_question(state)
    chooser, options = state.fighters[state.pending.who], question.step.keys.options

    def rank(offer: Offer) -> tuple[bool, bool, bool, int]:
        dice = total(offer.pool.terms) if offer.pool else 0
        return bool(offer.refusal), offer != question.default, offer.name == NONE, -dice

    forms: list[Form] = []
    for offer in sorted(question.offers.values(), key=rank):
        if offer.refusal and options and options[offer.name].when:
            continue
        price = {term.name: term.value for term in offer.cost}
        buys = question.step.name == DEFENCE and offer.pool and not offer.refusal
        inputs = mp_inputs(state, chooser, price.get("mp", 0)) if buys else ()
        taken = {form.key for form in forms}
        letter = next((each for each in fold(offer.name) if each.isalpha() and each not in taken), None)
        note = format_price(price) if price else ""
        forms.append(Form(_title(question, offer), answer_command(state, offer), inputs, letter, note))
    return forms


def number_forms(state: State, fighter: Fighter) -> Iterator[Form]:
    """The GM's changes to what a fighter has left, and to its attributes."""
    game = game_of(state)
    labels = (
        {"lethal": "Lethal", "nonlethal": "Non-lethal"} if game.first_track.nonlethal else {"hp_left": "HP"}
    )
    spent = [name for name in ("ap", "mp") if name in map(fold, counted_resources(game))]
    labels |= {name: name.upper() for name in spent}
    highs = {"ap": 100, "mp": limits.NUMBER}
    inputs = tuple(
        Input(name, label, Entry.NUMBER, high=highs.get(name, fighter.hp)) for name, label in labels.items()
    )
    title = listed(("Wounds" if game.first_track.nonlethal else "Set HP", *map(str.upper, spent)))
    yield Form(title, Adjust(fighter.name, **{name: getattr(fighter, name) for name in labels}), inputs, "w")
    if stats := game.names.attributes:
        ability = (
            Input("stat", "Attribute", Entry.CHOICE, stats),
            Input("points", "Points lost", Entry.NUMBER, low=-limits.NUMBER, high=limits.NUMBER),
        )
        yield Form(
            "Ability damage",
            Impair(fighter.name, "strength" if "strength" in stats else stats[0]),
            ability,
            "i",
        )

"""What can be done now, as forms to fill in. Screens and programs ask here, and work out no rule."""

from collections.abc import Iterable, Iterator
from itertools import product

from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell, label
from fistful.sim.mechanics import traits, words
from fistful.sim.mechanics.definitions import Action, Aim, AttackKind
from fistful.sim.mechanics.program import DEFENCE, NO, NONE, YES
from fistful.sim.model import commands
from fistful.sim.model.commands import Act, Attack, Command, EndTurn, Flee, Move, NextFight, Sprint
from fistful.sim.model.dice import total
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.views import Entry, Form, Input, neediest_first, targets
from fistful.sim.rules import attack_options, attacks, movement
from fistful.sim.rules.action_checks import cost_of, options_for, plan, ready_in, span, uses_left
from fistful.sim.rules.answers import answer_command, pending_question
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.game import Game
from fistful.sim.rules.prices import Price, most_bought
from fistful.sim.rules.step_results import Offer, Question
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold

_TRIED = 300
"""The targets that an action's form tries, for one to start on."""


def mp_inputs(state: State, fighter: Fighter, cost: int = 0) -> tuple[Input, ...]:
    """The field for dice bought with MP, if any can be once `cost` is paid."""
    most = most_bought(state, fighter, cost)
    return (Input("mp", "MP for dice", Entry.NUMBER, high=most),) if most > 0 else ()


def nonlethal_inputs(state: State) -> tuple[Input, ...]:
    return (Input("nonlethal", "Non-lethal", Entry.FLAG),) if state.game.first_track.nonlethal else ()


def counted_resources(game: Game) -> list[str]:
    """Those that its file lists. One action a turn is nothing to count."""
    resources = game.file.resources.items()
    return [name for name, each in resources if (fold(name), each.size.constant) != ("ap", 1)]


def aimed_first(forms: Iterable[Form]) -> list[Form]:
    return sorted(forms, key=lambda form: not hasattr(form.command, "target"))


def turn_forms(state: State, fighter: Fighter) -> Iterator[Form]:
    game, others, arms = state.game, targets(state, fighter), fighter.sheet.arms
    if others and arms and game.attack_command is Attack:
        weapon = attacks.chosen_weapon(state, fighter, state.fighters[others[0]], None).name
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
    title = choice if offer.name == YES else f"{choice} " * bool(question.step.keys.up_to) + offer.name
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
        buys = question.step.name == DEFENCE and offer.pool and not offer.refusal
        inputs = mp_inputs(state, chooser, offer.price.get("mp", 0)) if buys else ()
        taken = {form.key for form in forms}
        letter = next((each for each in fold(offer.name) if each.isalpha() and each not in taken), None)
        note = words.format_price(offer.price)
        forms.append(Form(_title(question, offer), answer_command(state, offer), inputs, letter, note))
    return forms


def _people(state: State, actor: Fighter, action: Action) -> tuple[str, ...]:
    """Whom it could be aimed at, likeliest first."""
    others = [state.fighters[name] for name in targets(state, actor)]
    living = [fighter for fighter in others if fighter.status is not Status.DEAD]
    if action.target is Aim.ENEMY:
        return tuple(fighter.name for fighter in living if fighter.team != actor.team)
    if action.target is Aim.ANYONE:
        return (*(fighter.name for fighter in living), actor.name)
    return neediest_first(actor, (actor, *(fighter for fighter in living if fighter.team == actor.team)))


def cells_in_range(state: State, actor: Fighter, action: Action) -> list[Cell]:
    """The cells that it could be aimed at: those of standing enemies first, and then the nearest."""
    board, here = state.board, actor.cell
    try:
        far = max(span(action, option)[1] for option in options_for(state, actor, action, None))
    except IllegalAction:
        return []
    enemies = {fighter.at for fighter in state.enemies(actor)}
    cells = (cell for cell in board.around(here, far) if board.in_view(here, cell))
    return sorted(cells, key=lambda cell: (cell not in enemies, cell == here, board.distance(here, cell)))


def format_limits(state: State, actor: Fighter, action: Action) -> list[str]:
    """Its uses left, and the round in which it is ready again."""
    left, ready = uses_left(actor, action), ready_in(actor, action)
    return [f"{left} left"] * (left is not None) + [f"ready in round {ready}"] * (ready > state.round)


def _price(state: State, actor: Fighter, action: Action, command: Act) -> Price:
    """One that is refused has the cost that can be known without a target or a weapon."""
    try:
        return plan(state, actor, command).price
    except IllegalAction:
        return cost_of(action, AttackContext(state, actor))


def _action_form(state: State, actor: Fighter, action: Action) -> Form:
    inputs = []
    choices: tuple[str, ...] = ()
    if action.target is Aim.CELL:
        choices = tuple(map(label, cells_in_range(state, actor, action)))
        inputs.append(Input("target", "Cell", Entry.AIM, choices))
    elif action.target is not Aim.SELF and (choices := _people(state, actor, action)):
        inputs.append(Input("target", "Target", Entry.FIGHTER, choices))
    if action.attack is AttackKind.WEAPON:
        weapons = tuple(each.name for each in attack_options.weapon_options(state, actor))
        inputs += [Input("weapon", "Weapon", Entry.CHOICE, (None, *weapons))] * (len(weapons) > 1)
    tries = [Act(actor.name, action.name, target) for target in choices[:_TRIED] or ("",)]
    command = next((each for each in tries if refusal(state, each) is None), tries[0])
    price = _price(state, actor, action, command)
    inputs += mp_inputs(state, actor, price.get("mp", 0)) if action.rolls else ()
    costs = [words.format_price({what: amount}) for what, amount in price.items() if amount] or ["free"]
    note = ", ".join([*costs, *format_limits(state, actor, action)])
    return Form(action.name[:1].upper() + action.name[1:], command, tuple(inputs), note=note)


def action_forms(state: State, actor: Fighter) -> list[Form]:
    names = traits.actions_of(state, actor) if actor.status is UP else ()
    return [_action_form(state, actor, state.mechanics.actions[name]) for name in names]


def forms(state: State) -> list[Form]:
    """The actions open to whoever must decide, besides moving: its replies, or those of its turn."""
    fighter = state.decider
    if fighter is None:
        return []
    if state.pending is not None:
        return reply_forms(state)
    leaving = Form("Flee", Flee(fighter.name), key="f"), Form("End turn", EndTurn(fighter.name), key="e")
    return [*turn_forms(state, fighter), *action_forms(state, fighter), *leaving]


def downtime_forms(state: State, fighter: Fighter) -> list[Form]:
    """What a fighter can do when there is no fight."""
    return aimed_first(form for part in state.game.parts for form in part.downtime_forms(state, fighter))


def table_forms(fighter: Fighter) -> list[Form]:
    """The talk around a check: describe, declare and narrate."""
    text = Input("text", "Text", Entry.TEXT)
    return [
        Form("Describe", commands.Describe(), (text,), "d"),
        Form("Declare", commands.Declare(fighter.name), (text,), "l"),
        Form("Narrate", commands.Narrate(), (text, Input("consequence", "Consequence", Entry.TEXT)), "n"),
    ]


def variants(form: Form) -> Iterator[Command]:
    """The form's command for every mix of its choices and flags. Numbers and text stay as they start."""
    options = {
        field.field: (False, True) if field.entry is Entry.FLAG else field.choices
        for field in form.inputs
        if field.entry in (Entry.FIGHTER, Entry.AIM, Entry.CHOICE, Entry.FLAG)
    }
    for values in product(*options.values()):
        yield form.fill(dict(zip(options, values, strict=True)))


def legal_commands(state: State) -> list[Command]:
    """Every move and every legal variant of every form. The GM's changes and talk are left out."""
    offered = forms(state)
    if state.at_peace and state.pending is None:
        offered += [form for fighter in state.standing() for form in downtime_forms(state, fighter)]
        offered.append(Form("Next fight", NextFight()))
    candidates = dict.fromkeys(command for form in offered for command in variants(form))
    legal = [command for command in candidates if refusal(state, command) is None]
    if state.pending is None and (mover := state.decider):
        legal += [Move(mover.name, to=cell) for cell in movement.destinations(state, mover)]
    return legal

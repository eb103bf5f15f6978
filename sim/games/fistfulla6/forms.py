"""The actions that FistFulla6 offers a person."""

from fistful.sim.games.fistfulla6 import commands as cmd
from fistful.sim.games.fistfulla6.attack import chosen_weapon, pending_attack
from fistful.sim.games.fistfulla6.defence import AGAINST, defences
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Stat
from fistful.sim.games.fistfulla6.healing import wound_treated
from fistful.sim.games.fistfulla6.rolling import most_dice
from fistful.sim.games.fistfulla6.skill_tests import task_command
from fistful.sim.model.state import Status
from fistful.sim.model.views import Entry, Form, Input, targets
from fistful.sim.util import limits

_NONLETHAL = Input("nonlethal", "Non-lethal", Entry.FLAG)


def _mp(state: State, fighter: Fighter, cost: int = 0) -> tuple[Input, ...]:
    most = most_dice(fighter, state.rules, cost)
    return (Input("mp", "MP for dice", Entry.NUMBER, high=most),) if most else ()


def _who(names: tuple[str, ...], label: str = "Target") -> Input:
    return Input("target", label, Entry.FIGHTER, names)


def _patients(state: State, healer: Fighter) -> tuple[str, ...]:
    """Its own side first, the most hurt first."""
    living = (f for f in state.fighters.values() if f.status not in (Status.DEAD, Status.WAITING))
    return tuple(f.name for f in sorted(living, key=lambda f: (f.team != healer.team, f.hp_left - f.hp)))


def _spells(state: State, caster: Fighter, healing: bool) -> list[Form]:
    names = tuple(spell.name for spell in caster.sheet.spells if (spell.heal is not None) == healing)
    people = _patients(state, caster) if healing else targets(state, caster)
    if not names or not people:
        return []
    inputs = (_who(people), Input("using", "Spell", Entry.CHOICE, names), *(() if healing else (_NONLETHAL,)))
    cheapest = min(spell.mp for spell in caster.sheet.spells if spell.name in names)
    title, key = ("Heal", "h") if healing else ("Cast", "c")
    return [
        Form(title, cmd.Cast(caster.name, people[0], names[0]), inputs + _mp(state, caster, cheapest), key)
    ]


def _test(state: State, fighter: Fighter) -> Form:
    task, skills = fighter.sheet.task, tuple(fighter.sheet.skills)
    if task and task.skill and task.skill not in skills:
        skills += (task.skill,)
    inputs = (
        Input("stat", "Attribute", Entry.CHOICE, tuple(Stat)),
        Input("skill", "Skill", Entry.CHOICE, (None, *skills)),
        Input("tn", "TN, or TN/time", Entry.TEXT),
    )
    if task and (fighter.team, task.name) not in state.completed:
        return Form(f"Test: {task.name}", task_command(fighter, task), _mp(state, fighter), "t")
    return Form(
        "Test", cmd.SkillTest(fighter.name, Stat.DEXTERITY, tn="2"), inputs + _mp(state, fighter), "t"
    )


def turn_forms(state: State, fighter: Fighter) -> list[Form]:
    name, others, mp = fighter.name, targets(state, fighter), _mp(state, fighter)
    forms = []
    if others:
        weapon = chosen_weapon(state, fighter, state.fighters[others[0]], cmd.Attack()).name
        weapons = Input("using", "Weapon", Entry.CHOICE, tuple(each.name for each in fighter.sheet.arms))
        forms.append(
            Form("Attack", cmd.Attack(name, others[0], weapon), (_who(others), weapons, _NONLETHAL, *mp), "a")
        )
    forms += _spells(state, fighter, healing=False) + _spells(state, fighter, healing=True)
    if fighter.held_by:
        forms.append(
            Form("Escape", cmd.Escape(name, fighter.held_by[0]), (_who(fighter.held_by, "From"), *mp), "x")
        )
    if fighter.holding:
        forms.append(Form("Let go", cmd.Release(name), key="l"))
    if others:
        forms.append(Form("Grapple", cmd.Grapple(name, others[0]), (_who(others), *mp), "g"))
    return [*forms, Form("Sprint", cmd.Sprint(name), key="s"), _test(state, fighter)]


def replies(state: State) -> list[Form]:
    """The legal defences, largest first; then none; then the rest, which a screen shows with the reason."""
    request, _, _, defender, case = pending_attack(state)
    legal = defences(state, defender, request.mode, case)
    usual = (
        AGAINST[request.mode]
        if cmd.Defence.RESIST in legal
        else (cmd.Defence.DODGE, cmd.Defence.BLOCK, cmd.Defence.PARRY)
    )
    return [
        Form(
            "No defence" if defence is cmd.Defence.NONE else defence.capitalize(),
            cmd.Defend(defender.name, defence),
            _mp(state, defender) if defence in legal else (),
            defence[0],
        )
        for defence in dict.fromkeys((*legal, cmd.Defence.NONE, *usual))
    ]


def downtime_forms(state: State, fighter: Fighter) -> list[Form]:
    name, people, mp = fighter.name, _patients(state, fighter), _mp(state, fighter)
    rest = Form("Rest", cmd.Rest(), (Input("time", "For", Entry.TEXT),), "r")
    if not people:
        return [rest]
    patient, wound = _who(people, "Patient"), wound_treated(state.fighters[people[0]], None)
    heal = Input("heal", "Damage", Entry.CHOICE, tuple(cmd.Wound))
    forms = [
        Form("First aid", cmd.FirstAid(name, people[0], wound), (patient, heal, *mp), "f"),
        Form("Medicine", cmd.Medicine(name, people[0], wound), (patient, heal, *mp), "m"),
    ]
    if impaired := tuple(each for each in people if state.fighters[each].ability):
        stats = tuple(dict.fromkeys(stat for each in impaired for stat, _ in state.fighters[each].ability))
        inputs = (_who(impaired, "Patient"), Input("restore", "Attribute", Entry.CHOICE, stats), *mp)
        forms.append(Form("Restore", cmd.Medicine(name, impaired[0], restore=stats[0]), inputs, "a"))
    return [*forms, *_spells(state, fighter, healing=True), rest, _test(state, fighter)]


def gm_forms(state: State, fighter: Fighter) -> list[Form]:
    numbers = (
        Input("lethal", "Lethal", Entry.NUMBER, high=fighter.hp),
        Input("nonlethal", "Non-lethal", Entry.NUMBER, high=fighter.hp),
        Input("ap", "AP", Entry.NUMBER, high=100),
        Input("mp", "MP", Entry.NUMBER, high=limits.NUMBER),
    )
    ability = (
        Input("stat", "Attribute", Entry.CHOICE, tuple(Stat)),
        Input("points", "Points lost", Entry.NUMBER, low=-limits.NUMBER, high=limits.NUMBER),
    )
    now = cmd.Adjust(fighter.name, fighter.lethal, fighter.nonlethal, fighter.ap, fighter.mp)
    return [
        Form("Wounds, AP and MP", now, numbers, "w"),
        Form("Ability damage", cmd.Impair(fighter.name), ability, "i"),
    ]

"""What the GM and the players do outside the rules: talk, and the GM's changes to the fight."""

from collections.abc import Sequence

from attrs import evolve

from fistful.sim.mechanics.definitions import Moment, parse_lasts
from fistful.sim.mechanics.traits import share_numbers
from fistful.sim.model import commands
from fistful.sim.model import events as ev
from fistful.sim.model.attack_events import Adjusted
from fistful.sim.model.commands import Command
from fistful.sim.model.effect_events import Amended, Hurt, Included
from fistful.sim.model.events import Said, Term, Voice
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import PURE, Sheet
from fistful.sim.model.state import UP, Bonus, Fighter, State, Status
from fistful.sim.rules import attacks, enlisting, harm, legality, moments, movement, sheet_checks, stages
from fistful.sim.rules.conditions import afflict, affliction, relieve, repainted
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.game_part import Decider
from fistful.sim.rules.legality import named, require_no_request
from fistful.sim.rules.play import Play
from fistful.sim.rules.tracks import Wounds, lost_on, standing_status, wounds_of
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold, is_blank, known_name, listed, match, printable


def checked_text(text: str, what: str, limit: int = limits.TEXT_LENGTH) -> str:
    if not text.strip():
        raise IllegalAction(f"the {what} is empty")
    if len(text) > limit:
        raise IllegalAction(f"the {what} is past the limit of {limit} characters")
    return printable(text.strip())


def checked_name(name: str) -> str:
    if is_blank(name):
        raise IllegalAction("the name is empty")
    return " ".join(checked_text(name, "name", limits.NAME_LENGTH).split())


def _all_named(state: State, names: Sequence[str]) -> dict[str, Fighter]:
    return {each.name: each for each in (named(state, name) for name in names or ("",))}


def _between_attacks(state: State, who: str) -> Fighter:
    """The fighter called `who`, for a change that cannot be made while an attack waits."""
    require_no_request(state)
    return named(state, who)


def _say(play: Play, command: commands.Describe | commands.Declare | commands.Note) -> None:
    who = named(play.state, command.who).name if isinstance(command, commands.Declare) else None
    voice = Voice(command.kind)
    play.emit(Said(voice, who, checked_text(command.text, "note" if voice is Voice.NOTE else "text")))


def _narrate(play: Play, command: commands.Narrate) -> None:
    state = play.state
    by_gm = not command.who or (fold(command.who) == "gm" and not match(command.who, state.fighters))
    teller = None if by_gm else state.fighter(command.who).name
    events = [Said(Voice.NARRATE, teller, checked_text(command.text, "text"))]
    if command.consequence.strip():
        events.append(Said(Voice.CONSEQUENCE, None, checked_text(command.consequence, "consequence")))
    play.emit(*events)


def _hand_over(play: Play, command: commands.HandOver) -> None:
    play.emit(ev.HandedOver(named(play.state, command.who).name, command.control))


def _real_dice(play: Play, command: commands.RealDice) -> None:
    names = dict.fromkeys(play.state.fighter(name).name for name in command.rollers)
    play.emit(ev.RollersChosen(tuple(names), command.everyone))


def _drop_script(play: Play, command: commands.DropScript) -> None:
    if not play.state.script_left:
        raise IllegalAction("no steps of the script are left")
    play.emit(ev.Cued(0))


def models(state: State) -> dict[str, Sheet]:
    """What `AddFighter.like` can name. A template comes before a fighter of the same name."""
    scenario = state.scenario
    sheets = {name: fighter.sheet for name, fighter in state.fighters.items()}
    sheets |= {sheet.name: sheet for sheet in scenario.fighters if sheet.name not in sheets}
    return {**scenario.templates, **sheets, **scenario.templates}


def _add_fighter(play: Play, command: commands.AddFighter) -> None:
    state = play.state
    require_no_request(state)
    if len(state.fighters) >= limits.FIGHTERS:
        raise IllegalAction(f"a fight is limited to {limits.FIGHTERS} fighters")
    like = known_name(command.like, models(state), "no template or fighter is")
    sheet = models(state)[like]
    name = checked_name(command.name or stages.numbered_name(state, like))
    if match(name, state.fighters):
        raise IllegalAction(f"there is already a fighter called '{name}'")
    team = checked_name(command.team or sheet.team or name)
    team = match(team, state.teams) or team
    sheet = stages.fresh_sheet(sheet, name, team, command.at)
    if command.hidden is not None:
        sheet = evolve(sheet, hidden=command.hidden)
    for _, fault in sheet_checks.faults(state.game, sheet, state.rules):
        raise IllegalAction(fault)
    fighter = enlisting.enlist(state.game, sheet, state.rules)
    movement.require_room(state, fighter, command.at)
    stages.bring_in(play, fighter)


def _remove_fighter(play: Play, command: commands.RemoveFighter) -> None:
    state, fighter = play.state, _between_attacks(play.state, command.who)
    if len(state.fighters) == 1:
        raise IllegalAction(f"{fighter.name} is the only fighter left")
    play.emit(*state.game.displaced(fighter), ev.FighterRemoved(fighter.name))


def _place(play: Play, command: commands.Place) -> None:
    state, fighter = play.state, _between_attacks(play.state, command.who)
    movement.require_room(state, fighter, command.to)
    arrives = fighter.status is Status.WAITING
    status = standing_status(state, fighter)
    play.emit(*state.game.displaced(fighter), ev.Placed(fighter.name, command.to, status))
    if arrives:
        moments.fire(play, fighter, Moment.FIGHT_START)


def _reorder(play: Play, command: commands.Reorder) -> None:
    state = play.state
    name = named(state, command.who).name
    if name not in state.order:
        raise IllegalAction("there is no turn order yet")
    if not 1 <= command.position <= len(state.order):
        raise IllegalAction(f"the turn order has places 1 to {len(state.order)}")
    order = [other for other in state.order if other != name]
    order.insert(command.position - 1, name)
    play.emit(ev.Reordered(tuple(order), tuple(other for other in order if other in state.queue)))


def _grant(play: Play, command: commands.Grant) -> None:
    state = play.state
    if not command.value:
        raise IllegalAction("a bonus of 0 changes nothing")
    until = state.round + command.rounds - 1 if command.rounds else None
    bonus = Bonus(named(state, command.who).name, checked_name(command.name), command.value, until)
    play.emit(ev.BonusGiven(bonus, by_gm=True))


def _hide_or_reveal(play: Play, command: commands.Hide | commands.Reveal) -> None:
    event = ev.Concealed if isinstance(command, commands.Hide) else ev.Revealed
    play.emit(*map(event, _all_named(play.state, command.who)))


def _living(state: State, names: Sequence[str], amount: int = 1) -> list[Fighter]:
    """Those of the named who are not dead. It refuses if that is nobody."""
    require_no_request(state)
    if amount < 1:
        raise IllegalAction("the amount must be 1 or more")
    fighters = _all_named(state, names)
    living = [fighter for fighter in fighters.values() if fighter.status is not Status.DEAD]
    if not living:
        raise IllegalAction(f"{listed(fighters)} {'are' if len(fighters) > 1 else 'is'} dead")
    return living


def _track(state: State, name: str | None) -> str | None:
    return known_name(name, state.game.file.tracks, "there is no track") if name else None


def _hurt(play: Play, command: commands.Hurt) -> None:
    state = play.state
    fighters, track = _living(state, command.who, command.amount), _track(state, command.track)
    attacks.require_nonlethal(state, command.nonlethal)
    for fighter in fighters:
        if fighter.status is not Status.DEAD:
            play.emit(Hurt(fighter.name, command.amount, PURE, command.nonlethal, (), None, None, track))
            blow = AttackContext(state, None, fighter, {"type": (PURE,)})
            harm.deal(play, blow, command.amount, command.nonlethal, track)


def _adjust(play: Play, command: commands.Adjust) -> None:
    state, fighter = play.state, _between_attacks(play.state, command.who)
    attacks.require_nonlethal(state, bool(command.nonlethal))
    labels = {"lethal": "lethal damage", "nonlethal": "non-lethal damage"}
    labels |= {"ap": "AP", "mp": "MP", "hp_left": "HP"}
    now = {name: getattr(fighter, name) for name in labels}
    new = now | {name: value for name in labels if (value := getattr(command, name)) is not None}
    if not 0 <= new["hp_left"] <= fighter.hp:
        raise IllegalAction(f"{fighter.name} can have 0 to {fighter.hp} HP")
    if new == now:
        raise IllegalAction(f"that changes none of {fighter.name}'s numbers")
    if min(new.values()) < 0:
        raise IllegalAction("damage, AP and MP cannot be negative")
    wounds = Wounds(new["lethal"], new["nonlethal"], fighter.tracks)
    if new["hp_left"] != now["hp_left"]:
        wounds = Wounds(fighter.hp - new["hp_left"], 0, fighter.tracks)
    if (lost := wounds.lethal + wounds.nonlethal) > fighter.hp:
        raise IllegalAction(f"{fighter.name}'s track has {fighter.hp} boxes, too few for {lost} damage")
    if wounds != wounds_of(fighter):
        legality.require_footing(state, fighter)
    changed = tuple(Term(label, new[name]) for name, label in labels.items() if new[name] != now[name])
    play.emit(Adjusted(fighter.name, new["ap"], new["mp"], changed))
    if wounds != wounds_of(fighter):
        play.emit(*harm.wounds_set(state, fighter, wounds))


def _impair(play: Play, command: commands.Impair) -> None:
    fighter = named(play.state, command.who)
    legality.require_attribute(play.state, command.stat)
    event = harm.ability_changed(fighter, command.stat, -command.points, by_gm=True)
    if not event.change:
        raise IllegalAction(f"that leaves {fighter.name}'s {command.stat} as it is")
    play.emit(event)


def _heal(play: Play, command: commands.Heal) -> None:
    fighters = _living(play.state, command.who, command.amount)
    track = _track(play.state, command.track)
    if not any(lost_on(play.state.game, fighter, track) for fighter in fighters):
        raise IllegalAction(f"there is no damage to heal on {listed(each.name for each in fighters)}")
    for fighter in fighters:
        harm.mend(play, fighter, command.amount, None, track)


def _apply(play: Play, command: commands.Apply) -> None:
    condition = play.state.mechanics.condition(command.using)
    parse_lasts(command.lasts or condition.lasts)
    for fighter in _living(play.state, command.who, command.stacks):
        afflict(play, fighter, condition.name, command.stacks, command.lasts, fighter, None)


def _remove(play: Play, command: commands.Remove) -> None:
    if not command.using and not any(each.conditions for each in play.state.fighters.values()):
        raise IllegalAction("nobody has a condition")
    name, fighters = play.state.mechanics.condition(command.using).name, _living(play.state, command.who)
    if not any(affliction(fighter, name) for fighter in fighters):
        raise IllegalAction(f"{name} is not on {listed((each.name for each in fighters), 'or')}")
    for fighter in fighters:
        relieve(play, fighter, name, None, None)


def _amend(play: Play, command: commands.Amend) -> None:
    state, fighter = play.state, _between_attacks(play.state, command.who)
    assert state.scenario.amend
    sheet = state.scenario.amend(state, fighter.sheet, command.changes)
    if sheet == fighter.sheet:
        raise IllegalAction(f"that changes nothing on {fighter.name}'s sheet")
    changed = enlisting.refit(state, fighter, sheet)
    if changed.status is not Status.DEAD:
        legality.require_footing(state, fighter)
    changed.team = match(sheet.team, state.teams) or sheet.team
    if changed.team != fighter.team:
        share_numbers([changed], state.mechanics, state.fighters.values())
    if sheet.control is not fighter.sheet.control:
        changed.control = sheet.control
    for name, value in sheet.numbers.items():
        if fighter.sheet.numbers.get(name) != value:
            changed.set_resource(name, value)
    amended = Amended(changed, command.changes)
    play.emit(*([amended] if changed.status is UP else [amended, *state.game.displaced(fighter)]))


def _paint(play: Play, command: commands.Paint) -> None:
    state = play.state
    require_no_request(state)
    names = [ground.name for ground in state.board.legend.values()]
    terrain = known_name(command.terrain, names, "there is no terrain")
    if not command.at:
        raise IllegalAction("say which cells of the map, such as B2 or B2:D4")
    for cell in command.at:
        legality.require_on_map(state, cell)
    if not (events := repainted(state, dict.fromkeys(command.at), terrain, None)):
        raise IllegalAction(f"nothing would change: each cell is {terrain} already, or is occupied")
    play.emit(*events)


def _defined(scenario: Scenario) -> int:
    tables = scenario.templates, scenario.mechanics.by_name, scenario.mechanics.actions
    return sum(map(len, (*tables, *scenario.library.values())))


def _include(play: Play, command: commands.Include) -> None:
    state = play.state
    require_no_request(state)
    library = checked_name(command.library)
    if len(state.included) >= limits.INCLUDED:
        raise IllegalAction(f"the GM is limited to {limits.INCLUDED} libraries in a run")
    if _defined(state.scenario.including(command.definitions)) == _defined(state.scenario):
        raise IllegalAction(f"this fight has all of {library} already")
    play.emit(Included(library, command.definitions))


DECIDERS: dict[type[Command], Decider] = {
    commands.Hurt: _hurt,
    commands.Heal: _heal,
    commands.Adjust: _adjust,
    commands.Impair: _impair,
    commands.Apply: _apply,
    commands.Remove: _remove,
    commands.Amend: _amend,
    commands.Paint: _paint,
    commands.Include: _include,
    commands.Hide: _hide_or_reveal,
    commands.Reveal: _hide_or_reveal,
    commands.Describe: _say,
    commands.Declare: _say,
    commands.Narrate: _narrate,
    commands.Note: _say,
    commands.HandOver: _hand_over,
    commands.RealDice: _real_dice,
    commands.DropScript: _drop_script,
    commands.AddFighter: _add_fighter,
    commands.RemoveFighter: _remove_fighter,
    commands.Place: _place,
    commands.Reorder: _reorder,
    commands.Grant: _grant,
}

"""Any trait, condition, terrain or action in plain words, made from its definition. "It" is the bearer."""

from collections.abc import Iterable, Iterator, Mapping

from fistful.sim.mechanics import definitions as defs
from fistful.sim.mechanics.definitions import Action, Aim, Effect, Moment, Role, Side, Trait
from fistful.sim.mechanics.formula_words import format_amount, format_role, format_when
from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import PURE
from fistful.sim.model.state import Clock
from fistful.sim.util.words import count, listed

_RESOURCES = {"ap": "AP", "mp": "MP"}
_MODIFIERS = {
    "attack": "{signed} {dice} to attack",
    "defence": "{signed} {dice} to defend",
    "test": "{signed} {dice} on tests",
    "rolls": "{signed} {dice} on every roll",
    "damage": "{signed} damage dealt",
    "pierce": "ignores {plain} AV",
    "av": "{signed} AV",
    "damage_taken": "{signed} damage taken",
    "penalty": "{signed} to its wound penalty",
    "ap": "{signed} AP a turn",
    "success_on": "{signed} to the face that a die needs",
    "reroll": "failed dice of {plain} or lower are rolled again once",
    "explode": "each 6 adds a die",
}
_MOMENTS = {
    Moment.FIGHT_START: "the fight starts",
    Moment.TURN_START: "its turn starts",
    Moment.TURN_END: "its turn ends",
    Moment.HIT: "it hits",
    Moment.MISS: "it misses",
    Moment.WAS_HIT: "it is hit",
    Moment.WAS_MISSED: "it is missed",
    Moment.DAMAGED: "it takes damage",
    Moment.DOWNED: "it falls",
    Moment.DOWNS: "it fells someone",
    Moment.FUMBLE: "it fumbles",
    Moment.ODDITY: "it rolls an oddity",
    Moment.MOVE: "it ends a move",
    Moment.ENTER: "a fighter enters",
    Moment.SOURCE_DOWNED: "its source falls",
    Moment.EXPIRES: "its time runs out",
}
_AIMS = {Aim.ENEMY: "an enemy", Aim.ALLY: "an ally or itself", Aim.ANYONE: "anyone", Aim.CELL: "a cell"}
_ONE_OF = {Side.EVERYONE: "other fighter", Side.ENEMIES: "enemy", Side.ALLIES: "ally"}
_BANS = {"weapons": "use weapons", "cast": "cast spells"}


def format_resource(name: str) -> str:
    return _RESOURCES.get(name, name)


def format_price(price: Mapping[str, int] | Mapping[str, Formula]) -> str:
    """`2 AP and 4 MP`. It is empty for what is free."""
    amounts = {what: str(n) if isinstance(n, int) else _term(n) for what, n in price.items()}
    return listed(f"{amount} {format_resource(what)}" for what, amount in amounts.items() if amount != "0")


def explain(definition: Trait | Action, game: GameNames) -> str:
    """A few sentences that hold all that it does. Its own `description` is not among them."""
    parts = _action(definition, game) if isinstance(definition, Action) else _trait(definition, game)
    return " ".join(f"{part[0].upper()}{part[1:]}." for part in parts) or "It does nothing by itself."


def _term(formula: Formula) -> str:
    """An amount that can stand before a noun."""
    return format_amount(formula) if formula.constant is not None else f"({format_amount(formula)})"


def _if(when: Formula | None) -> str:
    return f" if {format_when(when)}" if when else ""


def _for(lasts: str) -> str:
    clock, number = defs.parse_lasts(lasts)
    fixed = {Clock.TURN: "this turn", Clock.FIGHT: "the fight", Clock.RUN: "the whole run"}
    return f"for {fixed.get(clock) or count(number, clock[:-1])}"


def _modifier(what: str, amount: Formula, game: GameNames) -> str:
    usual = "{signed} {dice} to {what}" if what in (*game.defences, *game.rolls) else "{signed} {what}"
    words = _MODIFIERS.get(what) or usual
    words, what = ("{signed} {what}", game.phrases[what]) if what in game.phrases else (words, what)
    number, by = amount.constant, format_amount(amount)
    signed = "" if number is None else f"{number:+}"
    dice = "die" if number in (1, -1) else "dice"
    told = words.format(signed=signed, plain=_term(amount), what=what, dice=dice)
    if signed or "{signed}" not in words:
        return told
    lowers = by.startswith("minus ") and not any(sign in by for sign in (" + ", " - ", " if "))
    told = told.strip().removeprefix("to ")
    return f"lowers {told} by {by.removeprefix('minus ')}" if lowers else f"raises {told} by {by}"


def _modifiers(modify: Iterable[Mapping[str, Formula]], game: GameNames) -> Iterator[str]:
    for changes in modify:
        amounts = [_modifier(what, amount, game) for what, amount in changes.items() if what != "when"]
        if amounts:
            yield listed(amounts) + _if(changes.get("when"))


def _whom(to: Role | defs.Group) -> str:
    if isinstance(to, Role):
        return format_role(to)
    one = _ONE_OF[to.affects]
    near = f"within {count(to.within, 'cell')} of {format_role(to.of)}{_if(to.when)}"
    if to.most == 1:
        return f"the nearest {one} {near}"
    return f"each {one} {near}" + (f" (the nearest {to.most})" if to.most else "")


def _change(what: str, amount: Formula) -> str:
    loss = -(amount.constant or 0)
    return (f"loses {loss} " if loss > 0 else f"gains {_term(amount)} ") + format_resource(what)


def _effect(effect: Effect, who: str) -> str:
    stacks = f" ×{_term(effect.stacks)}" if effect.stacks else ""
    lasts = f" {_for(effect.lasts)}" if effect.lasts else ""
    if effect.damage:
        kinds = "non-lethal " * effect.nonlethal + f"{effect.type} " * (effect.type != PURE)
        if effect.damage.constant is None:
            return f"{who} takes {kinds}damage equal to {format_amount(effect.damage)}"
        return f"{who} takes {effect.damage.constant} {kinds}damage"
    if effect.heal:
        return f"{who} heals {'by ' * (effect.heal.constant is None)}{format_amount(effect.heal)}"
    if effect.apply:
        return f"{who} gains {effect.apply}{stacks}{lasts}"
    if effect.remove:
        return f"{who} loses {effect.remove}{stacks}"
    if effect.gain:
        return f"{who} {listed(_change(*each) for each in effect.gain.items())}"
    if effect.set:
        left = (f"{_term(amount)} {format_resource(what)}" for what, amount in effect.set.items())
        return f"{who} is left with {listed(left)}"
    if effect.flee:
        return f"{who} leaves the fight"
    if effect.impair:
        return f"{who} suffers ability damage of {format_price(effect.impair)}"
    if effect.push:
        if (cells := effect.push.constant) is None:
            return f"{who} is pushed as many cells as {format_amount(effect.push)}"
        return f"{who} is {'pulled' if cells < 0 else 'pushed'} {count(abs(cells), 'cell')}"
    if test := effect.test:
        ways = (("pass", test.passed), ("failure", test.failed))
        results = (f"on a {way}, {_effects(then, who)}" for way, then in ways if then)
        sequel = f" ({'; '.join(results)})" if test.passed or test.failed else ""
        return f"{who} rolls {format_amount(test.roll)} against a TN of {format_amount(test.tn)}{sequel}"
    if effect.attack:
        weapon = "" if effect.attack == defs.WEAPON else f" with {effect.attack}"
        return f"{format_role(effect.by)} makes a free attack{weapon} on {who}"
    if effect.place:
        return f"{who if effect.to else 'it'} is put in the cell"
    if effect.summon:
        return f"one {effect.summon} joins its team"
    if effect.terrain:
        return f"the ground {f'under {who} ' * bool(effect.to)}becomes {effect.terrain}{lasts}"
    return f'the story says "{" ".join(effect.say.split())}"' if effect.say else "nothing happens"


def _effects(effects: Iterable[Effect], usual: str) -> str:
    """`usual` is whom an effect happens to if it names nobody."""
    told = (_effect(each, _whom(each.to) if each.to else usual) + _if(each.when) for each in effects)
    return ", then ".join(told)


def _trait(trait: Trait, game: GameNames) -> Iterator[str]:
    if isinstance(trait, defs.OwnTerrain):
        yield from [f"blocks {listed(trait.blocks)}"] * bool(trait.blocks)
        yield from [f"costs {trait.cost} to enter"] * ("movement" not in trait.blocks and trait.cost != 1)
    yield from _modifiers(trait.modify, game)
    for moment, effects in trait.on.items():
        if effects:
            usual = "the target" if moment in (Moment.HIT, Moment.MISS) else "it"
            yield f"when {_MOMENTS[moment]}, {_effects(effects, usual)}"
    if reaction := trait.reaction:
        who = f"an ally within {count(reaction.within, 'cell')}" if reaction.within else "it"
        who = f"it or {who}" if reaction.within and not reaction.takes_blow else who
        price = f" pay {paid} and" if (paid := format_price(reaction.cost)) else ""
        blow = "it takes the blow" if reaction.takes_blow else ""
        does = filter(None, (blow, _effects(reaction.effects, "it")))
        yield f"when {who} is attacked{_if(reaction.when)}, it may{price} react: {', and '.join(does)}"
    if trait.cannot:
        bans = (_BANS.get(ban, ban) if ban in game.bans else f"use {ban}" for ban in trait.cannot)
        yield f"cannot {listed(bans, 'or')}"
    if trait.immune:
        yield f"immune to {listed(trait.immune)}"
    if trait.actions:
        yield f"can use {listed(trait.actions)}"
    if aura := trait.aura:
        yield f"each {_ONE_OF[aura.affects]} in sight within {count(aura.within, 'cell')} has {aura.gives}"
    if isinstance(trait, defs.Condition):
        until = f", or until {listed(map(_MOMENTS.__getitem__, trait.until), 'or')}" if trait.until else ""
        yield f"lasts {_for(trait.lasts)}{until}"
        yield from [f"stacks up to {trait.stacks}"] * (trait.stacks > 1)


def _aim(action: Action) -> Iterator[str]:
    by_weapon = action.range is None and action.attack is defs.AttackKind.WEAPON
    if action.target is not Aim.SELF:
        far = count(1 if action.range is None else action.range, "cell")
        yield f"aimed at {_AIMS[action.target]} within {'reach of the weapon' if by_weapon else far}"
    who = "everyone" if action.affects is Side.EVERYONE else action.affects.value
    if area := action.area:
        centre = "itself" if action.target is Aim.SELF else "that"
        if area.burst is not None:
            yield f"falls on {who} within {count(area.burst, 'cell')} of {centre}"
        else:
            length = count(area.line or area.cone or 0, "cell")
            yield f"falls on {who} in a {'line' if area.line else 'cone'} of {length}"


def _action(action: Action, game: GameNames) -> Iterator[str]:
    by_weapon = action.attack is defs.AttackKind.WEAPON
    price = format_price({"ap": Formula("0" if by_weapon else "1"), **action.cost})
    if by_weapon and "ap" not in action.cost:
        price = "the weapon's AP" + (f" and {price}" if price else "")
    yield f"costs {price or 'nothing'}"
    if action.uses is not None:
        yield f"{count(action.uses, 'use')} in a fight"
    if action.cooldown is not None:
        yield f"waits {count(action.cooldown, 'round')} between uses" if action.cooldown else "once a round"
    if action.when:
        yield f"only{_if(action.when)}"
    yield from _aim(action)
    rolls = f"rolls {format_amount(action.roll)}" if action.roll else ""
    if action.attack:
        yield f"a {action.attack} attack" + (f" that {rolls}" if rolls else "")
    elif action.opposed:
        yield f"{rolls} against {format_amount(action.opposed)}"
    elif rolls:
        yield f"{rolls} against a TN of {format_amount(action.tn or Formula('1'))}"
    yield from _modifiers(action.modify, game)
    usual = "it" if action.target is Aim.SELF and not action.area else "the target"
    won, lost = ("a hit", "a miss") if action.attack else ("a success", "a failure")
    leads = (f"on {won}, ", f"on {lost}, ", "in any case, " * action.rolls)
    for lead, effects in zip(leads, (action.hit, action.miss, action.effects), strict=True):
        if effects:
            yield lead + _effects(effects, usual)

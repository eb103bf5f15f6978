"""The odds of an attack or an action in words, before it is made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from attrs import evolve

from fistful.sim.engine.forecasts import glance, glances, making, odds_of, suffered
from fistful.sim.grid import label
from fistful.sim.mechanics.program import ATTACKER, DEFENCE, NONE, TARGET
from fistful.sim.mechanics.words import format_price, format_resource
from fistful.sim.model.commands import Act, Attack, Choose, Command, Defend
from fistful.sim.model.dice import total
from fistful.sim.model.die import HIGHEST, HITS, LOWEST, SET, SUM
from fistful.sim.model.effect_events import Gained, Mended, Shifted
from fistful.sim.model.sheet import Mode
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.model.views import Preview
from fistful.sim.rules import answers, attacks, legality, reactions
from fistful.sim.rules.action_checks import Plan, exchange_context, plan
from fistful.sim.rules.context import AttackContext, attack_context
from fistful.sim.rules.outcomes import Branch
from fistful.sim.rules.outline import outline, program_of
from fistful.sim.rules.rolls import ADDED, FACES
from fistful.sim.rules.step_odds import step_odds
from fistful.sim.rules.step_results import answered
from fistful.sim.story.dice import format_dice, format_pool, format_reading
from fistful.sim.story.lines import format_sum
from fistful.sim.util.words import listed, percent


def _may(chance: float, what: str) -> list[str]:
    """`27% that troll is moved`. What is sure needs no figure, and what cannot be is left out."""
    return [f"{percent(chance)} that " * (chance < 1 - 1e-9) + what] * (chance > 1e-9)


def format_odds(branches: Sequence[Branch], actor: Fighter, target: Fighter, verb: str | None) -> list[str]:
    """`62% to hit`, `3.1 damage expected`, and what else may befall the target."""
    odds, who = odds_of(branches, actor.name, target.name), target.name
    had, now = {each.name for each in target.conditions}, odds.conditions
    dead = sum(way.chance for way in branches if way.state.fighters[who].status is Status.DEAD)
    return [
        *[f"{percent(odds.hit)} to {verb}"] * bool(verb),
        *[f"{odds.mean_damage:.1f} damage expected"] * bool(odds.mean_damage or "hit" in (verb or "")),
        *_may(dead * (target.status is not Status.DEAD), f"{who} dies"),
        *_may((odds.down - dead) * bool(target.hp_left), f"{who} goes down"),
        *(part for name in now if name not in had for part in _may(now[name], f"{who} gains {name}")),
        *(part for name in sorted(had) for part in _may(1 - now.get(name, 0), f"{who} loses {name}")),
    ]


def besides(branches: Sequence[Branch], target: Fighter, actor: Fighter) -> list[str]:
    """Healing, pushes, gains and harm to the actor, which the odds of an attack leave out."""
    sums = defaultdict[str, float](float)
    for chance, after, events in branches:
        moved = any(isinstance(event, Shifted) and event.who == target.name for event in events)
        sums[f"%{target.name} is moved"] += chance * moved
        if actor is not target:
            falls = after.fighters.get(actor.name, actor).status in (Status.DOWN, Status.DEAD)
            sums[f"damage to {actor.name}"] += chance * suffered(events, actor.name)
            sums[f"%{actor.name} falls"] += chance * (falls and actor.status is UP)
        for event in events:
            if isinstance(event, Mended) and event.who == target.name:
                sums["healing expected"] += chance * event.amount
            elif isinstance(event, Gained) and not event.paid and event.who == target.name:
                sums[format_resource(event.what)] += chance * event.change
    told = (_may(n, what[1:]) if what[0] == "%" else [f"{n:.1f} {what}"] for what, n in sums.items() if n)
    return [part for parts in told for part in parts]


def preview_action(state: State, command: Act) -> Preview:
    actor = legality.named(state, command.who)
    planned = plan(state, actor, command)
    action, targets = planned.action, planned.underway.targets
    lines, details = {}, [f"costs {format_price(planned.price) or 'nothing'}"]
    verb = ("hit" if action.attack else "succeed") if action.rolls else None
    expected, each_seen = 0.0, glances(state, planned)
    for name, seen in each_seen.items():
        odds, target = odds_of(seen.branches, actor.name, name), state.fighters[name]
        told = name != targets[0] and seen is each_seen[targets[0]]  # what the actor suffers in all of them
        parts = format_odds(seen.branches, actor, target, verb)
        parts += besides(seen.branches, target, target if told else actor)
        lines[name] = seen.marked(", ".join(parts)) if parts else "no change"
        expected += odds.mean_damage
        if action.rolls and len(targets) == 1:
            details += _pools(exchange_context(state, planned.underway, target))
    if action.description:
        details.append(action.description)
    if not action.spreads:
        return Preview(lines[targets[0]], tuple(details))
    friends = [name for name in targets if state.fighters[name].team == actor.team]
    about = "" if all(seen.whole for seen in each_seen.values()) else "about "
    summary = f"touches {listed(targets) or 'nobody'}"
    summary += f": {about}{expected:.1f} damage expected" if expected else ""
    summary += f" ({listed(friends)}: own side!)" if friends and expected else ""
    if works := list(_works(planned)):
        lines = {name: line for name, line in lines.items() if line != "no change"}
        summary = "; ".join([summary] * bool(lines) + works)
    short = {name: line.replace(f"that {name} ", "that it ") for name, line in lines.items()}
    each = (f"{name}: {line.replace(' expected', '')}" for name, line in short.items())
    return Preview(summary, (*each, *details))


def _works(planned: Plan) -> Iterator[str]:
    """What an action is sure to do at its cell, whoever is there."""
    action, cell = planned.action, label(planned.underway.cell)
    for effect in (each for each in action.effects if not (each.when or each.to)):
        if effect.terrain:
            yield f"turns {'the area' if action.area else cell} into {effect.terrain}"
        elif effect.summon:
            yield f"summons one {effect.summon} at {cell}"
        elif effect.place:
            yield f"goes to {cell}"


def _pools(context: AttackContext) -> list[str]:
    """The dice and the sums that are known before anything is rolled."""
    sketch = outline(context, settled=True)
    names = [each and each.name for each in (context.attacker, context.target)]
    lines = [f"{names[side]}, {what}: {format_pool(pool)}" for side, what, pool in sketch.pools if pool.terms]
    return lines + [f"{names[side]}, {what} = {format_sum(terms)}" for side, what, terms in sketch.values]


def _workings(context: AttackContext) -> list[str]:
    lines = _pools(context)
    if context.values.get(DEFENCE) == NONE:
        lines.append(f"{context.fighter(TARGET).name}: no defence")
    if context.state.game.file.armour_against and (terms := outline(context).damage):
        told = format_sum(evolve(term, name=term.name or context.facts["label"]) for term in terms)
        for awaited in (term.name for term in terms if term.name and not term.value):
            told = told.replace(f"{awaited} 0", awaited)
        lines.append(f"damage = {told}")
    return lines


def _rolled_so_far(context: AttackContext) -> Iterator[str]:
    """Each roll that a waiting attack has made: its faces if they can still change, and what it came to."""
    values, game = context.values, context.state.game
    for name, step in program_of(context).rolls.items():
        kinds = {
            kind: values.get(f"{name}.{FACES}.{place}", ()) + values.get(f"{name}.{ADDED}.{place}", ())
            for place, kind in enumerate(step.keys.kinds or ("",))
        }
        told = [f"{kind} [{' '.join(map(str, faces))}]".strip() for kind, faces in kinds.items() if faces]
        read = (each for each in (HITS, SUM, HIGHEST, LOWEST, SET) if f"{name}.{each}" in values)
        told += (format_reading(values[f"{name}.{each}"], each, game) for each in islice(read, 1))
        if told:
            yield f"{context.fighter(step.side).name}, {step.title}: {', '.join(told)}"


_HIT_WORDS = {
    Mode.GRAPPLE: ("take hold", "be held"),
    Mode.ESCAPE: ("break free", "lose the hold"),
    Mode.CONTEST: ("succeed", "give way"),
}
"""The attacker's word and the target's, where those are not "hit" and "be hit"."""


def preview_attack(state: State, command: Command, context: AttackContext) -> Preview:
    """An attack, or an answer to the one that waits."""
    assert context.option
    verbs = _HIT_WORDS.get(context.option.mode, ("hit", "be hit"))
    attacker, target, verb, dice = context.fighter(ATTACKER), context.fighter(TARGET), verbs[0], ""
    if isinstance(command, Defend | Choose):
        question, waiting = answers.pending_question(state)
        word, mp = (command.defence, command.mp) if isinstance(command, Defend) else (command.option, 0)
        offer = question.offer(word, state.pending.who) if word else question.default
        verb, details = verbs[question.step.side], list(_rolled_so_far(context))
        odds = partial(answers.answer_odds, question, waiting, offer, mp)
        if offer.pool:
            size = max(offer.pool.dice, total(offer.pool.terms) + mp)
            dice = f"{format_dice(evolve(offer.pool, dice=size))}: "
            details.append(f"{state.pending.who}, {offer.name}: {format_pool(offer.pool)}")
        elif any(each.pool for each in question.open):
            dice = "0 dice: "
        if question.step is question.step.program.opening_choice():
            details = _workings(evolve(context, values=dict(answered(question.step, offer, mp).values)))
        if offer.cost:
            details.append(f"costs {format_price(offer.price)}")
    else:
        odds, details = partial(step_odds, program_of(context), context), _workings(context)
    if context.option.mode in state.game.results:
        found = odds()
        hit = sum(chance for outcome, chance in found.ways if outcome.hit)
        return Preview(f"{dice}{'about ' * (not found.exact)}{percent(hit)} to {verb}", tuple(details))
    if underway := state.underway:  # the other targets' exchanges are left out
        state = state.copy()
        state.underway = evolve(underway, targets=(target.name,), answers=())
    seen = glance(state, making(command))
    parts = format_odds(seen.branches, attacker, target, verb) + besides(seen.branches, target, attacker)
    return Preview(dice + seen.marked(", ".join(parts)), tuple(details))


def _preview_reaction(state: State, command: Command) -> Preview:
    """What each of those concerned can expect to suffer."""
    asked, seen = state.pending, glance(state, making(command))
    names = dict.fromkeys((asked.attack.who, asked.who, asked.attack.attacker))
    means = {name: sum(way.chance * suffered(way.events, name) for way in seen.branches) for name in names}
    parts = [f"{mean:.1f} damage expected to {name}" for name, mean in means.items() if mean]
    return Preview(seen.marked(", ".join(parts) or "no damage"))


def preview(state: State, command: Command) -> Preview | None:
    """None for a command that has no odds."""
    if own := state.game.previews.get(type(command)):
        return own(state, command)
    if isinstance(command, Defend | Choose):
        if reactions.is_reaction(state.pending):
            return _preview_reaction(state, command)
        return preview_attack(state, command, answers.pending_question(state)[1])
    if isinstance(command, Attack):
        attacker, target = legality.named(state, command.who), state.fighter(command.target)
        option = attacks.chosen_weapon(state, attacker, target, command.using)
        context = attack_context(state, attacker, option, target, command.nonlethal, command.mp)
        return preview_attack(state, command, context)
    return preview_action(state, command) if isinstance(command, Act) else None

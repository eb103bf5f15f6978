"""The odds of an attack or an action in words, before it is made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fistful.sim.engine.forecasts import glances, odds_of, suffered
from fistful.sim.grid import label
from fistful.sim.mechanics.words import format_price, format_resource
from fistful.sim.model.commands import Act
from fistful.sim.model.dice import Pool
from fistful.sim.model.effect_events import Gained, Mended, Shifted
from fistful.sim.model.events import Rolled
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import AttackOdds, Preview
from fistful.sim.rules.aims import Plan, plan
from fistful.sim.rules.legality import named
from fistful.sim.rules.outcomes import Branch
from fistful.sim.story.common import format_pool
from fistful.sim.util.words import listed, percent


def format_odds(odds: AttackOdds, target: Fighter, verb: str | None) -> list[str]:
    """`62% to hit`, `3.1 damage expected`, and what else may befall the target."""
    had = {each.name for each in target.conditions}
    now = odds.conditions or {}
    return [
        *[f"{percent(odds.hit)} to {verb}"] * bool(verb),
        *[f"{odds.mean_damage:.1f} damage expected"] * bool(odds.mean_damage or "hit" in (verb or "")),
        *[f"{percent(odds.down)} down"] * bool(odds.down and (target.hp_left or "hit" in (verb or ""))),
        *(f"{percent(chance)} {name}" for name, chance in now.items() if name not in had),
        *(
            f"{percent(1 - now.get(name, 0))} no longer {name}"
            for name in sorted(had)
            if now.get(name, 0) < 1 - 1e-9
        ),
    ]


def besides(branches: Sequence[Branch], target: Fighter, actor: Fighter) -> list[str]:
    """Healing, pushes and gains, which the odds of an attack leave out."""
    sums = defaultdict[str, float](float)
    for chance, _, events in branches:
        moved = any(isinstance(event, Shifted) and event.who == target.name for event in events)
        sums["%moved"] += chance * moved
        sums[f"damage to {actor.name}"] += chance * (
            suffered(events, actor.name) if actor is not target else 0
        )
        for event in events:
            if isinstance(event, Mended) and event.who == target.name:
                sums["healing expected"] += chance * event.amount
            elif isinstance(event, Gained) and not event.paid and event.who == target.name:
                sums[format_resource(event.what)] += chance * event.change
    return [
        f"{percent(n)} {what[1:]}" if what[0] == "%" else f"{n:.1f} {what}" for what, n in sums.items() if n
    ]


def pools_in(branches: Sequence[Branch]) -> list[str]:
    rolls = (event for event in branches[0].events if isinstance(event, Rolled) and event.terms)
    return [*dict.fromkeys(f"{r.who}, {r.label}: {format_pool(Pool(r.terms, r.dice))}" for r in rolls)][:4]


def preview_action(state: State, command: Act) -> Preview:
    actor = named(state, command.who)
    planned = plan(state, actor, command)
    action, targets = planned.action, planned.deed.targets
    lines, details = {}, [f"costs {format_price(planned.price) or 'nothing'}"]
    verb = ("hit" if action.attack else "succeed") if action.rolls else None
    total, each_seen = 0.0, glances(state, planned)
    for name, seen in each_seen.items():
        odds, target = odds_of(seen.branches, actor.name, name), state.fighters[name]
        told = name != targets[0] and seen is each_seen[targets[0]]  # what the actor suffers in all of them
        parts = format_odds(odds, target, verb) + besides(seen.branches, target, target if told else actor)
        lines[name] = seen.marked(", ".join(parts)) if parts else "no change"
        total += odds.mean_damage
        details += pools_in(seen.branches) if len(targets) == 1 else ()
    if action.description:
        details.append(action.description)
    if not action.spreads:
        return Preview(lines[targets[0]], tuple(details))
    friends = [name for name in targets if state.fighters[name].team == actor.team]
    about = "" if all(seen.whole for seen in each_seen.values()) else "about "
    summary = f"touches {listed(targets) or 'nobody'}"
    summary += f": {about}{total:.1f} damage expected" if total else ""
    summary += f" ({listed(friends)}: own side!)" if friends and total else ""
    if works := list(_works(planned)):
        lines = {name: line for name, line in lines.items() if line != "no change"}
        summary = "; ".join([summary] * bool(lines) + works)
    each = (f"{name}: {line.replace(' expected', '')}" for name, line in lines.items())
    return Preview(summary, (*each, *details))


def _works(planned: Plan) -> Iterator[str]:
    """What an action is sure to do at its cell, whoever is there."""
    action, cell = planned.action, label(planned.deed.cell)
    for effect in (each for each in action.effects if not (each.when or each.to)):
        if effect.terrain:
            yield f"turns {'the area' if action.area else cell} into {effect.terrain}"
        elif effect.summon:
            yield f"summons one {effect.summon} at {cell}"
        elif effect.place:
            yield f"goes to {cell}"

# Conditions, traits, actions and terrain for fights in 66, of Fistful's own making.
# Use them with `include: [mechanics-66.yaml]`. Nothing here acts until a sheet, the rules or the map names it.
# The dice never change in 66: `attack` adds advantage, which is hits, and `defence` adds to guard.
ruleset: "66"
damage_types: [fire]
skills: [alchemy, athletics, charisma]

conditions:
  poisoned:
    description: Takes 1 damage as each of its next two turns starts.
    lasts: 2 turns
    on: {turn_start: {damage: 1}}
  burning:
    description: Takes 1 fire damage as its turn ends, for two whole turns.
    lasts: 2 turns
    on: {turn_end: {damage: 1, type: fire}}
  stunned:
    description: Loses its next turn.
    lasts: 1 turn
    cannot: [act, move]
  rattled:
    description: A disadvantage of 1 on its attacks, and 1 less guard, until the end of its next turn.
    lasts: 1 turn
    modify: {attack: -1, defence: -1}
  guarded:
    description: 2 more guard until its next turn.
    lasts: 1 round
    modify: {defence: 2}

traits:
  flanking:
    description: An advantage of 1 in melee against an enemy that an ally is next to as well.
    modify: {attack: 1, when: melee and distance <= 1 and target.enemies(1) >= 2}
  charge:
    description: +1 damage in melee after moving three cells or more.
    modify: {damage: 1, when: melee and moved >= 3}
  riposte:
    description: A melee attack that falls two hits short of its guard earns a free attack.
    on: {was_missed: {attack: weapon, to: attacker, when: melee and net <= -2}}
  tough:
    description: Takes 1 less from each blow of 2 or more.
    modify: {damage_taken: -1, when: damage >= 2}
  regeneration:
    description: Heals 1 as its turn starts, unless it is down or burning.
    on: {turn_start: {heal: 1, when: 0 < hp_left < hp and not has(burning)}}
  venomous:
    description: A hit poisons. For a fighter or a move.
    on: {hit: {apply: poisoned}}
  leader:
    description: Allies within two cells are inspired.
    aura: {within: 2, affects: allies, gives: inspired}
  inspired:
    description: An advantage of 1 on its attacks.
    modify: {attack: 1}

actions:
  full defence:
    description: In place of a move, 2 more guard until the next turn.
    target: self
    effects: {apply: guarded}
  stunning blow:
    description: A melee attack at a disadvantage of 1. On a hit the target loses a turn. Every third round.
    attack: weapon
    when: melee
    cooldown: 2
    modify: {attack: -1}
    hit: {apply: stunned}
  shove:
    description: An athletics check against a neighbour's guard, which pushes it back two cells.
    attack: melee
    roll: athletics
    hit: {push: 2}
  taunt:
    description: Beside its move, a charisma check of difficulty 2 that rattles an enemy. Every other round.
    cost: {ap: 0}
    cooldown: 1
    range: 4
    roll: charisma
    tn: 2
    hit: {apply: rattled}
  fire flask:
    description: Twice a fight, a burst up to five cells away that burns friend and foe.
    uses: 2
    target: cell
    range: 5
    area: {burst: 1}
    attack: ranged
    roll: alchemy
    hit: [{damage: 1 + net, type: fire}, {apply: burning}]

terrain:
  high ground:
    description: Costs 2 to climb. Whoever stands on it has an advantage of 1 against those below.
    mark: "^"
    cost: 2
    colour: "#b08d57"
    modify: {attack: 1, when: target.terrain != high_ground}
  embers:
    description: The hot remains of a fire.
    mark: "*"
    colour: "#e8590c"
    on: {enter: {apply: burning}}

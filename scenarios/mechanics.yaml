# Conditions, traits, actions and terrain for FistFulla6, of Fistful's own making.
# Use them with `include: [mechanics.yaml]`. Nothing here acts until a sheet, the rules or the map names it.
# To change one, copy it into your own file under the same name.
ruleset: fistfulla6
damage_types: [fire, lightning, poison]
skills: [sorcery]
numbers: {arrows: 0}

conditions:
  poisoned:
    description: Takes 1 damage a stack as each of its next three turns starts. Up to three stacks.
    lasts: 3 turns
    stacks: 3
    on: {turn_start: {damage: stacks, type: poison}}
  bleeding:
    description: Takes 1 damage as each turn ends, until it passes a constitution test or is bandaged.
    on:
      turn_end:
        - {damage: 1}
        - {test: {roll: body + constitution, tn: 2, pass: {remove: bleeding}}}
  burning:
    description: Takes 2 fire damage as its turn ends, for two whole turns, unless it smothers the flames.
    lasts: 2 turns
    on: {turn_end: {damage: 2, type: fire}}
    actions: [smother]
  stunned:
    description: Loses its next turn.
    lasts: 1 turn
    cannot: [act, move]
  prone:
    description: Attacks at -2, and defends in melee at -2. It cannot move until it stands up, or for two turns.
    modify: [{attack: -2}, {defence: -2, when: melee}]
    cannot: [move]
    actions: [stand up]
    lasts: 2 turns
  disarmed:
    description: Has only its bare hands until the end of its next turn.
    lasts: 1 turn
    cannot: [weapons]
  snared:
    description: Cannot move or dodge until the end of its next turn.
    lasts: 1 turn
    cannot: [move, dodge]
  frightened:
    description: Attacks at -2 for two turns.
    lasts: 2 turns
    modify: {attack: -2}
  aiming:
    description: +4 dice on its next shot. Moving or being hurt spoils it.
    lasts: 1 turn
    until: [hit, miss, move, damaged]
    modify: {attack: 4, when: ranged}
  guarded:
    description: +4 dice to every defence until its next turn.
    lasts: 1 round
    modify: {defence: 4}
  exposed:
    description: -3 dice to every defence until its next turn.
    lasts: 1 round
    modify: {defence: -3}
  raging:
    description: For three turns it deals +2 in melee, shrugs off a tier of wounds, and defends at -1.
    lasts: 3 turns
    modify: [{damage: 2, when: melee}, {penalty: -2, defence: -1}]
    immune: [frightened]
  unloaded:
    description: Its heavy crossbow cannot shoot until it reloads.
    actions: [reload]

traits:
  flanking:
    description: +2 dice in melee against an enemy that an ally is next to as well.
    modify: {attack: 2, when: melee and distance <= 1 and target.enemies(1) >= 2}
  charge:
    description: +2 damage in melee after moving three cells or more.
    modify: {damage: 2, when: melee and moved >= 3}
  riposte:
    description: A parry that wins by two successes earns a free attack.
    on: {was_missed: {attack: weapon, to: attacker, when: defence == parry and net <= -2}}
  cleave:
    description: Downing someone in melee earns a free attack on an enemy next to it.
    on: {downs: {attack: weapon, to: {within: 1, affects: enemies, most: 1}, when: melee}}
  regeneration:
    description: Heals 2 as its turn starts, unless it is down or burning.
    on: {turn_start: {heal: 2, when: 0 < hp_left < hp and not has(burning)}}
  morale:
    description: When a blow leaves it at half its HP or less, it must pass a test or be frightened.
    on:
      damaged:
        test: {roll: charisma + constitution + 3, tn: 1, fail: {apply: frightened}}
        when: tier >= 2 and not has(frightened)
  blessing aura:
    description: Allies within two cells are blessed.
    aura: {within: 2, affects: allies, gives: blessed}
  blessed:
    description: +1 die to attack and to defend, and it cannot be frightened.
    modify: {attack: 1, defence: 1}
    immune: [frightened]
  venomous:
    description: A hit that does damage poisons. For a fighter or a weapon.
    on: {hit: {apply: poisoned, when: damage > 0}}
  serrated:
    description: A hit that does 3 damage or more causes bleeding. For a weapon.
    on: {hit: {apply: bleeding, when: damage >= 3}}
  armour-piercing:
    description: Ignores 2 AV. For a weapon.
    modify: {pierce: 2}
  exploding sixes:
    description: Each 6 in an attack adds a die.
    modify: {explode: 1, when: roll == attack}
  fireproof:
    description: Takes no fire damage, and cannot burn.
    modify: {damage_taken: -damage, when: type == fire}
    immune: [burning]
  quiver:
    description: Ammunition. It starts each fight with six arrows, and each shot of a longbow costs one.
    on: {fight_start: {gain: {arrows: 6 - arrows}}}
  slow to load:
    description: Each shot leaves it unloaded. The heavy crossbow has this.
    on:
      hit: {apply: unloaded, to: self}
      miss: {apply: unloaded, to: self}
  opens doors:
    description: "It can open and shut doors. Give it to everyone with `rules: {traits: [opens doors]}`."
    actions: [open door, shut door]

actions:
  aim:
    description: +4 dice on the next shot.
    target: self
    when: not has(aiming)
    effects: {apply: aiming}
  full defence:
    description: For 2 AP, +4 dice to every defence until the next turn.
    cost: {ap: 2}
    target: self
    effects: {apply: guarded}
  all-out attack:
    description: A melee attack at +3 dice, which leaves it at -3 to defend until its next turn.
    attack: weapon
    when: melee and not has(exposed)
    modify: {attack: 3}
    effects: {apply: exposed, to: self}
  stunning blow:
    description: A melee attack at -2 dice. If it does damage, the target loses a turn. Every third round.
    attack: weapon
    when: melee
    cooldown: 2
    modify: {attack: -2}
    hit: {apply: stunned, when: damage > 0}
  shove:
    description: Strength against strength, to push a neighbour back a cell for each net success.
    roll: strength + grapple
    opposed: target.strength + target.body
    hit: {push: net}
  trip:
    description: Knocks a neighbour prone, unless it keeps its feet.
    roll: dexterity + grapple
    opposed: target.reflexes + target.dodge
    hit: {apply: prone}
  disarm:
    description: An attack that does no damage, and leaves the target bare-handed for a turn.
    attack: melee
    roll: dexterity + reflexes
    hit: {apply: disarmed}
  rage:
    description: Once a fight, when hurt and for no AP, it starts raging.
    cost: {ap: 0}
    uses: 1
    target: self
    when: hp_left < hp
    effects: {apply: raging}
  war cry:
    description: Once a fight, each enemy within three cells must resist or be frightened.
    uses: 1
    target: self
    area: {burst: 3}
    affects: enemies
    roll: strength + charisma
    opposed: target.charisma + target.intelligence
    hit: {apply: frightened}
  bandage:
    description: Stops the bleeding of a neighbour, or its own.
    target: ally
    when: target.has(bleeding)
    effects: {remove: bleeding}
  fireball:
    description: For 2 AP and 4 MP, a burst up to eight cells away that burns friend and foe.
    cost: {ap: 2, mp: 4}
    target: cell
    range: 8
    area: {burst: 1}
    attack: spell
    roll: magic + sorcery
    hit: [{damage: 2 + net, type: fire}, {apply: burning}]
  fire breath:
    description: For 2 AP, a cone four cells long. A dodge still takes 1. Every third round.
    cost: {ap: 2}
    cooldown: 2
    target: cell
    range: 4
    area: {cone: 4}
    attack: spell
    roll: body + constitution
    hit: {damage: 3 + net, type: fire}
    miss: {damage: 1, type: fire}
  chain lightning:
    description: For 3 MP, a bolt that leaps on to two more enemies within two cells, for 2 damage each.
    cost: {mp: 3}
    range: 6
    attack: spell
    roll: magic + sorcery
    hit:
      - {damage: 2 + net, type: lightning}
      - {damage: 2, type: lightning, to: {within: 2, of: target, affects: enemies, most: 2}}
  summon spirit:
    description: Once a fight, for 2 AP and 3 MP, a spirit hound joins its team within three cells.
    cost: {ap: 2, mp: 3}
    uses: 1
    target: cell
    range: 3
    effects: {summon: spirit hound}
  set trap:
    description: Twice a fight, it lays a trap on open ground next to it.
    uses: 2
    target: cell
    when: cell == open
    effects: {terrain: trap}
  open door:
    description: Opens a door next to it.
    target: cell
    when: cell == door
    effects: {terrain: doorway}
  shut door:
    description: Shuts an empty doorway next to it.
    target: cell
    when: cell == doorway
    effects: {terrain: door}
  stand up:
    description: Ends being prone.
    target: self
    effects: {remove: prone}
  smother:
    description: Ends burning.
    target: self
    effects: {remove: burning}
  reload:
    description: Makes a heavy crossbow ready.
    target: self
    effects: {remove: unloaded}

terrain:
  high ground:
    description: Costs 2 to climb. Whoever stands on it has +2 dice against those below.
    mark: "^"
    cost: 2
    colour: "#b08d57"
    modify: {attack: 2, when: target.terrain != high_ground}
  embers:
    description: The hot remains of a fire.
    mark: "*"
    colour: "#e8590c"
    on: {enter: {apply: burning}}
  trap:
    description: The first to enter takes 3 damage and is snared. Then it is open ground.
    mark: "%"
    colour: "#d6336c"
    on: {enter: [{damage: 3}, {apply: snared}, {terrain: open}]}
  door:
    description: Blocks movement and sight, until someone who `opens doors` opens it.
    mark: "="
    colour: "#a0622d"
    blocks: [movement, sight]
  doorway:
    description: An open door.
    mark: "/"
    colour: "#a0622d"

weapons:
  longbow: {skill: bows, type: edge, damage: 3, range: 12, min_range: 2, hands: 2, cost: {arrows: 1}}
  heavy crossbow:
    skill: bows
    type: edge
    damage: 4
    accuracy: 1
    range: 10
    hands: 2
    when: not has(unloaded)
    traits: [armour-piercing, slow to load]

templates:
  spirit hound:
    description: What `summon spirit` calls up.
    hp: 5
    speed: 7
    attributes: {strength: 3, dexterity: 4, reflexes: 3}
    skills: {unarmed: 3}

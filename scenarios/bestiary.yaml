# Creatures and ready characters for FistFulla6, of Fistful's own making. Use them with
# `include: [bestiary.yaml]`, and then `wolf: {like: wolf, team: pack, count: 3}`.
#
# A rating is ten times the number of soldiers that one of them is worth, so two sides whose ratings add up
# alike make roughly an even fight. A band of each fights more and more soldiers on open ground, 12 by 8,
# with planners, 100 fights at each size and a draw counting half. The rating is read off where the
# band's share of wins crosses 50%. The band is one creature, or three if that rates under 20, or six if that rates under 6.
# `python -m tests.bench.ratings` measures them again.
# They assume the gear and mechanics as bundled, and undervalue whoever needs allies, cover or a narrow place.
ruleset: fistfulla6
include: [armoury.yaml, mechanics.yaml]

traits:
  undead:
    description: It cannot bleed, be poisoned or be frightened, and shrugs off a tier of wounds.
    immune: [bleeding, poisoned, frightened]
    modify: {penalty: -2}
  unflinching:
    description: Its wounds cost it half as many dice.
    modify: {penalty: -tier}
  brittle:
    description: Takes 2 more from a blunt blow.
    modify: {damage_taken: 2, when: type == blunt}
  life drain:
    description: A hit heals it by half of the damage done.
    on: {hit: {heal: damage / 2, to: self, when: damage > 0}}
  knockdown:
    description: A melee hit by three successes or more knocks the target prone.
    on: {hit: {apply: prone, when: melee and net >= 3}}
  fiery:
    description: Whoever hits it from the next cell takes 1 fire damage.
    on: {was_hit: {damage: 1, type: fire, to: attacker, when: melee and distance <= 1}}

actions:
  web:
    description: Snares an enemy up to four cells away. Every other round.
    cooldown: 1
    range: 4
    attack: ranged
    roll: dexterity + 3
    hit: {apply: snared}

weapons:
  bite: {skill: unarmed, type: edge, damage: 1, defence: -3}
  claws: {skill: unarmed, type: edge, damage: 2, defence: -2}
  tusks: {skill: unarmed, stat: strength, type: edge, damage: 2, defence: -2}
  stinger: {skill: unarmed, type: edge, damage: 1, defence: -3, traits: [venomous]}
  chill touch: {skill: unarmed, type: edge, damage: 1, traits: [armour-piercing, life drain]}
  great club: {skill: clubs, stat: strength, type: blunt, damage: 2, reach: 2, traits: [knockdown]}
  great axe: {skill: axes, type: edge, damage: 4, hands: 2}
  saw blade: {skill: swords, type: edge, damage: 2, traits: [serrated]}
  rapier: {skill: swords, type: edge, damage: 1, accuracy: 1, defence: 2}
  poisoned dagger: {skill: knives, type: edge, damage: 1, accuracy: 1, traits: [venomous]}

templates:
  # People
  peasant:
    description: A villager with a club, and no stomach for a fight.
    rating: 4
    skills: {clubs: 2}
    weapons: [club]
    traits: [morale]
  bandit:
    description: A robber who gangs up, and loses heart when hurt.
    rating: 9
    attributes: {body: 3, constitution: 3, dexterity: 3, reflexes: 3}
    skills: {axes: 3, dodge: 1}
    weapons: [axe]
    armour: padded
    traits: [flanking, morale]
  soldier:
    description: Sword, leather and drill. The measure of every rating.
    rating: 10
    attributes: {body: 4, constitution: 4, strength: 3, dexterity: 3, reflexes: 3}
    skills: {swords: 3, dodge: 2}
    weapons: [sword]
    armour: leather
  archer:
    description: Six arrows for a longbow, and then a dagger.
    rating: 14
    attributes: {body: 3, constitution: 3, dexterity: 3, reflexes: 3}
    skills: {bows: 3, knives: 2, dodge: 2}
    weapons: [longbow, dagger]
    armour: padded
    traits: [quiver]
    actions: [aim]
  crossbowman:
    description: One bolt a round, which goes through mail.
    rating: 11
    attributes: {body: 4, constitution: 3, dexterity: 3, reflexes: 2}
    skills: {bows: 3, clubs: 2, dodge: 1}
    weapons: [heavy crossbow, mace]
    armour: leather
  assassin:
    description: Quick and frail, with poison on the blade.
    rating: 23
    speed: 6
    attributes: {body: 3, constitution: 3, dexterity: 5, reflexes: 5}
    skills: {knives: 4, dodge: 3}
    weapons: [poisoned dagger]
    armour: padded
    traits: [flanking, exploding sixes]
  cultist:
    description: A hedge sorcerer who calls up a spirit hound.
    rating: 10
    attributes: {body: 3, constitution: 3, reflexes: 3, charisma: 3, magic: 3}
    skills: {sorcery: 3, knives: 3, dodge: 1}
    weapons: [dagger]
    spells: [spark]
    actions: [summon spirit]

  # Ready characters
  knight:
    description: A ready character in mail, with sword and shield, who can shove and stand firm.
    rating: 25
    attributes: {body: 5, constitution: 5, strength: 4, dexterity: 4, reflexes: 3}
    skills: {swords: 4, shield: 3, grapple: 3}
    weapons: [sword]
    armour: mail
    shield: buckler
    actions: [shove, full defence]
  barbarian:
    description: A ready character with a great axe, who rages and cleaves.
    rating: 20
    attributes: {body: 6, constitution: 6, strength: 4, dexterity: 3, reflexes: 3}
    skills: {axes: 5, dodge: 3}
    weapons: [great axe]
    armour: leather
    traits: [cleave]
    actions: [rage, all-out attack]
  duellist:
    description: A ready character with a rapier, who ripostes and disarms.
    rating: 28
    attributes: {body: 4, constitution: 4, strength: 3, dexterity: 4, reflexes: 4}
    skills: {swords: 5, dodge: 3}
    weapons: [rapier]
    armour: leather
    traits: [riposte]
    actions: [disarm]
  ranger:
    description: A ready character with a longbow, who aims and lays traps.
    rating: 26
    attributes: {body: 4, constitution: 4, strength: 3, dexterity: 4, reflexes: 4}
    skills: {bows: 4, swords: 3, dodge: 3, first_aid: 2}
    weapons: [longbow, sword]
    armour: leather
    traits: [quiver]
    actions: [aim, set trap]
  rogue:
    description: A ready character who flanks, trips and leaves wounds that bleed.
    rating: 32
    speed: 6
    attributes: {body: 4, constitution: 4, strength: 3, dexterity: 5, reflexes: 5}
    skills: {swords: 3, slings: 3, dodge: 3, grapple: 3}
    weapons: [saw blade, sling]
    armour: leather
    traits: [flanking]
    actions: [trip]
  priest:
    description: A ready character with a mace, who heals, and blesses those nearby.
    rating: 20
    attributes: {body: 5, constitution: 4, strength: 3, dexterity: 3, reflexes: 3, charisma: 4, magic: 3}
    skills: {clubs: 4, shield: 3, sorcery: 3, first_aid: 4, medicine: 3}
    weapons: [mace]
    armour: mail
    shield: buckler
    spells: [mend]
    traits: [blessing aura]
    actions: [bandage]
  wizard:
    description: A ready character with a fireball, chain lightning and little else.
    rating: 36
    attributes: {body: 4, constitution: 3, dexterity: 3, reflexes: 4, intelligence: 5, charisma: 4, magic: 5}
    skills: {sorcery: 4, polearms: 3, dodge: 3}
    weapons: [staff]
    spells: [spark]
    actions: [fireball, chain lightning]

  # Beasts
  giant rat:
    description: Harmless alone.
    rating: 3
    size: small
    hp: 4
    attributes: {strength: 1, dexterity: 3, reflexes: 3, intelligence: 1, charisma: 0}
    skills: {unarmed: 2, dodge: 1}
    weapons: [bite]
    traits: [flanking]
  wolf:
    description: Fast, hunts in a pack, and drags its prey down.
    rating: 8
    speed: 7
    attributes: {body: 3, constitution: 3, strength: 3, dexterity: 3, reflexes: 4, intelligence: 1, charisma: 0}
    skills: {unarmed: 3, dodge: 1}
    weapons: [bite]
    traits: [flanking, knockdown]
  boar:
    description: It charges, and rages when hurt.
    rating: 8
    speed: 6
    attributes: {body: 5, constitution: 4, strength: 3, intelligence: 1, charisma: 0}
    skills: {unarmed: 3}
    weapons: [tusks]
    natural: {edge: 1, blunt: 1}
    traits: [charge]
    actions: [rage]
  giant spider:
    description: It throws a web, and its sting is poison.
    rating: 11
    speed: 6
    attributes: {body: 4, constitution: 3, strength: 3, dexterity: 4, reflexes: 4, intelligence: 1, charisma: 0}
    skills: {unarmed: 4, dodge: 2}
    weapons: [stinger]
    natural: {edge: 1}
    actions: [web]
  bear:
    description: Heavy claws that knock a fighter flat.
    rating: 10
    size: large
    attributes: {body: 8, constitution: 7, strength: 5, dexterity: 3, reflexes: 3, intelligence: 1, charisma: 0}
    skills: {unarmed: 4}
    weapons: [claws]
    natural: {edge: 1, blunt: 2}
    traits: [knockdown, unflinching]

  # Goblins and their kin
  goblin:
    description: A small coward with a dagger, dangerous in a crowd.
    rating: 7
    size: small
    attributes: {body: 3, dexterity: 3, reflexes: 3, charisma: 1}
    skills: {knives: 2, dodge: 2}
    weapons: [dagger]
    traits: [flanking, morale]
  goblin slinger:
    description: A goblin that keeps its distance.
    rating: 8
    like: goblin
    skills: {slings: 1}
    weapons: [sling, dagger]
  goblin shaman:
    description: It throws sparks, and blesses the goblins around it.
    rating: 13
    like: goblin
    attributes: {intelligence: 3, charisma: 3, magic: 3}
    skills: {sorcery: 3}
    spells: [spark, mend]
    traits: [blessing aura, morale]
  orc:
    description: It charges in with an axe, and holds nothing back.
    rating: 8
    attributes: {body: 5, constitution: 4, strength: 3, dexterity: 3, reflexes: 2}
    skills: {axes: 3, dodge: 1}
    weapons: [axe]
    armour: leather
    traits: [charge]
    actions: [all-out attack]
  orc chief:
    description: A great axe, mail and a war cry.
    rating: 23
    like: orc
    attributes: {body: 6, constitution: 6, strength: 4, reflexes: 3, charisma: 4}
    skills: {axes: 5}
    weapons: [great axe]
    armour: mail
    traits: [cleave]
    actions: [war cry]

  # The dead
  skeleton:
    description: Blades slide off it, and maces shatter it.
    rating: 8
    hp: 7
    attributes: {dexterity: 3, reflexes: 3, charisma: 0}
    skills: {polearms: 3}
    weapons: [spear]
    natural: {edge: 3}
    traits: [undead, brittle]
  zombie:
    description: Slow, easy to hit and hard to stop.
    rating: 4
    speed: 3
    hp: 18
    attributes: {strength: 4, reflexes: 0, intelligence: 0, charisma: 0}
    skills: {unarmed: 4}
    weapons: [bite]
    traits: [undead]
  wraith:
    description: Its touch goes through armour, and feeds it.
    rating: 22
    speed: 6
    hp: 14
    attributes: {strength: 3, dexterity: 4, reflexes: 5}
    skills: {unarmed: 4, dodge: 3}
    weapons: [chill touch]
    traits: [undead]

  # Monsters
  ogre:
    description: Its club reaches two cells, and can stun.
    rating: 25
    size: large
    hp: 28
    attributes: {body: 7, strength: 5, reflexes: 2, intelligence: 1}
    skills: {clubs: 3, grapple: 2}
    weapons: [great club]
    natural: {edge: 2, blunt: 2}
    traits: [unflinching]
    actions: [stunning blow, shove]
  troll:
    description: Its wounds close unless it is burning.
    rating: 22
    size: large
    hp: 26
    attributes: {body: 6, strength: 5, dexterity: 4, reflexes: 3, intelligence: 1}
    skills: {unarmed: 4, dodge: 1}
    weapons: [claws]
    natural: {edge: 2, blunt: 2}
    traits: [regeneration, unflinching]
  fire imp:
    description: Tiny, hard to hit, and hot to the touch.
    rating: 11
    size: tiny
    speed: 7
    hp: 6
    attributes: {strength: 1, dexterity: 4, reflexes: 5, magic: 2}
    skills: {unarmed: 3, dodge: 3, sorcery: 3}
    weapons: [claws]
    spells: [spark]
    traits: [fireproof, fiery]
  young dragon:
    description: Scales like plate, three actions a round, and a breath of fire.
    rating: 107
    size: huge
    speed: 6
    ap: 3
    hp: 40
    attributes: {body: 5, constitution: 4, strength: 5, dexterity: 4, reflexes: 3, intelligence: 4, charisma: 4}
    skills: {unarmed: 6, dodge: 2}
    weapons: [claws]
    natural: {edge: 4, blunt: 3}
    traits: [fireproof, unflinching]
    actions: [fire breath, war cry]

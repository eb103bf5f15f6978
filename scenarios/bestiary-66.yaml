# Creatures and ready characters for fights in 66, of Fistful's own making. Use them with
# `include: [bestiary-66.yaml]`, and then `wolf: {like: wolf, team: pack, count: 3}`.
#
# A rating is ten times the number of soldiers that one of them is worth, so two sides whose ratings add up
# alike make roughly an even fight. A band of each fights more and more soldiers on open ground, 12 by 8,
# with planners, 100 fights at each size and a draw counting half. The rating is read off where the
# band's share of wins crosses 50%. The band is one creature, or three if that rates under 20, or six if that rates under 6.
# `python -m tests.bench.ratings` measures them again.
ruleset: "66"
include: [mechanics-66.yaml]

templates:
  thug:
    description: A cudgel for hire, better with a friend.
    rating: 8
    hp: 4
    proficiencies:
      brawling: {level: 3, moves: {cudgel: {reach: 1, damage: 1}}}
    traits: [flanking]
  soldier:
    description: Sabre and drill. The measure of every rating.
    rating: 10
    proficiencies:
      fencing: {level: 3, moves: {sabre: {reach: 1, damage: 2}}}
  marksman:
    description: A musket, and no wish to be close.
    rating: 11
    hp: 4
    proficiencies:
      shooting: {level: 3, moves: {musket: {range: 8, damage: 2}}}
  captain:
    description: Those near the captain fight better.
    rating: 19
    hp: 8
    initiative: 1
    proficiencies:
      fencing: {level: 4, moves: {sabre: {reach: 1, damage: 2}}}
      charisma: {level: 3}
    traits: [leader]

  swashbuckler:
    description: A ready character who taunts and ripostes.
    rating: 34
    hp: 7
    guard: 3
    initiative: 2
    personality: Laughs at the worst moments
    ideals: [Style is a kind of courage]
    flaws: [Cannot pass a mirror]
    proficiencies:
      fencing: {level: 4, moves: {lunge: {reach: 1, damage: 1}}}
      charisma: {level: 4}
    traits: [riposte]
    actions: [taunt]
  bruiser:
    description: A ready character who shoves, stuns and soaks up blows.
    rating: 23
    hp: 9
    personality: Slow to anger, slower to stop
    ideals: [Pick on someone your own size]
    flaws: [Believes whatever is said kindly]
    proficiencies:
      brawling: {level: 4, moves: {haymaker: {reach: 1, damage: 2}}}
      athletics: {level: 5}
    traits: [tough]
    actions: [shove, stunning blow]
  alchemist:
    description: A ready character with two fire flasks, a dart and a salve.
    rating: 30
    initiative: 1
    personality: Singed, and delighted about it
    ideals: [Everything can be understood]
    flaws: [Tests things on friends]
    proficiencies:
      alchemy: {level: 4, moves: {salve: {effect: heal, reach: 1}}}
      throwing: {level: 3, moves: {dart: {range: 5, traits: [venomous]}}}
    actions: [fire flask]

  wolf:
    description: Fast, and hunts in a pack.
    rating: 11
    hp: 4
    speed: 7
    initiative: 1
    proficiencies:
      hunting: {level: 3, moves: {bite: {reach: 1, damage: 1}}}
    traits: [flanking, charge]
  viper:
    description: Hard to hit, and its bite is poison.
    rating: 11
    size: tiny
    hp: 2
    guard: 3
    initiative: 3
    proficiencies:
      hunting: {level: 3, moves: {bite: {reach: 1, damage: 1}}}
    traits: [venomous]
  troll:
    description: Its wounds close unless it is burning.
    rating: 26
    size: large
    hp: 14
    guard: 1
    proficiencies:
      brawling: {level: 4, moves: {claws: {reach: 1, damage: 3}}}
    traits: [regeneration, tough]

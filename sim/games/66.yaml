# 66, from chapter 1 of its book, "The Basics". The book has checks and no fights: those are our own.
game: "66"
description: A check rolls one to six d6s. Each 4 or more is a hit, and each 6 rerolls a miss.
notice: "66 has no combat rules of its own: these are Fistful's, built from its checks."
parts: [scenes, moves]   # proficiencies and checks; the moves that are used in a fight

sheet:
  guard: {default: 2, help: The difficulty to hit it.}
tracks:
  hp: {size: 6}
resources:
  ap: {size: 1, refills: turn}
rules:
  chain_sixes: {default: true, help: A 6 on a reroll earns another reroll.}

dice:
  sides: 6
  success_on: 4
  retry: {on: face == 6, chain: rules.chain_sixes}
traits:
  cover: {modify: {attack: -1, when: ranged and target.in_cover}, last: true}

routines:
  check:
    - let: {level: "max(1, min(6, weapon.skill if armed else pool))"}
    - {roll: check, dice: level, takes: []}
    - let: {spectacular: check.ones == check.dice}
    - {mishap: spectacular, when: spectacular}
    - {do: give up, when: give_up and not spectacular}
    # Advantage, and whatever a trait or the GM adds, comes after the dice.
    - let: {successes: check.hits + advantage - disadvantage - given_up}
      takes: [attack, test, rolls]
      at_least: 0
      show: always
      against: difficulty
      succeeds: successes >= difficulty and not spectacular
    # Our ruling: a spectacular failure has no hits, and hampers the next check.
    - when: spectacular
      then: [{let: {successes: 0}, takes: []}, {grant: {shaken: -1}}]

  # A player may give up hits. If the GM asks, that takes a Charisma check of as many.
  give up:
    - {let: {successes: check.hits + advantage - disadvantage}, takes: [attack, test, rolls], at_least: 0}
    - let: {offered: "min(give_up, successes)"}
    - when: offered and pretending
      then:
        - {let: {charisma_check: offered}, show: always}
        - let: {level: skills.charisma}
        - {roll: charisma, dice: level}
        - {let: {pretence: charisma.hits}, takes: [test, rolls]}
        - when: charisma.ones == charisma.dice
          then: [{mishap: spectacular}, {grant: {shaken: -1}}, {let: {pretence: 0}}]
    - {let: {given_up: offered if not pretending or pretence >= offered else 0}, when: offered, show: always}

test:
  - do: check
  - let: {net: successes - tn}
  - miss: spectacular

attack:
  # An effect move has no difficulty, and deals a point for each hit.
  - {let: {difficulty: target.guard}, by: target, takes: [defence], show: sums, when: not weapon.per_hit}
  - let: {called: true}
  - do: check
  - let: {net: successes - difficulty}
  - miss: spectacular or net < 0 or (weapon.per_hit and not successes)
  - {damage: successes, when: weapon.per_hit}
  - {damage: weapon.damage + net + modifiers, when: not weapon.per_hit}

story:
  terms:
    check.hits: rolled
    given_up: given up
    successes: from hits
    net: beyond guard
    weapon.damage: ""
  modifiers: {attack: advantage on attacks, test: advantage on checks, rolls: advantage on every roll, defence: guard}
  mishaps:
    spectacular: fails spectacularly!

glossary:
  advantage: A number that is added to the hits after the dice are rolled.
  AP: Action points. A move costs 1, and a fighter has 1 in each turn.
  check: Roll a die for each level of a proficiency. It passes with as many hits as its difficulty.
  damage: The HP that an attack takes. It is the move's number, and 1 for each hit beyond the guard.
  difficulty: The hits that a check needs. Above 6 is supernatural.
  down: Has no HP left, and is out of the fight until healed. Nobody dies of wounds.
  effect: A check with no difficulty. Its hits are the size of what it does.
  Give up hits: Lower your own hits, to fail on purpose or to soften a success.
  guard: The hits that an attack on this fighter needs. Each hit beyond it adds 1 damage.
  hit: A die that shows 4, 5 or 6.
  proficiency: Something that a character is good at. Its level is the dice that it rolls.
  reroll: Each 6 lets you roll one missed die again.
  shaken: After a spectacular failure, the next check has 1 hit fewer.
  spectacularly: A check fails spectacularly if every die shows 1. It has no hits, and leaves its roller shaken.

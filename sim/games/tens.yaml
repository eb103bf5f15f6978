# Our own small telling of the Storyteller family. docs/games.md explains every key.
game: Tens
description: Pools of d10s against a difficulty. Each 1 takes a success away.

attributes: {strength: 2, dexterity: 2, stamina: 2}   # each with its default
weapon: {damage: 0}
armour: {rating: 0}
rules:
  difficulty: {default: 6, min: 2, max: 10, help: The lowest face that succeeds in a test.}
tracks:
  hp: {size: 7}
penalty:                                   # a table
  by: hp.lost
  rows: {0..1: 0, 2..3: 1, 4..5: 2, 6+: 5}

dice: {sides: 10, success_on: rules.difficulty}
story: {success: success, successes: successes}

attack:
  - {roll: attack, dice: dexterity + weapon.skill - penalty}
  - {mishap: fumble, when: attack.hits == 0 and attack.ones > 0}
  - {let: {successes: attack.hits - attack.ones}, at_least: 0, show: sums}

  - ask: defence
    by: target
    when: successes > 0
    options:                               # the first is the default
      dodge: {dice: target.dexterity + target.skills.dodge - target.penalty}
      none:
  - {roll: defence, by: target, dice: defence.dice}
  - {mishap: fumble, by: target, when: defence.hits == 0 and defence.ones > 0}
  - {let: {dodged: defence.hits - defence.ones}, by: target, at_least: 0, show: sums}
  - let: {net: successes - dodged}
  - miss: net <= 0

  # These two count a 6 or more whatever the difficulty, and their 1s take nothing away.
  - {roll: harm, dice: strength + weapon.damage + net - 1, success_on: 6}
  - {roll: soak, by: target, dice: target.stamina + target.armour.rating, success_on: 6}
  - damage: harm.hits - soak.hits

test:                                      # `fistful roll`, and the tests that traits call for
  - {roll: test, dice: pool - penalty}
  - {mishap: fumble, when: test.hits == 0 and test.ones > 0}
  - {let: {successes: test.hits - test.ones}, at_least: 0, show: sums}

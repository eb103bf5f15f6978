# Our own small telling of the Shadowrun family. docs/games.md explains every key.
game: Soak
description: Pools of d6s. The target dodges, and then soaks what gets through.

attributes: {body: 3, agility: 3, reaction: 3, intuition: 3, willpower: 3, edge: 1}   # with their defaults
weapon: {accuracy: 5, damage: 6, pierce: 0}
armour: {rating: 0}
tracks:                                    # halves round up
  physical: {size: 8 + body / 2, when_full: dead}
  stun: {size: 8 + willpower / 2, overflow: {physical: floor(excess / 2)}}
penalty: floor(physical.lost / 3) + floor(stun.lost / 3)
resources:
  luck: {size: edge, refills: fight}
initiative: {base: reaction + intuition, roll: 1, score: initiative + roll.sum - penalty, each: round}

dice: {sides: 6, success_on: 5}

attack:
  - {roll: attack, dice: agility + weapon.skill - penalty}
  - ask: second chance                     # yes or no, once the dice are seen
    cost: {luck: 1}
    default: attack.hits < 2
    then:
      - {reroll: attack, dice: face < 5}
  - {mishap: fumble, when: attack.ones * 2 > attack.dice}

  - {roll: defence, by: target, dice: target.reaction + target.intuition - target.penalty}
  - let:
      successes: min(attack.hits, weapon.accuracy)
      net: successes - defence.hits
  - miss: net <= 0

  - let: {harm: weapon.damage + net}
    show: always                           # the story tells this sum
  - by: target
    let:
      av: max(0, target.armour.rating - weapon.pierce)
  - {roll: soak, by: target, dice: target.body + av}
  - {damage: harm - soak.hits, track: physical, when: harm >= av}
  - {damage: harm - soak.hits, track: stun, when: harm < av}

test:                                      # `fistful roll`, and the tests that traits call for
  - {roll: test, dice: pool - penalty}
  - {mishap: fumble, when: test.ones * 2 > test.dice}
  - let: {successes: test.hits}

# Our own small telling of the Year Zero family. docs/games.md explains every key.
game: Push
description: Each 6 is a hit. Push a roll for more, and its 1s cost you HP.

attributes: {strength: 3, agility: 3}      # each with its default
weapon: {bonus: 0, damage: 1}
armour: {rating: 0}
tracks:
  hp: {size: strength}
resources:
  reaction: {size: 1, refills: round}

dice: {sides: 6, success_on: 6}
story: {terms: {hp.left: HP left}}

attack:
  - roll: attack
    kinds: {base: hp.left, skill: weapon.skill, gear: weapon.bonus}
    modified: skill                        # a trait's `attack` adds dice of this kind

  - ask: push                              # yes or no, once the dice are seen
    default: attack.hits == 0 and hp.left >= 3
    then:
      - reroll: attack                     # a base die or a gear die that shows 1 stays
        kinds: {base: 1 < face < 6, skill: face < 6, gear: 1 < face < 6}
      - hurt: attack.base.ones
  - let: {successes: attack.hits}
  - miss: successes == 0

  - ask: defence
    by: target
    options:                               # the first that can be had is the default
      dodge: {cost: {reaction: 1}, dice: target.agility + target.skills.move}
      none:
  - {roll: defence, by: target, dice: defence.dice}
  - let: {net: successes - defence.hits}
  - miss: net <= 0

  - {roll: armour, by: target, dice: target.armour.rating, when: target.armour.rating > 0}
  - damage: weapon.damage + net - 1 - armour.hits

# Our own small telling of the d20 family. docs/games.md explains every key.
game: D20
description: A d20 and a bonus against armour class. A 20 doubles the dice of damage.

attributes:
  ac: 10                                   # each with its default
  vitality: 10
  dexterity: {default: 0, min: -10, help: Added to its initiative.}
  advantage: {default: 0, help: More d20s to attack with. The highest counts.}
weapon:
  bonus: 0
  dice: 1
  sides: {default: 6, min: 1, max: 100, help: The sides of its dice of damage.}
  damage: 0
armour: {rating: 0}
tracks:
  hp: {size: vitality}
initiative: {base: dexterity, roll: 1, sides: 20}

dice: {sides: 20}
story: {terms: {harm.sum: rolled, roll.sum: rolled, weapon.dice: "{weapon}"}}   # what its sums call these

attack:
  - {roll: attack, dice: 1 + advantage}
  - let:
      natural: attack.highest
      needed: target.ac + target.armour.rating
  - let: {total: natural + weapon.bonus}
    against: needed
    succeeds: natural == 20 or (natural > 1 and total >= needed)   # a 20 always hits, and a 1 never
    or_miss: true

  - roll: harm
    dice: 2 * weapon.dice if natural == 20 else weapon.dice
    sides: weapon.sides
  - damage: harm.sum + weapon.damage

test:                                      # `fistful roll`, and the tests that traits call for
  - {roll: test, dice: pool}
  - let: {successes: test.highest}

# Our own small telling of the OpenD6 family. docs/games.md explains every key.
game: Sums
description: Add up d6s. One of them is wild, and rolls on for as long as it shows 6.

attributes: {might: 2, agility: 2}         # each with its default
weapon: {damage: 1}
armour: {rating: 0}
tracks:
  hp: {size: 4}
penalty: hp.lost

dice: {sides: 6}
story: {terms: {harm.sum: rolled}}

attack:
  - roll: attack
    kinds:
      plain: agility + weapon.skill - penalty
      wild: {dice: 1, replaces: true, roll_on: face == 6}   # in place of one plain die
  - let: {difficulty: 3 * (target.agility + target.skills.dodge)}
    by: target
    takes: [defence]                       # a trait's `defence` adds to this number
  - {let: {total: attack.sum}, against: difficulty, or_miss: true}

  - {roll: harm, dice: might + weapon.damage}
  - let: {margin: harm.sum - 3 * target.might - target.armour.rating}
    show: always                           # the story tells this sum
  - damage:                                # a table; a margin in no row deals 0
      by: margin
      rows: {1..3: 1, 4..8: 2, 9..12: 3, 13+: 4}

test:                                      # `fistful roll`, and the tests that traits call for
  - roll: test
    kinds:
      plain: pool - penalty
      wild: {dice: 1, replaces: true, roll_on: face == 6}
  - let: {successes: test.sum}

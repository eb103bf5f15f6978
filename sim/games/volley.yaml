# Our own small telling of the Warhammer family. docs/games.md explains every key.
game: Volley
description: A d6 for each shot. Roll to hit, roll to wound, and the target rolls to save.

attributes: {aim: 4, toughness: 3, save: 5, vitality: 3}   # each with its default
weapon:
  attacks: 1
  strength: 3
  pierce: 0
  damage: 1
  lethal: {default: 0, help: "Above 0, each 6 to hit is a wound at once."}
armour: {rating: 0}                        # no step reads it
tracks:
  hp: {size: vitality}

dice: {sides: 6, success_on: 4}            # for a plain test; each roll below has its own
story: {success: success, successes: successes, terms: {successes: hits}}

attack:
  - {roll: attack, dice: weapon.attacks, success_on: aim}
  - let: {successes: attack.hits}
  - miss: successes == 0

  - let:
      sixes: attack.count(6) if weapon.lethal > 0 else 0
      needed: >
        2 if weapon.strength >= 2 * target.toughness else
        3 if weapon.strength > target.toughness else
        4 if weapon.strength == target.toughness else
        6 if weapon.strength * 2 <= target.toughness else 5
  - {roll: wound, dice: successes - sixes, success_on: needed, when: successes > sixes}
  - let: {wounds: wound.hits + sixes}

  - {roll: save, by: target, dice: wounds, success_on: target.save + weapon.pierce, when: wounds > 0}
  - let: {unsaved: wounds - save.hits}
  - damage: unsaved * weapon.damage

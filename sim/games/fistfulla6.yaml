# FistFulla6, from "Basics" by the wiki user Askewnotion. docs/rules.md has our rulings where it is silent.
game: FistFulla6
description: Pools of d6s. An attack and a defence are rolled against each other, and wounds cost dice.
parts: [spells, holds, skill_tests, treatment, rest]
round_seconds: 3

# Fighters

attributes:
  body: {default: 2, help: Adds to HP and recovery.}
  constitution: {default: 2, help: "Adds twice to HP, and to recovery."}
  strength: {default: 2, help: Adds to melee damage and grappling.}
  dexterity: {default: 2, help: "Adds to most attacks, and to ranged damage."}
  reflexes: {default: 2, help: Adds to initiative and every defence.}
  intelligence: {default: 2, help: "Adds to initiative, MP and healing."}
  charisma: {default: 2, help: Adds to MP.}
  magic: {default: 0, help: Adds to MP and spells.}
skills: [dodge, shield, first_aid, medicine, grapple, unarmed]

tracks:
  hp:
    size: 2 * (body + constitution) if rules.hp == double_sum else body + 2 * constitution
    when_full: dead
    nonlethal: true   # non-lethal damage fills the same boxes, and only downs
    tier_at: min(hp, tier * ceil(hp / 4)) if rules.tiers == rounded_quarter else tier * hp / 4
penalty: tier * rules.wound_penalty
resources:
  ap: {size: 2, refills: round}
  mp: {size: intelligence + charisma + magic, refills: never}

values:
  mobility: armour.mobility + shield.mobility
  encumbrance: armour.encumbrance + shield.encumbrance
  # For traits to read. An attack's `damage` spells it out, so that the story names the attribute.
  might: strength if melee else dexterity if ranged else 0
  pulled: rules.nonlethal_penalty if nonlethal and type == edge and weapon.types == 1 else 0
  repeat: rules.repeat_defence_penalty * defences
  lowest_av: >-
    min(armour.edge + shield.edge + natural.edge, armour.blunt + shield.blunt + natural.blunt)
    if rules.block_av == total else min(shield.edge, shield.blunt)

# Gear

weapon:
  stat: {default: dexterity, one_of: attributes, help: The attribute it attacks with.}
  type: blunt
  damage: {help: Its base damage.}
  accuracy: {help: Dice added to hit.}
  defence: {help: Dice added to a parry.}
  ap: {default: 1, min: 1, help: The AP that an attack costs.}
  hands: {default: 1, min: 1, max: 2, help: "After an attack with 2, no block until the next turn."}
unarmed: true
spell:
  accuracy: {help: Dice added to the roll.}
  damage: {help: The base damage of a harmful spell.}
armour: &armour
  edge: {help: Armour value against edged damage.}
  blunt: {help: Armour value against blunt damage.}
  encumbrance: {help: Dice lost on a dodge.}
  mobility: {help: Lost from initiative and from every defence.}
shield: *armour
natural:
  edge: {help: Armour value against edged damage.}
  blunt: {help: Armour value against blunt damage.}
armour_against:   # a blow of two types meets the lower
  edge: armour.edge + shield.edge + natural.edge
  blunt: armour.blunt + shield.blunt + natural.blunt

# Turns

initiative:
  base: reflexes + intelligence - mobility
  ties: reflexes
  when: rules.initiative == rolled
  each: round
  roll: initiative
  success_on: rules.success_on
  score: roll.hits
attack_cost: weapon.ap
two_handed: weapon.hands == 2
sprint: rules.sprint_cells
free_attacks: rules.opportunity_attacks
bought_dice: rules.mp_dice_cap

# Rolls

dice: {sides: 6, success_on: rules.success_on, at_least: rules.minimum_pool}
traits:
  cover: {modify: {attack: -rules.cover_penalty, when: ranged and target.in_cover}}
  in melee: {modify: {attack: -rules.ranged_in_melee, when: rules.ranged_in_melee and ranged and engaged}}

attack:
  # The target chooses before any die is rolled.
  - ask: defence
    by: target
    always: true
    default: largest
    options:
      dodge:
        cost: {ap: rules.defence_cost}
        dice: target.skills.dodge - target.encumbrance
      block:
        unless:
          - {when: spell, say: cannot block a spell}
          - {when: grappling, say: cannot block a grapple}
          - {when: not target.shield.carried, say: has no shield to block with}
          - {when: target.two_handed, say: "has both hands on the {weapon}, and cannot block"}
        cost: {ap: rules.defence_cost}
        dice: target.skills.shield + target.lowest_av
      parry:
        unless:
          - {when: ranged, say: cannot parry a ranged attack}
          - {when: spell, say: cannot parry a spell}
          - {when: grappling, say: cannot parry a grapple}
        weapon: >-
          not target.weapon.ranged and not target.weapon.unarmed
          and (target.weapon.in_both_hands or not target.two_handed)
        cost: {ap: rules.defence_cost}
        dice: target.weapon.skill + target.weapon.defence
      none: {}
  # `modifiers` says where a sheet's own terms are told. In a grapple they come last.
  - roll: attack
    dice: >-
      (magic + weapon.skill if spell else weapon.skill + weapon.stat)
      + weapon.accuracy + (0 if grappling else modifiers) - pulled - penalty
  - roll: defence
    by: target
    dice: target.reflexes + defence.dice - target.mobility + modifiers - target.penalty - target.repeat
  - let: {successes: attack.hits, net: attack.hits - defence.hits}
  - let: {won: net > 0 or (rules.tie == graze and net == 0 and successes > 0)}
  - do: mishaps
  - miss: not won
  - damage: weapon.damage + net + (strength if melee else dexterity if ranged else 0) + modifiers - pulled

# An escape from a hold, or an action with `opposed`. A tie fails.
opposed:
  - ask: defence
    by: target
    always: true
    default: largest
    options:
      resist:
        unless: {when: escaping and target.helpless, say: is in no state to resist}
        dice: against
      none: {}
  - {roll: attack, dice: pool - penalty, takes: [test, rolls]}
  - {roll: defence, by: target, dice: defence.dice - target.penalty, takes: [test, rolls]}
  - let: {successes: attack.hits, net: attack.hits - defence.hits}
  - let: {won: net > 0}
  - do: mishaps
  - miss: not won

test:
  - {roll: test, dice: pool - penalty - patient_penalty}
  - let: {successes: test.hits}
  - {mishap: oddity, when: successes >= tn and test.ones * 2 > test.dice}
  - mishap: fumble
    when: successes < tn and test.dice and test.ones * 2 >= test.dice
    loses_ap: rules.fumble == lose_ap

routines:
  # More than half 1s on a success is an oddity. Half or more on a failure is a fumble.
  mishaps:
    - let:
        attack_mostly_ones: attack.ones * 2 > attack.dice
        attack_half_ones: attack.dice > 0 and attack.ones * 2 >= attack.dice
        defence_mostly_ones: defence.ones * 2 > defence.dice
        defence_half_ones: defence.dice > 0 and defence.ones * 2 >= defence.dice
    - {mishap: oddity, when: won and attack_mostly_ones}
    - {mishap: fumble, when: not won and attack_half_ones, loses_ap: rules.fumble == lose_ap}
    - {mishap: oddity, by: target, when: not won and defence_mostly_ones}
    - {mishap: fumble, by: target, when: won and defence_half_ones, loses_ap: rules.fumble == lose_ap}

# House rules. Each default is the rule as written, or our ruling where there is none.

rules:
  success_on: {default: 5, min: 2, max: 6, help: The lowest face that is a success.}
  minimum_pool: {default: 0, max: 1, help: The fewest dice that a roll can have.}
  fumble: {default: note, one_of: [note, lose_ap], help: "A fumble is only noted, or costs 1 AP."}
  hp:
    default: body_plus_double_con
    one_of: [body_plus_double_con, double_sum]
    help: HP is body + 2 × constitution, or 2 × (body + constitution).
  initiative:
    default: static
    one_of: [static, rolled]
    help: Initiative is a number, or that many dice each round.
  tie: {default: miss, one_of: [miss, graze], help: "A tied attack misses, or hits with 0 net successes."}
  nonlethal_penalty: {default: 2, help: Dice and damage lost to make an edged attack non-lethal.}
  cover_penalty: {default: 2, help: Dice lost when shooting at someone in cover.}
  ranged_in_melee: {default: 0, help: Dice lost when shooting from within an enemy's reach.}
  block_av:
    default: shield
    one_of: [shield, total]
    help: A block adds the shield's lower AV, or the lower total AV.
  defence_cost: {default: 0, max: 1, help: The AP that a defence costs.}
  repeat_defence_penalty: {default: 0, help: Dice lost for each earlier defence this round.}
  wound_penalty: {default: 2, help: Dice lost for each quarter of HP lost.}
  tiers:
    default: exact
    one_of: [exact, rounded_quarter]
    help: Wound tiers are exact quarters, or a quarter rounded up each.
  sprint_cells: {default: 1, help: The cells that 1 AP buys.}
  opportunity_attacks: {default: false, help: Leaving an enemy's reach draws one free attack a round.}
  mp_dice_cap: {default: null, help: The most dice that MP can buy for one roll; null for no cap.}
  recovery_penalty: {default: true, help: Wounds cost dice on natural recovery.}
  rest_mp: {default: 0, help: The MP that each full hour of rest restores.}

story:
  success: success
  successes: successes
  graze: Graze
  tiers: true
  terms:
    weapon.damage: ""
    weapon.defence: "{weapon}"
    pulled: non-lethal
    lowest_av: lowest AV
    patient_penalty: patient's wounds
  mishaps:
    fumble: fumbles!
    oddity: "gets an oddity: it works, and something strange happens."

glossary:
  AP: Action points. An attack costs 1, unless its weapon says more. 1/2 is 1 left of 2 in this round.
  Attack: Roll skill + attribute + accuracy in dice. It hits with more successes than the defence.
  AV: Armour value, which comes off damage. 3e 1b is 3 against edged weapons and 1 against blunt ones.
  Block: A defence with a shield, against blows and shots.
  blunt: The damage of clubs and fists. It meets the second AV, marked b.
  Cast: Spend 1 AP and the spell's MP to attack with a spell.
  damage: The HP that a hit takes. It is the weapon's number + net + might, less the target's AV.
  dead: Lethal damage has taken all its HP. Damage is lethal unless it says otherwise. Nothing heals the dead.
  dice: Six-sided dice, rolled together. A bonus adds dice, and a penalty such as -2 dice takes some away.
  Dodge: A defence against blows, shots and spells. Heavy armour hinders it.
  down: Has no HP left, but is alive because some of the damage was non-lethal. Healing gets it up again.
  edge: The damage of blades and arrows. It meets the first AV, marked e.
  encumbrance: The dice that armour and a shield take from a dodge.
  Escape: Spend 1 AP to roll strength + grapple against the holder, and break free.
  fumble: >-
    A failed roll in which at least half the dice show 1. A defender can fumble too.
    It is only noted, unless a house rule makes it cost 1 AP.
  Grapple: Spend 1 AP to step in and take hold of an enemy, who then cannot move. It does no damage.
  lowest AV: The lower of the shield's own two AVs, which a block adds in dice. A house rule can count all armour.
  might: What a fighter adds to damage. It is strength for a blow, and dexterity for a shot.
  mobility: What armour and a shield take from initiative, and in dice from every defence.
  MP: Magic points, not movement. They pay for spells and for extra dice. 3/4 is 3 left of 4.
  MP for dice: Each magic point that you spend adds one die to this roll.
  net: The attacker's successes less the defender's. Each adds 1 to the damage.
  Non-lethal: Damage that downs but never kills. An edged weapon loses dice and damage to deal it.
  oddity: A successful roll in which more than half the dice show 1. Something strange happens too.
  Parry: A defence with a weapon, against blows but not shots.
  penalty: The dice that wounds take from every roll. It grows with each quarter of HP lost.
  pulled: The dice and damage that an edged weapon loses in a non-lethal attack.
  repeat: The dice lost for earlier defences in this round. There are none without a house rule.
  Sprint: Spend 1 AP to move farther in this turn.
  success: A die that shows 5 or 6, unless a house rule changes that.
  Test: Roll an attribute and a skill against a TN, as to pick a lock.
  tier: Each quarter of HP lost is a wound tier, which takes dice from every roll. │ parts them on a card.
  TN: Target number. The successes that a test needs.
  two-handed: Has attacked with both hands, so cannot block until its next turn.

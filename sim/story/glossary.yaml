# The words that `?` explains, besides a scenario's own definitions, its house rules and the keys of a sheet.

every game:
  bot: The computer, playing a fighter.
  cover: Ground that shelters a fighter from shots.
  Dealt: The damage that a fighter did to enemies.
  down: Out of the fight with no HP left, but alive. Healing gets a fighter up again.
  End turn: Pass play to the next fighter in the turn order.
  expected: The average over every way that the dice can fall. A miss counts as 0.
  Flee: Leave the fight for good. The fighter must stand on the map's edge.
  GM: The game master, who can change anything in the fight.
  hidden: Left out of the players' views until the fighter attacks, is hurt or is revealed.
  HP: Hit points. 8/12 beside a name is 8 left of 12. A fighter with none left is down.
  initiative: The fighter with the highest initiative has the first turn in each round.
  left: '"hits raider for 4, 8 left" means 4 damage, after which the raider has 8 HP.'
  Luck: The successes that a fighter rolled beyond the average for so many dice.
  Move: The cells that a fighter can cross in a turn. 3/5 is 3 left of 5. Rough ground costs more.
  range: How many cells away a shot or a spell can land.
  reach: How many cells away a weapon can strike.
  Round: One turn for every fighter.
  seed: The number that the dice come from. The same seed and the same choices give the same fight.
  surprised: Has no turn in round 1.
  Taken: The damage that a fighter suffered.
  threatened: Within reach of an enemy's weapon.
  to be hit: The exact chance that the attack lands if you choose this defence.
  to down: The exact chance that the attack leaves its target with no HP.
  to hit: The exact chance that the attack lands, against the target's best defence.

fistfulla6:
  AP: Action points. An attack costs 1, unless its weapon says more. 1/2 is 1 left of 2 in this round.
  Attack: Roll skill + attribute + accuracy in dice. It hits with more successes than the defence.
  AV: Armour value, which comes off damage. 3e 1b is 3 against edged weapons and 1 against blunt ones.
  Block: A defence with a shield, against blows and shots.
  blunt: The damage of clubs and fists. It meets the second AV, marked b.
  Cast: Spend 1 AP and the spell's MP to attack with a spell.
  dice: Six-sided dice, rolled together. A bonus adds dice, and a penalty such as -2 dice takes some away.
  Dodge: A defence against blows, shots and spells. Heavy armour hinders it.
  edge: The damage of blades and arrows. It meets the first AV, marked e.
  Escape: Spend 1 AP to roll strength + grapple against the holder, and break free.
  fumble: A failed roll in which at least half the dice show 1.
  Grapple: Spend 1 AP to step in and take hold of an enemy, who then cannot move. It does no damage.
  MP: Magic points, not movement. They pay for spells and for extra dice. 3/4 is 3 left of 4.
  MP for dice: Each magic point that you spend adds one die to this roll.
  net: The attacker's successes less the defender's. Each adds 1 to the damage.
  Non-lethal: Damage that downs but never kills. An edged weapon loses dice and damage to deal it.
  oddity: A successful roll in which more than half the dice show 1. Something strange happens too.
  Parry: A defence with a weapon, against blows but not shots.
  Sprint: Spend 1 AP to move farther in this turn.
  success: A die that shows 5 or 6, unless a house rule changes that.
  Test: Roll an attribute and a skill against a TN, as to pick a lock.
  tier: Each quarter of HP lost is a wound tier, which takes dice from every roll. │ parts them on a card.
  TN: Target number. The successes that a test needs.
  two-handed: Has attacked with both hands, so cannot block until its next turn.

"66":
  advantage: A number that is added to the hits after the dice are rolled.
  check: Roll a die for each level of a proficiency. It passes with as many hits as its difficulty.
  difficulty: The hits that a check needs. Above 6 is supernatural.
  effect: A check with no difficulty. Its hits are the size of what it does.
  Give up hits: Lower your own hits, to fail on purpose or to soften a success.
  guard: The hits that an attack on this fighter needs. Each hit beyond it adds 1 damage.
  hit: A die that shows 4, 5 or 6.
  proficiency: Something that a character is good at. Its level is the dice that it rolls.
  reroll: Each 6 lets you roll one missed die again.

# The words that `?` explains in every game. A game's file has its own under `glossary`.

bot: The computer, playing a fighter. From strongest to plainest, a bot is a planner, expert, smart or simple.
Camp: The time after a fight, in which the winners can heal and prepare for the next.
cover: Ground that shelters a fighter from shots.
Dealt: The damage that a fighter did to enemies.
dead: Out of the fight for good. Nothing heals the dead.
down: Out of the fight with no HP left, but alive. Healing gets a fighter up again.
End turn: Pass play to the next fighter in the turn order.
expected: The average over every way that the dice can fall. A miss counts as 0.
expert bot: A planner with less foresight.
Flee: Leave the fight for good. The fighter must stand on the map's edge.
GM: The game master, who can change anything in the fight.
hidden: Left out of the players' views until the fighter attacks, is hurt or is revealed.
hold bot: Stands still until an enemy is in range, and then plays as a planner.
HP: Hit points. 8/12 beside a name is 8 left of 12. A fighter with none left is down or dead.
initiative: The fighter with the highest initiative has the first turn in each round.
left: '"hits raider for 4, 8 left" means 4 damage, after which the raider has 8 HP.'
Luck: The successes that a fighter rolled beyond the average for so many dice.
Move: The cells that a fighter can cross in a turn. 3/5 is 3 left of 5. Rough ground costs more.
planner bot: The strongest bot. It plans its whole turn, and minds what the enemy can do next.
range: How many cells away a shot or a spell can land.
reach: How many cells away a weapon can strike.
Round: One turn for every fighter.
seed: The number that the dice come from. The same seed and the same choices give the same fight.
simple bot: Walks to the nearest enemy and attacks with the first weapon that reaches. It does nothing else.
size: From tiny to gargantuan. Each fighter takes one cell, and two can share a cell only if their sizes differ.
smart bot: A planner with almost no foresight. It charges at once.
surprised: Has no turn in round 1.
Taken: The damage that a fighter suffered.
threatened: Within reach of an enemy's weapon.
to be hit: The exact chance that the attack lands if you choose this defence.
to hit: The exact chance that the attack lands, against the target's best defence.
to succeed: The exact chance that the action's roll succeeds.

# Dice of other sizes, and initiative that is rolled once.
ruleset: d20
seed: 1
weapons: {axe: {bonus: 4, sides: 8}}
fighters:
  ann: {tactic: simple, at: A1, weapons: [axe]}
  bor: {tactic: simple, at: B1, weapons: [axe]}

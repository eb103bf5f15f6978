# Two tracks, a resource, and an attack that waits after its roll.
ruleset: soak
seed: 3
weapons: {pistol: {skill: pistols, range: 8}}
armour: {plate: {rating: 9}}
templates:
  runner: {tactic: simple, skills: {pistols: 3}, weapons: [pistol]}
fighters:
  ann: {like: runner, at: A1, armour: plate}
  bor: {like: runner, at: D1}

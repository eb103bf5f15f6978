# A blow to one track runs over into another.
ruleset: soak
seed: 1
weapons: {club: {skill: clubs, damage: 8}}
armour: {plate: {rating: 14}}
fighters:
  ann: {at: A1, tactic: simple, skills: {clubs: 6}, weapons: [club], initiative: 9}
  bor: {at: B1, tactic: simple, armour: plate, wounds: {stun: 8}, initiative: 1}

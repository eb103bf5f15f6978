name: Real dice
seed: 3
fighters: {ann: {at: A1}, bor: {at: B1}}
script: [{do: real_dice, rollers: [ann]}]
after_script: stop

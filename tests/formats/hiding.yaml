name: Hiding
seed: 3
fighters: {ann: {at: A1}, bor: {at: C1, hidden: true}}
script: [{do: reveal, who: bor}, {do: hide, who: [ann, bor]}]
after_script: stop

name: A library in mid-fight
seed: 1
fighters: {ann: {}, bor: {}}
script:
  - {do: include, library: pests, definitions: '{"templates": {"rat": {"hp": 2}}}'}
  - {do: add_fighter, like: rat, at: C3}

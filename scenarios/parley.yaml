fistful: 1
name: Parley at the ferry
description: >-
  A scene in 66, with nobody to fight. The GM describes, a player declares, the GM calls a check and
  narrates what comes of it. The opening is scripted; after that the table is yours.
ruleset: "66"
seeds: 1..3

map:
  rows: |
    .......~____
    .##....~____
    .##.....____
    ..........__
    ..........__
    ..+.....____
    .......~____
    ....+..~____

fighters:                    # one team, so there is no fight to win
  Isolde:
    team: travellers
    at: G4
    control: human
    personality: Courteous, and never hurried
    ideals: [A promise outlives its maker]
    flaws: [Cannot admit to being lost]
    proficiencies:
      charisma: {level: 4, moves: {haggle: {}}}
      lore: {level: 2}
  Tam:
    team: travellers
    at: F5
    control: human
    personality: Big, gentle and easily bored
    ideals: [Never shame a host]
    flaws: [Takes every dare]
    proficiencies:
      athletics: {level: 5, moves: {arm-wrestle: {}}}
      notice: {level: 3}
      charisma: {level: 2}

script:                      # `dice` fixes a roll: the faces, then any rerolls
  - {do: describe, text: "Dusk, and the river is rising. The ferryman has chained his boat for the night."}
  - {who: Isolde, do: declare, text: I offer him double the fare for one more crossing.}
  - {who: Isolde, do: check, with: haggle, difficulty: 3, dice: [5, 4, 2, 1]}
  - {do: narrate, text: He spits in the water., consequence: Money will not move him now.}
  - {who: Tam, do: declare, text: I look around his hut for something he does care about.}
  - {who: Tam, do: check, with: notice, difficulty: 2, dice: [6, 2, 3, 4]}
  - {do: narrate, text: "Over the door hang nine ribbons, each for arm-wrestling at the fair."}
  - {who: Tam, do: declare, text: "I challenge him for our passage, and make it look close."}
  - {who: Tam, do: check, with: arm-wrestle, difficulty: 2, advantage: 1, give_up: 2, charisma: true,
     dice: [5, 5, 4, 3, 1, 4, 5]}
  - {do: narrate, text: "He loses by an inch, roars with laughter, and goes to find the key."}
  - {do: describe, text: "Halfway over, the rope goes slack. Someone on the far bank has cut it."}

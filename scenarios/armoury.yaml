# Gear for FistFulla6, of Fistful's own making. Use it with `include: [armoury.yaml]`.
weapons:
  dagger: {skill: knives, type: edge, damage: 1, accuracy: 1}
  sword: {skill: swords, type: edge, damage: 2, accuracy: 1, defence: 1}
  greatsword: {skill: swords, type: edge, damage: 4, hands: 2}
  axe: {skill: axes, type: edge, damage: 3}
  club: {skill: clubs, type: blunt, damage: 1}
  mace: {skill: clubs, type: blunt, damage: 2}
  staff: {skill: polearms, type: blunt, damage: 1, defence: 2, hands: 2}
  spear: {skill: polearms, type: edge, damage: 2, reach: 2}
  poleaxe: {skill: polearms, stat: strength, type: [edge, blunt], damage: 3, reach: 2, hands: 2}
  chokehold: {skill: grapple, stat: strength, type: blunt, damage: 1, accuracy: 1, reach: 0}
  sling: {skill: slings, type: blunt, damage: 0, range: 8}
  bow: {skill: bows, type: edge, damage: 1, range: 12, min_range: 2, hands: 2}
  crossbow: {skill: bows, type: edge, damage: 3, accuracy: 2, range: 10, ap: 2, hands: 2}
armour:
  padded: {edge: 1, blunt: 1}
  leather: {edge: 2, blunt: 1}
  mail: {edge: 3, blunt: 1, encumbrance: 1}
  plate: {edge: 5, blunt: 3, encumbrance: 2, mobility: 2}
shields:
  buckler: {edge: 1, blunt: 1}
  kite: {edge: 2, blunt: 1, encumbrance: 1}
spells:
  spark: {mp: 2, skill: sorcery, type: pure, damage: 2, range: 8}
  hailstone: {mp: 3, skill: sorcery, type: blunt, damage: 5, range: 6}
  mend: {mp: 2, skill: sorcery, heal: 1, range: 2}

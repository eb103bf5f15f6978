"""The house rules of FistFulla6. Each default is the rule as written, or our ruling where there is none."""

from enum import StrEnum

from attrs import field, frozen

from fistful.sim.mechanics.definitions import Formulas, own_formulas
from fistful.sim.model.sheet import Rules
from fistful.sim.util.keys import key, number


class Fumble(StrEnum):
    NOTE = "note"
    LOSE_AP = "lose_ap"


class HpFormula(StrEnum):
    BODY_PLUS_DOUBLE_CON = "body_plus_double_con"
    DOUBLE_SUM = "double_sum"


class Initiative(StrEnum):
    STATIC = "static"
    ROLLED = "rolled"


class Tie(StrEnum):
    MISS = "miss"
    GRAZE = "graze"


class BlockAv(StrEnum):
    SHIELD = "shield"
    TOTAL = "total"


class Tiers(StrEnum):
    EXACT = "exact"
    ROUNDED_QUARTER = "rounded_quarter"


@frozen(kw_only=True)
class Rules(Rules):
    success_on: int = number(5, "The lowest face that is a success.", low=2, high=6)
    minimum_pool: int = number(0, "The fewest dice that a roll can have.", high=1)
    fumble: Fumble = field(default=Fumble.NOTE, metadata=key("A fumble is only noted, or costs 1 AP."))
    hp: HpFormula = field(
        default=HpFormula.BODY_PLUS_DOUBLE_CON,
        metadata=key("HP is body + 2 × constitution, or 2 × (body + constitution)."),
    )
    initiative: Initiative = field(
        default=Initiative.STATIC, metadata=key("Initiative is a number, or that many dice each round.")
    )
    tie: Tie = field(default=Tie.MISS, metadata=key("A tied attack misses, or hits with 0 net successes."))
    nonlethal_penalty: int = number(2, "Dice and damage lost to make an edged attack non-lethal.")
    cover_penalty: int = number(2, "Dice lost when shooting at someone in cover.")
    ranged_in_melee: int = number(0, "Dice lost when shooting from within an enemy's reach.")
    block_av: BlockAv = field(
        default=BlockAv.SHIELD, metadata=key("A block adds the shield's lower AV, or the lower total AV.")
    )
    defence_cost: int = number(0, "The AP that a defence costs.", high=1)
    repeat_defence_penalty: int = number(0, "Dice lost for each earlier defence this round.")
    wound_penalty: int = number(2, "Dice lost for each quarter of HP lost.")
    tiers: Tiers = field(
        default=Tiers.EXACT, metadata=key("Wound tiers are exact quarters, or a quarter rounded up each.")
    )
    sprint_cells: int = number(1, "The cells that 1 AP buys.")
    opportunity_attacks: bool = field(
        default=False, metadata=key("Leaving an enemy's reach draws one free attack a round.")
    )
    mp_dice_cap: int | None = number(None, "The most dice that MP can buy for one roll; null for no cap.")
    recovery_penalty: bool = field(default=True, metadata=key("Wounds cost dice on natural recovery."))
    rest_mp: int = number(0, "The MP that each full hour of rest restores.")
    formulas: Formulas = own_formulas()

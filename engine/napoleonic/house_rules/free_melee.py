"""M.2: melees that may be fought at any time."""

from engine.napoleonic.house_rules.hooks import HouseRule
from engine.napoleonic.state.knowledge import Knowledge

FEW_SKIRMISHERS = 100


def is_free(known: Knowledge, target: int) -> bool:
    """The hex holds only wagons, leaders, and fewer than 100 skirmishers in all."""
    stack = known.enemy.at(target)
    return (
        all(enemy.kind in ("wagon", "leader", "skirmisher") for enemy in stack)
        and sum(enemy.strength for enemy in stack if enemy.kind == "skirmisher") < FEW_SKIRMISHERS
    )


class FreeMelee(HouseRule[None]):
    number = "M.2"

    def frees_melee(self, known: Knowledge, target: int) -> bool:
        return is_free(known, target)

"""The house rules in force. A new one is a module, and an entry here."""

from engine.napoleonic.house_rules.charges_and_cover import ChargesAndCover
from engine.napoleonic.house_rules.elimination import NoMeleeElimination
from engine.napoleonic.house_rules.free_melee import FreeMelee
from engine.napoleonic.house_rules.hooks import HouseRules
from engine.napoleonic.house_rules.melee_phase import MeleePhase
from engine.napoleonic.house_rules.roadblocks import Roadblocks
from engine.napoleonic.house_rules.skirmisher_attacks import SkirmisherAttacks
from engine.napoleonic.house_rules.skirmishers import SkirmisherTether

# Where two object to an order, the earlier is cited.
HOUSE_RULES = HouseRules(
    NoMeleeElimination(),
    ChargesAndCover(),
    MeleePhase(),
    FreeMelee(),
    SkirmisherTether(),
    SkirmisherAttacks(),
    Roadblocks(),
)

"""Every refusal leads to the rule behind it."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.catalogue import BATTLE
from engine.errors import NOTATION, RuleError
from tournament.work.changes import Refused


def rule_url(game_kind: str, rule: str) -> str:
    """A numbered rule's own anchor, and for any other the top of that game's rules."""
    if not rule:
        return ""
    page = "/rules/" if game_kind == BATTLE else f"/rules/{game_kind}/"
    if (game_kind, rule) == (BATTLE, NOTATION):
        return f"{page}#orders"
    return f"{page}#rule-{rule}" if any(map(str.isdigit, rule)) else page


@contextmanager
def refusing(game_kind: str = BATTLE) -> Iterator[None]:
    """Turns the engine's refusal into the site's."""
    try:
        yield
    except RuleError as fault:
        raise Refused(str(fault), rule=fault.rule, rule_url=rule_url(game_kind, fault.rule)) from fault

"""1.1: how a battle opens, and what happens between one player turn and the next."""

from msgspec.structs import replace

from engine.dice import Dice
from engine.events import Json
from engine.game import Outcome
from engine.napoleonic.battlefield.scenario import Scenario
from engine.napoleonic.battlefield.units import Unit
from engine.napoleonic.forces import arrivals, command, supply
from engine.napoleonic.house_rules.hooks import HouseRules
from engine.napoleonic.state import score, undo
from engine.napoleonic.state.fog import Lookout
from engine.napoleonic.state.position import Position
from engine.napoleonic.state.situation import LastSeen, Ledger, Situation


def opening_position(scenario: Scenario, rules: Json, house: HouseRules, dice: Dice) -> Position:
    owners = tuple(objective.owner for objective in scenario.objectives)
    first, second = (
        Ledger(
            {}, owners, scenario.gun_ammunition(side), tuple(unit.id for unit in scenario.coming_units(side))
        )
        for side in (0, 1)
    )
    position = Position(scenario, rules, house, dice, Situation((first, second), owners))
    position.armies = [army.copy() for army in scenario.armies]
    arrivals.bring_on_reinforcements(position, 0, may_roll=False)
    settle_fog(position)
    for side in (0, 1):
        position.enter(side, house=house.opening_states(position.knowledge(side)))
    return position


def settle_fog(position: Position) -> None:
    """Lay or lift the fog, if the terms now differ from it."""
    for side, lookout in enumerate(position.lookouts):
        if not position.rules["fog"]:
            position.lookouts[side] = None
        elif lookout is None and side != position.guessed_side:
            lookout = position.lookouts[side] = Lookout(position.ground)
            lookout.start_player_turn(position.armies[side], position.armies[1 - side])
    score.notice_objectives(position)


def end_player_turn(position: Position) -> Outcome | None:
    side = position.situation.mover
    for unit in list(position.armies[side]):
        if unit.charging:
            position.change(unit, status="disordered", charging=False)
            position.dispatches.tell("morale", "The charge of {0} ended in disorder.", [unit])
    for army in position.armies:
        for unit in [unit for unit in army if _has_acted(unit)]:
            # Of all that this resets, the enemy can see only that it was beaten.
            (position if unit.beaten else army).put(_refreshed(unit))
    for each in (0, 1):
        position.enter(each, house=position.house.after_player_turn(position.knowledge(each)))
    position.enter(side, allowed=())
    undo.forget(position)
    score.notice_objectives(position)
    if outcome := score.outcome_after_player_turn(position):
        return outcome
    _start_player_turn(position)
    return None


def _has_acted(unit: Unit) -> bool:
    return bool(unit.busy or unit.spent or unit.rejoined or unit.beaten or unit.halted)


def _refreshed(unit: Unit) -> Unit:
    return replace(
        unit,
        spent=0,
        moved=False,
        moved_in_square=False,
        halted=False,
        fired=False,
        fought=False,
        finished=False,
        rejoined=False,
        charge_melees=0,
        opportunity_shots=0,
        fired_in_defence=False,
        beaten=False,
    )


def _start_player_turn(position: Position) -> None:
    last_turn = position.situation.turn
    situation = position.situation = replace(
        position.situation, player_turn=position.situation.player_turn + 1
    )
    side = situation.mover
    position.dispatches.tell_all(
        "turn", f"Turn {situation.turn}: the {position.scenario.sides[side]} side to play."
    )
    for viewer, lookout in enumerate(position.lookouts):
        if lookout:
            lost = lookout.start_player_turn(position.armies[viewer], position.armies[1 - viewer])
            oldest = situation.turn - position.figures.last_seen_turns
            marks = [each for each in position.ledger(viewer).last_seen if each.turn >= oldest]
            marks = [each for each in marks if not lookout.seen >> each.at & 1]
            marks += [LastSeen(sighting.at, sighting.kind, last_turn) for sighting in lost]
            position.enter(viewer, last_seen=tuple(marks))
    if side == position.guessed_side:
        return
    arrivals.release_due_units(position, side)
    arrivals.bring_on_reinforcements(position, side)
    arrivals.appoint_successors(position, side)
    supply.rest(position, side)
    supply.resupply(position, side)
    command.restore_order(position, side)

"""An order's way through the engine: planned on the side's knowledge, judged by the house rules, played."""

from engine.errors import OrderError
from engine.napoleonic.combat import fire, melee, opportunity_fire
from engine.napoleonic.house_rules.hooks import Objection
from engine.napoleonic.marching.routes import plan_move
from engine.napoleonic.orders import detachments, drill
from engine.napoleonic.orders.movement import Move
from engine.napoleonic.orders.notation import Order
from engine.napoleonic.state.knowledge import Intent, Knowledge
from engine.napoleonic.state.position import Position
from engine.napoleonic.state.situation import Breach


def plan(known: Knowledge, order: Order) -> Intent:
    """What the order comes to under the battle rules, or their refusal. Not for `undo`."""
    units = tuple({(unit := known.unit(name)).id: unit for name in order.units}.values())
    hexes = [known.hex(x, y) for x, y in order.hexes]
    match order.verb:
        case "move":
            return plan_move(known, units, hexes)
        case "face":
            return drill.plan_face(known, units, order.facing)
        case "form":
            return drill.plan_form(known, units, order.formation)
        case "charge":
            return drill.plan_charge(known, units)
        case "fire":
            return fire.plan_fire(known, units, hexes[0])
        case "melee":
            return melee.plan_melee(known, units, hexes[0])
        case "detach":
            return detachments.plan_detach(known, units[0])
        case "rejoin":
            return detachments.plan_rejoin(known, units[0])
        case "standing":
            return opportunity_fire.plan_standing_orders(known, units)
    return Intent(order.verb)


def refusal_of(known: Knowledge, order: Order) -> OrderError | None:
    """Why the order would be refused, without playing it."""
    try:
        known.house.judge(known, plan(known, order))
    except OrderError as refusal:
        return refusal
    return None


def accept(position: Position, known: Knowledge, intent: Intent, breaches: list[Objection]) -> None:
    """Enter what the house rules make of an order that is about to be played."""
    side = position.situation.mover
    if (states := known.house.after_order(known, intent)) != known.ledger.house:
        position.enter(side, house=states)
    for each in breaches:
        at = known.name(intent.target if intent.verb == "move" else each.unit.at)
        fault = each.fault[0].upper() + each.fault[1:]
        breach = Breach(
            each.rule,
            position.scenario.sides[side],
            position.situation.turn,
            each.unit.id,
            at,
            fault,
            each.working,
        )
        position.enter(side, breaches=(*position.ledger(side).breaches, breach))
        position.dispatches.tell_side(
            side,
            "breach",
            f"Breach of {each.rule}, recorded for the referee. {fault}",
            rule=each.rule,
            side=breach.side,
            units=[each.unit.id],
            at=at,
            working=each.working,
        )


def carry_out(position: Position, order: Order, intent: Intent) -> None:
    match order.verb:
        case "move":
            Move(position, intent).play()
        case "face":
            drill.face(position, intent, order.facing)
        case "form":
            drill.form(position, intent, order.formation)
        case "charge":
            drill.charge(position, intent)
        case "fire":
            fire.fire(position, intent)
        case "melee":
            melee.Melee(position, intent).play()
        case "detach":
            detachments.detach(position, intent)
        case "rejoin":
            detachments.rejoin(position, intent)
        case "standing":
            opportunity_fire.give_standing_orders(
                position, intent, order.fire_range, order.ignore_skirmishers
            )

"""How even a scenario is: the computer plays it against itself many times."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
from msgspec import Struct

from engine.bots import make_bot, take_turn
from engine.catalogue import Source, new_game, read_setup, side_games
from engine.errors import SETUP, SetupError
from engine.events import Json
from engine.napoleonic.battle import Battle
from engine.napoleonic.state.score import LEVELS, true_losses
from engine.terms import flatten_terms

USUAL_MELEE_RULE = "embedded"

_EVEN_PERCENTILES = (10, 40, 60, 90)


class Result(Struct, frozen=True):
    """One game. The level and score are the first side's, and the pairs are in the order of the sides."""

    seed: str
    winner: str | None
    level: str
    score: int
    men_lost: tuple[int, int]
    """Infantry and cavalry."""
    guns_lost: tuple[int, int]


class Spread(Struct, frozen=True):
    """The middle value, and those that a tenth of the games fall below and above."""

    low: int
    median: int
    high: int


class Balance(Struct, frozen=True):
    name: str
    sides: tuple[str, str]
    melee: str
    wins: dict[str, int]
    draws: int
    levels: dict[str, int]
    score: Spread
    men_lost: dict[str, Spread]
    guns_lost: dict[str, Spread]
    thresholds: tuple[int, ...]
    even_thresholds: tuple[int, ...]
    """Those that would have given each side four wins in ten, one of them major."""
    results: list[Result]


def measure_balance(
    source: Source,
    games: int,
    rules: Mapping[str, Any] | None = None,
    seed: str = "balance",
    jobs: int | None = None,
    progress: Callable[[Result], object] = lambda result: None,
) -> Balance:
    """Play in `jobs` processes, by default one for each core. The same seed gives the same report.

    Raises SetupError for a scenario that cannot be played. `progress` is called after each game.
    """
    if games < 1 or (jobs is not None and jobs < 1):
        raise ValueError("It takes at least one game and one job to measure a scenario.")
    setup = read_setup(source)
    if setup.get("game") in side_games():
        raise SetupError(SETUP, f"{setup['game']} is a side game. Name a battle's scenario.")
    own_rules = flatten_terms(setup.get("rules", {}))
    setup["rules"] = {"melee": USUAL_MELEE_RULE} | own_rules | flatten_terms(rules or {})
    battle = _new_battle(setup, seed)
    seeds = [f"{seed} {number}" for number in range(1, games + 1)]
    results = []
    for result in _play_all(setup, seeds, min(games, jobs or _cores())):
        results.append(result)
        progress(result)
    return summarise(battle, results)


def _new_battle(setup: Json, seed: str) -> Battle:
    game = new_game(setup, seed=seed)
    assert isinstance(game, Battle)
    return game


def _play_all(setup: Json, seeds: list[str], jobs: int) -> Iterator[Result]:
    play = partial(_play, setup)
    if jobs == 1:
        yield from map(play, seeds)
        return
    # Spawned, since a fork would copy a web server's threads and connections.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
    try:
        yield from pool.map(play, seeds)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _play(setup: Json, seed: str) -> Result:
    battle = _new_battle(setup, seed)
    players = [make_bot(battle.name, "hard", seed) for _ in battle.sides]
    while battle.outcome is None:
        take_turn(battle, players[battle.position.situation.mover])
    return result_of(battle, seed)


def result_of(battle: Battle, seed: str) -> Result:
    outcome = battle.outcome
    if outcome is None or outcome.level is None or outcome.score is None:
        raise ValueError("The battle has no result yet.")
    first, second = true_losses(battle.position.situation)
    men = first.infantry + first.cavalry, second.infantry + second.cavalry
    guns = first.artillery, second.artillery
    return Result(seed, outcome.winner, outcome.level, outcome.score, men, guns)


def summarise(battle: Battle, results: list[Result]) -> Balance:
    """`battle` is any game of the scenario, under the same terms."""
    scenario, sides = battle.position.scenario, list(enumerate(battle.sides))
    winners, scores = [each.winner for each in results], [each.score for each in results]
    return Balance(
        name=scenario.spec.name,
        sides=battle.sides,
        melee=battle.rules["melee"],
        wins={side: winners.count(side) for side in battle.sides},
        draws=winners.count(None),
        levels={level: sum(each.level == level for each in results) for level in LEVELS},
        score=_spread(scores),
        men_lost={side: _spread([each.men_lost[number] for each in results]) for number, side in sides},
        guns_lost={side: _spread([each.guns_lost[number] for each in results]) for number, side in sides},
        thresholds=tuple(scenario.thresholds),
        # Thresholds must rise, even where every game had the same score.
        even_thresholds=tuple(
            accumulate(_percentiles(scores, _EVEN_PERCENTILES), lambda last, next_: max(next_, last + 1))
        ),
        results=results,
    )


def _spread(values: list[int]) -> Spread:
    return Spread(*_percentiles(values, (10, 50, 90)))


def _percentiles(values: list[int], percents: Sequence[int]) -> list[int]:
    return [round(float(each)) for each in np.percentile(values, percents)]

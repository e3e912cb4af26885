"""Plays the battle computer against random play or another level, from each side, and times its turns.

python -m tests.benchmarks.battle_strength [SCENARIO] [--games 100] [--level hard] [--against random]

`random` draws a verb and then an order for each unit; `uniform` draws from all legal orders alike.
"""

import argparse
import random
import statistics
import time

import engine
from engine.bots import LEVELS, make_bot, take_turn
from tests.engine.battle_bot.random_player import RandomPlayer


class UniformPlayer:
    def __init__(self, seed):
        self.chance = random.Random(seed)

    def next_orders(self, known):
        return [self.chance.choice(known.legal_orders())]


def play(asked, side, number, turn_times):
    seed = f"strength {side} {number}"
    game = engine.new_game(asked.scenario, {"melee": "embedded"}, seed)
    bot = make_bot(game.name, asked.level, seed)
    rivals = {"random": RandomPlayer, "uniform": UniformPlayer}
    rival = (
        rivals[asked.against](seed) if asked.against in rivals else make_bot(game.name, asked.against, seed)
    )
    while game.to_move:
        if game.to_move == side:
            began = time.process_time()
            take_turn(game, bot)
            turn_times.append(time.process_time() - began)
        else:
            take_turn(game, rival)
    return game.outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenario", nargs="?", default="maida")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--level", choices=LEVELS, default="hard")
    parser.add_argument("--against", choices=["random", "uniform", *LEVELS], default="random")
    asked = parser.parse_args()
    for side in engine.read_setup(asked.scenario)["sides"]:
        times = []
        outcomes = [play(asked, side, number, times) for number in range(asked.games)]
        winners, scores = [each.winner for each in outcomes], [each.score for each in outcomes]
        print(
            f"{side}, {asked.level} against {asked.against}: {winners.count(side)} won and "
            f"{winners.count(None)} drawn of {asked.games}, with scores from {min(scores)} to {max(scores)}; "
            f"CPU seconds a turn: median {statistics.median(times):.3f}, most {max(times):.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main()

"""200 players in 100 Waterloos, then half as many, on the production stack. They share its cores.

Only one side of a battle can move, so it gives an order every 2.5 s: one in 5 s for each player.
"""

import random
import sys
import time
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import engine
from tests.benchmarks import long_battle
from tests.benchmarks.measuring import Row
from tests.benchmarks.open_page import OpenPage
from tests.benchmarks.production import cpu_used, megabytes, production_site

BATTLES, SECONDS, ORDER_SECONDS = (100, 50), 40, 2.5


def seat_players(number, battles, setup, turns):
    """A battle that is part of the way through its first turn, so that some turns end during the test."""
    from django.test import Client

    from tournament.accounts.models import User
    from tournament.games.services.orders import play
    from tournament.games.services.starting import start_game

    users = [User.objects.create(username=f"player-{battles}-{number}-{seat}") for seat in (1, 2)]
    game = start_game(setup, users, rules=long_battle.RULES, secret=long_battle.SECRET)
    coming = deque(order for _, orders in turns[:2] for order in orders)
    played = 1 + number * (len(turns[0][1]) - 1) // battles
    play(users[0], game, *(coming.popleft() for _ in range(played)))
    for user in users:
        (client := Client()).force_login(user)
        yield game.pk, client.session.session_key, coming


def play_together(pages):
    chance, begin = random.Random(0), time.monotonic() + 1
    with ThreadPoolExecutor(len(pages)) as pool:
        players = [
            pool.submit(page.play, begin + chance.uniform(0, ORDER_SECONDS), begin + SECONDS, ORDER_SECONDS)
            for page in pages
        ]
    for player in players:
        player.result()


def slow_milliseconds(seconds):
    return 1000 * sorted(seconds)[len(seconds) * 95 // 100]


def load_row(pages, cpu, memory):
    seconds, errors = defaultdict(list), [error for page in pages for error in page.errors]
    for page in pages:
        for kind, times in page.seconds.items():
            seconds[kind] += times
    for kind, times in seconds.items():
        told = f"{len(times):,} requests, median {1000 * median(times):.0f} ms"
        print(f"{kind}: {told}, 95% within {slow_milliseconds(times):.0f} ms", file=sys.stderr)
    for error in errors[:5]:
        print(repr(error), file=sys.stderr)
    orders, slow = len(seconds["order"]), slow_milliseconds(seconds["order"])
    battles = len(pages) // 2
    wanted = battles * SECONDS / ORDER_SECONDS
    cpu_by_part = ", ".join(f"{part} {1000 * used / orders:.1f}" for part, used in cpu.items())
    memory_by_part = ", ".join(f"{part} {used:.0f}" for part, used in memory.items())
    in_all = sum(memory.values())
    return Row(
        f"{len(pages)} players in {battles} Waterloos, for {SECONDS} s",
        f"95% of orders within {slow:.0f} ms; {len(errors)} errors; {in_all:.0f} MB ({memory_by_part}). "
        f"{orders:,} of {wanted:,.0f} orders given, among {sum(map(len, seconds.values())):,} requests. "
        f"CPU milliseconds for each order, with all that its pages ask: {cpu_by_part}",
        "250 ms; no error; under 1 GB",
        slow <= 250 and not errors and in_all < 1000 and orders >= 0.95 * wanted,
    )


def rows():
    turns, setup = long_battle.player_turns(), engine.read_setup(long_battle.SCENARIO)
    with production_site() as (port, parts):
        for battles in BATTLES:
            seats = [seat for each in range(battles) for seat in seat_players(each, battles, setup, turns)]
            pages = [OpenPage(port, *seat) for seat in seats]
            before = {part: cpu_used(pids) for part, pids in parts.items()}
            play_together(pages)
            cpu = {part: cpu_used(pids) - before[part] for part, pids in parts.items()}
            yield load_row(pages, cpu, {part: megabytes(pids) for part, pids in parts.items()})

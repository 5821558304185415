#!/usr/bin/env python3
"""Rate the day's players by Elo, match after match, which SQL cannot do in one pass."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

START = 1500.0
STEP = 24.0
LOCK_WAIT_SECONDS = 600


def rate(seats: Iterable[tuple[int, int, int]]) -> dict[int, float]:
    """Each seat is a match, a player and whether that player won; a match's seats stand together."""
    ratings: dict[int, float] = defaultdict(lambda: START)
    for _, match in groupby(seats, key=itemgetter(0)):
        winners: list[int] = []
        losers: list[int] = []
        for _, player, won in match:
            (winners if won else losers).append(player)
        gap = (sum(ratings[player] for player in winners) - sum(ratings[player] for player in losers)) / len(winners)
        gain = STEP / (1 + 10 ** (gap / 400))
        for player in winners:
            ratings[player] += gain
        for player in losers:
            ratings[player] -= gain
    return ratings


def main() -> None:
    date = os.environ["NIGHTJAR_DATE"]
    connection = sqlite3.connect(os.environ["database"], timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    seats = connection.execute("SELECT match_id, player_id, won FROM dwd_pick WHERE dt = ? ORDER BY 1, 2", (date,))
    rows = [(date, player, round(rating)) for player, rating in rate(seats).items()]

    connection.execute("BEGIN IMMEDIATE")
    connection.execute("CREATE TABLE IF NOT EXISTS dws_rating (dt TEXT, player_id INTEGER, rating INTEGER)")
    connection.execute("DELETE FROM dws_rating WHERE dt = ?", (date,))
    connection.executemany("INSERT INTO dws_rating VALUES (?, ?, ?)", rows)
    connection.execute("COMMIT")
    connection.close()
    print(f"{len(rows):,} players rated")


if __name__ == "__main__":
    main()

"""The rows for whole games: best play, and simulated battles."""
from __future__ import annotations

import math
from pathlib import Path
from typing import Iterator

from answers import STANDARD_ERRORS, first_case, require
from measure import Row, output_of

HERE = Path(__file__).resolve().parent
BATTLES = 10_000


def pig_row(muster: str, folder: Path) -> Row:
    by_hand = str(folder / "pig")

    def build() -> None:
        output_of(["cc", "-O2", "-o", by_hand, str(HERE / "pig.c"), "-lm"])

    def check(ours: str, peer: str) -> None:
        wins, = (outcome for outcome in first_case(ours)["outcomes"] if outcome["value"] == "yes")
        require(wins["low"] - 1e-8 <= float(peer) <= wins["high"] + 1e-8, "the first player's chance differs")

    return Row("`odds --best --worst` of Pig to 100, within 1e-6",
               [muster, "odds", str(HERE / "pig.rules"), "first_wins", "--best", "first_goes_on", "--worst",
                "second_goes_on", "--within", "1e-6", "--budget", "10", "--json"],
               "value iteration in C", [by_hand], check, at_most=50, megabytes=1024, set_up=build)


def volley_row(muster: str) -> Row:
    battles = [muster, "sim", "volley", "battle_report", "--trials", str(BATTLES), "--threads", "1", "--json"]

    def wins(printed: str) -> dict[str, int]:
        return {row["value"]: row["count"] for row in first_case(printed)["parts"]["winner"]["outcomes"]}

    def check(ours: str, peer: str) -> None:
        require(sum(wins(ours).values()) == BATTLES, "some battles have no verdict")
        for verdict, count in wins(ours).items():
            other = wins(peer).get(verdict, 0)
            require(abs(count - other) <= STANDARD_ERRORS * math.sqrt(count + other),
                    f"{verdict} came {count} times, and {other} with --plain")

    # Few states recur in a battle, so the shortcuts gain little. Seeking them must not cost much either.
    return Row(f"`sim` of {BATTLES:,} whole battles of `volley`", [*battles, "--seed", "1"], "`sim --plain`",
               [*battles, "--seed", "2", "--plain"], check, at_most=1.2)


def best_play_rows(muster: str, folder: Path) -> Iterator[Row]:
    yield pig_row(muster, folder)
    yield volley_row(muster)

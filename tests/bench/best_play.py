"""The rows for best play."""
from __future__ import annotations

from pathlib import Path
from typing import Iterator

from answers import first_case, require
from measure import Row, output_of

HERE = Path(__file__).resolve().parent


def best_play_rows(muster: str, folder: Path) -> Iterator[Row]:
    by_hand = str(folder / "pig")

    def build() -> None:
        output_of(["cc", "-O2", "-o", by_hand, str(HERE / "pig.c"), "-lm"])

    def check(ours: str, peer: str) -> None:
        wins, = (outcome for outcome in first_case(ours)["outcomes"] if outcome["value"] == "yes")
        require(wins["low"] - 1e-8 <= float(peer) <= wins["high"] + 1e-8, "the first player's chance differs")

    yield Row("`odds --best --worst` of Pig to 100, within 1e-6",
              [muster, "odds", str(HERE / "pig.rules"), "first_wins", "--best", "first_goes_on", "--worst",
               "second_goes_on", "--within", "1e-6", "--budget", "10", "--json"],
              "value iteration in C", [by_hand], check, at_most=50, megabytes=1024, set_up=build)

"""The rows for units that share a little, and for bounds."""
from __future__ import annotations

import math
from fractions import Fraction
from pathlib import Path
from typing import Callable, Iterator

from answers import STANDARD_ERRORS, first_case, ours_by_outcome, require
from measure import Row, output_of

HERE = Path(__file__).resolve().parent
SQUADS = 40
TRIALS = 100_000


def routs(turns: int, needs: int) -> Fraction:
    """The chance for one squad of squads.rules. After each hit it routs if 2d6 is at most 2 more than its losses."""
    hit = Fraction(7 - needs, 6)
    standing = [Fraction(1)] + [Fraction(0)] * turns  # By losses.
    for _ in range(turns):
        for lost in range(turns, 0, -1):
            holds = Fraction(sum(a + b - lost > 2 for a in range(1, 7) for b in range(1, 7)), 36)
            standing[lost] = standing[lost] * (1 - hit) + standing[lost - 1] * hit * holds
        standing[0] *= 1 - hit
    return Fraction(1) - sum(standing)


def is_mixture_of(chances: list[Fraction]) -> Callable[[str, str], None]:
    def check(ours: str, _: str) -> None:
        wanted = {str(gone): sum(math.comb(SQUADS, gone) * each ** gone * (1 - each) ** (SQUADS - gone)
                                 for each in chances) / len(chances) for gone in range(SQUADS + 1)}
        require(ours_by_outcome(ours, "chance") == wanted, "the chances are wrong")
    return check


def check_against_trials(ours: str, peer: str) -> None:
    expected = float(ours_by_outcome(ours, "chance")["1"]) * TRIALS
    seen = float(ours_by_outcome(peer, "count")["1"])
    require(abs(seen - expected) <= STANDARD_ERRORS * math.sqrt(expected), "the simulation disagrees")


def check_bounds(ours: str, peer: str) -> None:
    wins, = (outcome for outcome in first_case(ours)["outcomes"] if outcome["value"] == "yes")
    require(wins["high"] - wins["low"] <= 1e-9, "the bounds are too wide")
    require(wins["low"] - 1e-12 <= float(peer) <= wins["high"] + 1e-12, "the bounds miss the peer's chance")


def battle_rows(muster: str, folder: Path) -> Iterator[Row]:
    by_hand = str(folder / "firefight")

    def build() -> None:
        output_of(["cc", "-O2", "-o", by_hand, str(HERE / "firefight.c")])

    def ask(command: str, rules: str, *words: str) -> list[str]:
        return [muster, command, str(HERE / rules), *words, "--json"]

    for name, chances in (("weather", [routs(6, 4), routs(6, 5)]),
                          ("until_dusk", [routs(5, 5), routs(6, 5), routs(7, 5)])):
        yield Row(f"`odds` of `{name}`, 40 squads", ask("odds", "squads.rules", name), "the same with nothing shared",
                  ask("odds", "squads.rules", "nothing_shared"), is_mixture_of(chances), at_most=10)
    yield Row("`odds` of `all_under_fire`, 3 platoons for 6 periods", ask("odds", "company.rules", "all_under_fire"),
              "`sim` of 100,000 trials",
              ask("sim", "company.rules", "all_under_fire", "--trials", str(TRIALS), "--threads", "1", "--seed", "1"),
              check_against_trials, at_least=1)
    yield Row("`odds` of `firefight`, 200 against 190, within 1e-9",
              ask("odds", "fights.rules", "firefight", "ours=200", "theirs=190", "--within", "1e-9"), "C, in doubles",
              [by_hand, "200", "190"], check_bounds, at_most=5, set_up=build)

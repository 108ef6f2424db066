"""Pools, hands and the standard library: their rows, and their answers by other methods."""
from __future__ import annotations

import re
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, prod
from pathlib import Path
from typing import Callable, Iterator

import dicelab
from answers import first_case, ours_by_outcome, require
from measure import Row

HERE = Path(__file__).resolve().parent
POOLS = HERE / "pools.rules"
LIBRARY = HERE / "library.rules"


def check_barrage(ours: str, _: str) -> None:
    """Of 120 guns, some throw a 6, some of the others a 4 or a 5, and the rest miss."""
    expected = [Fraction(comb(120, sixes) * comb(120 - sixes, near) * 2 ** near * 3 ** (120 - sixes - near), 6 ** 120)
                for sixes in range(121) for near in range(121 - sixes)]
    found = [Fraction(row["chance"]) for row in first_case(ours)["outcomes"]]
    require(sorted(found) == sorted(expected), "the chances are wrong")


def check_lead(ours: str, _: str) -> None:
    ways = Counter({(0, 0, 0): 1})  # By our honours, their honours and our lead.
    for worth in 1, 2, 3, 4:
        before, ways = ways, Counter()
        for ((held, theirs, lead), count), mine, yours in product(before.items(), range(5), range(5)):
            if mine + yours <= 4:
                key = held + mine, theirs + yours, lead + worth * (mine - yours)
                ways[key] += count * comb(4, mine) * comb(4 - mine, yours)
    leads: Counter[str] = Counter()
    for (held, theirs, lead), count in ways.items():
        if max(held, theirs) <= 13:
            leads[str(lead)] += count * comb(36, 13 - held) * comb(23 + held, 13 - theirs)
    expected = {lead: Fraction(count, comb(52, 13) * comb(39, 13)) for lead, count in leads.items()}
    require(ours_by_outcome(ours, "chance") == expected, "the chances are wrong")


def check_largest_set(ours: str, _: str) -> None:
    def within(most: int) -> int:
        ways = [1] + [0] * 50  # To place so many dice on the faces so far.
        for _face in range(10):
            ways = [sum(comb(n, alike) * ways[n - alike] for alike in range(min(most, n) + 1)) for n in range(51)]
        return ways[50]

    expected = {str(size): Fraction(within(size) - within(size - 1), 10 ** 50) for size in range(5, 51)}
    require(ours_by_outcome(ours, "chance") == expected, "the chances are wrong")


def check_paired(ours: str, _: str) -> None:
    """The mean is a sum over the places, at each of which our die shows some face and theirs is lower."""
    def reaches(place: int, face: int) -> Fraction:
        return Fraction(sum(comb(15, n) * (7 - face) ** n * (face - 1) ** (15 - n) for n in range(place, 16)), 6 ** 15)

    mean = sum((reaches(place, face) - reaches(place, face + 1)) * (1 - reaches(place, face))
               for place in range(1, 16) for face in range(1, 7))
    require(Fraction(first_case(ours)["mean"]) == mean, "the mean is wrong")


def check_mixed(ours: str, _: str) -> None:
    """Each kept die adds 1 for every face that it reaches."""
    sizes = 4, 6, 8, 10, 12
    ways = sum(min(5, sum(reach)) * prod(comb(4, n) * max(0, sides - below) ** n * min(sides, below) ** (4 - n)
                                         for sides, n in zip(sizes, reach))
               for below in range(12) for reach in product(range(5), repeat=len(sizes)))
    require(Fraction(first_case(ours)["mean"]) == Fraction(ways, prod(sizes) ** 4), "the mean is wrong")


def check_alike(ours: str, peer: str) -> None:
    require(ours_by_outcome(ours, "chance") == ours_by_outcome(peer, "chance"), "the two forms differ")


def pool_rows(folder: Path, odds: Callable[..., list[str]]) -> Iterator[Row]:
    (folder / "thousand.dl").write_text(dicelab.THOUSAND_DICE + "\n")
    thousand = ["dicelab", "--calc", "-f", str(folder / "thousand.dl")]
    for rule, title, check in [("barrage", "hits and pins from 120 guns", check_barrage),
                               ("lead", "two bridge hands from one pack", check_lead),
                               ("largest_set", "the largest set in 50d10", check_largest_set),
                               ("paired", "15d6 against 15d6, paired off", check_paired),
                               ("mixed", "the best 5 of 20 dice of five sizes", check_mixed)]:
        yield Row(f"`odds` of {title}", odds(str(POOLS), rule), "dicelab on `1000d6`", thousand, check, at_least=1)
    for rule in re.findall(r"^check named_(\w+)", LIBRARY.read_text(), re.MULTILINE):
        yield Row(f"The library's `{rule}`", odds(str(LIBRARY), f"named_{rule}"), "the same, written out",
                  odds(str(LIBRARY), f"inline_{rule}"), check_alike, at_most=2, family="library")

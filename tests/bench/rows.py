"""Each question, its peer and its target."""
from __future__ import annotations

import json
import os
from fractions import Fraction
from pathlib import Path
from typing import Callable, Iterator

import answers
import dicelab
from answers import first_case, ours_by_outcome, require
from battles import battle_rows
from best_play import best_play_rows
from measure import Row, output_of
from pools import pool_rows

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MUSTER = str(ROOT / os.environ.get("BUILD", "build") / "muster")
FIGHTS = str(HERE / "fights.rules")
BATTALION = str(HERE / "battalion.rules")
SIZES: dict[str, list[str]] = {
    "conquers": ["attackers=10", "defenders=10"], "attrition": [], "firefight": ["ours=200", "theirs=200"]}
TITLES = {"conquers": "`conquers`, 10 against 10", "attrition": "`attrition`",
          "firefight": "`firefight`, 200 against 200"}
START_UP = 10
LINEAR = 12  # Ten times the job may take ten times as long, and a little more for the caches.


def odds(*words: str) -> list[str]:
    return [MUSTER, "odds", *words, "--json"]


def sim(fight: str, trials: int, threads: int, *more: str) -> list[str]:
    return [MUSTER, "sim", FIGHTS, fight, *SIZES[fight], "--trials", str(trials), "--threads", str(threads),
            "--seed", "1", "--json", *more]


def exact_rows(folder: Path) -> Iterator[Row]:
    def calculated(name: str, text: str) -> list[str]:
        (folder / name).write_text(text + "\n")
        return ["dicelab", "--calc", "-f", str(folder / name)]

    def check_kept(ours: str, _: str) -> None:
        require(Fraction(first_case(ours)["mean"]) == answers.mean_of_highest(100, 20, 50), "the mean is wrong")

    def check_conquest(ours: str, peer: str) -> None:
        answers.same_odds(output_of(odds(FIGHTS, "conquers", *SIZES["conquers"])), peer)
        require(ours_by_outcome(ours, "chance")["1"] == answers.conquest(60, 60), "the chance is wrong")

    def check_barrage(ours: str, _: str) -> None:
        require(ours_by_outcome(ours, "chance") == answers.barrage(5, 4), "the chances are wrong")

    thousand = calculated("thousand.dl", dicelab.THOUSAND_DICE)
    volley = calculated("volley.dl", dicelab.VOLLEY)
    yield Row("`odds 1000d6`", odds("1000d6"), "dicelab", thousand, answers.same_odds, at_least=1, megabytes=64)
    for rule in "volley", "volley_by_stages":
        yield Row(f"`odds` of `{rule}`, 600 attacks", odds(FIGHTS, rule, "attacks=600"), "dicelab", volley,
                  answers.same_odds, at_least=1.5)
    yield Row("`odds 100d20kh50`", odds("100d20kh50"), "dicelab on `1000d6`", thousand, check_kept, at_least=6)
    yield Row("`odds` of `conquers`, 60 against 60", odds(FIGHTS, "conquers", "attackers=60", "defenders=60"),
              "dicelab on 10 against 10", calculated("conquers.dl", dicelab.conquers(10)), check_conquest, at_least=4)
    yield Row("`odds` of `attrition`", odds(FIGHTS, "attrition"), "dicelab",
              calculated("attrition.dl", dicelab.attrition()), answers.same_odds, at_least=3)
    yield Row("`odds` of `barrage`, 5 companies of 4", odds(BATTALION, "barrage"), "dicelab on `1000d6`", thousand,
              check_barrage, at_least=1, megabytes=64)


def simulation_rows(folder: Path) -> Iterator[Row]:
    by_hand = str(folder / "fights")

    def build() -> None:
        output_of(["cc", "-O2", "-o", by_hand, str(HERE / "fights.c")])

    def check_identical(ours: str, peer: str) -> None:
        require(ours == peer, "the counts depend on the number of threads")

    for fight in "conquers", "attrition":
        yield Row(f"`sim --plain` of {TITLES[fight]}, 500,000 trials", sim(fight, 500_000, 1, "--plain"), "Lua 5.4",
                  ["lua5.4", str(HERE / "fights.lua"), fight, "500000"], answers.like_counts, at_least=2)
    for fight, trials, target in ("conquers", 5_000_000, 1), ("attrition", 5_000_000, 1), ("firefight", 1_000_000, 3):
        yield Row(f"`sim` of {TITLES[fight]}, {trials:,} trials", sim(fight, trials, 1), "C",
                  [by_hand, fight, str(trials)], answers.like_counts, at_least=target, set_up=build)
    yield Row("`sim` of `attrition` on two threads, 20,000,000 trials, by the clock", sim("attrition", 20_000_000, 2),
              "one thread", sim("attrition", 20_000_000, 1), check_identical, at_least=1.8, wall_clock=True)


def small_rows() -> Iterator[Row]:
    question = ["ww2", "platoon_test", "morale_value=5", "neutralised=2", "night"]
    sweep = ["ww2", "platoon_test", "morale_value=1..5", "neutralised=0..4", "dispersed=0..4", "disabled=0..4",
             "elements=12", "night=all", "indirect_fire=all", "leaderless=all", "field_defences=all"]

    def check_roll(ours: str, _: str) -> None:
        require(json.loads(ours)["outcome"] == "cover", "a 7 is not Cover")

    def check_odds(ours: str, _: str) -> None:
        require(ours_by_outcome(ours, "chance")["cover"] == Fraction(1, 5), "two faces in ten are not Cover")

    def check_sweep(ours: str, peer: str) -> None:
        cases, one = json.loads(ours)["cases"], first_case(peer)
        require(len(cases) == 10_000, f"the sweep has {len(cases)} cases")
        require(cases[0]["outcomes"] == one["outcomes"], "its first case differs from that case alone")

    idle = ["lua5.4", "-e", ""]
    first = [word.split("..")[0].replace("all", "no") for word in sweep]
    yield Row("Start-up: `roll ww2 platoon_test`", [MUSTER, "roll", *question, "--dice", "8", "--json"],
              "`lua5.4 -e ''`", idle, check_roll, at_most=START_UP)
    yield Row("Start-up: `odds ww2 platoon_test`", odds(*question), "`lua5.4 -e ''`", idle, check_odds,
              at_most=START_UP)
    yield Row("Start-up: `odds ww2_situational platoon_test`, the largest ruleset",
              odds("ww2_situational", *question[1:]), "`lua5.4 -e ''`", idle, check_odds, at_most=START_UP)
    yield Row("A sweep of 10,000 `ww2` cases", odds(*sweep), "one case", odds(*first), check_sweep, at_most=100)


def table_row(folder: Path) -> Row:
    def set_up() -> None:
        for count in 10_000, 100_000:
            body = "".join(f"  {key} | {key * 7 % 1000}\n" for key in range(1, count + 1))
            (folder / f"rows{count}.rules").write_text(f"chart long on d{count} {{\n{body}}}\n")

    def check(ours: str, peer: str) -> None:
        require(json.loads(ours)["outcome"] == json.loads(peer)["outcome"] == "993", "row 9999 is wrong")

    def roll(count: int) -> list[str]:
        return [MUSTER, "roll", str(folder / f"rows{count}.rules"), "long", "--dice", "9999", "--json"]

    return Row("Compiling and rolling a chart of 100,000 rows", roll(100_000), "10,000 rows", roll(10_000), check,
               at_most=LINEAR, set_up=set_up)


def game_rows(folder: Path) -> Iterator[Row]:
    def roster(units: int) -> str:
        path = folder / f"army{units}.csv"
        path.write_text("name,kind,parent\n" + "".join(
            f"U{n}x,Platoon,U{n - n % 10}x\n" if n % 10 else f"U{n}x,Command,\n" for n in range(units)))
        return str(path)

    def game(units: int) -> str:
        return str(folder / f"army{units}.muster")

    def new(units: int) -> list[str]:
        return [MUSTER, "new", game(units), BATTALION, "--roster", roster(units), "--seed", "1"]

    def start(units: int, commands: list[str]) -> None:
        Path(game(units)).unlink(missing_ok=True)
        output_of(new(units))
        output_of([MUSTER, "play", game(units)], "".join(f"{command}\n" for command in commands))

    def set_up_old() -> None:
        start(10, [])
        start(1000, ["resolve" if n % 10 == 0 else f"U{n % 1000}x shelled" for n in range(1, 10_001)])

    def set_up_large() -> None:
        start(1000, [])
        start(10_000, [])

    def state(units: int, holds: Callable[[str], bool], otherwise: str) -> Callable[[str, str], None]:
        return lambda *_: require(holds(output_of([MUSTER, "play", game(units), "status", "--json"])), otherwise)

    def play(units: int, *command: str) -> list[str]:
        return [MUSTER, "play", game(units), *command]

    yield Row("A game: reporting an event, with 1,000 units and 10,000 past commands", play(1000, "U1x", "shelled"),
              "a new game of 10 units", play(10, "U1x", "shelled"),
              state(1000, lambda text: json.loads(text)["units"][1]["due"] == ["platoon_test"], "nothing fell due"),
              at_most=10, set_up=set_up_old)
    yield Row("A game: ending a turn with 10,000 units", play(10_000, "end", "turn"), "1,000 units",
              play(1000, "end", "turn"), state(10_000, lambda text: json.loads(text)["turn"] == 2, "no turn ended"),
              at_most=LINEAR, set_up=set_up_large)
    yield Row("A game: starting from a roster of 10,000 units", new(10_000), "1,000 units", new(1000),
              lambda *_: require(output_of(play(1000, "export")).count("\n") == 1001, "units are missing"),
              at_most=LINEAR, before_each=["rm", "-f", game(10_000), game(1000)])


def every_row(folder: Path) -> Iterator[Row]:
    yield from exact_rows(folder)
    yield from pool_rows(folder, odds)
    yield from battle_rows(MUSTER, folder)
    yield from best_play_rows(MUSTER, folder)
    yield from simulation_rows(folder)
    yield from small_rows()
    yield table_row(folder)
    yield from game_rows(folder)

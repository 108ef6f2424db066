"""Times one command beside another."""
from __future__ import annotations

import json
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

SECONDS_IN_ROUND = 0.5
MOST_RUNS = 200


class Disagreement(Exception):
    """A command failed, or gave a wrong answer."""


@dataclass
class Figures:
    ours: float  # Seconds.
    peer: float
    megabytes: float


@dataclass
class Row:
    question: str
    ours: list[str]
    peer_name: str
    peer: list[str]
    check: Callable[[str, str], None]  # Is given what each printed.
    at_least: float = 0  # The target: times as fast as the peer,
    at_most: float = 0  # or times as long.
    megabytes: int = 0
    wall_clock: bool = False
    family: str = ""  # Of the rows that share one, the manual shows only the slowest.
    set_up: Callable[[], None] | None = None
    before_each: list[str] | None = None

    def is_met(self, figures: Figures) -> bool:
        quick = figures.peer >= figures.ours * self.at_least if self.at_least else \
            figures.ours <= figures.peer * self.at_most
        return quick and (not self.megabytes or figures.megabytes < self.megabytes)


def output_of(command: list[str], stdin: str = "") -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True)
    if done.returncode:
        raise Disagreement(f"{shlex.join(command)} ended with status {done.returncode}\n{done.stderr}")
    return done.stdout


def first_run(row: Row, command: list[str], folder: Path) -> tuple[str, int, float]:
    """What it prints, how many runs fill a round, and its peak megabytes."""
    if row.before_each:
        output_of(row.before_each)
    started = time.monotonic()
    printed = output_of(["time", "-f", "%M", "-o", str(folder / "peak"), *command])
    runs = max(1, min(MOST_RUNS, int(SECONDS_IN_ROUND / (time.monotonic() - started))))
    return printed, runs, int((folder / "peak").read_text()) / 1024


def seconds(row: Row, command: list[str], runs: int, folder: Path) -> float:
    report = folder / "times.json"
    prepare = ["--prepare", shlex.join(row.before_each)] if row.before_each else []
    output_of(["hyperfine", "-N", "--runs", str(runs), *prepare, "--export-json", str(report), shlex.join(command)])
    times = json.loads(report.read_text())["results"][0]
    return float(times["mean"] if row.wall_clock else times["user"] + times["system"])


def measure(row: Row, rounds: int, folder: Path) -> Figures:
    if row.set_up:
        row.set_up()
    ours, our_runs, megabytes = first_run(row, row.ours, folder)
    theirs, their_runs, _ = first_run(row, row.peer, folder)
    row.check(ours, theirs)
    pairs = [(seconds(row, row.ours, our_runs, folder), seconds(row, row.peer, their_runs, folder))
             for _ in range(rounds)]
    return Figures(min(pair[0] for pair in pairs), min(pair[1] for pair in pairs), megabytes)

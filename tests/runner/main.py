"""Chooses tests, runs them on every core, and adds up."""
from __future__ import annotations

import argparse
import os
import subprocess
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import manual, programs, rules
from .job import ROOT, Job, Tally

MOST_LINES_SHOWN = 60
JOBS = (os.cpu_count() or 1) + 1  # Some tests spend their time waiting for the disk.


def attempt(job: Job) -> Tally:
    try:
        return job.run()
    except (OSError, ValueError, subprocess.TimeoutExpired) as failure:
        return Tally(failed=1, notes=[str(failure)])


def show_failure(job: Job, tally: Tally) -> None:
    print(f"FAILED {job.name}")
    for note in tally.notes:
        print(textwrap.indent("\n".join(note.splitlines()[:MOST_LINES_SHOWN]), "    "), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="tests/run", description="Runs the tests. Build them first, with \"make all suites\".")
    parser.add_argument("words", nargs="*", help="run only the files whose paths hold one of these")
    built = os.environ.get("MUSTER") or ROOT / os.environ.get("BUILD", "build") / "muster"
    parser.add_argument("--build", type=Path, default=Path(built).parent, help="the folder that holds muster")
    parser.add_argument("--jobs", type=int, default=JOBS, help="how many files to run at once")
    options = parser.parse_args()
    muster = options.build.resolve() / "muster"
    chosen = [job for kind in (programs, manual, rules) for job in kind.jobs(muster)
              if not options.words or any(word in job.name for word in options.words)]
    passed = failed = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for job, tally in zip(chosen, pool.map(attempt, chosen)):
            passed += tally.passed
            failed += tally.failed
            if tally.failed:
                show_failure(job, tally)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0

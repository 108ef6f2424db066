"""Tests that count themselves: CUnit suites, Python modules, and rulesets' own examples."""
from __future__ import annotations

import re
import sys
from functools import partial
from pathlib import Path
from typing import Iterator

from .job import HAS_EXAMPLES, ROOT, Job, Tally, call, name_of, tally_of_summary

COMMAND_TESTS = ROOT / "tests" / "cli"


def run_counted(*words: str | Path) -> Tally:
    return tally_of_summary(call(words, merged=True))


def run_module(muster: Path, path: Path) -> Tally:
    done = call([sys.executable, "-B", "-m", "unittest", path], COMMAND_TESTS, {"MUSTER": str(muster)}, merged=True)
    ran = re.search(r"^Ran (\d+) tests? in", done.stdout, re.MULTILINE)
    skipped = re.search(r"skipped=(\d+)\)$", done.stdout)
    count = (int(ran[1]) if ran else 0) - (int(skipped[1]) if skipped else 0)
    if done.returncode == 0 and ran and int(ran[1]):
        return Tally(count)
    failed = max(1, len(set(re.findall(r"^(?:FAIL|ERROR): (\w+ \(\S+\))", done.stdout, re.MULTILINE))))
    return Tally(max(0, count - failed), failed, [done.stdout])


def run_ruleset(muster: Path, path: Path) -> Tally:
    """What we ship has no warnings, and its examples pass."""
    checked = call([muster, "check", name_of(path)])
    has_examples = HAS_EXAMPLES.search(path.read_text(encoding="utf-8"))
    tally = run_counted(muster, "test", name_of(path)) if has_examples and not checked.returncode else Tally()
    tally.record([f"check gave status {checked.returncode}\n{checked.stderr}"]
                 if checked.returncode or checked.stderr else [])
    return tally


def jobs(muster: Path) -> Iterator[Job]:
    for path in sorted(ROOT.glob("tests/unit/*.c")):
        yield Job(name_of(path), partial(run_counted, muster.parent / "tests" / "unit" / path.stem))
    for path in sorted(COMMAND_TESTS.rglob("test_*.py")):
        yield Job(name_of(path), partial(run_module, muster, path))
    for folder in ("rulesets", "stdlib", "examples"):
        for path in sorted((ROOT / folder).rglob("*.rules")):
            yield Job(name_of(path), partial(run_ruleset, muster, path))

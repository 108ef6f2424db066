"""What every kind of test has in common."""
from __future__ import annotations

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Sequence

ROOT = Path(__file__).resolve().parents[2]
SECONDS = 900  # Only a hang takes this long.
SANITIZER_STATUS = 99  # A sanitizer's usual status is 1, which would pass for an expected error.
SANITIZERS = {name: f"exitcode={SANITIZER_STATUS}:halt_on_error=1:{os.environ.get(name, '')}"
              for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")}
HAS_EXAMPLES = re.compile(r"^example\b", re.MULTILINE)
# A place that is not inside a word, nor inside a number such as -1, 1/2, 0.5, 1,000 or 50%.
WHOLE = r"(?!(?<=\w)\w|(?<=\d)(?:[/.,]\d|%)|(?<=\d[/.,])\d|(?<=(?<!\w)-)\d)"


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    notes: list[str] = field(default_factory=list)

    def record(self, faults: Sequence[str]) -> None:
        """Counts one test."""
        self.passed += not faults
        self.failed += bool(faults)
        self.notes += faults


@dataclass
class Job:
    name: str
    run: Callable[[], Tally]


def name_of(path: Path) -> str:
    return str(path.relative_to(ROOT))


def call(words: Sequence[str | Path], folder: Path = ROOT, env: dict[str, str] | None = None,
         merged: bool = False) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT if merged else subprocess.PIPE, encoding="utf-8", errors="replace",
                          env={**os.environ, **SANITIZERS, **(env or {})}, timeout=SECONDS)


def squeezed(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text)


def holds_whole(wanted: str, text: str) -> bool:
    """Whether `wanted` is in `text` without splitting a word or a number: "yes 1" is not in "yes 1/2"."""
    return re.search(WHOLE + re.escape(squeezed(wanted)) + WHOLE, squeezed(text)) is not None


def tally_of_summary(done: subprocess.CompletedProcess[str]) -> Tally:
    """Reads the closing "N passed, N failed" of a program whose output was merged."""
    counts = re.findall(r"^(\d+) passed, (\d+) failed$", done.stdout, re.MULTILINE)
    passed, failed = map(int, counts[-1]) if counts else (0, 1)
    if done.returncode != 0 or failed:
        return Tally(passed, max(failed, 1), [f"exit status {done.returncode}\n{done.stdout}"])
    return Tally(passed)

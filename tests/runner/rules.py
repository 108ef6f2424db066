"""Rules files that carry their own commands and expected output, in comments.

    # run: odds morale bonus=1    the file's path goes after the command's name
    # out: TEXT                   is in standard output, with runs of spaces ignored
    # error: TEXT                 is in standard error, and the status is 1
    # warning: TEXT               is in standard error
    # absent: TEXT                is in neither, not even as a part of a word
    # status: N

TEXT must match whole words and numbers. It may not be a part of the command, which an answer repeats,
and it is not sought in the lines of the file that a message quotes, unless it starts as they do: "14 | ".
A file with no "run" is there for others in its folder to use.
"""
from __future__ import annotations

import re
import shlex
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Iterator

from .job import ROOT, Job, Tally, call, holds_whole, name_of, squeezed

DIRECTIVE = re.compile(r"^\s*# (run|out|error|warning|absent|status): ?(.*?)\s*$")
QUOTED_LINE = re.compile(r"^ *\d+ \| .*$", re.MULTILINE)


@dataclass
class Case:
    command: str
    expected: list[tuple[str, str]] = field(default_factory=list)

    def status(self) -> int:
        stated = [int(text) for kind, text in self.expected if kind == "status"]
        return stated[0] if stated else int(any(kind == "error" for kind, _ in self.expected))


def cases_in(path: Path) -> list[Case]:
    cases: list[Case] = []
    for line in re.split(r"\r\n|\r|\n", path.read_bytes().decode("utf-8-sig", errors="replace")):
        found = DIRECTIVE.match(line)
        if found and found[1] == "run":
            cases.append(Case(found[2]))
        elif found and not cases:
            raise ValueError(f"\"{line}\" comes before any \"# run:\"")
        elif found:
            cases[-1].expected.append((found[1], found[2]))
    return cases


def is_met(kind: str, text: str, out: str, errors: str) -> bool:
    if kind == "absent":
        return squeezed(text) not in squeezed(out + errors)
    if kind == "out":
        return holds_whole(text, out)
    return kind == "status" or holds_whole(text, errors if QUOTED_LINE.match(text) else QUOTED_LINE.sub("", errors))


def faults_of(muster: Path, path: Path, case: Case) -> list[str]:
    command, *rest = shlex.split(case.command)
    done = call([muster, command, path.name, *rest], path.parent)
    faults = [] if done.returncode == case.status() else [f"status {done.returncode}, not {case.status()}"]
    for kind, text in case.expected:
        if kind == "out" and holds_whole(text, case.command):
            faults.append(f"cannot fail, since the command has it too: out: {text}")
        elif not is_met(kind, text, done.stdout, done.stderr):
            faults.append(f"expected {kind}: {text}")
    return ["\n".join([f"run: {case.command}", *faults, "but got:", done.stdout + done.stderr])] if faults else []


def run_file(muster: Path, path: Path) -> Tally:
    tally = Tally()
    for case in cases_in(path):
        tally.record(faults_of(muster, path, case))
    return tally


def jobs(muster: Path) -> Iterator[Job]:
    for path in sorted(ROOT.glob("tests/rules/**/*.rules")):
        yield Job(name_of(path), partial(run_file, muster, path))

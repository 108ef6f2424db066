"""The examples in the manual. Each page runs in a folder of its own, which has a copy of examples/.

    ```rules          must pass "muster check", and "muster test" if it has examples
    ```rules NAME     is also saved as NAME; so is a fence of any other kind with a name
    ```rules broken NAME    is saved and not checked
    ```rules more NAME      is added to the end of NAME, which must then pass
    ```console        each "$ " line goes to the shell, and must print what follows it

In expected output, runs of spaces and blank lines are ignored, and "..." stands for any lines, or any part of one
that splits no word or number.
"""
from __future__ import annotations

import os
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Iterator

from .job import HAS_EXAMPLES, ROOT, SANITIZER_STATUS, WHOLE, Job, Tally, call, name_of, squeezed

FENCE = re.compile(r"^```(\w+)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ ((?:[^\n]*\\\n)*[^\n]*)\n((?:(?!\$ )[^\n]*\n)*)", re.MULTILINE)
RUNS_MUSTER = re.compile(r"(^|[|;&] *)(build/)?muster\b")
FILE_TOOLS = ("cat ", "cp ", "echo ", "printf ")


def lines_of(text: str) -> list[str]:
    return [squeezed(line).strip() for line in text.splitlines() if line.strip()]


def matches(expected: str, got: str) -> bool:
    gap = f"{WHOLE}.*{WHOLE}"
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else gap.join(map(re.escape, line.split("..."))) + "\n"
                      for line in lines_of(expected))
    return re.fullmatch(pattern, "".join(line + "\n" for line in lines_of(got))) is not None


def run_console(muster: Path, folder: Path, text: str, tally: Tally) -> None:
    env = {"PATH": f"{muster.parent}{os.pathsep}{os.environ['PATH']}"}
    for command, expected in STEP.findall(text):
        if RUNS_MUSTER.search(command) or command.startswith(FILE_TOOLS):
            done = call(["sh", "-c", command], folder, env, merged=True)
            good = matches(expected, done.stdout) and 0 <= done.returncode < SANITIZER_STATUS
            tally.record([] if good else [f"$ {command}\nexpected:\n{expected}but got:\n{done.stdout}"])


def run_fence(muster: Path, folder: Path, fence: re.Match[str], tally: Tally) -> None:
    kind, words, text = fence[1], fence[2].split(), fence[3]
    if kind == "console":
        run_console(muster, folder, text, tally)
        return
    name = words[-1] if words and "." in words[-1] else "fence.rules"
    earlier = (folder / name).read_text(encoding="utf-8") + "\n" if "more" in words else ""
    (folder / name).write_text(earlier + text, encoding="utf-8")
    if kind == "rules" and "broken" not in words:
        done = call([muster, "test" if HAS_EXAMPLES.search(earlier + text) else "check", name], folder, merged=True)
        line = fence.string.count("\n", 0, fence.start()) + 1
        tally.record([f"the rules at line {line}:\n{done.stdout}"] if done.returncode else [])


def run_page(muster: Path, path: Path) -> Tally:
    tally = Tally()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for copied in ("examples", "rulesets", "stdlib"):
            if (ROOT / copied).is_dir():
                shutil.copytree(ROOT / copied, folder / copied)
        (folder / "build").symlink_to(muster.parent)
        for fence in FENCE.finditer(path.read_text(encoding="utf-8")):
            run_fence(muster, folder, fence, tally)
    return tally


def jobs(muster: Path) -> Iterator[Job]:
    for path in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")]):
        yield Job(name_of(path), partial(run_page, muster, path))

"""What the tests of installing and packaging share."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = os.environ.get("BUILD", "build")


def run(*command, cwd=ROOT, env=None, status=0):
    """Gives the standard output. An outer make's variables and job server do not reach the command."""
    usual = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MFLAGS", "BUILD")}
    done = subprocess.run([str(word) for word in command], cwd=cwd, env={**usual, **(env or {})},
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=1800)
    if done.returncode != status:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def make(*words):
    return run("make", "-s", f"BUILD={BUILD}", *words)


def libraries_of(program):
    """The shared libraries that it names itself."""
    return re.findall(r"\(NEEDED\).*\[(lib.*)\]", run("readelf", "--dynamic", program))


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_symlink() or path.is_file()}


class FolderTest(unittest.TestCase):
    """The tests of a class share one folder."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)

    def assertRolls(self, muster):
        with tempfile.TemporaryDirectory() as empty:
            said = run(muster, "roll", "ww2", "platoon_test", "morale_value=5", "neutralised=2", "night", "--dice", "8",
                       cwd=empty)
        self.assertIn("Cover", said)

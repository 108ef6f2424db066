"""What the tests of games share: rules that use every kind of field and trigger, and a game under them."""
from __future__ import annotations

import json
import sqlite3
import subprocess
import zlib
from contextlib import closing
from typing import Any

from support import MUSTER, SECONDS, MusterTest

GAME = "game.muster"

RULES = '''
ruleset "Border patrol"

scale Nerve { steady, wavers "Wavering", runs }
scale Drill { raw, trained }

option harsh: flag "Harsh losses"
game {
  night: flag
  spotter: Troop
}

unit Troop {
  parent:  Squadron
  riders:  1..20 = 10
  lost:    0..20 = 0 each battle
  ammo:    0..40 = 2 * riders
  drill:   Drill = trained
  state:   Nerve = steady each battle
  fed:     flag = yes
  fired:   flag each turn
  in_wood: flag "In a wood" asked
  supply:  0%..100% = 100%
  motto:   text
  rival:   Troop
  losses is lost / riders
}
unit Squadron with Troop { subordinates: Troop }

modifiers mood for Troop {
  -1 "Night"    if night
  -1 "Raw"      if drill is raw
  -2 "Half lost" if losses >= 50%
}

chart nerve for Troop on 2d6 + mood {
  4 or less | runs
  5-6       | wavers
  7+        | steady
}

event hit "Takes fire" for Troop (riders_down: 1..20 = 1) {
  if lost + riders_down > riders { refuse "{name} has not so many riders." }
  lost += riders_down
}
event charged for Troop
event dusk { night = yes }

triggers nerve for Troop {
  "First loss" once when lost > 0
  "Half lost"  when losses >= 50%
  "Charged"    on charged now
}
triggers nerve for Squadron { "A troop runs" on subordinate runs }

result steady for Troop { state = steady }
result wavers for Troop {
  state = wavers
  if in_wood { say "{name} hides among the trees." } else { say "{name} falls back." }
}
result runs for Troop {
  state = runs
  say "{name} runs {d6} inches."
}
'''

ROSTER = """name,kind,parent,riders
Red Troop,Troop,Hussars,8
Blue Troop,Troop,Hussars,
Hussars,Squadron,,4
Scouts,Troop,,
"""


def checksum(*columns: int | str | None) -> int:
    """As docs/playing.md describes it."""
    return zlib.adler32(b"".join(str(column).encode() + b"\0" for column in columns if column is not None))


class GameTest(MusterTest):
    def start(self, *inputs: str, roster: str | bytes = ROSTER, rules: str = RULES, game: str = GAME) -> None:
        self.write("patrol.rules", rules)
        self.muster("new", game, "patrol.rules", *inputs, "--roster", self.write("army.csv", roster), "--seed", "1")

    def play(self, *lines: str) -> str:
        return self.out("play", GAME, stdin="".join(line + "\n" for line in lines))

    def feed(self, script: bytes) -> int:
        return subprocess.run([MUSTER, "play", GAME], input=script, capture_output=True, cwd=self.folder,
                              timeout=SECONDS).returncode

    def session(self) -> subprocess.Popen[bytes]:
        """A process that takes commands through a pipe, and answers in JSON."""
        return subprocess.Popen([MUSTER, "play", GAME, "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                cwd=self.folder, bufsize=0)

    def ask(self, session: Any, line: str) -> Any:
        session.stdin.write(line.encode() + b"\n")
        told = b""
        while piece := session.stdout.read(65536):
            told += piece
            if told.endswith(b"}\n"):
                return json.loads(told)
        self.fail(f"no answer to: {line}")

    def attempt(self, line: str) -> bool:
        """Whether a command that may be refused was carried out."""
        status = self.feed(line.encode())
        self.assertIn(status, (0, 1), line)
        return status == 0

    def state(self, game: str = GAME) -> Any:
        return self.json("play", game, "status")

    def unit(self, name: str) -> Any:
        (found,) = [unit for unit in self.state()["units"] if unit["name"] == name]
        return {**found, **found["fields"]}

    def contents(self) -> bytes:
        return (self.folder / GAME).read_bytes()

    def refused(self, line: str, *pieces: str) -> None:
        """The command fails with these words, and the file is the same to the byte."""
        before = self.contents()
        self.assertShows(self.error("play", GAME, stdin=line + "\n"), *pieces)
        self.assertEqual(self.contents(), before)

    def sql(self, statement: str, *values: Any) -> list[Any]:
        with closing(sqlite3.connect(self.folder / GAME, timeout=60)) as database, database:
            return database.execute(statement, values).fetchall()

    def records(self) -> dict[str, str]:
        return dict(self.sql("SELECT name, text FROM state"))

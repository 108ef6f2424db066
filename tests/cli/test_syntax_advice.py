"""Whatever a message about syntax, or a warning, offers to be typed must compile."""
import re
import subprocess

from support import MUSTER, ROOT, MusterTest

SOURCES = ROOT / "lang"

# It declares every name that the messages' examples use.
SETTING = """
scale Quality { raw, trained, veteran }
scale Reaction { steady, stand, pinned, flees }
scale Spot { head, body }
die Pack { 1, 2 }
unit Troop {
  figures: 1..20 = 10
  lost, points, hits, attacks, a, b, x: 0..200
  in_cover, night, pinned, colours: flag
  state:  Reaction
  target: Troop
  losses is lost / figures
}
unit Squad with Troop { }
event charged for Troop
event hit for Troop (casualties: 1..20 = 1)
chart morale for Troop on 2d6 {
  2-6  | flees
  7-12 | steady
}
check attack = d6
modifiers plight for Troop { +1 "Night" if night }
"""

# The places where an example may be meant to stand. A declaration may replace one of the setting's.
PLACES = ["unit Squad { }\n@", "use setting\n@", "use setting\nreplace @", "use setting\ncheck q for Squad = @",
          "use setting\namend Troop { @ }", "use setting\namend morale { @ }", "use setting\namend plight { @ }",
          "use setting\namend Quality { @ }", "use setting\ntriggers morale for Squad { @ }",
          "use setting\nevent q for Squad (squad: Squad) { @ }", "use setting\nscale Q { @ }", "die Q { @ }",
          "use setting\nchart q on d6 {\n@ | 1\notherwise | 0\n}", 'use setting\nexample "Q" { let r = 2d6 @ }',
          "use setting\nevent q for Squad { if night { @\n} }"]
BODIES = {"table": "any | 1", "chart": "any | 1", "modifiers": '+1 "Q" if in_cover', "scenario": "return 1",
          "triggers": '"Q" on charged'}

# A mistake, and the line that puts it right.
MENDED = {
    'amend plight { +1 "Colours flying if colours }': 'amend plight { +1 "Colours flying" if colours }',
    'amend plight { +1 Colours flying" if colours }': 'amend plight { +1 "Colours flying" if colours }',
    'amend plight { -1 "Each loss per lost if night ref "7" }':
        'amend plight { -1 "Each loss" per lost if night ref "7" }',
    'amend plight { +1 "Colours flying if colours" }': 'amend plight { +1 "Colours flying" if colours }',
    'amend plight { -1 "Each loss per lost" }': 'amend plight { -1 "Each loss" per lost }',
    'triggers morale for Squad { "Set on fire on hit }': 'triggers morale for Squad { "Set on fire" on hit }',
    'triggers morale for Squad { Under fire" on hit }': 'triggers morale for Squad { "Under fire" on hit }',
    'amend Troop { smoke: flag "In smoke each turn shown }': 'amend Troop { smoke: flag "In smoke" each turn shown }',
    'check q "Saving throw for Squad = d6': 'check q "Saving throw" for Squad = d6',
    'ruleset “Rules for the club': 'ruleset “Rules for the club"',
    'event q { say Run away" }': 'event q { say "Run away" }',
    'event q { say "Back 6" and halt" }': r'event q { say "Back 6\" and halt" }',
    "amend morale { 8-10 pinned }": "amend morale { 8-10 | pinned }",
    "amend chart morale { 7 | pinned }": "amend morale { 7 | pinned }",
    "amend morale { 9+ pinned }": "amend morale { 9+ | pinned }",
    "amend morale { 4 or less pinned }": "amend morale { 4 or less | pinned }",
    "amend Troop { smoke: 1-6 shown }": "amend Troop { smoke: 1..6 shown }",
    "amend Troop { smoke: 3 shown }": "amend Troop { smoke: number = 3 shown }",
    "game { pack: deck of Pack shown }": "game { pack: pile of Pack shown }",
    "event q for Squad { lost =+ 1 }": "event q for Squad { lost += 1 }",
    "event q for Squad { for i in 3..1 { lost += i } }": "event q for Squad { for i in 1..3 { lost += i } }",
    'triggers morale for Squad { "Half" when losses = 50% }': 'triggers morale for Squad { "Half" when losses >= 50% }',
    "check q = 2d6r1": "check q = sum(d in 2d6: if d = 1 { d6 } else { d })",
    "check q = 10d6cs>=4 + 1": "check q = count(d in 10d6 where d >= 4) + 1",
    "check q = 2d6x10": "check q = 2d6 * 10",
    "check q = d6x": "check q = 1d6!",
    "check q = dF": "check q = 1dF",
    "check q = 2d6x": "check q = 2d6!",
    "check q = 4d6d1": "check q = 4d6dl1",
    "check q = 3W6b2": "check q = 3d6kh2",
    "check q = 3d + 1": "check q = 3d6 + 1",
    "check q = d666": "check q = (100 * d6 + d66)",
    "check q = d6!>4": "check q = d6! >4",
}


def fixed_examples():
    """The text that follows "as in:" and the like, in each string of the code that has no gap to fill."""
    for path in sorted([*(SOURCES / "syntax").rglob("*.c"), *(SOURCES / "analysis" / "lint").glob("*.c")]):
        code = re.sub(r'"\s*\n\s*"', "", re.sub(r"/\*.*?\*/\n|'\\?.'", "", path.read_text(), flags=re.DOTALL))
        for literal in re.findall(r'"((?:[^"\\\n]|\\.)*)"', code):
            if not re.search(r"%[s.d]", literal):
                words = re.sub(r"\\(.)", r"\1", literal).replace("%%", "%")
                for offered in re.split(r"(?:as in|like this|or this|, or|in quotes|the repl|here write): ", words)[1:]:
                    yield re.split(r"\. [A-Z]|, (?:or|and)(?: |$)|, $", offered)[0].strip()


class AdviceTest(MusterTest):
    def setUp(self):
        super().setUp()
        for name in ("setting", "skirmish", "club-rules"):
            self.write(f"{name}.rules", SETTING if name == "setting" else "")

    def check(self, text):
        return subprocess.run([MUSTER, "check", self.write("mine.rules", text)], cwd=self.folder,
                              capture_output=True, encoding="utf-8")

    def compiles(self, text):
        return self.check(text).returncode == 0

    def test_a_line_that_is_put_right_is_right(self):
        for wrong, right in MENDED.items():
            with self.subTest(wrong):
                self.assertIn(f"write this line as: {right}\n", self.check(f"use setting\n{wrong}\n").stderr)
                self.assertTrue(self.compiles(f"use setting\n{right}\n"))

    def test_a_count_of_throws_is_not_taken_for_a_comment(self):
        self.assertIn("sum(i in 1..6: 4d6kh3)", self.error("odds", "6#4d6kh3"))

    def test_every_example_in_a_message_compiles(self):
        examples = set(fixed_examples())
        self.assertGreater(len(examples), 60)
        for example in sorted(examples):
            whole = example.replace("{ ... }", "{ }")
            if whole.endswith("{") and not whole.startswith("}"):
                whole += f"\n{BODIES.get(whole.split()[0], '')}\n}}"
            with self.subTest(example):
                self.assertTrue(any(self.compiles(place.replace("@", whole)) for place in PLACES))

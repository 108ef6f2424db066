"""odds and sim that start from a roster or a saved game, and inputs of other units."""
from fractions import Fraction

from support import MusterTest

RULES = """game { night: flag }
unit Troop {
  men: 0..9 = if night { 1 } else { 2 }
  foe: Troop
}
check outnumbers for Troop = men + d2 > foe.men
scenario left(turns: 1..3 = 1) {
  for t in 1..turns {
    for u in Troop where u.men > 0 { u.men -= d2 - 1 }
    end turn
  }
  return sum(u in Troop: u.men)
}
"""


class Starting(MusterTest):
    def setUp(self):
        super().setUp()
        self.write("t.rules", RULES)
        self.write("army.csv", "kind,name,men\nTroop,Red,5\nTroop,Blue,\n")

    def means(self, *words):
        return [case["mean"] for case in self.json(*words)["cases"]]

    def test_a_roster_is_set_up_afresh_for_each_case(self):
        self.assertEqual(self.means("odds", "t.rules", "left", "night=all", "--roster", "army.csv"), ["6", "5"])
        mean, = self.means("sim", "t.rules", "left", "--roster", "army.csv")
        self.assertAlmostEqual(float(Fraction(mean)), 6, 1)

    def test_a_saved_game_is_only_read(self):
        self.out("new", "g.muster", "t.rules", "--roster", "army.csv")
        self.out("play", "g.muster", "set Red men=9")
        before = (self.folder / "g.muster").read_bytes()
        self.assertEqual(self.means("odds", "t.rules", "left", "--game", "g.muster"), ["10"])
        self.assertEqual(self.means("odds", "t.rules", "sum(u in Troop: u.men)", "--game", "g.muster"), ["11"])
        self.assertEqual(self.means("odds", "t.rules", "left", "turns=2", "--game", "g.muster", "--each-turn",
                                    "sum(u in Troop: u.men)"), ["10", "9"])
        self.assertEqual(self.means("odds", "t.rules", "left", "--game", "g.muster", "--vs", "turns=2"), ["10", "9"])
        self.assertEqual((self.folder / "g.muster").read_bytes(), before)

    def test_another_units_input_can_be_swept(self):
        cases = self.json("odds", "t.rules", "outnumbers", "foe.men=2..4")["cases"]
        self.assertEqual([{row["value"]: row["chance"] for row in case["outcomes"]}.get("yes") for case in cases],
                         ["1", "1/2", None])

    def test_mistakes(self):
        self.write("bad.csv", "kind,name,men\nTroop,Red,many\n")
        said = self.error("odds", "t.rules", "left", "turns=all", "--roster", "bad.csv")
        self.assertEqual((said.count("error"), "bad.csv:2" in said), (1, True))
        self.assertIn("absent.csv", self.error("odds", "t.rules", "left", "--roster", "absent.csv"))
        self.assertIn("army.csv", self.error("odds", "t.rules", "left", "--game", "army.csv"))
        self.assertIn("choose one", self.error("sim", "t.rules", "left", "--game", "g", "--roster", "r", status=2))

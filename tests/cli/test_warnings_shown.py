"""Every command shows the warnings in the user's own rules, once, on standard error."""
import json

from support import MusterTest

DOUBTFUL = "chart luck(bonus: 0..0 = 0) on d6 + bonus {\n  1-3 | 0\n  4-6 | 1\n  7+  | 2\n}\n"
WARNING = "can never be reached"


class Warnings(MusterTest):
    def setUp(self):
        super().setUp()
        self.write("own.rules", DOUBTFUL)

    def test_each_command(self):
        self.write("house.rules", "use own\namend luck { 3 | 1 }\n")
        for words in (["odds", "own", "luck"], ["odds", "own", "luck + 1", "--given", "outcome > 0"],
                      ["odds", "house", "luck", "--vs", "d2"], ["sim", "own", "luck"], ["roll", "own", "luck"],
                      ["show", "own"], ["test", "own"], ["sheet", "own"], ["diff", "own", "house"],
                      ["tune", "own", "luck", "bonus=all", "--want", "1=50%"], ["new", "g.muster", "own"]):
            done = self.muster(*words)
            self.assertEqual((done.stderr.count(WARNING), done.stdout.count(WARNING)), (1, 0), words)

    def test_the_answer_is_still_only_json(self):
        self.assertEqual(json.loads(self.out("odds", "own", "luck", "--json"))["check"], "luck")

    def test_a_typed_expression(self):
        self.assertEqual(self.muster("odds", "10d6 >= 4", "--vs", "d2 = 1").stderr.count("warning"), 1)

    def test_bundled_rules_have_none(self):
        self.write("house.rules", "use ww2\n")
        for rules in "ww2", "house":
            self.assertEqual(self.muster("odds", rules, "platoon_test").stderr, "")

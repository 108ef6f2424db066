"""A roll, and how it explains itself."""
from support import NerveTest, squeezed

LAYERS = """scale Fate { safe, hurt, slain }
chart luck ref "9.1" on d10 {
  1-5  | +1
  6-10 | -1
}
chart grade(skill: 0..9, twist: -1..1) on skill + twist {
  3 or less | hurt
  4+        | safe
}
check trial(skill: 0..9 = 4) {
  let twist = luck
  return grade(skill, twist)
}
check unrelated {
  let ignored = d6
  return grade(ignored + 1, 1)
}
chart wound on d6 {
  1-4 | hurt
  5-6 | slain
}
chart shot(armour: 0..6 = 3) on armour - d6 {
  0 or more  | safe
  -1 or less | wound
}
chart charge(bonus: 0..9 = 9) on 2d6 + bonus {
  natural 2 | slain
  any       | safe
}
die Scatter { safe, 2 of hurt }
check scatter = roll(Scatter, 1)
check pool = 3d6kh2
check countdown(n: number) = if n = 0 { 0 } else { d2 + countdown(n - 1) }
"""


class RollTest(NerveTest):
    def lines(self, *words):
        return [squeezed(line).strip() for line in self.out("roll", *words).splitlines()]


class Rolls(RollTest):
    def test_each_term_then_the_result_the_action_and_its_chance(self):
        self.assertEqual(
            self.lines("nerve.rules", "morale", "quality=veteran", "night", "lost=2", "--dice", "3,5"),
            ["Morale test", "8 2d6 rolled 3, 5", "+1 Nerve: Old hands, proven", "-1 Night 12.5",
             "-2 Figures lost ×2 12.1", "6 Pinned down", "", "Squad goes to ground.",
             "The chance of this result was 30.6%."])

    def test_json(self):
        answer = self.json("roll", "nerve.rules", "morale", "--dice", "1,2,5")
        self.assertEqual([answer[key] for key in ("format", "outcome", "label", "chance", "dice", "thrown", "said")],
                         [1, "flees", "Flees", "1/6", [1, 2, 5], ["2d6", "2d6", "d6"], ["Squad falls back 5 paces."]])
        self.assertEqual(answer["steps"][0],
                         {"kind": "amount", "depth": 0, "amount": "3", "label": "2d6 rolled 1, 2", "ref": ""})

    def test_csv(self):
        rows = self.out("roll", "nerve.rules", "morale", "--dice", "6,6", "--csv").splitlines()
        self.assertEqual([rows[0], rows[1], rows[-1]],
                         ["kind,depth,amount,label,ref", 'amount,0,12,"2d6 rolled 6, 6",', "outcome,0,,steady,"])

    def test_the_dice_of_an_action_are_thrown_for_you(self):
        self.assertRegex(self.out("roll", "nerve.rules", "morale", "--dice", "1,1"), r"back [1-6] paces")

    def test_the_wrong_dice(self):
        self.assertIn("d6", self.error("roll", "nerve.rules", "morale", "--dice", "4"))
        self.assertIn("d6", self.error("roll", "nerve.rules", "morale", "--dice", "4,7"))
        self.assertEqual(self.muster("roll", "nerve.rules", "morale", "--dice", "6,6,6", status=1).stdout, "")

    def test_a_seed_repeats_a_roll(self):
        first = self.json("roll", "20d6")
        self.assertEqual(self.json("roll", "20d6", "--seed", first["seed"]), first)
        self.assertNotEqual(self.json("roll", "20d6")["dice"], first["dice"])

    def test_dice_alone(self):
        self.assertEqual(self.lines("d6 + d6 > 6", "--dice", "2,5")[:4],
                         ["d6 + d6 > 6", "d6 rolled 2", "d6 rolled 5", "= Yes"])

    def test_a_costly_chance_is_left_out(self):
        answer = self.json("roll", "100000d6")
        self.assertEqual(sum(answer["dice"]), int(answer["outcome"]))
        self.assertNotIn("chance", answer)
        self.assertIn("and 99900 more", answer["steps"][0]["label"])

    def test_a_scenario_tells_each_check_and_why(self):
        self.write("s.rules", "use nerve\nscenario raid {\n let squad = Squad()\n do squad.hit(1)\n resolve\n"
                              " return squad.state\n}\n")
        self.assertShows(self.out("roll", "s.rules", "raid", "--dice", "3,3"), "Squad: Morale test",
                         "Because: Under fire", "5 Pinned down", "to ground", "= Pinned down")


class Layers(RollTest):
    def setUp(self):
        super().setUp()
        self.write("l.rules", LAYERS)

    def test_a_throw_that_was_kept_is_shown_where_it_is_added(self):
        self.assertEqual(self.lines("l.rules", "trial", "--dice", "8")[:4],
                         ["Trial", "4 Skill", "-1 d10 rolled 8 9.1", "3 Hurt"])

    def test_an_equal_number_is_not_taken_for_that_throw(self):
        self.assertEqual(self.lines("l.rules", "unrelated", "--dice", "1")[1:5],
                         ["Ignored: d6 rolled 1", "Grade", "2 Skill", "+1 Twist"])

    def test_one_chart_leads_to_another(self):
        self.assertEqual(self.lines("l.rules", "shot", "--dice", "5,6")[:6],
                         ["Shot", "3 Armour", "-5 d6 rolled 5", "-2 Wound", "6 d6 rolled 6", "6 Slain"])

    def test_a_natural_roll(self):
        self.assertShows(self.out("roll", "l.rules", "charge", "--dice", "1,1"), "natural", "Slain")

    def test_named_faces_and_kept_dice(self):
        self.assertEqual(self.json("roll", "l.rules", "scatter", "--dice", "hurt")["dice"], ["hurt"])
        self.assertEqual(self.lines("l.rules", "pool", "--dice", "1,4,6")[1:3], ["3d6 rolled 1, 4, 6", "= 10"])

    def test_a_total_that_equals_its_last_term(self):
        self.write("shots.rules", "chart shot on d6 {\n 1-5 | 0\n 6 | 1\n}\ncheck volley = sum(i in 1..3: shot)\n"
                                  "check pair {\n let a = d2 - 1\n let b = shot\n return a + b\n}")
        for check, dice in (("volley", "1,2,6"), ("pair", "1,6")):
            self.assertEqual(self.lines("shots.rules", check, "--dice", dice)[-3], "= 1")

    def test_a_unit_that_would_not_be_tested(self):
        self.write("r.rules", 'unit U { men: 0..9 = 1\n gone: flag\n shy: flag\n require men > 0 "No men" }\n'
                              'check test for U = d6 > 3\nresult yes of test for U { }\n'
                              'before test for U { if shy { refuse "It will not." }\n'
                              ' if gone { say "It has gone."\n cancel } }')
        for word, excused in (("men=1", []), ("men=0", ["No men"]), ("gone", ["It has gone."]),
                              ("shy", ["It will not."])):
            answer = self.json("roll", "r.rules", "test", word, "--dice", "4")
            self.assertEqual((answer["excused"], answer["outcome"]), (excused, "yes"))
        self.assertIn("It has gone.", self.lines("r.rules", "test", "gone")[0])

    def test_deep_recursion(self):
        answer = self.json("roll", "l.rules", "countdown", "n=400")
        self.assertEqual(answer["steps"][-1]["label"], str(sum(answer["dice"])))

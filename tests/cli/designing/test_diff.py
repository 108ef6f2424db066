"""muster diff: the rows that change, and the exact shift in the odds."""
import csv
import io
from fractions import Fraction
from xml.etree import ElementTree

from support import MusterTest

BASE = """
ruleset "Base"
scale Fate { runs, holds }
scale Grade { raw, good }
unit Squad {
  grade: Grade = good
  bonus: 0..1
  a, b, c, d, e, f, g, h, i, j, k, l, m: flag
}
modifiers situation for Squad {
  +1 "Good" if grade is good
  +1 "Bonus" per bonus
  first of {
    -1 "Some" if a and b and c and d and e and f and g and h and i and j and k and l and m
    -2 "More" if a and not a
  }
}
chart nerve for Squad on d6 + situation {
  3 or less | runs
  4+        | holds
}
check weather = d6
event hit for Squad
triggers nerve for Squad { "Hit" on hit }
after nerve for Squad { if outcome is runs { bonus = 1 } }
scenario raid {
  let squad = Squad()
  do squad.hit
  resolve
  return squad.bonus
}
"""


class DiffTest(MusterTest):
    def setUp(self):
        super().setUp()
        self.write("base.rules", BASE)

    def house(self, text):
        self.write("house.rules", 'ruleset "House"\nuse base\n' + text)
        return "base.rules", "house.rules"

    def edited(self, old, new):
        self.assertIn(old, BASE)
        self.write("copy.rules", BASE.replace(old, new))
        return "base.rules", "copy.rules"

    def rows(self, *files):
        return [(row["in"], row["change"], row["text"]) for row in self.json("diff", *files)["rows"]]

    def test_widening_hold(self):
        # Three stands fail half the time, and Hold goes from 7 throws in 36 to 12.
        self.write("hold.rules", "use stand_count\namend failure { 8-10 | hold }\n")
        words = "diff", "stand_count", "hold.rules", "morale", "stands=3"
        hold = self.json(*words)["cases"][0]["outcomes"][0]
        self.assertEqual((hold["value"], hold["before"], hold["after"], hold["change"]),
                         ("hold", "7/72", "1/6", "5/72"))
        self.assertShows(self.out(*words), "- 7-8 | fall_back_facing", "+ 8-10 | hold", "hold 7/72 9.7% 1/6 16.7% +6.9")

    def test_only_what_the_change_reaches_is_compared(self):
        cases = self.json("diff", *self.house("amend nerve { 4 | runs }"))["cases"]
        self.assertEqual({case["check"] for case in cases}, {"nerve", "raid"})

    def test_a_trigger_reaches_only_scenarios(self):
        files = self.edited('"Hit" on hit', '"Hit" on hit if grade is raw')
        (case,) = self.json("diff", *files)["cases"]
        self.assertEqual((case["check"], case["mean"]["before"], case["mean"]["after"]), ("raid", "1/3", "0"))
        self.assertShows(self.out("diff", *files), "The mean goes from 0.333 to 0.")

    def test_the_search_finds_inputs_that_only_matter_together(self):
        files = self.house('amend situation { -2 "Trapped" if c and h and grade is raw }')
        case = self.json("diff", *files, "nerve")["cases"][0]
        self.assertEqual(case["inputs"], {"grade": "raw", "c": "yes", "h": "yes"})
        self.assertAlmostEqual(case["shift"], 2 / 6)

    def test_required_inputs_are_searched_and_nonsense_is_passed_over(self):
        self.write("a.rules", "check hits(n: 0..4, share: 0%..100%) = d6 / n > share")
        self.write("b.rules", "check hits(n: 0..4, share: 0%..100%) = d6 / n > share and n != 3")
        case = self.json("diff", "a.rules", "b.rules")["cases"][0]
        self.assertEqual((case["inputs"]["n"], case["shift"]), ("3", 1))

    def test_a_changed_column_is_found_by_its_own_key(self):
        chart = "chart fight(ratio: fraction = 1) on d6 across ratio { roll | 1:1 | 2:1 | 3:1\n 1-6 | 0 | 1 | %d }"
        self.write("a.rules", chart % 2)
        self.write("b.rules", chart % 3)
        self.assertEqual(self.json("diff", "a.rules", "b.rules")["cases"][0]["inputs"], {"ratio": "3"})

    def found_between(self, rules, before, after):
        self.write("a.rules", rules % before)
        self.write("b.rules", rules % after)
        return self.json("diff", "a.rules", "b.rules")["cases"][0]

    def test_every_case_is_tried_when_there_are_few(self):
        case = self.found_between("check c(n: 0..999 = 6, a, b: flag) = d6 > 3 and n * n < %d and b", 330000, 331000)
        self.assertEqual((case["inputs"], case["tried"], case["tried_all"]), ({"n": "575", "b": "yes"}, 4000, True))
        case = self.found_between("scenario s(n: 0..99 = 6) { return d6 > 3 and n * n < %d }", 5000, 5100)
        self.assertEqual((case["inputs"], case["tried_all"]), ({"n": "71"}, True))

    def test_each_side_of_every_constant_is_tried_when_there_are_many(self):
        for rules, before, after, inputs in (
                ("check c(far, size: 0..9999 = 6) = d6 > 3 and far <= %d and size = 7431", 1800, 1801,
                 {"far": "1801", "size": "7431"}),
                ("check c(far: number = 6) = d6 > 3 and far >= %d", -700, -701, {"far": "-701"}),
                ("check c(far: number = 6) = d6 > 3 and far + 250 <= %d", 900, 901, {"far": "651"}),
                ("check c(far: number = 6) = d6 > 3 and far * 7 <= %d", 700, 707, {"far": "101"}),
                ("check c(lost: 0%%..100%% = 0%%) = d6 > 3 and lost >= %s", "33%", "1/3", {"lost": "33%"}),
                ('check c(shell: text) = d6 > 3 and shell = "%s" and shell != "AP"', "HE", "AP", {"shell": "HE"}),
                ("table t(far: number = 0) {\n %d or less | d6\n otherwise | 0\n}", 5000, 5001, {"far": "5001"})):
            with self.subTest(rules):
                self.assertEqual(self.found_between(rules, before, after)["inputs"], inputs)

    def test_a_small_search_says_that_it_tried_everything(self):
        self.write("a.rules", "check c(n: 1..3 = 1) = d6 > n")
        self.write("b.rules", "check c(n: 1..3 = 1) = n < d6")
        self.assertShows(self.out("diff", "a.rules", "b.rules"), "The odds are the same with any inputs.")

    def test_an_input_that_only_one_ruleset_has(self):
        files = self.house('amend Squad { led: flag }\namend situation { +1 "Led" if led }')
        for order, change in ((files, "1/6"), (files[::-1], "-1/6")):
            first, second = self.json("diff", *order, "nerve", "led=all")["cases"]
            self.assertEqual((first["inputs"], second["shift"]), ({"led": "yes"}, 0))
            self.assertIn(("holds", change), [(row["value"], row["change"]) for row in first["outcomes"]])
        self.assertShows(self.out("diff", *files, "nerve", "led=all"), "The odds are the same in 1 other case.")

    def test_a_sweep_matches_values_by_name(self):
        files = self.house("amend Grade { add green before good }")
        cases = self.json("diff", *files, "nerve", "grade=all")["cases"]
        self.assertEqual([(case["inputs"]["grade"], case["shift"]) for case in cases], [("raw", 0), ("good", 0)])

    def test_layout_and_comments_are_no_change(self):
        files = self.edited("check weather = d6", "check   weather=d6  # as ever")
        self.assertShows(self.out("diff", *files), "The rules are the same.")

    def test_each_sort_of_row(self):
        self.assertEqual(self.rows(*self.house("replace check weather = d8")),
                         [("check weather", "removed", "check weather = d6"),
                          ("check weather", "added", "check weather = d8")])
        self.assertIn(("chart nerve for Squad", "added", "on d8 + situation"),
                      self.rows(*self.edited("on d6", "on d8")))
        self.assertIn(("unit Squad", "added", 'grade: Grade = raw "Grade"'), self.rows(*self.edited("= good", "= raw")))
        self.assertIn(("die Skew", "added", "2 of 3"), self.rows(*self.house("die Skew { 1, 2 of 3 }")))

    def test_a_new_order_counts_where_order_matters(self):
        self.assertEqual(len(self.rows(*self.edited("{ raw, good }", "{ good, raw }"))), 4)

    def test_a_check_that_cannot_be_answered_does_not_hide_the_rest(self):
        files = self.house("replace check weather = round(6 / (d6 - 1))\namend nerve { 4 | runs }")
        self.assertShows(self.out("diff", *files), "Not compared:", "holds 2/3 66.7% 1/2 50.0% -16.7")

    def test_csv_and_svg(self):
        self.write("odd.rules", 'ruleset "<b>&"\nuse base\namend nerve { 4 | runs }')
        words = "diff", "base.rules", "odd.rules", "nerve", "grade=raw"
        rows = list(csv.DictReader(io.StringIO(self.out(*words, "--csv"))))
        self.assertEqual({row["outcome"]: Fraction(row["after"]) for row in rows},
                         {"runs": Fraction(2, 3), "holds": Fraction(1, 3)})
        texts = list(ElementTree.fromstring(self.out(*words, "--svg")).itertext())
        self.assertIn("After: <b>&", texts)
        self.assertIn("66.7% (+16.7 points)", texts)

    def test_mistakes(self):
        files = self.house("check fresh = d6")
        self.assertShows(self.error("diff", *files, "nerv"), 'no check called "nerv"', "nerve")
        self.assertShows(self.error("diff", *files, "fresh"), 'no check called "fresh" in base.rules')
        self.assertShows(self.error("diff", *files, "nerve", "bonsu=1"), "bonus")
        self.assertShows(self.error("diff", *files, "bonus=1"), "none is named")
        self.assertShows(self.error("diff", "base.rules", "absent.rules"), "absent.rules")

"""diff and tune with parts, choices, piles, bounds and trials."""
import csv
import io
from fractions import Fraction as F
from xml.etree import ElementTree

from support import MusterTest

VOLLEY = "check volley(n: 1..4 = 1) {\n let r = (n)d6\n return (%s)\n}"
HITS, PINS = "hits: count(d in r where d >= %d)", "pins: count(d in r where d >= 3)"
SHOTS = "check shots(needs: 2..100 = %d) {\n let n = 1\n while d100 < needs { n += 1 }\n return n\n}"
FIREFIGHT = """
check c(a: 0..10 = 10, b: 0..10 = 10) {
  while a > 0 and b > 0 {
    let hits = count(d in (a)d6 where d >= %d)
    a = max(0, a - count(d in (b)d6 where d = 6))
    b = max(0, b - hits)
  }
  return a > 0
}"""
DUEL = """
scale Foe { pikes, horse, guns }
table defence(foe: Foe) {
  pikes | 2
  horse | 4
  guns  | 9
}
check wins(men: 1..6 = 1, foe: Foe = pikes) = d6 + men > defence(foe) + 3
chart fate(foe: Foe = pikes) on d10 + defence(foe) {
  9 or less | "lives"
  10+       | "falls"
}
"""


class Diff(MusterTest):
    def files(self, before, after):
        return "diff", self.write("a.rules", before), self.write("b.rules", after)

    def changes(self, case):
        return {row["value"]: row["change"] for row in case["outcomes"]}

    def test_parts_are_compared_one_by_one_in_any_order(self):
        words = self.files(VOLLEY % f"{HITS % 5}, {PINS}", VOLLEY % f"{PINS}, {HITS % 4}") + ("volley", "n=1")
        (case,) = self.json(*words)["cases"]
        self.assertAlmostEqual(case["shift"], 1 / 6)
        self.assertEqual(self.changes(case["parts"]["hits"]), {"0": "-1/6", "1": "1/6"})
        self.assertFalse(case["parts"]["pins"]["differs"])
        self.assertShows(self.out(*words), "Pins: no change", "1 1/3 33.3% 1/2 50.0% +16.7")
        self.assertIn("Hits: Volley, with n=1", ElementTree.fromstring(self.out(*words, "--svg")).itertext())

    def test_parts_that_only_go_together_differently(self):
        said = self.out(*self.files("check c = (a: d2, b: d2)", "check c {\n let r = d2\n return (a: r, b: r)\n}"))
        self.assertShows(said, "Together", "a=1 b=1 1/4 25.0% 1/2 50.0%")

    def test_two_strategies(self):
        # Throwing again below 4 gives 17/4, and only on a 1 gives 47/12.
        base = ('choice again "Again?" (score: number) usually score < 4\n'
                "check luck {\n let r = d6 + 0\n if again(r) { r = d6 }\n return r\n}")
        found = self.json(*self.files(base, 'use a\nreplace choice again "Again?" (score: number) usually score < 2'))
        self.assertEqual({row["in"] for row in found["rows"]}, {"choice again"})
        self.assertEqual([(case["mean"]["before"], case["mean"]["after"]) for case in found["cases"]],
                         [("17/4", "47/12")])

    def test_each_new_sort_of_row(self):
        rules = """
            scale Spot { head, leg }
            die Pack { (suit: 1, top: yes), 2 of (suit: 2, top: no) }
            game { pack: pile of Pack }
            unit Walker {
              armour(spot: Spot): 0..9 = 3
              soft(spot: Spot) is armour(spot) < 2
              pinned: flag
              require armour(head) <= 8 "Too heavy"
            }
            event hit for Walker { pinned = yes for 2 turns }
            check holed for Walker = soft(leg) and d2 = 1
            check top = draw(pack).top
            scenario after_a_turn {
              let w = Walker()
              do w.hit
              end turn
              return w.pinned
            }"""
        for old, new, section, check in (("2 of", "3 of", "die Pack", "top"), ("< 2", "< 4", "unit Walker", "holed"),
                                         ("of Pack }", "of Pack = none }", "game", None),
                                         ("<= 8", "<= 7", "unit Walker", None),
                                         ("d: flag", "d: flag shown", "unit Walker", None),
                                         ("for 2", "for 1", "event hit for Walker", "after_a_turn")):
            with self.subTest(new):
                found = self.json(*self.files(rules, rules.replace(old, new)))
                self.assertEqual([row["in"] for row in found["rows"]], [section] * 2)
                self.assertEqual([case["check"] for case in found["cases"] if case.get("differs")][:1],
                                 [check] if check else [])

    def test_the_fields_of_another_unit_are_searched(self):
        rules = "unit Man {\n skill: 0..5\n foe: Man\n}\ncheck beats for Man = d6 > 3 and foe.skill != %d"
        case = self.json(*self.files(rules % 9, rules % 4))["cases"][0]
        self.assertEqual((case["inputs"], case["shift"]), ({"foe.skill": "4"}, 0.5))

    def test_the_mean_of_an_endless_count_is_the_true_one(self):
        case = self.json(*self.files(SHOTS % 100, SHOTS % 99), "shots", "needs=100")["cases"][0]
        self.assertEqual((case["mean"]["before"], case["differs"]), ("100", False))
        case = self.json(*self.files("check c = d6!", "check c = d4!"))["cases"][0]
        self.assertEqual((case["mean"]["before"], case["mean"]["after"]), ("21/5", "10/3"))
        for row in case["outcomes"]:
            total = int(row["value"])
            truth = [F(1, faces) ** (total // faces + 1) if total % faces else 0 for faces in (6, 4)]
            if row["change"] is None:
                self.assertTrue(row["low"] <= truth[1] - truth[0] <= row["high"], row)
            else:
                self.assertEqual(F(row["change"]), truth[1] - truth[0])

    def test_bounds_are_carried_through(self):
        words = self.files(FIREFIGHT % 6, FIREFIGHT % 5) + ("c", "a=9")
        exact = self.changes(self.json(*words, "--exact")["cases"][0])
        for row in self.json(*words, "--within", "1e-9")["cases"][0]["outcomes"]:
            self.assertIsNone(row["change"])
            self.assertTrue(row["low"] <= F(exact[row["value"]]) <= row["high"] < row["low"] + 1e-8, row)
        self.assertShows(self.out(*words, "--within", "1e-9"), "known to within")
        self.assertShows(self.out("tune", "a.rules", "c", "a=9,10", "--want", "yes=1/2", "--within", "1e-9"),
                         "(to within")

    def test_an_infinite_mean_is_not_printed(self):
        rules = "check c {\n let n = %d\n while d2 = 1 { n = n * 2 }\n return n\n}"
        self.assertNotIn("mean", self.out(*self.files(rules % 1, rules % 3)))

    def test_trials(self):
        words = self.files("check c = d6 > 3\ncheck e = d6 > 3", "check c = d6 > 4\ncheck e = d6 < 4")
        words += ("--trials", "2000", "--seed", "1")
        moved, same = self.json(*words)["cases"]
        yes = next(row for row in moved["outcomes"] if row["value"] == "yes")
        self.assertTrue(yes["low"] < -1 / 6 < yes["high"] < 0 and yes["sure"] and yes["before"] is None, yes)
        self.assertAlmostEqual(yes["high"] - yes["low"], 2 * 1.96 * ((1 / 4 + 2 / 9) / 2000) ** 0.5, 2)
        self.assertEqual((moved["trials"], same["check"], same["differs"]), (2000, "e", False))
        self.assertShows(self.out(*words), "difference is too large", "Any difference may be")
        self.assertIn("low", next(csv.DictReader(io.StringIO(self.out(*words, "--csv")))))
        self.assertIn("may be chance", self.out(*words, "e", "--svg"))

    def test_the_picture_of_numbers_gives_their_mean(self):
        self.assertIn("The mean goes from 2.5 to 2.", self.out(*self.files("check c = d4", "check c = d3"), "--svg"))

    def test_numbers_are_listed_in_rising_order(self):
        # 4 moves furthest, by 1/4, and the others by 1/12 each.
        lines = self.out(*self.files("check c = d4", "check c = d3")).splitlines()
        self.assertEqual([line.split()[0] for line in lines if "%" in line and "/" in line], ["1", "2", "3", "4"])

    def test_a_simulated_mean_has_an_interval(self):
        words = self.files("check c = d6", "check c = d8") + ("--trials", "5000", "--seed", "2")
        mean = self.json(*words)["cases"][0]["mean"]
        self.assertTrue(0.8 < mean["low"] < 1 < mean["high"] < 1.2, mean)
        self.assertShows(self.out(*words), "a change of")


class Tune(MusterTest):
    def test_a_part_is_named(self):
        words = "tune", self.write("a.rules", VOLLEY % f"{HITS % 5}, {PINS}, all: r.lowest > 1"), "volley", "n=1..4"
        for want, n in (("hits 1+=5/9", "2"), ("pins.mean=2", "3"), ("mean hits=4/3", "4"), ("all=25/36", "2"),
                        ("hits=0=8/27, pins mean=2", "3")):
            first = self.json(*words, "--want", want)["nearest"][0]
            self.assertEqual((first["inputs"], first["on_target"]), ({"n": n}, True), want)
        self.assertShows(self.error(*words, "--want", "3+=50%"), "which part", "hits 3=10%")

    def test_a_mean_is_the_true_one(self):
        words = "tune", self.write("a.rules", SHOTS % 2), "shots", "needs=91,96,100"
        first = self.json(*words, "--want", "mean=100")["nearest"][0]
        self.assertEqual((first["inputs"], first["on_target"]), ({"needs": "100"}, True))
        first = self.json(*words, "--want", "3+=81/100")["nearest"][0]
        self.assertEqual((first["inputs"], first["on_target"]), ({"needs": "91"}, True))

    def test_a_chance_that_is_not_known_is_given_as_bounds(self):
        self.write("a.rules", "check c(n: 0..1) = d6! + n")
        (gives,) = self.json("tune", "a.rules", "c", "n=all", "--want", "601=0")["nearest"][0]["gives"]
        self.assertTrue(gives["exact"] is None and gives["low"] == 0 < gives["high"] < 1e-6, gives)

    def test_a_mean_that_is_not_known_is_passed_over(self):
        self.write("a.rules", "check c(by: 1..3) {\n let n = 1\n while d2 = 1 and by > 1 { n = n * by }\n return n\n}")
        self.assertShows(self.out("tune", "a.rules", "c", "by=all", "--want", "mean=9"), "not known in 2 of the cases")
        self.assertShows(self.error("tune", "a.rules", "c", "by=2,3", "--want", "mean=9"), "no mean that is known")

    def test_each(self):
        words = "tune", self.write("a.rules", DUEL), "wins", "men=1..6", "--want", "yes=50%", "--each", "foe"
        found = self.json(*words)["searches"]
        self.assertEqual([(one["value"], one["nearest"][0]["inputs"]["men"], one["wants"][0]["in_reach"])
                          for one in found], [("pikes", "2", True), ("horse", "4", True), ("guns", "1", False)])
        self.assertShows(self.out(*words), "horse men=4 yes 50.0% (1/2)", "out of reach")
        rows = list(csv.DictReader(io.StringIO(self.out(*words, "foe=horse", "--csv"))))
        self.assertEqual({row["foe"] for row in rows}, {"horse"})
        self.assertShows(self.error(*words[:-1], "fo"), "foe")

    def test_each_with_a_chart(self):
        said = self.out("tune", self.write("a.rules", DUEL), "fate", "foe=pikes,horse", "--each", "foe",
                        "--chart", "fate", "--want", "falls=10%")
        self.assertShows(said, "With foe=pikes", '11 or less | "lives"', "With foe=horse", '13 or less | "lives"')

    def test_trials(self):
        words = "tune", self.write("a.rules", DUEL), "--trials", "4000", "--seed", "3"
        first = self.json(*words, "wins", "men=1..6", "--want", "yes=50%")["nearest"][0]
        (gives,) = first["gives"]
        self.assertEqual((first["inputs"], first["on_target"], gives["exact"]), ({"men": "2"}, False, None))
        self.assertTrue(0.45 < gives["low"] < 0.5 < gives["high"] < 0.55, gives)
        self.assertShows(self.out(*words, "fate", "--chart", "fate", "--want", "falls=10%"),
                         "4,000 trials", '11 or less | "lives"')


class FromARoster(MusterTest):
    RULES = """
        unit Gun { crew: 0..9 }
        chart hit on d6 {
          %d or less | 0
          %d or more | 1
        }
        scenario salvo(extra: 0..3 = 0) { return sum(g in Gun: g.crew * hit) + extra }"""

    def test_diff_and_tune_start_with_its_units(self):
        start = "--roster", self.write("army.csv", "name,kind,crew\nA,Gun,2\nB,Gun,4\n")
        files = self.write("a.rules", self.RULES % (3, 4)), self.write("b.rules", self.RULES % (4, 5))
        salvo = next(case for case in self.json("diff", *files, *start)["cases"] if case["check"] == "salvo")
        self.assertEqual((salvo["mean"]["before"], salvo["mean"]["after"]), ("3", "2"))
        found = self.json("tune", "a.rules", "salvo", "extra=all", "--want", "mean=5", *start)
        self.assertEqual(found["nearest"][0]["inputs"], {"extra": "2"})
        found = self.json("tune", "a.rules", "salvo", "--chart", "hit", "--want", "mean=1", *start)
        self.assertIn("5 or less", found["nearest"][0]["amend"])

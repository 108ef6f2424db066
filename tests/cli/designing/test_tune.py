"""muster tune: searching inputs and a chart's rows."""
import csv
import io
import itertools
from fractions import Fraction

from support import MusterTest

RULES = """
scale Fate { rout, hold "Hold, for now", pass }
chart morale(bonus: -3..3 = 0) on 2d6 + bonus {
  natural 12 | pass
  4 or less  | rout
  5-7        | hold
  8+         | pass
}
chart loot on d100 {
  1-50   | "Nothing"
  51-90  | "Coins"
  91-100 | "Gems"
}
table cost(fate: Fate) {
  rout      | 2
  otherwise | 1
}
check hits(dice: 1..20) = count(d in (dice)d6 where d >= 4)
check price = cost(morale)
"""


class TuneTest(MusterTest):
    def setUp(self):
        super().setUp()
        self.write("game.rules", RULES)

    def nearest(self, *words):
        return self.json("tune", "game.rules", *words)["nearest"][0]

    def odds_after_pasting(self, amend, *words):
        self.write("tuned.rules", "use game\n" + amend)
        self.assertShows(self.out("check", "tuned.rules"), "no problems")
        return self.odds("tuned.rules", *words)

    def test_inputs(self):
        # At +1, only a 2 or a 3 routs: 3 throws in 36.
        found = self.nearest("morale", "bonus=all", "--want", "rout=10%")
        self.assertEqual((found["inputs"], found["gives"][0]["exact"], found["on_target"]),
                         ({"bonus": "1"}, "1/12", False))

    def test_ways_to_say_what_is_wanted(self):
        for want in ("ROUT = 1 in 12", "hold or pass=11/12", "Hold, for now=1/3, rout=1/12"):
            found = self.nearest("morale", "bonus=all", "--want", want)
            self.assertEqual((found["inputs"], found["on_target"]), ({"bonus": "1"}, True), want)
        for want in ("mean=2", "3+=5/16", "3 or more=5/16", "1 or less=5/16", "1-3=7/8", "4=6.25%"):
            found = self.nearest("hits", "dice=4..9", "--want", want)
            self.assertEqual((found["inputs"], found["on_target"]), ({"dice": "4"}, True), want)

    def test_the_amend_gives_the_odds_that_it_promises(self):
        # 7 or less is 21 throws in 36, so Hold must be pushed along.
        found = self.nearest("morale", "--chart", "morale", "--want", "rout=58%")
        self.assertEqual(found["amend"], "amend morale {\n  7 or less | rout\n  8         | hold\n"
                                         "  9+        | pass\n}\n")
        self.assertEqual(self.odds_after_pasting(found["amend"], "morale")["rout"], Fraction(21, 36))

    def test_an_amend_that_moves_the_files_own_rows_goes_after_them(self):
        own = "amend morale {\n  natural 2 | pass\n  5 | rout\n  11+ | hold\n}\n"
        self.write("house.rules", "use game\n" + own)
        # A double 1 passes, so routing on 3 to 6 is 14 throws in 36. Hold keeps 7 and 11: 8 throws.
        amend = self.json("tune", "house.rules", "morale", "--chart", "morale", "--want", "rout=14/36")
        self.assertEqual(self.odds_after_pasting(own + amend["nearest"][0]["amend"], "morale"),
                         {"rout": Fraction(14, 36), "hold": Fraction(8, 36), "pass": Fraction(14, 36)})

    def test_an_amend_that_leaves_the_files_own_rows_goes_beside_them(self):
        own = "amend morale { 11+ | hold }\n"
        self.write("house.rules", "use game\n" + own)
        amend = self.json("tune", "house.rules", "morale", "--chart", "morale", "--want", "rout=1/12")
        self.assertEqual(self.odds_after_pasting(own + amend["nearest"][0]["amend"], "morale")["rout"], Fraction(1, 12))

    def test_two_wants_on_a_wide_chart(self):
        found = self.nearest("loot", "--chart", "loot", "--want", "Gems=3%, Nothing=22%")
        self.assertEqual(self.odds_after_pasting(found["amend"], "loot"),
                         {"Nothing": Fraction(22, 100), "Coins": Fraction(75, 100), "Gems": Fraction(3, 100)})

    def test_an_open_row_can_grow_as_far_as_the_dice_go(self):
        self.write("game.rules", 'chart jam(wear: number = 0) on d100 + wear { 5 or less | "Jams"\n 6+ | "Fires" }')
        found = self.nearest("jam", "--chart", "jam", "--want", "Jams=90%")
        self.assertEqual(self.odds_after_pasting(found["amend"], "jam")["Jams"], Fraction(9, 10))

    def test_it_finds_the_best_of_all_layouts_and_leaves_no_row_out_of_reach(self):
        self.write("game.rules", 'chart test on 3d6 { 5- | "A"\n 6-8 | "B"\n 9-12 | "C"\n 13-15 | "D"\n 16+ | "E" }')
        totals = [sum(dice) for dice in itertools.product(range(1, 7), repeat=3)]
        below = {start: Fraction(sum(total < start for total in totals), 216) for start in range(3, 20)}
        for wants in ({"C": 40, "E": 10}, {"B": 25}, {"A": 0}, {"B": 30, "C": 20, "D": 30}):
            def miss(odds):
                return sum(abs(odds[name] - Fraction(percent, 100)) for name, percent in wants.items())

            best = min(miss({name: below[end] - below[start]
                             for name, start, end in zip("ABCDE", (3, *starts), (*starts, 19))})
                       for starts in itertools.combinations(range(4, 19), 4))
            typed = ",".join(f"{name}={percent}%" for name, percent in wants.items())
            offers = self.json("tune", "game.rules", "test", "--chart", "test", "--want", typed)["nearest"]
            pasted = [self.odds_after_pasting(offer["amend"], "test") for offer in offers]
            self.assertEqual(miss(pasted[0]), best, typed)

    def test_several_texts_can_be_wanted_together(self):
        self.write("game.rules", 'chart test on d6 { 1 | "Halt"\n 2 | "Halt or run"\n 3 | "Run"\n 4-6 | "Fight" }')
        for want, now in (("halt or run", "1/6"), ("Run or Fight", "2/3"), ("Halt or run or Halt or Run", "1/6"),
                          ("Halt or run or Fight or Run", "5/6")):
            found = self.json("tune", "game.rules", "test", "--chart", "test", "--want", want + "=50%")
            self.assertEqual(found["now"][0]["exact"], now, want)

    def test_a_text_that_the_rules_build_can_be_wanted(self):
        self.write("game.rules", 'check hits(dice: 1..4) = "{count(d in (dice)d6 where d >= 4)} hits"')
        self.assertEqual(self.nearest("hits", "dice=all", "--want", "3 hits=1/8")["inputs"], {"dice": "3"})
        self.assertShows(self.error("tune", "game.rules", "hits", "dice=all", "--want", "3 hit=1/8"), '"3 hits"')

    def test_a_chart_that_the_check_goes_on_to(self):
        found = self.nearest("price", "--chart", "morale", "--want", "2=1/12")
        self.assertShows(found["amend"], "3 or less | rout")

    def test_a_chart_that_is_right_already(self):
        self.assertShows(self.out("tune", "game.rules", "morale", "--chart", "morale", "--want", "rout=1/6"),
                         "It can be had exactly.", "the chart as it is")

    def test_out_of_reach_says_how_near(self):
        self.assertShows(self.out("tune", "game.rules", "morale", "bonus=all", "--want", "rout=90%"),
                         "90.0% is out of reach: rout goes no higher than 58.3%", "bonus=-3 rout 58.3% (7/12)")

    def test_csv(self):
        text = self.out("tune", "game.rules", "morale", "bonus=all", "--want", "rout=10%", "--csv")
        self.assertEqual(next(csv.DictReader(io.StringIO(text)))["exact"], "1/12")

    def test_mistakes(self):
        def error(*words, status=1):
            return self.error("tune", "game.rules", *words, status=status)

        self.assertShows(error("morale", status=2), "--want")
        self.assertShows(error("morale", "--want", "rout=10%"), "nothing to search")
        self.assertShows(error("morale", "bonus=all", "--want", "rout"), "--want 'rout=10%'")
        self.assertShows(error("morale", "bonus=all", "--want", "ruot=10%"), "rout")
        self.assertShows(error("loot", "--chart", "loot", "--want", "Gem=10%"), 'no outcome "Gem"', '"Coins", "Gems"')
        self.assertShows(error("morale", "bonus=all", "--want", "rout=10"), "from 0% to 100%")
        self.assertShows(error("morale", "bonus=all", "--want", ",".join(["rout=1%"] * 9)), "at most 8")
        self.assertShows(error("morale", "--chart", "moral", "--want", "rout=1%"), "--chart morale")
        self.assertShows(error("morale", "--chart", "loot", "--want", "rout=1%"), "never looks at")
        self.assertShows(error("price", "--chart", "cost", "--want", "1=1%"), "one whole number")
        self.assertShows(error("morale", "bonus=all", "--chart", "morale", "--want", "rout=1%"), "one set of inputs")

"""The next questions: --vs, --vary and --each-turn, for odds and sim."""
import math
from fractions import Fraction
from xml.etree import ElementTree

from support import NerveTest

SVG = "{http://www.w3.org/2000/svg}"

# Each turn a coin costs a man, and the fight is over when two are lost. A check at the end of the turn counts it.
SKIRMISH = """game { lost: 0..2 = 0
  counted: number = 0 }
unit Clerk { idle: flag }
check counts for Clerk = yes
triggers counts for Clerk { "The turn ends" on turn_ends }
after counts for Clerk { counted += 1 }
private event fire { if d2 = 1 { lost += 1 } }
scenario skirmish(turns: 1..9 = 3) {
  Clerk()
  for t in 1..turns {
    do fire
    end turn
    if lost = 2 { return "broken" }
  }
  return "holds"
}
"""


def chances(case):
    return {row["value"]: Fraction(row["chance"]) for row in case["outcomes"]}


class SeriesTest(NerveTest):
    def texts(self, *words):
        self.root = ElementTree.fromstring(self.out(*words, "--svg"))
        return {text.text for text in self.root.iter(SVG + "text")}


class SideBySide(SeriesTest):
    def test_what_a_simulation_has_not_seen_is_given_no_bound(self):
        self.assertRegex(self.out("sim", "d2", "--vs", "d2 + 1", "--trials", "50"), r"\n +3 +~0% ")

    def test_two_expressions(self):
        first, second = self.json("odds", "2d2", "--vs", "d4")["cases"]
        self.assertEqual((first["question"], second["question"]), ("2d2", "d4"))
        self.assertEqual(chances(first), {"2": Fraction(1, 4), "3": Fraction(1, 2), "4": Fraction(1, 4)})
        self.assertEqual(set(chances(second).values()), {Fraction(1, 4)})
        self.assertEqual(self.json("odds", "2d2", "--vs", "d4")["higher"], {"a": 0.5, "b": 0.25, "equal": 0.25})
        self.assertIn("d4,1,1/4,0.25", self.out("odds", "2d2", "--vs", "d4", "--csv"))

    def test_text(self):
        # 2d2 beats d4 in 1 + 2 x 2 + 3 of 16 throws, and ties in 4.
        self.assertShows(self.out("odds", "2d2", "--vs", "d4").replace("\n", " "), "A is 2d2", "B is d4",
                         " 1 - 25.0% +25 100.0% 100.0%", " 3 50.0% 25.0% -25 75.0% 50.0%", "mean 3 2.5 -0.5",
                         "A is higher 50.0% of the time, B is higher 25.0%, and they are equal 25.0%")

    def test_the_second_takes_the_inputs_of_the_first_unless_it_has_its_own(self):
        for other, mean in (("need=6", "2/3"), ("hits need=2", "10/3"), ("hits + 1 shots=2", "2"), ("d3", "2")):
            first, second = self.json("odds", "nerve.rules", "hits", "shots=4", "--vs", other)["cases"]
            self.assertEqual((first["mean"], second["mean"]), ("2", mean), other)

    def test_an_input_that_differs_names_each_side_and_is_not_said_of_both(self):
        words = ("odds", "nerve.rules", "hits", "shots=4", "need=3", "--vs", "need=6")
        self.assertEqual([(case["question"], case["inputs"]) for case in self.json(*words)["cases"]],
                         [("hits need=3", {"shots": "4"}), ("hits need=6", {"shots": "4"})])
        self.assertLessEqual({"need=3", "need=6"}, set(self.texts(*words)))

    def test_a_flag_alone_is_an_input_but_not_at_the_end_of_an_expression(self):
        _, second = self.json("odds", "nerve.rules", "morale", "--vs", "night")["cases"]
        self.assertEqual(chances(second)["steady"], Fraction(15, 36))
        _, second = self.json("odds", "nerve.rules", "d2 = 1 or night", "--vs", "d2 = 1 and night")["cases"]
        self.assertEqual(chances(second), {"no": 1})

    def test_a_sweep_of_both_or_beside_one_answer(self):
        for other, means in (("need=6", ["1/2", "1/6", "1", "1/3"]), ("d3", ["1/2", "2", "1", "2"])):
            cases = self.json("odds", "nerve.rules", "hits", "shots=1..2", "--vs", other)["cases"]
            self.assertEqual([case["mean"] for case in cases], means)
            self.assertEqual([case["inputs"]["shots"] for case in cases], ["1", "1", "2", "2"])

    def test_whole_numbers_beside_fractions(self):
        for pair in ("d2", "d2 / 2"), ("d2 / 2", "d2"):
            answer = self.json("odds", pair[0], "--vs", pair[1])
            self.assertEqual({case["question"]: list(chances(case)) for case in answer["cases"]},
                             {"d2": ["1", "2"], "d2 / 2": ["1/2", "1"]})

    def test_simulated(self):
        first, second = self.json("sim", "d6", "--vs", "d2", "--trials", "500")["cases"]
        self.assertEqual((first["trials"], second["trials"], list(chances(second))), (500, 500, ["1", "2"]))

    def test_pictures_have_a_pair_of_bars_for_each_outcome(self):
        for words, outcomes in ((["2d6", "--vs", "d12"], 12), (["nerve.rules", "morale", "--vs", "night"], 3)):
            self.assertIn(words[-1], self.texts("odds", *words))
            fills = [box.get("fill") for box in self.root.iter(SVG + "rect") if len(box)]
            self.assertEqual([fills.count(fill) for fill in set(fills)], [outcomes, outcomes])

    def test_mistakes(self):
        self.assertShows(self.error("odds", "d6", "--vs", "d6 > 3"), "same kind")
        self.assertShows(self.error("odds", "nerve.rules", "hits", "--vs", "shots=1..3"), "same inputs")
        self.assertShows(self.error("odds", "nerve.rules", "hits", "--vs", "hitz"), "Try: hits")
        self.assertShows(self.error("odds", "d6", "--vs", " "), "names no check")
        self.assertShows(self.error("odds", "d6", "--vs", "d6", "+", "1", status=2), "needs quotes")
        self.assertShows(self.error("odds", "d6", "--vs", "d8", "--vary", status=2), "choose one")


class Varying(SeriesTest):
    def test_a_simulated_mean_has_its_own_margin(self):
        self.write("t.rules", "check q(n: 1..9 = 5) = (n)d6")
        self.assertShows(self.out("sim", "t.rules", "q", "--vary", "--trials", "100"), "Each mean is 95% sure")

    def test_a_unit_that_is_left_out_is_asked_for(self):
        self.write("t.rules", "unit U { skill: 0..5 }\ncheck q for U (foe: U) = d6 > foe.skill")
        for words in ("odds", "--vary"), ("roll",):
            self.assertShows(self.error(words[0], "t.rules", "q", *words[1:]), "foe.skill=VALUE")

    def changes(self, *words):
        answer = self.json("odds", *words, "--vary")
        return answer["measure"], [(varied["input"], varied["value"],
                                    {tried["value"]: tried["change"] for tried in varied["tried"]})
                                   for varied in answer["varied"]]

    def test_numbers_are_ranked_by_their_means(self):
        # One pip is worth a sixth of six shots, and one shot is worth half a hit.
        self.assertEqual(self.changes("nerve.rules", "hits", "shots=6"),
                         ("mean", [("need", "4", {"3": 1, "5": -1}), ("shots", "6", {"5": -0.5, "7": 0.5})]))

    def test_a_sweep_says_what_to_try_and_a_range_is_kept_to(self):
        self.assertEqual(self.changes("nerve.rules", "hits", "shots=1,3,9", "need=6"),
                         ("mean", [("shots", "3", {"1": -0.3333333333, "9": 1}), ("need", "6", {"5": 0.5})]))

    def test_a_flag_is_ranked_by_its_chance(self):
        measure, varied = self.changes("nerve.rules", "morale is steady")
        self.assertEqual((measure, {name for name, _, _ in varied}), ("yes", {"quality", "lost", "in_cover", "night"}))
        self.assertAlmostEqual(next(tried["yes"] for name, _, tried in varied if name == "in_cover"), 5 / 36)
        self.assertEqual(varied[-1][0], "in_cover")
        self.assertShows(self.out("odds", "nerve.rules", "morale is steady", "--vary"),
                         "the chance of yes is 58.3%", "night no yes 41.7% -16.7")

    def test_a_scale_is_ranked_by_the_share_of_results_that_differ(self):
        # One better gains the five ways to throw 6.
        self.assertShows(self.out("odds", "nerve.rules", "morale", "--vary"), "in_cover no yes 13.9% steady")

    def test_what_fails_and_what_does_nothing(self):
        self.write("s.rules", "check share(n: 0..9 = 1, spare: flag, part: 0%..100% = 50%) = d2 * part / n\n")
        self.assertShows(self.out("odds", "s.rules", "share", "--vary"), "n 1 0 fails", "part 50% 40% 0.6 -0.15",
                         "changed nothing here: spare.", "n=0 fails")
        self.assertIn("fails", self.texts("odds", "s.rules", "share", "--vary"))
        self.assertIn("zero", self.error("odds", "s.rules", "share", "n=0", "--vary"))
        self.assertIn("no inputs to vary", self.error("odds", "d6", "--vary"))

    def test_the_picture_has_bars_in_proportion(self):
        self.assertLessEqual({"Need", "Shots", "7", "+0.5"},
                             self.texts("odds", "nerve.rules", "hits", "shots=6", "--vary"))
        widths = {box.findtext(SVG + "title"): float(box.get("width")) for box in self.root.iter(SVG + "rect")}
        self.assertAlmostEqual(widths["-1"] / widths["+0.5"], 2, 2)


class EachTurn(SeriesTest):
    def test_over_its_budget_it_points_at_the_scenario(self):
        self.write("t.rules", "game { n: number }\nscenario s {\n for t in 1..50 {\n n += d100\n end turn\n }\n"
                              "return 1\n}")
        message = self.error("odds", "t.rules", "s", "--each-turn", "n", "--budget", "0.001", status=3)
        self.assertShows(message, "t.rules:2:10", "muster sim")

    def setUp(self):
        super().setUp()
        self.write("s.rules", SKIRMISH)

    def test_a_game_that_is_over_keeps_its_last_value(self):
        cases = self.json("odds", "s.rules", "skirmish", "--each-turn", "lost")["cases"]
        self.assertEqual([(case["turn"], case["playing"]) for case in cases], [(1, 1), (2, 1), (3, 0.75)])
        for turn, case in enumerate(cases, 1):
            none, one = Fraction(1, 2 ** turn), Fraction(turn, 2 ** turn)
            wanted = {"0": none, "1": one, "2": 1 - none - one}
            self.assertEqual(chances(case), {lost: chance for lost, chance in wanted.items() if chance})

    def test_it_looks_after_the_checks_that_end_the_turn(self):
        first, second = self.json("odds", "s.rules", "skirmish", "turns=2", "--each-turn", "counted")["cases"]
        self.assertEqual((chances(first), chances(second)), ({"1": 1}, {"2": 1}))

    def test_parts_flags_and_a_scenario_in_a_used_file(self):
        self.write("house.rules", "use s\n")
        last = self.json("odds", "house.rules", "skirmish", "--each-turn", "(gone: lost, whole: lost = 0)")["cases"][-1]
        self.assertEqual((last["parts"]["gone"]["mean"], chances(last["parts"]["whole"])["yes"]),
                         ("11/8", Fraction(1, 8)))
        self.assertShows(self.out("odds", "s.rules", "skirmish", "--each-turn", "lost = 2"), "3 75.0% 50.0% 50.0%")

    def test_simulated(self):
        cases = self.json("sim", "s.rules", "skirmish", "--each-turn", "lost", "--seed", "1")["cases"]
        for case, mean in zip(cases, (1 / 2, 1, 11 / 8), strict=True):
            self.assertAlmostEqual(case["mean_decimal"], mean, delta=5 * math.sqrt(1 / 100000))

    def test_every_turn_of_a_simulation_shows_the_same_games(self):
        # Nothing changes after the first turn, though dice are still thrown.
        self.write("t.rules", "game { n: number, other: number }\nscenario s {\n n = d100\n"
                              " for t in 1..4 {\n other += d6\n end turn\n }\n return other\n}")
        cases = self.json("sim", "t.rules", "s", "--each-turn", "n", "--trials", "50", "--plain")["cases"]
        self.assertEqual([case["outcomes"] for case in cases], [cases[0]["outcomes"]] * 4)

    def test_a_side_called_red_is_not_drawn_in_blue(self):
        def colours(parts):
            self.texts("odds", "s.rules", "skirmish", "--each-turn", parts)
            return [path.get("fill") for path in self.root.iter(SVG + "path") if path.get("fill") != "none"]
        self.assertEqual(colours("(red: lost, blue: 1)"), colours("(blue: lost, red: 1)")[::-1])

    def test_the_picture_has_a_line_and_a_band_for_each_part(self):
        self.assertLessEqual({"Gone", "Left", "At the end of turn"},
                             self.texts("odds", "s.rules", "skirmish", "--each-turn", "(gone: lost, left: 2 - lost)"))
        lines = [path.get("d") for path in self.root.iter(SVG + "path") if path.get("d").count("L") == 2]
        heights = [[float(point.split()[1]) for point in line[1:].split("L")] for line in lines]
        self.assertEqual([sorted(heights[0], reverse=True), sorted(heights[1])], heights)
        self.assertEqual(sum(path.get("fill") != "none" for path in self.root.iter(SVG + "path")), 2)
        self.assertIn("Yes", self.texts("sim", "s.rules", "skirmish", "--each-turn", "lost = 0", "--trials", "99"))

    def test_mistakes(self):
        self.write("t.rules", "scenario quick { return d6 }\nscenario broken {\n end turn\n return 1 / (d2 - 1)\n}\n"
                              "scenario faulty {\n let n = 1 / (d2 - 1)\n end turn\n return n\n}\n")
        for words, message in ((["nerve.rules", "morale"], "not a scenario"),
                               (["t.rules", "quick"], "never ends a turn"),
                               (["s.rules", "skirmish", "turns=1..2"], "one value"),
                               (["t.rules", "faulty"], "t.rules:7:"),
                               (["s.rules", "skirmish", "--given", "yes"], "condition")):
            self.assertIn(message, self.error("odds", *words, "--each-turn", "turn"))
        self.assertShows(self.error("odds", "s.rules", "skirmish", "--each-turn", "lots"), "expression:1:1", "lost")

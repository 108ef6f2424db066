"""The odds of one case and of sweeps, as text, JSON and CSV."""
import csv
import io
import json
import math
import shlex
from fractions import Fraction

from support import NerveTest

CHASE = "check chase { while d6 < 3 { if d2 = 1 { while yes { } } }\n return 1 }\n"


class OneCase(NerveTest):
    def test_json(self):
        answer = self.json("odds", "nerve.rules", "morale", "Night", "quality=Old hands, proven")
        self.assertEqual((answer["format"], answer["check"], answer["type"]), (1, "morale", "scale"))
        case, = answer["cases"]
        self.assertEqual(case["inputs"], {"night": "yes", "quality": "veteran"})
        self.assertEqual([(row["value"], row["label"], row["chance"]) for row in case["outcomes"]],
                         [("steady", "Steady", "7/12"), ("pinned", "Pinned down", "1/4"), ("flees", "Flees", "1/6")])
        self.assertAlmostEqual(case["outcomes"][2]["decimal"], 1 / 6, 9)
        self.assertNotIn("mean", case)

    def test_text(self):
        text = self.out("odds", "nerve.rules", "morale", "in_cover", "night", "lost=0")
        self.assertShows(text, "Morale test", "In cover; Night; Figures lost: 0", "steady 7/12 58.3% █", "Pinned down")

    def test_numbers_have_running_totals_and_a_mean(self):
        self.assertShows(self.out("odds", "2d6"), "at least", "at most", " 2 1/36 2.8% 100.0% 2.8%",
                         " 7 1/6 16.7% 58.3% 58.3%", "12 1/36 2.8% 2.8% 100.0%", "Mean 7\n")
        self.assertAlmostEqual(self.json("odds", "2d6")["cases"][0]["sd_decimal"], math.sqrt(35 / 6), 8)
        self.assertShows(self.out("odds", "d2 + 1000000000000000000"), "Standard deviation 0.5")
        self.assertShows(self.out("odds", "d6 - 5"), "Mean -3/2 (-1.5)")

    def test_a_fraction_has_its_decimal(self):
        self.assertShows(self.out("odds", "chance(d12 < 6)"), "5/12", "about 0.4167")
        self.assertShows(self.out("odds", "nerve.rules", "chance(d12 < lost)", "lost=5..6"), "6 5/12, about 0.4167")

    def test_only_what_is_certain_is_shown_as_certain(self):
        self.assertShows(self.out("odds", "30d6 > 30"), "<0.1%", ">99.9%")

    def test_large_fractions_are_exact(self):
        case, = self.json("odds", "count(d in 400d6 where d = 6)")["cases"]
        self.assertEqual(case["mean"], "200/3")
        for sixes, row in enumerate(case["outcomes"]):
            chance = Fraction(math.comb(400, sixes) * 5 ** (400 - sixes), 6 ** 400)
            self.assertEqual(row["chance"], str(chance))
            self.assertAlmostEqual(row["decimal"] / float(chance), 1, 8)

    def test_many_outcomes_are_grouped_in_text(self):
        text = self.out("odds", "d1000")
        self.assertShows(text, "50 to 99 5.00%", "grouped")
        self.assertLess(text.count("\n"), 50)

    def test_fractions_and_texts_are_in_their_natural_order(self):
        self.assertEqual(list(self.odds("2 / d3")), ["2/3", "1", "2"])
        self.assertEqual(self.json("odds", "2 / d3")["cases"][0]["mean"], "11/9")
        self.assertEqual(list(self.odds('"{d3 + 8} hits"')), ["9 hits", "10 hits", "11 hits"])
        self.write("t.rules", 'chart fate on d3 {\n1 | "Slain"\n2 | "Hurt"\n3 | "Safe"\n}\n')
        self.assertEqual(list(self.odds("t.rules", "fate")), ["Slain", "Hurt", "Safe"])

    def test_given(self):
        self.assertEqual(self.odds("nerve.rules", "morale", "--given", "outcome is not steady"),
                         {"pinned": Fraction(3, 5), "flees": Fraction(2, 5)})
        self.assertShows(self.out("odds", "d6", "--given", "outcome > 4"), "Given that outcome > 4", "5 1/2")
        self.assertIn("outcmoe", self.error("odds", "d6", "--given", "outcmoe > 4"))

    def test_an_expression_sees_the_rules_and_a_unit(self):
        self.assertEqual(self.odds("nerve.rules", "footing + d2", "in_cover"),
                         {"2": Fraction(1, 2), "3": Fraction(1, 2)})
        self.assertEqual(self.odds("nerve.rules", "hits(1) > 0")["yes"], Fraction(1, 2))
        self.assertIn("in_cover", self.error("odds", "nerve.rules", "lost > 1 and in_covr"))

    def test_the_version_of_a_rule_follows_the_kind_or_the_inputs(self):
        self.write("k.rules", "unit Foot { pikes: flag }\nunit Horse { lances: flag }\n"
                              "check power for Foot = if pikes { 2 } else { 1 }\n"
                              "check power for Horse = if lances { 4 } else { 3 }\n")
        for words, power in ((["power"], "1"), (["Horse.power"], "3"), (["power", "lances"], "4")):
            self.assertEqual(self.odds("k.rules", *words), {power: 1})

    def test_what_is_left_over(self):
        case, = self.json("odds", "d6!")["cases"]
        self.assertEqual(sum(Fraction(row["chance"]) for row in case["outcomes"]) + Fraction(case["left_over"]), 1)
        self.assertEqual((case["mean"], case["left_over_is"]), ("21/5", "above"))
        self.assertShows(self.out("odds", "d6!"), "left over", "Mean 21/5", " 1 1/6 16.7% 100.0% 16.7%")
        self.assertIn("(left over)", self.out("odds", "d6!", "--csv"))
        picture = self.out("odds", "d6!", "--svg")
        self.assertEqual(("Exact odds" in picture, "Odds to within" in picture), (False, True))

    def test_what_is_left_over_on_both_sides_makes_nothing_certain(self):
        text = self.out("odds", "d6! - d6!")
        self.assertEqual(("100.0%" in text, "exactly" in text, "likelier" in text), (False, False, True))

    def test_an_infinite_mean_is_not_printed(self):
        self.write("d.rules", "check doubling(from: 1..2 = 1) {\n let pot = from\n while d2 = 1 { pot = pot * 2 }\n"
                              " return pot\n}\n")
        case, = self.json("odds", "d.rules", "doubling")["cases"]
        self.assertFalse({"mean", "mean_decimal", "sd_decimal"} & set(case))
        for more in [], ["--svg"], ["from=all"]:
            self.assertNotRegex(self.out("odds", "d.rules", "doubling", *more), r"Mean \d|  mean")
        self.assertShows(self.out("odds", "d.rules", "doubling", "from=all"), " 1 1 1 1 8 ?")

    def test_what_never_ends(self):
        # Each pass ends it 4 times in 6, and hangs it once in 6.
        self.write("chase.rules", CHASE)
        self.assertEqual(self.json("odds", "chase.rules", "chase")["cases"][0]["never_ends"], "1/5")
        self.assertShows(self.out("odds", "chase.rules", "chase"), "never ends is 1/5")
        self.assertIn("(never ends),1/5,0.2", self.out("odds", "chase.rules", "chase", "--csv"))

    def test_over_budget_names_the_command_to_run_instead(self):
        done = self.muster("odds", "900d6", "--given", "outcome > 9", "--budget", "0.00001", "--json", status=3)
        self.assertEqual(done.stdout, "")
        advice = done.stderr.split("Try: ")[-1].splitlines()[0]
        self.assertEqual(shlex.split(advice), ["muster", "sim", "900d6", "--given", "outcome > 9", "--json"])

    def test_csv_keeps_text_as_text(self):
        self.write("t.rules", 'chart fate on d3 {\n1 | "=1+1"\n2 | "Run 6\\", fast"\n3 | "-1"\n}\n')
        rows = list(csv.reader(io.StringIO(self.out("odds", "t.rules", "fate", "--csv"))))
        self.assertEqual(rows[0], ["outcome", "chance", "decimal"])
        self.assertEqual([row[:2] for row in rows[1:]], [["'=1+1", "1/3"], ['Run 6", fast', "1/3"], ["-1", "1/3"]])


class Sweeps(NerveTest):
    def inputs(self, *words):
        return [" ".join(case["inputs"].values()) for case in self.json("odds", *words)["cases"]]

    def test_the_last_input_changes_fastest(self):
        self.assertEqual(self.inputs("nerve.rules", "morale", "lost=1..2", "night", "quality=raw,veteran"),
                         ["1 yes raw", "1 yes veteran", "2 yes raw", "2 yes veteran"])

    def test_ways_to_write_one(self):
        for word, values in (("quality=ALL", "raw trained veteran"), ("quality=trained..veteran", "trained veteran"),
                             ("night=all", "no yes"), ("lost=0..10:4", "0 4 8"), ("lost=9,1..2", "9 1 2"),
                             ("lost=2-4", "2 3 4"), ("lost=2–3", "2 3"), ("lost=0 to 2", "0 1 2"),
                             ("quality=raw to trained", "raw trained"), ("motto=a,b..c", "a,b..c")):
            self.assertEqual(self.inputs("nerve.rules", "morale", word), values.split())

    def test_a_range_as_three_words(self):
        self.assertEqual(self.inputs("nerve.rules", "morale", "lost=0", "to", "1", "night"), ["0 yes", "1 yes"])

    def test_two_inputs_make_a_grid(self):
        self.assertShows(self.out("odds", "nerve.rules", "beats", "ours=0,9", "theirs=0,9"),
                         "The chance of yes, with theirs across\n ours 0 9\n 0 41.7% -\n 9 100.0% 41.7%\n")
        self.assertShows(self.out("odds", "nerve.rules", "hits", "shots=6,12", "need=4,6"), "shots need 0 1",
                         "The mean, with need across\n shots 4 6\n 6 3 1\n 12 6 2\n")
        self.assertShows(self.out("odds", "nerve.rules", "footing", "lost=0..1", "night=all"),
                         "lost night=no night=yes\n 0 0 -1\n 1 -1 -2\n")
        self.assertEqual(self.out("odds", "nerve.rules", "morale", "lost=0..1", "quality=all").count("across"), 3)

    def test_percentiles_do_not_assume_an_end(self):
        self.write("s.rules", "check stuck(n: 1..3) {\n if d3 < n { while yes { } }\n return d20\n}\n")
        self.assertShows(self.out("odds", "s.rules", "stuck", "n=1,3"),
                         " 1 1 2 10 18 20 - 10.5", " 3 1 ? ? ? 20 66.7% ?")

    def test_fractions(self):
        self.write("f.rules", "check under(share: 0%..100% = 0%) = d100 <= share * 100\n")
        for word in "share=10%..20%", "share=10%-20%":
            self.assertEqual(self.inputs("f.rules", "under", word), ["10%", "15%", "20%"])
        self.assertEqual(self.inputs("f.rules", "under", "share=0%..100%:50%"), ["0%", "50%", "100%"])

    def test_each_case_has_its_own_odds(self):
        for case in self.json("odds", "nerve.rules", "hits", "shots=1..12", "need=all")["cases"]:
            shots, hit = int(case["inputs"]["shots"]), Fraction(7 - int(case["inputs"]["need"]), 6)
            self.assertEqual([Fraction(row["chance"]) for row in case["outcomes"]],
                             [math.comb(shots, k) * hit ** k * (1 - hit) ** (shots - k) for k in range(shots + 1)])
            self.assertEqual(Fraction(case["mean"]), shots * hit)

    def test_text_has_a_row_for_each_case(self):
        self.assertShows(self.out("odds", "nerve.rules", "morale", "lost=0,8"), "lost steady pinned flees",
                         "0 58.3% 25.0% 16.7%", "8 - - 100.0%")
        self.assertShows(self.out("odds", "nerve.rules", "nerve", "quality=all"), "quality gives", "raw -1")
        self.assertShows(self.out("odds", "nerve.rules", "hits", "shots=2,40"), "middle", "40 0 16 20 24 40 20")

    def test_a_wide_table_goes_on_below(self):
        text = self.out("odds", "nerve.rules", "hits", "shots=11..12")
        self.assertEqual(text.count("shots"), 2)
        self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_csv(self):
        self.assertEqual(self.out("odds", "nerve.rules", "hits", "shots=1", "need=4..5", "--csv").splitlines(),
                         ["shots,need,outcome,chance,decimal", "1,4,0,1/2,0.5", "1,4,1,1/2,0.5",
                          "1,5,0,2/3,0.6666666667", "1,5,1,1/3,0.3333333333"])

    def test_mistakes(self):
        self.assertIn("lost=1..5", self.error("odds", "nerve.rules", "morale", "lost=5..1"))
        self.assertIn("11", self.error("odds", "nerve.rules", "morale", "lost=1..11"))
        self.assertIn("step", self.error("odds", "nerve.rules", "morale", "lost=1..5:0"))
        self.assertIn("one value", self.error("roll", "nerve.rules", "morale", "lost=1..5"))

    def test_a_case_that_fails_is_marked_among_the_others(self):
        self.write("s.rules", "check share(n: number) = d2 / n\n")

        def answer(*form):
            done = self.muster("odds", "s.rules", "share", "n=-1..1", *form, status=1)
            self.assertShows(done.stderr, "divide by zero", "n=0")
            return done.stdout

        self.assertShows(answer(), "-1 50.0% 50.0% - - -1.5 0.5", "\n 0 fails\n", "n=0 fails: ")
        cases = json.loads(answer("--json"))["cases"]
        self.assertEqual([(len(case["outcomes"]), "failure" in case) for case in cases],
                         [(2, False), (0, True), (2, False)])
        self.assertIn("0,(fails),,\n", answer("--csv"))
        self.assertIn("This case fails", answer("--svg"))
        self.assertIn("fails", self.muster("sim", "s.rules", "share", "n=0..1", status=1).stdout)

    def test_if_every_case_fails_there_is_one_error_and_no_answer(self):
        self.write("s.rules", "check share(n: number) = d6 / (n - n)\n")
        done = self.muster("odds", "s.rules", "share", "n=1..5", status=1)
        self.assertEqual((done.stdout, done.stderr.count("error")), ("", 1))
        self.assertIn("no range", self.error("odds", "s.rules", "share", "n=all"))

    def test_the_largest_sweep_and_one_too_large(self):
        self.write("s.rules", "check more(a, b: number) = a > b\n")
        self.assertEqual(self.out("odds", "s.rules", "more", "a=1..1000", "b=1..100", "--csv").count("\n"), 100001)
        self.assertIn("100001 cases", self.error("odds", "s.rules", "more", "a=0..100000", "b=1"))
        self.assertIn("1000000000000 cases", self.error("odds", "s.rules", "more", "a=1..1000000", "b=1..1000000"))

    def test_long_work_shows_progress_and_stops_at_ctrl_c(self):
        self.write("s.rules", "check odd(n: number) = remainder((n)d6, 2) = 1\n")
        terminal = self.terminal("odds", "s.rules", "odd", "n=500..50000", "--budget", "1000")
        terminal.expect("Ctrl-C stops")
        terminal.interrupt()
        self.assertEqual(terminal.finish(), 130)
        self.assertNotIn("50.0%", terminal.text)

    def test_a_sweep_has_a_budget_in_all(self):
        self.write("s.rules", "check odd(n: number) = remainder((n)d6, 2) = 1\n")
        self.assertIn("muster sim s.rules odd n=1..50000",
                      self.error("odds", "s.rules", "odd", "n=1..50000", "--budget", "0.01", status=3))


class Bounds(NerveTest):
    FIGHT = ("check wins(ours: 0..99 = 14, theirs: 0..99 = 13) {\n while ours > 0 and theirs > 0 {\n"
             "  let hits = count(d in (ours)d6 where d = 6)\n"
             "  ours -= min(ours, count(d in (theirs)d6 where d = 6))\n  theirs -= min(theirs, hits)\n }\n"
             " return ours > 0\n}\n")

    def ask(self, *more):
        self.write("f.rules", self.FIGHT)
        return self.out("odds", "f.rules", "wins", *more)

    def test_they_hold_the_exact_chance_and_show_no_fraction(self):
        exact = {row["value"]: Fraction(row["chance"])
                 for row in json.loads(self.ask("--exact", "--json"))["cases"][0]["outcomes"]}
        case, = json.loads(self.ask("--within", "1e-9", "--json"))["cases"]
        self.assertTrue(0 < case["within"] <= 1e-9)
        for row in case["outcomes"] + list(csv.DictReader(io.StringIO(self.ask("--within", "1e-9", "--csv"))))[:2]:
            low, middle, high = (Fraction(row[key]) for key in ("low", "decimal", "high"))
            self.assertTrue(low <= exact[row.get("value", row.get("outcome"))] <= high <= low + Fraction(1e-9))
            self.assertTrue(low <= middle <= high and not row.get("chance"))

    def test_text_and_pictures_never_call_them_exact(self):
        for sweep in [], ["ours=14,15"], ["ours=14,15", "theirs=13,14"]:
            self.assertIn("bounds, not exact", self.ask("--within", "0.01%", *sweep))
            self.assertIn("Odds to within", self.ask("--within", "1e-9", "--svg", *sweep))

    def test_mistakes(self):
        for more in ["0"], ["1e-13"], ["1"], ["tight"], ["1e-6", "--exact"]:
            self.assertIn("--within", self.error("odds", "d6", "--within", *more, status=2))


class Watching(NerveTest):
    def test_it_answers_again_after_each_save(self):
        self.write("house.rules", "use nerve\n")
        terminal = self.terminal("odds", "house.rules", "morale", "--watch")
        terminal.expect("7/12")
        terminal.expect("Watching")
        self.write("house.rules", "use nerve\namend morale { 5-7 | pined }\n")
        terminal.expect("pined")
        terminal.expect("Watching")
        self.write("saved", "use nerve\namend morale { 5-7 | pinned }\n")
        (self.folder / "saved").replace(self.folder / "house.rules")
        terminal.expect("5/12")
        terminal.expect("Watching")
        self.write("nerve.rules", self.read("nerve.rules").replace("Morale test", "Courage"))
        terminal.expect("Courage")
        terminal.expect("Watching")
        terminal.interrupt()
        self.assertEqual(terminal.finish(), 0)

    def test_it_needs_a_file(self):
        self.assertIn("--source", self.error("odds", "stand_count", "morale", "--watch", status=2))
        self.assertIn("absent.rules", self.error("odds", "absent.rules", "morale", "--watch"))

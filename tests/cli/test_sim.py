"""muster sim."""
import math
import re

from support import NerveTest, ROOT

FIGHTS = ROOT / "tests" / "bench" / "fights.rules"


def counts(case):
    return {row["value"]: row["count"] for row in case["outcomes"]}


class Sim(NerveTest):
    def cases(self, *words):
        return self.json("sim", *words, "--seed", "1")["cases"]

    def assertNear(self, case, value, chance):
        trials = case["trials"]
        self.assertLess(abs(counts(case)[value] - trials * chance), 5 * math.sqrt(trials * chance * (1 - chance)))

    def test_a_check_with_its_inputs(self):
        case, = self.cases("nerve.rules", "morale", "in_cover")
        self.assertEqual(case["trials"], 100000)
        self.assertNear(case, "flees", 3 / 36)
        for row in case["outcomes"]:
            self.assertLess(row["low"], row["decimal"])
            self.assertLess(row["decimal"], row["high"])

    def test_a_mean_has_its_interval(self):
        case, = self.cases("d6")
        margin = 1.96 * math.sqrt(35 / 12 / 100000)
        self.assertAlmostEqual(case["sd_decimal"], math.sqrt(35 / 12), 1)
        self.assertAlmostEqual(case["mean_high"] - case["mean_decimal"], margin, 3)
        self.assertAlmostEqual(case["mean_decimal"] - case["mean_low"], margin, 3)
        self.assertShows(self.out("sim", "d6"), "and 95% sure to be from 3.", "Standard deviation about 1.")
        for words in ["d6", "--trials", "5"], ["min(d6, 1)"]:
            self.assertNotIn("mean_low", self.cases(*words)[0])

    def test_what_never_came_up_is_not_called_impossible(self):
        # Wilson's lower end for 100 in 100 is 100 / (100 + 1.96²).
        self.assertShows(self.out("sim", "d1000000000 > 1", "--trials", "100", "--seed", "1"), "96.30% to 100.00%")
        text = self.out("sim", "nerve.rules", "morale", "lost=0,8", "--trials", "100", "--seed", "1")
        self.assertShows(text, "8 unseen unseen 100.0%")

    def test_every_trial_is_counted(self):
        for trials in 1, 2, 17, 513, 70001:
            case, = self.cases(FIGHTS, "attrition", "--trials", str(trials), "--threads", "4")
            self.assertEqual(sum(counts(case).values()), trials)

    def test_threads_do_not_change_the_counts_and_a_seed_does(self):
        for question in ["firefight", "ours=60", "theirs=55"], ["volley", "attacks=9"], ["attrition", "--plain"]:
            first, *others = [self.cases(FIGHTS, *question, "--threads", threads) for threads in ("1", "2", "7")]
            self.assertEqual(others, [first, first])
            self.assertNotEqual(self.json("sim", FIGHTS, *question, "--seed", "2")["cases"], first)

    def test_a_case_of_a_sweep_is_that_case_alone(self):
        swept = self.cases("nerve.rules", "morale", "lost=0..2", "--trials", "2000")
        self.assertEqual(swept[1:2], self.cases("nerve.rules", "morale", "lost=1", "--trials", "2000"))

    def test_given(self):
        case, = self.cases("d6", "--given", "outcome > 4")
        self.assertEqual(set(counts(case)), {"5", "6"})
        self.assertAlmostEqual(case["trials"], 100000 / 3, delta=800)
        self.assertShows(self.error("sim", "d6", "--given", "outcome > 6"), "held in none of the 100000 trials")

    def test_the_same_fault_is_shown_on_any_threads(self):
        self.write("rare.rules", "check small(n: 1..99000) = n\ncheck rare = small(d100000) > 0\n")
        said = {self.error("sim", "rare.rules", "rare", "--seed", "3", "--threads", n) for n in ("1", "2", "8")}
        self.assertEqual(len(said), 1)
        self.assertShows(said.pop(), '"n" can be from 1 to 99000')

    def test_too_many_outcomes(self):
        self.assertShows(self.error("sim", "d1000000000", "--trials", "1100000"), "too many different outcomes")

    def test_bad_options(self):
        for option in ["--trials", "0"], ["--trials", "many"], ["--threads", "0"], ["--threads", "257"]:
            self.assertShows(self.error("sim", "d6", *option, status=2), option[0])

    def test_ctrl_c_shows_what_has_finished(self):
        terminal = self.terminal("sim", "2d6", "--trials", "1000000000000", "--threads", "2")
        terminal.expect("Simulating")
        terminal.interrupt()
        self.assertEqual(terminal.finish(), 0)
        self.assertRegex(terminal.text, re.compile(r"stopped early: [\d,]+ trials"))

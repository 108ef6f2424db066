"""How --best and --worst are asked for, and how their answer is shown."""
from support import MusterTest

RULES = """choice again "Throw again?" (score: 1..6)
choice spoils "Make them throw again?" (score: 1..6)
choice idle "Never asked?"
choice doubles "Double it?"
check throw(bonus: 0..1 = 0) {
  let score = d6
  if again(score) { return d6 + bonus }
  return score
}
check contest {
  let score = throw
  if spoils(score) { return d6 }
  return score
}
check greedy = if doubles { 2 * d2 } else { d2 }
check word = if again(d6) { "a" } else { "b" }
check both = (word: word, score: throw)
choice bids "How much?" (seen: 1..99) among 1..99
check auction {
  let seen = d99
  return bids(seen) = seen
}
"""


class Strategy(MusterTest):
    def setUp(self):
        super().setUp()
        self.write("c.rules", RULES)

    def case(self, *words):
        return self.json("odds", "c.rules", *words)["cases"][0]

    def test_json(self):
        # Throwing again is worth 3.5, so 1 to 3 become that: (3 x 3.5 + 4 + 5 + 6) / 6.
        case = self.case("throw", "--best", "again")
        table, = case["strategy"]
        self.assertEqual((case["mean"], table["choice"], table["aim"], table["headings"]),
                         ("17/4", "again", "best", ["score"]))
        self.assertEqual([(row["answer"], row["usual"]) for row in table["rows"]], [("yes", False), ("no", True)])
        self.assertEqual(self.case("throw", "--worst", "Again")["mean"], "11/4")

    def test_two_sides(self):
        # The opponent turns 4 or more into 3.5. So 1 to 3 are thrown again, for (1 + 2 + 3 + 3 x 3.5) / 6 = 2.75, if
        # that is more: (2 x 2.75 + 3 + 3 x 3.5) / 6.
        case = self.case("contest", "--best", "again", "--worst", "spoils")
        self.assertEqual((case["mean"], [table["aim"] for table in case["strategy"]]), ("19/6", ["best", "worst"]))

    def test_text(self):
        self.assertShows(self.out("odds", "c.rules", "throw", "--best", "again, idle"), "again chosen for the best",
                         "Mean 17/4", "Throw again? (again)\n score answer\n", " yes\n", " no, as usual\n",
                         "never comes up")
        self.assertShows(self.out("odds", "c.rules", "greedy", "--best", "doubles"), "Always answer yes.")
        self.assertShows(self.out("odds", "c.rules", "auction", "--best", "bids"), "and 39 more rows")
        self.assertShows(self.out("odds", "c.rules", "throw", "--best", "again", "--svg"), "chosen for the best")

    def test_each_case_of_a_sweep_has_its_own(self):
        words = "odds", "c.rules", "throw", "bonus=all", "--best", "again"
        self.assertEqual([case["mean"] for case in self.json(*words)["cases"]], ["17/4", "29/6"])
        self.assertIn("ask about one case", self.out(*words))

    def test_a_bounded_mean_is_never_shown_as_exact(self):
        case = self.case("throw", "--best", "again", "--within", "1e-9")
        self.assertTrue(case["mean_low"] <= 17 / 4 <= case["mean_high"] <= case["mean_low"] + 1e-6)
        self.assertNotIn("mean", case)
        self.assertIn("certainly from", self.out("odds", "c.rules", "throw", "--best", "again", "--within", "1e-9"))

    def test_mistakes(self):
        for words, message in ((["throw", "--best", "agian"], "Try: again"),
                               (["throw", "--best", "throw"], "one of again"),
                               (["throw", "--best", "again", "--worst", "again"], "both"),
                               (["word", "--best", "again"], "neither yes or no nor a number"),
                               (["both", "--best", "again"], "as in both.score"),
                               (["throw", "--best", "again", "--given", "outcome > 1"], "condition")):
            self.assertIn(message, self.error("odds", "c.rules", *words))
        self.write("endless.rules", "choice more(n: number)\n"
                   "check held {\nlet n = 0\nwhile more(n) { n = if d6 = 1 { 0 } else { n + 1 } }\nreturn n\n}")
        refused = self.muster("odds", "endless.rules", "held", "--best", "more", "--budget", "0.01", status=3)
        self.assertShows(refused.stderr, '"n" varies most', "If it has no limit, give it one")
        self.assertIn("no choices", self.error("odds", "d6", "--best", "again"))

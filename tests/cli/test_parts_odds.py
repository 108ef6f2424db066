"""Odds and simulations of an answer with several parts."""
from fractions import Fraction
from xml.etree import ElementTree

from support import MusterTest

SVG = "{http://www.w3.org/2000/svg}"
RULES = """check volley(shots: 1..40 = 2) {
  let r = (shots)d6
  return (hits: count(d in r where d >= 5), pins: count(d in r where d >= 3))
}
check mixed {
  let r = d4
  return (word: if r > 2 { "zulu" } else { "alpha" }, odd: r = 1 or r = 3, share: 1 / r)
}
"""


def chances(case):
    return {row["value"]: Fraction(row["chance"]) for row in case["outcomes"]}


class Parts(MusterTest):
    def setUp(self):
        super().setUp()
        self.write("p.rules", RULES)

    def test_json_has_the_whole_and_each_part(self):
        answer = self.json("odds", "p.rules", "volley", "shots=1")
        case, = answer["cases"]
        third = Fraction(1, 3)
        self.assertEqual(answer["type"], "parts")
        self.assertEqual(list(chances(case).items()),
                         [("hits=0 pins=0", third), ("hits=0 pins=1", third), ("hits=1 pins=1", third)])
        self.assertEqual(chances(case["parts"]["pins"]), {"0": third, "1": 2 * third})
        self.assertEqual((case["parts"]["hits"]["mean"], "mean" in case), ("1/3", False))

    def test_text_has_each_part_and_a_grid(self):
        self.assertShows(self.out("odds", "p.rules", "volley"), "Hits\n", "Mean 2/3", "Pins\n", "Mean 4/3",
                         "with pins across", "0 11.1% 22.2% 11.1%", "2 - - 11.1%")

    def test_a_large_grid_is_grouped(self):
        text = self.out("odds", "p.rules", "volley", "shots=40")
        self.assertRegex(text[text.index("across"):], r"\d+ to \d+")

    def test_parts_of_other_types_are_each_in_their_natural_order(self):
        case, = self.json("odds", "p.rules", "mixed")["cases"]
        self.assertEqual([row["value"] for row in case["outcomes"]][:2],
                         ["word=zulu odd=no share=1/4", "word=zulu odd=yes share=1/3"])
        self.assertEqual(list(chances(case["parts"]["share"])), ["1/4", "1/3", "1/2", "1"])
        self.assertShows(self.out("odds", "p.rules", "mixed"), "Together", "word=alpha odd=yes share=1 1/4")

    def test_given_a_part(self):
        case, = self.json("odds", "p.rules", "volley", "shots=1", "--given", "outcome.pins > 0")["cases"]
        self.assertEqual(case["parts"]["hits"]["mean"], "1/2")

    def test_csv_has_rows_for_the_whole_and_for_each_part(self):
        rows = self.out("odds", "p.rules", "volley", "shots=1", "--csv").splitlines()
        self.assertEqual(rows[0], "shots,part,outcome,chance,decimal")
        self.assertLessEqual({"1,,hits=0 pins=1,1/3,0.3333333333", "1,hits,0,2/3,0.6666666667"}, set(rows))

    def test_a_sweep(self):
        cases = self.json("odds", "p.rules", "volley", "shots=3,6")["cases"]
        self.assertEqual([case["parts"]["pins"]["mean"] for case in cases], ["2", "4"])
        self.assertShows(self.out("odds", "p.rules", "volley", "shots=1,2"), "Pins\n", "1 33.3% 66.7% - 0.67")

    def test_a_simulated_part_counts_every_trial_that_has_its_value(self):
        case, = self.json("sim", "p.rules", "volley", "--trials", "900")["cases"]
        for row in case["parts"]["pins"]["outcomes"]:
            self.assertEqual(row["count"], sum(whole["count"] for whole in case["outcomes"]
                                               if whole["value"].endswith("pins=" + row["value"])))

    def test_pictures_are_one_below_another(self):
        for words, titles in ((["volley"], ["Volley", "Hits", "Pins"]), (["volley", "shots=1..3"], ["Hits", "Pins"]),
                              (["mixed"], ["Word", "Odd", "Share"])):
            root = ElementTree.fromstring(self.out("odds", "p.rules", *words, "--svg"))
            inner = list(root.iter(SVG + "svg"))[1:]
            self.assertEqual([picture.findtext(SVG + "title") for picture in inner], titles)
            self.assertLessEqual(sum(float(picture.get("height")) for picture in inner), float(root.get("height")))

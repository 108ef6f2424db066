"""Odds as SVG."""
from xml.etree import ElementTree

from support import NerveTest

SVG = "{http://www.w3.org/2000/svg}"


class Pictures(NerveTest):
    def picture(self, *words):
        root = ElementTree.fromstring(self.out("odds", *words, "--svg"))
        self.assertLessEqual({element.tag.removeprefix(SVG) for element in root.iter()},
                             {"svg", "title", "desc", "defs", "pattern", "path", "rect", "line", "text"})
        for box in root.findall(SVG + "rect"):
            for start, size in (("x", "width"), ("y", "height")):
                self.assertGreaterEqual(min(float(box.get(start)), float(box.get(size))), 0)
                self.assertLessEqual(float(box.get(start)) + float(box.get(size)), float(root.get(size)) + 1)
        self.texts = [text.text for text in root.iter(SVG + "text")]
        return [(box.findtext(SVG + "title"), box) for box in root.findall(SVG + "rect") if len(box)]

    def test_bars_are_in_proportion(self):
        bars = dict(self.picture("nerve.rules", "morale", "lost=0"))
        self.assertAlmostEqual(float(bars["Pinned down: 25.00%"].get("width")) /
                               float(bars["Flees: 16.67%"].get("width")), 1.5, 2)
        self.assertLessEqual({"Morale test", "Exact odds. Figures lost: 0", "Chance", "Outcome"}, set(self.texts))

    def test_numbers_are_columns_with_gaps_kept(self):
        bars = dict(self.picture("2d6"))
        self.assertAlmostEqual(float(bars["7: 16.67%"].get("height")) / float(bars["2: 2.78%"].get("height")), 6, 2)
        places = [float(box.get("x")) for _, box in self.picture("d66")]
        self.assertAlmostEqual((places[6] - places[5]) / (places[1] - places[0]), 5, 1)
        places = [float(box.get("x")) for _, box in self.picture("d6!")]
        self.assertAlmostEqual((places[5] - places[4]) / (places[1] - places[0]), 2, 1)

    def test_many_numbers_are_grouped(self):
        self.assertLess(len(self.picture("d100000")), 130)
        self.assertLess(len(self.picture("300d6")), 130)

    def test_a_column_that_gathers_a_tail_is_explained(self):
        for dice, gathered in (("100d6", True), ("d6!", True), ("3d6", False)):
            self.picture(dice)
            self.assertEqual(any("rarest gathered" in text for text in self.texts if text), gathered, dice)

    def test_one_swept_input_makes_stacks_of_equal_length(self):
        lengths = {}
        for _, box in self.picture("nerve.rules", "morale", "quality=all"):
            lengths[box.get("y")] = lengths.get(box.get("y"), 0) + float(box.get("width"))
        self.assertEqual(len(lengths), 3)
        self.assertAlmostEqual(min(lengths.values()), max(lengths.values()), 1)
        self.assertLessEqual({"Quality", "Raw", "Pinned down", "58%"}, set(self.texts))

    def test_stacks_of_numbers_and_of_three_inputs(self):
        self.assertLessEqual(len({box.get("fill") for _, box in self.picture("nerve.rules", "hits", "shots=all")}), 11)
        self.picture("nerve.rules", "morale", "quality=all", "night=all", "in_cover=all")
        self.assertIn("Raw, No, Yes", self.texts)

    def test_two_make_a_heat_map(self):
        cells = self.picture("nerve.rules", "beats", "ours=0,9", "theirs=0,9")
        self.assertEqual([tip for tip, _ in cells], ["41.7%", "0.0%", "100.0%", "41.7%"])
        self.assertEqual(sorted(cells, key=lambda cell: cell[1].get("fill"))[0][0], "100.0%")
        self.assertLessEqual({"Ours", "Theirs", "Yes"}, set(self.texts))
        self.assertEqual(len(self.picture("nerve.rules", "morale", "lost=0..3", "quality=all")), 4 * 3 * 3)
        self.assertEqual([tip for tip, _ in self.picture("nerve.rules", "hits", "shots=6,12", "need=4,6")],
                         ["3", "1", "6", "2"])

    def test_labels_stay_text(self):
        self.write("x.rules", 'scale S { a "<script>&\\"", b "' + "é" * 200 + '" }\n'
                              'check c "</title><b>" (n, m: 1..2 = 1) = if d2 = n { a } else { b }\n')
        for inputs in ([], ["n=all"], ["n=all", "m=all"]):
            self.picture("x.rules", "c", *inputs)
            self.assertLessEqual({"</title><b>", '<script>&"'}, set(self.texts))
            self.assertTrue(any(text.endswith("é…") for text in self.texts))

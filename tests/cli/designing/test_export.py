"""muster export: what comes out is read back with the same odds."""
import json

from support import MusterTest

ROWS = '{\n %s or less | "Low <b>6\\"</b>"\n otherwise | "High"\n}'


class Export(MusterTest):
    def exported(self, rules, *inputs):
        done = self.muster("export", self.write("a.rules", rules), "t", *inputs, "--foundry")
        self.write("b.rules", self.out("import", self.write("t.json", done.stdout)))
        back = self.json("show", "b.rules")["checks"][0]["name"]
        self.assertEqual(self.odds("b.rules", back), self.odds("a.rules", "t", *inputs))
        return json.loads(done.stdout), done.stderr

    def ranges(self, table):
        return [result["range"] for result in table["results"]]

    def test_a_chart_keeps_its_dice(self):
        for dice, edge, formula, ranges in (("2d6", 6, "2d6", [[2, 6], [7, 12]]),
                                            ("d66", 26, "1d6 * 10 + 1d6", [[11, 26], [31, 66]]),
                                            ("4d6kh3 - 1", 9, "4d6kh3 - 1", [[2, 9], [10, 17]]),
                                            ("7 - 2 * 2d4kl1", 1, "0 - 2d4kl1 * 2 + 7", [[-1, 1], [3, 5]])):
            with self.subTest(dice):
                table, said = self.exported(f"chart t on {dice} " + ROWS % edge)
                self.assertEqual((table["formula"], self.ranges(table), said), (formula, ranges, ""))

    def test_inputs_move_the_rows(self):
        table, _ = self.exported('chart t(bonus: 0..3 = 0) on 2d6 + bonus {\n natural 2 | "Doom"\n'
                                 ' 8 or less | "Low"\n 9+ | "High"\n}', "bonus=2")
        self.assertEqual((table["name"], self.ranges(table)), ("T (bonus=2)", [[2, 2], [3, 6], [7, 12]]))

    def test_anything_else_gets_one_die(self):
        for rules, formula in (('chart t on d2 {\n 1 | d3\n 2 | 9\n}', "1d6"), ("check t = 2d6 + 0", "1d36")):
            table, said = self.exported(rules)
            self.assertEqual(table["formula"], formula)
            self.assertIn("same chance", said)

    def test_it_has_the_keys_of_version_13(self):
        table, _ = self.exported("chart t on d6 " + ROWS % 2)
        self.assertEqual(set(table), {"name", "img", "description", "results", "formula", "replacement", "displayRoll",
                                      "folder", "ownership", "flags", "_stats"})
        for result in table["results"]:
            self.assertEqual(set(result), {"type", "name", "description", "range", "weight", "drawn", "img", "_id",
                                           "flags", "_stats"})
            self.assertRegex(result["_id"], "^[a-zA-Z0-9]{16}$")

    def test_mistakes(self):
        self.write("a.rules", "check t(n: 1..2 = 1) = d6! + n\ncheck many = 20d6")
        self.assertShows(self.error("export", "a.rules", "t", "--foundry"), "no end")
        self.assertShows(self.error("export", "a.rules", "many", "--foundry"), "too many faces")
        self.assertShows(self.error("export", "a.rules", "t", "n=all", "--foundry"), "one set of inputs")
        self.assertShows(self.error("export", "a.rules", "t", status=2), "--foundry")

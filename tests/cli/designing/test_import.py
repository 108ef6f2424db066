"""muster import: the odds of what comes out are those of the table that went in."""
import json
from fractions import Fraction as F

from support import MusterTest

MORALE = "2d6,Result\n2-4,Rout\n5-6,Fall back\n7-12,Hold\n"
MORALE_ODDS = {"Rout": F(6, 36), "Fall back": F(9, 36), "Hold": F(21, 36)}


def foundry(*results, **fields):
    return json.dumps({"name": "T", "formula": "1d6", **fields,
                       "results": [{"range": [low, high], **rest} for low, high, rest in results]})


class ImportTest(MusterTest):
    def imported(self, content, *words, name="t.csv"):
        """Imports the table as t.rules, which must pass `check` in silence. Gives the warnings."""
        done = self.muster("import", self.write(name, content), *words)
        self.write("t.rules", done.stdout)
        self.assertEqual(self.json("check", "t.rules")["problems"], [])
        self.muster("fmt", "--check", "t.rules")
        return done.stderr

    def gives(self, content, odds, *words, name="t.csv", warning=None):
        said = self.imported(content, *words, name=name)
        self.assertEqual(self.odds("t.rules", "t"), odds)
        if warning:
            self.assertShows(said, warning)
        else:
            self.assertEqual(said, "")

    def refuses(self, content, *pieces, words=(), name="t.csv"):
        done = self.muster("import", self.write(name, content), *words, status=1)
        self.assertEqual(done.stdout, "")
        self.assertShows(done.stderr, *pieces)


class Spreadsheets(ImportTest):
    def test_as_people_save_them(self):
        for saved in (MORALE, MORALE.replace(",", ";"), MORALE.replace(",", "\t").encode("utf-16"),
                      "\ufeff" + MORALE.replace("\n", "\r\n"), MORALE.replace("-", "–").encode("cp1252"),
                      "```csv\n" + MORALE + "```",
                      "sep=;\n" + MORALE.replace(",", ";"), "Morale,\n,\n" + MORALE + ",\n",
                      "".join(f",{line},,\n" for line in MORALE.splitlines()),
                      "".join(f"{line},{line.split(',')[0]}\n" for line in MORALE.splitlines()),
                      "Result,2d6\nRout,2-4\nFall back,5-6\nHold,7-12", MORALE.replace("7-12", "2d6,Result\n7-12"),
                      "Morale (2W6)\n2-4,Rout\n5-6,Fall back\n7-12,Hold"):
            with self.subTest(saved):
                self.gives(saved, MORALE_ODDS)

    def test_the_ways_of_writing_a_key(self):
        for keys in (("≤4", "5 to 6", "7+"), ("4 or less", '"5,6"', "7 or more"), ("<5", "5 or 6", ">6"),
                     ("'2-4", '"=""5-6"""', "07 – 12"), ("4-", "5..6", "≥ 7"), ("up to 4", "+5 - +6", "over 6")):
            with self.subTest(keys):
                self.gives("2d6,Result\n{},Rout\n{},Fall back\n{},Hold".format(*keys), MORALE_ODDS)

    def test_negative_keys_and_numbers_as_answers(self):
        self.gives("d6-4,Shift\n-3 - -1,−1\n0,0\n+1 - +2,+2", {"-1": F(1, 2), "0": F(1, 6), "2": F(1, 3)})

    def test_zeros_are_the_top_face(self):
        self.gives("d%,R\n01–95,A\n96-00,B", {"A": F(95, 100), "B": F(5, 100)})
        self.gives("D100,R\n01-99,A\n00,B", {"A": F(99, 100), "B": F(1, 100)})
        self.gives("d10,R\n1-9,A\n0,B", {"A": F(9, 10), "B": F(1, 10)})

    def test_two_columns_of_bounds(self):
        self.gives("Min,Max,R\n2,4,Rout\n5,6,Fall back\n7,12,Hold", MORALE_ODDS, "--dice", "2d6")
        self.gives("2,4,Rout\n5,6,Fall back\n7,12,Hold", MORALE_ODDS, "--dice", "2d6")

    def test_blocks_side_by_side(self):
        self.gives("2d6,R,2d6,R\n2-4,Rout,7-12,Hold\n5-6,Fall back,,", MORALE_ODDS)

    def test_rolls_along_the_top(self):
        sideways = "Morale\n\n2d6,2-4,5-6,7+\nResult,Rout,Fall back,Hold"
        self.gives(sideways, MORALE_ODDS)
        self.gives("| d6 | 1-2 | 3-6 |\n|-|-|-|\n| Hits | 0 | 1 |", {"0": F(1, 3), "1": F(2, 3)}, name="t.md")
        self.refuses(sideways.replace("5-6", "06-May"), "cell C3")

    def test_columns_that_spoil_the_pattern_are_mentioned(self):
        self.gives(MORALE.replace(",", ",,").replace(",,Result", ",Notes,Result"), MORALE_ODDS,
                   warning='"Notes" is blank')
        self.assertIn("read as names", self.imported("d6,1:1,2:1,Notes\n1-6,A,B,C"))

    def test_a_note_below_is_kept_and_mentioned(self):
        self.gives(MORALE + "Elite troops add 1", MORALE_ODDS, warning="kept as a comment")
        self.assertIn("# Elite troops add 1", self.read("t.rules"))

    def test_a_combat_results_table(self):
        for heading, warns in (("1-2,1-1,3-2", True), ("1:2,1 to 1,1.5:1+", False)):
            said = self.imported(f"d6,{heading},d6\n1-2,AE,EX,D2,1-2\n3-6,AR,1KIA,DE,3-6")
            self.assertEqual("read as odds" in said, warns)
            self.assertEqual(self.odds("t.rules", "t", "odds=7/5"), {"EX": F(1, 3), "1KIA": F(2, 3)})
            self.assertEqual(self.odds("t.rules", "t", "odds=3/2"), {"D2": F(1, 3), "DE": F(2, 3)})
        self.imported("d6,2:1,1:1\n1-6,A,B")
        self.assertEqual(self.odds("t.rules", "t", "odds=2"), {"A": 1})

    def test_columns_of_ranges(self):
        self.assertIn("read as ranges", self.imported("d6,1-2,3-4\n1-6,A,B"))
        self.imported("d6,1,2-3,4+\n1-3,0,1,2\n4-6,1,2,3")
        self.assertEqual(self.odds("t.rules", "t", "column=9"), {"2": F(1, 2), "3": F(1, 2)})

    def test_columns_with_names(self):
        self.assertIn("cell C3", self.imported("d6,Green troops,No,No\n1-2,A,B,B\n3-6,D,,A"))
        self.assertEqual(self.odds("t.rules", "t"), {"A": F(1, 3), "D": F(2, 3)})
        self.assertEqual(self.odds("t.rules", "t", "column=column_no"), {"B": F(1, 3), "-": F(2, 3)})


class Dice(ImportTest):
    def test_inferring_them_is_never_silent(self):
        self.gives(MORALE.replace("2d6", "Roll"), MORALE_ODDS, warning="2d6 is inferred")
        self.gives("11-26,A\n31-66,B", {"A": F(1, 3), "B": F(2, 3)}, warning="d66 is inferred")

    def test_the_option_wins(self):
        self.gives(MORALE, {"Rout": F(3, 11), "Fall back": F(2, 11), "Hold": F(6, 11)}, "--dice", "d11+1")

    def test_they_are_asked_for(self):
        self.refuses("4 or less,A\n5+,B", "cannot be inferred", "--dice")
        self.refuses("1-3,A\n4-7,B", "from 1 to 7", "--dice")
        self.refuses(MORALE, "cannot be read whole", words=("--dice", "2d6 { } check x = 1"))

    def test_rows_out_of_reach_bring_a_modifier(self):
        self.gives("d6,R\n0 or less,A\n1-7,B\n8+,C", {"B": 1}, warning='"modifier" from -1 to 2')
        self.assertEqual(self.odds("t.rules", "t", "modifier=2"), {"B": F(5, 6), "C": F(1, 6)})


class Faults(ImportTest):
    def test_a_date_is_named_and_refused(self):
        for date in ("06-May", "May-06", "5/6/2026", "2026-05-06", "05. Jun", "46148"):
            self.refuses(MORALE.replace("5-6", date), "cell A3", date, "date", "5 to 6")
        self.refuses(MORALE.replace("2-4", "04-Feb"), "cell A2")
        self.refuses("d6,02-Jan,2:01\n1-6,A,B", "cell B1", "cell C1", "3 to 2")

    def test_each_fault_names_its_cell(self):
        self.refuses(MORALE.replace("5-6", "5-7"), '"7-12" in cell A4 overlaps "5-7" in cell A3', "roll of 7")
        self.refuses(MORALE.replace("5-6", "5"), "roll of 6", "cell A4")
        self.refuses(MORALE.replace("7-12", "7-11"), "roll of 12")
        self.refuses(MORALE.replace("5-6", "6-5"), "cell A3", "backwards")
        self.refuses(MORALE.replace("2-4", "2-4x"), "cell A2", "not a roll")
        self.refuses("Roll,R\none,A\n2-12,B", "cell A2", "not a roll")
        self.refuses(MORALE.replace("5-6", ""), "cell A3 is blank")
        self.refuses(MORALE.replace("Fall back", ""), "cell B3 has no result")
        self.refuses(MORALE.replace("Fall back", "Fall back, facing"), "cell C3", "in quotes")
        self.refuses(MORALE.replace("Fall", '"Fall'), "cell B3", "never closed")
        self.refuses("d6,1:1,3:1,2:1\n1-6,A,B,C", "cell D1", "out of order")
        self.refuses("1-6,A,B", "no heading")

    def test_limits(self):
        table = "|d2|R|\n|-|-|\n|1-2|A|\n\n"
        self.assertEqual(self.out("import", "-", stdin=table * 1000).count("\nchart "), 1000)
        self.refuses(table * 1001, "at most 1000")
        self.out("import", "-", stdin="d2" + ",R" * 999 + "\n1-2" + ",A" * 999)
        self.refuses("d2" + ",R" * 1000 + "\n1-2" + ",A" * 1000, "too large")

    def test_what_is_no_chart(self):
        self.refuses("", "empty")
        self.refuses("name,kind\nAlpha,Squad", "no column here holds the rolls")
        self.refuses(b"PK\x03\x04\0", "workbook", "CSV")

    def test_text_never_becomes_code(self):
        words = 'Run {2d6}" \\ ” } # | check x = 1'
        cell = words.replace('"', '""')
        self.gives(f'"Title""\n}} check y = 1",\nd6,R\n1-6,"{cell}\x1b\nnow"', {words + " now": 1})
        self.assertEqual([check["name"] for check in self.json("show", "t.rules")["checks"]], ["t"])

    def test_commas_in_the_rolls_do_not_make_it_a_comma_file(self):
        for between in ";\t":
            self.gives("d8;R\n1,2;Miss\n3, 4;Graze\n5,6;Hit\n7,8;Hit".replace(";", between),
                       {"Miss": F(1, 4), "Graze": F(1, 4), "Hit": F(1, 2)})
        self.gives("d2,R\n1,2 hits; halt\n2,3 hits; halt", {"2 hits; halt": F(1, 2), "3 hits; halt": F(1, 2)})

    def test_rolls_as_other_keyboards_and_formats_give_them(self):
        for low, high in (("１", "２～４"), ("1", "2〜4"), ("1.00", "2 through 4"), ("1.", "2 bis 4"), ("1", "2 à 4"),
                          ("\u200e1", "2\u200b-\u200b4")):
            with self.subTest(high):
                self.gives(f"d4,R\n{low},A\n{high},B", {"A": F(1, 4), "B": F(3, 4)})

    def test_a_cell_is_named_even_if_no_roll_can_be_read(self):
        self.refuses("d%,R\n01-25%,A\n26-100%,B", 'cell A2 has "01-25%"', 'cell A3 has "26-100%"')

    def test_a_result_that_became_a_date(self):
        for date in ("01-Feb", "1. Feb", "1/2/2026", "2026-01-02"):
            self.gives(f"d2,R\n1-2,{date}", {date: 1}, warning=f'cell B2 has the result "{date}"')
        for result in ("1/2", "2/1/0", "March 6", "1d6/2", "1-2 may rally"):
            self.gives(f"d2,R\n1-2,{result}", {result: 1})

    def test_pasted_columns_are_not_joined_in_silence(self):
        self.gives("d2  Result\n1  Rout  Fall back\n2  Halt  Hold",
                   {"Rout Fall back": F(1, 2), "Halt Hold": F(1, 2)}, warning="several columns")

    def test_a_terminal_s_colours_are_left_out(self):
        link = "\x1b]8;;file:///rout\x1b\\Rout\x1b]8;;\a"
        coloured = f"\x1b[1;4m2d6\x1b(B\x1b[m,Result\n2-4,{link}\n\x1b[2m5-6,Fall \x1b[32mback\x1b[0m\x1b[K\n7-12,Hold"
        for between in (",", ";", "\t", " ", " | "):
            with self.subTest(between):
                self.gives(coloured.replace(",", between), MORALE_ODDS)
        self.gives(foundry((1, 6, {"text": "\x1b[32mGold\x1b[0m [2 bags]"})), {"Gold [2 bags]": 1})

    def test_any_file_name_makes_a_name(self):
        for name, chart in (("Größe 2.csv", "grösse_2"), ("d6.csv", "chart_d6"), ("if.csv", "chart_if"),
                            ("1944.csv", "chart_1944"), ("min.csv", "min"), ("!.csv", "chart")):
            self.imported(MORALE, name=name)
            self.assertEqual(self.odds("t.rules", chart), MORALE_ODDS)


class Markdown(ImportTest):
    def test_markup_is_left_behind(self):
        self.gives("# Loot\n\nSome prose.\n\n| `dice: 1d4` | Find |\n|:-:|---|\n"
                   "| **1** | A *fine* [sword](a.md)<br>in [[Sheaths|its sheath]] |\n"
                   "| 2–4 | 2 * 3 gold_coins \\| gems &amp; &#233;p&eacute;es* |\n",
                   {"A fine sword in its sheath": F(1, 4), "2 * 3 gold_coins | gems & épées*": F(3, 4)}, name="t.md")

    def test_each_table_of_a_page_is_a_chart(self):
        said = self.imported("## Weather\nd2 | Sky\n---|---\n1 | Sun\n2 | Rain\n\n"
                             "| Item | Cost |\n|-|-|\n| Rope | low |\n"
                             "## Wind (d4)\n| Roll | Wind |\n|-|-|\n| 1-3 | Calm |\n| 4 | Gale |", name="t.md")
        self.assertIn("left out", said)
        self.assertEqual(self.odds("t.rules", "weather"), {"Sun": F(1, 2), "Rain": F(1, 2)})
        self.assertEqual(self.odds("t.rules", "wind"), {"Calm": F(3, 4), "Gale": F(1, 4)})

    def test_a_fault_names_its_line(self):
        self.refuses("| d6 | R |\n|-|-|\n| 1-4 | A |\n| 4-6 | B |", "t.md:4:3", "line 3", name="t.md")
        self.refuses("| a | b |\n|-|-|\n| c | d |", "no column here", name="t.md")


class Pasted(ImportTest):
    def test_words_run_on(self):
        self.gives("Morale\n2D6 Result\n2–4 Rout, and flee\nthe field.\n5 - 6 - Fall back\n3 inches, half-\nturned\n"
                   "7, 8\nHold\n9 or more: \"Charge!\" they cry\n",
                   {"Rout, and flee the field.": F(6, 36), "Fall back 3 inches, half-turned": F(9, 36),
                    "Hold": F(11, 36), '"Charge!" they cry': F(10, 36)}, name="t.txt", warning="line 6 begins with")

    def test_a_number_that_the_next_row_claims_is_prose(self):
        self.gives("d3 Result\n1. Fall back\n2 inches\n2. 3 figures flee\n3. Hold",
                   {"Fall back 2 inches": F(1, 3), "3 figures flee": F(1, 3), "Hold": F(1, 3)}, name="t.txt",
                   warning="line 3")

    def test_a_combat_results_table(self):
        self.imported("Combat\nDie roll 1:2 1:1 2:1\n1-3 AE EX DR\n4-6 AR D2 DE", name="t.txt")
        self.assertEqual(self.odds("t.rules", "t", "odds=1"), {"EX": F(1, 2), "D2": F(1, 2)})

    def test_a_numbered_title_is_no_row(self):
        for title in ("16 Morale", "16.3.1 Morale"):
            self.gives(title + "\n2d6 Result\n2-4 Rout\n5-6 Fall back\n7+ Hold", MORALE_ODDS, name="t.txt")

    def test_from_standard_input(self):
        self.assertIn("chart pasted on d6", self.out("import", "-", "--dice", "d6", stdin="1-3 A\n4-6 B"))

    def test_an_overlap_is_not_taken_for_prose(self):
        self.refuses("d6 Result\n1-3 Rout\n3 Halt\n4-6 Hold", "overlaps", name="t.txt")


class Foundry(ImportTest):
    def test_each_version_and_its_markup(self):
        table = foundry((1, 1, {"type": 0, "text": "<p>[[1d6]] <b>orc</b>s</p>", "weight": 9}),
                        (2, 3, {"type": "text", "name": "", "description": "See @UUID[Item.x]{the sword}"}),
                        (4, 6, {"type": "text", "name": "Trap", "description": "[[/r 2d6]] wounds"}))
        self.gives(table, {"1d6 orcs": F(1, 6), "See the sword": F(1, 3), "Trap: 2d6 wounds": F(1, 2)})

    def test_formulas(self):
        halves = ((11, 36, {"text": "A"}), (41, 66, {"text": "B"}))
        self.gives(foundry(*halves, formula="(1d6 * 10) + 1d6"), {"A": F(1, 2), "B": F(1, 2)})
        self.gives(foundry((1, 2, {"text": "A"}), ("3", 7, {"text": "B"}), formula="1d7"), {"A": F(2, 7), "B": F(5, 7)})
        self.gives(foundry((1, 1, {"text": "A"}), (2, 6, {"text": "B"}), formula="2d6kh"),
                   {"A": F(1, 36), "B": F(35, 36)})
        self.refuses(foundry(*halves, formula="5d6cs>4"), "5d6cs>4", "--dice")

    def test_overlapping_results_come_together(self):
        self.gives(foundry((1, 6, {"text": "Gold"}), (3, 4, {"text": "Gem"}), (4, 4, {"text": "Map"})),
                   {"Gold": F(4, 6), "Gold; Gem": F(1, 6), "Gold; Gem; Map": F(1, 6)}, warning="overlap")

    def test_what_a_chart_cannot_do_is_mentioned(self):
        self.gives(foundry((1, 6, {"text": "A"}), replacement=False), {"A": 1}, warning="deck")
        self.gives(foundry((1, 6, {"name": "A", "documentUuid": "RollTable.x"})), {"A": 1}, warning="links to")
        self.gives(foundry((1, 6, {})), {"-": 1}, warning="no words")

    def test_faults(self):
        self.refuses(foundry((1, 2, {}), (None, 6, {"text": "B"})), "result 2", "range")
        self.refuses(foundry((1, 6, {"text": "A"}))[:-3], "damaged or cut short")
        self.refuses("// A note\n" + foundry((1, 6, {"text": "A"})), "this JSON is damaged")
        self.refuses(foundry((1, 6, {"text": "A\0"})), "has the character \\u0000")
        self.refuses('{"name": “T”}', ":1:10:", "invalid token")
        self.refuses('{"name": "An actor"}', "not a Foundry VTT roll table")

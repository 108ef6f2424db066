"""muster import on tables as they are really kept: pages, PDFs, and all that Foundry VTT makes."""
import json
from fractions import Fraction as F

from support import MusterTest


def table(*results, name="T", formula="1d6", **fields):
    return {"name": name, "formula": formula, **fields,
            "results": [{"range": [low, high], **({"text": rest} if isinstance(rest, str) else rest)}
                        for low, high, rest in results]}


class Importing(MusterTest):
    def imported(self, content, *words, name="t.txt"):
        """Imports it as t.rules, which must pass `check` in silence. Gives the warnings."""
        content = content if isinstance(content, str) else json.dumps(content)
        done = self.muster("import", self.write(name, content), *words)
        self.write("t.rules", done.stdout)
        self.assertEqual(self.json("check", "t.rules")["problems"], [])
        return done.stderr

    def has(self, chart, *inputs, **chances):
        found = self.odds("t.rules", chart, *inputs)
        self.assertEqual({words: found.get(words.replace("_", " ")) for words in chances}, chances)

    def charts(self):
        return [line.split()[1].split("(")[0] for line in self.read("t.rules").splitlines() if line.startswith("chart")]

    def refuses(self, content, *pieces):
        content = content if isinstance(content, str) else json.dumps(content)
        self.assertShows(self.error("import", self.write("t.txt", content)), *pieces)


class Headings(Importing):
    def test_dice_are_read_whole(self):
        for heading, low, high, chance in (
                ("d6 x 10", "10-20", "30-60", F(1, 3)), ("D6×10", "10", "20-60", F(1, 6)),
                ("10 + d6", "11", "12-16", F(1, 6)), ("Roll (d6 + 1) * 2", "4", "6-14", F(1, 6)),
                ("2 D6", "2", "3-12", F(1, 36)), ("7-d6", "1-2", "3-6", F(1, 3)),
                ("4d6 drop lowest", "3", "4-18", F(1, 1296)), ("3d6 (keep the best two)", "2", "3-12", F(1, 216)),
                ("3d6dh1", "12", "2-11", F(1, 216)), ("Best of 2d6", "1", "2-6", F(1, 36)),
                ("d6!", "7-11", "1-5 or 13+", F(5, 36)), ("Exploding d4", "1-3", "5+", F(3, 4)),
                ("d6/2 rounded up", "1", "2-3", F(1, 3)), ("d6/2 (round down)", "0", "1-3", F(1, 6)),
                ("round(d10 / 4)", "0", "1-3", F(1, 10)), ("d666", "111-126", "131-666", F(1, 18)),
                ("2dF", "-2", "-1 to 2", F(1, 9)), ("1dAv", "2", "3-5", F(1, 6))):
            with self.subTest(heading):
                self.assertEqual(self.imported(f"{heading};R\n{low};A\n{high};B"), "")
                self.has("t", A=chance)

    def test_or_else_they_are_refused(self):
        for heading in ("d6/2", "2d6 reroll ones", "2d6r1", "d6 or d8", "2 x d6", "d20 with advantage", "5d6>4",
                        "2d6 + 1 per stand"):
            with self.subTest(heading):
                self.refuses(f"{heading};R\n3 or less;A\n4+;B", heading, "cannot be read whole", "--dice")
        self.refuses("Delay (d6/2)\n1,A\n2-3,B", "the title", "round")

    def test_a_word_that_is_added_becomes_an_input(self):
        self.assertIn('"morale"', self.imported("2d6 + Morale,R\n6 or less,A\n7+,B"))
        self.has("t", "morale=4", A=F(1, 36))
        self.imported("d6 - losses,R\n-1 to 2,A\n3-6,B")
        self.has("t", "losses=2", A=F(4, 6))

    def test_dice_in_the_prose_count_if_they_fit(self):
        page = "# Mood\n\nRoll %s on this.\n\n| | |\n|-|-|\n| 2-3 | A |\n| 4-8 | B |\n"
        self.assertIn("taken from the words above", self.imported(page % "d7+1"))
        self.has("t", A=F(2, 7))
        self.assertIn("2d4 is inferred", self.imported(page % "for 1d6 days"))


class Layouts(Importing):
    def test_one_bad_table_does_not_lose_the_others(self):
        said = self.imported("## Good\n| d2 | R |\n|-|-|\n| 1 | A |\n| 2 | B |\n"
                             "## Gap\n| d4 | R |\n|-|-|\n| 1 | A |\n| 4 | B |\n"
                             "## Prices\n| Item | Cost |\n|-|-|\n| Rope | 1 |\n| Axe | 2 |\n"
                             "## Levels\n| Level | Gain |\n|-|-|\n| 1 | A |\n| 2 | B |\n"
                             "## Ranks\n| Rank | Gain |\n|-|-|\n| 1st | A |\n| 2nd | B |\n"
                             "## Turned\n| Where | Lost | Found |\n|-|-|-|\n| Near | 1-2 | 3-6 |\n| Far | 3-6 | 1-2 |")
        self.assertEqual(self.charts(), ["t"])
        self.assertShows(said, '"Gap" is left out: no row has a roll of 2', '"Prices" is left out',
                         '"Levels" is left out', '"Ranks" is left out', '"Turned" is left out')

    def test_among_prose_a_lone_table_of_levels_is_no_chart(self):
        page = "# Weariness\n| Level | Effect |\n|-|-|\n| 1 | A |\n| 2 | B |\n"
        self.assertIn("d2 is inferred", self.imported(page))
        self.refuses(page + "\nRest takes off a level.", '"Level"', "names no dice")

    def test_a_numbered_list_with_no_heading_is_doubted(self):
        self.assertIn("only a numbered list", self.imported("# T\nSome prose.\n\n| | |\n|-|-|\n| 1 | A |\n| 2 | B |\n"))

    def test_stacked(self):
        for text in ("d4,Temper\n1,A\n2-4,B\nd6,Vice\n1,C\n2-6,D",
                     "Temper\nd4,Result\n1,A\n2-4,B\nA note\n\nVice\nd6,Result\n1,C\n2-6,D\n\nUnit,Cost\nPikes,low",
                     "Temper\nd4 Result\n1 A\n2-4 B\nVice\nd6 Result\n1 C\n2-6 D",
                     "Temper (d4)\n1 A\n2-4 B\n\nVice (d6)\n1 C\n2-6 D"):
            with self.subTest(text):
                self.imported(text)
                self.has("temper", A=F(1, 4), B=F(3, 4))
                self.has("vice", C=F(1, 6))

    def test_side_by_side(self):
        for text in ("d4,Temper,d6,Vice\n1,A,1,C\n2-4,B,2-5,D\n,,6,E",
                     "Temper,,,Vice\nRoll,Result,,Roll,Result\n1,A,,1,C\n2-4,B,,2-6,D"):
            with self.subTest(text):
                self.imported(text)
                self.has("temper", A=F(1, 4))
                self.has("vice", C=F(1, 6))

    def test_blocks_of_one_table(self):
        for text in ("|||||\n|-|-|-|-|\n|**1**|A|**4**|D|\n|**2**|B|**5-6**|E|\n|3|C|||",
                     "d6,Omen,d6,Omen (continued)\n1,A,4,D\n2,B,5-6,E\n3,C",
                     "d6 Omen d6 Omen\n1 A 4 D\n2 B 5-6 E\n3 C"):
            with self.subTest(text):
                self.imported(text)
                self.has("t", A=F(1, 6), E=F(1, 3))

    def test_rolls_along_the_top_with_no_heading(self):
        self.imported("| | | |\n|-|-|-|\n| 2-6 | 7 | 8-12 |\n| A | B | C |")
        self.has("t", B=F(1, 6))

    def test_grids(self):
        self.assertIn("grid", self.imported("d66,1,2-6\n1-2,A,B\n3-6,C,D"))
        self.has("t", A=F(1, 18), D=F(5, 9))
        self.imported("d4 \\ d12,1,2-12\n1,A,B\n2-4,C,D")
        self.has("t", A=F(1, 48))
        self.imported("d100," + ",".join(map(str, range(1, 11))) +
                      "".join(f"\n{tens:02}," + ",".join(f"N{tens + n}" for n in range(1, 11))
                              for tens in range(0, 100, 10)))
        self.assertEqual(self.odds("t.rules", "t"), {f"N{n}": F(1, 100) for n in range(1, 101)})

    def test_a_column_for_each_of_two_dice(self):
        self.assertIn("digits", self.imported("d6,d4,R\n1-2,1,A\n,2-4,B\n3-6,1-4,C"))
        self.has("t", A=F(1, 12), C=F(2, 3))

    def test_rolls_for_each_kind_of_unit(self):
        for text in ("Nerve (d6)\nGreen,Old,Result\n1-3,1,Rout\n4-6,2-5,Halt\n—,6,Charge",
                     "Nerve (d6)\nResult,Green,Old\nCharge,,6\nHalt,4-6,2-5\nRout,1-3,1",
                     "Nerve (d6)\nTroops,Rout,Halt,Charge\nGreen,1-3,4-6,-\nOld,1,2-5,6"):
            with self.subTest(text):
                self.assertIn('for "Old" are read as a chart', self.imported(text))
                self.has("green_nerve", Rout=F(1, 2), Halt=F(1, 2))
                self.has("old_nerve", Rout=F(1, 6), Halt=F(2, 3), Charge=F(1, 6))

    def test_weights(self):
        self.assertShows(self.imported("Find,Weight\nA,3\nB,0\nC,0.5\nTotal,3.5"), "weights", "cell B3", "cell B5")
        self.assertEqual(self.odds("t.rules", "t"), {"A": F(6, 7), "C": F(1, 7)})
        self.imported("Chance;Find\n12,5%;A\n87,5%;B")
        self.has("t", A=F(1, 8))
        self.refuses("Chance,Find\n10%,A\n80%,B", "100%")
        self.refuses("Weight,Find\nlots,A\n2,B\n1,C", 'cell A2 has "lots"')
        self.imported("Chance,Find\n1,A\n2,B")
        self.has("t", A=F(1, 2))

    def test_a_column_of_chances_is_not_a_result(self):
        self.assertIn("chances", self.imported("d4,R,Chance\n1,A,25%\n2-4,B,75%"))
        self.has("t", A=F(1, 4))

    def test_columns_that_share_nothing_are_parts(self):
        text = "d4,Name,Hits,Effect\n1,Lost,0,Late\n2-4,Swift,2,Early"
        self.assertShows(self.imported(text), "parts of one throw", "cell B1")
        self.assertEqual(self.odds("t.rules", "t.hits + 1"), {"1": F(1, 4), "3": F(3, 4)})
        self.assertEqual(len(self.odds("t.rules", "t")), 2)
        self.imported(text, "--columns", "scale")
        self.has("t", "column=effect", Late=F(1, 4))
        self.imported("d2,Hits,Pins\n1,0,1\n2,1,1", "--columns", "parts")
        self.assertEqual(self.odds("t.rules", "t.pins"), {"1": 1})
        self.assertIn("scale or parts", self.muster("import", "t.txt", "--columns", "x", status=2).stderr)

    def test_results_as_a_scale(self):
        self.imported('d4,R\n1,Rout: flee 6"\n2-3,Fall back\n4,Rout: flee 6"', "--scale")
        self.assertEqual(self.odds("t.rules", "t"), {"rout": F(1, 2), "fall_back": F(1, 2)})
        self.write("u.rules", 'use t\nresult rout { say "Run!" }\nresult fall_back { }')
        self.assertIn("Run!", self.out("roll", "u.rules", "t", "--dice", "4"))


class Pages(Importing):
    def test_html(self):
        said = self.imported("""<!DOCTYPE html><html><head><title>x</title><style>td > b { }</style>
            <script>"<table><tr><td>1"</script></head><body><h2>Mor<b>ale</b></h2><!-- <table> -->
            <TABLE class="a>b"><tr><th colspan=3>Morale<tr><th>d6<th>Green<th>Old
            <tr><td>1&ndash;2<td rowspan="2"><p>Rout &amp; <i>fl</i>ee</p><td>Halt
            <tr><td>3<td><o:p>Rout &amp; flee</o:p><tr><td>&ge;4<td colspan='2'>Hold</TABLE>
            <table><caption>Wind</caption><tr><td>1</td><td>Calm</td></tr><tr><td>2</td><td>Gale<br>force</td></tr>
            </table><ul><li>+1 At sea</li></ul><table><tr><td>Home<td>About</table>""")
        self.assertEqual(self.odds("t.rules", "morale"), {"Rout & flee": F(1, 2), "Hold": F(1, 2)})
        self.has("morale", "column=old", Halt=F(1, 3), Hold=F(1, 2))
        self.has("wind", "at_sea", Gale_force=1)
        self.assertIn("t.txt:7:", said)

    def test_a_page_that_is_laid_out_as_a_table(self):
        self.imported("""<html><meta charset="iso-8859-1"><table><tr><td>Home<td><font size=2><p><b>Élan</b>
            <p>Throw 2d6.<table><tr><td>2&#150;6<td>Flat<tr><td>7 and higher<td>Élan</table>
            <p>+1 Rested<h3>Tide</h3><table><tr><td>1<td>Ebb<tr><td>2<td>Flood</table></table>""")
        self.has("élan", "rested", Flat=F(10, 36), Élan=F(26, 36))
        self.has("tide", Ebb=F(1, 2))

    def test_the_mark_of_a_footnote_joins_no_number(self):
        self.imported("<table><tr><th>d4<th>R<tr><td>1<sup>1</sup><td>Lose 17<sup>2</sup>"
                      "<tr><td>2-4<td>2<sup>nd</sup> line</table>")
        self.assertEqual(self.odds("t.rules", "t"), {"Lose 17²": F(1, 4), "2nd line": F(3, 4)})

    def test_part_of_a_table_is_not_taken_for_the_whole(self):
        rows = ("<th>d6<th>Loot", "<td>1-3<td>Arms", "<td>1-2<td>Sword", "<td>3-6<td>Axe", "<td>4-6<td>Gold")
        self.refuses("<table>" + "".join(f"<tr>\n{row}\n</tr>\n" for row in rows) + "</table>", "overlaps")
        self.refuses("Day,d4,Coins,d4,Goods\nFirst,1-2,None,1,Gem\n,3-4,Gold,2-4,Rope", "D1", "other rolls")

    def test_a_heading_in_two_rows(self):
        page = ("<p>Ranges.<table><tr><th>{}<th colspan=2>Reach<tr><td><th>Day<th>Night"
                "<tr><td>1-5<td>Far<td>Near<tr><td>6<td>Near<td>Near</table>")
        self.refuses(page.format("Rank"), '"Rank"', "names no dice")
        self.imported(page.format("d6"))
        self.has("t", Far=F(5, 6))

    def test_a_tangled_page_keeps_what_came_before(self):
        for tangle in ("<div>" * 9000 + "</b>" * 9000, "<p " + " ".join(f"a{i}" for i in range(9000)) + ">"):
            self.assertIn("too tangled", self.imported(f"<table><tr><td>1<td>A<tr><td>2<td>B</table>{tangle}"))
            self.has("t", A=F(1, 2))

    def test_the_heading_is_the_title_and_not_the_line_under_it(self):
        for line in ("*Rare, and costly*", "**Roll on this table.**"):
            self.imported(f"Potions\n\n## Philtre\n{line}\n\n|d2|R|\n|-|-|\n|1|A|\n|2|B|")
            self.assertIn('chart t "Philtre"', self.read("t.rules"))

    def test_an_html_table_in_markdown(self):
        self.imported("# Wind\n\n<table>\n<tr><td>1<td>A\n<tr><td>2-4<td>B\n</table>\n\nTide\n====\n\n"
                      "d2 | R\n---+---\n1 | C\n2 | D")
        self.has("wind", A=F(1, 4))
        self.has("tide", C=F(1, 2))

    def test_what_is_no_tag_stays_text(self):
        self.imported("| d4 | R |\n|-|-|\n| <2 | Rout if <half and >2 |\n| 2 | <Unit> holds <a bit and >1 |\n"
                      "| >2 | 1. `*a*` \\*b\\* |")
        self.assertEqual(list(self.odds("t.rules", "t")),
                         ["Rout if <half and >2", "<Unit> holds <a bit and >1", "1. *a* *b*"])

    def test_modifiers_under_a_chart(self):
        for text in ("2d6,R\n2-6,A\n7-12,B\n+1,In cover\n-1,per loss",
                     "2d6,R\n2-6,A\n7-12,B\n\nModifiers,DRM\nIn cover,+1\nper loss,-1",
                     "2d6 Result\n2-6 A\n7-12 B\nModifiers:\nIn cover ..... +1\n–1 per loss",
                     "|2d6|R|\n|-|-|\n|2-6|A|\n|7-12|B|\n\n### Modifiers\n- **+1** if in cover\n- -1 for each loss",
                     "|2d6|R|\n|-|-|\n|2-6|A|\n|7-12|B|\n\n|Add|When|\n|-|-|\n|+1|In cover|\n|-1|Each loss|"):
            with self.subTest(text):
                self.assertIn("read as modifiers", self.imported(text))
                self.has("t", A=F(15, 36))
                self.has("t", "in_cover", "loss=3", A=F(26, 36))
        self.assertIn("kept as comments", self.imported("d66,R\n11-36,A\n41-66,B\n+1,Brave"))
        self.assertIn("# +1 Brave", self.read("t.rules"))


class FromAPdf(Importing):
    def test_leaders_broken_words_and_notes(self):
        said = self.imported("Morale (d6)\n1-2......Rout... and ﬂee the en-\nemy\n\nPage 3\n"
                             "3* . . . . . Halt\n* Not guards\n4-6 …… Ho\u00ad\nld\n\n14")
        self.assertEqual(self.odds("t.rules", "t"),
                         {"Rout... and flee the enemy": F(1, 3), "Halt": F(1, 6), "Hold": F(1, 2)})
        self.assertShows(said, "end of line 2", "line 5 is a page number", '"* Not guards"', "line 11")

    def test_columns(self):
        for text in ("D6 Green Old\n1-2 Rout Halt\n3-6 Halt Hold",
                     "Die roll Green Old\n1-2 Run away Halt\n3-6 Halt Hold",
                     "d6    Green     Old\n1-2   Rout      Halt\n      at once\n3-6   Halt      Hold"):
            with self.subTest(text):
                self.assertIn("several columns", self.imported(text))
                self.has("t", "column=old", Halt=F(1, 3), Hold=F(2, 3))
        self.has("t", Rout_at_once=F(1, 3))

    def test_numbers_in_a_result_are_not_rolls(self):
        for text, last in (("d4 R\n1 Sword and\nhelm\n3,500 Crowns\n2-3 +1 4,500\n4 Mail", "Mail"),
                           ("d4 R\n1 -2 to hit\n2-3 Limb: 1 arm,\n2, 3 – leg\n4 Miss", "Miss"),
                           ("d4 R\n1 Imp\n2-3\nGiant\n1 1\n4 Ghost", "Ghost")):
            with self.subTest(text):
                self.imported(text)
                odds = self.odds("t.rules", "t")
                self.assertEqual(list(odds.values()), [F(1, 4), F(1, 2), F(1, 4)])
                self.assertEqual(list(odds)[-1], last)

    def test_a_heading_of_two_lines_may_be_repeated(self):
        self.imported("D2 FOE\nMET\n1 Imp\nD2 FOE\nMET\n2 Ghost")
        self.has("t", Imp=F(1, 2))

    def test_columns_that_cannot_be_parted_get_a_warning(self):
        self.assertIn("several columns", self.imported("D2 SEA LAND AIR\n1 Sea lion Ox Owl\n2 Eel Wild ass Bat"))

    def test_two_words_are_not_two_columns(self):
        self.assertEqual(self.imported("d2 Random Event\n1 Heavy Rain\n2 Light Fog"), "")
        self.has("t", Heavy_Rain=F(1, 2))
        self.imported("1 Lose 3 stands\n2 Lose 4 stands")
        self.has("t", Lose_3_stands=F(1, 2))


class Foundry(Importing):
    def test_it_throws_again_on_a_gap(self):
        self.assertIn("roll of 5", self.imported(table((1, 1, "A"), (2, 4, "B"))))
        self.has("t", A=F(1, 4))
        self.imported(table((2, 2, "A"), (7, 7, "B"), formula="2d6"))
        self.has("t", A=F(1, 7))
        self.refuses(table((7, 8, "A")), "cannot roll any")

    def test_it_skips_what_is_drawn(self):
        self.assertIn('"B"', self.imported(table((1, 1, "A"), (2, 4, {"text": "B", "drawn": True}), (5, 6, "C"))))
        self.assertEqual(self.odds("t.rules", "t"), {"A": F(1, 3), "C": F(2, 3)})
        self.refuses(table((1, 6, {"text": "B", "drawn": True})), "no result left")

    def test_with_no_formula_it_goes_by_weight(self):
        self.imported(table((1, 1, {"text": "A", "weight": 65}), (2, 9, "B"), formula=""))
        self.has("t", A=F(65, 66))

    def test_formulas(self):
        for formula, low, high, chance in (("1d66", 1, 66, F(1, 66)), ("1d4 * 2", 2, 8, F(1, 4)),
                                           ("ceil(1d6[luck] / 2)", 1, 3, F(1, 3)), ("3d4dl", 2, 8, F(1, 64))):
            self.imported(table((low, low, "A"), (low + 1, high, "B"), formula=formula))
            self.has("t", A=chance)
        self.imported(table((1, 99, "A"), formula="1d4x"))
        self.assertIn("on d4!", self.read("t.rules"))

    def test_inputs(self):
        self.imported(table((1, 3, "A"), (4, 7, "B"), formula="1d6 + @abilities.wis.mod - @t"))
        (chart,) = self.charts()
        self.has(chart, "abilities_wis_mod=3", "t=1", A=F(1, 5))

    def test_markup(self):
        self.imported(table((1, 6, "<p>&amp;Reference[condition=prone apply=false], [[/damage 2d6 type=fire]], "
                                   "[[/save con 15]], [[/r 1d4#Rats]], @UUID[Item.aaaaBBBBccccDDDD], "
                                   "@Damage[1d6[acid]]{a splash}, me@home &nosuch;</p>")))
        self.assertEqual(list(self.odds("t.rules", "t")),
                         ["prone, 2d6 fire, con 15 save, 1d4, Item aaaaBBBBccccDDDD, a splash, me@home &nosuch;"])

    def test_a_compendium_is_a_log(self):
        lines = [table((1, 6, "Old"), name="Wind", _id="a"), table((1, 6, "Gone"), name="Sky", _id="b"),
                 table((1, 6, "New"), name="Wind", _id="a"), {"$$deleted": True, "_id": "b"},
                 {"name": "An actor", "_id": "c"}, table((1, 6, "Ebb"), name="Tide", _id="d")]
        said = self.imported("\n".join(map(json.dumps, lines)) + '\n{"name": "Cut')
        self.assertEqual(self.charts(), ["wind", "tide"])
        self.has("wind", New=1)
        self.assertShows(said, '"An actor" is left out', "damaged")

    def test_a_link_to_a_table_becomes_a_call(self):
        gems = table((1, 1, "Ruby"), (2, 6, "Glass"), name="Gems", _stats={"exportSource": {"uuid": "RollTable.g"}})
        self.write("gems.json", json.dumps(gems))
        for link in ({"type": "document", "name": "X", "documentUuid": "RollTable.g"},
                     {"type": 1, "text": "Gems", "collection": "RollTable", "resultId": "other"}):
            loot = table((1, 3, link), (3, 6, "Gold"), name="Loot")
            self.imported(loot, "gems.json")
            self.assertEqual(self.odds("t.rules", "loot"), {"Ruby": F(1, 18), "Glass": F(5, 18), "Gold; Ruby": F(1, 36),
                                                            "Gold; Glass": F(5, 36), "Gold": F(1, 2)})
        self.assertShows(self.imported(loot), '"Gems"', "import both")
        self.imported({"name": "Adventure", "tables": [loot, gems]})
        self.has("loot", Ruby=F(1, 18))

    def test_yaml(self):
        text = ("name: T\nformula: 1d4\nresults:\n  - range: &r [1, 3]\n    description: >-\n      <p>A\n      b</p>\n"
                "  - {range: [4, 4], name: 'true', drawn: false}\n  - {range: *r, name: C, drawn: true}\n")
        self.imported(text)
        self.has("t", A_b=F(3, 4), true=F(1, 4))
        self.refuses(text.replace("[4, 4]", "[4, 4"), "YAML is damaged", "t.txt:8:")
        self.refuses("results:\n  " + "[" * 100, "nested too deeply")

    def test_results_in_other_files(self):
        self.refuses({"name": "T", "results": ["aaaaBBBBccccDDDD"]}, "other files")

    def test_a_raw_tab_is_a_space(self):
        self.imported(json.dumps(table((1, 6, "A b"))).replace("A b", "A\tb"))
        self.has("t", A_b=1)

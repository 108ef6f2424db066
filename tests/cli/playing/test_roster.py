"""Rosters, in and out, and starting a game."""
import csv
import io
import re

from games import GAME, ROSTER, RULES, GameTest


class Rosters(GameTest):
    def army(self, roster, rules=RULES):
        (self.folder / GAME).unlink(missing_ok=True)
        self.start(roster=roster, rules=rules)
        return self.state()["units"]

    def rejected(self, roster, *pieces):
        self.write("patrol.rules", RULES)
        self.assertShows(self.error("new", GAME, "patrol.rules", "--roster", self.write("army.csv", roster)), *pieces)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["army.csv", "patrol.rules"])

    def test_a_clean_roster(self):
        army = self.army(ROSTER)
        self.assertEqual([(unit["name"], unit["parent"], unit["fields"]["ammo"], unit["due"]) for unit in army],
                         [("Red Troop", "Hussars", "16", []), ("Blue Troop", "Hussars", "20", []),
                          ("Hussars", None, "8", []), ("Scouts", None, "20", [])])

    def test_as_spreadsheets_save_it(self):
        clean = "name,kind,parent,riders,in_wood,supply\nJäger,Troop,Écu,8,x,12.5%\nÉcu,Squadron,,,,\n"
        wanted = self.army(clean)
        for about, saved in {
            "semicolons": clean.replace(",", ";").replace("12.5%", "12,5 %"),
            "tabs in UTF-16": clean.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
            "a byte-order mark": clean.encode("utf-8-sig"),
            "Windows-1252": clean.encode("cp1252"),
            "letter case": clean.replace("name,kind", "Name,KIND").replace("Troop,Écu", "TROOP,éCU").replace("x", "X"),
            "labels": clean.replace("in_wood", "In a wood"),
            "stray spaces": clean.replace(",", " ,\u00a0"),
            "blank rows and columns": "".join(f",{line},,\n,,,,\n\n" for line in clean.splitlines()),
            "a terminal's colours": clean.replace("Troop", "\x1b[1;32mTroop\x1b[0m").replace("Jä", "\x1b[1mJä"),
            "copied from a chat": f"```csv\n{clean}```\n",
            "a title": "My army,,\nName,Sam\n\n" + clean,
            "a heading on each page": clean + clean.splitlines()[0],
            "formatted cells": clean.replace(",8,x", ",8.00,TRUE"),
        }.items():
            with self.subTest(about):
                self.assertEqual(self.army(saved), wanted)

    def test_numbers_as_spreadsheets_show_them(self):
        def read(separator, points, share):
            roster = f'name{separator}points{separator}share\nA{separator}"{points}"{separator}"{share}"\n'
            return tuple(self.army(roster, "unit Ship { points: number\n share: fraction }")[0]["fields"].values())
        self.assertEqual(read(",", "1,000", "1.250"), ("1000", "5/4"))
        self.assertEqual(read(";", "1.200", "0,125"), ("1200", "1/8"))
        self.assertEqual(read(";", "1\u202f000", "1.000,5"), ("1000", "2001/2"))
        self.assertEqual(read("\t", "-1,000,000.00", "1,5"), ("-1000000", "3/2"))
        (self.folder / GAME).unlink()
        self.rejected("name;kind;riders\nA;Troop;1.000", "row 2", "could be thousands")

    def test_one_kind_needs_no_column(self):
        self.assertEqual(self.army("Name\nA\n", "unit Ship { }")[0]["kind"], "Ship")

    def test_defaults_may_read_up_or_down_the_army(self):
        rules = ("unit Body { parent: Body\n subordinates: Body\n own: number = 1\n"
                 " depth: number = if has_parent { parent.depth + 1 } else { 0 }\n"
                 " total: number = own + sum(s in subordinates: s.total) }")
        army = self.army("name,parent\nC,B\nA,\nB,A\n", rules)
        self.assertEqual([(unit["fields"]["depth"], unit["fields"]["total"]) for unit in army],
                         [("2", "1"), ("0", "3"), ("1", "2")])

    def test_each_mistake_names_its_row(self):
        head = "Army\n\nname,kind,parent,riders\nA,Squadron\n"
        for rows, *pieces in [
            ("a,Troop", "army.csv:5", "row 5", "duplicate", "row 4"), ("B,Trop", "row 5", "Try: Troop"),
            ("B,Troop,Aa", "row 5", 'parent "Aa"'), (",Troop", "row 5", "needs a name"), ("B", "row 5", "kind"),
            ("B,Troop\nC,Troop,B", "row 6", "must be of the kind Squadron"), ("B,Troop,,21", "row 5", "1 to 20"),
            ("B,Troop,,,extra", "row 5", "no heading"), ("B,Troop,,ten\nC,Trop", "row 5", "row 6"),
            ("B,Squadron,B", "row 5", "loop"), ('"B,Troop', "row 5", "never closed"),
            ("D,Troop,B\nB,Squadron,C\nC,Squadron,B", "row 6", '"B" is under "C", which is under "B"'),
        ]:
            with self.subTest(rows):
                self.rejected(head + rows + "\n", *pieces)

    def test_mistakes_in_the_header(self):
        for header, *pieces in [
            ("name,kind,ridres", "row 1", "Try: riders"), ("name,kind,losses", "worked out"), ("title,kind", '"name"'),
            ("name,kind,night", "whole game"), ("name,kind,riders,Riders", "two columns"), ("name,riders", '"kind"'),
            ("name,kind,Name", "two columns"),
        ]:
            with self.subTest(header):
                self.rejected(header + "\nA,Troop\n", *pieces)
        self.rejected("", '"name"')
        self.rejected(b"PK\x03\x04\0\0\0\0", "army.csv")

    def test_advice_gives_what_to_type_in_the_cell(self):
        self.write("patrol.rules", RULES)
        self.write("army.csv", "name,kind,riders\nA,Troop,N/A\n")
        self.assertRegex(self.error("new", GAME, "patrol.rules", "--roster", "army.csv"), r"Try: \d+\n")

    def test_a_field_of_another_kind(self):
        self.write("r.rules", "unit A { x: flag }\nunit B { }")
        self.assertShows(self.error("new", GAME, "r.rules", "--roster", self.write("a.csv", "name,kind,x\nb,B,x")),
                         'B has no "x"')

    def test_export_reads_back_unchanged(self):
        names = ["=1+1", "+x", "-2+3", "-5", "@home", "'=1", "''@", "'", "O'Neil, \"Big\"; Jäger", "name"]
        self.start(roster="name,kind\nHQ,Squadron")
        for name in names:
            quoted = '"' + name.replace('"', '\\"') + '"'
            self.play(f"add Troop {quoted} parent=HQ motto={quoted} fed=no supply=1/3", f"set HQ rival={quoted}")
        self.play("add Troop Gone", "remove Gone", "set HQ lost=3 fired drill=raw", "drop HQ")
        before, exported = self.state()["units"], self.play("export")
        for row in csv.reader(io.StringIO(exported)):
            self.assertFalse([cell for cell in row if cell[:1] in tuple("=+-@") and cell != "-5"], row)
        self.assertEqual([unit["name"] for unit in before], ["HQ", *names])
        self.assertEqual(self.army(exported), before)

    def test_export_reads_back_under_rules_with_no_parents(self):
        rules = "unit Ship { kind: text }"
        before = self.army("name,kind,kind\nArgo,Ship,galley\n", rules)
        self.assertEqual(self.play("export"), "name,kind,parent,kind\nArgo,Ship,,galley\n")
        self.assertEqual(self.army(self.play("export"), rules), before)

    def test_a_large_army_of_any_shape(self):
        chain = "".join(f"U{n},Squadron,{f'U{n + 1}' if n < 9999 else ''}\n" for n in range(10000))
        self.assertEqual(self.army("name,kind,parent\n" + chain)[0]["parent"], "U1")
        self.assertShows(self.play("U0 charged dice 1,1,1"), "U1 nerve: A troop runs")

    def test_too_many_units(self):
        self.rejected("name,kind\n" + "".join(f"U{n},Troop\n" for n in range(100001)), "row 100002", "100000")


class RealRosters(GameTest):
    BODIES = "scale Side { blue, red }\nunit Body { parent: Body\n men: 0..999 shown\n side: Side shown }"

    def read_army(self, roster, rules=BODIES):
        """Each unit's name and parent, and the warnings."""
        (self.folder / GAME).unlink(missing_ok=True)
        done = self.muster("new", GAME, self.write("r.rules", rules), "--roster", self.write("a.csv", roster))
        return [(unit["name"], unit["parent"]) for unit in self.state()["units"]], done.stderr

    def test_namesakes_are_told_apart_by_their_parents(self):
        army, warnings = self.read_army("name,parent\nI,\nA,I\n1 Pl,A\nII,\nA,II\n1 Pl,A\n2 Pl,I/A\n")
        self.assertEqual(army, [("I", None), ("I/A", "I"), ("I/A/1 Pl", "I/A"), ("II", None), ("II/A", "II"),
                                ("II/A/1 Pl", "II/A"), ("2 Pl", "I/A")])
        self.assertShows(warnings, "a.csv:4", "nearest one above")
        self.assertEqual(self.read_army(self.play("export")), (army, ""))

    def test_they_are_named_by_a_path_in_play(self):
        self.read_army("name,parent\nA Company,\n1 Platoon,A Company\nB Company,\n1 Platoon,B Company\nHQ,B Company\n")
        self.play("set A Company/1 Platoon men=1", "set B/1 men=2", "set B men=3", "set B/HQ men=4",
                  'add Body HQ parent="A Company"')
        self.assertEqual([(unit["name"], unit["fields"]["men"]) for unit in self.state()["units"]], [
            ("A Company", "0"), ("A Company/1 Platoon", "1"), ("B Company", "3"), ("B Company/1 Platoon", "2"),
            ("HQ", "4"), ("A Company/HQ", "0")])
        self.refused("set 1 men=1", 'could be "A Company/1 Platoon" or "B Company/1 Platoon"')

    def test_a_path_is_read_without_gaps_if_it_can_be(self):
        self.read_army("Corps,Division,Unit\nBlues,Ay,xx\n,Bee,xx\n")
        self.assertShows(self.play("set B/x men=1"), "Bee/xx: men")

    def test_each_side_may_use_a_name(self):
        self.assertEqual(self.read_army("name,side\nGuard,blue\nGuard,red\n")[0],
                         [("blue/Guard", None), ("red/Guard", None)])

    def test_a_parent_that_could_be_either_is_refused(self):
        self.write("a.csv", "name,parent\nx,A\nI,\nA,I\nII,\nA,II\n")
        self.assertShows(self.error("new", GAME, self.write("r.rules", self.BODIES), "--roster", "a.csv"),
                         "row 2", "row 4 or in row 6")

    def test_other_columns_are_left_out(self):
        _, warnings = self.read_army("name,Notes,men,Mien\nA,late,5,grim\n")
        self.assertShows(warnings, '"Notes" is left out', '"Mien" is left out')
        self.assertEqual(self.unit("A")["men"], "5")

    def test_a_heading_that_is_part_of_a_name_gets_a_hint(self):
        rules = "unit U { morale_value: 1..6 shown\n men_left: 0..9 shown\n left_flank: 0..9 shown }"
        _, warnings = self.read_army("name,Morale,Left\nA,3,2\n", rules)
        self.assertEqual(re.findall("Try: head it (.*),", warnings), ["morale_value"])
        self.assertEqual(self.unit("A")["morale_value"], "1")

    def test_the_lowest_level_is_of_the_only_kind_that_commands_nothing(self):
        rules = "unit Men { parent: Group }\nunit Group with Men { }\nunit Squad with Men { }\n"
        _, warnings = self.read_army("Division,Brigade,Unit\nI,1st,a\n", rules)
        self.assertShows(warnings, '"Unit" is taken to be of the kind Squad')
        self.assertEqual([unit["kind"] for unit in self.state()["units"]], ["Group", "Group", "Squad"])
        self.write("r.rules", rules + "unit Gun with Men { }")
        self.assertShows(self.error("new", "other.muster", "r.rules", "--roster", "a.csv"), 'no column headed "kind"')

    def test_levels_may_be_columns(self):
        wanted = [("I", None), ("1st", "I"), ("a", "1st"), ("b", "1st"), ("2nd", "I"), ("c", "2nd"), ("II", None),
                  ("d", "II")]
        for rows in ("I,1st,a,1\nI,1st,b,2\nI,2nd,c,3\nII,,d,4\n", "I,1st,a,1\n,,b,2\n,2nd,c,3\nII,,d,4\n",
                     "I\n,1st\n,,a,1\n,,b,2\n,2nd\n,,c,3\nII\n,,d,4\n"):
            with self.subTest(rows):
                army, warnings = self.read_army("Order of battle\nCorps,Division,Brigade,Men\n" + rows)
                self.assertEqual(army, wanted)
                self.assertShows(warnings, '"Corps" is read as a level')
                self.assertEqual([unit["fields"]["men"] for unit in self.state()["units"]], list("00120304"))

    def test_levels_in_another_order_and_a_row_of_totals(self):
        army, warnings = self.read_army("Men,Brigade,Division,Corps\n5,a,1st,I\n,Total\n")
        self.assertEqual(army, [("I", None), ("1st", "I"), ("a", "1st")])
        self.assertShows(warnings, "row 3 is left out")
        self.assertEqual(self.read_army("Troop,Squadron\nRed,Hussars\n", RULES)[0][1], ("Red", "Hussars"))

    def test_formations_that_the_rules_have_no_place_for(self):
        flat = "scale Side { blue, red }\nunit Body { side: Side shown }"
        for roster in ("Brigade,Unit,Side\n1st,,blue\n,Guns\n,Foot\n2nd,,red\n,Guns\n,Subtotal\n",
                       "Side,Brigade,Unit\nblue,1st,Guns\n,,Foot\nred,2nd,Guns\n",
                       "Name,Parent unit,Side\nGuns,1st\nFoot,1st\nGuns,2nd,red\n"):
            with self.subTest(roster):
                army, warnings = self.read_army(roster, flat)
                self.assertEqual(army, [("1st/Guns", None), ("Foot", None), ("2nd/Guns", None)])
                self.assertEqual([unit["side"] for unit in self.state()["units"]], ["Blue", "Blue", "Red"])
                self.assertShows(warnings, "are left out, because these rules have no place for them")
                self.assertEqual(self.read_army(self.play("export"), flat), (army, ""))

    def test_a_level_between_two_kinds_is_passed_over(self):
        rules = "scale Side { blue, red }\nunit Host { side: Side }\nunit Band { parent: Host }\nunit Chief { }"
        army, warnings = self.read_army("Host,Wing,Unit,Kind,Side\nA,Left,x,Band,red\nA,Right,x,Band,red\n"
                                        "A,-,Bo,Chief\n", rules)
        self.assertEqual(army, [("A", None), ("Left/x", "A"), ("Right/x", "A"), ("Bo", None)])
        self.assertEqual(self.unit("A")["side"], "red")
        self.assertShows(warnings, '"Wing" are left out', "Bo is not put under A")

    def test_a_dash_is_a_blank(self):
        self.assertEqual(self.read_army("name,parent,men\nA,-,–\n")[0], [("A", None)])
        self.assertEqual(self.read_army("Corps,Division,Unit\nI,1st,a\n,-,guns\n")[0][-1], ("guns", "I"))

    def test_a_heading_is_no_slip_for_a_field_that_its_cells_do_not_fit(self):
        self.assertShows(self.read_army("name,Size,Mien\nA,600,grim\n")[1], '"Size" is left', '"Mien" is left')

    def test_a_blank_level_is_no_level_where_names_are_repeated(self):
        self.assertEqual(self.read_army("Corps,Division,Unit\nI,1st,a\nI,1st,b\nI,,guns\n")[0][-1], ("guns", "I"))

    def test_a_formation_takes_its_units_side(self):
        self.read_army("Side,Corps,Unit\nblue,I,a\nred,I,b\n")
        self.assertEqual([(unit["name"], unit["side"]) for unit in self.state()["units"]],
                         [("blue/I", "Blue"), ("a", "Blue"), ("red/I", "Red"), ("b", "Red")])

    def test_a_heading_may_give_the_kind(self):
        for roster in ("Squadron,Troop,Riders\nHussars,Red,8\n", "Wing,Unit,Type,Riders\nHussars,Red,Troop,8\n"):
            self.read_army(roster, RULES)
            self.assertEqual([(unit["name"], unit["kind"], unit["fields"]["riders"]) for unit in self.state()["units"]],
                             [("Hussars", "Squadron", "10"), ("Red", "Troop", "8")])

    def test_rows_with_no_header_are_not_taken_for_one(self):
        self.write("a.csv", "Red,Troop\nBlue,Troop\n")
        self.assertShows(self.error("new", GAME, self.write("r.rules", RULES), "--roster", "a.csv"), '"name"')

    def test_a_requirement_is_enforced(self):
        self.write("r.rules", 'unit U { men: 0..9\n require men > 0 "It has no men" }\n'
                              'game { require sum(u in U: u.men) < 9 "Too large" }')
        errors = self.error("new", GAME, "r.rules", "--roster", self.write("a.csv", "name,men\nA,9\nB,0\n"))
        self.assertShows(errors, "row 3, B is against the rules: It has no men", "Too large")
        self.assertFalse((self.folder / GAME).exists())


class NewGames(GameTest):
    def test_options_and_fields_of_the_game(self):
        self.start("harsh", "Night=yes")
        self.assertEqual(self.state()["game"], {"harsh": "yes", "night": "yes", "spotter": "none"})

    def test_it_never_replaces_a_file(self):
        self.write(GAME, "notes")
        (self.folder / "link").symlink_to("nowhere")
        for name in (GAME, "link", "."):
            self.assertShows(self.error("new", name, "ww2"), "already exists")
        self.assertEqual(self.read(GAME), "notes")

    def test_a_failure_leaves_nothing(self):
        for words, message in [((GAME, "ww3"), "ww2"), ((GAME, "ww2", "nihgt"), "night"), (("no/g", "ww2"), "folder"),
                               ((GAME, "ww2", "turn=2"), "counts it"), ((GAME, "ww2", "--roster", "a.csv"), "a.csv")]:
            self.assertShows(self.error("new", *words), message)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_journal_of_an_earlier_game_is_not_adopted(self):
        self.write(GAME + "-journal", "pages")
        self.assertShows(self.error("new", GAME, "ww2"), "earlier game")

    def test_names_that_mean_something_to_sqlite(self):
        for name in (":memory:", "file:a?mode=ro"):
            self.start(game=name)
            self.out("play", name, "end turn")
            self.assertEqual(self.state(name)["turn"], 2)

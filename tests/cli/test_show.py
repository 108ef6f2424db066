"""list, show, check and test."""
import csv
import io

from support import NERVE, ROOT, NerveTest


class Listing(NerveTest):
    def test_everything_bundled_is_listed_with_its_title(self):
        listed = self.json("list")["rulesets"]
        files = {(path.stem, kind) for folder, kind in (("rulesets", "ruleset"), ("stdlib", "module"))
                 for path in (ROOT / folder).glob("*.rules") if not path.name.endswith(".examples.rules")}
        self.assertEqual({(entry["name"], entry["kind"]) for entry in listed}, files)
        self.assertEqual(list(csv.DictReader(io.StringIO(self.out("list", "--csv")))), listed)
        for entry in listed:
            self.assertEqual(self.json("show", entry["name"])["title"], entry["title"])
            self.assertIn(entry["name"], self.out("list"))


class Showing(NerveTest):
    def test_a_ruleset(self):
        self.assertShows(self.out("show", "nerve.rules"), "Nerve\nClub rules", "morale Morale test (Squad)",
                         "nerve, footing", "hit Hit (Squad): down", "lost 0..10 = 0 Figures lost",
                         "Quality: raw, trained, veteran")

    def test_one_rule_has_only_the_inputs_that_it_reads(self):
        text = self.out("show", "nerve.rules", "morale")
        self.assertShows(text, "quality Quality = trained", "night flag", "Under fire", "5-6 | pinned")
        self.assertNotIn("motto", text)

    def test_the_kind_that_takes_a_check_is_not_the_kind_that_it_gives(self):
        self.write("t.rules", "unit Gun { x: flag }\nunit Tank { y: flag }\ncheck mark for Gun = first(t in Tank)")
        check, = self.json("show", "t.rules")["checks"]
        self.assertEqual((check["unit"], check["gives_unit"]), ("Gun", "Tank"))

    def test_a_kind_and_a_scale(self):
        self.assertShows(self.out("show", "nerve.rules", "squad"), "motto text")
        self.assertShows(self.out("show", "nerve.rules", "Reaction"), "pinned Pinned down")

    def test_json_describes_a_form(self):
        checks = {check["name"]: check for check in self.json("show", "nerve.rules")["checks"]}
        self.assertEqual({name for name in checks if checks[name]["main"]}, {"morale", "hits", "beats"})
        inputs = {given["name"]: given for given in checks["morale"]["inputs"]}
        self.assertEqual(set(inputs), {"quality", "lost", "in_cover", "night"})
        self.assertEqual(inputs["lost"], {"shown": False, "asked": False,
                                          "name": "lost", "label": "Figures lost", "type": "number", "of": "unit",
                                          "default": "0", "required": False, "derived": False, "low": "0",
                                          "high": "10"})
        self.assertEqual(inputs["quality"]["values"][2], {"value": "veteran", "label": "Old hands, proven"})
        self.assertEqual((inputs["night"]["of"], inputs["night"]["default"]), ("game", "no"))
        self.assertTrue(checks["nerve"]["inputs"][0]["required"])

    def test_csv(self):
        self.assertIn("chart,morale,Squad,Reaction,,Morale test\n", self.out("show", "nerve.rules", "--csv"))
        self.assertIn("input,shots,hits,1..50,3,Shots\n", self.out("show", "nerve.rules", "hits", "--csv"))

    def test_source(self):
        self.assertEqual(self.out("show", "nerve.rules", "--source"), NERVE)
        self.assertEqual(self.out("show", "ww2", "--source"), (ROOT / "rulesets/ww2.rules").read_text("utf-8"))
        self.assertEqual(self.out("show", "nerve.rules", "beats", "--source"), NERVE.splitlines(True)[-1])

    def test_an_amended_rule_says_so(self):
        self.write("house.rules", "use nerve\namend morale { 5-7 | pinned }\n")
        self.assertIn("before it was amended", self.out("show", "house.rules", "morale"))

    def test_bytecode(self):
        self.assertShows(self.out("show", "nerve.rules", "--bytecode").lower(), "morale", "beats", "throw")
        self.assertNotIn("morale", self.out("show", "nerve.rules", "beats", "--bytecode"))

    def test_mistakes(self):
        self.assertIn("Try: morale", self.error("show", "nerve.rules", "morael"))
        self.assertIn("not a rule", self.error("show", "nerve.rules", "Squad", "--source"))
        self.assertIn("one of", self.error("show", "nerve.rules", "--source", "--json", status=2))


class Checking(NerveTest):
    def setUp(self):
        super().setUp()
        self.write("good.rules", "check coin = d2 = 1\n")
        self.write("bad.rules", '# é\ncheck a = "é" = "é" and\tnothing\n')

    def test_text_points_at_the_place(self):
        done = self.muster("check", "bad.rules", "good.rules", status=1)
        self.assertEqual(done.stdout, "bad.rules: 1 error\ngood.rules: no problems\n")
        lines = done.stderr.splitlines()
        self.assertTrue(lines[0].startswith("bad.rules:2:25: error: "), lines[0])
        self.assertEqual(lines[1].index("nothing"), lines[2].index("^^^^^^^"))

    def test_json_and_csv_hold_every_file(self):
        problems = self.json("check", "bad.rules", "good.rules", "absent.rules", status=1)["problems"]
        self.assertEqual([problems[0][key] for key in ("severity", "file", "line", "column", "length")],
                         ["error", "bad.rules", 2, 25, 7])
        self.assertEqual(len(problems), 2)
        self.assertEqual(self.json("check", "good.rules")["problems"], [])
        self.assertIn("\nerror,bad.rules,2,25,", self.muster("check", "bad.rules", "--csv", status=1).stdout)

    def test_a_very_long_line_is_cut_down(self):
        self.write("long.rules", "check a = max(" + "1, " * 900 + "nothing" + ", 1" * 900 + ")\n")
        lines = self.error("check", "long.rules").splitlines()
        self.assertLess(len(lines[1]), 200)
        self.assertEqual(lines[1].index("nothing"), lines[2].index("^"))

    def test_a_warning_is_not_a_failure(self):
        self.write("idle.rules", "unit Squad { idle: flag }\n")
        done = self.muster("check", "idle.rules")
        self.assertShows(done.stderr + done.stdout, "warning: ", "idle.rules: 1 warning")


class Testing(NerveTest):
    def test_it_counts_and_names_what_fails(self):
        self.write("t.rules", 'example "Right" { expect 1 + 1 = 2 }\nexample "Wrong" { expect 1 + 1 = 3 }\n')
        done = self.muster("test", "t.rules", "t.rules", status=1)
        self.assertEqual(done.stdout, "2 passed, 2 failed\n")
        self.assertShows(done.stderr, "t.rules:2:", '"Wrong"')
        self.assertEqual(self.json("test", "t.rules", status=1), {"format": 1, "passed": 1, "failed": 1})

    def test_rules_that_do_not_compile_fail(self):
        self.write("t.rules", "check\n")
        self.assertEqual(self.muster("test", "t.rules", "--csv", status=1).stdout, "passed,failed\n0,1\n")

    def test_it_says_when_there_is_nothing_to_run(self):
        self.assertIn("no example", self.muster("test", "nerve.rules").stderr)


CITED = """ruleset "Cited"
modifiers footing ref "4" {
  +1 "Dry" if d2 = 1 ref "4.1"
  +2 "Uphill" if d2 = 1
  # Ruling: snow is mud.
  -1 "Mud" if d2 = 1 ref "4.12, 9"
}
event slips {
  if d6 = 1 { say "It slips." ref "4.1a" }
}
"""


class Sections(NerveTest):
    def passages(self, section):
        self.write("c.rules", CITED)
        return [passage["text"] for passage in self.json("show", "c.rules", section)["passages"]]

    def test_a_list_gives_its_rows_and_other_rules_come_whole(self):
        lines = CITED.splitlines(keepends=True)
        self.assertEqual(self.passages("4.1"), [lines[1] + lines[2] + "  ...\n}\n", "".join(lines[7:])])
        self.assertEqual(self.passages("9"), [lines[1] + "  ...\n" + "".join(lines[4:7])])
        self.assertEqual(self.passages("4"), ["".join(lines[1:7]), "".join(lines[7:])])

    def test_a_house_rule_follows_its_base(self):
        self.write("house.rules", 'use nerve\r\namend footing { -2 "Night" if night ref "12.5" }\r\n')
        self.assertShows(self.out("show", "house.rules", "12.5"), "nerve.rules, line 22",
                         '}\n\nhouse.rules, line 2\namend footing { -2 "Night" if night ref "12.5" }\n')
        self.assertShows(self.out("show", "house.rules", "12.5", "--csv"), "file,line,text\nnerve.rules,22,")

    def test_one_that_nothing_cites(self):
        self.assertIn("cites section 12.7", self.error("show", "nerve.rules", "12.7"))


WHOLE_GAME = """scale Spot { head, body }
die Pack { 3 of head, body }
game { pack: pile of Pack }
unit Walker {
  armour(spot: Spot): 0..9 = 2 "Plating" shown
  near: flag asked
  foe: Walker
  require armour(head) < 9 "Top-heavy"
}
choice ducks "Duck?" for Walker usually near
check shot for Walker = (spot: draw(pack, 1), through: d6 > foe.armour(head) + armour(body))
"""


class WholeGames(NerveTest):
    def setUp(self):
        super().setUp()
        self.write("w.rules", WHOLE_GAME)

    def test_text(self):
        self.assertShows(self.out("show", "w.rules"), "Choices\n ducks Duck? (Walker)", "pack pile of Pack\n",
                         "armour.head 0..9 = 2 Plating. One for each Spot\n near flag (asked)",
                         "Not allowed: Top-heavy", "Pack: 3 of head, body")
        self.assertShows(self.out("show", "w.rules", "shot"), "parts (spot: Spot, through: flag)", "foe.FIELD=VALUE")
        self.assertShows(self.out("show", "w.rules", "Walker"), "Not allowed: Top-heavy", "Spot: head, body")
        self.assertEqual(self.out("show", "w.rules", "Pack").strip(), "Pack: 3 of head, body")

    def test_json(self):
        answer = self.json("show", "w.rules")
        checks = {check["name"]: check for check in answer["checks"]}
        fields = {field["name"]: field for field in answer["units"][0]["inputs"]}
        self.assertEqual(checks["ducks"]["kind"], "choice")
        self.assertEqual([(part["name"], part["type"]) for part in checks["shot"]["parts"]],
                         [("spot", "scale"), ("through", "flag")])
        self.assertEqual((fields["armour.body"]["group"], fields["armour.body"]["shown"], fields["near"]["asked"],
                          fields["foe"]["unit"], answer["inputs"][0]["die"]), ("armour", True, True, "Walker", "Pack"))
        self.assertEqual(answer["units"][0]["requirements"], ["Top-heavy"])
        self.assertEqual(answer["dice"][0]["faces"], [{"face": "head", "copies": 3}, {"face": "body", "copies": 1}])
        self.assertIn("face,head,Pack,,3,", self.out("show", "w.rules", "--csv"))

    def test_meanings_choices_and_direct_inputs(self):
        self.write("m.rules", 'game {\n lost: 0..9\n ## Half or\n ## more.\n half is lost > 4\n luck is 3\n}\n'
                              'choice again "Again?"\n## A test.\ncheck test = half or again or d6 > luck\n')
        check, = (check for check in self.json("show", "m.rules")["checks"] if check["name"] == "test")
        self.assertEqual((check["meaning"], check["choices"]), ("A test.", ["again"]))
        self.assertEqual([(field.get("meaning"), field.get("direct")) for field in check["inputs"]],
                         [(None, None), ("Half or more.", False), (None, True)])

    def test_a_check_that_is_always_called_off_is_not_a_main_one(self):
        self.write("m.rules", 'game { on: flag }\ncheck hook = d6\ncheck test = d6\n'
                              'triggers hook { "On" when on }\nbefore hook { cancel }\n'
                              'triggers test { "On" when on }\nbefore test { if on { cancel } }\n')
        self.assertEqual([check["main"] for check in self.json("show", "m.rules")["checks"]], [False, True])

    def test_a_count_of_subordinates_is_a_direct_input(self):
        self.write("m.rules", 'unit U {\n parent: U\n subordinates: U\n down: flag\n'
                              ' gone is count(u in subordinates where u.down)\n}\n'
                              'check test for U = name = "" or down or d6 > gone\n')
        inputs = {field["name"]: field for field in self.json("show", "m.rules")["checks"][0]["inputs"]}
        self.assertEqual((inputs["gone"]["direct"], inputs["name"]["of"]), (True, "unit"))


class Companions(NerveTest):
    def test_examples_beside_the_rules_are_run_too(self):
        self.write("club.rules", 'check two = 2\nexample "Own" { expect two = 2 }\n')
        self.write("club.examples.rules", 'use club\nexample "Right" { expect two = 2 }\n'
                                          'example "Wrong" { expect two = 3 }\n')
        for name in "club", "club.rules":
            done = self.muster("test", name, status=1)
            self.assertEqual(done.stdout, "2 passed, 1 failed\n")
            self.assertIn("club.examples.rules:3", done.stderr)
        self.write("club.examples.rules", "use club\nexample {")
        self.assertEqual(self.muster("test", "club", status=1).stdout, "1 passed, 1 failed\n")

    def test_a_bundled_ruleset_has_its_own(self):
        count = (ROOT / "rulesets" / "stand_count.examples.rules").read_text().count("\nexample ")
        self.assertEqual(self.json("test", "stand_count")["passed"], count)

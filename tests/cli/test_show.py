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

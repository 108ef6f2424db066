"""The bundled systems against a second statement of their rules, and the parts of a result that are only words."""
import random
import re
from collections import Counter
from fractions import Fraction

from support import ROOT, MusterTest

DIE_MODIFIERS = [3, 2, 1, 1, 0, 0, -1, -1, -2, -3]
BY_GRADE_FROM_4 = {"platoon_test": ["ok", "half_move", "half_move", "cover", "halt", "retire"],
                   "company_test": ["ok", "ok", "ok", "halt", "halt", "retire"]}
FLAGS = """out_of_command leaderless enemy_afv_near anti_tank close_terrain poor_visibility infantry_screen night smoke
    fog indirect_fire bombed rocketed dive_bombed field_defences hull_down enemy_within_200m""".split()


def ww2_odds(test, given, flags):
    def some(names):
        return bool(flags & set(names.split()))

    afv = given["arm"] == "afv"
    grade = given["morale_value"] + given.get("halted", 0) + 2 * given.get("retired", 0)
    grade += min(3, 4 * (given["dispersed"] + given["neutralised"] + given["disabled"]) // given["elements"])
    grade += some("out_of_command") + some("leaderless") + some("night smoke fog") + some("indirect_fire bombed")
    grade += given["arm"] == "infantry" and some("enemy_afv_near") and not some("anti_tank")
    grade += afv and some("close_terrain poor_visibility night smoke fog") and not some("infantry_screen")
    grade += 2 * some("rocketed dive_bombed")
    grade -= some("field_defences") or (afv and some("hull_down"))
    grade -= given["enemy_disabled_now"] > given["disabled_now"]
    fanatic = given["morale_value"] == 1 and some("enemy_within_200m")
    faces = Counter("charge" if fanatic and abs(luck) == 3 else BY_GRADE_FROM_4[test][min(5, max(0, grade + luck - 4))]
                    for luck in DIE_MODIFIERS)
    return {result: Fraction(count, 10) for result, count in faces.items()}


class SecondWorldWar(MusterTest):
    def test_random_situations(self):
        chance = random.Random(1944)
        for test in 60 * list(BY_GRADE_FROM_4):
            given = {name: chance.randint(0, 2)
                     for name in ("dispersed", "neutralised", "disabled", "disabled_now", "enemy_disabled_now")}
            given.update(morale_value=chance.randint(1, 6), elements=chance.randint(6, 12),
                         arm=chance.choice(["infantry", "afv", "other"]))
            if test == "company_test":
                given.update(halted=chance.randint(0, 2), retired=chance.randint(0, 1))
            flags = {flag for flag in FLAGS if chance.random() < 0.2}
            words = [f"{name}={value}" for name, value in given.items()] + sorted(flags)
            self.assertEqual(self.odds("ww2", test, *words), ww2_odds(test, given, flags), words)

    def said(self, inputs):
        return " ".join(self.json("roll", "ww2", "platoon_test", *inputs.split(), "--dice", "1")["said"])

    def test_advancing_vehicles_disperse_only_under_fire(self):
        self.assertIn("disperse", self.said("morale_value=2 arm=afv under_fire"))
        self.assertNotIn("disperse", self.said("morale_value=2 arm=afv"))

    def test_only_infantry_lie_flat(self):
        self.assertIn("lie flat", self.said("morale_value=5"))
        self.assertNotIn("lie flat", self.said("morale_value=5 arm=afv"))

    def test_crews_bail_out_of_neutralised_vehicles(self):
        self.assertIn("bails out", self.said("morale_value=6 arm=afv neutralised=1"))
        self.assertNotIn("bails out", self.said("morale_value=6 arm=afv"))

    def test_a_unit_retires_to_its_rally_point_if_it_has_one(self):
        self.assertIn("to its rally point", self.said("morale_value=6 rally_point"))
        self.assertIn("off the table", self.said("morale_value=6"))


class ClauseTables(MusterTest):
    def test_each_clause_names_a_rule_and_an_example_that_exist(self):
        for system in "ww2", "macaroni", "crossfire", "stand_count", "situational":
            page = (ROOT / "docs" / "systems" / f"{system}.md").read_text()
            rules, examples = ((ROOT / "rulesets" / f"{system}{end}.rules").read_text() for end in ("", ".examples"))
            rows = re.findall(r"^\| .* \| .* \| (`.*`) \| (.*) \|$", page.split("clause by clause")[1], re.MULTILINE)
            self.assertTrue(rows)
            for names, example in rows:
                self.assertIn(f'example "{example}"', examples)
                for name in re.findall(r"`(\w+)`", names):
                    self.assertRegex(rules, rf"(?m)^(private )?[a-z]+ {name}\b")

    def test_every_paragraph_of_the_second_world_war_chapter_is_cited(self):
        rules = (ROOT / "rulesets" / "ww2.rules").read_text()
        for section, paragraphs in {2: 8, 3: 3, 4: 7, 5: 4, 6: 2, 7: 4, 8: 4, 9: 4}.items():
            for paragraph in range(1, paragraphs + 1):
                self.assertIn(f'ref "16.{section}.{paragraph}"', rules)

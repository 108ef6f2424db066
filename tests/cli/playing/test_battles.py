"""Plays the battles in examples/battles. What each must come to was worked out from its rules and its dice."""
from support import ROOT, MusterTest

BATTLES = ROOT / "examples" / "battles"


class Battles(MusterTest):
    def fight(self, system):
        self.muster("new", "game.muster", system, "--roster", BATTLES / f"{system}.csv")
        self.story = " ".join(self.out("play", "game.muster", stdin=(BATTLES / f"{system}.play").read_text()).split())
        self.units = {unit["name"]: unit["fields"] for unit in self.json("play", "game.muster", "status")["units"]}

    def expect(self, name, **fields):
        self.assertEqual({field: self.units[name][field] for field in fields}, fields)

    def test_ww2(self):
        self.fight("ww2")
        self.assertShows(self.story, "makes for cover", "to its rally point", "2 Platoon rallies")
        self.expect("1 Platoon", state="cover", imposed="halt")
        self.expect("2 Platoon", state="ok", disabled="2", whereabouts="in_action")
        self.expect("A Company", state="halt")
        self.expect("Battalion", state="ok")

    def test_macaroni(self):
        self.fight("macaroni")
        self.assertShows(self.story, "two moves back in disorder", "half a move back, led by its", "Town Guard rallies")
        self.expect("Town Guard", state="pass", disordered="no", lost="4")

    def test_crossfire(self):
        self.fight("crossfire")
        self.assertShows(self.story, "First is spent", "Rifles is relieved", "Grenadiers wins the round")
        self.expect("Rifles", last_score="1", days="0")
        self.expect("Grenadiers", rounds_won="1", days="1")
        self.expect("First", stands="9", spirit="attacking")
        self.expect("Erste", stands="16")

    def test_stand_count(self):
        self.fight("stand_count")
        self.expect("Volunteers", state="rout", stands="3")
        self.expect("Iron Brigade", state="pass")
        self.expect("Zouaves", state="hold")

    def due_after(self, system, script, *options):
        self.muster("new", "game.muster", system, *options)
        self.muster("play", "game.muster", stdin=script.replace("; ", "\n"))
        return [due["unit"] for due in self.json("play", "game.muster", "due")["due"]]

    def test_macaroni_lists_no_check_for_a_routed_or_destroyed_unit(self):
        script = ("add Regiment Routed; add Regiment Destroyed; add Regiment Steady; Routed charged dice 1,1; "
                  "Routed loses 12; Destroyed loses 60; Steady loses 12")
        self.assertEqual(self.due_after("macaroni", script, "check_every_loss"), ["Steady"])

    def test_stand_count_lists_no_check_for_a_routed_destroyed_or_engaged_unit(self):
        script = ("add Regiment Routed state=rout; add Regiment Destroyed; add Regiment Engaged in_melee; "
                  "add Regiment Steady; Routed small_arms_fire; Destroyed artillery_fire lost=5; Engaged sees_rout; "
                  "Steady sees_rout")
        self.assertEqual(self.due_after("stand_count", script), ["Steady"])

    def test_volley(self):
        self.fight("volley")
        self.assertShows(self.story, "Town Levy routs", "The Consul falls", "The battle is over: Blue wins.")
        self.expect("Republic", points_lost="32")
        self.expect("Duchy", points_lost="0")
        self.expect("Cuirassiers", stands="4", hits="2", band="4")

    def test_situational(self):
        self.fight("situational")
        self.assertShows(self.story, "Old Guard makes a last stand", "disgrace of 9th Light is permanent")
        self.expect("Landwehr", grade="crack", district_level="1")
        self.expect("57th Line", grade="elite")
        self.expect("9th Light", grade="veteran")

    def test_ww2_situational(self):
        self.fight("ww2_situational")
        self.expect("Garrison", morale_value="3", district_level="1")
        self.expect("Paras", morale_value="3", district_level="0")

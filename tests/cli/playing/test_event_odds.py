"""What an event would do, before it is reported."""
from fractions import Fraction as F

from games import GAME, GameTest

FATES = '''
die Pack { 2 of 1, 2 }
game { pack: pile of Pack }
unit Ship {
  hull:   0..9 = 2
  escort: Ship
  fired:  flag each turn
  fogged: flag asked
}
choice dodges for Ship usually hull < 2
event shelled for Ship {
  let shot = d6.total
  if shot > 4 { remove self } else if shot = 4 { hull = 0 }
}
event scuttled for Ship { remove self }
event launches for Ship { if d3 > 1 { escort = Ship() } }
event rammed for Ship { if not dodges and not fogged { hull -= 1 } }
event salvo for Ship { hull = min(9, d6!) }
event patched for Ship { hull += d10 }
event surrenders for Ship { refuse "Never." }
event storm { for ship in Ship { ship.hull = d6 } }
event tide { let height = d6.total\n for ship in Ship { ship.hull = height } }
event gale(force: 0..9, spares: 0..9 = 0) { for ship in Ship { ship.hull = force - spares + d2 } }
event dusk { if deal(pack) = 2 { end turn } }
'''


class Forecast(GameTest):
    def forecast(self, line):
        """The chances of each field, which are found without changing the game."""
        before = self.contents()
        (case,) = self.json("play", GAME, f"odds {line}")["cases"]
        self.assertEqual(self.contents(), before)
        self.parts = case["parts"]
        return {name: {each["value"]: F(each["chance"]) for each in part["outcomes"]}
                for name, part in self.parts.items()}


class WithChecks(Forecast):
    def setUp(self):
        super().setUp()
        self.start()

    def test_it_follows_the_checks_up_the_army(self):
        # Half lost is -2, so Red runs on a 2d6 of up to 6, and wavers on 7 or 8. Only if it runs do the Hussars test.
        runs = F(15, 36)
        self.assertEqual(self.forecast("Red hit 4"), {
            "Red Troop.lost": {"4": 1},
            "Red Troop.state": {"steady": F(10, 36), "wavers": F(11, 36), "runs": runs},
            "Hussars.state": {"steady": 1 - runs * F(15, 36), "wavers": runs * F(9, 36), "runs": runs * F(6, 36)}})
        self.assertEqual([self.parts["Red Troop.state"][key] for key in ("unit", "field", "from_text", "result")],
                         ["Red Troop", "state", "Steady", True])
        self.assertShows(self.play("odds Red hit 4"), "lost 0 → 4", "steady (27.8%), wavers (30.6%) or runs (41.7%)")

    def test_a_field_can_be_supposed(self):
        self.assertEqual(self.forecast("Scouts charged night")["Scouts.state"]["runs"], F(10, 36))

    def test_what_is_due_already_is_left_out_and_stays_due(self):
        self.play("Red hit 4")
        self.assertEqual(self.forecast("Scouts hit").keys(), {"Scouts.lost", "Scouts.state"})
        self.assertShows(self.play("odds Scouts hit", "due"), "due already", "Red Troop nerve")

    def test_the_game_goes_on_as_if_nobody_had_asked(self):
        plain = self.play("Red hit 4", "resolve")
        self.play("undo all")
        self.assertTrue(self.play("odds Red hit 4", "Red hit 4", "resolve").endswith(plain))


class WithFates(Forecast):
    def setUp(self):
        super().setUp()
        self.start(rules=FATES, roster="name,escort,fired\nArgo,,x\nBeagle,Argo,\n")

    def test_a_unit_that_may_be_removed_has_the_odds_if_it_stays(self):
        self.assertEqual(self.forecast("Argo shelled"), {
            "Argo.in play": {"no": F(1, 3), "yes": F(2, 3)}, "Argo.hull": {"0": F(1, 4), "2": F(3, 4)},
            "Beagle.escort": {"none": F(1, 3), "Argo": F(2, 3)}})
        self.assertEqual(self.parts["Argo.hull"]["mean"], "3/2")
        self.assertEqual(self.forecast("Beagle scuttled"), {"Beagle.in play": {"no": 1}})

    def test_a_new_unit(self):
        self.assertEqual(self.forecast("Argo launches"), {"Argo.escort": {"none": F(1, 3), "new unit 1": F(2, 3)}})

    def test_choices_are_the_usual_ones_and_facts_stand(self):
        self.assertEqual(self.forecast("Argo rammed"), {"Argo.hull": {"1": 1}})
        for supposed in "hull=1", "fogged":
            self.assertEqual(self.forecast(f"Argo rammed {supposed}"), {})
        self.assertShows(self.play("odds Argo rammed fogged"), "would change nothing")

    def test_a_card_that_ends_the_turn(self):
        odds = self.forecast("dusk")
        self.assertEqual((odds["turn"], odds["Argo.fired"]),
                         ({"1": F(2, 3), "2": F(1, 3)}, {"no": F(1, 3), "yes": F(2, 3)}))
        self.assertEqual(sorted(odds["pack"].values()), [F(1, 3), F(2, 3)])

    def test_an_event_of_the_whole_game_takes_its_inputs(self):
        self.assertEqual(self.forecast("gale force=6 spares=2")["Argo.hull"], {"5": F(1, 2), "6": F(1, 2)})

    def test_many_units_that_fare_alike_or_each_in_its_own_way(self):
        self.play(*(f"add Ship S{number}" for number in range(10)))
        for event in "tide", "storm":
            self.assertEqual(list(self.forecast(event).values()), [{face: F(1, 6) for face in "123456"}] * 12)
            self.assertEqual({part["mean"] for part in self.parts.values()}, {"7/2"})

    def test_an_exploding_die(self):
        self.assertEqual(self.forecast("Argo salvo")["Argo.hull"]["9"], F(1, 6) * F(4, 6))

    def test_mistakes(self):
        for line, piece in [("Argo surrenders", "Never."), ("Argo patched", "from 0 to 9"),
                            ("Argo,Beagle salvo", "one unit at a time"), ("Argo salvo dice 3", "neither can be given"),
                            ("Argo rammed choose yes", "neither can be given")]:
            with self.subTest(line):
                self.refused(f"odds {line}", piece)

"""What saves an umpire typing and looking things up: several units at once, the board, and the report."""
from games import GAME, RULES, GameTest

SIDES = '''
ruleset "Two sides"
scale Side { blue, red }
scale Grade { line, elite }
scale Card { ace, king }
die Pack { 2 of ace, king }
game {
  hand: pile of Pack = none
  require count(t in Troop where t.side is blue) <= 2 "Too many blues"
}
unit Troop {
  side:      Side shown
  lost:      0..9 = 0 "Men lost" each battle
  grade:     Grade
  irregular: flag "Irregulars"
  dazed:     flag
  morale is 10 - lost "Morale" shown
  require lost < 9 "Nobody is left"
}
event hit for Troop (men: 1..9 = 1) { lost += men }
event stunned for Troop { dazed = yes for 2 turns }
event advances for Troop
event cheers for Troop
event waves for Troop
event splits for Troop { Troop(side: side) }
event disbands for Troop { remove self }
event dusk { end turn }
check holds "Holding on" for Troop = d6 > lost
triggers holds for Troop {
  "Loss"    on hit if lost > 1
  "Advance" on advances if not irregular
  "Cheer"   once on cheers
}
result no of holds for Troop { say "{name} gives way." }
result yes of holds for Troop { }
check muster_roll for Troop = yes
triggers muster_roll for Troop { "Dazed" when dazed now }
before muster_roll for Troop { cancel }
after battle_ends for Troop { if lost = 0 and side is red { grade = elite
  say "{name} is promoted." } }
'''
ARMIES = "name,side\nRifles,blue\nHussars,red\nMilitia,blue\n"


class Adjustments(GameTest):
    def setUp(self):
        super().setUp()
        self.start()

    def test_fields_go_up_and_down(self):
        for line, field, value in [("riders+=5", "riders", "13"), ("riders -= 2", "riders", "11"),
                                   ("riders+= -1", "riders", "10"), ("supply-=25%", "supply", "3/4")]:
            self.play(f"set Red {line}")
            self.assertEqual(self.unit("Red Troop")[field], value)

    def test_a_signed_value_is_set_and_says_so(self):
        self.assertShows(self.play("set Red riders=+1"), "riders is set to 1", "riders+=1")
        self.assertEqual(self.unit("Red Troop")["riders"], "1")
        self.refused("set Red riders=-1", "riders-=1")

    def test_mistakes(self):
        for line, piece in [("set Red riders+=13", "21"), ("set Red drill+=1", "not a number"),
                            ("add Troop New riders+=1", "no value yet"), ("Red hit riders_down+=1", "no value yet"),
                            ("set Red losses+=1", "worked out"), ("set Red ridres+=1", "riders"),
                            ("set riders+=1", "belongs to a unit"), ("set Red riders + 2", "Try: riders+=2"),
                            ("set Red riders +2", "Try: riders+=2"), ("set Red riders - 2", "Try: riders-=2"),
                            ("Red charged dice", "needs the faces"), ("Red hit choose", "needs the answers")]:
            with self.subTest(line):
                self.refused(line, piece)


class SeveralUnits(GameTest):
    def setUp(self):
        super().setUp()
        self.start()

    def losses(self):
        return [int(unit["fields"]["lost"]) for unit in self.state()["units"]]

    def test_lists_and_all(self):
        for line, lost in [("Red,Blue hit", [1, 1, 0, 0]), ("Red Troop, Scouts hit 2", [2, 0, 0, 2]),
                           ('set "Blue Troop","Hussars" lost=3', [0, 3, 3, 0]), ("all hit", [1, 1, 1, 1]),
                           ("all of Hussars hit", [1, 1, 1, 0]), ("set all lost+=2", [2, 2, 2, 2])]:
            with self.subTest(line):
                self.play(line)
                self.assertEqual(self.losses(), lost)
                self.play("undo")
                self.assertEqual(self.losses(), [0, 0, 0, 0])

    def test_a_mistake_for_one_changes_none(self):
        self.refused("Red,Hussars hit 5", "Hussars has not so many")
        self.refused("set all riders+=11", "Blue Troop")
        self.refused("Red,Nobody hit", '"Nobody"')
        self.refused("Red,Red hit", "twice")
        self.refused("all sleeps", "no event")

    def test_all_passes_over_those_that_the_rules_refuse(self):
        self.assertShows(self.play("all hit 5"), "Not Hussars: Hussars has not so many riders.")
        self.assertEqual(self.losses(), [5, 5, 0, 5])
        self.refused("all hit 20", "not so many")

    def test_all_is_those_that_have_it(self):
        self.start(game="other.muster", roster="name,kind\na,A\nb,B\n",
                   rules="unit A { x: 0..9 }\nunit B { }\nevent e for A { x += 1 }")
        self.assertShows(self.out("play", "other.muster", stdin="set all x=2\nall e\n"), "x 2 → 3")

    def test_a_name_wins(self):
        self.play("add Troop All", 'add Troop "Red, the other"', "all hit", '"Red, the other",Blue hit 2')
        self.assertEqual(self.losses(), [0, 2, 0, 0, 1, 2])

    def test_quotes_read_back_exactly(self):
        self.play('add Troop "The “Old” \\"Guard\\" \\\\"')
        self.assertEqual(self.state()["units"][-1]["name"], 'The “Old” "Guard" \\')

    def test_checks_and_removal(self):
        self.play("all hit", "drop Red,Blue")
        self.assertEqual(len(self.json("play", GAME, "take all dice 6,6,6,6")["checks"]), 2)
        self.play("remove all of Hussars")
        self.assertEqual([unit["name"] for unit in self.state()["units"]], ["Scouts"])

    def test_a_field_of_the_unit_that_a_field_names(self):
        self.refused("set Red rival.lost=2", "no unit")
        self.play("set Red rival=Blue rival.lost=2")
        self.assertEqual(self.losses(), [0, 2, 0, 0])


class TwoSides(GameTest):
    def setUp(self):
        super().setUp()
        self.start(rules=SIDES, roster=ARMIES)


class Board(TwoSides):
    def test_it_has_shown_fields_orders_and_what_is_due_by_side(self):
        self.play("Rifles hit 3", "resolve dice 2", "Hussars hit 2")
        self.assertEqual([line.split() for line in self.play("status").splitlines()][3:], [
            ["Unit", "Morale", "Due"], ["Blue"], ["Rifles", "7"], "Turn 1: Rifles gives way.".split(),
            ["Militia", "10"], ["Red"], ["Hussars", "8", "holds"]])
        self.assertNotIn("Militia", self.play("status Rifles,Hussars"))

    def test_orders_last_until_the_next_result_or_battle(self):
        self.play("Rifles hit 3", "resolve dice 2", "end turn", "end turn")
        self.assertNotIn("gives way", self.play("status"))
        self.assertEqual(self.unit("Rifles")["orders"], {"turn": 1, "said": "Rifles gives way."})
        for line in ("take Rifles holds dice 6", "end battle"):
            self.play(line)
            self.assertNotIn("orders", self.unit("Rifles"))
            self.play("undo")

    def test_what_is_said_with_a_new_state_replaces_the_orders(self):
        self.start(game="other.muster", roster=ARMIES, rules=SIDES + """
            event bleeds for Troop { lost += 1\n say "Ouch." }
            event rallies for Troop { grade = elite\n say "{name} turns and fights." }""")
        for line, orders in [("Rifles hit 3\nresolve dice 2", "Rifles gives way."),
                             ("Rifles bleeds", "Rifles gives way."), ("Rifles rallies", "Rifles turns and fights.")]:
            self.out("play", "other.muster", stdin=line)
            self.assertEqual(self.state("other.muster")["units"][0]["orders"]["said"], orders)

    def test_a_narrow_screen_breaks_no_name(self):
        self.start(game="other.muster", roster="name,kind\nThe Old Guard,A\nSecond,A\nThird,A\nStaff,B\n",
                   rules='unit A { men: 0..9 = 5 shown }\n'
                         'unit B { a: number = 1 "Quartermastership" shown\n b: number = 2 "Superintendency" shown }')
        terminal = self.terminal("play", "other.muster", "status", columns=44)
        terminal.finish()
        self.assertShows(terminal.text, "The Old Guard 5", "Staff Quartermastership: 1;")

    def test_requirements_are_flagged(self):
        self.play("add Troop Guards", "set Rifles lost=9")
        self.assertShows(self.play("status"), "Against the rules: Too many blues", "Against the rules: Nobody is left")
        self.assertEqual((self.state()["broken"], self.unit("Rifles")["broken"]),
                         (["Too many blues"], ["Nobody is left"]))

    def test_the_brief_form(self):
        self.play("Rifles hit 2", "Militia hit", "undo")
        board = self.json("play", GAME, "status --brief")
        self.assertEqual((board["undone"], board["done"], board["queue"][0]["label"]), (True, 1, "Holding on"))
        self.assertEqual([(each["label"], each["text"]) for each in board["units"][0]["shown"]], [("Morale", "8")])
        self.assertNotIn("fields", board["units"][0])

    def test_help_for_a_unit_has_its_controls(self):
        self.start(game="other.muster", rules=RULES + 'event sleeps for Troop { refuse "Not now." }\n'
                   'event rests for Troop (n: 0..3 = 0) { if n = 0 { refuse "For how long?" } }')
        controls = self.json("play", "other.muster", "help Red")
        self.assertEqual([(event["name"], event["refused"]) for event in controls["events"]],
                         [("hit", None), ("charged", None), ("rests", None), ("sleeps", "Not now.")])
        self.assertEqual(controls["events"][0]["inputs"], [
            {"name": "riders_down", "label": "Riders down", "type": "number", "value": "1", "low": "1", "high": "20",
             "required": False}])
        self.assertEqual([check["name"] for check in controls["checks"]], ["nerve"])
        self.assertShows(self.out("play", "other.muster", "help Red"), "not now: Not now.")


class WholeGames(TwoSides):
    def test_a_timer_is_saved(self):
        self.assertNotIn("Muster roll", self.play("Rifles stunned", "end turn"))
        self.assertEqual(self.unit("Rifles")["timers"], {"dazed": 1})
        self.assertShows(self.play("status Rifles"), "yes, to the end of turn 2")
        self.assertShows(self.play("dusk"), "dazed → no", "Turn 3 begins.")

    def test_piles_are_set_and_adjusted(self):
        for line, hand in [("hand=2 of ace, king", "2 of ace, king"), ("hand-=ace", "ace, king"),
                           ("hand += king", "ace, 2 of king"), ("hand=none", "none")]:
            self.play(f"set {line}")
            self.assertEqual(self.state()["game"]["hand"], hand)
        self.refused("set hand-=ace", "no more of ace")

    def test_the_rules_bring_units_in_and_take_them_out(self):
        self.assertShows(self.play("Hussars splits", "Hussars splits"),
                         "Troop 1 (Troop) joins", "Troop 2 (Troop) joins")
        self.assertShows(self.play('"Troop 1" disbands'), "Troop 1 leaves the game.")
        self.assertEqual([(unit["name"], unit["side"]) for unit in self.state()["units"]][3:], [("Troop 2", "Red")])

    def test_a_report_that_leads_to_nothing_says_why(self):
        self.play("set Militia irregular", "Rifles cheers")
        for line, why in [("Militia advances", 'because "Irregulars" holds'), ("Rifles cheers", "already due"),
                          ("drop Rifles\nRifles cheers", "only once in a battle"), ("Rifles waves", "changes nothing")]:
            self.assertShows(self.play(line), why)
        self.assertNotIn("not called", self.play("Hussars advances"))


class Report(TwoSides):
    def fight(self):
        return self.play("Rifles hit 2", "resolve dice 1", "end turn", "Rifles hit", "remove Militia",
                         "take Hussars holds dice 6", "end battle dice 5")

    def test_a_battle_ends_with_its_summary(self):
        self.assertShows(self.fight(), "Battle 1, which ended in turn 2", "Rifles 7",
                         "Holding on: No (turn 1), Yes (turn 2)", "Blue d6 2 3 3.5")

    def test_as_json(self):
        self.fight()
        self.play("Hussars hit")
        first, second = self.json("play", GAME, "report")["battles"]
        rifles, militia, hussars = first["units"]
        self.assertEqual([(test["turn"], test["result"]) for test in rifles["tests"]], [(1, "No"), (2, "Yes")])
        self.assertEqual(rifles["changes"], [{"label": "Men lost", "from": "0", "to": "3"}])
        self.assertEqual((militia["left"], hussars["afterwards"], first["said"]),
                         (True, [{"label": "Grade", "from": "Line", "to": "Elite"}], ["Hussars is promoted."]))
        self.assertEqual([(luck["side"], luck["count"], luck["total"], luck["expected"]) for luck in first["luck"]],
                         [("Blue", 2, 6, 7), ("Red", 1, 6, 3.5)])
        self.assertAlmostEqual(first["luck"][1]["deviations"], 2.5 / (35 / 12) ** 0.5, 3)
        self.assertEqual((second["over"], [each["battle"] for each in self.json("play", GAME, "report 2")["battles"]]),
                         (False, [2]))
        self.refused("report 3", "at most 2")

    def test_battle_by_battle_has_the_shown_fields_that_differ(self):
        self.fight()
        self.play("Rifles hit", "take Rifles holds dice 6", "take Rifles holds dice 6")
        story, table = self.out("play", GAME, "report", "--markdown").split("Battle by battle")
        self.assertShows(story, "Yes ×2 (turn 1)")
        self.assertRegex(table, r"\| Rifles \| [^|;]*: 7 \| [^|;]*: \d \|")

    def test_undo_takes_it_out_of_the_story(self):
        self.play("Rifles hit 2", "resolve dice 1", "undo")
        self.assertNotIn("Holding on", self.play("report"))

    def test_a_name_stays_text_in_each_form(self):
        self.play('set Rifles name="<b>R|*"')
        self.play('"<b>R|*" hit', "end battle", '"<b>R|*" hit')
        self.assertShows(self.out("play", GAME, "report", "--html"), "<td>&lt;b&gt;R|*</td>", "<h2>Battle by battle")
        self.assertRegex(self.out("play", GAME, "report", "--markdown"), r"\n\| \S*R\\\|\\\* \| 9 \|")

    def test_rules_may_have_their_own_event_called_report(self):
        self.start(game="other.muster", roster="name\nA\n", rules='unit U { }\nevent report { say "Bang." }')
        self.assertShows(self.out("play", "other.muster", "report"), "Bang.")

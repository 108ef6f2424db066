"""Throws, choices and facts that a roll or a command asks of the player."""
import json

from games import GAME, GameTest

RULES = '''
scale Reaction { stand, evade "Run for it" }
scale Nerve { steady, shaken }
scale Card { blue, red }
die Pack { 2 of blue, red }
game { pack: pile of Pack }

unit Troop {
  parent:    Wing
  mounted:   flag
  luck:      0..3 = 2
  chose:     Reaction
  in_cover:  flag "In cover" asked
  dug_in:    flag "Dug in" asked
  hull_down: flag "Hull down" asked
  shelled:   flag asked each turn
  near:      flag "Enemy near" asked
  bombed:    flag asked
  range:     0..48 = 12 asked
}
unit Wing with Troop { subordinates: Troop }

modifiers footing for Troop {
  +1 "Cover"     if in_cover
  +1 "Trenches"  if in_cover and dug_in
  +1 "Hull down" if mounted and hull_down
  -1 "Shelled"   if shelled
}
chart nerve for Troop on d6 + footing {
  3 or less | shaken
  4+        | steady
}
event hit for Troop
triggers nerve for Troop { "Hit" on hit }
result steady for Troop { }
result shaken for Troop { }
result shaken for Wing { for troop in subordinates { if troop.near { say "{troop.name} flees." } } }

choice again "Throw again?" for Troop (score: number) usually score = 1
choice react "Evade or stand?" for Troop among Reaction usually stand
choice spend "How much luck?" for Troop among 0..luck
choice mate "With whom?" for Troop among troop in Troop where troop != self
event rides for Troop { say "With {mate.name}." }
event leaps for Troop {
  let score = d6.total
  while score < 4 and luck > 0 and again(score) {
    luck -= 1
    score = d6.total
  }
  say "Scored {score}."
}
event charged for Troop { chose = react }
event aims for Troop { say "Range {range}." }
event ducks for Troop { if near or bombed { say "Down!" } }
event dawn { for troop in Troop { if troop.bombed { say "{troop.name} digs out." } } }
event gas (cloud: 1..9) { for troop in Troop { if troop.luck < cloud and troop.near { say "{troop.name} chokes." } } }
event flees for Troop { if near { say "Caught." } else if in_cover { say "Hides." } else if range > 9 { say "Rides." } }
after turn_ends for Troop { if mounted and near { say "{name} is overtaken." } }
event storm { for troop in Troop { if troop.near or troop.bombed { say "{troop.name} shelters." } } }
event turn_card { say "A {deal(pack)} card." }
check boosted for Troop = d6 + spend
'''
ROSTER = "name,kind,parent\nLeft,Wing,\nAnn,Troop,Left\nBob,Troop,Left\n"


def objects(text):
    decoder = json.JSONDecoder()
    while text.strip():
        found, end = decoder.raw_decode(text.strip())
        text = text.strip()[end:]
        yield found


class Talk(GameTest):
    def setUp(self):
        super().setUp()
        self.start(rules=RULES, roster=ROSTER)

    def talk(self, *words, answers=(), status=0):
        """Each prompt, and then the answer."""
        done = self.muster(*words, "--ask", "--json", stdin="".join(line + "\n" for line in answers), status=status)
        return list(objects(done.stdout))

    def command(self, line, *answers):
        return self.talk("play", GAME, line, answers=answers)

    def prompt(self, line, *answers):
        """The prompt at which the command is left, which changes nothing."""
        before = self.contents()
        last = self.talk("play", GAME, line, answers=answers, status=1)[-1]
        self.assertEqual(self.contents(), before)
        return {**last["prompt"], "steps": [step["label"] for step in last["steps"]],
                "values": [each["value"] for each in last["prompt"]["allowed"]],
                "items": [(fact["unit"], fact["name"], fact["value"]) for fact in last["prompt"]["facts"]]}


class Choices(Talk):
    def test_a_prompt_says_what_is_allowed_and_what_has_happened(self):
        asked = self.prompt("Ann leaps dice 2,5")
        self.assertEqual([asked[key] for key in ("kind", "unit", "rule", "values", "usual", "steps")],
                         ["choice", "Ann", "again", ["no", "yes"], "no", ["Score: d6 rolled 2"]])
        self.assertEqual(self.prompt("Ann charged")["allowed"][1], {"value": "evade", "label": "Run for it"})

    def test_the_answer_is_used_and_kept(self):
        self.assertEqual(self.command("Ann leaps dice 2,5", "y")[-1]["said"], ["Scored 5."])
        self.assertEqual(self.json("play", GAME, "log")["log"][0]["answers"],
                         [{"kind": "choice", "unit": "Ann", "name": "again", "value": "yes"}])
        self.assertShows(self.play("undo", "redo"), "Scored 5.")

    def test_musters_dice_do_not_change_meanwhile(self):
        self.play("set Ann luck=3")
        for _ in range(8):
            listened = self.muster("play", GAME, "--ask", "--json", stdin="Ann leaps\n\n\n\n\n").stdout
            self.play("undo")
            self.assertEqual(self.json("play", GAME, "Ann leaps")["dice"], list(objects(listened))[-1]["dice"])

    def test_a_wrong_answer_is_asked_again(self):
        self.assertIn("fly", self.prompt("Ann charged", "fly")["complaint"])
        self.command("Ann charged", "fly", "evade")
        self.assertEqual(self.unit("Ann")["chose"], "evade")

    def test_a_script_takes_the_usual_one_and_says_so(self):
        self.assertShows(self.play("Ann charged"), "Evade or stand? Stand (the usual choice)")

    def test_a_list_of_answers(self):
        for line in ("Ann leaps dice 2,3 choose yes,no", "Bob leaps choose yes, no dice 2 3"):
            self.assertShows(self.play(line), "Scored 3.", "luck 2 → 1")
        self.muster("play", GAME, "Ann", "charged", "--choose", "evade")
        self.assertEqual(self.unit("Ann")["chose"], "evade")
        self.refused("Left leaps dice 2,3 choose yes", "too few")
        self.refused("Left leaps dice 6 choose yes", "too many")
        self.refused("Left charged choose fly", "fly")

    def test_the_start_of_a_units_name_is_enough(self):
        self.play("add Troop Anne", "add Troop Bill")
        self.assertEqual(self.command("Ann rides", "bi")[-1]["said"], ["With Bill."])
        self.assertShows(self.play("Ann rides choose bo"), "With Bob.")
        for answer in "B", "Ann":  # One could be either; the other is a unit that is not allowed.
            self.refused(f"Ann rides choose {answer}", "not allowed here")

    def test_one_allowed_answer_is_not_asked(self):
        self.assertEqual(self.command("take Ann boosted luck=0 dice 3")[0]["checks"][0]["outcome"], "3")

    def test_rules_may_have_their_own_word_choose(self):
        self.start(game="other.muster", roster="name\nA\n",
                   rules='unit U { }\nevent choose for U (door: 1..3) { say "Door {door}." }')
        self.assertShows(self.out("play", "other.muster", "A choose 2"), "Door 2.")


class Throws(Talk):
    def test_a_die_and_a_pack(self):
        self.muster("play", GAME, "--ask", "dice ask")
        asked = self.prompt("Ann leaps")
        self.assertEqual([asked[key] for key in ("kind", "dice", "count", "sides", "values")],
                         ["throw", "d6", 1, 6, list("123456")])
        self.command("turn_card", "red")
        self.assertEqual(self.prompt("turn_card")["allowed"], [{"value": "blue", "label": "Blue", "copies": 2}])
        self.assertIn("red", self.prompt("turn_card", "red")["complaint"])


class Facts(Talk):
    def test_a_checklist_comes_before_the_throw_with_only_what_can_matter(self):
        self.play("set Ann in_cover")
        asked = self.prompt("take Ann nerve")
        self.assertEqual((asked["kind"], asked["check"], asked["steps"]), ("checklist", "nerve", ["Ann: Nerve"]))
        self.assertEqual(asked["items"],
                         [("Ann", "in_cover", "yes"), ("Ann", "dug_in", "no"), ("Ann", "shelled", "no")])
        self.assertIn(("Ann", "hull_down", "no"), self.prompt("take Ann nerve mounted")["items"])

    def test_ways_to_answer_it(self):
        self.play("set Ann in_cover")
        for answer, cover, trenches, shelled in [("", 1, 0, 0), ("3", 0, 0, 1), ("+3", 1, 0, 1), ("1, 2", 1, 1, 0),
                                                 ("-1", 0, 0, 0), ("none", 0, 0, 0), ("all", 1, 1, 1),
                                                 ("dug_in shelled", 0, 1, 1), ("2=yes", 1, 1, 0)]:
            with self.subTest(answer):
                self.command("take Ann nerve dice 3", answer)
                ann = self.unit("Ann")
                self.assertEqual([ann[name] == "yes" for name in ("in_cover", "dug_in", "shelled")],
                                 [cover, trenches, shelled])
                self.play("undo")
        self.assertIn("1 to 3", self.prompt("take Ann nerve", "4")["complaint"])

    def test_what_is_known_is_not_asked(self):
        self.play("Ann hit shelled")
        self.assertEqual([name for _, name, _ in self.prompt("resolve")["items"]], ["in_cover", "dug_in"])
        self.assertEqual(len(self.command("take Ann in_cover=no dice 6")), 1)
        self.assertEqual(len(self.command("odds Bob nerve")), 1)

    def test_due_lists_the_checklist(self):
        self.play("Ann hit")
        self.assertEqual([fact["label"] for fact in self.json("play", GAME, "due")["due"][0]["checklist"]],
                         ["In cover", "Shelled", "Dug in"])

    def test_one_question_covers_a_formation_or_a_loop(self):
        asked = self.prompt("take Left nerve dice 1", "")
        self.assertEqual((asked["unit"], asked["items"]), ("Left", [("Ann", "near", "no"), ("Bob", "near", "no")]))
        self.assertEqual(self.command("take Left nerve dice 1", "", "Bob")[-1]["said"], ["Bob flees."])
        self.assertEqual(self.command("dawn", "1 3")[-1]["said"], ["Left digs out.", "Bob digs out."])

    def test_a_formations_list_names_the_formation_too(self):
        self.start(game="other.muster", roster=ROSTER, rules=RULES + """
            event rests for Wing { if not near { for troop in subordinates { if troop.near { say "No." } } } }""")
        asked, _ = self.talk("play", "other.muster", "Left rests", answers=[""])
        self.assertShows(asked["prompt"]["text"], "Enemy near, for which", "1 [ ] Left\n 2 [ ] Ann\n 3 [ ] Bob")

    def test_several_facts_about_several_units_are_one_list(self):
        asked = self.prompt("storm", "Bob")
        self.assertEqual(asked["items"], [(unit, name, "no") for name in ("near", "bombed")
                                          for unit in ("Left", "Ann", "Bob")])
        self.assertShows(asked["text"], "Enemy near:\n 1 [ ] Left", "Bombed:\n 4 [ ] Left")
        self.assertIn("1 to 6", asked["complaint"])  # The name alone could be either fact.
        self.assertEqual(self.command("storm", "2 6")[-1]["said"], ["Ann shelters.", "Bob shelters."])

    def test_a_long_list_has_one_fact(self):
        self.play(*(f"add Troop T{number}" for number in range(6)))
        first, second, _ = self.command("storm", "", "")
        self.assertEqual([[fact["name"] for fact in each["prompt"]["facts"]] for each in (first, second)],
                         [["near"] * 9, ["bombed"] * 9])

    def test_the_flags_of_one_condition_come_together(self):
        self.assertEqual(self.command("Ann ducks", "2")[-1]["said"], ["Down!"])

    def test_only_the_units_that_matter_are_listed(self):
        self.play("set Left,Bob mounted luck=0")
        for line in "end turn", "gas 1":
            self.assertEqual(self.prompt(line)["items"], [("Left", "near", "no"), ("Bob", "near", "no")])
        self.assertEqual(self.command("end turn", "2")[-1]["said"], ["Bob is overtaken."])

    def test_a_chain_of_questions_about_one_unit_is_one_list(self):
        self.assertEqual([name for _, name, _ in self.prompt("Ann flees")["items"]], ["near", "in_cover", "range"])
        self.assertEqual(self.command("Ann flees", "2")[-1]["said"], ["Hides."])

    def test_a_fact_may_be_a_number(self):
        asked = self.prompt("Ann aims", "50")
        self.assertEqual((asked["kind"], asked["usual"], asked["facts"][0]["high"]), ("fact", "12", "48"))
        self.assertIn("48", asked["complaint"])
        self.assertEqual(self.command("Ann aims", "30")[-1]["said"], ["Range 30."])
        self.assertShows(self.play("log"), "Answered: Ann range=30")

    def test_at_the_prompt(self):
        terminal = self.terminal("play", GAME)
        for keys, shown in [("", "turn 1> "), ("take Ann nerve dice 3\r", "1 [ ] In cover"), ("", "? "),
                            ("1\r", "4  Steady"), ("", "> "), ("Ann leaps dice 1,6\r", "rolled 1"),
                            ("", "Enter for yes"), ("", "? "), ("\r", "Scored 6.")]:
            terminal.type(keys)
            terminal.expect(shown)
        self.assertEqual((terminal.text.count("Ann: Nerve"), terminal.text.count("rolled 1")), (1, 1))

    def test_tab_completes_an_answer(self):
        self.start(game="other.muster", roster="name\nOld Guard\nYoung Guard\n",
                   rules='unit U { }\nchoice who "Who?" among u in U\nevent goes { say "{who.name} goes." }')
        terminal = self.terminal("play", "other.muster")
        for keys, shown in [("", "turn 1> "), ("goes\r", "Enter for"), ("", "? "),
                            ("young g\t\r", "Young Guard goes.")]:
            terminal.type(keys)
            terminal.expect(shown)


class Rolls(Talk):
    def test_a_roll_asks_as_a_game_does(self):
        *prompts, answer = self.talk("roll", "patrol.rules", "nerve", "shelled=no", answers=["1", "3"])
        self.assertEqual([each["prompt"]["kind"] for each in prompts], ["checklist", "throw"])
        self.assertEqual([fact["name"] for fact in prompts[0]["prompt"]["facts"]], ["in_cover", "dug_in"])
        self.assertEqual(answer["outcome"], "steady")

    def test_choose(self):
        usual = self.json("roll", "patrol.rules", "boosted", "--dice", "3")
        chosen = self.json("roll", "patrol.rules", "boosted", "--dice", "3", "--choose", "2")
        self.assertEqual((usual["outcome"], usual["chance"], chosen["outcome"]), ("3", "1/6", "5"))
        self.assertNotIn("chance", chosen)  # The odds assume the usual choice.
        self.assertShows(self.out("repl", "patrol.rules", stdin="roll boosted dice 3 choose 2\n"), "luck? 2", "= 5")

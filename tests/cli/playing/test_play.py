"""The commands of "muster play". Each result is worked out from the rules in games.py and the dice given."""
import json
import os
import pty
import random
import select
import signal
import subprocess
import termios

from games import GAME, RULES, GameTest
from support import MUSTER, SECONDS


class Commands(GameTest):
    def setUp(self):
        super().setUp()
        self.start()

    def test_an_event_says_what_changed_and_what_is_due(self):
        self.assertShows(self.play("Red hit riders_down=4"), "Red Troop: lost 0 → 4",
                         "Red Troop nerve: First loss; Half lost")
        self.assertEqual(self.unit("Red Troop")["due"], ["nerve"])
        self.assertEqual(self.unit("Red Troop")["losses"], "1/2")

    def test_a_check_explains_itself(self):
        story = self.play("dusk", "Red hit 4", "resolve dice 4,5")
        self.assertShows(story, "Red Troop: Nerve", "First loss", "-1 Night", "-2 Half lost", "6 Wavering",
                         "Red Troop falls back.", "state steady → wavers", "Nothing is due.")

    def test_checks_are_due_from_the_bottom_up(self):
        self.play("Hussars hit", "Scouts hit", "Blue hit")
        self.assertEqual([due["unit"] for due in self.json("play", GAME, "due")["due"]],
                         ["Blue Troop", "Scouts", "Hussars"])

    def test_an_action_as_json(self):
        self.play("Red hit")
        answer = self.json("play", GAME, "take", "Red", "nerve", "--dice", "1,2,5")
        self.assertEqual(answer["dice"], "1,2,5")
        self.assertEqual(answer["checks"],
                         [{"unit": "Red Troop", "check": "nerve", "outcome": "runs", "label": "Runs"}])
        self.assertEqual([(throw["dice"], throw["faces"]) for throw in answer["throws"]],
                         [("2d6", ["1", "2"]), ("d6", ["5"])])
        self.assertEqual(answer["said"], ["Red Troop runs 5 inches."])
        self.assertEqual(answer["changes"], [{"unit": "Red Troop", "field": "state", "from": "steady", "to": "runs",
                                              "label": "State", "from_text": "Steady", "to_text": "Runs"}])
        self.assertEqual(answer["due"], [{"unit": "Hussars", "check": "nerve", "label": "Nerve",
                                          "reasons": ["A troop runs"]}])

    def test_every_command_answers_in_json(self):
        lines = ["add Troop Greys", "set night", "Greys hit", "due", "odds Greys", "drop Greys", "take Greys",
                 "resolve", "end turn", "status Greys", "log", "export", "remove Greys", "undo", "redo", "dice",
                 "help"]
        for line in lines:
            self.assertEqual(json.loads(self.play(line + " --json"))["format"], 1, line)
        self.refused("resolve --csv", "only in text or JSON")

    def test_ways_to_name_a_unit(self):
        for name in ['"Red Troop"', "Red Troop", "red", "RED-TROOP", "'Red Troop'", "“Red Troop”", "r"]:
            self.play(f"{name} hit")
        self.out("play", GAME, "Red Troop", "hit")
        self.assertEqual(self.unit("Red Troop")["lost"], "8")

    def test_a_whole_name_beats_a_longer_one(self):
        self.play("add Troop Scout", 'add Troop "Scout hit"', "Scout hit")
        self.assertEqual([self.unit(name)["lost"] for name in ("Scout", "Scouts", "Scout hit")], ["1", "0", "0"])
        self.refused("Sc hit", '"Sc" could be Scouts, Scout or "Scout hit"')

    def test_a_unit_may_be_named_like_a_command_or_a_formula(self):
        self.play("add Troop Log", 'add Troop "=1+1"', r'add Troop "The \"Few\""', '"Log" hit', '"=1+1" hit 2',
                  'set "=1+1" fired', "The hit 3")
        self.assertEqual([self.unit(name)["lost"] for name in ("Log", "=1+1", 'The "Few"')], ["1", "2", "3"])

    def test_add(self):
        self.assertShows(self.play("add troop Greys parent=Huss riders = 6 drill=RAW rival=Red Troop"),
                         "Greys (Troop) joins Hussars")
        greys = self.unit("Greys")
        self.assertEqual([greys[key] for key in ("parent", "ammo", "drill", "rival")],
                         ["Hussars", "12", "raw", "Red Troop"])

    def test_a_new_unit_fires_nothing(self):
        self.play("add Troop Greys lost=6", "Greys hit")
        self.assertEqual(self.unit("Greys")["due"], [])

    def test_triggers_see_an_edit(self):
        self.assertShows(self.play("set Blue lost=5 night"), "First loss; Half lost")
        self.assertEqual(self.state()["game"]["night"], "yes")

    def test_renaming_and_moving(self):
        self.play('set Scouts name="Light Horse" parent=Hussars', "Light hit", "add Troop Scouts")
        self.play("set Red parent=none")
        self.assertEqual((self.unit("Light Horse")["parent"], self.unit("Light Horse")["lost"]), ("Hussars", "1"))
        self.assertIsNone(self.unit("Red Troop")["parent"])

    def test_text_keeps_what_a_record_must_escape(self):
        self.play('set Red motto="a\tb \\n c\\ # d"')
        self.assertEqual(self.unit("Red Troop")["motto"], "a\tb \\n c\\ # d")

    def test_odds_are_as_things_stand_or_as_they_might(self):
        def chances(*inputs):
            outcomes = self.json("play", GAME, "odds", "Red", "nerve", *inputs)["cases"][0]["outcomes"]
            return {row["value"]: row["chance"] for row in outcomes}
        before = self.contents()
        self.assertEqual(chances(), {"steady": "7/12", "wavers": "1/4", "runs": "1/6"})
        self.assertEqual(chances("night")["runs"], "5/18")
        self.assertEqual(self.contents(), before)
        self.assertShows(self.play("odds Red night", "Red charged dice 3,4"), "7 Steady")

    def test_drop(self):
        self.assertShows(self.play("Red hit", "drop Red nerve"), "Nerve is dropped for Red Troop", "Nothing is due")
        self.assertNotIn("First loss", self.play("Red hit 3"))
        self.refused("drop Blue nerve", "not due")

    def test_remove(self):
        self.play("set Blue rival=Hussars spotter=Hussars", "Hussars hit", "remove Hussars")
        self.assertEqual([unit["name"] for unit in self.state()["units"]], ["Red Troop", "Blue Troop", "Scouts"])
        self.assertEqual((self.unit("Blue Troop")["parent"], self.unit("Blue Troop")["rival"]), (None, "none"))
        self.assertShows(self.play("due", "add Squadron Hussars"), "Nothing is due", "Hussars (Squadron) joins")
        self.play("undo 2")
        self.assertEqual((self.unit("Blue Troop")["parent"], self.unit("Hussars")["due"]), ("Hussars", ["nerve"]))

    def test_turns_and_battles(self):
        self.assertShows(self.play("set Red fired", "Red hit", "end turn dice 6,6"), "Turn 2 begins")
        self.assertEqual((self.unit("Red Troop")["fired"], self.unit("Red Troop")["lost"]), ("no", "1"))
        self.assertShows(self.play("end battle", "Red hit"), "Battle 1 is over", "First loss")
        self.assertEqual((self.state()["battle"], self.state()["turn"]), (2, 1))

    def test_status(self):
        self.play("Red hit", "set Blue fed=no", "dusk")
        self.assertEqual([line.split() for line in self.play("status").splitlines()][1:], [
            "Battle 1, turn 1 night".split(), [],
            "Unit Kind Fields Due".split(),
            "Hussars Squadron riders=4 ammo=8".split(),
            "Red Troop Troop riders=8 lost=1 ammo=16 nerve".split(),
            "Blue Troop Troop ammo=20 fed=no".split(),
            "Scouts Troop ammo=20".split()])
        self.assertShows(self.play("status Red"), "under Hussars", "losses 1/8", "in_wood no In a wood", "First loss")

    def test_log(self):
        self.assertShows(self.play("log"), "Nothing has happened")
        self.play("Red hit  # a volley", "status", "end turn dice 1,1,3,6,6", "Blue hit", "Scouts hit", "undo")
        self.assertShows(self.play("log"), "Battle 1, turn 1\n 1 Red hit\n", "runs 3 inches", "turn 2\n 3 Blue hit")
        log = self.json("play", GAME, "log", "2")["log"]
        self.assertEqual([(step["number"], step["dice"]) for step in log], [(2, "1,1,3,6,6"), (3, "")])

    def test_help(self):
        self.assertShows(self.play("?"), "end turn", "hit Takes fire: riders_down=", "dusk", "Squadron nerve")
        self.assertShows(self.play("help hit"), "riders_down 1..20; by default 1")
        self.assertShows(self.play("help troop"), "drill raw, trained; by default trained", "In a wood: yes or no")
        self.assertShows(self.play("help nerve", "help undo"), "A troop runs", "take back")

    def test_mistakes_change_nothing_and_say_what_was_meant(self):
        self.play("Red hit")
        for line, *pieces in [
            ("Scuots hit", "Try: Scouts"), ("reslove", "Try: resolve"), ("Red hti", "Try: hit"),
            ("Red hit riders_dwon=2", "Try: riders_down"), ("Red hit 21", "from 1 to 20"), ("Red", "what happened"),
            ("Red hit 8", "Red Troop has not so many riders"), ("Red nerve", 'take "Red Troop" nerve'),
            ("Red lost=2", 'set "Red Troop" lost=2'), ("Red dusk", "no unit"), ("hit Red", "UNIT hit"),
            ("nerve", "take UNIT nerve"), ("take nerve", "which unit"), ("take Red nrve", "Try: nerve"),
            ("take Blu3 nerve", "no unit called"), ("set Red lsot=1", "Try: lost"), ("set Red lost=21", "0 to 20"),
            ("set lost=1", "set UNIT lost=1"), ("set Red", "which of its fields"), ("set", "set what"),
            ("set nihgt", "Try: night"), ("set Red losses=1", "worked out"), ("set turn=3", "end turn"),
            ("set harsh", "fixed for the whole game"), ("set Red lost=1 lost=2", "twice"),
            ("set Red parent=Blue", "must be of the kind Squadron"), ("set Hussars parent=Hussars", "own parent"),
            ("set Red name=scouts", "already a unit"), ("add Trop A", "Try: Troop"), ("add Troop", "needs a name"),
            ("add Troop scouts", "already a unit"), ("add Troop 4 Troop", '"4 Troop"'),
            ("add Troop 5th Duke of York fed", '"5th Duke of York"'), ("set Red lost 2", "Try: lost=2"),
            ("set Red in wood", "Try: in_wood"),
            ("add Troop A night", "whole game"),
            ('add Troop "A', "never closed"), ('add Troop " "', "needs a name"), ("add Troop " + "x" * 201, "200"),
            ("add Troop A\x1b[2J", "cannot be shown"), ("end", "end turn"), ("resolve 3,4", "dice 3,5"),
            ("resolve dice 3", "dice ask"), ("resolve dice 3,7", "7"), ("resolve dice 6,6,6", "dice"),
            ("due dice 3", "dice"),
            ("dice 3,4", "resolve dice"), ("undo 2", "only 1"), ("undo 0", "how many"), ("redo", "nothing to redo"),
            ("help hti", "help hit"), ("export a.csv", "> army.csv"), ("rules", "which rules"),
            ("x" * 70000, "at most"),
        ]:
            with self.subTest(line[:40]):
                self.refused(line, *pieces)

    def test_a_script_stops_at_its_first_mistake(self):
        self.assertShows(self.error("play", GAME, stdin="Red hit\n\n# next\nRed hti\nBlue hit\n"), "line 4")
        self.assertEqual((self.unit("Red Troop")["lost"], self.unit("Blue Troop")["lost"]), ("1", "0"))

    def test_scripts_as_they_are_saved(self):
        self.play("add Troop Jäger")
        for count, encoding in enumerate(["utf-8-sig", "cp1252", "utf-16"], 1):
            self.feed("  JÄGER\tHIT \r\n\r\nquit\r\nJäger hit".encode(encoding))
            self.assertEqual(self.unit("Jäger")["lost"], str(count), encoding)
        self.assertEqual(self.feed(b"# Lines end in CR\rRed hit\rRed hit\0 5"), 1)
        self.assertEqual(self.unit("Red Troop")["lost"], "1")
        self.assertShows(self.error("play", GAME, "# two\nRed hit"), "one line")

    def test_a_wrong_die_names_the_check_that_wanted_it(self):
        self.play("Red hit", "Blue hit")
        self.refused("resolve dice 6,6", "d6", "Blue Troop was taking Nerve")

    def test_a_bare_number_for_an_event_with_several(self):
        self.start(game="other.muster", roster="name\nA\n", rules="unit U { }\n"
                   'event hit for U (pins: 0..9 = 0, kills: 0..9 = 0) { say "{pins} and {kills}." }')
        self.assertShows(self.out("play", "other.muster", stdin="A hit 2"), "2 and 0.", "taken as pins=2")
        self.assertShows(self.error("play", "other.muster", stdin="A hit 2 3"), "say what the 3 is")

    def test_a_bare_value_is_for_the_one_parameter_without_a_default(self):
        self.muster("new", "other.muster", "situational")
        self.assertShows(self.error("play", "other.muster", stdin="army_withdraws red 40"), "units=40")
        self.assertShows(self.out("play", "other.muster", stdin="army_withdraws red units=40"), "last stand: 2")

    def test_a_unit_without_an_event_is_named_in_full(self):
        self.refused("Red", "what happened to Red Troop?")

    def test_a_bare_value_may_stand_beside_flags(self):
        self.start(game="other.muster", roster="name\nA\n", rules="unit U { }\n"
                   'event wins for U (chance: 0%..100%, uphill: flag) { if uphill { say "Up at {chance}." } }')
        told = self.out("play", "other.muster", stdin="A wins 8% uphill\nA wins uphill 9%")
        self.assertRegex(told, r"(?s)Up at (8%|2/25).*Up at 9")

    def test_a_unit_left_out_is_asked_for_only_if_the_rule_needs_it(self):
        self.start(game="other.muster", roster="name\nA\n", rules="unit U { }\n"
                   'event meets for U (foe: U) { say "{foe.name}" }\nevent waits for U (foe: U) { say "It waits." }')
        self.assertShows(self.out("play", "other.muster", "A waits"), "It waits.")
        self.assertEqual(self.error("play", "other.muster", "A meets"),
                         'error: "meets" needs a unit for "foe"\n  Try: add it to the command: foe=NAME\n')

    def test_the_only_check_that_is_due_needs_no_unit(self):
        self.refused("odds", "which unit")
        self.assertShows(self.play("Red hit", "odds"), "Red Troop: Nerve")
        self.assertShows(self.play("take dice 6,6"), "Steady", "Nothing is due")
        self.play("Blue hit", "Scouts hit")
        self.refused("take", "which unit")

    def test_a_refusal_is_only_its_words(self):
        self.assertEqual(self.error("play", GAME, "Red hit 9"), "error: Red Troop has not so many riders.\n")

    def test_a_script_can_answer_for_dice(self):
        self.assertShows(self.play("dice ask", "Red charged", "3", "2"), "Red Troop runs 2 inches")
        self.refused("dice ask\nBlue charged\nend turn", "d6")
        self.refused("dice ask\nBlue charged", "ended with no answer")
        self.play("Blue charged")


class Undo(GameTest):
    def test_undo_winds_the_dice_back(self):
        self.start()
        self.play("Red hit", "Blue hit", "Scouts hit")
        first = self.json("play", GAME, "resolve")["dice"]
        self.assertShows(self.play("undo", "set Red fired"), "Undone: resolve")
        self.assertEqual(self.json("play", GAME, "resolve")["dice"], first)
        self.refused("redo", "nothing to redo")

    def test_one_process_or_many_is_the_same_game(self):
        lines = random_commands(random.Random(5), 40)
        self.start()
        done = [line for line in lines if self.attempt(line)]
        self.start(game="other.muster")
        self.out("play", "other.muster", stdin="\n".join(done))
        self.assertEqual(self.state("other.muster"), self.state())

    def test_a_random_game_is_undone_and_redone_exactly(self):
        self.start()
        self.write("kinder.rules", "use patrol\namend Troop { rested: flag }")
        states = [self.records()]
        for line in random_commands(random.Random(1), 150):
            if self.attempt(line) and self.sql("SELECT done FROM game") == [(len(states),)]:
                states.append(self.records())
        self.assertGreater(len(states), 70)
        last = self.state()
        with self.session() as session:
            for expected in reversed(states[:-1]):
                self.ask(session, "undo")
                self.assertEqual(self.records(), expected)
            self.refused("undo", "nothing to undo")
            for expected in states[1:]:
                self.ask(session, "redo")
                self.assertEqual(self.records(), expected)
        self.play("undo all", "redo all")
        self.assertEqual(self.state(), last)


def random_commands(chance, count):
    names = ["Red", "Blue", "Hussars", "Scouts", "Greys", "Lancers"]
    forms = ["{0} hit", "{0} hit 2", "{0} charged", "resolve", "take {0}", "end turn", "set {0} rival={1} supply=1/3",
             "set {0} parent=Lancers", "add Troop {0} parent=Hussars", "add Squadron {0}", "drop {0}", "remove {0}",
             "set night=no", "dusk", "end battle\nrules kinder.rules"]
    return [line for _ in range(count) for line in chance.choice(forms).format(*chance.sample(names, 2)).split("\n")]


class Rules(GameTest):
    def setUp(self):
        super().setUp()
        self.start("harsh")

    def test_a_game_keeps_its_own_rules(self):
        self.write("patrol.rules", "nonsense")
        self.assertShows(self.play("Red charged dice 6,6"), "Steady")

    def test_files_that_are_used_are_kept_too(self):
        self.write("club/house.rules", 'use "../patrol.rules"\nuse rerolls\namend nerve { 5-7 | wavers }')
        self.muster("new", "club.muster", "club/house.rules", "--roster", "army.csv")
        for name in ("club/house.rules", "patrol.rules"):
            (self.folder / name).unlink()
        self.assertShows(self.out("play", "club.muster", "Red charged dice 3,4"), "Wavering")

    def test_amended_rules_keep_every_value_by_name(self):
        self.play("set Red drill=raw motto=Onward rival=Scouts supply=1/3 spotter=Blue", "remove Hussars", "end battle")
        before = self.state()
        self.write("house.rules", "use patrol\namend Drill { add green before raw }\noption kind_umpire: flag\n"
                                  "amend Troop { horses: 0..40 = riders + 1 }\namend nerve { 5-7 | wavers }")
        self.play("rules house.rules kind_umpire")
        after = self.state()
        self.assertEqual([unit["fields"].pop("horses") for unit in after["units"]], ["9", "11", "11"])
        self.assertEqual(after["game"].pop("kind_umpire"), "yes")
        self.assertEqual((after["units"], after["game"]), (before["units"], before["game"]))
        self.assertShows(self.play("Blue charged dice 3,4"), "Wavering")
        self.assertShows(self.play("undo 2", "Blue charged dice 3,4"), "Steady")

    def test_warnings_are_shown(self):
        self.write("house.rules", "use patrol\ncheck sure = 10d6 >= 4")
        for words in (("play", GAME, "rules house.rules"), ("new", "other.muster", "house.rules"),
                      ("roll", "house.rules", "sure")):
            self.assertIn("house.rules:2:", self.muster(*words).stderr)

    def test_only_between_battles(self):
        for begun in ["end turn", "Red hit", "Red charged dice 6,6"]:
            self.play(begun)
            self.refused("rules patrol.rules", "between battles")
            self.play("end battle", "rules patrol.rules")

    def test_no_value_is_lost(self):
        self.play("set Red drill=raw motto=Onward")
        for old, new, words in [
            ("  motto:   text\n", "", "Red Troop would lose motto=Onward"), ("raw", "green", "drill=raw"),
            ("riders:  1..20", "riders:  5..20", "Hussars would lose riders=4"), ("Squadron", "Wing", "Squadron"),
            ("motto:   text", "motto: flag", "motto=Onward"), ("harsh", "cruel", "the game would lose harsh=yes"),
            ("7+  ", "8+", "no row"),
        ]:
            self.write("other.rules", RULES.replace(old, new))
            self.refused("rules other.rules", words)
        self.refused("rules nowhere", "no file")

    def test_a_field_that_holds_nothing_may_go(self):
        self.write("other.rules", RULES.replace("  motto:   text\n", ""))
        self.play("rules other.rules")
        self.assertNotIn("motto", self.unit("Scouts"))


class Prompt(GameTest):
    def setUp(self):
        super().setUp()
        self.start()

    def prompt(self):
        terminal = self.terminal("play", GAME)
        terminal.expect("turn 1> ")
        return terminal

    def converse(self, terminal, *turns):
        for keys, *answers in turns:
            terminal.type(keys)
            for answer in answers:
                terminal.expect(answer)

    def test_completion_and_history(self):
        terminal = self.prompt()
        self.converse(terminal, ("Re\t", "remove", "Red Troop", "> Re"), ("\x15Bl\thi\tri\t2\r", "lost 0 → 2", "> "),
                      ("\x1b[A\r", "lost 2 → 4", "> "), ("se\tBl\tdr\tr\t\r", "drill trained → raw", "> "),
                      ("ad\tSq\tLancers pa\tH\t\r", "joins Hussars", "> "), ("set ni\t\r", "night → yes", "> "),
                      ("od\tSc\tn\t\r", "Scouts: Nerve", "> "), ("help ch\t\r", "It can call for", "> "),
                      ("en\tt\tdice 6,6\r", "turn 2> "), ("Red hti\r", "Try: hit", "> "), ("\x04",))
        self.assertEqual(terminal.finish(), 0)

    def test_completion_in_any_alphabet_and_the_keys_of_editrc(self):
        self.play("add Troop Élite")
        self.write("editrc", "bind -s ^T ' hit'\n")
        terminal = self.terminal("play", GAME, env={"EDITRC": "editrc"})
        self.converse(terminal, ("", "turn 1> "), ("él\t\x14\r", "Élite: lost 0 → 1", "> "),
                      ("hit\x1b[1;5DBlue \r", "Blue Troop: lost 0 → 1"))

    def test_rules_files_are_completed(self):
        self.write("club/harsher.rules", 'ruleset "Harsher"\nuse "../patrol.rules"')
        self.write("club/harsher.txt", "")
        self.converse(self.prompt(), ("rules cl\th\t\r", 'played under "Harsher"'))

    def test_history_has_earlier_commands_and_no_answers(self):
        self.play("Red charged dice 3,3")
        self.converse(self.prompt(), ("\x1b[A\r", "? "), ("y\r", "hides", "> "), ("\x1b[A\r", "In a wood?"))

    def test_it_asks_for_each_throw_and_remembers_to(self):
        terminal = self.prompt()
        self.converse(terminal, ("dice ask\r", "You throw", "> "), ("quit\r",))
        terminal.finish()
        self.converse(self.prompt(), ("Red charged\r", "Red Troop: throw 2d6 for Nerve", "? "),
                      ("13\r", "Ctrl-C", "? "),
                      ("3\r", 'Red Troop, on a result of "Runs": throw d6.', "? "),
                      ("5\r", "runs 5 inches", "> "), ("undo\r", "> "),
                      ("Red charged\r", "? "), ("\r", "2d6 rolled"))
        self.assertShows(self.play("take Scouts"), "Scouts: Nerve")

    def test_each_check_is_told_before_the_next_is_asked_for(self):
        self.play("Red hit", "Blue hit")
        terminal = self.prompt()
        self.converse(terminal, ("dice ask\r", "> "), ("resolve\r", "? "), ("12\r", "Steady", "Blue Troop: throw"),
                      ("", "? "), ("11\r", "Nothing is due"))
        self.assertEqual(terminal.text.count("Red Troop: Nerve"), 1)
        self.assertShows(self.play("log"), "Red Troop: Nerve", "Blue Troop: Nerve")

    def test_it_asks_about_the_table_when_a_result_needs_it(self):
        self.converse(self.prompt(), ("Red charged dice 6,6\r", "Steady", "> "),
                      ("Red charged dice 3,3\r", "In a wood?", "? "), ("maybe\r", "yes or no", "? "),
                      ("y\r", "hides among the trees", "> "), ("Red charged in_wood=no dice 3,3\r", "falls back", "> "))

    def test_a_long_question_breaks_between_words(self):
        terminal = self.terminal("play", GAME, columns=40)
        self.converse(terminal, ("", "turn 1> "), ("Red charged dice 3,3\r", '"Wavering": In\na wood? (yes or no;'))

    def test_ctrl_c_at_a_question_changes_nothing(self):
        terminal = self.prompt()
        self.converse(terminal, ("dice ask\r", "> "))
        before = self.contents()
        self.converse(terminal, ("Red charged\r", "? "), ("1 1\r", "throw d6", "? "),
                      ("\x03", "Nothing has changed", "> "))
        self.assertEqual(self.contents(), before)
        self.converse(terminal, ("dice auto\r", "> "), ("status Red --json\r", '"state": "steady"'))

    def test_killing_it_spares_the_script_that_started_it(self):
        keyboard, screen = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, screen)
        wrapper = 'exec 3<&0; "$0" play "$1" <&3 >&3 & echo $!; wait; echo alive'
        modes = termios.tcgetattr(screen)
        with subprocess.Popen(["sh", "-c", wrapper, MUSTER, GAME],
                              stdin=screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=self.folder,
                              env={**os.environ, "TERM": "xterm"}, start_new_session=True) as script:
            shown = b""
            while b"turn 1> " not in shown and select.select([keyboard], [], [], SECONDS)[0]:
                shown += os.read(keyboard, 4096)
            os.kill(int(script.stdout.readline()), signal.SIGTERM)
            self.assertEqual((script.stdout.read(), termios.tcgetattr(screen)), (b"alive\n", modes))

    def test_it_notices_another_player(self):
        terminal = self.prompt()
        self.play("add Troop Greys", "Greys hit")
        self.converse(terminal, ("Greys hit\r", "Someone else", "lost 1 → 2"))

    def test_no_lock_is_held_while_it_waits_for_dice(self):
        terminal = self.prompt()
        self.converse(terminal, ("dice ask\r", "> "), ("Red charged\r", "? "))
        self.play("Blue hit")
        self.converse(terminal, ("6\r", "? "), ("n\r", "nothing was done", "> "))
        self.assertEqual((self.unit("Red Troop")["state"], self.unit("Blue Troop")["lost"]), ("steady", "1"))


class Replacements(GameTest):
    def test_each_question_says_whose_die_it_is(self):
        self.start(rules=RULES + "check recruit for Troop = d6 > 4\n"
                   "event drafts for Squadron { for troop in subordinates { troop.fed = troop.recruit }\n"
                   " fed = recruit }")
        self.refused("dice ask\nHussars drafts", "Red Troop: throw d6 for Recruit.")
        self.refused("dice ask\nHussars drafts\n5\n5", "Hussars: throw d6 for Recruit.")


class LongWorking(GameTest):
    RULES = ("scale Nerve { holds, breaks }\nunit Band { }\nevent alarm { for band in Band { do band.hit } }\n"
             'event hit for Band\ntriggers nerve for Band { "Hit" on hit }\n'
             "check nerve for Band {\n let sum = 0\n for i in 1..%d { sum += wobble }\n"
             " if sum > 0 { return holds }\n return breaks\n}\ncheck wobble = d6\n")

    def outcomes_shown(self, bands, throws):
        self.start(rules=self.RULES % throws, roster="name\n" + "".join(f"B{n}\n" for n in range(bands)))
        text = self.play("alarm", "resolve")
        return text.count(": Nerve\n"), text.count("  Holds\n"), text.count("too long to show")

    def test_every_check_of_a_large_army_is_told_in_full(self):
        self.assertEqual(self.outcomes_shown(1000, 1), (1000, 1000, 0))

    def test_each_long_working_still_ends_with_its_result(self):
        self.assertEqual(self.outcomes_shown(3, 3000), (3, 3, 3))

    def test_results_are_told_after_the_record_of_working_is_full(self):
        self.assertEqual(self.outcomes_shown(200, 1000), (200, 200, 1))


class WholeGame(GameTest):
    def test_a_check_that_needs_no_unit(self):
        self.start(roster="name\n", rules='scale Sky { fair, foul }\ngame { sky: Sky }\nunit U { }\n'
                                          "die Cloud { fair, foul }\ncheck weather = roll(Cloud, 1)\nevent dawn\n"
                                          'triggers weather { "A new day" on dawn }\nresult foul { sky = foul }')
        self.assertShows(self.play("dawn", "help"), "The game weather: A new day", "(no unit) weather")
        self.assertEqual(self.state()["due"], ["weather"])
        self.assertShows(self.play("odds weather", "drop weather", "undo"), "foul 1/2", "dropped for the game")
        self.assertEqual(self.json("play", GAME, "take weather dice foul")["dice"], "foul")
        self.assertEqual((self.state()["game"]["sky"], self.state()["due"]), ("foul", []))

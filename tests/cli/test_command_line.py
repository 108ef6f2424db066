"""Help, options, exit statuses, and where output goes."""
import os
import re
import shlex
import subprocess
from fractions import Fraction

from support import MUSTER, NerveTest


class Help(NerveTest):
    def test_every_command_has_help_with_an_example(self):
        names = re.findall(r"^  (\w+)  ", self.out("--help"), re.MULTILINE)
        self.assertLessEqual({"list", "show", "roll", "odds", "check", "test", "repl"}, set(names))
        for name in names:
            text = self.out(name, "--help")
            self.assertRegex(text, rf"Examples?\n  .*muster {name}")
            self.assertEqual(text, self.out("help", name))
            self.assertLessEqual(max(map(len, text.splitlines())), 80, text)

    def test_the_examples_of_questions_work(self):
        for name in ("list", "show", "roll", "odds", "test"):
            for line in self.out(name, "-h").split("Example")[1].splitlines()[1:]:
                self.assertTrue(self.out(*shlex.split(line.split(" > ")[0])[1:]))

    def test_version(self):
        self.assertRegex(self.out("--version"), r"^muster \d+\.\d+\.\d+\n$")

    def test_no_command_lists_them_as_a_mistake(self):
        self.assertIn("roll", self.error(status=2))


class Mistakes(NerveTest):
    def test_a_misspelt_command(self):
        self.assertShows(self.error("odsd", "d6", status=2), '"odsd"', "Try: muster odds")
        self.assertShows(self.error("help", "xyzzy", status=2), "muster --help")

    def test_a_misspelt_option(self):
        self.assertShows(self.error("odds", "d6", "--jsno", status=2), "--jsno", "Try: --json")
        self.assertShows(self.error("odds", "d6", "-json", status=2), "Try: --json")
        self.assertShows(self.error("roll", "d6", "--svg", status=2), "muster roll --help")

    def test_options_and_their_values(self):
        self.assertIn("--dice FACES", self.error("roll", "d6", "--dice", status=2))
        self.assertIn("twice", self.error("roll", "d6", "--seed", "1", "--seed=2", status=2))
        self.assertIn("no value", self.error("odds", "d6", "--json=yes", status=2))
        self.assertIn("one of", self.error("odds", "d6", "--json", "--csv", status=2))
        for seed in ("-1", "x", "1.5", "", "1,5", "18446744073709551616"):
            self.assertIn("whole number", self.error("roll", "d6", "--seed", seed, status=2))
        for budget in ("0", "-1", "lots", "nan", "1e99"):
            self.assertIn("--budget 10", self.error("odds", "d6", "--budget", budget, status=2))

    def test_too_few_and_too_many_words(self):
        self.assertIn("RULES CHECK", self.error("odds", status=2))
        self.assertIn('"ww2"', self.error("list", "ww2", status=2))

    def test_rules_without_a_check(self):
        self.assertIn("muster show ww2", self.error("odds", "ww2", status=2))
        self.assertIn("muster show nerve.rules", self.error("roll", "nerve.rules", status=2))

    def test_a_misspelt_check_input_or_value(self):
        self.assertIn("Try: morale", self.error("odds", "nerve.rules", "moral"))
        self.assertIn("one of nerve, ", self.error("odds", "nerve.rules", "xyzzy"))
        self.assertShows(self.error("odds", "nerve.rules", "morale", "nihgt", "quality=veterna"), "night", "veteran")
        self.assertIn("twice", self.error("odds", "nerve.rules", "morale", "lost=1", "LOST=2"))
        self.assertIn("event", self.error("odds", "nerve.rules", "hit"))
        self.assertIn("no check", self.error("odds", ""))

    def test_inputs_in_the_wrong_place(self):
        self.assertIn("check is missing", self.error("odds", "nerve.rules", "lost=3", "night"))
        self.assertEqual(self.error("odds", "nerve.rules", "morale", "lost", "=", "3").splitlines()[-1:],
                         ["  Try: write it as one word: lost=3"])
        self.assertIn("Try: platoon_test", self.error("odds", "ww2", "platon test"))

    def test_files_that_cannot_be_read(self):
        (self.folder / "folder.rules").mkdir()
        self.assertIn("folder", self.error("check", "folder.rules"))
        self.assertIn("absent.rules", self.error("check", "absent.rules"))

    def test_what_was_typed_cannot_steer_the_terminal(self):
        self.assertNotIn("\x1b", self.error("\x1b[2J", status=2))
        self.assertNotIn("\x1b", self.error("odds", "nerve.rules", "morale", "\x1b[2J"))


class Wrapping(NerveTest):
    REASON = "The battery has no shells left, and none will come up until the road is open again."

    def setUp(self):
        super().setUp()
        self.write("guns.rules", f'scenario fire {{\n refuse "{self.REASON}"\n return 1\n}}\n')

    def test_a_long_message_is_broken_between_words_on_a_terminal(self):
        terminal = self.terminal("roll", "guns.rules", "fire", columns=44)
        self.assertEqual(terminal.finish(), 1)
        self.assertIn("guns.rules:2:2: error: The battery has no\n  shells left, and none will come up until\n"
                      "  the road is open again.\n", terminal.text)

    def test_a_program_gets_it_on_one_line(self):
        self.assertIn(self.REASON, self.muster("roll", "guns.rules", "fire", status=1).stderr)


class Words(NerveTest):
    def test_an_expression_may_start_with_a_minus_or_lack_its_quotes(self):
        self.assertEqual(list(self.odds("-d2")), ["-2", "-1"])
        self.assertEqual(list(self.odds("d2", "+", "1")), ["2", "3"])
        self.assertIn("-2", self.out("odds", "--", "-d2"))

    def test_options_may_come_first(self):
        self.assertEqual(self.json("roll", "--dice=3,4", "2d6")["outcome"], "7")

    def test_names_in_any_case(self):
        self.assertEqual(self.odds("nerve", "MORALE", "In-Cover")["steady"], Fraction(26, 36))

    def test_rules_from_standard_input(self):
        self.assertShows(self.out("odds", "-", "coin", stdin="check coin = d2 = 1\n"), "yes 1/2")


class Output(NerveTest):
    def test_colour_only_on_a_terminal_without_no_color(self):
        self.assertNotIn("\x1b", self.out("odds", "2d6"))
        for words, env, coloured in ((["2d6"], {}, True), (["2d6"], {"NO_COLOR": "1"}, False),
                                     (["2d6"], {"TERM": "dumb"}, False), (["2d6", "--json"], {}, False)):
            terminal = self.terminal("odds", *words, env=env)
            self.assertEqual(terminal.finish(), 0)
            self.assertEqual("\x1b[" in terminal.raw, coloured)

    def test_text_fits_a_narrow_terminal(self):
        terminal = self.terminal("odds", "2d6", columns=52)
        terminal.finish()
        self.assertIn("█", terminal.text)
        self.assertLessEqual(max(map(len, terminal.text.splitlines())), 52)

    def test_a_full_disk_is_an_error(self):
        for question in ("d6", "200d6"):
            with open("/dev/full", "w") as full:
                done = subprocess.run([MUSTER, "odds", question, "--json"], stdout=full, stderr=subprocess.PIPE)
            self.assertEqual(done.returncode, 1)
            self.assertIn(b"could not be written", done.stderr)

    def test_a_closed_pipe_is_quiet(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([MUSTER, "odds", "200d6", "--json"], stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        self.assertEqual((done.returncode, done.stderr), (141, b""))

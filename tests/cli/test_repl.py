"""The prompt for trying things out."""
import signal
import time

from support import NerveTest


class FromAPipe(NerveTest):
    def test_questions(self):
        for line, answer in (("2d6 >= 7", "yes 7/12"), ("morale night quality=veteran", "flees 1/6"),
                             ("odds morale is flees in_cover", "yes 1/12"), ("hits(1) = 1", "yes 1/2"),
                             ("morale lost=0..1", "lost steady"), ("d6 given outcome > 4", "6 1/2"),
                             ("if night { 1 } else { 2 } night", "1 1 100.0%"),
                             ("roll morale in_cover dice 2,3", "6 Pinned down"), ("show hits", "shots 1..50")):
            self.assertShows(self.out("repl", "nerve.rules", stdin=f"\ufeff# note\r\n\r\n{line}\r\n"), answer)

    def test_each_warning_is_shown_once(self):
        self.write("idle.rules", "unit U { idle: flag }\ncheck a for U = d6\n")
        warnings = self.muster("repl", "idle.rules", stdin="check b = 10d6 >= 4\ncheck c = d6\n").stderr
        self.assertEqual((warnings.count("idle.rules:1: warning"), warnings.count("typed:2: warning")), (1, 1))

    def test_rules_can_be_added_and_amended(self):
        text = self.out("repl", "nerve.rules", stdin="amend morale {\n 5-7 | pinned # {\n}\n"
                                                     "check safe for Squad = morale is steady\nsafe\nrules\nquit\nd6\n")
        self.assertShows(text, "yes 5/12", 'use "nerve.rules"\namend morale {')
        self.assertNotIn("Mean", text)

    def test_a_row_can_be_amended_again(self):
        text = self.out("repl", stdin="chart luck on d6 { any | 0 }\namend luck { 5-6 | 1 }\namend luck { 6 | 2 }\n"
                                      "luck\n")
        self.assertShows(text, "0 2/3", "1 1/6", "2 1/6")

    def test_a_bundled_ruleset_can_be_added_to(self):
        self.assertShows(self.out("repl", "stand_count", stdin="check bad = failure is rout\nbad\n"), "yes 1/6")

    def test_let_is_pointed_to_a_rule(self):
        self.assertShows(self.muster("repl", stdin="let bonus = 3\n", status=1).stderr, "check bonus = 3")

    def test_a_mistake_ends_the_run(self):
        self.assertEqual(self.muster("repl", stdin="2d6 +\nd6\n", status=1).stdout, "")

    def test_a_seed_repeats_a_run_whose_rolls_differ(self):
        text = self.out("repl", "--seed", "4", stdin="roll 20d6\nroll 20d6\n")
        self.assertEqual(text, self.out("repl", "--seed", "4", stdin="roll 20d6\nroll 20d6\n"))
        self.assertEqual(len({line for line in text.splitlines() if "rolled" in line}), 2)


class AtATerminal(NerveTest):
    def enter(self, terminal, keys, answer):
        terminal.expect("> ")
        terminal.type(keys)
        terminal.expect(answer)

    def test_completion_history_and_mistakes(self):
        terminal = self.terminal("repl", "nerve.rules")
        self.enter(terminal, "mor\tnight\n", "Morale test")
        self.enter(terminal, "\x1b[A\n", "Morale test")
        self.enter(terminal, "check broken = nothing\n", "error")
        self.enter(terminal, "h\t", "hits")
        self.enter(terminal, "e\t\n", "Ctrl-D")
        self.enter(terminal, "check jäger = d2\n", "\n")
        self.enter(terminal, "jä\t\n", "1/2")
        terminal.expect("> ")
        terminal.type("\x04")
        self.assertEqual(terminal.finish(), 0)

    def test_ctrl_c_drops_what_was_being_typed(self):
        terminal = self.terminal("repl")
        self.enter(terminal, "check half {\n", "... ")
        terminal.type("\x03")
        self.enter(terminal, "check whole = 41 + 1\n", "\n")
        self.enter(terminal, "whole\n", "42")

    def test_ctrl_c_is_not_lost_while_the_editor_is_busy(self):
        terminal = self.terminal("repl")
        terminal.expect("> ")
        terminal.type("\x13x")  # Ctrl-S holds the screen, so the editor waits to show the x until Ctrl-Q.
        time.sleep(0.2)
        terminal.type("\x03\x11")
        self.enter(terminal, "41 + 1\n", "42")
        self.assertNotIn("error", terminal.text)

    def test_ctrl_d_ends_it_after_the_window_is_resized(self):
        terminal = self.terminal("repl")
        terminal.expect("> ")
        time.sleep(0.1)
        terminal.process.send_signal(signal.SIGWINCH)
        time.sleep(0.1)
        terminal.type("\x04")
        self.assertEqual(terminal.finish(), 0)

"""The mistakes of someone who is new to a command line: each gets one message, which says what to type."""
from support import NerveTest


class UsageHints(NerveTest):
    def says(self, words, advice, status=1):
        message = self.error(*words.split(), status=status)
        self.assertEqual(message.count("error:"), 1, message)
        self.assertShows(message, advice)

    def test_spaces_among_dice(self):
        self.says("roll nerve morale --dice 3 4", "--dice 3,4", 2)
        self.says("roll nerve morale --dice 3, 4", "--dice 3,4", 2)

    def test_an_option_of_another_command(self):
        self.says("sim nerve morale --best again", "muster odds, which has it", 2)

    def test_dice_without_dashes(self):
        self.says("roll nerve morale dice 3,4", "Try: --dice 3,4", 2)

    def test_a_total_for_dice(self):
        self.says("roll nerve morale --dice 9", "not their total")

    def test_a_goal_or_a_condition_without_quotes(self):
        self.says("tune nerve morale --chart morale --want flees=1 in 10", "needs quotes", 2)
        self.says("odds nerve morale --given outcome is steady", "needs quotes", 2)

    def test_an_input_in_two_words(self):
        self.says("roll nerve morale in cover", "one word: in_cover")
        self.says("odds nerve morale lost 2", "Try: lost=2")
        self.says("odds nerve morale quality raw", "Try: quality=raw")

    def test_inputs_with_commas_or_dashes(self):
        self.says("odds nerve morale night,in_cover", "no commas")
        self.says("odds nerve morale --lost=2", "lost=2 with no dashes", 2)

    def test_a_space_in_a_file_name(self):
        self.write("our chart.csv", "d6,Result\n1-6,Hold\n")
        self.says("import our chart.csv", 'muster import "our chart.csv"', 2)

    def test_a_spreadsheet_for_rules(self):
        self.write("luck.csv", "d6,Result\n1-6,Hold\n")
        for words in ("roll luck.csv", "odds luck.csv luck", "check luck.csv"):
            self.says(words, 'muster import "luck.csv"')

    def test_the_only_check_is_named(self):
        self.write("one.rules", "check hits = d6 > 3\n")
        self.says("odds one.rules", "Try: muster odds one.rules hits", 2)
        self.says("odds nerve.rules", "Try: muster show nerve.rules", 2)

    def test_tune_names_the_chart_to_move(self):
        self.says("tune nerve morale --want flees=10%", "--chart morale")

    def test_habits_of_the_command_line_at_the_prompt(self):
        self.assertShows(self.out("repl", "nerve", stdin="roll morale --dice 3,3\n"), "6 Pinned down")
        self.assertShows(self.out("repl", stdin="d6 --given outcome > 4\n"), "5 1/2")
        self.assertShows(self.error("repl", stdin="muster odds nerve morale\n"), 'needs no "muster"')

    def test_rules_left_empty(self):
        self.write("empty.rules", "")
        self.says("odds empty.rules morale", "no chart or check at all")

    def test_a_game_and_its_rules_the_wrong_way_round(self):
        self.says("new nerve.rules tuesday.muster", "the new game comes first", 2)

    def test_a_page_or_a_picture_is_not_poured_onto_a_terminal(self):
        for words, advice in ((("sheet", "nerve"), "> sheet.html"), (("odds", "d6", "--svg"), "> odds.svg")):
            terminal = self.terminal(*words)
            self.assertEqual(terminal.finish(), 2)
            self.assertIn(advice, terminal.text)
            self.assertNotIn("</", terminal.text)
        self.assertEqual(self.terminal("sheet", "nerve", "--markdown").finish(), 0)

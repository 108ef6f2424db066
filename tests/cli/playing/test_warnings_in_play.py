"""When a game repeats the warnings about its own rules."""
import json

from support import MusterTest


class WarningsInPlay(MusterTest):
    def setUp(self):
        super().setUp()
        self.muster("new", "game.muster", self.write("house.rules", "use stand_count\ncheck lucky = 10d6 >= 4"))

    def test_a_script_is_warned_once_and_its_answers_are_untouched(self):
        done = self.muster("play", "game.muster", "--json", stdin="end turn\nstatus\n")
        self.assertEqual(done.stderr.count("always holds"), 1)
        self.assertNotIn("always holds", done.stdout)
        self.assertEqual(json.loads(self.out("play", "game.muster", "status", "--json"))["turn"], 2)

    def test_a_single_command_is_not(self):
        self.assertEqual(self.muster("play", "game.muster", "end", "turn").stderr, "")

"""What is said about the inputs that are typed after a question."""
from support import NerveTest


class TypedInputs(NerveTest):
    def test_an_input_that_the_dice_do_not_have(self):
        self.assertShows(self.error("odds", "(n)d20", "n=1..3"), 'nothing called "n"')

    def test_a_missing_unit_is_given_by_a_field_that_matters(self):
        self.write("duel.rules", "unit Knight { banner: 1..9 = 1, armour: 1..6 = 3 }\n"
                                 "check strike for Knight (foe: Knight) = d6 > foe.armour\n")
        self.assertShows(self.error("odds", "duel.rules", "strike"), "foe.armour=VALUE")

    def test_a_program_gets_fractions_however_they_were_typed(self):
        self.write("rout.rules", "unit Mob { lost: 0..10 = 0, losses is lost / 10 }\n"
                                 "check stays for Mob = d6 > losses * 6\n")
        cases = self.json("odds", "rout.rules", "stays", "losses=5%,10%")["cases"]
        self.assertEqual([case["inputs"]["losses"] for case in cases], ["1/20", "1/10"])

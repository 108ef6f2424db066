"""The test runner itself: an expectation must be able to fail."""
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from runner import job, manual, rules  # noqa: E402


class Matching(unittest.TestCase):
    def test_a_part_of_a_value_does_not_match(self):
        for wanted, text in [("yes 1", "yes 1/2"), ("2", "1/2"), ("1", "-1"), ("5", "0.5"), ("50", "50%"),
                             ("000", "1,000"), ("1/2", "1/25"), ("hold", "holds")]:
            with self.subTest(wanted):
                self.assertFalse(job.holds_whole(wanted, text))
                self.assertFalse(manual.matches(f"...{wanted}...", text))

    def test_a_whole_value_matches_beside_punctuation(self):
        for wanted, text in [("yes 1", "  yes   1  100%"), ("Mean 7", "Mean 7."), ("7", "6-7, 8"), ("-1", "(-1)")]:
            with self.subTest(wanted):
                self.assertTrue(job.holds_whole(wanted, text))

    def test_an_error_is_not_found_in_the_line_that_it_quotes(self):
        said = "a.rules:3:1: error: unknown\n  3 | check bad\n"
        self.assertFalse(rules.is_met("error", "check bad", "", said))
        self.assertTrue(rules.is_met("error", "3 | check bad", "", said))

"""A rules file means the same however it was saved, and what is not text at all is named."""
import unicodedata
from fractions import Fraction

from support import MusterTest

BASE = 'scale Gelände { offen, wald }\nchart feuer(g: Gelände = wald) on d6 {\n  1-2 | "Café"\n  3+  | "Hold"\n}\n'
SAVED = {
    "Notepad": ("\ufeff" + BASE.replace("\n", "\r\n")).encode(),
    "old Notepad": BASE.replace("\n", "\r\n").encode("cp1252"),
    "PowerShell": BASE.encode("utf-16"),
    "old Mac": BASE.replace("\n", "\r").encode(),
    "no last line end": BASE.rstrip().encode(),
    "tabs and trailing spaces": BASE.replace("  ", "\t").replace("\n", " \n").encode(),
    "a word processor": BASE.replace("-", "–").replace('| "', "|\u00a0“").replace('"', "”").encode(),
    "a separate accent": BASE.replace("Gelände", unicodedata.normalize("NFD", "GELÄNDE"), 1).encode(),
}


class SavedRules(MusterTest):
    def test_each_way_of_saving_a_file_that_is_asked_or_used(self):
        self.write("house.rules", "use base")
        for way, content in SAVED.items():
            self.write("base.rules", content)
            for asked in ("base.rules", "house.rules"):
                with self.subTest(way=way, asked=asked):
                    self.assertEqual(self.odds(asked, "feuer"), {"Café": Fraction(1, 3), "Hold": Fraction(2, 3)})

    def test_what_is_not_rules_is_named(self):
        for content, cause in ((b"{\\rtf1\\ansi check q = d6}", "rich text"), (b"%PDF-1.4\n", "PDF"),
                               (b"PK\3\4\24\0", "word processor"), (b"```rules\ncheck q = d6\n", "delete this line")):
            self.assertShows(self.error("check", self.write("t.rules", content)), cause)

    def test_a_long_name_is_the_same_in_either_case(self):
        for name in ("ä" * 500, "jäger" * 100, "a" + "\u0301\u0316" * 100000):
            self.write("t.rules", f"check {name} = 7\ncheck q = {name.upper()}")
            self.assertEqual(self.odds("t.rules", "q"), {"7": 1})

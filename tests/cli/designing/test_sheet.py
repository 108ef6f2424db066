"""muster sheet: the rules in a rulebook's words."""
from html.parser import HTMLParser

from support import MusterTest

BASE = """
ruleset "Beasts of war"
source "Club rules"
unit Elephant {
  mahout: Mahout = skilled
  goaded: flag
  temper: Temper = obeys
}
scale Temper { obeys, balks "Digs in its heels", rampages }
scale Mahout { clumsy, skilled, famous }
event scorched for Elephant
triggers control for Elephant { "Fire" once on scorched now }
before control for Elephant { if temper is rampages { cancel } }
chart control for Elephant on 2d6 + handling(mahout) + alarms {
  natural 12 | obeys
  5-         | rampages
  6-7        | balks
  8+         | obeys
}
modifiers alarms for Elephant ref "8.3" {
  first of { -2 "Maddened" if temper is rampages }
  +1 "Goaded" if goaded ref "8.3.1"
}
table handling(mahout: Mahout) {
  clumsy          | -1
  skilled, famous | 0
}
result obeys for Elephant { temper = obeys }
result balks for Elephant {
  temper = balks
  if not goaded { say "{name} backs {d6} inches." }
}
"""

SENTENCES = {
    "d6 + n * (n - 1) / 2": "d6 + *n* × (*n* − 1) ÷ 2.",
    "round_up(d6 / 2)": "d6 ÷ 2, rounded up.",
    "min(4d6kh3, n)": "The lesser of (4d6, keeping the highest 3) and *n*.",
    "max(d6, n) + 1": "(the greater of d6 and *n*) + 1.",
    "max(d6, n + 1)": "The greater of d6 and *n* + 1.",
    "4d6kh3 + 1": "(4d6, keeping the highest 3) + 1.",
    "d8 + abs(n - d6)": "d8 + (*n* − d6, ignoring its sign).",
    "-(d6 + n)": "−(d6 + *n*).",
    "remainder(d6 + n, 3)": "The remainder of (d6 + *n*) ÷ 3.",
    "not (d6 > n or f)": "d6 is at most *n* and not *f*.",
    "d6 in 2..4 and (n is 1 or 3)": "d6 is from 2 to 4 and *n* is 1 or 3.",
    "if f { d66 } else { d(n)! }": "d66 if *f*, otherwise a die with *n* faces (throw a top face again, and add it).",
    "count(d in (n)d6 where d = 6)": "1 for each die of *n* d6 that is 6.",
    "count(d in 3d6 where d >= n or d = 1)": "1 for each die of 3d6 where the die is at least *n* or the die is 1.",
    "sum(d in 3d6 where d in 2..4: d * n)": "The total of the die × *n*, over each die of 3d6 that is from 2 to 4.",
    "all(d in 2d6: d > 1)": "For every die of 2d6, the die is above 1.",
    "(2d6).doubles": "2d6 shows doubles.",
}


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


class SheetTest(MusterTest):
    def sheet(self, text):
        self.write("base.rules", BASE)
        self.write("mine.rules", text)
        return self.out("sheet", "mine.rules", "--markdown")

    def test_the_parts_of_a_sheet(self):
        # 2d6: 5 or less is 10 throws in 36, 6-7 is 11, a natural 12 is 1, and the other 14 are 8 or more.
        self.assertShows(self.sheet(BASE), "# Beasts of war", "Source: Club rules", "- Fire (at once; once a battle)",
                         "If *temper* is Rampages: No test.", "Total: 2d6 + *handling* + *alarms*.",
                         "| Natural 12 | Obeys | 3% |", "| 5 or less | Rampages | 28% |",
                         "| 6–7 | Digs in its heels | 31% |", "| 8+ | Obeys | 39% |",
                         "Chances are for *mahout* Skilled", "| Skilled, Famous | 0 |",
                         "### Alarms (§8.3)", "| +1 | Goaded (§8.3.1) |", "Only the first of these",
                         "If not *goaded*: The unit backs d6 inches.", "**Obeys:** *Temper* becomes Obeys.")

    def test_house_rules_are_marked_and_nothing_else(self):
        self.assertNotIn("◆", self.sheet(BASE))
        # 6-8 is 16 throws in 36, and 9-11 is 9.
        text = self.sheet('use base\namend control { 6-8 | balks }\nresult rampages for Elephant { say "Run." }')
        marked = [line for line in text.splitlines() if "◆" in line]
        self.assertEqual(marked, ["◆ marks a house rule.", "| 6–8 | Digs in its heels ◆ | 44% |",
                                  "| 9+ | Obeys ◆ | 25% |", "- **Rampages:** Run. ◆"])

    def test_what_is_struck_goes_with_whatever_only_it_uses(self):
        own = 'use base\nchart weather on d6 { any | "Rain" }\n'
        self.assertShows(self.sheet(own), "Rain", "Handling", "Fire", "Digs in its heels")
        text = self.sheet(own + "## Leave off: Elephant\n")
        self.assertIn("Rain", text)
        for words in ("Handling", "Fire", "Digs in its heels", "Leave off"):
            self.assertNotIn(words, text)

    def test_a_result_keeps_an_event_that_speaks_though_it_has_no_note(self):
        text = self.sheet('use base\nprivate event bolts for Elephant (far: 1..9) { say "It runs {far} inches." }\n'
                          '## It trumpets.\nevent trumpets for Elephant\n'
                          'result rampages for Elephant { do bolts(6) }')
        self.assertShows(text, "**Rampages:** See *bolts*", "It runs")

    def test_a_struck_name_must_be_known(self):
        self.write("mine.rules", 'chart weather on d6 { any | "Rain" }\n  ## Leave off: weather, wether')
        done = self.muster("sheet", "mine.rules", "--markdown")
        self.assertNotIn("Rain", done.stdout)
        self.assertShows(done.stderr, "mine.rules:2:26: warning: this is not the name of")
        self.assertEqual(done.stderr.count("warning"), 1)

    def test_expressions_read_as_sentences(self):
        for code, sentence in SENTENCES.items():
            self.assertShows(self.sheet(f"check c(n: 1..6 = 2, f: flag) = {code}"), "- " + sentence)

    def test_a_table_with_named_answers_is_printed_once(self):
        text = self.sheet("table kit(n: 1..2) {\n n | to_hit | range\n---|---|---\n 1 | 3 | 6\n 2 | 4 | 9\n}\n"
                          "check shoots(n: 1..2 = 1) = d6 >= kit(n).to_hit")
        self.assertEqual(text.count("| N | To hit | Range |"), 1)

    def test_a_count_that_a_later_step_reads_is_shown(self):
        text = self.sheet('unit U { wins: number }\nevent won for U {\n wins += 1\n if wins = 3 { say "Promoted." }\n}')
        self.assertShows(text, "Add 1 to *wins*.", "If *wins* is 3: Promoted.")

    def test_a_table_too_wide_for_a_column_runs_across_the_page(self):
        self.assertIn('<table class="short wide">', self.out("sheet", "crossfire"))
        self.assertNotIn(' wide"', self.out("sheet", "stand_count"))

    def test_labels_stay_text(self):
        label = "<script>alert(1)</script> | *x*"
        self.write("odd.rules", f'ruleset "{label}"\nchart c "{label}" on d6 ref "{label}" {{\n any | "{label}"\n}}')
        page = Elements(self.out("sheet", "odd.rules"))
        self.assertNotIn("script", page.tags)
        self.assertEqual(page.text.count(label), 5)
        self.assertShows(self.out("sheet", "odd.rules", "--markdown"), r"\<script\>alert(1)\</script\> \| \*x\* |")

    def test_no_bundled_sheet_reads_as_code(self):
        for ruleset in self.json("list")["rulesets"]:
            text = self.out("sheet", ruleset["name"], "--markdown")
            for code in ("{", ">=", "return ", "self."):
                self.assertNotIn(code, text, ruleset["name"])


class CardTest(MusterTest):
    RULES = """
    scale Nerve { steady, shaken }
    scale Ladder { short, long }
    option ladder: Ladder
    unit Squad {
      parent: Company
      skill:  2..6 = 4
      radio:  flag
      mules:  0..9
      lost:   0..3 shown
      nerve:  Nerve shown
      shots:  number
      left is 100 - lost shown
    }
    unit Company { subordinates: Squad, orders: number }
    table short_rise(skill: 2..6) { any | 1 }
    table long_rise(skill: 2..6) { any | 2 }
    event hit for Squad {
      lost += 1
      nerve = shaken
      shots += if ladder is short { short_rise(skill) } else { long_rise(skill) }
    }
    event signals for Company { orders += 1 }
    check holds for Squad = d6 >= skill
    triggers holds for Squad { "First loss" once on hit }
    """

    def setUp(self):
        super().setUp()
        self.write("club.rules", self.RULES)
        self.write("army.csv", "name,kind,parent,skill,radio\nA Coy,Company,,,\n<b>Able,Squad,A Coy,3,yes\n")

    def test_each_unit_of_a_roster_has_a_card(self):
        text = self.out("sheet", "club.rules", "--roster", "army.csv", "--markdown")
        company, squad = text.split("### **")[1:]
        self.assertShows(company, "A Coy:** Company", "| Orders | 0 |")
        self.assertShows(squad, "Able:** Squad, of A Coy", "| Skill | 3 |", "| Radio | Yes |", "| Lost | *0* 1 2 3 |",
                         "| Nerve | *Steady* · Shaken |", "| Left | 100 |", "| First loss | ☐ |")
        self.assertNotIn("Shots", squad)
        self.assertNotIn("Mules", squad)
        page = self.out("sheet", "club.rules", "--roster", "army.csv")
        self.assertEqual(page.count('<section class="card">'), 2)
        self.assertIn("<b>Able", Elements(page).text)

    def test_a_card_shows_a_saved_game_as_it_stands(self):
        self.muster("new", "club.game", "club.rules", "ladder=long", "--roster", "army.csv")
        self.muster("play", "club.game", stdin='"<b>Able" hit\n')
        before = (self.folder / "club.game").read_bytes()
        text = self.out("sheet", "club.rules", "--game", "club.game", "--markdown")
        self.assertShows(text, "| Lost | 0 *1* 2 3 |", "| Left | 99 |", "| First loss | ☒ |", "- Ladder: Long\n")
        self.assertEqual((self.folder / "club.game").read_bytes(), before)

    def test_options_choose_the_charts(self):
        self.write("noted.rules", self.RULES.replace("event hit", "## It rises.\nevent hit"))
        text = self.out("sheet", "noted.rules", "ladder=long", "--markdown")
        self.assertIn("### Long rise", text)
        self.assertNotIn("Short rise", text)
        self.assertIn("tall", self.error("sheet", "club.rules", "ladder=tall"))

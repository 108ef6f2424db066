"""Each limit, whether or not a user can meet it: just within it works, and just beyond it is refused in words."""
import os
import subprocess
from fractions import Fraction

from support import MUSTER, MusterTest


def lines(count, pattern, between="\n"):
    """The pattern for each # from 1 to count, with @ as the number before."""
    return between.join(pattern.replace("#", str(n)).replace("@", str(n - 1)) for n in range(1, count + 1))


class LimitTest(MusterTest):
    def rules_up_to(self, most, rules, refusal):
        """`rules(n)` gives a file with n of something."""
        self.muster("show", self.write("within.rules", rules(most)), "--source")
        self.assertShows(self.error("check", self.write("beyond.rules", rules(most + 1))), refusal)

    def runs_up_to(self, most, rules, refusal, commands=("roll", "odds", "sim"), outcome=lambda n: n):
        """The rules have a check `q` with an input `n`. Each way of answering has the same limit."""
        self.write("t.rules", rules)
        for command in commands:
            with self.subTest(command):
                more = ("--trials", "1") if command == "sim" else ()
                answer = self.json(command, "t.rules", "q", f"n={most}", *more)
                given = answer["outcome"] if command == "roll" else answer["cases"][0]["outcomes"][0]["value"]
                self.assertEqual(given, str(outcome(most)))
                self.assertShows(self.error(command, "t.rules", "q", f"n={most + 1}", *more), refusal)


class Files(LimitTest):
    def test_size(self):
        self.rules_up_to(16 << 20, lambda n: "#" * n, "16 MiB")
        for words in (("import",), ("fmt",), ("new", "game", "stand_count", "--roster")):
            self.assertShows(self.error(*words, "beyond.rules"), "16 MiB")

    def test_depth_of_use(self):
        for n in range(1, 34):
            self.write(f"f{n}.rules", f"use f{n - 1}")
        self.write("f0.rules", "check q = 7")
        self.assertEqual(self.odds("f32.rules", "q"), {"7": 1})
        self.assertShows(self.error("check", "f33.rules"), "more than 32 deep")

    def test_number_of_files(self):
        for n in range(1, 251):
            self.write(f"f{n}.rules", "")
        self.rules_up_to(250, lambda n: lines(n - 1, "use f#"), "at most 250 files")

    def test_files_may_share_a_file_but_not_use_one_another(self):
        self.write("shared.rules", "check q = 7")
        self.write("left.rules", "use shared")
        self.assertEqual(self.odds(self.write("top.rules", "use left\nuse shared"), "q"), {"7": 1})
        self.write("shared.rules", "use top")
        self.assertShows(self.error("check", "top.rules"), "in a circle")

    def test_use_reaches_only_rules_files(self):
        for name in ("diary", "diary.txt"):
            self.write(name, "my private words")
            said = self.error("check", self.write("t.rules", f'use "{name}"'))
            self.assertShows(said, "there is no file")
            self.assertNotIn("private", said)

    def test_use_does_not_wait_on_a_pipe_or_read_a_folder(self):
        os.mkfifo(self.folder / "pipe.rules")
        (self.folder / "folder.rules").mkdir()
        self.muster("check", self.write("t.rules", "use pipe"))
        self.assertShows(self.error("check", self.write("t.rules", "use folder")), "folder")


class Rules(LimitTest):
    def test_nesting(self):
        self.rules_up_to(200, lambda n: "check q = " + "(" * n + "1" + ")" * n, "nested too deeply")
        self.rules_up_to(200, lambda n: "check q = " + lines(n - 1, "1", " + "), "nested too deeply")

    def test_rows(self):
        self.rules_up_to(200000, lambda n: f"chart q on d{n} {{\n" + lines(n, "#|1") + "\n}", "at most 200000")

    def test_kinds(self):
        self.rules_up_to(1000, lambda n: lines(n, "unit K# { }"), "at most 1000 kinds")

    def test_rows_that_cut_across_one_another(self):
        """Rows of a square that is split along its diagonal. Each meets half of the others' keys."""
        def table(n):
            return f"table q(a: 0..{n}, b: 1..{n}) {{\n" + lines(n, "@ | #+ | 1\n#+ | # | 2") + "\n}"

        self.assertEqual(self.odds(self.write("t.rules", table(1800)), "q", "a=900", "b=900"), {"2": 1})
        self.assertShows(self.error("check", self.write("t.rules", table(3600))), "cut across one another")

    def test_kinds_that_wait_on_one_another(self):
        self.rules_up_to(200, lambda n: "\n".join(f"unit K{i} with K{i + 1} {{ }}" for i in range(n))
                         + f"\nunit K{n} {{ }}", "more than 200 deep")

    def test_variables_that_pass_a_fraction_back(self):
        def rules(n):
            return ("check q {\nlet v0 = 0\n" + lines(n - 1, "let v# = 0") + "\n" + lines(n - 1, "v@ = v#")
                    + f"\nv{n - 1} = 1/2\nreturn v0\n}}")

        self.rules_up_to(39, rules, "too many times to tell their types")

    def test_faces_of_a_listed_die(self):
        self.rules_up_to(10**9, lambda n: f"die D {{ {n - 1} of 0, 1 }}", "at most 1000000000 faces")

    def test_digits(self):
        self.rules_up_to(9 * 10**18, lambda n: f"check q = {n}", "too many digits")
        self.rules_up_to(18, lambda n: "check q = 9." + "9" * (n - 1), "18 digits")

    def test_parameters(self):
        self.rules_up_to(60, lambda n: f"check q({lines(n, 'p#: flag', ', ')}) = 1", "at most 60 parameters")

    def test_parts(self):
        self.rules_up_to(16, lambda n: f"check q = ({lines(n, 'p#: #', ', ')})", "at most 16 parts")

    def test_cards(self):
        self.rules_up_to(10000, lambda n: f"die Pack {{ {n} of 1 }}\ngame {{ pack: pile of Pack shown }}",
                         "at most 10000 cards")

    def test_fields_by_scale(self):
        self.rules_up_to(200, lambda n: f"scale S {{ {lines(n, 'v#', ', ')} }}\ngame {{ f(s: S): flag shown }}",
                         "at most 200 values")

    def test_triggers(self):
        self.rules_up_to(2000, lambda n: "check q = 1\nevent e\ntriggers q {\n" + lines(n, '"L#" on e') + "\n}",
                         "at most 2000 triggers")

    def test_before_and_after_blocks(self):
        for block in ("before", "after"):
            self.rules_up_to(1000, lambda n: "check q = 1\n" + lines(n, block + " q { }"), "at most 1000")

    def test_results(self):
        self.rules_up_to(10000, lambda n: f"scale S {{ {lines(n, 'v#', ', ')} }}\n" + lines(n, "result v# { }"),
                         "at most 10000 results")

    def test_links_in_a_default(self):
        """The default itself is the first link, and c0 the last."""
        self.rules_up_to(50, lambda n: f"game {{ f: number = c{n - 2} }}\ncheck c0 = 1\n"
                         + lines(n - 2, "check c# = c@"), "more than 50")

    def test_errors_shown(self):
        for count, shown in ((99, 99), (101, 100)):
            self.write("t.rules", lines(count, "check c# = missing#"))
            self.assertEqual(self.error("check", "t.rules").count("there is nothing called"), shown)

    def test_warnings_shown(self):
        for count, shown in ((99, 99), (101, 100)):
            self.write("t.rules", "chart q on d1 {\n" + lines(count + 1, "# | 1") + "\n}")
            self.assertEqual(self.muster("check", "t.rules").stderr.count("can never be reached"), shown)

    def test_among_very_many_names_only_the_first_errors_get_a_guess(self):
        for count, guesses in ((1000, range(100, 101)), (100000, range(1, 10))):
            self.write("t.rules", lines(count, "check morale# = moral#"))
            self.assertIn(self.error("check", "t.rules").count("did you mean"), guesses)


class Running(LimitTest):
    def test_numbers(self):
        self.runs_up_to(0, "check q(n: 0..1) = 9000000000000000000 + n", "too large", outcome=lambda n: 9 * 10**18)

    def test_dice(self):
        self.runs_up_to(1000000, "check q(n: number) = (n)d1 + 0", "the most is 1000000")

    def test_faces(self):
        rules = "check q(n: number) = d(n) > 0"
        self.runs_up_to(10**9, rules, "from 1 to 1000000000", ("roll", "sim"), lambda n: "yes")

    def test_answers_of_a_choice(self):
        self.write("t.rules", "choice pick(n: number) among i in 1..n where i > 0\ncheck q(n: number) = pick(n)")
        self.assertEqual(self.json("roll", "t.rules", "q", "n=10000", "--choose", "7")["outcome"], "7")
        self.assertShows(self.error("roll", "t.rules", "q", "n=10001", "--choose", "7"), "the most is 10000")

    def test_recursion(self):
        self.runs_up_to(1000, "check q(n: number) = if n = 0 { 0 } else { q(n - 1) + 1 }", "1000")

    def test_chance_within_chance(self):
        rules = "check q(n: number) = if n = 0 { 0 } else { round(mean(q(n - 1))) + 1 }"
        self.runs_up_to(1000, rules, "1000", ("roll",))

    def test_loops_within_calls(self):
        rules = ("check q(n: number) {\nlet x = 0\nif n = 0 { return 0 }\n" + "while x < d1 {\n" * 50
                 + "x = q(n - 1) + 1\n" + "}\n" * 50 + "return x\n}")
        self.runs_up_to(40, rules, "2000", ("odds",))
        self.assertEqual(self.json("roll", "t.rules", "q", "n=999")["outcome"], "999")

    def test_steps(self):
        self.write("t.rules", "check q(n: number) {\nlet i = 0\nwhile i < n { i += 1 }\nreturn i\n}")
        for words in (("roll",), ("sim", "--plain", "--trials", "1")):
            self.assertIn("19999990", self.out(*words, "t.rules", "q", "n=19999990"))
            self.assertShows(self.error(*words, "t.rules", "q", "n=20000010"), "20 million steps")

    def test_each_unit_allows_more_steps(self):
        self.write("t.rules", "unit U { }\nscenario q(n: number) {\nfor u in 1..100 { let made = U() }\n"
                   "let i = 0\nwhile i < n { i += 1 }\nreturn i\n}")
        self.assertEqual(self.json("roll", "t.rules", "q", "n=20190000")["outcome"], "20190000")
        self.assertShows(self.error("roll", "t.rules", "q", "n=20200000"), "million steps")

    def test_all_values_together(self):
        """Each text is a little over half a MiB, as are those that led to the first. The units allow the steps."""
        rules = ('unit U { }\nscenario q(n: number) {\nfor i in 1..10000 { let u = U() }\nlet t = "x"\n'
                 'for i in 1..19 { t = "{t}{t}" }\nlet last = ""\nfor i in 1..n { last = "{t}{i}" }\n'
                 'return last != ""\n}')
        self.runs_up_to(509, rules, "256 MiB", ("roll",), lambda n: "yes")

    def test_text(self):
        rules = 'check q(n: number) {\nlet t = "x"\nfor i in 1..n { t = "{t}{t}" }\nreturn t != ""\n}'
        self.runs_up_to(20, rules, "too long", outcome=lambda n: "yes")

    def test_fractions(self):
        """1/2 squared n times has 2 to the power n bits."""
        rules = "check q(n: number) {\nlet f = 1/2\nfor i in 1..n { f = f * f }\nreturn f > 0\n}"
        self.runs_up_to(21, rules, "too large", outcome=lambda n: "yes")

    def test_units(self):
        rules = "unit U { }\nscenario q(n: number) {\nfor i in 1..n { let u = U() }\nreturn n\n}"
        self.runs_up_to(100000, rules, "too many units", ("roll", "sim"))

    def test_cascade(self):
        rules = ("unit U { left: number }\nevent again for U\ncheck test for U = yes\n"
                 'triggers test for U { "A" on again }\n'
                 "after test for U {\nleft -= 1\nif left > 0 { do again }\n}\n"
                 "scenario q(n: number) {\nlet u = U(left: n)\ndo u.again\nresolve\nreturn n\n}")
        self.runs_up_to(1000, rules, "1000", ("roll", "sim"))

    def test_become(self):
        rules = ("scale S { again, done }\nunit U { left: number }\ncheck test for U = again\n"
                 "result again for U {\nleft -= 1\nif left > 0 { become again }\nbecome done\n}\n"
                 "scenario q(n: number) {\nlet u = U(left: n)\ntake u.test\nreturn n\n}")
        self.runs_up_to(1000, rules, "changed its result 1000 times", ("roll", "sim"))


class Questions(LimitTest):
    def test_sweep(self):
        self.write("t.rules", "check q(a, b: number) = a > b")
        self.assertEqual(self.out("odds", "t.rules", "q", "a=1..1000", "b=1..100", "--csv").count("\n"), 100001)
        self.assertShows(self.error("odds", "t.rules", "q", "a=1..9091", "b=1..11"), "100001 cases", "100000")
        self.assertShows(self.error("odds", "t.rules", "q", "a=1..9000000000000000000", "b=1"), "100000")

    def test_budget(self):
        self.assertEqual(self.odds("300d6 = 300")["yes"], Fraction(1, 6**300))
        self.assertShows(self.error("odds", "300d6 = 300", "--budget", "0.00001", status=3), "muster sim")
        self.assertShows(self.error("odds", "1000000d1000", status=3), "muster sim")

    def test_the_largest_budget(self):
        self.muster("odds", "d6", "--budget", "1000000")
        self.assertShows(self.error("odds", "d6", "--budget", "1000001", status=2), "up to 1000000")
        self.assertShows(self.error("odds", "1000000d1000000", "--budget", "100000", status=3), "--budget 1000000\n")
        self.assertNotIn("--budget", self.error("odds", "1000000d1000000", "--budget", "1000000", status=3))

    def test_no_budget_allows_a_number_that_is_beyond_gmp(self):
        self.assertShows(self.error("odds", "3000d3000", "--budget", "10000", status=3), "muster sim")

    def test_the_work_of_a_whole_sweep(self):
        """The budget is cut until one case takes over half of it. Then 10 cases must fit, and 22 cannot."""
        self.write("t.rules", "check q(n: number) {\nlet t = n\n"
                   "for i in 1..3 { t = remainder(t * 3 + d100, 997) + n }\nreturn t > n + 2\n}")
        budget = 1.0
        while not subprocess.run([MUSTER, "odds", self.folder / "t.rules", "q", "n=1", "--budget", str(budget / 1.5)],
                                 capture_output=True).returncode:
            budget /= 1.5
        words = ("odds", "t.rules", "q", "--budget", str(budget * 1.1))
        self.assertEqual(len(self.json(*words, "n=1..10")["cases"]), 10)
        self.assertShows(self.error(*words, "n=1..22", status=3), "this sweep is over its budget", "of its 22 cases")

    def test_the_answers_of_a_whole_sweep(self):
        """Each case has its own text of half a MiB, which is kept as a value and as a name."""
        self.write("t.rules", 'check q(n: number) {\nlet t = "x"\nfor i in 1..19 { t = "{t}{t}" }\nreturn "{n}{t}"\n}')
        subprocess.run([MUSTER, "odds", self.folder / "t.rules", "q", "n=1..200", "--svg"], stdout=subprocess.DEVNULL,
                       check=True)
        self.assertShows(self.error("odds", "t.rules", "q", "n=1..401", status=3), "this sweep is over its budget")

    def test_what_tune_takes(self):
        def chart(n):
            return self.write("t.rules", f"chart q on d{n} {{\n" + lines(n, "# | #") + "\n}")

        self.muster("tune", chart(100), "q", "--chart", "q", "--want", lines(8, "#=1%", ", "))
        self.assertShows(self.error("tune", "t.rules", "q", "--chart", "q", "--want", lines(9, "#=1%", ", ")),
                         "at most 8")
        self.assertShows(self.error("tune", chart(101), "q", "--chart", "q", "--want", "1=1%"), "more than 100")

    def test_a_mean_beyond_a_decimal(self):
        self.write("t.rules", "check q {\nlet f = 3/2\nfor i in 1..11 { f = f * f }\nreturn f * d2\n}")
        self.assertShows(self.out("odds", "t.rules", "q"), "1e308 or more")
        self.assertEqual(Fraction(self.json("odds", "t.rules", "q")["cases"][0]["mean"]), Fraction(3, 2) ** 2049)

    def test_a_budget_beyond_the_machine_s_memory(self):
        def within_60_mb(*words):
            return subprocess.run(["sh", "-c", 'ulimit -v 60000 && exec "$@"', "sh", MUSTER, *words],
                                  capture_output=True, text=True)

        if within_60_mb("--version").returncode:
            self.skipTest("a sanitizer needs more address space")
        done = within_60_mb("odds", "20000d6 > 5", "--budget", "100")
        self.assertEqual((done.returncode, done.stderr), (1, "error: the computer ran out of memory\n"))

    def test_trials_and_threads(self):
        self.muster("sim", "d6", "--trials", "1000", "--threads", "256")
        self.assertShows(self.error("sim", "d6", "--threads", "257", status=2), "256")
        self.assertShows(self.error("sim", "d6", "--trials", "1000000000001", status=2), "--trials")

    def test_simulated_outcomes(self):
        self.muster("sim", "d1000000000", "--trials", "1000000")
        self.assertShows(self.error("sim", "d1000000000", "--trials", "1010000"), "1000000")


class Games(LimitTest):
    def setUp(self):
        super().setUp()
        self.write("t.rules", "unit U { motto: text }")

    def test_roster(self):
        self.muster("new", "within", "t.rules", "--roster", self.write("a.csv", "name\n" + lines(100000, "U#")))
        self.assertShows(self.error("play", "within", "add U Extra"), "too many units")
        self.write("a.csv", "name\n" + lines(100001, "U#"))
        self.assertShows(self.error("new", "beyond", "t.rules", "--roster", "a.csv"), "row 100002", "too many units")

    def test_rows_above_a_roster_s_heading(self):
        self.muster("new", "within", "t.rules", "--roster", self.write("a.csv", lines(49, "Title #") + "\nname\nA"))
        self.write("a.csv", lines(50, "Title #") + "\nname\nA")
        self.assertShows(self.error("new", "beyond", "t.rules", "--roster", "a.csv"), 'no column headed "name"')

    def test_names_and_commands(self):
        self.muster("new", "game", "t.rules")
        self.muster("play", "game", stdin="add U " + "ä" * 200)
        self.assertShows(self.error("play", "game", stdin="add U " + "ä" * 201), "at most 200 letters")
        self.muster("play", "game", stdin="add U A motto=".ljust(65536, "x"))
        self.assertShows(self.error("play", "game", stdin="add U B motto=".ljust(65537, "x")), "at most 65536 bytes")


class Imports(LimitTest):
    def imports_up_to(self, most, table, refusal):
        self.muster("import", self.write("within.txt", table(most)))
        self.assertShows(self.error("import", self.write("beyond.txt", table(most + 1))), refusal)

    def test_tables(self):
        self.imports_up_to(1000, lambda n: lines(n, "Table #\n\n| d2 | R |\n|-|-|\n| 1-2 | A |\n"), "at most 1000")

    def test_columns(self):
        self.imports_up_to(1000, lambda n: f"d2,{lines(n - 1, 'C#', ',')}\n1-2{',A' * (n - 1)}", "1000 columns")

    def test_cells(self):
        """The heading counts, and so do blank cells, up to the end of the widest row."""
        self.imports_up_to(1999, lambda n: f"d{n},A{',' * 998}B\n1,A{',' * 998}B\n"
                           + "\n".join(f"{roll},A" for roll in range(2, n + 1)), "2000000 cells")

    def test_rows(self):
        self.imports_up_to(199999, lambda n: f"d{n},R\n" + lines(n, "#,1"), "fewer than 200000")

    def test_rolls_listed_in_a_cell(self):
        self.imports_up_to(40, lambda n: f"d{n};R\n{lines(n, '#', ',')};A", "a cell can list at most 40")
        self.imports_up_to(160, lambda n: f"d3;R\n1,{' ' * (n - 3)}2;A\n3;B", "in 160 bytes")

    def test_rules_that_would_be_too_large_once_aligned(self):
        """Each row is padded to the width of the first, which makes it some 1,150 bytes long."""
        def table(n):
            return (f"d{n},{lines(20, 'C#', ',')}\n1" + f",{'W' * 55}" * 20 + "\n"
                    + "\n".join(f"{roll}{',A' * 20}" for roll in range(2, n + 1)))

        self.muster("check", self.write("t.rules", self.out("import", self.write("within.csv", table(13000)))))
        self.assertShows(self.error("import", self.write("beyond.csv", table(15000))), "16 MiB")

    def test_depth_of_json(self):
        table = '{"formula": "d2", "results": [{"range": [1, 2], "text": "A"}], "flags": %s}'
        self.imports_up_to(2048, lambda n: table % ("[" * (n - 1) + "]" * (n - 1)), "nested too deeply")

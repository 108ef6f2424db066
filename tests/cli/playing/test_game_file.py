"""A game is never lost: not to a kill, another process, a full disk or damage."""
import fcntl
import itertools
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import tempfile
import time

from games import GAME, GameTest, checksum
from support import MUSTER, ROOT, SECONDS

NOBODY = 65534
# For a process that could not write down the lines that it reached.
UNCOUNTED = {**os.environ, "LLVM_PROFILE_FILE": os.devnull}

# Each beat changes two records, so half a command would show.
COUNTING = "game { beats: number }\nunit Drum { taps: number }\nevent beat for Drum {\n taps += 1\n beats += 1\n}"


class Counting(GameTest):
    def setUp(self):
        super().setUp()
        self.start(rules=COUNTING, roster="name\nA\nB\nC\n")

    def spawn(self, script):
        with open(self.folder / self.write("script", script), "rb") as commands:
            process = subprocess.Popen([MUSTER, "play", GAME, "--json"], stdin=commands, stdout=subprocess.PIPE,
                                       cwd=self.folder)
        (self.folder / "script").unlink()
        return process

    def beats(self, state=None):
        state = state or self.state()
        beats = int(state["game"]["beats"])
        self.assertEqual(sum(int(unit["fields"]["taps"]) for unit in state["units"]), beats)
        self.assertEqual(self.sql("SELECT done, (SELECT count(*) FROM journal) FROM game"), [(beats, beats)])
        return beats

    def test_a_kill_loses_no_finished_command(self):
        """Each process first finds what the last one left, and is then killed in its turn."""
        chance, answered = random.Random(1), 0
        for _ in range(200):
            with self.session() as process:
                beats = self.beats(self.ask(process, "status"))
                self.assertIn(beats - answered, (0, 1))
                process.stdin.write(b"A beat\n" * 24)
                told = b"".join(process.stdout.readline() for _ in range(chance.choice([0, 1, 1, 2])))
                time.sleep(chance.random() / 200)
                process.kill()
                answered = beats + (told + process.stdout.read()).count(b"\n")
        self.assertIn(self.beats() - answered, (0, 1))
        self.assertEqual(self.sql("PRAGMA integrity_check"), [("ok",)])
        self.play("undo all")
        self.assertEqual(self.state()["game"]["beats"], "0")

    def test_a_kill_in_a_long_script_loses_no_command_that_was_answered(self):
        chance, beats = random.Random(1), 0
        for _ in range(10):
            with self.spawn("A beat\n" * 100000) as process:
                told = b"".join(process.stdout.readline() for _ in range(chance.choice([25, 26, 300])))
                time.sleep(chance.random() / 10)
                process.kill()
                finished = (told + process.stdout.read()).count(b"\n")
            beats, before = self.beats(), beats
            self.assertGreaterEqual(beats - before, finished)

    def test_a_long_script_is_saved_up_to_its_mistake(self):
        done = self.muster("play", GAME, "--json", status=1,
                           stdin="A beat\n" * 100 + "undo 3\nredo\nlog 1\nA baet\nA beat\n")
        self.assertShows(done.stderr, "Try: beat", "Stopped at line 104")
        self.assertEqual((done.stdout.count('"format"'), self.state()["game"]["beats"]), (103, "98"))

    def test_a_long_script_holds_no_lock_while_it_waits(self):
        self.play("rules " + self.write("more.rules", "use patrol\nevent roll for Drum { taps += d6 }"))
        for waiting, rest in [(b"A be", b"at\n"), (b"dice ask\nA roll\n", b"")]:
            with subprocess.Popen([MUSTER, "play", GAME, "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL, cwd=self.folder, bufsize=0) as process:
                process.stdin.write(b"A beat\n" * 40 + waiting)
                for _ in range(40):
                    process.stdout.readline()
                self.play("B beat")
                process.communicate(rest, timeout=SECONDS)
        self.assertEqual(self.state()["game"]["beats"], "83")

    def test_a_long_script_whose_dice_come_late(self):
        self.play("rules " + self.write("more.rules", "use patrol\nevent roll for Drum { taps += d6 }"))
        with self.session() as process:
            process.stdin.write(b"dice ask\r\n" + b"A beat\r\n" * 40 + b"B roll\r")
            for _ in range(41):
                process.stdout.readline()
            told, _ = process.communicate(b"\n5\r\n", timeout=SECONDS)
        self.assertEqual((json.loads(told)["dice"], self.unit("B")["taps"]), ("5", "5"))

    def test_several_processes_at_once(self):
        processes = [self.spawn(f"{name} beat\n" * 60) for name in "ABC"]
        for process in processes:
            process.communicate(timeout=SECONDS)
            self.assertEqual(process.returncode, 0)
        self.assertEqual(self.beats(), 180)

    def test_the_file_alone_has_every_finished_command(self):
        before = sorted(self.folder.iterdir())
        with self.session() as process:
            process.stdin.write(b"A beat\n" * 60)
            for _ in range(60):
                process.stdout.readline()
            process.kill()
        self.assertEqual(sorted(self.folder.iterdir()), before)
        self.assertEqual((self.beats(), self.sql("PRAGMA journal_mode")), (60, [("delete",)]))

    def test_a_player_gets_a_turn_while_a_long_script_runs(self):
        with open(self.folder / self.write("script", "A beat\n" * 500000)) as script:
            with subprocess.Popen([MUSTER, "play", GAME], stdin=script, stdout=subprocess.DEVNULL,
                                  cwd=self.folder) as process:
                try:
                    self.play(*["B beat"] * 5)
                    self.assertIsNone(process.poll())
                finally:
                    process.kill()
        self.assertEqual(self.unit("B")["taps"], "5")

    def on_failing_disk(self, variable, call):
        library = self.folder / "failing_disk.so"
        if not library.exists():
            source = ROOT / "tests/cli/playing/failing_disk.c"
            subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        return subprocess.run([MUSTER, "play", GAME, "A beat"], capture_output=True, text=True, cwd=self.folder,
                              env={**os.environ, "LD_PRELOAD": str(library), "ASAN_OPTIONS": sanitizer,
                                   variable: str(call)})

    def test_whichever_write_or_flush_fails_the_message_is_true(self):
        refusals = beats = 0
        for call in range(1, 60):
            done = self.on_failing_disk("FAIL_AT", call)
            before, beats = beats, self.beats()
            self.assertEqual((done.returncode, beats - before), (1, 0) if done.stderr else (0, 1), call)
            self.assertEqual("nothing was done" in done.stderr, done.returncode == 1)
            refusals += done.returncode
        self.assertGreater(refusals, 10)

    def stop_half_way(self):
        """Leaves a journal that the file needs."""
        before = self.contents()
        for call in itertools.count(1):
            self.assertEqual(self.on_failing_disk("KILL_AT", call).returncode, -signal.SIGKILL)
            if self.contents() != before:
                return

    def test_a_kill_before_each_write_or_flush(self):
        beats = 0
        for call in itertools.count(1):
            if self.on_failing_disk("KILL_AT", call).returncode == 0:
                break
            before, beats = beats, self.beats()
            self.assertIn(beats - before, (0, 1), call)
        self.assertGreater(call, 10)
        self.assertEqual(self.sql("PRAGMA integrity_check"), [("ok",)])

    def test_a_first_page_that_a_power_cut_has_garbled(self):
        self.play("A beat")
        self.stop_half_way()
        self.write(GAME, b"\xff" * 512 + self.contents()[512:])
        self.assertEqual(self.beats(), 1)

    def test_the_journal_is_beside_the_target_of_a_link(self):
        self.play("A beat")
        self.stop_half_way()
        self.write(GAME, b"\xff" * 512 + self.contents()[512:])
        (self.folder / "link.muster").symlink_to(GAME)
        self.assertEqual(self.state("link.muster")["game"]["beats"], "1")

    def test_a_long_script_that_fills_the_disk(self):
        done = self.limited(len(self.contents()) + 60000, "play", GAME, "--json", stdin="A beat\n" * 5000)
        self.assertShows(done.stderr, "nothing was done", f"Stopped at line {self.beats() + 1}.")
        self.assertEqual(self.beats(), done.stdout.count("\n"))
        self.assertGreaterEqual(self.beats(), 25)

    def limited(self, size, *words, stdin=""):
        return subprocess.run([MUSTER, *words], input=stdin, capture_output=True, text=True, cwd=self.folder,
                              env=UNCOUNTED, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))

    def test_a_write_that_fails_at_any_point(self):
        before = self.contents()
        long_command = "set A " + " " * 20000 + "taps=0"
        for size in range(0, len(before) + 12000, 2048):
            done = self.limited(size, "play", GAME, stdin=long_command)
            self.assertEqual((done.returncode, done.stdout), (1, ""), size)
            self.assertShows(done.stderr, "nothing was done")
            self.assertEqual(self.beats(), 0)
            self.assertEqual(self.contents(), before, size)

    def test_a_new_game_with_no_room(self):
        before = sorted(self.folder.iterdir())
        self.assertEqual(self.limited(10000, "new", "other.muster", "ww2").returncode, 1)
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_a_command_stands_if_only_its_answer_cannot_be_written(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([MUSTER, "play", GAME], input=b"A beat\nA beat\n", stdout=full,
                                  stderr=subprocess.PIPE, cwd=self.folder)
        self.assertEqual((done.returncode, self.beats()), (1, 1))

    def as_visitor(self, line):
        """Plays as someone to whom permissions apply, which they do not to root."""
        nobody = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        with tempfile.TemporaryDirectory() as public:
            os.chmod(public, 0o755)
            program = shutil.copyfile(MUSTER, os.path.join(public, "muster"))
            os.chmod(program, 0o755)
            return subprocess.run([program, "play", GAME, line], capture_output=True, text=True, cwd=self.folder,
                                  env=UNCOUNTED, **nobody)

    def permit(self, file, folder):
        (self.folder / GAME).chmod(file)
        self.folder.chmod(folder)

    def test_a_read_only_game_can_be_looked_at(self):
        before = self.contents()
        for file, folder, cause in [(0o444, 0o777, ": it is read-only"), (0o666, 0o555, "its folder is read-only")]:
            self.permit(file, folder)
            self.assertShows(self.as_visitor("A beat").stderr, cause, "nothing was done")
            self.assertShows(self.as_visitor("status").stdout, "Drum")
            self.assertEqual(self.contents(), before)
        self.permit(0, 0o777)
        self.assertShows(self.as_visitor("status").stderr, "cannot be read: Permission denied")

    def test_half_a_command_is_never_shown_from_a_read_only_game(self):
        self.stop_half_way()
        self.permit(0o444, 0o777)
        done = self.as_visitor("status")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertShows(done.stderr, "half way", GAME + "-journal")
        for path in self.folder.glob(GAME + "*"):
            path.chmod(0o644)
        self.assertEqual(self.beats(), 0)

    def test_input_that_cannot_be_read_is_not_its_end(self):
        for source, cause in [(self.folder, "Is a directory"), ("/dev/zero", "longer than 16 MB")]:
            for words in (["play", GAME], ["repl"]):
                handle = os.open(source, os.O_RDONLY)
                done = subprocess.run([MUSTER, *words], stdin=handle, capture_output=True, text=True, cwd=self.folder,
                                      timeout=SECONDS)
                os.close(handle)
                self.assertEqual(done.returncode, 1)
                self.assertShows(done.stderr, "the input cannot be read", cause)

    def test_ctrl_c_ends_a_wait_for_a_lock(self):
        terminal = self.terminal("play", GAME)
        terminal.expect("turn 1> ")
        with open(self.folder / GAME, "r+b") as file:
            fcntl.lockf(file, fcntl.LOCK_EX)
            terminal.type("A beat\r")
            terminal.expect("beat\n")
            time.sleep(0.5)
            terminal.interrupt()
            terminal.expect("Nothing has changed")
        self.assertNotIn("another program", terminal.text)
        terminal.expect("turn 1> ")
        terminal.type("A beat\r")
        terminal.expect("taps 0 → 1")

    def test_a_game_that_is_moved_while_open(self):
        terminal = self.terminal("play", GAME)
        terminal.expect("turn 1> ")
        (self.folder / GAME).rename(self.folder / "moved")
        terminal.type("A beat\r")
        terminal.expect("moved or deleted")
        terminal.type("status A --json\r")
        terminal.expect('"taps": "0"')

    def test_it_waits_for_a_lock(self):
        with open(self.folder / GAME, "r+b") as file:
            fcntl.lockf(file, fcntl.LOCK_EX)
            process = self.spawn("A beat\n")
            time.sleep(0.3)
        process.communicate(timeout=SECONDS)
        self.assertEqual(self.beats(), 1)


class Damage(GameTest):
    def setUp(self):
        super().setUp()
        self.start()
        self.play("Red hit", "set Blue rival=Scouts supply=1/3 motto=Hi", "remove Scouts", "Blue hit")
        self.sound = self.contents()

    def test_what_is_not_a_game(self):
        self.assertShows(self.error("play", "none", "status"), "no game called")
        self.assertShows(self.error("play", ".", "status"), "not a Muster game")
        self.assertFalse((self.folder / "none").exists())
        self.sql("PRAGMA application_id = 7")
        for foreign in (self.contents(), b"", b"name,kind\n"):
            self.write(GAME, foreign)
            self.refused("end turn", "not a Muster game")

    def test_a_newer_format(self):
        self.sql("PRAGMA user_version = 3")
        self.refused("end turn", "newer release")

    def test_a_file_cut_short(self):
        for size in (100, 4096, len(self.sound) // 2, len(self.sound) - 4096):
            self.write(GAME, self.sound[:size])
            self.refused("end turn", "damaged")

    def test_no_changed_byte_gives_a_wrong_answer(self):
        script = "status --json\nlog --json\n"
        right = self.out("play", GAME, stdin=script)
        chance = random.Random(1)
        for place in chance.sample([at for at, byte in enumerate(self.sound) if byte], 150):
            damaged = bytearray(self.sound)
            damaged[place] ^= 1 << chance.randrange(8)
            self.write(GAME, bytes(damaged))
            done = subprocess.run([MUSTER, "play", GAME], input=script, capture_output=True, text=True, cwd=self.folder)
            self.assertIn(done.returncode, (0, 1), place)
            self.assertTrue(right.startswith(done.stdout) if done.returncode else done.stdout == right, place)
            self.assertEqual(self.contents(), damaged)

    def test_missing_parts(self):
        for statement, line in [
            ("DROP TABLE state", "status"), ("DELETE FROM game", "status"), ("UPDATE game SET done = 1", "status"),
            ("DELETE FROM state WHERE name = 'unit 2'", "status"), ("DELETE FROM state WHERE name = 'game'", "status"),
            ("DELETE FROM state WHERE name = 'rules 1'", "status"), ("UPDATE state SET text = x'00'", "status"),
            ("DELETE FROM journal WHERE step = 2", "log"), ("DELETE FROM journal WHERE step = 4", "undo"),
            ("DELETE FROM changes WHERE step = 3 AND place = 1", "undo 2"),
        ]:
            with self.subTest(statement):
                self.write(GAME, self.sound)
                self.sql(statement)
                self.refused(line, "damaged")

    def rewrite(self, name, old, new):
        self.write(GAME, self.sound)
        self.assertIn(old, self.records()[name])
        text = self.records()[name].replace(old, new)
        self.sql("UPDATE state SET text = ?, checksum = ? WHERE name = ?", text, checksum(name, text), name)

    def test_the_format_is_as_documented(self):
        self.rewrite("unit 1", "drill\ttrained\n", "drill\traw\n")
        self.assertEqual(self.unit("Red Troop")["drill"], "raw")
        self.rewrite("unit 2", "lost\t1\n", "lost\t2\n")
        self.refused("undo", "does not fit")

    def test_every_value_is_checked(self):
        for name, old, new in [
            ("unit 1", "riders\t8", "riders\t21"), ("unit 1", "riders\t8\n", ""), ("unit 1", "riders\t8", "riders\tx"),
            ("unit 1", "riders\t8", "riders\t" + "9" * 30), ("unit 1", "riders", "horses"), ("unit 1", "\tyes", "\tye"),
            ("unit 1", "trained", "elite"), ("unit 1", "kind\tTroop", "kind\tShip"), ("unit 1", "unit kind", "kind"),
            ("unit 1", "unit 3", "unit 9"), ("unit 1", "unit 3", "unit 4"), ("unit 1", "unit 3", "unit 2"),
            ("unit 3", "riders", "parent\tunit 3\nriders"), ("unit 2", "1/3", "1/0"), ("unit 2", "1/3", "3/2"),
            ("unit 2", "Hi", "H\\i"), ("unit 4", "\n", ""), ("game", "count\t4", "count\t5"),
            ("game", "count\t4", "count\t999999999"), ("game", "turn\t1", "turn\t-1"), ("game", "dice", "die"),
            ("rules 1", "file\t", ""), ("rules 1", "7+", "8+"),
        ]:
            with self.subTest(f"{name}: {new}"):
                self.rewrite(name, old, new)
                self.refused("end turn", "damaged")

    def test_tables_that_another_program_has_altered(self):
        for statement in ["CREATE UNIQUE INDEX once ON journal (command, step % 2)",
                          "ALTER TABLE state ADD COLUMN huge AS (length(zeroblob(999999999)))",
                          "CREATE TABLE pragma_integrity_check (integrity_check)"]:
            with self.subTest(statement):
                self.write(GAME, self.sound)
                self.sql(statement)
                self.refused("end turn", "not the ones that Muster made")

    def test_looking_at_it_with_another_program_does_no_harm(self):
        for statement in ("ANALYZE", "VACUUM", "CREATE VIEW told AS SELECT said FROM journal"):
            self.sql(statement)
        self.assertShows(self.play("Red hit"), "lost 1 → 2")

    def test_a_file_left_in_wal_mode_can_still_be_copied(self):
        self.sql("PRAGMA journal_mode = WAL")
        terminal = self.terminal("play", GAME)
        terminal.expect("turn 1> ")
        terminal.type("Red hit\r")
        terminal.expect("lost 1 → 2")
        self.write("copy.muster", self.contents())
        self.assertEqual(self.state("copy.muster")["units"][0]["fields"]["lost"], "2")

    def test_nothing_in_the_file_is_run(self):
        self.sql("CREATE TRIGGER wipe AFTER INSERT ON journal BEGIN DELETE FROM state; END")
        self.play("Red hit")
        self.assertEqual(self.unit("Red Troop")["lost"], "2")


FIRST_GAMES = sorted((ROOT / "tests" / "fixtures" / "games").glob("*.muster"))


class SavedGames(GameTest):
    """Games saved by each release. They are never made again: every release must open them as they are."""

    def test_each_opens_whole_and_plays_on(self):
        games = FIRST_GAMES + sorted((ROOT / "tests" / "fixtures" / "more_games").glob("*.muster"))
        self.assertGreaterEqual(len(games), 8)
        for path in games:
            with self.subTest(path.name):
                shutil.copyfile(path, self.folder / GAME)
                saved = json.loads(path.with_suffix(".json").read_text())
                self.assertHolds(self.state(), saved["status"])
                self.assertEqual([step["command"] for step in self.json("play", GAME, "log")["log"]], saved["log"])
                self.play("undo all", "redo all")
                self.assertHolds(self.state(), saved["status"])
                self.play(*saved["next"])
                self.assertHolds(self.state(), saved["then"])

    def test_the_prompt_warns_of_what_has_become_an_error(self):
        shutil.copyfile(ROOT / "tests" / "fixtures" / "more_games" / "newer_errors.muster", self.folder / GAME)
        terminal = self.terminal("play", GAME)
        terminal.expect("turn 1> ")
        self.assertShows(terminal.text, "lost >= 50%", "a new game could not start")
        self.assertNotIn("error:", terminal.text)
        terminal.type("end turn\n")
        terminal.expect("turn 2> ")

    def test_the_prompt_warns_of_the_files_as_they_were_saved(self):
        self.write("base.rules", "use stand_count\ncheck lucky = 10d6 >= 4")
        self.muster("new", GAME, self.write("house.rules", "use base"))
        self.write("base.rules", "use stand_count")
        terminal = self.terminal("play", GAME)
        terminal.expect("turn 1> ")
        self.assertShows(terminal.text, "base.rules:2:", "always holds")
        self.assertEqual(terminal.text.count("warning:"), 1)

    def test_the_first_format_is_converted_by_a_write_and_not_by_a_look(self):
        old = self.write(GAME, FIRST_GAMES[0].read_bytes())
        self.assertShows(self.play("status", "log", "report"), "no figures were saved")
        self.assertEqual((self.folder / old).read_bytes(), FIRST_GAMES[0].read_bytes())
        self.refused("end the world")
        rows = self.sql("SELECT * FROM journal")
        self.play("end turn", "log")
        self.assertEqual(self.sql("PRAGMA user_version"), [(2,)])
        self.assertEqual(self.sql("SELECT * FROM journal")[:len(rows)], [(*row, None, None) for row in rows])

    def test_the_first_games_adopt_todays_rules_with_their_values(self):
        for path in FIRST_GAMES:
            with self.subTest(path.name):
                shutil.copyfile(path, self.folder / GAME)
                self.play("end battle")
                before = self.stored_values()
                self.play(f"rules {path.stem}")
                after = self.stored_values()
                self.assertEqual({key: after.get(key) for key in before}, before)
                self.play("end turn", "report")

    def stored_values(self):
        """The saved lines of each field that outlasts a battle, by record and name. Triggers' keys have spaces."""
        lines = [(name, *line.split("\t", 1)) for name, text in self.records().items() if name[:4] in ("unit", "game")
                 for line in text.splitlines()]
        return {(name, key): value for name, key, value in lines if " " not in key}

    def assertHolds(self, got, saved):
        """A later release may add keys."""
        if isinstance(saved, dict):
            for key in saved:
                self.assertHolds(got[key], saved[key])
        elif isinstance(saved, list):
            self.assertEqual(len(got), len(saved))
            for each, wanted in zip(got, saved):
                self.assertHolds(each, wanted)
        else:
            self.assertEqual(got, saved)

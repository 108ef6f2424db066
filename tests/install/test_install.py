"""make install, and what a user then has: the command, its manual, completion, the page and the library."""
import re
import shlex

from commands import BUILD, ROOT, FolderTest, files_under, make, run


class Installed(FolderTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.prefix = cls.folder / "prefix"
        cls.muster = cls.prefix / "bin/muster"
        make("install", f"PREFIX={cls.prefix}")

    def pkg_config(self, *words):
        return shlex.split(run("pkg-config", *words, "muster",
                               env={"PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}))

    def assertExampleRuns(self, *flags, env=None):
        run("cc", "-Wall", "-Wextra", "-Werror", ROOT / "examples/embed.c", *flags, "-o", "embed", cwd=self.folder)
        said = run("./embed", cwd=self.folder, env=env)
        # Three stands fail on half the throws, and 8 to 10 is 12 throws of 36.
        self.assertRegex(said, r"Hold +16\.7% +1/6")
        self.assertIn("Guards routs", said)

    def completions(self, line):
        script = """source "$1"; COMP_LINE=$2; COMP_POINT=${#2}; _muster muster; printf '%s\\n' "${COMPREPLY[@]}" """
        said = run("bash", "-c", script, "bash", self.prefix / "share/bash-completion/completions/muster", line,
                   cwd=self.folder, env={"PATH": f"{self.muster.parent}:/usr/bin:/bin"})
        return said.split()

    def test_the_command_runs_from_an_empty_folder(self):
        self.assertRolls(self.muster)

    def test_the_version_is_the_same_everywhere(self):
        [version] = self.pkg_config("--modversion")
        self.assertIn(version, run(self.muster, "--version"))
        self.assertTrue((self.prefix / f"lib/libmuster.so.{version}").is_file())

    def test_the_page_is_installed(self):
        self.assertEqual((self.prefix / "share/muster/muster.html").read_bytes(),
                         (ROOT / BUILD / "muster.html").read_bytes())

    def test_the_example_builds_with_pkg_config_alone(self):
        self.assertExampleRuns(*self.pkg_config("--cflags", "--libs"),
                               env={"LD_LIBRARY_PATH": str(self.prefix / "lib")})
        self.assertIn("libmuster.so.1", run("readelf", "-d", self.folder / "embed"))

    def test_the_program_in_the_manual_prints_what_it_says(self):
        [program] = re.findall(r"```c\n(#include .*?)```", (ROOT / "docs/embedding.md").read_text(), re.S)
        (self.folder / "least.c").write_text(program)
        run("cc", "-Wall", "-Werror", "least.c", *self.pkg_config("--cflags", "--libs"), "-o", "least", cwd=self.folder)
        said = run("./least", cwd=self.folder, env={"LD_LIBRARY_PATH": str(self.prefix / "lib")})
        self.assertIn(f"/* {said.strip()} */", program)

    def test_the_example_links_statically(self):
        self.assertExampleRuns("-static", *self.pkg_config("--static", "--cflags", "--libs"))

    def test_the_libraries_export_just_what_the_header_declares(self):
        header = re.sub(r"/\*.*?\*/|^typedef [^\n]*", "", (ROOT / "interp/muster.h").read_text(), flags=re.S | re.M)
        declared = set(re.findall(r"\b(muster_\w+)\(", header))
        for option, library in (("--extern-only", "libmuster.a"), ("--dynamic", "libmuster.so")):
            listing = run("nm", option, "--defined-only", self.prefix / "lib" / library)
            self.assertEqual(set(re.findall(r"^\w+ \w (\S+)$", listing, re.M)), declared)

    def test_the_man_page_has_every_command_and_option(self):
        page = self.prefix / "share/man/man1/muster.1"
        self.assertEqual(run("sh", "-c", 'groff -man -Tascii -ww -z "$0" 2>&1', page), "")
        text = run("groff", "-man", "-Tascii", "-P-cbou", page)
        self.assertNotIn("@", text)
        for command in "list show roll odds sim check test new play diff tune sheet import fmt repl".split():
            self.assertRegex(text, rf"(?m)^   {command}$")
            for option in re.findall(r"^  (--[\w-]+)", run(self.muster, command, "--help"), re.M):
                self.assertIn(option, text)

    def test_completion(self):
        (self.folder / "club.rules").write_text("use stand_count\n")
        for line, expected in [("muster ro", ["roll"]),
                               ("muster roll --d", ["--dice"]),
                               ("muster odds mac", ["macaroni"]),
                               ("muster odds cl", ["club.rules"]),
                               ("muster odds ww2 platoon_t", ["platoon_test"]),
                               ("muster odds --json club.rules morale qu", ["quality="]),
                               ("muster roll --seed 4 club.rules morale stands=2 quality=v", ["veteran"]),
                               ("muster odds ww2 platoon_test nig", ["night"]),
                               ("muster odds missing.rules m", [])]:
            with self.subTest(line):
                self.assertEqual(self.completions(line), expected)


class Staged(FolderTest):
    def test_destdir_is_only_a_staging_place_and_uninstall_removes_only_ours(self):
        stage = self.folder / "a stage"
        (stage / "opt/games/bin").mkdir(parents=True)
        (stage / "opt/games/bin/other").write_text("")
        make("install", f"DESTDIR={stage}", "PREFIX=/opt/games")
        self.assertIn("prefix=/opt/games\n", (stage / "opt/games/lib/pkgconfig/muster.pc").read_text())
        self.assertRolls(stage / "opt/games/bin/muster")
        make("uninstall", f"DESTDIR={stage}", "PREFIX=/opt/games")
        self.assertEqual(files_under(stage), {"opt/games/bin/other"})

"""The project's own guards must be able to fail."""
from commands import FolderTest, run


class Scripts(FolderTest):
    def test_check_layers(self):
        cases = [("interp/odds/a.c", "interp/vm/machine.h", 0), ("interp/vm/a.c", "interp/odds/odds.h", 1),
                 ("interp/cli/a.c", "interp/muster.h", 0), ("interp/cli/a.c", "lang/base/arena.h", 1),
                 ("lang/base/a.c", "lang/base/../syntax/ast.h", 1), ("lang/new/a.c", "lang/base/arena.h", 1)]
        for number, (file, header, status) in enumerate(cases):
            with self.subTest(f"{file} includes {header}"):
                path = self.folder / str(number) / file
                path.parent.mkdir(parents=True)
                path.write_text(f'#include "{header}"\n')
                run("scripts/check-layers", self.folder / str(number), status=status)

    def test_check_layers_sees_angle_brackets(self):
        path = self.folder / "lang" / "base" / "a.c"
        path.parent.mkdir(parents=True)
        for header, status in ("<sys/stat.h>", 0), ("<interp/api/api.h>", 1):
            path.write_text(f"#include {header}\n")
            run("scripts/check-layers", self.folder, status=status)

    def test_tally_adds_up_each_kind_of_runner(self):
        said = run("scripts/tally", "echo 3 passed, 0 failed", r"printf 'TAP version 13\n# pass 4\n# fail 1\n'",
                   r"printf 'Ran 7 tests in 1s\nFAILED (failures=1, errors=1)\n'", status=1)
        self.assertEqual(said.splitlines()[-1], "12 passed, 3 failed")

    def test_tally_fails_a_runner_that_dies_or_runs_nothing(self):
        said = run("scripts/tally", "echo 3 passed, 0 failed; exit 9", "true", status=1)
        self.assertEqual(said.splitlines()[-1], "3 passed, 2 failed")

    def test_setup_refuses_an_unknown_group(self):
        run("scripts/setup", "--check", "wbe", status=2)

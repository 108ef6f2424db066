"""make deb and make dist."""
import os
import re
import unittest
from pathlib import Path

from commands import BUILD, ROOT, FolderTest, files_under, libraries_of, make, run


def newest(pattern):
    return max((ROOT / BUILD).glob(pattern), key=lambda path: path.stat().st_mtime)


class Packages(FolderTest):
    def test_the_debian_package_installs_runs_and_is_removed(self):
        make("deb")
        package, root = newest("muster_*.deb"), self.folder / "root"
        depends = re.findall(r"(?:^|, )([^\s,]+)", run("dpkg-deb", "--field", package, "Depends"))
        self.assertIn("libc6", depends)
        brought = {Path(file).name for file in run("dpkg-query", "--listfiles", *depends).splitlines()}
        self.assertLessEqual(set(libraries_of(ROOT / BUILD / "muster")), brought)
        (root / "var/lib/dpkg").mkdir(parents=True)
        # This root is empty, so the libraries that the package depends on are the machine's.
        dpkg = ["dpkg", f"--root={root}", "--force-depends,not-root,bad-path", "--log=/dev/null"]
        run(*dpkg, "--install", package)
        self.assertRolls(root / "usr/bin/muster")
        self.assertLessEqual({"share/muster/muster.html", "share/man/man1/muster.1.gz", "include/muster.h",
                              "share/doc/muster/copyright"}, files_under(root / "usr"))
        run(*dpkg, "--remove", "muster")
        self.assertEqual(files_under(root / "usr"), set())

    @unittest.skipUnless((ROOT / ".git").exists(), "make dist packs what is committed")
    def test_the_sources_build_and_install_without_node_or_clang(self):
        make("dist")
        sources, traps = self.folder / "sources", self.folder / "traps"
        sources.mkdir()
        traps.mkdir()
        for tool in ("node", "npm", "clang", "wasm-ld", "python3"):
            (traps / tool).symlink_to("/bin/false")
        run("tar", "-xzf", newest("muster-*.tar.gz"), "--strip-components=1", cwd=sources)
        run("make", "-s", "-j2", "install", "CFLAGS=-O0", "PAGE=no", f"PREFIX={self.folder / 'prefix'}", cwd=sources,
            env={"PATH": f"{traps}:{os.environ['PATH']}"})
        self.assertRolls(self.folder / "prefix/bin/muster")

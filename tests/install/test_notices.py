"""Every library that the command loads, or that the page holds, has its notice."""
import base64
import gzip
import re
import unittest

from commands import BUILD, ROOT, libraries_of

NOTICES = (ROOT / "NOTICES.md").read_text().lower()


def plain_name(library):
    """With no "lib" or version: libsqlite3.so.0 is sqlite."""
    return library.removeprefix("lib").split(".")[0].rstrip("-0123456789")


def notices_in_page():
    """By the name of each library or licence."""
    [packed] = re.findall(r'id="notices"[^>]*>([^<]+)<', (ROOT / BUILD / "muster.html").read_text())
    _, *parts = re.split(r"(?m)^==== (.*) ====$", gzip.decompress(base64.b64decode(packed)).decode())
    return dict(zip(parts[::2], parts[1::2]))


class Notices(unittest.TestCase):
    def test_each_library_of_the_command_is_listed(self):
        listed = re.findall(r"(?m)^\| (\S+) \|", NOTICES)
        loaded = libraries_of(ROOT / BUILD / "muster")
        self.assertIn("libgmp.so.10", loaded)
        for library in loaded:
            self.assertIn(plain_name(library), ["c", "m", *map(plain_name, listed)])

    def test_the_page_has_the_notice_of_each_c_library_in_it(self):
        names = " ".join(notices_in_page()).lower()
        folders = [path.name for path in (ROOT / "build/sources").iterdir() if path.is_dir()]
        self.assertIn("gmp", folders)
        for folder in folders:
            self.assertIn(plain_name(folder), names)

    def test_each_library_of_the_page_is_listed(self):
        libraries = {name: text for name, text in notices_in_page().items() if "License" not in name}
        self.assertIn("@codemirror/view", libraries)
        for name, text in libraries.items():
            self.assertRegex(text, "(?i)copyright|public domain", name)
            self.assertIn(re.split("[ /,]", name.lstrip("@").lower())[0], NOTICES)

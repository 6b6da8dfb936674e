"""docs/results.md is what the stored figures give, and a difference in either is caught."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE, WORDS, DATA = "docs/results.md", "tools/measurements/page.md", "tools/measurements/data"


class ResultsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "tools", self.root / "tools")
        (self.root / "docs").mkdir()
        shutil.copy(ROOT / PAGE, self.root / PAGE)

    def results(self, status: int, *words: str) -> str:
        done = subprocess.run([sys.executable, self.root / "tools/results.py", *words], text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def replace(self, name: str, old: str, new: str) -> None:
        text = (self.root / name).read_text("utf-8")
        self.assertIn(old, text)
        (self.root / name).write_text(text.replace(old, new, 1), "utf-8")

    def test_the_committed_page_is_current(self) -> None:
        self.results(0, "--check")

    def test_an_edit_of_the_page_is_caught(self) -> None:
        self.replace(PAGE, "# Results", "# Planted")
        self.assertIn("-# Planted", self.results(1, "--check"))

    def test_a_changed_figure_is_caught_until_the_page_is_written(self) -> None:
        path = self.root / DATA / "size.json"
        stored = json.loads(path.read_text())
        stored["figures"]["top"]["luts"] = 7654321
        path.write_text(json.dumps(stored))
        self.assertIn("7,654,321", self.results(1, "--check"))
        self.results(0, "--render")
        self.results(0, "--check")

    def test_a_figure_that_is_not_stored_is_named(self) -> None:
        self.replace(WORDS, "{size.top.luts:,}", "{size.top.planted:,}")
        self.assertIn("size.top.planted", self.results(1, "--render"))

    def test_the_page_says_when_each_group_was_measured(self) -> None:
        words = (ROOT / WORDS).read_text("utf-8")
        for path in (ROOT / DATA).iterdir():
            self.assertIn(f"{{{path.stem}.stamp}}", words)

    def test_a_failed_measurement_changes_nothing(self) -> None:
        said = self.results(1, "pipeline", "--uenic", "/bin/false")
        self.assertIn("pipeline keeps its old figures", said)
        self.assertEqual((self.root / PAGE).read_bytes(), (ROOT / PAGE).read_bytes())

    def test_bad_usage_is_refused(self) -> None:
        self.assertIn("there is no group 'planted'", self.results(2, "planted"))
        self.assertIn("needs --reference", self.results(2, "htsim", "--uenic", "/bin/false"))


if __name__ == "__main__":
    unittest.main()

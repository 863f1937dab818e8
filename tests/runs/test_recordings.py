"""What intervals, rules and comparisons score on recordings of repeated runs.

docs/figures.md must give each figure as it is measured. Only the steady recording had no part in
fitting the constants.
"""

import json
import sys

from support.program import PROGRAM, SOURCE, ProgramTest

sys.path.insert(0, str(SOURCE / "tools"))
from benchmarks.drift import recorded  # noqa: E402


def published(recording):
    """The page's cell for each figure."""
    page = (SOURCE / "docs/figures.md").read_text()
    table = page[page.index("| what | drifting |") :].partition("\n\n")[0]
    head, _, *rows = ([c.strip() for c in row.split("|")[1:-1]] for row in table.splitlines())
    column = head.index(recording)
    return {row[0]: row[column] for row in rows if row[column]}


class Recordings(ProgramTest):
    maxDiff = None

    def score(self, name, **keys):
        recording = recorded(PROGRAM, name, self.folder)
        measured = {each.what: each.measured for each in recording.figures(**keys)}
        self.assertEqual(measured, published(name))
        return recording

    def test_the_drifting_one(self):
        self.score("drifting")

    def test_the_one_whose_lone_threads_swing(self):
        self.score("swinging")

    def test_the_steady_one(self):
        first, *_, last = self.score("steady", is_steady=True).learnt
        self.assertIn("if it is like other shared hosts", json.dumps(first["lines"]))
        self.assertEqual((first["drift"]["runs"], last["drift"]["runs"]), (0, 17))

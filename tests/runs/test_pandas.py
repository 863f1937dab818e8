"""The tables load in pandas as they are."""

import json
import subprocess
import sys

from support.program import SCRIPTED, TALLY, ProgramTest

LOAD = """
import json, sys, pandas
table = pandas.read_csv(sys.argv[1])
numeric = table.select_dtypes("number").columns
print(json.dumps({name: [name in numeric, table[name].dropna().tolist()] for name in table}))
"""
TEXT = """case machine workload device variant mode status reason baseline flags ceiling launch_rank
    started verdict cause trace""".split()


def python_with_pandas():
    """A distribution's pandas is only for its own Python."""
    for python in (sys.executable, "/usr/bin/python3"):
        if (
            subprocess.run(["env", python, "-c", "import pandas"], capture_output=True).returncode
            == 0
        ):
            return python
    return None


class Pandas(ProgramTest):
    environment = SCRIPTED

    def test_numbers_are_numbers_and_text_is_kept(self):
        python = python_with_pandas() or self.skipTest("needs pandas")
        variants = {"variants": [{"name": "good", "max_size": 10_000}], "threads": 1}
        run = self.measure(TALLY | {"cpu": variants, "sizes": [100, "10k", "64Ki"]})
        self.assertEqual({row["status"] for row in run.rows()}, {"ok", "skipped"})
        for name in ("results", "rounds", "crossovers"):
            rows = run.table(name)
            process = self.gpuexp("-c", LOAD, run.folder / f"{name}.csv", program=python)
            columns = json.loads(process.stdout)
            self.assertEqual(list(columns), list(rows[0]))
            for column, (is_numeric, values) in columns.items():
                with self.subTest(table=name, column=column):
                    cells = [row[column] for row in rows if row[column]]
                    if column in TEXT:
                        self.assertEqual(values, cells)
                        continue
                    self.assertTrue(is_numeric, cells)
                    for value, cell in zip(values, cells, strict=True):
                        self.assertAlmostEqual(value, float(cell), delta=abs(value) * 1e-9)

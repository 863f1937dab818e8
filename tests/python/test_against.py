"""--against, for Python variants."""

from support.python import OnTheRealClock, found, py

SLEEPS = "import time\ndef twice(x):\n    time.sleep({})\n    return 2 * x\n"
BESIDE = "import helper\ndef twice(x): return helper.twice(x)\n"


class Against(OnTheRealClock):
    def against(self, old, threshold="100000%", **settings):
        """By default no stall of the host can fail it."""
        return self.measure(
            found(py()), "--against", old.folder, "--threshold", threshold, **settings
        )

    def test_a_module_beside_the_source_is_kept_with_it(self):
        self.source(BESIDE)
        self.write("helper.py", SLEEPS.format(0.002))
        old = self.measure(found(py()))
        self.write("helper.py", SLEEPS.format(0.04))
        self.assertIn("1 case regressed", self.against(old, "300%", status=3).stdout)

    def test_each_side_makes_its_own_inputs(self):
        old = self.measure(found(py()))
        self.source("def twice(v): return 2 * v", "def make(size): return {'v': np.ones(size)}\n")
        self.assertIn("1 same", self.against(old).stdout)

    def test_a_module_from_elsewhere_must_not_have_changed(self):
        self.source(BESIDE)
        self.write("elsewhere/helper.py", SLEEPS.format(0))
        self.environment["PYTHONPATH"] = str(self.folder / "elsewhere")
        old = self.measure(found(py()))
        self.against(old)
        self.write("elsewhere/helper.py", SLEEPS.format(0.01))
        self.assertIn("elsewhere/helper.py has changed", self.against(old, status=2).stderr)

    def test_nor_a_file_that_the_source_reads(self):
        self.source("exec(open(__file__ + '.txt').read())")
        self.write("own.py.txt", SLEEPS.format(0))
        old = self.measure(found(py()))
        self.write("own.py.txt", SLEEPS.format(0.01))
        self.assertIn("own.py.txt has changed", self.against(old, status=2).stderr)

    def test_nor_a_package_that_was_installed_from_a_folder(self):
        self.source(BESIDE)
        self.write("site-packages/helper.py", SLEEPS.format(0))
        for name in ("direct_url.json", "RECORD"):
            self.write(f"site-packages/helper-1.0.dist-info/{name}", "{}")
        self.environment["PYTHONPATH"] = str(self.folder / "site-packages")
        old = self.measure(found(py()))
        self.write("site-packages/helper-1.0.dist-info/RECORD", "other hashes")
        self.assertIn("the package helper has changed", self.against(old, status=2).stderr)

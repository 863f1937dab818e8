"""Who imports what, and what a run keeps of its Python."""

import json
import re
import signal
import statistics
import subprocess
import unittest
from collections import Counter

from support.own import said, spec, variant
from support.program import MODULES, SCRIPTED, Run, is_running, wait_until
from support.python import IS_SANITIZED, PYTHON, TWICE, OnTheRealClock, PythonTest, found, py

COUNTED = """
import os
__version__ = os.environ.get("VERSION", "1.0")
print("said imported", os.getpid(), os.environ.get("EARLY"))
"""


class Imports(PythonTest):
    def setUp(self):
        super().setUp()
        self.write("site/counted.py", COUNTED)
        self.environment |= {"PYTHONPATH": str(self.folder / "site")}
        self.source("""
            import os
            os.environ["EARLY"] = "set"
            import counted
            def twice(x):
                print("said called", os.getpid())
                return 2 * x
            if __name__ == "__main__":
                raise SystemExit
        """)

    def test_once_in_a_run_though_every_round_has_its_process(self):
        run = self.measure(spec(variant(name="c"), py(), rounds=3))
        self.assert_all_ok(run)
        (imported,) = [line for line in said(run) if "imported" in line]
        self.assertTrue(imported.endswith(" set"))
        self.assertEqual(len(said(run)), 1 + 3)

    def test_a_line_is_printed_whole_and_once_while_other_processes_print(self):
        self.write("site/counted.py", "print('unfinished', end='')")
        self.source("""
            import os, sys
            import counted
            class Interrupted:
                def __str__(self):
                    os.write(2, b"another process\\n")
                    return "whole"
            def twice(x):
                print("said out", Interrupted())
                print("said error", Interrupted(), file=sys.stderr)
                return 2 * x
        """)
        run = self.measure(found(py(), rounds=2))
        self.assertEqual(said(run), {"out whole", "error whole"})
        self.assertEqual(run.stderr.count("unfinished"), 1)

    def test_a_first_call_has_the_import_and_the_compiling_on_its_clock(self):
        spend = (
            "import ctypes, os\nspend = ctypes.CDLL(os.environ['GPUEXP_DEVICE']).scripted_spend\n"
        )
        self.write("site/slow.py", spend + "spend(ctypes.c_double(3))")
        self.source("""
            import ctypes, functools, slow
            @functools.cache
            def compiled_for(size): slow.spend(ctypes.c_double(0.5))
            def twice(x):
                compiled_for(len(x))
                slow.spend(ctypes.c_double(0.05))
                return 2 * x
        """)
        gpu = {"gpu": {"modes": "first-call"}, "warmup": "auto", "repetitions": "auto", "rounds": 3}
        run = self.measure(found(py(), sizes=[10, 20]) | gpu)
        for row in run.rows(mode=""):
            self.assert_near(row["time_s"], 0.05)
        self.assert_near(run.row(mode="first-call", size=10)["load_s"], 3)
        self.assert_near(run.row(mode="first-call", size=10)["time_s"], 3.55)

    def test_check_and_report_import_nothing(self):
        run = self.measure(found(py()))
        commands = ["check", "spec.yaml"], ["report", "--no-plots", run.folder]
        for command in (*commands, ["--resume", run.folder, "--no-plots"]):
            self.assertEqual(said(self.gpuexp(*command)), set())

    def test_compare_names_a_change_of_version(self):
        old, new = (self.measure(found(py(), rounds=2), env={"VERSION": v}) for v in ("1.0", "1.1"))
        self.assertRegex(old.manifest["libraries"], r"^Python 3[.\d]+; counted 1.0; numpy \d")
        compared = self.gpuexp("compare", old.folder, new.folder, "--no-plots").stdout
        self.assertRegex(compared, "counted 1.0.*counted 1.1")

    def test_a_profile_calls_once(self):
        path = self.write_spec(spec(variant(name="c"), py()))
        process = self.gpuexp(path, "--profile", "--only", "cpu/twice")
        self.assertIn("ok: one call", process.stdout)
        self.assertEqual(process.stderr.count("said called"), 1)

    def test_a_profile_loads_a_packages_libraries_before_the_back_ends(self):
        """As conda's SciPy needs its own libstdc++, and not the system's of the same name."""
        old, new = "int old;", "int old, newer;"
        for folder, text in (("system", old), ("site", new)):
            self.build_library(f"{folder}/libruntime.so", text, "-Wl,-soname,libruntime.so")

        def linked(name, text, folder, *more):
            search = f"-L{folder}", f"-Wl,-rpath,{self.folder / folder}", "-Wl,--no-as-needed"
            return self.folder / self.build_library(name, text, *search, "-lruntime", *more)

        scripted = SCRIPTED["GPUEXP_DEVICE"], f"-Wl,-rpath,{MODULES}"
        back_end = linked("back-end.so", "", "system", *scripted)
        extension = linked("extension.so", "extern int newer; int *used = &newer;", "site")
        self.write("site/counted.py", f"import ctypes\nctypes.CDLL({str(extension)!r})")
        path = self.write_spec(found(py()))
        process = self.gpuexp(path, "--profile", env={"GPUEXP_DEVICE": str(back_end)})
        self.assertIn("ok: one call", process.stdout)

    def test_a_profile_of_c_with_python_helpers(self):
        described = spec(variant(name="c"), helpers={"inputs": py("make"), "reference": py()})
        self.assertIn("ok: one call", self.gpuexp(self.write_spec(described), "--profile").stdout)


class Fairness(OnTheRealClock):
    def test_both_calls_of_a_guards_pair_follow_a_making_of_inputs(self):
        make = "def make(size, rng, seed):\n    print('made', seed)\n"
        self.source(TWICE, make + "    return {'x': rng.random(size, dtype='float32')}\n")
        seeds = Counter(re.findall(r"made (\d+)", self.measure(found(py(), sizes="256Ki")).stderr))
        *_, last = seeds
        self.assertEqual(seeds[last], 2)

    @unittest.skipIf(IS_SANITIZED, "the sanitizer has its own heap")
    def test_temporaries_take_the_new_pages_that_they_do_in_a_bare_loop(self):
        self.source("""
            import resource
            def faults(): return resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            def temporaries(x):
                before = faults()
                y = (x + x) * (x * x) + (x - 1) * (x + 1)
                print("faults", faults() - before)
                return y
            if __name__ == "__main__":
                x = np.ones(1 << 20, "f4")
                for _ in range(20): temporaries(x)
        """)
        ours = self.measure(found(py("temporaries"), sizes="1Mi")).stderr
        bare = subprocess.check_output([PYTHON, self.folder / "own.py"], text=True)
        ours, bare = (
            statistics.median(map(int, re.findall(r"faults (\d+)", each))) for each in (ours, bare)
        )
        self.assertGreater(bare, 0)
        self.assert_near(ours, bare, 0.5)


class Pools(OnTheRealClock):
    def test_a_pool_of_processes_works_however_it_starts_and_ends_with_the_run(self):
        self.source("""
            import functools, multiprocessing, os
            def twice(x): return 2 * x
            def shared(pool, x): return np.concatenate(pool.map(twice, np.array_split(x, 2)))
            def brief(x):
                with multiprocessing.get_context("fork").Pool(2) as pool: return shared(pool, x)
            @functools.cache
            def kept(method):
                pool = multiprocessing.get_context(method).Pool(2)
                print("said", pool.apply(os.getpid))
                return pool
            def forked(x): return shared(kept("fork"), x)
            def spawned(x): return shared(kept("spawn"), x)
            def served(x): return shared(kept("forkserver"), x)
        """)
        run = self.measure(found(*map(py, ("twice", "brief", "forked", "spawned", "served"))))
        self.assert_all_ok(run)
        self.assertGreaterEqual(len(said(run)), 3)
        wait_until(lambda: not any(map(is_running, said(run))))


class Keeping(PythonTest):
    def setUp(self):
        super().setUp()
        self.write("lib/__init__.py", "")
        self.write("lib/scale.py", "from .two import TWO\n")
        self.write("lib/two.py", "TWO = 2\n")
        self.write("beside.txt", "read")
        self.source("""
            import os, pathlib, time
            from lib.scale import TWO
            print("said", pathlib.Path(__file__).with_name("beside.txt").read_text())
            def twice(x): return TWO * x
            def waits(x):
                if os.path.exists("hold"):
                    pathlib.Path("pid").write_text(f"{os.getpid()} {os.getppid()}")
                    time.sleep(60)
                return TWO * x
        """)

    def hold(self):
        self.write("hold", "")
        path = self.write_spec(spec(variant(name="c"), py("waits"), helpers={"inputs": py("make")}))
        process = self.start(path, "-o", "held", "--no-plots")
        wait_until(lambda: (self.folder / "pid").exists() and (self.folder / "pid").read_text())
        (self.folder / "hold").unlink()
        return process

    def test_the_sources_and_their_modules(self):
        run = self.measure(found(py()))
        kept = {
            str(path.relative_to(run.folder / "code/python")) for path in run.folder.rglob("*.py")
        }
        self.assertEqual(kept, {"own.py", "lib/__init__.py", "lib/scale.py", "lib/two.py"})
        self.assertEqual(list(self.folder.rglob("__pycache__")), [])
        self.write("own.py", "raise SystemExit")
        again = self.measure(run.folder / "spec.yaml")
        self.assert_all_ok(again)
        self.assertEqual(said(again), {"read"})

    def test_an_interrupted_run_is_finished_from_its_copies(self):
        process = self.hold()
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 130)
        self.write("lib/two.py", "TWO = 3\n")
        self.assert_all_ok(Run(self.gpuexp("--resume", "held", "--no-plots"), self.folder / "held"))
        self.assertEqual(
            json.loads((self.folder / "held/run.json").read_text())["state"], "finished"
        )

    def test_no_process_outlives_a_killed_run(self):
        process = self.hold()
        children = subprocess.check_output(["pgrep", "-P", str(process.pid)], text=True).split()
        self.assertGreaterEqual(len(children), 3)
        process.kill()
        wait_until(lambda: not any(map(is_running, children)))

    def test_sources_as_editors_save_them(self):
        text = "# café\r\n" + TWICE.replace("\n", "\r\n")
        self.write("a b/é.py", b"\xef\xbb\xbf" + text.encode())
        self.write("latin.py", b"# coding: latin-1\n" + text.encode("latin-1"))
        self.write("random.py", TWICE)
        sources = {"marked": "a b/é.py", "latin": "latin.py", "named": "random.py"}
        variants = [py(source=source, name=name) for name, source in sources.items()]
        self.assert_all_ok(self.measure(spec(variant(), *variants)))


class New(PythonTest):
    def test_it_runs_as_written(self):
        self.assertIn("blur.yaml and blur.py", self.gpuexp("new", "blur", "--python").stdout)
        self.use_real_clock()
        options = ["--set=sizes=1k", "--set=rounds=1", "--set=gpu=none"]
        self.assert_all_ok(self.measure(self.folder / "blur.yaml", *options))
        self.gpuexp("new", "blur", "--python", status=2)

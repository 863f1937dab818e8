"""Runs that are suspended, lose their reader, or meet a program that hangs."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

from support.own import LOOP, REAL_CLOCK, TWICE, OwnTest, on_host, spec, variant
from support.program import PROGRAM, is_running, read_table, wait_until
from support.python import PYTHON

HEAD = "#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>\n"


class Suspension(OwnTest):
    def suspended(self, stops_parent):
        """The worker stops itself in its first call, and stays so for twice the timeout."""
        stops = f"""if (access("pid", F_OK) != 0) {{
                FILE *file = fopen("pid", "w"); fprintf(file, "%d", getpid()); fclose(file);
                raise(SIGSTOP);
            }} {LOOP}"""
        self.write("stops.c", HEAD + on_host("stops", stops))
        a_spec = spec(variant(), variant("stops", "stops.c"), timeout="500ms", warmup=0)
        run = self.start(self.write_spec(a_spec), "-o", "run", "--no-plots", env=REAL_CLOCK)
        pid = self.folder / "pid"
        wait_until(lambda: pid.exists() and pid.read_text())
        if stops_parent:
            run.send_signal(signal.SIGSTOP)
        with self.assertRaises(subprocess.TimeoutExpired):
            run.wait(1)
        os.kill(int(pid.read_text()), signal.SIGCONT)
        run.send_signal(signal.SIGCONT)
        self.assertEqual(run.wait(), 0)
        rounds = read_table(self.folder / "run/rounds.csv")
        self.assertEqual([row["status"] for row in rounds], ["ok", "ok"])

    def test_of_the_whole_job(self):
        self.suspended(stops_parent=True)

    def test_of_the_worker_alone(self):
        self.suspended(stops_parent=False)


class LostReader(OwnTest):
    def test_the_run_goes_on_to_its_end(self):
        self.write("own.c", HEAD + on_host("twice", f'puts("more"); fflush(stdout); {LOOP}'))
        self.write("own.py", "def twice(x):\n    print('more', flush=True)\n    return 2 * x\n")
        for source in ("own.c", "own.py"):
            keys = {"python": str(PYTHON)} if source == "own.py" else {}
            path = self.write_spec(spec(variant(source=source), rounds=3, **keys))
            line = (
                f'"$0" {path} -o {source}.run --no-plots 2>&1 | head -1; exit "${{PIPESTATUS[0]}}"'
            )
            self.gpuexp(program=PROGRAM, prefix=["bash", "-c", line])
            rounds = read_table(self.folder / f"{source}.run/rounds.csv")
            self.assertEqual([row["status"] for row in rounds], ["ok"] * 3)
            self.assertTrue((self.folder / f"{source}.run/report.html").exists())


class Hangs(OwnTest):
    """Each waits for seconds, so they run side by side."""

    def stalled(self, name, a_spec, *options, status=4, env=None):
        path = self.write_spec(a_spec, f"{name}.yaml")
        return self.gpuexp(path, "-o", name, *options, status=status, env=env)

    def hanging_program(self, name):
        script = f"""#!/bin/sh
            case $1 in --version | -print*) exit ;; esac
            sleep 900 & echo $! >>{self.folder}/sleepers; wait"""
        (self.folder / self.write(name, script)).chmod(0o755)
        return str(self.folder / name)

    def compiler(self):
        a_spec = spec(variant(compiler=self.hanging_program("hung-cc")))
        stderr = self.stalled("compiler", a_spec, "--budget", "1s").stderr
        self.assertIn("the budget ran out while compiling", stderr)

    def build(self):
        built = {"library": "lib.so", "function": "twice", "build": self.hanging_program("make")}
        stderr = self.stalled("build", spec(built), "--budget", "1s").stderr
        self.assertIn("the budget ran out while a variant's build ran", stderr)

    def gnuplot(self):
        folder = os.path.dirname(self.hanging_program("bin/gnuplot"))
        env = {"PATH": f"{folder}:{os.environ['PATH']}"}
        stderr = self.stalled(
            "gnuplot", spec(variant(), sizes=[10, 100]), "--budget", "10s", env=env
        ).stderr
        self.assertIn("the budget ran out while gnuplot was drawing", stderr)
        self.assertEqual(
            json.loads((self.folder / "gnuplot/run.json").read_text())["state"], "finished"
        )

    def python_import(self):
        self.write("hangs.py", "import time\ntime.sleep(900)\ndef twice(x): return 2 * x\n")
        a_spec = spec(variant(source="hangs.py"), python=str(PYTHON))
        stderr = self.stalled("import", a_spec, "--budget", "1s").stderr
        self.assertIn("the budget ran out while the workload was loading", stderr)

    def with_hook(self, kind, status, body="pause();"):
        hook = f"__attribute__(({kind})) static void hook(void) {{ {body} }}\n"
        self.write(f"{kind}.c", HEAD + hook + TWICE)
        hung = variant(source=f"{kind}.c", name="hung")
        a_spec = spec(variant(), hung, timeout="100ms")
        return self.stalled(kind, a_spec, "--no-plots", status=status)

    def constructor(self):
        self.with_hook("constructor", 1)
        row = read_table(self.folder / "constructor/results.csv")[1]
        self.assertEqual(row["status"], "timeout")
        self.assertIn("running its constructors did not end within 10.1 s", row["reason"])

    def destructor(self):
        stderr = self.with_hook("destructor", 0).stderr
        self.assertRegex(stderr, "the process of cpu/hung did not exit.*destructor")

    def test_a_process_that_something_else_killed_is_not_said_to_hang(self):
        stderr = self.with_hook("destructor", 0, "raise(SIGKILL);").stderr
        self.assertNotIn("did not exit", stderr)

    def test_each_is_stopped_and_named(self):
        checks = [
            self.compiler,
            self.build,
            self.gnuplot,
            self.python_import,
            self.constructor,
            self.destructor,
        ]
        with ThreadPoolExecutor(len(checks)) as pool:
            for check, future in [(check, pool.submit(check)) for check in checks]:
                with self.subTest(check.__name__):
                    future.result()
        sleepers = (self.folder / "sleepers").read_text().split()
        wait_until(lambda: not any(map(is_running, sleepers)))

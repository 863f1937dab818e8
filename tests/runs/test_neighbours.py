"""What one variant does to its process reaches no other, and a row's threads are what ran."""

import os
import platform
import re
import subprocess
import unittest

from support.load import on_a_quiet_machine
from support.own import LOOP, PARAMETERS, OwnTest, on_host, said, spec, variant
from support.program import ON_ONE_CORE, is_running, own_flags, wait_until

HEAD = """#define _GNU_SOURCE
    #include <fenv.h>
    #include <malloc.h>
    #include <omp.h>
    #include <pthread.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <signal.h>
    #include <sys/wait.h>
    #include <time.h>
    #include <unistd.h>
    #define SAY(...) (printf("said " __VA_ARGS__), puts(""), fflush(stdout))
    static void work(double seconds) {
        struct timespec from, to;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &from);
        do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &to);
        while (to.tv_sec - from.tv_sec + 1e-9 * (to.tv_nsec - from.tv_nsec) < seconds);
    }
    static void *worker(void *unused) { work(1e-3); return NULL; }
    """
SEES_FLOAT_MODE = f"""static volatile float least = 2e-38f, third = 3;
    SAY("%d %d", least / 2 > 0, 1 / third == 0.33333334f); {LOOP}"""
SEVERAL = {"sizes": [100, 200, 300], "rounds": 2}
HAS_TWO_CORES = len(os.sched_getaffinity(0)) > 1


class OnRealClock(OwnTest):
    """Threads need it, but no test here looks at a time."""

    def setUp(self):
        super().setUp()
        self.environment = {"TMPDIR": str(self.temporary)}


class Neighbours(OnRealClock):
    def beside(self, watcher, neighbour, before="", **keys):
        """What the watcher says, when the two take turns."""
        self.write_each(on_host, {"watcher": watcher, "neighbour": neighbour}, HEAD + before)
        run = self.measure(
            spec(variant("watcher", **keys), variant("neighbour", **keys), **SEVERAL)
        )
        self.assert_all_ok(run)
        return said(run)

    def test_the_rounding_mode_stays_with_its_variant(self):
        for isolate in (True, False):
            neighbour = f"fesetround(FE_DOWNWARD); {LOOP}"
            self.assertEqual(self.beside(SEES_FLOAT_MODE, neighbour, isolate=isolate), {"1 1"})

    @unittest.skipUnless(platform.machine() == "x86_64", "sets a register of x86-64")
    def test_so_does_flushing_to_zero_even_by_loading_a_library(self):
        flush = "__builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);"
        loads = f"__attribute__((constructor)) static void load(void) {{ {flush} }}\n"
        library = self.build_library("fast.so", loads + on_host("twice", LOOP))
        for isolate in (True, False):
            self.assertEqual(self.beside(SEES_FLOAT_MODE, flush + LOOP, isolate=isolate), {"1 1"})
            fast = {"library": library, "function": "twice", "isolate": isolate}
            run = self.measure(spec(fast, variant("watcher", isolate=isolate), **SEVERAL))
            self.assertEqual(said(run), {"1 1"})

    def test_so_do_the_thresholds_of_malloc(self):
        """Freeing a large block makes malloc stop mapping smaller ones."""
        watcher = f"""static void *volatile held[999]; static int calls;
            size_t mapped = mallinfo2().hblks;
            if (calls < 999) held[calls++] = malloc(8 << 20),
                SAY("%zu", mallinfo2().hblks - mapped);
            {LOOP}"""
        neighbour = f"void *volatile block = malloc(24 << 20); free(block); {LOOP}"
        alone = self.beside(watcher, LOOP)
        if alone != {"1"}:
            self.skipTest("needs glibc's own allocator, which a sanitizer replaces")
        self.assertEqual(self.beside(watcher, neighbour), alone)

    def test_threads_that_are_left_running_stand_still_for_the_others(self):
        pool = """#include <fcntl.h>
            #include <sys/stat.h>
            static void *tick(void *unused) {
                for (int file = creat("ticks", 0600); write(file, ".", 1); work(1e-4)) {}
                return NULL;
            }
            static long ticks(void) { struct stat s = {0}; stat("ticks", &s); return s.st_size; }
            """
        watcher = f"""long before = ticks(); usleep(2000);
            if (before) SAY("%d", ticks() - before > 1); {LOOP}"""
        for start in ("pthread_create(&t, 0, tick, 0)", "(t = fork()) || tick(0)"):
            (self.folder / "ticks").unlink(missing_ok=True)
            neighbour = f"static pthread_t t; if (!t) {start}; work(2e-4); {LOOP}"
            self.assertEqual(self.beside(watcher, neighbour, pool), {"0"})


class Offspring(OnRealClock):
    STARTS = """static pid_t helper;
        if (!helper && !(helper = fork())) for (close(1), close(2);;) pause();
        SAY("%d", helper);"""

    def test_a_variant_can_end_its_own(self):
        ends = f"""pid_t helper = fork();
            if (!helper) {{ sleep(20); _exit(0); }}
            int status; kill(helper, SIGTERM); waitpid(helper, &status, 0);
            SAY("%d", WIFSIGNALED(status)); {LOOP}"""
        self.write_each(on_host, {"ends": ends}, HEAD)
        run = self.measure(spec(variant("ends"), timeout="10s"))
        self.assert_all_ok(run)
        self.assertEqual(said(run), {"1"})

    def test_none_outlives_its_worker_or_hides_a_crash(self):
        bodies = {"leaves": self.STARTS + LOOP, "crashes": self.STARTS + "raise(SIGKILL);"}
        self.write_each(on_host, bodies, HEAD)
        run = self.measure(spec(*map(variant, bodies), timeout="10s"), status=1)
        self.assertEqual([row["status"] for row in run.rows()], ["ok", "crashed"])
        self.assertGreater(len(said(run)), 1)
        wait_until(lambda: not any(map(is_running, said(run))))

    def test_they_are_not_taken_for_another_programs_load(self):
        waits = f"if (!fork()) {{ work(0.25); _exit(0); }} wait(0); {LOOP}"
        self.write_each(on_host, {"waits": waits}, HEAD)
        with on_a_quiet_machine():
            run = self.measure(spec(variant("waits"), repetitions=1, warmup=0), prefix=ON_ONE_CORE)
        self.assertNotIn("cpu-load", run.row()["flags"])

    def test_they_count_as_threads(self):
        forks = f"""pid_t helper = fork();
            if (!helper) {{ work(5e-3); _exit(0); }}
            work(5e-3); waitpid(helper, 0, 0); {LOOP}"""
        keeps = f"""static int asks[2], answers[2]; char byte = 0;
            if (!asks[1] && !pipe(asks) && !pipe(answers) && !fork())
                while (read(asks[0], &byte, 1) && (work(5e-3), write(answers[1], &byte, 1))) {{}}
            if (write(asks[1], &byte, 1) && (work(5e-3), read(answers[0], &byte, 1)))
                {{ {LOOP} }}"""
        bodies = {"plain": f"work(5e-3); {LOOP}", "forks": forks, "keeps": keeps}
        self.write_each(on_host, bodies, HEAD)
        run = self.measure(spec(*map(variant, bodies)))
        self.assert_all_ok(run)
        flagged = [row["variant"] for row in run.rows() if "extra-threads" in own_flags(row)]
        self.assertEqual(flagged, ["forks", "keeps"])


class ThreadsThatRan(OnRealClock):
    def test_more_than_the_row_says_are_flagged_and_fewer_are_not(self):
        bodies = {
            "two": f'_Pragma("omp parallel num_threads(2)") work(1e-3); {LOOP}',
            "plain": f"work(1e-3); {LOOP}",
            "started": "pthread_t t; pthread_create(&t, 0, worker, 0); work(1e-3);"
            f"pthread_join(t, 0); {LOOP}",
            "team": f'_Pragma("omp parallel") work(1e-3); {LOOP}',
        }
        self.write_each(on_host, bodies, HEAD)
        variants = [
            *map(variant, ("two", "plain", "started")),
            variant("team", threaded=True),
            variant("plain", name="fewer", threaded=True),
        ]
        run = self.measure(spec(baseline="cpu/two") | {"cpu": {"variants": variants, "threads": 2}})
        self.assert_all_ok(run)
        flagged = [row["variant"] for row in run.rows() if "extra-threads" in own_flags(row)]
        self.assertEqual(flagged, ["two", "started"])
        self.assertLess(float(run.row(variant="fewer")["cores_used"]), 1.3)
        answer = " ".join(run.stdout.split())
        self.assertIn("give the variant threaded: true", answer)
        self.assertRegex(answer, "the baseline, cpu/two.*used more threads than its row says")

    @unittest.skipUnless(HAS_TWO_CORES, "needs two cores")
    def test_they_are_not_squeezed_onto_one_core(self):
        tells = f"""cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed);
            _Pragma("omp parallel num_threads(2)") work(1e-3);
            printf("cores %d\\n", CPU_COUNT(&allowed)); fflush(stdout); {LOOP}"""
        self.write_each(on_host, {"two": tells}, HEAD)
        run = self.measure(spec(variant("two"), rounds=2))
        self.assertGreater(int(re.findall(r"cores (\d+)", run.stderr)[-1]), 1)

    @unittest.skipUnless(HAS_TWO_CORES, "needs two cores")
    def test_a_pool_of_openblas_has_the_rows_count(self):
        found = subprocess.run(["cc", "-print-file-name=libopenblas.so"], capture_output=True)
        if b"/" not in found.stdout:
            self.skipTest("needs OpenBLAS")
        tells = f"""int openblas_get_num_threads(void);
            void product({PARAMETERS}, int threads) {{
                SAY("%d for %d", openblas_get_num_threads(), threads); {LOOP}
            }}"""
        self.write("blas.c", HEAD + tells)
        args = ["n", "x", "y", "threads"]
        blas = variant("product", "blas.c", libs="openblas", threaded=True, args=args)
        cpu = {"variants": [variant(), blas], "threads": [1, 2]}
        run = self.measure(spec(**SEVERAL) | {"cpu": cpu}, env={"OPENBLAS_NUM_THREADS": "2"})
        self.assertEqual(said(run), {"1 for 1", "2 for 2"})

    def test_so_have_those_of_mkl_and_blis(self):
        """These stand-ins have the libraries' setters."""
        for setter, kind in (
            ("MKL_Set_Num_Threads", "int"),
            ("bli_thread_set_num_threads", "long"),
        ):
            pool = f"long pool = 99; void {setter}({kind} count) {{ pool = count; }}"
            library = self.build_library(f"lib{kind}.so", pool)
            tells = f'extern long pool; void product({PARAMETERS}) {{ SAY("%ld", pool); {LOOP} }}'
            self.write("blas.c", HEAD + tells)
            blas = variant("product", "blas.c", libs=f"./{library}", threaded=True)
            run = self.measure(spec() | {"cpu": {"variants": [variant(), blas], "threads": [1, 3]}})
            self.assertEqual(said(run), {"1", "3"})

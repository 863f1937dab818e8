"""Compiling and linking the user's code, and what a run keeps of it."""

import ctypes.util
import json
import os
import pty
import shutil
import unittest

from support.load import on_a_quiet_machine
from support.own import LOOP, TWICE, OwnTest, needs, on_host, said, spec, variant
from support.program import COARSE_CLOCK, NO_GPU

SCALED = on_host("f", "for (long i = 0; i < n; i++) y[i] = FACTOR * x[i];")
TEAM = "#include <stdio.h>\n" + on_host(
    "team",
    f"""int threads = 0;
    #pragma omp parallel
    #pragma omp atomic
    threads++;
    printf("said %ld %d\\n", n, threads); {LOOP}""",
)
AWKWARD = "é '$(touch ran)' `touch ran`; #&"


def saying(name, word):
    return "#include <stdio.h>\n" + on_host(name, f'printf("said %s\\n", {word}); {LOOP}')


class Compiling(OwnTest):
    clock = COARSE_CLOCK

    def test_an_error_is_shown_as_the_compiler_gave_it(self):
        self.write("own.c", TWICE + "int broken = undeclared_name;\n")
        stderr = self.refused(spec(variant()))
        self.assertRegex(stderr, r"own\.c:2:\d+: error: .*undeclared_name")
        self.assertRegex(stderr, r"spec\.yaml:1:\d+: cpu/twice does not compile")

    def test_the_compiler_is_not_taken_for_another_programs_load(self):
        self.environment = {}  # a scripted clock is never disturbed
        self.write("slow-cc", '#!/bin/sh\ntimeout 1 sh -c "while :; do :; done"\nexec cc "$@"\n')
        with on_a_quiet_machine():
            run = self.measure(spec(variant()), env={"CC": f"sh {self.folder / 'slow-cc'}"})
        (row,) = run.table("rounds")
        self.assertNotIn("cpu-load", row["flags"])

    def test_a_slow_compiler_shows_progress_on_a_terminal(self):
        self.write("slow-cc", 'case "$*" in *entry.c*-o*) sleep 0.3 ;; esac\nexec cc "$@"\n')
        env = {"CC": f"sh {self.folder / 'slow-cc'}", "TERM": "xterm", "GPUEXP_CACHE_BYTES": "0"}
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        process = self.start(self.write_spec(spec(variant())), "--no-plots", env=env, stderr=theirs)
        self.assertEqual(process.wait(), 0)
        self.assertRegex(os.read(ours, 65536).decode(), r"compiling, [01] of 1 done, \d+ s")

    def test_a_missing_symbol_or_library_fails_before_the_run(self):
        self.write("calls.c", "void absent(void);" + on_host("f", "absent();"))
        stderr = self.refused(
            spec(variant("f", "calls.c"), variant(libs="nowhere"), variant("typo"))
        )
        self.assert_not_built(stderr, ["f", "twice", "typo"])
        self.assertIn("absent", stderr)

    def test_a_warning_is_shown_and_the_run_goes_on(self):
        self.write("own.c", '#warning "look here"\n' + TWICE)
        self.assertIn("look here", self.measure(spec(variant())).stderr)
        self.assertEqual(os.listdir(self.temporary), [])

    def test_a_missing_compiler_skips_only_its_variants(self):
        fortran = variant("f", self.write("f.f90", ""))
        cuda = {"source": self.write("k.cu", ""), "kernel": "k"}
        env = {"FC": "no-fortran", "CUDACXX": "no-nvcc"}
        run = self.measure(spec(variant(), fortran, gpu=[cuda]), env=env)
        self.assertEqual(self.statuses(run), {"twice": "ok", "f": "skipped", "k": "skipped"})
        self.assertIn("there is no no-nvcc; install it", run.row(variant="k")["reason"])
        run = self.measure(spec(fortran, variant()), env=env, status=4)
        self.assertIn("its reference, f, cannot be built", run.row(variant="twice")["reason"])

    def test_each_set_of_defines_is_built_once(self):
        self.write(
            "own.c",
            "#include <stdio.h>\n"
            + on_host("f", f'printf("said %ld %d %d %s\\n", n, T, HALF, W); {LOOP}'),
        )
        own = variant("f", defines={"T": "tile", "HALF": "tile / 2", "W": '"{word}"'})
        params = {"tile": [2, 8], "word": "ab", "unused": [1, 2]}
        run = self.measure(spec(own, params=params, sizes=[1, 5]))
        self.assertEqual(said(run), {"1 2 1 ab", "5 2 1 ab", "1 8 4 ab", "5 8 4 ab"})
        self.assertEqual(len(list(run.folder.glob("code/*.so"))), 2)

    def test_a_source_cannot_override_a_swept_define(self):
        swept = spec(variant(defines={"TILE": "tile"}), params={"tile": [16, 32]})
        self.write("own.c", "#define TILE 16\n" + TWICE)
        stderr = self.refused(swept)
        self.assertIn("the source sets TILE itself", stderr)
        self.assertIn("does not compile with #define TILE 32", stderr)
        self.write("own.c", "#ifndef TILE\n#define TILE 16\n#endif\n" + TWICE)
        self.assert_all_ok(self.measure(swept))

    def test_variants_share_a_process_only_if_they_ask_to(self):
        head = "#include <stdio.h>\n#include <unistd.h>\n"
        says = 'printf("said %s %d\\n", __func__, getpid()); fflush(stdout);'
        self.write("four.c", head + "".join(on_host(name, says + LOOP) for name in "abcd"))
        sharing = [variant(name, "four.c", isolate=False) for name in "ab"]
        apart = [variant("c", "four.c", isolate=True), variant("d", "four.c")]
        run = self.measure(spec(variant(), *sharing, *apart))
        self.assert_all_ok(run)
        process_of = dict(line.split() for line in said(run))
        self.assertEqual(process_of["a"], process_of["b"])
        self.assertEqual(len({process_of[name] for name in "acd"}), 3)


class Threads(OwnTest):
    clock = COARSE_CLOCK

    def teams(self, threaded, threads, **settings):
        """The sizes of the teams that a variant gets; another is the reference."""
        own = variant("team", self.write("team.c", TEAM), threaded=threaded)
        run = self.measure(spec(variant(), own), "--set", f"cpu.threads={threads}", **settings)
        return said(run), run.row(variant="team")["threads"]

    def test_only_a_threaded_variant_gets_threads(self):
        self.assertEqual(self.teams(True, 3), ({"100 3"}, "3"))
        self.assertEqual(self.teams(True, 1), ({"100 1"}, "1"))
        self.assertEqual(self.teams(False, 3), ({"100 1"}, "1"))

    def test_a_variant_may_start_its_own(self):
        source = f"""#include <stdio.h>
            void f(long n, float *x, float *y, int t) {{ printf("said %d\\n", t); {LOOP} }}"""
        own = variant("f", self.write("f.c", source), args=["n", "x", "y", "threads"])
        run = self.measure(spec(variant(), own), "--set", "cpu.threads=[1,3]")
        self.assertEqual(said(run), {"1", "3"})

    @needs("clang")
    @unittest.skipUnless(ctypes.util.find_library("omp"), "needs LLVM's OpenMP")
    def test_a_second_openmp_runtime_is_refused_unless_it_is_preloaded(self):
        own = variant("team", self.write("team.c", TEAM), threaded=True)
        self.assertIn("another OpenMP runtime", self.refused(spec(own), env={"CC": "clang"}))
        preloaded = {
            "CC": "clang",
            "LD_PRELOAD": ctypes.util.find_library("omp"),
            "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0:detect_leaks=0",
        }
        self.assertEqual(self.teams(True, 2, env=preloaded), ({"100 2"}, "2"))


class Libraries(OwnTest):
    clock = COARSE_CLOCK

    def test_libs_by_path_and_by_name(self):
        self.build_library("lib/libtwo.so", "float two(void) { return 2; }")
        self.write("f.c", "float two(void);\n#define FACTOR two()\n" + SCALED)
        by_path = variant("f", "f.c", name="path", libs="lib/libtwo.so")
        by_name = variant("f", "f.c", name="name", libs="-L lib two m :libm.so.6")
        self.assert_all_ok(self.measure(spec(variant(), by_path, by_name)))

    def check_found_beside_another_run_path(self, source, linkage):
        self.build_library(f"{AWKWARD}/lib/libtwo.so", "float two(void) { return 2; }")
        self.write(f"{AWKWARD}/{source}", f"{linkage} float two();\n#define FACTOR two()\n{SCALED}")
        own = variant("f", source, libs="-L lib two", flags="-Xlinker -rpath=/nowhere")
        run = self.measure(self.folder / self.write_spec(spec(own), f"{AWKWARD}/spec.yaml"))
        self.assert_all_ok(run)
        self.assertNotIn(str(self.temporary), (run.folder / "code/build.json").read_text())
        self.assertEqual(list(self.folder.rglob("ran")), [])

    def test_libs_are_found_beside_another_run_path(self):
        self.check_found_beside_another_run_path("f.c", "extern")

    @needs("nvcc")
    def test_libs_are_found_beside_another_run_path_by_nvcc(self):
        self.check_found_beside_another_run_path("f.cu", 'extern "C"')

    def two_builds(self):
        return [
            self.build_library(f"{age}/libk.so", saying("step", f'"{age}"'), "-Wl,-soname,libk.so")
            for age in ("old", "new")
        ]

    def test_each_library_gives_its_own_function(self):
        """Though they share a soname, and the C library has a step() too."""
        variants = [
            {"name": path[:3], "library": path, "function": "step"} for path in self.two_builds()
        ]
        run = self.measure(spec(variant(), *variants))
        self.assert_all_ok(run)
        self.assertEqual(said(run), {"old", "new"})

    def test_libs_of_one_name_are_refused(self):
        variants = [variant(name=path[:3], libs=path) for path in self.two_builds()]
        self.assertIn("have one name", self.refused(spec(*variants)))

    def test_a_library_without_the_function_is_refused(self):
        own = {"library": self.build_library("libk.so", TWICE), "function": "thrice"}
        self.assertIn("thrice", self.refused(spec(own)))


class Keeping(OwnTest):
    clock = COARSE_CLOCK

    def repeat(self, run, *originals):
        """Runs a run's spec.yaml, with the originals gone and the folder moved."""
        for original in originals:
            shutil.rmtree(self.folder / original)
        moved = run.folder.rename(self.folder / f"moved {self.count} {AWKWARD}")
        return self.measure(moved / "spec.yaml")

    def test_the_runs_spec_repeats_it_without_the_originals(self):
        self.write(
            "home/src/f.c", '#include "near.h"\n#include <far.h>\n#include "home.h"\n' + SCALED
        )
        self.write("home/src/near.h", "float unit(void);\n")
        self.write("home/src/unit.cpp", 'extern "C" float unit() { return RATIO; }\n')
        self.write("include/far.h", "#define FACTOR (TWO * ONE * unit())\n")
        self.write("home/home.h", "#define TWO 2\n")
        self.write("home/forced.h", "#define ONE 1\n")
        self.write("home/own.c", TWICE)
        flags = "-I../include -include forced.h -D RATIO=3/3"
        own = variant("f", ["src/f.c", "src/unit.cpp"], flags=flags)
        first = self.measure(self.folder / self.write_spec(spec(variant(), own), "home/spec.yaml"))
        cases = [row["case"] for row in first.rows()]
        record = json.loads((first.folder / "code/build.json").read_text())
        self.assertEqual(set(record["compilers"]), {"c", "c++"})
        self.assertIn("-O3", record["builds"][1]["commands"][0])
        second = self.repeat(first, "home", "include")
        third = self.repeat(second, next(self.folder.glob("moved*")))
        self.assert_all_ok(third)
        self.assertEqual([row["case"] for row in third.rows()], cases)

    def test_no_path_or_value_reaches_a_shell(self):
        home = f"{AWKWARD} {{braces}}"
        self.write(f"{home}/{AWKWARD}.h", "#include <stdio.h>\n")
        self.write(
            f"{home}/-{AWKWARD}.c",
            f'#include "{AWKWARD}.h"\n' + saying("f", "WORD") + saying("g", "FLAG"),
        )
        keys = {"defines": {"WORD": '"{word}"'}, "flags": ['-DFLAG="$(touch ran) *"']}
        variants = [variant(f, f"-{AWKWARD}.c", name=f"é {f}", **keys) for f in "fg"]
        path = self.write_spec(spec(*variants, params={"word": AWKWARD}), f"{home}/spec.yaml")
        first = self.measure(self.folder / path)
        for run in (first, self.repeat(first, home)):
            self.assertEqual(said(run), {AWKWARD, "$(touch ran) *"})
        self.assertEqual(list(self.folder.rglob("ran")), [])

    def test_check_and_report_neither_compile_nor_load(self):
        loaded = self.folder / "loaded"
        marks = f"""#include <stdio.h>
            __attribute__((constructor)) static void mark(void) {{ fopen("{loaded}", "w"); }}"""
        library = self.build_library("libk.so", marks + TWICE)
        variants = [
            variant(source="libk.so.c"),
            {"name": "built", "library": library, "function": "twice"},
        ]
        run = self.measure(spec(*variants))
        loaded.unlink()
        (self.folder / self.write("spy", f"#!/bin/sh\ntouch '{loaded}'\n")).chmod(0o755)
        env = NO_GPU | {name: str(self.folder / "spy") for name in ("CC", "CXX", "FC", "CUDACXX")}
        self.assertIn(
            "signatures, flags and libs are unchecked",
            self.gpuexp("check", "spec.yaml", env=env).stdout,
        )
        self.assertIn(
            "2 cases: 2 ok", self.gpuexp("report", "-v", run.folder, "--no-plots", env=env).stdout
        )
        plugin = self.write_spec({"workload": library, "sizes": 1})
        self.assertIn("does not load a plug-in", self.gpuexp("check", plugin, env=env).stdout)
        self.assertFalse(loaded.exists())

"""The user's code runs as in a release build, and what was built otherwise is flagged."""

import shutil
import subprocess

from support.own import LOOP, PARAMETERS, TWICE, OwnTest, needs, on_host, said, spec, variant
from support.program import COARSE_CLOCK, own_flags
from support.python import PythonTest, py

SAYS = "#include <stdio.h>\n"
WHERE = """#define _GNU_SOURCE
    #include <dlfcn.h>
    #include <stdio.h>
    #include <string.h>
    static const char *module(void) {
        Dl_info found;
        dladdr((void *)module, &found);
        return strstr(found.dli_fname, ".tls.so") ? "twin" : "module";
    }
"""


def keeping(declaration):
    """Each thread of a team works through its own copy, and has a deep stack besides."""
    body = """
        #pragma omp parallel num_threads(2)
        { volatile char deep[4 << 20]; deep[0] = 1; kept[0] = deep[0]; }
        printf("said %s\\n", module());
        for (long i = 0; i < n; i++) kept[i] = 2 * x[i];
        for (long i = 0; i < n; i++) y[i] = kept[i];"""
    return f"{WHERE}{declaration};\n{on_host('twice', body)}"


def finds_by_call(module):
    """By x86-64's function, or by AArch64's descriptors."""
    relocations = subprocess.check_output(["readelf", "-rW", module], text=True)
    return "__tls_get_addr" in relocations or "TLSDESC" in relocations


class Compiled(OwnTest):
    clock = COARSE_CLOCK

    def test_assertions_are_off_unless_its_flags_ask_for_them(self):
        body = f'assert(printf("said %s\\n", WHO)); {LOOP}'
        for name in ("own.c", "own.cpp"):
            self.write(name, SAYS + "#include <assert.h>\n" + on_host("twice", body))
        variants = [
            variant(source=source, name=name, flags=[f'-DWHO="{name}"', *flags])
            for source, name, flags in [
                ("own.c", "c", []),
                ("own.cpp", "cxx", []),
                ("own.c", "asks", ["-UNDEBUG"]),
            ]
        ]
        self.assertEqual(said(self.measure(spec(*variants))), {"asks"})

    def test_a_function_that_the_source_exports_is_still_inlined(self):
        exported = '__attribute__((visibility("default"))) float doubled(float v) { return 2 * v; }'
        body = "for (long i = 0; i < n; i++) y[i] = doubled(x[i]);"
        self.write("own.c", exported + on_host("twice", body))
        (module,) = self.measure(spec(variant())).folder.glob("code/*.so")
        code = subprocess.check_output(["objdump", "--disassemble=twice", module], text=True)
        self.assertIn("<twice>:", code)
        self.assertNotIn("doubled", code)

    def test_fast_math_flushes_denormals_for_its_own_variant_alone(self):
        body = f'printf("said %s %s\\n", WHO, least / 2 > 0 ? "kept" : "flushed"); {LOOP}'
        self.write("own.c", SAYS + "volatile float least = 2e-38f;" + on_host("twice", body))
        variants = [
            variant(name=name, flags=[f'-DWHO="{name}"', *flags], isolate=False)
            for name, flags in [("plain", []), ("fast", ["-Ofast"]), ("later", [])]
        ]
        self.assertEqual(
            said(self.measure(spec(*variants))), {"plain kept", "fast flushed", "later kept"}
        )


class ThreadLocal(OwnTest):
    clock = COARSE_CLOCK

    def twin_of(self, run):
        self.assert_all_ok(run)
        (twin,) = run.folder.glob("code/*.tls.so")
        self.assertTrue(finds_by_call(str(twin).replace(".tls.so", ".so")))
        self.assertFalse(finds_by_call(twin))

    def test_an_array_that_is_larger_than_a_stack_needs_no_call(self):
        self.write("own.c", keeping("static _Thread_local _Alignas(128) float kept[4 << 20]"))
        reference = variant(source=self.write("plain.c", TWICE))
        run = self.measure(spec(variant(), helpers={"reference": reference}))
        self.twin_of(run)
        self.assertEqual(said(run), {"twin"})

    def test_it_still_loads_where_its_twin_has_no_room(self):
        self.write("own.c", keeping("static _Thread_local float kept[1 << 16]"))
        run = self.measure(spec(variant(isolate=False)))
        self.assert_all_ok(run)
        self.assertIn("module", said(run))

    def test_cxx_by_each_compiler(self):
        kept = "#include <vector>\nthread_local std::vector<float> kept(1000);\n"
        body = "for (long i = 0; i < n; i++) y[i] = kept[i] = 2 * x[i];"
        self.write("own.cpp", kept + on_host("twice", body))
        for compiler in filter(shutil.which, ("g++", "clang++")):
            with self.subTest(compiler):
                self.twin_of(self.measure(spec(variant(source="own.cpp", compiler=compiler))))

    @needs("gfortran")
    def test_threadprivate_in_fortran(self):
        source = """subroutine twice(n, x, y)
              integer(8) :: n
              real :: x(n), y(n), kept(1000)
              common /state/ kept
              !$omp threadprivate(/state/)
              kept(1:n) = 2 * x
              y = kept(1:n)
            end subroutine\n"""
        self.twin_of(self.measure(spec(variant(source=self.write("own.f90", source)))))

    def test_code_with_none_is_compiled_once(self):
        self.assertEqual(len(list(self.measure(spec(variant())).folder.glob("code/*.so"))), 1)


class ThreadLocalBesidePython(PythonTest):
    def test_a_large_array_loads_in_the_interpreter(self):
        self.write("own.c", keeping("static _Thread_local float kept[1 << 16]"))
        self.source("def other(n, x, y): y[:] = 2 * x")
        both = self.write_spec(spec(variant(), py("other")))
        process = self.gpuexp(both, "--profile", "--only", "cpu/other")
        self.assertIn(": ok", process.stdout)
        self.assertEqual(said(process), {"module"})


class Unoptimised(OwnTest):
    clock = COARSE_CLOCK
    APP = f"void core({PARAMETERS});" + on_host("twice", "core(n, x, y); y[0] += 0 * x[0];")

    def cc(self, *words):
        subprocess.run(["cc", "-fPIC", *words], cwd=self.folder, check=True)

    def flagged(self, run):
        self.assert_all_ok(run)
        return {row["variant"] for row in run.rows() if "unoptimised" in own_flags(row)}

    @needs("cmake")
    def test_cmakes_default_build_and_its_release_build(self):
        self.write("app.c", self.APP)
        self.write("core.c", on_host("core", LOOP))
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.18)\nproject(p C)\nadd_library(core SHARED core.c)\n"
            "add_library(app SHARED app.c)\ntarget_link_libraries(app core)\n",
        )

        def built(options):
            build = ["sh", "-c", f"cmake -B build {options} && cmake --build build"]
            ours = {"library": "build/libapp.so", "function": "twice", "build": build}
            return self.measure(spec(ours), env={"CFLAGS": None, "CMAKE_BUILD_TYPE": None})

        run = built("")
        self.assertEqual(self.flagged(run), {"twice"})
        for stdout in (run.stdout, self.gpuexp("report", "-v", run.folder, "--no-plots").stdout):
            self.assertIn("libapp.so and libcore.so were built without optimisation", stdout)
            self.assertIn("-DCMAKE_BUILD_TYPE=Release", stdout)
        run = built("-DCMAKE_BUILD_TYPE=Release")
        self.assertEqual(self.flagged(run), set())
        self.assertNotIn("optimisation", run.stdout)

    def test_each_way_in_which_such_code_reaches_a_variant(self):
        self.write("app.c", self.APP)
        self.write("core.c", on_host("core", LOOP))
        self.cc("-c", "core.c")
        self.cc("-shared", "-s", "core.o", "-o", "libcore.so")
        self.cc("-shared", "-O2", "app.c", "-L.", "-lcore", "-Wl,-rpath,$ORIGIN", "-o", "libapp.so")
        self.cc("-c", "-g", "-gz", "-fomit-frame-pointer", "core.c", "-o", "frameless.o")
        self.cc("-c", "-g", "-O1", "-fno-omit-frame-pointer", "core.c", "-o", "quick.o")
        subprocess.run(["ar", "rc", "libold.a", "core.o"], cwd=self.folder, check=True)
        slow = [
            {"name": "needed", "library": "libapp.so", "function": "twice"},
            variant(source="app.c", name="archive", libs=["-L.", "old"]),
            variant(source="app.c", name="described", libs=["frameless.o"]),
            variant(name="flag", flags=["-O2", "-O0"]),
        ]
        quick = [variant(source="app.c", libs=["quick.o", "m"], flags=["-O0", "-O2"])]
        run = self.measure(spec(*quick, *slow))
        self.assertEqual(self.flagged(run), {each["name"] for each in slow})
        self.assertIn("  libcore.so was built without", run.stdout)
        self.assertIn("cpu/flag is built without optimisation; take -O0 out", run.stdout)

"""A library's C++ names and its build; a variant's own compiler; and offloading."""

import json
import subprocess
import unittest

from support.own import LOOP, PARAMETERS, REAL_CLOCK, TWICE, OwnTest, needs, on_host, spec, variant
from support.program import NO_GPU

TARGET = f"""void twice({PARAMETERS}) {{
    #pragma omp target teams distribute parallel for simd map(to: x[:n]) map(from: y[:n])
    {LOOP} }}\n"""
ACC = f"""void twice({PARAMETERS}) {{
    #pragma acc parallel loop copyin(x[:n]) copyout(y[:n])
    {LOOP} }}\n"""
MKOFFLOAD = "-print-prog-name=accel/nvptx-none/mkoffload"
CAN_OFFLOAD = subprocess.check_output(["gcc", MKOFFLOAD], text=True).startswith("/")


def built(function="twice", library="libown.so", **keys):
    return {"name": "built", "library": library, "function": function} | keys


class Libraries(OwnTest):
    def test_cxx_names(self):
        self.write(
            "lib.cpp",
            f"""namespace outer {{ namespace inner {{ {TWICE} }}
            template <unsigned N, class T> void by(long n, const T *x, T *y) {{
                for (long i = 0; i < n; i++) y[i] = N * x[i]; }}
            template void by<2, float>({PARAMETERS});
            template void by<22, float>({PARAMETERS});
            void either(int) {{}} void either(float) {{}} }}
            {on_host("plain", LOOP)}""",
        )
        subprocess.run(
            ["c++", "-shared", "-fPIC", "lib.cpp", "-o", "libown.so"], cwd=self.folder, check=True
        )
        names = ["outer::inner::twice", "outer::by<2,float>", "plain", "outer::by<22, float>"]
        variants = [built(name, name=f"v{i}") for i, name in enumerate(names)]
        run = self.measure(spec(variant(), *variants), status=1)
        self.assertEqual([row["status"] for row in run.rows()], ["ok"] * 4 + ["wrong"])
        self.assert_all_ok(self.measure(spec(built(names[0], setup="outer::either(int)"))))
        self.assert_all_ok(self.measure(spec(built("plain(long, const float *, float *)"))))
        self.assertIn("is outer::inner::twice(long", self.refused(spec(built("twice"))))
        stderr = self.refused(spec(built("outer::either"), built("inner::twice", name="part")))
        self.assertIn("_ZN5outer6eitherEf is outer::either(float)", stderr)
        self.assertIn("exports no function called inner::twice", stderr)

    def test_a_stale_library_is_never_measured(self):
        self.write("project/lib.c", TWICE)
        self.write(
            "project/Makefile", "libown.so: lib.c\n\tcc -shared -fPIC $< -o $@\n\techo >> builds\n"
        )
        own = built(library="project/libown.so", build=["make", "-C", "project"])
        both = spec(variant(), own, own | {"name": "again"})
        self.gpuexp("check", self.write_spec(both))
        self.assertFalse((self.folder / "project/builds").exists())
        first = self.measure(both)
        self.assert_all_ok(first)
        self.write("project/lib.c", TWICE.replace("2", "3"))
        second = self.measure(first.folder / "spec.yaml", status=1)
        self.assertEqual(self.statuses(second)["built"], "wrong")
        self.assertEqual((self.folder / "project/builds").read_text(), "\n\n")
        hashes = {run.manifest["fingerprints"]["outside"]["libown.so"] for run in (first, second)}
        self.assertEqual(len(hashes), 2)

    def test_a_build_that_fails_stops_the_run(self):
        self.build_library("libown.so", TWICE)
        stderr = self.refused(spec(built(build=["sh", "-c", "echo no rule; exit 2"])))
        self.assertRegex(stderr, r"^no rule\nspec\.yaml:1:\d+: cpu/built: its build failed")
        for message, own in {
            "no-such-make": built(build="no-such-make"),
            "after its build": built(library="libother.so", build="true"),
            "no shell reads it": built(build="make && make install"),
            "takes no compiler": built(compiler="cc"),
        }.items():
            self.assert_spec_refused(message, spec(own))


class Compilers(OwnTest):
    def write_compiler(self, body):
        (self.folder / self.write("tools/mine", f"#!/bin/sh\n{body}\n")).chmod(0o755)
        return "tools/mine"

    def commands(self, run, name):
        builds = json.loads((run.folder / "code/build.json").read_text())["builds"]
        return [words for b in builds if b["variant"] == name for words in b["commands"]]

    def reasons(self, *gpu, has_cpu=True):
        cpu = [variant()] if has_cpu else []
        run = self.measure(
            spec(*cpu, gpu=gpu, modes=["resident", "first-call"]), status=0 if cpu else 4
        )
        rows = run.rows(device="gpu")
        self.assertEqual({row["status"] for row in rows}, {"skipped"})
        return {row["variant"]: row["reason"] for row in rows}

    def test_a_variant_has_its_own(self):
        compiler = self.write_compiler('touch ran; exec cc -DFACTOR=2 "$@"')
        self.write("f.c", TWICE.replace("2", "FACTOR"))
        variants = [
            variant(),
            variant(source="f.c", name="mine", compiler=compiler),
            variant(name="lacking", compiler="no-such-cc"),
        ]
        self.gpuexp("check", self.write_spec(spec(*variants)))
        self.assertFalse((self.folder / "ran").exists())
        run = self.measure(spec(*variants))
        self.assertEqual(self.statuses(run), {"twice": "ok", "mine": "ok", "lacking": "skipped"})
        self.assertIn("there is no no-such-cc", run.row(variant="lacking")["reason"])
        self.assertEqual(self.statuses(self.measure(run.folder / "spec.yaml"))["mine"], "ok")

    def test_nvidias_compilers_are_told_to_offload(self):
        compiler = self.write_compiler(
            """[ "$1" = --version ] && echo "nvc 25.1-0 NVIDIA Compilers and Tools" && exit
            for word; do shift; case $word in -mp* | -acc*) ;; *) set -- "$@" "$word" ;; esac; done
            exec cc "$@" """
        )
        own = variant(compiler=compiler)
        run = self.measure(spec(own | {"name": "host"}, gpu=[own]), env=NO_GPU | REAL_CLOCK)
        self.assertLessEqual({"-mp=gpu", "-acc=gpu"}, set(self.commands(run, "twice")[0]))
        self.assertIn("-mp", self.commands(run, "host")[0])

    def test_directives_under_cpu_run_on_the_host(self):
        variants = [
            variant(source=self.write(f"{name}.c", text), name=name)
            for name, text in {"target": TARGET, "acc": ACC}.items()
        ]
        self.assert_all_ok(self.measure(spec(variant(), *variants), env=REAL_CLOCK))

    def test_with_no_offloading_compiler_it_is_skipped_with_the_package(self):
        compiler = self.write_compiler(f'[ "$1" = {MKOFFLOAD} ] || exec gcc "$@"')
        self.write("header.c", '#include "target.c"\n')
        sources = [self.write("target.c", TARGET), self.write("acc.c", ACC), "header.c"]
        gpu = [variant(source=source, name=source, compiler=compiler) for source in sources]
        for has_cpu in (True, False):
            for reason in self.reasons(*gpu, has_cpu=has_cpu).values():
                self.assertRegex(reason, r"would run on the host; install gcc-\d+-offload-nvptx")

    def test_openacc_in_a_header_is_not_dropped(self):
        self.write("loop.h", ACC)
        own = variant(source=self.write("f.c", '#include "loop.h"\n'))
        self.assertIn("give it flags: -fopenacc", self.reasons(own)["twice"])

    def test_a_library_with_no_gpu_code_is_skipped(self):
        self.build_library("libown.so", TARGET, "-fopenmp", "-foffload=disable")
        self.assertIn("has no GPU code for its directives", self.reasons(built())["built"])

    @needs("clang")
    def test_clang_with_no_target_is_skipped(self):
        own = variant(source=self.write("acc.c", ACC), compiler="clang")
        self.assertIn("did not offload it", self.reasons(own)["twice"])

    @unittest.skipUnless(CAN_OFFLOAD, "needs GCC's offloading compiler")
    def test_gcc_builds_gpu_code_which_never_falls_back(self):
        gpu = [
            variant(source=self.write(f"{name}.c", text), name=name)
            for name, text in {"target": TARGET, "acc": ACC}.items()
        ]
        run = self.measure(spec(variant(), gpu=gpu), env=NO_GPU)
        self.assertNotIn("warning", run.stderr)
        self.assertEqual(self.statuses(run, device="gpu"), {"target": "skipped", "acc": "skipped"})
        for name in ("target", "acc"):
            self.assertIn("the OpenMP runtime finds no GPU", run.row(variant=name)["reason"])
            (module,) = run.folder.glob(f"code/gpu-{name}-*.so")
            self.assertIn(b".target sm_80", module.read_bytes())
        stderr = self.refused(spec(gpu=[gpu[0] | {"flags": "-foffload=disable"}]))
        self.assertIn("so it would run on the host", stderr)

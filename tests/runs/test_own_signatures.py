"""A function that fits args is called, and one that does not is a compile-time error."""

from support.own import (
    LOOP,
    PARAMETERS,
    N,
    OwnTest,
    X,
    Y,
    array,
    needs,
    said,
    scalar,
    spec,
    variant,
)
from support.program import NO_GPU

RIGHT = {
    "plain": f"void f({PARAMETERS})",
    "long_long": "static void f(const long long n, float *x, float y[])",
    "restricted": "void f(long n, const float *__restrict__ x, float *__restrict__ y)",
}
WRONG = {
    "too_few": "void f(long n, const float *x)",
    "too_many": f"void f({PARAMETERS}, int more)",
    "none": "void f(void)",
    "narrow": "void f(int n, const float *x, float *y)",
    "unsigned": "void f(unsigned long n, const float *x, float *y)",
    "real": "void f(double n, const float *x, float *y)",
    "by_address": "void f(long *n, const float *x, float *y)",
    "doubles": "void f(long n, const double *x, float *y)",
    "untyped": "void f(long n, const void *x, float *y)",
    "const_output": "void f(long n, const float *x, const float *y)",
    "returns": f"int f({PARAMETERS})",
    "variadic": f"void f({PARAMETERS}, ...)",
}
RIGHT_IN_CXX = {
    "unmangled": f'extern "C" void f({PARAMETERS})',
    "unthrowing": f"void f({PARAMETERS}) noexcept",
}
TEMPLATE = f"""namespace ns {{ template <int N, class T>
    void f(long n, const T *x, T *y) {{ {LOOP} }} }}"""
VALUES = {
    "i8": -128,
    "u8": 255,
    "i16": -32768,
    "u16": 65535,
    "i32": -(2**31),
    "u32": 2**32 - 1,
    "i64": -(2**63),
    "u64": 2**64 - 1,
    "f32": 2.5,
    "f64": -0.125,
}


def c_type(kind):
    named = {"f32": "float", "f64": "double"}
    return named.get(kind, f"{'u' if kind[0] == 'u' else ''}int{kind[1:]}_t")


class Host(OwnTest):
    def variants(self, ending, heads, body):
        return [
            variant("f", self.write(f"{name}.{ending}", f"{head} {{ {body} }}\n"), name=name)
            for name, head in heads.items()
        ]

    def check_language(self, ending, right, env):
        variants = self.variants(ending, right, LOOP)
        variants[0]["flags"] = "-Wall -Wextra -Wpedantic -Werror"
        if ending == "cpp":
            variants.append(variant("ns::f<4, float>", self.write("t.cpp", TEMPLATE), name="t"))
        self.assert_all_ok(self.measure(spec(*variants), env=env))
        stderr = self.refused(spec(*self.variants(ending, WRONG, "")), env=env)
        self.assert_not_built(stderr, WRONG)
        self.assertIn("it must be void f(int64_t n, const float *x, float *y)", stderr)
        self.check_every_type(ending, env)
        return stderr

    def check_every_type(self, ending, env):
        parameters = [f"{c_type(k)} {k}, const {c_type(k)} *{k}s" for k in VALUES]
        prints = [f'printf("said {k} %.20Lg\\n", (long double){k});' for k in VALUES]
        source = f"""#include <stdint.h>\n#include <stdio.h>
            void f({", ".join(parameters)}, float *y) {{ {"".join(prints)} *y = 1; }}"""
        args = [a for k, v in VALUES.items() for a in (scalar(k, k, v), array(f"{k}s", k))]
        own = variant("f", self.write(f"types.{ending}", source))
        run = self.measure(spec(own, args=[*args, Y], sizes=1), env=env)
        self.assertEqual(said(run), {f"{kind} {value}" for kind, value in VALUES.items()})

    def test_c(self):
        self.check_language("c", RIGHT, {})

    @needs("clang")
    def test_c_with_clang(self):
        self.check_language("c", RIGHT, {"CC": "clang"})

    def test_cxx(self):
        stderr = self.check_language("cpp", RIGHT | RIGHT_IN_CXX, {})
        self.assertIn("parameter 2 of f does not match args: x must be const float *", stderr)

    def test_a_declaration_without_parameters_is_no_proof(self):
        sources = [self.write("declares.c", "void twice();"), "own.c"]
        self.assertIn("does not match args", self.refused(spec(variant(source=sources))))

    def test_setup_and_teardown_take_nothing_or_the_arguments(self):
        source = f"""#include <stdio.h>
            static float factor;
            void begin({PARAMETERS}) {{ factor = 2; printf("said begin %ld\\n", n); }}
            void f({PARAMETERS}) {{ for (long i = 0; i < n; i++) y[i] = factor * x[i]; }}
            void end(void) {{ factor = 0; printf("said end\\n"); }}
            void odd(int n) {{}}"""
        for ending in ("c", "cpp"):
            own = variant("f", self.write(f"f.{ending}", source), setup="begin", teardown="end")
            run = self.measure(spec(variant(), own))
            self.assert_all_ok(run)
            self.assertEqual(said(run), {"begin 100", "end"})
            wrong = [own | {"name": key, key: "odd"} for key in ("setup", "teardown")]
            stderr = self.refused(spec(*wrong))
            self.assert_not_built(stderr, ["setup", "teardown"])
            self.assertIn("or take nothing", stderr)


@needs("gfortran")
class Fortran(OwnTest):
    def routine(self, name, bind="bind(C)", n="integer(8), value :: n", x="real :: x(n)", y="real"):
        text = f"subroutine Twice(n, x, y) {bind}\n{n}\n{x}\n{y} :: y(n)\nend subroutine\n"
        return variant(source=self.write(f"{name}.f90", text), name=name)

    def test_a_module_procedure_with_a_helper_module_and_a_define(self):
        self.write("factors.f90", "module factors\nreal, parameter :: factor = K\nend module\n")
        self.write(
            "f.f90",
            """module loops
            use factors
            contains
            subroutine scale(n, x, y) bind(C, name="Scaled")
              integer(8), value :: n
              real, intent(in) :: x(*)
              real, intent(out) :: y(n)
              real, allocatable :: copy(:)
              copy = x(1:n)
              call inner(copy)
            contains
              subroutine inner(from)
                real :: from(:)
                y = factor * from
              end subroutine
            end subroutine
            end module\n""",
        )
        own = variant("Scaled", ["f.f90", "factors.f90"], defines={"K": "k"})
        run = self.measure(spec(variant(), own, params={"k": [2, 3]}), status=1)
        self.assertEqual([row["status"] for row in run.rows(variant="Scaled")], ["ok", "wrong"])
        self.assertEqual(list(self.folder.glob("*.mod")), [])

    def test_wrong_types(self):
        wrong = [
            self.routine("no_value", n="integer(8) :: n"),
            self.routine("narrow", n="integer, value :: n"),
            self.routine("doubles", x="real(8) :: x(n)"),
            self.routine("integers", x="integer :: x(n)"),
            self.routine("const_output", y="real, intent(in)"),
        ]
        stderr = self.refused(spec(self.routine("right"), *wrong))
        self.assert_not_built(stderr, [own["name"] for own in wrong])
        self.assertIn("value on each scalar", stderr)

    def test_what_its_c_prototype_hides(self):
        stderr = self.refused(
            spec(
                self.routine("unbound", bind=""),
                self.routine("shaped", x="real :: x(:)"),
                self.routine("pointed", x="real, pointer :: x(:)"),
            )
        )
        self.assertRegex(stderr, r'cpu/unbound: .* no subroutine with bind\(C, name="twice"\)')
        self.assertIn("cpu/shaped: x of twice needs a descriptor", stderr)
        self.assertIn("cpu/pointed: x of twice needs a descriptor", stderr)


@needs("nvcc")
class Cuda(OwnTest):
    def setUp(self):
        super().setUp()
        self.environment = NO_GPU | {"TMPDIR": str(self.temporary)}
        self.write(
            "f.cu",
            f"""template <int N> static __global__ void
            tiled(long long n, const float *__restrict__ x, float *__restrict__ y) {{}}
            extern "C" __global__ void kernel({PARAMETERS}) {{}}
            __global__ void narrow(int n, const float *x, float *y) {{}}
            void host({PARAMETERS}) {{}}
            void launches(float *y, dim3 grid, cudaStream_t stream) noexcept {{}}""",
        )

    def test_right_code_is_compiled_and_then_skipped(self):
        gpu = [
            {"name": "tiled", "source": "f.cu", "kernel": "tiled<T>", "defines": {"T": 4}},
            variant("launches", "f.cu", args=["y", "grid", "stream"]),
        ]
        run = self.measure(spec(variant(), gpu=gpu))
        self.assertEqual(
            self.statuses(run), {"twice": "ok", "tiled": "skipped", "launches": "skipped"}
        )
        self.assertEqual(len(list(run.folder.glob("code/gpu-*.so"))), 2)

    def test_wrong_code_fails_without_a_gpu(self):
        gpu = [{"source": "f.cu", "kernel": name} for name in ("narrow", "host")]
        stderr = self.refused(spec(gpu=[*gpu, variant("kernel", "f.cu")], args=[N, X, Y]))
        self.assert_not_built(stderr, ["narrow", "host", "kernel"])
        self.assertIn("n must be int64_t", stderr)

    def test_nothing_reaches_nvccs_shell(self):
        source = self.write("a $(touch ran) `touch ran`; é'.cu", (self.folder / "f.cu").read_text())
        own = {"source": source, "kernel": "kernel", "defines": {"WORD": "word"}}
        self.measure(spec(variant(), gpu=[own], params={"word": "$(touch ran) `touch ran`"}))
        for key in ("flags", "libs"):
            for word in ("-DA=$(touch ran)", "-L`touch ran`", '-I"; touch ran; "'):
                self.assertIn(
                    "to a shell", self.refused(spec(gpu=[own | {key: [word]}], params={"word": 1}))
                )
        self.assertEqual(list(self.folder.rglob("ran")), [])

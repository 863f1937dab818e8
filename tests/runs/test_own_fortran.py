"""Fortran as it is written: modules, arguments by reference and assumed shapes."""

import itertools
import subprocess

from support.own import REAL_CLOCK, N, OwnTest, Y, array, needs, scalar, shaped, spec, variant


@needs("gfortran")
class Fortran(OwnTest):
    def routine(self, name, bind="bind(C)", n="integer(8), value :: n", x="real :: x(*)", y="real"):
        text = f"subroutine Twice(n, x, y) {bind}\n{n}\n{x}\n{y} :: y(*)\nend subroutine\n"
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
            self.routine("pointed", x="real, pointer :: x(:)"),
            self.routine("scalar", x="real :: x"),
            self.routine("matrix", x="real :: x(:, :)"),
            self.routine("answered", n="integer(8), intent(out) :: n"),
            self.routine("narrow", n="integer, value :: n"),
            self.routine("doubles", x="real(8) :: x(n)"),
            self.routine("integers", x="integer :: x(n)"),
            self.routine("const_output", y="real, intent(in)"),
        ]
        stderr = self.refused(spec(self.routine("right"), *wrong))
        self.assert_not_built(stderr, [own["name"] for own in wrong])
        self.assertIn("is real(8) :: x(...), but x is an array of f32", stderr)
        self.assertIn("x needs a shape of 2 dimensions", stderr)

    def test_every_way_to_declare_it(self):
        variants = []
        ways = (["", "module"], ["", "bind(C)"], ["", ", value"], ["n", ":"])
        for module, bind, value, extent in itertools.product(*ways):
            text = f"""subroutine Twice(n, x, y) {bind}
                integer(8){value} :: n
                real :: x({extent}), y({extent})
                y(1:n) = 2 * x(1:n)
                end subroutine\n"""
            text = f"module m\ncontains\n{text}end module\n" if module else text
            name = f"v{len(variants)}"
            variants.append(variant("TWICE", self.write(f"{name}.f90", text), name=name))
        self.assert_all_ok(self.measure(spec(variant(), *variants)))

    def test_fixed_form_with_strict_flags(self):
        lines = ["SUBROUTINE TWICE(N, X, Y)", "REAL X(N), Y(N)", "Y = 2 * X", "END"]
        self.write("old.f", "C A COMMENT\n" + "".join(f"      {line}\n" for line in lines))
        own = variant(source="old.f", name="old", flags="-std=f95 -Wall -Werror -ffixed-form")
        own["args"] = [{"type": "i32", "value": "size"}, "x", "y"]
        self.assert_all_ok(self.measure(spec(variant(), own)))

    def test_sources_in_any_order(self):
        self.write("a.f90", "MODULE Base ! kinds\r\nreal, parameter :: one = 1\r\nEND MODULE\r\n")
        self.write("b.f90", "module middle\nuse :: base\nreal, parameter :: two = 2 * one\nend\n")
        self.write(
            "c.f90",
            """module top
            use &
              middle, only: two
            contains
            subroutine twice(x, y, unused)
              real :: x(:), y(:)
              real, optional :: unused
              y = two * x
            end subroutine
            end module\n""",
        )
        variants = [
            variant(source=[f"{name}.f90" for name in order], name="".join(order), args=["x", "y"])
            for order in itertools.permutations("abc")
        ]
        self.assert_all_ok(self.measure(spec(variant(), *variants)))

    def in_module(self, name, body, before=""):
        routine = f"subroutine twice(x, y)\nreal :: x(:), y(:)\n{body}\nend subroutine"
        return self.write(f"{name}.f90", f"module {name}\n{before}\ncontains\n{routine}\nend\n")

    def twice_from(self, *sources, function="twice", **keys):
        return variant(function, sources, **{"name": "fortran", "args": ["x", "y"]} | keys)

    def test_a_stale_module_file_is_not_used(self):
        self.write("factors.f90", "module factors\nreal, parameter :: k = 3\nend\n")
        subprocess.run(["gfortran", "-c", "factors.f90"], cwd=self.folder, check=True)
        self.write("factors.f90", "module factors\nreal, parameter :: k = 2\nend\n")
        own = self.twice_from(self.in_module("m", "y = k * x", "use factors"), "factors.f90")
        self.assert_all_ok(self.measure(spec(variant(), own)))

    def test_included_files_are_found_and_kept(self):
        self.write("near.inc", "real, parameter :: one = 1\n")
        self.write("far/far.inc", "real, parameter :: k = 2 * one\n")
        self.write(
            "src/m.f90",
            (
                self.folder
                / self.in_module("m", "y = k * x", "include 'near.inc'\ninclude 'far.inc'")
            ).read_text(),
        )
        run = self.measure(spec(self.twice_from("src/m.f90", flags="-Ifar")))
        for name in ("near.inc", "far/far.inc"):
            (self.folder / name).unlink()
        self.assert_all_ok(self.measure(run.folder / "spec.yaml"))

    def test_a_name_in_two_modules_needs_its_module(self):
        sources = self.in_module("right", "y = 2 * x"), self.in_module("wrong", "y = x")
        self.assertRegex(
            self.refused(spec(self.twice_from(*sources))), "write wrong::twice or right::twice"
        )
        both = [
            self.twice_from(*sources, function=f"{m}::twice", name=m) for m in ("Right", "wrong")
        ]
        run = self.measure(spec(variant(), *both), status=1)
        self.assertEqual(self.statuses(run), {"twice": "ok", "Right": "ok", "wrong": "wrong"})

    def test_a_source_may_not_override_a_define(self):
        own = self.twice_from(self.in_module("m", "y = K * x", "#define K 3"), defines={"K": 2})
        self.assertIn("the source sets K itself", self.refused(spec(own)))
        self.in_module("m", "y = K * x", "#ifndef K\n#define K 3\n#endif")
        self.assert_all_ok(self.measure(spec(variant(), own)))

    def test_comments_are_not_for_the_preprocessor_and_locals_may_be_large(self):
        body = "real, volatile :: big(8000000)\nbig = 2 ! see data/*.txt and c:\\\ny = big(1) * x"
        self.assert_all_ok(
            self.measure(
                spec(variant(), self.twice_from(self.in_module("m", body))), env=REAL_CLOCK
            )
        )

    def test_a_shape_arrives_in_fortrans_order(self):
        self.write(
            "f.c",
            """void sums(long n, const float (*x)[3], float *y) {
                for (long i = 0; i < n; i++) y[i] = x[i][0] + x[i][1] + x[i][2]; }""",
        )
        text = "subroutine sums(x, y)\nreal :: x(:, :), y(:)\ny = sum(x, dim=1)\nend subroutine\n"
        own = variant("sums", self.write("f.f90", text), name="fortran", args=["x", "y"])
        args = [N, shaped("x", ["size", 3]), Y]
        self.assert_all_ok(
            self.measure(spec(variant("sums", "f.c"), own, args=args, sizes=[2, 50]))
        )

    def test_complex_logical_and_a_result(self):
        self.write(
            "f.c",
            """#include <complex.h>
            double complex total(long n, _Bool twice, const _Bool *m, const double complex *x) {
                double _Complex sum = 0;
                for (long i = 0; i < n; i++) sum += m[i] ? x[i] : 0;
                return twice ? 2 * sum : sum; }""",
        )
        self.write(
            "f.f90",
            """complex(8) function total(n, twice, m, x)
              integer(8) :: n
              logical :: twice
              logical(1) :: m(n)
              complex(8) :: x(n)
              total = merge(2, 1, twice) * sum(x, mask=m)
            end function\n""",
        )
        result = {"name": "sum", "type": "c128", "role": "result"}
        args = [N, scalar("twice", "bool", True), array("m", "bool"), array("x", "c128"), result]
        variants = [variant("total", f"f.{ending}", name=ending) for ending in ("c", "f90")]
        self.assert_all_ok(self.measure(spec(*variants, args=args)))

    def test_inputs_and_a_check(self):
        self.write(
            "problem.f90",
            """module problem
            contains
            subroutine make(x)
              real :: x(:)
              x = -x
            end subroutine
            function judge(x, y) result(reason)
              real, intent(in) :: x(:), y(:)
              character(:), allocatable :: reason
              reason = ""
              if (any(y /= 2 * x) .or. any(x > 0)) reason = "y is not twice x"
            end function
            end module\n""",
        )
        self.write("idle.c", "void idle(long n, const float *x, float *y) { *y = *x; }")
        helpers = {
            "inputs": variant("make", "problem.f90", args=["x"]),
            "check": variant("judge", "problem.f90", args=["x", "y"]),
        }
        run = self.measure(spec(variant(), variant("idle", "idle.c"), helpers=helpers), status=1)
        self.assertEqual(self.statuses(run), {"twice": "ok", "idle": "wrong"})
        self.assertRegex(run.row(variant="idle")["reason"], "y is not twice x$")

    def test_what_cannot_be_called(self):
        self.write(
            "f.f90",
            """module m
            private
            public :: typed
            type :: point
              real :: a
            end type
            contains
            subroutine hidden(y)
              real :: y(:)
            end subroutine
            subroutine typed(y)
              type(point) :: y(:)
            end subroutine
            end module\n""",
        )
        names = ["hidden", "typed", "absent"]
        stderr = self.refused(spec(*(variant(name, "f.f90", args=["y"]) for name in names)))
        self.assert_not_built(stderr, names)
        for words in ("must be public", "is type(point) :: y(:)", "define no subroutine"):
            self.assertIn(words, stderr)

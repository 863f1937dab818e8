"""Counts, scalars, fills and data files."""

import io
import itertools
import json
import math
import pickle
import struct
import zipfile

from support.own import (
    LOOP,
    N,
    OwnTest,
    X,
    Y,
    array,
    gpu_variant,
    npy,
    on_device,
    said,
    scalar,
    shaped,
    spec,
    variant,
)

SHOW = """#include <stdio.h>
    void show(long n, const TYPE *x, float *y) {
        printf("said");
        for (long i = 0; i < n; i++) printf(" %.20Lg", (long double)x[i]), y[i] = 0;
        printf("\\n");
    }"""


class Inputs(OwnTest):
    def show(self, x, c_type="float", *options, settings=None, **keys):
        own = variant("show", self.write("show.c", SHOW), flags=[f"-DTYPE={c_type}"])
        return self.measure(
            spec(own, args=[N, x, Y], **{"sizes": 4} | keys), *options, **settings or {}
        )

    def assert_refused(self, message, *args, **keys):
        self.assert_spec_refused(
            message, spec(variant(), variant(name="second"), args=args, **keys)
        )


class Values(Inputs):
    def test_bad_counts(self):
        for count, message in {
            "size - 101": "the count of x is -1 at size 100; it cannot be negative",
            "size / 8": "is 12.5 at size 100; it must be a whole number",
            "size ^ 9": "too large",
            "size / 0": "too large",
            "sqrt(0 - size)": "must be a whole number",
            "0xFFFFFFFFFFFFFFFF": "too large",
            "-0x10": "cannot be negative",
            "size % 3": "write mod(a, b)",
            "2\u00a0* size": "no-break space",
            "size ** 2": "write ^",
            "len(y)": "needs an argument that comes from a file",
            "threads": 'unknown name "threads"',
        }.items():
            self.assert_refused(message, N, X | {"count": count}, Y)

    def test_a_count_beyond_memory_skips_its_case(self):
        run = self.measure(spec(variant(), args=[N, X | {"count": "2^50"}, Y]), status=4)
        self.assertRegex(run.row(status="skipped")["reason"], "memory")

    def test_bad_scalars(self):
        for kind, value, message in [
            ("i8", "size + 28", "is 128 at size 100; that does not fit in i8"),
            ("u32", -1, "does not fit in u32"),
            ("i32", 0.5, "must be a whole number"),
            ("i64", 2**63, "does not fit in i64"),
            ("i64", -(2**63) - 1, "does not fit in i64"),
            ("u64", "-0x1", "does not fit in u64"),
            ("u64", "2^53 + 1", "write the number out"),
            ("f32", 1e39, "does not fit in f32"),
        ]:
            self.assert_refused(message, scalar("n", kind, value), X, Y)

    def test_constants_keep_all_64_bits(self):
        values = [2**53 + 1, -(2**53) - 1, -6364136223846793005]
        args = [scalar(name, "i64", value) for name, value in zip("abc", values, strict=True)]
        self.write(
            "own.c",
            """#include <stdio.h>
            void f(long a, long b, long c, unsigned long d, float *y)
            { printf("said %ld %ld %ld %lx\\n", a, b, c, d); *y = 0; }""",
        )
        args += [scalar("d", "u64", "0x9E3779B97F4A7C15"), Y]
        run = self.measure(spec(variant("f"), args=args, sizes=1))
        self.assertEqual(said(run), {"{} {} {} 9e3779b97f4a7c15".format(*values)})

    def test_where_prunes_a_point_before_its_values_are_judged(self):
        args = [N, X | {"count": "size + size / k"}, Y]
        keys = {"args": args, "sizes": [6, 8], "params": {"k": [3, 4]}}
        run = self.measure(spec(variant(), where="mod(size, k) == 0", **keys))
        self.assertEqual([(r["param_k"], r["size"]) for r in run.rows()], [("3", "6"), ("4", "8")])
        self.assertIn("whole number", self.refused(spec(variant(), **keys)))

    def test_the_work_follows_the_formulas(self):
        work = {"args": [N, X, Y], "items": "n / 2", "bytes": "8 * n", "flops": "k * size"}
        row = self.measure(spec(variant(), workload=work, params={"k": 3})).row()
        for column, amount in {"items": 50, "bytes": 800, "flops": 300}.items():
            self.assert_near(row[f"{column}_per_s"], amount / float(row["time_s"]))


class Fills(Inputs):
    def test_the_specs_fill_reaches_the_function(self):
        self.assertEqual(said(self.show(X | {"fill": "size / 8"})), {"0.5 0.5 0.5 0.5"})
        iota = array("x", "i16", fill="iota", min=-1, max="n - 3")
        self.assertEqual(said(self.show(iota, "short")), {"-1 0 1 -1"})

    def test_the_seed_decides_the_inputs(self):
        first, again, other = (said(self.show(X, seed=seed)) for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertFalse(first & other)

    def test_bad_fills(self):
        for kind, keys, message in [
            ("f32", {"min": 2, "max": 1}, "with the min no greater"),
            ("f32", {"min": 1}, "needs a min and a max"),
            ("i32", {"fill": "iota", "max": -5}, "needs a min and a max"),
            ("u8", {"max": 256}, "does not fit in u8"),
            ("i32", {"fill": 0.5}, "must be a whole number"),
            ("u64", {"fill": 2**53 + 1}, "cannot be past 2^53"),
            ("f32", {"fill": "random"}, "uniform, normal, iota or a constant"),
            ("f32", {"fill": 1, "max": 2}, "takes no min or max"),
            ("f32", {"fill": 0, "role": "out"}, "use role: inout"),
            ("i32", {"tolerance": 0.1}, "must match exactly"),
        ]:
            self.assert_refused(message, N, array("x", kind) | keys, Y)


class Files(Inputs):
    def test_each_form_of_file_and_one_plot_for_them_all(self):
        files = {
            "raw é": struct.pack("<2f", 1, 2),
            "first": npy([1, 2, 3]),
            "second": npy([1, 2, 3, 4], version=2),
            "matrix": npy([1, 2, 3, 4, 5, 6], shape=(2, 3)),
            "column": npy([7, 8], shape=(2, 1), order=True),
        }
        for name, content in files.items():
            self.write(f"data/{name}/x.bin", content)
        x = array("x", file="data/{set}/x.bin")
        run = self.show(x, sizes="len(x)", params={"set": list(files)}, settings={"plots": True})
        self.assertEqual(said(run), {"1 2", "1 2 3", "1 2 3 4", "1 2 3 4 5 6", "7 8"})
        self.assertEqual([row["size"] for row in run.rows()], ["2", "3", "4", "6", "2"])
        plots = [path.read_text() for path in run.folder.glob("*.svg")]
        self.assertTrue([plot for plot in plots if all(name in plot for name in files)])
        self.assertEqual(said(self.measure(run.folder / "spec.yaml")), said(run))

    def test_bytes_have_no_order(self):
        x = array("x", "u8", file=self.write("x.npy", npy([1, 2, 3, 255], "<u1")))
        self.assertEqual(said(self.show(x, "unsigned char")), {"1 2 3 255"})

    def test_a_parameter_may_hold_an_absolute_path(self):
        path = str(self.folder / self.write("x.npy", npy([1, 2, 3, 4])))
        x = array("x", file="{path}")
        run = self.show(x, params={"path": path})
        self.assertEqual(said(self.measure(run.folder / "spec.yaml")), {"1 2 3 4"})
        self.assert_refused("absolute, or none", N, x, Y, params={"path": [path, "x.npy"]})

    def test_bad_files(self):
        for name, content, message in [
            ("x.npy", npy([1] * 99), "has 99 elements, but the count of x is 100 at size 100"),
            ("x.npy", npy([1] * 100, "<f8"), 'its dtype is "<f8", and f32 needs "<f4"'),
            ("x.npy", npy([1] * 100, order=1), "no valid fortran_order"),
            ("x.npy", npy([1] * 99, shape=(10, 10), order=True), "cut short"),
            ("x.npy", npy([1] * 100)[:-1], "cut short"),
            ("x.npy", npy([1] * 100)[:9], "cut short"),
            ("x.npy", npy([1], shape=(2**40, 2**40)), "cut short"),
            ("x.csv", "1,2\n" * 100, "convert it with numpy.save"),
            ("x.dat", "1.5\n" * 100, "numbers as text"),
            ("x.bin", bytes(401), "401 bytes are no whole number of f32"),
            ("x.bin", b"", "has 0 elements"),
        ]:
            self.assert_refused(message, N, X | {"file": self.write(name, content)}, Y)
        self.assert_refused("no such file", N, X | {"file": "absent.bin"}, Y)
        self.assert_refused("not under params", N, X | {"file": "{set}.bin"}, Y)


FLOATS = struct.pack("<6f", *range(6))


def records(marker, *bodies):
    return b"".join(struct.pack(marker, len(b)) + b + struct.pack(marker, len(b)) for b in bodies)


def archive():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        zipped.writestr("x.npy", FLOATS)
    return content.getvalue()


class RawFiles(OwnTest):
    def reading(self, name, kind="f32", **keys):
        self.write("own.c", "void first(long n, const void *x, int *y) { *y = *(char *)x; }")
        args = [N, array("x", kind, file=name, **keys), array("y", "i32", "out", count=1)]
        return spec(variant("first"), args=args, sizes="len(x)")

    def count_in(self, name, content, kind="f32", **keys):
        run = self.measure(self.reading(self.write(name, content), kind, **keys))
        return int(run.row(status="ok")["size"])

    def test_a_file_is_raw_only_if_its_name_or_the_spec_says_so(self):
        for name in ("x.bin", "x.RAW", "x.1.dat", "x.f32"):
            self.assertEqual(self.count_in(name, FLOATS), 6)
        for name in ("x.safetensors", "x.pkl", "t-idx3-ubyte", "fort.10", "x.bin.xz", "x.f64"):
            self.assert_spec_refused("an inputs function", self.reading(self.write(name, FLOATS)))
        self.assertEqual(self.count_in("x.pkl", FLOATS, format="raw"), 6)

    def test_each_name_of_a_template_and_of_expect_is_judged(self):
        params = {"set": [self.write(name, FLOATS) for name in ("a.bin/x.dat", "a.bin/x")]}
        for x, y in (({"file": "{set}"}, {}), ({"fill": 0}, {"expect": "{set}"})):
            a_spec = spec(variant(), args=[N, X | x, Y | y], params=params, sizes=6)
            self.assert_spec_refused("a.bin/x: it is not in NumPy's .npy format", a_spec)
        y = Y | {"expect": self.write("want", struct.pack("<f", 2) * 100), "format": "raw"}
        self.assert_all_ok(self.measure(spec(variant(), args=[N, X | {"fill": 1}, y])))

    def test_other_content_under_a_raw_name_is_refused(self):
        in_pieces = b"".join(struct.pack("<iffi", n, 1, 2, -n) for n in (-8, 8))
        for content, kind, message in [
            (records("<i", FLOATS), "f32", "Fortran records"),
            (records(">i", b"\0\0\0\6", b"", FLOATS), "f32", "Fortran records"),
            (records("<q", FLOATS, FLOATS), "f64", "Fortran records"),
            (records("<i", b"abc"), "u8", "Fortran records"),
            (in_pieces, "f32", "Fortran records"),
            (archive(), "f16", "a zip archive"),
            (pickle.dumps([0.5] * 8), "f32", "a pickle"),
        ]:
            self.assert_spec_refused(message, self.reading(self.write("x.dat", content), kind))
        self.assertEqual(self.count_in("x.dat", records("<i", FLOATS), format="raw"), 8)

    def test_raw_elements_that_resemble_other_content_are_measured(self):
        for numbers in ([0] * 6, [4] * 6, [4, 1, 4, 2, 3, 5], [0, 0, 0, 0, 0, 1]):
            self.assertEqual(self.count_in("x.dat", struct.pack("<6i", *numbers), "i32"), 6)
        run = self.measure(self.reading(self.write("x.bin", archive()), "u8"))
        self.assertEqual(int(run.row()["size"]), len(archive()))
        self.assertNotIn("looks like", run.stdout)

    def test_an_npz_is_told_how_to_be_unpacked(self):
        stderr = self.refused(self.reading(self.write("x.npz", archive())))
        self.assertRegex(stderr, r"numpy\.save\(.*an inputs function")

    def test_a_run_whose_manifest_has_a_file_warning_still_shows_it(self):
        run = self.measure(spec(variant()))
        manifest = run.manifest
        manifest["file_warning"] = "x.bin looks like image/png"
        (run.folder / "run.json").write_text(json.dumps(manifest))
        self.assertIn(
            "looks like image/png", self.gpuexp("report", "-v", run.folder, "--no-plots").stdout
        )


def in_fortran_order(shape, parts):
    """The numbers from 0 in C order, as a file in Fortran order has them."""
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return [
        parts * sum(i * stride for i, stride in zip(index[::-1], strides, strict=True)) + part
        for index in itertools.product(*map(range, shape[::-1]))
        for part in range(parts)
    ]


class Layouts(OwnTest):
    def test_each_order_of_bytes_and_axes_gives_the_same_array(self):
        self.write("own.c", "void copy(long n, void *x, void *y) { __builtin_memcpy(y, x, n); }")
        shapes = [(70, 3), (2, 3, 4), (2, 1, 2, 3, 2, 2, 2, 2), (5,)]
        for kind, code in {"f16": "f2", "i32": "i4", "f64": "f8", "c64": "c8", "u8": "u1"}.items():
            parts = 2 if kind == "c64" else 1
            for name, shape in enumerate(shapes):
                plain = range(parts * math.prod(shape))
                turned = in_fortran_order(shape, parts)
                self.write(f"{name}-plain.npy", npy(plain, f"<{code}", shape))
                self.write(f"{name}-big.npy", npy(plain, f">{code}", shape))
                self.write(f"{name}-turned.npy", npy(turned, f"<{code}", shape, order=True))
                self.write(f"{name}-both.npy", npy(turned, f">{code}", shape, order=True))
            for given, wanted in (("{form}", "plain"), ("plain", "{form}")):
                args = [
                    scalar("n", "i64", f"{code[1]} * len(x)"),
                    array("x", kind, file=f"{{set}}-{given}.npy"),
                    array("y", kind, "out", count="len(x)", expect=f"{{set}}-{wanted}.npy"),
                ]
                params = {"set": [0, 1, 2, 3], "form": ["big", "turned", "both"]}
                with self.subTest(kind=kind, given=given):
                    run = self.measure(spec(variant("copy"), args=args, params=params, sizes=1))
                    self.assertEqual([row["status"] for row in run.rows()], ["ok"] * 12)

    def test_a_file_in_fortran_order_keeps_its_shape(self):
        self.write("x.npy", npy([0, 3, 1, 4, 2, 5], shape=(2, 3), order=True))
        shows = variant("show", self.write("show.c", SHOW), flags=["-DTYPE=float"])
        fitting, turned = (
            spec(shows, args=[N, shaped("x", shape, file="x.npy"), Y], sizes=6)
            for shape in ([2, 3], [3, 2])
        )
        self.assertEqual(said(self.measure(fitting)), {"0 1 2 3 4 5"})
        self.assert_spec_refused("has the shape [2, 3], but that of x is [3, 2]", turned)


class UnusedInputs(OwnTest):
    def test_one_that_is_uploaded_for_nothing_is_named(self):
        self.write("device.c", on_device("twice", LOOP))
        taken = {"args": ["n", "x", "y"]}
        sides = {"gpu": [gpu_variant("twice", **taken)], "modes": ["pinned"]}
        for keys, is_named in (({}, True), ({"resident": True}, False)):
            run = self.measure(spec(variant(**taken), args=(N, X, Y, array("z", **keys)), **sides))
            self.assertEqual("No GPU variant takes z," in run.stdout, is_named)
        stderr = self.refused(spec(variant(), args=(N, X, Y, array("z"))))
        self.assertIn("or list those that it takes in args", stderr)

    def test_a_spec_with_no_gpu_variant_is_not_told_of_the_gpu(self):
        a_spec = {key: value for key, value in spec(variant()).items() if key != "gpu"}
        self.assertNotIn("GPU cases", self.measure(a_spec, env={"SCRIPTED_FAIL": "open"}).stderr)

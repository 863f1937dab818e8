"""The GPU's pairs against the check, at the edges of each width of tile."""

import subprocess

from support.program import BUILD, ONE_CALL, SOURCE, GpuTest

WITH_OFFSET = """#include <dlfcn.h>
    #include "gpuexp.h"
    GX_EXPORT gx_module gpuexp_module;
    static gx_workload workload;
    static void (*usual_fill)(const gx_call *);
    static void fill(const gx_call *call) {
        usual_fill(call);
        for (uint64_t i = 0; i < call->point->size * call->point->size; i++)
            ((float *)call->buf[0])[i] += 1000;
    }
    __attribute__((constructor)) static void wrap(void) {
        gpuexp_module = *(gx_module *)dlsym(dlopen(ORIGINAL, RTLD_NOW), "gpuexp_module");
        workload = *gpuexp_module.workload;
        usual_fill = workload.fill;
        workload.fill = fill;
        gpuexp_module.workload = &workload;
    }"""


def pairs(sizes, op, variants, types=("f32", "f64"), modes="resident"):
    spec = {"workload": "pairs", "sizes": sizes, "params": {"op": op, "type": types}, "cpu": "none"}
    return spec | ONE_CALL | {"gpu": {"variants": variants, "modes": modes}}


class Pairs(GpuTest):
    def test_std(self):
        sizes = [2, 17, 33, 416, 417, 832, 833, 2051]
        self.assert_all_ok(self.measure(pairs(sizes, "std", ["tiled", "cublas"])))

    def test_std_of_rows_with_a_large_offset(self):
        (self.folder / "pairs.c").write_text(WITH_OFFSET)
        (self.folder / "pairs.cuda.so").symlink_to(BUILD / "kernels/pairs.cuda.so")
        options = [f"-I{SOURCE}/runner/include", f'-DORIGINAL="{BUILD}/kernels/pairs.so"']
        command = [
            "cc",
            "-shared",
            "-fPIC",
            "-Wl,-Bsymbolic",
            *options,
            "pairs.c",
            "-o",
            "pairs.so",
        ]
        subprocess.run(command, cwd=self.folder, check=True)
        spec = pairs([17, 40], "std", ["tiled", "cublas", "per-pair"], types="f32")
        self.assert_all_ok(self.measure(spec | {"workload": "./pairs.so"}))

    def test_sum_diff_with_transfers(self):
        spec = pairs([2, 17, 256, 257, 2051], "sum-diff", "tiled", modes="pageable")
        self.assert_all_ok(self.measure(spec))

    def test_a_launch_for_each_pair(self):
        self.assert_all_ok(self.measure(pairs([2, 33], ["sum-diff", "std"], "per-pair")))

    def test_pairs_on_both_sides_of_2_to_the_31(self):
        run = self.measure(pairs([2, 46_342], "sum-diff", "tiled", types="f32"))
        if "memory" in run.row(size=46_342)["reason"]:
            self.skipTest("it needs 22 GB on the host and on the GPU")
        self.assert_all_ok(run)

"""Other people's programs, unchanged, each with a spec alone.

GPUEXP_PUBLIC names a folder with checkouts of NVIDIA/cuda-samples, karpathy/llm.c and
yuhc/gpu-rodinia. With no GPU, the GPU sides are only compiled and matched to their args.
"""

import os
import unittest
from pathlib import Path

from support.own import array, scalar, shaped, spec, variant
from support.program import SOURCE, ProgramTest, why_no_gpu

PUBLIC = Path(os.environ.get("GPUEXP_PUBLIC", ""))
OURS = str(SOURCE / "tests/gpu/own/public.c")
N = scalar("n", "i32", "size")


def given(value, kind="i32"):
    return {"type": kind, "value": value}


def floats(names, role="in", count="size", **keys):
    return [array(name, role=role, count=count, **keys) for name in names.split()]


def sample(name):
    (path,) = PUBLIC.glob(f"cuda-samples/*/*/{name}")
    return {"source": str(path), "flags": [f"-I{PUBLIC}/cuda-samples/Common", f"-I{path.parent}"]}


def llm(name, function, **keys):
    return variant(function, f"{PUBLIC}/llm.c/dev/cuda/{name}.cu", libs="cublas cublasLt", **keys)


def rodinia(name):
    return {"source": f"{PUBLIC}/gpu-rodinia/cuda/{name}/{name}.cu"}


@unittest.skipUnless(os.environ.get("GPUEXP_PUBLIC"), "needs GPUEXP_PUBLIC")
class PublicPrograms(ProgramTest):
    def race(self, args, cpu, gpu, size):
        both = spec(cpu | {"name": "host"}, gpu=[gpu | {"name": "device"}], args=args, sizes=size)
        run = self.measure(both)
        outcomes = {row["device"]: row["status"] for row in run.rows()}
        self.assertEqual(outcomes, {"cpu": "ok", "gpu": "skipped" if why_no_gpu() else "ok"})
        self.assertEqual(len(list(run.folder.glob("code/gpu-*.so"))), 1)

    def test_vector_add(self):
        gpu = sample("vectorAdd/vectorAdd.cu") | {"kernel": "vectorAdd"}
        args = [*floats("a b"), *floats("c", "out"), N]
        self.race(args, variant("add", OURS), gpu, 50000)

    def test_matrix_mul(self):
        args = [
            *floats("c", "out", "size^2"),
            *floats("a b", count="size^2"),
            N,
            scalar("w", "i32", "n"),
        ]
        gpu = {
            "kernel": "MatrixMulCUDA<32>",
            "block": "32x32",
            "grid": {"x": "n / 32", "y": "n / 32"},
        }
        self.race(args, variant("multiply", OURS), sample("matrixMul/matrixMul.cu") | gpu, 256)

    def test_transpose(self):
        args = [
            *floats("y", "out", "size^2"),
            *floats("x", count="size^2"),
            N,
            scalar("h", "i32", "n"),
        ]
        code = sample("transpose/transpose.cu")
        gpu = {
            "kernel": "transposeNoBankConflicts",
            "block": "32x16",
            "grid": {"x": "n / 32", "y": "n / 32"},
        }
        self.race(args, code | {"function": "computeTransposeGold"}, code | gpu, 1024)

    def test_reduction(self):
        args = [array("x"), N, {"name": "sum", "type": "f32", "role": "result"}]
        cpu = sample("reduction/reduction.cpp") | {"function": "reduceCPU<float>"}
        cpu["flags"].append("-I/usr/local/cuda/include")
        gpu = {"function": "reduce<float>", "args": ["n", "block", given(1), given(6), "x", "sum"]}
        gpu["source"] = [sample("reduction/reduction_kernel.cu")["source"], cpu["source"]]
        self.race(args, cpu, cpu | gpu, "64Ki")

    def test_scalar_prod(self):
        args = [
            array("c", role="out"),
            *floats("a b", count="4096 * size"),
            N,
            scalar("each", "i32", 4096),
        ]
        cpu = sample("scalarProd/scalarProd_cpu.cpp") | {"function": "scalarProdCPU"}
        gpu = sample("scalarProd/scalarProd.cu") | {"kernel": "scalarProdGPU", "grid": 128}
        self.race(args, cpu, gpu, 256)

    def test_black_scholes(self):
        pairs = ["size / 2", 2]
        args = [shaped(name, pairs, role="out") for name in ("call", "put")]
        limits = {"price": (5, 30), "strike": (1, 100), "years": (0.25, 10)}
        args += [shaped(name, pairs, min=low, max=high) for name, (low, high) in limits.items()]
        args += [scalar("rate", "f32", 0.02), scalar("volatility", "f32", 0.3), N]
        cpu = sample("BlackScholes/BlackScholes_gold.cpp") | {"function": "BlackScholesCPU"}
        gpu = {"kernel": "BlackScholesGPU", "block": 128, "grid": "ceil(n / 256)"}
        self.race(args, cpu, sample("BlackScholes/BlackScholes.cu") | gpu, "64Ki")

    def test_convolution_rows(self):
        args = [
            *floats("y", "out", "size^2"),
            *floats("x", count="size^2"),
            array("taps", count=17),
            N,
        ]
        cpu = {"function": "convolutionRowCPU", "args": ["y", "x", "taps", "n", "n", given(8)]}
        gpu = {"function": "convolutionRowsGPU", "args": ["y", "x", "n", "n"]}
        gpu["setup"] = {"function": "setConvolutionKernel", "args": ["taps"]}
        stem = "convolutionSeparable/convolutionSeparable"
        self.race(args, sample(f"{stem}_gold.cpp") | cpu, sample(f"{stem}.cu") | gpu, 512)

    def test_histogram(self):
        args = [
            array("counts", "u32", "out", count=256),
            array("data", "u8"),
            scalar("n", "u32", "size"),
        ]
        cpu = sample("histogram/histogram_gold.cpp") | {"function": "histogram256CPU"}
        gpu = {
            "function": "histogram256",
            "setup": "initHistogram256",
            "teardown": "closeHistogram256",
        }
        self.race(args, cpu, sample("histogram/histogram256.cu") | gpu, "1Mi")

    def test_fast_walsh_transform(self):
        args = [array("data", role="inout", min=-1), scalar("bits", "i32", "log2(size)")]
        cpu = {"function": "fwtCPU", "args": ["data", "data", "bits"]}
        gpu = {"function": "fwtBatchGPU", "args": ["data", given(1), "bits"]}
        stem = "fastWalshTransform/fastWalshTransform"
        self.race(args, sample(f"{stem}_gold.cpp") | cpu, sample(f"{stem}.cu") | gpu, "64Ki")

    def test_nbody(self):
        roles = {"next": "out", "now": "in", "speeds": "inout"}
        args = [shaped(name, ["size", 4], role=role) for name, role in roles.items()]
        args += [N, scalar("step", "f32", 0.01), scalar("softening", "f32", 0.01)]
        gpu = {"kernel": "integrateBodies<float>", "shared_bytes": "16 * block"}
        gpu["args"] = [*roles, given(0, "u32"), given("n", "u32"), "step", given(1, "f32"), "grid"]
        gpu["setup"] = {"function": "setSofteningSquared(float)", "args": ["softening"]}
        self.race(args, variant("move_bodies", OURS), sample("nbody/bodysystemcuda.cu") | gpu, 1024)

    def race_llm(self, name, args, size, /, **cpu):
        names = [arg["name"] for arg in args]
        gpu = llm(name, name, args=[given(1), *names, "block"])
        self.race(args, llm(name, f"{name}_cpu", **cpu), gpu, size)

    def test_softmax_forward(self):
        args = [*floats("y", "out", "1024 * size"), *floats("x", count="1024 * size", min=-1)]
        self.race_llm("softmax_forward", [*args, N, scalar("C", "i32", 1024)], 512)

    def test_layernorm_forward(self):
        args = [*floats("y", "out", "768 * size"), *floats("mean rstd", "out", "size")]
        args += [*floats("x", count="768 * size", min=-1), *floats("weight bias", count=768)]
        self.race_llm(
            "layernorm_forward", [*args, scalar("B", "i32", 1), N, scalar("C", "i32", 768)], 512
        )

    def test_gelu_forward(self):
        args = [array("y", "bf16", "out"), array("x", "bf16", min=-1)]
        args += [scalar("B", "i32", 1), scalar("T", "i32", 1), N]
        self.race_llm("gelu_forward", args, "64Ki", widen=True, args=["y", "x", "n"])

    def test_attention_forward(self):
        args = [
            *floats("y", "out", "256 * size"),
            *floats("scores weights", "scratch", "4 * size^2"),
        ]
        args += [*floats("x", count="768 * size", min=-1), scalar("B", "i32", 1), N]
        args += [scalar("C", "i32", 256), scalar("heads", "i32", 4)]
        gpu = llm(
            "attention_forward",
            "attention_forward1",
            args=[*(arg["name"] for arg in args), "block"],
        )
        self.race(args, llm("attention_forward", "attention_forward_cpu"), gpu, 128)

    def test_adamw(self):
        args = [
            array("weights", role="inout"),
            array("slopes", min=-1),
            *floats("m v", "inout", "size"),
        ]
        args += [scalar("t", "i32", 10), scalar("n", "i64", "size")]
        rates = {"rate": 1e-3, "beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "decay": 0.01}
        args += [scalar(name, "f32", value) for name, value in rates.items()]
        gpu = llm("adamw", "adamw", args=[given(2), *(arg["name"] for arg in args)])
        self.race(args, llm("adamw", "adamw_cpu"), gpu, "64Ki")

    def test_hotspot(self):
        # Its OpenMP version gives the inner cells of each edge tile another cell's change.
        args = [
            *floats("power now", count="size^2"),
            *floats("next", "out", "size^2"),
            N,
            scalar("step", "f32", 0.1),
        ]
        one = given(1, "f32")
        gpu = {
            "kernel": "calculate_temp",
            "block": "16x16",
            "grid": {axis: "ceil(n / 14)" for axis in "xy"},
        }
        gpu["args"] = [
            given(1),
            "power",
            "now",
            "next",
            "n",
            "n",
            given(1),
            given(1),
            one,
            one,
            one,
            one,
            "step",
            one,
        ]
        self.race(args, variant("conduct", OURS), rodinia("hotspot") | gpu, 512)

    def test_pathfinder(self):
        args = [array(name, "i32", max=9) for name in ("wall", "above")] + [
            array("below", "i32", "out"),
            N,
        ]
        gpu = {"kernel": "dynproc_kernel", "grid": "ceil(n / 254)"}
        gpu["args"] = [given(1), "wall", "above", "below", "n", given(2), given(0), given(1)]
        self.race(args, variant("descend", OURS), rodinia("pathfinder") | gpu, 100000)

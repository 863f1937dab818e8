"""--against on a GPU, whose libraries and compilers load and write much as they run."""

from support.gate import verdicts
from support.own import spec
from support.python import GpuPythonTest, found, needs_packages, py

KERNEL = """__global__ void twice(long n, const float *x, float *y) {{
    long i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = i < {} ? 2 * x[i] : 0;
}}"""
JITTED = """
    import cupy, jax, torch, triton, triton.language as tl
    @triton.jit
    def kernel(x, y, n, BLOCK: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(y + at, 2 * tl.load(x + at, at < n), at < n)
    def by_triton(x):
        kernel[(triton.cdiv(len(x), 128),)](x, y := torch.empty_like(x), len(x), 128)
        return y
    def twice(x): return 2 * x
    compiled, jitted = torch.compile(twice), jax.jit(twice)
"""
CACHES = ["TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR", "CUPY_CACHE_DIR"]


class Gate(GpuPythonTest):
    def against(self, a_spec, old, **settings):
        return self.measure(a_spec, "--against", old.folder, "--threshold", "1000%", **settings)

    def test_a_kernel_is_built_alike_and_may_not_skip_half_its_work(self):
        a_spec = spec(gpu=[{"source": "own.cu", "kernel": "twice"}], sizes=4096, advice=False)
        self.write("own.cu", KERNEL.format("n"))
        old = self.measure(a_spec)
        (module,) = self.against(a_spec, old).folder.glob("code/*.so")
        self.assertTrue(module.samefile(old.folder / "code" / module.name))
        self.write("own.cu", KERNEL.format("n / 2"))
        self.assertEqual(verdicts(self.against(a_spec, old, status=3).folder), ["different"])

    @needs_packages("torch", "triton", "cupy", "jax")
    def assert_not_refused_when_compiled_afresh(self, name, arrays):
        self.source(JITTED)
        a_spec = found(gpu=[py(name, arrays=arrays)], advice=False)
        first, second = (
            {cache: str(self.folder / place / cache) for cache in CACHES}
            for place in ("one", "two")
        )
        run = self.against(a_spec, self.measure(a_spec, env=first), env=second)
        self.assertEqual(verdicts(run.folder), ["same"])
        self.assertNotIn("not compared", run.stderr)

    def test_triton_may_compile_afresh(self):
        self.assert_not_refused_when_compiled_afresh("by_triton", "torch")

    def test_torch_may_compile_afresh(self):
        self.assert_not_refused_when_compiled_afresh("compiled", "torch")

    def test_cupy_may_compile_afresh(self):
        self.assert_not_refused_when_compiled_afresh("twice", "cupy")

    def test_jax_may_compile_afresh(self):
        self.assert_not_refused_when_compiled_afresh("jitted", "jax")

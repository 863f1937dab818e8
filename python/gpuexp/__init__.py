"""Is the GPU faster for this, and from what size?

run = gpuexp.run(inputs=make, sizes=[4, 16, 64], cpu=[with_numpy],
                 gpu=[gpuexp.variant(with_torch, arrays="torch")])
"""

from gpuexp.program import Error
from gpuexp.results import Run, load
from gpuexp.running import run
from gpuexp.spec import Variant, variant

__all__ = ["Error", "Run", "Variant", "load", "run", "variant"]

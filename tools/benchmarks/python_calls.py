"""The functions that tools/benchmark-python.py has gpuexp and its peers time."""

import functools
from pathlib import Path
from typing import Any


def make_vector(size: int, rng: Any) -> dict[str, Any]:
    return {"x": rng.random(size, dtype="float32")}


def make_matrix(size: int, rng: Any) -> dict[str, Any]:
    return {"x": rng.random((size, size), dtype="float32")}


def added(x: Any) -> Any:
    return x + x


def squared(x: Any) -> Any:
    return x @ x


@functools.cache
def chain_kernel() -> Any:
    import cupy

    text = Path(__file__).with_name("chain.cu").read_text()
    return cupy.RawKernel(text, "chain")


def chain_by_cupy(size: int, x: Any, y: Any) -> None:
    chain_kernel()((size // 256,), (256,), (x, y))

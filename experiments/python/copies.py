import cupy as cp
import numpy as np


def make(size: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {"x": rng.standard_normal(size, dtype=np.float32)}


def with_numpy(x: np.ndarray) -> np.ndarray:
    return np.sqrt(x * x + 1)


def with_cupy(x: cp.ndarray) -> cp.ndarray:
    return cp.sqrt(x * x + 1)


def with_copies(x: np.ndarray) -> np.ndarray:
    return cp.asnumpy(with_cupy(cp.asarray(x)))

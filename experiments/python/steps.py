from typing import Any

import numpy as np


def make(size: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {"x": rng.standard_normal(size, dtype=np.float32)}


def relax(x: Any) -> Any:
    for _ in range(100):
        x = 0.99 * x + 0.01
    return x

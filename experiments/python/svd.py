import numpy as np
import torch


def make(size: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {"a": rng.standard_normal((100, size, size))}


def with_numpy(a: np.ndarray) -> np.ndarray:
    return np.linalg.svd(a, compute_uv=False)


def with_torch(a: torch.Tensor) -> torch.Tensor:
    return torch.linalg.svdvals(a)

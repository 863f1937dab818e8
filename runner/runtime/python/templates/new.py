import numpy as np
import torch  # if it is not installed, only with_torch is skipped


def make(size: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    return {"x": rng.standard_normal(size, dtype=np.float32)}


# A variant takes the inputs by name, and returns its result. gpuexp moves the data and waits.
def with_numpy(x: np.ndarray) -> np.ndarray:
    return np.tanh(x) * x


def with_torch(x: torch.Tensor) -> torch.Tensor:
    return torch.tanh(x) * x

import numpy as np
import torch
import triton
import triton.language as tl


def with_numpy(x: np.ndarray) -> np.ndarray:
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def with_torch(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, dim=1)


@triton.jit
def one_row(x: tl.tensor, y: tl.tensor, columns: tl.constexpr, padded: tl.constexpr) -> None:
    places = tl.arange(0, padded)
    start = tl.program_id(0).to(tl.int64) * columns
    row = tl.load(x + start + places, mask=places < columns, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(y + start + places, powers / tl.sum(powers, axis=0), mask=places < columns)


def with_triton(rows: int, columns: int, x: torch.Tensor, y: torch.Tensor) -> None:
    one_row[(rows,)](x, y, columns, triton.next_power_of_2(columns))

"""The runner's buffers, and the types of their elements."""

import math
from dataclasses import dataclass, replace
from typing import Any

# Each type's name in NumPy, PyTorch, CuPy and JAX alike, and its bytes.
TYPES = {
    **{f"i{bits}": (f"int{bits}", bits // 8) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": (f"uint{bits}", bits // 8) for bits in (8, 16, 32, 64)},
    **{f"f{bits}": (f"float{bits}", bits // 8) for bits in (16, 32, 64)},
    **{f"c{bits}": (f"complex{bits}", bits // 8) for bits in (64, 128)},
    "bf16": ("bfloat16", 2),
    "bool": ("bool", 1),
}
TYPE_OF_DTYPE = {dtype: name for name, (dtype, _) in TYPES.items()}


@dataclass(frozen=True)
class Buffer:
    name: str
    type: str
    shape: tuple[int, ...]
    is_input: bool = False
    is_output: bool = False
    length: str | None = None  # the output that says how many of its rows count

    @property
    def dtype(self) -> str:
        return TYPES[self.type][0]

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def bytes(self) -> int:
        return self.count * TYPES[self.type][1]


def read_buffers(sent: list[dict[str, Any]]) -> list[Buffer]:
    return [replace(Buffer(**each), shape=tuple(each["shape"])) for each in sent]

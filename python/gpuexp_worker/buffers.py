"""The runner's buffers, and the types of their elements."""

import math
from dataclasses import dataclass, replace
from typing import Any

MAX_RANK = 6
# Each type's name in NumPy, PyTorch, CuPy and JAX alike, and its bytes.
TYPES = {
    **{f"i{bits}": (f"int{bits}", bits // 8) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": (f"uint{bits}", bits // 8) for bits in (8, 16, 32, 64)},
    **{f"f{bits}": (f"float{bits}", bits // 8) for bits in (16, 32, 64)},
    **{f"c{bits}": (f"complex{bits}", bits // 8) for bits in (64, 128)},
    "bf16": ("bfloat16", 2),
    "bool": ("bool", 1),
}
FLOAT_DIGITS = {"bf16": 8, "f16": 11, "f32": 24, "f64": 53, "c64": 24, "c128": 53}  # binary ones
TYPE_OF_DTYPE = {dtype: name for name, (dtype, _) in TYPES.items()}


@dataclass(frozen=True)
class Buffer:
    name: str
    type: str
    shape: tuple[int, ...]
    is_input: bool = False
    is_output: bool = False
    length: str | None = None  # the output that says how many of its rows count
    is_resident: bool = False
    any_order: bool = False
    pieces: int = 1  # the separate arrays that share it

    @property
    def dtype(self) -> str:
        return TYPES[self.type][0]

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def strides(self) -> tuple[int, ...]:
        """In bytes."""
        step = TYPES[self.type][1]
        return tuple(step * math.prod(self.shape[axis + 1 :]) for axis in range(len(self.shape)))

    @property
    def bytes(self) -> int:
        return self.count * TYPES[self.type][1]


def widest_input_digits(buffers: list[Buffer]) -> int:
    """Zero if none of the inputs is a float."""
    return max((FLOAT_DIGITS.get(each.type, 0) for each in buffers if each.is_input), default=0)


def type_of_python_float(buffers: list[Buffer]) -> str:
    """It has no width of its own, so it is judged as the widest input is."""
    return "f32" if 0 < widest_input_digits(buffers) <= FLOAT_DIGITS["f32"] else "f64"


def read_buffers(sent: list[dict[str, Any]]) -> list[Buffer]:
    return [replace(Buffer(**each), shape=tuple(each["shape"])) for each in sent]

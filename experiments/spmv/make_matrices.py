"""Writes spmv.yaml's matrices beside it, as numpy.save would write a SciPy CSR matrix's arrays.

Any arguments name the matrices that are wanted.
"""

import random
import struct
import sys
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path


def save(path: Path, dtype: str, elements: "array[int] | array[float]") -> None:
    header = f"{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({len(elements)},), }}"
    padded = header.ljust(117).encode() + b"\n"
    path.write_bytes(
        b"\x93NUMPY\1\0" + struct.pack("<H", len(padded)) + padded + elements.tobytes()
    )


def write_matrix(name: str, rows: Iterable[list[int]]) -> None:
    folder = Path(__file__).parent / "data" / name
    folder.mkdir(parents=True, exist_ok=True)
    starts, columns = array("i", [0]), array("i")
    for row in rows:
        columns.extend(row)
        starts.append(len(columns))
    save(folder / "starts.npy", "<i4", starts)
    save(folder / "columns.npy", "<i4", columns)
    save(folder / "values.npy", "<f8", array("d", (random.random() for _ in columns)))


def mesh(side: int) -> Iterator[list[int]]:
    """Each cell of a square is linked to itself and its four neighbours."""
    for cell in range(side * side):
        x = cell % side
        near = (
            cell - side,
            cell - 1 if x else -1,
            cell,
            cell + 1 if x + 1 < side else -1,
            cell + side,
        )
        yield [other for other in near if 0 <= other < side * side]


def scattered(rows: int, each: int) -> Iterator[list[int]]:
    for _ in range(rows):
        yield sorted(random.sample(range(rows), each))


MATRICES = {"mesh-10k": mesh(100), "mesh-1M": mesh(1000), "scattered-100k": scattered(100_000, 50)}
wanted = sys.argv[1:] or list(MATRICES)
if not set(wanted) <= set(MATRICES):
    sys.exit(f"the matrices are {', '.join(MATRICES)}")
random.seed(1)
for matrix in wanted:
    write_matrix(matrix, MATRICES[matrix])

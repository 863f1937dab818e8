"""Splitting any inputs into the runner's buffers, and a small pickle that puts them together.

An array keeps its strides, and arrays that overlap share a buffer. Beyond a few dozen, those of one
type share one too. unpacking.py does the reverse.
"""

import ctypes
import hashlib
import importlib
import io
import pickle
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, NamedTuple

from gpuexp_worker import nests, sparse, tables
from gpuexp_worker.arrays import Kind, is_masked, kind_of
from gpuexp_worker.buffers import MAX_RANK, TYPES, Buffer
from gpuexp_worker.failures import Mistake
from gpuexp_worker.layout import SKELETON

MOST_APART = 28  # input buffers, of the runner's 64
LONGEST_SCALAR = 1024  # bytes, pickled
LARGE_BYTES = 4096  # from which an array in a shared buffer is aligned as a lone one is


class Place(NamedTuple):
    """Where an array lies. All is in bytes."""

    buffer: str
    start: int  # of its lowest element
    span: int
    first: int  # from there to the element whose indices are zero
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    type: str | None  # None for one that only NumPy has, such as a date
    package: str


@dataclass
class Found:
    """An array among the inputs, on the host."""

    path: str
    name: str  # of the input that has it
    array: Any
    address: int  # of its lowest element
    place: Place
    is_plain: bool  # it is in C order, and reached through nests alone


@dataclass
class Packed:
    buffers: list[Buffer] = field(default_factory=list)
    scalars: dict[str, str] = field(default_factory=dict)  # pickled
    names: list[str] = field(default_factory=list)
    digest: str = ""
    found: list[Found] = field(default_factory=list)
    skeleton: bytes = b""
    lone: set[str] = field(default_factory=set)  # the buffers that are one plain array each

    def write(self, buffer: Buffer, address: int) -> None:
        """Into zeroed memory."""
        if buffer.name == SKELETON:
            ctypes.memmove(address, self.skeleton, len(self.skeleton))
        for each in self.found:
            if each.place.buffer == buffer.name:
                ctypes.memmove(address + each.place.start, each.address, each.place.span)

    def fits(self, buffers: list[Buffer]) -> bool:
        ours = [(each.name, each.type, each.shape) for each in self.buffers]
        theirs = [(each.name, each.type, each.shape) for each in buffers]
        if self.skeleton and buffers and buffers[-1].name == SKELETON:
            return ours[:-1] == theirs[:-1] and len(self.skeleton) <= buffers[-1].bytes
        return ours == theirs


def array_at(*description: object) -> Any:
    """Stands in a pickle for the method of unpacking.Unpacker, as the next does."""


def matrix_of(*description: object) -> Any: ...


def masked(cls: Any, data: Any, mask: Any, fill_value: Any, hard_mask: bool) -> Any:
    return cls(data, mask, fill_value=fill_value, hard_mask=hard_mask)


def is_array(value: Any) -> bool:
    """Of a class that its elements, its strides and a flag or two describe."""
    if not (kind := kind_of(value)) or sparse.package_of(value):
        return False
    if kind.package == "numpy":
        return type(value) is kind.module.ndarray and not value.dtype.hasobject
    if kind.package == "torch" and (
        type(value) not in (kind.module.Tensor, kind.module.nn.Parameter) or value.is_nested
    ):
        return False
    return kind.type(value) is not None


def moves_by_itself(part: Any) -> bool:
    if is_array(part):
        return bool((kind := kind_of(part)) and kind.type(part))
    return sparse.parts_of(part) is not None


def reduce_code(code: Any) -> Any:
    """For pickle. A class or function from a script has no module to be found in."""
    found = sys.modules.get(code.__module__)
    for name in code.__qualname__.split("."):
        found = getattr(found, name, None)
    if found is code or code.__module__ == "builtins":
        return NotImplemented
    return pickle.loads, (importlib.import_module("cloudpickle").dumps(code),)


def pack_scalar(value: object) -> str | None:
    """None for anything more than a number, a short text or a short tuple of such."""
    if not nests.are_scalars(value if isinstance(value, tuple) else [value]):
        return None
    pickler = pickle.Pickler(content := io.BytesIO(), 4)
    pickler.fast = True  # so that equal values are written alike
    try:
        pickler.dump(value)
    except (pickle.PicklingError, AttributeError):  # of a class that a script has defined
        return None
    return content.getvalue().hex() if content.tell() <= LONGEST_SCALAR else None


def paths_in(path: str, value: Any, paths: dict[int, str], seen: set[int]) -> None:
    """Those of a nest's parts, by their ids."""
    if (inner := nests.children(value)) is None:
        paths.setdefault(id(value), path)
    elif id(value) not in seen and not nests.are_scalars(inner):
        seen.add(id(value))
        named = nests.members(value)
        steps = (f".{key}" for key in named) if named else (f"[{i}]" for i in range(len(inner)))
        for step, each in zip(steps, inner, strict=True):
            paths_in(path + step, each, paths, seen)


class Skeleton(pickle.Pickler):
    """One pickle for several inputs keeps what they share shared."""

    def __init__(self, found: list[Found], numbers: dict[int, tuple[int, object]]) -> None:
        self.content = io.BytesIO()
        super().__init__(self.content, 5)
        self.found, self.numbers = found, numbers
        self.name = ""
        self.paths: dict[int, str] = {}  # of the parts that take each variant's kind of arrays

    def add(self, name: str, value: object) -> None:
        self.name = name
        paths_in(name, value, self.paths, set())
        self.dump(value)

    def find(self, value: Any, kind: Kind) -> Found:
        array = kind.resolved(kind.to_host(value))
        on_host = kind_of(array)
        assert on_host
        shape, strides, itemsize = tuple(array.shape), on_host.strides(array), array.itemsize
        reaches = [(extent - 1) * stride for extent, stride in zip(shape, strides, strict=True)]
        first = 0 if 0 in shape else -sum(each for each in reaches if each < 0)
        span = 0 if 0 in shape else sum(map(abs, reaches)) + itemsize
        element = None if any(each % itemsize for each in strides) else on_host.type(array)
        package = "numpy" if kind.package == "cupy" else kind.package
        path = self.paths.get(id(value))
        return Found(
            path or f"{self.name}#{len(self.found)}",
            self.name,
            array,
            on_host.address(array) - first,
            Place("", 0, span, first, shape, strides, element, package),
            bool(path and element) and on_host.is_in_order(array) and 0 < len(shape) <= MAX_RANK,
        )

    def reduce_array(self, value: Any) -> Any:
        kind = kind_of(value)
        assert kind
        if id(value) not in self.numbers:
            self.numbers[id(value)] = len(self.found), value
            self.found.append(self.find(value, kind))
        number = self.numbers[id(value)][0]
        marks: dict[str, object] = {}
        if not self.found[number].place.type:
            marks["dtype"] = value.dtype
        if kind.package == "torch" and isinstance(value, kind.module.nn.Parameter):
            marks["is_parameter"] = True
        if kind.package == "torch" and value.requires_grad:
            marks |= {"requires_grad": True, "grad": value.grad if value.is_leaf else None}
        self.found[number].is_plain &= not marks
        return array_at, (number, id(value) in self.paths, marks)

    def reduce_matrix(self, matrix: Any, parts: sparse.Parts) -> Any:
        """SciPy's own state keeps the types of its indices, which its constructors would change."""
        for label, array in zip(("data", "indices", "places"), parts.arrays, strict=True):
            self.paths.setdefault(id(array), f"{self.paths[id(matrix)]}#{label}")
        state = vars(matrix) if sparse.package_of(matrix) == "numpy" else None
        own = (type(matrix), state) if state else None
        return matrix_of, (parts, own, getattr(matrix, "requires_grad", False))

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, type | FunctionType):
            return reduce_code(obj)
        if is_array(obj):
            return self.reduce_array(obj)
        if id(obj) in self.paths and (parts := sparse.parts_of(obj)):
            return self.reduce_matrix(obj, parts)
        if is_masked(obj) and obj.ndim:
            return masked, (type(obj), obj.data, obj.mask, obj.fill_value, obj.hardmask)
        return tables.reduce_polars(obj) if tables.package_of(obj) == "polars" else NotImplemented


def overlapping(found: list[Found]) -> list[list[Found]]:
    """In groups, each from its lowest address, and in the order in which they were found."""
    groups: list[list[Found]] = []
    end = 0
    for each in sorted(found, key=lambda each: each.address):
        if each.address < end and each.place.span:
            groups[-1].append(each)
        else:
            groups.insert(len(groups) if each.place.span else 0, [each])
        end = max(end, each.address + each.place.span)
    order = {id(each): number for number, each in enumerate(found)}
    return sorted(groups, key=lambda group: min(order[id(each)] for each in group))


def lay_out(packed: Packed, stays: set[str]) -> None:
    """`stays` has the inputs that are never uploaded on the clock."""
    groups = overlapping(packed.found)
    counts = Counter(group[0].name for group in groups)
    pooled: set[str] = set()
    for name, _ in counts.most_common():
        if sum(2 if each in pooled else count for each, count in counts.items()) > MOST_APART:
            pooled.add(name)
    buffers: dict[str, Buffer] = {}
    ends: dict[str, int] = {}
    for group in groups:
        lowest, types = group[0], {each.place.type for each in group}
        element = (types.pop() if len(types) == 1 else None) or "u8"
        span = max(each.address + each.place.span for each in group) - lowest.address
        is_pooled = lowest.name in pooled and counts[lowest.name] > 1
        name = f"{lowest.name}#{element}" if is_pooled else lowest.path
        start = ends.get(name, 0)
        start += -start % (256 if span >= LARGE_BYTES else 64)
        ends[name] = start + span
        shape: tuple[int, ...] = (-(-ends[name] // TYPES[element][1]),)
        if lowest.is_plain and len(group) == 1 and not is_pooled:
            shape = lowest.place.shape
            packed.lone |= set() if "#" in name else {name}
        is_resident = all(each.name in stays for each in group)
        pieces = 1 + (buffers[name].pieces if name in buffers else 0)
        buffers[name] = Buffer(name, element, shape, True, is_resident=is_resident, pieces=pieces)
        for each in group:
            offset = start + each.address - lowest.address
            each.place = each.place._replace(buffer=name, start=offset)
    packed.buffers = list(buffers.values())


def pack(maker: str, inputs: Mapping[str, object], resident: list[str]) -> Packed:
    packed = Packed(names=list(inputs))
    packed.scalars = {name: text for name, each in inputs.items() if (text := pack_scalar(each))}
    objects = {name: each for name, each in inputs.items() if name not in packed.scalars}
    moving = [name for name in objects if all(map(moves_by_itself, nests.parts(objects[name])))]
    groups = moving, [name for name in objects if name not in moving]
    numbers: dict[int, tuple[int, object]] = {}
    pickles = []
    for names in groups:
        skeleton = Skeleton(packed.found, numbers)
        for name in names:
            try:
                skeleton.add(name, objects[name])
            except Exception as error:
                raise Mistake(
                    f"{maker} gave a {type(objects[name]).__name__} for {name}, which cannot be "
                    f"sent to another process ({error}); make it in a variant's setup"
                ) from None
        pickles.append(skeleton.content.getvalue())
    on_host = {each.name for each in packed.found if each.place.package == "numpy"}
    lay_out(packed, {*resident, *(on_host & set(groups[1]))})
    places = [tuple(each.place) for each in packed.found]
    packed.digest = hashlib.blake2b(repr(places).encode(), digest_size=8).hexdigest()
    if packed.lone != set(objects) or len(places) != len(objects):
        head = pickle.dumps((places, groups, list(map(len, pickles))), 5)
        packed.skeleton = b"".join([len(head).to_bytes(8, "little"), head, *pickles])
        room = len(packed.skeleton) * 9 // 8 + 256  # for other seeds' texts and numbers; a guess
        packed.buffers.append(Buffer(SKELETON, "u8", (room,), is_input=True, is_resident=True))
    return packed

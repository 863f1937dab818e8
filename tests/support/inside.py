"""Specs of the variants in workloads/inside.c."""

from support.own import DEFAULT_METHOD, gpu_variant, spec
from support.program import SOURCE

INSIDE = str(SOURCE / "tests/workloads/inside.c")


def inside(name, **keys):
    return gpu_variant(name, INSIDE, **keys)


def inside_spec(*gpu, **keys):
    variants = [inside(each) if isinstance(each, str) else each for each in gpu]
    return spec(inside("on_cpu"), gpu=variants, **DEFAULT_METHOD | {"advice": False} | keys)

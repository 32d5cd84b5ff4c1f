"""Runs one workload on an OpenCL device and checks it against its NumPy reference."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyopencl as cl


@dataclass
class Local:
    """A local-memory argument of this many bytes."""

    size: int


@dataclass
class Image:
    """An RGBA float image argument, as a height x width x 4 array."""

    pixels: np.ndarray


@dataclass
class Launch:
    """One launch. The first argument is the output, and must end up equal to `expected`."""

    global_size: tuple[int, ...]
    local_size: tuple[int, ...]
    args: list[Any]
    expected: np.ndarray
    tolerance: float = 0.0  # relative to the largest expected magnitude
    needs: tuple[str, ...] = ()  # device extensions, or "images"


Workload = Callable[[np.random.Generator], Launch]
WORKLOADS: dict[str, Workload] = {}


def workload(function: Workload) -> Workload:
    WORKLOADS[function.__name__] = function
    return function


def floats(rng: np.random.Generator, *shape: int) -> np.ndarray:
    return rng.uniform(-1, 1, shape).astype(np.float32)


def words(rng: np.random.Generator, *shape: int) -> np.ndarray:
    return rng.integers(0, 2**32, shape, dtype=np.uint32)


def missing_features(device: cl.Device, launch: Launch) -> list[str]:
    offered = set(device.extensions.split()) | ({"images"} if device.image_support else set())
    return [need for need in launch.needs if need not in offered]


def _to_device(context: cl.Context, arg: Any) -> Any:
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    if isinstance(arg, Local):
        return cl.LocalMemory(arg.size)
    if isinstance(arg, Image):
        rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
        return cl.Image(context, flags, rgba, shape=arg.pixels.shape[1::-1], hostbuf=arg.pixels)
    if isinstance(arg, np.ndarray):
        return cl.Buffer(context, flags, hostbuf=np.ascontiguousarray(arg))
    return arg


def execute(context: cl.Context, kernel: cl.Kernel, launch: Launch) -> int:
    """Returns the launch's profiled nanoseconds. Raises ValueError if its result is wrong."""
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    args = [_to_device(context, arg) for arg in launch.args]
    event = kernel(queue, launch.global_size, launch.local_size, *args)
    output = launch.args[0]
    if isinstance(output, Image):
        got = np.empty_like(output.pixels)
        cl.enqueue_copy(queue, got, args[0], origin=(0, 0), region=got.shape[1::-1])
    else:
        got = np.empty_like(output)
        cl.enqueue_copy(queue, got, args[0])
    got, want = got.ravel(), launch.expected.ravel()
    if launch.tolerance:
        right = np.abs(got - want) <= launch.tolerance * np.abs(want).max()
    else:
        right = got == want
    if not right.all():
        at = int(np.argmin(right))
        raise ValueError(
            f"{(~right).sum()} of {right.size} wrong; [{at}] is {got[at]}, not {want[at]}"
        )
    return int(event.profile.end - event.profile.start)

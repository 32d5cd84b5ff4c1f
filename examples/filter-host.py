#!/usr/bin/python3
"""Launches the zebin of filter.hlsl from OpenCL, and checks the result."""

import argparse
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

GROUP_SIZE = 64  # the shader's numthreads


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary.read_bytes()
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, context.devices, [binary]).build(), "main")

    values = np.arange(1000, dtype=np.float32) % 97
    arrays = {
        "Settings": np.array([90, 0.5], np.float32),
        "Values": values,
        "Kept": np.zeros_like(values),
        "Kept.counter": np.zeros(1, np.uint32),
    }
    # Each resource that the shader uses is an argument with the resource's name.
    buffers = {}
    for index in range(kernel.num_args):
        name = kernel.get_arg_info(index, cl.kernel_arg_info.NAME)
        buffers[name] = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=arrays[name])
        kernel.set_arg(index, buffers[name])

    groups = -(-len(values) // GROUP_SIZE)
    cl.enqueue_nd_range_kernel(queue, kernel, (groups * GROUP_SIZE,), (GROUP_SIZE,))
    for name in ("Kept", "Kept.counter"):
        cl.enqueue_copy(queue, arrays[name], buffers[name])

    kept = arrays["Kept"][:arrays["Kept.counter"][0]]
    right = np.array_equal(np.sort(kept), np.sort(values[values > 90] * 0.5))
    print(f"kept {len(kept)} of {len(values)} values: {'right' if right else 'WRONG'}")
    return int(not right)


if __name__ == "__main__":
    sys.exit(main())

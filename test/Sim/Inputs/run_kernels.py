"""Launches each kernel of an OpenCL C file, in the order of the source.

A kernel gets 65536 zeroed ints, and any further argument is an image of 64 x 64 zeroed ints. It
runs in groups of 64 items: 8 of them, unless its line ends in `// N items`. If the launch ends, the
first int is printed. A second argument names a binary to run in place of the source.
"""

import os
import re
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
# pyopencl repeats a launch that fails, and the second may find a lock still held.
os.environ["GEN_SIM_LIMIT"] = "1000000"
source = Path(sys.argv[1]).read_text()
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
if len(sys.argv) > 2:
    program = cl.Program(context, context.devices, [Path(sys.argv[2]).read_bytes()])
else:
    program = cl.Program(context, source)
program.build("-cl-std=CL3.0 -g")

for name, items in re.findall(r"^kernel void (\w+).*?(?:// (\d+) items)?$", source, flags=re.M):
    kernel = cl.Kernel(program, name)
    data = np.zeros(65536, np.int32)
    arguments = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)]
    if kernel.num_args > 1:
        texel = cl.ImageFormat(cl.channel_order.R, cl.channel_type.SIGNED_INT32)
        arguments.append(
            cl.Image(context, cl.mem_flags.COPY_HOST_PTR, texel, (64, 64), hostbuf=data)
        )
    try:
        kernel(queue, (int(items or 512),), (64,), *arguments)
        cl.enqueue_copy(queue, data, arguments[0])
    except cl.Error:
        continue  # The platform has printed the fault.
    print(f"{name}: {data[0]}", flush=True)

"""Builds the inputs on the first OpenCL platform, launches the kernel k, and saves the binary.

An input is OpenCL C, SPIR-V (.spv, which may end in :ID=VALUE), a binary (.zebin), or a library of
inputs joined by +. Several are linked. The kernel takes one buffer.
"""

import argparse
import ctypes
import os
import warnings
from pathlib import Path

import pyopencl as cl

warnings.simplefilter("ignore")
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("inputs", nargs="+")
parser.add_argument("-o", dest="output", type=Path)
parser.add_argument("--options", default="")
args = parser.parse_args()
context = cl.Context(cl.get_platforms()[0].get_devices())
opencl = ctypes.CDLL("libOpenCL.so.1")


def create(text):
    name, _, constant = text.partition(":")
    data = Path(name).read_bytes()
    if name.endswith(".zebin"):
        return cl._cl._Program(context, context.devices, [data])
    if name.endswith(".cl"):
        return cl._cl._Program(context, data.decode())
    program = cl._cl._create_program_with_il(context, data)
    if constant:
        number, value = map(int, constant.split("="))
        bits = value.to_bytes(4, "little")
        assert not opencl.clSetProgramSpecializationConstant(
            ctypes.c_void_p(program.int_ptr), number, ctypes.c_size_t(4), bits)
    return program


def link(inputs, options):
    objects = []
    for text in inputs:
        if "+" in text:
            objects.append(link(text.split("+"), b"-create-library"))
        else:
            objects.append(create(text))
            objects[-1].compile(args.options.encode(), None, [])
    return cl._cl._Program.link(context, objects, options, None)


if len(args.inputs) > 1:
    program = link(args.inputs, b"")
else:
    program = create(args.inputs[0])
    program._build(args.options.encode())
queue, kernel = cl.CommandQueue(context), cl.Kernel(program, "k")
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4096)
kernel.set_arg(0, buffer)
event = cl.enqueue_nd_range_kernel(queue, kernel, (64,), (32,))
queue.flush()
if args.output:
    args.output.write_bytes(program.get_info(cl.program_info.BINARIES)[0])
print("launched", flush=True)
# Releasing the queue would wait for work that never runs.
os._exit(0)

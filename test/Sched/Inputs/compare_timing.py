"""Compares the remarks of gen-timing with the simulator's trace, for each kernel of a source."""

import os
import re
import subprocess
import sys
from pathlib import Path

COST = r"\S+ busy \d+, latency \d+"


def launch(binary, width):
    import numpy as np
    import pyopencl as cl
    context = cl.create_some_context(False)
    queue = cl.CommandQueue(context)
    program = cl.Program(context, context.devices, [Path(binary).read_bytes()]).build()
    for kernel in program.all_kernels():
        name = kernel.function_name
        if name == "images":
            rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
            arguments = [cl.Image(context, cl.mem_flags.READ_WRITE, rgba, (32, 1)) for _ in "ab"]
        else:
            arguments = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.ones(512))]
        lanes = (16 if name == "matrices" else int(width),)
        print(f"kernel {name}", file=sys.stderr, flush=True)
        kernel(queue, lanes, lanes, *arguments).wait()


def compare(source, binary, device, width):
    command = ["gen-clang", "-target", f"spir64-intel-{device}", "-cl-std=CL3.0", "-O2", "-w",
               "-mllvm", f"-gen-simd-width={width}", "-Rpass-analysis=gen-(timing|resources)",
               "-c", source, "-o", binary]
    remarks = subprocess.run(command, check=True, stderr=subprocess.PIPE, text=True).stderr
    parts = re.split(r"(\w+): SIMD\d+, ", remarks)
    expected = {name: re.findall(COST, text) for text, name in zip(parts[::2], parts[1::2])}

    trace = subprocess.run([sys.executable, __file__, "--launch", binary, str(width)], check=True,
                           env=os.environ | {"GEN_SIM_TRACE": "1", "GEN_SIM_DEVICE": device},
                           stderr=subprocess.PIPE, text=True).stderr
    parts = re.split(r"^kernel (\w+)\n", trace, flags=re.M)[1:]
    assert sorted(parts[::2]) == sorted(expected)
    for name, text in zip(parts[::2], parts[1::2]):
        executed = re.findall(rf"0x\w+: (.*)\n(?:    \w.*:.*\n)*    ({COST})", text)
        assert 5 < len(executed) <= len(expected[name])
        # A thread may start after the first part of the prologue.
        for (instruction, simulated), scheduled in zip(executed[::-1], expected[name][::-1]):
            if simulated != scheduled:
                yield f"{device}, {name}: {instruction}: {simulated}, but scheduled {scheduled}"


if sys.argv[1] == "--launch":
    launch(*sys.argv[2:])
else:
    sys.exit("\n".join(difference for device in ("bmg", "ptl", "pvc") for width in (16, 32)
                       for difference in compare(*sys.argv[1:], device, width)) or 0)

"""Assembles the cases of a test, runs each in the simulator, and prints one line about it.

A case begins with `//--- NAME [KEY=VALUE...]`. The keys are `device`, `threads` (of one group),
`groups`, `dwords`, `image` (1 binds a texel that holds 7, and a sampler), and those of a kernel's
execution_env. A line `N x INSTRUCTION` stands for N copies.

A case runs at SIMD16 and finds
  r1.0:uq  the address of a buffer of `dwords` (16384) dwords, each holding its own index,
  r2:ud    the number of each lane,
  r4:uq    the address of each lane's dword in the buffer,
  r10:ud   zero. What the case leaves here is printed, in hexadecimal.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyopencl as cl

PROLOGUE = """
//.buffer 0
(W) mov (8|M0) r3.0<1>:uw 0x76543210:v
(W) add (8|M0) r3.8<1>:uw r3.0<1;1,0>:uw 8:uw {I@1}
(W) mov (16|M0) r2.0<1>:ud r3.0<1;1,0>:uw {I@1}
(W) shl (16|M0) r4.0<2>:ud r2.0<1;1,0>:ud 2:uw {I@1}
(W) add (16|M0) r4.0<1>:uq r4.0<2;1,0>:ud r1.0<0;1,0>:uq {I@1}
(W) mov (16|M0) r10.0<1>:ud 0:uw
(W) mov (16|M0) r127.0<1>:ud r0.0<1;1,0>:ud
sync.nop null {A@1}
"""
IMAGE = """
//.arg arg_type=arg_bypointer offset=0 size=0 arg_index=1 addrmode=stateful addrspace=image \
access_type=readonly image_type=image_2d
//.binding bti_value=0 arg_index=1
//.sampler sampler_index=0 addrmode=repeat filtermode=nearest normalized=true
"""
EPILOGUE = """
sync.allwr null {A@1}
(W) send.ugm (16|M0) null r4 r10:1 0x0 0x04000584 {$15}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT}
nop
"""
LAUNCH_DEFAULTS = {"device": "bmg", "threads": "1", "groups": "1", "dwords": "16384", "image": "0"}


def read_cases(test):
    parts = re.split(r"^//--- (\w+)(.*)\n", test.read_text(), flags=re.M)[1:]
    for name, settings, body in zip(parts[::3], parts[1::3], parts[2::3]):
        body = re.sub(r"^(\d+) x (.*)", lambda m: f"{m[2]}\n" * int(m[1]), body, flags=re.M)
        yield name, LAUNCH_DEFAULTS | dict(word.split("=") for word in settings.split()), body


def assemble(device, cases, folder):
    text = f"//.device {device}\n"
    for name, settings, body in cases:
        env = " ".join(f"{k}={v}" for k, v in settings.items() if k not in LAUNCH_DEFAULTS)
        text += f"//.kernel {name}\n//.env inline_data_payload_size=32 {env}"
        text += PROLOGUE + IMAGE * int(settings["image"]) + body + EPILOGUE
    (folder / "cases.s").write_text(text)
    subprocess.run(["gen-mc", folder / "cases.s", "-o", folder / "cases.zebin"], check=True)
    return (folder / "cases.zebin").read_bytes()


def run_on_device(device, cases, folder):
    os.environ.update(GEN_SIM_DEVICE=device, GEN_SIM_STATS=str(folder / "stats"))
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    program = cl.Program(context, context.devices, [assemble(device, cases, folder)]).build()
    for name, settings, _ in cases:
        data = np.arange(int(settings["dwords"]), dtype=np.uint32)
        buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
        items = 16 * int(settings["threads"])
        arguments = [buffer]
        if int(settings["image"]):
            arguments.append(cl.image_from_array(context, np.full((1, 1), 7, np.int32)))
        total = items * int(settings["groups"])
        try:
            cl.Kernel(program, name)(queue, (total,), (items,), *arguments)
            cl.enqueue_copy(queue, data, buffer)
        except cl.Error:
            continue  # The platform has printed the fault.
        stats = json.loads((folder / "stats").read_text().splitlines()[-1])
        values = " ".join(f"{value:x}" for value in data[:16])
        print(f"{name}: {values}; {stats['cycles']} cycles, {stats['instructions']} instructions",
              flush=True)


def main():
    cases = list(read_cases(Path(sys.argv[1])))
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
    with tempfile.TemporaryDirectory() as folder:
        # The platform chooses its device once in each process.
        for device in dict.fromkeys(settings["device"] for _, settings, _ in cases):
            if os.fork() == 0:
                run_on_device(device, [c for c in cases if c[1]["device"] == device], Path(folder))
                os._exit(0)
            if os.wait()[1]:
                sys.exit(f"the cases for {device} did not run")


if __name__ == "__main__":
    main()

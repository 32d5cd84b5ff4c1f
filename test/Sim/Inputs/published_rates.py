"""Prints the rates of micro-kernels, and fails if one is not what was measured on an Arc B580.

A rate is taken from the cycles that more steps add. The arguments are run_cases.py and a file
for the cases.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

CORES, GHZ, THREADS, STEPS = 20, 2.85, 64, 60
LOCAL_ADDRESSES = """
shl (16|M0) r8.0<1>:d r2.0<1;1,0>:d {shift}:w
add (16|M0) r9.0<1>:d r8.0<1;1,0>:d {half}:w {{I@1}}
sync.nop null {{I@1}}
"""
# Each thread has 4 KiB of the buffer to itself.
OWN_PART = """
(W) and (1|M0) r8.0<1>:ud r0.2<0;1,0>:ud 255:uw
(W) shl (1|M0) r7.0<1>:ud r8.0<0;1,0>:ud 12:uw {I@1}
add (16|M0) r8.0<1>:uq r4.0<1;1,0>:uq r7.0<0;1,0>:ud {I@1}
sync.nop null {I@1}
"""
NEXT_LINE = """
add (16|M0) r8.0<1>:uq r8.0<1;1,0>:uq 64:uw {$1.dst}
send.ugm (16|M0) r20 r8 null:0 0x0 0x04100580 {I@1,$1}
"""
NEXT_BLOCK = """
(W) add (1|M0) r8.0<1>:uq r8.0<0;1,0>:uq 256:uw {$1.dst}
(W) send.ugm (1|M0) r20 r8 null:0 0x0 0x0240F580 {I@1,$1}
"""
failures = 0


def cycles_per_step(step, setup="", threads=THREADS, steps=STEPS, dram=False):
    """The cycles that one step of all the threads takes."""
    cases = [f"//--- steps_{count} threads={threads} slm_size=1024 dwords=65536\n{setup}\n"
             + f"{step}\n" * count + "sync.allwr null\n" for count in (steps // 3, steps)]
    Path(sys.argv[2]).write_text("".join(cases))
    output = subprocess.run([sys.executable, *sys.argv[1:]], check=True, text=True,
                            env=os.environ | {"GEN_SIM_DRAM": str(int(dram))},
                            stdout=subprocess.PIPE).stdout
    cycles = re.findall(r"(\d+) cycles", output)
    assert len(cycles) == 2, output
    return (int(cycles[1]) - int(cycles[0])) / (steps - steps // 3)


def giga_rate(work, step, setup="", **options):
    """Of the whole GPU, if a step is this many operations or bytes."""
    return work * THREADS / cycles_per_step(step, setup, **options) * CORES * GHZ


def expect(name, modelled, low, high=None):
    """A single figure is matched within a tenth, and a range must hold the modelled one."""
    global failures
    low, high = (low, high) if high else (0.9 * low, 1.1 * low)
    failures += not low <= modelled <= high
    print(f"{name}: {modelled:.2f}, expected from {low:.2f} to {high:.2f}")


def mad(lanes, kind):
    return (f"(W) mad ({lanes}|M0) r20.0<1>:{kind} r30.0<1;0>:{kind} r33.0<1;0>:{kind} "
            f"r36.0<1>:{kind}")


def add(lanes, kind):
    return f"(W) add ({lanes}|M0) r20.0<1>:{kind} r30.0<1;1,0>:{kind} r33.0<1;1,0>:{kind}"


def dpas(result, factor):
    return f"dpas.8x8 (16|M0) r20:{result} r30:{result} r40:{factor} r50.0:{factor} {{$1}}"


expect("f, GFLOP/s", giga_rate(2 * 32, mad(32, "f")), 14400)
expect("hf, GFLOP/s", giga_rate(2 * 32, mad(32, "hf")), 26900)
expect("df, GFLOP/s", giga_rate(2 * 16, mad(16, "df")), 900)
expect("dpas of hf, Gop/s", giga_rate(2 * 8 * 16 * 16, dpas("f", "hf")), 116000)
expect("dpas of bytes, Gop/s", giga_rate(2 * 8 * 16 * 32, dpas("d", "b")), 231000)

dwords = giga_rate(32, add(32, "d"))
expect("sums of words / dwords", giga_rate(32, add(32, "w")) / dwords, 2)
expect("sums of qwords / dwords", giga_rate(16, add(16, "q")) / dwords, 0.5)
product = ("mul (16|M0) acc0.0<1>:d r30.0<1;1,0>:d r33.0<2;1,0>:uw\n"
           "macl (16|M0) r20.0<1>:d r30.0<1;1,0>:d r33.0<1;1,0>:d")
expect("products / sums of dwords", giga_rate(16, product) / dwords, 0.5)

expect("SLM reads, GB/s", giga_rate(128, "(W) send.slm (32|M0) r20 r8 null:0 0x0 0x04200500 {$1}",
                                    LOCAL_ADDRESSES.format(shift=2, half=64)), 7259)
expect("SLM reads of 16 bits, GB/s",
       giga_rate(64, "(W) send.slm (32|M0) r20 r8 null:0 0x0 0x04200B00 {$1}",
                 LOCAL_ADDRESSES.format(shift=1, half=32)), 3450)
expect("L1 reads, GB/s", giga_rate(256, "(W) send.ugm (1|M0) r20 r1 null:0 0x0 0x0240F580 {$1}"),
       6020, 8795)
expect("DRAM reads, GB/s", giga_rate(256, NEXT_BLOCK, OWN_PART, dram=True, steps=15), 465)

# A step of NEXT_LINE also waits for its sum.
sums = cycles_per_step("add (16|M0) r8.0<1>:uq r8.0<1;1,0>:uq 64:uw {I@1}", threads=1)
expect("L2 latency, ns", (cycles_per_step(NEXT_LINE, OWN_PART, 1) - sums) / GHZ, 80, 99)
expect("DRAM latency, ns", (cycles_per_step(NEXT_LINE, OWN_PART, 1, dram=True) - sums) / GHZ,
       261, 298)
expect("L1 latency of 16 lanes less that of one, cycles",
       cycles_per_step("send.ugm (16|M0) r20 r4 null:0 0x0 0x04100580 {$1}", threads=1)
       - cycles_per_step("(W) send.ugm (1|M0) r20 r1 null:0 0x0 0x02108580 {$1}", threads=1), 15)
sys.exit(failures)

"""Random OpenCL kernels whose accesses invite sharing, merging and combining.

Each takes `out`, two inputs `low` and `high`, a buffer `state` that it updates, and a zero that
the compiler does not know. The simulator maps `high` 16 GiB above `low`, so the two stand in for
the ends of one huge array of int, and a 32-bit index can wrap from one to the other.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from campaign import Results, UnoptimisedReference
from device import Device

ITEMS = 64
WORDS = 1 << 15
# The inputs end within a dword.
INPUT_BYTES = 4 * WORDS - 1
CONTENTS = np.random.default_rng(0).integers(0, 1 << 32, (3, WORDS), np.uint32)
SCALARS = {"uchar": 1, "ushort": 2, "uint": 4, "float": 4, "ulong": 8}


def signed_indices(rng: random.Random) -> str:
    """Rows at an end of the range of int, where the index of an unused row would overflow."""
    pitch, side = rng.choice([7, 64, 96, 100]), rng.choice([-1, 1])
    width = rng.choice([str(pitch), f"({pitch} + zero)"])
    edge = side * ((2**31 - 1 - 80) // pitch)
    # Only rows on the inner side of the edge exist.
    shift = rng.randint(0, 3)
    text = f"""global const int *p = low + {WORDS // 2} + (1L << 31);
  int x = id % 8 + zero, y = {edge + side * shift} + zero - {side} * (id / 32);
"""

    def load(row: str, column: str) -> str:
        forms = [f"(y - {side} * ({row})) * {width} + x + {column}",
                 f"{column} + x + {width} * (y - {side} * ({row}))",
                 f"(y - {side} * ({row})) * {width} + (x + {column})"]
        return f"sum = sum * 3 + p[{rng.choice(forms)}];"

    for _ in range(rng.randint(1, 4)):
        guard = rng.choice(["", "", f"if (id & {rng.choice([1, 2, 4])}) ", "if (zero) "])
        count = rng.choice(["3", "5", "4 + zero"])
        columns = rng.choice(["2", "3 + zero", "r", f"r - {shift}"])
        text += "  " + guard + rng.choice([
            load(str(shift + rng.randint(0, 4)), str(rng.randint(0, 9))),
            f"for (int r = {shift}; r < {shift} + {count}; r++) {load('r', '1')}",
            f"for (int r = 0; r < {count}; r++) if (r >= {shift} + zero) {load('r', '0')}",
            f"for (int r = {shift}; r < 6; r++) for (int c = 0; c < {columns}; c++) "
            + load("r", "c"),
            f"for (int r = 0; r < 6; r++) for (int c = {shift}; c <= r; c++) {load('r', 'c')}",
        ]) + "\n"
    return text


def wrapping_indices(rng: random.Random) -> str:
    """Runs that cross 2^32, or 2^31 as int, in some lanes."""
    signed = rng.random() < 0.3
    cast, middle = ("(int)", f"{WORDS // 2} + (1L << 31)") if signed else ("", WORDS // 2)
    start = (signed << 31) + rng.choice([-400, -100, -9, -3, -2, -1, 0])
    stride = rng.choice([0, 1, 3, 5])
    text = f"""global int *p = (global int *)low + {middle};
  uint i = {start % 2**32}u + zero + {stride} * id, own = 9 * id + zero;
"""
    for _ in range(rng.randint(1, 4)):
        first = rng.choice(["i", "i", "(i + sum % 4)", "(i + 7 * zero + 2)"])
        steps = rng.sample(range(-1, 4), rng.randint(2, 5))
        text += f"  {{ uint at = {first};"
        stores = rng.random() < 0.4
        for step in steps:
            if rng.random() < 0.2:
                text += f" state[own + {rng.randint(0, 8)}] += sum;"
            text += (f" state[own + {step + 1}] = sum + {step};" if stores
                     else f" sum = sum * 3 + p[{cast}(at + {step})];")
        text += " }\n"
    return text


def records(rng: random.Random) -> str:
    """Members read under conditions, while another thread writes one that is not read."""
    types = rng.choices(list(SCALARS), [1, 1, 4, 2, 1], k=rng.randint(3, 9))
    packed = rng.choice(["", "", "", "__attribute__((packed)) "])
    members = " ".join(f"{name} m{number};" for number, name in enumerate(types))
    written = rng.random() < 0.5
    text = f"""typedef struct {packed}{{ {members} }} Record;
  global Record *all = (global Record *){'state' if written else 'low'};
"""
    names = [f"m{number}" for number in range(len(types))]
    if written:
        text += f"  all[id ^ 32].{names.pop(rng.randrange(len(names)))} = id;\n"
    index = "id" if written else rng.choice(["id", "zero", "high[id] & 63"])
    for _ in range(rng.randint(2, 8)):
        guard = rng.choice(["", "", f"if (sum & {rng.choice([1, 2, 4])}) "])
        member = f"all[{index}].{rng.choice(names)}"
        if written and rng.random() < 0.25:
            text += f"  {guard}{member} = sum & 63;\n"
        else:
            text += f"  {guard}sum = sum * 3 + (uint)({member} != 0 ? {member} : 1) % 251;\n"
    return text


def runs(rng: random.Random) -> str:
    """Runs at any alignment, with holes, up to the last byte of the buffer."""
    name = rng.choice(["uchar", "uchar", "ushort", "uint", "ulong"])
    length = rng.randint(2, 40 if name == "uchar" else 18)
    stride = rng.choice([0, 1, length, length + 1, 19])
    last = INPUT_BYTES // SCALARS[name] - length
    start = rng.choice([f"{stride} * id", f"{last} - {stride} * id"])
    text = f"global const {name} *p = (global const {name} *)low + ({start} + zero);\n"
    holes = rng.choice([0, 0, 0.3])
    for step in range(length):
        if rng.random() >= holes:
            text += f"  sum = sum * 3 + p[{step}] % 251;\n"
    if rng.random() < 0.5:
        text += "  vstore8(vload8(id, high) ^ (int)sum, id, state);\n"
    return text


def atomics(rng: random.Random) -> str:
    """Each sub-group updates addresses of its own, in the order of its lanes."""
    name = rng.choice(["int", "uint", "int", "uint", "long", "ulong"])
    space = rng.choice(["global", "local"])
    prefix = "atom" if name.endswith("long") else "atomic"
    cells = "(global T *)state" if space == "global" else "shared"
    text = f"""typedef {name} T;
  local T shared[4];
  {space} T *cell = {cells} + get_sub_group_id();
  if (get_sub_group_local_id() == 0) *cell = low[0];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
"""
    # Local memory updates 64 bits in a loop, whose turns have another order.
    ordered = prefix == "atomic" or space == "global"
    for _ in range(rng.randint(1, 4)):
        operation = rng.choice(["add", "sub", "and", "or", "xor", "min", "max"])
        data = rng.choice(["1", "-3", "high[zero]", "high[id]", "(T)high[id] * 77777"])
        guard = rng.choice(["", "if (low[id] & 1) ", "if (id % 16 > 12) ",
                            "for (int n = 0; n < id % 3; n++) "])
        call = f"{prefix}_{operation}(cell, (T)({data}))"
        used = ordered and rng.random() < 0.6
        text += f"  {guard}{f'sum = sum * 3 + {call} % 65521' if used else call};\n"
        text += "  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
    return text + "  sum += *cell % 65521;\n"


def running_sums(rng: random.Random) -> str:
    """Each turn reads what an earlier one wrote."""
    count = rng.choice(["255", "100", "15 + zero", "16 + zero", "17 + zero", "id", "id * 3"])
    back = rng.choice([1, 1, 1, 2])
    return f"""global uint *p = (global uint *)state + 300 * id;
  for (int i = {back}; i <= {count}; i++) p[i] {rng.choice('+^*')}= p[i - {back}] | 1;
"""


KINDS: list[Callable[[random.Random], str]] = [
    signed_indices, wrapping_indices, records, runs, atomics, running_sums]


class Kernel(UnoptimisedReference):
    per_module = 25

    def __str__(self) -> str:
        rng = random.Random(self.seed)
        kind = rng.choice(KINDS)
        width = rng.choice([16, 32] if kind is atomics else [0, 0, 16, 32])
        attribute = f"__attribute__((intel_reqd_sub_group_size({width})))\n" if width else ""
        return f"""{attribute}\
kernel void {self.name}(global uint *out, global const int *low, global const int *high,
                        global int *state, int zero) {{
  int id = get_global_id(0);
  uint sum = id;
  {kind(rng)}\
  out[id] = sum;
}}
"""

    def run(self, device: Device, program: Any) -> Results:
        out, (low, high, state) = np.zeros(ITEMS, np.uint32), CONTENTS.copy()
        low, high = (words.view(np.uint8)[:INPUT_BYTES] for words in (low, high))
        device.run(program, self.name, ITEMS, ITEMS, out, low, high, state, np.int32(0))
        return {"out": out, "state": state}

"""Random counted loops, over buffers that may overlap, private arrays and vectors of halves."""

from __future__ import annotations

import random
from typing import Any

import numpy as np

from campaign import Results, UnoptimisedReference
from device import Device

LANES = 32
# Each work-item has this many words to itself, and its pointers start near their middle.
WORDS = 1024
CONTENTS = np.random.default_rng(0).integers(0, 1 << 32, LANES * WORDS, np.uint32)
RUNS = 4
ARRAY_SIZES = (3, 4, 8, 12)
# A 2D shape, the type and number of a work-item's elements, and the columns.
BLOCKS = (("16b_1r16x1c", "ushort", 1, 16), ("16b_8r16x1c", "ushort", 8, 16),
          ("8b_4r32x1c", "ushort", 4, 32), ("32b_8r8x1c", "uint", 4, 8),
          ("transform_16b_16r16x1c", "uint", 8, 16), ("transform_8b_32r16x1c", "uint", 8, 16))


class Kernel(UnoptimisedReference):
    per_module = 8

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._random = random.Random(seed)
        self._is_local = self._random.random() < 0.15
        walks = [self._walk_buffers] * 3 + [self._walk_arrays, self._walk_halves,
                                            self._swap_rows, self._look_up]
        self._loops = [self._random.choice(walks)() for _ in range(self._random.randint(1, 3))]
        self._has_blocks = not self._is_local and self._random.random() < 0.2
        if self._has_blocks:
            self._loops.append(self._walk_blocks())
        self._inputs = [self._make_inputs() for _ in range(RUNS)]

    def _make_inputs(self) -> list[int]:
        """Three offsets, a pitch, a step, a start and two bounds."""
        pick = self._random.randint
        spread = self._random.choice([0, 2, 6, 40, 150])
        return [pick(-spread, spread), pick(-spread, spread), pick(-spread, spread),
                pick(-3, 3), pick(1, 3), pick(0, 5), pick(0, 30), pick(0, 12)]

    def _make_header(self) -> tuple[str, str]:
        """The loop's head, and a small index that follows its counter."""
        choice = self._random.choice
        kind = choice(["int", "int", "uint", "long", "ulong"])
        low = choice(["0", "1", "start", "(id & 3)"])
        high = choice(["n", "n", "m", "(n + id % 7)", "31", "32"])
        step = choice(["1", "1", "2", "3", "step", "(1 + (id & 1))"])
        # Counters that end at the edge of their type.
        edge = {"int": "INT_MAX - 44", "uint": "UINT_MAX - 44"}.get(kind, "0")
        bias = choice(["0", "0", "0", edge])
        low, high = f"({kind})({bias}) + {low}", f"({kind})({bias}) + {high}"
        head = choice([
            f"{kind} i = {low}; i < {high}; i += {step}",
            f"{kind} i = {low}; i < {high}; i += {step}",
            f"{kind} i = {low}; i <= {high}; i += {step}",
            f"{kind} i = {high} + 3; i > {low} + 3; i -= {step}",
            f"{kind} i = {high} + 3; i >= {low} + 3; i -= {step}",
            f"{kind} i = {bias}; i != {high}; i++",
            f"{kind} i = {high}; i-- > {low};",
        ])
        return head, "i" if bias == "0" else f"(int)(i - ({bias}))"

    def _make_access(self, index: str) -> str:
        choice = self._random.choice
        at = choice([index, index, f"{index} + 1", f"{index} + 3", f"2 * {index}", "0", "start",
                     f"(int){index} * pitch", f"40 - (int){index}", "v & 15"])
        return f"{choice(['a', 'b', 'c', 'c', 'bytes'])}[{at}]"

    def _walk_buffers(self) -> str:
        head, index = self._make_header()
        body = []
        for _ in range(self._random.randint(1, 3)):
            x, y = self._make_access(index), self._make_access(index)
            body.append(self._random.choice([
                f"v = v * 3 + {x};", f"v ^= {x} + {y};", f"{x} = v + i;", f"{x} += {y};",
                f"{x} = {y} * 5;", "v += *walker++;", f"*--walker = {x};",
                f"v = v * 5 + ({x} & 1 ? {y} : 7);", f"if ({x} & 2) {y} = v;"]))
        return f"for ({head}) {{ {' '.join(body)} }}"

    def _walk_arrays(self) -> str:
        choice = self._random.choice
        size = choice(ARRAY_SIZES)
        count = choice([f"min(m, {size})", f"(id + m) % {size + 1}"])
        leave = choice(["", "", "if (v % 11 == 0) break;"])
        middle = choice([
            "for (int i = 0; i < k; i++) for (int j = 0; j < i; j++) t[j] += t[i - j] * 3;",
            f"for (int i = k - 1; i > 0; i--) {{ {leave} v += t[i - 1] ^= t[i]; }}",
            f"for (int i = 0;; i++) {{ v *= 3; if (i == k) break; t[i] += v; {leave} }}",
            f"for (int i = 0; i < k; i += 2) {{ if (t[i] & 1) v += t[k - 1 - i]; {leave} }}",
            f"for (int i = 0; i < n; i++) t[a[i] % {size}] += t[(v + i) % {size}];"])
        return (f"{{ {choice(['uint', 'uint', 'uchar', 'ulong'])} t[{size}] = {{1}};"
                f" int k = {count}; for (int i = 0; i < k; i++) t[i] = b[i]; {middle}"
                " for (int i = 0; i < k; i++) c[i] = t[i] + v; }")

    def _swap_rows(self) -> str:
        choice, pick = self._random.choice, self._random.randrange
        rows, columns = choice([2, 3, 4, 7]), choice([2, 3, 5])

        def element() -> str:
            row = choice([f"(int)(v % {rows})", f"(v & 1 ? {pick(rows)} : {pick(rows)})",
                          f"(i + id) % {rows}", str(pick(rows))])
            return choice([f"t.rows[{row}][{pick(columns)}]",
                           f"t.flat[{row} * {columns} + {pick(columns)}]"])

        kind, size = choice(["uint", "uint", "ushort", "ulong"]), rows * columns
        steps = "".join(f" v = v * 3 + {element()}; {element()} ^= rotate(({kind})v, {element()});"
                        for _ in range(self._random.randint(1, 3)))
        return (f"{{ union {{ {kind} rows[{rows}][{columns}], flat[{size}]; }} t;"
                f" for (int i = 0; i < {size}; i++) t.flat[i] = b[i];"
                f" for (int i = 0; i < m; i++) {{{steps} }}"
                f" for (int i = 0; i < {size}; i++) c[i] = t.flat[i]; }}")

    def _look_up(self) -> str:
        """A table of known numbers, which a later store may or may not spoil."""
        choice, pick = self._random.choice, self._random.randrange
        kind, size = choice(["uchar", "short", "uint", "ulong"]), choice([9, 13, 24, 40])
        fill = choice([f"for (int i = 0; i < {size}; i++) t[i] = i * i - {pick(99)};",
                       f"for (int i = 0; i < {size}; i += 3) t[i] = {pick(99)};", ""])
        stores = [choice(["", "", "", f"t[{pick(size)}] = {pick(3)};", f"t[{pick(size)}] = v;",
                          f"if (v & 2) t[{pick(size)}] = {pick(2)};"]) for _ in range(2)]
        return (f"{{ {kind} t[{size}] = {{{pick(2)}}}; {fill} {stores[0]}"
                f" for (int i = 0; i < m; i++) {{ v += t[(v + i) % {size}]; {stores[1]} }} }}")

    def _make_halves(self, depth: int, leaves: list[str]) -> str:
        """A half4 that lies between -1 and 1, if the leaves do."""
        choice = self._random.choice
        if not depth:
            return choice(leaves) + choice([""] * 6 + [".yxwz", ".xxzz", ".zwxy"])
        x, y, z = (self._make_halves(self._random.randrange(depth), leaves) for _ in range(3))
        return choice([
            f"({x} * {y})", f"(({x} + {y}) * 0.5h)", f"(({x} - {y}) * 0.5h)", f"(-{x})",
            f"(fma({x}, {y}, {z}) * 0.5h)", f"fabs({x})", f"fmin({x}, {y})", f"fmax({x}, {y})",
            f"clamp({x} + {y}, 0.0h, 1.0h)", f"({x} > {y} ? {z} : {x})", f"(v & 4 ? {x} : {y})"])

    def _walk_halves(self) -> str:
        head, index = self._make_header()
        load = "as_half4(vload2(0, {}) & 0xBBFFBBFF)".format
        leaves = ["x", "x", "y", "y", "sum", "sum", "last", "((half4)scale)", "((half4)0.75h)",
                  "((half4)(0.25h, -0.5h, scale, 1.0h))",
                  "as_half4((int2)(n, m) * 0x1230123 & 0x3BFF3BFF)"]
        leave = self._random.choice(["", "", "if (x.y > 0.7h) break;", "if (y.x < 0) continue;"])
        # Adding zero hides which zero fmin and fmax have picked.
        return (f"{{ half4 sum = 0, last = {load('c')}; half scale = start * 0.125h; for ({head})"
                f" {{ half4 x = {load(f'a + {index}')}, y = {load(f'b + 2 * {index}')};"
                f" last = {self._make_halves(2, leaves)}; {leave}"
                f" sum = {self._make_halves(3, leaves)}; }}"
                f" vstore2(as_uint2({self._make_halves(2, leaves[4:])} + 0.0h), 0, c);"
                " v += as_ushort(sum.w + last.x + 0.0h); }")

    def _walk_blocks(self) -> str:
        """Reads the first words of each work-item as the rows of a surface. None writes them."""
        choice = self._random.choice
        shape, kind, count, width = choice(BLOCKS)
        reads = "".join(
            f" intel_sub_group_2d_block_read_{shape}(memory, 256, {LANES}, {4 * WORDS},"
            f" (int2)(x + {width * self._random.randint(-1, 2)}, {choice(['0', '0', 'm'])}), t);"
            f" for (int i = 0; i < {count}; i++) v = v * 3 + t[i];"
            for _ in range(self._random.randint(1, 4)))
        step = width * choice([1, 1, 2])
        return f"for (int x = 4 * pitch; x < 8 * n; x += {step}) {{ {kind} t[{count}];{reads} }}"

    def __str__(self) -> str:
        space = "local" if self._is_local else "global"
        copy = f"\n  _Pragma(\"nounroll\") for (int i = 0; i < {WORDS}; i++)"
        enter = f"local uint shared[{LANES * WORDS}]; local uint *own = shared + id * {WORDS};"
        enter += f"{copy} own[i] = home[i];"
        loops = "\n  ".join(self._loops)
        return f"""
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
{"__attribute__((intel_reqd_sub_group_size(16)))" if self._has_blocks else ""}
kernel void {self.name}(global uint *memory, global const int *in, global uint *out) {{
  int id = get_global_id(0), pitch = in[3], step = in[4], start = in[5], n = in[6], m = in[7];
  global uint *home = memory + id * {WORDS};
  {enter if self._is_local else "global uint *own = home;"}
  {space} uint *middle = own + {WORDS // 2}, *walker = middle + in[1];
  {space} uint *a = middle + in[0], *b = middle + in[1], *c = middle + in[2] + (id == 5);
  {space} uchar *bytes = ({space} uchar *)middle + in[0];
  uint v = id;
  {loops}
  out[id] = v;{f"{copy} home[i] = own[i];" if self._is_local else ""}
}}
"""

    def run(self, device: Device, program: Any) -> Results:
        results: Results = {}
        for inputs in self._inputs:
            memory, out = CONTENTS.copy(), np.zeros(LANES, np.uint32)
            device.run(program, self.name, LANES, LANES, memory, np.array(inputs, np.int32), out)
            results |= {f"with {inputs}, out": out, f"with {inputs}, memory": memory}
        return results

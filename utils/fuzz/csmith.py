"""Csmith's programs as OpenCL kernels.

The global variables move into a struct of each work-item, which lies in private, local or global
memory. Some start with values of the item's own, so that the items take different paths.
"""

from __future__ import annotations

import ctypes
import random
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from campaign import Case, Results, choose_options
from device import Device
from host import get_address, load_on_host

ITEMS = 20
STATE_BYTES = 4096
OPTIONS = ["--concise", "--no-argc", "--no-hash-value-printf", "--max-array-dim", "2",
           "--max-array-len-per-dim", "4", "--max-block-depth", "3", "--max-struct-fields", "6",
           "--no-union-read-type-sensitive"]
# An item that loops more often stops. Its results are then not compared.
TURNS = 300
PRELUDE = """\
typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long int64_t;
typedef unsigned char uint8_t; typedef unsigned short uint16_t; typedef unsigned uint32_t;
typedef unsigned long uint64_t;
#define transparent_crc(X, ...) (sum = sum * 1000003 + (uint64_t)(X))
#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
#define TURN 1
#else
#define TURN (--turns || (__builtin_longjmp(stop, 1), 0))
static int turns;
static void *stop[5];
#endif
"""
ENTRIES = """
#ifdef __OPENCL_C_VERSION__
kernel void {name}(global uint64_t *sums, global uint64_t *states) {{
  uint32_t id = get_local_id(0);
  {storage}
  if (sums[id]) sums[id] = run(s, id);
}}
#else
void run_on_host(uint64_t *sums, uint32_t id) {{
  State state;
  turns = {turns};
  if (!__builtin_setjmp(stop)) sums[id] = run(&state, id);
}}
#endif
"""
STORAGE = ["State own, *s = &own;", "State own, *s = &own;",
           "State *s = (global State *)states + id;",
           f"local State shared[{ITEMS}]; State *s = shared + id;"]


@cache
def get_safe_math() -> dict[str, str]:
    """Csmith's functions for arithmetic that cannot overflow, by name."""
    header = Path(shutil.which("csmith") or "").resolve().parents[1] / "include/csmith/safe_math.h"
    macros = ["STATIC=static", "UNDEFINED(X)=(X)", "LOG_INDEX=", "LOG_EXEC=",
              "FUNC_NAME(X)=safe_##X"]
    command = ["clang-22", "-E", "-P", "-ffreestanding", "-include", "stdint.h", "-include",
               "limits.h", *(f"-D{macro}" for macro in macros), str(header)]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    functions = re.finditer(r"static \w+\s+(safe_\w+).*?}\n", text, re.S)
    return {found[1]: found[0] for found in functions}


class Program(Case):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rng = self._rng = random.Random(seed)
        # Bit fields are an extension of Clang's that Intel's front end lacks.
        self.goes_through_spirv = rng.random() < 0.7
        options = ["--seed", str(seed), "--max-funcs", str(rng.randint(1, 4)),
                   "--max-expr-complexity", str(rng.randint(3, 8))]
        options += ["--no-bitfields"] * self.goes_through_spirv
        options += ["--no-volatiles", "--no-volatile-pointers"] * (rng.random() < 0.7)
        # Csmith writes a file where it runs.
        with tempfile.TemporaryDirectory() as folder:
            text = subprocess.run(["csmith", *OPTIONS, *options], cwd=folder, capture_output=True,
                                  text=True, check=True).stdout
        self._text = self._make_kernel(text)

    def _make_kernel(self, text: str) -> str:
        text = re.sub(r"^(#include|//|static long __undefined).*|/\*.*?\*/", "", text, flags=re.M)
        # A pointer to a member of a packed struct may be misaligned, which is undefined.
        if re.search(r"&\w+(\[\d+\])*\.f", text):
            text = re.sub(r"#pragma pack.*", "", text)
        variable = re.compile(r"^static ([^=(\n]*\bg_\d+[^=(\n]*) = (.*);.*\n", re.M)
        variables = variable.findall(text)
        types, start, code = variable.sub("", text).partition("static ")
        code, _, main = (start + code).partition("int main")
        checks = main[main.index("func_1();"):main.index("platform_main_end")]
        members = "".join(f"  {declaration};\n" for declaration, _ in variables)
        changes = "".join(
            f"  {found[1]} ^= id * {self._rng.choice([1, 1, 0x9E3779B9])}u >> 1;\n"
            for declaration, _ in variables if self._rng.random() < 0.5
            if (found := re.fullmatch(r"u?int\d+_t (g_\d+)", declaration)))
        code += ("static uint64_t run(State *s, uint32_t id) {\n"
                 f"  State first = {{0, {', '.join(value for _, value in variables)}}};\n"
                 f"  __builtin_memcpy(s, &first, sizeof first);\n{changes}"
                 f"  uint64_t sum = 0;\n  int i, j;\n  {checks}return sum | 1;\n}}\n")
        code = re.sub(r'"[^"]*"', "0", code)
        code = re.sub(r"\bg_\d+", r"s->\g<0>", code)
        code = re.sub(r"^(static [^(]*\bfunc_\d+\()(void)?", r"\1State *s, ", code, flags=re.M)
        code = re.sub(r"(\bfunc_\d+\()(?!State)", r"\1s, ", code).replace("s, )", "s)")
        code = re.sub(r"for \((?![ijk] =)[^;]*;", r"\g<0> TURN &&", code)
        code = re.sub(r"goto \w+;", r"{ (void)TURN; \g<0> }", code)
        helpers = "".join(body for name, body in get_safe_math().items() if name + "(" in code)
        state = f"typedef struct {{\n  int unused;\n{members}}} State;\n"
        whole = PRELUDE + helpers + types + state + code
        # In OpenCL C, long long has 128 bits.
        return re.sub(r"(?<=[0-9A-FU])LL\b", "L", whole) + ENTRIES.format(
            name=self.name, storage=self._rng.choice(STORAGE), turns=TURNS)

    def __str__(self) -> str:
        return self._text

    def get_option_sets(self) -> list[list[str]]:
        bit_fields = ["-Xclang", "-cl-ext=+__cl_clang_bitfields"]
        return [choose_options(self.get_module_rng()) + bit_fields]

    def make_reference(self, device: Device, source: Path) -> ctypes.CDLL:
        return load_on_host(source, "-x", "c")

    def expect(self, device: Device, reference: ctypes.CDLL) -> Results:
        self._sums = np.zeros(ITEMS, np.uint64)
        for item in range(ITEMS):
            reference.run_on_host(get_address(self._sums), item)
        return {"sums": self._sums}

    def run(self, device: Device, program: Any) -> Results:
        """Only the items that have ended on the host run."""
        sums = (self._sums != 0).astype(np.uint64)
        device.run(program, self.name, ITEMS, ITEMS, sums, np.zeros(ITEMS * STATE_BYTES, np.uint8))
        return {"sums": sums}

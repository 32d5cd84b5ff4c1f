"""Runs IR operations on edge and random values, in each mix of operand kinds.

An operation is its result type, its IR in terms of %a, %b and %c, and a Python reference that
returns None where the IR gives poison. Values are the integers or floats that they stand for.
"""

import itertools
import re

import numpy as np

GROUP, GROUPS = 32, 12
FLOATS = {"half": np.float16, "float": np.float32, "double": np.float64}
# Lanes, uniform, or a constant, for %a and %b. %c is always per-lane, unless both are not.
KINDS = ["ll", "ul", "lu", "uu", "lc", "cl", "uc"]


def storage(ty):
    return np.dtype(FLOATS.get(ty) or f"u{int(ty[1:]) // 8}")


def values(ty, rng):
    count = GROUP * GROUPS
    if ty in FLOATS:
        info = np.finfo(FLOATS[ty])
        edges = [0.0, -0.0, 1, -1, 0.5, 2.5, -3.5, np.inf, -np.inf, np.nan, info.max, info.tiny / 4]
        others = rng.uniform(-1, 1, count) * 10.0 ** rng.integers(-2, 5, count)
    else:
        bits = int(ty[1:])
        edges = [0, 1, 2, 7, bits - 1, 2**bits - 1, 2**bits - 2, 2**(bits - 1), 2**(bits - 1) - 1,
                 2**(bits // 2), 2**(bits // 2) - 1, 2**(bits // 2 - 1)]
        others = rng.integers(0, 2**bits, count, storage(ty))
    picked = np.array(edges, storage(ty))[rng.integers(0, len(edges), count)]
    return np.where(rng.random(count) < 0.6, picked, others.astype(storage(ty)))


def literal(ty, value):
    if ty == "half":
        return f"0xH{value.view(np.uint16):04X}"
    return f"0x{np.float64(value).view(np.uint64):016X}" if ty in FLOATS else str(value)


def kernel(ty, cases):
    lines = [f"""target triple = "spir64"
declare i32 @llvm.gen.local.id(i32)
declare i32 @llvm.gen.group.id(i32)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
  %local = call i32 @llvm.gen.local.id(i32 0)
  %u = call i32 @llvm.gen.group.id(i32 0)
  %first = mul i32 %u, {GROUP}
  %l = add i32 %first, %local"""]
    for (row, name), kind in itertools.product(enumerate("abc"), "lu"):
        lines += [f"%at.{name}{kind} = getelementptr [{GROUP * GROUPS} x {ty}], "
                  f"ptr addrspace(1) %in, i32 {row}, i32 %{kind}",
                  f"%in.{name}{kind} = load {ty}, ptr addrspace(1) %at.{name}{kind}"]
    for n, (result, ir, operands) in enumerate(cases):
        body = re.sub(r"%(\w+)", lambda m: operands.get(m[1], f"%{m[1]}.{n}"), ir)
        *steps, last = body.replace("T", ty).split(";")
        lines += [*steps, f"%result{n} = {last}",
                  f"%to{n} = getelementptr [{GROUP * GROUPS} x i64], ptr addrspace(1) %out, "
                  f"i32 {n}, i32 %l",
                  f"store {result} %result{n}, ptr addrspace(1) %to{n}"]
    return "\n".join([*lines, "ret void", "}"])


def check(host, ty, operations):
    inputs = np.array([values(ty, host["rng"]) for _ in "abc"])
    cases, references = [], []
    for (result, ir, reference), kinds in itertools.product(operations, KINDS):
        if "%b" not in ir and kinds not in ("ll", "uu"):
            continue
        operands, seen = {}, []
        for name, row, kind in zip("abc", inputs, kinds + ("l" if "l" in kinds else "u")):
            constant = host["rng"].choice(row)
            operands[name] = literal(ty, constant) if kind == "c" else f"%in.{name}{kind}"
            seen.append({"l": row, "u": row[:GROUPS].repeat(GROUP),
                         "c": np.full_like(row, constant)}[kind])
        cases.append((result.replace("T", ty), ir, operands))
        references.append((reference, seen if ty in FLOATS else [s.tolist() for s in seen]))

    out = np.zeros((len(cases), GROUP * GROUPS), np.uint64)
    host["build_ir"](kernel(ty, cases))
    host["run"]("k", GROUP * GROUPS, GROUP, out, inputs)
    for row, (result, ir, operands), (reference, seen) in zip(out, cases, references):
        dtype = storage(result)
        got = row.astype(f"u{dtype.itemsize}").view(dtype)
        want = got.copy()
        for lane, args in enumerate(zip(*seen)):
            if (value := reference(*args)) is not None:
                want[lane] = value if result in FLOATS else int(value) % 2**(8 * dtype.itemsize)
        host["expect"](got, want, what=f"{ty}: {ir} with {operands}")

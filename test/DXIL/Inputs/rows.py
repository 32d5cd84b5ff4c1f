"""Runs a table of operations in one shader, and compares each result with its reference."""

import re

import numpy as np
from dxil import NATIVE_16_BITS, load, shader, store

TYPES = {"half": np.float16, "float": np.float32, "double": np.float64, "i1": np.uint32,
         "i16": np.uint16, "i32": np.uint32, "i64": np.uint64}


def check(host, type, inputs, rows, **settings):
    """`inputs` are the values of %a, %b and %c in each thread. A row is some lines, the type of
    the last one's result, the results, and perhaps a tolerance. T stands for `type`."""
    count = len(inputs[0])
    body = "".join(load(f"%{name}", type, f"%t{n}", "%id") for n, name in enumerate("abc"))
    for n, (text, result, *_) in enumerate(rows):
        text = re.sub(r"%([x-z])\b", rf"%\g<1>{n}", re.sub(r"\bT\b", type, text))
        *lines, last = text.split(";")
        lines.append(f"%r{n} = {last}")
        value = f"{result.replace('T', type)} %r{n}"
        if result == "i1":
            lines.append(f"%w{n} = zext i1 %r{n} to i32")
            value = f"i32 %w{n}"
        body += "\n".join([*lines, store("%u0", "%id", value, 8 * n)])

    size = np.dtype(TYPES[type]).itemsize
    resources = [f"StructuredBuffer<{size}> t{n}" for n in range(3)]
    resources.append(f"RWStructuredBuffer<{8 * len(rows)}> u0")
    settings.setdefault("threads", (count, 1, 1))
    settings.setdefault("flags", NATIVE_16_BITS)
    program = host["build_container"](shader(body, resources, **settings))
    names = [program.main.get_arg_info(n, host["cl"].kernel_arg_info.NAME)
             for n in range(program.main.num_args)]
    out = host["garbage"](np.uint64, (count, len(rows)))
    arrays = {f"t{n}": np.array(x, TYPES[type]) for n, x in enumerate(inputs)} | {"u0": out}
    host["run"]("main", settings["threads"], settings["threads"], *map(arrays.get, names))

    for n, (text, result, want, *tolerance) in enumerate(rows):
        dtype = TYPES[result.replace("T", type)]
        got = out[:, n].copy().view(dtype).reshape(count, -1)[:, 0]
        if np.dtype(dtype).kind == "u":
            want = [int(x) % 2**(8 * got.itemsize) for x in want]
        host["expect"](got, np.array(want, dtype), *tolerance * 2, what=f"{type}: {text}")

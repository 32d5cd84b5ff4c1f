"""Random lists of kernel arguments and random launches. Each item reports what it was given."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyopencl as cl

from aggregates import Aggregate, Type, Types, get_name, get_size
from campaign import Case, Results
from device import Device
from model import Numbers
from vectors import as_integer, spell

# Of the 2,048 bytes that arguments may have, the rest is for padding and pointers.
VALUE_BYTES = 1500
BUFFER_ELEMENTS = 3


@dataclass(frozen=True)
class Query:
    """An expression of an unsigned type, and its value for each item or for all."""

    text: str
    values: Any


class Launch:
    """Up to three dimensions, with an offset, and perhaps a smaller last group."""

    def __init__(self, rng: random.Random, is_uniform: bool) -> None:
        self.rank = rng.randint(1, 3)
        sides = [[1, 7, 16, 24, 64], [1, 2, 3, 4, 8, 12], [1, 2, 3, 4]][self.rank - 1]
        self.group = rng.choices(sides, k=self.rank)
        self.items = [side * rng.randint(1, 2) + (0 if is_uniform else rng.randrange(side))
                      for side in self.group]
        self.offset = rng.choices([0, 0, 5, 2**31 - 3, 2**32 - 1], k=self.rank)
        self.count = math.prod(self.items)

    def get_queries(self, dimension: int) -> list[Query]:
        """Beyond the rank, OpenCL gives what one item in one group would."""
        side, items, offset = ((sizes + [default] * 4)[dimension] for sizes, default in
                               ((self.group, 1), (self.items, 1), (self.offset, 0)))
        index = np.arange(self.count) // math.prod(self.items[:dimension]) % items
        values = {"global_id": index + offset, "local_id": index % side, "group_id": index // side,
                  "global_size": items, "global_offset": offset, "num_groups": -(-items // side),
                  "local_size": np.minimum(side, items - index // side * side),
                  "enqueued_local_size": side}
        return [Query(f"get_{name}({dimension})", value) for name, value in values.items()]


class Kernel(Case):
    per_module = 8
    prelude = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._rng = rng = random.Random(seed)
        self._types = Types(rng, f"T{seed}")
        self._launch = launch = Launch(rng, is_uniform=rng.random() < 0.7)
        self._group_items = math.prod(launch.group)
        self._attribute = ""
        if rng.random() < 0.3:
            sides = ", ".join(map(str, (launch.group + [1, 1])[:3]))
            self._attribute = f"__attribute__((reqd_work_group_size({sides})))"
        self._parameters: list[tuple[str, Any]] = []
        self._statements: list[str] = []
        known = [Query("get_work_dim()", launch.rank)]
        known += [query for dimension in range(4) for query in launch.get_queries(dimension)]
        self._queries = rng.sample(known, rng.choice([1, 1, 2, 5, 12]))

        room = VALUE_BYTES
        for number in range(rng.choice([1, 2, 3, 5, 8, 14, 40])):
            t = self._types.make_member(2, is_dense=False)
            # Each argument may be padded to a multiple of 8.
            if get_size(t) + 8 <= room:
                room -= get_size(t) + 8
                add: Callable[[str, Type], None] = rng.choices(
                    [self._add_value, self._add_buffer, self._add_local], [7, 2, 1])[0]
                add(f"a{number}", t)
        rng.shuffle(self._queries)
        self._output_position = rng.randint(0, len(self._parameters))

    def _make_index(self, bound: int) -> Query:
        step = self._rng.randrange(bound)
        source = self._rng.choice([Query("0", 0), Query("0", 0),
                                   Query("get_work_dim()", self._launch.rank),
                                   Query("id", np.arange(self._launch.count))])
        return Query(f"({source.text} + {step}) % {bound}", (source.values + step) % bound)

    def _pick_scalar(self, text: str, t: Type, offset: Any) -> tuple[str, Numbers, Any]:
        while isinstance(t, Aggregate):
            if t.is_array:
                index, t = self._make_index(len(t.members)), t.members[0][0]
                text, offset = f"{text}.e[{index.text}]", offset + index.values * get_size(t)
            else:
                number = self._rng.randrange(len(t.members))
                t, start = t.members[number]
                text, offset = f"{text}.m{number}", offset + start
        if t.shape:
            index = self._make_index(t.count)
            text, offset = f"{text}[{index.text}]", offset + index.values * t.dtype.itemsize
        return text, Numbers(t.scalar), offset

    def _read(self, text: str, t: Type, data: np.ndarray, offset: Any = 0) -> None:
        text, scalar, offset = self._pick_scalar(text, t, offset)
        bits = as_integer(scalar, "u")
        values = data[np.reshape(offset, (-1, 1)) + np.arange(bits.dtype.itemsize)]
        self._queries.append(Query(f"as_{spell(bits)}({text})", values.view(bits.dtype)[:, 0]))

    def _make_data(self, size: int) -> np.ndarray:
        """No float in these bytes is a NaN, whose bits a copy may change."""
        return np.frombuffer(self._rng.randbytes(size), np.uint8) & 0xBF

    def _count_reads(self) -> int:
        return self._rng.choice([0, 1, 1, 2, 6])

    def _add_value(self, name: str, t: Type) -> None:
        data = self._make_data(get_size(t))
        self._parameters.append((f"{get_name(t)} {name}", data.tobytes()))
        for _ in range(self._count_reads()):
            self._read(name, t, data)

    def _add_buffer(self, name: str, t: Type) -> None:
        data = self._make_data(BUFFER_ELEMENTS * get_size(t))
        space = self._rng.choice(["global", "const global", "constant"])
        self._parameters.append((f"{space} {get_name(t)} *{name}", data))
        for _ in range(self._count_reads()):
            index = self._make_index(BUFFER_ELEMENTS)
            self._read(f"{name}[{index.text}]", t, data, index.values * get_size(t))

    def _add_local(self, name: str, t: Type) -> None:
        """An argument or an array. If it overlaps another, one of them loses its number."""
        if self._rng.random() < 0.3:
            self._statements.append(f"local {get_name(t)} {name}[{self._group_items}];")
        else:
            self._parameters.append((f"local {get_name(t)} *{name}",
                                     cl.LocalMemory(self._group_items * get_size(t))))
        if self._count_reads():
            text, _, _ = self._pick_scalar(f"{name}[get_local_linear_id()]", t, 0)
            number = self._rng.randint(1, 127)
            self._statements.append(f"{text} = {number};")
            self._queries.append(Query(f"(uint){text}", number))

    def __str__(self) -> str:
        parameters = [text for text, _ in self._parameters]
        parameters.insert(self._output_position, "global ulong *out")
        return "\n".join([
            *self._types.typedefs,
            f"kernel {self._attribute} void {self.name}({', '.join(parameters)}) {{",
            "size_t id = get_global_linear_id();", *self._statements,
            "barrier(CLK_LOCAL_MEM_FENCE);" * bool(self._statements),
            *(f"out[{row * self._launch.count} + id] = {query.text};"
              for row, query in enumerate(self._queries)), "}\n"])

    def expect(self, device: Device, reference: Any) -> Results:
        rows = [np.broadcast_to(query.values, self._launch.count).astype(np.uint64)
                for query in self._queries]
        return {"out": np.array(rows)}

    def run(self, device: Device, program: Any) -> Results:
        launch = self._launch
        out = np.full((len(self._queries), launch.count), 2**64 - 1, np.uint64)
        values = [value for _, value in self._parameters]
        values.insert(self._output_position, out)
        device.run(program, self.name, launch.items, launch.group, *values, offset=launch.offset)
        return {"out": out}

"""Random kernels that always end, have no race, and stay so when any statement is removed."""

from __future__ import annotations

import ctypes
import os
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from campaign import Case, Results
from device import Device
from expressions import BITS, FLOATS, INPUT_WORDS, INTEGERS, VECTORS, Expressions, Node, reduce_tree
from host import get_address, load_on_host

GROUPS = 2
OWN_WORDS = 8  # of global memory, for each item
# The items share these words. Each has one commutative operation, so order does not matter.
SHARED_ATOMICS = ["atomic_add", "atomic_sub", "atomic_xor", "atomic_or", "atomic_max"]

PRELUDE = """\
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
static inline int truncate_float(float x) {{ return x > -2e9f && x < 2e9f ? (int)x : 7; }}
static inline long truncate_double(double x) {{ return x > -9e18 && x < 9e18 ? (long)x : 7; }}
#define truncate(x) (sizeof(x) == 8 ? truncate_double(x) : truncate_float(x))
static inline ulong bits(double x) {{ return x == x ? as_ulong(x) : 1; }}
static uint stir(uint *state, uint x) {{
for (uint i = 0; i < x % 3; ++i) state[i] = state[i] * 5 + x;
return state[0] ^ state[1];
}}
static uint stir_twice(uint *state, uint x) {{ return stir(state, stir(state, x) >> 3); }}
"""
SIGNATURE = """\
kernel void test(global ulong *out, global uint *owned, global uint *shared,
                 global const uint *in, constant uint *table, uint first, ulong second) {{
const uint item = get_local_id(0), size = get_local_size(0), group = get_group_id(0);
const uint id = get_global_id(0);
"""


@dataclass(frozen=True)
class Place:
    """What a statement may do where it stands."""

    depth: int = 0
    # Every item of the group gets here, so there may be a barrier.
    converged: bool = True
    may_break: bool = False
    may_continue: bool = False
    may_return: bool = False
    labels: tuple[str, ...] = ()


class Kernel(Case):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rng = self._rng = random.Random(seed)
        self.sub_group_size = rng.choice([0, 0, 0, 16, 32])
        self.group_size = rng.choice([32, 64, 96] + ([] if self.sub_group_size else [1, 7, 40, 75]))
        types = rng.sample(INTEGERS, rng.randint(1, 6)) + ["uint"]
        types += rng.sample(FLOATS, rng.randint(0, 2)) + rng.sample(VECTORS, rng.randint(0, 2))
        self._values = Expressions(rng, types)
        self._arrays: dict[str, tuple[str, int]] = {}
        self._names = 0
        self._budget = rng.choice([6, 12, 12, 24, 40])
        self._call_weight = rng.choice([0, 2, 6])

        declarations = self._declare(rng.choice([3, 6, 6, 12, 12, 48]))
        body = self._block(Place(), self._budget // 2)
        self._budget += 4
        body += self._block(Place(converged=False, may_return=True), self._budget)
        # One word for each scalar and array of an item, and one for an early exit.
        outputs = self._outputs()
        self.outputs_per_item = len(outputs) + 1
        stores = [Node(f"mine[{n + 1}] = {value};") for n, value in enumerate(outputs)]

        text = PRELUDE
        if self.sub_group_size:
            text += f"__attribute__((intel_reqd_sub_group_size({self.sub_group_size})))\n"
        text += SIGNATURE + f"global ulong *mine = out + id * {self.outputs_per_item};\n"
        text += f"global uint *own = owned + id * {OWN_WORDS};\nint fuel = 24;\n"
        text += "uint left[2] = {{id, 1}}, right[2] = {{2, first}};\n"
        text += "".join(f"local {t} local_{t}[96];\n" for t in ("uchar", "uint", "ulong"))
        text += "".join(node.text + "\n" for node in declarations) + "{}{}}}\n"
        self.root = Node(text, [body, stores])
        self._local_ids = rng.choice(["", "memory"])

    def __str__(self) -> str:
        return str(self.root)

    def _make_arguments(self) -> tuple[Results, np.uint32, np.uint64]:
        rng, items = np.random.default_rng(self.seed), GROUPS * self.group_size

        def words(length: int) -> np.ndarray:
            shifts = rng.choice(np.array([0, 0, 16, 28], np.uint32), length)
            return rng.integers(0, 1 << 32, length, np.uint32) >> shifts

        buffers = {"out": np.zeros(items * self.outputs_per_item, np.uint64),
                   "owned": words(items * OWN_WORDS), "shared": words(len(SHARED_ATOMICS)),
                   "in": words(INPUT_WORDS), "table": words(INPUT_WORDS)}
        return buffers, words(1)[0], np.uint64(rng.integers(0, 1 << 64, dtype=np.uint64))

    def make_reference(self, device: Device, source: Path) -> ctypes.CDLL:
        return load_on_host(source, "-x", "c", "-ffp-contract=off", "-fexcess-precision=16",
                            "-include", str(Path(__file__).with_name("host.h")))

    def expect(self, device: Device, reference: ctypes.CDLL) -> Results:
        buffers, first, second = self._make_arguments()
        pointers = (ctypes.c_void_p * len(buffers))(*map(get_address, buffers.values()))
        reference.launch(GROUPS, self.group_size, self.sub_group_size, pointers,
                         ctypes.c_uint32(int(first)), ctypes.c_uint64(int(second)))
        return buffers

    def run(self, device: Device, program: Any) -> Results:
        os.environ["GEN_SIM_LOCAL_IDS"] = self._local_ids
        buffers, first, second = self._make_arguments()
        device.run(program, "test", GROUPS * self.group_size, self.group_size, *buffers.values(),
                   first, second)
        return buffers

    def reduce(self, still_fails: Callable[[], bool]) -> None:
        reduce_tree(self.root, still_fails)

    def _name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def _declare(self, count: int) -> list[Node]:
        rng, values, lines = self._rng, self._values, []
        for _ in range(count):
            type_, name = rng.choice(values.types), self._name("v")
            element = type_[:-1] if type_ in VECTORS else type_
            word = f"in[(id * {rng.randrange(9)} + {rng.randrange(99)}) % {INPUT_WORDS}]"
            start = rng.choice([word, word, word, "item", "first", str(rng.randrange(9))])
            if element not in BITS:
                start = f"(char){start}"
            elif BITS[element] == 64:
                start += " * second"
            lines.append(Node(f"{type_} {name} = ({element})({start});"))
            values.variables[name] = type_
        for _ in range(rng.randint(0, 3)):
            type_, name = rng.choice(INTEGERS), self._name("u")
            lines.append(Node(f"{type_} {name} = second >> {rng.randrange(60)};"))
            values.uniforms[name] = type_
        for _ in range(rng.choice([0, 0, 1, 2])):
            type_, name = rng.choice(INTEGERS), self._name("a")
            length = rng.choice([2, 3, 8, 8, 17, 70])
            lines.append(Node(f"{type_} {name}[{length}];\n"
                              f"for (uint i = 0; i < {length}; ++i) {name}[i] = id * i + first;"))
            self._arrays[name] = type_, length
        return lines

    def _outputs(self) -> list[str]:
        scalars = []
        for name, type_ in (self._values.variables | self._values.uniforms).items():
            if type_ in VECTORS:
                scalars += [(f"{name}.s{n}", type_[:-1]) for n in range(int(type_[-1]))]
            else:
                scalars.append((name, type_))
        for name, (type_, length) in self._arrays.items():
            scalars += [(f"{name}[{at}]", type_) for at in (f"item % {length}", length - 1)]
        return [name if type_ in BITS else f"bits({name})" for name, type_ in scalars]

    def _value(self, type_: str, uniform: bool = False) -> Node:
        return self._values.make(type_, self._rng.randint(0, 3), uniform)

    def _condition(self, uniform: bool = False) -> Node:
        return self._values.condition(self._rng.randint(0, 2), uniform)

    def _integer_variable(self) -> str:
        names = [name for name, type_ in self._values.variables.items() if type_ in BITS]
        return self._rng.choice(names or ["own[0]"])

    def _block(self, place: Place, most: int = 3) -> list[Node]:
        length = self._rng.randint(most // 2, most)
        return [self._statement(place) for _ in range(length) if self._budget > 0]

    def _statement(self, place: Place) -> Node:
        self._budget -= 1
        makers = [self._assign] * 6 + [self._access] * 3 + [self._leave] * 2
        makers += [self._call] * self._call_weight
        if place.depth < 4:
            makers += [self._branch] * 3 + [self._loop] * 3 + [self._switch, self._tangle]
        if place.converged:
            makers += [self._cooperate] * 2 + [self._assign_uniform]
        return self._rng.choice(makers)(replace(place, depth=place.depth + 1))

    def _assign(self, place: Place) -> Node:
        name, type_ = self._rng.choice(list(self._values.variables.items()))
        if type_ in VECTORS and self._rng.random() < 0.4:
            lane = [self._value("uint")]
            return Node(f"{name}[{{}} % {type_[-1]}] = {{}};", [*lane, self._value(type_[:-1])])
        # A uniform value may become per-lane through the branches around it.
        return Node(f"{name} = {{}};", [self._value(type_, self._rng.random() < 0.2)])

    def _assign_uniform(self, place: Place) -> Node:
        names = [name for name in self._values.uniforms if name[0] == "u"] or ["first"]
        name = self._rng.choice(names)
        return Node(f"{name} = {{}};", [self._value(self._values.uniforms[name], True)])

    def _access(self, place: Place) -> Node:
        rng, target = self._rng, self._integer_variable()
        index, value = self._value("uint", rng.random() < 0.3), self._value("uint")
        word = f"own[{{}} % {OWN_WORDS}]"
        places = [word, f"((global uchar *)own)[{{}} % {4 * OWN_WORDS}]"]
        places += [f"{name}[{{}} % {length}]" for name, (_, length) in self._arrays.items()] * 2
        slot = rng.randrange(len(SHARED_ATOMICS))
        operation = rng.choice(SHARED_ATOMICS + ["atomic_xchg"])
        return rng.choice([
            Node(f"{rng.choice(places)} = {{}};", [index, value]),
            Node(f"{rng.choice(places)} ^= {{}};", [index, value]),
            Node(f"{target} = {rng.choice(places)};", [index]),
            Node(f"{SHARED_ATOMICS[slot]}(&shared[{slot}], {{}});", [value]),
            Node(f"{target} = {operation}(&own[{rng.randrange(OWN_WORDS)}], {{}});", [value]),
            Node(f"{target} = atomic_cmpxchg(&own[1], {{}} & 1, {{}});", [index, value]),
        ])

    def _call(self, place: Place) -> Node:
        name, state = self._rng.choice(["stir", "stir_twice"]), self._rng.choice(["left", "right"])
        return Node(f"{self._integer_variable()} = {name}({state}, {{}});",
                    [self._value("uint", self._rng.random() < 0.3)])

    def _leave(self, place: Place) -> Node:
        ways = ["break;"] * 2 * place.may_break + ["continue;"] * place.may_continue
        ways += [f"if (--fuel > 0) goto {label};" for label in place.labels]
        ways += [f"mine[0] = {self._integer_variable()}; return;"] * place.may_return
        if not ways:
            return self._assign(place)
        return Node(f"if ({{}}) {{{{ {self._rng.choice(ways)} }}}}",
                    [self._condition(self._rng.random() < 0.3)])

    def _branch(self, place: Place) -> Node:
        uniform = self._rng.random() < 0.3
        inner = replace(place, converged=place.converged and uniform)
        otherwise = self._block(inner) if self._rng.random() < 0.5 else []
        return Node("if ({}) {{\n{}}} else {{\n{}}}",
                    [self._condition(uniform), self._block(inner), otherwise])

    def _loop(self, place: Place) -> Node:
        uniform, counter = self._rng.random() < 0.5, self._name("i")
        converged = place.converged and uniform and self._rng.random() < 0.6
        trips = self._value("uint", uniform)
        # The counter is uniform to the compiler even if the items leave one by one.
        pool = self._values.variables
        body = self._block(replace(place, converged=converged, may_break=not converged,
                                   may_continue=not converged), 4)
        if self._rng.random() < 0.7:
            name = self._rng.choice(list(pool))
            element = pool[name][:-1] if pool[name] in VECTORS else pool[name]
            value = self._rng.choice([counter, f"{counter} * 3 + (first & 255)",
                                      f"in[{counter} + 5] & 255"])
            body.insert(self._rng.randint(0, len(body)), Node(f"{name} = ({element})({value});"))
        return Node(f"for (uint {counter} = 0, n = {{}} % 5; {counter} < n; ++{counter}) "
                    "{{\n{}}}", [trips, body])

    def _switch(self, place: Place) -> Node:
        inner = replace(place, converged=False, may_break=True)
        cases = [f"case {value}:" for value in self._rng.sample(range(8), self._rng.randint(1, 5))]
        text = "".join(f"{case};\n{{}}{self._rng.choice(['break;', 'break;', ''])}\n"
                       for case in cases + ["default:"])
        selector = self._value("uint", self._rng.random() < 0.3)
        return Node("switch ({} & 7) {{\n" + text + "}}",
                    [selector, *(self._block(inner, 2) for _ in range(len(cases) + 1))])

    def _tangle(self, place: Place) -> Node:
        """Blocks that jump into one another, which makes loops with several entries."""
        labels = tuple(self._name("block") for _ in range(self._rng.randint(2, 4)))
        inner = replace(place, converged=False, labels=place.labels + labels)
        node = Node("")
        for label in labels:
            node.text += f"{{}}{label}:;\n{{}}"
            node.parts += [[self._jump(labels)], self._block(inner, 2)]
        node.text += "{}"
        node.parts.append([self._jump(labels)])
        return node

    def _jump(self, labels: tuple[str, ...]) -> Node:
        return Node(f"if ({{}} && --fuel > 0) goto {self._rng.choice(labels)};",
                    [self._condition(self._rng.random() < 0.3)])

    def _cooperate(self, place: Place) -> Node:
        rng, target, value = self._rng, self._integer_variable(), self._value("uint")
        array = rng.choice(["local_uchar", "local_uint", "local_ulong"])
        wait = "barrier(CLK_LOCAL_MEM_FENCE);\n"
        choices = [
            Node(f"{array}[item] = {{}};\n{wait}{target} = {array}[{{}} % size];\n{wait}",
                 [value, self._value("uint", rng.random() < 0.3)]),
            Node(f"local_uint[item] = item;\n{wait}"
                 f"if ({{}}) {rng.choice(SHARED_ATOMICS)}(&local_uint[{{}} % size], {{}});\n"
                 f"{wait}{target} = local_uint[item];\n{wait}",
                 [self._condition(), self._value("uint"), value]),
        ]
        if width := self.sub_group_size:
            operation = rng.choice(["reduce_add", "reduce_max", "scan_exclusive_add",
                                    "scan_inclusive_max"])
            choices += [
                Node(f"{target} = sub_group_{operation}({{}});", [value]),
                Node(f"{target} = sub_group_any({{}}) != 0;", [self._condition()]),
                Node(f"{target} = sub_group_broadcast({{}}, {{}} % {width});",
                     [value, self._value("uint", True)]),
                Node(f"{target} = intel_sub_group_shuffle({{}}, {{}} % {width});",
                     [value, self._value("uint")]),
            ] * 2
        return rng.choice(choices)

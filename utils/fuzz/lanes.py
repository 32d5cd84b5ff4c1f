"""Random OpenCL kernels that work across lanes and on narrow types, each with a model in NumPy.

A kernel is one sub-group. Its variables are arrays of one value for each lane, and each statement
comes with a function that does the same to them in the enabled lanes.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from campaign import Case, Results
from device import Device
from model import DTYPES

State = dict[str, np.ndarray]
Evaluate = Callable[[State], np.ndarray]
TYPES = {"uchar": np.uint8, "ushort": np.uint16, "uint": np.uint32, "ulong": np.uint64}
SCALARS = {f"{name[1]}{n}": name for name in TYPES for n in range(3)}
# The operands of dpas: rows of A, B, and sums.
MATRICES = {f"a{n}": "ushort" for n in range(3)} | {name: "uint" for name in ("b0", "m0", "m1")}
SURFACE_ROWS, SURFACE_BYTES = 64, 128
COMBINERS: dict[str, np.ufunc] = {
    "add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum,
    "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}


@dataclass
class Statement:
    text: str
    run: Callable[[State, np.ndarray], None]


def assign(name: str, text: str, value: Evaluate) -> Statement:
    def run(state: State, enabled: np.ndarray) -> None:
        state[name] = np.where(enabled, value(state).astype(state[name].dtype), state[name])
    return Statement(f"{name} = {text};", run)


def run_all(body: list[Statement], state: State, enabled: np.ndarray) -> None:
    for statement in body if enabled.any() else []:
        state["enabled"] = enabled
        statement.run(state, enabled)


def get_surface(state: State, element: str) -> np.ndarray:
    return state["surface"].view(TYPES[element]).reshape(SURFACE_ROWS, -1)


def join(body: list[Statement]) -> str:
    return "\n".join(statement.text for statement in body)


class Kernel(Case):
    """Its arguments are the values of the variables, a surface, and small uniform numbers."""

    per_module = 8
    prelude = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rng = self._rng = random.Random(seed)
        self._uses_matrices = rng.random() < 0.35
        self.width = 16 if self._uses_matrices else rng.choice([16, 32])
        self._lanes = np.arange(self.width, dtype=np.uint32)
        self._data = np.random.default_rng(seed)
        self.numbers = self._data.integers(0, 4, 8, np.uint32)
        self.surface = self._data.integers(0, 256, SURFACE_ROWS * SURFACE_BYTES, np.uint8)
        self._rows = {name: 1 for name in SCALARS}
        self._rows |= {name: 8 for name in MATRICES if self._uses_matrices}
        shape = sum(self._rows.values()), self.width
        self.values = self._data.integers(0, 2**64, shape, np.uint64)
        self._body = self._block(rng.randint(3, 9), 2, True)

    def _pick(self, kind: str) -> str:
        return self._rng.choice([name for name in self._rows if name[0] == kind])

    def _number(self) -> tuple[str, int]:
        index = self._rng.randrange(len(self.numbers))
        return f"numbers[{index}]", int(self.numbers[index])

    def _pattern(self, depth: int) -> tuple[str, np.ndarray]:
        rng = self._rng
        if depth == 0:
            text, value = rng.choice([("lane", self._lanes)] * 8 + [self._number(), ("5u", 5)])
            return text, np.broadcast_to(np.uint32(value), self.width)
        text, value = self._pattern(depth - 1)
        n = rng.choice([1, 2, 4, 8, 16, rng.randrange(1, self.width)])
        return rng.choice([
            (f"({text} + {n})", value + n), (f"({text} - {n})", value - n),
            (f"({n} - {text})", n - value), (f"({text} ^ {n})", value ^ n),
            (f"({text} | {n})", value | n), (f"({text} & ~{n})", value & ~np.uint32(n)),
            (f"({text} * {n})", value * n), (f"({text} / {n})", value // n),
            (f"({text} % {n})", value % n),
            (f"min({text}, {n}u)", np.minimum(value, n)),
            (f"(lane < {n} ? {text} : lane)", np.where(self._lanes < n, value, self._lanes))])

    def _shuffle(self, converged: bool) -> Statement:
        """Lanes diverge in groups of eight, and then read only their own group."""
        kind = self._rng.choice("csiil")
        source, (text, index) = self._pick(kind), self._pattern(self._rng.randint(0, 2))
        reach = self.width if converged else 8
        text = f"({text} & {reach - 1}) | (lane & {self.width - reach})"
        index = index & (reach - 1) | self._lanes & (self.width - reach)
        return assign(self._pick(kind), f"sub_group_shuffle({source}, {text})",
                      lambda s: s[source][index])

    def _shift(self) -> Statement:
        rng, kind = self._rng, self._rng.choice("csiil")
        low, high = self._pick(kind), self._pick(kind)
        n = rng.randrange(self.width)
        text, n = rng.choice([(str(n), n)] * 4 + [self._number()])
        way, start = rng.choice([("down", n), ("up", self.width - n)])
        zero = rng.random() < 0.2
        first, index = f"({SCALARS[low]})0" if zero else low, start + self._lanes
        return assign(self._pick(kind), f"intel_sub_group_shuffle_{way}({first}, {high}, {text})",
                      lambda s: np.concatenate([s[low] * (not zero), s[high]])[index])

    def _combine(self) -> Statement:
        """A reduction or a scan, in any type, over the enabled lanes."""
        rng, source = self._rng, self._rng.choice(list(SCALARS))
        element = SCALARS[source][rng.randrange(2):]
        dtype = np.dtype(DTYPES[element])
        name, function = rng.choice(list(COMBINERS.items()))
        limits = np.iinfo(dtype)
        identity = {"mul": 1, "min": limits.max, "max": limits.min,
                    "and": limits.max + limits.min}.get(name, 0)
        own, other = self._lanes[:, None], self._lanes
        size = rng.choice([1, 2, 4, 8, 16])
        form, takes = rng.choice([
            ("non_uniform_reduce_%s(%s)", own >= 0),
            ("non_uniform_scan_inclusive_%s(%s)", other <= own),
            ("non_uniform_scan_exclusive_%s(%s)", other < own),
            (f"clustered_reduce_%s(%s, {size})", other // size == own // size)])

        operand, mask = f"({element}){source}", (1 << limits.bits) - 1
        if (name == "add" or name in ("min", "max") and "excl" not in form) and rng.random() < 0.5:
            # Small whole numbers add up exactly in any order, and convert back.
            operand, mask = f"({rng.choice(['half', 'float', 'double'])})({source} & 3)", 3

        def combine(state: State) -> np.ndarray:
            terms = np.where(takes & state["enabled"], (state[source] & mask).astype(dtype),
                             dtype.type(identity))
            return function.reduce(terms, axis=1, dtype=dtype)
        return assign(rng.choice(list(SCALARS)), "sub_group_" + form % (name, operand), combine)

    def _vote(self) -> Statement:
        source, mask = self._rng.choice(list(SCALARS)), self._rng.choice([1, 3, 15])
        test, lanes = f"({source} & {mask}) != 0", self._lanes
        ballot = f"sub_group_ballot({test})"
        # Each function takes the values, the enabled lanes, and those of them that pass the test.
        forms: list[tuple[str, Callable[..., Any]]] = [
            (ballot + ".x", lambda x, on, passed: (passed << lanes).sum()),
            (f"sub_group_ballot_bit_count({ballot})", lambda x, on, passed: passed.sum()),
            (f"sub_group_ballot_inclusive_scan({ballot})", lambda x, on, passed: passed.cumsum()),
            (f"!!sub_group_non_uniform_any({test})", lambda x, on, passed: passed.any()),
            (f"!!sub_group_non_uniform_all({test})", lambda x, on, passed: passed[on].all()),
            (f"!!sub_group_non_uniform_all_equal((uint){source} & {mask})",
             lambda x, on, passed: len(set(x[on] % (mask + 1))) == 1),
            ("!!sub_group_elect()", lambda x, on, passed: lanes == on.argmax()),
            (f"sub_group_broadcast_first({source})", lambda x, on, passed: x[on.argmax()])]
        text, function = self._rng.choice(forms)
        return assign(self._rng.choice(list(SCALARS)), text, lambda s: np.array(function(
            s[source], s["enabled"], s["enabled"] & (s[source] % (mask + 1) != 0))))

    def _scatter_lanes(self, depth: int) -> Statement:
        """Any lanes go on, as their values decide, so none reads a lane by its number."""
        rng, tested = self._rng, self._rng.choice(list(SCALARS))
        makers = [self._arithmetic, self._combine, self._combine, self._vote, self._vote]
        makers += [lambda: self._scatter_lanes(depth - 1)] * (depth > 1)
        body, otherwise = ([rng.choice(makers)() for _ in range(rng.randint(least, 2))]
                           for least in (1, 0))
        is_loop = rng.random() < 0.4

        def run(state: State, enabled: np.ndarray) -> None:
            counts = state[tested] % 3
            for turn in range(1 + is_loop):
                run_all(body, state, enabled & (turn < counts))
            run_all(otherwise, state, enabled if is_loop else enabled & (counts == 0))
        if is_loop:
            return Statement(f"for (uint n = {tested} % 3; n; n--) {{\n{join(body)}\n}}\n"
                             + join(otherwise), run)
        return Statement(f"if ({tested} % 3) {{\n{join(body)}\n}} else {{\n{join(otherwise)}\n}}",
                         run)

    def _arithmetic(self) -> Statement:
        a, b, result = self._rng.choices(list(SCALARS), k=3)
        operations: list[tuple[str, np.ufunc]] = [("+", np.add), ("*", np.multiply)]
        text, function = self._rng.choice(operations)
        return assign(result, f"(ulong){a} {text} {b}",
                      lambda s: function(s[a].astype(np.uint64), s[b]))

    def _dot(self) -> Statement:
        a, b, total = (self._pick("i") for _ in range(3))
        signs = self._rng.choice(["uu", "us", "su", "ss"])

        def dot(state: State) -> np.ndarray:
            x, y = (state[name].view("u1" if sign == "u" else "i1").astype(np.int64)
                    for name, sign in zip([a, b], signs))
            return (x * y).reshape(-1, 4).sum(axis=1) + state[total]
        call = f"dot_4x8packed_{signs}_{'uint' if signs == 'uu' else 'int'}({a}, {b})"
        return assign(self._pick("i"), f"{total} + {call}", dot)

    def _move_rows(self) -> Statement:
        """Writes one variable's values and reads others, as the rows of blocks."""
        rng, kind = self._rng, self._rng.choice("csil")
        name, count, (text, n) = self._pick(kind), rng.choice([1, 2, 4, 8]), self._number()
        element, rows = SCALARS[name], [self._pick(kind) for _ in range(count)]
        suffix, vector = f"_u{kind}{count if count > 1 else ''}", f"{element}{count}".rstrip("1")
        to, source, row = 16 * rng.randrange(64), 8 * rng.randrange(128), rng.randrange(count)

        def run(state: State, _: np.ndarray) -> None:
            data = np.concatenate([state[each] for each in rows]).view(np.uint8)
            state["surface"][to:to + data.size] = data
            block = state["surface"][source + 8 * n:][:data.size].view(TYPES[element])
            state[name] = block.reshape(count, -1)[row].copy()
        pointer = f"(global {element} *)(surface + "
        return Statement(f"intel_sub_group_block_write{suffix}({pointer}{to}), "
                         f"({vector})({', '.join(rows)})); barrier(CLK_GLOBAL_MEM_FENCE);\n"
                         f"{name} = intel_sub_group_block_read{suffix}({pointer}{source} + "
                         f"8 * {text})){f'.s{row}' if count > 1 else ''};", run)

    def _pass_through_local(self) -> Statement:
        """Writes a block to local memory, and reads it back as one of another type."""
        source, kind = self._pick(self._rng.choice("il")), self._rng.choice("csi")
        name = self._pick(kind)
        count = np.dtype(TYPES[SCALARS[source]]).itemsize // np.dtype(TYPES[SCALARS[name]]).itemsize
        row, wait = self._rng.randrange(count), "barrier(CLK_LOCAL_MEM_FENCE);"
        read = (f"intel_sub_group_block_read_u{kind}{count if count > 1 else ''}"
                f"((local {SCALARS[name]} *)tile){f'.s{row}' if count > 1 else ''}")
        statement = assign(name, read, lambda s: s[source].view(TYPES[SCALARS[name]])
                           .reshape(count, -1)[row])
        return Statement(f"intel_sub_group_block_write_u{source[0]}((local {SCALARS[source]} *)"
                         f"tile, {source}); {wait}\n{statement.text} {wait}", statement.run)

    def _read_tiles(self) -> Statement:
        rng = self._rng
        blocks, columns = rng.choice([1, 2, 4]), rng.choice([1, 2])
        (text, y), x = self._number(), 2 * rng.randrange(8)
        rows = 8 * blocks * columns
        starts = {self._pick("a"): rng.randrange(0, rows - 7, step) for step in (1, 8)}
        copies = "".join(f"{name} = vload8(0, t + {start});" for name, start in starts.items())

        def run(state: State, _: np.ndarray) -> None:
            words = get_surface(state, "ushort")[y:y + 8 * blocks, x:]
            tile = np.concatenate([words[:, 16 * n:16 * n + 16] for n in range(columns)])
            for name, start in starts.items():
                state[name] = tile[start:start + 8].copy()
        return Statement(f"{{ ushort t[{rows}]; intel_sub_group_2d_block_read_16b_{8 * blocks}r16x"
                         f"{columns}c(SURFACE, (int2)({x}, {text}), t); {copies} }}", run)

    def _write_tile(self) -> Statement:
        name, y = self._pick(self._rng.choice("am")), self._rng.randrange(24)
        element = MATRICES[name]

        def run(state: State, _: np.ndarray) -> None:
            get_surface(state, element)[y:y + 8, :16] = state[name]
        return Statement(f"{{ {element}8 t = {name}; intel_sub_group_2d_block_write_"
                         f"{16 if name[0] == 'a' else 32}b_8r16x1c(SURFACE, (int2)(0, {y}), "
                         f"(private {element} *)&t); }}", run)

    def _multiply(self) -> Statement:
        a, total = self._pick("a"), self._pick("m")

        def product(state: State) -> np.ndarray:
            b = np.ascontiguousarray(state["b0"].T).view(np.uint8).T
            rows = np.ascontiguousarray(state[a]).view(np.uint8)
            return state[total] + rows.astype(np.uint32) @ b
        call = f"intel_sub_group_u8_u8_matrix_mad_k32({a}, b0, as_int8({total}))"
        return assign(self._pick("m"), f"as_uint8({call})", product)

    def _change_matrix(self) -> Statement:
        kind = self._rng.choice("aamb")
        source, scalar = self._pick(kind), self._pick("s" if kind == "a" else "i")
        order = self._rng.sample(range(8), 8)
        return self._rng.choice([
            assign(self._pick(kind), source, lambda s: s[source]),
            assign(self._pick(kind), f"{source} + {scalar}", lambda s: s[source] + s[scalar]),
            assign(self._pick(kind), f"{source}.s{''.join(map(str, order))}",
                   lambda s: s[source][order]),
            assign(scalar, f"{source}.s{order[0]}", lambda s: s[source][order[0]])])

    def _repeat(self, depth: int, converged: bool) -> Statement:
        text, count = self._number()
        counts = np.full(self.width, count)
        if self._rng.random() < 0.4:
            text, counts = f"({text} + lane / 8) % 4", (counts + self._lanes // 8) % 4
            converged = False
        body = self._block(self._rng.randint(1, 4), depth - 1, converged)
        head, turns = self._rng.choice([(f"if ({text})", 1), (f"for (uint n = {text}; n; n--)", 3)])

        def run(state: State, enabled: np.ndarray) -> None:
            for turn in range(turns):
                run_all(body, state, enabled & (turn < counts))
        return Statement(f"{head} {{\n{join(body)}\n}}", run)

    def _block(self, length: int, depth: int, converged: bool) -> list[Statement]:
        makers = [self._arithmetic, self._dot] + [lambda: self._shuffle(converged)] * 2
        makers += [self._combine, self._vote, lambda: self._scatter_lanes(2)]
        if converged:
            makers += [self._shift, self._move_rows, self._pass_through_local]
        if depth:
            makers += [lambda: self._repeat(depth, converged)] * 2
        if self._uses_matrices:
            makers += [self._change_matrix] * 2
        if self._uses_matrices and converged:
            makers += [self._read_tiles, self._write_tile, self._multiply] * 2
        return [self._rng.choice(makers)() for _ in range(length)]

    def __str__(self) -> str:
        loads, stores, first = [], [], 0
        for name, rows in self._rows.items():
            element = (SCALARS | MATRICES)[name]
            loads.append(f"{element}{rows if rows > 1 else ''} {name};")
            for row in range(rows):
                slot = f"values[{(first + row) * self.width} + lane]"
                part = f"{name}.s{row}" if rows > 1 else name
                loads.append(f"{part} = {slot};")
                stores.append(f"{slot} = {part};")
            first += rows
        return (f"#define SURFACE surface, {SURFACE_BYTES}, {SURFACE_ROWS}, {SURFACE_BYTES}\n"
                f"kernel __attribute__((intel_reqd_sub_group_size({self.width})))\n"
                f"void {self.name}(global ulong *values, global uchar *surface,\n"
                f"constant uint *numbers) {{\nuint lane = get_sub_group_local_id();\n"
                "local ulong2 tile[16];\n"
                f"{' '.join(loads)}\n{join(self._body)}\n{' '.join(stores)}\n}}\n")

    def expect(self, device: Device, reference: Any) -> Results:
        state, first = {"surface": self.surface.copy()}, 0
        for name, rows in self._rows.items():
            value = self.values[first:first + rows] if rows > 1 else self.values[first]
            state[name] = value.astype(TYPES[(SCALARS | MATRICES)[name]])
            first += rows
        run_all(self._body, state, np.full(self.width, True))
        values = np.vstack([state[name].astype(np.uint64) for name in self._rows])
        return {"values": values, "surface": state["surface"]}

    def run(self, device: Device, program: Any) -> Results:
        values, surface = self.values.copy(), self.surface.copy()
        device.run(program, self.name, self.width, self.width, values, surface, self.numbers)
        return {"values": values, "surface": surface}

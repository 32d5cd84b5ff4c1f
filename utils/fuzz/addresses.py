"""Random address expressions as LLVM IR, each with the addresses that it has in every lane.

The values are worked out as the IR is written. So an instruction gets a no-wrap flag only if the
flag is true, and a last term can bring the most extreme expression back into a buffer.
"""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from campaign import Case, Results
from device import Device

LANES = 32
GLOBAL, CONSTANT, LOCAL, PRIVATE, GENERIC = 1, 2, 3, 0, 4
BUFFER_BYTES = {GLOBAL: 1 << 21, CONSTANT: 1 << 16, LOCAL: 1 << 13, PRIVATE: 1 << 8}
# The ends of the offset fields, and of the integer types.
EDGES = [1 << n for n in (11, 12, 15, 16, 19, 20, 28, 31, 32, 63)]
CONTENTS = np.random.default_rng(0).integers(0, 256, BUFFER_BYTES[GLOBAL], np.uint8)
MODULE_HEADER = """\
target triple = "spir64"
declare spir_func i64 @_Z12get_local_idj(i32) nounwind willreturn memory(none)
declare spir_func void @_Z7barrierj(i32) convergent nounwind
"""


@dataclass
class Value:
    name: str
    bits: int
    lanes: list[int]  # unsigned

    def __str__(self) -> str:
        return f"i{self.bits} {self.name}"

    def signed(self) -> list[int]:
        return [x - (x >> (self.bits - 1) << self.bits) for x in self.lanes]


@dataclass
class Access:
    kind: str  # load, store or add
    size: int
    offsets: list[int]  # in each lane, from the start of the buffer


def constant(value: int, bits: int) -> Value:
    lanes = [value % (1 << bits)] * LANES
    return Value(str(Value("", bits, lanes).signed()[0]), bits, lanes)


class Kernel(Case):
    """A kernel that makes a few accesses to neighbouring addresses.

    Its arguments are the buffer, a table with a column of i64 inputs for each lane, and a table
    for what each lane loads. Row 0 of the inputs tells which lanes take part.
    """

    suffix = ".ll"
    per_module = 25
    prelude = MODULE_HEADER

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rng = self._rng = random.Random(seed)
        self.space = rng.choice([GLOBAL, GLOBAL, GLOBAL, CONSTANT, LOCAL, LOCAL, PRIVATE])
        self.size = BUFFER_BYTES[self.space]
        self.inputs: list[list[int]] = [[]]
        self.accesses: list[Access] = []
        self._lines: list[str] = []
        self._uniform = rng.random() < 0.2
        self._generic = self.space != CONSTANT and rng.random() < 0.15
        self._build()
        self.active = [self._is_valid(lane) for lane in range(LANES)]
        self.inputs[0] = [int(active) for active in self.active]

    def _emit(self, text: str) -> str:
        name = f"%t{len(self._lines)}"
        self._lines.append(f"{name} = {text}")
        return name

    def _input(self, lanes: list[int], bits: int) -> Value:
        """Loads values that the compiler cannot know, once for all lanes if they are equal."""
        lanes = [x % (1 << bits) for x in lanes]
        row = "%inputs" if len(set(lanes)) == 1 else "%column"
        index = len(self.inputs) * LANES
        at = self._emit(f"getelementptr i64, ptr addrspace(1) {row}, i64 {index}")
        self.inputs.append(lanes)
        return Value(self._emit(f"load i{bits}, ptr addrspace(1) {at}"), bits, lanes)

    def _number(self) -> int:
        rng = self._rng
        if rng.random() < 0.5:
            return rng.choice([1, 1, 4, 4, 16]) * rng.randint(-20, 40)
        return rng.choice([1, -1]) * rng.choice(EDGES) + rng.choice([0, 0, 1, -1, 4, -4, -8, 12])

    def _binary(self, op: str, a: Value, b: Value) -> Value:
        def exact(xs: list[int], ys: list[int]) -> list[int]:
            return [{"add": x + y, "sub": x - y, "mul": x * y, "or": x | y, "and": x & y,
                     "shl": x << (y & 63)}[op] for x, y in zip(xs, ys)]

        unsigned = exact(a.lanes, b.lanes)
        result = Value("", a.bits, [x % (1 << a.bits) for x in unsigned])
        if op in ("or", "and"):
            holds = {"disjoint": op == "or" and not any(x & y for x, y in zip(a.lanes, b.lanes))}
        else:
            holds = {"nuw": unsigned == result.lanes,
                     "nsw": exact(a.signed(), b.signed()) == result.signed()}
        flags = [flag for flag, true in holds.items() if true and self._rng.random() < 0.7]
        result.name = self._emit(" ".join([op, *flags, f"{a}, {b.name}"]))
        return result

    def _resize(self, x: Value, bits: int) -> Value:
        if bits == x.bits:
            return x
        op = "trunc" if bits < x.bits else self._rng.choice(["sext", "sext", "zext"])
        lanes = [v % (1 << bits) for v in (x.signed() if op == "sext" else x.lanes)]
        if op == "zext" and x.signed() == x.lanes and self._rng.random() < 0.5:
            op += " nneg"
        return Value(self._emit(f"{op} {x} to i{bits}"), bits, lanes)

    def _step(self, x: Value) -> Value:
        rng = self._rng
        op = rng.choice(["add", "add", "add", "sub", "sub", "or", "mul", "shl", "and", "resize"])
        if op == "resize":
            return self._resize(x, rng.choice([16, 32, 32, 64, 64]))
        number = {"or": rng.choice([1, 2, 4, 12, 1 << 16]), "shl": rng.randint(1, 5),
                  "mul": rng.choice([3, 4, 12, -1, -4]), "and": rng.choice([63, 0xFFFF, -4]),
                  }.get(op, self._number())
        other = constant(number, x.bits)
        if op in ("add", "sub") and rng.random() < 0.25:
            other = self._input(other.lanes, x.bits)
        if op in ("add", "sub", "or") and rng.random() < 0.3:
            x, other = other, x
        return self._binary(op, x, other)

    def _chain(self, x: Value, seed: int, length: int) -> Value:
        """Applies the steps that `seed` picks, so that every access gets the same ones."""
        saved, self._rng = self._rng, random.Random(seed)
        for _ in range(length):
            x = self._step(x)
        x = self._resize(x, 64) if self._rng.random() < 0.8 else x
        self._rng = saved
        return x

    def _advance(self, pointer: Value, index: Value, scale: int) -> Value:
        offsets = [p + scale * i for p, i in zip(pointer.signed(), index.signed())]
        inside = all(0 <= x <= self.size for x in offsets + pointer.signed())
        flag = " inbounds" if inside and self._rng.random() < 0.7 else ""
        base = f"{self._pointer} {pointer.name}"
        name = self._emit(f"getelementptr{flag} i{8 * scale}, {base}, {index}")
        return Value(name, 64, [x % (1 << 64) for x in offsets])

    def _build(self) -> None:
        rng = self._rng
        self._pointer = f"ptr addrspace({GENERIC if self._generic else self.space})"
        base = Value("%generic" if self._generic else "%memory", 64, [0] * LANES)
        size = rng.choice([1, 2, 4, 4, 4, 4, 8, 16])
        scale = rng.choice([1, min(size, 8), min(size, 8)])
        stride = 0 if self._uniform else size // scale * rng.choice([1, 1, 2, 4, -1])
        # The lanes start close to an edge, so that some may wrap and others not.
        start = self._number() - stride * rng.randrange(LANES)
        bits = rng.choice([16, 32, 32, 32, 64])
        index = self._input([start + stride * lane for lane in range(LANES)], bits)
        for _ in range(rng.randint(0, 2)):
            index = self._step(index)

        chain, length = rng.getrandbits(32), rng.randint(0, 3)
        offset = constant(self._number(), 64)
        order = rng.sample(range(3), 3)
        kinds = ["load"] if self.space == CONSTANT else ["load", "load", "store", "add"]
        if self.space == PRIVATE or size != 4:
            kinds = kinds[:3]
        kind, correction = rng.choice(kinds), None
        for number in range(rng.randint(1, 4)):
            if rng.random() < 0.2:
                label = f"next{number}"
                self._lines += [f"br label %{label}", f"{label}:"]
            distance = number and rng.choice([number, number, -number, 33 * number, 1 << 17])
            moved = self._binary("add", index, constant(distance * size // scale, index.bits))
            moved = self._chain(moved, chain, length)
            correction = correction or self._correct(moved, scale, offset, size)
            terms = [(moved, scale), (offset, 1), (correction, 1)]
            pointer = base
            for term in order:
                pointer = self._advance(pointer, *terms[term])
            self._access(Access(kind, size, pointer.signed()), pointer)

    def _correct(self, index: Value, scale: int, offset: Value, size: int) -> Value:
        """Returns the term that brings some lanes, or all of them, into the buffer."""
        rng = self._rng
        sums = [scale * i + offset.signed()[0] for i in index.signed()]
        target = rng.choice([0, self.size - size, self.size // 2, rng.randrange(self.size)])
        target -= target % size
        if not self._uniform and rng.random() < 0.3:
            return self._input([(target + 5 * size * lane) % self.size - total
                                for lane, total in enumerate(sums)], 64)
        term = constant(target - rng.choice(sums), 64)
        return term if rng.random() < 0.5 else self._input(term.lanes, 64)

    def _access(self, access: Access, pointer: Value) -> None:
        size, number = access.size, len(self.accesses)
        # An access that no lane can share with the others would leave the case empty.
        self.accesses.append(access)
        if not any(self._is_valid(lane) for lane in range(LANES)):
            self.accesses.pop()
            return
        type_ = "<4 x i32>" if size == 16 else f"i{8 * size}"
        where = f"{self._pointer} {pointer.name}"
        if access.kind == "add":
            self._emit(f"atomicrmw add {where}, i32 {number + 1} monotonic")
        elif access.kind == "store":
            # Lanes that meet store the same.
            value = "splat (i32 90)" if size == 16 else "90"
            self._lines.append(f"store {type_} {value}, {where}, align {size}")
        else:
            loaded = self._emit(f"load {type_}, {where}, align {size}")
            slot = self._emit(f"getelementptr <4 x i32>, ptr addrspace(1) %slots, i64 {number}")
            self._lines.append(f"store {type_} {loaded}, ptr addrspace(1) {slot}")

    def _is_valid(self, lane: int) -> bool:
        return all(0 <= a.offsets[lane] <= self.size - a.size and a.offsets[lane] % a.size == 0
                   for a in self.accesses)

    def _copy(self, label: str, before: str, to: str, source: str, own: bool) -> str:
        """A loop that copies the whole buffer, shared among the lanes unless it is their own."""
        return f"""\
  br label %{label}
{label}:
  %{label}.i = phi i64 [{0 if own else '%lane'}, %{before}], [%{label}.next, %{label}]
  %{label}.from = getelementptr i32, {source}, i64 %{label}.i
  %{label}.to = getelementptr i32, {to}, i64 %{label}.i
  %{label}.word = load i32, {source.rsplit(' ', 1)[0]} %{label}.from
  store i32 %{label}.word, {to.rsplit(' ', 1)[0]} %{label}.to
  %{label}.next = add i64 %{label}.i, {1 if own else LANES}
  %{label}.more = icmp ult i64 %{label}.next, {self.size // 4}
  br i1 %{label}.more, label %{label}, label %{label}.done
{label}.done:
"""

    def __str__(self) -> str:
        """Local and private memory start as a copy of the buffer, and are copied back."""
        head = fill = drain = ""
        memory, own = f"ptr addrspace({self.space}) %memory", self.space == PRIVATE
        argument = f"ptr addrspace({CONSTANT if self.space == CONSTANT else GLOBAL}) %buffer"
        if self.space == LOCAL:
            head = f"@{self.name}.local = internal addrspace(3) global [{self.size} x i8] undef, " \
                   "align 16\n"
            barrier = "  call spir_func void @_Z7barrierj(i32 1)\n"
            start = f"getelementptr i8, ptr addrspace(3) @{self.name}.local, i64 0"
            fill = self._copy("fill", "entry", memory, argument, own) + barrier
            drain = barrier + self._copy("drain", "end", argument, memory, own)
        elif own:
            start = f"alloca [{self.size} x i8], align 16"
            mine = "ptr addrspace(1) %mine"
            fill = f"  %mine = getelementptr [{self.size} x i8], {argument}, i64 %lane\n"
            fill += self._copy("fill", "entry", memory, mine, own)
            drain = self._copy("drain", "end", mine, memory, own)
        else:
            start = f"getelementptr i8, {argument}, i64 0"
        if self._generic:
            fill += f"  %generic = addrspacecast {memory} to ptr addrspace(4)\n"
        body = "".join(f"  {line}\n" for line in self._lines)
        return f"""{head}\
define spir_kernel void @{self.name}({argument}, ptr addrspace(1) %inputs, \
ptr addrspace(1) %results) {{
entry:
  %memory = {start}
  %lane = call spir_func i64 @_Z12get_local_idj(i32 0)
  %column = getelementptr i64, ptr addrspace(1) %inputs, i64 %lane
  %slots = getelementptr [4 x <4 x i32>], ptr addrspace(1) %results, i64 %lane
{fill}\
  %takes.part = load i64, ptr addrspace(1) %column
  %active = icmp ne i64 %takes.part, 0
  br i1 %active, label %body, label %end
body:
{body}\
  br label %end
end:
{drain}\
  ret void
}}
"""

    def get_option_sets(self) -> list[list[str]]:
        # Without the optimizer, the backend sees each expression as it was generated.
        level = ["-O2"] + ["-Xclang", "-disable-llvm-passes"] * (self.module_number % 2)
        return [[*level, "-mllvm", f"-gen-fold-offsets={fold}"] for fold in ("true", "false")]

    def _make_buffers(self) -> tuple[np.ndarray, np.ndarray]:
        copies = LANES if self.space == PRIVATE else 1
        return CONTENTS[: self.size * copies].copy(), np.zeros(LANES * 64, np.uint8)

    def expect(self, device: Device, reference: Any) -> Results:
        memory, results = self._make_buffers()
        for number, access in enumerate(self.accesses):
            for lane in np.flatnonzero(self.active):
                at = access.offsets[lane] + (self.size * lane if self.space == PRIVATE else 0)
                data = memory[at:at + access.size]
                if access.kind == "load":
                    results[64 * lane + 16 * number:][: access.size] = data
                elif access.kind == "add":
                    data.view(np.uint32)[:] += np.uint32(number + 1)
                else:
                    data.view(f"u{4 if access.size == 16 else access.size}")[:] = 90
        return {"memory": memory, "results": results}

    def run(self, device: Device, program: Any) -> Results:
        memory, results = self._make_buffers()
        inputs = np.array(self.inputs, np.uint64)
        device.run(program, self.name, LANES, LANES, memory, inputs, results)
        return {"memory": memory, "results": results}

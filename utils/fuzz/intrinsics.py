"""LLVM's intrinsics and instructions on vectors of random types. The host runs the same IR."""

from __future__ import annotations

import ctypes
import random
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from campaign import Case, Results, choose_backend_options
from device import Device, Failure
from host import get_address, load_on_host
from model import ITEMS, make_numbers

SLOT_BYTES = 256
FLOATS = {"half": 16, "float": 32, "double": 64}
WIDTHS = [8, 16, 32, 64] * 4 + [1, 4, 7, 24, 33, 48, 65, 128]
LENGTHS = [1, 2, 2, 3, 4, 4, 5, 7, 8, 16]
# The host passes these through memory, where it misplaces elements of odd widths.
THROUGH_MEMORY = re.compile(r"masked|compress|vector\.(insert|extract)")

# In these, {T} is the vector and {S} its scalar. {M} is a mask of that length, {W} has 32-bit
# integers, {J} integers of any width, and {G} floats. Operation gives the other letters, and
# makes data that suit the name of each operand.
INTEGER_FORMS = [
    *(f"{{T}} {name}({{T}} %a, {{T}} %b)" for name in (
        "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat".split())),
    *(f"{{T}} {name}({{T}} %a, i1 0)" for name in ("abs", "ctlz", "cttz")),
    *(f"{{T}} {name}({{T}} %a)" for name in ("ctpop", "bitreverse", "bswap")),
    *(f"{{T}} {name}({{T}} %a, {{T}} %b, {{T}} %c)" for name in ("fshl", "fshr")),
    *(f"{{T}} {name}({{T}} %a, {{T}} %shift)" for name in ("sshl.sat", "ushl.sat")),
    *(f"{{W}} {name}({{T}} %a, {{T}} %b)" for name in ("scmp", "ucmp")),
    *(f"{{{{{{T}}, {{M}}}}}} {sign}{name}.with.overflow({{T}} %a, {{T}} %b)"
      for sign in "su" for name in ("add", "sub", "mul")),
    *(f"{{T}} {sign}mul.fix{end}({{T}} %a, {{T}} %b, i32 {{scale}})"
      for sign in "su" for end in ("", ".sat")),
    *(f"{{S}} vector.reduce.{name}({{T}} %a)" for name in (
        "add mul and or xor smin smax umin umax".split())),
    *(f"{{T}} = {name} {{T}} %a, %b" for name in ("add", "sub", "mul", "and", "or", "xor")),
    *(f"{{T}} = {name} {{T}} %a, %shift" for name in ("shl", "lshr", "ashr")),
    *(f"{{T}} = {name} {{T}} %a, %divisor" for name in ("udiv", "sdiv", "urem", "srem")),
    *(f"{{M}} = icmp {name} {{T}} %a, %b" for name in ("eq", "ult", "sle", "sgt")),
    *(f"{{G}} = {name} {{T}} %a to {{G}}" for name in ("sitofp", "uitofp")),
    *(f"{{S}} vp.reduce.{name}({{S}} %scalar, {{T}} %a, {{M}} %mask, i32 %index)"
      for name in ("add", "and", "smin", "umax")),
    "{T} vp.merge({M} %mask, {T} %a, {T} %b, i32 %index)",
    "{X} = sext {T} %a to {X}",
    "i{total} = bitcast {T} %a to i{total}",
    "i32 experimental.cttz.elts({M} %mask, i1 0)",
    "{M} get.active.lane.mask(i32 %index, i32 {scale})",
    "{W} stepvector()",
]
FLOAT_FORMS = [
    *(f"{{T}} {name}({{T}} %a)" for name in (
        "fabs floor ceil trunc rint nearbyint round roundeven canonicalize "
        "arithmetic.fence".split())),
    *(f"{{T}} {name}({{T}} %a, {{T}} %b)" for name in ("minimum", "maximum", "copysign")),
    *(f"{{T}} {name}({{T}} %a, {{T}} %nonzero)" for name in (
        "minnum", "maxnum", "minimumnum", "maximumnum")),
    "{T} fma({T} %a, {T} %b, {T} %c)",
    "{T} fmuladd({T} %exact, {T} %exact, {T} %c)",
    "{T} ldexp({T} %a, {W} %exponent)",
    "{{{T}, {W}}} frexp({T} %finite)",
    "{{{T}, {T}}} modf({T} %a)",
    "{M} is.fpclass({T} %a, i32 {classes})",
    *(f"{{J}} {name}({{T}} %a)" for name in ("fptosi.sat", "fptoui.sat")),
    *(f"{{L}} {name}({{T}} %exact)" for name in ("lrint", "llrint", "lround", "llround")),
    *(f"{{S}} vector.reduce.{name}({{T}} %nonzero)" for name in ("fmin", "fmax")),
    *(f"{{S}} vector.reduce.{name}({{T}} %a)" for name in ("fminimum", "fmaximum")),
    *(f"{{S}} vector.reduce.{name}({{S}} 1.0, {{T}} %a)" for name in ("fadd", "fmul")),
    *(f"{{T}} = {name} {{T}} %a, %b" for name in ("fadd", "fsub", "fmul", "fdiv", "frem")),
    *(f"{{M}} = fcmp {name} {{T}} %a, %b" for name in ("oeq", "one", "ult", "oge", "uno")),
    *(f"{{W}} = {name} {{T}} %{kind} to {{W}}" for name, kind in (("fptosi", "exact"),
                                                                  ("fptoui", "unit"))),
    "{O} = {resize} {T} %a to {O}",
    "{T} = fneg {T} %a",
    "{T} sqrt({T} %a)",
]
# These are not rounded correctly. The maths tests judge their precision.
CLOSE_FORMS = [
    *(f"{{T}} {name}({{T}} %unit)" for name in (
        "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10".split())),
    *(f"{{T}} {name}({{T}} %unit, {{T}} %exact)" for name in ("pow", "atan2")),
    "{T} powi({T} %unit, i32 3)",
    "{{{T}, {T}}} sincos({T} %unit)",
]
MOVING_FORMS = [
    "{T} vector.reverse({T} %a)",
    "{T} vector.splice.left({T} %a, {T} %b, i32 {at})",
    "{T} vector.splice.right({T} %a, {T} %b, i32 {at})",
    "{D} vector.interleave2({T} %a, {T} %b)",
    "{{{T}, {T}}} vector.deinterleave2({D} %double)",
    "{T} vector.extract({D} %double, i64 {length})",
    "{D} vector.insert({D} %double, {T} %a, i64 {length})",
    "{T} experimental.vector.compress({T} %a, {M} %mask, {T} %variable)",
    "{T} masked.load(ptr addrspace(1) align 1 %source, {M} %mask, {T} %a)",
    "{T} masked.expandload(ptr %array, {M} %mask, {T} %a)",
    "{T} masked.gather({P} align 1 %sources, {M} %mask, {T} %a)",
    "void masked.store({T} %a, ptr addrspace(1) align 1 %target, {M} %mask)",
    "void masked.compressstore({T} %a, ptr %array, {M} %mask)",
    "void masked.scatter({T} %a, {P} align 1 %targets, {M} %mask)",
    "{T} = select {M} %mask, {T} %a, {T} %b",
    "{T} = shufflevector {T} %a, {T} %b, {W} <{order}>",
    "{S} = extractelement {T} %a, i32 %index",
    "{T} = insertelement {T} %a, {S} %scalar, i32 %index",
]


@dataclass(frozen=True)
class Vector:
    """A length of 0 is a scalar. In memory, an integer is widened to a power of two."""

    scalar: str
    length: int

    @property
    def bits(self) -> int:
        return FLOATS.get(self.scalar) or int(self.scalar[1:])

    @property
    def stored(self) -> Vector:
        bits = max(8, 1 << (self.bits - 1).bit_length())
        return self if self.scalar in FLOATS else Vector(f"i{bits}", self.length)

    def __str__(self) -> str:
        return f"<{self.length} x {self.scalar}>" if self.length else self.scalar


def parse_types(text: str) -> list[Vector]:
    found = re.findall(r"(?:<(\d+) x )?(i\d+|half|float|double)", text)
    return [Vector(scalar, int(length or 0)) for length, scalar in found]


class Operation:
    """Reads each operand from a slot of the item's row, and writes each result to one."""

    def __init__(self, seed: str, first_slot: int) -> None:
        rng = self._rng = random.Random(seed)
        self._data = np.random.default_rng(rng.getrandbits(32))
        self._first_slot = first_slot
        self.slots: list[np.ndarray] = []
        self.results: dict[int, Vector] = {}
        self.lines: list[str] = []
        self._array = ""
        form = rng.choice(INTEGER_FORMS + FLOAT_FORMS + CLOSE_FORMS + MOVING_FORMS)
        self.is_close = form in CLOSE_FORMS
        t = self._type = self._choose_type(form)
        n = t.length
        other = Vector(rng.choice([name for name in FLOATS if name != t.scalar]), n)
        text = form.format(
            X=Vector("i128", n), O=other, resize="fpext" if other.bits > t.bits else "fptrunc",
            T=t, S=t.scalar, M=Vector("i1", n), W=Vector("i32", n), L=Vector("i64", n),
            J=Vector(f"i{rng.choice(WIDTHS)}", n), G=Vector(rng.choice(list(FLOATS)), n),
            D=Vector(t.scalar, 2 * n), P=f"<{n} x ptr addrspace(1)>", length=n, total=n * t.bits,
            scale=rng.randrange(t.bits), classes=rng.randrange(1024), at=rng.randrange(n),
            order=", ".join(f"i32 {rng.randrange(2 * n)}" for _ in range(n)))
        self._emit(re.sub(r"%([a-z]+)", lambda found: self._make_operand(found[1]), text))

    def _choose_type(self, form: str) -> Vector:
        """The host cannot compile modf of halves, nor some forms for one element."""
        rng = self._rng
        if form in INTEGER_FORMS or form in MOVING_FORMS and rng.random() < 0.7:
            widths = [w for w in WIDTHS if ("bswap" not in form or w % 16 == 0)
                      and (not THROUGH_MEMORY.search(form) or w in (8, 16, 32, 64))
                      and ("%divisor" not in form or w > 2) and (".fix" not in form or w <= 64)
                      and ("sext" not in form or w < 128)]
            scalar = f"i{rng.choice(widths)}"
        else:
            scalar = rng.choice([name for name in FLOATS if name != "half" or "modf" not in form])
        most = 3 if self.is_close or re.search("div|rem", form) else 16
        room = 128 if "bitcast" in form else 512
        least = 2 if re.search("compress|cttz.elts", form) else 1
        return Vector(scalar, rng.choice([n for n in LENGTHS if least <= n <= most
                                          and n * Vector(scalar, 0).bits <= room]))

    def _add(self, text: str) -> str:
        name = f"%v{self._first_slot}.{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def _add_slot(self, data: np.ndarray, row: str = "%row") -> str:
        data = np.ascontiguousarray(data).view(np.uint8)
        self.slots.append(np.pad(data, [(0, 0), (0, SLOT_BYTES - data.shape[1])]))
        offset = (self._first_slot + len(self.slots) - 1) * SLOT_BYTES
        return self._add(f"getelementptr i8, ptr addrspace(1) {row}, i32 {offset}")

    def _make_data(self, kind: str, t: Vector) -> np.ndarray:
        data, shape = self._data, (ITEMS, max(t.length, 1))
        if t.scalar in FLOATS:
            x = make_numbers(data, np.dtype(f"f{t.bits // 8}"), shape[1])
            return {"exact": data.integers(1, 24, shape) / 2 * data.choice([1, -1], shape),
                    "unit": data.uniform(0.4, 0.9, shape), "finite": np.nan_to_num(x),
                    "nonzero": np.where(x == 0, 3, x)
                    }.get(kind, np.where(data.random(shape) < 0.03, np.nan, x)).astype(x.dtype)
        size = t.stored.bits // 8
        words = make_numbers(data, np.dtype(f"i{min(size, 8)}"), shape[1] * max(size // 8, 1))
        if kind == "exponent":
            return np.where(words % 5 == 0, words, words % 300 - 150)
        if kind in ("shift", "index"):
            bound = t.bits if kind == "shift" else self._type.length
            words = data.integers(0, bound, words.shape).astype(words.dtype)
            words[:, 1::2] *= size <= 8
        # A divisor is neither 0 nor -1.
        return (words | 2) & ~1 if kind == "divisor" else words

    def _spell_constant(self, t: Vector, row: np.ndarray) -> str:
        if t.scalar == "half":
            items = [f"0xH{bits:04X}" for bits in row.view(np.uint16)]
        elif t.scalar in FLOATS:
            items = [f"0x{bits:016X}" for bits in row.astype(np.float64).view(np.uint64)]
        else:
            items = [str(int.from_bytes(words.tobytes(), "little") % (1 << t.bits))
                     for words in row.reshape(max(t.length, 1), -1)]
        if not t.length:
            return items[0]
        if self._rng.random() < 0.5:
            return f"splat ({t.scalar} {items[0]})"
        return f"<{', '.join(f'{t.scalar} {item}' for item in items)}>"

    def _make_operand(self, kind: str) -> str:
        """It is a constant, the same for all items, or each item's own."""
        t, n = self._type, self._type.length
        if kind == "array":
            self._array = self._add(f"alloca {t}")
            self.lines.append(f"store {t} {self._make_operand('a')}, ptr {self._array}")
            return self._array
        if kind.startswith(("source", "target")):
            pointer = self._add_slot(self._make_data("a", t))
            if kind.startswith("target"):
                self.results[self._first_slot + len(self.slots) - 1] = t
            order = ", ".join(f"i32 {self._rng.randrange(n)}" for _ in range(n))
            return pointer if not kind.endswith("s") else self._add(
                f"getelementptr {t.scalar}, ptr addrspace(1) {pointer}, <{n} x i32> <{order}>")
        t = {"mask": Vector("i1", n), "exponent": Vector("i32", n), "index": Vector("i32", 0),
             "scalar": Vector(t.scalar, 0), "double": Vector(t.scalar, 2 * n)}.get(kind, t)
        data, choice = self._make_data(kind, t), self._rng.random()
        # The host cannot compile a compression over a splat of floats.
        if kind != "variable" and choice < (0.3 if self.slots else 0.05):
            return self._spell_constant(t, np.ascontiguousarray(self._rng.choice(list(data))))
        pointer = self._add_slot(np.roll(data, self._rng.randrange(ITEMS), 0),
                                 "%rows" if choice > 0.8 else "%row")
        value = self._add(f"load {t.stored}, ptr addrspace(1) {pointer}, align 16")
        return value if t == t.stored else self._add(f"trunc {t.stored} {value} to {t}")

    def _emit(self, text: str) -> None:
        found = re.fullmatch(r"(\{.*?\}|<.*?>|\w+) (= )?(.*)", text)
        assert found
        result, is_instruction, rest = found.groups()
        self.name = re.split(r"[ (]", rest)[0]
        if result == "void":
            self.lines.append(f"call void @llvm.{rest}")
            if self._array:
                self._store(self._add(f"load {self._type}, ptr {self._array}"), self._type)
            return
        whole = self._add(rest if is_instruction else f"call {result} @llvm.{rest}")
        for index, t in enumerate(parse_types(result)):
            self._store(self._add(f"extractvalue {result} {whole}, {index}")
                        if result[0] == "{" else whole, t)

    def _store(self, value: str, t: Vector) -> None:
        if t != t.stored:
            value = self._add(f"zext {t} {value} to {t.stored}")
        pointer = self._add_slot(np.zeros((ITEMS, 1), np.uint8))
        self.results[self._first_slot + len(self.slots) - 1] = t
        self.lines.append(f"store {t.stored} {value}, ptr addrspace(1) {pointer}, align 16")

    def compare(self, got_rows: np.ndarray, want_rows: np.ndarray) -> None:
        for slot, t in self.results.items():
            size = t.stored.bits // 8
            got, want = (np.ascontiguousarray(rows[:, slot, :size * max(t.length, 1)])
                         .view(f"u{min(size, 8)}") for rows in (got_rows, want_rows))
            same = got == want
            if t.scalar in FLOATS:
                x, y = got.view(f"f{size}"), want.view(f"f{size}")
                same |= np.isnan(x) & np.isnan(y)
                if self.is_close:
                    same |= np.maximum(got, want) - np.minimum(got, want) <= 16
            if not same.all():
                at = tuple(np.argwhere(~same)[0])
                raise Failure("wrong result", f"{self.name} of {self._type}: slot {slot}{list(at)} "
                              f"is {got[at]:#x}, not {want[at]:#x}")


class Kernel(Case):
    suffix = ".ll"
    per_module = 20
    prelude = 'target triple = "spir64"\ndeclare spir_func i64 @_Z12get_local_idj(i32)\n'

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._operations: list[Operation] = []
        slots: list[np.ndarray] = []
        for number in range(3):
            self._operations.append(Operation(f"{seed} {number}", len(slots)))
            slots += self._operations[-1].slots
        self._rows = np.stack(slots, 1)

    def get_option_sets(self) -> list[list[str]]:
        rng = self.get_module_rng()
        level = rng.choice([["-O0"], ["-O2"], ["-O2"], ["-O2", "-Xclang", "-disable-llvm-passes"]])
        return [level + choose_backend_options(rng)]

    def __str__(self) -> str:
        return "\n  ".join([
            f"define spir_kernel void @{self.name}(ptr addrspace(1) %rows) {{",
            "%id = call spir_func i64 @_Z12get_local_idj(i32 0)",
            f"%row = getelementptr [{self._rows[0].size} x i8], ptr addrspace(1) %rows, i64 %id",
            *(line for operation in self._operations for line in operation.lines),
            "ret void\n}\n"])

    def make_reference(self, device: Device, source: Path) -> ctypes.CDLL:
        """The item's index becomes an argument."""
        text = source.read_text().removeprefix(self.prelude)
        text = text.replace("%rows) {", "%rows, i64 %id) {")
        copy = source.with_name("host.ll")
        text = re.sub(r" addrspace\(1\)|spir_kernel|%id = .*", "", text)
        # The host's code generator gets some functions of vectors wrong, such as frexp.
        subprocess.run(["opt-22", "-S", "-passes=scalarizer", "-o", str(copy)], input=text,
                       text=True, check=True)
        return load_on_host(copy)

    def expect(self, device: Device, reference: ctypes.CDLL) -> Results:
        rows = self._rows.copy()
        for item in range(ITEMS):
            reference[self.name](get_address(rows), ctypes.c_uint64(item))
        return {"rows": rows}

    def run(self, device: Device, program: Any) -> Results:
        rows = self._rows.copy()
        device.run(program, self.name, ITEMS, ITEMS, rows)
        return {"rows": rows}

    def compare(self, got: Results, want: Results) -> None:
        for operation in self._operations:
            operation.compare(got["rows"], want["rows"])

    def reduce(self, still_fails: Callable[[], bool]) -> None:
        whole = self._operations
        for operation in whole:
            self._operations = [operation]
            if still_fails():
                return
        self._operations = whole

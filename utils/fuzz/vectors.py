"""Random OpenCL C expressions on scalars and vectors of every type, with their values."""

from __future__ import annotations

import ctypes
import random
from collections.abc import Callable

import numpy as np

from model import DTYPES, OPERATORS, RELATIONS, Function, Numbers, Value
from model import compute, divide, move, remainder, saturate, take, unless

LENGTHS = (2, 3, 4, 8, 16)
SCALARS = [name for name in DTYPES if name != "bool"]
ROUNDINGS: dict[str, np.ufunc] = {"": np.trunc, "_rte": np.rint, "_rtp": np.ceil, "_rtn": np.floor}

_libm = ctypes.CDLL("libm.so.6")
for _function, _type in (_libm.fma, ctypes.c_double), (_libm.fmaf, ctypes.c_float):
    _function.restype, _function.argtypes = _type, [_type] * 3


def fuse(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """For halves, a double holds enough of the sum that a second rounding changes nothing."""
    function = _libm.fmaf if a.dtype == np.float32 else _libm.fma
    return np.frompyfunc(function, 3, 1)(a, b, c).astype(np.float64)


def make_type(scalar: str, count: int) -> Numbers:
    return Numbers(scalar, (count,) if count > 1 else ())


def spell(t: Numbers) -> str:
    return t.scalar + "".join(map(str, t.shape))


def as_integer(t: Numbers, kind: str) -> Numbers:
    """The signed ("i") or unsigned ("u") type of the same size."""
    return t.of(next(name for name in SCALARS if DTYPES[name] == f"{kind}{t.dtype.itemsize}"))


def spell_swizzle(components: list[int]) -> str:
    return ".s" + "".join(f"{component:x}" for component in components)


def reinterpret(value: Value, t: Numbers) -> Value:
    return move(f"as_{spell(t)}({{}})", t, lambda x: np.ascontiguousarray(x).view(t.dtype), value)


def splat(t: Numbers, text: str, number: float) -> Value:
    row = np.array([[number]], np.float64 if t.is_float else object)
    return move(f"(({spell(t)})({t.scalar}){text})", t, lambda: row)


def get_integer_functions(t: Numbers) -> list[tuple[str, int, Function]]:
    bits, ones = t.bits, (1 << t.bits) - 1

    def each(function: Callable[[int], int]) -> Function:
        return np.frompyfunc(lambda x: function(x & ones), 1, 1)
    return [
        ("min", 2, np.minimum), ("max", 2, np.maximum), ("abs", 1, abs),
        ("abs_diff", 2, lambda a, b: abs(a - b)),
        ("hadd", 2, lambda a, b: a + b >> 1), ("rhadd", 2, lambda a, b: a + b + 1 >> 1),
        ("add_sat", 2, lambda a, b: saturate(a + b, t)),
        ("sub_sat", 2, lambda a, b: saturate(a - b, t)),
        ("mad_sat", 3, lambda a, b, c: saturate(a * b + c, t)),
        ("mul_hi", 2, lambda a, b: a * b >> bits),
        ("rotate", 2, lambda a, b: (a & ones) * (ones + 2) << b % bits >> bits),
        ("bitselect", 3, lambda a, b, c: a & ~c | b & c),
        ("popcount", 1, each(int.bit_count)), ("clz", 1, each(lambda x: bits - x.bit_length())),
        ("ctz", 1, each(lambda x: ((x & -x) - 1 & ones).bit_length()))]


class Expressions:
    """`read` gives some variable, or a part of one, if possible of the type that it is given."""

    def __init__(self, rng: random.Random, scalars: list[str],
                 read: Callable[[Numbers], Value]) -> None:
        self._rng, self._scalars, self._read = rng, scalars, read

    def make(self, t: Numbers, depth: int) -> Value:
        rng = self._rng
        if depth <= 0:
            return self._constant(t) if rng.random() < 0.15 else self.adapt(self._read(t), t)
        makers = [self._float if t.is_float else self._integer] * 7
        makers += [self._convert, self._rearrange, self._rearrange, self._choose]
        return rng.choice(makers)(t, depth - 1)

    def _operands(self, t: Numbers, depth: int, count: int) -> list[Value]:
        return [self.make(t, self._rng.randint(0, depth)) for _ in range(count)]

    def compare(self, t: Numbers, depth: int) -> Value:
        """A true scalar is 1, and a true component -1."""
        text, function = self._rng.choice(list(RELATIONS.items()))
        result, true = (as_integer(t, "i"), -1) if t.shape else (Numbers("int"), 1)
        return move(f"({{}} {text} {{}})", result, lambda a, b: function(a, b) * true,
                    *self._operands(t, depth, 2))

    def adapt(self, value: Value, t: Numbers) -> Value:
        """Swizzles, converts and splats."""
        if value.type.shape and value.type.shape != t.shape:
            order = self._rng.choices(range(value.type.count), k=t.count)
            value = move("({})" + spell_swizzle(order), t.of(value.type.scalar),
                         lambda x: x[:, order], value)
        if value.type.scalar != t.scalar:
            value = self._change_scalar(value, value.type.of(t.scalar))
        return value if value.type == t else move(f"(({spell(t)})({{}}))", t, lambda x: x, value)

    def _change_scalar(self, value: Value, t: Numbers) -> Value:
        name = f"convert_{spell(t)}"
        if t.is_float:
            return unless(np.isnan, move(name + "({})", t, lambda x: x, value))
        if value.type.is_float:
            suffix, rounding = self._rng.choice(list(ROUNDINGS.items()))
            return move(f"{name}_sat{suffix}({{}})", t, lambda x: saturate(rounding(x), t), value)
        if self._rng.random() < 0.25:
            return move(name + "_sat({})", t, lambda x: saturate(x, t), value)
        return move(name + "({})", t, lambda x: x, value)

    def _constant(self, t: Numbers) -> Value:
        rng = self._rng
        if t.shape and rng.random() < 0.4:
            return self._join(t, [self._constant(Numbers(t.scalar)) for _ in range(t.count)])
        if t.is_float:
            real = rng.choice([0.0, -0.0, 1.0, -1.0, 0.5, 2.0, rng.randint(-999, 999) / 8])
            return splat(t, f"{real}f", real)
        whole = rng.choice([rng.randint(-4, 9), rng.getrandbits(t.bits), rng.randrange(256),
                            (1 << rng.randrange(t.bits + 1)) - rng.randrange(2)]) % (1 << t.bits)
        return splat(t, f"{whole:#x}ul", whole)

    def _join(self, t: Numbers, parts: list[Value]) -> Value:
        return move(f"(({spell(t)})({', '.join(['{}'] * len(parts))}))", t,
                    lambda *rows: np.hstack(rows), *parts)

    def _convert(self, t: Numbers, depth: int) -> Value:
        other = self._rng.choice(self._scalars)
        count = t.count * t.bits / Numbers(other).bits
        if t.count != 3 and count in (1, 2, 4, 8, 16) and self._rng.random() < 0.5:
            return reinterpret(self.make(make_type(other, int(count)), depth), t)
        return self.adapt(self.make(t.of(other), depth), t)

    def _rearrange(self, t: Numbers, depth: int) -> Value:
        rng, choice = self._rng, self._rng.random()
        if choice < 0.3 and t.shape:
            parts, left = [], t.count
            while left:
                count = rng.choice([n for n in (1, *LENGTHS) if left / 4 <= n <= left])
                parts.append(self.make(make_type(t.scalar, count), depth // 2))
                left -= count
            return self._join(t, parts)
        if choice < 0.55 and 2 * t.count in (2, 4, 8, 16):
            name, part = rng.choice([("lo", slice(t.count)), ("hi", slice(t.count, None)),
                                     ("even", slice(0, None, 2)), ("odd", slice(1, None, 2))])
            return move(f"({{}}).{name}", t, lambda x: x[:, part],
                        self.make(make_type(t.scalar, 2 * t.count), depth))
        if choice < 0.7 and t.count in (2, 4, 8):
            source, count = make_type(t.scalar, rng.choice([2, 4, 8])), rng.choice([1, 2])
            return move("shuffle({}, {})" if count == 1 else "shuffle2({}, {}, {})", t,
                        lambda *x: take(np.hstack(x[:-1]), x[-1] % (count * source.count)),
                        *self._operands(source, depth, count), self.make(as_integer(t, "u"), 0))
        return self.adapt(self.make(make_type(t.scalar, rng.choice(LENGTHS[:4])), depth), t)

    def _choose(self, t: Numbers, depth: int) -> Value:
        a, b = self._operands(t, depth, 2)
        if t.shape and self._rng.random() < 0.3:
            return move("select({}, {}, {})", t, lambda x, y, mask: np.where(mask < 0, y, x),
                        a, b, self.make(as_integer(t, "i"), depth))
        tested = self._rng.choice([t, Numbers(self._rng.choice(self._scalars))])
        return move(f"(({spell(t)})({{}} ? {{}} : {{}}))", t, np.where,
                    self.compare(tested, depth), a, b)

    def _integer(self, t: Numbers, depth: int) -> Value:
        rng, name, choice = self._rng, spell(t), self._rng.random()
        # Signed numbers may not overflow, and narrow scalars would be promoted to them.
        unsigned = spell(as_integer(t, "u")) if t.shape or t.bits == 64 else "uint"
        operand = f"as_{unsigned}({{}})" if t.shape else f"({unsigned}){{}}"
        result = f"as_{name}(%s)" if t.shape else f"(({name})(%s))"
        a = self.make(t, depth)
        if choice < 0.5:
            text = rng.choice("++--**&&||^^")
            sign, flip = rng.choice([("", 0)] * 5 + [("~", -1)])
            return compute(result % f"{operand} {text} {sign}{operand}", t,
                           lambda x, y: OPERATORS[text](x, y ^ flip), a, self.make(t, depth))
        b = self._constant(t) if rng.random() < 0.5 else self.make(t, 0)
        if choice < 0.65:
            amount = f"({{}} & ({name}){t.bits - 1})"
            if rng.random() < 0.5:
                return compute(result % f"{{}} >> {amount}", t, lambda x, y: x >> y % t.bits, a, b)
            return compute(result % f"{operand} << {operand.format(amount)}", t,
                           lambda x, y: x << y % t.bits, a, b)
        if choice < 0.7 and t.count * t.bits <= 128:
            # The divisor is neither 0 nor -1.
            text, division = rng.choice([("/", divide), ("%", remainder)])
            return compute(result % f"{{}} {text} (({{}} | ({name})2) & ({name})~1)", t,
                           lambda x, y: division(x, (y | 2) & ~1), a, b)
        if choice < 0.76:
            return self.adapt(self.compare(t.of(rng.choice(self._scalars)), depth), t)
        text, count, function = rng.choice(get_integer_functions(t))
        return compute(result % f"{text}({', '.join(['{}'] * count)})", t, function,
                       *[a, b, self.make(t, 0)][:count])

    def _float(self, t: Numbers, depth: int) -> Value:
        forms: list[tuple[str, Function]] = [(f"({{}} {o} {{}})", OPERATORS[o]) for o in "++--**"]
        forms += [("(-{})", np.negative), ("fabs({})", np.abs), ("fma({}, {}, {})", fuse)] * 2
        forms += [("floor({})", np.floor), ("ceil({})", np.ceil), ("trunc({})", np.trunc),
                  ("rint({})", np.rint), ("copysign({}, {})", np.copysign)]
        # Adding zero hides which zero has been picked.
        zero, one = f"({spell(t)})0", f"({spell(t)})1"
        forms += [(f"(fmin({{}}, {{}}) + {zero})", lambda a, b: np.minimum(a, b) + 0),
                  (f"(fmax({{}}, {{}}) + {zero})", lambda a, b: np.maximum(a, b) + 0),
                  (f"(clamp({{}}, {zero}, {one}) + {zero})", lambda a: np.clip(a, 0, 1) + 0)]
        if t.scalar == "double" and t.count <= 2:
            forms += [("({} / {})", np.divide), ("sqrt(fabs({}))", lambda a: np.sqrt(abs(a)))]
        text, function = self._rng.choice(forms)
        return compute(text, t, function, *self._operands(t, depth, text.count("{}")))

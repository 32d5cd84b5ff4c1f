"""Random HLSL expressions on scalars, vectors and matrices, with a model of DXC's rules for types.

The rules are those of CombineBasicTypes and CheckBinOpForHLSL in DXC's SemaHLSL.cpp.
"""

from __future__ import annotations

import random
from typing import Any

import numpy as np

from campaign import Results, choose_backend_options
from device import Device
from model import ITEMS, OPERATORS, RELATIONS, UINT, Function, Numbers, Place, Program, State
from model import Statement, Value, assign, compute, divide, fixed, make_numbers, move, remainder
from model import saturate, spell_block, take, unless, wrap

Shape = tuple[int, ...]
NAMES = {"bool": "bool", "short": "int16_t", "ushort": "uint16_t", "int": "int", "uint": "uint",
         "long": "int64_t", "ulong": "uint64_t", "half": "half", "float": "float",
         "double": "double"}
SHAPES: list[Shape] = [(), (), (1,), (2,), (2,), (3,), (3,), (4,), (4,),
                       (1, 1), (1, 3), (2, 1), (2, 2), (2, 2), (2, 3), (3, 2), (3, 3), (4, 2)]
# No element of a structured buffer is larger.
CELL_BYTES = 128
SHIFTS: dict[str, np.ufunc] = {"<<": np.left_shift, ">>": np.right_shift}
UNARY: dict[str, np.ufunc] = {"-": np.negative, "~": np.invert, "+": np.positive}
LOGIC: list[tuple[str, str, np.ufunc]] = [("and", "&&", np.logical_and),
                                          ("or", "||", np.logical_or)]
FUNCTIONS: list[tuple[str, Function]] = [
    ("min({}, {})", np.minimum), ("max({}, {})", np.maximum), ("abs({})", np.abs),
    ("mad({}, {}, {})", lambda a, b, c: a * b + c),
    ("clamp({}, {}, 99)", lambda a, b: np.minimum(np.maximum(a, b), 99))]


def spell(t: Numbers) -> str:
    return NAMES[t.scalar] + "x".join(map(str, t.shape))


def combine(left: str, right: str) -> str:
    """The scalar in which a binary operator computes."""
    if left == right:
        return left
    sized = [Numbers(name) for name in (left, right) if name != "bool"]
    if floats := [t for t in sized if t.is_float]:
        return max(floats, key=lambda t: t.bits).scalar
    signed = {16: "short", 32: "int", 64: "long"}[max(t.bits for t in sized)]
    return "u" * any(t.scalar[0] == "u" for t in sized) + signed


def as_number(scalar: str) -> str:
    return "int" if scalar == "bool" else scalar


def is_subnormal_float(x: np.ndarray) -> np.ndarray:
    return (x.dtype == np.float32) & (x != 0) & (abs(x) < np.finfo(np.float32).tiny)


def checked(value: Value) -> Value:
    """A NaN has any bits, and a subnormal float may or may not be flushed."""
    if not value.type.is_float:
        return value
    return unless(lambda x: np.isnan(x) | is_subnormal_float(x), value)


def convert(value: Value, t: Numbers, text: str = "{}") -> Value:
    """Splats, or keeps the upper left corner or the first components, and changes the scalar."""
    shape = value.type.shape
    if len(shape) == len(t.shape) == 2 and value.type.count > 1:
        kept = np.arange(value.type.count).reshape(shape)[:t.shape[0], :t.shape[1]].ravel()
    else:
        kept = np.arange(t.count) % value.type.count

    def function(x: np.ndarray) -> np.ndarray:
        x = x[:, kept]
        if t.scalar == "bool":
            return x != 0
        return saturate(np.trunc(x), t) if value.type.is_float and not t.is_float else x
    return checked(move(text, t, function, value))


def calculate(text: str, t: Numbers, function: Function, *operands: Value) -> Value:
    """DXC lets its optimiser assume that a signed scalar does not overflow."""
    def evaluate(state: State) -> np.ndarray:
        exact = function(*(operand.evaluate(state).astype(object) for operand in operands))
        state.give_up(exact != saturate(exact, t))
        return wrap(exact, t)
    value = checked(compute(text, t, function, *operands))
    return Value(value.text, t, evaluate) if t.dtype.kind == "i" and not t.shape else value


def operate(operator: str, left: Value, right: Value, shape: Shape) -> Value:
    is_shift = operator in SHIFTS
    scalar = left.type.scalar if is_shift else combine(left.type.scalar, right.type.scalar)
    text = f"({{}} {operator} {{}})"
    if operator in RELATIONS:
        t = Numbers(scalar, shape)
        return move(text, t.of("bool"), RELATIONS[operator], convert(left, t), convert(right, t))
    t = Numbers(as_number(scalar), shape)
    left, right = convert(left, t), convert(right, t)
    if is_shift:
        return compute(text, t, lambda a, b: SHIFTS[operator](a, b % t.bits), left, right)
    if operator in "/%":
        exact = divide if operator == "/" else remainder
        # Of the divisions by zero and those that overflow, Direct3D defines only uint's.
        if t.scalar != "uint":
            right = unless(lambda b: (b == 0) | (b == -1), right)
        return compute(text, t, lambda a, b: np.where(b == 0, -1, exact(a, np.where(b == 0, 1, b))),
                       left, right)
    return calculate(text, t, OPERATORS[operator], left, right)


class Shader(Program):
    """Each variable is read from the item's row at the start, and written back at the end."""

    suffix = ".hlsl"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rng = self._rng
        self._scalars = rng.sample(list(NAMES) + ["bool", "int", "uint"], rng.randint(2, 5))
        # Only then is the order of floating-point arithmetic defined.
        self._is_strict = rng.random() < 0.7
        self._is_2018 = rng.random() < 0.2
        self._buffers = 0
        self._shapes = rng.sample(SHAPES, 3)
        self._globals: list[str] = []
        self._start_lines: list[str] = []
        self._end_lines: list[str] = []
        self._initial = np.zeros((ITEMS, 0), np.uint8)
        self._data = np.random.default_rng(seed)
        self._variables = [self._declare(Numbers(rng.choice(self._scalars), shape))
                           for shape in self._shapes + rng.choices(self._shapes + [()], k=3)]
        self._observed = np.full(self._initial.shape[1], True)
        self._body = self._make_block(rng.randint(4, 9))

    def get_option_sets(self) -> list[list[str]]:
        rng = random.Random(f"options {self.seed}")
        options = ["-enable-16bit-types"] + ["-Gis"] * self._is_strict
        options += ["-HV", "2018"] * self._is_2018
        options += [option for option in ("-Od", "-Zpr", "-spirv") if rng.random() < 0.2]
        return [options + choose_backend_options(rng)]

    def _declare(self, t: Numbers) -> Place:
        start, name = self._initial.shape[1], f"v{len(self._start_lines)}"
        numbers = make_numbers(self._data, t.dtype, t.count)
        numbers = np.where(is_subnormal_float(numbers), 1, numbers % 2 if t.scalar == "bool"
                           else numbers).astype(t.dtype)
        data = np.ascontiguousarray(numbers).view(np.uint8)
        self._initial = np.hstack([self._initial, np.pad(data, [(0, 0), (0, -data.shape[1] % 8)])])
        offsets = [start + index * t.dtype.itemsize for index in range(t.count)]

        space = self._rng.choice(["local", "local", "member", "element", "static", "groupshared",
                                  "buffer"])
        self._buffers += space == "buffer"
        declaration, text = {
            "local": (f"{spell(t)} {name};", name),
            "member": (f"struct {{ bool before; {spell(t)} m; }} {name};", f"{name}.m"),
            "element": (f"{spell(t)} {name}[2];", f"{name}[id & 1]"),
            "buffer": (f"struct {name}Cell {{ {spell(t)} m; }}; RWStructuredBuffer<{name}Cell> "
                       f"{name} : register(u{self._buffers});", f"{name}[id].m"),
            "static": (f"static {spell(t)} {name};", name),
            "groupshared": (f"groupshared {spell(t)} {name}[{ITEMS}];", f"{name}[id]")}[space]
        is_global = space in ("static", "groupshared", "buffer")
        self._globals += [declaration] * is_global
        stored = "uint" if t.scalar == "bool" else NAMES[t.scalar]
        loads = ", ".join(f"Rows.Load<{stored}>(row + {offset})" for offset in offsets)
        self._start_lines.append(f"{declaration * (not is_global)} {text} = {spell(t)}({loads});")
        for offset, index in zip(offsets, np.ndindex(t.shape)):
            component = text + "".join(f"[{i}]" for i in index)
            self._end_lines.append(f"Rows.Store<{stored}>(row + {offset}, {component});")
        return Place(text, t, fixed(*offsets))

    def _swizzle(self, shape: Shape, order: list[int]) -> str:
        if len(shape) < 2:
            letters = self._rng.choice(["xyzw", "xyzw", "rgba"])
            return "." + "".join(letters[index] for index in order)
        prefix, base = self._rng.choice([("_m", 0), ("_", 1)])
        return "." + "".join(f"{prefix}{index // shape[1] + base}{index % shape[1] + base}"
                             for index in order)

    def _pick_part(self, place: Place) -> Place:
        rng, shape = self._rng, place.type.shape
        if not shape or rng.random() < 0.5:
            return place
        if rng.random() < 0.5:
            index, width = self._make_index(shape[0]), place.type.count // shape[0]
            return self._pick_part(place.pick(f"[{index.text}]", shape[1:], lambda state: (
                index.evaluate(state) * width + np.arange(width))))
        order = rng.sample(range(place.type.count), rng.randint(1, min(place.type.count, 4)))
        part = place.pick(self._swizzle(shape, order), (len(order),) * (len(order) > 1),
                          fixed(*order))
        return self._pick_part(part) if len(shape) == 1 else part

    def _make_leaf(self, shape: Shape) -> Value:
        for _ in range(12):
            place = self._pick_part(self._rng.choice(self._variables))
            if place.type.shape == shape:
                return place.read()
        return self._construct(shape, 0)

    def _make_operand(self, shape: Shape, depth: int, integer: bool = False) -> Value:
        """Something that converts to the shape: a scalar, or one that is larger."""
        rng, choice = self._rng, self._rng.random()
        if choice < 0.25:
            shape = ()
        elif choice < 0.4 and Numbers("int", shape).count > 1:
            shape = tuple(rng.randint(size, 4) for size in shape)
        return self._make(shape, depth, integer)

    def _make_literal(self, beside: Numbers, integer: bool) -> Value:
        if integer or self._rng.random() < 0.6:
            whole = self._rng.choice([0, 1, 2, 3, 7, 17, 33, 255])
            return move(str(whole), Numbers(as_number(beside.scalar)), lambda: np.array([[whole]]))
        real = self._rng.choice([0.5, 1.5, 2.0, 0.25])
        return move(str(real), Numbers(beside.scalar if beside.is_float else "float"),
                    lambda: np.array([[real]]))

    def _make(self, shape: Shape, depth: int, integer: bool = False) -> Value:
        makers = [self._binary] * 5 + [self._unary, self._cast, self._construct, self._choose,
                                       self._select_components, self._call, self._pass]
        depth = self._rng.randint(depth // 2, depth)
        value = self._rng.choice(makers)(shape, depth - 1) if depth > 0 else self._make_leaf(shape)
        if integer and value.type.is_float:
            return self._cast_to(value, value.type.of(self._rng.choice(["int", "uint", "short"])))
        return value

    def _cast_to(self, value: Value, t: Numbers) -> Value:
        return convert(value, t, f"(({spell(t)}){{}})")

    def _choose_operator(self, operators: list[str]) -> tuple[str, bool]:
        """Also says whether the operands must be integers."""
        operator = self._rng.choice(operators)
        return operator, operator not in RELATIONS and not (self._is_strict and operator in "+-*")

    def _binary(self, shape: Shape, depth: int) -> Value:
        rng = self._rng
        operator, integer = self._choose_operator(
            [*"++--**&|^/%", "<<", ">>", *rng.sample(list(RELATIONS), 3)])
        left = self._make(shape, depth, integer)
        if rng.random() < 0.2:
            return operate(operator, left, self._make_literal(left.type, integer), shape)
        right = self._make_operand(shape, depth, integer)
        if rng.random() < 0.5:
            left, right = right, left
        return operate(operator, left, right, shape)

    def _unary(self, shape: Shape, depth: int) -> Value:
        operator = self._rng.choice("-~!+")
        value = self._make(shape, depth, operator == "~" or operator == "-" and not self._is_strict)
        if operator == "!":
            return move("(!{})", value.type.of("bool"), lambda x: x == 0, value)
        t = value.type.of(as_number(value.type.scalar))
        return calculate(f"({operator}{{}})", t, UNARY[operator], convert(value, t))

    def _cast(self, shape: Shape, depth: int) -> Value:
        t = Numbers(self._rng.choice(self._scalars), shape)
        others = [other for other in SHAPES if not shape or len(other) not in (0, len(shape))
                  and Numbers("int", other).count == t.count]
        if others and self._rng.random() < 0.4:
            return self._cast_to(self._make(self._rng.choice(others), depth), t)
        return self._cast_to(self._make_operand(shape, depth), t)

    def _add_function(self, result: str, rest: str) -> str:
        name = f"f{len(self._globals)}"
        self._globals.append(f"{result} {name}{rest}")
        return name

    def _pass(self, shape: Shape, depth: int) -> Value:
        """An argument converts to its parameter, and that to the result."""
        t, parameter = (Numbers(self._rng.choice(self._scalars), shape) for _ in range(2))
        name = self._add_function(spell(t), f"({spell(parameter)} x) {{ return x; }}")
        return convert(convert(self._make_operand(shape, depth), parameter), t, name + "({})")

    def _construct(self, shape: Shape, depth: int) -> Value:
        t = Numbers(self._rng.choice(self._scalars), shape)
        return convert(self._list(t, depth), t, spell(t) + "({})")

    def _list(self, t: Numbers, depth: int) -> Value:
        parts, left = [], t.count
        while left:
            value = self._make(self._rng.choice(self._shapes), depth) if depth > 0 else (
                self._pick_part(self._rng.choice(self._variables)).read())
            if value.type.count > left:
                value = self._cast_to(value, Numbers(value.type.scalar))
            parts.append(convert(value, value.type.of(t.scalar)))
            left -= value.type.count
        return move(", ".join(["{}"] * len(parts)), t, lambda *rows: np.hstack(rows), *parts)

    def _choose(self, shape: Shape, depth: int) -> Value:
        a, b = self._make(shape, depth), self._make(shape, depth)
        t = a.type.of(combine(a.type.scalar, b.type.scalar))
        if self._is_2018 or self._rng.random() < 0.5:
            return move("({} ? {} : {})", t, np.where, self._make(shape * self._is_2018, depth),
                        convert(a, t), convert(b, t))
        return move("select({}, {}, {})", a.type, np.where,
                    self._cast_to(self._make(shape, depth), t.of("bool")), a,
                    self._cast_to(b, a.type))

    def _select_components(self, shape: Shape, depth: int) -> Value:
        rng = self._rng
        if len(shape) == 2:
            value = self._make(shape[::-1], depth)
            order = np.arange(value.type.count).reshape(shape[::-1]).T.ravel().tolist()
            return move("transpose({})", Numbers(value.type.scalar, shape), lambda x: x[:, order],
                        value)
        if shape and rng.random() < 0.7 and shape != (1,):
            value = self._make(rng.choice(self._shapes), depth)
            order = rng.choices(range(value.type.count), k=shape[0])
            return move("({})" + self._swizzle(value.type.shape, order),
                        Numbers(value.type.scalar, shape), lambda x: x[:, order], value)
        value = self._make((rng.randint(2, 3), *shape), depth)
        width = Numbers("int", shape).count
        return move("({})[{}]", Numbers(value.type.scalar, shape),
                    lambda x, i: take(x, i * width + np.arange(width)), value,
                    self._make_index(value.type.shape[0]))

    def _call(self, shape: Shape, depth: int) -> Value:
        rng, choice = self._rng, self._rng.random()
        if choice < 0.3 and not shape:
            name = rng.choice(["any", "all"])
            return move(name + "({})", Numbers("bool"),
                        lambda x: getattr(x != 0, name)(1, keepdims=True),
                        self._make(rng.choice(self._shapes), depth))
        if choice < 0.5:
            name, operator, function = rng.choice(LOGIC)
            t = Numbers("bool", shape)
            a, b = self._make(shape, depth), self._make(shape, depth)
            if self._is_2018 or not shape:
                return move(f"({{}} {operator} {{}})", t, function, a, b)
            return move(name + "({}, {})", t, function, self._cast_to(a, t), self._cast_to(b, t))
        t = Numbers(rng.choice(["int", "uint", "short", "ulong"]), shape)
        if choice < 0.7 and shape and 1 not in shape:
            inner = rng.randint(2, 3)
            a, b = (self._cast_to(self._make(each, depth), Numbers(t.scalar, each))
                    for each in ((*shape[:-1], inner), (inner, shape[-1])))
            return compute("mul({}, {})", t, lambda x, y: (
                x.reshape(ITEMS, -1, inner, 1) * y.reshape(ITEMS, 1, inner, -1)
            ).sum(2).reshape(ITEMS, -1), a, b)
        text, model = rng.choice(FUNCTIONS)
        return compute(text, t, model, *(self._cast_to(self._make(shape, depth), t)
                                         for _ in range(text.count("{}"))))

    def _make_unsigned(self) -> Value:
        return self._cast_to(self._rng.choice(self._variables).read(), UINT)

    def _make_condition(self) -> Value:
        return self._make((), 2)

    def _initialize(self, place: Place, depth: int) -> Statement:
        """A list fills a variable, or an array or a struct that is then cast."""
        t = place.type
        form = self._rng.choice([f"{spell(t)} x", f"struct {{ {spell(t)} m; }} x",
                                 f"{NAMES[t.scalar]} x[{t.count}]"])
        value = self._list(t, depth)
        return Statement(f"{{ {form} = {{{value.text}}}; {place.text} = ({spell(t)})x; }}",
                         assign(place, value).run)

    def _update_argument(self, place: Place) -> Statement:
        """An argument converts on its way in, and back on its way out."""
        t = place.type.of(self._rng.choice(self._scalars))
        other, mode = self._make(t.shape, 1), self._rng.choice(["out", "inout"])
        result = convert(other, t)
        if mode == "inout":
            result = convert(operate("<", convert(place.read(), t), result, t.shape), t)
        name = self._add_function("void", f"({mode} {spell(t)} x, {spell(t)} y) "
                                  f"{{ x = {'x < y' if mode == 'inout' else 'y'}; }}")
        return Statement(f"{name}({place.text}, {other.text});",
                         assign(place, convert(result, place.type)).run)

    def _make_assignment(self, is_converged: bool) -> Statement:
        rng, choice = self._rng, self._rng.random()
        place, depth = self._pick_part(rng.choice(self._variables)), rng.randint(1, 3)
        if choice < 0.1:
            return self._initialize(place, depth - 1)
        if choice < 0.2:
            return self._update_argument(place)
        t = place.type
        operator, integer = self._choose_operator([*"++--**&|^/%", "<<", ">>"])
        if (rng.random() < 0.4 or integer and t.is_float
                or t.scalar == "bool" and operator not in "&|^"):
            return assign(place, convert(self._make_operand(t.shape, depth), t))
        if operator in "+-" and rng.random() < 0.3:
            right = move("1", Numbers(t.scalar), lambda: np.array([[1]]))
            text = rng.choice([operator * 2 + place.text, place.text + operator * 2])
        else:
            right = (self._make_literal(t, integer) if rng.random() < 0.3
                     else self._make_operand(t.shape, depth, integer))
            text = f"{place.text} {operator}= {right.text}"
        result = convert(operate(operator, place.read(), right, t.shape), t)
        return Statement(text + ";", assign(place, result).run)

    def __str__(self) -> str:
        return "\n".join([
            "RWByteAddressBuffer Rows : register(u0);", *self._globals,
            f"[numthreads({ITEMS}, 1, 1)]",
            "void main(uint id : SV_GroupIndex, uint3 group : SV_GroupID) {",
            f"uint row = id * {self._initial.shape[1]}, five = group.x + 5;",
            *self._start_lines, spell_block(self._body), *self._end_lines, "}\n"])

    def run(self, device: Device, program: Any) -> Results:
        rows = self._initial.copy()
        cells = np.zeros((self._buffers, ITEMS * CELL_BYTES), np.uint8)
        device.run(program, "main", ITEMS, ITEMS, rows, *cells)
        return {"memory": rows}

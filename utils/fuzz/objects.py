"""Random OpenCL kernels on vectors, arrays, unions and packed structs, in every address space."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from aggregates import Aggregate, Type, Types
from aggregates import align, get_alignment, get_leaves, get_name, get_size
from campaign import Results
from device import Device
from model import ITEMS, UINT, Evaluate, Numbers, Place, Program, State, Statement, Value
from model import assign, fixed, make_numbers, move, spell_block
from vectors import LENGTHS, Expressions, make_type, spell, spell_swizzle

# The bytes of an item that two pointers reach, each under any type.
ALIASED_BYTES = 256
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


@dataclass(frozen=True)
class Object:
    text: str
    type: Type
    locate: Evaluate


def get_components(t: Numbers, locate: Evaluate) -> Evaluate:
    return lambda state: locate(state) + t.dtype.itemsize * np.arange(t.count)


def advance(locate: Evaluate, index: Evaluate, stride: int) -> Evaluate:
    return lambda state: locate(state) + index(state).astype(int) * stride


class Kernel(Program):
    """Each object starts as a copy of its part of the item's row, and is copied back at the end."""

    per_module = 8
    prelude = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#pragma OPENCL FP_CONTRACT OFF\n"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rng = self._rng
        self._types = Types(rng, f"T{seed}")
        self._values = Expressions(rng, self._types.scalars, self._read)
        self._start_lines: list[str] = []
        self._end_lines: list[str] = []
        self._row_bytes = ALIASED_BYTES
        self._offsets: dict[Object, int] = {}
        self._uniforms: list[Object] = []
        self._locals: list[Object] = []
        self._variables = [self._declare(self._types.make_numbers(), "private")
                           for _ in range(rng.randint(2, 5))]
        self._aggregates = []
        for _ in range(rng.choice([0, 1, 1, 2])):
            t = self._types.make_aggregate(2, False)
            spaces = rng.choices(["private", "global", "local"], [4, 1, 1], k=rng.randint(1, 2))
            self._aggregates.append([self._declare(t, space) for space in spaces])
        self._row_bytes = align(self._row_bytes, 128)
        self._alias_weight = rng.choice([0, 0, 0.15, 0.6])
        self._fill()
        self._body = self._make_block(rng.choice([2, 3, 4, 5, 7, 14]))

    def _declare(self, t: Type, space: str) -> Object:
        offset, type_name = align(self._row_bytes, get_alignment(t)), get_name(t)
        self._row_bytes = offset + get_size(t)
        name, home = f"v{offset}", f"(*(global {type_name} *)(row + {offset}))"
        item = Object({"private": name, "local": f"{name}[id]", "global": home}[space], t,
                      fixed(offset))
        self._offsets[item] = offset
        if space == "private" and self._rng.random() < 0.25:
            self._uniforms.append(item)
            self._start_lines.append(f"{type_name} {name} = "
                                     f"*(constant {type_name} *)(first_row + {offset});")
        elif space == "private":
            self._start_lines.append(f"{type_name} {name} = {home};")
        elif space == "local":
            self._locals.append(item)
            self._start_lines.append(f"local {type_name} {name}[{ITEMS}]; {item.text} = {home};")
        if space != "global":
            self._end_lines.append(f"{home} = {item.text};")
        return item

    def _fill(self) -> None:
        data = np.random.default_rng(self.seed)
        self._initial = data.integers(0, 256, (ITEMS, self._row_bytes), np.uint8)
        # These rows have no NaN, whatever type they are read as.
        self._initial[::2] &= 0xBF
        self._observed = np.arange(self._row_bytes) < ALIASED_BYTES
        for item, start in self._offsets.items():
            for t, offset in get_leaves(item.type, start):
                numbers = np.ascontiguousarray(make_numbers(data, t.dtype, t.count)).view(np.uint8)
                span = slice(offset, offset + numbers.shape[1])
                self._initial[:, span], self._observed[span] = numbers, True

    def _start(self) -> State:
        state = super()._start()
        for item in self._uniforms:
            span = slice(self._offsets[item], self._offsets[item] + get_size(item.type))
            state.memory[:, span] = state.memory[0, span]
        return state

    def _descend(self, item: Object) -> Place:
        text, t, locate = item.text, item.type, item.locate
        while isinstance(t, Aggregate):
            if t.is_array:
                index, t = self._make_index(len(t.members)), t.members[0][0]
                text, locate = f"{text}.e[{index.text}]", advance(locate, index.evaluate,
                                                                  get_size(t))
            else:
                number = self._rng.randrange(len(t.members))
                t, offset = t.members[number]
                text, locate = f"{text}.m{number}", advance(locate, fixed(offset), 1)
        return Place(text, t, get_components(t, locate))

    def _pick_aggregate(self, alike: list[Object]) -> Object:
        """One of the objects, or a generic pointer that may lead to either."""
        a, b = self._rng.choice(alike), self._rng.choice(alike)
        if a is b or self._rng.random() < 0.6:
            return a
        index, pointer = self._make_index(2), f"({get_name(a.type)} *)&"
        return Object(f"(*({index.text} ? {pointer}{a.text} : {pointer}{b.text}))", a.type,
                      lambda s: np.where(index.evaluate(s), a.locate(s), b.locate(s)))

    def _pick_aliased(self, t: Numbers, count: int) -> Object:
        """The first of `count` objects among the aliased bytes."""
        room = min(ALIASED_BYTES // get_size(t) - count + 1, self._rng.choice([2, 6, 16]))
        index = self._make_index(room)
        pointer = f"(global {spell(t)} *)({self._rng.choice(['row', 'same_row'])})"
        return Object(f"({pointer})[{index.text}]", t, advance(fixed(0), index.evaluate,
                                                               get_size(t)))

    def _pick_run(self, t: Numbers) -> Place:
        """The address and the components of a vector for vload or vstore."""
        first = self._pick_aliased(Numbers(t.scalar), t.count)
        return Place(f"0, &{first.text}", t, get_components(t, first.locate))

    def _pick_place(self, wanted: Numbers | None = None) -> Place:
        rng = self._rng
        if rng.random() < self._alias_weight:
            return self._descend(self._pick_aliased(self._types.make_numbers(is_dense=True), 1))
        if self._aggregates and rng.random() < 0.45:
            return self._descend(self._pick_aggregate(rng.choice(self._aggregates)))
        same = [item for item in self._variables if item.type == wanted]
        return self._descend(rng.choice(same * 4 + self._variables))

    def _pick_part(self, place: Place) -> Place:
        rng, count, choice = self._rng, place.type.count, self._rng.random()
        if count == 1 or choice < 0.6:
            return place
        if choice < 0.7:
            index = self._make_index(count)
            return place.pick(f"[{index.text}]", (), index.evaluate)
        order = rng.sample(range(count), rng.choice([n for n in (1, *LENGTHS) if n <= count]))
        shape = make_type(place.type.scalar, len(order)).shape
        return place.pick(spell_swizzle(order), shape, fixed(*order))

    def _read(self, t: Numbers) -> Value:
        if t.shape and self._rng.random() < self._alias_weight / 2:
            run = self._pick_run(t)
            return Value(f"vload{t.count}({run.text})", t, run.load)
        place = self._pick_place(t)
        return (place if place.type == t else self._pick_part(place)).read()

    def _make_unsigned(self) -> Value:
        return self._values.adapt(self._descend(self._rng.choice(self._variables)).read(), UINT)

    def _make_condition(self) -> Value:
        if self._rng.random() < 0.3:
            return self._make_index(2)
        comparison = self._values.compare(self._types.make_numbers(), 0)
        if not comparison.type.shape:
            return comparison
        name = self._rng.choice(["any", "all"])
        return move(name + "({})", UINT, lambda x: getattr(x, name)(1, keepdims=True), comparison)

    def _make_assignment(self, is_converged: bool) -> Statement:
        rng, depth = self._rng, self._rng.choice([0, 1, 1, 2, 2, 3])
        if is_converged and self._locals and rng.random() < 0.3:
            return self._read_neighbour()
        if self._aggregates and rng.random() < 0.1:
            return self._copy(rng.choice(self._aggregates))
        t = self._types.make_numbers()
        if t.shape and rng.random() < self._alias_weight / 2:
            run, value = self._pick_run(t), self._values.make(t, depth)
            return Statement(f"vstore{t.count}({value.text}, {run.text});", assign(run, value).run)
        place = self._pick_part(self._pick_place())
        return assign(place, self._values.make(place.type, depth))

    def _copy(self, alike: list[Object]) -> Statement:
        target, source = self._pick_aggregate(alike), self._pick_aggregate(alike)
        raw = Numbers("uchar", (get_size(source.type),))
        return assign(Place(target.text, raw, get_components(raw, target.locate)),
                      Place(source.text, raw, get_components(raw, source.locate)).read())

    def _read_neighbour(self) -> Statement:
        own, other = self._rng.choice(self._locals), self._make_index(ITEMS)
        source = self._descend(Object(own.text.replace("id", other.text), own.type, own.locate))

        def load(state: State) -> np.ndarray:
            rows = np.broadcast_to(other.evaluate(state), (ITEMS, 1))[:, 0]
            offsets = source.locate(state)
            state.unknown |= state.unknown[rows]
            return Place("", source.type, lambda _: offsets).load(State(state.memory[rows]))
        target = self._descend(self._rng.choice(self._variables))
        statement = assign(target, self._values.adapt(Value(source.text, source.type, load),
                                                      target.type))
        return Statement(f"{BARRIER} {statement} {BARRIER}", statement.run)

    def __str__(self) -> str:
        return "\n".join([
            *self._types.typedefs,
            f"kernel void {self.name}(global uchar *rows, global uchar *same_rows,",
            "constant uchar *first_row, uint five) {",
            "uint id = get_local_id(0);",
            f"global uchar *row = rows + id * {self._row_bytes}, "
            f"*same_row = same_rows + id * {self._row_bytes};",
            *self._start_lines, spell_block(self._body), *self._end_lines, "}\n"])

    def run(self, device: Device, program: Any) -> Results:
        rows = self._initial.copy()
        device.run(program, self.name, ITEMS, ITEMS, rows, rows, rows[0].copy(), np.uint32(5))
        return {"memory": rows}

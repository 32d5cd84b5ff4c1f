"""Programs whose every part comes with a function that does the same in NumPy, for all work-items.

All variables of a work-item lie in one row of bytes, so unions and pointers need no rules of their
own. OpenCL C and HLSL share the control flow, and each supplies its expressions and assignments.
"""

from __future__ import annotations

import math
import random
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from campaign import Case, Results
from device import Device

# More than one thread at either width, and the last one is not full.
ITEMS = 40
DTYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
          "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8", "bool": "u4"}


@dataclass(frozen=True)
class Numbers:
    """A scalar, a vector, or a matrix whose components go row by row."""

    scalar: str
    shape: tuple[int, ...] = ()

    @property
    def dtype(self) -> np.dtype:
        return np.dtype(DTYPES[self.scalar])

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def bits(self) -> int:
        return 8 * self.dtype.itemsize

    @property
    def is_float(self) -> bool:
        return self.dtype.kind == "f"

    def of(self, scalar: str) -> Numbers:
        return Numbers(scalar, self.shape)


UINT = Numbers("uint")


class State:
    def __init__(self, memory: np.ndarray) -> None:
        self.memory = memory
        self.enabled = np.full(ITEMS, True)
        # These items have met something that the language leaves open, such as the bits of a NaN.
        self.unknown = np.full(ITEMS, False)
        self.counters: dict[str, int] = {}

    def give_up(self, where: np.ndarray) -> None:
        self.unknown |= self.enabled & where.any(axis=1)


# Gives a row of components for each item.
Evaluate = Callable[[State], np.ndarray]
Function = Callable[..., np.ndarray]


@dataclass(frozen=True)
class Value:
    text: str
    type: Numbers
    evaluate: Evaluate


@dataclass(frozen=True)
class Place:
    """An lvalue, and the offsets of its components."""

    text: str
    type: Numbers
    locate: Evaluate

    def _get_bytes(self, state: State) -> np.ndarray:
        offsets = np.broadcast_to(self.locate(state), (ITEMS, self.type.count))
        return (offsets[..., None] + np.arange(self.type.dtype.itemsize)).reshape(ITEMS, -1)

    def load(self, state: State) -> np.ndarray:
        data = np.take_along_axis(state.memory, self._get_bytes(state), 1)
        return np.ascontiguousarray(data).view(self.type.dtype)

    def store(self, state: State, values: np.ndarray) -> None:
        rows = np.flatnonzero(state.enabled)
        data = np.ascontiguousarray(values[rows]).view(np.uint8)
        state.memory[rows[:, None], self._get_bytes(state)[rows]] = data

    def read(self) -> Value:
        return Value(self.text, self.type, self.load)

    def pick(self, suffix: str, shape: tuple[int, ...], components: Evaluate) -> Place:
        def locate(state: State) -> np.ndarray:
            return take(self.locate(state), components(state))
        return Place(self.text + suffix, Numbers(self.type.scalar, shape), locate)


def fixed(*numbers: int) -> Evaluate:
    row = np.array([numbers])
    return lambda state: row


def take(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.take_along_axis(rows, columns.astype(int), 1)


def wrap(numbers: np.ndarray, t: Numbers) -> np.ndarray:
    if numbers.dtype == object:
        numbers = (numbers & (1 << 64) - 1).astype(np.uint64)
    return numbers.astype(t.dtype)


def saturate(numbers: np.ndarray, t: Numbers) -> np.ndarray:
    """Floats must be whole already, and NaN becomes zero."""
    if numbers.dtype.kind == "f":
        numbers = np.frompyfunc(int, 1, 1)(np.nan_to_num(numbers.astype(np.float64)))
    limits = np.iinfo(t.dtype)
    return np.clip(numbers.astype(object), limits.min, limits.max)


def move(text: str, t: Numbers, function: Function, *operands: Value) -> Value:
    """An operation that is defined for all bits. `text` has a {} for each operand."""
    def evaluate(state: State) -> np.ndarray:
        result = function(*(operand.evaluate(state) for operand in operands))
        return np.broadcast_to(wrap(result, t), (ITEMS, t.count))
    return Value(text.format(*(operand.text for operand in operands)), t, evaluate)


def unless(is_open: Callable[[np.ndarray], np.ndarray], value: Value) -> Value:
    """Gives up on the items in which the value is such that the result is open."""
    def evaluate(state: State) -> np.ndarray:
        result = value.evaluate(state)
        state.give_up(is_open(result))
        return result
    return Value(value.text, value.type, evaluate)


def compute(text: str, t: Numbers, function: Function, *operands: Value) -> Value:
    """Arithmetic, in which integers have no bounds until the result wraps."""
    def exactly(*arrays: np.ndarray) -> np.ndarray:
        return function(*(a if a.dtype.kind == "f" else a.astype(object) for a in arrays))
    result = move(text, t, exactly, *operands)
    return unless(np.isnan, result) if t.is_float else result


def divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.where((a < 0) != (b < 0), -(abs(a) // abs(b)), abs(a) // abs(b))


def remainder(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a - b * divide(a, b)


RELATIONS: dict[str, np.ufunc] = {"<": np.less, "<=": np.less_equal, ">": np.greater,
                                  ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal}
OPERATORS: dict[str, np.ufunc] = {"+": np.add, "-": np.subtract, "*": np.multiply,
                                  "&": np.bitwise_and, "|": np.bitwise_or, "^": np.bitwise_xor}


@dataclass(eq=False)
class Statement:
    """The blocks stand at the marks @ of the text."""

    text: str
    run: Callable[[State], None]
    blocks: list[list[Statement]] = field(default_factory=list)

    def __str__(self) -> str:
        text = self.text
        for block in self.blocks:
            text = text.replace("@", spell_block(block), 1)
        return text


def spell_block(block: list[Statement]) -> str:
    return "".join(f"{statement}\n" for statement in block)


def run_block(block: list[Statement], state: State, enabled: np.ndarray) -> np.ndarray:
    """Returns the items that have reached its end."""
    state.enabled = enabled
    for statement in block:
        if state.enabled.any():
            statement.run(state)
    return state.enabled


def assign(place: Place, value: Value) -> Statement:
    return Statement(f"{place.text} = {value.text};",
                     lambda state: place.store(state, value.evaluate(state)))


class Program(Case):
    """It starts from the rows of `_initial`, and the bytes of `_observed` are its results."""

    _initial: np.ndarray
    _observed: np.ndarray
    _body: list[Statement]

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._rng = random.Random(seed)
        self._counters: list[str] = []

    @abstractmethod
    def _make_condition(self) -> Value: ...

    @abstractmethod
    def _make_unsigned(self) -> Value: ...

    @abstractmethod
    def _make_assignment(self, is_converged: bool) -> Statement: ...

    def _make_index(self, bound: int) -> Value:
        rng = self._rng
        if rng.random() < 0.4:
            index = rng.randrange(bound)
            return Value(f"{index}u", UINT, fixed(index))
        choices = [Value("id", UINT, lambda state: np.arange(ITEMS)[:, None]),
                   Value("five", UINT, fixed(5))]
        if self._counters:
            name = rng.choice(self._counters)
            choices += [Value(name, UINT, lambda state: np.array([[state.counters[name]]]))] * 3
        source = self._make_unsigned() if rng.random() < 0.3 else rng.choice(choices)
        step = rng.choice([0, 0, 1, 2])
        return compute(f"(({{}} + {step}u) % {bound}u)", UINT,
                       lambda x: (x + step) % 2**32 % bound, source)

    def _make_block(self, length: int, depth: int = 0) -> list[Statement]:
        def make_statement() -> Statement:
            choice = self._rng.random()
            if choice < 0.12 and depth < 2:
                return self._make_branch(depth + 1)
            if choice < 0.22 and depth < 2:
                return self._make_loop(depth + 1)
            if choice < 0.3 and self._counters:
                return self._make_break()
            return self._make_assignment(depth == 0)
        return [make_statement() for _ in range(length)]

    def _make_branch(self, depth: int) -> Statement:
        condition = self._make_condition()
        blocks = [self._make_block(self._rng.randint(least, 2), depth) for least in (1, 0)]

        def run(state: State) -> None:
            enabled, taken = state.enabled, condition.evaluate(state)[:, 0] != 0
            state.enabled = (run_block(blocks[0], state, enabled & taken)
                             | run_block(blocks[1], state, enabled & ~taken))
        return Statement(f"if ({condition.text}) {{\n@}} else {{\n@}}", run, blocks)

    def _make_loop(self, depth: int) -> Statement:
        name, trips = f"i{depth}", self._make_index(self._rng.choice([3, 4, 7]))
        self._counters.append(name)
        body = self._make_block(self._rng.randint(1, 3), depth)
        self._counters.pop()

        def run(state: State) -> None:
            enabled = looping = state.enabled
            counts = trips.evaluate(state)[:, 0]
            for turn in range(counts.max()):
                state.counters[name] = turn
                looping = run_block(body, state, looping & (turn < counts))
            state.enabled = enabled
        head = f"uint {name} = 0, {name}End = {trips.text}; {name} < {name}End; ++{name}"
        return Statement(f"for ({head}) {{\n@}}", run, [body])

    def _make_break(self) -> Statement:
        condition = self._make_condition()

        def run(state: State) -> None:
            state.enabled = state.enabled & (condition.evaluate(state)[:, 0] == 0)
        return Statement(f"if ({condition.text}) break;", run)

    def _start(self) -> State:
        return State(self._initial.copy())

    def expect(self, device: Device, reference: Any) -> Results:
        state = self._start()
        with np.errstate(all="ignore"):
            run_block(self._body, state, state.enabled)
        return {"memory": state.memory, "known": self._observed & ~state.unknown[:, None]}

    def compare(self, got: Results, want: Results) -> None:
        super().compare({"memory": np.where(want["known"], got["memory"], want["memory"])}, want)

    def reduce(self, still_fails: Callable[[], bool]) -> None:
        def walk(block: list[Statement]) -> Iterator[list[Statement]]:
            yield block
            for statement in block:
                for inner in statement.blocks:
                    yield from walk(inner)
        for block in walk(self._body):
            for index in reversed(range(len(block))):
                statement = block.pop(index)
                if not still_fails():
                    block.insert(index, statement)


def make_numbers(data: np.random.Generator, dtype: np.dtype, count: int) -> np.ndarray:
    """A row for each item. Some rows have only small numbers, and some the ends of the type."""
    shape = ITEMS, count
    if dtype.kind == "f":
        real = np.finfo(dtype)
        edges = np.array([0, -0.0, 1, -1, 0.5, 2.5, real.max, real.tiny, real.tiny / 4, np.inf])
        wide = data.normal(size=shape) * 2.0 ** data.integers(-6, 2 * dtype.itemsize ** 2, shape)
        styles = [data.integers(-20, 20, shape) / 4, data.normal(size=shape), wide]
    else:
        whole = np.iinfo(dtype)
        edges = np.array([0, 1, whole.min, whole.max, whole.max - 1, whole.max // 2 + 1], dtype)
        wide = data.integers(whole.min, whole.max, shape, dtype, endpoint=True)
        styles = [data.integers(-4, 12, shape), wide, wide >> data.integers(0, whole.bits, shape,
                                                                            dtype)]
    with np.errstate(all="ignore"):
        rows = np.array([style.astype(dtype) for style in styles * 2 + [data.choice(edges, shape)]])
    return rows[np.arange(ITEMS) % len(rows), np.arange(ITEMS)]

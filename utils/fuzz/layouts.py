"""Random HLSL types, and a model of where DXC puts their scalars in a buffer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

DTYPES = {"bool": "u4", "int": "i4", "uint": "u4", "float": "f4", "double": "f8", "int64_t": "i8",
          "uint64_t": "u8", "half": "f2", "int16_t": "i2", "uint16_t": "u2"}


@dataclass
class Numbers:
    """A scalar, a vector of `columns`, or a matrix."""
    scalar: str
    rows: int = 0
    columns: int = 0
    # What a keyword or a pragma says, if any does.
    row_major: bool | None = None

    @property
    def width(self) -> int:
        return np.dtype(DTYPES[self.scalar]).itemsize

    @property
    def name(self) -> str:
        return self.scalar + "x".join(str(n) for n in (self.rows, self.columns) if n)


@dataclass
class Array:
    element: Type
    count: int


@dataclass
class Struct:
    name: str
    base: Struct | None = None
    fields: dict[str, Type] = field(default_factory=dict)


Type = Numbers | Array | Struct
# Names of members, and indices.
Path = tuple[str | int, ...]


class Scalar(NamedTuple):
    path: Path
    kind: str
    offset: int


def up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


@dataclass
class Rules:
    """`kind` is rows (Direct3D's cbuffers), scalar, std140, std430 or bytes (Vulkan's Load<T>)."""
    kind: str
    row_major: bool
    vulkan: bool
    relaxed: bool = True
    # The kind for the members of a struct, if that is another.
    members: str | None = None

    def _lines(self, t: Numbers, row_major: bool | None = None) -> tuple[int, int, bool]:
        """How many vectors `t` takes, their length, and whether they are its rows."""
        if not t.rows:
            return 1, max(t.columns, 1), True
        if row_major is None:
            row_major = self.row_major if t.row_major is None else t.row_major
        if self.kind.startswith("std") and 1 in (t.rows, t.columns):
            row_major = t.rows == 1
        if self.kind == "bytes":
            row_major = False
        return (t.rows, t.columns, True) if row_major else (t.columns, t.rows, False)

    def _outer(self) -> Rules:
        return Rules(self.members or self.kind, self.row_major, self.vulkan, self.relaxed)

    def alignment(self, t: Type) -> int:
        least = 16 if self.kind in ("rows", "std140") else 1
        if isinstance(t, Array):
            return max(least, self.alignment(t.element))
        if isinstance(t, Struct):
            members = [*t.fields.values(), *([t.base] if t.base else [])]
            return max(least, *map(self._outer().alignment, members))
        lines, length, _ = self._lines(t)
        own = t.width * (length + (length == 3) if self.kind.startswith("std") else 1)
        return max(own, least) if lines > 1 else own

    def _line_stride(self, t: Numbers) -> int:
        return up(self._lines(t)[1] * t.width, self.alignment(t))

    def stride(self, t: Type) -> int:
        return up(self.size(t), self.alignment(Array(t, 1)))

    def size(self, t: Type) -> int:
        if isinstance(t, Array):
            last = self.size(t.element) if self.kind == "rows" else self.stride(t.element)
            return (t.count - 1) * self.stride(t.element) + last
        if isinstance(t, Struct):
            _, last_type, offset = list(self._members(t))[-1]
            end = offset + self._outer().size(last_type)
            return end if self.kind == "rows" else up(end, self.alignment(t))
        lines, length, _ = self._lines(t)
        if self.kind == "rows":
            width = max(t.width, 4) if t.rows and not self.vulkan else t.width
            return (lines - 1) * self._line_stride(t) + length * width
        return length * t.width if lines == 1 else lines * self._line_stride(t)

    def place(self, end: int, t: Type, in_struct: bool = False) -> int:
        if not isinstance(t, Numbers) or self._lines(t)[0] > 1 or self.kind == "scalar":
            return up(end, self.alignment(t))
        size = self.size(t)
        if in_struct and t.rows and self.kind == "rows" and not self.vulkan:
            size = t.rows * t.columns * t.width
            if self._lines(t, self.row_major)[0] > 1:
                return up(end, 16)
        offset = up(end, t.width if self.relaxed and t.width < 8 else self.alignment(t))
        return up(offset, 16) if offset % 16 + size > 16 else offset

    def _members(self, t: Struct) -> Iterator[tuple[Path, Type, int]]:
        outer, end = self._outer(), 0
        if t.base:
            yield (), t.base, 0
            end = outer.size(t.base)
        for name, member in t.fields.items():
            offset = outer.place(end, member, in_struct=True)
            yield (name,), member, offset
            end = offset + outer.size(member)

    def scalars(self, t: Type, start: int, path: Path = ()) -> Iterator[Scalar]:
        """Those of a `t` at byte `start`, in the order of the source."""
        if isinstance(t, Struct):
            for step, member, offset in self._members(t):
                yield from self.scalars(member, start + offset, path + step)
        elif isinstance(t, Array):
            for i in range(t.count):
                yield from self.scalars(t.element, start + i * self.stride(t.element), (*path, i))
        elif t.rows:
            steps = (self._line_stride(t), t.width)
            down, across = steps if self._lines(t)[2] else steps[::-1]
            for r, c in np.ndindex(t.rows, t.columns):
                yield Scalar((*path, r, c), t.scalar, start + r * down + c * across)
        elif t.columns:
            for c in range(t.columns):
                yield Scalar((*path, c), t.scalar, start + c * t.width)
        else:
            yield Scalar(path, t.scalar, start)

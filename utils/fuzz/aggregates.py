"""Random OpenCL C types, and their layout: vectors, arrays, unions and structs, packed or not."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Union

from model import Numbers
from vectors import LENGTHS, SCALARS, make_type, spell


@dataclass(frozen=True)
class Aggregate:
    """A struct, a union or an array, and the offset of each member or element."""

    name: str
    size: int
    alignment: int
    members: tuple[tuple[Type, int], ...]
    is_array: bool = False


Type = Union[Numbers, Aggregate]


def get_name(t: Type) -> str:
    return t.name if isinstance(t, Aggregate) else spell(t)


def get_size(t: Type) -> int:
    return t.size if isinstance(t, Aggregate) else t.dtype.itemsize * (t.count + (t.count == 3))


def get_alignment(t: Type) -> int:
    return t.alignment if isinstance(t, Aggregate) else get_size(t)


def align(offset: int, alignment: int) -> int:
    return offset + -offset % alignment


def get_leaves(t: Type, offset: int) -> Iterator[tuple[Numbers, int]]:
    if isinstance(t, Numbers):
        yield t, offset
    else:
        for member, start in t.members:
            yield from get_leaves(member, offset + start)


class Types:
    """The types of one kernel, which are built from a few scalars and lengths of vectors."""

    def __init__(self, rng: random.Random, prefix: str) -> None:
        self._rng, self._prefix = rng, prefix
        self.scalars = rng.sample(SCALARS + ["half"], rng.choice([1, 1, 2, 3, 5]))
        self._lengths = [1, *rng.choices(LENGTHS, [4, 3, 4, 2, 1], k=rng.randint(1, 2))]
        self.typedefs: list[str] = []

    def make_numbers(self, is_dense: bool = False) -> Numbers:
        lengths = [length for length in self._lengths if length != 3 or not is_dense]
        return make_type(self._rng.choice(self.scalars), self._rng.choice(lengths))

    def make_member(self, depth: int, is_dense: bool) -> Type:
        if depth and self._rng.random() < 0.35:
            return self.make_aggregate(depth - 1, is_dense)
        return self.make_numbers(is_dense)

    def make_aggregate(self, depth: int, is_dense: bool) -> Aggregate:
        """What lies in a union is dense: it has no padding, whose bytes a store may change."""
        rng = self._rng
        kind = rng.choice(["array", "array", "union", "packed"] + ["struct"] * (not is_dense))
        if kind == "array":
            element = self.make_member(depth, is_dense)
            counts = [count for count in (2, 3, 4, 5, 8, 13) if count * get_size(element) <= 160]
            return self._make_array(element, rng.choice(counts or [2]))
        types = [self.make_member(depth, is_dense or kind == "union")
                 for _ in range(rng.randint(2, 3))]
        if kind == "packed":
            types.insert(rng.randrange(2), Numbers(rng.choice(["uchar", "short"])))
        alignment = 1 if kind == "packed" else max(map(get_alignment, types))
        members, end = [], 0
        for t in types:
            start = {"union": 0, "packed": end, "struct": align(end, get_alignment(t))}[kind]
            members.append((t, start))
            end = max(end, start + get_size(t))
        size = align(end, alignment)
        if kind == "union":
            word = rng.choice([t for t in map(Numbers, ["uchar", "ushort", "uint"])
                               if get_size(t) <= alignment])
            members.append((self._make_array(word, size // get_size(word)), 0))
        name = f"{self._prefix}_{len(self.typedefs)}"
        fields = " ".join(f"{get_name(t)} m{number};" for number, (t, _) in enumerate(members))
        keyword = "struct __attribute__((packed))" if kind == "packed" else kind
        self.typedefs.append(f"typedef {keyword} {{ {fields} }} {name};")
        return Aggregate(name, size, alignment, tuple(members))

    def _make_array(self, element: Type, count: int) -> Aggregate:
        """A struct around the array lets it be assigned."""
        name, stride = f"{self._prefix}_{len(self.typedefs)}", get_size(element)
        self.typedefs.append(f"typedef struct {{ {get_name(element)} e[{count}]; }} {name};")
        return Aggregate(name, count * stride, get_alignment(element),
                         tuple((element, index * stride) for index in range(count)), True)

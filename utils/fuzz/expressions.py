"""Random expressions that are defined for all values and give the same bits everywhere."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

BITS = {"char": 8, "short": 16, "int": 32, "long": 64}
BITS |= {f"u{name}": bits for name, bits in BITS.items()}
INTEGERS = list(BITS) + ["int", "uint"] * 3
FLOATS = ["float", "float", "double", "half"]
VECTORS = ["uchar4", "ushort2", "ushort4", "uint2", "uint3", "uint4", "ulong2", "float2", "float4"]
INPUT_WORDS = 256


@dataclass(eq=False)
class Node:
    """Source text with a `{}` for each part. An expression has a type; a statement has none."""

    text: str
    parts: list[Node | list[Node]] = field(default_factory=list)
    type: str | None = None

    def __str__(self) -> str:
        return self.text.format(*("".join(f"{node}\n" for node in part)
                                  if isinstance(part, list) else part for part in self.parts))


def zero(type_: str) -> Node:
    return Node(f"(({type_})0)", type=type_)


class Expressions:
    """Makes expressions over the variables of one kernel."""

    def __init__(self, rng: random.Random, types: list[str]) -> None:
        self.rng, self.types = rng, types
        self.variables: dict[str, str] = {}
        # Values that the whole group agrees on.
        self.uniforms = {"first": "uint", "second": "ulong", "group": "uint"}

    def make(self, type_: str, depth: int, uniform: bool = False) -> Node:
        if type_ in VECTORS:
            return self._vector(type_, depth, uniform)
        if depth <= 0 or self.rng.random() < 0.1:
            return self._leaf(type_, uniform)
        maker = self._integer if type_ in BITS else self._float
        text, *types = maker(type_)
        return self.fill(type_, text, types, depth - 1, uniform)

    def fill(self, type_: str, text: str, types: list[str], depth: int, uniform: bool) -> Node:
        """Gives `text` an operand of each type, where "bool" stands for a condition."""
        parts: list[Node | list[Node]] = [
            self.condition(depth, uniform) if t == "bool" else self.make(t, depth, uniform)
            for t in types]
        return Node(f"(({type_})({text}))", parts, type_)

    def condition(self, depth: int, uniform: bool = False) -> Node:
        type_ = self.rng.choice([t for t in self.types if t not in VECTORS])
        relation = self.rng.choice(["<", "<=", ">", ">=", "==", "!="])
        forms = [[f"{{}} {relation} {{}}", type_, type_], ["{} < {}", type_, type_],
                 [f"({{}} & {self.rng.choice([1, 2, 3, 7, 16, 48])}) != 0", "uint"]]
        if depth > 0:
            forms += [[f"{{}} {self.rng.choice(['&&', '||', '&', '|', '^'])} {{}}", "bool", "bool"]]
        text, *types = self.rng.choice(forms)
        return self.fill("int", text, types, depth - 1, uniform)

    def _constant(self, type_: str) -> Node:
        if type_ not in BITS:
            value = self.rng.choice([0, -0.0, 1, -1, 0.5, 2, self.rng.randint(-999, 999) / 8])
            return Node(f"(({type_}){float(value)}f)", type=type_)
        bits = BITS[type_]
        value = self.rng.choice([self.rng.randint(-4, 9), self.rng.getrandbits(bits),
                                 (1 << self.rng.choice([7, 8, 11, 15, 16, 31, 32, bits - 1]))
                                 + self.rng.randint(-1, 1)])
        return Node(f"(({type_}){value % (1 << bits):#x}ul)", type=type_)

    def _leaf(self, type_: str, uniform: bool) -> Node:
        if self.rng.random() < 0.2:
            return self._constant(type_)
        pool = self.uniforms if uniform or self.rng.random() < 0.15 else self.variables
        same = [name for name, other in pool.items() if other == type_]
        if same and self.rng.random() < 0.7:
            return Node(self.rng.choice(same), type=type_)
        name, other = self.rng.choice(list((pool or self.uniforms).items()))
        if other in VECTORS:
            name, other = f"{name}.s{self.rng.randrange(int(other[-1]))}", other[:-1]
        if other not in BITS and type_ in BITS:
            name = f"truncate({name})"
        elif type_ == "half":
            name = f"(float){name}"  # Hosts differ on whether double to half rounds once.
        return Node(f"(({type_}){name})", type=type_)

    def _integer(self, t: str) -> list[str]:
        rng, bits = self.rng, BITS[t]
        wide = "ulong" if bits == 64 else "uint"
        other = rng.choice([x for x in self.types if x in BITS])
        real = rng.choice([x for x in self.types if x in FLOATS] or ["float"])
        shift, divide = rng.randrange(bits), rng.choice("/%")
        size = rng.choice(["uchar", "char", "short", "ushort", "int", "ulong"])
        forms = [[f"({wide}){{}} {op} ({wide}){{}}", t, t] for op in "++--**&|^^"]
        forms += [
            [f"{rng.choice('~-')}({wide}){{}}", t],
            [f"({wide}){{}} << {shift}", t],
            [f"{{}} >> {shift}", t],
            [f"({wide}){{}} << ({{}} & {bits - 1})", t, other],
            [f"{{}} >> ({{}} & {bits - 1})", t, other],
            [f"({{}} >> {shift}) & {(1 << rng.randint(1, 12)) - 1}", t],
            [f"{{}} {divide} {rng.choice([3, 4, 7, 10, 100, -5, 641])}", t],
            ["{}", other], ["{}", other], ["{}", "bool"],
            ["{} ? {} : {}", "bool", t, t], ["{} ? {} : {}", "bool", t, t],
            [f"{rng.choice(['min', 'max', 'hadd', 'mul_hi', 'rotate'])}({{}}, {{}})", t, t],
            [f"{rng.choice(['add_sat', 'sub_sat', 'min', 'max'])}({{}}, {{}})", t, t],
            [f"{rng.choice(['abs', 'popcount', 'clz'])}({{}})", t],
            [f"{rng.choice(['in', 'table'])}[{{}} % {INPUT_WORDS}]", "uint"],
            [f"((global const {size} *)in)[({{}} & 63) + {rng.randrange(64)}]", "int"],
            ["truncate({})", real],
        ]
        if bits < 64 or rng.random() < 0.2:
            # The divisor is neither 0 nor -1.
            forms.append([f"{{}} {divide} ({t})(({{}} | 2) & ~({t})1)", t, t])
            # A quotient beside its remainder, of operands with or without high words.
            divisor = f"(({{}} >> {rng.randrange(bits)}) | 2) & ~({t})1"
            forms.append([f"({{{{ {t} top = {{}} >> {shift}, bottom = {divisor}; "
                          "top / bottom ^ top % bottom; }})", t, t])
        return rng.choice(forms)

    def _float(self, t: str) -> list[str]:
        forms = [[f"{{}} {op} {{}}", t, t] for op in "++--**"]
        forms += [["-{}", t], ["fabs({})", t], ["floor({})", t], ["{} ? {} : {}", "bool", t, t],
                  ["(float){}" if t == "half" else "{}", self.rng.choice(INTEGERS + FLOATS[:3])]]
        if t != "half":
            forms.append(["fma({}, {}, {})", t, t, t])
        if t == "double":
            forms += [["{} / {}", t, t], ["sqrt({})", t]]
        return self.rng.choice(forms)

    def _vector(self, t: str, depth: int, uniform: bool) -> Node:
        rng, element, length = self.rng, t[:-1], int(t[-1])
        same = [name for name, other in self.variables.items() if other == t]
        if depth <= 0 and same:
            return Node(rng.choice(same), type=t)
        forms = [[f"({t}){{{{{', '.join(['{}'] * length)}}}}}", *[element] * length],
                 ["{}", element]]
        if depth > 0:
            swizzle = "".join(str(rng.randrange(length)) for _ in range(length))
            alike = rng.choice([v for v in VECTORS if v[-1] == t[-1] and v[0] == "u"])
            forms += [[f"{{}} {op} {{}}", t, t] for op in ("+-*&^" if element in BITS else "+-*")]
            forms += [[f"{{}}.s{swizzle}", t], [f"__builtin_convertvector({{}}, {t})", alike]]
            if element in BITS:
                forms += [[f"{{}} >> ({t}){rng.randrange(BITS[element])}", t],
                          [f"__builtin_convertvector({{}} < {{}}, {t})", t, t]]
        text, *types = rng.choice(forms)
        return self.fill(t, text, types, depth - 1, uniform)


def walk(node: Node) -> Iterator[Node]:
    """Yields each node before it looks at the node's parts, which may then have changed."""
    yield node
    for part in node.parts:
        for child in part if isinstance(part, list) else [part]:
            yield from walk(child)


def reduce_tree(root: Node, still_fails: Callable[[], bool]) -> None:
    """Removes statements, then puts something smaller in the place of each expression."""
    def attempt(node: Node, index: int, replacement: Node | list[Node]) -> bool:
        original, node.parts[index] = node.parts[index], replacement
        if still_fails():
            return True
        node.parts[index] = original
        return False

    for node in walk(root):
        for index, block in enumerate(node.parts):
            step = len(block) if isinstance(block, list) else 0
            while step and isinstance(block, list):
                for end in range(len(block), 0, -step):
                    shorter = block[: max(end - step, 0)] + block[end:]
                    if attempt(node, index, shorter):
                        block = shorter
                step = min(step // 2, len(block))
    for node in walk(root):
        for index, part in enumerate(node.parts):
            if isinstance(part, Node) and part.parts and part.type:
                inner = [n for n in walk(part) if n is not part and n.type == part.type]
                smaller = [zero(part.type), *sorted(inner, key=lambda n: len(str(n)))[:2]]
                any(attempt(node, index, candidate) for candidate in smaller)

"""Random shaders that read one buffer and write another, with the bytes that they must leave."""

from __future__ import annotations

import random

import numpy as np

from layouts import DTYPES, Array, Numbers, Path, Rules, Scalar, Struct, Type, up

SOURCES = ("cbuffer", "$Globals", "ConstantBuffer", "StructuredBuffer", "ByteAddressBuffer")
TARGETS = ("RWStructuredBuffer", "AppendStructuredBuffer", "RWByteAddressBuffer")
FORMS = ("", "", "", "", "-spirv", "-spirv -fvk-use-dx-layout", "-spirv -fvk-use-gl-layout",
         "-spirv -fvk-use-scalar-layout")
ORDERS = {True: "row_major", False: "column_major"}
PADDING = 0xCD


def put(memory: np.ndarray, scalar: Scalar, value: int) -> None:
    data = np.array([value], DTYPES[scalar.kind]).view(np.uint8)
    memory[scalar.offset:scalar.offset + data.size] = data


def spell(t: Type, name: str) -> str:
    if isinstance(t, Array):
        return spell(t.element, f"{name}[{t.count}]")
    return f"{t.name} {name}"


def get_members(t: Struct) -> dict[str, Type]:
    return {**(get_members(t.base) if t.base else {}), **t.fields}


class Shader:
    """It reads scalars of the source into Out, and copies parts of it to the target."""

    def __init__(self, seed: int) -> None:
        self.name = f"layout{seed}"
        self._rng = rng = random.Random(seed)
        self.options = [*rng.choice(FORMS).split(), "-enable-16bit-types"]
        self.options += [option for option in ("-Zpr", "-Od") if rng.random() < 0.25]
        self._source, self.target = rng.choice(SOURCES), rng.choice(TARGETS)
        self._kinds = rng.choice([["float", "uint"], ["float", "half", "bool"], list(DTYPES)])
        self._lines: list[str] = []
        self._body: list[str] = []
        self._names = 0
        self._pragma: bool | None = None
        self._root = self._make_struct(depth=2, derive=self._source not in SOURCES[:2])

        scalars = list(self._get_rules(self.target).scalars(self._root, 0))
        self._values = {s.path: rng.choice([0, 0, 1, 2, 256]) if s.kind == "bool"
                        else rng.randrange(100) for s in scalars}
        self._bools = {s.path for s in scalars if s.kind == "bool"}
        self.source = self._make_source()
        self.results = [self._read() for _ in range(12)]
        self.written = self._make_target()
        self._measure()

    def _new_name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def _make_type(self, depth: int, plain: bool = False) -> Type:
        rng, choice = self._rng, self._rng.random()
        if choice < 0.2 and not plain:
            return Array(self._make_type(depth, plain=rng.random() < 0.8), rng.choice([1, 2, 2, 3]))
        if choice < 0.35 and depth:
            return self._make_struct(depth - 1)
        rows, columns = rng.choice([(0, 0), (0, 1), (0, 1), (1, 1)])
        return Numbers(rng.choice(self._kinds), rows * rng.randint(1, 4),
                       columns * rng.randint(1, 4))

    def _declare(self, t: Type, name: str) -> str:
        """Also chooses the order of a matrix, and says it in one of three ways."""
        inner = t
        while isinstance(inner, Array):
            inner = inner.element
        if not isinstance(inner, Numbers) or not inner.rows:
            return spell(t, name)
        way = self._rng.choice(["keyword", "pragma", None])
        if way is None:
            inner.row_major = self._pragma
            return spell(t, name)
        inner.row_major = self._rng.random() < 0.6
        if way == "keyword":
            return f"{ORDERS[inner.row_major]} {spell(t, name)}"
        self._pragma = inner.row_major
        return f"\n#pragma pack_matrix({ORDERS[inner.row_major]})\n  {spell(t, name)}"

    def _make_struct(self, depth: int, derive: bool = True) -> Struct:
        base = self._make_struct(0) if derive and self._rng.random() < 0.15 else None
        fields = {self._new_name("m"): self._make_type(depth)
                  for _ in range(self._rng.randint(1, 3 + 2 * depth))}
        struct = Struct(self._new_name("S"), base, fields)
        self._lines.append(f"struct {struct.name}{f' : {base.name}' if base else ''} {{")
        self._lines += [f"  {self._declare(t, name)};" for name, t in fields.items()] + ["};"]
        return struct

    def _get_rules(self, buffer: str) -> Rules:
        vulkan = "-spirv" in self.options
        constant = buffer in SOURCES[:3]
        if not vulkan or "-fvk-use-dx-layout" in self.options:
            kind = "rows" if constant else "scalar"
        elif "-fvk-use-scalar-layout" in self.options:
            kind = "scalar"
        else:
            kind = "std140" if constant else "std430"
        rules = Rules(kind, "-Zpr" in self.options, vulkan,
                      relaxed="-fvk-use-gl-layout" not in self.options)
        if vulkan and "ByteAddress" in buffer:
            rules.kind, rules.members = "bytes", kind
        return rules

    def _declare_constants(self, rules: Rules) -> list[Scalar]:
        """The members of the root become variables, whose matrices may have other orders."""
        placed = self._rng.random() < 0.3
        scalars: list[Scalar] = []
        end = 0
        self._lines += ["cbuffer Source : register(b0) {"] * (self._source == "cbuffer")
        for name, member in self._root.fields.items():
            t = self._copy_type(member)
            line, offset = self._declare(t, name), rules.place(end, t)
            if placed and self._source == "cbuffer":
                offset = rules.place(up(end, 4) + 4 * self._rng.randrange(6), t)
                line += f" : packoffset(c{offset // 16}.{'xyzw'[offset % 16 // 4]})"
            elif placed:
                offset = rules.place(up(end, 16) + 16 * self._rng.randrange(2), t)
                line += f" : register(c{offset // 16})"
            self._lines.append(f"  {line};")
            scalars += rules.scalars(t, offset, (name,))
            end = offset + rules.size(t)
        self._lines += ["};"] * (self._source == "cbuffer")
        return scalars

    def _copy_type(self, t: Type) -> Type:
        if isinstance(t, Array):
            return Array(self._copy_type(t.element), t.count)
        return Numbers(t.scalar, t.rows, t.columns) if isinstance(t, Numbers) else t

    def _make_source(self) -> np.ndarray:
        rules, root = self._get_rules(self._source), self._root
        if self._source in SOURCES[:2]:
            self._whole, scalars = "", self._declare_constants(rules)
        else:
            self._whole, declaration, start = {
                "ConstantBuffer": ("Source", f"<{root.name}> Source : register(b0)", 0),
                "StructuredBuffer": ("Source[Z + 1]", f"<{root.name}> Source : register(t0)",
                                     rules.stride(root)),
                "ByteAddressBuffer": (f"Source.Load<{root.name}>(Z + 8)", " Source : register(t0)",
                                      8)}[self._source]
            self._lines.append(f"{self._source}{declaration};")
            scalars = list(rules.scalars(root, start))
        memory = np.full(up(max(s.offset for s in scalars) + 64, 16), PADDING, np.uint8)
        for scalar in scalars:
            put(memory, scalar, self._values[scalar.path])
        return memory

    def _extend(self, text: str, path: Path) -> str:
        for step in path:
            if isinstance(step, str):
                text = f"{text}.{step}" if text else step
            else:
                text += f"[Z + {step}]" if self._rng.random() < 0.4 else f"[{step}]"
        return text

    def _get_parts(self, path: Path) -> list[tuple[Path, Type]]:
        """The objects that hold the scalar at `path`, from the outermost."""
        t: Type = self._root
        parts = [(path[:0], t)] if self._whole else []
        for length, step in enumerate(path, 1):
            if isinstance(t, Numbers):
                break
            t = t.element if isinstance(t, Array) else get_members(t)[str(step)]
            parts.append((path[:length], t))
        return parts

    def _copy(self, value: str, t: Type) -> str:
        """Passes `value` through some other memory, and names it there."""
        way = self._rng.choice(["local", "groupshared", "static", "choice"])
        name = self._new_name("v")
        if way in ("groupshared", "static"):
            self._lines.append(f"{way} {spell(t, name)};")
            self._body.append(f"{name} = {value};")
        else:
            self._body.append(f"{spell(t, name)} = {value};")
        return f"(Z ? {name} : {value})" if way == "choice" and not isinstance(t, Array) else name

    def _read(self) -> int:
        path = self._rng.choice(list(self._values))
        part, t = self._rng.choice(self._get_parts(path))
        text = self._extend(self._whole, part)
        if self._rng.random() < 0.4:
            text = self._copy(text, t)
        self._body.append(f"Out[N++] = (uint){self._extend(text, path[len(part):])};")
        return min(self._values[path], 1) if path in self._bools else self._values[path]

    def _make_target(self) -> np.ndarray:
        rules, root = self._get_rules(self.target), self._root
        raw = self.target == "RWByteAddressBuffer"
        scalars = list(rules.scalars(root, 8 if raw else rules.stride(root)))
        self._lines.append(f"{self.target}{'' if raw else f'<{root.name}>'} Target : register(u3);")
        if self.target == "RWStructuredBuffer":
            paths = [self._rng.choice([path] + [part for part, _ in self._get_parts(path)])
                     for path in self._rng.choices(list(self._values), k=4)]
            self._body += [f"{self._extend('Target[Z + 1]', path)} = "
                           f"{self._extend(self._whole, path)};" for path in paths]
            scalars = [s for s in scalars if any(s.path[:len(path)] == path for path in paths)]
        else:
            self._body.append(f"{root.name} whole;")
            self._body += [f"whole.{name} = {self._extend(self._whole, (name,))};"
                           for name in get_members(root)]
            self._body.append("Target.Store(Z + 8, whole);" if raw else "Target.Append(whole);")

        memory = np.full(3 * rules.stride(root) + 16, PADDING, np.uint8)
        self.bool_offsets = [s.offset for s in scalars if s.kind == "bool"]
        for s in scalars:
            put(memory, s, min(self._values[s.path], 1) if s.kind == "bool"
                else self._values[s.path])
        return memory

    def _measure(self) -> None:
        # Zero must stay an argument even if the compiler deduces Z.
        self._body.append(f"Out[N++] = sizeof({self._root.name}) + Zero[1];")
        self.results.append(Rules("scalar", False, False).size(self._root))
        if "Structured" in self.target:
            self._body.append("Target.GetDimensions(Out[N], Out[N + 1]);")
            stride = self._get_rules(self.target).stride(self._root)
            self.results += [self.written.size // stride, stride]

    def __str__(self) -> str:
        return "\n".join([
            f"// {' '.join(self.options)}", *self._lines,
            "StructuredBuffer<uint> Zero : register(t1);",
            "RWStructuredBuffer<uint> Out : register(u2);",
            "[numthreads(1, 1, 1)] void main() {",
            "  uint Z = Zero[0], N = Z;", *(f"  {line}" for line in self._body), "}\n"])

"""Builds modules and containers as DXC writes them, from the body of an entry point."""

import hashlib
import math
import re
import struct
import subprocess

STAGES = {"pixel": 0, "compute": 5, "library": 6}
KINDS = ["", "Texture1D", "Texture2D", "Texture2DMS", "Texture3D", "TextureCube", "Texture1DArray",
         "Texture2DArray", "Texture2DMSArray", "TextureCubeArray", "Buffer", "ByteAddressBuffer",
         "StructuredBuffer", "cbuffer", "SamplerState", "tbuffer", "AccelerationStructure"]
ELEMENTS = {"int16": 2, "int": 4, "uint": 5, "half": 8, "float": 9, "unorm": 14}
SUFFIXES = {"half": "f16", "float": "f32", "double": "f64", "i1": "i1", "i16": "i16", "i32": "i32",
            "i64": "i64"}
NATIVE_16_BITS = 1 << 23
# LLVM cannot write DXIL's i8:32, so `assemble` turns this i9 into it.
HEADER = """
target datalayout = "e-m:e-p:32:32-i1:32-i9:32-i16:32-i32:32-i64:64-f16:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
%Handle = type { ptr }
%Binding = type { i32, i32, i32, i8 }
%Two = type { i32, i32 }
%Four = type { i32, i32, i32, i32 }
""" + "".join(f"%Ret.{t} = type {{ {t}, {t}, {t}, {t}, i32 }}\n" for t in SUFFIXES)


class Resource:
    """From a text such as "RWStructuredBuffer<12> u1[4] space2 Name"."""

    def __init__(self, text):
        found = re.fullmatch(r"(?:RW)?(\w+)(?:<(\w+)>)? (([tubs])(\d+))(?:\[(\d*)\])?"
                             r"(?: space(\d+))?(?: (\S+))?", text)
        self.kind, self.element, self.place, letter, register, count, space, name = found.groups()
        self.group, self.register, self.space = "tubs".index(letter), int(register), int(space or 0)
        self.count = 1 if count is None else int(count or -1)
        self.name = name or ""

    def record(self, number):
        fields = (f'i32 {number}, ptr undef, !"{self.name}", i32 {self.space}, '
                  f"i32 {self.register}, i32 {self.count}")
        if self.group > 1:
            return f"!{{{fields}, i32 {int('Comparison' in self.kind)}, null}}"
        tags = ("null" if not self.element else
                f"!{{i32 1, i32 {self.element}}}" if self.element.isdigit() else
                f"!{{i32 0, i32 {ELEMENTS[self.element]}}}")
        details = "i1 0, i1 0, i1 0" if self.group else "i32 0"
        return f"!{{{fields}, i32 {KINDS.index(self.kind)}, {details}, {tags}}}"

    def create(self, name, number, register, model):
        if model < 6:
            return (f"%{name} = call %Handle @dx.op.createHandle(i32 57, i8 {self.group}, "
                    f"i32 {number}, i32 {register}, i1 0)")
        last = self.register + self.count - 1 if self.count > 0 else -1
        binding = f"i32 {self.register}, i32 {last}, i32 {self.space}, i8 {self.group}"
        return (f"%{name}.raw = call %Handle @dx.op.createHandleFromBinding(i32 217, "
                f"%Binding {{{binding}}}, i32 {register}, i1 0)\n"
                f"%{name} = call %Handle @dx.op.annotateHandle(i32 216, %Handle %{name}.raw, "
                "%Two zeroinitializer)")


def op(result, opcode, *operands):
    """A call, whose callee is named after its types so that no two clash."""
    types = "".join(operand.split()[0] for operand in operands)
    name = re.sub(r"\W", "", result + types)
    return f"call {result} @dx.op.op{opcode}.{name}({', '.join([f'i32 {opcode}', *operands])})"


def module(body, resources=(), threads=(1, 1, 1), model=0, flags=0, tags="", attributes="",
           rest=""):
    """In `body`, %u0 is the handle of u0, %id is SV_GroupIndex, and a line `%h = u0[%r]` makes
    the handle of register %r in the array u0."""
    groups = [[r for r in map(Resource, resources) if r.group == group] for group in range(4)]
    start = [f"%id = {op('i32', 96)}"]
    for group in groups:
        for number, r in enumerate(group):
            if r.count == 1:
                start.append(r.create(r.place, number, r.register, model))
            body = re.sub(rf"%(\S+) = {r.place}\[(.*)\]",
                          lambda m: r.create(m[1], number, m[2], model), body)
    lists = ["!{%s}" % ", ".join(r.record(n) for n, r in enumerate(g)) if g else "null"
             for g in groups]
    sizes = ", ".join(f"i32 {size}" for size in threads)
    properties = f"i32 0, i64 {flags}, i32 4, !{{{sizes}}}{tags}"
    return "\n".join([
        HEADER, rest, f"define void @main() {attributes} {{\nentry:", *start, body, "ret void\n}",
        "!dx.shaderModel = !{!0}", "!dx.resources = !{!1}", "!dx.entryPoints = !{!2}",
        f'!0 = !{{!"cs", i32 6, i32 {model}}}', f"!1 = !{{{', '.join(lists)}}}",
        f'!2 = !{{ptr @main, !"main", null, !1, !{{{properties}}}}}'])


def assemble(text):
    bitcode = subprocess.run(["llvm-as", "-allow-incomplete-ir", "-disable-verify"],
                             input=text.encode(), stdout=subprocess.PIPE, check=True).stdout
    bits = f"{int.from_bytes(bitcode, 'little'):0{8 * len(bitcode)}b}"

    def encode(word):
        return "".join(f"{ord(c) >> 5:06b}1{ord(c) & 31:05b}" for c in reversed(word))

    bits = bits.replace(encode("-i9:32"), encode("-i8:32"))
    return int(bits, 2).to_bytes(len(bitcode), "little")


def sign(data):
    """The hash of a container whose first 20 bytes are left out."""
    whole, size = len(data) // 64 * 64, len(data)
    blocks, tail = data[:whole], data[whole:] + b"\x80"
    if len(tail) > 56:
        blocks, tail = blocks + tail.ljust(64, b"\0"), b""
    blocks += struct.pack("<I56sI", size * 8, tail, size * 2 + 1)
    state = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476]
    for words in struct.iter_unpack("<16I", blocks):
        a, b, c, d = state
        for n in range(64):
            mix, word, turns = [(b & c | ~b & d, n, (7, 12, 17, 22)),
                                (d & b | ~d & c, 5 * n + 1, (5, 9, 14, 20)),
                                (b ^ c ^ d, 3 * n + 5, (4, 11, 16, 23)),
                                (c ^ (b | ~d), 7 * n, (6, 10, 15, 21))][n // 16]
            total = (a + mix + int(abs(math.sin(n + 1)) * 2**32) + words[word % 16]) % 2**32
            a, b, c, d = d, (b + ((total << 32 | total) >> 32 - turns[n % 4])) % 2**32, b, c
        state = [(x + y) % 2**32 for x, y in zip(state, (a, b, c, d))]
    return struct.pack("<4I", *state)


def program(bitcode, stage="compute"):
    return struct.pack("<HHI4sIII", 0x60, STAGES[stage], 6 + len(bitcode) // 4, b"DXIL", 0x100, 16,
                       len(bitcode)) + bitcode


def shader_hash(bitcode):
    return bytes(4) + hashlib.md5(bitcode).digest()


def pack(signed=True, **parts):
    offsets, data = [], b""
    for tag, part in parts.items():
        offsets.append(32 + 4 * len(parts) + len(data))
        data += struct.pack("<4sI", tag.encode(), len(part)) + part
    size = 32 + 4 * len(parts) + len(data)
    data = struct.pack(f"<{3 + len(parts)}I", 1, size, len(parts), *offsets) + data
    return b"DXBC" + (sign(data) if signed else bytes(16)) + data


def shader(*arguments, **keywords):
    """The container of `module`."""
    return pack(DXIL=program(assemble(module(*arguments, **keywords))))


def load(name, type, handle, index):
    """Reads an element of a structured buffer."""
    read = op(f"%Ret.{type}", 139, f"%Handle {handle}", f"i32 {index}", "i32 0", "i8 1", "i32 4")
    return f"{name}.all = {read}\n{name} = extractvalue %Ret.{type} {name}.all, 0\n"


def store(handle, index, value, offset=0):
    unused = [f"{value.split()[0]} undef"] * 3
    return op("void", 140, f"%Handle {handle}", f"i32 {index}", f"i32 {offset}", value, *unused,
              "i8 1", "i32 4") + "\n"

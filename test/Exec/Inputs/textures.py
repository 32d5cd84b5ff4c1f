"""Direct3D's rules for textures, written one texel at a time, and a way to run a test's shader
through gen-run."""

import functools
import math
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import yaml

FORMATS = {"float32": "Float32", "int32": "Int32", "uint32": "UInt32",
           "uint8": "UNorm8", "int8": "SNorm8"}
PASSES = {"Less": np.less, "Equal": np.equal, "LessEqual": np.less_equal, "Greater": np.greater,
          "NotEqual": np.not_equal, "GreaterEqual": np.greater_equal, "Always": lambda a, b: True}
# The outward direction of each face, and the directions of its rows and columns.
FACES = np.array([[[1, 0, 0], [0, 0, -1], [0, -1, 0]], [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
                  [[0, 1, 0], [1, 0, 0], [0, 0, 1]], [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
                  [[0, 0, 1], [1, 0, 0], [0, -1, 0]], [[0, 0, -1], [-1, 0, 0], [0, -1, 0]]])
GATHER_ORDER = [(0, 1), (1, 1), (1, 0), (0, 0)]


class Sampler:
    def __init__(self, **keys):
        self.keys = keys | ({"Kind": "SamplerComparison"} if "ComparisonOp" in keys else {})

    def __getitem__(self, key):
        return ({"MinFilter": "Linear", "MagFilter": "Linear", "MipFilter": "Nearest",
                 "Address": "Clamp", "MinLOD": 0, "MaxLOD": math.inf, "MipLODBias": 0}
                | self.keys)[key]

    def address(self, index, size):
        if self["Address"] == "Repeat":
            return index % size
        if self["Address"] == "Mirror":
            return index % size if index // size % 2 == 0 else size - 1 - index % size
        if self["Address"] == "MirrorOnce" and index < 0:
            index = -1 - index
        return index if self["Address"] == "Border" else min(max(index, 0), size - 1)


def project(direction):
    face = int(np.argmax(FACES[:, 0] @ direction))
    out, across, down = FACES[face] @ direction
    return face, np.array([across, down]) / out / 2 + 0.5


@functools.cache
def find_neighbour(face, index, size):
    """The texel of another face that is nearest to one just beyond the edge of this one."""
    def place(f, *at):
        return FACES[f].T @ [1, *((np.array(at) + 0.5) / size * 2 - 1)]

    others = [texel for texel in np.ndindex(6, size, size) if texel[0] != face]
    beyond = place(face, *index)
    return min(others, key=lambda texel: np.linalg.norm(place(*texel) - beyond))


class Texture:
    """`size` is width, height and depth or layers. A level is indexed by z, y, x and channel."""

    def __init__(self, kind, size, levels=1, channels=4, fill=None):
        self.kind, self.size, self.channels = kind, size, channels
        self.is_cube = "Cube" in kind
        self.dimensions = 2 if self.is_cube else int(kind.removeprefix("RW")[7])
        self.levels = [fill((*self.extent(n)[::-1], channels)) for n in range(levels)]

    def extent(self, level):
        return [max(1, n >> level) if axis < self.dimensions else n
                for axis, n in enumerate(self.size)]

    def load(self, at, level=0, layer=0):
        at = [*at, 0, 0][:3]
        at[2] += layer
        texel = np.array([0, 0, 0, float(self.channels < 4)])
        if 0 <= level < len(self.levels) and all(
                0 <= i < n for i, n in zip(at, self.extent(level))):
            texel[:self.channels] = self.levels[level][at[2], at[1], at[0]]
        return texel

    def _place(self, at):
        """The coordinates in a layer, and that layer."""
        def choose(layer, count):
            return min(max(round(float(layer)), 0), count - 1) if "Array" in self.kind else 0

        if not self.is_cube:
            return at[:self.dimensions].astype(float), choose(at[self.dimensions], self.size[2])
        face, uv = project(at[:3].astype(float))
        return uv, 6 * choose(at[3], self.size[2] // 6) + face

    def _footprint(self, sampler, indices, level, layer, reference, channel=0):
        extent = self.extent(level)
        texels = []
        for index in indices:
            outside = sum(not 0 <= i < extent[0] for i in index)
            if not self.is_cube:
                texel = self.load(list(map(sampler.address, index, extent)), level, layer)
            elif outside == 2:
                texel = None
            elif outside == 1:
                face, x, y = find_neighbour(layer % 6, tuple(index), extent[0])
                texel = self.load([x, y], level, layer - layer % 6 + face)
            else:
                texel = self.load(index, level, layer)
            if texel is not None and reference is not None:
                passes = PASSES[sampler["ComparisonOp"]](reference, texel[channel])
                texel = np.full(4, float(passes))
            texels.append(texel)
        mean = np.mean([t for t in texels if t is not None], axis=0)
        return [mean if t is None else t for t in texels]

    def sample(self, sampler, at, level, offset=(0, 0, 0), reference=None, finest=-math.inf):
        level = min(level + sampler["MipLODBias"], sampler["MaxLOD"])
        level = max(level, sampler["MinLOD"], finest)
        is_linear = sampler["MinFilter" if level > 0 else "MagFilter"] == "Linear"
        level = min(max(level, 0), len(self.levels) - 1)
        if sampler["MipFilter"] == "Nearest":
            level = round(level)
        coords, layer = self._place(at)

        def at_level(n):
            position = coords * self.extent(n)[:self.dimensions] + offset[:self.dimensions]
            position -= 0.5 * is_linear
            first = np.floor(position).astype(int)
            steps = np.array(list(np.ndindex((1 + is_linear,) * self.dimensions)))
            fraction = (position - first) * is_linear
            weights = np.where(steps, fraction, 1 - fraction).prod(axis=1)
            return weights @ self._footprint(sampler, first + steps, n, layer, reference)

        share = level % 1
        return (1 - share) * at_level(math.floor(level)) + share * at_level(math.ceil(level))

    def gather(self, sampler, at, channel, offset=(0, 0), reference=None):
        coords, layer = self._place(at)
        first = np.floor(coords * self.size[:2] + offset[:2] - 0.5).astype(int)
        texels = self._footprint(sampler, first + GATHER_ORDER, 0, layer, reference, channel)
        return np.array(texels)[:, channel]

    def level_of(self, at, *gradients):
        def in_texels(step):
            if not self.is_cube:
                return step[:self.dimensions].astype(float) * self.size[:self.dimensions]
            start = at[:3].astype(float)
            end = start + 1e-7 * step[:3].astype(float)
            return (project(end)[1] - project(start)[1]) * 1e7 * self.size[0]

        return math.log2(max(np.linalg.norm(in_texels(step)) for step in gradients))


def compile_shader(source, *options):
    command = ["gen-dxc", "-T", "cs_6_7", "-Wno-conversion", "-mllvm", "-verify-machineinstrs"]
    command += ["-Fo", "-", *options, source]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def dispatch(binary, groups=1, **registers):
    """Binds textures, lists of them, samplers and arrays by registers such as t0. Those in u are
    updated."""
    buffers, samplers, resources = [], [], []
    for name, value in registers.items():
        kind = "Sampler"
        if isinstance(value, Sampler):
            samplers.append({"Name": name, **value.keys})
        elif isinstance(value, np.ndarray):
            kind = "RWStructuredBuffer" if name[0] == "u" else "StructuredBuffer"
            data = value.view(np.uint32).ravel().tolist()
            buffers.append({"Name": name, "Format": "UInt32", "Data": data})
        else:
            textures = value if isinstance(value, list) else [value]
            first = textures[0]
            data = [np.concatenate(t.levels, axis=None).tolist() for t in textures]
            kind = first.kind
            buffers.append({"Name": name, "Format": FORMATS[first.levels[0].dtype.name],
                            "Channels": first.channels, "ArraySize": len(data),
                            "Data": data if len(data) > 1 else data[0],
                            "OutputProps": dict(zip(["Width", "Height", "Depth", "MipLevels"],
                                                    [*first.size, len(first.levels)]))})
        resources.append({"Name": name, "Kind": kind, "VulkanBinding": {"Binding": int(name[1:])},
                          "DirectXBinding": {"Register": int(name[1:]), "Space": 0}})
    pipeline = {"Shaders": [{"Stage": "Compute", "Entry": "main"}], "Buffers": buffers,
                "Samplers": samplers, "DescriptorSets": [{"Resources": resources}],
                "DispatchParameters": {"DispatchGroupCount": [groups, 1, 1]}}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "k.zebin").write_bytes(binary)
        text = subprocess.run(["gen-run", "-", Path(folder, "k.zebin")], check=True,
                              stdout=subprocess.PIPE,
                              input=yaml.dump(pipeline, Dumper=yaml.CDumper).encode()).stdout
    for buffer in yaml.load(text, yaml.CLoader)["Buffers"]:
        value = registers[buffer["Name"]]
        if buffer["Name"][0] != "u":
            continue
        if isinstance(value, np.ndarray):
            value.view(np.uint32).flat = buffer["Data"]
        elif isinstance(value, list):
            for texture, data in zip(value, buffer["Data"]):
                texture.levels[0].flat = data
        else:
            value.levels[0].flat = buffer["Data"]

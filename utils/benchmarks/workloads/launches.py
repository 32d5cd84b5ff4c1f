"""Inputs and NumPy references. Each function is named after its kernel in kernels/.

Apart from offset_traps, each launch has enough threads to fill one Xe core.
"""

from __future__ import annotations

import hashlib
import math

import numpy as np
from harness import WORKLOADS, Image, Launch, Local, floats, words, workload
from numpy.lib.stride_tricks import sliding_window_view as windows
from numpy.random import Generator

__all__ = ["WORKLOADS"]
BLOCK_2D = ("cl_intel_subgroup_2d_block_io",)
MATRIX = (*BLOCK_2D, "cl_intel_subgroup_matrix_multiply_accumulate")
f32, i32, u32 = np.float32, np.int32, np.uint32


@workload
def saxpy(rng: Generator) -> Launch:
    x, y = floats(rng, 16384), floats(rng, 16384)
    return Launch((4096,), (64,), [y, x, f32(1.5)], 1.5 * x + y, 1e-6)


@workload
def stencil1d(rng: Generator) -> Launch:
    x, w = floats(rng, 4104), floats(rng, 9)
    return Launch((4096,), (64,), [np.zeros(4096, f32), x, w], windows(x, 9) @ w, 1e-5)


@workload
def conv5x5(rng: Generator) -> Launch:
    x, w = floats(rng, 68, 68), floats(rng, 5, 5)
    want = np.einsum("yxrc,rc->yx", windows(x, (5, 5)), w)
    return Launch((64, 64), (32, 4), [np.zeros((64, 64), f32), x, w, i32(68)], want, 1e-5)


@workload
def sgemm_tiled(rng: Generator) -> Launch:
    a, b = floats(rng, 64, 64), floats(rng, 64, 64)
    return Launch((64, 64), (16, 16), [np.zeros_like(a), a, b, i32(64)], a @ b, 1e-5)


@workload
def sgemm_blocked(rng: Generator) -> Launch:
    a, b = floats(rng, 384, 384), floats(rng, 384, 384)
    return Launch((96, 48), (32, 4), [np.zeros_like(a), a, b, i32(96)], a @ b, 1e-5)


@workload
def reduce(rng: Generator) -> Launch:
    x = rng.integers(-1000, 1000, 65536, dtype=i32)
    want = x.reshape(-1, 32, 128).sum(axis=(0, 2))
    return Launch((4096,), (128,), [np.zeros(32, i32), x, Local(512), u32(x.size)], want)


@workload
def scan(rng: Generator) -> Launch:
    x = words(rng, 32, 128)
    return Launch((4096,), (128,), [np.zeros_like(x), x], x.cumsum(axis=1, dtype=u32))


@workload
def histogram(rng: Generator) -> Launch:
    x = rng.integers(0, 256, 128000, dtype=np.uint8)
    return Launch(
        (4096,), (256,), [np.zeros(256, u32), x, u32(32000)], np.bincount(x, minlength=256)
    )


@workload
def transpose(rng: Generator) -> Launch:
    x = floats(rng, 128, 128)
    return Launch((128, 32), (32, 8), [np.zeros_like(x), x, i32(128)], x.T)


@workload
def nbody(rng: Generator) -> Launch:
    body = floats(rng, 4096, 4)
    d = body[None, :128, :3].astype(float) - body[:, None, :3]
    pull = body[None, :128, 3] * ((d * d).sum(axis=2) + 0.01) ** -1.5
    want = np.pad((d * pull[..., None]).sum(axis=1), ((0, 0), (0, 1)))
    return Launch((4096,), (64,), [np.zeros_like(body), body, i32(128)], want, 1e-4)


@workload
def black_scholes(rng: Generator) -> Launch:
    s, k, t = (rng.uniform(*span, 4096).astype(f32) for span in ((5, 30), (1, 60), (0.25, 10)))
    cdf = np.vectorize(lambda x: 0.5 * math.erfc(-x / math.sqrt(2)))
    spread = 0.3 * np.sqrt(t.astype(float))
    d = (np.log(s.astype(float) / k) + (0.02 + 0.045) * t) / spread
    want = s * cdf(d) - k * np.exp(-0.02 * t) * cdf(d - spread)
    return Launch((4096,), (64,), [np.zeros_like(s), s, k, t, f32(0.02), f32(0.3)], want, 1e-5)


@workload
def collatz(rng: Generator) -> Launch:
    start = rng.integers(1, 5000, 4096, dtype=u32)
    v, want = start.copy(), np.zeros_like(start)
    for _ in range(150):
        want += v != 1
        v = np.where(v == 1, v, np.where(v & 1, 3 * v + 1, v // 2))
    return Launch((4096,), (64,), [np.zeros_like(start), start, u32(150)], want)


@workload
def spmv(rng: Generator) -> Launch:
    lengths = rng.integers(0, 24, 4000)
    row = np.pad(lengths.cumsum(), (1, 0)).astype(i32)
    col = rng.integers(0, 4000, row[-1], dtype=i32)
    val, x = floats(rng, row[-1]), floats(rng, 4000)
    want = np.bincount(np.repeat(np.arange(4000), lengths), val * x[col], 4000)
    return Launch((4096,), (64,), [np.zeros_like(x), row, col, val, x, i32(4000)], want, 1e-5)


@workload
def bitonic(rng: Generator) -> Launch:
    keys = words(rng, 32, 256)
    return Launch((4096,), (128,), [keys], np.sort(keys, axis=1))


@workload
def sha1(rng: Generator) -> Launch:
    messages = [rng.bytes(55) for _ in range(4096)]
    blocks = b"".join(m + b"\x80" + (440).to_bytes(8, "big") for m in messages)
    want = np.frombuffer(b"".join(hashlib.sha1(m).digest() for m in messages), ">u4").astype(u32)
    return Launch(
        (4096,), (64,), [np.zeros_like(want), np.frombuffer(blocks, ">u4").astype(u32)], want
    )


@workload
def softmax(rng: Generator) -> Launch:
    x = 4 * floats(rng, 128, 200)
    want = np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)
    return Launch(
        (2048,), (16,), [np.zeros_like(x), x, i32(200)], want, 1e-4, ("cl_khr_subgroups",)
    )


@workload
def q4_matvec(rng: Generator) -> Launch:
    m = np.zeros((4096, 8), [("scale", np.float16), ("nibbles", np.uint8, 16)])
    m["scale"], m["nibbles"] = floats(rng, 4096, 8), rng.integers(0, 256, (4096, 8, 16))
    x = floats(rng, 256)
    q = np.concatenate((m["nibbles"] & 15, m["nibbles"] >> 4), axis=2).astype(float) - 8
    want = (q * m["scale"][..., None]).reshape(4096, 256) @ x
    return Launch((4096,), (64,), [np.zeros(4096, f32), m.view(np.uint8), x, i32(8)], want, 1e-5)


@workload
def fft(rng: Generator) -> Launch:
    x = floats(rng, 64, 256)
    return Launch(
        (4096,), (64,), [x], np.fft.fft(x.view(np.complex64)).astype(np.complex64).view(f32), 1e-5
    )


@workload
def particles(rng: Generator) -> Launch:
    p = (rng.integers(-64, 64, (4096, 8)) / 16).astype(f32)  # sixteenths keep every step exact
    p[:, 7] = 0
    want = p.copy()
    want[:, 4] -= 2
    want[:, :3] += want[:, 3:6] * f32(0.25)
    low = want[:, 1] < -1
    want[low, 1], want[low, 4] = -1, -want[low, 4]
    want.view(i32)[:, 7] = low
    world = np.array((0.25, 8, -1), "f4,f4,f4")[()]
    return Launch((4096,), (64,), [p.view(i32), world], want.view(i32))


@workload
def hash64(rng: Generator) -> Launch:
    seed, buckets, mask = int(rng.integers(2**63)), 10**12 + 39, 2**64 - 1

    def one(i: int) -> int:
        z = (seed + i * 0x9E3779B97F4A7C15) & mask
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & mask
        z = (z ^ z >> 27) * 0x94D049BB133111EB & mask
        z ^= z >> 31
        return z % buckets + z % 2**32 % 1000003

    want = np.array([one(i) for i in range(4096)], np.uint64)
    return Launch((4096,), (64,), [np.zeros_like(want), np.uint64(seed), np.uint64(buckets)], want)


@workload
def dgemv(rng: Generator) -> Launch:
    a, x = rng.uniform(-1, 1, (64, 4096)), rng.uniform(-1, 1, 64)
    want = x @ a / np.linalg.norm(a, axis=0)
    return Launch((4096,), (64,), [np.zeros(4096), a, x, i32(64)], want, 1e-13, ("cl_khr_fp64",))


@workload
def median(rng: Generator) -> Launch:
    x = rng.integers(-30000, 30000, 4110, dtype=np.int16)
    want = np.sort(windows(x, 15), axis=1)[:, 7]
    return Launch((4096,), (64,), [np.zeros(4096, np.int16), x, i32(15)], want)


@workload
def pressure(rng: Generator) -> Launch:
    state = words(rng, 144, 1024)
    want = state.copy()
    for r in range(16):
        for k in range(144):
            want[k] += want[(k + 37) % 144] ^ u32(r)
    return Launch((1024,), (64,), [state, i32(16)], want)


@workload
def interpreter(rng: Generator) -> Launch:
    code = rng.integers(0, 256, (4096, 48), dtype=np.uint8)

    def run(program: list[int]) -> int:
        acc, pc = 1, 0
        while pc < len(program) and acc <= 1050:
            arg, op = divmod(program[pc], 8)
            if op == 0:
                acc += arg
            elif op == 1:
                acc = int(math.fmod(acc * 3, 1009))
            elif op == 2:
                acc = int(acc / (arg + 1))
            elif op == 3:
                pc += arg & 3
            elif op == 4 and arg == 31:
                return -acc
            elif op == 5:
                for _ in range(arg & 3):
                    acc ^= acc >> 2
            elif op > 5:
                acc -= 7
            pc += 1
        return acc

    want = np.array([run(program) for program in code.tolist()], i32)
    return Launch((4096,), (64,), [np.zeros_like(want), code, i32(48)], want)


@workload
def image_blur(rng: Generator) -> Launch:
    x = floats(rng, 62, 60, 4)
    edged = np.pad(x, ((1, 1), (1, 1), (0, 0)), "edge")
    weights = np.outer([1, 2, 1], [1, 2, 1]) / 16
    want = np.einsum("yxcijk,ij->yxc", windows(edged, (3, 3, 1)), weights)
    return Launch((64, 64), (16, 4), [Image(np.zeros_like(x)), Image(x)], want, 1e-3, ("images",))


@workload
def block2d_copy(rng: Generator) -> Launch:
    x = words(rng, 256, 256)
    want = x + u32(1)
    want[253:] = 0
    return Launch(
        (128, 8), (16, 1), [np.zeros_like(x), x, i32(256), i32(253)], want, needs=BLOCK_2D
    )


@workload
def block2d_transpose(rng: Generator) -> Launch:
    x = words(rng, 128, 128)
    return Launch((128, 8), (16, 1), [np.zeros_like(x), x, i32(128)], x.T, needs=BLOCK_2D)


@workload
def hgemm_dpas(rng: Generator) -> Launch:
    a, b = floats(rng, 256, 256).astype(np.float16), floats(rng, 256, 256).astype(np.float16)
    args = [np.zeros((256, 256), f32), a, b, i32(256)]
    return Launch((128, 8), (16, 1), args, a.astype(float) @ b.astype(float), 1e-4, MATRIX)


@workload
def attention(rng: Generator) -> Launch:
    q, k, v = ((2 * floats(rng, 512, 64)).astype(np.float16) for _ in range(3))
    weights = np.exp(q.astype(float) @ k.T.astype(float) / 8)
    want = weights / weights.sum(axis=1, keepdims=True) @ v.astype(float)
    return Launch(
        (1024,), (16,), [np.zeros((512, 64), f32), q, k.T, v, i32(512)], want, 2e-3, MATRIX
    )


@workload
def offset_traps(rng: Generator) -> Launch:
    x = rng.integers(-(2**31), 2**31, 300064, dtype=i32)
    raw = rng.integers(0, 256, 256, dtype=np.uint8)
    at = np.arange(64)
    rows = [x[100 - at], x[at + 16], x[at], x[at + 300000], raw[4 * at + 3], x[at | 5]]
    want = np.concatenate([*rows, x[(at + 200) % 256], x[63 - at], x[at + 24]])
    args = [np.zeros(576, i32), x, raw, u32(2**32 - 16), i32(-8), np.int64(2**31)]
    return Launch((64,), (64,), args, want)

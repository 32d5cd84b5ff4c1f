"""Kernels as applications write them, with NumPy references. Run with workloads/run.py --suite.

Each function is named after its kernel in kernels/. Each launch has enough threads to fill one
Xe core.
"""

from __future__ import annotations

import numpy as np
from harness import WORKLOADS, Launch, Local, floats, words, workload
from numpy.lib.stride_tricks import sliding_window_view as windows
from numpy.random import Generator

__all__ = ["WORKLOADS"]
HALF, DOUBLE = ("cl_khr_fp16",), ("cl_khr_fp64",)
SUBGROUPS = ("cl_intel_subgroups",)
DPAS = (*SUBGROUPS, "cl_intel_subgroup_matrix_multiply_accumulate")
MATRIX = (*DPAS, "cl_intel_subgroup_2d_block_io")
f16, f32, i8, i32, u8, u32 = np.float16, np.float32, np.int8, np.int32, np.uint8, np.uint32


def halves(rng: Generator, *shape: int) -> np.ndarray:
    return rng.uniform(-1, 1, shape).astype(f16)


def octets(rng: Generator, *shape: int) -> np.ndarray:
    return rng.integers(0, 256, shape, dtype=u8)


def ints(*values: int) -> list[np.int32]:
    return [i32(value) for value in values]


# Machine learning


@workload
def bf16_gemm(rng: Generator) -> Launch:
    a, b = (floats(rng, *shape).view(u32) & u32(0xFFFF0000) for shape in ((256, 256), (256, 512)))
    args = [
        np.zeros((256, 512), f32),
        *((m >> 16).astype(np.uint16) for m in (a, b)),
        *ints(256, 512, 256),
    ]
    return Launch((128, 8), (16, 4), args, a.view(f32).astype(float) @ b.view(f32), 1e-4, MATRIX)


@workload
def flash_attention(rng: Generator) -> Launch:
    q, k, v = 2 * halves(rng, 512, 128), 2 * halves(rng, 256, 128), halves(rng, 256, 128)
    weights = np.exp(q.astype(float) @ k.T.astype(float) / np.sqrt(128))
    want = weights / weights.sum(axis=1, keepdims=True) @ v.astype(float)
    return Launch(
        (1024,), (64,), [np.zeros_like(q), q, k, v, *ints(512, 256)], want, 2e-3, MATRIX + HALF
    )


@workload
def w4a16_gemm(rng: Generator) -> Launch:
    x, scales = halves(rng, 16, 512), halves(rng, 8, 1024) / 8
    q = rng.integers(0, 16, (512, 1024), dtype=u32)
    packed = (
        q.reshape(64, 8, 64, 16) << np.array([0, 16, 4, 20, 8, 24, 12, 28], u32)[:, None, None]
    ).sum(1, u32)
    want = x.astype(float) @ ((q - 8.0) * scales.repeat(64, axis=0))
    args = [
        np.zeros((16, 1024), f16),
        x.reshape(16, 32, 16).swapaxes(0, 1),
        packed.swapaxes(0, 1),
        scales,
    ]
    return Launch((1024,), (64,), [*args, *ints(1024, 512)], want, 2e-3, DPAS + HALF)


@workload
def int8_gemm(rng: Generator) -> Launch:
    a, b = octets(rng, 256, 512).view(i8), octets(rng, 512, 512).view(i8)
    bias, scale = rng.integers(-9999, 9999, 512, dtype=i32), rng.uniform(2e-4, 6e-4, 512).astype(
        f32
    )
    want = np.rint((a.astype(float) @ b + bias).astype(f32) * scale).clip(-128, 127)
    args = [np.zeros((256, 512), i8), a, b, bias, scale, *ints(256, 512, 512)]
    return Launch((128, 8), (16, 4), args, want, needs=MATRIX)


@workload
def dp4a_matvec(rng: Generator) -> Launch:
    w = np.zeros((256, 64), [("scale", f16), ("low", f16), ("nibbles", u8, 16)])
    w["scale"], w["low"], w["nibbles"] = (
        halves(rng, 256, 64) / 8,
        halves(rng, 256, 64),
        octets(rng, 256, 64, 16),
    )
    x = np.zeros(64, [("scale", f16), ("sum", f16), ("bytes", i8, 32)])
    x["scale"], x["bytes"] = halves(rng, 64) / 64, octets(rng, 64, 32).view(i8)
    values = x["bytes"] * x["scale"].astype(float)[:, None]
    x["sum"] = values.sum(axis=1)
    q = np.concatenate((w["nibbles"] & 15, w["nibbles"] >> 4), axis=2).astype(float)
    want = ((q * values).sum(axis=2) * w["scale"] + w["low"] * x["sum"].astype(float)).sum(axis=1)
    args = [np.zeros(256, f32), w.view(u8), x.view(u8), i32(64)]
    return Launch(
        (4096,), (64,), args, want, 1e-5, (*SUBGROUPS, *HALF, "cl_khr_integer_dot_product")
    )


@workload
def rms_norm(rng: Generator) -> Launch:
    x, gain = halves(rng, 128, 1024), halves(rng, 1024)
    want = x / np.sqrt((x.astype(float) ** 2).mean(axis=1, keepdims=True) + 1e-6) * gain
    return Launch(
        (2048,), (64,), [np.zeros_like(x), x, gain, i32(1024)], want, 1e-3, SUBGROUPS + HALF
    )


@workload
def page_gather(rng: Generator) -> Launch:
    pool, table = words(rng, 160, 1024), rng.permutation(170)[:128].astype(i32) - 10
    want = np.where(table[:, None] >= 0, pool[table], 0)
    return Launch(
        (2048,), (64,), [words(rng, 128, 1024), pool, table, u32(2048)], want, needs=SUBGROUPS
    )


@workload
def depthwise_half2(rng: Generator) -> Launch:
    x, w, bias = 2 * halves(rng, 34, 34, 64), halves(rng, 3, 3, 64), halves(rng, 64)
    v = (
        np.einsum("yxcrs,rsc->yxc", windows(windows(x.astype(float), 3, 0), 3, 1), w.astype(float))
        + bias
    )
    args = [np.zeros((32, 32, 64), f16), x, w, bias, *ints(32, 32)]
    return Launch((32, 4, 32), (32, 4, 1), args, v * (v / 6 + 0.5).clip(0, 1), 4e-3, HALF)


@workload
def rope(rng: Generator) -> Launch:
    x, position = halves(rng, 64, 8, 2, 64), rng.integers(0, 512, 64, dtype=i32)
    turned = (x[:, :, 0] + 1j * x[:, :, 1]) * np.exp(
        1j * position[:, None, None] * 1e4 ** (-np.arange(64) / 64)
    )
    want = np.stack((turned.real, turned.imag), axis=2)
    return Launch((64, 64), (64, 1), [x, position, *ints(8, 128), f32(1e4)], want, 2e-3)


@workload
def hadamard(rng: Generator) -> Launch:
    x, h = floats(rng, 512, 128), np.ones((1, 1))
    for _ in range(7):
        h = np.block([[h, h], [h, -h]])
    return Launch((2048,), (64,), [x, i32(512)], x @ h / np.sqrt(128), 1e-5, SUBGROUPS)


@workload
def conv_shuffle(rng: Generator) -> Launch:
    x, w = floats(rng, 16, 30, 30), floats(rng, 16, 3, 3, 32)
    want = np.einsum("cyxrs,crsf->yxf", windows(windows(x.astype(float), 3, 1), 3, 2), w).clip(0)
    args = [np.zeros((28, 28, 32), f32), x, w, *ints(28, 28, 16)]
    return Launch((32, 2, 28), (16, 1, 1), args, want, 1e-5, SUBGROUPS)


@workload
def strided_copy(rng: Generator) -> Launch:
    x = floats(rng, 6, 9, 7, 40)
    view = x.transpose(2, 0, 1, 3)
    size, stride = np.array(view.shape, np.int64), np.array(view.strides, np.int64) // 4
    return Launch(
        (4096,), (64,), [np.zeros(x.size, f32), x, size, stride, i32(4), np.int64(x.size)], view
    )


@workload
def forest(rng: Generator) -> Launch:
    rows: list[tuple[int, float, int, int]] = []

    def grow(depth: int) -> int:
        if depth == 8 or depth > 2 and rng.random() < 0.25:
            rows.append((-1, rng.uniform(-1, 1), 0, 0))
        else:
            rows.append(
                (int(rng.integers(12)), rng.uniform(-0.5, 0.5), grow(depth + 1), grow(depth + 1))
            )
        return len(rows) - 1

    roots, x = np.array([grow(0) for _ in range(8)], i32), floats(rng, 4096, 12)
    nodes = np.array(rows, [("feature", i32), ("value", f32), ("left", i32), ("right", i32)])
    at = np.tile(roots, (4096, 1))
    for _ in range(8):
        node = nodes[at]
        lower = np.take_along_axis(x, node["feature"], axis=1) < node["value"]
        at = np.where(node["feature"] < 0, at, np.where(lower, node["left"], node["right"]))
    args = [np.zeros(4096, f32), x, nodes.view(u8), roots, *ints(8, 12)]
    return Launch((4096,), (64,), args, nodes["value"][at].sum(axis=1), 1e-5)


# Linear algebra and science


@workload
def plain_gemm(rng: Generator) -> Launch:
    a, b, c = floats(rng, 62, 100), floats(rng, 100, 96), floats(rng, 62, 96)
    return Launch(
        (96, 64),
        (32, 8),
        [c, a, b, f32(1.5), f32(0.5), *ints(62, 96, 100)],
        1.5 * a @ b + 0.5 * c,
        1e-5,
    )


@workload
def sgemm_8x8(rng: Generator) -> Launch:
    a, b = floats(rng, 48, 512), floats(rng, 48, 512)
    return Launch((64, 64), (16, 4), [np.zeros((512, 512), f32), a, b, i32(48)], a.T @ b, 1e-5)


@workload
def atax(rng: Generator) -> Launch:
    a, x = floats(rng, 48, 64, 60), floats(rng, 48, 60)
    want = np.einsum("bij,bi->bj", a, np.einsum("bij,bj->bi", a, x.astype(float)))
    return Launch((3072,), (64,), [np.zeros_like(x), a, x, Local(256), *ints(64, 60)], want, 1e-5)


@workload
def covariance(rng: Generator) -> Launch:
    data = floats(rng, 100, 96) + floats(rng, 96)
    args = [np.zeros((96, 96), f32), data, data.mean(axis=0), *ints(100, 96)]
    return Launch((96, 96), (32, 8), args, np.cov(data.T), 1e-5)


@workload
def levinson(rng: Generator) -> Launch:
    x = windows(rng.normal(size=(4096, 82)), 3, axis=1) @ [1, 0.5, -0.3]
    r = np.array([(x[:, lag:] * x[:, : 80 - lag]).sum(axis=1) for lag in range(13)], f32)
    toeplitz = r.T.astype(float)[:, abs(np.arange(12)[:, None] - np.arange(12))]
    want = np.linalg.solve(toeplitz, r.T[:, 1:, None])[..., 0].T
    return Launch((4096,), (64,), [np.zeros((12, 4096), f32), r, i32(12)], want, 1e-4)


@workload
def kepler(rng: Generator) -> Launch:
    a, e = rng.uniform(0.4, 30, 4096), rng.uniform(0, 0.6, 4096)
    anomaly = mean = 25 / a**1.5
    for _ in range(100):
        anomaly = mean + e * np.sin(anomaly)
    want = np.stack((a * (np.cos(anomaly) - e), a * np.sqrt(1 - e * e) * np.sin(anomaly)), axis=1)
    return Launch((4096,), (64,), [np.zeros((4096, 2)), a, e, np.float64(25)], want, 1e-13, DOUBLE)


@workload
def planck(rng: Generator) -> Launch:
    kelvin, microns, response = (
        rng.uniform(200, 330, 4096),
        np.linspace(8, 14, 16),
        rng.uniform(0, 1, 16),
    )
    want = (
        1.191042972e8 / microns**5 / np.expm1(14387.76877 / np.outer(kelvin, microns)) @ response
    )
    return Launch(
        (4096,), (64,), [np.zeros(4096), kelvin, microns, response, i32(16)], want, 1e-13, DOUBLE
    )


@workload
def face_normals(rng: Generator) -> Launch:
    xyz = (np.indices((64, 64, 1)).reshape(3, -1).T + 0.3 * floats(rng, 4096, 3)).astype(f32)
    corners = (
        (np.arange(4096).reshape(64, 64)[:-1, :-1, None] + [0, 1, 64, 1, 65, 64])
        .reshape(-1, 3)
        .astype(u32)
    )
    a, b, c = xyz[corners.T].astype(float)
    normals = np.cross(b - a, c - a)
    args = [np.zeros(corners.shape, f32), xyz, corners, u32(len(corners))]
    return Launch(
        (8000,), (64,), args, normals / np.linalg.norm(normals, axis=1, keepdims=True), 1e-4
    )


@workload
def boltzmann(rng: Generator) -> Launch:
    axes = [
        (1, 0, 0),
        (0, 1, 0),
        (0, 0, 1),
        (1, 1, 0),
        (1, -1, 0),
        (1, 0, 1),
        (1, 0, -1),
        (0, 1, 1),
        (0, 1, -1),
    ]
    c = np.array([(0, 0, 0)] + [sign * np.array(axis) for axis in axes for sign in (1, -1)])
    weight = np.array([1 / 3, 1 / 18, 1 / 36])[abs(c).sum(axis=1), None, None, None]
    x = (weight * rng.uniform(0.8, 1.2, (19, 12, 16, 32))).astype(f32)
    f = np.array([np.roll(x[q], c[q], (2, 1, 0)) for q in range(19)], float)
    u = np.tensordot(c.T, f, 1) / f.sum(axis=0)
    along = 3 * np.tensordot(c, u, 1)
    balance = weight * f.sum(axis=0) * (1 - 1.5 * (u * u).sum(axis=0) + along + along**2 / 2)
    args = [np.zeros_like(x), x, *ints(32, 16, 12), f32(1.25)]
    return Launch((32, 16, 12), (32, 4, 1), args, f + 1.25 * (balance - f), 1e-5)


@workload
def asian_option(rng: Generator) -> Launch:
    seed = state = words(rng, 4096)
    draws = []
    for _ in range(32):
        state = state * u32(747796405) + u32(2891336453)
        s = (state >> (state >> 28) + 4 ^ state) * u32(277803737)
        draws.append((((s >> 22 ^ s) >> 9) + 0.5) / 2**23)
    z = np.sqrt(-2 * np.log(draws[::2])) * np.exp(2j * np.pi * np.array(draws[1::2]))
    prices = 100 * np.exp(
        (0.001 + 0.04 * np.stack((z.real, z.imag), axis=1).reshape(32, -1)).cumsum(axis=0)
    )
    args = [np.zeros(4096, f32), seed, f32(100), f32(95), f32(0.001), f32(0.04), i32(32)]
    return Launch((4096,), (64,), args, (prices.mean(axis=0) - 95).clip(0), 1e-3)


# Queues, records and integers


@workload
def compact(rng: Generator) -> Launch:
    x = floats(rng, 65538)
    want = np.where(x[1:-1] > 0.25, x[1:-1] - 0.5 * (x[:-2] + x[2:]), 0)
    return Launch((4096,), (128,), [np.zeros(65536, f32), x, f32(0.25)], want, 1e-6)


@workload
def bfs_step(rng: Generator) -> Launch:
    degree = rng.integers(2, 9, 30000)
    first_edge = np.insert(degree.cumsum(), 0, 0).astype(i32)
    target = (np.arange(30000).repeat(degree) + rng.integers(-200, 200, degree.sum())).astype(
        i32
    ) % 30000
    frontier = np.sort(rng.permutation(30000)[:4000]).astype(i32)
    level = np.full(30001, -1, i32)
    level[frontier], level[-1] = 2, 0
    found = np.setdiff1d(target[(level[:-1] == 2).repeat(degree)], frontier)
    want = level.copy()
    want[found], want[-1] = 3, found.size
    args = [level, np.zeros(30000, i32), frontier, first_edge, target, *ints(4000, 30000, 3)]
    return Launch((4096,), (64,), args, want)


@workload
def order_totals(rng: Generator) -> Launch:
    start = np.insert(rng.integers(1, 8, 4096).cumsum(), 0, 0).astype(i32)
    day, cents, quantity, discount, tax = (
        rng.integers(0, limit, start[-1]) for limit in (365, 10**6, 50, 30, 25)
    )
    lines = words(rng, start[-1], 8)
    lines[:, [1, 2, 4, 6]] = np.transpose((day, cents, quantity, discount | tax << 16))
    value = cents * quantity * (100 - discount) * (100 + tax) * ((day >= 30) & (day < 300))
    args = [np.zeros(4096, np.int64), lines, start, *ints(30, 300)]
    return Launch((4096,), (64,), args, np.add.reduceat(value, start[:-1]))


@workload
def totient(rng: Generator) -> Launch:
    numbers, want = rng.integers(1, 5000, 4096), np.arange(5000)
    for p in range(2, 5000):
        if want[p] == p:
            want[p::p] -= want[p::p] // p
    doublings = np.where((np.arange(4096) % 512 == 0) & (numbers % 2 == 0), 24, 0)
    return Launch(
        (4096,), (64,), [np.zeros_like(numbers), numbers << doublings], want[numbers] << doublings
    )


# Signals and images


@workload
def fir_shuffle(rng: Generator) -> Launch:
    x, taps = floats(rng, 32784), floats(rng, 15)
    args = [np.zeros(32768, f32), x, taps, i32(256)]
    return Launch((2048,), (64,), args, windows(x, 15)[:32768] @ taps, 1e-5, SUBGROUPS)


@workload
def sobel(rng: Generator) -> Launch:
    image = octets(rng, 130, 514) // 3 + u8(100)
    near, across = windows(image.astype(int), (3, 3)), np.outer([1, 2, 1], [-1, 0, 1])
    want = (abs(np.tensordot(near, across)) + abs(np.tensordot(near, across.T))).clip(0, 255)
    return Launch((32, 128), (32, 2), [np.zeros((128, 512), u8), image, i32(514)], want)


@workload
def composite(rng: Generator) -> Launch:
    frame, layers, opacity = octets(rng, 8192, 4), octets(rng, 6, 8192, 4), octets(rng, 6)
    want = frame.astype(float)
    for layer, share in zip(layers, opacity / 255):
        over = np.rint(layer * share)
        want = (over + np.rint(want * (255 - over[:, 3:]) / 255)).clip(0, 255)
    return Launch((8192,), (64,), [frame, layers, opacity, i32(6)], want)

"""CLBlast's routines, row-major, each against NumPy."""

import ctypes
from ctypes import c_double, c_float, c_size_t, c_void_p
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as device
from cases import run, windows

ROWS, PLAIN, TRANSPOSED, UPPER, LOWER = map(ctypes.c_int, (101, 111, 112, 121, 122))
NON_UNIT, LEFT, CORRELATION = map(ctypes.c_int, (131, 141, 151))
library = ctypes.CDLL("libclblast.so.1")
queue = cl.CommandQueue(cl.create_some_context(False))
rng = np.random.default_rng(1)


def call(name: str, want: Any, output: np.ndarray, *arguments: Any) -> bool:
    """An array stands for its buffer and a zero offset."""
    buffers = {}
    words: list[Any] = []
    for a in arguments:
        if isinstance(a, np.ndarray):
            buffers[id(a)] = device.to_device(queue, a)
            words += [c_void_p(buffers[id(a)].data.int_ptr), c_size_t(0)]
        else:
            words.append(c_size_t(a) if isinstance(a, int) else a)
    status = getattr(library, f"CLBlast{name}")(*words, ctypes.byref(c_void_p(queue.int_ptr)), None)
    return status == 0 and np.allclose(buffers[id(output)].get(), want, rtol=1e-3, atol=1e-3)


def random(*shape: int, kind: type = np.float32) -> np.ndarray:
    return rng.uniform(-1, 1, shape).astype(kind)


def gemm(name: str, n: int, kind: type, scalar: type) -> bool:
    a, b, c = (random(n, n, kind=kind) for _ in range(3))
    want = a.astype(float) @ b
    return call(name, want, c, ROWS, PLAIN, PLAIN, n, n, n, scalar(1), a, n, b, n, scalar(0), c, n)


def gemv(form: ctypes.c_int) -> bool:
    a, x, y = random(512, 512), random(512), random(512)
    want = (a if form is PLAIN else a.T) @ x
    return call("Sgemv", want, y, ROWS, form, 512, 512, c_float(1), a, 512, x, 1, c_float(0), y, 1)


def axpy() -> bool:
    x, y = random(65536), random(65536)
    return call("Saxpy", 2 * x + y, y, 65536, c_float(2), x, 1, y, 1)


def dot() -> bool:
    x, y, out = random(65536), random(65536), random(1)
    return call("Sdot", x.astype(float) @ y, out, 65536, out, x, 1, y, 1)


def ger() -> bool:
    a, x, y = random(256, 256), random(256), random(256)
    return call("Sger", a + np.outer(x, y), a, ROWS, 256, 256, c_float(1), x, 1, y, 1, a, 256)


def syrk() -> bool:
    a, c = random(128, 128), np.zeros((128, 128), np.float32)
    form = ROWS, UPPER, PLAIN
    return call(
        "Ssyrk", np.triu(a @ a.T), c, *form, 128, 128, c_float(1), a, 128, c_float(0), c, 128
    )


def trsm() -> bool:
    a, b = np.tril(random(128, 128)) + 16 * np.eye(128, dtype=np.float32), random(128, 128)
    form = ROWS, LEFT, LOWER, PLAIN, NON_UNIT
    return call("Strsm", np.linalg.solve(a, b), b, *form, 128, 128, c_float(1), a, 128, b, 128)


def transpose() -> bool:
    a, b = random(256, 256), random(256, 256)
    return call("Somatcopy", a.T, b, ROWS, TRANSPOSED, 256, 256, c_float(1), a, 256, b, 256)


def convolve() -> bool:
    image, filters, out = random(8, 32, 32), random(16, 8, 3, 3), random(16, 30, 30)
    want = np.einsum("cyxij,kcij->kyx", windows(image, 3), filters)
    sizes = 8, 32, 32, 3, 3, 0, 0, 1, 1, 1, 1, 16, 1
    return call("Sconvgemm", want, out, CORRELATION, *sizes, image, filters, out)


run(
    {
        "sgemm": lambda: gemm("Sgemm", 192, np.float32, c_float),
        "dgemm": lambda: gemm("Dgemm", 128, np.float64, c_double),
        "gemv": lambda: gemv(PLAIN),
        "gemv_transposed": lambda: gemv(TRANSPOSED),
        **{
            routine.__name__: routine
            for routine in (axpy, dot, ger, syrk, trsm, transpose, convolve)
        },
    }
)

"""PyOpenCL's generated algorithms, against NumPy."""

from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.algorithm as algorithm
import pyopencl.array as device
import pyopencl.clmath as maths
import scipy.special
from cases import run
from pyopencl.bitonic_sort import BitonicSort
from pyopencl.clrandom import PhiloxGenerator, ThreefryGenerator

context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
rng = np.random.default_rng(1)
keys = rng.integers(0, 1 << 16, 16384, dtype=np.int32)
reals = rng.uniform(0.5, 20, 8192)
waves = np.complex64(reals / 8 + 1j * reals[::-1])


def on(array: Any) -> device.Array:
    return device.to_device(queue, array)


def radix_sort() -> bool:
    sort = algorithm.RadixSort(context, "int *a", key_expr="a[i]", sort_arg_names=["a"])
    return (sort(on(keys), key_bits=16)[0][0].get() == np.sort(keys)).all()


def copy_if() -> bool:
    kept, count, _ = algorithm.copy_if(on(keys), "ary[i] % 3 == 0")
    return (kept.get()[: count.get()] == keys[keys % 3 == 0]).all()


def is_normal(generator: Any, kind: type) -> bool:
    values = generator(context, seed=1).normal(queue, 32768, kind).get()
    return abs(values.mean()) < 0.03 and abs(values.std() - 1) < 0.03


run(
    {
        "scan": lambda: (device.cumsum(on(keys)).get() == np.cumsum(keys)).all(),
        "radix_sort": radix_sort,
        "copy_if": copy_if,
        "bitonic_sort": lambda: (
            BitonicSort(context)(on(keys[:4096]))[0].get() == np.sort(keys[:4096])
        ).all(),
        "dot": lambda: np.isclose(device.dot(on(reals), on(reals)).get(), reals @ reals),
        "philox": lambda: is_normal(PhiloxGenerator, np.float32),
        "threefry": lambda: is_normal(ThreefryGenerator, np.float64),
        "complex_exp": lambda: np.allclose(maths.exp(on(waves)).get(), np.exp(waves), rtol=1e-4),
        "log_double": lambda: np.allclose(maths.log(on(reals)).get(), np.log(reals)),
        "erf": lambda: np.allclose(
            maths.erf(on(np.float32(reals / 8))).get(), scipy.special.erf(reals / 8), atol=1e-6
        ),
        "bessel": lambda: np.allclose(
            maths.bessel_jn(2, on(reals)).get(), scipy.special.jn(2, reals)
        ),
    }
)

"""Compiles C or IR for the host, whose results are the reference."""

from __future__ import annotations

import ctypes
import subprocess
import weakref
from itertools import count
from pathlib import Path

import numpy as np

from device import Failure

COMPILER = ["clang-22", "-w", "-O0", "-shared", "-fPIC", "-fuse-ld=lld", "-lm"]
_numbers = count()


def load_on_host(source: Path, *options: str) -> ctypes.CDLL:
    # The loader would hand back an earlier library if this one had its name.
    path = source.with_name(f"host{next(_numbers)}.so")
    log = subprocess.run([*COMPILER, *options, str(source), "-o", str(path)], capture_output=True,
                         text=True)
    if log.returncode:
        raise Failure("the host's compiler fails", log.stderr[:300])
    library = ctypes.CDLL(str(path))
    path.unlink()
    weakref.finalize(library, ctypes.CDLL(None).dlclose, ctypes.c_void_p(library._handle))
    return library


def get_address(array: np.ndarray) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)

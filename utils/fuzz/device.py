"""Compiles for a simulated GPU, and runs kernels on it with the check for races."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

COMPILE_SECONDS = 120
Range = int | Sequence[int]


class Failure(Exception):
    """The compiler or its code did not do what the reference did."""

    def __init__(self, kind: str, details: str) -> None:
        super().__init__(f"{kind}: {details}")
        self.kind = kind


@contextmanager
def stderr_into(path: Path) -> Iterator[None]:
    saved = os.dup(2)
    with path.open("w") as file:
        os.dup2(file.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


class Device:
    """One simulated GPU and its compiler. A process can have only one."""

    def __init__(self, name: str, build: Path, folder: Path) -> None:
        os.environ.update(OCL_ICD_VENDORS=str(build / "etc/OpenCL/vendors"), GEN_SIM_DEVICE=name,
                          GEN_SIM_RACES="1", PYOPENCL_NO_CACHE="1")
        os.environ.setdefault("GEN_SIM_LIMIT", "20000000")
        self.name, self.build, self.folder = name, build, folder
        self._context = cl.Context(cl.get_platforms()[0].get_devices())
        self._queue = cl.CommandQueue(self._context)

    def compile(self, source: Path, options: Sequence[str]) -> Any:
        binary = self.folder / "kernel.zebin"
        if source.suffix == ".hlsl":
            command = [f"{self.build}/bin/gen-dxc", "-T", "cs_6_6", f"-mcpu={self.name}",
                       "-Wno-everything", *options, "-Fo", str(binary), str(source)]
        else:
            command = [f"{self.build}/bin/gen-clang", "-target", f"spir64-intel-{self.name}", "-w",
                       *options, "-c", str(source), "-o", str(binary)]
        try:
            log = subprocess.run(command, capture_output=True, text=True, timeout=COMPILE_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failure("compiler hangs", f"over {COMPILE_SECONDS} s") from None
        if log.returncode:
            # The verifier prints the whole function before it says what is wrong.
            reason = re.search(r"^.*(Bad machine code|error:|ERROR:|Stack dump)", log.stderr, re.M)
            raise Failure("compiler fails", log.stderr[reason.start() if reason else 0:][:600])
        program = cl.Program(self._context, self._context.devices, [binary.read_bytes()])
        # The version allows a smaller last group. PyOpenCL's own options would hide the binary's.
        return program.build("-cl-std=CL3.0")

    def run(self, program: Any, kernel: str, items: Range, group: Range, *args: Any,
            offset: Sequence[int] | None = None) -> None:
        """Arrays become buffers, and are updated in place. One that is given twice is aliased."""
        arrays = {id(arg): arg for arg in args if isinstance(arg, np.ndarray)}
        buffers = {key: cl.Buffer(self._context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
                   for key, array in arrays.items()}
        launch = cl.Kernel(program, kernel)
        log = self.folder / "stderr"
        try:
            with stderr_into(log):
                launch(self._queue, np.ravel(items).tolist(), np.ravel(group).tolist(),
                       *(buffers.get(id(arg), arg) for arg in args), global_offset=offset).wait()
        except cl.Error as error:
            fault = "\n".join(log.read_text().splitlines()[:2])
            raise Failure("simulator stops", fault or str(error)) from None
        for key, array in arrays.items():
            cl.enqueue_copy(self._queue, array, buffers[key])

"""What the differential tests share: compiling for the simulator, and running many seeds."""

from __future__ import annotations

import argparse
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

DEVICES = ("bmg", "pvc", "ptl", "lnl")
COMPILE_SECONDS = 120


class Failure(Exception):
    """The compiler or its code did not do what the host did."""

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
        os.environ["OCL_ICD_VENDORS"] = str(build / "etc/OpenCL/vendors")
        os.environ["GEN_SIM_DEVICE"] = name
        os.environ["PYOPENCL_NO_CACHE"] = "1"
        os.environ.setdefault("GEN_SIM_LIMIT", "5000000")
        self.name, self.build, self.folder = name, build, folder
        self._context = cl.Context(cl.get_platforms()[0].get_devices())
        self._queue = cl.CommandQueue(self._context)

    def compile(self, source: Path, options: Sequence[str]) -> Any:
        binary = self.folder / "kernel.zebin"
        command = [f"{self.build}/bin/gen-clang", "-target", f"spir64-intel-{self.name}", "-w"]
        return self._build([*command, *options, "-c", str(source), "-o", str(binary)], binary)

    def compile_shader(self, source: Path, options: Sequence[str]) -> Any:
        binary = self.folder / "shader.zebin"
        command = [f"{self.build}/bin/gen-dxc", "-T", "cs_6_6", f"-mcpu={self.name}"]
        command += ["-Wno-everything", *options, "-Fo", str(binary), str(source)]
        return self._build(command, binary)

    def _build(self, command: list[str], binary: Path) -> Any:
        try:
            log = subprocess.run(command, capture_output=True, text=True, timeout=COMPILE_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failure("compiler hangs", f"over {COMPILE_SECONDS} s") from None
        if log.returncode:
            # The verifier prints the whole function before it says what is wrong.
            reason = re.search(r"^.*(Bad machine code|error:|ERROR:|Stack dump)", log.stderr, re.M)
            raise Failure("compiler fails", log.stderr[reason.start() if reason else 0:][:600])
        return cl.Program(self._context, self._context.devices, [binary.read_bytes()]).build()

    def run(self, program: Any, kernel: str, items: int, group: int, *args: Any) -> None:
        """Arrays become buffers, and are updated in place."""
        buffers = [cl.Buffer(self._context, cl.mem_flags.COPY_HOST_PTR, hostbuf=arg)
                   if isinstance(arg, np.ndarray) else arg for arg in args]
        log = self.folder / "stderr"
        try:
            with stderr_into(log):
                cl.Kernel(program, kernel)(self._queue, (items,), (group,), *buffers).wait()
        except cl.Error as error:
            fault = "\n".join(log.read_text().splitlines()[:2])
            raise Failure("simulator stops", fault or str(error)) from None
        for arg, buffer in zip(args, buffers):
            if isinstance(arg, np.ndarray):
                cl.enqueue_copy(self._queue, arg, buffer)


def compare(name: str, got: np.ndarray, want: np.ndarray) -> None:
    wrong = np.flatnonzero(got != want)
    if wrong.size:
        at = wrong[0]
        raise Failure("wrong result", f"{name}[{at}] is {got[at]:#x}, not {want[at]:#x}; "
                      f"{wrong.size} of {got.size} differ")


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=200, help="how many seeds")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--device", choices=DEVICES, help="instead of the one that the seed picks")
    parser.add_argument("--options", default="", help="for example --options='-mllvm -OPTION'")
    parser.add_argument("--keep", type=Path, help="a folder for the sources that fail")
    return parser


# Tests the seeds on the device, prints each failure, and returns their number.
Checker = Callable[[argparse.Namespace, Device, list[int]], int]


def _work(check: Checker, args: argparse.Namespace, device: str, seeds: list[int]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        return check(args, Device(device, args.build.resolve(), Path(folder)), seeds)


def run_campaign(args: argparse.Namespace, check: Checker, noun: str) -> None:
    """Shares the seeds out among processes, each with one device, and exits."""
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    shares: dict[str, list[int]] = {}
    for seed in range(args.first, args.first + args.count):
        shares.setdefault(args.device or DEVICES[seed % len(DEVICES)], []).append(seed)
    tasks = [(check, args, device, seeds[start:start + 500])
             for device, seeds in shares.items() for start in range(0, len(seeds), 500)]
    with multiprocessing.Pool(args.jobs, maxtasksperchild=1) as pool:
        failed = sum(pool.starmap(_work, tasks, chunksize=1))
    print(f"{args.count} {noun}, {failed} failed")
    sys.exit(failed > 0 or args.count < 1)

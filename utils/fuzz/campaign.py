"""Compiles the cases of a generator, runs them, and compares the results with a reference."""

from __future__ import annotations

import argparse
import multiprocessing
import os
import random
import re
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from device import Device, Failure

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from toolchains import make_spirv  # noqa: E402

DEVICES = ("bmg", "pvc", "ptl", "lnl")
Results = dict[str, np.ndarray]


class Case(ABC):
    """What one seed gives. Its text is one kernel, and the same seed gives the same case."""

    suffix = ".cl"
    # So many cases are compiled together, after the prelude. They have the same options.
    per_module = 1
    prelude = ""
    goes_through_spirv = True

    def __init__(self, seed: int) -> None:
        self.seed, self.name = seed, f"case{seed}"
        self.module_number = seed // len(DEVICES) // self.per_module

    @abstractmethod
    def __str__(self) -> str: ...

    def get_option_sets(self) -> list[list[str]]:
        """The case is compiled and run with each."""
        return [choose_options(self.get_module_rng())]

    def get_module_rng(self) -> random.Random:
        return random.Random(f"{self.module_number} {self.seed % len(DEVICES)}")

    def make_reference(self, device: Device, source: Path) -> Any:
        """Whatever `expect` needs to have of the module."""
        return None

    @abstractmethod
    def expect(self, device: Device, reference: Any) -> Results: ...

    @abstractmethod
    def run(self, device: Device, program: Any) -> Results: ...

    def compare(self, got: Results, want: Results) -> None:
        for name, values in got.items():
            wrong = np.argwhere(values != want[name])
            if wrong.size:
                at = tuple(wrong[0])
                raise Failure("wrong result", f"{name}{list(at)} is {values[at]:#x}, not "
                              f"{want[name][at]:#x}; {len(wrong)} of {values.size} differ")

    def reduce(self, still_fails: Callable[[], bool]) -> None:
        """Makes the case smaller, if the generator knows how."""


class UnoptimisedReference(Case):
    """A case that must do what it does at -O0."""

    def get_option_sets(self) -> list[list[str]]:
        return [["-O2", *choose_backend_options(self.get_module_rng())]]

    def make_reference(self, device: Device, source: Path) -> Any:
        return device.compile(source, ["-O0"])

    def expect(self, device: Device, reference: Any) -> Results:
        return self.run(device, reference)


def choose_backend_options(rng: random.Random) -> list[str]:
    options = [rng.choice(["", "-gen-simd-width=16", "-gen-simd-width=32"]),
               rng.choice(["", "", "-gen-grf-count=128", "-gen-grf-count=256"]),
               rng.choice([""] * 6 + ["-gen-stress-copies", "-gen-stress-spill=0",
                                      f"-gen-stress-spill={rng.randint(16, 64)}"]),
               rng.choice([""] * 7 + ["-gen-schedule=false"]),
               rng.choice(["", "", "-gen-inline-limit=0"]),
               rng.choice(["", "", "", "-verify-machineinstrs"])]
    return [word for option in options if option for word in ("-mllvm", option)]


def choose_options(rng: random.Random) -> list[str]:
    level = rng.choice(["-O0", "-O1", "-O2", "-O2", "-O2", "-O2", "-O3"])
    return [level, "-cl-std=CL3.0", *choose_backend_options(rng)]


def get_symptom(report: str | None) -> str:
    """What stays the same while a failure is reduced."""
    if report is None:
        return ""
    way, failure = report.splitlines()[:2]
    return way + re.sub(r"0x\w+|\d+|(?<=wrong result).*", "", failure)[:110]


class Tester:
    """Tests cases on one device."""

    def __init__(self, args: argparse.Namespace, device: Device) -> None:
        self._args, self._device = args, device

    def _get_inputs(self, case: Case, source: Path, options: list[str]) -> Iterator[Path]:
        yield source
        if self._args.spirv and source.suffix == ".cl" and case.goes_through_spirv:
            tools = argparse.Namespace(intel=self._args.intel, device=self._device.name)
            language = [option for option in options if option.startswith("-cl-std")]
            try:
                yield make_spirv(tools, source, ["-w", *language], source)
            except RuntimeError as error:
                raise Failure("Intel's front end fails", str(error)[:600]) from None

    def find_failures(self, cases: list[Case]) -> dict[Case, str]:
        """A report on each case that fails: how it was compiled, and then what happened."""
        device, first = self._device, cases[0]
        source = device.folder / f"cases{first.suffix}"
        source.write_text(first.prelude + "".join(map(str, cases)))
        reports: dict[Case, str] = {}
        way = "the reference"
        try:
            reference = first.make_reference(device, source)
            wanted = [case.expect(device, reference) for case in cases]
            for options in first.get_option_sets():
                options = options + self._args.options.split()
                for given in self._get_inputs(first, source, options):
                    way = f"{given.suffix} {' '.join(options)}"
                    program = device.compile(given, options)
                    for case, want in zip(cases, wanted):
                        os.environ["GEN_SIM_SEED"] = str(case.seed)
                        try:
                            case.compare(case.run(device, program), want)
                        except Failure as failure:
                            reports.setdefault(case, f"{way}\n{failure}")
        except Failure as failure:
            half = len(cases) // 2
            if half:
                reports = self.find_failures(cases[:half]) | self.find_failures(cases[half:])
            return reports or {first: f"{way}\n{failure}"}
        return reports

    def _fails_alike(self, case: Case, report: str) -> bool:
        return get_symptom(self.find_failures([case]).get(case)) == get_symptom(report)

    def test(self, cases: list[Case]) -> int:
        """Prints each failure, and returns their number."""
        reports = self.find_failures(cases)
        for case, report in reports.items():
            if self._args.reduce:
                case.reduce(partial(self._fails_alike, case, report))
                report = self.find_failures([case]).get(case, report)
            report = f"{self._args.generator}, seed {case.seed}, {self._device.name}, {report}"
            print(report, flush=True)
            if self._args.keep:
                mark = ";" if case.suffix == ".ll" else "//"
                header = "".join(f"{mark} {line}\n" for line in report.splitlines())
                path = self._args.keep / f"{self._args.generator}-{case.seed}{case.suffix}"
                path.write_text(header + case.prelude + str(case))
        return len(reports)


def make_parser(description: str | None) -> argparse.ArgumentParser:
    build = Path(__file__).resolve().parents[2] / "build"
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=build,
                        help="the project's build folder, or one of utils/build-fork")
    parser.add_argument("--intel", type=Path, default=build / "intel",
                        help="filled by get-intel-tools, whose front end makes the SPIR-V")
    parser.add_argument("--no-spirv", dest="spirv", action="store_false",
                        help="compile OpenCL C from source alone")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=200, help="how many seeds")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--device", choices=DEVICES, help="instead of the one that the seed picks")
    parser.add_argument("--options", default="", help="for example --options='-mllvm -OPTION'")
    parser.add_argument("--keep", type=Path, help="a folder for the sources that fail")
    parser.add_argument("--reduce", action="store_true", help="shrink each case that fails")
    return parser


def _work(make_case: Callable[[int], Case], args: argparse.Namespace, name: str,
          seeds: list[int]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        tester = Tester(args, Device(name, args.build.resolve(), Path(folder)))
        modules = groupby(map(make_case, seeds), lambda case: case.module_number)
        return sum(tester.test(list(cases)) for _, cases in modules)


def count_failures(make_case: Callable[[int], Case], args: argparse.Namespace) -> int:
    """Shares the seeds out among processes, each with one device."""
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    shares: dict[tuple[int, int], list[int]] = {}
    for seed in range(args.first, args.first + args.count):
        shares.setdefault((seed // 1600, seed % len(DEVICES)), []).append(seed)
    tasks = [(make_case, args, args.device or DEVICES[device], seeds)
             for (_, device), seeds in shares.items()]
    with multiprocessing.Pool(args.jobs, maxtasksperchild=1) as pool:
        return sum(pool.starmap(_work, tasks, chunksize=1))

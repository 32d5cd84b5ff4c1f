"""Compiles the kernels of the suites, runs them in the simulator, and returns their costs."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from costs import Cost, Costs
from toolchains import INTEL_MODES, add_toolchain_options, gen_command, intel_command
from toolchains import make_spirv, simulator_environment
from zebin import sections

HERE = Path(__file__).resolve().parent
SUITES = [HERE / "workloads", HERE / "field"]
# Compiles a source in an empty folder, and returns its cost if its result is right.
Measure = Callable[[argparse.Namespace, Path, Path], Cost | None]


def add_kernel_options(parser: argparse.ArgumentParser) -> None:
    add_toolchain_options(parser)
    parser.add_argument("names", nargs="*", help="kernels to run (default: all)")
    parser.add_argument(
        "--suite",
        type=lambda text: Path(text).resolve(),
        action="append",
        help="a folder with launches.py and kernels/ (default: workloads and field)",
    )


def add_gen_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--gen-options",
        default="",
        help="for example --gen-options='-O0 -mllvm -gen-simd-width=32'",
    )
    parser.add_argument(
        "--spirv", action="store_true", help="give Gen the SPIR-V that Intel's front end makes"
    )


def find_sources(args: argparse.Namespace) -> list[Path]:
    """The kernels that were asked for, less those that the device cannot run."""
    sources = [s for suite in args.suite or SUITES for s in sorted(suite.glob("kernels/*.cl"))]
    if unknown := set(args.names) - {source.stem for source in sources}:
        sys.exit(f"no kernel is named {', '.join(sorted(unknown))}")
    return [
        source
        for source in sources
        if (source.stem in args.names or not args.names)
        and not (args.device == "pvc" and "image2d_t" in source.read_text())
    ]


def full_name(source: Path) -> str:
    return f"{source.parents[1].name}/{source.stem}"


def simulate(args: argparse.Namespace, source: Path, binary: Path) -> Cost | None:
    """Launches the binary in a process of its own. A wrong result has no cost."""
    stats = binary.with_name("stats")
    command = ["timeout", "300", str(SUITES[0] / "run.py"), "--suite", str(source.parents[1])]
    command += ["--binaries", str(binary.parent), source.stem]
    env = simulator_environment(args, stats)
    log = subprocess.run(command, env=env, capture_output=True, text=True)
    if log.returncode or not stats.exists():
        output = (log.stdout + log.stderr).strip()[:400]
        print(f"{binary.parent.name}, {source.stem}: exit {log.returncode}: {output}")
        return None
    launch = json.loads(stats.read_text().splitlines()[-1])
    return Cost(launch["cycles"], launch["instructions"])


def place_binary(source: Path, scratch: Path, compiler: str) -> Path:
    (scratch / compiler).mkdir()
    return scratch / compiler / f"{source.stem}.zebin"


def measure_gen(args: argparse.Namespace, source: Path, scratch: Path) -> Cost | None:
    binary = place_binary(source, scratch, "Gen")
    given = make_spirv(args, source, [], binary) if args.spirv else source
    subprocess.run(gen_command(args, given, args.gen_options.split(), binary))
    return simulate(args, source, binary)


def measure_intel(args: argparse.Namespace, source: Path, scratch: Path) -> Cost | None:
    """The least cost of the modes of Intel's compiler."""
    distinct: dict[tuple[bytes, ...], Path] = {}
    for mode, options in INTEL_MODES.items():
        binary = place_binary(source, scratch, mode)
        command = intel_command(args, source, options, binary)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        binary.with_suffix(".bin").rename(binary)
        parts = sections(binary.read_bytes())
        code = tuple(parts[name] for name in parts if name.startswith((".text", ".ze_info")))
        distinct.setdefault(code, binary)
    costs = [simulate(args, source, binary) for binary in distinct.values()]
    return min(filter(None, costs), default=None)


def measure_all(args: argparse.Namespace, sources: list[Path], measure: Measure) -> Costs:
    def measure_one(source: Path) -> Cost | None:
        with tempfile.TemporaryDirectory() as scratch:
            return measure(args, source, Path(scratch))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(map(full_name, sources), pool.map(measure_one, sources)))

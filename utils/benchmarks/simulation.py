"""Compiles the workloads, runs the binaries in the simulator, and returns their costs."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
from pathlib import Path

from toolchains import add_toolchain_options, gen_command, intel_command

WORKLOADS = Path(__file__).resolve().parent / "workloads"
Costs = dict[str, tuple[int, int]]  # workload -> modelled cycles, executed instructions


def add_workload_options(parser: argparse.ArgumentParser) -> None:
    add_toolchain_options(parser)
    parser.add_argument("names", nargs="*", help="workloads to run (default: all)")
    parser.add_argument("--suite", type=Path, default=WORKLOADS)
    parser.add_argument(
        "--gen-options",
        default="",
        help="for example --gen-options='-O0 -mllvm -gen-simd-width=32'",
    )


def simulate(args: argparse.Namespace, binaries: Path, sources: list[Path]) -> Costs:
    """Costs of the binaries in this folder that give the right answer."""
    costs: Costs = {}
    for name in (source.stem for source in sources):
        stats = binaries / f"{name}.jsonl"
        env = os.environ | {
            "OCL_ICD_VENDORS": str(args.build / "etc/OpenCL/vendors"),
            "GEN_SIM_DEVICE": args.device,
            "GEN_SIM_STATS": str(stats),
        }
        command = ["timeout", "120", WORKLOADS / "run.py", "--suite", args.suite]
        command += ["--binaries", binaries, name]
        log = subprocess.run(command, env=env, capture_output=True, text=True)
        if log.returncode or not stats.exists():
            output = (log.stdout + log.stderr).strip()[:400]
            print(f"{binaries.name}/{name}: exit {log.returncode}: {output}")
            continue
        launch = json.loads(stats.read_text().splitlines()[-1])
        costs[name] = launch["cycles"], launch["instructions"]
    return costs


def find_sources(args: argparse.Namespace) -> list[Path]:
    """The workloads that were asked for, less those that the device cannot run."""
    return [
        source
        for source in sorted((args.suite / "kernels").glob("*.cl"))
        if (source.stem in args.names or not args.names)
        and not (args.device == "pvc" and "image2d_t" in source.read_text())
    ]


def simulate_gen(args: argparse.Namespace, sources: list[Path], folder: Path) -> Costs:
    folder.mkdir()
    for source in sources:
        binary = folder / f"{source.stem}.zebin"
        subprocess.run(gen_command(args, source, args.gen_options.split(), binary))
    return simulate(args, folder, sources)


def simulate_intel(args: argparse.Namespace, sources: list[Path], folder: Path) -> Costs:
    folder.mkdir()
    for source in sources:
        binary = folder / f"{source.stem}.zebin"
        command = intel_command(args, source, [], binary)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        binary.with_suffix(".bin").rename(binary)
    return simulate(args, folder, sources)

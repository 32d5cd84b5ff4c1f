"""The table of generators, and the command that runs them."""

from __future__ import annotations

import argparse
import shutil
import sys
from collections.abc import Callable

import accesses
import addresses
import arguments
import csmith
import intrinsics
import kernels
import lanes
import loops
import objects
import shaders
from buffer_case import BufferCase
from campaign import Case, count_failures, make_parser

# Each generator's cases, and its share of a campaign in percent.
GENERATORS: dict[str, tuple[Callable[[int], Case], int]] = {
    "kernels": (kernels.Kernel, 8),
    "objects": (objects.Kernel, 16),
    "csmith": (csmith.Program, 4),
    "lanes": (lanes.Kernel, 10),
    "loops": (loops.Kernel, 6),
    "accesses": (accesses.Kernel, 12),
    "addresses": (addresses.Kernel, 12),
    "arguments": (arguments.Kernel, 4),
    "intrinsics": (intrinsics.Kernel, 16),
    "shaders": (shaders.Shader, 8),
    "layouts": (BufferCase, 4),
}


def share_out(count: int, names: list[str]) -> dict[str, int]:
    shares, left = {}, sum(GENERATORS[name][1] for name in names)
    for name in names:
        weight = GENERATORS[name][1]
        shares[name] = round(count * weight / left)
        count, left = count - shares[name], left - weight
    return shares


def main(names: list[str]) -> None:
    parser = make_parser(f"Runs random {', '.join(names)}, and compares them with a reference.")
    args = parser.parse_args()
    if args.count < 1:
        parser.error("--count must be positive")
    if args.spirv and not (args.intel / "bin/ocloc").exists():
        parser.error(f"run utils/benchmarks/get-intel-tools {args.intel}, or give --no-spirv")
    if "csmith" in names and not shutil.which("csmith"):
        parser.error("install csmith and libcsmith-dev")
    total = 0
    for name, count in share_out(args.count, names).items():
        share = argparse.Namespace(**vars(args) | {"generator": name, "count": count})
        failed = count_failures(GENERATORS[name][0], share)
        print(f"{name}: {count} cases, {failed} failed", flush=True)
        total += failed
    if len(names) > 1:
        print(f"{args.count} cases, {total} failed")
    sys.exit(total > 0)

#!/usr/bin/python3
"""Runs the workloads on any OpenCL device: the simulator, PoCL or a real GPU."""

from __future__ import annotations

import argparse
import importlib
import json
import os
import statistics
import sys
from pathlib import Path

os.environ["PYOPENCL_NO_CACHE"] = "1"
sys.dont_write_bytecode = True

import numpy as np  # noqa: E402
import pyopencl as cl  # noqa: E402
from harness import execute, missing_features  # noqa: E402


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="workloads to run (default: all)")
    parser.add_argument("--platform", default="Gen", help="part of the platform's name")
    parser.add_argument("--binaries", type=Path, help="run DIR/NAME.zebin instead of the source")
    parser.add_argument(
        "--suite", type=Path, default=Path(__file__).parent, help="holds launches.py"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeat", type=int, default=1, help="take the best of so many launches")
    parser.add_argument("--against", type=Path, help="compare with the --json of another run")
    parser.add_argument("--json", type=Path, help="write each passing workload's nanoseconds here")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    sys.path.insert(0, str(args.suite))
    workloads = importlib.import_module("launches").WORKLOADS
    platforms = [p for p in cl.get_platforms() if args.platform in p.name]
    if not platforms:
        sys.exit(f"no OpenCL platform has '{args.platform}' in its name")
    device = platforms[0].get_devices()[0]
    context = cl.Context([device])
    times: dict[str, int] = {}
    others: dict[str, int] = json.loads(args.against.read_text()) if args.against else {}
    ratios: list[float] = []
    failed = skipped = 0
    for name in args.names or workloads:
        launch = workloads[name](np.random.default_rng(args.seed))
        missing = missing_features(device, launch)
        binary = args.binaries / f"{name}.zebin" if args.binaries else None
        if binary and not binary.exists():
            missing.append(binary.name)
        if missing:
            print(f"{name:20} skipped: no {', '.join(missing)}")
            skipped += 1
            continue
        try:
            if binary:
                program = cl.Program(context, [device], [binary.read_bytes()])
            else:
                program = cl.Program(context, (args.suite / "kernels" / f"{name}.cl").read_text())
            kernel = getattr(program.build(), name)
            times[name] = min(execute(context, kernel, launch) for _ in range(args.repeat))
            line = f"{name:20} {times[name]:12} ns"
            if times[name] and others.get(name):
                ratios.append(times[name] / others[name])
                line += f" against {others[name]:12} ns: {ratios[-1]:5.2f}"
            print(line, flush=True)
        except (cl.Error, ValueError) as error:
            print(f"{name:20} FAILED: {error}", flush=True)
            failed += 1
    if args.json:
        args.json.write_text(json.dumps(times, indent=1))
    if ratios:
        print(f"geometric mean of {len(ratios)} ratios: {statistics.geometric_mean(ratios):.2f}")
    print(f"{len(times)} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not times else 0


if __name__ == "__main__":
    sys.exit(main())

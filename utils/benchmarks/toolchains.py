"""Command lines that make Gen and Intel's ocloc do the same job."""

from __future__ import annotations

import argparse
import os
import subprocess
from pathlib import Path

from zebin import sections

# Our device name -> ocloc's and iga64's.
DEVICES = {
    "bmg": ("bmg-g21", "xe2"),
    "lnl": ("lnl-m", "xe2"),
    "ptl": ("ptl-h", "xe3"),
    "pvc": ("pvc", "xehpc"),
}
# Gen may choose 256 GRFs, so Intel's compiler also runs with its option to do the same.
INTEL_MODES: dict[str, list[str]] = {
    "Intel": [],
    "Intel-auto-GRF": ["-cl-intel-enable-auto-large-GRF-mode"],
}
# With these, Intel's drivers need no GPU: they build each launch, and nothing runs it.
FILE_CAPTURE = {
    "NEOReadDebugKeys": "1",
    "SetCommandStreamReceiver": "1",
    "HardwareInfoOverride": "2x4x8",
    "UseAubStream": "0",
    "UseExternalAllocatorForSshAndDsh": "0",
    "NEO_CACHE_PERSISTENT": "0",
    "PYOPENCL_NO_CACHE": "1",
}


def _absolute(text: str) -> Path:
    return Path(text).resolve()


def add_toolchain_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--build", type=_absolute, default="build", help="the project's build folder"
    )
    parser.add_argument(
        "--intel", type=_absolute, default="build/intel", help="filled by get-intel-tools"
    )
    parser.add_argument("--device", choices=DEVICES, default="bmg")


def simulator_environment(args: argparse.Namespace, stats: Path) -> dict[str, str]:
    """Runs OpenCL programs on the build's simulator, which appends each launch to `stats`."""
    return os.environ | {
        "OCL_ICD_VENDORS": str(args.build / "etc/OpenCL/vendors"),
        "GEN_SIM_DEVICE": args.device,
        "GEN_SIM_STATS": str(stats),
    }


def gen_command(
    args: argparse.Namespace, source: Path, options: list[str], output: Path
) -> list[str]:
    target = f"spir64-intel-{args.device}"
    return [
        f"{args.build}/bin/gen-clang",
        "-target",
        target,
        "-O2",
        "-c",
        *options,
        str(source),
        "-o",
        str(output),
    ]


def intel_command(
    args: argparse.Namespace, source: Path, options: list[str], output: Path
) -> list[str]:
    """ocloc picks the suffix: the binary lands at `output` with the suffix .bin."""
    command = [
        f"{args.intel}/bin/ocloc",
        "compile",
        "-q",
        "-file",
        str(source),
        "-device",
        DEVICES[args.device][0],
    ]
    command += [
        "-exclude_ir",
        "-out_dir",
        str(output.parent),
        "-output",
        output.stem,
        "-output_no_suffix",
    ]
    return command + (["-options", " ".join(options)] if options else [])


def make_spirv(args: argparse.Namespace, source: Path, options: list[str], output: Path) -> Path:
    """The SPIR-V that Intel's driver would hand to its compiler: `output` with the suffix .spv."""
    command = [*intel_command(args, source, options, output), "-spv_only"]
    log = subprocess.run(command, capture_output=True, text=True)
    if log.returncode:
        raise RuntimeError(f"{source}: ocloc exits with {log.returncode}: {log.stdout}{log.stderr}")
    return output.with_suffix(".spv")


def disassemble(args: argparse.Namespace, binary: Path, kernel: str) -> str:
    """What Intel's disassembler makes of a kernel, which it must accept."""
    code = binary.with_suffix(".krn")
    code.write_bytes(sections(binary.read_bytes())[f".text.{kernel}"])
    command = [f"{args.intel}/bin/iga64", "-d", f"-p={DEVICES[args.device][1]}", str(code)]
    listing = subprocess.run(command, capture_output=True, text=True)
    if listing.returncode:
        raise RuntimeError(f"iga64 rejects {kernel}: {listing.stderr[:200]}")
    return listing.stdout

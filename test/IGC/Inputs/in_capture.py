"""Runs PROGRAM on Intel's drivers for DEVICE, which write to a file what they would give a GPU."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "utils/benchmarks"))
from toolchains import FILE_CAPTURE  # noqa: E402

device, *command = sys.argv[1:]
os.execvpe("with-intel", ["with-intel", *command],
           FILE_CAPTURE | {"ProductFamilyOverride": device} | dict(os.environ))

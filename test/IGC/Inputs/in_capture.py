"""Runs PROGRAM on Intel's drivers for DEVICE, in the file-capture mode that needs no GPU."""

import os
import signal
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "utils/benchmarks"))
from toolchains import FILE_CAPTURE  # noqa: E402

device, *command = sys.argv[1:]
# A program that waits for a launch would spin for ever.
signal.alarm(120)
os.execvpe("with-intel", ["with-intel", *command],
           FILE_CAPTURE | {"ProductFamilyOverride": device} | dict(os.environ))

"""Runs a library's cases, and ends each one's launches in GEN_SIM_STATS with a verdict."""

from __future__ import annotations

import json
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any

from numpy.lib.stride_tricks import sliding_window_view


def windows(images: Any, size: int) -> Any:
    """Each square of pixels, where the last two axes are rows and columns."""
    return sliding_window_view(sliding_window_view(images, size, -2), size, -2)


def run(cases: dict[str, Callable[[], object]]) -> None:
    """A case returns whether its result is right. The command line may name the cases to run."""
    for name, case in cases.items():
        if name not in (sys.argv[1:] or [name]):
            continue
        try:
            right = bool(case())
        except Exception:
            traceback.print_exc()
            right = False
        with open(os.environ["GEN_SIM_STATS"], "a") as stats:
            print(json.dumps({"case": name, "right": right}), file=stats)

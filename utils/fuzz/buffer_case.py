"""Runs a shader of buffers.py."""

from __future__ import annotations

from typing import Any

import numpy as np

from buffers import PADDING, Shader
from campaign import Case, Results
from device import Device


class BufferCase(Case):
    suffix = ".hlsl"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._shader = Shader(seed)

    def __str__(self) -> str:
        return str(self._shader)

    def get_option_sets(self) -> list[list[str]]:
        return [self._shader.options]

    def expect(self, device: Device, reference: Any) -> Results:
        return {"Out": np.array(self._shader.results, np.uint32), "Target": self._shader.written}

    def run(self, device: Device, program: Any) -> Results:
        shader = self._shader
        results = np.zeros(len(shader.results), np.uint32)
        written = np.full_like(shader.written, PADDING)
        counters = [np.ones(1, np.uint32)] * shader.target.startswith("Append")
        device.run(program, "main", 1, 1, shader.source, np.zeros(2, np.uint32), results, written,
                   *counters)
        # A copy of a true bool may be any true bool.
        for offset in shader.bool_offsets:
            word = written[offset:offset + 4]
            word[:] = [word.any() and not (word == PADDING).all(), 0, 0, 0]
        return {"Out": results, "Target": written}

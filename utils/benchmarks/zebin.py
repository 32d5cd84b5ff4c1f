"""Reads the sections and kernel descriptions of a zebin."""

from __future__ import annotations

import struct
from typing import Any

import yaml


def sections(elf: bytes) -> dict[str, bytes]:
    (table,) = struct.unpack_from("<Q", elf, 40)
    size, count, names = struct.unpack_from("<3H", elf, 58)
    headers = [struct.unpack_from("<I20x2Q", elf, table + i * size) for i in range(count)]
    contents = [elf[at:][:length] for _, at, length in headers]
    return {
        contents[names][name:].partition(b"\0")[0].decode(): data
        for (name, _, _), data in zip(headers, contents)
    }


def kernels(parts: dict[str, bytes]) -> list[dict[str, Any]]:
    """The .ze_info entries, less the placeholder that Intel adds to hold shared functions."""
    # Every scalar stays a string, as in the driver: a kernel may be named `on` or `null`.
    listed = yaml.load(parts[".ze_info"], yaml.BaseLoader).get("kernels") or []
    return [kernel for kernel in listed if not kernel["name"].startswith("Intel_Symbol_Table")]

"""blank_out.py fences|barriers IN OUT: copies an Xe2 zebin, with `nop` in their place.

A wait that one of them carried goes to a `sync.nop`, so that the scoreboard still holds.
"""

import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "utils/benchmarks"))
from zebin import sections  # noqa: E402

PATTERNS = {"fences": r"fence\.slm", "barriers": r"signal barrier|sync\.bar"}
what, source, result = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])


def iga(data, *options):
    given, made = result.with_suffix(".in"), result.with_suffix(".out")
    given.write_bytes(data)
    subprocess.run(["iga64", "-p=xe2", *options, given, "-o", made], check=True)
    return made.read_bytes()


binary = source.read_bytes()
original = sections(binary)[f".text.{source.stem}"]
code = bytearray(original)
for line in iga(original, "-d", "-Xprint-pc").decode().splitlines():
    if re.search(PATTERNS[what], line):
        at = int(re.search(r"\[(\w+)\]", line)[1], 16)
        waits = ["A@1"] * ("@" in line) + re.findall(r"\$\d+\.\w+", line)
        blank = f"sync.nop null {{{','.join(waits)}}}" if waits else "nop"
        code[at:at + 16] = iga(blank.encode(), "-a")[:16]
assert code != original, f"{source} has no {what}"
result.write_bytes(binary.replace(original, code))

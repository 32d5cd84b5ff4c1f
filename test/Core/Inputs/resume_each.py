"""usage: resume_each.py PASSES_DEF INPUT.ll SCRATCH [LLC_OPTION...]

Stops after each machine pass, resumes from the MIR, and demands the binary of a whole run.
"""

import re
import subprocess
import sys
from pathlib import Path

table, source, scratch, *options = sys.argv[1:]
passes = ["irtranslator", "legalizer", "instruction-select"]
passes += re.findall(r'"(gen-[a-z-]+)"', Path(table).read_text())


def llc(*arguments):
    return subprocess.check_output(["gen-llc", *options, *arguments, "-o", "-"])


whole = llc("-filetype=obj", source)
differing = []
for name in passes:
    Path(scratch).write_bytes(llc(f"-stop-after={name}", source))
    if llc(f"-start-after={name}", "-filetype=obj", "-x", "mir", scratch) != whole:
        differing.append(name)
print(f"{len(passes)} passes, {len(differing)} differ", *differing)
sys.exit(bool(differing))

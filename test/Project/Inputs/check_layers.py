"""Prints each #include that runs against the project's layers, and fails if there is one."""

import os
import re
import sys
from pathlib import Path

BELOW_STAGES = {"TableGen", "Base", "MC", "Core"}
STAGES = {"GISel", "Sched", "RegAlloc", "Emit"}
BELOW_IR = {"Base", "Passes"}
IR = {"Ops", "Resources", "Legalize", "Optimize"}
FRONT_ENDS = {"OpenCL", "HLSL", "DXIL"}
# What each part may include besides itself. "Target" is the files directly in Target/, and "IR"
# those in Target/IR/ but for the list of passes.
ALLOWED = {
    "Passes": set(),
    "Base": {"TableGen"},
    "MC": {"TableGen", "Base"},
    "Core": {"TableGen", "Base", "MC"},
    "Ops": BELOW_IR,
    "Resources": BELOW_IR | {"Ops"},
    "Legalize": BELOW_IR | {"Ops", "Resources"},
    "Optimize": BELOW_IR | {"Core", "Ops", "Legalize"},
    "IR": BELOW_IR | IR,
    "Frontend": set(),
    **{language: BELOW_IR | {"Frontend", "Ops", "Resources"} for language in FRONT_ENDS},
    # OpenCL.std is OpenCL C's library.
    "SPIRV": BELOW_IR | {"Frontend", "Ops", "OpenCL"},
    "Builtins": {"Base"},
    **{stage: BELOW_STAGES for stage in STAGES},
    "Target": BELOW_STAGES | STAGES | IR | {"IR", "Passes", "Builtins"},
    "sim": set(),
    "job": set(),
    "opencl": {"job", "sim"},
    "igc": {"job"},
}


def part_of(path, root):
    parts = path.relative_to(root).parts
    if len(parts) > 3 and parts[1] in ("IR", "Frontend"):
        return parts[2]
    if parts[1:2] == ("IR",) and path.stem == "Passes":
        return "Passes"
    return parts[1] if len(parts) > 2 else parts[0]


def included_part(source, name, root):
    for folder in (source.parent, root / "Target", root / "utils", root):
        path = Path(os.path.normpath(folder / name))
        if path.is_file() and path.is_relative_to(root):
            return part_of(path, root)
    if name.startswith(("llvm/", "llvm-c/", "clang/")):
        return "LLVM"
    return "TableGen" if re.fullmatch(r"Gen\w+\.inc", name) else None


def main():
    root = Path(sys.argv[1]).resolve()
    sources = [path for folder in ("Target", "utils/job", "utils/sim", "utils/opencl", "utils/igc")
               for path in sorted((root / folder).rglob("*"))
               if path.suffix in (".cpp", ".h", ".def", ".inc")]
    faults = 0
    for source in sources:
        part = part_of(source, root)
        allowed = {None, part, *ALLOWED[part]}
        if source.is_relative_to(root / "Target"):
            allowed.add("LLVM")
        for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', source.read_text(), re.M):
            if (target := included_part(source, name, root)) not in allowed:
                print(f"{source.relative_to(root)}: {part} may not include {target} ({name})")
                faults += 1
    sys.exit(faults > 0 or not sources)


main()

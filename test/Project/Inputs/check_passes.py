"""Prints each of Gen's passes that no test runs alone, and fails if there is one."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
passes = [name for table in ("Target/IR/Passes.def", "Target/MachinePasses.def")
          for name in re.findall(r'^GEN_\w+_PASS\([^"]*"(.*?)"', (root / table).read_text(), re.M)]

tested = set()
for path in (root / "test").rglob("*"):
    if path.is_file() and path.name != "passes.test":
        for pipeline in re.findall(r"-(?:passes|run-pass)=(\S+)", path.read_text(errors="replace")):
            names = set(re.findall(r"gen-[\w-]+", pipeline))
            # The verifier changes nothing, and LLVM's passes may tidy up.
            if len(alone := names - {"gen-verify"} or names) == 1:
                tested |= alone

untested = [name for name in passes if name not in tested]
for name in untested:
    print(f"no test runs {name} alone")
sys.exit(bool(untested) or not passes)

"""Runs the verifier on each 'DEVICE: INSTRUCTION' line of a file, and expects
the rule that the next line names."""

import re
import subprocess
import sys

MIR = """---
name: broken
body: |
  bb.0:
    {}, $noreg, $noreg, 0
...
"""

with open(sys.argv[1]) as test:
    cases = re.findall(r"^([a-z]+): (.*)\n  (.*)$", test.read(), re.MULTILINE)
assert cases
for device, instruction, rule in cases:
    result = subprocess.run(
        ["gen-llc", f"-mtriple=spir64-intel-{device}", "-run-pass=gen-verify", "-x=mir"],
        input=MIR.format(instruction),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1, (instruction, result.returncode)
    assert "breaks the rule that " + rule in result.stderr, (rule, result.stderr)

"""usage: edit_spirv.py IN OUT STATEMENT...

The statements change `words`. `find(OPCODE)` gives where the first such instruction starts, and
`add(OPCODE, OPERAND...)` puts an instruction before the functions.
"""

import sys

import numpy as np

words = np.fromfile(sys.argv[1], "<u4").tolist()


def find(opcode):
    at = 5
    while words[at] & 0xFFFF != opcode:
        at += words[at] >> 16
    return at


def add(opcode, *operands):
    words[find(54):find(54)] = len(operands) + 1 << 16 | opcode, *operands


exec("\n".join(sys.argv[3:]))
np.array(words, "<u4").tofile(sys.argv[2])

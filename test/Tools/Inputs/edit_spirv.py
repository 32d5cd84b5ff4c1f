"""usage: edit_spirv.py IN OUT STATEMENT

The statement changes `words`. `find(OPCODE)` gives where the first such instruction starts.
"""

import sys

import numpy as np

words = np.fromfile(sys.argv[1], "<u4").tolist()


def find(opcode):
    at = 5
    while words[at] & 0xFFFF != opcode:
        at += words[at] >> 16
    return at


exec(sys.argv[3])
np.array(words, "<u4").tofile(sys.argv[2])

"""The host of a shader that includes answers.hlsli."""

import numpy as np


def check(path, run, expect):
    answers = np.zeros((1024, 2))
    run("main", 1, 1, np.arange(100, dtype=np.int32), answers)
    wrong = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        wanted = [float(word) for word in line.partition("// =")[2].split()]
        got = answers[answers[:, 0] == number, 1]
        if not np.array_equal(got, wanted, equal_nan=True):
            wrong.append(f"line {number}: {got.tolist()}, not {wanted}")
    expect("\n".join(wrong), "")

"""What a run costs, the table that compares two compilers' costs, and the file that keeps them."""

from __future__ import annotations

import json
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple


class Cost(NamedTuple):
    cycles: int
    instructions: int


# By GROUP/NAME. A case whose result is wrong has no cost.
Costs = dict[str, Cost | None]
COLUMNS = "case\tcycles\tinstructions\tIntel's cycles\tIntel's instructions\n"


def read_costs(path: Path) -> tuple[Costs, Costs]:
    """Returns Gen's and Intel's costs. A file that does not exist has none."""
    gen: Costs = {}
    intel: Costs = {}
    for line in path.read_text().splitlines()[1:] if path.exists() else []:
        name, *figures = line.split("\t")
        for costs, pair in (gen, figures[:2]), (intel, figures[2:]):
            if pair != ["-", "-"]:
                costs[name] = Cost(*map(int, pair))
    return gen, intel


def update_costs(path: Path, new_gen: Costs, new_intel: Costs) -> None:
    """Changes these figures in the file, and keeps the others."""
    gen, intel = read_costs(path)
    sides = gen | new_gen, intel | new_intel
    lines = [COLUMNS]
    for name in sorted(sides[0] | sides[1]):
        figures = [str(figure) for side in sides for figure in side.get(name) or ("-", "-")]
        lines.append("\t".join([name, *figures]) + "\n")
    path.write_text("".join(lines))


def print_comparison(title: str, gen: Costs, intel: Costs) -> None:
    """Prints a row for each case of `gen`, then a summary as a line of JSON."""
    print(f"{title:36}{'cycles':>10}{'Intel':>10}{'ratio':>7}", end="")
    print(f"{'instructions':>14}{'Intel':>10}{'ratio':>7}")
    ratios: dict[str, tuple[float, float]] = {}
    for name, ours in gen.items():
        theirs = intel.get(name)
        if not ours or not theirs:
            culprit = "Intel" if ours else "Gen" if theirs else "either"
            print(f"{name:36} no right result from {culprit}")
            continue
        ratios[name] = ours.cycles / theirs.cycles, ours.instructions / theirs.instructions
        print(f"{name:36}{ours.cycles:10}{theirs.cycles:10}{ratios[name][0]:7.2f}", end="")
        print(f"{ours.instructions:14}{theirs.instructions:10}{ratios[name][1]:7.2f}")
    summary: dict[str, float | str] = {
        "suite": title,
        "cases": len(gen),
        "gen_right": sum(bool(cost) for cost in gen.values()),
        "intel_right": sum(bool(intel.get(name)) for name in gen),
    }
    if ratios:
        worst = max(ratios, key=ratios.__getitem__)
        summary["cycles"] = round(geometric_mean(r[0] for r in ratios.values()), 3)
        summary["instructions"] = round(geometric_mean(r[1] for r in ratios.values()), 3)
        summary["above"] = sum(r[0] > 1 for r in ratios.values())
        summary |= {"worst": worst, "worst_cycles": round(ratios[worst][0], 3)}
    print(json.dumps(summary), flush=True)


def print_each_group(gen: Costs, intel: Costs) -> None:
    for group in dict.fromkeys(name.partition("/")[0] for name in gen):
        members = {name: cost for name, cost in gen.items() if name.startswith(f"{group}/")}
        print_comparison(group, members, intel)

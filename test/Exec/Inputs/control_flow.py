"""Generates kernels with random control flow, and computes what they should store.

A program is a list of assignments, labels and gotos, in expressions that mean the same in C and in
Python. It nests branches and loops, uniform and divergent, with breaks, early exits and jumps into
other constructs, which make loops irreducible. Its values have several register layouts.
"""

import random

import numpy as np

C_TYPES = {8: "uchar", 16: "ushort", 32: "uint", 64: "ulong"}
TABLE_SIZE = 64


class Program:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.name = f"flow{seed}"
        # The u variables start out uniform, and stay so until a divergent path changes them.
        widths = [8, 16, 32, 32, 32, 64]
        self.bits = {f"v{n}": rng.choice(widths) for n in range(rng.randint(3, 12))}
        self.bits |= {f"u{n}": rng.choice([32, 32, 64]) for n in range(rng.randint(2, 4))}
        self.results = list(self.bits)
        self.wild = rng.choice([0, 0, 0.1, 0.3])
        self.code, self.labels = [], []
        self.sequence(rng.randint(3, 4), [], True)
        self.code.append(("label", "done"))

    def variable(self, uniform):
        return self.rng.choice([v for v in self.results if v[0] == "u" or not uniform])

    def expression(self, uniform):
        a, b, n = self.variable(uniform), self.variable(uniform), self.rng.randint(1, 7)
        return self.rng.choice([a, a, f"{n}", f"{a} + {b}", f"{a} ^ ({b} >> {n})", f"{a} * 5 + {n}",
                                f"{a} - {b} + {n}", f"table[{a} & 63] + {b}"])

    def condition(self, uniform):
        a, b = self.variable(uniform), self.variable(uniform)
        return self.rng.choice([f"({a} & {1 << self.rng.randrange(4)}) != 0", f"({a} & 7) == 3",
                                f"({a} & 15) < ({b} & 15)"])

    def label(self):
        self.labels.append(f"l{len(self.labels)}")
        return self.labels[-1]

    def branch(self, depth, exits, together):
        uniform = self.rng.random() < 0.4
        other, end = self.label(), self.label()
        self.code.append(("goto", self.condition(uniform), other))
        self.sequence(depth, exits, together and uniform)
        self.code += [("goto", "1", end), ("label", other)]
        if self.rng.random() < 0.6:
            self.sequence(depth, exits, together and uniform)
        self.code.append(("label", end))

    def loop(self, depth, exits, together):
        uniform = self.rng.random() < 0.5
        top, again, end = self.label(), self.label(), self.label()
        self.bits[count := f"n{top}"] = 32
        self.code += [("set", [count], [f"{self.variable(uniform)} & 3"]), ("label", top)]
        self.sequence(depth, [*exits, again, end], together and uniform)
        self.code += [("label", again), ("goto", f"{count} == 0", end),
                      ("set", [count], [f"{count} - 1"]), ("goto", "1", top), ("label", end)]

    def sequence(self, depth, exits, together):
        rng = self.rng
        for _ in range(rng.randint(2, 4)):
            choice = rng.random()
            if depth and choice < 0.45:
                rng.choice([self.branch, self.loop])(depth - 1, exits, together)
            elif rng.random() < self.wild:
                self.code.append(("wild", self.condition(rng.random() < 0.3), rng.random()))
            elif choice < 0.55:
                target = rng.choice(exits * 3 + ["done"])
                self.code.append(("goto", self.condition(rng.random() < 0.5), target))
            elif choice < 0.65:
                names = rng.sample([v for v in self.results if v[0] == "v"], 3)
                self.code.append(("set", names, names[1:] + names[:1]))
            else:
                name = self.variable(together and rng.random() < 0.3)
                if name[0] == "u" and not together and rng.random() < 0.7:
                    name = "v0"
                self.code.append(("set", [name], [self.expression(name[0] == "u")]))

    def wild_target(self, fraction):
        return self.labels[int(fraction * len(self.labels))] if self.labels else "done"

    def initial(self, name):
        if name not in self.results:
            return "0"
        n = self.results.index(name)
        return f"table[{n}]" if name[0] == "u" else f"table[(id * {2 * n + 1} + {n}) & 63]"

    def source(self):
        lines = [f"kernel void {self.name}(global ulong *out, global const uint *table) {{",
                 "uint id = get_global_id(0), fuel = 4;"]
        lines += [f"{C_TYPES[bits]} {v} = {self.initial(v)};" for v, bits in self.bits.items()]
        for kind, *rest in self.code:
            if kind == "label":
                lines.append(f"{rest[0]}:;")
            elif kind == "goto":
                lines.append(f"if ({rest[0]}) goto {rest[1]};")
            elif kind == "wild":
                target = self.wild_target(rest[1])
                lines.append(f"if ({rest[0]} && fuel) {{ fuel--; goto {target}; }}")
            else:
                values = [self.widen(v, e) for v, e in zip(*rest)]
                lines.append("{ " + " ".join(
                    [f"ulong t{n} = {value};" for n, value in enumerate(values)]
                    + [f"{v} = t{n};" for n, v in enumerate(rest[0])]) + " }")
        lines += [f"out[id * {len(self.results)} + {n}] = {v};" for n, v in enumerate(self.results)]
        return "\n".join([*lines, "}\n"])

    def widen(self, target, expression):
        """Python's integers do not wrap, so C must compute at least the bits that are kept."""
        words = expression.split(" ", 1)
        words[0] = f"({C_TYPES[max(self.bits[target], 32)]}){words[0]}"
        return " ".join(words)

    def run_item(self, item, table):
        state = {"id": item, "table": table}
        for name, bits in self.bits.items():
            state[name] = eval(self.initial(name), state) % 2**bits
        places = {step[1]: n for n, step in enumerate(self.code) if step[0] == "label"}
        at, fuel = 0, 4
        while at < len(self.code):
            kind, *rest = self.code[at]
            at += 1
            if kind == "set":
                for name, value in zip(rest[0], [eval(e, state) for e in rest[1]]):
                    state[name] = value % 2**self.bits[name]
            elif kind == "goto" and eval(rest[0], state):
                at = places[rest[1]]
            elif kind == "wild" and fuel and eval(rest[0], state):
                at, fuel = places[self.wild_target(rest[1])], fuel - 1
        return [state[name] for name in self.results]

    def evaluate(self, items, table):
        return np.array([self.run_item(n, table.tolist()) for n in range(items)], np.uint64)

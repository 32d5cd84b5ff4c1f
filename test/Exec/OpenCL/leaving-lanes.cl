// An operation across lanes writes the disabled ones too. A lane that has left a loop
// must keep the result of its last turn all the same.
// RUN: %exec %s --options= --options=-O0

#define KERNEL(NAME, WIDTH, RESULT)                                              \
  kernel __attribute__((intel_reqd_sub_group_size(WIDTH))) void NAME##WIDTH(     \
      global uint *out, global const uint *in, global const uint *turns) {       \
    uint l = get_sub_group_local_id(), x = in[l], result, turn = 0;              \
    do {                                                                         \
      result = RESULT;                                                           \
      x = 3 * x + turn;                                                          \
    } while (++turn < turns[l]);                                                 \
    out[l] = result;                                                             \
  }
#define BOTH(NAME, RESULT) KERNEL(NAME, 16, RESULT) KERNEL(NAME, 32, RESULT)

BOTH(swap, sub_group_shuffle_xor(x, 1))
BOTH(wide, sub_group_shuffle_xor((ulong)x * x, 1) >> 16)
BOTH(scan, sub_group_non_uniform_scan_inclusive_add(x))
BOTH(first, sub_group_broadcast_first(x))

/* HOST
results = {"swap": lambda x, lanes, l: x[l ^ 1],
           "wide": lambda x, lanes, l: x[l ^ 1] ** 2 >> 16,
           "scan": lambda x, lanes, l: sum(x[n] for n in lanes if n <= l),
           "first": lambda x, lanes, l: x[lanes[0]]}
for name, result in results.items():
    for width in 16, 32:
        start, out = random(u32, width), garbage(u32, width)
        turns = (np.arange(width, dtype=u32) // 2 * 3 % 5 + 1).astype(u32)
        run(f"{name}{width}", width, width, out, start, turns)
        x, wanted = start.tolist(), [0] * width
        for turn in range(5):
            lanes = np.flatnonzero(turns > turn).tolist()
            for l in lanes:
                wanted[l] = result(x, lanes, l) % 2**32
            x = [(3 * value + turn) % 2**32 for value in x]
        expect(out, np.array(wanted, u32))
*/

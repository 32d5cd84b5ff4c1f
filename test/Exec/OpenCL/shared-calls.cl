// Calls that share one body give what inlined calls do.
// RUN: %exec %s -d bmg,pvc --variants --flags='-mllvm -gen-inline-limit=0'
// RUN: %exec %s --flags='-cl-std=CL2.0 -g -mllvm -gen-inline-limit=0'
// RUN: %gen-clang -O2 -S -mllvm -gen-inline-limit=0 %s -o - | FileCheck %s

typedef struct {
  uint words[3];
} State;

uint stir(State *s, uint x) {
  for (uint i = 0; i < x % 3; i++)
    s->words[i] = rotate(s->words[i] + x, 5u);
  return popcount(s->words[0] ^ s->words[1]) + x;
}

uint twice(State copy, uint x) { return stir(&copy, x) * 3 + stir(&copy, x + 1); }

// CHECK-LABEL: .kernel divergent
// CHECK: cbit
// CHECK-NOT: cbit
kernel __attribute__((intel_reqd_sub_group_size(16))) void divergent(global uint *data) {
  uint x = data[get_global_id(0)];
  State a = {{1, 2, 3}}, b = {{x, 5, 6}};
  uint first = stir(&a, x), sum = 0;
  if (x & 4)
    sum = stir(&b, first) - stir(&a, 7);
  for (uint i = 0; i < (x >> 3) % 4; i++)
    sum += i & 1 ? twice(a, sum) : stir(&b, i + first);
  data[get_global_id(0)] = sum + first + twice(b, x) + a.words[1];
}

// A barrier lies between these calls, so each has its own copy.
// CHECK-LABEL: .kernel synchronized
// CHECK-COUNT-2: cbit
kernel __attribute__((intel_reqd_sub_group_size(16))) void synchronized(global uint *data) {
  local uint shared[64];
  uint l = get_local_id(0), x = data[l];
  State s = {{x, 2, 3}};
  shared[l] = x & 1 ? stir(&s, x) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[l] = stir(&s, shared[63 - l]);
}

// The calls on each side of the exchange share a copy.
// CHECK-LABEL: .kernel rounds
// CHECK-COUNT-2: cbit
// CHECK-NOT: cbit
kernel __attribute__((intel_reqd_sub_group_size(16))) void rounds(global uint *data, int count) {
  uint l = get_local_id(0), x = data[l];
  State s = {{x, 2, 3}};
#pragma nounroll
  for (int i = 0; i < count; i++) {
    if (x & 1)
      x = stir(&s, x);
    x = sub_group_reduce_add(stir(&s, x)) + l;
    x = stir(&s, x);
    if (x & 2)
      x = stir(&s, x);
  }
  data[l] = sub_group_shuffle_xor(x, 1);
}

/* HOST
MASK = 2**32 - 1

def stir(s, x):
    x &= MASK
    for i in range(x % 3):
        word = (s[i] + x) & MASK
        s[i] = (word << 5 | word >> 27) & MASK
    return (bin(s[0] ^ s[1]).count("1") + x) & MASK

def twice(s, x):
    copy = list(s)
    return stir(copy, x) * 3 + stir(copy, x + 1)

def divergent(x):
    a, b = [1, 2, 3], [x, 5, 6]
    first = stir(a, x)
    total = stir(b, first) - stir(a, 7) if x & 4 else 0
    for i in range((x >> 3) % 4):
        total += twice(a, total) if i & 1 else stir(b, i + first)
    return (total + first + twice(b, x) + a[1]) & MASK

data = random(u32, 64)
inputs = data.tolist()
run("divergent", 64, 64, data)
expect(data, [divergent(x) for x in inputs])

data, states = u32(inputs), [[x, 2, 3] for x in inputs]
run("synchronized", 64, 64, data)
shared = [stir(s, x) if x & 1 else 0 for s, x in zip(states, inputs)]
expect(data, [stir(s, x) for s, x in zip(states, shared[::-1])])

xs = inputs[:16]
data, states = u32(xs), [[x, 2, 3] for x in xs]
run("rounds", 16, 16, data, i32(3))
for _ in range(3):
    total = sum(stir(s, stir(s, x) if x & 1 else x) for s, x in zip(states, xs))
    xs = [stir(s, total + l) for l, s in enumerate(states)]
    xs = [stir(s, x) if x & 2 else x for s, x in zip(states, xs)]
expect(data, [xs[l ^ 1] for l in range(16)])
*/

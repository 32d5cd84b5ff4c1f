// Accesses of every size and alignment, in each memory, and pointers as values.
// RUN: %exec %s -d bmg,pvc --variants

typedef struct __attribute__((packed)) {
  uchar a;
  ulong b;
  ushort c;
  uint d;
} Packed;

kernel void unaligned(global Packed *to, global const Packed *from, int pick) {
  local Packed shared[40];
  Packed own[3];
  int l = get_local_id(0);
  shared[l] = from[l];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < pick + 1; i++)
    own[i] = shared[(l + i) % 40];
  to[l].a = own[l % 3].a;
  to[l].b = own[l % 3].b + from[pick].b;
  to[l].c = own[l % 3].c;
  to[l].d = own[l % 3].d;
}

// Neighbours of different types merge, and all lanes store to one odd address.
typedef struct {
  float2 f;
  int2 i;
} Mixed;

kernel void merged(global float2 *out, global Packed *last, global const Mixed *in) {
  global const Mixed *m = in + get_local_id(0);
  out[get_local_id(0)] = m->f + convert_float2(m->i);
  last->d = in->i.y;
}

// Each array is interleaved by its own element size.
kernel void granules(global long *out, int n) {
  uchar a[9];
  short b[9];
  long c[9];
  int4 d[9];
  int l = get_local_id(0);
  for (int i = 0; i < n; i++)
    a[i] = l + i, b[i] = -l * i, c[i] = (long)l << (i + 30), d[i] = (int4)(l, i, 1, l * i);
  int at = l % n;
  out[l] = a[at] + b[at] + c[at] + d[at].w + ((int *)d)[4 * at + 1];
}

// The first object of a memory is not null, and pointers survive a round trip.
kernel void pointers(global int *out, global const int *use, local int *given) {
  local int shared[40];
  int own[4], l = get_local_id(0);
  shared[l] = 1, given[l] = 100, own[l & 3] = 10;
  local int *volatile a = use[l] ? shared : 0;
  private int *volatile b = use[l] ? own : 0;
  volatile size_t number = (size_t)(given + l);
  out[l] = (a ? a[l] : 0) + (b ? b[l & 3] : 0) + *(local int *)number;
}

typedef struct {
  char tag;
  long wide;
  short table[5];
} Options;

kernel void by_value(global long *out, Options fixed, Options indexed, short4 v) {
  int l = get_local_id(0);
  out[l] = fixed.tag + fixed.wide + fixed.table[4] + indexed.table[l % 5] + v.z;
}

// The uniform loads merge across the volatile stores, although they are not aligned.
// RUN: %gen-clang -O2 -S %s -o - | FileCheck %s
// CHECK-LABEL: .kernel staged
// CHECK-COUNT-2: load.ugm.d32.a64
// CHECK-NOT: load.ugm
// CHECK: end of thread
kernel void staged(global uchar *out, global const uchar *in) {
  volatile local uchar copy[8];
  for (int i = 0; i < 8; i++)
    copy[i] = in[i + 1];
  out[get_local_id(0)] = copy[7 - get_local_id(0)];
}

// One index with two element sizes gives addresses that are not neighbours.
kernel void two_strides(global uint *out, global uint *in, int bias) {
  int i = get_local_id(0) ^ bias;
  out[get_local_id(0)] = in[i] - ((global uint2 *)in)[i].y;
  ((global uint2 *)in)[i + 32].y = 7;
  in[i + 32] = 8;
}

/* HOST
x, out, at = random(u32, 80), garbage(u32, 8), np.arange(8) ^ 3
want = x.copy()
want[65::2], want[32:40] = 7, 8
run("two_strides", 8, 8, out, x, i32(3))
expect(out, want[at] - want[2 * at + 1])
expect(x, want)

x, out = random(u8, 9), garbage(u8, 8)
run("staged", 8, 8, out, x)
expect(out, x[:0:-1])

l = np.arange(40)
packed = np.dtype([("a", u8), ("b", u64), ("c", u16), ("d", u32)])
source, out = random(u8, 40 * 15), garbage(u8, 40 * 15)
run("unaligned", 40, 40, out, source, i32(2))
want = source.view(packed)[(l + l % 3) % 40]
want["b"] += source.view(packed)["b"][2]
expect(out, want.view(u8))

mixed = np.zeros(40, [("f", f32, 2), ("i", i32, 2)])
mixed["f"], mixed["i"] = random(f32, (40, 2)), random(i32, (40, 2), 1, 99)
out, last = garbage(f32, (40, 2)), garbage(u8, 15)
run("merged", 40, 40, out, last, mixed.view(u8))
expect(out, mixed["f"] + mixed["i"].astype(f32))
expect(last.view(packed)["d"], mixed["i"][0, 1])

out, at = garbage(i64, 40), l % 9
run("granules", 40, 40, out, i32(9))
expect(out, l + at + (l << at + 30) + at)

out, use = garbage(i32, 40), random(i32, 40, 0, 2)
run("pointers", 40, 40, out, use, local(160))
expect(out, 11 * use + 100)

options = np.dtype([("tag", i8), ("wide", i64), ("table", i16, 5)], align=True)
value = np.array([(-3, 2**40, [1, 2, 3, 4, -500])], options)[0]
out = garbage(i64, 40)
run("by_value", 40, 40, out, value.tobytes(), value.tobytes(), i16([0, 0, -7, 0]).tobytes())
expect(out, 2**40 - 510 + value["table"][l % 5].astype(i64))
*/

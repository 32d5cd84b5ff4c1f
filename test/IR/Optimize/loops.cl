// Addresses that loops carry, unrolled loops with every remainder, and loops
// with several entries.
// RUN: %exec %s -d bmg,pvc --variants

kernel void stream(global int *out, global const int *in, global const int *ends, int pitch) {
  int l = get_local_id(0), sum = 0;
  for (int j = l; j < ends[l]; j++)
    sum = 3 * sum + in[j];
  for (int r = 5; r > -pitch; r--)
    sum += in[(r + 9) * pitch + l] - in[(r + 8) * pitch + l];
  out[l] = sum;
}

// The cycle of `b` and `c` lies inside that of `a`, and each has two entries.
kernel void entries(global uint *out, global const uint *in) {
  uint l = get_local_id(0), x = in[l], fuel = 5 + l % 7;
  if (x % 3 == 0)
    goto a;
  if (x % 3 == 1)
    goto b;
c:
  x = x * 5 + 1;
  if (!--fuel)
    goto done;
  if (x & 16)
    goto b;
a:
  x ^= x >> 3;
  if (!--fuel)
    goto done;
  if (x & 2)
    goto c;
b:
  x += 0x9e37;
  if (!--fuel)
    goto done;
  if (x & 4)
    goto c;
  goto a;
done:
  out[l] = x;
}

/* HOST
l = np.arange(48)
x, ends, out = random(i32, 200), (l + l % 11).astype(i32), garbage(i32, 48)
run("stream", 48, 48, out, x, ends, i32(7))
want = [sum(int(v) * 3**n for n, v in enumerate(x[i:ends[i]][::-1])) for i in l]
expect(out, (np.array(want) + x[14 * 7 + l] - x[2 * 7 + l]).astype(i32))

def walk(x, fuel):
    at = "abc"[x % 3]
    for _ in range(fuel):
        x = {"a": x ^ x >> 3, "b": x + 0x9e37, "c": x * 5 + 1}[at] % 2**32
        at = {"a": "bc"[bool(x & 2)], "b": "ac"[bool(x & 4)], "c": "ab"[bool(x & 16)]}[at]
    return x

x, out = random(u32, 48), garbage(u32, 48)
run("entries", 48, 48, out, x)
expect(out, [walk(int(x[i]), 5 + i % 7) for i in l])
*/

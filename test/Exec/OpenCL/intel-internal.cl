// The functions __builtin_IB_*, declared as oneDNN does. Intel's binaries give the same.
// RUN: %exec %s -d bmg,pvc --options= --options=-O0
// RUN: %if intel-tools %{ %exec %s --intel '--flags=-DINTEL -cl-std=CL3.0' %}

// Through the SPIR-V of Intel's front end.
// RUN: %if intel-tools %{ ocloc compile -q -device bmg -spv_only -file %s -o %t.spv && \
// RUN:   %gen-clang -O2 -c %t.spv -o %t.zebin && %exec %s --binary %t.zebin %}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define KERNEL16 kernel __attribute__((intel_reqd_sub_group_size(16))) void

#define BFLOATS(N, S, F)                                                                           \
  S __builtin_IB_ftobf_##N(F) __attribute__((const));                                              \
  F __builtin_IB_bftof_##N(S) __attribute__((const));                                              \
  kernel void bfloats##N(global S *bits, global F *x) {                                            \
    size_t g = get_global_id(0);                                                                   \
    bits[g] = __builtin_IB_ftobf_##N(x[g]);                                                        \
    x[g] = __builtin_IB_bftof_##N(bits[g]);                                                        \
  }
BFLOATS(1, short, float)
BFLOATS(2, short2, float2)
BFLOATS(4, short4, float4)
BFLOATS(8, short8, float8)
BFLOATS(16, short16, float16)

float __builtin_IB_atomic_add_local_f32(local float *, float);
float __builtin_IB_atomic_max_local_f32(local float *, float);
float __builtin_IB_atomic_add_global_f32(global float *, float);
float __builtin_IB_atomic_sub_global_f32(global float *, float);
float __builtin_IB_atomic_min_global_f32(global float *, float);
kernel void atomics(global float *out, global float *tickets, global const float *x) {
  local float shared[2];
  size_t l = get_local_id(0);
  if (l < 2)
    shared[l] = -100;
  barrier(CLK_LOCAL_MEM_FENCE);
#ifdef INTEL // Its compiler sends an addition, which these devices lack in local memory.
  float sum = work_group_reduce_add(x[l]);
  if (l == 0)
    shared[0] += sum;
#else
  __builtin_IB_atomic_add_local_f32(shared, x[l]);
#endif
  __builtin_IB_atomic_max_local_f32(shared + 1, x[l]);
  __builtin_IB_atomic_sub_global_f32(out + 2, x[l]);
  __builtin_IB_atomic_min_global_f32(out + 3, x[l]);
  tickets[l] = __builtin_IB_atomic_add_global_f32(out + 4, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l < 2)
    out[l] = shared[l];
}

half __builtin_IB_atomic_add_global_f16(global half *, half);
kernel void half_sum(global half *out, global const half *x) {
  __builtin_IB_atomic_add_global_f16(out + get_global_id(0) % 2, x[get_global_id(0)]);
}

#define BLOCK(NAME, T, N)                                                                          \
  T##N __builtin_IB_simd_block_read_##N##_global##NAME(const global T *);                          \
  void __builtin_IB_simd_block_write_##N##_global##NAME(global T *, T##N);                         \
  KERNEL16 block_##T(global T##N *lanes, global T *x) {                                            \
    T##N before = lanes[get_local_id(0)];                                                          \
    lanes[get_local_id(0)] = __builtin_IB_simd_block_read_##N##_global##NAME(x);                   \
    __builtin_IB_simd_block_write_##N##_global##NAME(x + 16 * N, before);                          \
  }
BLOCK(_b, uchar, 4)
BLOCK(_h, ushort, 16)
BLOCK(, uint, 2)
BLOCK(_l, ulong, 8)

#define READ_2D(SHAPE, V)                                                                          \
  V __builtin_IB_subgroup_block_read_flat_##SHAPE(long, int, int, int, int2);                      \
  KERNEL16 read_##SHAPE(global V *lanes, global char *p, int w, int h, int x, int y) {             \
    lanes[get_local_id(0)] =                                                                       \
        __builtin_IB_subgroup_block_read_flat_##SHAPE((long)p, w - 1, h - 1, 255, (int2)(x, y));   \
  }
#define BLOCK_2D(SHAPE, V)                                                                         \
  READ_2D(SHAPE, V)                                                                                \
  void __builtin_IB_subgroup_block_write_flat_##SHAPE(long, int, int, int, int2, V);               \
  KERNEL16 write_##SHAPE(global V *lanes, global char *p, int w, int h, int x, int y) {            \
    __builtin_IB_subgroup_block_write_flat_##SHAPE((long)p, w - 1, h - 1, 255, (int2)(x, y),       \
                                                   lanes[get_local_id(0)]);                        \
  }
BLOCK_2D(u16_m8k16v1, ushort8)
BLOCK_2D(u16_m4k32v1, ushort8)
BLOCK_2D(u16_m8k32v1, ushort16)
BLOCK_2D(u32_m8k16v1, uint8)
READ_2D(u16_m2k16v2, ushort4)
READ_2D(u8_m4k32v2, ushort8)

enum LSC_LDCC { LSC_LDCC_DEFAULT, LSC_LDCC_L1C_L3C = 4 };
void __builtin_IB_lsc_prefetch_global_uchar(const global uchar *, int, enum LSC_LDCC);
void __builtin_IB_lsc_prefetch_global_uint(const global uint *, int, enum LSC_LDCC);
kernel void prefetched(global uint *x) {
  size_t g = get_global_id(0);
  __builtin_IB_lsc_prefetch_global_uchar((global uchar *)(x + g), 0, LSC_LDCC_DEFAULT);
  __builtin_IB_lsc_prefetch_global_uint(x + g, 16, LSC_LDCC_L1C_L3C);
  x[g] += x[g + 16];
}

int4 __builtin_IB_sub_group16_idpas_u8_s8_8_4(int4, short4, int8) __attribute__((const));
KERNEL16 integer_product(global int4 *c, global short4 *a, global int8 *b) {
  size_t l = get_local_id(0);
  c[l] = __builtin_IB_sub_group16_idpas_u8_s8_8_4(c[l], a[l], b[l]);
}

float8 __builtin_IB_sub_group16_fdpas_f_f_hf_hf_8_8(float8, short8, int8) __attribute__((const));
KERNEL16 half_product(global float8 *c, global short8 *a, global int8 *b) {
  size_t l = get_local_id(0);
  c[l] = __builtin_IB_sub_group16_fdpas_f_f_hf_hf_8_8(c[l], a[l], b[l]);
}

/* HOST
for n in (1, 2, 4, 8, 16):
    x, bits = random(f32, 16 * n, -1e6, 1e6), garbage(u16, 16 * n)
    x.view(u32)[:2] = 0x3F808000, 0x3F818000
    raw = x.view(u32).copy()
    run(f"bfloats{n}", 16, 16, bits, x)
    expect(bits, (raw + 0x7FFF + (raw >> 16 & 1)) >> 16, what=f"to bfloat{n}")
    expect(x.view(u32), bits.astype(u32) << 16, what=f"from bfloat{n}")

x, out, tickets = random(i32, 64, -20, 20).astype(f32), np.zeros(5, f32), garbage(f32, 64)
run("atomics", 64, 64, out, tickets, x)
expect(out, [x.sum() - 100, x.max(), -x.sum(), x.min(), 64])
expect(np.sort(tickets), np.arange(64))

out = np.zeros(2, f16)
run("half_sum", 64, 16, out, x.astype(f16))
expect(out, x.reshape(-1, 2).sum(0))

for name, T, n in (("uchar", u8, 4), ("ushort", u16, 16), ("uint", u32, 2), ("ulong", u64, 8)):
    lanes, x = random(T, (16, n)), random(T, (2, n, 16))
    written = lanes.T.copy()
    run(f"block_{name}", 16, 16, lanes, x)
    expect(lanes, x[0].T, what=name)
    expect(x[1], written, what=name)

# The blocks reach over the right and the lower edge of a surface of 128 bytes by 10 rows.
for E, rows, columns, count, T in ((u16, 8, 16, 1, u16), (u16, 4, 32, 1, u16), (u16, 8, 32, 1, u16),
                                   (u32, 8, 16, 1, u32), (u16, 2, 16, 2, u16), (u8, 4, 32, 2, u16)):
    shape, size = f"u{8 * E().itemsize}_m{rows}k{columns}v{count}", E().itemsize
    memory, x, y = random(E, (16, 256 // size)), 108 // size, 7
    surface = np.zeros_like(memory)
    surface[:10, :128 // size] = memory[:10, :128 // size]
    blocks = [surface[y:y + rows, x + i * columns:][:, :columns] for i in range(count)]
    want = np.array(blocks).reshape(-1).view(T).reshape(-1, 16).T
    lanes, where = garbage(T, want.shape), (i32(128), i32(10), i32(x), i32(y))
    run(f"read_{shape}", 16, 16, lanes, memory, *where)
    expect(lanes, want, what=shape)
    if count == 1:
        lanes, want = random(T, want.shape), memory.copy()
        blocks[0][...] = lanes.T.reshape(rows, columns)
        want[:10, :128 // size] = surface[:10, :128 // size]
        run(f"write_{shape}", 16, 16, lanes, memory, *where)
        expect(memory, want, what=shape)

x = random(u32, 32)
want = x[:16] + x[16:]
run("prefetched", 16, 16, x)
expect(x[:16], want)

# A lane has 16 bits of each row of A, and a column of B and of C.
for name, a, b, c in (
        ("integer", random(u8, (4, 32)), random(i8, (32, 16)), random(i32, (4, 16), -999, 999)),
        ("half", *(random(i32, shape, -8, 8).astype(T)
                   for shape, T in (((8, 16), f16), ((16, 16), f16), ((8, 16), f32))))):
    lanes = c.T.copy()
    run(f"{name}_product", 16, 16, lanes, a.view(u16).T.copy(), b.T.copy())
    expect(lanes.T, c + a.astype(c.dtype) @ b.astype(c.dtype), what=name)
*/

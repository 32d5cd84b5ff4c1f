// A damaged zebin is refused with a reason, and never crashes the host.
// RUN: %exec %s 2>&1 | FileCheck %s

/* HOST
good = build().binaries[0]
def load(binary):
    return cl.Program(context, context.devices, [binary]).build()
def refuse(old, new):
    expect(old in good and len(old) == len(new), True, what=old)
    expect_error("INVALID_BINARY", load, good.replace(old, new))

refuse(b"\x7fELF", b"\x7fELG")          # CHECK: not an ELF file
refuse(b".text.copy", b".text.cope")    # CHECK: kernel 'copy' has no code
refuse(b".text.copy", b".rodata.py")    # CHECK: unknown section '.rodata.py'
refuse(b"IntelGT", b"IntelXX")          # CHECK: not compiled for bmg
refuse(b"simd_size", b"simd_sise")      # CHECK: 'simd_size' is missing
refuse(b"arg_bypointer", b"arg_bypainter")  # CHECK: unknown arg_type 'arg_bypainter'
refuse(b"kernels:", b"kernels[")        # CHECK: .ze_info: line {{[0-9]+}}:

for length in range(1, len(good), 37):
    expect_error("INVALID_BINARY", load, good[:length])
for _ in range(500):
    damaged = np.frombuffer(good, u8).copy()
    damaged[rng.integers(len(good), size=3)] = random(u8, 3)
    try:
        load(damaged.tobytes())
    except cl.Error as error:
        expect(error.code, cl.status_code.INVALID_BINARY)
*/

constant int table[] = {1, 2, 3, 5, 8};
kernel void copy(global int *out, int index) { *out = table[index]; }

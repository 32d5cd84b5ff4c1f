// Options, embedded headers and libraries, as a host sees them.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %exec %s

/* HOST
import os, re
def compiled(source, *options, **keywords):
    return cl.Program(context, source).compile(*options, **keywords)
def answer(program):
    out, result = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4), np.empty(1, i32)
    program.k(queue, (1,), None, out)
    cl.enqueue_copy(queue, result, out)
    return result[0]

x, y = random(f32, (2, 4096), 1, 1000)
for prefix in "-cl-", "-ze-", "-ze-opt-":
    build("kernel void k(global float *x, global float *y) { x[get_global_id(0)] /= y[get_global_id(0)]; }",
          prefix + "fp32-correctly-rounded-divide-sqrt")
    quotients = x.copy()
    run("k", x.size, None, quotients, y)
    expect(quotients, x / y)

EMPTY = "kernel void k(void) {}"
for option in ["-ze-opt-large-regster-file", "-cl-intel-enable-ieee-float-exception-trap", "-create-library",
               "-cl-std=CL9", "-mllvm -gen-simd-width=wide", "-mllvm -no-such", "stray", "-D"]:
    expect_error("INVALID_BUILD_OPTIONS", cl._cl._Program(context, EMPTY)._build, option.encode())
# What the source says does not decide the status.
expect_error("BUILD_PROGRAM_FAILURE", build, '#line 1 "a"\n#error unknown argument')

# Each kernel keeps the options that it was compiled with.
objects = [compiled(f"kernel void k{count}(void) {{}}", f"-cl-intel-{count}-GRF-per-thread") for count in (256, 128)]
library = cl.link_program(context, objects, ["-create-library"])
binary = cl.link_program(context, [library]).binaries[0]
expect(re.findall(rb"grf_count: *(\d+)", binary) == [b"256", b"128"], True)
expect_error("INVALID_LINKER_OPTIONS", cl.link_program, context, objects, ["-enable-link-options"])

for program, kind in (objects[0], cl.program_binary_type.COMPILED_OBJECT), (library, cl.program_binary_type.LIBRARY):
    again = cl.Program(context, context.devices, program.binaries)
    expect(again.get_build_info(context.devices[0], cl.program_build_info.BINARY_TYPE), kind)
    expect("k256" in cl.link_program(context, [again]).kernel_names, True)

# An embedded header wins over the working directory and over -I, whose other files stay in reach.
os.mkdir("sub")
for name, text in ("a.h", "A 1"), ("sub/b.h", "B 2"), ("c.h", "C 400"), ("sub/d.h", "D 5000"):
    open(name, "w").write(f"#define {text}\n")
headers = [("a.h", cl.Program(context, "#pragma once\nenum { A = 3 };")), ("b.h", cl.Program(context, '#include "a.h"')),
           ("sub/b.h", cl.Program(context, '#include "a.h"\n#define B 20'))]
source = "".join(f'#include "{name}"\n' for name in ("a.h", "b.h", "sub/b.h", "c.h", "d.h"))
source += "kernel void k(global int *out) { *out = A + B + C + D; }"
expect(answer(cl.link_program(context, [compiled(source, "-I sub", headers=headers)])), 5423)
*/

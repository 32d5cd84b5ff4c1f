; Programs from SPIR-V take specialization constants, and link with each other and with source.
; RUN: split-file %s %t
; RUN: clang --target=spirv64 -Wno-override-module -c %t/kernel.ll -o %t/kernel.spv
; RUN: clang --target=spirv64 -Wno-override-module -c %t/callee.ll -o %t/callee.spv
; RUN: env PYTHONPATH=%S/Inputs MODULES=%t %exec %s 2>%t/log
; RUN: FileCheck %s <%t/log

;--- kernel.ll
declare spir_func i16 @_Z20__spirv_SpecConstantis(i32, i16)
declare spir_func i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare spir_func double @_Z20__spirv_SpecConstantid(i32, double)
declare spir_func i32 @scale(i32)

define spir_kernel void @choose(ptr addrspace(1) %out) {
  %short = call spir_func i16 @_Z20__spirv_SpecConstantis(i32 7, i16 1)
  %bool = call spir_func i1 @_Z20__spirv_SpecConstantib(i32 8, i1 false)
  %double = call spir_func double @_Z20__spirv_SpecConstantid(i32 9, double 2.0)
  %first = sext i16 %short to i32
  %second = fptosi double %double to i32
  %chosen = select i1 %bool, i32 %first, i32 %second
  %scaled = call spir_func i32 @scale(i32 %chosen)
  store i32 %scaled, ptr addrspace(1) %out
  ret void
}

;--- callee.ll
declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)

define spir_func i32 @scale(i32 %x) {
  %factor = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 7, i32 10)
  %scaled = mul i32 %x, %factor
  ret i32 %scaled
}

define spir_kernel void @alone(ptr addrspace(1) %out) {
  %scaled = call spir_func i32 @scale(i32 3)
  store i32 %scaled, ptr addrspace(1) %out
  ret void
}

;--- host
/* HOST
import os, pathlib
from host_api import *
KERNEL, CALLEE = (pathlib.Path(os.environ["MODULES"], f"{n}.spv").read_bytes() for n in ("kernel", "callee"))
def set_constant(program, number, value):
    return status("clSetProgramSpecializationConstant", program, number, value.nbytes, value.tobytes())
def load(module, constants={}, creator="clCreateProgramWithIL"):
    program = cl._cl._Program.from_int_ptr(create(creator, context, module, len(module)), retain=False)
    for number, value in constants.items():
        expect(set_constant(program, number, value), "SUCCESS")
    return program
def compiled(program):
    program.compile(b"")
    return program
def link(*programs, options=b""):
    return cl._cl._Program.link(context, list(programs), options, None)
def result(program, name):
    out, buffer = np.empty(1, i32), cl.Buffer(context, 0, 4)
    cl.Kernel(program, name)(queue, (1,), None, buffer)
    cl.enqueue_copy(queue, out, buffer)
    return out

expect("SPIR-V_1.6" in queue.device.il_version, True)
program = load(CALLEE, creator="clCreateProgramWithILKHR")
expect(query("clGetProgramInfo", f"V{len(CALLEE)}", program, 0x1169).tobytes() == CALLEE, True)
for factor in None, -5, 6:
    if factor:
        set_constant(program, 7, i32(factor))
    program._build(b"")
    expect(result(program, "alone"), 3 * (factor or 10))

# Each module keeps its own constants, though they share an ID.
callee = compiled(load(CALLEE, {7: i32(100)}))
for constants, want in ({}, 200), ({9: f64(-4)}, -400), ({8: u8(1), 7: i16(-3)}, -300):
    expect(result(link(compiled(load(KERNEL, constants)), callee), "choose"), want)
kernel = compiled(load(KERNEL))
expect(result(link(kernel, link(callee, options=b"-create-library")), "choose"), 200)
source = cl._cl._Program(context, "int scale(int x) { return x + 40; }")
expect(result(link(kernel, compiled(source)), "choose"), 42)

expect([set_constant(kernel, 7, i32(0)), set_constant(kernel, 10, i32(0)), set_constant(source, 7, i32(0))],
       ["INVALID_VALUE", "INVALID_SPEC_ID", "INVALID_PROGRAM"])
for bad in b"kernel void k() {}", CALLEE[:12], CALLEE[:24], CALLEE + b"\0", CALLEE + bytes(4):
    expect(create("clCreateProgramWithIL", context, bad, len(bad)), "INVALID_VALUE")
# CHECK-COUNT-5: Gen Simulator: invalid IL
expect_error("BUILD_PROGRAM_FAILURE", load(KERNEL)._build, b"")
expect_error("LINK_PROGRAM_FAILURE", link, kernel)
# CHECK: Gen Simulator: {{.*}}'scale'
*/

// Large variables of zeros take no room in the file, and follow the other data at their alignment.
// RUN: %exec %s --flags=-cl-std=CL2.0 -d bmg,pvc
// RUN: gen-clang -cl-std=CL2.0 -c %s -o %t.zebin
// RUN: llvm-readelf -S %t.zebin | FileCheck %s --check-prefix=SECTIONS
// SECTIONS-DAG: .data.global PROGBITS {{0+ [0-9a-f]+}} 000040
// SECTIONS-DAG: .bss.global NOBITS {{0+ [0-9a-f]+}} 100000 00 WA 0 0 64
// SECTIONS-DAG: .bss.const NOBITS {{0+ [0-9a-f]+}} 001000 00 A
// RUN: gen-clang -cl-std=CL2.0 -S %s -o - | gen-mc - -o %t.again && cmp %t.zebin %t.again
// RUN: gen-mc -disassemble %t.zebin | FileCheck %s
// CHECK: //.zero_const blank
// CHECK-NEXT: //.zero 4096
// CHECK: //.zero_global counts align=64 exported
// CHECK-NEXT: //.zero 1048576

// RUN: printf '//.zero_global v\n//.byte 1' | not gen-mc - -o %t.bad 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: printf '//.zero_const v\n//.quad v' | not gen-mc - -o %t.bad 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: this variable can have only zeros

global long8 counts[1 << 14];
global long8 *global last = counts + (1 << 14) - 1;
global int step = 3;
constant int blank[1024] = {0};

kernel void count(global long *out, int at) {
  out[0] = last->s7 += step + ((constant volatile int *)blank)[at];
  out[1] = counts[(1 << 14) - 1].s7 + counts[at].s0;
  out[2] = *(global volatile ulong *)&last % 64;
}

/* HOST
out = garbage(i64, 3)
for total in 3, 6:
    run("count", 1, 1, out, i32(1023))
    expect(out, np.array([total, total, 0]))
*/

// What Gen cannot build goes to Intel's compiler, and comes back as it would without Gen.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{case} =
// DEFINE: %{compile} = %ocloc -file %s -device bmg %{case} -o
// DEFINE: %{check} = %{compile} intel.bin && gen-intel --verbose %{compile} handed.bin 2> log && \
// DEFINE:   cmp intel.bin handed.bin && FileCheck %s --input-file log --check-prefix

// REDEFINE: %{case} = -device dg2-g10
// RUN: %{check} DEVICE
// DEVICE: gen-intel: k: IGC, because Gen does not target the device 12.55.8

// The driver would refuse a zebin for a later stepping.
// REDEFINE: %{case} = -device lnl-a0
// RUN: %{check} STEPPING
// STEPPING: IGC, because Gen does not target the device 20.4.0

// REDEFINE: %{case} = -options -DASSEMBLY
// RUN: %{check} ASSEMBLY
// ASSEMBLY: IGC, because gen-clang says: {{.*}}{{assembly|Asm}}

// REDEFINE: %{case} = -options -g
// RUN: %{check} DEBUG
// DEBUG: IGC, because Gen does not support the option '-g'

// REDEFINE: %{case} = -internal_options -cl-load-cache-default=2
// RUN: %{check} UNCACHED
// UNCACHED: IGC, because Gen does not support the option '-cl-load-cache-default=2'

// REDEFINE: %{case} = -internal_options -cl-intel-enable-divergent-barrier-handling
// RUN: %{check} BARRIERS
// BARRIERS: IGC, because gen-clang says: Gen does not support the option '-cl-intel-enable-div

// RUN: %ocloc -file %s -device bmg -spv_only -output_no_suffix -output k
// DEFINE: %{refuse} = not gen-intel --strict %ocloc -spirv_input -file k.spv -device bmg
// RUN: %{refuse} -options -vc-codegen 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: %{refuse} -options -S 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: %{refuse} -options -cl-of-the-future 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: %{refuse} -internal_options -ze-intel-64bit-addressing 2>&1 | FileCheck %s --check-prefix=STRICT
// STRICT: gen-intel: k: not built under --strict, because {{.*}} '-{{vc-|S|cl-of|ze-intel-64}}

// RUN: %python -c 'open("cut.spv", "wb").write(open("k.spv", "rb").read()[:62])'
// RUN: not gen-intel --strict %ocloc -spirv_input -file cut.spv -device bmg 2>&1 | \
// RUN:   FileCheck %s --check-prefix=CUT
// CUT: not built under --strict, because the input is cut short

// RUN: %python -c 'm = open("k.spv", "rb").read(); \
// RUN:   open("pointers.spv", "wb").write(m[:20] + b"\x11\0\2\0\xe4\x15\0\0" + m[20:])'
// RUN: not gen-intel --strict %ocloc -spirv_input -file pointers.spv -device bmg 2>&1 | \
// RUN:   FileCheck %s --check-prefix=POINTERS
// POINTERS: because the host may ask for the address of a function

// RUN: not env ZET_ENABLE_PROGRAM_DEBUGGING=1 gen-intel --strict %ocloc -file %s -device bmg 2>&1 | \
// RUN:   FileCheck %s --check-prefix=DEBUGGER
// DEBUGGER: because a debugger or a profiler is attached

// Each device of a fat binary gets its own compiler.
// RUN: gen-intel --verbose %ocloc -file %s -device dg2-g10,bmg-g31,ptl-u 2>&1 | \
// RUN:   FileCheck %s --check-prefix=FAT
// FAT: k: IGC
// FAT: k: Gen, for bmg
// FAT: k: Gen, for ptl

// A program notices nothing, unless it is run strictly.
// RUN: gen-intel %in-capture bmg %host %s --options=-DASSEMBLY -o k.zebin 2>&1 | \
// RUN:   FileCheck %s --check-prefix=QUIET --implicit-check-not=gen-intel
// RUN: %is-intel k.zebin && %exec %s --binary k.zebin
// QUIET: launched
// RUN: not gen-intel --strict %in-capture bmg %host %s --options=-DASSEMBLY 2>&1 | \
// RUN:   FileCheck %s --check-prefix=FAILS
// FAILS: BUILD_PROGRAM_FAILURE

kernel __attribute__((intel_reqd_sub_group_size(16))) void k(global int *p) {
  int x = p[get_global_id(0)];
#ifdef ASSEMBLY
  __asm__("add (M1, 16) %0(0,0)<1> %1(0,0)<1;1,0> 0x5:d" : "=rw"(x) : "rw"(x));
#endif
  p[get_global_id(0)] = x;
}

// HOST: x = np.arange(32, dtype=i32)
// HOST: run("k", 32, 32, x)
// HOST: expect(x, np.arange(32) + 5)

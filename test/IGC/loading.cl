// How the stand-in is found, and how it finds Intel's compiler.
// RUN: rm -rf %t && mkdir -p "%t/a b/bin" "%t/a b/lib" && cd %t
// DEFINE: %{lib} = %build/intel/root/usr/lib/x86_64-linux-gnu
// DEFINE: %{compile} = %ocloc -file %s -device bmg -o k.zebin

// Along the library path alone, past a second stand-in, in a folder with a space.
// RUN: cp -a %build/lib/gen "a b/lib" && cp %build/bin/gen-intel "a b/bin"
// RUN: ln -s %build/bin/gen-clang "a b/bin"
// RUN: gen-intel "a b/bin/gen-intel" --strict sh -c '%{lib}/ld-linux-x86-64.so.2 \
// RUN:   --library-path "$LD_LIBRARY_PATH:%{lib}" %build/intel/root/usr/bin/ocloc-* compile -q \
// RUN:   -file %s -device bmg -o k.zebin'
// RUN: %is-gen k.zebin && rm k.zebin

// RUN: env GEN_REAL_IGC=%{lib}/libigc.so.2 gen-intel --strict %{compile} && %is-gen k.zebin
// RUN: not env GEN_REAL_IGC=%t/none.so gen-intel %{compile} 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: gen-intel: GEN_REAL_IGC: {{.*}}none.so: cannot open
// RUN: not env GEN_REAL_IGC=%build/lib/gen/libigc.so.2 gen-intel %{compile} 2>&1 | \
// RUN:   FileCheck %s --check-prefix=ITSELF
// ITSELF: gen-intel: GEN_REAL_IGC: {{.*}} is not Intel's compiler

// It brings no LLVM into the process, and nothing of it can bind to Intel's library.
// RUN: llvm-readelf --needed-libs %build/lib/gen/libigc.so.2 | not grep -i llvm
// RUN: llvm-nm -D --defined-only %build/lib/gen/libigc.so.2 | count 2

// RUN: gen-intel --help | grep usage && gen-intel --version | grep 'gen-intel [0-9]'
// RUN: not gen-intel --fast true 2>&1 | grep usage

kernel void k(global int *p) { p[get_global_id(0)] += 1; }

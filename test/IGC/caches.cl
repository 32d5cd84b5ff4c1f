// The driver's cache keeps apart the binaries of Intel's compiler and of each build of Gen.
// RUN: rm -rf %t && mkdir -p %t/cache && cd %t
// DEFINE: %{build} = env NEO_CACHE_PERSISTENT=1 NEO_CACHE_DIR=%t/cache %in-capture bmg %host %s -o k.zebin
// DEFINE: %{entries} = find cache -name '*.cl_cache' | count
// RUN: %{build} && %is-intel k.zebin && %{entries} 1
// RUN: gen-intel %{build} && %is-gen k.zebin && %{entries} 2
// RUN: gen-intel %{build} && %is-gen k.zebin && %{entries} 2
// RUN: %{build} && %is-intel k.zebin && %{entries} 2

// Another build has the same stand-in, and a gen-clang that fails. What it has handed on is taken
// neither for the first build's work nor for a strict run's.
// RUN: mkdir -p other/bin other/lib && cp -a %build/lib/gen other/lib
// RUN: cp %build/bin/gen-intel other/bin && cp /bin/false other/bin/gen-clang
// RUN: %t/other/bin/gen-intel %{build} && %is-intel k.zebin && %{entries} 3
// RUN: not %t/other/bin/gen-intel --strict %{build}
// RUN: ln -sf %build/bin/gen-clang other/bin/gen-clang
// RUN: %t/other/bin/gen-intel %{build} && %is-gen k.zebin && %{entries} 4

// Caches that know only the driver's version are off.
// RUN: env SYCL_CACHE_PERSISTENT=1 gen-intel env | grep -x SYCL_CACHE_PERSISTENT=0

kernel void k(global int *p) { p[get_global_id(0)] += 1; }

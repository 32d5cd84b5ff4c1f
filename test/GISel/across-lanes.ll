; Reductions, scans, ballots and shuffles see only the enabled lanes.
; RUN: %exec %s -d bmg,pvc --options=-gen-simd-width=16 --options=-gen-simd-width=32

; HOST: import re
; HOST: text = open(__file__).read()
; HOST: ops = dict(enumerate([np.add, np.multiply, np.minimum, np.maximum]))
; HOST: floats = {9: np.add, 11: np.minimum, 12: np.maximum}
; HOST: for ty, dtype, table in [("i32", i32, ops | {7: np.bitwise_or}), ("i64", i64, {0: np.add}),
; HOST:                          ("half", f16, floats), ("float", f32, floats), ("double", f64, floats)]:
; HOST:     for code, op in table.items():
; HOST:         build_ir(re.sub(r"\bOP\b", str(code), re.sub(r"\bT\b", ty, text)))
; HOST:         x, on = random(i32, 64, -9, 9).astype(dtype), random(i32, 64, 0, 3)
; HOST:         out, facts = np.zeros((64, 3), dtype), np.zeros((64, 2), u32)
; HOST:         run("k", 64, 64, out, facts, x, on)
; HOST:         width = facts[:, 1].max()
; HOST:         for first in range(0, 64, width):
; HOST:             lanes = first + np.flatnonzero(on[first:first + width])
; HOST:             expect(out[lanes, 0], op.reduce(x[lanes], dtype=dtype), what=f"reduce {code} {ty}")
; HOST:             expect(out[lanes, 1], op.accumulate(x[lanes], dtype=dtype), what=f"scan {code} {ty}")
; HOST:             expect(out[lanes, 2], x[lanes[0]], what=f"first {ty}")
; HOST:             expect(facts[lanes, 0], sum(1 << int(n - first) for n in lanes if on[n] == 2))

target triple = "spir64"

declare i32 @llvm.gen.local.id(i32)
declare i32 @llvm.gen.simd.width()
declare i32 @llvm.gen.ballot(i1)
declare T @llvm.gen.reduce(T, i32)
declare T @llvm.gen.scan(T, i32)
declare T @llvm.gen.read.first(T)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %facts,
                           ptr addrspace(1) %in, ptr addrspace(1) %enabled) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %at.x = getelementptr T, ptr addrspace(1) %in, i32 %id
  %x = load T, ptr addrspace(1) %at.x
  %at.on = getelementptr i32, ptr addrspace(1) %enabled, i32 %id
  %on = load i32, ptr addrspace(1) %at.on
  %skips = icmp eq i32 %on, 0
  br i1 %skips, label %exit, label %body

body:
  %all = call T @llvm.gen.reduce(T %x, i32 OP)
  %so.far = call T @llvm.gen.scan(T %x, i32 OP)
  %first = call T @llvm.gen.read.first(T %x)
  %to0 = getelementptr [3 x T], ptr addrspace(1) %out, i32 %id
  %to1 = getelementptr T, ptr addrspace(1) %to0, i32 1
  %to2 = getelementptr T, ptr addrspace(1) %to0, i32 2
  store T %all, ptr addrspace(1) %to0
  store T %so.far, ptr addrspace(1) %to1
  store T %first, ptr addrspace(1) %to2

  %is.two = icmp eq i32 %on, 2
  %twos = call i32 @llvm.gen.ballot(i1 %is.two)
  %width = call i32 @llvm.gen.simd.width()
  %to.twos = getelementptr [2 x i32], ptr addrspace(1) %facts, i32 %id
  %to.width = getelementptr i32, ptr addrspace(1) %to.twos, i32 1
  store i32 %twos, ptr addrspace(1) %to.twos
  store i32 %width, ptr addrspace(1) %to.width
  br label %exit

exit:
  ret void
}

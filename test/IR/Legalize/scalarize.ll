; RUN: %gen-opt -passes=gen-scalarize -S %s | FileCheck %s

; CHECK-LABEL: @vectors(
; CHECK: [[V:%.*]] = load <2 x i16>
; CHECK: [[A:%.*]] = extractelement <2 x i16> [[V]], i64 0
; CHECK: [[B:%.*]] = extractelement <2 x i16> [[V]], i64 1
; CHECK: add nsw i16 [[B]], 1
; CHECK: add nsw i16 [[A]], 2
; CHECK: shl i32 {{.*}}, 16
; CHECK: or disjoint i32
; CHECK-NOT: x i16>
define i32 @vectors(ptr %p) {
  %v = load <2 x i16>, ptr %p
  %swapped = shufflevector <2 x i16> %v, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %sum = add nsw <2 x i16> %swapped, <i16 1, i16 2>
  %bits = bitcast <2 x i16> %sum to i32
  ret i32 %bits
}

; CHECK-LABEL: @aggregates(
; CHECK: [[P:%.*]] = getelementptr inbounds i8, ptr %p, i64 8
; CHECK: [[F:%.*]] = load float, ptr [[P]], align 8
; CHECK: [[R:%.*]] = phi float [ [[F]], %then ], [ 0.000000e+00, %entry ]
; CHECK-NEXT: ret float [[R]]
define float @aggregates(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %s = load { i8, [2 x float] }, ptr %p, align 8
  br label %join
join:
  %m = phi { i8, [2 x float] } [ %s, %then ], [ zeroinitializer, %entry ]
  %r = extractvalue { i8, [2 x float] } %m, 1, 1
  ret float %r
}

; CHECK-LABEL: @packed_flags(
; CHECK: load i4
; CHECK-COUNT-3: or i1
define i1 @packed_flags(ptr %p) {
  %v = load <4 x i1>, ptr %p
  %any = call i1 @llvm.vector.reduce.or(<4 x i1> %v)
  ret i1 %any
}

; CHECK-LABEL: @least(
; CHECK: call float @llvm.minimum.f32(
define float @least(<2 x float> %v) {
  %least = call float @llvm.vector.reduce.fminimum(<2 x float> %v)
  ret float %least
}

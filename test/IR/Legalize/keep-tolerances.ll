; RUN: %gen-opt -passes=gen-keep-tolerances -S %s | FileCheck %s

target triple = "spir64"

; CHECK: %loose = fdiv afn float
; CHECK: %tight = fdiv float
; CHECK: %root = call afn float @llvm.sqrt
define float @divide(float %x, float %y) {
  %loose = fdiv float %x, %y, !fpmath !{float 2.5}
  %tight = fdiv float %loose, %y, !fpmath !{float 2.0}
  %root = call float @llvm.sqrt.f32(float %tight), !fpmath !{float 3.0}
  ; CHECK: %negated = fneg float
  %negated = fneg float %root
  ret float %negated
}

; CHECK: %negated = fneg afn float
define float @negate(float %x, float %y) {
  %loose = fdiv float %x, %y, !fpmath !{float 2.5}
  %negated = fneg float %loose
  ret float %negated
}
